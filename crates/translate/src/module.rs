//! The description that makes an OpenCL program a module for the driver API. It says what the table at the end of a
//! host file does, and also what the host's compiler would have supplied: sizes of arguments, and first values.
//!
//! ```text
//! __device__ int level = 3;                        variable level 4 level
//! __global__ void add(int *v) { *v += level; }     bytes 03
//!                                                  kernel add _Z3addPi
//!                                                  argument pointer 8 8
//!                                                  hidden global level
//! ```
//!
//! `runtime/src/module_format.cpp` reads it.

use clport_host::Table;
use clport_lower::{Hidden, Interface};
use clport_tree::{Expr, ExprKind, FieldRole, Global, HostName, Name, Program, Role, Storage, TypeKind, Unit};
use std::collections::HashMap;
use std::fmt::Write;

const OPENING: &str = "clport module 1\n";
const ENDING: &str = "end of clport module\n";
const BYTES_A_LINE: usize = 48;

/// A whole module: a description, and the text that the driver compiles.
pub fn image(description: &str, source: &[u8]) -> Vec<u8> {
    if description == OPENING {
        return [OPENING, ENDING].concat().into_bytes();
    }
    let source = source.iter().map(|&byte| if byte == 0 { b' ' } else { byte });
    description.bytes().chain(source).chain(*b"\nend of clport program\n").chain(ENDING.bytes()).collect()
}

/// A module that stands for the one that a port builds as `path`.
pub fn reference(path: &str) -> String {
    format!("{OPENING}built-in {path}\n{ENDING}")
}

/// What a module needs to know of a program before it is lowered.
#[derive(Default)]
pub(crate) struct Exports {
    symbols: HashMap<HostName, String>,
    /// For each argument: whether it is a device pointer, its size, and its alignment.
    arguments: HashMap<HostName, Vec<(bool, u64, u64)>>,
    /// Not by their host names, which change for managed ones.
    variables: HashMap<Name, Exported>,
}

/// A variable that the program can ask for.
struct Exported {
    symbol: String,
    value: Vec<u8>,
    is_managed: bool,
    /// Whether it is declared as the device's, as a plain constant is not.
    is_declared: bool,
}

impl Exports {
    /// `linkable` is the same file as it is read for linking, which alone has the mangled names.
    pub fn new(unit: &Unit, linkable: &Unit) -> Self {
        let mut exports = Self::default();
        let functions = linkable.program.functions.iter().map(|it| &it.host);
        let globals = linkable.program.globals.iter().map(|it| &it.host);
        if let Some(keys) = &linkable.keys {
            let keyed = functions.zip(&keys.functions).chain(globals.zip(&keys.globals));
            let symbols = keyed.filter_map(|(host, key)| Some((host.clone()?, key.split_whitespace().next()?.into())));
            exports.symbols = symbols.collect();
        }
        let program = &unit.program;
        for kernel in program.functions.iter().filter(|it| it.role == Role::Kernel) {
            let types = kernel.parameters.iter().map(|id| &kernel[*id].ty);
            let arguments = types.map(|ty| (ty.is_pointer(), program.size_of(ty), program.align_of(ty))).collect();
            exports.arguments.extend(kernel.host.clone().map(|host| (host, arguments)));
        }
        for (global, host) in program.globals.iter().filter_map(|it| Some((it, it.host.as_ref()?))) {
            let mut value = Vec::new();
            global.value.iter().for_each(|it| lay_out(program, &it.value, 0, &mut value));
            let is_managed = unit.host.managed.iter().any(|it| Some(it.0) == global.name.token);
            let is_declared = unit.host.variables.iter().any(|it| it.name == global.name.text);
            let exported = Exported { symbol: exports.symbol(host), value, is_managed, is_declared };
            exports.variables.insert(global.name.clone(), exported);
        }
        exports
    }

    /// What has no linkage goes by its name in the source.
    pub fn symbol(&self, host: &HostName) -> String {
        let plain = || {
            let signature = host.signature.as_deref().unwrap_or_default().trim_start_matches("void");
            [host.path.trim_start_matches("::"), signature].concat().replace(' ', "")
        };
        self.symbols.get(host).cloned().unwrap_or_else(plain)
    }

    /// There is no table for a file without device code.
    pub fn description(&self, table: Option<&Table>) -> String {
        let Some(Table { lowered, printed, fast_math, .. }) = table else { return OPENING.into() };
        let program = &lowered.program;
        let mut text = format!("{OPENING}program {}\n", printed.files[0].name.replace(['\n', '\r'], " "));
        let flags = [
            (*fast_math, "fast_math"),
            (printed.needs_double, "needs_double"),
            (lowered.needs_generic, "needs_generic"),
            (lowered.kernels.iter().any(|it| it.has_warps), "has_warps"),
        ];
        text.extend(flags.iter().filter(|it| it.0).map(|it| format!("flag {}\n", it.1)));
        let exported = |it: &Global| it.host.as_ref().and(self.variables.get(&it.name));
        for id in &lowered.buffers {
            variable(&printed.buffer_names[id], program.size_of(&program[*id].ty), exported(&program[*id]), &mut text);
        }
        // The kernels hold these themselves, so the program gets a copy to read.
        for global in program.globals.iter().filter(|it| matches!(it.storage, Storage::ReadOnly | Storage::Enumerator))
        {
            if let Some(it) = exported(global).filter(|it| it.is_declared) {
                variable(&format!("::{}", it.symbol), program.size_of(&global.ty), Some(it), &mut text);
            }
        }
        table.into_iter().for_each(|table| lowered.kernels.iter().for_each(|it| self.kernel(it, table, &mut text)));
        text + "source\n"
    }

