//! The manifest `.clport`, which shows that clport wrote a folder and keeps what it generated there.
//!
//! ```text
//! clport port, format 1
//! # A comment.
//! src/my%20app.cl eJxLzs8t0FXISM3JyecCAB...
//! end
//! ```
//!
//! A line holds a percent-encoded path and that file's bytes, as zlib in Base64. So the manifest is ASCII, survives
//! any conversion of line endings, and is not met by a search or a replacement over the port. zlib's checksum and the
//! last line show damage.

use crate::Tree;
use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::{deflate, inflate};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode, percent_encode};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};

pub(crate) const NAME: &str = ".clport";
const HEADING: &str = "clport port, format ";
const FORMAT: u32 = 1;
const COMMENT: &str = "# What clport generated here, so that translating again keeps your edits. Keep it, unchanged.";
const END: &str = "end";

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#');
const COMPRESSION_LEVEL: u8 = 6;
/// Far above any source file. It keeps a damaged line from taking all memory.
const LARGEST_FILE: usize = 1 << 30;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Unreadable {
    Newer(u32),
    /// At this line, counted from 1.
    Damaged(usize),
}

pub(crate) fn text(files: &Tree) -> Vec<u8> {
    let mut text = format!("{HEADING}{FORMAT}\n{COMMENT}\n");
    for (path, bytes) in files {
        let packed = BASE64_STANDARD.encode(deflate::compress_to_vec_zlib(bytes, COMPRESSION_LEVEL));
        text += &format!("{} {packed}\n", percent_encode(path.as_os_str().as_bytes(), ESCAPED));
    }
    format!("{text}{END}\n").into_bytes()
}

pub(crate) fn parse(text: &[u8]) -> Result<Tree, Unreadable> {
    let text = String::from_utf8_lossy(text);
    let lines: Vec<_> = text.trim_start_matches('\u{feff}').trim_end().lines().map(str::trim_end).collect();
    match lines.first().and_then(|line| line.strip_prefix(HEADING)?.parse().ok()) {
        Some(FORMAT) => {}
        Some(format) if format > FORMAT => return Err(Unreadable::Newer(format)),
        _ => return Err(Unreadable::Damaged(1)),
    }
    let Some((&END, lines)) = lines.split_last() else { return Err(Unreadable::Damaged(lines.len())) };
    let mut files = Tree::new();
    for (line, number) in lines.iter().zip(1..).skip(1).filter(|(line, _)| !line.starts_with('#')) {
        let (path, bytes) = entry(line).ok_or(Unreadable::Damaged(number))?;
        if files.insert(path, bytes).is_some() {
            return Err(Unreadable::Damaged(number));
        }
    }
    Ok(files)
}

/// A manifest as it is written once it has been read. For the fuzzer.
pub fn rewritten_manifest(manifest: &[u8]) -> Option<Vec<u8>> {
    parse(manifest).ok().as_ref().map(text)
}

/// Gives nothing for a path that leads out of the folder.
fn entry(line: &str) -> Option<(PathBuf, Vec<u8>)> {
    let (path, packed) = line.split_once(' ')?;
    let path = PathBuf::from(OsString::from_vec(percent_decode(path.as_bytes()).collect()));
    let stays_inside = path.components().all(|component| matches!(component, Component::Normal(_)));
    let packed = BASE64_STANDARD.decode(packed).ok()?;
    let bytes = inflate::decompress_to_vec_zlib_with_limit(&packed, LARGEST_FILE).ok()?;
    (stays_inside && path.file_name().is_some() && path != Path::new(NAME)).then_some((path, bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files() -> Tree {
        let odd = PathBuf::from(OsString::from_vec(b"#caf\xe9 100%\r/end".into()));
        Tree::from([("a.cl".into(), b"one\r\ntwo\n\xff\0".into()), (odd, Vec::new())])
    }

    #[test]
    fn any_path_and_bytes_come_back_whatever_the_line_endings() {
        let text = String::from_utf8(text(&files())).unwrap();
        assert!(text.is_ascii());
        assert_eq!(parse(text.as_bytes()), Ok(files()));
        assert_eq!(parse(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()), Ok(files()));
    }

    #[test]
    fn damage_never_passes_for_other_content() {
        let text = text(&files());
        for at in 0..text.len() - 1 {
            assert!(parse(&text[..at]).is_err(), "cut at {at}");
            let mut changed = text.clone();
            changed[at] ^= 4;
            let is_original = |bytes| files().values().any(|it| it == bytes);
            assert!(parse(&changed).iter().flat_map(Tree::values).all(is_original), "changed at {at}");
        }
    }

    #[test]
    fn no_path_leads_out_of_the_port() {
        for path in ["../a", "/a", "a/../../b", "", NAME] {
            assert_eq!(parse(&text(&Tree::from([(path.into(), Vec::new())]))), Err(Unreadable::Damaged(3)), "{path}");
        }
    }
}
