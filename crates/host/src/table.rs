//! The table at the end of a host file, which leads the runtime from functions and variables to their OpenCL twins.

use crate::View;
use clport_diagnostics::{Code, Diagnostic};
use clport_lower::{Hidden, Interface, Lowered};
use clport_print::OpenClProgram;
use clport_tree::{Function, Global, HostName, Program, Role, Source, Storage};
use std::collections::{BTreeSet, HashSet};

/// The version of `CLPORT_PROGRAM` that tables are written for.
const VERSION: u32 = 1;

pub struct Table<'a> {
    pub lowered: &'a Lowered,
    pub printed: &'a OpenClProgram,
    pub architecture: u32,
    pub fast_math: bool,
    /// The names of the files whose device code is linked into this program.
    pub parts: &'a [String],
}

/// What a relocatable file calls a kernel or variable that it offers.
fn label(host: &HostName) -> String {
    let signature = host.signature.as_ref().map_or("", |it| it.trim_start_matches("void"));
    let path = crate::managed::own_path(&host.path);
    format!("\"{}{signature}\"", path.trim_start_matches("::").replace('\\', "\\\\").replace('"', "\\\""))
}

/// The first arguments of a call in the table: what host code calls a thing, or where to ask for it.
fn reference(host: &HostName) -> String {
    host.part.as_ref().map_or(host.path.clone(), |part| format!("CLPORT_IN({part}), {}", label(host)))
}

fn signature(host: &HostName) -> String {
    host.signature.as_ref().filter(|_| host.part.is_none()).map_or(String::new(), |it| format!("<{it}>"))
}

/// Whether a relocatable file's host code has a stand-in for this variable.
pub fn offered(global: &Global, view: &clport_tree::host::HostView) -> bool {
    let is_declared =
        global.storage != Storage::ReadOnly || view.variables.iter().any(|it| it.name == global.name.text);
    global.host.is_some() && !global.undefined && is_declared
}

/// What stands in place of the table in a relocatable file.
pub fn offer(name: &str, program: &Program, view: &View) -> String {
    let variables = program.globals.iter().filter(|it| offered(it, view.host)).flat_map(|it| &it.host);
    let kernels =
        program.functions.iter().filter(|it| it.role == Role::Kernel && !it.undefined).flat_map(|it| &it.host);
    let lines = variables.map(|it| format!("    part.variable({}, {});\n", it.path, label(it)));
    let lines =
        lines.chain(kernels.map(|it| format!("    part.kernel{}({}, {});\n", signature(it), it.path, label(it))));
    let body: String = lines.collect();
    format!(
        "// This file's share of the device code that is linked into one OpenCL program.\nCLPORT_PART({VERSION}, {name})\n{{\n{body}}}\n"
    )
}

