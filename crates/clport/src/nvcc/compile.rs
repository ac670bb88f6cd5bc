//! Compiles one source to an object file. The object of a CUDA file carries its kernels as text.

use super::host::{self, joined};
use super::invocation::{Dependencies, Invocation, Language, Source};
use super::mirror::Mirror;
use crate::failure::{Failure, Outcome};
use clport_port::paths::{folder_of, normalize};
use clport_port::{Runtime, embed};
use clport_translate::{Options, Role, Translation};
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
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
    let wanted = &call.dependencies;
    let rules_file = wanted.file.clone().unwrap_or_else(|| job.target.with_extension("d"));
    let rules_target = wanted.target.as_deref().unwrap_or(job.target.as_os_str());

    let Some(translation) = &job.translation else {
        let mut command = host::compiler_for(call, job.source.language, &runtime.include, |path| vec![path.to_owned()]);
        if wanted.wanted {
            command
                .args(["-MMD", "-MF"])
                .arg(rules_file)
                .arg("-MT")
                .arg(rules_target)
                .args(wanted.phonies.then_some("-MP"));
        }
        return host::run(call, command.arg("-c").arg(source).arg("-o").arg(&job.object));
    };

    let mirror = Mirror::write(job.scratch.clone(), source, translation, &call.options).map_err(Failure::at(source))?;
    write_kernels(translation, &call.options, runtime, folder_of(&mirror.place(source)))
        .map_err(Failure::at(source))?;
    let places = |path: &Path| vec![mirror.place(path), path.to_owned()];
    let mut command = host::compiler_for(call, Language::Cuda, &runtime.include, places);
    // The last resort for a header that a macro names and that Clang did not read.
    for folder in mirror.files.iter().map(|file| folder_of(file)).collect::<BTreeSet<_>>() {
        command.arg("-idirafter").arg(Path::new(".").join(folder));
    }
    // Debug information then holds nothing that changes from run to run.
    let mut unmirror = joined("-ffile-prefix-map=", &mirror.root);
    unmirror.push("=");
    host::run(call, command.arg(unmirror).arg("-c").arg(mirror.place(source)).arg("-o").arg(&job.object))?;

    if wanted.wanted {
        fs::write(&rules_file, rules(rules_target, &mirror.files, wanted)).map_err(Failure::at(&rules_file))?;
    }
    Ok(())
}

/// Writes `NAME.cl.h` beside the mirrored source.
fn write_kernels(translation: &Translation, options: &Options, runtime: &Runtime, folder: &Path) -> io::Result<()> {
    let Some(kernels) = translation.files.iter().find(|file| file.role == Role::Kernels) else { return Ok(()) };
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
    let mut name = kernels.path.file_name().unwrap_or_default().to_owned();
    name.push(".h");
    fs::write(folder.join(name), embed::header(&kernels.path, &kernels.bytes, &options.macros, &sources))
}

/// The host compiler's own rules would name the mirror. The first of `files` is the source.
fn rules(target: &OsStr, files: &[PathBuf], wanted: &Dependencies) -> Vec<u8> {
    let escaped = |path: &PathBuf| -> Vec<u8> {
        let bytes = path.as_os_str().as_encoded_bytes().iter();
        bytes
            .flat_map(|&byte| match byte {
                b' ' | b'#' => vec![b'\\', byte],
                b'$' => vec![b'$', b'$'],
                _ => vec![byte],
            })
            .collect()
    };
    let mut text = [target.as_encoded_bytes(), b":"].concat();
    files.iter().for_each(|file| text.extend([b" \\\n ", &*escaped(file)].concat()));
    text.push(b'\n');
    if wanted.phonies {
        files.iter().skip(1).for_each(|file| text.extend([&*escaped(file), b":\n"].concat()));
    }
    text
}
