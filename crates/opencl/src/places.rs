//! Pointers into the middle of a buffer, which a plain port holds as a buffer and an offset in bytes.
//!
//! ```text
//! float *half = d + n;     =>     opencl_place half = opencl_place(d, n * sizeof(float));
//! half += 4;                      half.offset += 4 * sizeof(float);
//! ```

use crate::calls::Side;
use crate::rewriter::{Rewriter, Use};
use clport_tree::lex;
use clport_tree::outline::{Node, NodeKind, PlaceKind};

pub fn grouped(text: String) -> String {
    if text.bytes().all(lex::is_word_byte) { text } else { format!("({text})") }
}

/// So many elements, in bytes.
pub fn bytes_of(count: String, element: &str) -> String {
    match (count.as_str(), element.trim_start_matches("const ")) {
        (_, "char" | "signed char" | "unsigned char") => grouped(count),
        ("1", element) => format!("sizeof({element})"),
        (_, element) => format!("{} * sizeof({element})", grouped(count)),
    }
}

fn member(object: &str, name: &str) -> String {
    if object.starts_with('*') { format!("({object}).{name}") } else { format!("{object}.{name}") }
}

impl Rewriter<'_> {
    fn has_offset(&self, node: &Node) -> bool {
        self.designated(node).is_some_and(|it| it.1 == 0 && self.moved.contains(&it.0))
    }

    /// The buffer of a designated node, and its offset if it has one.
    pub fn parts(&mut self, node: &Node) -> Option<(String, Option<String>)> {
        let text = self.render(node, |it| it.designate(node, true))?;
        if !self.has_offset(node) {
            return Some((text, None));
        }
        node.is_pure().then(|| (member(&text, "buffer"), Some(member(&text, "offset"))))
    }

    /// A designated value goes to a variable. What shares its storage with another must share its type.
    pub fn pass_offset(&mut self, target: usize, level: u32, value: &Node) {
        let Some((source, _)) = self.designated(value) else { return };
        let is_shared = level > 0 || self.program.place(target).is_reference;
        if self.moved.contains(&source) || is_shared && self.moved.contains(&target) {
            self.moved.extend([source, target]);
        }
    }

    /// Rewrites a value that lies at an offset, if it is one.
    pub fn moves_into(&mut self, target: usize, value: &Node) -> bool {
        let Some(position) = self.buffer(value).filter(|_| self.is_plain) else { return false };
        let variables = vec![target, position.variable];
        self.moved.insert(target);
        let new =
            self.side(&Side::Buffer(position)).map(|(buffer, offset)| format!("opencl_place({buffer}, {offset})"));
        self.replace(value, new, variables);
        true
    }

    /// Rewrites `p += n`, `p++` and their like, if the node is one.
    pub fn steps(&mut self, node: &Node) -> bool {
        let Some(sign) = ["+=", "++", "-=", "--"].into_iter().find(|it| node.is_operator(it)) else { return false };
        let pointer = &node.operands[0];
        let Some((variable, 0)) = self.designated(pointer).filter(|_| self.is_plain) else { return false };
        self.moved.insert(variable);
        let text = |it: &mut Self| {
            let (offset, element) = (it.parts(pointer)?.1?, it.element(pointer).filter(|it| !it.ends_with("void"))?);
            let count = match node.operands.get(1) {
                Some(count) => it.render(count, |it| it.value(count, Use::Whole))?,
                None => "1".into(),
            };
            Some(format!("{offset} {}= {}", &sign[..1], bytes_of(count, &element)))
        };
        let new = text(self);
        self.replace(node, new, vec![variable]);
        true
    }

    /// A designated node of which only matters whether it is null.
    pub fn tested(&mut self, node: &Node) {
        match self.designated(node).filter(|_| self.has_offset(node)) {
            Some((variable, _)) => {
                let new = self.parts(node).map(|it| it.0);
                self.replace(node, new, vec![variable]);
            }
            None => self.designate(node, true),
        }
    }

    /// The two sides of `==`, each null or designated.
    pub fn compared(&mut self, both: &[Node]) {
        match Vec::from_iter(both.iter().filter(|it| !matches!(it.kind, NodeKind::Null)))[..] {
            [one] => self.tested(one),
            ref all => all.iter().for_each(|it| self.as_handle(it)),
        }
    }

    /// A designated node that must be no more than a `cl_mem`.
    pub fn as_handle(&mut self, node: &Node) {
        if let Some((variable, _)) = self.designated(node).filter(|it| self.moved.contains(&it.0)) {
            self.refuse(variable, node.text, "it has an offset, and is compared or measured");
        }
        self.designate(node, true);
    }

    /// Where the kernel parameters that need an offset are named: the file, and the byte in it.
    pub fn offset_parameters(&self) -> Vec<(String, usize)> {
        let places = self.moved.iter().flat_map(|it| &self.program.variables[*it].places);
        let names = places.filter(|it| it.kind == PlaceKind::KernelParameter).flat_map(|it| it.at);
        let all = names.map(|it| (self.program.files[it.file].path.to_owned(), it.start));
        Vec::from_iter(all.collect::<std::collections::BTreeSet<_>>())
    }
}
