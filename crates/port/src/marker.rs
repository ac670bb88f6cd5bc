//! The file `.clport`, which shows that clport wrote a folder and lets it tell whether anyone has edited it since.
//!
//! After a heading that gives the format's version, each line holds a file's SHA-256, two spaces and its path.

use crate::Tree;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

pub(crate) const NAME: &str = ".clport";
const HEADING: &[u8] = b"clport port, format 1\n";

pub(crate) type Hashes = BTreeMap<PathBuf, String>;

pub(crate) fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub(crate) fn text(files: &Tree) -> Vec<u8> {
    let mut text = HEADING.to_owned();
    for (path, bytes) in files {
        text.extend([hash(bytes).as_bytes(), b"  ", path.as_os_str().as_bytes(), b"\n"].concat());
    }
    text
}

/// Gives nothing for another format, or for a path that leads out of the folder.
pub(crate) fn parse(text: &[u8]) -> Option<Hashes> {
    let lines = text.strip_prefix(HEADING)?.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    let entries = lines.map(|line| {
        let (hash, rest) = line.split_at_checked(64)?;
        let path = Path::new(OsStr::from_bytes(rest.strip_prefix(b"  ")?));
        let stays_inside = path.components().all(|component| matches!(component, Component::Normal(_)));
        stays_inside.then(|| (path.to_owned(), String::from_utf8_lossy(hash).into_owned()))
    });
    entries.collect()
}
