//! Runs make, or CMake and then make, in the workspace.

use super::workspace::VARIABLE;
use super::{Order, System, Workspace, stand_in};
use crate::failure::{Failure, Outcome};
use crate::nvcc::host::joined;
use crate::project::name_of;
use crate::render;
use clport_port::description::Target;
use clport_port::paths::{normalize, relative};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// How much of a failed build's output is shown.
const LAST_LINES: usize = 20;
/// The names under which builds look for a toolkit.
const TOOLKIT_VARIABLES: [&str; 5] = ["CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_DIR", "CUDA_INSTALL_PATH"];

pub struct Runner<'a> {
    order: &'a Order<'a>,
    workspace: &'a Workspace,
    /// The project's copy.
    folder: PathBuf,
    /// Where CMake builds. What it generates there keeps this place in the port.
    generated: PathBuf,
}

pub struct Ran {
    program: &'static str,
    pub succeeded: bool,
    pub output: String,
}

impl<'a> Runner<'a> {
    pub fn new(order: &'a Order, workspace: &'a Workspace) -> Self {
        let folder = workspace.place(&order.folder);
        let mut names = (1..).map(|number| folder.join(format!("generated{}", "_".repeat(number - 1))));
        Self { order, workspace, generated: names.find(|path| !path.exists()).unwrap_or_default(), folder }
    }

    /// The folder to which the names of the targets' files are relative.
    pub fn products_folder(&self) -> PathBuf {
        if matches!(self.order.system, System::CMake) { self.generated.clone() } else { self.folder.clone() }
    }

    pub fn run(&self, remakes_all: bool) -> Outcome<Ran> {
        let mut make = self.command("make", &self.products_folder());
        make.arg(joined("SHELL=", self.workspace.stand_ins().join(stand_in::SHELL)));
        if let System::Make(file) = &self.order.system {
            make.arg("-f").arg(file).args(self.order.variables).args(remakes_all.then_some("--always-make"));
        } else {
            let configured = self.configure()?;
            if !configured.succeeded {
                return Ok(configured);
            }
        }
        self.finish("make", make.arg("--").args(self.order.goals))
    }

    fn configure(&self) -> Outcome<Ran> {
        let query = self.generated.join(".cmake/api/v1/query");
        fs::create_dir_all(&query)
            .and_then(|()| fs::write(query.join("codemodel-v2"), ""))
            .map_err(Failure::at(&query))?;
        let nvcc = self.workspace.stand_ins().join("nvcc");
        let mut cmake = self.command("cmake", &self.generated);
        cmake.args(["..", "-G", "Unix Makefiles", "-Wno-dev", "--no-warn-unused-cli", "-DCMAKE_RULE_MESSAGES=OFF"]);
        cmake.args([joined("-DCMAKE_CUDA_COMPILER=", &nvcc), joined("-DCUDA_NVCC_EXECUTABLE=", &nvcc)]);
        cmake.arg(joined("-DCUDA_TOOLKIT_ROOT_DIR=", self.workspace.toolkit()));
        cmake.arg("-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON");
        cmake.args(self.order.variables.iter().map(|variable| format!("-D{variable}")));
        self.finish("cmake", cmake.env(stand_in::PROBING, "1"))
    }

    fn command(&self, program: &str, folder: &Path) -> Command {
        let workspace = self.workspace;
        let mut command = Command::new(program);
        command.current_dir(folder).env("PWD", folder).env(VARIABLE, workspace.root());
        command.env("PATH", [workspace.stand_ins().as_os_str(), &workspace.search_path].join(":".as_ref()));
        command.env("TMPDIR", workspace.state("tmp")).env("CUDACXX", workspace.stand_ins().join("nvcc"));
        // Failures are read for what they miss, and no cache of objects may keep a placeholder.
        command.env("LC_MESSAGES", "C").env("LANGUAGE", "C").env("CCACHE_DISABLE", "1");
        for name in ["MAKEFLAGS", "MFLAGS", "MAKELEVEL", "CMAKE_GENERATOR"] {
            command.env_remove(name);
        }
        for name in TOOLKIT_VARIABLES.into_iter().filter(|name| env::var_os(name).is_none()) {
            command.env(name, workspace.toolkit());
        }
        for (name, value) in ["CC", "CXX", "FC"].into_iter().filter_map(|name| Some((name, env::var(name).ok()?))) {
            command.env(name, &*String::from_utf8_lossy(&super::redirect::redirect(value.as_bytes(), workspace)));
        }
        command
    }

    fn finish(&self, program: &'static str, command: &mut Command) -> Outcome<Ran> {
        let path = self.workspace.state("output");
        let mut run = || -> io::Result<_> {
            let log = fs::File::create(&path)?;
            let status = command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).status()?;
            Ok(Ran { program, succeeded: status.success(), output: String::from_utf8_lossy(&fs::read(&path)?).into() })
        };
        run().map_err(|error| {
            Failure::failed(format!(
                "cannot start {program}: {error}\ninstall it: clport learns the build by running it"
            ))
        })
    }

    /// Shows how the build's output ended.
    pub fn failure(&self, ran: &Ran) -> Failure {
        let output = self.workspace.as_known(&ran.output);
        let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
        let error = lines.iter().position(|line| line.starts_with("CMake Error"));
        let shown = lines.iter().skip(error.unwrap_or(lines.len().saturating_sub(LAST_LINES))).take(LAST_LINES);
        shown.for_each(|line| render::status(line));
        Failure::failed(format!(
            "the build in {} failed, and what {} said is above\n\
             name its goals with --goal, and set its variables with --set NAME=VALUE",
            self.order.folder.display(),
            ran.program
        ))
    }

    /// What CMake's file API has written of one kind.
    fn replies(&self, kind: &str) -> impl Iterator<Item = Value> {
        let files = fs::read_dir(self.generated.join(".cmake/api/v1/reply")).into_iter().flatten().flatten();
        let files = files.map(|entry| entry.path()).filter(move |path| name_of(path).starts_with(kind));
        files.filter_map(|path| serde_json::from_slice(&fs::read(path).ok()?).ok())
    }

    pub fn name_targets(&self, targets: &mut [Target]) {
        for reply in self.replies("target-") {
            let Some(file) = reply["artifacts"][0]["path"].as_str() else { continue };
            let file = relative(&normalize(&self.generated.join(file)), &self.generated);
            // The file of a library with a version has that after the name that CMake gives.
            let versioned = format!("{}.so.", file.with_extension("").display());
            let is_it = |it: &&mut Target| {
                it.file == file
                    || it.file.to_string_lossy().starts_with(&versioned)
                        && file.extension().is_some_and(|ending| ending == "so")
            };
            if let Some(target) = targets.iter_mut().find(is_it) {
                target.name = reply["name"].as_str().map(Into::into);
            }
        }
    }

    /// CMake's name for the project. A folder's name is none, since the port must not depend on it.
    pub fn project_name(&self) -> Option<String> {
        let model = self.replies("codemodel-").next()?;
        model["configurations"][0]["projects"][0]["name"].as_str().map(Into::into)
    }
}
