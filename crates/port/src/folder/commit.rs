//! Carries out a plan, so that a kill at any moment loses nothing.
//!
//! [`at_once`] builds a stand-in for the port from hard links and the new files, and exchanges the two in one rename.
//! From then on the port's name shows the whole new port. It then updates the real folder out of sight and exchanges
//! them again, so that shells, editors and containers that have the folder open stay in it.
//!
//! [`one_by_one`] is for a folder that cannot be exchanged. It renames each file into place, the manifest last, and
//! [`interrupted`] tells the next run how far it came.

use super::plan::Plan;
use super::stamp::Stamp;
use super::work::{Work, trade};
use crate::paths::{folder_of, relative};
use crate::{Tree, marker};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Whether a plan was carried out, or the port was edited meanwhile and needs another.
#[derive(PartialEq, Eq)]
pub(super) enum Attempt {
    Done,
    Overtaken,
}

fn files_of(plan: &Plan) -> impl Iterator<Item = (&Path, &Vec<u8>)> {
    let files = plan.written.iter().map(|(path, bytes)| (path.as_path(), bytes));
    files.chain([(Path::new(marker::NAME), &plan.manifest)])
}

/// Writes the new files into the work folder. Gives their stamps, and those of the files that they replace.
fn stage(plan: &Plan, work: &Work, port: &Path) -> io::Result<Vec<Stamp>> {
    let mut stamps: Vec<_> = plan.stamps().collect();
    for (path, bytes) in files_of(plan) {
        let staged = work.new_files().join(path);
        fs::create_dir_all(folder_of(&staged))?;
        let mut file = File::create(&staged)?;
        file.write_all(bytes)?;
        let replaced = port.join(path).metadata().ok().filter(|it| it.is_file());
        if let Some(replaced) = &replaced {
            // A file system without modes may refuse, and then there is none to keep.
            let _ = file.set_permissions(replaced.permissions());
        }
        // It may hold the only copy of an edit when the power fails.
        if replaced.is_some() || !plan.moved_away.is_empty() {
            file.sync_data()?;
        }
        drop(file);
        stamps.extend(Stamp::of(&staged));
    }
    Ok(stamps)
}

/// Puts a port where there is no folder yet.
pub(super) fn create(plan: &Plan, work: &Work, port: &Path) -> io::Result<Attempt> {
    stage(plan, work, port)?;
    match fs::rename(work.new_files(), port) {
        Err(_) if port.exists() => Ok(Attempt::Overtaken),
        other => other.map(|()| Attempt::Done),
    }
}

/// If this fails, the port is as it was.
pub(super) fn at_once(plan: &Plan, work: &Work, port: &Path) -> io::Result<Attempt> {
    let changed = stage(plan, work, port)?;
    let kept = build_stand_in(plan, work, port)?;
    work.begin(&kept, &changed)?;
    if !plan.still_holds(port) {
        return Ok(Attempt::Overtaken);
    }
    let exchange = || renameat_with(CWD, work.spare(), CWD, port, RenameFlags::EXCHANGE);
    exchange()?;
    // The stand-in is a whole port, so it can stay if the real folder cannot be brought back.
    if apply(plan, work, &work.spare()).is_ok() {
        let _ = exchange();
    }
    Ok(Attempt::Done)
}

/// Gives the stamps of the files that it shares with the port.
fn build_stand_in(plan: &Plan, work: &Work, port: &Path) -> io::Result<Vec<Stamp>> {
    let touched: HashSet<_> = plan.touched().collect();
    let (mut kept, mut folders) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(port) {
        let entry = entry?;
        let path = entry.path().strip_prefix(port).unwrap_or(entry.path());
        let twin = work.spare().join(path);
        if path.ancestors().any(|step| touched.contains(step)) {
            continue;
        }
        if entry.file_type().is_dir() {
            fs::create_dir(&twin)?;
            folders.push((twin, entry.metadata()?.permissions()));
            continue;
        }
        match fs::hard_link(entry.path(), &twin) {
            // An editor's or a compiler's temporary file.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            other => other?,
        }
        kept.extend(Stamp::of(&twin));
    }
    for (path, _) in files_of(plan) {
        let twin = work.spare().join(path);
        fs::create_dir_all(folder_of(&twin))?;
        fs::hard_link(work.new_files().join(path), twin)?;
    }
    folders.into_iter().try_for_each(|(folder, permissions)| fs::set_permissions(folder, permissions))?;
    Ok(kept)
}

pub(super) fn one_by_one(plan: &Plan, work: &Work, port: &Path) -> io::Result<Attempt> {
    let changed = stage(plan, work, port)?;
    if !plan.still_holds(port) {
        return Ok(Attempt::Overtaken);
    }
    if plan.is_first {
        // The folder is ours from now on, and no file that is missing from it was deleted by the user.
        work.put(&port.join(marker::NAME), &marker::text(&Tree::new()))?;
    }
    work.begin(&[], &changed)?;
    apply(plan, work, port).map(|()| Attempt::Done)
}

fn apply(plan: &Plan, work: &Work, port: &Path) -> io::Result<()> {
    let old_place = |path: &Path| {
        let old = work.old_files().join(path);
        let _ = fs::create_dir_all(folder_of(&old));
        old
    };
    let remove = |path: &Path| {
        fs::rename(port.join(path), old_place(path)).or_else(|_| fs::remove_file(port.join(path)))?;
        let folders = path.ancestors().skip(1).filter(|folder| folder.file_name().is_some());
        folders.for_each(|folder| drop(fs::remove_dir(port.join(folder))));
        io::Result::Ok(())
    };
    plan.removed.iter().try_for_each(|path| remove(path))?;
    for path in plan.written.keys() {
        let place = port.join(path);
        fs::create_dir_all(folder_of(&place))?;
        if place.is_dir() {
            WalkDir::new(&place).contents_first(true).into_iter().try_for_each(|it| fs::remove_dir(it?.path()))?;
        }
        let (new, old) = (work.new_files().join(path), old_place(path));
        if fs::hard_link(&new, &old).and_then(|()| trade(&old, &place)).is_ok() {
            fs::remove_file(new)?;
        } else {
            // On such a file system, a save in the instant since the last look goes unnoticed.
            let _ = fs::remove_file(&old);
            let _ = fs::hard_link(&place, old);
            fs::rename(new, place)?;
        }
    }
    plan.moved_away.iter().try_for_each(|path| remove(path))?;
    fs::rename(work.new_files().join(marker::NAME), port.join(marker::NAME))
}

/// If [`one_by_one`] was stopped halfway, gives the translation that it was writing, and makes `base` true again: each
/// file that got into place now stems from that translation.
pub(super) fn interrupted(work: &Work, port: &Path, base: &mut Tree) -> Option<Tree> {
    let staged = work.new_files();
    let new = marker::parse(&fs::read(staged.join(marker::NAME)).ok().filter(|_| work.has_begun())?).ok()?;
    let files = WalkDir::new(&staged).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let is_waiting = |path: &PathBuf| Stamp::of(&staged.join(path)) != Stamp::of(&port.join(path));
    let waiting: HashSet<_> = files.map(|entry| relative(entry.path(), &staged)).filter(is_waiting).collect();
    base.retain(|path, _| new.contains_key(path) || port.join(path).exists());
    base.extend(new.clone().into_iter().filter(|(path, _)| !waiting.contains(path)));
    Some(new)
}
