//! Compiles one source to an object file. The object of a CUDA file carries its kernels as text.

use super::host::{self, joined};
use super::invocation::{Goal, Invocation, Language, Source};
use super::mirror::Mirror;
use super::{carried, rules};
use crate::failure::{Failure, Outcome};
use crate::whole_files;
use clport_port::paths::{folder_of, normalize};
use clport_port::{Runtime, embed};
use clport_translate::{File, Options, Role, Translation};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

pub struct Job<'a> {
    pub source: &'a Source,
    /// For a CUDA source.
    pub translation: Option<Translation>,
    pub object: PathBuf,
    /// What the rules of a dependency file are for.
    pub target: PathBuf,
    /// A temporary folder of its own, not made yet.
    pub scratch: PathBuf,
}

pub fn compile(job: &Job, call: &Invocation, runtime: &Runtime) -> Outcome {
    let source = &job.source.path;
    fs::create_dir(&job.scratch).map_err(Failure::at(&job.scratch))?;
    let (mut command, mirror) = match &job.translation {
        Some(translation) => {
            let (command, mirror) = prepare(job, translation, call, runtime).map_err(Failure::at(source))?;
            (command, Some(mirror))
        }
        None => (host::compiler_for(call, job.source.language, &runtime.include, |path| vec![path.to_owned()]), None),
    };
    let listing = job.scratch.join("rules");
    if call.dependencies.wanted {
        rules::request(&mut command, call, &listing);
    }
    command.arg(if call.goal == Goal::HostSource { "-E" } else { "-c" });
    command.arg(mirror.as_ref().map_or_else(|| source.clone(), |mirror| mirror.place(source)));
    host::run(call, command.arg("-o").arg(&job.object))?;

    if call.dependencies.wanted && !call.dry_run {
        // The mirror knows the user's files on both sides of every `#if`, and the compiler knows the system's.
        let mut files = mirror.map(|mirror| mirror.files).unwrap_or_default();
        files.extend(rules::read(&listing)?.into_iter().filter(|file| !file.starts_with(&job.scratch)));
        let rules_file = call.dependencies.file.clone().unwrap_or_else(|| job.target.with_extension("d"));
        whole_files::write(&rules_file, rules::text(call, &job.target, &files))?;
    }
    Ok(())
}

/// Writes out a translation, and gives the compiler that reads it in place of the user's files.
fn prepare(
    job: &Job,
    translation: &Translation,
    call: &Invocation,
    runtime: &Runtime,
) -> io::Result<(Command, Mirror)> {
    let source = &job.source.path;
    let mirror = Mirror::write(job.scratch.join("mirror"), source, translation, &call.options)?;
    write_kernels(translation, &call.options, runtime, folder_of(&mirror.place(source)))?;
    let places = |path: &Path| vec![mirror.place(path), path.to_owned()];
    let mut command = host::compiler_for(call, Language::Cuda, &runtime.include, places);
    // The last resort for a header that a macro names and that Clang did not read.
    for folder in mirror.files.iter().map(|file| folder_of(file)).collect::<BTreeSet<_>>() {
        command.arg("-idirafter").arg(Path::new(".").join(folder));
    }
    // Debug information then holds nothing that changes from run to run.
    let mut unmirror = joined("-ffile-prefix-map=", &mirror.root);
    unmirror.push("=");
    command.arg(unmirror);
    if let Some(part) = &translation.carried {
        carried::attach(&mut command, &carried::part_record(part), &job.scratch)?;
    }
    Ok((command, mirror))
}

/// Writes `NAME.cl.h` beside the mirrored source.
pub fn write_kernels(translation: &Translation, options: &Options, runtime: &Runtime, folder: &Path) -> io::Result<()> {
    let written = with_sources(translation, options, runtime, |kernels, sources| {
        let mut name = kernels.path.file_name().unwrap_or_default().to_owned();
        name.push(".h");
        fs::write(folder.join(name), embed::header(&kernels.path, &kernels.bytes, &options.macros, sources))
    });
    written?.unwrap_or(Ok(()))
}

/// Lends the OpenCL program of a translation, if it has one, and the way to the files that it includes.
pub fn with_sources<T>(
    translation: &Translation,
    options: &Options,
    runtime: &Runtime,
    work: impl FnOnce(&File, &embed::Sources) -> T,
) -> io::Result<Option<T>> {
    let Some(kernels) = translation.files.iter().find(|file| file.role == Role::Kernels) else { return Ok(None) };
    let read = |path: &Path| {
        let named = translation.files.iter().filter(|file| file.path == path);
        match named.max_by_key(|file| file.role == Role::KernelHeader) {
            Some(file) => Some(file.bytes.clone()),
            None => fs::read(path).ok(),
        }
    };
    let current = env::current_dir()?;
    let include_folders: Vec<_> = options.include_folders.iter().map(|path| normalize(&current.join(path))).collect();
    let sources = embed::Sources { read: &read, include_folders: &include_folders, library: &runtime.opencl };
    Ok(Some(work(kernels, &sources)))
}
