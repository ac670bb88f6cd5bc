//! Prints lowered device code as OpenCL C, in two steps that keep meaning and looks apart.
//!
//! - `words` turns each declaration of the tree into the tokens that it must have. All meaning is settled there.
//! - `text` lines those up with the source's tokens, and takes from the source what they have in common: comments,
//!   white space, conditionals and macros. A macro is kept only if expanding it gives the very tokens again.

mod names;
mod reserved;
mod text;
mod words;

use clport_lower::Lowered;
use clport_tree::{FunctionId, GlobalId, Source};
use names::Names;
use std::collections::{BTreeMap, BTreeSet};
use words::{Item, Printed};

/// One file of an OpenCL program.
#[derive(Debug)]
pub struct OpenClFile {
    /// The reading of a user's file that it mirrors.
    pub origin: usize,
    /// Its name, in the folder of that file.
    pub name: String,
    pub text: String,
}

#[derive(Debug)]
pub struct OpenClProgram {
    /// The `.cl` file first.
    pub files: Vec<OpenClFile>,
    pub kernel_names: BTreeMap<FunctionId, String>,
    /// The names by which the runtime knows the variables that it allocates.
    pub buffer_names: BTreeMap<GlobalId, String>,
    /// The shared records whose size the program asserts.
    pub checked_records: Vec<clport_tree::RecordId>,
    pub needs_double: bool,
}

pub fn print(lowered: &Lowered, source: &Source, is_unfused: bool) -> OpenClProgram {
    let program = &lowered.program;
    let readings = text::Readings::new(source);
    // A first printing without names shows what is used, and so what needs one.
    let (mut drafts, mut waiting) =
        (BTreeMap::new(), Vec::from_iter(program.kernels().into_iter().map(Item::Function)));
    while let Some(item) = waiting.pop() {
        drafts.entry(item).or_insert_with(|| {
            let draft = words::print(lowered, source, &Names::default(), item);
            waiting.extend(&draft.needs);
            draft
        });
    }
    let names = Names::choose(program, &drafts, &readings.macro_names());
    let items: BTreeMap<Item, Printed> =
        drafts.keys().map(|item| (*item, words::print(lowered, source, &names, *item))).collect();

    let needs_double = items.values().any(|it| it.needs_double);
    let mut preamble = Vec::new();
    preamble.extend(needs_double.then(|| "#pragma OPENCL EXTENSION cl_khr_fp64 : enable".to_string()));
    let headers: BTreeSet<&String> = items.values().flat_map(|it| &it.headers).collect();
    preamble.extend(headers.iter().map(|header| format!("#include \"clport/{header}\"")));
    preamble.extend(is_unfused.then(|| "#pragma OPENCL FP_CONTRACT OFF".to_string()));
    OpenClProgram {
        files: text::files(source, &readings, &items, &preamble),
        kernel_names: program
            .kernels()
            .into_iter()
            .map(|id| (id, names.item(Item::Function(id)).to_string()))
            .collect(),
        buffer_names: names::buffers(program, &lowered.buffers),
        checked_records: lowered
            .shared_records
            .iter()
            .copied()
            .filter(|id| items.contains_key(&Item::Record(*id)))
            .collect(),
        needs_double,
    }
}
