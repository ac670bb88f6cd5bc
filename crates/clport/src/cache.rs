//! Chooses the folder in which the commands keep things between runs.
//!
//! It holds programs that are run and copies of the user's source, so it must be the user's alone. The cache that the
//! environment names may be shared, as a cluster's scratch space is, and so each user has a folder inside it.

use rustix::process::geteuid;
use std::env;
use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const PRIVATE: u32 = 0o700;

/// Where the cache is read-only, full or another user's, this is among the temporary files.
pub fn folder() -> Option<PathBuf> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let user = geteuid().as_raw();
        let chosen = named().map(|cache| cache.join(format!("user-{user}")));
        chosen.into_iter().chain([env::temp_dir().join(format!("clport-user-{user}"))]).find_map(|it| claim(&it).ok())
    });
    FOLDER.clone()
}

/// The runtime keeps compiled kernels in the same one.
fn named() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    variable("CLPORT_CACHE_DIR")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("clport")))
        .or_else(|| Some(variable("HOME")?.join(".cache/clport")))
}

fn claim(folder: &Path) -> io::Result<PathBuf> {
    // The folders above it get the usual mode, since other users may have to make theirs there.
    folder.parent().map_or(Ok(()), fs::create_dir_all)?;
    DirBuilder::new().recursive(true).mode(PRIVATE).create(folder)?;
    let facts = fs::symlink_metadata(folder)?;
    if !facts.is_dir() || facts.uid() != geteuid().as_raw() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    if facts.mode() & 0o077 != 0 {
        fs::set_permissions(folder, Permissions::from_mode(PRIVATE))?;
    }
    tempfile::NamedTempFile::new_in(folder)?.write_all(b"room")?;
    folder.canonicalize()
}
