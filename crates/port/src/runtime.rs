//! Picks the runtime's files that a port needs: the headers that something includes, and the source behind them.

use crate::description::{Build, Kind};
use crate::directives::{includes, is_word_byte};
use crate::paths::{folder_of, normalize, relative};
use crate::{Error, Tree, reach};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The port's folder for the runtime.
pub(crate) const FOLDER: &str = "clport";

/// The header that declares device functions for the translator. No host compiler reads it, or what only it includes.
pub(crate) const PARSE_ONLY: &str = "clport/device.h";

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

    /// The source that a program needs, which is built with these `-D` flags.
    pub(crate) fn sources_for(&self, host_texts: &[&[u8]], macros: &[String]) -> Result<Tree, Error> {
        let headers = self.headers_for(host_texts);
        if ["cuda_runtime_api.h", "cuda.h"].iter().all(|name| !headers.contains_key(Path::new(name))) {
            return Ok(Tree::new());
        }
        let flags = macros.iter().filter_map(|flag| flag.as_bytes().get(2..));
        let texts = Vec::from_iter(host_texts.iter().copied().chain(flags));
        let mut source = everything_in(&self.source)?;
        let is_mpis =
            |word: &&[u8]| word.eq_ignore_ascii_case(b"mpi") || word.to_ascii_uppercase().starts_with(b"MPI_");
        if !texts.iter().flat_map(|text| text.split(|&byte| !is_word_byte(byte))).any(|word| is_mpis(&word)) {
            source.retain(|name, _| !name.to_string_lossy().starts_with("mpi_"));
        }
        drop_unused_libraries(&mut source, &headers);
        let mut public = headers.clone();
        let own = names_in(source.values().map(Vec::as_slice));
        own.iter().for_each(|name| add(name, &self.include, &self.include, &mut public));
        let needed = reach::needed_files(&source, &public, &texts, headers.keys().map(PathBuf::as_path).collect());
        source.retain(|name, _| needed.contains(name));
        Ok(source)
    }

    pub(crate) fn files_for<'a>(
        &self,
        host_texts: &[&'a [u8]],
        kernel_texts: impl Iterator<Item = &'a [u8]>,
        build: &Build,
    ) -> Result<Tree, Error> {
        let settings = build.objects.iter().flat_map(|it| &it.settings.macros);
        let mut source =
            self.sources_for(host_texts, &Vec::from_iter(settings.chain(build.variants.iter().flatten()).cloned()))?;
        let mut headers = self.headers_for(host_texts);
        // The users of a library may call anything.
        if !source.is_empty() && !build.targets.iter().any(|it| it.kind == Kind::Program) {
            source = everything_in(&self.source)?;
            drop_unused_libraries(&mut source, &headers);
        }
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

/// cuBLAS and cuFFT bring dependencies, so only a port that includes their headers has them.
fn drop_unused_libraries(source: &mut Tree, headers: &Tree) {
    for (header, start) in [("cublas_api.h", "blas"), ("cufft.h", "fft")] {
        if !headers.contains_key(Path::new(header)) {
            source.retain(|name, _| !name.to_string_lossy().starts_with(start));
        }
    }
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
