//! Learns what a Makefile or a CMake project builds, by running it in a private copy with stand-ins for the compilers.
//!
//! A stand-in records its call and writes a *placeholder*, a small text that names the record. Whatever the build then
//! does with the file, be it `mv`, `ar` or `ln`, the text goes along. So in the end the placeholders that are left say
//! what was built, and the records say from what. Scripts and generators run as they are.

mod copy;
mod neighbours;
mod really;
mod record;
mod redirect;
mod run;
pub mod stand_in;
mod steps;
mod targets;
mod workspace;

use super::{Described, name_of, warn_of};
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::{progress, render};
use copy::Listing;
use run::Runner;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
pub use workspace::{Lease, Workspace};

/// A failure may show that the copy lacks something, and the next try that it lacks more.
const MAX_TRIES: usize = 8;

/// What to build, and how.
pub struct Order<'a> {
    /// A real, absolute path.
    pub folder: PathBuf,
    pub system: System,
    pub goals: &'a [String],
    /// Each is `NAME=VALUE`.
    pub variables: &'a [String],
}

pub enum System {
    CMake,
    /// With the name of the makefile.
    Make(PathBuf),
}

impl System {
    pub fn of_file(path: &Path) -> Option<Self> {
        let name = name_of(path);
        let lower = name.to_lowercase();
        let is_makefile = lower.starts_with("makefile") || lower == "gnumakefile" || lower.ends_with(".mk");
        if name == "CMakeLists.txt" { Some(Self::CMake) } else { is_makefile.then(|| Self::Make(name.into())) }
    }

    pub fn of_folder(folder: &Path) -> Option<Self> {
        let files = ["CMakeLists.txt", "GNUmakefile", "makefile", "Makefile"].map(|name| folder.join(name));
        // The Makefile in a build folder of CMake's cannot be moved.
        let files = if folder.join("CMakeCache.txt").exists() { &files[..1] } else { &files };
        let mut found = files.iter().filter(|file| file.is_file());
        let first = found.next()?;
        // Lists that start no project are a part of one further up.
        let starts_project = |line: &str| line.trim_start().to_lowercase().starts_with("project");
        let is_part = first.ends_with("CMakeLists.txt")
            && std::fs::read_to_string(first).is_ok_and(|text| !text.lines().any(starts_project));
        Self::of_file(found.next().filter(|_| is_part).unwrap_or(first))
    }
}

/// The paths of the description lead into the workspace, which stays ours while the lease lives.
pub fn learn(order: &Order, installation: &Installation) -> Outcome<(Described, Lease)> {
    let mut lease = Lease::take(order, installation)?;
    let mut listing = Listing::new(&order.folder, &lease.workspace);
    let mut remakes_all = false;
    for tries in 1.. {
        let spinner = progress::spinner("Learning the build");
        lease.prepare(&listing, installation)?;
        let runner = Runner::new(order, &lease.workspace);
        let ran = runner.run(remakes_all)?;
        drop(spinner);
        if !ran.succeeded {
            if tries < MAX_TRIES && listing.add_what_is_missed(&lease.workspace.as_known(&ran.output)) {
                continue;
            }
            return Err(runner.failure(&ran));
        }
        let mut described = targets::describe(&lease.workspace, &runner.products_folder())?;
        if !described.compilations.is_empty() {
            runner.name_targets(&mut described.targets);
            described.name = runner.project_name();
            described.home = lease.workspace.tree();
            lease.workspace.notes().iter().for_each(|note| render::warning(note));
            return Ok((described, lease));
        }
        // Stamps of an earlier build may have made it look complete.
        if std::mem::replace(&mut remakes_all, true) {
            break;
        }
    }
    Err(Failure::failed(format!(
        "the build in {} ran, but left nothing that it had compiled\nname what to build with --goal",
        order.folder.display()
    )))
}

/// Makes the copy fit for translating, once all flags are known.
pub fn finish(described: &mut Described, workspace: &Workspace) {
    let changed = Mutex::new(BTreeSet::new());
    copy::add_headers(&described.compilations, workspace, &|path, bytes| {
        let Some(new) = workspace.without_location(&bytes).filter(|new| fs::write(path, new).is_ok()) else {
            return bytes;
        };
        changed.lock().unwrap_or_else(PoisonError::into_inner).insert(name_of(path));
        new
    });
    let mut changed = changed.into_inner().unwrap_or_else(PoisonError::into_inner);
    for flag in described.compilations.iter_mut().flat_map(|it| &mut it.options.macros) {
        if let Some(new) = workspace.without_location(flag.as_bytes()) {
            *flag = String::from_utf8_lossy(&new).into_owned();
            changed.insert(flag.clone());
        }
    }
    warn_of(
        "the build puts the project's absolute path into the program, and the port has a relative one: {}\n\
         run the program in the project's folder, or edit the path in the port",
        changed,
    );
}
