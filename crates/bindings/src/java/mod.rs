//! A Java class with a static method for each thing that host code can do, over `clport.jar`.
//!
//! ```text
//! __global__ void scale(float *v, float by)
//!
//! public static void scale(Size grid, Size block, int sharedBytes, DeviceArray<float[]> v, float by)
//! ```

mod types;

use crate::interface::{Interface, Kind, Parameter, Symbol, refusal, require_distinct};
use crate::literals::{LONGEST_IN_JAVA, pieces, quoted};
use crate::names::Names;
use crate::shapes::Shape;
use crate::{Payload, VERSION};
use clport_diagnostics::Diagnostic;
use types::Codec;

const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue default do double else \
    enum extends false final finally float for goto if implements import instanceof int interface long native new null \
    package private protected public record return sealed short static strictfp super switch synchronized this throw \
    throws transient true try var void volatile while yield clone finalize getClass hashCode notify notifyAll toString \
    wait equals";
const TAKEN: &str = "grid block sharedBytes bytes at i MODULE BYTES Bytes Size";

fn names_beside(taken: &str) -> Names {
    Names::beside(&format!("{KEYWORDS} {taken}"))
}

/// Whether a class or a part of a package can have this name.
pub fn is_name(text: &str) -> bool {
    names_beside(types::IMPORTED).claim(text) == text
}

pub fn class(
    interface: &Interface,
    payload: &Payload,
    package: Option<&str>,
    name: &str,
) -> Result<String, Vec<Diagnostic>> {
    let codec = Codec::new(&interface.types, name);
    let mut writer = Writer { codec: &codec, text: String::new(), names: Vec::new(), values: Vec::new() };
    let mut problems = Vec::new();
    for (at, symbol) in interface.symbols.iter().enumerate() {
        match &symbol.kind {
            Kind::Kernel { parameters, uses } => {
                let unions = parameters.iter().filter(|it| codec.holds_union(&it.shape));
                problems.extend(unions.map(|it| refusal(&symbol.word, &it.name, "a union", it.location.clone())));
                writer.kernel(at, symbol, parameters, uses);
            }
            Kind::Variable { shape: Some(shape), is_writable } if !codec.holds_union(shape) => {
                writer.variable(at, symbol, shape, *is_writable);
            }
            Kind::Variable { .. } => {}
            Kind::Reference(shape) => {
                let body = format!("MODULE.bind({at}, texture, {});\n", *shape == Shape::Surface);
                writer.method(symbol, "void", &verb("bind", symbol), "Texture texture", &body);
            }
        }
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    require_distinct(&writer.names)?;
    let mut fields = names_beside(TAKEN);
    let constants = interface.types.constants.iter();
    let constants =
        constants.map(|(name, value)| format!("\npublic static final int {} = {value};\n", fields.claim(name)));
    let members =
        [String::from_iter(constants), codec.records(&writer.values), writer.text, module(interface, payload)];
    let imports = types::IMPORTED.split(' ').filter(|it| *it != "String").map(|it| format!("import clport.{it};\n"));
    Ok(format!(
        "// The kernels of {}, as clport wrote them out. Change that file, and not this one.\n{}\n{}\n\
         public final class {name} {{\n    private {name}() {{}}\n{}}}\n",
        quoted(payload.name.as_bytes()).trim_matches('"'),
        package.map(|it| format!("package {it};\n")).unwrap_or_default(),
        String::from_iter(imports),
        indented(&members.concat()),
    ))
}

fn indented(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") }).collect()
}

fn verb(verb: &str, symbol: &Symbol) -> String {
    format!("{verb}{}{}", symbol.name[..1].to_uppercase(), &symbol.name[1..])
}

fn module(interface: &Interface, payload: &Payload) -> String {
    let text = |bytes| pieces(bytes, LONGEST_IN_JAVA, " +\n        ");
    let row = |words: &[String]| Vec::from_iter(words.iter().map(|it| quoted(it.as_bytes()))).join(", ");
    let lists = [
        text(&payload.opencl),
        text(&payload.ptx),
        text(&payload.cuda),
        payload.nvrtc_options.chunks(1).map(row).collect(),
        interface.symbol_table(&payload.ptx).iter().map(|it| row(it)).collect(),
    ];
    let lists = lists.map(|items| format!(",\n    new String[] {{\n        {}}}", items.join(",\n        ")));
    format!(
        "\nprivate static final KernelModule MODULE = new KernelModule(\n    {VERSION}, {}, \"{}\"{});\n",
        quoted(payload.name.as_bytes()),
        payload.digest(),
        lists.concat()
    )
}

struct Writer<'a> {
    codec: &'a Codec<'a>,
    text: String,
    names: Vec<(String, &'a Symbol)>,
    /// What the methods take or give.
    values: Vec<&'a Shape>,
}

impl<'a> Writer<'a> {
    fn method(&mut self, symbol: &'a Symbol, result: &str, name: &str, parameters: &str, body: &str) {
        let name = names_beside("").claim(name);
        self.text += &format!("\npublic static {result} {name}({parameters}) {{\n{}}}\n", indented(body));
        self.names.push((name, symbol));
    }

    fn kernel(&mut self, at: usize, symbol: &'a Symbol, parameters: &'a [Parameter], uses: &[usize]) {
        let (codec, mut names) = (self.codec, names_beside(TAKEN));
        let (mut declared, mut writes, mut offsets, mut end) = (String::new(), String::new(), Vec::new(), 0u64);
        for parameter in parameters {
            let offset = end.next_multiple_of(codec.types.align_of(&parameter.shape));
            end = offset + codec.types.size_of(&parameter.shape);
            offsets.push(offset.to_string());
            if !parameter.is_local {
                let name = names.claim(&parameter.name);
                declared += &format!(", {} {name}", codec.type_of(&parameter.shape));
                writes += &codec.write(&parameter.shape, &name, &offset.to_string());
                self.values.push(&parameter.shape);
            }
        }
        let uses = String::from_iter(uses.iter().map(|it| format!(", {it}")));
        for (ending, waits) in [("", true), ("Async", false)] {
            let body = format!(
                "Bytes bytes = new Bytes({end});\n{writes}\
                 MODULE.launch({at}, grid, block, sharedBytes, {waits}, bytes, new int[] {{{}}}{uses});\n",
                offsets.join(", ")
            );
            let parameters = format!("Size grid, Size block, int sharedBytes{declared}");
            self.method(symbol, "void", &format!("{}{ending}", symbol.name), &parameters, &body);
        }
    }

    fn variable(&mut self, at: usize, symbol: &'a Symbol, shape: &'a Shape, is_writable: bool) {
        let codec = self.codec;
        let (ty, size) = (codec.type_of(shape), codec.types.size_of(shape));
        self.values.push(shape);
        if is_writable {
            let body = format!(
                "Bytes bytes = new Bytes({size});\n{}MODULE.write({at}, bytes);\n",
                codec.write(shape, "value", "0")
            );
            self.method(symbol, "void", &verb("set", symbol), &format!("{ty} value"), &body);
        }
        if codec.is_readable(shape) {
            let body =
                format!("Bytes bytes = MODULE.read({at}, {size});\n{}return value;\n", codec.read(shape, "value", "0"));
            self.method(symbol, &ty, &verb("get", symbol), "", &body);
        }
    }
}
