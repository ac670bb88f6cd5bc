//! Finds the parts of clport that are not Rust. Wherever they are, they have the layout of a release:
//!
//! ```text
//! include/                    the CUDA headers
//! lib/libclport_runtime.a
//! lib/clport/                 clport-exporter, clport-devices and Clang's headers
//! share/clport/               the runtime's source, OpenCL library and CMake files
//! ```

use crate::failure::{Failure, Outcome};
use clport_port::Runtime;
use clport_port::paths::folder_of;
use clport_translate::Toolchain;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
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
            Parts::Embedded { hash, files } => unpacked(hash, files)?,
            Parts::Beside => {
                let program = env::current_exe().and_then(fs::canonicalize);
                let program = program.map_err(|error| Failure::failed(format!("cannot locate clport: {error}")))?;
                folder_of(folder_of(&program)).to_owned()
            }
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
            cache: cache_folder(),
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

    pub fn include(&self) -> PathBuf {
        self.part("include")
    }

    pub fn runtime_library(&self) -> PathBuf {
        self.root.join("lib/libclport_runtime.a")
    }

    pub fn devices_program(&self) -> PathBuf {
        self.root.join("lib/clport/clport-devices")
    }
}

/// The user's cache folder, made if need be. The runtime keeps compiled kernels in the same one.
fn cache_folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = variable("CLPORT_CACHE_DIR")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("clport")))
        .or_else(|| Some(variable("HOME")?.join(".cache/clport")))?;
    fs::create_dir_all(&folder).and_then(|()| folder.canonicalize()).ok()
}

fn unpacked(hash: &str, files: &[Packed]) -> Outcome<PathBuf> {
    let help = "set CLPORT_CACHE_DIR to a folder that you can write to";
    let cache =
        cache_folder().ok_or_else(|| Failure::failed(format!("there is no cache folder to unpack into\n{help}")))?;
    let root = cache.join(format!("parts-{hash}"));
    // Under `make -j` several may unpack at once. The first rename wins, and the others find the folder there.
    if !root.is_dir()
        && let Err(error) = unpack(files, &root)
        && !root.is_dir()
    {
        return Err(Failure::failed(format!("cannot unpack into {}: {error}\n{help}", root.display())));
    }
    Ok(root)
}

fn unpack(files: &[Packed], root: &Path) -> io::Result<()> {
    let holder = tempfile::tempdir_in(folder_of(root))?;
    let tree = holder.path().join("parts");
    for file in files {
        let path = tree.join(file.name);
        fs::create_dir_all(folder_of(&path))?;
        fs::File::options().write(true).create_new(true).mode(file.mode).open(path)?.write_all(file.bytes)?;
    }
    fs::rename(tree, root)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::Command;

    #[test]
    fn unpacked_programs_can_run() {
        let cache = tempfile::tempdir().unwrap();
        let root = cache.path().join("parts-1");
        unpack(&[Packed { name: "lib/tool", mode: 0o755, bytes: b"#!/bin/sh\n" }], &root).unwrap();
        assert!(Command::new("test").arg("-x").arg(root.join("lib/tool")).status().unwrap().success());
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 1);
    }
}
