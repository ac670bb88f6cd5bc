//! Our CUDA headers, parsed once for each set of flags that bears on them.

use crate::{Options, Side, Toolchain, arguments};
use std::hash::{DefaultHasher, Hash, Hasher};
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
    let path = folder.join(format!("{:016x}.pch", hasher.finish()));
    if path.is_file() {
        return Some(path);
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
    std::fs::rename(made, &path).ok()?;
    Some(path)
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
