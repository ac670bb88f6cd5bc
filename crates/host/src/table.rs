//! The table at the end of a host file, which leads the runtime from functions and variables to their OpenCL twins.

use crate::View;
use clport_diagnostics::{Code, Diagnostic};
use clport_lower::{Hidden, Interface, Lowered};
use clport_print::OpenClProgram;
use clport_tree::{Function, Global, Source, Storage};
use std::collections::{BTreeSet, HashSet};

/// The version of `CLPORT_PROGRAM` that tables are written for.
const VERSION: u32 = 1;

pub struct Table<'a> {
    pub lowered: &'a Lowered,
    pub printed: &'a OpenClProgram,
    pub architecture: u32,
    pub fast_math: bool,
}

impl Table<'_> {
    /// The variables that the table names.
    pub(crate) fn variables(&self) -> HashSet<String> {
        self.lowered.buffers.iter().map(|id| self.lowered.program[*id].name.text.clone()).collect()
    }

    /// Kernels that host code cannot tell apart, because the lambdas that they take have the same stand-in.
    pub(crate) fn twins(&self, source: &Source) -> Vec<Diagnostic> {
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

    pub(crate) fn text(&self, views: &[View], kept: &HashSet<String>) -> String {
        let (program, name) = (&self.lowered.program, &self.printed.files[0].name);
        let mut lines = vec![format!("program.architecture({});", self.architecture)];
        let flags = [
            (self.fast_math, "fast_math"),
            (self.printed.needs_double, "needs_double"),
            (self.lowered.needs_generic, "needs_generic"),
        ];
        lines.extend(flags.iter().filter(|it| it.0).map(|it| format!("program.{}();", it.1)));
        for id in &self.lowered.buffers {
            let (global, name) = (&program[*id], &self.printed.buffer_names[id]);
            lines.push(match &global.host {
                Some(host) if global.name.text == *name => format!("program.variable({}, \"{name}\");", host.path),
                Some(host) => format!("program.variable({}, \"{name}\", \"{}\");", host.path, global.name.text),
                None => format!("program.variable(\"{name}\", {});", program.size_of(&global.ty)),
            });
        }
        // The kernels hold these themselves, but the host may ask for them.
        let is_asked_for = |it: &&Global| {
            let is_declared = views[0].host.variables.iter().any(|variable| variable.name == it.name.text);
            matches!(it.storage, Storage::ReadOnly | Storage::Enumerator) && is_declared && kept.contains(&it.name.text)
        };
        let paths =
            program.globals.iter().filter(is_asked_for).filter_map(|it| Some((&it.host.as_ref()?.path, &it.name.text)));
        lines.extend(paths.map(|(path, name)| format!("program.variable({path}, \"{path}\", \"{name}\");")));
        lines.extend(self.lowered.kernels.iter().map(|kernel| self.kernel(kernel)));
        let sizes = self
            .printed
            .checked_records
            .iter()
            .map(|id| &program[*id])
            .filter_map(|it| Some((it.host.as_ref()?, it.size)));
        let sizes: BTreeSet<_> = sizes.collect();
        lines.extend(sizes.iter().map(|(ty, size)| {
            format!("static_assert(sizeof({ty}) == {size}, \"{name} must change with this type\");")
        }));
        let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        format!(
            "// The kernels of {name}, whose text the build puts in this header.\n#include \"{name}.h\"\nCLPORT_PROGRAM({VERSION})\n{{\n{body}}}\n"
        )
    }

    fn kernel(&self, interface: &Interface) -> String {
        let (kernel, name) = (&self.lowered.program[interface.kernel], &self.printed.kernel_names[&interface.kernel]);
        let mut text = match &kernel.host {
            Some(host) => {
                let signature = host.signature.as_ref().map_or(String::new(), |it| format!("<{it}>"));
                format!("program.kernel{signature}({}, \"{name}\")", host.path)
            }
            None => format!("program.initializer(\"{name}\")"),
        };
        text.extend(interface.spilled.iter().map(|at| format!(".spills({at})")));
        text.extend(interface.hidden.iter().map(|hidden| match hidden {
            Hidden::Constant(id) => format!(".constant(\"{}\")", self.printed.buffer_names[id]),
            Hidden::Global(id) => format!(".global(\"{}\")", self.printed.buffer_names[id]),
            Hidden::DynamicShared => ".dynamic_shared()".into(),
            Hidden::Log => ".log()".into(),
            Hidden::Heap => ".heap()".into(),
        }));
        text.extend((interface.static_shared > 0).then(|| format!(".static_shared({})", interface.static_shared)));
        text.extend(kernel.max_threads.map(|count| format!(".max_threads({count})")));
        text.extend(interface.follows_pointers.then_some(".follows_pointers()"));
        text.extend(interface.recurses.then_some(".recurses()"));
        text + ";"
    }
}
