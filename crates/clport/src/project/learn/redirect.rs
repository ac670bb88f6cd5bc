//! Rewrites the absolute paths in a build file or a shell command, so that they lead into the workspace.
//!
//! ```text
//! /opt/sdk/bin/nvcc      WORKSPACE/cuda/bin/nvcc
//! /usr/bin/g++           WORKSPACE/tools/usr/bin/g++
//! /usr/local/cuda-9.0    WORKSPACE/cuda, if there is no such folder
//! /home/me/app/src       WORKSPACE/tree/home/me/app/src
//! ```

use super::Workspace;
use crate::project::tools::Compiler;
use clport_port::description::Language;
use clport_port::paths::folder_of;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// Whether a path can hold this byte without quotation.
pub fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"/._+-".contains(&byte) || byte >= 0x80
}

/// What follows a path, or a folder of it, with which the text starts.
pub fn after<'a>(text: &'a [u8], path: &Path) -> Option<&'a [u8]> {
    let rest = text.strip_prefix(path.as_os_str().as_bytes())?;
    rest.first().is_none_or(|&next| next == b'/' || !is_plain(next)).then_some(rest)
}

pub fn split<'a>(mut text: &'a [u8], separator: &[u8]) -> Vec<&'a [u8]> {
    let mut pieces = Vec::new();
    while let Some(at) = memchr::memmem::find(text, separator) {
        pieces.push(&text[..at]);
        text = &text[at + separator.len()..];
    }
    pieces.push(text);
    pieces
}

pub fn redirect(text: &[u8], workspace: &Workspace) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        let starts_path = byte == b'/' && is_before_path(&text[..at]);
        if let Some((length, new)) = starts_path.then(|| replacement(&text[at..], workspace)).flatten() {
            out.extend(new.as_os_str().as_bytes());
            at += length;
        } else {
            out.push(byte);
            at += 1;
        }
    }
    out
}

/// Whether a slash after this text starts an absolute path, and does not go on with `$(HOME)` or `"$dir"`.
fn is_before_path(before: &[u8]) -> bool {
    let goes_on = |byte: u8| is_plain(byte) || b")}~*".contains(&byte);
    match before {
        [.., b'-', b'I' | b'L'] | [.., b'-', b'I' | b'L', b'"' | b'\''] => true,
        [.., earlier, b'"' | b'\''] => !goes_on(*earlier),
        [.., last] => !goes_on(*last),
        [] => true,
    }
}

/// How many bytes of a text that starts with a path to replace, and with what.
fn replacement(text: &[u8], workspace: &Workspace) -> Option<(usize, PathBuf)> {
    let word = &text[..text.iter().take_while(|&&byte| is_plain(byte)).count()];
    let path = Path::new(OsStr::from_bytes(word));
    let compiler = Compiler::at(path).filter(|_| !word.ends_with(b"/") && !path.is_dir());
    if compiler.is_some_and(|compiler| compiler.language == Language::Cuda) {
        return Some((word.len(), workspace.stand_ins().join("nvcc")));
    }
    if path.starts_with(workspace.root()) {
        return None;
    }
    if compiler.is_some() && folder_of(path).ends_with("bin") {
        let stand_in: PathBuf = workspace.tools().iter().chain(path.iter().skip(1)).collect();
        return workspace.add_stand_in(&stand_in).ok().map(|()| (word.len(), stand_in));
    }
    if let Some(copied) = workspace.copied().find(|copied| after(text, copied).is_some()) {
        return Some((copied.as_os_str().len(), workspace.place(copied)));
    }
    let toolkit = path.ancestors().find(|folder| is_usual_toolkit(folder) && !folder.exists())?;
    Some((toolkit.as_os_str().len(), workspace.toolkit()))
}

fn is_usual_toolkit(folder: &Path) -> bool {
    let name = folder.to_str().and_then(|path| path.strip_prefix("/usr/local/cuda").or(path.strip_prefix("/opt/cuda")));
    name.is_some_and(|version| version.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte)))
}
