//! The hidden folder in which a port's new files are made ready. It is also the lock that makes runs take turns.
//!
//! | In it | Is |
//! |---|---|
//! | `new/` | The files to write. Each leaves when it is renamed into the port. |
//! | `old/` | Links to the files that have been replaced or deleted |
//! | `spare/` | The stand-in for the port, or the port while the stand-in has its place |
//! | `taken/` | The files of those two while they are judged, out of reach of a save that is under way |
//! | `journal` | The stamps of the files that this run knows. Until it exists, the port is untouched. |
//!
//! Any file under `old/` or `spare/` that the journal does not know was saved by the user at the last instant. It is
//! given back before the folder is cleared, by this run or, if this one is killed, by the next.

use super::outcome::Event;
use super::stamp::Stamp;
use crate::paths::{folder_of, relative};
use rustix::fs::{CWD, FlockOperation, Mode, OFlags, RenameFlags, flock, fstat, lstat, open, renameat_with};
use rustix::io::{Errno, retry_on_intr};
use std::collections::HashSet;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Its name inside a port. Beside the port `x`, it is `.x.clport-work`.
pub(super) const NAME: &str = ".clport-work";
const HEADING: &str = "clport journal, format 1\n";

pub(super) struct Work {
    path: PathBuf,
    _lock: OwnedFd,
}

impl Work {
    pub fn place_beside(port: &Path) -> PathBuf {
        let name = [".".as_ref(), port.file_name().unwrap_or_default(), NAME.as_ref()];
        port.with_file_name(name.into_iter().collect::<std::ffi::OsString>())
    }

    /// Makes the folder or takes over a killed run's, waiting while a live run has it.
    pub fn take(path: PathBuf) -> io::Result<Self> {
        loop {
            match fs::create_dir(&path) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
            let lock = match open(&path, OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()) {
                Err(Errno::NOENT) => continue,
                other => other?,
            };
            // Some file systems of clusters have no locks, and ports must be written there too.
            let _ = retry_on_intr(|| flock(&lock, FlockOperation::LockExclusive));
            let inode = fstat(&lock)?.st_ino;
            // The run that we waited for removes its folder.
            if lstat(&path).is_ok_and(|now| now.st_ino == inode) {
                return Ok(Self { path, _lock: lock });
            }
        }
    }

    pub fn new_files(&self) -> PathBuf {
        self.path.join("new")
    }

    pub fn old_files(&self) -> PathBuf {
        self.path.join("old")
    }

    pub fn spare(&self) -> PathBuf {
        self.path.join("spare")
    }

    fn taken(&self) -> PathBuf {
        self.path.join("taken")
    }

    fn journal(&self) -> PathBuf {
        self.path.join("journal")
    }

    /// Whether a run has begun to change the port.
    pub fn has_begun(&self) -> bool {
        self.journal().exists()
    }

    /// Records the files that the run leaves alone, and those that it replaces or brings.
    pub fn begin(&self, kept: &[Stamp], changed: &[Stamp]) -> io::Result<()> {
        let kept = kept.iter().map(|stamp| format!("kept {stamp}\n"));
        let lines: String = kept.chain(changed.iter().map(|stamp| format!("changed {stamp}\n"))).collect();
        self.put(&self.journal(), [HEADING, &lines].concat().as_bytes())
    }

    /// Writes one file, whole or not at all.
    pub fn put(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let draft = self.path.join("draft");
        fs::write(&draft, bytes)?;
        fs::File::open(&draft)?.sync_data()?;
        fs::rename(draft, path)
    }

