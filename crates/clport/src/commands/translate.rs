//! `clport translate`: writes a port of one program or library.

use super::plain_files;
use super::run::as_operand;
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc::invocation::{Goal, Invocation, Language, Linked, OLDEST_STANDARD};
use crate::translation::{in_parallel, translate_all};
use crate::{nvcc, render};
use clport_port::paths::normalize;
use clport_port::{Build, Port};
use clport_translate::Purpose;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .cu files of one program, and any .c and .cpp files of it
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The folder to write: a new or empty one, or a port that has no edits
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How the port's host code reaches the device
    #[arg(long, value_enum, default_value_t = Host::Cuda)]
    host: Host,
    /// The flags that nvcc builds the program with
    #[arg(last = true, value_name = "NVCC FLAG")]
    flags: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Host {
    /// Through the CUDA calls that it has now, which the port's runtime carries out
    Cuda,
    #[value(hide = true)]
    Opencl,
}

pub fn run(arguments: Arguments) -> Outcome {
    let call = invocation(&arguments)?;
    clport_port::check_destination(&arguments.output)?;
    let current = std::env::current_dir().map_err(Failure::at(Path::new(".")))?;
    let installation = Installation::find()?;
    let runtime = installation.runtime();

    // Both run before either's failure is passed on, so that one run shows every error.
    let plain: Vec<_> = call.sources.iter().filter(|source| source.language != Language::Cuda).collect();
    let plain = in_parallel(&plain, |source| plain_files::gather(source, &call, &runtime.include, &current));
    let translations = translate_all(&installation, &call.cuda_sources(), &call.options, Purpose::Port)?;
    let plain = plain.into_iter().collect::<Outcome<Vec<_>>>()?.concat();

    let port = Port::new(translations, plain, &build(&call, &current), &runtime)?;
    port.write(&arguments.output)?;
    let folder = arguments.output.to_string_lossy();
    let folder = shlex::try_quote(&folder).unwrap_or_default();
    render::status(&format!(
        "Wrote the port of {}. To build it:\n    cd {folder} && cmake -B build && cmake --build build",
        port.name
    ));
    Ok(())
}

fn invocation(arguments: &Arguments) -> Outcome<Invocation> {
    if arguments.host == Host::Opencl {
        return Err(Failure::wrong_call(
            "--host opencl is not available\nuse --host cuda, whose ports need only OpenCL too",
        ));
    }
    if let Some(folder) = arguments.inputs.iter().find(|input| input.is_dir()) {
        return Err(Failure::wrong_call(format!(
            "{} is a folder, and translating a folder is not available\nname the program's source files, and its flags after --",
            folder.display()
        )));
    }
    let inputs = arguments.inputs.iter().map(|path| as_operand(path));
    let mut call = nvcc::parse(&inputs.chain(arguments.flags.iter().cloned()).collect::<Vec<_>>())?;
    call.check_inputs()?;
    if let Some(binary) = call.linked_files().next() {
        let help = "name its sources, or add it to the port's CMakeLists.txt afterwards";
        return Err(Failure::wrong_call(format!(
            "{} is already compiled, and a port holds only source\n{help}",
            binary.display()
        )));
    }
    if matches!(call.goal, Goal::Help | Goal::Version) {
        return Err(Failure::wrong_call("--help and --version are not flags of a build\nsee `clport-nvcc --help`"));
    }
    let mut named = BTreeSet::new();
    call.sources.retain(|source| named.insert(source.path.canonicalize().unwrap_or_default()));
    Ok(call)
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
