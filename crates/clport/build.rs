//! Builds the parts of clport that are not Rust, and tells the programs where to find them.
//!
//! `parts/parts.mk` does the compiling, in `target/parts`. All profiles share that folder, so no C++ file is compiled
//! twice. A debug build uses the parts where they lie. A release build carries them inside itself, because
//! `cargo install` keeps nothing but the programs.

use sha2::{Digest, Sha256};
use std::error::Error;
use std::fmt::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};
use walkdir::WalkDir;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").ok_or("cargo did not name the package's folder")?);
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not name an output folder")?);
    let checkout = package.ancestors().nth(2).ok_or("the package lies outside its checkout")?;
    // OUT_DIR is target/PROFILE/build/PACKAGE/out.
    let parts = out.ancestors().nth(4).unwrap_or(&out).join("parts");
    let is_dist = env::var_os("CARGO_FEATURE_DIST").is_some();
    let outlives_target = env::var("PROFILE")? == "release" || out.to_string_lossy().contains("cargo-install");
    let embeds = outlives_target && !is_dist;

    let mut watched = vec!["exporter", "runtime/src", "runtime/include", "runtime/tools", "crates/clport/parts"];
    watched.extend(["runtime/kernels", "runtime/java", "runtime/offload"]);
    if embeds {
        watched.extend(["runtime/opencl", "runtime/cmake", "runtime/libraries"]);
    }
    for folder in watched {
        println!("cargo::rerun-if-changed={}", checkout.join(folder).display());
    }
    println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
    println!("cargo::rerun-if-env-changed=CXX");

    check_tools()?;
    let llvm_config = run(&mut Command::new(checkout.join("scripts/find-llvm")))?;
    link_sources(&parts, checkout)?;
    fs::write(parts.join("llvm-config"), llvm_config)?;
    make(&parts)?;

    let root = parts.join("root");
    // For the tests, which give ports the prebuilt runtime.
    println!("cargo::rustc-env=CLPORT_PARTS={}", root.display());
    let source = match (is_dist, embeds) {
        (true, _) => "Parts::Beside".to_owned(),
        (_, true) => embedded(&root)?,
        _ => format!("Parts::At({:?})", root.to_str().ok_or("the target folder's name is not UTF-8")?),
    };
    Ok(fs::write(out.join("parts.rs"), source)?)
}

/// Runs a command and returns what it printed, or fails with its complaints.
fn run(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|error| format!("cannot start {program}: {error}"))?;
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

fn check_tools() -> Result {
    let probe = "make --version && ${CXX:-g++} -E -x c++ -include CL/cl.h -DCL_TARGET_OPENCL_VERSION=120 /dev/null";
    run(Command::new("sh").args(["-c", probe])).map_err(|complaint| {
        format!(
            "{complaint}\n\
             clport needs GNU make, a C++17 compiler, and OpenCL's headers and loader.\n\
             On Debian 12 or Ubuntu 24.04:  sudo apt-get install make g++ ocl-icd-opencl-dev \
             llvm-19-dev libclang-19-dev libclang-cpp19-dev\n\
             On Fedora:                     sudo dnf install make gcc-c++ ocl-icd-devel llvm-devel clang-devel"
        )
    })?;
    Ok(())
}

/// Points the build folder at this checkout. The objects of another one go, as their dates say nothing about ours.
fn link_sources(parts: &Path, checkout: &Path) -> Result {
    if fs::read_link(parts.join("runtime")).is_ok_and(|link| link != checkout.join("runtime")) {
        fs::remove_dir_all(parts)?;
    }
    fs::create_dir_all(parts)?;
    for (name, source) in [("exporter", "exporter"), ("runtime", "runtime"), ("parts", "crates/clport/parts")] {
        if !parts.join(name).is_symlink() {
            symlink(checkout.join(source), parts.join(name))?;
        }
    }
    Ok(())
}

fn make(parts: &Path) -> Result {
    // The lock keeps apart the builds of two profiles, which cargo lets run at once.
    let mut make = Command::new("flock");
    make.args(["lock", "make", "--silent", "--keep-going", "--file=parts/parts.mk"])
        .arg(format!("--jobs={}", env::var("NUM_JOBS")?))
        .arg(format!("VERSION={}", env::var("CARGO_PKG_VERSION")?));
    run(make.current_dir(parts).env_remove("MAKEFLAGS").env_remove("MFLAGS"))
        .map_err(|complaint| format!("clport's C++ did not build:\n\n{complaint}"))?;
    for line in String::from_utf8_lossy(&fs::read(parts.join("warnings"))?).lines() {
        if line.contains("warning:") {
            println!("cargo::warning={line}");
        }
    }
    Ok(())
}

/// The Rust expression that holds every file under `root`, and a hash of them all.
fn embedded(root: &Path) -> Result<String> {
    let mut hash = Sha256::new();
    let mut files = String::new();
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let path = entry.path().to_str().ok_or("the target folder's name is not UTF-8")?;
            let name = entry.path().strip_prefix(root)?.to_string_lossy();
            let mode = entry.metadata()?.permissions().mode() & 0o755;
            hash.update(name.as_bytes());
            hash.update(Sha256::digest(fs::read(path)?));
            writeln!(files, "Packed {{ name: {name:?}, mode: {mode:#o}, bytes: include_bytes!({path:?}) }},")?;
        }
    }
    Ok(format!("Parts::Embedded {{ hash: \"{:.16x}\", files: &[\n{files}] }}", hash.finalize()))
}
