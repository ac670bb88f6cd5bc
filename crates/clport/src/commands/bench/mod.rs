//! `clport bench`: builds programs with clport and with NVIDIA's nvcc, and times them side by side.

mod figures;
mod runs;

use crate::failure::{Failure, Outcome};
use crate::{nvcc, progress, render};
use figures::Row;
use runs::Pair;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

#[derive(clap::Args)]
#[command(after_help = "A program's steady-state time is its last line `time_ms NUMBER` on stderr.\n\
    Exit status: 0 all results agree, 1 one differs or fails, 2 a wrong call.")]
pub struct Arguments {
    /// Programs of one file each. A line `// nvcc: FLAGS` in one adds flags, and `// tolerance: NUMBER` sets that.
    #[arg(value_name = "FILE.cu", required_unless_present = "pair")]
    sources: Vec<PathBuf>,
    /// Two shell commands that should print the same; may be repeated
    #[arg(long, num_args = 3, value_names = ["NAME", "OURS", "THEIRS"])]
    pair: Vec<String>,
    /// How many warm runs each median is taken from
    #[arg(long, default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The relative difference that is allowed between two real numbers in the results
    #[arg(long, default_value = "1e-4")]
    tolerance: f64,
    /// The compiler to compare with, if not NVIDIA's on PATH
    #[arg(long, value_name = "PROGRAM")]
    nvcc: Option<PathBuf>,
    /// Also draw the ratios
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// For the programs that are built here
    #[arg(last = true)]
    arguments: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let scratch = nvcc::scratch_folder()?;
    let mut pairs = Vec::new();
    for (number, source) in arguments.sources.iter().enumerate() {
        pairs.push(build_both(arguments, source, &scratch.path().join(number.to_string()))?);
    }
    pairs.extend(arguments.pair.chunks(3).map(|it| Pair {
        name: it[0].clone(),
        commands: [it[1].clone(), it[2].clone()],
        tolerance: arguments.tolerance,
        build: None,
    }));

    let bar = progress::bar("Timing", pairs.len());
    let results = Vec::from_iter(pairs.iter().map(|it| (it.time(arguments.runs), bar.inc(1)).0));
    drop(bar);
    let mut rows: Vec<Row> = Vec::new();
    for (pair, result) in pairs.iter().zip(results) {
        match result {
            Ok(row) => rows.push(row),
            Err(failure) => render::error(&format!("{}: {}", pair.name, failure.message.unwrap_or_default())),
        }
    }
    render::output(&figures::table(&rows));
    if let Some(path) = &arguments.chart {
        fs::write(path, figures::chart(&rows)).map_err(Failure::at(path))?;
    }
    if rows.len() == pairs.len() { Ok(()) } else { Err(Failure::quiet(1)) }
}

fn build_both(arguments: &Arguments, source: &Path, folder: &Path) -> Outcome<Pair> {
    let wrong = |what: String| Failure::wrong_call(format!("{}: {what}", source.display()));
    let text = String::from_utf8_lossy(&fs::read(source).map_err(|error| wrong(error.to_string()))?).into_owned();
    let option = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
    let flags = shlex::split(option("// nvcc:").unwrap_or_default());
    let flags = flags.ok_or_else(|| wrong("a quotation in its flags is not closed".into()))?;
    let tolerance = option("// tolerance:").map_or(Ok(arguments.tolerance), str::parse);
    let tolerance = tolerance.map_err(|_| wrong("its tolerance is no number".into()))?;
    let theirs = arguments.nvcc.clone().or_else(nvcc::nvidias_on_path).ok_or_else(|| {
        Failure::failed("NVIDIA's nvcc is not on PATH\nname it with --nvcc, or give two built programs with --pair")
    })?;

    fs::create_dir(folder).map_err(Failure::at(folder))?;
    let _spinner = progress::spinner("Building");
    let build = |compiler: &Path, first: &str, name: &str| {
        let program = folder.join(name);
        let mut command = Command::new(compiler);
        command.args([first, "-O2", "-w"]).arg(source).arg("-o").arg(&program).args(&flags);
        let start = Instant::now();
        if !command.status().map_err(Failure::at(compiler))?.success() {
            return Err(Failure::failed(format!("{} could not build {}", compiler.display(), source.display())));
        }
        let program = program.to_string_lossy();
        let line = shlex::try_join([&*program].into_iter().chain(arguments.arguments.iter().map(String::as_str)));
        Ok((format!("exec {}", line.unwrap_or_default()), start.elapsed().as_secs_f64() * 1e3))
    };
    let own = env::current_exe().map_err(Failure::at(Path::new("clport")))?;
    let (ours, theirs) = (build(&own, "cc", "ours")?, build(&theirs, "-arch=native", "theirs")?);
    let name = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Pair { name, commands: [ours.0, theirs.0], tolerance, build: Some([ours.1, theirs.1]) })
}
