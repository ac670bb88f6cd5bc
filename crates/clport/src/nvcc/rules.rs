//! Make rules that say which files an object depends on: reads the host compiler's, and writes them as nvcc does.

use super::invocation::Invocation;
use crate::failure::{Failure, Outcome};
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Has the host compiler list what it reads in `listing`, for [`read`].
pub fn request(command: &mut Command, call: &Invocation, listing: &Path) {
    let kind = if call.dependencies.with_system { "-MD" } else { "-MMD" };
    command.args([kind, "-MT", "target", "-MF"]).arg(listing);
}

pub fn read(listing: &Path) -> Outcome<Vec<PathBuf>> {
    Ok(prerequisites(&fs::read(listing).map_err(Failure::at(listing))?))
}

pub fn prerequisites(rule: &[u8]) -> Vec<PathBuf> {
    let (mut words, mut word) = (Vec::new(), Vec::new());
    let mut rest = rule;
    while let [byte, after @ ..] = rest {
        rest = match (byte, after) {
            (b'\\', [escaped @ (b' ' | b'#'), after @ ..]) | (b'$', [escaped @ b'$', after @ ..]) => {
                word.push(*escaped);
                after
            }
            (b' ' | b'\n', _) | (b'\\', [b'\n', ..]) => {
                words.push(std::mem::take(&mut word));
                after
            }
            _ => {
                word.push(*byte);
                after
            }
        };
    }
    words.into_iter().filter(|word| !word.is_empty()).skip(1).map(|word| OsString::from_vec(word).into()).collect()
}

/// The rules for `object`, unless `-MT` names another target. The first of `files` is the source.
pub fn text(call: &Invocation, object: &Path, files: &[PathBuf]) -> Vec<u8> {
    let mut seen = std::collections::BTreeSet::new();
    let files: Vec<_> = files.iter().filter(|&file| seen.insert(file)).map(|file| escaped(file)).collect();
    let target = call.dependencies.target.clone().map_or_else(|| escaped(object), OsString::into_vec);
    let mut text = [&target, &b" : "[..], &files.join(&b" \\\n    "[..]), b"\n"].concat();
    if call.dependencies.phonies {
        files.iter().skip(1).for_each(|file| text.extend([b"\n", &file[..], b":\n"].concat()));
    }
    text
}

fn escaped(path: &Path) -> Vec<u8> {
    let escape = |&byte: &u8| match byte {
        b' ' | b'#' => vec![b'\\', byte],
        b'$' => vec![b'$', b'$'],
        _ => vec![byte],
    };
    path.as_os_str().as_encoded_bytes().iter().flat_map(escape).collect()
}
