//! Puts a port on disk, whole or not at all, and never over anything that someone would miss.
//!
//! The new tree is made in a hidden folder beside the destination and then takes its place in one rename. When it
//! replaces an earlier port, the files that clport did not write, such as `build/`, are first linked into it.
//!
//! Some folders cannot be swapped: a mount point, one on a file system without the call, or the one that the user's
//! shell stands in. There the finished files are renamed into place one by one.

use crate::marker::{self, Hashes};
use crate::paths::{folder_of, relative};
use crate::{Error, Tree};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use tempfile::TempDir;
use walkdir::WalkDir;

/// Fails if writing a port to this folder would be refused, so that a caller can learn it before translating.
pub fn check_destination(folder: &Path) -> Result<(), Error> {
    earlier_port(folder).map(drop)
}

fn refusal(folder: &Path, reason: &str, way_out: &str) -> Error {
    Error::Destination(format!("{} {reason}\n{way_out}", folder.display()))
}

/// The files of the port that the folder holds: none if it is empty or absent.
fn earlier_port(folder: &Path) -> Result<Hashes, Error> {
    let choose_another = "choose a new or empty folder with -o";
    let is_empty = match fs::read_dir(folder) {
        Ok(mut entries) => entries.next().is_none(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => true,
        Err(error) => return Err(refusal(folder, &format!("cannot hold a port: {error}"), choose_another)),
    };
    if is_empty {
        return Ok(Hashes::new());
    }
    let Ok(text) = fs::read(folder.join(marker::NAME)) else {
        return Err(refusal(folder, "is not empty, and clport did not write it", choose_another));
    };
    let Some(hashes) = marker::parse(&text) else {
        return Err(refusal(folder, "has a .clport file that this version of clport cannot read", choose_another));
    };
    let is_edited = |path: &Path, hash: &str| match fs::read(folder.join(path)) {
        Ok(bytes) => marker::hash(&bytes) != hash,
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    };
    let edited = hashes.iter().filter(|(path, hash)| is_edited(path, hash)).map(|(path, _)| path.to_string_lossy());
    match edited.collect::<Vec<_>>().join(", ") {
        edited if edited.is_empty() => Ok(hashes),
        edited => Err(refusal(
            folder,
            &format!("holds edits that translating again would lose, in {edited}"),
            "translate into another folder and merge the two, or delete the edited files",
        )),
    }
}

pub(crate) fn write(files: &Tree, origins: &[PathBuf], folder: &Path) -> Result<(), Error> {
    let earlier = earlier_port(folder)?;
    let Ok(real) = folder.canonicalize() else {
        return create(files, &std::path::absolute(folder).map_err(Error::at(folder))?).map_err(Error::at(folder));
    };
    if let Some(input) = origins.iter().find(|path| path.canonicalize().is_ok_and(|path| path.starts_with(&real))) {
        let reason = format!("holds the input {}", input.display());
        return Err(refusal(folder, &reason, "choose a folder outside the sources with -o"));
    }
    let is_users = |path: &&PathBuf| !earlier.contains_key(*path) && real.join(path).symlink_metadata().is_ok();
    if let Some(path) = files.keys().find(is_users) {
        let reason = format!("holds {}, which clport did not write and would replace", path.display());
        return Err(refusal(folder, &reason, "move that file away, or choose another folder with -o"));
    }
    let shell_stands_in_it = env::current_dir().is_ok_and(|current| current.starts_with(&real));
    if shell_stands_in_it || swap(files, &earlier, &real).is_err() {
        update_in_place(files, &earlier, &real).map_err(Error::at(folder))?;
    }
    Ok(())
}

/// A hidden folder, removed when dropped, and inside it the finished tree.
fn stage(files: &Tree, parent: &Path) -> io::Result<(TempDir, PathBuf)> {
    let holder = tempfile::Builder::new().prefix(".clport-").tempdir_in(parent)?;
    let tree = holder.path().join("port");
    for (path, bytes) in files {
        let path = tree.join(path);
        fs::create_dir_all(folder_of(&path))?;
        fs::write(path, bytes)?;
    }
    fs::write(tree.join(marker::NAME), marker::text(files))?;
    Ok((holder, tree))
}

fn create(files: &Tree, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder_of(folder))?;
    let (_holder, tree) = stage(files, folder_of(folder))?;
    fs::rename(tree, folder)
}

