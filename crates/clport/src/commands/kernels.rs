//! `clport kernels`: writes the header or the class through which C or Java calls a file's kernels.

use crate::callable::{Callable, Nvcc};
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc::host::joined;
use crate::render;
use clport_bindings::{c::Style, java};
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    C,
    Java,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The kernels: CUDA, or OpenCL C if the name ends in .cl
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The header, or for Java NAME.java
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The language that calls the kernels [default: java if the output is a .java file, else c]
    #[arg(long)]
    lang: Option<Language>,
    /// What the header's names start with [default: the output's name]
    #[arg(long, value_name = "NAME")]
    prefix: Option<String>,
    /// The package of the Java class
    #[arg(long, value_name = "NAME", conflicts_with = "prefix")]
    package: Option<String>,
    /// NVIDIA's compiler, for the CUDA back end [default: the one on PATH, if any]
    #[arg(long, value_name = "PROGRAM")]
    nvcc: Option<PathBuf>,
    /// Leave the CUDA back end's kernels to NVRTC
    #[arg(long, conflicts_with = "nvcc")]
    no_nvcc: bool,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    macros: Vec<OsString>,
    /// Look for headers in a folder
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<OsString>,
    /// Any other flags of nvcc
    #[arg(last = true, value_name = "FLAG")]
    flags: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { input, output, prefix, package, .. } = &arguments;
    let is_java = arguments.lang.map_or(output.extension().is_some_and(|it| it == "java"), |it| it == Language::Java);
    let stem = output.file_stem().unwrap_or_default().to_string_lossy();
    if if is_java { prefix.is_some() } else { package.is_some() } {
        return Err(Failure::wrong_call("--prefix is for C, and --package for Java"));
    }
    let mut names = package.iter().flat_map(|it| it.split('.')).chain([&*stem]);
    if let Some(wrong) = names.find(|it| is_java && !java::is_name(it)) {
        return Err(Failure::wrong_call(format!(
            "`{wrong}` cannot name a Java class or package\nthe class is named after the output, as in -o Kernels.java"
        )));
    }

    let macros = arguments.macros.iter().map(|it| joined("-D", it));
    let folders = arguments.include_folders.iter().map(|it| joined("-I", it));
    let flags = Vec::from_iter(macros.chain(folders).chain(arguments.flags.iter().cloned()));
    let nvcc = arguments.nvcc.clone().map_or(if arguments.no_nvcc { Nvcc::None } else { Nvcc::OnPath }, Nvcc::Given);
    let callable = Callable::read(input, input.extension().is_some_and(|it| it == "cl"), &flags, &nvcc)?;
    if !is_java {
        return callable.write_header(output, Style::Clport(prefix.as_deref().unwrap_or(&stem)));
    }
    if !Installation::find()?.jar().is_file() {
        render::warning("this clport has no clport.jar, which the class needs\ninstall a JDK, and build clport again");
    }
    callable.write_class(output, package.as_deref(), &stem)
}
