//! Finds the parts of clport that are not Rust. Wherever they are, they have the layout of a release:
//!
//! ```text
//! include/                    the CUDA headers
//! lib/libclport_runtime.a
//! lib/, lib64/                libcudart.so and the other names that builds link with
//! lib/                        the libraries and the jar for calling kernels
//! lib/clport/                 clport-exporter and other tools, Clang's headers, and the runtime behind those names
//! share/clport/               the runtime's source, OpenCL library and CMake files, and Thrust and CUB
//! ```

use crate::cache;
use crate::failure::{Failure, Outcome};
use clport_port::Runtime;
use clport_port::paths::folder_of;
use clport_translate::Toolchain;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Where this build keeps its parts, as `build.rs` decided.
#[allow(dead_code, reason = "each build uses one variant")]
enum Parts {
    /// Around the `bin/` folder that holds the program.
    Beside,
    /// In cargo's target folder.
    At(&'static str),
    /// Inside the program, to be unpacked into the user's cache.
    Embedded { hash: &'static str, files: &'static [Packed] },
}

struct Packed {
    name: &'static str,
    mode: u32,
    bytes: &'static [u8],
}

static PARTS: Parts = include!(concat!(env!("OUT_DIR"), "/parts.rs"));

pub struct Installation {
    root: PathBuf,
}

impl Installation {
    pub fn find() -> Outcome<Self> {
        let root = match PARTS {
            Parts::At(root) => root.into(),
            Parts::Embedded { hash, files } => {
                let root = in_cache(&format!("parts-{hash}"), |tree| unpack(files, tree))?;
                unpack(files, &root).map_err(Failure::at(&root))?;
                root
            }
            Parts::Beside => folder_of(&programs_folder()?).to_owned(),
        };
        let installation = Self { root };
        if !installation.runtime_library().is_file() {
            return Err(Failure::failed(format!(
                "{} is missing\nclport needs the lib/, include/ and share/ that came with it: \
                 install it again, and link to its programs rather than copy them",
                installation.runtime_library().display()
            )));
        }
        Ok(installation)
    }

    /// In a development build some parts are links into the checkout, and messages should name the real files.
    fn part(&self, name: &str) -> PathBuf {
        let path = self.root.join(name);
        path.canonicalize().unwrap_or(path)
    }

    pub fn toolchain(&self) -> Toolchain {
        Toolchain {
            exporter: self.root.join("lib/clport/clport-exporter"),
            clang_resources: self.root.join("lib/clport/clang"),
            include: self.include(),
            cache: cache::folder(),
        }
    }

    pub fn runtime(&self) -> Runtime {
        Runtime {
            include: self.include(),
            source: self.part("share/clport/src"),
            opencl: self.part("share/clport/opencl"),
            cmake: self.part("share/clport/cmake"),
        }
    }

    /// Thrust and CUB, which are CUDA source, and are translated with the files that include them.
    pub fn template_libraries(&self) -> PathBuf {
        self.part("share/clport/libraries")
    }

    pub fn include(&self) -> PathBuf {
        self.part("include")
    }

    pub fn runtime_library(&self) -> PathBuf {
        self.root.join("lib/libclport_runtime.a")
    }

    /// The folder in which `-lcudart` finds our runtime.
    pub fn libraries(&self) -> PathBuf {
        self.root.join("lib/clport")
    }

    /// A folder that a build can take for a CUDA toolkit. A release is one. Otherwise it is made of links, in the cache.
    pub fn toolkit(&self) -> Outcome<PathBuf> {
        let compiler = programs_folder()?.join("clport-nvcc");
        if self.root.join("bin/nvcc").canonicalize().is_ok_and(|nvcc| nvcc == compiler) {
            return Ok(self.root.clone());
        }
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((&compiler, &self.root));
        in_cache(&format!("toolkit-{hash:016x}"), |tree| {
            fs::create_dir_all(tree.join("bin"))?;
            symlink(&compiler, tree.join("bin/nvcc"))?;
            ["include", "lib", "lib64"].iter().try_for_each(|part| symlink(self.root.join(part), tree.join(part)))
        })
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.root.join("lib/clport").join(name)
    }

    /// It is missing if there was no JDK to build it.
    pub fn jar(&self) -> PathBuf {
        self.root.join("lib/clport.jar")
    }
}

fn programs_folder() -> Outcome<PathBuf> {
    let program = env::current_exe().and_then(fs::canonicalize);
    Ok(folder_of(&program.map_err(|error| Failure::failed(format!("cannot locate clport: {error}")))?).to_owned())
}

/// A folder of the cache, which `fill` makes if it is not there.
fn in_cache(name: &str, fill: impl FnOnce(&Path) -> io::Result<()>) -> Outcome<PathBuf> {
    let help = "set CLPORT_CACHE_DIR to a folder that you can write to";
    let cache = cache::folder().ok_or_else(|| Failure::failed(format!("there is no cache folder\n{help}")))?;
    let root = cache.join(name);
    // Under `make -j` several may fill it at once. The first rename wins, and the others find the folder there.
    if !root.is_dir()
        && let Err(error) = make_whole(&root, fill)
        && !root.is_dir()
    {
        return Err(Failure::failed(format!("cannot write {}: {error}\n{help}", root.display())));
    }
    Ok(root)
}

fn make_whole(root: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let holder = tempfile::tempdir_in(folder_of(root))?;
    let tree = holder.path().join("tree");
    fill(&tree)?;
    fs::rename(tree, root)
}

/// Writes the files that are missing or damaged. Programs that clean out old files take some and leave others.
fn unpack(files: &[Packed], tree: &Path) -> io::Result<()> {
    for file in files {
        let path = tree.join(file.name);
        if fs::read(&path).is_ok_and(|bytes| bytes == file.bytes) {
            continue;
        }
        fs::create_dir_all(folder_of(&path))?;
        let mode = fs::Permissions::from_mode(file.mode);
        let mut draft = tempfile::Builder::new().permissions(mode).tempfile_in(folder_of(&path))?;
        draft.write_all(file.bytes)?;
        draft.into_temp_path().persist(path)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::Command;

    #[test]
    fn unpacked_programs_can_run() {
        let cache = tempfile::tempdir().unwrap();
        let root = cache.path().join("parts-1");
        let files = [Packed { name: "lib/tool", mode: 0o755, bytes: b"#!/bin/sh\n" }];
        make_whole(&root, |tree| unpack(&files, tree)).unwrap();
        assert!(Command::new("test").arg("-x").arg(root.join("lib/tool")).status().unwrap().success());
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 1);
    }

    #[test]
    fn damaged_and_missing_parts_are_written_again() {
        let root = tempfile::tempdir().unwrap();
        let files = ["a.h", "lib/b.h"].map(|name| Packed { name, mode: 0o644, bytes: b"whole" });
        unpack(&files, root.path()).unwrap();
        fs::write(root.path().join("a.h"), "whale").unwrap();
        fs::remove_dir_all(root.path().join("lib")).unwrap();
        unpack(&files, root.path()).unwrap();
        assert!(files.iter().all(|it| fs::read(root.path().join(it.name)).unwrap() == b"whole"));
    }
}