fn is_unchanged(path: &Path, files: &Tree, earlier: &Hashes) -> bool {
    files.get(path).is_some_and(|bytes| earlier.get(path) == Some(&marker::hash(bytes)))
}

fn swap(files: &Tree, earlier: &Hashes, folder: &Path) -> io::Result<()> {
    let (_holder, tree) = stage(files, folder_of(folder))?;
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let path = relative(entry.path(), folder);
        let twin = tree.join(&path);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&twin)?;
            fs::set_permissions(twin, entry.metadata()?.permissions())?;
        } else if is_unchanged(&path, files, earlier) {
            // It keeps its date, so that the port's next build compiles only what changed.
            fs::remove_file(&twin)?;
            fs::hard_link(entry.path(), twin)?;
        } else if !earlier.contains_key(&path) && path != Path::new(marker::NAME) {
            fs::hard_link(entry.path(), twin)?;
        }
    }
    Ok(renameat_with(CWD, &tree, CWD, folder, RenameFlags::EXCHANGE)?)
}

fn update_in_place(files: &Tree, earlier: &Hashes, folder: &Path) -> io::Result<()> {
    let (_holder, tree) = stage(files, folder)?;
    for path in earlier.keys().filter(|path| !files.contains_key(*path) && folder.join(path).exists()) {
        fs::remove_file(folder.join(path))?;
    }
    for path in files.keys().filter(|path| !is_unchanged(path, files, earlier) || !folder.join(path).exists()) {
        fs::create_dir_all(folder_of(&folder.join(path)))?;
        fs::rename(tree.join(path), folder.join(path))?;
    }
    fs::rename(tree.join(marker::NAME), folder.join(marker::NAME))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[(&str, &str)]) -> Tree {
        files.iter().map(|&(path, text)| (path.into(), text.into())).collect()
    }

    /// A port of `a.cl` and `old/b.cl` with a user's `build/app` in it.
    fn first_port() -> (TempDir, PathBuf) {
        let scratch = tempfile::tempdir().unwrap();
        let port = scratch.path().join("port");
        write(&tree(&[("a.cl", "1"), ("old/b.cl", "1")]), &[], &port).unwrap();
        fs::create_dir(port.join("build")).unwrap();
        fs::write(port.join("build/app"), "mine").unwrap();
        (scratch, port)
    }

    #[test]
    fn either_way_of_replacing_keeps_the_users_files_and_drops_stale_ones() {
        for replace in [swap, update_in_place] {
            let (scratch, port) = first_port();
            replace(&tree(&[("a.cl", "2")]), &earlier_port(&port).unwrap(), &port).unwrap();
            assert_eq!(fs::read(port.join("a.cl")).unwrap(), b"2");
            assert_eq!(fs::read(port.join("build/app")).unwrap(), b"mine");
            assert!(!port.join("old/b.cl").exists());
            assert_eq!(earlier_port(&port).unwrap().len(), 1);
            assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 1);
        }
    }

    #[test]
    fn nothing_of_the_users_is_replaced() {
        let (_scratch, port) = first_port();
        let is_refused =
            |files, origins: &[PathBuf]| matches!(write(&tree(files), origins, &port), Err(Error::Destination(_)));
        assert!(is_refused(&[("build/app", "2")], &[]));
        assert!(is_refused(&[("a.cl", "2")], &[port.join("a.cl")]));
        fs::write(port.join("old/b.cl"), "edited").unwrap();
        assert!(is_refused(&[("a.cl", "2")], &[]));
        assert_eq!(fs::read(port.join("a.cl")).unwrap(), b"1");
    }

    #[test]
    fn a_failed_write_leaves_nothing() {
        let scratch = tempfile::tempdir().unwrap();
        assert!(write(&tree(&[("a", "a file"), ("a/b", "under a file")]), &[], &scratch.path().join("port")).is_err());
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
    }
}
