//! The front doors of clport: the commands `clport` and `clport-nvcc`, and those that stand in for CU2CL's and
//! Swan's. No other crate prints.

mod cache;
mod callable;
mod commands;
mod cu2cl;
mod failure;
pub mod fuzzing;
mod inputs;
mod installation;
mod loader;
mod lsp;
mod nvcc;
mod offload;
pub mod outputs;
mod progress;
mod project;
mod render;
mod swan;
mod translation;
mod whole_files;

use clap::Parser;
use failure::Outcome;
use std::panic::{self, UnwindSafe};
use std::process::ExitCode;

pub fn main() -> ExitCode {
    if let Some(work) = project::learn::stand_in::called() {
        return finish(work);
    }
    let mut arguments = std::env::args_os().skip(1);
    // nvcc's flags must reach it untouched, `--help` and `--` included.
    if arguments.next().is_some_and(|command| command == "cc") {
        let arguments: Vec<_> = arguments.collect();
        return finish(|| nvcc::main(&arguments));
    }
    finish(|| commands::Cli::parse().run())
}

pub fn nvcc_main() -> ExitCode {
    finish(|| nvcc::main(&std::env::args_os().skip(1).collect::<Vec<_>>()))
}

pub fn cu2cl_main() -> ExitCode {
    finish(cu2cl::main)
}

pub fn swan_main() -> ExitCode {
    finish(swan::main)
}

pub fn oclcc_main() -> ExitCode {
    finish(swan::oclcc_main)
}

fn finish(command: impl FnOnce() -> Outcome + UnwindSafe) -> ExitCode {
    match panic::catch_unwind(command) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(failure)) => failure.report(),
        Err(_) => {
            failure::Failure::failed("clport has met a bug of its own\nplease report it, with the input").report()
        }
    }
}
