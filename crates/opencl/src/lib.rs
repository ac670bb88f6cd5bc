//! Takes the host code of a whole program on from CUDA's calls to OpenCL's, as far as that is certain to mean the same.
//!
//! ```text
//! float *d;                                      cl_mem d;
//! cudaMalloc(&d, bytes);                  =>     d = clCreateBuffer(opencl_context(), CL_MEM_READ_WRITE, bytes, …);
//! scale<<<grid, block>>>(d, n);                  scale(opencl_launch(grid, block), d, n);
//! ```
//!
//! A *plain* port needs only the generated header. If anything stands in the way of that, the port is *mixed*: its
//! buffers come from clport's runtime, so each has an address too, and what is left calls `clport_*` helpers.

mod calls;
mod declarations;
mod flow;
mod header;
mod notes;
mod places;
mod program;
mod reword;
mod rewriter;
mod runtime_needs;
mod vocabulary;

use clport_diagnostics::Location;
use clport_host::{Draft, Edit};
use clport_tree::outline::Outline;
use program::Program;
use rewriter::Rewriter;
use std::collections::{BTreeMap, BTreeSet, HashSet};
pub use vocabulary::Vocabulary;

/// The name of the generated header.
pub const HEADER: &str = "opencl_host.h";

/// The code that is linked with the program and that stays as it is.
#[derive(Clone, Debug, Default)]
pub struct Foreign {
    /// Its identifiers.
    pub words: HashSet<String>,
    /// The paths of its sources and headers.
    pub files: HashSet<String>,
    /// Whether code that we never see may call the program too.
    pub is_library: bool,
    /// Whether a flag includes one of its files, which then expects CUDA's declarations.
    pub is_forced: bool,
}

pub struct Input<'a> {
    pub outlines: Vec<&'a Outline>,
    pub drafts: Vec<&'a Draft>,
    /// The identifiers of host code once its macros are expanded, which pasting may have made.
    pub expanded_words: BTreeSet<&'a str>,
    pub foreign: &'a Foreign,
    pub vocabulary: &'a Vocabulary,
    /// What the kernels need of the runtime.
    pub kernel_needs: Vec<Stay>,
    /// How the comments start that say what stayed and why, if there are to be such.
    pub note: Option<&'a str>,
}

/// Something that stays on clport's runtime.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stay {
    pub location: Option<Location>,
    pub reason: String,
}

/// How far the host code got.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The calls of `cudaMalloc`, and those of them that now make a `cl_mem`.
    pub allocations: usize,
    pub buffers: usize,
    /// The device pointers that stay pointers.
    pub pointers: Vec<Stay>,
    /// Why the port holds the runtime. There is nothing here for a plain one.
    pub runtime: Vec<Stay>,
}

pub struct Plan {
    pub is_plain: bool,
    /// By the path of the user's file.
    pub edits: BTreeMap<String, Vec<Edit>>,
    /// The identifiers that have changed their meaning, which an arm that was not read must not use.
    pub watched: BTreeSet<String>,
    pub summary: Summary,
    /// The kernel parameters that must be followed by an offset, by the file and the byte of their names.
    pub offsets: Vec<(String, usize)>,
    /// The new name for each of CUDA's.
    names: BTreeMap<String, String>,
    has_queues: bool,
    /// Our headers whose includes go.
    dropped: BTreeSet<String>,
    /// Our headers that a plain port still includes.
    headers: BTreeSet<&'static str>,
}

pub fn plan(input: &Input) -> Plan {
    let program = Program::new(input);
    let mut plain = Rewriter::settle(&program, true);
    let (runtime, headers) = runtime_needs::find(input, &program, &mut plain);
    let is_plain = runtime.is_empty();
    let done = if is_plain { plain } else { Rewriter::settle(&program, false) };
    let runtime = runtime_needs::causes(runtime, &done.pointers());

    let names =
        if is_plain { vocabulary::plain_names() } else { vocabulary::helper_names(input.vocabulary, &program.words) };
    let mut watched = done.changed_names();
    watched.extend(input.vocabulary.words.iter().filter(|it| is_plain && !names.contains_key(*it)).cloned());
    watched.extend(is_plain.then(|| "<<<".into()));
    let summary = Summary { runtime, ..done.summary() };
    let goes =
        |it: &&String| vocabulary::is_dropped(it) && !vocabulary::is_needed(it, &program.words, input.vocabulary);
    let dropped = input.vocabulary.headers.iter().filter(goes).filter(|it| !program.has_file(it)).cloned().collect();
    let has_queues = program.words.contains("cudaStream_t");
    let mut edits = done.edits_by_file();
    input.note.iter().for_each(|start| notes::add(&program, &summary, start, &mut edits));
    Plan { is_plain, edits, offsets: done.offset_parameters(), watched, summary, names, has_queues, dropped, headers }
}
