//! `cu2cl-tool`: CU2CL's command line, and the files that its users' builds expect.

use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::project::call::Call;
use crate::render;
use crate::translation::shown;
use crate::whole_files;
use clap::{ArgAction, Parser, builder::BoolishValueParser};
use clport_port::cu2cl::{self, Order};
use clport_port::paths::{normalize, relative};
use clport_translate::Options;
use clport_translate::project::{self, Job, Request, Surroundings};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Translates the sources of one CUDA program to OpenCL, under the file names that CU2CL uses
#[derive(Parser)]
#[command(name = "cu2cl-tool", version)]
struct Arguments {
    /// All sources that are linked together. Each is read as CUDA.
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Put a comment above each line that stays on clport's helpers
    #[arg(long, default_value = "true", default_missing_value = "true", value_name = "BOOL")]
    #[arg(num_args = 0..=1, require_equals = true, action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    inline_comments: bool,
    /// More options for clBuildProgram
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true, value_name = "OPTIONS")]
    cl_extra_args: String,
    /// Write "knl" for "kernel" in the names of OpenCL files
    #[arg(long, default_value = "false", default_missing_value = "true", value_name = "BOOL")]
    #[arg(num_args = 0..=1, require_equals = true, action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    rename_kernel_files: bool,
    /// Changes nothing: GCC's headers are always found
    #[arg(long, default_value = "false", default_missing_value = "true", value_name = "BOOL")]
    #[arg(num_args = 0..=1, require_equals = true, action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    import_gcc_paths: bool,
    /// The compiler's flags, of which -D, -U, -I, -isystem, -include and -std count
    #[arg(last = true, value_name = "FLAG")]
    flags: Vec<OsString>,
}

pub fn main() -> Outcome {
    let arguments = Arguments::parse_from(with_two_dashes(env::args_os().collect()));
    let current = env::current_dir().map_err(Failure::at(Path::new(".")))?;
    let (installation, options) = (Installation::find()?, options(&arguments.flags, &current)?);
    let mut sources = BTreeSet::new();
    for source in &arguments.sources {
        let unreadable = |error| Failure::wrong_call(format!("cannot read {}: {error}", source.display()));
        fs::read(source).map_err(unreadable)?;
        sources.insert(normalize(&current.join(source)));
    }
    let note = arguments.inline_comments.then(|| "CU2CL Note -- ".into());
    let request = Request {
        jobs: sources.into_iter().map(|source| Job { source, options: options.clone() }).collect(),
        opencl: Some(Surroundings { note, ..Surroundings::default() }),
        ..Request::default()
    };
    let translated = shown(project::translate(&installation.toolchain(), &request, &|_| {}))?;
    let order = Order {
        folder: &current,
        include_folders: &options.include_folders,
        macros: &options.macros,
        build_options: &arguments.cl_extra_args,
        renames: arguments.rename_kernel_files,
    };
    for (path, bytes) in cu2cl::files(translated.sources, &order, &installation.runtime())? {
        whole_files::write(&path, bytes)?;
        render::status(&format!("Wrote {}", relative(&path, &current).display()));
    }
    Ok(())
}

/// LLVM's tools take a long option after one dash too.
fn with_two_dashes(mut words: Vec<OsString>) -> Vec<OsString> {
    let names =
        ["-inline-comments", "-cl-extra-args", "-rename-kernel-files", "-import-gcc-paths", "-help", "-version"];
    for word in words.iter_mut().take_while(|word| **word != "--") {
        if names.iter().any(|name| word.as_encoded_bytes().split(|it| *it == b'=').next() == Some(name.as_bytes())) {
            *word = ["-".as_ref(), word.as_os_str()].into_iter().collect();
        }
    }
    words
}

/// The flags are Clang's, and the others among them do not bear on what a source means.
fn options(flags: &[OsString], current: &Path) -> Outcome<Options> {
    let (mut kept, mut rest) = (Vec::new(), flags.iter());
    while let Some(word) = rest.next() {
        let names = ["-D", "-U", "-I", "-isystem", "-include", "-std="];
        let Some(name) = names.iter().find(|name| word.as_encoded_bytes().starts_with(name.as_bytes())) else {
            continue;
        };
        let value = match &word.to_string_lossy()[name.len()..] {
            "" => rest.next().ok_or_else(|| Failure::wrong_call(format!("{name} needs a value")))?.clone(),
            value => value.into(),
        };
        // To nvcc a comma parts two values.
        match *name {
            "-D" | "-U" => kept.push(format!("{name}{}", value.to_string_lossy().replace(',', "\\,")).into()),
            "-std=" if !value.to_string_lossy().ends_with("++20") => {}
            "-std=" => kept.push("-std=c++20".into()),
            _ => kept.extend([OsString::from(name), value]),
        }
    }
    Ok(Call::of_nvcc(current, &kept)?.line.options)
}
