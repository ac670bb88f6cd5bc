//! Writes the files of a program with marked blocks. In the program's own text each mark becomes a call on the same line,
//! and the block stays as it is, for when the host must run it:
//!
//! ```text
//! #pragma clport offload                 if (add_offload_loop_13(a, sum, n)) {} else
//! for (int i = 0; i < n; i++) ...        for (int i = 0; i < n; i++) ...
//! ```

mod c_host;
pub mod code;
mod host;
mod java_host;
pub mod kernels;
mod measure;
pub mod names;

use crate::analysis::Plan;
use crate::by_hand::ByHand;
use crate::ir::{Language, Place, Program};
use crate::marks::Mark;
use crate::residency::Insertions;
use code::Code;
use std::collections::BTreeSet;

const LOOPS: &str = include_str!("../../../../runtime/offload/clport_loops.cuh");
const JAVA: &str = include_str!("../../../../runtime/offload/clport_java.cuh");

pub enum Work {
    Loop(Box<Plan>),
    Kernels(ByHand),
}

pub struct Block {
    pub mark: Mark,
    pub name: String,
    /// Its file and line.
    pub place: String,
    /// The header or the class that holds its kernels.
    pub module: String,
    pub keeps: bool,
    pub work: Work,
}

impl Block {
    pub fn plan(&self) -> Option<&Plan> {
        if let Work::Loop(plan) = &self.work { Some(plan) } else { None }
    }

    fn kernel_name(&self, at: usize) -> String {
        if self.plan().is_some_and(|it| it.kernels.len() > 1) {
            format!("{}_part{}", self.name, at + 1)
        } else {
            self.name.clone()
        }
    }
}

pub fn file_name(program: &Program) -> String {
    let name = program.listing.path.file_name().unwrap_or_default().to_string_lossy();
    name.chars().map(|it| if it.is_ascii_graphic() && !"\\*\"".contains(it) || it == ' ' { it } else { '_' }).collect()
}

/// Every line keeps its number.
fn edited(original: &[u8], mut edits: Vec<(Place, String)>) -> Vec<u8> {
    let mut text = original.to_vec();
    edits.sort_by_key(|it| it.0.0);
    for (Place(start, end), new) in edits.into_iter().rev() {
        let breaks = original[start..end].iter().filter(|it| **it == b'\n').map(|_| b'\n');
        text.splice(start..end, (if start < end { new.trim_end() } else { &new }).bytes().chain(breaks));
    }
    text
}

/// The generated files by their names, and the program's own text.
pub fn files(code: Code, blocks: &[Block], insertions: &Insertions, stem: &str) -> (Vec<(String, String)>, Vec<u8>) {
    let mut files = Vec::new();
    for module in BTreeSet::from_iter(blocks.iter().filter(|it| it.plan().is_some()).map(|it| &it.module)) {
        let own =
            Vec::from_iter(blocks.iter().filter(|it| it.module == *module).filter_map(|it| Some((it, it.plan()?))));
        files.extend([(format!("{module}.cu"), kernels::file(code, &own)), ("clport_loops.cuh".into(), LOOPS.into())]);
        files.extend(code.is_java().then(|| ("clport_java.cuh".into(), JAVA.into())));
    }
    let original = &code.program.listing.original;
    let mut edits = Vec::new();
    let calls = if code.program.language == Language::Java {
        let (class, calls) = java_host::class(code, blocks, &format!("{stem}Offload"));
        files.push((format!("{stem}Offload.java"), class));
        calls
    } else {
        let c_host::Files { header, source, calls } = c_host::files(code, blocks, stem);
        files.extend([(format!("{stem}_offload.h"), header), (format!("{stem}_offload.c"), source)]);
        let start = if original.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
        edits.push((Place(start, start), format!("#include \"{stem}_offload.h\"\n#line 1\n")));
        calls
    };
    edits.extend(insertions.iter().map(|(at, text)| (Place(*at, *at), text.to_string())));
    edits.extend(blocks.iter().map(|it| it.mark.original).zip(calls));
    (files, edited(original, edits))
}
