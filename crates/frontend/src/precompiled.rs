//! Our CUDA headers, parsed once for each set of flags that bears on them.
//!
//! A file's name is a hash of those flags and a checksum of its contents. Clang checks little of what it loads, and a
//! changed bit there could change what a program means.

use crate::{Options, Side, Toolchain, arguments};
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

/// How many precompiled headers the cache holds. Each takes several megabytes.
const KEPT: usize = 16;

/// `None` if there can be none, which costs only time.
pub fn find_or_make(toolchain: &Toolchain, options: &Options, side: Side) -> Option<PathBuf> {
    let folder = toolchain.cache.as_ref()?.join("precompiled");
    let common = arguments::common(toolchain, options, side);
    let mut hasher = DefaultHasher::new();
    common.hash(&mut hasher);
    stamp(&toolchain.exporter, &mut hasher);
    stamp(&toolchain.include, &mut hasher);
    let key = format!("{:016x}", hasher.finish());
    let place_for = |file: &Path| Some(folder.join(format!("{key}-{:08x}.pch", checksum(file).ok()?)));
    let is_ours = |path: &PathBuf| path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(key.as_bytes()));
    for path in entries(&folder).into_iter().filter(is_ours) {
        if place_for(&path).as_ref() == Some(&path) {
            return Some(path);
        }
        let _ = std::fs::remove_file(path);
    }
    std::fs::create_dir_all(&folder).ok()?;
    drop_oldest(&folder);
    let scratch = tempfile::tempdir_in(&folder).ok()?;
    let made = scratch.path().join("new.pch");
    let mut words = vec!["precompile".into(), made.clone().into()];
    words.extend(common);
    // As a main file the header would not count as a system header.
    words.extend(["-include", arguments::PRELUDE, "/dev/null"].map(Into::into));
    crate::run(toolchain, &words).ok().filter(|answer| answer.errors.is_empty())?;
    let path = place_for(&made)?;
    std::fs::rename(made, &path).ok()?;
    Some(path)
}

fn checksum(path: &Path) -> io::Result<u32> {
    let (mut file, mut sum) = (BufReader::with_capacity(1 << 16, File::open(path)?), crc32fast::Hasher::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        sum.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(sum.finalize())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    all.sort();
    all
}

/// Hashes the size and age of a file, or of all that a folder holds.
pub fn stamp(path: &Path, hasher: &mut DefaultHasher) {
    match std::fs::metadata(path) {
        Ok(facts) if facts.is_dir() => entries(path).iter().for_each(|inner| stamp(inner, hasher)),
        Ok(facts) => (path, facts.len(), facts.modified().ok()).hash(hasher),
        Err(_) => {}
    }
}

fn drop_oldest(folder: &Path) {
    let mut all = entries(folder);
    all.sort_by_cached_key(|path| std::cmp::Reverse(std::fs::metadata(path).and_then(|it| it.modified()).ok()));
    for path in all.iter().skip(KEPT) {
        let _ = std::fs::remove_file(path);
    }
}
