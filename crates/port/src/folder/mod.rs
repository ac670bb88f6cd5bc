//! Puts a port on disk, whole or not at all, and never over anything that someone would miss.
//!
//! A run takes the lock (`work`), mends what a killed run left, decides what becomes of each file (`plan`, with
//! `three_way` for those that the user edited), and carries that out (`commit`). If the port is edited between the
//! decision and the deed, it decides again.

mod commit;
mod outcome;
mod plan;
mod stamp;
#[cfg(test)]
mod tests;
mod three_way;
mod work;

use crate::marker::{self, Unreadable};
use crate::paths::folder_of;
use crate::{Error, Tree};
use commit::Attempt;
pub use outcome::Written;
use plan::Plan;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{env, fs};
use work::Work;

/// How often a run starts over because the port was edited meanwhile.
const ATTEMPTS: usize = 10;

const CHOOSE_ANOTHER: &str = "choose a new or empty folder with -o";

/// Fails if the folder may not be written, so that a caller can learn it before translating. It also mends what a
/// killed run left, so that the port is whole even if the translation then fails.
pub fn check_destination(folder: &Path) -> Result<(), Error> {
    last_generated(folder)?;
    match folder.canonicalize() {
        Ok(port) if port.join(work::NAME).exists() || Work::place_beside(&port).exists() => {
            Destination::open(folder, port)?.written.without_conflicts()
        }
        _ => Ok(()),
    }
}

pub(crate) fn write(files: &Tree, origins: &[PathBuf], folder: &Path) -> Result<Written, Error> {
    last_generated(folder)?;
    let port = real_path(folder).map_err(Error::at(folder))?;
    if let Some(input) = origins.iter().find(|path| path.canonicalize().is_ok_and(|path| path.starts_with(&port))) {
        let reason = format!("holds the input {}", input.display());
        return Err(refusal(folder, &reason, "choose a folder outside the sources with -o"));
    }
    let mut destination = Destination::open(folder, port)?;
    destination.update(files)?;
    Ok(destination.written)
}

fn refusal(folder: &Path, reason: &str, way_out: &str) -> Error {
    Error::Destination(format!("{} {reason}\n{way_out}", folder.display()))
}

/// The folder's path without links. Makes the folders above it.
fn real_path(folder: &Path) -> io::Result<PathBuf> {
    folder.canonicalize().or_else(|error| {
        let folder = std::path::absolute(folder)?;
        let name = folder.file_name().ok_or(error)?;
        fs::create_dir_all(folder_of(&folder))?;
        Ok(folder_of(&folder).canonicalize()?.join(name))
    })
}

/// What clport wrote to the folder last time: nothing if it is empty or absent.
fn last_generated(folder: &Path) -> Result<Tree, Error> {
    let is_empty = match fs::read_dir(folder) {
        Ok(mut entries) => entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == work::NAME)),
        Err(error) if error.kind() == ErrorKind::NotFound && !folder.components().as_path().is_symlink() => true,
        Err(error) => return Err(refusal(folder, &format!("cannot hold a port: {error}"), CHOOSE_ANOTHER)),
    };
    let manifest = folder.join(marker::NAME);
    if !manifest.is_file() {
        let refused = || refusal(folder, "is not empty, and clport did not write it", CHOOSE_ANOTHER);
        return is_empty.then(Tree::new).ok_or_else(refused);
    }
    marker::parse(&fs::read(&manifest).map_err(Error::at(&manifest))?).map_err(|cause| match cause {
        Unreadable::Newer(format) => refusal(
            folder,
            &format!("was written by a newer clport, in format {format}"),
            &format!("use that version of clport, or {CHOOSE_ANOTHER}"),
        ),
        Unreadable::Damaged(line) => refusal(
            &manifest,
            &format!("is damaged at line {line}, so clport cannot tell your edits from what it wrote"),
            "restore that file from version control, or translate into a new folder and copy your edits there",
        ),
    })
}

/// A port's folder, which need not exist, while this run has its turn.
struct Destination<'a> {
    /// As the user named it.
    named: &'a Path,
    port: PathBuf,
    /// The work folder inside the port, which is needed only where the port cannot be exchanged.
    inside: Option<Work>,
    /// The one beside it, unless the folder above may not be written.
    beside: Option<Work>,
    written: Written,
}

impl<'a> Destination<'a> {
    fn open(named: &'a Path, port: PathBuf) -> Result<Self, Error> {
        let beside = Work::take(Work::place_beside(&port)).ok();
        let written = Written { folder: named.to_owned(), events: Vec::new() };
        let mut this = Self { named, port, inside: None, beside, written };
        if let Some(work) = &this.beside {
            this.written.events.extend(work.clear(&this.port).map_err(Error::at(named))?);
        }
        // Exchanging the current folder would be safe, but a kill halfway would leave the user's shell outside it.
        let shell_stands_in_it = env::current_dir().is_ok_and(|current| current.starts_with(&this.port));
        if this.beside.is_none() || shell_stands_in_it || this.port.join(work::NAME).exists() {
            this.work_inside()?;
        }
        Ok(this)
    }

    /// Goes over to the work folder inside the port, and finishes what a killed run began there.
    fn work_inside(&mut self) -> Result<(), Error> {
        let failed = |error| Error::Io(self.named.to_owned(), error);
        fs::create_dir_all(&self.port).map_err(failed)?;
        let work = self.inside.insert(Work::take(self.port.join(work::NAME)).map_err(failed)?);
        let mut base = last_generated(self.named)?;
        let unfinished = commit::interrupted(work, &self.port, &mut base);
        if unfinished.is_some() {
            work.put(&self.port.join(marker::NAME), &marker::text(&base)).map_err(failed)?;
        }
        self.written.events.extend(work.clear(&self.port).map_err(failed)?);
        unfinished.map_or(Ok(()), |files| self.update(&files))
    }

    fn update(&mut self, files: &Tree) -> Result<(), Error> {
        let named = self.named;
        let failed = |error| Error::Io(named.to_owned(), error);
        for _ in 0..ATTEMPTS {
            let port = &self.port;
            let plan = Plan::new(port, named, &last_generated(named)?, files)?;
            let is_up_to_date = plan.touched().count() == 1
                && fs::read(port.join(marker::NAME)).is_ok_and(|it| three_way::is_same_text(&it, &plan.manifest));
            let (work, attempt) = match (&self.inside, &self.beside) {
                (Some(work), _) | (_, Some(work)) if is_up_to_date => (work, Some(Attempt::Done)),
                (Some(work), _) => (work, Some(commit::one_by_one(&plan, work, port).map_err(failed)?)),
                (_, Some(work)) if !port.exists() => (work, Some(commit::create(&plan, work, port).map_err(failed)?)),
                (_, Some(work)) => (work, commit::at_once(&plan, work, port).ok()),
                (None, None) => unreachable!("`open` takes a work folder"),
            };
            self.written.events.extend(work.clear(port).map_err(failed)?);
            match attempt {
                Some(Attempt::Done) => {
                    self.written.add(plan.events);
                    return Ok(());
                }
                Some(Attempt::Overtaken) => {}
                None => self.work_inside()?,
            }
        }
        let way_out = "translate again when nothing else writes to the port's sources";
        Err(Error::Conflict(format!("{} keeps changing, so nothing was written\n{way_out}", named.display())))
    }
}
