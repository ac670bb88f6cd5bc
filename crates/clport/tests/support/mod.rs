//! What the tests share: a scratch folder in which to run clport, CMake and built programs, on a chosen driver.
//!
//! ```text
//! let project = Project::with(&[("app.cu", SOURCE)]);
//! project.nvcc("app.cu -o app").succeeds();
//! project.run_on(Driver::Pocl, "./app").succeeds().prints("42\n");
//! ```

#![allow(dead_code, reason = "each test program uses its own part")]

pub mod calling;
pub mod cases;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const CLPORT: &str = env!("CARGO_BIN_EXE_clport");
pub const NVCC: &str = env!("CARGO_BIN_EXE_clport-nvcc");
pub const RUNTIME_LIBRARY: &str = concat!(env!("CLPORT_PARTS"), "/lib/libclport_runtime.a");
pub const GCC: &str = "g++";
pub const CLANG: &str = "clang++-19";

/// No one command may take longer, so a hang fails its own test and not the whole run.
const SECONDS: &str = "300";

/// A small program that prints `42`, computed on the device. It ends with status 3 if a CUDA call failed.
pub const ANSWER: &str = r#"#include <cstdio>
__global__ void answer(int *out) { out[0] = 6 * 7; }
int main()
{
    int *device = nullptr, result = 0;
    cudaMalloc(&device, sizeof result);
    answer<<<1, 1>>>(device);
    cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    return cudaGetLastError() == cudaSuccess ? 0 : 3;
}
"#;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Where `scripts/setup` has put something.
pub fn installed(name: &str) -> PathBuf {
    let cache = std::env::var_os("XDG_CACHE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    cache.unwrap_or_else(|| std::env::home_dir().unwrap().join(".cache")).join("clport-test").join(name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Pocl,
    Intel,
    /// It reports bad accesses and races on stderr, and leaves the exit status alone.
    Oclgrind,
}

impl Driver {
    pub const CPUS: [Driver; 2] = [Driver::Pocl, Driver::Intel];

    /// The words to put before a command.
    fn prefix(self) -> Vec<PathBuf> {
        match self {
            Driver::Pocl => vec![checkout().join("scripts/with-driver"), "pocl".into()],
            Driver::Intel => vec![checkout().join("scripts/with-driver"), "intel".into()],
            Driver::Oclgrind => vec!["oclgrind".into(), "--data-races".into()],
        }
    }
}

/// A temporary folder, in which commands run. A command's `line` is split into words as a shell would.
pub struct Project {
    folder: TempDir,
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self { folder: tempfile::tempdir().unwrap() };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Copies the files of a folder into one of the project's.
    pub fn copy(&self, from: &Path, to: &str) {
        for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
            self.write(Path::new(to).join(entry.path().strip_prefix(from).unwrap()), fs::read(entry.path()).unwrap());
        }
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(path)).expect(path)).into_owned()
    }

    /// Replaces text in a file, where it must occur.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}:\n{text}");
        self.write(path, text.replace(old, new));
    }

    /// The paths of all files under a folder, relative to it and sorted.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|entry| entry.path().strip_prefix(&root).unwrap().to_string_lossy().into_owned()).collect()
    }

    /// A command with a time limit, cut off from the user's settings and cache.
    pub fn command(&self, program: impl AsRef<OsStr>, line: &str) -> Command {
        let mut command = Command::new("timeout");
        command.args(["--kill-after=5", SECONDS]).arg(program).args(shlex::split(line).unwrap());
        command.current_dir(self.folder.path()).stdin(Stdio::null());
        command.env("CLPORT_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        for name in ["CLPORT_DEVICE", "CLPORT_RUNTIME_LIBRARY", "NVCC_CCBIN", "CLICOLOR_FORCE", "MAKEFLAGS"] {
            command.env_remove(name);
        }
        command
    }

    pub fn command_on(&self, driver: Driver, program: impl AsRef<OsStr>, line: &str) -> Command {
        let prefix = driver.prefix();
        let mut command = self.command(&prefix[0], "");
        command.args(&prefix[1..]).arg(program).args(shlex::split(line).unwrap());
        command
    }

    pub fn clport(&self, line: &str) -> Finished {
        finish(&mut self.command_on(Driver::Pocl, CLPORT, line))
    }

    pub fn nvcc(&self, line: &str) -> Finished {
        finish(&mut self.command(NVCC, line))
    }

    pub fn run_on(&self, driver: Driver, program: impl AsRef<OsStr>) -> Finished {
        finish(&mut self.command_on(driver, program, ""))
    }

    /// Builds `tests/stand_ins/NAME.c` into `NAME.so`, for `LD_PRELOAD`.
    #[track_caller]
    pub fn build_stand_in(&self, name: &str) {
        let mut build = self.command("gcc", &format!("-shared -fPIC -Wall -Wextra -Werror -o {name}.so"));
        finish(build.arg(checkout().join(format!("tests/stand_ins/{name}.c")))).succeeds();
    }

    /// Builds the port in `port/` into `port/build/`, with the prebuilt runtime.
    #[track_caller]
    pub fn build_port(&self, compiler: &str) {
        let mut configure = self.command("cmake", "-S port -B port/build");
        finish(configure.env("CXX", compiler).env("CLPORT_RUNTIME_LIBRARY", RUNTIME_LIBRARY)).succeeds();
        self.rebuild_port();
    }

    /// Runs make on the fragment of the port in `port/`, with the prebuilt runtime. It builds into `port/made/`.
    pub fn make_port(&self, line: &str) -> Finished {
        let mut make = self.command("make", &format!("-j2 -f port/port.mk PORT_BUILD=port/made PORT_OPTIMIZE= {line}"));
        finish(make.env("CLPORT_RUNTIME_LIBRARY", RUNTIME_LIBRARY))
    }

    #[track_caller]
    pub fn rebuild_port(&self) {
        finish(&mut self.command("cmake", "--build port/build --parallel 2")).succeeds();
    }
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    Finished {
        command: command.get_args().skip(2).map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" "),
        status: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// A command that has ended. Each check shows all that it printed if it fails.
pub struct Finished {
    command: String,
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn check(&self, holds: bool, wanted: &str) -> &Self {
        let Self { command, status, stdout, stderr } = self;
        assert!(holds, "{wanted}\ncommand: {command}\nstatus: {status:?}\n--- stdout\n{stdout}--- stderr\n{stderr}");
        self
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        self.check(self.status == Some(status), &format!("wanted status {status}"))
            .check(!self.stderr.contains("panicked at"), "wanted no panic")
    }

    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn prints(&self, stdout: &str) -> &Self {
        self.check(self.stdout == stdout, &format!("wanted {stdout:?} on stdout"))
    }

    /// Checks that stderr holds this text.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        self.check(self.stderr.contains(text), &format!("wanted {text:?} on stderr"))
    }
}
