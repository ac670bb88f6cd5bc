//! A C99 header: the types, the kernels as text, and a small function for each thing that host code can do.
//!
//! ```text
//! __global__ void scale(float *v, float by)
//!
//! static inline clport_result k_scale(clport_size grid, clport_size block, size_t shared_bytes, float *v, float by)
//! ```

mod types;

use crate::interface::{Interface, Kind, Parameter, Symbol, require_distinct};
use crate::literals::{LONGEST_IN_C, pieces, quoted};
use crate::names::{Names, identifier};
use crate::shapes::Shape;
use crate::{Payload, VERSION};
use clport_diagnostics::Diagnostic;
use std::collections::BTreeMap;
use std::path::PathBuf;
use types::Spelling;

#[derive(Clone, Copy, PartialEq)]
pub enum Style<'a> {
    /// With the prefix of all its names.
    Clport(&'a str),
    Swan,
}

/// The user's headers from which types are taken, each with its name in an `#include`.
pub type Included = BTreeMap<PathBuf, String>;

const TAKEN: &str = "grid block shared_bytes stream arguments no_argument restrict";

pub fn header(
    interface: &Interface,
    payload: &Payload,
    style: Style,
    included: &Included,
) -> Result<String, Vec<Diagnostic>> {
    let digest = payload.digest();
    let (prefix, module, library) = match style {
        Style::Clport(prefix) => (identifier(prefix), format!("{}_module", identifier(prefix)), "clport_kernels.h"),
        Style::Swan => ("k".into(), format!("swan_{digest:.8}"), "swan_api.h"),
    };
    let guard = format!("CLPORT_{}_{digest:.8}", prefix.to_uppercase());
    let spelling = Spelling { types: &interface.types, included };
    let mut writer = Writer { spelling, prefix, module, text: String::new(), names: Vec::new() };
    for (at, symbol) in interface.symbols.iter().enumerate() {
        match (&symbol.kind, style) {
            (Kind::Kernel { parameters, .. }, _) => writer.kernel(at, symbol, parameters, style),
            (Kind::Variable { shape, is_writable }, Style::Clport(_)) => {
                writer.variable(at, symbol, shape.as_ref(), *is_writable);
            }
            (Kind::Reference(shape), Style::Clport(_)) => writer.reference(at, symbol, shape),
            _ => {}
        }
    }
    require_distinct(&writer.names)?;
    let Writer { spelling, prefix, module, text: functions, .. } = writer;
    let constants =
        interface.types.constants.iter().map(|(name, value)| format!("enum {{ {prefix}_{name} = {value} }};\n"));
    let listing = format!(
        "\n__attribute__((constructor)) static void {module}_list(void)\n{{\n    static swan_file file;\n    \
         file.module = {module}();\n    file.next = swan_files;\n    swan_files = &file;\n}}\n"
    );
    Ok(format!(
        "/* The kernels of {}, as clport wrote them out. Change that file, and not this one. */\n\
         #ifndef {guard}\n#define {guard}\n\n#include \"{library}\"\n{}{}\n\
         static inline clport_module *{module}(void);\n{functions}{}\n{}\n#endif\n",
        payload.name.replace("*/", "* /"),
        spelling.definitions(),
        String::from_iter(constants),
        if style == Style::Swan { &listing } else { "" },
        carrier(&module, interface, payload),
    ))
}

/// The function that holds the kernels.
fn carrier(module: &str, interface: &Interface, payload: &Payload) -> String {
    let text = |bytes| pieces(bytes, LONGEST_IN_C, "\n        ");
    let row = |words: &[String]| Vec::from_iter(words.iter().map(|it| quoted(it.as_bytes()))).join(", ");
    let lists = [
        ("opencl", text(&payload.opencl)),
        ("ptx", text(&payload.ptx)),
        ("cuda", text(&payload.cuda)),
        ("nvrtc_options", payload.nvrtc_options.chunks(1).map(row).collect()),
        ("symbols", interface.symbol_table(&payload.ptx).iter().map(|it| row(it)).collect()),
    ];
    let declared = lists.iter().map(|(name, items)| {
        let items = String::from_iter(items.iter().map(|it| format!("\n        {it},")));
        format!("    static const char *const {name}[] = {{{items} NULL}};\n")
    });
    format!(
        "static inline clport_module *{module}(void)\n{{\n{}    static clport_module module = {{\n        \
         {VERSION}, {}, \"{}\", opencl, ptx, cuda, nvrtc_options, symbols, NULL}};\n    return &module;\n}}\n",
        String::from_iter(declared),
        quoted(payload.name.as_bytes()),
        payload.digest(),
    )
}

