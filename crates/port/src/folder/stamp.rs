//! Tells, without reading a file, whether it is still the one that was seen.

use std::fmt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// A file's inode, size and date. All hard links to it have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    inode: u64,
    size: u64,
    modified: (i64, i64),
}

impl Stamp {
    /// Gives nothing for a folder, or where nothing is.
    pub fn of(path: &Path) -> Option<Self> {
        let found = path.symlink_metadata().ok().filter(|it| !it.is_dir())?;
        Some(Self { inode: found.ino(), size: found.size(), modified: (found.mtime(), found.mtime_nsec()) })
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {} {}.{:09}", self.inode, self.size, self.modified.0, self.modified.1)
    }
}
