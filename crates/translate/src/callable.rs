//! A file of kernels that C or Java is to call: a module, and what its host code must know of it.

use crate::draft::Task;
use crate::module::Exports;
use crate::{Options, Purpose, Toolchain, Translation, alone, deep};
use clport_bindings::{Interface, cuda, opencl};
use clport_diagnostics::Diagnostic;
use clport_frontend::{Side, parse, parse_relocatable};
use std::path::Path;

pub struct Callable {
    pub translation: Translation,
    pub interface: Interface,
    pub cuda: cuda::Edited,
}

/// The options must be those of a module.
pub fn callable(toolchain: &Toolchain, source: &Path, options: &Options) -> Result<Callable, Vec<Diagnostic>> {
    let task = Task { toolchain, source, options, purpose: Purpose::Compile, part: "", keep_going: false };
    deep(source, || {
        let unit = parse(toolchain, source, options, Side::Device)?;
        let exports = Exports::new(&unit, &parse_relocatable(toolchain, source, options)?.0);
        let translation = alone(task.draft(unit.clone(), None, Some(&exports), &[]).settle(false)?, task.purpose);
        let description = translation.module.as_deref().unwrap_or_default();
        let interface = Interface::new(&unit.program, &unit.source, description, &|host| exports.symbol(host))?;
        Ok(Callable { translation, interface, cuda: cuda::edited(&unit.program, &unit.source) })
    })
}

/// Reads the file that [`opencl::Heads`] made, and gives what [`opencl::describe`] does.
pub fn describe_heads(toolchain: &Toolchain, heads: &Path, name: &str) -> Result<(Interface, String), Vec<Diagnostic>> {
    deep(heads, || {
        let unit = parse(toolchain, heads, &Options::default(), Side::Device)?;
        opencl::describe(&unit.program, &unit.source, name)
    })
}
