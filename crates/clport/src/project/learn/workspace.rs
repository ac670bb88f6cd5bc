//! The private folder in which a build runs. It is the same one each time, so that cached translations stay valid.
//!
//! ```text
//! tree/home/me/app   the copy of /home/me/app, at its full depth, so that `..` leads where it did
//! cuda/              a toolkit, whose bin/ holds the stand-ins
//! tools/opt/bin/g++  the stand-in for /opt/bin/g++
//! state/             the records of this run, and what else is thrown away before the next
//! ```

use super::copy::Listing;
use super::{Order, redirect, stand_in};
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc::scratch_folder;
use crate::project::plain::hex;
use crate::project::tools::Compiler;
use clport_port::paths::{folder_of, relative};
use rustix::fs::{FlockOperation, flock};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};
use tempfile::TempDir;

/// In the cache folder. The number is the version of what it holds.
const FOLDER: &str = "builds-1";
/// How long a workspace lasts without being used.
const LIFETIME: Duration = Duration::from_secs(14 * 86_400);
/// Tells a stand-in where its workspace is.
pub const VARIABLE: &str = "CLPORT_WORKSPACE";

/// What the stand-ins must know. Paths are stored as bytes, since they need not be UTF-8.
#[derive(Default, Deserialize, Serialize)]
pub struct Workspace {
    root: OsString,
    /// The user's project.
    folder: OsString,
    /// The user's files and folders that have a copy.
    copied: Vec<OsString>,
    /// PATH as the user had it.
    pub search_path: OsString,
    pub wants_bash: bool,
}

pub struct Lease {
    pub workspace: Workspace,
    _lock: fs::File,
    _scratch: Option<TempDir>,
}

impl Lease {
    /// Waits for any other clport that is at work on this project.
    pub fn take(order: &Order, installation: &Installation) -> Outcome<Self> {
        // Builds do not quote the paths of their compilers.
        let is_plain = |path: &PathBuf| path.to_str().is_some_and(|path| path.bytes().all(redirect::is_plain));
        let cache = installation.toolchain().cache.filter(is_plain);
        let scratch = if cache.is_none() { Some(scratch_folder()?) } else { None };
        let holder = scratch.as_ref().map(|scratch| scratch.path().to_owned()).or(cache).unwrap_or_default();
        let root = holder.join(FOLDER).join(hex(&Sha256::digest(order.folder.as_os_str().as_encoded_bytes())[..8]));
        let lock = fs::create_dir_all(&root).and_then(|()| fs::File::create(root.join("lock")));
        let lock = lock.map_err(Failure::at(&root))?;
        flock(&lock, FlockOperation::LockExclusive).map_err(|error| Failure::at(&root)(error.into()))?;
        remove_old(folder_of(&root));
        let workspace = Workspace {
            root: root.canonicalize().map_err(Failure::at(&root))?.into(),
            folder: order.folder.clone().into(),
            search_path: env::var_os("PATH").unwrap_or_default(),
            ..Workspace::default()
        };
        Ok(Self { workspace, _lock: lock, _scratch: scratch })
    }

    /// Leaves nothing of an earlier run.
    pub fn prepare(&mut self, listing: &Listing, installation: &Installation) -> Outcome {
        let workspace = &mut self.workspace;
        workspace.copied = listing.roots.iter().map(Into::into).collect();
        workspace.wants_bash = listing.wants_bash;
        let toolkit = installation.toolkit()?;
        let prepared = workspace.lay_out(&toolkit, &listing.compilers).and_then(|()| listing.copy(workspace));
        prepared.map_err(|error| {
            Failure::failed(format!(
                "cannot copy the project into {}: {error}\nset CLPORT_CACHE_DIR to a folder that has room",
                workspace.root().display()
            ))
        })
    }
}

