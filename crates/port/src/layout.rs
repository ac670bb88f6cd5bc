//! Chooses which of the user's folders becomes the port's root, and which include folders the port needs.
//!
//! The root is the deepest folder that holds every file and every way from one file to another. The ways matter: with
//! all files in `src/`, an `#include "../src/a.h"`, or an `#include "src/a.h"` under `-I.`, needs `src/` to stay.
//!
//! A foreign include folder, such as `/opt/sdk/inc`, would raise the root to `/` and make the port depend on where the
//! project lies. It moves to `external/inc`, and a relative `#include` that leads into or out of it follows.

use crate::directives::includes;
use crate::merge::Files;
use crate::paths::{common_ancestor, folder_of, normalize, relative};
use clport_translate::File;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Where the system keeps headers. CMake looks under these by itself.
const INSTALLED_ROOTS: [&str; 2] = ["/usr/include", "/usr/local/include"];

pub(crate) struct Layout {
    root: PathBuf,
    /// Foreign folders, and their places in the port.
    moved: BTreeMap<PathBuf, PathBuf>,
    /// The folders that are worth searching.
    useful: BTreeSet<PathBuf>,
    /// What is included and is not in the port.
    absent: BTreeSet<PathBuf>,
}

/// A folder of installed headers, as a build on another machine can find it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Installed {
    /// The end of its path, such as `eigen3`.
    pub folder: PathBuf,
    /// One that it holds.
    pub header: PathBuf,
}

impl Installed {
    /// The variable of CMake or make that names the folder.
    pub fn variable(&self) -> String {
        let words = self.header.with_extension("").to_string_lossy().to_uppercase();
        words.replace(|c: char| !c.is_ascii_alphanumeric(), "_") + "_INCLUDE_DIR"
    }
}

/// An `#include` that leads from the folder `start` to a file of the port.
struct Way<'a> {
    start: &'a Path,
    name: &'a Path,
    is_searched: bool,
}

impl Way<'_> {
    fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.name.ancestors().skip(1).map(|step| normalize(&self.start.join(step)))
    }

    fn crosses(&self, folder: &Path) -> bool {
        self.folders().any(|step| step.starts_with(folder) != self.start.starts_with(folder))
    }
}

impl Layout {
    /// `include_folders` are those of all sources together.
    pub fn new(files: &Files, include_folders: &BTreeSet<&Path>, foreign: &[PathBuf]) -> Self {
        let (ways, absent) = ways(files, include_folders);
        let searched = || ways.iter().filter(|way| way.is_searched);
        let movable: Vec<_> = foreign.iter().filter(|folder| !searched().any(|way| way.crosses(folder))).collect();
        let kept_ways = ways.iter().filter(|way| !movable.iter().any(|folder| way.crosses(folder)));
        let stays = |folder: &PathBuf| !movable.iter().any(|foreign| folder.starts_with(foreign));
        let holders: BTreeSet<_> = files.keys().map(|path| folder_of(path)).collect();
        let needed = holders.iter().map(|&folder| folder.to_owned()).chain(kept_ways.flat_map(Way::folders));
        let root = needed.filter(stays).reduce(|root, folder| common_ancestor(&root, &folder)).unwrap_or_default();

        // A macro may name a header, so a folder inside the port stays as long as it holds anything.
        let filled: BTreeSet<_> = holders.iter().flat_map(|folder| folder.ancestors()).collect();
        let inside = filled.iter().filter(|it| it.starts_with(&root) || !stays(&it.to_path_buf())).copied();
        let useful = inside.chain(searched().map(|way| way.start)).map(Path::to_owned).collect();

        let mut moved = BTreeMap::<PathBuf, PathBuf>::new();
        for &folder in movable.iter().filter(|it| !it.starts_with(&root) && filled.contains(it.as_path())) {
            let name = Path::new("external").join(folder.file_name().unwrap_or_default());
            let numbered = (2..).map(|number| PathBuf::from(format!("{}_{number}", name.display())));
            let is_free =
                |place: &PathBuf| !filled.contains(&*root.join(place)) && moved.values().all(|it| it != place);
            let place = [name.clone()].into_iter().chain(numbered).find(is_free);
            moved.entry(folder.clone()).or_insert(place.unwrap_or_default());
        }
        Self { root, moved, useful, absent }
    }

    /// The place in the port of one of the user's paths.
    pub fn inside(&self, path: &Path) -> PathBuf {
        let moved = self.moved.iter().find_map(|(folder, place)| Some((place, path.strip_prefix(folder).ok()?)));
        moved.map_or_else(|| relative(path, &self.root), |(place, rest)| place.iter().chain(rest).collect())
    }

    /// A project is translated in a copy, from where the way to a foreign header of kernels climbs another number of steps.
    fn moved_kernels(&self, name: &Path, files: &Files) -> Option<PathBuf> {
        let rest = PathBuf::from_iter(name.iter().skip_while(|step| *step == ".."));
        let is_moved = |path: &Path| self.moved.keys().any(|folder| path.starts_with(folder));
        let is_ours = name.starts_with("..") && name.extension().is_some_and(|it| it == "clh");
        files.keys().find(|path| is_ours && is_moved(path) && path.ends_with(&rest)).cloned()
    }