    fn kernel(&self, interface: &Interface, table: &Table, text: &mut String) {
        let (kernel, printed) = (&table.lowered.program[interface.kernel], table.printed);
        let name = &printed.kernel_names[&interface.kernel];
        *text += &match &kernel.host {
            Some(host) => format!("kernel {name} {}\n", self.symbol(host)),
            None => format!("initializer {name}\n"),
        };
        for (at, (is_pointer, size, align)) in kernel.host.iter().flat_map(|it| &self.arguments[it]).enumerate() {
            let kind = if *is_pointer { "pointer" } else { "value" };
            let kind = if interface.spilled.contains(&at) { "spilled" } else { kind };
            *text += &format!("argument {kind} {size} {align}\n");
        }
        text.extend(interface.hidden.iter().map(|hidden| match hidden {
            Hidden::Constant(id) => format!("hidden constant {}\n", printed.buffer_names[id]),
            Hidden::Global(id) => format!("hidden global {}\n", printed.buffer_names[id]),
            Hidden::Reference(id) => format!("hidden reference {}\n", printed.buffer_names[id]),
            Hidden::Textures => "hidden textures\n".into(),
            Hidden::DynamicShared => "hidden dynamic_shared\n".into(),
            Hidden::Log => "hidden log\n".into(),
            Hidden::Heap => "hidden heap\n".into(),
        }));
        let facts = [
            ("static_shared", interface.static_shared),
            ("max_threads", kernel.max_threads.unwrap_or(0)),
            ("min_blocks", kernel.min_blocks),
            ("follows_pointers", interface.follows_pointers.into()),
            ("recurses", interface.recurses.into()),
            ("waits_for_blocks", interface.waits_for_blocks.into()),
        ];
        text.extend(facts.iter().filter(|it| it.1 > 0).map(|(fact, value)| format!("fact {fact} {value}\n")));
    }
}

fn variable(name: &str, size: u64, exported: Option<&Exported>, text: &mut String) {
    let Some(Exported { symbol, value, is_managed, .. }) = exported else {
        return *text += &format!("variable {name} {size}\n");
    };
    *text += &format!("{} {name} {size} {symbol}\n", if *is_managed { "managed" } else { "variable" });
    for row in value.chunks(BYTES_A_LINE) {
        *text += "bytes ";
        row.iter().for_each(|byte| _ = write!(text, "{byte:02x}"));
        *text += "\n";
    }
}

/// Sets the bits of a constant that starts at bit `at`. `bytes` grows only as far as the last one that is set.
///
/// The exporter has folded the constant. What is left but lists and numbers is zero, or holds an address, and a kernel
/// gives such variables their values.
fn lay_out(program: &Program, value: &Expr, at: u64, bytes: &mut Vec<u8>) {
    match (&value.kind, &value.ty.kind) {
        (ExprKind::List(list), TypeKind::Array(element, length)) => {
            let rest = list.rest.as_deref().filter(|it| !it.is_zero()).into_iter().cycle();
            for (index, item) in (0..length.unwrap_or(0)).zip(list.items.iter().chain(rest)) {
                lay_out(program, item, at + index * program.size_of(element) * 8, bytes);
            }
        }
        (ExprKind::List(list), TypeKind::Record(id)) => {
            for (field, item) in program[*id].fields[list.first..].iter().zip(&list.items) {
                match (field.role, &item.kind) {
                    (FieldRole::Bits(width), ExprKind::Integer(bits)) => set(*bits, width, at + field.offset, bytes),
                    _ => lay_out(program, item, at + field.offset, bytes),
                }
            }
        }
        (ExprKind::Integer(bits), _) => set(*bits, program.size_of(&value.ty) * 8, at, bytes),
        (ExprKind::Real(bits), TypeKind::Float) => set((f64::from_bits(*bits) as f32).to_bits().into(), 32, at, bytes),
        (ExprKind::Real(bits), _) => set(*bits, 64, at, bytes),
        (ExprKind::Cast(_, number), _) => lay_out(program, number, at, bytes),
        _ => {}
    }
}

fn set(bits: u64, width: u64, at: u64, bytes: &mut Vec<u8>) {
    for bit in (0..width.min(64)).filter(|bit| bits >> bit & 1 == 1).map(|bit| at + bit) {
        let byte = (bit / 8) as usize;
        bytes.resize(bytes.len().max(byte + 1), 0);
        bytes[byte] |= 1 << (bit % 8);
    }
}
