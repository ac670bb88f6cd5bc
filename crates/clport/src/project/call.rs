//! One call of a compiler, whichever it is, with absolute paths.

use super::tools::Compiler;
use super::{Compilation, gcc};
use crate::failure::{Failure, Outcome};
use crate::nvcc::invocation::{self, Invocation, Linked};
use crate::nvcc::parse_in;
use clport_port::description::Language;
use clport_port::paths::normalize;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

const MAX_RESPONSE_FILE_DEPTH: usize = 15;

pub struct Call {
    /// All but the sources. The files that it writes are named as they were given.
    pub line: Invocation,
    pub sources: Vec<(PathBuf, Language)>,
    /// gfortran's `-J`.
    pub modules: Option<PathBuf>,
    /// `-r`: it joins objects into one.
    pub is_partial: bool,
    pub mpi: bool,
    /// The include folders that were absolute from the start.
    pub absolute_folders: Vec<PathBuf>,
}

impl Call {
    pub fn read(compiler: Compiler, folder: &Path, words: &[OsString]) -> Outcome<Self> {
        if compiler.language == Language::Cuda {
            return Self::of_nvcc(folder, words);
        }
        Ok(gcc::read(compiler, folder, words)?.seen_from(folder))
    }

    pub fn of_nvcc(folder: &Path, words: &[OsString]) -> Outcome<Self> {
        let mut line = parse_in(folder, words)?;
        let sources = line.sources.drain(..).map(|source| match source.language {
            invocation::Language::Cuda => (source.path, Language::Cuda),
            invocation::Language::Cpp => (source.path, Language::Cpp),
            invocation::Language::C => (source.path, Language::C),
        });
        let sources = sources.collect();
        let mpi = line.host_compiler.as_deref().and_then(Compiler::at).is_some_and(Compiler::is_mpi);
        let call = Self { line, sources, modules: None, is_partial: false, mpi, absolute_folders: Vec::new() };
        Ok(call.seen_from(folder))
    }

    fn seen_from(mut self, folder: &Path) -> Self {
        let options = &mut self.line.options;
        let absolute = options.include_folders.iter().filter(|path| path.is_absolute());
        self.absolute_folders = absolute.map(|path| normalize(path)).collect();
        // One that is found nowhere stays a bare name, as in `-include cstdint`.
        for file in &mut options.forced_includes {
            let folders = [Path::new("")].into_iter().chain(options.include_folders.iter().map(PathBuf::as_path));
            let found = folders.map(|it| folder.join(it).join(&file)).find(|path| path.is_file());
            let found = found.or_else(|| file.starts_with("..").then(|| folder.join(&file)));
            *file = found.map_or_else(|| file.clone(), |path| normalize(&path));
        }
        self.change_paths(|path| normalize(&folder.join(path)));
        self
    }

    /// Changes the paths of all that it reads.
    pub fn change_paths(&mut self, change: impl Fn(&Path) -> PathBuf) {
        let options = &mut self.line.options;
        let linked = self.line.linked.iter_mut().filter_map(|item| match item {
            Linked::File(path) | Linked::Folder(path) => Some(path),
            _ => None,
        });
        let folders = options.include_folders.iter_mut().chain(&mut options.system_folders);
        let forced = options.forced_includes.iter_mut().filter(|path| path.is_absolute());
        let sources = self.sources.iter_mut().map(|source| &mut source.0);
        linked.chain(folders).chain(forced).chain(sources).for_each(|path| *path = change(path));
    }

    pub fn compilation(&self, source: &Path, language: Language) -> Compilation {
        let mut flags: Vec<_> = self.line.host_flags.iter().map(|flag| flag.to_string_lossy().into_owned()).collect();
        flags.extend(match language {
            Language::C => self.line.c_standard.clone(),
            Language::Cpp => self.line.cpp_standard.clone(),
            Language::Cuda | Language::Fortran => None,
        });
        Compilation { source: source.to_owned(), language, options: self.line.options.clone(), flags, mpi: self.mpi }
    }
}

/// The words with those of response files in their places. A build may delete such a file, or use it again.
pub fn expanded(folder: &Path, words: &[OsString]) -> Outcome<Vec<OsString>> {
    expand(folder, words, 0)
}

fn expand(folder: &Path, words: &[OsString], depth: usize) -> Outcome<Vec<OsString>> {
    let (mut all, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        let file = match word.as_bytes() {
            b"--options-file" | b"-optf" => words.next().map(|name| name.as_bytes()),
            other => other.strip_prefix(b"@").or_else(|| other.strip_prefix(b"--options-file=")),
        };
        let Some(file) = file.map(|name| folder.join(OsStr::from_bytes(name))) else {
            all.push(word.clone());
            continue;
        };
        let inner = shlex::bytes::split(&std::fs::read(&file).map_err(Failure::at(&file))?);
        let inner = inner.filter(|_| depth < MAX_RESPONSE_FILE_DEPTH).ok_or_else(|| {
            Failure::failed(format!("{} has a quotation that is not closed, or includes itself", file.display()))
        })?;
        all.extend(expand(folder, &inner.into_iter().map(OsString::from_vec).collect::<Vec<_>>(), depth + 1)?);
    }
    Ok(all)
}
