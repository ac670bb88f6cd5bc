//! Picks the runtime's files that a port needs: the headers that something includes, and the source behind them.

use crate::description::{Build, Kind};
use crate::directives::{first_word, includes, is_word_byte};
use crate::paths::{folder_of, normalize, relative};
use crate::{Error, Tree};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The port's folder for the runtime.
pub(crate) const FOLDER: &str = "clport";

/// The header that declares device functions for the translator. No host compiler reads it, or what only it includes.
pub(crate) const PARSE_ONLY: &str = "clport/device.h";

/// The sources that nothing else in the runtime needs, unless it names their calls. Those that need others come first.
const OPTIONAL: &str = "api_per_thread.cpp api_volumes.cpp buffers.cpp api_symbols.cpp api_streams.cpp api_queries.cpp";

/// Where an installation keeps the runtime. All paths are absolute.
#[derive(Clone, Debug)]
pub struct Runtime {
    /// The CUDA headers.
    pub include: PathBuf,
    /// The C++ source.
    pub source: PathBuf,
    /// The folder that holds `clport/*.clh`.
    pub opencl: PathBuf,
    /// What stands at the top of a port's `clport/`: its files for CMake and make, and its licence.
    pub cmake: PathBuf,
}

impl Runtime {
    fn headers_for(&self, host_texts: &[&[u8]]) -> Tree {
        let mut headers = Tree::new();
        let named = names_in(host_texts.iter().copied());
        named.iter().for_each(|name| add(name, &self.include, &self.include, &mut headers));
        headers
    }

    fn is_needed_by(&self, host_texts: &[&[u8]]) -> bool {
        self.headers_for(host_texts).contains_key(Path::new("cuda_runtime_api.h"))
    }

    /// The source that a program needs, which is built with these `-D` flags.
    pub(crate) fn sources_for(&self, host_texts: &[&[u8]], macros: &[String]) -> Result<Tree, Error> {
        if !self.is_needed_by(host_texts) {
            return Ok(Tree::new());
        }
        let mut source = everything_in(&self.source)?;
        drop_unused(&mut source, host_texts, macros);
        Ok(source)
    }

    pub(crate) fn files_for<'a>(
        &self,
        host_texts: &[&'a [u8]],
        kernel_texts: impl Iterator<Item = &'a [u8]>,
        build: &Build,
    ) -> Result<Tree, Error> {
        // The users of a library may call anything.
        let source = if build.targets.iter().any(|it| it.kind == Kind::Program) || !self.is_needed_by(host_texts) {
            let settings = build.objects.iter().flat_map(|it| &it.settings.macros);
            self.sources_for(host_texts, &Vec::from_iter(settings.chain(build.variants.iter().flatten()).cloned()))?
        } else {
            everything_in(&self.source)?
        };
        let mut headers = self.headers_for(host_texts);
        let own = names_in(source.values().map(Vec::as_slice));
        own.iter().for_each(|name| add(name, &self.include, &self.include, &mut headers));
        let mut library = Tree::new();
        names_in(kernel_texts).iter().for_each(|name| add(name, &self.opencl, &self.opencl, &mut library));

        let parts = [("", everything_in(&self.cmake)?), ("src", source), ("include", headers), ("opencl", library)];
        let placed = parts.into_iter().flat_map(|(folder, files)| {
            files.into_iter().map(move |(path, bytes)| (Path::new(FOLDER).join(folder).join(path), bytes))
        });
        Ok(placed.collect())
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty())
}

fn drop_unused(source: &mut Tree, host_texts: &[&[u8]], macros: &[String]) {
    let texts = || host_texts.iter().copied().chain(macros.iter().filter_map(|flag| flag.as_bytes().get(2..)));
    let mut used: BTreeSet<Vec<u8>> = texts().flat_map(words).map(<[u8]>::to_vec).collect();
    let pastes = texts().any(|text| text.windows(2).any(|pair| pair == b"##"));
    if !used.iter().any(|word| word.eq_ignore_ascii_case(b"mpi") || word.to_ascii_uppercase().starts_with(b"MPI_")) {
        source.retain(|name, _| !name.to_string_lossy().starts_with("mpi_"));
    }
    for name in OPTIONAL.split(' ') {
        let text = &source[Path::new(name)];
        let is_used = |call: &[u8]| used.iter().any(|word| leads_to(word, call, pastes));
        let is_wanted = match name {
            "api_per_thread.cpp" => used.contains(&b"CUDA_API_PER_THREAD_DEFAULT_STREAM"[..]),
            "buffers.cpp" => names_in(texts()).contains(Path::new("clport/buffers.h")),
            _ => defined_calls(text).any(is_used),
        };
        if is_wanted {
            used.extend(words(text).map(<[u8]>::to_vec));
        } else {
            source.remove(Path::new(name));
        }
    }
}

fn defined_calls(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let rests = text.split(|byte| *byte == b'\n').filter_map(|line| line.strip_prefix(b"cudaError_t "));
    rests.map(first_word).filter(|name| name.starts_with(b"cuda"))
}

/// The headers build each occupancy call on the others, and pasting may finish a name.
fn leads_to(word: &[u8], call: &[u8], pastes: bool) -> bool {
    let both_start = |start: &[u8]| word.starts_with(start) && call.starts_with(start);
    word == call || both_start(b"cudaOccupancy") || pastes && both_start(b"cuda") && call.starts_with(word)
}

fn everything_in(folder: &Path) -> Result<Tree, Error> {
    let mut files = Tree::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry.map_err(|error| Error::Io(folder.to_owned(), error.into()))?;
        if entry.file_type().is_file() {
            files.insert(relative(entry.path(), folder), fs::read(entry.path()).map_err(Error::at(entry.path()))?);
        }
    }
    Ok(files)
}

fn names_in<'a>(texts: impl Iterator<Item = &'a [u8]>) -> BTreeSet<&'a Path> {
    texts.flat_map(includes).map(|include| include.name).collect()
}

/// Adds the file under `root` that an `#include` names, and those that it includes, whatever the conditions.
fn add(name: &Path, beside: &Path, root: &Path, found: &mut Tree) {
    let candidates = [beside, root].map(|folder| normalize(&folder.join(name)));
    let Some(path) = candidates.iter().find(|path| path.starts_with(root) && path.is_file()) else { return };
    let name = relative(path, root);
    if !found.contains_key(&name)
        && name != Path::new(PARSE_ONLY)
        && let Ok(text) = fs::read(path)
    {
        found.insert(name, text.clone());
        includes(&text).for_each(|include| add(include.name, folder_of(path), root, found));
    }
}