    /// Gives back to the port what the user saved at the last instant, and then empties the folder.
    pub fn clear(&self, port: &Path) -> io::Result<Vec<(PathBuf, Event)>> {
        let mut events = Vec::new();
        if self.has_begun() {
            let text = fs::read_to_string(self.journal())?;
            let Some(lines) = text.strip_prefix(HEADING) else {
                let text = format!("another version of clport left {}; translate with that one", self.path.display());
                return Err(io::Error::other(text));
            };
            // If the port is gone, its user has no wish for pieces of it.
            if port.join(crate::marker::NAME).exists() {
                let known = lines.lines().collect();
                events.extend(give_back(&self.taken(), port, &known)?);
                for retired in [self.old_files(), self.spare()] {
                    while retired.exists() {
                        move_files(&retired, &self.taken())?;
                        events.extend(give_back(&self.taken(), port, &known)?);
                    }
                }
            }
            fs::remove_file(self.journal())?;
        }
        [self.new_files(), self.old_files(), self.spare(), self.taken()]
            .iter()
            .try_for_each(|tree| remove_tree(tree))?;
        let _ = fs::remove_file(self.path.join("draft"));
        Ok(events)
    }
}

impl Drop for Work {
    /// After a failure halfway, the folder stays for the next run, as after a kill.
    fn drop(&mut self) {
        if !self.has_begun() && self.clear(&self.path).is_ok() {
            let _ = fs::remove_dir(&self.path);
        }
    }
}

/// Puts a file in another's place, and that one in its own, in one step. It fails where the file system cannot.
pub(super) fn trade(file: &Path, place: &Path) -> io::Result<()> {
    loop {
        match renameat_with(CWD, file, CWD, place, RenameFlags::NOREPLACE) {
            Err(Errno::EXIST) => {}
            other => return Ok(other?),
        }
        match renameat_with(CWD, file, CWD, place, RenameFlags::EXCHANGE) {
            Err(Errno::NOENT) => {}
            other => return Ok(other?),
        }
    }
}

/// Also removes the folders, except one in which a save has arrived meanwhile.
fn move_files(from: &Path, to: &Path) -> io::Result<()> {
    let mut folders = Vec::new();
    for entry in WalkDir::new(from) {
        let path = entry?.into_path();
        let twin = to.join(relative(&path, from));
        if path.symlink_metadata()?.is_dir() {
            // The stand-in copies the modes of the user's folders, and some may be read-only.
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            folders.push(path);
        } else {
            fs::create_dir_all(folder_of(&twin))?;
            fs::rename(path, twin)?;
        }
    }
    folders.iter().rev().try_for_each(|folder| match fs::remove_dir(folder) {
        Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => Ok(()),
        other => other,
    })
}

/// Leaves nothing of the folder `taken`.
fn give_back(taken: &Path, port: &Path, known: &HashSet<&str>) -> io::Result<Vec<(PathBuf, Event)>> {
    let is = |kind: &str, stamp: Stamp| known.contains(&*format!("{kind} {stamp}"));
    let mut events = Vec::new();
    for entry in WalkDir::new(taken).sort_by_file_name().into_iter().flatten() {
        let (file, path) = (entry.path(), relative(entry.path(), taken));
        // What it displaces may be a save too.
        while let Some(stamp) = Stamp::of(file).filter(|&it| !is("kept", it) && !is("changed", it)) {
            let mut place = port.join(&path);
            let is_equal = || matches!((fs::read(file), fs::read(&place)), (Ok(one), Ok(other)) if one == other);
            if Stamp::of(&place) == Some(stamp) || entry.file_type().is_file() && place.is_file() && is_equal() {
                break;
            }
            if place.symlink_metadata().is_ok() && !Stamp::of(&place).is_some_and(|it| is("kept", it)) {
                while place.symlink_metadata().is_ok() {
                    place.as_mut_os_string().push(".unmerged");
                }
                events.push((path.clone(), Event::SavedLate(relative(&place, port))));
            }
            fs::create_dir_all(folder_of(&place))?;
            trade(file, &place).or_else(|_| fs::rename(file, &place))?;
        }
    }
    remove_tree(taken).map(|()| events)
}

fn remove_tree(tree: &Path) -> io::Result<()> {
    if tree.symlink_metadata().is_err() || fs::remove_dir_all(tree).is_ok() {
        return Ok(());
    }
    // The stand-in copies the modes of the user's folders, and some may be read-only.
    for entry in WalkDir::new(tree).into_iter().flatten().filter(|entry| entry.file_type().is_dir()) {
        fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
    }
    fs::remove_dir_all(tree)
}
