//! `swan` and `swan-oclcc`, which a build that was written for Swan calls.

use crate::callable::{Callable, Nvcc};
use crate::commands::devices;
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc::host::joined;
use clap::Parser;
use clport_bindings::c::Style;
use clport_port::paths::folder_of;
use std::ffi::OsString;
use std::fs;
use std::path::{self, PathBuf};

/// Writes a header through which C calls the kernels of a file, as Swan did
#[derive(Parser)]
#[command(name = "swan", version)]
struct Swan {
    /// The input is CUDA, and the program is for OpenCL
    #[arg(long, group = "target")]
    opencl: bool,
    /// The input is CUDA, and nvcc compiles it now if there is one; the default
    #[arg(long, group = "target")]
    cuda: bool,
    /// The input is OpenCL C
    #[arg(long, group = "target")]
    opencl_direct: bool,
    #[arg(value_name = "OUT.kh")]
    output: PathBuf,
    #[arg(value_name = "IN.cu")]
    input: PathBuf,
    /// Flags of nvcc's, such as -D and -I
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    flags: Vec<OsString>,
}

pub fn main() -> Outcome {
    let call = Swan::parse();
    let nvcc = if call.opencl { Nvcc::None } else { Nvcc::OnPath };
    let callable = Callable::read(&call.input, call.opencl_direct, &call.flags, &nvcc)?;
    callable.write_header(&call.output, Style::Swan)
}

/// Builds OpenCL C for a device, shows the driver's messages, and writes the binary
#[derive(Parser)]
#[command(name = "swan-oclcc", version)]
struct Oclcc {
    /// Build for the first GPU, and not for the device that programs use
    #[arg(long, group = "kind")]
    gpu: bool,
    /// Build for the first CPU
    #[arg(long, group = "kind")]
    cpu: bool,
    #[arg(value_name = "OUT.bin")]
    output: PathBuf,
    #[arg(value_name = "IN.cl")]
    input: PathBuf,
    /// Options for the driver's compiler
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    options: Vec<OsString>,
}

pub fn oclcc_main() -> Outcome {
    let call = Oclcc::parse();
    fs::read(&call.input).map_err(Failure::at(&call.input))?;
    crate::callable::require_other_file(&call.input, &call.output)?;
    let installation = Installation::find()?;
    let beside = path::absolute(&call.input).map_err(Failure::at(&call.input))?;
    // No way to quote an option works on every driver.
    let folders = [folder_of(&beside).to_owned(), installation.runtime().opencl];
    let folders = folders.iter().filter(|it| !it.to_string_lossy().contains([' ', '"'])).map(|it| joined("-I", it));
    let options = Vec::from_iter(folders.chain(call.options)).join(" ".as_ref());
    let kind = [(call.gpu, "--gpu"), (call.cpu, "--cpu")].into_iter().filter(|it| it.0).map(|it| it.1.into());
    let arguments = [call.output.into(), call.input.into(), options].into_iter().chain(kind);
    devices::run_tool(&installation.tool("clport-oclcc"), &Vec::from_iter(arguments))
}
