//! Gathers the C and C++ sources that go into a port as they are, with the user's headers that they include.
//!
//! The host compiler's preprocessor knows both things that are needed: which headers, and whether there is a `main`.

use crate::failure::{Failure, Outcome};
use crate::nvcc::invocation::{Invocation, Source};
use crate::nvcc::{host, scratch_folder};
use clport_port::PlainFile;
use clport_port::directives::first_word;
use clport_port::paths::normalize;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// The source first, and then its headers. `current` is the current folder.
pub fn gather(source: &Source, call: &Invocation, include: &Path, current: &Path) -> Outcome<Vec<PlainFile>> {
    let scratch = scratch_folder()?;
    let (rules, text) = (scratch.path().join("rules"), scratch.path().join("text"));
    let mut command = host::compiler_for(call, source.language, include, |path| vec![path.to_owned()]);
    command.args(["-E", "-P", "-MMD", "-MT", "target", "-MF"]).arg(&rules).arg(&source.path).arg("-o").arg(&text);
    host::run(call, &mut command)?;

    let read = |path: &Path| fs::read(path).map_err(Failure::at(path));
    let has_main = defines_main(&read(&text)?);
    let files = prerequisites(&read(&rules)?).into_iter().enumerate().map(|(index, path)| {
        let is_source = index == 0;
        Ok(PlainFile {
            bytes: read(&path)?,
            path: normalize(&current.join(path)),
            is_source,
            has_main: has_main && is_source,
        })
    });
    files.collect()
}

/// The files after the colon of one make rule.
fn prerequisites(rule: &[u8]) -> Vec<PathBuf> {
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

/// Whether preprocessed text has `main(` outside all braces and quotation marks.
fn defines_main(mut text: &[u8]) -> bool {
    let (mut depth, mut quote) = (0, None);
    while let [byte, after @ ..] = text {
        let word = first_word(text);
        text = &text[word.len().max(1)..];
        match (*byte, quote) {
            (b'\\', Some(_)) => text = after.get(1..).unwrap_or_default(),
            (b'\n', _) => quote = None,
            (mark @ (b'"' | b'\''), _) if quote.is_none_or(|open| open == mark) => quote = quote.xor(Some(mark)),
            (b'{', None) => depth += 1,
            (b'}', None) => depth -= 1,
            // Passes over the name in `Class::main`.
            (b':', None) => text = &text[first_word(text).len()..],
            (_, None) if depth == 0 && word == b"main" && text.trim_ascii_start().starts_with(b"(") => return true,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_give_their_files_unescaped() {
        assert_eq!(prerequisites(b"target: a\\ b.c \\\n c$$.h\n"), ["a b.c", "c$.h"].map(PathBuf::from));
    }

    #[test]
    fn only_the_real_main_counts() {
        assert!(defines_main(b"char c = '{'; char *s = \"\\\"{\";\nmain (argc) int argc; {}"));
        assert!(!defines_main(b"struct A { void main(); }; void A::main() {} int domain(); char *s = \"main()\";"));
    }
}
