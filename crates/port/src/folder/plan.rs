//! Decides what becomes of each file, from what was generated last time, what is there now, and the new translation.
//!
//! It reads the port and changes nothing. `docs/translating-again.md` has the table of cases.

use super::outcome::Event;
use super::stamp::Stamp;
use super::three_way::{is_same_text, is_similar, is_unresolved, merge};
use crate::paths::relative;
use crate::{Error, Tree, marker};
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

#[derive(Default)]
pub(super) struct Plan {
    /// Files to delete before any is written, since a folder may take the name of one.
    pub removed: BTreeSet<PathBuf>,
    pub written: Tree,
    /// Files to delete last, since their edits must first be safe in another file.
    pub moved_away: BTreeSet<PathBuf>,
    /// The new manifest.
    pub manifest: Vec<u8>,
    /// Whether the folder holds nothing of an earlier translation.
    pub is_first: bool,
    /// The state of each file when it was read.
    seen: BTreeMap<PathBuf, Option<Stamp>>,
    pub events: Vec<(PathBuf, Event)>,
}

/// One attempt to plan.
struct Planner<'a> {
    port: &'a Path,
    /// The port's folder as the user named it.
    named: &'a Path,
    base: &'a Tree,
    new: &'a Tree,
    /// The bytes of those files of either translation that are there.
    present: Tree,
    plan: Plan,
}

impl Plan {
    pub fn new(port: &Path, named: &Path, base: &Tree, new: &Tree) -> Result<Self, Error> {
        let mut plan = Self { manifest: marker::text(new), ..Self::default() };
        let mut present = Tree::new();
        plan.seen.insert(marker::NAME.into(), Stamp::of(&port.join(marker::NAME)));
        for path in base.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            plan.seen.insert(path.clone(), Stamp::of(&port.join(path)));
            if let Some(bytes) = read(&port.join(path)).map_err(Error::at(&named.join(path)))? {
                present.insert(path.clone(), bytes);
            }
        }
        // `rm -r port/*` spares the manifest, and means to start afresh.
        plan.is_first = !base.keys().any(|path| present.contains_key(path));
        let base = if plan.is_first { &Tree::new() } else { base };
        Planner { port, named, base, new, present, plan }.finish()
    }

    /// The files that are replaced or deleted.
    pub fn touched(&self) -> impl Iterator<Item = &Path> {
        let files = self.removed.iter().chain(self.written.keys()).chain(&self.moved_away);
        files.map(PathBuf::as_path).chain([Path::new(marker::NAME)])
    }

    /// The states of the files that it replaces or deletes.
    pub fn stamps(&self) -> impl Iterator<Item = Stamp> {
        self.touched().filter_map(|path| self.seen[path])
    }

    /// Whether nobody has changed those files since they were read.
    pub fn still_holds(&self, port: &Path) -> bool {
        self.touched().all(|path| Stamp::of(&port.join(path)) == self.seen[path])
    }
}

/// A file's bytes, through any link. A folder or a pipe is no file.
fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path).and_then(|it| it.is_file().then(|| fs::read(path)).transpose()) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other,
    }
}

impl<'a> Planner<'a> {
    fn finish(mut self) -> Result<Plan, Error> {
        let (base, new) = (self.base, self.new);
        let mut sources = BTreeMap::new();
        for (path, generated) in base.iter().filter(|(path, _)| !new.contains_key(*path)) {
            let Some(bytes) = self.present.get(path).filter(|_| self.link_on_the_way(path).is_none()) else { continue };
            if is_same_text(bytes, generated) {
                self.plan.removed.insert(path.clone());
            } else if let Some(successor) = self.successor(path).filter(|it| !sources.contains_key(it)) {
                sources.insert(successor, path);
                self.plan.moved_away.insert(path.clone());
                self.plan.events.push((successor.clone(), Event::MovedFrom(path.clone())));
            } else {
                self.plan.events.push((path.clone(), Event::EditedButRemoved));
            }
        }
        for path in new.keys() {
            let source = sources.get(path).copied().unwrap_or(path);
            let (bytes, event) = self.decide(source, path)?;
            self.plan.events.extend(event.map(|event| (path.clone(), event)));
            if let Some(bytes) = bytes.filter(|bytes| self.present.get(path) != Some(bytes)) {
                self.check_way(path)?;
                self.plan.written.insert(path.clone(), bytes);
            }
        }
        Ok(self.plan)
    }

