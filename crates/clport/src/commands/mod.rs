//! The command line of `clport`. Each command has a file of its own.

mod bench;
pub mod devices;
mod explain;
mod kernels;
mod manual;
mod offload;
mod report;
pub mod run;
mod selftest;
mod translate;

use crate::failure::Outcome;
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::path::PathBuf;

/// Translates CUDA programs to OpenCL
#[derive(Parser)]
#[command(
    name = "clport",
    version,
    after_help = "Exit status: 0 done, 1 could not translate or build, 2 a wrong call."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Translate, build and run a program
    Run(run::Arguments),
    /// Write a port: a source tree that builds with CMake and needs neither clport nor CUDA
    Translate(translate::Arguments),
    /// Say what translates, what does not and why, and what the kernels need of a device
    Report(report::Arguments),
    /// Write a C header or a Java class that calls a file's kernels, on OpenCL or CUDA
    Kernels(kernels::Arguments),
    /// Write a C or Java program whose marked loops run on the GPU
    Offload(offload::Arguments),
    /// Compile and link as nvcc does; the same as clport-nvcc
    Cc {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// List the OpenCL devices that programs can use
    Devices,
    /// Run small programs on the device, and say which features work there
    Selftest(selftest::Arguments),
    /// Time programs beside the builds of NVIDIA's nvcc, or any pair of commands, and compare their results
    Bench(bench::Arguments),
    /// Serve an editor, through the Language Server Protocol on standard input and output
    Lsp {
        /// Some editors pass this, and it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Explain a diagnostic, or list them all
    Explain(explain::Arguments),
    /// Print a script with which a shell completes clport's commands and options
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages of clport and its commands
    Man {
        /// The folder to write them in, such as ~/.local/share/man/man1
        #[arg(short, value_name = "DIR")]
        output: PathBuf,
    },
}

impl Cli {
    pub fn run(self) -> Outcome {
        match self.command {
            Command::Run(arguments) => run::run(arguments),
            Command::Translate(arguments) => translate::run(arguments),
            Command::Report(arguments) => report::run(arguments),
            Command::Kernels(arguments) => kernels::run(arguments),
            Command::Offload(arguments) => offload::run(arguments),
            Command::Lsp { .. } => crate::lsp::run(),
            Command::Cc { arguments } => crate::nvcc::main(&arguments),
            Command::Bench(arguments) => bench::run(&arguments),
            Command::Devices => devices::run(),
            Command::Selftest(arguments) => selftest::run(&arguments),
            Command::Explain(arguments) => explain::run(&arguments),
            Command::Completions { shell } => manual::completions(Self::command(), shell),
            Command::Man { output } => manual::pages(Self::command(), &output),
        }
    }
}
