//! Guesses from the text of build files what they need from outside the project's folder.
//!
//! `../../common/make.config` names a folder outright. `ROOT = ../..` names only a way up, and copying all that lies
//! there could mean a home folder. So of such a folder we take the source files, and the folders that something names
//! as `$(ROOT)/common` does.

use super::redirect::is_plain;
use clport_port::paths::{folder_of, normalize};
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const SYSTEM_FOLDERS: &[&str] =
    &["/bin", "/dev", "/etc", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr/bin", "/usr/include", "/usr/lib"];

#[derive(Default)]
pub struct Neighbours {
    named: BTreeSet<PathBuf>,
    /// Folders above the project.
    ways_up: BTreeSet<PathBuf>,
    /// What follows a variable and a slash.
    names: BTreeSet<OsString>,
}

pub fn is_systems(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder)) || path.starts_with("/usr/local/cuda")
}

impl Neighbours {
    /// Reads a text whose relative paths may start from any of `bases`.
    pub fn read(&mut self, text: &[u8], bases: &[&Path], project: &Path) {
        for word in text.split(|&byte| !is_plain(byte)).filter(|word| !word.is_empty()) {
            let word = word.strip_prefix(b"-I").or(word.strip_prefix(b"-L")).unwrap_or(word);
            let path = Path::new(OsStr::from_bytes(word));
            let steps = || path.iter().filter(|&step| step != "/" && step != ".");
            match steps().next() {
                Some(step) if step == ".." => {
                    let way: PathBuf = steps().collect();
                    bases.iter().for_each(|base| self.reach(&normalize(&base.join(&way)), project));
                }
                Some(step) if path.is_absolute() => drop(self.names.insert(step.to_owned())),
                _ => {}
            }
        }
    }

    pub fn reach(&mut self, path: &Path, project: &Path) {
        let Some(found) = path.ancestors().find(|it| it.exists()) else { return };
        let folder = if found.is_dir() { found } else { folder_of(found) };
        if found.starts_with(project) || is_systems(found) {
        } else if project.starts_with(folder) {
            self.ways_up.insert(folder.to_owned());
            self.named.extend((found != folder).then(|| found.to_owned()));
        } else {
            self.named.insert(folder.to_owned());
        }
    }

    /// The files and folders to copy, by what has been read so far.
    pub fn wanted(&self, project: &Path, is_source: impl Fn(&Path) -> bool) -> BTreeSet<PathBuf> {
        let mut wanted = self.named.clone();
        let entries = self.ways_up.iter().filter(|it| it.parent().is_some()).flat_map(fs::read_dir).flatten().flatten();
        for path in entries.map(|entry| entry.path()).filter(|path| !project.starts_with(path) && !is_systems(path)) {
            let is_named = path.file_name().is_some_and(|name| self.names.contains(name));
            if is_named || path.is_file() && is_source(&path) {
                wanted.insert(path);
            }
        }
        wanted
    }
}
