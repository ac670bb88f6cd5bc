//! Kernels that are already OpenCL C. The driver gets them as they are, and the parser only their heads.

use super::{c_compiler, no_c_compiler, refused};
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc;
use clport_bindings::opencl::Heads;
use clport_bindings::{Interface, Payload};
use clport_port::embed;
use clport_translate::{Options, module};
use std::fs;
use std::path::Path;
use std::process::Stdio;

/// What every driver that can run the kernels defines, and what their heads may depend on.
const MACROS: &str = "-D__OPENCL_VERSION__=120 -D__OPENCL_C_VERSION__=120 -DCL_VERSION_1_0=100 -DCL_VERSION_1_1=110 \
    -DCL_VERSION_1_2=120 -D__ENDIAN_LITTLE__=1 -Dcl_khr_fp64=1";

pub fn read(
    source: &Path,
    options: &Options,
    installation: &Installation,
    payload: &mut Payload,
) -> Outcome<Interface> {
    let library = installation.runtime().opencl;
    let mut preprocessor = c_compiler(options);
    preprocessor.args("-E -x c -undef -nostdinc -w".split(' ')).args(MACROS.split(' ')).arg("-I").arg(&library);
    let preprocessed = preprocessor.arg(source).stderr(Stdio::inherit()).output().map_err(no_c_compiler)?;
    if !preprocessed.status.success() {
        return Err(Failure::failed(format!("could not preprocess {}", source.display())));
    }

    let heads = Heads::new(&preprocessed.stdout);
    let scratch = nvcc::scratch_folder()?;
    let file = scratch.path().join("heads.cu");
    fs::write(&file, &heads.cuda).map_err(Failure::at(&file))?;
    let name = payload.name.replace(['\n', '\r'], " ");
    let described = clport_translate::describe_heads(&installation.toolchain(), &file, &name);
    let relocated = |problems: Vec<_>| Vec::from_iter(problems.into_iter().map(|it| heads.relocate(it)));
    let (interface, description) = described.map_err(relocated).map_err(refused(source))?;

    let include_folders = options.include_folders.iter().map(|it| super::whole(it)).collect::<Outcome<Vec<_>>>()?;
    let sources =
        embed::Sources { read: &|it| fs::read(it).ok(), include_folders: &include_folders, library: &library };
    let text = embed::program(source, &fs::read(source).map_err(Failure::at(source))?, &options.macros, &sources);
    payload.opencl = module::image(&description, &text);
    Ok(interface)
}
