//! `clport completions` and `clport man`, both made from the definition of the command line.

use crate::failure::{Failure, Outcome};
use crate::render;
use clap::Command;
use clap_complete::Shell;
use std::fs;
use std::path::Path;

pub fn completions(mut command: Command, shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "clport", &mut script);
    render::output(&String::from_utf8_lossy(&script));
    Ok(())
}

pub fn pages(command: Command, folder: &Path) -> Outcome {
    fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder)).map_err(Failure::at(folder))
}
