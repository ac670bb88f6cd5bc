//! Keeps the workspace's copy of the project like the user's tree after `make clean`.
//!
//! What an earlier build has left is held back, so that everything is built again, and so is data beyond a budget. If
//! the build then fails for want of such a file, it gets it. Files keep their times, and only changed ones are copied.

use super::Workspace;
use super::neighbours::{Neighbours, is_systems};
use super::redirect::{is_plain, redirect};
use crate::project::headers::Scanner;
use crate::project::tools::Compiler;
use crate::project::{Compilation, name_of};
use clport_port::description::Language;
use clport_port::paths::{folder_of, normalize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// For all files together that are neither source nor build files. The smallest go first.
const DATA_BYTES: u64 = 128 << 20;
/// What a file costs besides its bytes, so that a million small ones are not copied either.
const BYTES_A_FILE: u64 = 8 << 10;
/// Older than any source, so that make builds the file again if it knows how.
const LONG_AGO: Duration = Duration::from_secs(86_400);

enum Entry {
    Folder,
    File(Metadata),
    /// With the user's path that it leads to.
    Link(PathBuf),
}

pub struct Listing {
    /// The project first, and then what it needs from outside.
    pub roots: Vec<PathBuf>,
    /// The names of compilers with a version that the build files hold, installed or not.
    pub compilers: BTreeSet<String>,
    pub wants_bash: bool,
    entries: BTreeMap<PathBuf, Entry>,
    /// Held back, though the build asked for them.
    missed: BTreeSet<PathBuf>,
    neighbours: Neighbours,
    cache: PathBuf,
}

impl Listing {
    pub fn new(project: &Path, workspace: &Workspace) -> Self {
        let mut listing = Self {
            roots: Vec::new(),
            compilers: BTreeSet::new(),
            wants_bash: false,
            entries: BTreeMap::new(),
            missed: BTreeSet::new(),
            neighbours: Neighbours::default(),
            cache: folder_of(folder_of(workspace.root())).to_owned(),
        };
        listing.add(project);
        listing.add_neighbours();
        listing
    }

    /// Takes what a failed build said, and gives whether the copy will now hold more.
    pub fn add_what_is_missed(&mut self, output: &str) -> bool {
        let before = (self.entries.len(), self.missed.len());
        let signs = ["No rule to make", "No such file", "not found", "can't", "Cannot find", "does not exist"];
        let lines: Vec<_> = output.lines().filter(|line| signs.iter().any(|sign| line.contains(sign))).collect();
        let complaints = lines.join("\n");
        let project = self.roots[0].clone();
        self.neighbours.read(complaints.as_bytes(), &[&project], &project);
        self.add_neighbours();
        // What follows "needed by" is a product, whose stale copy must stay away.
        let words = lines.iter().flat_map(|line| line.split("needed by").next());
        let names: BTreeSet<_> = words.flat_map(words_in).map(|word| name_of(Path::new(word))).collect();
        let held_back = self.held_back().into_iter().filter(|path| names.contains(&name_of(path)));
        let held_back: Vec<_> = held_back.map(Path::to_owned).collect();
        self.missed.extend(held_back);
        before != (self.entries.len(), self.missed.len())
    }

    fn add_neighbours(&mut self) {
        loop {
            let wanted = self.neighbours.wanted(&self.roots[0], is_source);
            let before = self.roots.len();
            wanted.iter().for_each(|path| self.add(path));
            if self.roots.len() == before {
                return;
            }
        }
    }

    fn add(&mut self, root: &Path) {
        if self.roots.iter().any(|known| root.starts_with(known)) {
            return;
        }
        self.roots.push(root.to_owned());
        self.entries.extend(root.ancestors().skip(1).map(|folder| (folder.to_owned(), Entry::Folder)));
        let cache = self.cache.clone();
        let walk = WalkDir::new(root).follow_root_links(false).into_iter();
        let walk = walk.filter_entry(|it| it.depth() == 0 || it.path() != cache && !is_passed_over(it));
        // What cannot be read is as good as absent, and the build will say so if it matters.
        for (path, metadata) in walk.flatten().filter_map(|it| it.metadata().ok().map(|data| (it.into_path(), data))) {
            if metadata.is_dir() {
                self.entries.insert(path, Entry::Folder);
            } else if metadata.is_symlink() {
                self.add_link(path);
            } else if metadata.is_file() {
                if is_build_file(&path) {
                    self.read_build_file(&path);
                }
                self.entries.insert(path, Entry::File(metadata));
            }
        }
    }

    fn add_link(&mut self, path: PathBuf) {
        let broken = || fs::read_link(&path).map(|way| normalize(&folder_of(&path).join(way)));
        let Ok(end) = path.canonicalize().or_else(|_| broken()) else { return };
        if end.exists() && !is_systems(&end) && !self.roots[0].starts_with(&end) {
            self.add(&end);
        }
        self.entries.insert(path, Entry::Link(end));
    }

    fn read_build_file(&mut self, path: &Path) {
        let bytes = fs::read(path).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
        self.wants_bash |= lines.iter().any(|line| line.contains("SHELL") && line.contains("bash"));
        let is_versioned =
            |word: &&str| word.contains('-') && !word.contains('/') && Compiler::at(Path::new(word)).is_some();
        self.compilers.extend(lines.iter().copied().flat_map(words_in).filter(is_versioned).map(Into::into));
        // The paths in a fragment start from the folder of the makefile that includes it.
        let project = &self.roots[0];
        let is_fragment = super::System::of_file(path).is_none() || name_of(path).contains(".mk");
        let bases = [folder_of(path), project];
        self.neighbours.read(lines.join("\n").as_bytes(), &bases[..1 + usize::from(is_fragment)], project);
    }

    fn held_back(&self) -> BTreeSet<&Path> {
        let (mut held_back, mut data) = (BTreeSet::new(), Vec::new());
        for (path, entry) in &self.entries {
            match entry {
                Entry::File(_) if is_source(path) || self.missed.contains(path) => {}
                Entry::File(metadata) if is_product(path, metadata) => drop(held_back.insert(&**path)),
                Entry::File(metadata) => data.push((metadata.len() + BYTES_A_FILE, &**path)),
                _ => {}
            }
        }
        data.sort();
        let mut total = 0;
        held_back.extend(data.into_iter().filter_map(|(bytes, path)| {
            total += bytes;
            (total > DATA_BYTES).then_some(path)
        }));
        held_back
    }

    pub fn copy(&self, workspace: &Workspace) -> io::Result<()> {
        let held_back = self.held_back();
        let present = self.remove_what_differs(workspace, &held_back)?;
        for (path, entry) in self.entries.iter().filter(|it| !present.contains(it.0) && !held_back.contains(&**it.0)) {
            let place = workspace.place(path);
            match entry {
                Entry::Folder => fs::create_dir_all(place)?,
                Entry::Link(end) => symlink(if is_systems(end) { end.clone() } else { workspace.place(end) }, place)?,
                Entry::File(metadata) => {
                    let Ok(mut original) = File::open(path) else { continue };
                    let mut copy = File::create(place)?;
                    if is_build_file(path) {
                        io::copy(&mut &*redirect(&fs::read(path)?, workspace), &mut copy)?;
                    } else {
                        io::copy(&mut original, &mut copy)?;
                    }
                    copy.set_permissions(fs::Permissions::from_mode(metadata.permissions().mode() & 0o777 | 0o600))?;
                    let is_stale = self.missed.contains(path) && is_product(path, metadata);
                    copy.set_modified(if is_stale {
                        SystemTime::UNIX_EPOCH + LONG_AGO
                    } else {
                        metadata.modified()?
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Gives the user's paths whose copies are still good. A build file's depends on the run, and never is.
    fn remove_what_differs(&self, workspace: &Workspace, held_back: &BTreeSet<&Path>) -> io::Result<BTreeSet<PathBuf>> {
        let mut present = BTreeSet::new();
        fs::create_dir_all(workspace.tree())?;
        let mut walk = WalkDir::new(workspace.tree()).min_depth(1).into_iter();
        while let Some(found) = walk.next().transpose()? {
            let (path, has) = (workspace.original(found.path()), found.metadata()?);
            let is_good = match self.entries.get(&path) {
                Some(Entry::Folder) => has.is_dir(),
                Some(Entry::File(wanted)) => {
                    is_same(&has, wanted) && !is_build_file(&path) && !held_back.contains(&*path)
                }
                _ => false,
            };
            if is_good {
                present.insert(path);
            } else if has.is_dir() {
                walk.skip_current_dir();
                fs::remove_dir_all(found.path())?;
            } else {
                fs::remove_file(found.path())?;
            }
        }
        Ok(present)
    }
}

/// Whether a copy is as it was made.
pub fn is_same(copy: &Metadata, original: &Metadata) -> bool {
    copy.is_file() && copy.len() == original.len() && copy.modified().ok() == original.modified().ok()
}

fn words_in(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_ascii() && !is_plain(c as u8))
}

/// Histories, ports, and the build folders of CMake.
fn is_passed_over(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let holds = |name| entry.file_type().is_dir() && entry.path().join(name).exists();
    [".git", ".hg", ".svn", "CMakeFiles", "CMakeCache.txt"].contains(&&*name)
        || name.starts_with(".clport")
        || holds(".clport")
        || holds("CMakeCache.txt") && !holds("CMakeLists.txt")
}

fn has_ending(path: &Path, endings: &str) -> bool {
    path.extension().is_some_and(|ending| endings.split(' ').any(|it| ending == it))
}

fn is_build_file(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    ["make.", "makefile", "gnumakefile"].iter().any(|start| name.starts_with(start))
        || name == "cmakelists.txt"
        || has_ending(path, "mk mak make cmake config sh")
}

fn is_source(path: &Path) -> bool {
    is_build_file(path) || Language::of(path).is_some() || has_ending(path, "h hh hpp hxx cuh inc inl in")
}

fn is_product(path: &Path, metadata: &Metadata) -> bool {
    let may_be_program = metadata.permissions().mode() & 0o111 != 0 || path.extension().is_none();
    let mut start = [0; 4];
    has_ending(path, "o obj a so mod d gch exe")
        || (may_be_program || has_ending(path, "out x bin") || name_of(path).contains("_o"))
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *b"\x7fELF"
}

/// Adds the sources and headers that lie outside the copy. `revise` gets each file that is there already.
pub fn add_headers(
    compilations: &[Compilation],
    workspace: &Workspace,
    revise: &(dyn Fn(&Path, Vec<u8>) -> Vec<u8> + Sync),
) {
    let read = |path: &Path| {
        // What a foreign header includes lies beside it.
        let original = Some(workspace.original(path)).filter(|original| original != path)?;
        fs::read(path).map(|bytes| revise(path, bytes)).ok().or_else(|| {
            let bytes = fs::read(original).ok()?;
            fs::create_dir_all(folder_of(path)).and_then(|()| fs::write(path, &bytes)).ok().map(|()| bytes)
        })
    };
    let scanner = Scanner::new(&read);
    for compilation in compilations {
        // A way such as `include/../x.h` needs the folder that it leaves.
        let absent = compilation.options.include_folders.iter().filter(|it| !it.exists());
        absent.filter(|it| workspace.original(it).is_dir()).for_each(|folder| drop(fs::create_dir_all(folder)));
        scanner.reach(compilation);
    }
}
