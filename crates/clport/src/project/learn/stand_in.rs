//! What clport does when a build that it watches calls it under another program's name.
//!
//! | Called as | Does |
//! |---|---|
//! | A compiler | Records the call. A question or a probe goes to the real compiler, since its answer steers the build. |
//! | make's shell | Redirects the paths in the command, and runs it |
//! | `cp`, `rm` and the like | Runs the real one, but on the copy of any path outside the workspace |
//! | `strip` and the like | Leaves a placeholder whole |
//! | `git` | Puts a question to the user's repository, which the copy lacks |

use super::record::Recorder;
use super::steps::{Made, Step};
use super::workspace::VARIABLE;
use super::{Workspace, really, redirect};
use crate::failure::{Failure, Outcome};
use crate::nvcc::invocation::{Goal, Linked};
use crate::project::call::{Call, expanded};
use crate::project::name_of;
use crate::project::tools::Compiler;
use crate::render;
use clport_port::description::Language;
use clport_port::paths::{folder_of, normalize};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The name of make's shell.
pub const SHELL: &str = "clport-sh";
/// The flag with which a program's placeholder calls that.
pub const RUN: &str = "--run-placeholder";
/// Set while CMake configures, when every call of a compiler is a probe.
pub const PROBING: &str = "CLPORT_PROBING";

/// No test of a compiler is longer.
const TRIAL_BYTES: u64 = 500;

/// These write to their last operand, and the next to all of theirs.
const COPIERS: &[&str] = &["cp", "install", "ln", "mv"];
const CHANGERS: &[&str] = &["chmod", "mkdir", "rm", "rmdir", "touch"];
const BINARY_TOOLS: &[&str] = &["ld", "objcopy", "objdump", "nm", "size", "strip"];

pub fn is_watched(name: &Path) -> bool {
    let others = ["git", "sudo"];
    [COPIERS, CHANGERS, BINARY_TOOLS, &others].concat().iter().any(|&watched| name == Path::new(watched))
}

/// The work to do, if this process is a stand-in.
pub fn called() -> Option<impl FnOnce() -> Outcome> {
    let root = PathBuf::from(env::var_os(VARIABLE)?);
    let mut words = env::args_os();
    let program = PathBuf::from(words.next().filter(|program| !Path::new(program).ends_with("clport"))?);
    let words: Vec<_> = words.collect();
    Some(move || {
        let folder = env::current_dir().map_err(Failure::at(Path::new(".")))?;
        StandIn { workspace: Workspace::open(&root)?, program, words, folder }.act()
    })
}

struct StandIn {
    workspace: Workspace,
    program: PathBuf,
    words: Vec<OsString>,
    folder: PathBuf,
}

impl StandIn {
    fn act(self) -> Outcome {
        let name = name_of(&self.program);
        match (&*name, Compiler::at(&self.program)) {
            (_, Some(compiler)) => self.compiler(compiler),
            (SHELL, _) => self.shell(),
            ("git", _) => self.git(),
            ("sudo", _) => Err(Failure::failed("the build calls sudo, which clport does not run for it")),
            (name, _) if BINARY_TOOLS.contains(&name) => self.binary_tool(name),
            (name, _) => self.file_tool(name),
        }
    }

    /// The program that the build meant, with the PATH that the user had.
    fn real(&self) -> Command {
        let named = self.program.strip_prefix(self.workspace.tools()).ok().map(|path| Path::new("/").join(path));
        let plain_name = Compiler::at(&self.program).map(|compiler| compiler.name.into());
        let names = [name_of(&self.program)].into_iter().chain(plain_name);
        let search_path = &self.workspace.search_path;
        let found = names.flat_map(|name| env::split_paths(search_path).map(move |folder| folder.join(&name)));
        let program = named.into_iter().chain(found).find(|path| path.is_file());
        let mut command = Command::new(program.unwrap_or_else(|| name_of(&self.program).into()));
        command.env("PATH", search_path).env_remove(VARIABLE);
        command
    }

