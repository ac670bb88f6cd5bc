//! Links the device code of relocatable objects into one OpenCL program, and compiles the object that holds it.

use super::compile::write_kernels;
use super::invocation::{Invocation, Language};
use super::{carried, host};
use crate::failure::{Failure, Outcome};
use crate::render;
use clport_port::Runtime;
use clport_translate::{Options, Purpose, Role, Translation};
use std::path::Path;
use std::{fs, path};

/// Writes `object`, which is empty if there are no parts. Messages name the program after `output`.
pub fn link(
    call: &Invocation,
    parts: &[Vec<u8>],
    output: &Path,
    object: &Path,
    runtime: &Runtime,
    scratch: &Path,
) -> Outcome {
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push("_kernels.cu");
    let translation = translate(parts, &path::absolute(&name).map_err(Failure::at(output))?)?;

    let source = scratch.join(name);
    let text = translation.files.iter().find(|file| file.role == Role::HostSource).map(|file| &file.bytes[..]);
    fs::write(&source, text.unwrap_or_default()).map_err(Failure::at(&source))?;
    // The parts have been through the preprocessor, so this call's macros and headers are not for them.
    let call = Invocation { options: Options::default(), ..call.clone() };
    write_kernels(&translation, &call.options, runtime, scratch).map_err(Failure::at(&source))?;

    let mut command = host::compiler_for(&call, Language::Cuda, &runtime.include, |_| Vec::new());
    carried::attach(&mut command, &carried::covering_records(parts), scratch).map_err(Failure::at(scratch))?;
    // The object may go into a shared library, and no debugger could show its source.
    host::run(&call, command.args(["-fPIC", "-g0", "-w", "-c"]).arg(source).arg("-o").arg(object))
}

fn translate(parts: &[Vec<u8>], path: &Path) -> Outcome<Translation> {
    if parts.is_empty() {
        return Ok(Translation::default());
    }
    let parts: Vec<_> = parts.iter().map(Vec::as_slice).collect();
    let result = clport_translate::link(&parts, path, Purpose::Compile);
    result.as_ref().map_or_else(|errors| errors, |done| &done.warnings).iter().for_each(render::diagnostic);
    result.map_err(|_| Failure::failed("could not link the device code"))
}
