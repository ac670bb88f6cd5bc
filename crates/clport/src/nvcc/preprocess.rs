//! `-E`, `-M` and `-MM`, which read the sources as they are and translate nothing.

use super::invocation::{Invocation, Language, Source};
use super::{host, rules};
use crate::failure::Outcome;
use crate::render;
use crate::whole_files;
use std::path::Path;
use std::process::Command;

/// As with nvcc, a CUDA file comes out as the device sees it.
pub fn write_text(call: &Invocation, include: &Path) -> Outcome {
    for source in &call.sources {
        let mut command = preprocessor(call, source, include, source.language == Language::Cuda);
        if let Some(output) = &call.output {
            command.arg("-o").arg(output);
        }
        host::run(call, &mut command)?;
    }
    Ok(())
}

/// The rules of a CUDA file name what either side includes.
pub fn write_rules(call: &Invocation, include: &Path, scratch: &Path) -> Outcome {
    let listing = scratch.join("rules");
    let mut text = Vec::new();
    for source in &call.sources {
        let mut files = Vec::new();
        for as_device in [false].into_iter().chain((source.language == Language::Cuda).then_some(true)) {
            let mut command = preprocessor(call, source, include, as_device);
            rules::request(&mut command, call, &listing);
            host::run(call, command.arg("-o").arg(scratch.join("text")))?;
            if !call.dry_run {
                files.extend(rules::read(&listing)?);
            }
        }
        text.extend(rules::text(call, &call.in_output_folder(source.name().with_extension("o")), &files));
    }
    match call.dependencies.file.as_ref().or(call.output.as_ref()) {
        _ if call.dry_run => {}
        Some(file) => whole_files::write(file, text)?,
        None => render::output(&String::from_utf8_lossy(&text)),
    }
    Ok(())
}

fn preprocessor(call: &Invocation, source: &Source, include: &Path, as_device: bool) -> Command {
    let mut command = host::compiler_for(call, source.language, include, |path| vec![path.to_owned()]);
    command.args(as_device.then(|| format!("-D__CUDA_ARCH__={}", call.options.cuda_arch())));
    command.arg("-E").arg(&source.path);
    command
}