    /// A file's text, with the includes mended that a move has broken.
    pub fn mended(&self, file: &File, files: &Files) -> Vec<u8> {
        let mut text = file.bytes.clone();
        if self.moved.is_empty() {
            return text;
        }
        let from = folder_of(&self.root.join(self.inside(&file.path))).to_owned();
        for include in includes(&file.bytes).rev().filter(|include| include.is_quoted) {
            let old = normalize(&folder_of(&file.path).join(include.name));
            let old =
                if files.contains_key(&old) { old } else { self.moved_kernels(include.name, files).unwrap_or(old) };
            let new = self.root.join(self.inside(&old));
            let leaves_root = |step: &Path| !normalize(&from.join(step)).starts_with(&self.root);
            let is_broken = normalize(&from.join(include.name)) != new || include.name.ancestors().any(leaves_root);
            if files.contains_key(&old) && is_broken {
                text.splice(include.span, relative(&new, &from).into_os_string().into_encoded_bytes());
            }
        }
        text
    }

    /// Those of a source's include folders that the port needs, relative to its root.
    pub fn include_folders(&self, folders: &[PathBuf]) -> Vec<PathBuf> {
        let mut seen = BTreeSet::new();
        let needed = folders.iter().filter(|&folder| self.useful.contains(folder) && seen.insert(folder));
        needed.map(|folder| self.inside(folder)).collect()
    }

    /// Those of a source's folders of installed headers from which the port includes something.
    pub fn installed(&self, folders: &[PathBuf]) -> Vec<Installed> {
        let installed = |folder: &PathBuf| {
            let header = self.absent.iter().find(|name| folder.join(name).is_file())?.clone();
            let ending = INSTALLED_ROOTS.iter().find_map(|root| folder.strip_prefix(root).ok());
            Some(Installed { folder: ending.unwrap_or(Path::new("include")).to_owned(), header })
        };
        folders.iter().filter_map(installed).collect()
    }
}

/// Each way once, and the names that lead nowhere. Sources search different folders, so a name may lead to several files.
fn ways<'a>(files: &'a Files, include_folders: &BTreeSet<&'a Path>) -> (Vec<Way<'a>>, BTreeSet<PathBuf>) {
    let leads_to_a_file = |folder: &Path, name| files.contains_key(&normalize(&folder.join(name)));
    let (mut beside, mut sought) = (BTreeSet::new(), BTreeSet::new());
    for file in files.values() {
        for include in includes(&file.bytes).filter(|include| include.name.is_relative()) {
            if include.is_quoted && leads_to_a_file(folder_of(&file.path), include.name) {
                beside.insert((folder_of(&file.path), include.name));
            } else {
                sought.insert(include.name);
            }
        }
    }
    let mut ways: Vec<_> = beside.into_iter().map(|(start, name)| Way { start, name, is_searched: false }).collect();
    let file_names: BTreeSet<_> = files.keys().map(|path| path.file_name()).collect();
    let mut absent = BTreeSet::new();
    for name in sought {
        let before = ways.len();
        if file_names.contains(&name.file_name()) {
            let starts = include_folders.iter().filter(|folder| leads_to_a_file(folder, name));
            ways.extend(starts.map(|start| Way { start, name, is_searched: true }));
        }
        absent.extend((ways.len() == before).then(|| name.to_owned()));
    }
    (ways, absent)
}

#[cfg(test)]
mod tests {
    use super::*;
    use clport_translate::Role;

    /// Where the source lands and which folders are kept, when `/p/src/main.cpp` includes `/p/src/a.h` in this way.
    fn laid_out(include: &str, folders: &[&str]) -> (PathBuf, Vec<PathBuf>) {
        let file = |path: &str, text: &str| {
            (path.into(), File { path: path.into(), origin: path.into(), role: Role::HostHeader, bytes: text.into() })
        };
        let files = Files::from([file("/p/src/main.cpp", include), file("/p/src/a.h", "")]);
        let folders: Vec<_> = folders.iter().map(PathBuf::from).collect();
        let layout = Layout::new(&files, &folders.iter().map(PathBuf::as_path).collect(), &[]);
        (layout.inside(Path::new("/p/src/main.cpp")), layout.include_folders(&folders))
    }

    #[test]
    fn the_root_rises_only_as_far_as_includes_need() {
        assert_eq!(laid_out("#include \"a.h\"", &["/p", "/elsewhere"]), ("main.cpp".into(), vec![]));
        assert_eq!(laid_out("#include \"../src/a.h\"", &[]), ("src/main.cpp".into(), vec![]));
        assert_eq!(laid_out("#include <src/a.h>", &["/p"]), ("src/main.cpp".into(), vec![".".into()]));
    }
}
