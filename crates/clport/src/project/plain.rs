//! Gathers the sources that go into a port as they are, with the user's headers that they include.
//!
//! The text of the includes gives the headers of every `#if` arm. The host compiler's preprocessor adds those that a
//! macro names, tells of those that are missing, and shows whether there is a `main`. Its answer is cached.

use super::Compilation;
use super::headers::{Scanner, fortran_statements};
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc::invocation::{self, Invocation};
use crate::nvcc::{host, rules, scratch_folder};
use crate::translation::in_parallel;
use clport_port::description::Language;
use clport_port::directives::first_word;
use clport_port::paths::{folder_of, normalize};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// In the cache folder. The number is the version of its files.
const ANSWERS: &str = "plain-1";

pub struct Gathered {
    /// For each compilation, under any of the variants.
    pub has_main: Vec<bool>,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
}

/// A failure holds what the compiler said of every source.
pub fn gather(
    compilations: &[&Compilation],
    variants: &[Vec<String>],
    installation: &Installation,
) -> Outcome<Gathered> {
    let read = |path: &Path| fs::read(path).ok();
    let cache = installation.toolchain().cache.map(|folder| folder.join(ANSWERS));
    let gatherer = Gatherer { scanner: Scanner::new(&read), include: installation.include(), cache };
    let results = in_parallel(compilations, |compilation| gatherer.gather(compilation, variants));
    let complaints: Vec<_> = results.iter().filter_map(|it| it.as_ref().err()?.message.as_deref()).collect();
    if !complaints.is_empty() {
        return Err(Failure::failed(complaints.join("\n")));
    }
    let (has_main, paths): (Vec<_>, Vec<_>) = results.into_iter().flatten().unzip();
    let paths: BTreeSet<_> = paths.into_iter().flatten().collect();
    let files = paths.into_iter().filter_map(|path| gatherer.scanner.file(&path).map(|it| (path, it.bytes.clone())));
    Ok(Gathered { has_main, files: files.collect() })
}

/// The compiler of the host, with a compilation's flags but not yet its source.
pub fn compiler(compilation: &Compilation, include: &Path) -> Command {
    let Compilation { options, flags, .. } = compilation;
    let host_flags = flags.iter().filter(|flag| !flag.starts_with("-Werror")).map(Into::into).collect();
    let call = Invocation { options: options.clone(), host_flags, ..Invocation::default() };
    let language = match compilation.language {
        Language::Cuda => invocation::Language::Cuda,
        Language::Cpp => invocation::Language::Cpp,
        Language::C => invocation::Language::C,
        Language::Fortran => {
            let mut command = Command::new(if compilation.mpi { "mpif90" } else { "gfortran" });
            command.args(&options.macros).args(flags);
            command.args(options.include_folders.iter().map(|folder| host::joined("-I", folder)));
            return command;
        }
    };
    host::compiler_for(&call, language, include, |path| vec![path.to_owned()])
}

struct Gatherer<'a> {
    scanner: Scanner<'a>,
    include: PathBuf,
    cache: Option<PathBuf>,
}

impl Gatherer<'_> {
    fn gather(&self, compilation: &Compilation, variants: &[Vec<String>]) -> Outcome<(bool, BTreeSet<PathBuf>)> {
        let reached = self.scanner.reach(compilation);
        let mut paths: BTreeSet<_> = reached.iter().map(|it| it.0.clone()).collect();
        if !paths.contains(&compilation.source) {
            return Err(Failure::failed(format!("cannot read {}", compilation.source.display())));
        }
        if compilation.language == Language::Fortran {
            return Ok((fortran_statements(&reached[0].1.bytes, "program").next().is_some(), paths));
        }
        let mut state = Sha256::new();
        for (path, file) in &reached {
            state.update(format!("{path:?} {}", file.bytes.len()));
            state.update(&file.bytes);
        }
        let state = hex(&state.finalize());
        let answer = |has_main: bool| format!("{state} {has_main}");
        let entry =
            self.cache.as_ref().map(|it| it.join(hex(&Sha256::digest(format!("{compilation:?} {variants:?}")))));
        let stored = entry.as_ref().and_then(|entry| fs::read_to_string(entry).ok());
        if let Some(has_main) = [false, true].into_iter().find(|&has_main| stored == Some(answer(has_main))) {
            return Ok((has_main, paths));
        }

        let mut has_main = false;
        for variant in [&Vec::new()].into_iter().chain(variants) {
            has_main |= self.preprocess(compilation, variant, &mut paths)?;
        }
        // A header that the text does not name could change unnoticed.
        if let Some(entry) = entry.filter(|_| paths.len() == reached.len()) {
            let _ = fs::create_dir_all(folder_of(&entry)).and_then(|()| fs::write(&entry, answer(has_main)));
        }
        Ok((has_main, paths))
    }

    /// Gives whether there is a `main`.
    fn preprocess(
        &self,
        compilation: &Compilation,
        variant: &[String],
        paths: &mut BTreeSet<PathBuf>,
    ) -> Outcome<bool> {
        let scratch = scratch_folder()?;
        let listing = scratch.path().join("rules");
        let mut command = compiler(compilation, &self.include);
        command.args(variant).args(["-w", "-E", "-P", "-MMD", "-MT", "target", "-MF"]).arg(&listing);
        let output = command.arg(&compilation.source).output().map_err(host::cannot_start(&command))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let cause = said.lines().find(|line| line.contains("error")).unwrap_or(said.trim_end());
            let source = compilation.source.display();
            return Err(Failure::failed(format!(
                "cannot preprocess {source}: {cause}\nif a header is missing, install it, or name its folder with -I after --"
            )));
        }
        paths.extend(rules::read(&listing)?.iter().map(|path| normalize(path)));
        Ok(defines_main(&output.stdout))
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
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
    fn only_the_real_main_counts() {
        assert!(defines_main(b"char c = '{'; char *s = \"\\\"{\";\nmain (argc) int argc; {}"));
        assert!(!defines_main(b"struct A { void main(); }; void A::main() {} int domain(); char *s = \"main()\";"));
    }
}
