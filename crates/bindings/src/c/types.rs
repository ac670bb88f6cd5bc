//! Declarations in C, and definitions of structs with the layout that kernels expect.

use super::Included;
use crate::names::Names;
use crate::shapes::{Origin, Shape, Struct, Types};
use sha2::{Digest, Sha256};

#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub types: &'a Types,
    pub included: &'a Included,
}

impl Spelling<'_> {
    pub fn declare(&self, shape: &Shape, name: &str) -> String {
        self.qualified(shape, false, name).trim_end().to_owned()
    }

    fn qualified(&self, shape: &Shape, is_constant: bool, declarator: &str) -> String {
        let constant = if is_constant { "const " } else { "" };
        let base = match shape {
            Shape::Pointer(target, to_constant) => {
                let pointer = format!("*{constant}{declarator}");
                let pointer = if matches!(**target, Shape::Array(..)) { format!("({pointer})") } else { pointer };
                // Before C23 a pointer to an array does not convert to a pointer to a constant one.
                return self.qualified(target, *to_constant && !matches!(**target, Shape::Array(..)), &pointer);
            }
            Shape::Array(element, length) => {
                return self.qualified(element, is_constant, &format!("{declarator}[{length}]"));
            }
            Shape::Void => "void",
            Shape::Bool => "bool",
            Shape::Int(_, name) => name,
            Shape::Float => "float",
            Shape::Double => "double",
            Shape::Texture => "clport_texture",
            Shape::Surface => "clport_surface",
            Shape::Struct(at) => self.name_of(&self.types.structs[*at]),
        };
        format!("{constant}{base} {declarator}")
    }

    fn name_of<'a>(&self, it: &'a Struct) -> &'a str {
        match &it.origin {
            Origin::Header(path, spelling) if self.included.contains_key(path) => spelling,
            _ => &it.name,
        }
    }

    fn is_defined_here(&self, it: &Struct) -> bool {
        match &it.origin {
            Origin::Vector => false,
            Origin::Header(path, _) => !self.included.contains_key(path),
            Origin::Other => true,
        }
    }

    /// Two headers may both define a type. They share the definition if they agree, and otherwise do not compile.
    pub fn definitions(&self) -> String {
        let structs = &self.types.structs;
        let mut text = String::from_iter(self.included.values().map(|it| format!("#include \"{it}\"\n")));
        for it in structs.iter().filter(|it| self.is_defined_here(it)) {
            text += &guarded(&it.name, &format!("typedef {} {1} {1};\n", keyword(it), it.name));
        }
        let mut order = Vec::new();
        for at in 0..structs.len() {
            for part in self.types.parts(&Shape::Struct(at)).into_iter().rev() {
                if let Shape::Struct(part) = part
                    && !order.contains(part)
                {
                    order.push(*part);
                }
            }
        }
        for it in order.into_iter().map(|at| &structs[at]).filter(|it| it.members.is_some()) {
            let check = format!("CLPORT_ASSERT_LAYOUT({}, sizeof({}) == {});\n", it.name, self.name_of(it), it.size);
            match it.origin {
                _ if self.is_defined_here(it) => text += &guarded(&it.name, &(self.definition(it) + &check)),
                Origin::Header(..) => text += &guarded(&it.name, &check),
                _ => {}
            }
        }
        text
    }

    /// Where C would place a member otherwise than the source does, padding or packing makes it so.
    fn definition(&self, it: &Struct) -> String {
        let members = it.members.as_deref().unwrap_or_default();
        let aligns = || members.iter().map(|member| (member.offset, self.types.align_of(&member.shape)));
        let is_packed = aligns().any(|(offset, align)| offset % align != 0 || align > it.align);
        let natural = if is_packed { 1 } else { aligns().map(|it| it.1).max().unwrap_or(1) };
        let mut names = Names::beside("restrict");
        let (mut body, mut end) = (String::new(), 0);
        let pad = |names: &mut Names, body: &mut String, end: u64, next: u64, align: u64| {
            if end.next_multiple_of(align) < next {
                let bytes = if it.is_union { next } else { next - end };
                *body += &format!("    char {}[{bytes}];\n", names.claim("clport_padding"));
            }
        };
        for (member, (offset, align)) in members.iter().zip(aligns()) {
            pad(&mut names, &mut body, end, offset, if is_packed { 1 } else { align });
            body += &format!("    {};\n", self.declare(&member.shape, &names.claim(&member.name)));
            end = end.max(offset + self.types.size_of(&member.shape));
        }
        pad(&mut names, &mut body, end, it.size, it.align);
        let packed = if is_packed { " __attribute__((packed))" } else { "" };
        let aligned =
            if it.align > natural { format!(" __attribute__((aligned({})))", it.align) } else { String::new() };
        format!("{}{packed}{aligned} {} {{\n{body}}};\n", keyword(it), it.name)
    }
}

fn keyword(it: &Struct) -> &'static str {
    if it.is_union { "union" } else { "struct" }
}

fn guarded(name: &str, text: &str) -> String {
    let guard = format!("CLPORT_{name}_{:.8x}", Sha256::digest(text));
    format!("\n#ifndef {guard}\n#define {guard}\n{text}#endif\n")
}