    fn shell(self) -> Outcome {
        if let [flag, step, program, arguments @ ..] = &self.words[..]
            && flag == RUN
        {
            return really::run(&self.workspace, &step.to_string_lossy(), Path::new(program), arguments);
        }
        let words =
            self.words.iter().map(|word| OsString::from_vec(redirect::redirect(word.as_bytes(), &self.workspace)));
        hand_over(Command::new(if self.workspace.wants_bash { "bash" } else { "/bin/sh" }).args(words))
    }

    fn compiler(self, compiler: Compiler) -> Outcome {
        if !self.is_probe() {
            let (folder, words) = (self.folder.clone().into(), expanded(&self.folder, &self.words)?);
            let step = Step { compiler: self.program.clone().into(), folder, words, linked: Vec::new() };
            let call = step.call(&self.workspace)?;
            let has_inputs = !call.sources.is_empty() || call.line.linked_files().next().is_some();
            let has_cuda = call.sources.iter().any(|source| source.1 == Language::Cuda);
            // A program that nvcc is to run at once, or text that it is to print, is wanted for what it says.
            let is_question = call.line.dry_run || call.line.runs || call.line.goal == Goal::Preprocessed;
            if !has_cuda && !is_question && self.is_failing_trial(&call) {
                return Err(Failure::quiet(1));
            }
            if (has_inputs || call.line.output.is_some()) && !is_question && (has_cuda || !self.asks_for_text()) {
                return Recorder { workspace: &self.workspace, step, call, name: Step::new_name() }.record();
            }
        }
        if compiler.language != Language::Cuda {
            return hand_over(
                self.real().args(&self.words).arg("-isystem").arg(self.workspace.toolkit().join("include")),
            );
        }
        let clport = env::current_exe().map_err(Failure::at(&self.program))?;
        // CMake links with the g++ that nvcc finds, so PATH keeps the stand-ins.
        hand_over(Command::new(clport).arg0("clport").arg("cc").args(&self.words).env(PROBING, "1"))
    }

    /// A build that writes a few lines and compiles them may be asking whether a flag, a header or a library is there.
    fn is_failing_trial(&self, call: &Call) -> bool {
        let [(source, _)] = &call.sources[..] else { return false };
        let is_small = source.metadata().is_ok_and(|it| it.len() < TRIAL_BYTES);
        let is_own = |item: &Linked| matches!(item, Linked::File(it) | Linked::Folder(it) if it.starts_with(self.workspace.tree()));
        if !is_small
            || self.workspace.original(source).exists()
            || call.line.linked.iter().any(is_own)
            || name_of(&self.program).contains("nvcc")
        {
            return false;
        }
        let mut trial = self.real();
        trial.args(&self.words).arg("-isystem").arg(self.workspace.toolkit().join("include"));
        trial.arg("-L").arg(self.workspace.toolkit().join("lib64")).arg("-o").arg(self.workspace.state("trial"));
        // Fortran's would need the real modules.
        call.sources[0].1 != Language::Fortran && trial.status().is_ok_and(|status| !status.success())
    }

    fn asks_for_text(&self) -> bool {
        self.words.iter().any(|word| ["-S", "-fsyntax-only", "-MG"].iter().any(|flag| word == flag))
    }

    /// Whether the build is trying out the compiler, as `configure` and CMake do.
    fn is_probe(&self) -> bool {
        let is_scratch = |step: &str| ["CMakeTmp", "CMakeScratch", "CompilerId"].iter().any(|it| step.starts_with(it));
        let is_sign = |word: &str| {
            let is_temporary = word.starts_with(&*self.workspace.state("tmp").to_string_lossy());
            let is_test = name_of(Path::new(word)).starts_with("conftest");
            matches!(word, "-" | "/dev/null" | "/dev/stdin" | "c-header" | "c++-header")
                || is_test
                || is_temporary && !self.has_source_in_tree()
        };
        env::var_os(PROBING).is_some()
            || self.folder.iter().any(|step| is_scratch(&step.to_string_lossy()))
            || self.words.iter().any(|word| is_sign(&word.to_string_lossy()))
    }