fn remove_old(workspaces: &Path) {
    for folder in fs::read_dir(workspaces).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let age = fs::metadata(folder.join("lock")).and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        if age.is_some_and(|age| age > LIFETIME) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

impl Workspace {
    pub fn open(root: &Path) -> Outcome<Self> {
        let path = root.join("state/workspace.json");
        let read = fs::read(&path).and_then(|text| Ok(serde_json::from_slice(&text)?));
        read.map_err(Failure::at(&path))
    }

    fn lay_out(&self, toolkit: &Path, named: &BTreeSet<String>) -> io::Result<()> {
        for folder in ["cuda", "tools", "state"].map(|name| self.root().join(name)) {
            if folder.exists() {
                fs::remove_dir_all(&folder)?;
            }
        }
        fs::create_dir_all(self.state("tmp"))?;
        fs::create_dir_all(self.state("steps"))?;
        fs::write(self.state("workspace.json"), serde_json::to_vec(self)?)?;
        // A build that asks which compilers there are must get the true answer.
        let installed = env::split_paths(&self.search_path).flat_map(fs::read_dir).flatten().flatten();
        let installed = installed.map(|entry| PathBuf::from(entry.file_name()));
        let installed = installed.filter(|name| Compiler::at(name).is_some() || stand_in::is_watched(name));
        let always = ["nvcc", "clport-nvcc", stand_in::SHELL].map(PathBuf::from);
        for name in installed.chain(always).chain(named.iter().map(PathBuf::from)) {
            self.add_stand_in(&self.stand_ins().join(name))?;
        }
        ["include", "lib", "lib64"].iter().try_for_each(|part| symlink(toolkit.join(part), self.toolkit().join(part)))
    }

    pub fn add_stand_in(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(folder_of(path))?;
        symlink(env::current_exe()?, path).or_else(|error| if path.is_symlink() { Ok(()) } else { Err(error) })
    }

    pub fn root(&self) -> &Path {
        Path::new(&self.root)
    }

    pub fn folder(&self) -> &Path {
        Path::new(&self.folder)
    }

    pub fn copied(&self) -> impl Iterator<Item = &Path> {
        self.copied.iter().map(Path::new)
    }

    pub fn tree(&self) -> PathBuf {
        self.root().join("tree")
    }

    pub fn toolkit(&self) -> PathBuf {
        self.root().join("cuda")
    }

    pub fn stand_ins(&self) -> PathBuf {
        self.root().join("cuda/bin")
    }

    pub fn tools(&self) -> PathBuf {
        self.root().join("tools")
    }

    pub fn state(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join("state").join(name)
    }

    /// Where the copy of one of the user's paths lies.
    pub fn place(&self, path: &Path) -> PathBuf {
        self.tree().iter().chain(path.iter().skip(1)).collect()
    }

    /// The same for a path that has a copy, and else the path.
    pub fn place_if_copied(&self, path: &Path) -> PathBuf {
        let is_copied = !path.starts_with(self.root()) && self.copied().any(|copied| path.starts_with(copied));
        if is_copied { self.place(path) } else { path.to_owned() }
    }

    /// The user's path for one in the copy. Any other stays as it is.
    pub fn original(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.tree()).map_or_else(|_| path.to_owned(), |rest| Path::new("/").join(rest))
    }

    /// Where the build may write what it means for a path: in the copy, unless the path is of a temporary file.
    pub fn writable(&self, path: &Path) -> PathBuf {
        let home = PathBuf::from(env::var_os("HOME").unwrap_or_default());
        let top: PathBuf = path.iter().take(3).collect();
        let is_temporary = path.starts_with("/tmp") && !self.folder().starts_with(&top) && !home.starts_with(&top);
        let stays = path.starts_with(self.root()) || path.starts_with("/dev") || is_temporary;
        if stays { self.place_if_copied(path) } else { self.place(path) }
    }

    /// A message with the paths that the user knows.
    pub fn as_known(&self, text: &str) -> String {
        let prefixes = [(self.tree(), ""), (self.tools(), ""), (self.stand_ins().join(""), "")];
        prefixes.iter().fold(text.to_owned(), |text, (path, new)| text.replace(&*path.to_string_lossy(), new))
    }

    /// Text in which paths into the copy have become relative to the project, if it has any.
    pub fn without_location(&self, text: &[u8]) -> Option<Vec<u8>> {
        let tree = self.tree();
        let pieces = redirect::split(text, tree.as_os_str().as_encoded_bytes());
        let (first, rest) = pieces.split_first().filter(|(_, rest)| !rest.is_empty())?;
        let mut result = first.to_vec();
        for piece in rest {
            let shortened =
                self.folder().ancestors().find_map(|folder| Some((folder, redirect::after(piece, folder)?)));
            let (folder, rest) = shortened.unwrap_or((Path::new("/"), piece));
            result.extend(relative(folder, self.folder()).as_os_str().as_encoded_bytes().iter().chain(rest));
        }
        Some(result)
    }

    /// Leaves a warning for clport to show when the build has ended.
    pub fn note(&self, text: &str) {
        let file = fs::File::options().append(true).create(true).open(self.state("notes"));
        let _ = file.and_then(|mut file| file.write_all(format!("{text}\0").as_bytes()));
    }

    pub fn notes(&self) -> BTreeSet<String> {
        let notes = fs::read_to_string(self.state("notes")).unwrap_or_default();
        notes.split_terminator('\0').map(|note| self.as_known(note)).collect()
    }
}
