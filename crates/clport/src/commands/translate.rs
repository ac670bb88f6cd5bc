//! `clport translate`: writes a port of one program or library.

use super::plain_files;
use crate::failure::{Failure, Outcome};
use crate::inputs::Inputs;
use crate::installation::Installation;
use crate::nvcc::invocation::{Goal, Invocation, Language, Linked, OLDEST_STANDARD};
use crate::render;
use crate::translation::{in_parallel, shown};
use clport_port::paths::normalize;
use clport_port::{Build, Port};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// The folder to write: a new or empty one, or a port, whose edits are kept
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How the port's host code reaches the device
    #[arg(long, value_enum, default_value_t = Host::Cuda)]
    host: Host,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Host {
    /// Through the CUDA calls that it has now, which the port's runtime carries out
    Cuda,
    #[value(hide = true)]
    Opencl,
}

pub fn run(arguments: Arguments) -> Outcome {
    if arguments.host == Host::Opencl {
        return Err(Failure::wrong_call(
            "--host opencl is not available\nuse --host cuda, whose ports need only OpenCL too",
        ));
    }
    clport_port::check_destination(&arguments.output)?;
    let current = std::env::current_dir().map_err(Failure::at(Path::new(".")))?;
    let installation = Installation::find()?;
    let runtime = installation.runtime();
    let project = arguments.inputs.read(&installation)?;
    let call = &project.call;

    // Both run before either's failure is passed on, so that one run shows every error.
    let plain: Vec<_> = call.sources.iter().filter(|source| source.language != Language::Cuda).collect();
    let plain = in_parallel(&plain, |source| plain_files::gather(source, call, &runtime.include, &current));
    let translations = shown(project.translate(&installation))?.sources;
    let plain = plain.into_iter().collect::<Outcome<Vec<_>>>()?.concat();

    let port = Port::new(translations, plain, &build(call, &current), &runtime)?;
    let written = port.write(&arguments.output)?;
    written.notes().iter().for_each(|note| render::status(note));
    written.without_conflicts()?;
    let folder = arguments.output.to_string_lossy();
    let folder = shlex::try_quote(&folder).unwrap_or_default();
    render::status(&format!(
        "Wrote the port of {}. To build it:\n    cd {folder} && cmake -B build && cmake --build build",
        port.name
    ));
    Ok(())
}

/// The flags that the port's build repeats. It holds no path outside itself, so flags with paths are left out.
fn build(call: &Invocation, current: &Path) -> Build {
    let absolute = |path: &PathBuf| normalize(&current.join(path));
    let options = &call.options;
    let found = |file: &PathBuf| {
        let in_folders = options.include_folders.iter().map(|folder| folder.join(file));
        [file.clone()].into_iter().chain(in_folders).find(|path| path.is_file())
    };
    let named_output = call.output.as_deref().filter(|_| call.goal != Goal::Objects).and_then(Path::file_name);
    let mut build = Build {
        name: named_output.map(|name| name.to_string_lossy().into_owned()),
        shared: call.shared,
        macros: options.macros.clone(),
        include_folders: options.include_folders.iter().map(absolute).collect(),
        forced_includes: options.forced_includes.iter().filter_map(found).map(|path| absolute(&path)).collect(),
        standard: options.standard.unwrap_or(OLDEST_STANDARD),
        openmp: options.openmp,
        ..Build::default()
    };

    let mut left_out: Vec<_> =
        options.system_folders.iter().map(|folder| format!("-isystem {}", folder.display())).collect();
    // These are the system's, as in `-include cstdint`.
    for file in options.forced_includes.iter().filter(|file| found(file).is_none()) {
        build.compile_flags.extend(["-include".into(), file.to_string_lossy().into_owned()]);
    }
    for flag in call.host_flags.iter().map(|flag| flag.to_string_lossy().into_owned()) {
        if flag.contains('/') {
            left_out.push(flag);
        } else if !is_cmakes_to_choose(&flag) {
            build.link_flags.extend(matters_to_linking(&flag).then(|| flag.clone()));
            build.compile_flags.push(flag);
        }
    }
    let mut linker_flags = Vec::new();
    for item in &call.linked {
        match item {
            Linked::Library(name) => build.libraries.push(name.to_string_lossy().into_owned()),
            // A folder that is not there, or that is CUDA's, gave the build nothing that the port needs.
            Linked::Folder(path) if !path.is_dir() || path.join("libcudart.so").exists() => {}
            Linked::Folder(path) | Linked::File(path) => left_out.push(format!("-L{}", path.display())),
            Linked::Flag(flag) => linker_flags.push(flag.to_string_lossy().trim_start_matches("-Wl,").to_owned()),
        }
    }
    for group in linker_flags.chunk_by(|_, next| !next.starts_with('-')) {
        let flag = format!("-Wl,{}", group.join(","));
        if flag.contains('/') { left_out.push(flag) } else { build.link_flags.push(flag) }
    }
    if !left_out.is_empty() {
        render::warning(&format!(
            "the port's build leaves out flags that name files outside it: {}\n\
             where they are needed, give them to CMake in CXXFLAGS or LDFLAGS",
            left_out.join(" ")
        ));
    }
    build
}

fn is_cmakes_to_choose(flag: &str) -> bool {
    matches!(flag, "-g" | "-pthread" | "-m64") || flag.starts_with("-O") || flag.starts_with("-fopenmp")
}

fn matters_to_linking(flag: &str) -> bool {
    ["-fsanitize", "-flto", "-pg", "--coverage", "-static", "-rdynamic"].iter().any(|start| flag.starts_with(start))
}
