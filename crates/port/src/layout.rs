//! Chooses which of the user's folders becomes the port's root, and which include folders the port needs.
//!
//! The root is the deepest folder that holds every file and every way from one file to another. The ways matter: with
//! all files in `src/`, an `#include "../src/a.h"`, or an `#include "src/a.h"` under `-I.`, needs `src/` to stay.

use crate::directives::includes;
use crate::merge::Files;
use crate::paths::{common_ancestor, folder_of, normalize, relative};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) struct Layout {
    root: PathBuf,
    /// Relative to the root, in the user's order.
    pub include_folders: Vec<PathBuf>,
}

impl Layout {
    pub fn new(files: &Files, include_folders: &[PathBuf]) -> Self {
        let mut needed: BTreeSet<PathBuf> = files.keys().map(|path| folder_of(path).to_owned()).collect();
        let mut searched = BTreeSet::new();
        for file in files.values() {
            for include in includes(&file.bytes).filter(|include| include.name.is_relative()) {
                let leads_to_a_file = |folder: &&Path| files.contains_key(&normalize(&folder.join(include.name)));
                let beside = Some(folder_of(&file.path)).filter(|_| include.is_quoted).filter(leads_to_a_file);
                let listed = || include_folders.iter().map(PathBuf::as_path).find(leads_to_a_file);
                let Some(start) = beside.or_else(listed) else { continue };
                if beside.is_none() {
                    searched.insert(start);
                }
                needed.extend(include.name.ancestors().skip(1).map(|step| normalize(&start.join(step))));
            }
        }
        let root = needed.into_iter().reduce(|root, folder| common_ancestor(&root, &folder)).unwrap_or_default();

        // A macro may name a header, so a folder inside the port stays as long as it holds anything.
        let holds_files =
            |folder: &Path| folder.starts_with(&root) && files.keys().any(|path| path.starts_with(folder));
        let mut kept = Vec::new();
        for folder in include_folders.iter().filter(|folder| searched.contains(folder.as_path()) || holds_files(folder))
        {
            let folder = relative(folder, &root);
            if !kept.contains(&folder) {
                kept.push(folder);
            }
        }
        Self { root, include_folders: kept }
    }

    /// The place in the port of one of the user's paths.
    pub fn inside(&self, path: &Path) -> PathBuf {
        relative(path, &self.root)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clport_translate::{File, Role};

    /// Where the source lands and which folders are kept, when `/p/src/main.cpp` includes `/p/src/a.h` in this way.
    fn laid_out(include: &str, folders: &[&str]) -> (PathBuf, Vec<PathBuf>) {
        let file = |path: &str, text: &str| {
            (path.into(), File { path: path.into(), origin: path.into(), role: Role::HostHeader, bytes: text.into() })
        };
        let files = Files::from([file("/p/src/main.cpp", include), file("/p/src/a.h", "")]);
        let layout = Layout::new(&files, &folders.iter().map(PathBuf::from).collect::<Vec<_>>());
        (layout.inside(Path::new("/p/src/main.cpp")), layout.include_folders)
    }

    #[test]
    fn the_root_rises_only_as_far_as_includes_need() {
        assert_eq!(laid_out("#include \"a.h\"", &["/p", "/elsewhere"]), ("main.cpp".into(), vec![]));
        assert_eq!(laid_out("#include \"../src/a.h\"", &[]), ("src/main.cpp".into(), vec![]));
        assert_eq!(laid_out("#include <src/a.h>", &["/p"]), ("src/main.cpp".into(), vec![".".into()]));
    }
}