struct Writer<'a> {
    spelling: Spelling<'a>,
    prefix: String,
    module: String,
    text: String,
    names: Vec<(String, &'a Symbol)>,
}

impl<'a> Writer<'a> {
    /// `declare` puts the result's type around a head.
    fn function(
        &mut self,
        symbol: &'a Symbol,
        name: &str,
        declare: impl Fn(&str) -> String,
        parameters: &str,
        body: &str,
    ) {
        let name = format!("{}_{name}", self.prefix);
        let head = declare(&format!("{name}({parameters})"));
        self.text += &format!("\nstatic inline {head}\n{{\n    {body}\n}}\n");
        if head.starts_with("clport_result ") {
            self.text += &format!("#define {name}(...) CLPORT_STRICTLY({name}(__VA_ARGS__))\n");
        }
        self.names.push((name, symbol));
    }

    fn call(&mut self, symbol: &'a Symbol, name: &str, parameters: &str, body: &str) {
        self.function(symbol, name, |head| format!("clport_result {head}"), parameters, body);
    }

    fn kernel(&mut self, at: usize, symbol: &'a Symbol, parameters: &[Parameter], style: Style) {
        let struct_names = Vec::from_iter(self.spelling.types.structs.iter().map(|it| it.name.as_str())).join(" ");
        let mut names = Names::beside(&format!("{TAKEN} {struct_names}"));
        let (mut declared, mut addresses) = (String::new(), Vec::new());
        for parameter in parameters {
            let name = if parameter.is_local { "no_argument".into() } else { names.claim(&parameter.name) };
            if !parameter.is_local {
                declared += &format!(", {}", self.spelling.declare(&parameter.shape, &name));
            }
            addresses.push(format!("&{name}"));
        }
        let spare = if parameters.iter().any(|it| it.is_local) { "void *no_argument = NULL;\n    " } else { "" };
        let list = if addresses.is_empty() { "NULL".into() } else { addresses.join(", ") };
        let list = format!("{spare}void *arguments[] = {{{list}}};\n    ");
        let start = format!("{}(), {at}, grid, block, shared_bytes", self.module);
        for (ending, waits) in [("", true), ("_async", false)] {
            let name = format!("{}{ending}", symbol.name);
            if style == Style::Swan {
                let parameters = format!("block_config_t grid, block_config_t block, int shared_bytes{declared}");
                let body = format!("{list}swan_launch({start}, {waits}, arguments);");
                self.function(symbol, &name, |head| format!("void {head}"), &parameters, &body);
            } else {
                let (parameter, stream) = if waits { ("", "NULL") } else { (", clport_stream stream", "stream") };
                let parameters =
                    format!("clport_size grid, clport_size block, size_t shared_bytes{parameter}{declared}");
                let body = format!("{list}return clport_module_launch({start}, {stream}, {waits}, arguments);");
                self.call(symbol, &name, &parameters, &body);
            }
        }
    }

    fn variable(&mut self, at: usize, symbol: &'a Symbol, shape: Option<&Shape>, is_writable: bool) {
        let (spelling, start) = (self.spelling, format!("{}(), {at}", self.module));
        let element = shape.map_or(&Shape::Void, |it| it.flat().0);
        let pointer =
            |is_constant, name: &str| spelling.declare(&Shape::Pointer(Box::new(element.clone()), is_constant), name);
        let body = format!("return ({})clport_module_address({start});", pointer(!is_writable, ""));
        self.function(
            symbol,
            &format!("address_of_{}", symbol.name),
            |head| pointer(!is_writable, head),
            "void",
            &body,
        );
        let Some(shape) = shape else { return };
        let is_array = matches!(shape, Shape::Array(..));
        let (name, parameters, range) =
            if is_array { ("values", ", size_t first, size_t count", "first, count") } else { ("value", "", "0, 1") };
        for (verb, call, writes) in [("set", "write", true), ("get", "read", false)] {
            if is_writable || !writes {
                let body = format!("return clport_module_{call}({start}, {name}, {range}, sizeof *{name});");
                self.call(symbol, &format!("{verb}_{}", symbol.name), &(pointer(writes, name) + parameters), &body);
            }
        }
    }

    fn reference(&mut self, at: usize, symbol: &'a Symbol, shape: &Shape) {
        let body = format!("return clport_module_bind({}(), {at}, handle);", self.module);
        self.call(symbol, &format!("bind_{}", symbol.name), &self.spelling.declare(shape, "handle"), &body);
    }
}
