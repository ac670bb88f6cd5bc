//! Builds a program in earnest when the build runs its placeholder, as it does with a tool that generates source.

use super::stand_in::hand_over;
use super::{Workspace, copy, targets};
use crate::failure::{Failure, Outcome};
use crate::nvcc::host::{cannot_start, joined};
use crate::project::{Described, name_of, plain};
use clport_port::description::{Language, Linked};
use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn run(workspace: &Workspace, step: &str, placeholder: &Path, arguments: &[OsString]) -> Outcome {
    let program = workspace.state(step).join("program");
    if !program.exists() {
        let described = targets::describe_one(workspace, step)?;
        // Most likely it is the program itself, under test. It might run for hours, or need a GPU.
        if described.compilations.iter().any(|it| it.language == Language::Cuda) {
            workspace.note(&format!(
                "the build runs {}, which holds CUDA, and clport has not run it\n\
                 if it generates source, run it yourself first; if not, name a goal without it with --goal",
                name_of(placeholder)
            ));
            return Ok(());
        }
        build(&described, workspace, &program)?;
    }
    hand_over(Command::new(program).arg0(placeholder).args(arguments))
}

/// The program is the last target, and the others are its libraries.
fn build(described: &Described, workspace: &Workspace, program: &Path) -> Outcome {
    let folder = program.with_file_name("");
    fs::create_dir_all(&folder).map_err(Failure::at(&folder))?;
    let run = |command: &mut Command| {
        let status = command.current_dir(&folder).env("PATH", &workspace.search_path).status();
        status.map_err(cannot_start(command))?.success().then_some(()).ok_or(Failure::quiet(1))
    };
    copy::add_headers(&described.compilations, workspace, &|_, bytes| bytes);
    let object = |index: &usize| PathBuf::from(format!("{index}.o"));
    for (index, compilation) in described.compilations.iter().enumerate() {
        let mut compiler = plain::compiler(compilation, &workspace.toolkit().join("include"));
        run(compiler.arg("-c").arg(&compilation.source).arg("-o").arg(object(&index)))?;
    }
    let Some((target, libraries)) = described.targets.split_last() else { return Ok(()) };
    run(Command::new("ar").args(["qcs", "own.a"]).args(libraries.iter().flat_map(|it| &it.objects).map(object)))?;

    let mut linker = Command::new(if target.mpi { "mpicxx" } else { "g++" });
    linker.args(target.objects.iter().map(object)).args(["own.a", "-pthread", "-ldl", "-o"]).arg(program);
    linker.args(described.left_out.iter().filter(|flag| flag.starts_with("-L")));
    for item in described.targets.iter().flat_map(|target| &target.linked) {
        if let Linked::Library(name) = item {
            linker.arg(joined("-l", name));
        }
    }
    let has_fortran = described.compilations.iter().any(|it| it.language == Language::Fortran);
    run(linker.args(target.openmp.then_some("-fopenmp")).args(has_fortran.then_some("-lgfortran")))
}
