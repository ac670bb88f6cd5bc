//! Writes a translation's host files into a temporary *mirror* of the user's tree, for the host compiler.
//!
//! `/home/a/src/x.cu` goes to `MIRROR/home/a/src/x.cu`, so relative includes lead where they did. Each file starts
//! with `#line 1 "src/x.cu"`, spelled as the compiler would have, so `__FILE__`, errors and debuggers name the original.
//!
//! The translation lists the files that Clang read. The host compiler may take other `#if` arms, and a header may go
//! by several names through links. So every `#include` is followed, whatever its condition, and what it finds in the
//! user's folders is mirrored too.

use clport_port::directives::{includes, without_mark};
use clport_port::paths::{folder_of, normalize, quoted};
use clport_translate::{Options, Role, Translation};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub struct Mirror {
    pub root: PathBuf,
    current: PathBuf,
    /// The user's files that have been mirrored, spelled as they were reached.
    pub files: Vec<PathBuf>,
}

impl Mirror {
    pub fn write(root: PathBuf, source: &Path, translation: &Translation, options: &Options) -> io::Result<Self> {
        let mut mirror = Self { root, current: env::current_dir()?, files: Vec::new() };
        let host_files =
            || translation.files.iter().filter(|file| matches!(file.role, Role::HostSource | Role::HostHeader));
        let mut translated = BTreeMap::new();
        for file in host_files() {
            translated.insert(file.origin.canonicalize()?, &file.bytes);
        }

        // A stack, filled so that files are met in the compiler's order and get the spelling that it would see first.
        let mut pending: Vec<_> = host_files().map(|file| file.origin.clone()).collect();
        pending.extend(options.forced_includes.iter().cloned().chain([source.to_owned()]));
        let mut written = BTreeMap::new();
        while let Some(path) = pending.pop() {
            let Ok(real) = path.canonicalize() else { continue };
            // On its way to `a/../b.h` the compiler passes through `a`.
            path.ancestors().skip(1).try_for_each(|folder| fs::create_dir_all(mirror.place(folder)))?;
            let place = mirror.place(&path);
            if place.exists() {
                continue;
            }
            let text = translated.get(&real).map_or_else(|| fs::read(&real), |bytes| Ok(bytes.to_vec()))?;
            if let Some(first) = written.get(&real) {
                // It must be the same file for `#pragma once`.
                fs::hard_link(first, &place)?;
            } else {
                fs::write(&place, [b"#line 1 ", &*quoted(&path), b"\n", without_mark(&text)].concat())?;
                written.insert(real, place);
                mirror.files.push(path.clone());
            }
            for include in includes(&text).rev() {
                let beside = include.is_quoted.then(|| folder_of(&path));
                let folders = beside.into_iter().chain(options.include_folders.iter().map(PathBuf::as_path));
                pending.extend(folders.map(|folder| folder.join(include.name)).find(|path| path.is_file()));
            }
        }
        Ok(mirror)
    }

    /// Where one of the user's paths lies in the mirror.
    pub fn place(&self, path: &Path) -> PathBuf {
        self.root.join(normalize(&self.current.join(path)).components().skip(1).collect::<PathBuf>())
    }
}
