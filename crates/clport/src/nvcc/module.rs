//! `-ptx`, `-cubin` and `-fatbin`, which all write the one kind of module that our driver API loads.

use super::compile::with_sources;
use super::invocation::Invocation;
use super::mirror::Mirror;
use super::rules;
use crate::failure::{Failure, Outcome};
use crate::whole_files;
use clport_port::{Runtime, embed};
use clport_translate::{Options, Translation, module};
use std::path::Path;

pub fn image(source: &Path, translation: &Translation, options: &Options, runtime: &Runtime) -> Outcome<Vec<u8>> {
    let text = with_sources(translation, options, runtime, |kernels, sources| {
        embed::program(&kernels.path, &kernels.bytes, &options.macros, sources)
    });
    let text = text.map_err(Failure::at(source))?.unwrap_or_default();
    Ok(module::image(translation.module.as_deref().unwrap_or_default(), &text))
}

pub fn write(source: &Path, translation: &Translation, output: &Path, call: &Invocation, runtime: &Runtime) -> Outcome {
    whole_files::write(output, image(source, translation, &call.options, runtime)?)?;

    if call.dependencies.wanted {
        let scratch = super::scratch_folder()?;
        let mirror = Mirror::write(scratch.path().join("mirror"), source, translation, &call.options);
        let files = mirror.map_err(Failure::at(source))?.files;
        let rules_file = call.dependencies.file.clone().unwrap_or_else(|| output.with_extension("d"));
        whole_files::write(&rules_file, rules::text(call, output, &files))?;
    }
    Ok(())
}
