//! Runs the two sides of a pair in turns: once with empty caches of compiled kernels, and then with those filled.

use super::figures::{Row, Times};
use crate::failure::{Failure, Outcome};
use crate::nvcc;
use crate::outputs::first_difference;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// Where clport, NVIDIA's driver and PoCL keep what they compile.
const CACHES: [&str; 3] = ["CLPORT_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR"];

pub struct Pair {
    pub name: String,
    /// Ours and theirs, for a shell.
    pub commands: [String; 2],
    pub tolerance: f64,
    pub build: Option<Times>,
}

struct Run {
    output: String,
    whole: f64,
    steady: Option<f64>,
}

impl Pair {
    pub fn time(&self, runs: u32) -> Outcome<Row> {
        let caches = [nvcc::scratch_folder()?, nvcc::scratch_folder()?];
        let turn = || {
            let both = [run(&self.commands[0], caches[0].path())?, run(&self.commands[1], caches[1].path())?];
            match first_difference(&both[0].output, &both[1].output, self.tolerance) {
                Some(difference) => Err(Failure::failed(format!("the results differ: {difference}"))),
                None => Ok(both),
            }
        };
        let cold = turn()?.map(|it| it.whole);
        let warm = (0..runs).map(|_| turn()).collect::<Outcome<Vec<_>>>()?;
        let medians = |of: fn(&Run) -> Option<f64>| {
            let side = |side: usize| warm.iter().map(|both| of(&both[side])).collect::<Option<_>>().map(median);
            Some([side(0)?, side(1)?])
        };
        let times = [medians(|it| it.steady), medians(|it| Some(it.whole)), Some(cold), self.build];
        Ok(Row { name: self.name.clone(), times })
    }
}

fn run(line: &str, caches: &Path) -> Outcome<Run> {
    let mut command = Command::new("sh");
    command.args(["-c", line]).envs(CACHES.map(|it| (it, caches.join(it)))).stdin(Stdio::null());
    let start = Instant::now();
    let done = command.output().map_err(Failure::at(Path::new("sh")))?;
    let whole = start.elapsed().as_secs_f64() * 1e3;
    let said = String::from_utf8_lossy(&done.stderr);
    if !done.status.success() {
        return Err(Failure::failed(format!("`{line}` ended with {}\n{}", done.status, said.trim_end())));
    }
    let steady = said.lines().rev().find_map(|it| it.strip_prefix("time_ms ")?.trim().parse::<f64>().ok());
    let steady = steady.filter(|it| it.is_finite() && *it > 0.0);
    Ok(Run { output: String::from_utf8_lossy(&done.stdout).into_owned(), whole, steady })
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}
