//! The kernels for the CUDA back end: their source in one text, for NVRTC, and its PTX if there is an nvcc.

use crate::failure::{Failure, Outcome};
use crate::{nvcc, render};
use clport_bindings::{Payload, cuda};
use clport_port::embed;
use clport_translate::{Callable, Options};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const REFERENCES: &[u8] = include_bytes!("../../../../runtime/kernels/references.cuh");

/// CUDA 13 knows no older one.
const OLDEST_ARCHITECTURE: u32 = 750;

pub enum Nvcc {
    None,
    OnPath,
    Given(PathBuf),
}

pub fn add(source: &Path, read: &Callable, options: &Options, nvcc: &Nvcc, payload: &mut Payload) -> Outcome {
    let file = |path: &Path| read.cuda.files.get(path).cloned().or_else(|| fs::read(path).ok());
    let include_folders = options.include_folders.iter().map(|it| super::whole(it)).collect::<Outcome<Vec<_>>>()?;
    let sources = embed::Sources { read: &file, include_folders: &include_folders, library: Path::new("/dev/null") };
    let mut text = Vec::new();
    for forced in &options.forced_includes {
        let path = super::whole(forced).ok().filter(|it| it.is_file()).unwrap_or_else(|| forced.clone());
        text.extend([b"#include \"", path.as_os_str().as_encoded_bytes(), b"\"\n#line 1\n"].concat());
    }
    text.extend(file(source).unwrap_or_default());
    let preface = if read.cuda.has_references { REFERENCES } else { b"" };
    payload.cuda = [preface, &embed::program(source, &text, &options.macros, &sources)].concat();

    let flags = [(options.fast_math, "--use_fast_math"), (options.unfused, "--fmad=false")];
    payload.nvrtc_options = vec![format!("--std=c++{}", options.standard.unwrap_or(17))];
    payload.nvrtc_options.extend(flags.iter().filter(|it| it.0).map(|it| it.1.into()));

    let program = match nvcc {
        Nvcc::None => None,
        Nvcc::OnPath => nvcc::nvidias_on_path(),
        Nvcc::Given(program) => Some(program.clone()),
    };
    let Some(program) = program else { return Ok(()) };
    match (compile(&program, read, options, payload), nvcc) {
        (Ok(ptx), _) => payload.ptx = ptx,
        (Err(failure), Nvcc::Given(_)) => return Err(failure),
        (Err(failure), _) => render::warning(&format!(
            "{}\nthe CUDA back end will use NVRTC; pass --no-nvcc to leave nvcc out",
            failure.message.unwrap_or_default()
        )),
    }
    Ok(())
}

fn compile(program: &Path, read: &Callable, options: &Options, payload: &Payload) -> Outcome<Vec<u8>> {
    let scratch = nvcc::scratch_folder()?;
    let (source, output) = (scratch.path().join("kernels.cu"), scratch.path().join("kernels.ptx"));
    fs::write(&source, &payload.cuda).map_err(Failure::at(&source))?;
    let mut command = Command::new(program);
    command.args(["-ptx", "-w", "--expt-relaxed-constexpr", "--extended-lambda"]).args(&payload.nvrtc_options);
    let architecture = options.architecture.filter(|it| *it >= OLDEST_ARCHITECTURE);
    command.args(architecture.map(|it| format!("-arch=compute_{}", it / 10)));
    command.args(options.system_folders.iter().flat_map(|it| [Path::new("-isystem"), it]));
    let status = command.arg(&source).arg("-o").arg(&output).stdin(Stdio::null()).status();
    if !status.map_err(Failure::at(program))?.success() {
        return Err(Failure::failed(format!("{} could not compile {}", program.display(), payload.name)));
    }
    let ptx = fs::read(&output).map_err(Failure::at(&output))?;
    match cuda::missing_from(&ptx, &read.interface).first() {
        None => Ok(ptx),
        Some(name) => Err(Failure::failed(format!(
            "the output of {} has no single name for `{name}`\nif that is static, give it external linkage",
            program.display()
        ))),
    }
}