impl Table<'_> {
    /// The variables that the table names.
    pub fn variables(&self) -> HashSet<String> {
        self.lowered.buffers.iter().map(|id| self.lowered.program[*id].name.text.clone()).collect()
    }

    /// Kernels that host code cannot tell apart, because the lambdas that they take have the same stand-in.
    pub fn twins(&self, source: &Source) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        let kernels = self.lowered.kernels.iter().map(|it| &self.lowered.program[it.kernel]);
        let twin = |it: &Function| {
            let message = format!(
                "`{}` takes a lambda from a generic lambda, or from a template with unnamed parameters",
                it.name.text
            );
            Diagnostic::new(Code::HostCode, message, it.span.map(|span| source.locate(span)))
        };
        kernels.filter(|it| it.host.as_ref().is_some_and(|host| !seen.insert(host))).map(twin).collect()
    }

    /// `is_named` says whether host code names a variable that the kernels hold themselves.
    pub fn text(&self, is_named: impl Fn(&Global) -> bool) -> String {
        let (program, name) = (&self.lowered.program, &self.printed.files[0].name);
        let mut lines = vec![format!("program.architecture({});", self.architecture)];
        let flags = [
            (self.fast_math, "fast_math"),
            (self.printed.needs_double, "needs_double"),
            (self.lowered.needs_generic, "needs_generic"),
            (self.lowered.kernels.iter().any(|it| it.has_warps), "has_warps"),
        ];
        lines.extend(flags.iter().filter(|it| it.0).map(|it| format!("program.{}();", it.1)));
        for id in &self.lowered.buffers {
            let (global, name) = (&program[*id], &self.printed.buffer_names[id]);
            lines.push(match &global.host {
                Some(host) if global.name.text == *name && host.part.is_none() => {
                    format!("program.variable({}, \"{name}\");", host.path)
                }
                Some(host) => format!("program.variable({}, \"{name}\", \"{}\");", reference(host), global.name.text),
                None => format!("program.variable(\"{name}\", {});", program.size_of(&global.ty)),
            });
        }
        let is_held = |it: &&Global| matches!(it.storage, Storage::ReadOnly | Storage::Enumerator) && is_named(it);
        for (host, global) in program.globals.iter().filter(is_held).filter_map(|it| Some((it.host.as_ref()?, it))) {
            lines.push(format!("program.variable({}, \"{}\", \"{}\");", reference(host), host.path, global.name.text));
        }
        lines.extend(self.lowered.kernels.iter().map(|kernel| self.kernel(kernel)));
        let sizes = self
            .printed
            .checked_records
            .iter()
            .map(|id| &program[*id])
            .filter_map(|it| Some((it.host.as_ref()?, it.size)));
        let sizes: BTreeSet<_> = sizes.filter(|_| self.parts.is_empty()).collect();
        lines.extend(sizes.iter().map(|(ty, size)| {
            format!("static_assert(sizeof({ty}) == {size}, \"{name} must change with this type\");")
        }));
        let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        let links: String = self.parts.iter().map(|part| format!("CLPORT_LINKS({part})\n")).collect();
        format!(
            "// The kernels of {name}, whose text the build puts in this header.\n#include \"{name}.h\"\n{links}CLPORT_PROGRAM({VERSION})\n{{\n{body}}}\n"
        )
    }

    fn kernel(&self, interface: &Interface) -> String {
        let (kernel, name) = (&self.lowered.program[interface.kernel], &self.printed.kernel_names[&interface.kernel]);
        let mut text = match &kernel.host {
            Some(host) => format!("program.kernel{}({}, \"{name}\")", signature(host), reference(host)),
            None => format!("program.initializer(\"{name}\")"),
        };
        text.extend(interface.spilled.iter().map(|at| format!(".spills({at})")));
        text.extend(interface.hidden.iter().map(|hidden| match hidden {
            Hidden::Constant(id) => format!(".constant(\"{}\")", self.printed.buffer_names[id]),
            Hidden::Global(id)
                if kernel.host.is_some() && self.lowered.program[*id].storage == Storage::GlobalConstant =>
            {
                format!(".read_only(\"{}\")", self.printed.buffer_names[id])
            }
            Hidden::Global(id) => format!(".global(\"{}\")", self.printed.buffer_names[id]),
            Hidden::Reference(id) => format!(".reference(\"{}\")", self.printed.buffer_names[id]),
            Hidden::Textures => ".textures()".into(),
            Hidden::DynamicShared => ".dynamic_shared()".into(),
            Hidden::Log => ".log()".into(),
            Hidden::Heap => ".heap()".into(),
        }));
        text.extend((interface.static_shared > 0).then(|| format!(".static_shared({})", interface.static_shared)));
        text.extend(kernel.max_threads.map(|count| format!(".max_threads({count})")));
        text.extend((kernel.min_blocks > 0).then(|| format!(".min_blocks({})", kernel.min_blocks)));
        text.extend(interface.follows_pointers.then_some(".follows_pointers()"));
        text.extend(interface.recurses.then_some(".recurses()"));
        text.extend(interface.waits_for_blocks.then_some(".waits_for_blocks()"));
        text + ";"
    }
}