    /// Whether the call compiles or links something of the project's.
    fn has_source_in_tree(&self) -> bool {
        let paths = self.words.iter().map(|word| normalize(&self.folder.join(word)));
        paths.into_iter().any(|path| {
            Made::at(&path).is_some() || Language::of(&path).is_some() && path.starts_with(self.workspace.tree())
        })
    }

    fn file_tool(self, name: &str) -> Outcome {
        let mut words = self.words.clone();
        let names_folder = |word: &OsString| word == "-t" || name == "install" && word == "-d";
        let writes_all = CHANGERS.contains(&name) || name == "mv" || words.iter().any(names_folder);
        let operands: Vec<_> = words.iter_mut().filter(|word| !word.as_bytes().starts_with(b"-")).collect();
        // `ln -s TARGET` only reads its one operand.
        let read = if writes_all { 0 } else { operands.len().max(2) - 1 };
        for word in operands.into_iter().skip(read) {
            let path = normalize(&self.folder.join(&word));
            let place = self.workspace.writable(&path);
            if place != path {
                let _ = fs::create_dir_all(if path.is_dir() && name != "mkdir" { &place } else { folder_of(&place) });
                *word = place.into();
            }
        }
        words.retain(|word| name != "install" || word != "-s");
        hand_over(self.real().args(words))
    }

    fn binary_tool(self, name: &str) -> Outcome {
        let output = self.words.iter().skip_while(|&word| word != "-o").nth(1);
        let inputs = self.words.iter().filter(|&word| Some(word) != output);
        let made: Vec<_> = inputs.filter_map(|word| Made::at(Path::new(word))).collect();
        let Some(first) = made.first() else { return hand_over(self.real().args(&self.words)) };
        let output = output.or(self.words.last().filter(|&last| name == "objcopy" && *last != first.path));
        let Some(output) = output.map(|path| self.workspace.writable(&normalize(&self.folder.join(path)))) else {
            return Ok(());
        };
        if name != "ld" {
            return fs::copy(&first.path, &output).map(drop).map_err(Failure::at(&output));
        }
        if !self.words.iter().any(|word| word == "-r" || word == "--relocatable") {
            return Err(Failure::failed("the build calls ld itself\nlet a compiler do the linking"));
        }
        let marks: String = made.iter().flat_map(|it| &it.marks).map(|mark| mark.line()).collect();
        fs::write(&output, marks).map_err(Failure::at(&output))
    }

    fn git(self) -> Outcome {
        let questions = ["describe", "log", "rev-list", "rev-parse", "show"];
        let original = self.workspace.original(&self.folder);
        let mut git = self.real();
        if !self.words.first().is_some_and(|word| questions.iter().any(|it| word == it)) || !original.is_dir() {
            // The cache folder may lie in some repository, which is none of the build's business.
            return hand_over(git.args(&self.words).env("GIT_CEILING_DIRECTORIES", self.workspace.root()));
        }
        // To say whether a tree is dirty, git writes its index.
        git.args(self.words.iter().filter(|word| !word.as_bytes().starts_with(b"--dirty"))).current_dir(original);
        if !self.words.iter().any(|word| word == "--show-toplevel") {
            return hand_over(&mut git);
        }
        let output = git.output().map_err(Failure::at(&self.program))?;
        let top = output.status.success().then(|| PathBuf::from(OsString::from_vec(output.stdout)));
        render::output(&self.workspace.place(&top.ok_or(Failure::quiet(128))?).to_string_lossy());
        Ok(())
    }
}

/// Returns only if the program cannot start.
pub fn hand_over(command: &mut Command) -> Outcome {
    let error = command.exec();
    Err(Failure { status: 127, message: Some(format!("{}: {error}", command.get_program().display())) })
}