    /// What to write at `path`, if anything, for the file that was at `source`.
    fn decide(&self, source: &Path, path: &Path) -> Result<(Option<Vec<u8>>, Option<Event>), Error> {
        let (base, new) = (self.base.get(source), &self.new[path]);
        let is_unchanged = base.is_some_and(|base| is_same_text(base, new));
        let Some(present) = self.present.get(source) else {
            return Ok(match base {
                None => (Some(new.clone()), None),
                Some(_) if is_unchanged => (None, Some(Event::StaysDeleted)),
                Some(_) => (Some(new.clone()), Some(Event::DeletedButChanged)),
            });
        };
        if base == Some(present) || is_same_text(present, new) {
            return Ok((Some(if base == Some(present) { new } else { present }.clone()), None));
        }
        if is_unchanged {
            return Ok((Some(present.clone()), is_unresolved(present).then_some(Event::Unresolved)));
        }
        if is_unresolved(present) {
            return Err(Error::Conflict(format!(
                "{} still holds a conflict and would change again, so nothing was written\n\
                 keep what you want between <<<<<<< and >>>>>>>, delete the marks, and translate again",
                self.named.join(source).display()
            )));
        }
        let merged = merge(base.map_or(&[], Vec::as_slice), present, new);
        let event = match base {
            None => is_unresolved(&merged).then_some(Event::BothAdded),
            Some(_) if is_unresolved(&merged) => Some(Event::BothChanged),
            Some(base) => (source == path && !is_same_text(base, present)).then_some(Event::Merged),
        };
        Ok((Some(merged), event))
    }

    /// The one new file that plainly continues a removed one, as when a source is renamed or the port's root rises.
    fn successor(&self, path: &Path) -> Option<&'a PathBuf> {
        let generated = &self.base[path];
        let is_added = |it: &Path| !self.base.contains_key(it) && !self.present.contains_key(it);
        let only = |fits: &dyn Fn(&Path, &[u8]) -> bool| {
            let mut fitting = self.new.iter().filter(|(it, bytes)| is_added(it) && fits(it, bytes));
            fitting.next().filter(|_| fitting.next().is_none()).map(|(it, _)| it)
        };
        only(&|it, bytes| (it.ends_with(path) || path.ends_with(it)) && is_similar(generated, bytes))
            .or_else(|| only(&|it, bytes| it.extension() == path.extension() && bytes == generated))
            .or_else(|| only(&|it, bytes| it.file_name() == path.file_name() && is_similar(generated, bytes)))
    }

    fn link_on_the_way<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.ancestors().find(|step| step.file_name().is_some() && self.port.join(step).is_symlink())
    }

    /// Refuses to write through a link, which may lead to the user's sources, or over what is not a file.
    fn check_way(&self, path: &Path) -> Result<(), Error> {
        let stays = |it: &Path| !self.plan.removed.contains(it);
        let is_obstacle = |step: &&Path| match self.port.join(step).symlink_metadata() {
            Err(_) => false,
            Ok(found) if *step != path => !found.is_dir() && stays(step),
            Ok(found) if found.is_dir() => WalkDir::new(self.port.join(step))
                .into_iter()
                .any(|it| it.map_or(true, |it| !it.file_type().is_dir() && stays(&relative(it.path(), self.port)))),
            Ok(found) => !found.is_file(),
        };
        let link = self.link_on_the_way(path);
        let Some(obstacle) = link.or_else(|| path.ancestors().find(is_obstacle)) else { return Ok(()) };
        let kind = if link.is_some() { "a symbolic link" } else { "in the way" };
        Err(Error::Destination(format!(
            "the translation must write {}, but {} is {kind}, so nothing was written\n\
             move that away, and translate again",
            self.named.join(path).display(),
            self.named.join(obstacle).display()
        )))
    }
}
