//! Picks the runtime's files that a port needs: all of its source, and the headers that something includes.

use crate::directives::includes;
use crate::paths::{folder_of, normalize, relative};
use crate::{Error, Tree};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The port's folder for the runtime.
pub(crate) const FOLDER: &str = "clport";

/// The header that declares device functions for the translator. No host compiler reads it, or what only it includes.
const PARSE_ONLY: &str = "clport/device.h";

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
    pub(crate) fn files_for<'a>(
        &self,
        host_texts: impl Iterator<Item = &'a [u8]>,
        kernel_texts: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Tree, Error> {
        let source = everything_in(&self.source)?;
        let mut headers = Tree::new();
        names_in(host_texts).iter().for_each(|name| add(name, &self.include, &self.include, &mut headers));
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
