//! Java's types for shapes, and the statements that move a value to and from its bytes. A struct becomes a record.

use super::{indented, names_beside};
use crate::shapes::{Member, Shape, Types};
use std::collections::BTreeSet;

pub const IMPORTED: &str = "Bytes DeviceArray KernelModule Size String Texture";

pub struct Codec<'a> {
    pub types: &'a Types,
    record_names: Vec<String>,
}

/// Java has no unsigned types, so one stands as the signed type with its bits.
fn primitive(shape: &Shape) -> Option<&'static str> {
    match shape {
        Shape::Bool => Some("boolean"),
        Shape::Int(int, _) => Some(["byte", "short", "int", "long"][int.bits.ilog2() as usize - 3]),
        Shape::Float => Some("float"),
        Shape::Double => Some("double"),
        _ => None,
    }
}

impl<'a> Codec<'a> {
    pub fn new(types: &'a Types, class: &str) -> Self {
        let mut names = names_beside(&format!("{IMPORTED} {class}"));
        Self { types, record_names: types.structs.iter().map(|it| names.claim(&it.name)).collect() }
    }

    pub fn holds_union(&self, shape: &Shape) -> bool {
        self.types.parts(shape).iter().any(|it| matches!(it, Shape::Struct(at) if self.types.structs[*at].is_union))
    }

    /// An address or a handle cannot become an object again.
    pub fn is_readable(&self, shape: &Shape) -> bool {
        !self.types.parts(shape).iter().any(|it| matches!(it, Shape::Pointer(..) | Shape::Texture | Shape::Surface))
    }

    fn members(&self, at: usize) -> &'a [Member] {
        self.types.structs[at].members.as_deref().unwrap_or_default()
    }

    /// The one primitive that fills this shape, as `float` does `float4`.
    fn filling(&self, shape: &Shape) -> Option<&'static str> {
        let Shape::Struct(at) = shape.flat().0 else {
            return primitive(shape.flat().0).map(|it| if it == "boolean" { "byte" } else { it });
        };
        let members = self.members(*at);
        let first = self.filling(&members.first()?.shape)?;
        let size: u64 = members.iter().map(|it| self.types.size_of(&it.shape)).sum();
        let is_filled = size == self.types.structs[*at].size;
        (is_filled && members.iter().all(|it| self.filling(&it.shape) == Some(first))).then_some(first)
    }

    pub fn type_of(&self, shape: &Shape) -> String {
        match shape {
            Shape::Pointer(target, _) => {
                format!("DeviceArray<{}>", self.filling(target).map_or("?".into(), |it| format!("{it}[]")))
            }
            // Java cannot make an array of a type with arguments.
            Shape::Array(..) if matches!(shape.flat().0, Shape::Pointer(..)) => "DeviceArray<?>[]".into(),
            Shape::Array(..) => self.type_of(shape.flat().0) + "[]",
            Shape::Struct(at) => self.record_names[*at].clone(),
            _ => primitive(shape).unwrap_or("Texture").into(),
        }
    }

    /// An array may be shorter than its place, whose rest is then zeros.
    pub fn write(&self, shape: &Shape, value: &str, offset: &str) -> String {
        match shape {
            Shape::Array(..) => {
                let (element, count) = shape.flat();
                let offset = format!("{offset} + {} * i", self.types.size_of(element));
                let each = self.write(element, &format!("{value}[i]"), &offset);
                format!("for (int i = 0; i < Bytes.fitting({value}.length, {count}); i++) {each}")
            }
            Shape::Struct(_) => format!("{value}.write(bytes, {offset});\n"),
            Shape::Surface => format!("bytes.putSurface({offset}, {value});\n"),
            _ => format!("bytes.put({offset}, {value});\n"),
        }
    }

    /// Declares `name`.
    pub fn read(&self, shape: &Shape, name: &str, offset: &str) -> String {
        let (element, count) = shape.flat();
        let ty = self.type_of(element);
        let value = |offset: &str| match element {
            Shape::Struct(_) => format!("{ty}.read(bytes, {offset})"),
            _ => format!("bytes.{ty}At({offset})"),
        };
        if !matches!(shape, Shape::Array(..)) {
            return format!("{ty} {name} = {};\n", value(offset));
        }
        let each = value(&format!("{offset} + {} * i", self.types.size_of(element)));
        format!("{ty}[] {name} = new {ty}[{count}];\nfor (int i = 0; i < {count}; i++) {name}[i] = {each};\n")
    }

    /// The records that these values hold, and those of arrays of mixed structs that they point to.
    pub fn records(&self, values: &[&Shape]) -> String {
        let held = values.iter().flat_map(|it| self.types.parts(it));
        let pointed =
            held.clone().filter_map(|it| if let Shape::Pointer(target, _) = it { Some(&**target) } else { None });
        let pointed = pointed.filter(|it| self.filling(it).is_none() && self.is_readable(it) && !self.holds_union(it));
        let all = held.chain(pointed.flat_map(|it| self.types.parts(it)));
        let all = all.filter_map(|it| if let Shape::Struct(at) = it { Some(*at) } else { None });
        BTreeSet::from_iter(all)
            .into_iter()
            .filter(|at| self.types.structs[*at].members.is_some())
            .map(|at| self.record(at))
            .collect()
    }

    fn record(&self, at: usize) -> String {
        let (name, size) = (&self.record_names[at], self.types.structs[at].size);
        let mut names = names_beside(&format!("bytes at i Bytes {}", self.record_names.join(" ")));
        let members = Vec::from_iter(
            self.members(at).iter().map(|it| (names.claim(&it.name), &it.shape, format!("at + {}", it.offset))),
        );
        let writes = String::from_iter(members.iter().map(|(name, shape, offset)| self.write(shape, name, offset)));
        let mut body = format!("void write(Bytes bytes, int at) {{\n{}}}\n", indented(&writes));
        if self.is_readable(&Shape::Struct(at)) {
            let reads = String::from_iter(members.iter().map(|(name, shape, offset)| self.read(shape, name, offset)));
            let list = Vec::from_iter(members.iter().map(|it| it.0.as_str())).join(", ");
            body += &format!(
                "\nstatic {name} read(Bytes bytes, int at) {{\n{}    return new {name}({list});\n}}\n\n\
                 public static byte[] pack({name}[] items) {{\n    return Bytes.pack(items, {size}, {name}::write);\n}}\n\n\
                 public static {name}[] unpack(byte[] packed) {{\n    \
                 return Bytes.unpack(packed, {size}, {name}[]::new, {name}::read);\n}}\n",
                indented(&reads)
            );
        }
        let components =
            Vec::from_iter(members.iter().map(|(name, shape, _)| format!("{} {name}", self.type_of(shape))));
        format!("\npublic record {name}({}) {{\n{}}}\n", components.join(", "), indented(&body))
    }
}
