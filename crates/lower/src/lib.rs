//! Lowers device code from C++ to OpenCL C. Each pass maps tree to tree and knows nothing of source text.
//!
//! - `cxx` leaves plain C, with pointers that have no address space yet.
//! - `ptx` gives inline PTX a translation for the devices that cannot run it.
//! - `memory` gives each pointer its space, and each variable its home.
//! - `kernel` decides how the threads meet, and what a kernel takes from the host.

mod check;
mod cxx;
mod kernel;
mod linearize;
mod memory;
mod powers;
mod ptx;
mod textures;
mod tidy;
mod verify;

use clport_diagnostics::{Code, Diagnostic};
use clport_tree::{FunctionId, GlobalId, Program, RecordId, Source, Span};
pub use kernel::interface::{Hidden, Interface};
pub use kernel::offsets::add_offsets;
use verify::Stage;

/// A program that the printer can print, with what the host must know of it.
#[derive(Debug)]
pub struct Lowered {
    pub program: Program,
    pub kernels: Vec<Interface>,
    /// The variables that the runtime allocates, and the texture and surface references.
    pub buffers: Vec<GlobalId>,
    /// The records that host and kernels both use.
    pub shared_records: Vec<RecordId>,
    pub needs_generic: bool,
    pub warnings: Vec<Diagnostic>,
}

/// A diagnostic before it is tied to source text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Problem {
    span: Option<Span>,
    code: Code,
    message: String,
}

impl Problem {
    fn new(code: Code, message: impl Into<String>, span: Option<Span>) -> Self {
        Self { span, code, message: message.into() }
    }
}

fn diagnostics(problems: Vec<Problem>, source: &Source) -> Vec<Diagnostic> {
    let show = |it: Problem| {
        Diagnostic::new(it.code, clport_tree::readable(&it.message), it.span.map(|span| source.locate(span)))
    };
    let mut all: Vec<_> = problems.into_iter().map(show).collect();
    all.sort();
    all.dedup_by(|a, b| {
        let line = |it: &Diagnostic| it.location.as_ref().map(|at| (at.file.clone(), at.line));
        line(a) == line(b) && a.message == b.message
    });
    all
}

pub fn lower(program: Program, source: &Source) -> Result<Lowered, Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    match run(program, &mut warnings) {
        Ok(lowered) => Ok(Lowered { warnings: diagnostics(warnings, source), ..lowered }),
        Err(problems) => Err(diagnostics(problems, source)),
    }
}

/// What has no translation in a program that is not sound enough to be lowered.
pub fn obstacles(program: &Program, source: &Source) -> Vec<Diagnostic> {
    let all = [check::run(program).err().unwrap_or_default(), ptx::obstacles(program)].concat();
    diagnostics(all.into_iter().filter(|it| it.code != Code::Undefined).collect(), source)
}

fn run(mut original: Program, warnings: &mut Vec<Problem>) -> Result<Lowered, Vec<Problem>> {
    cxx::constants::run(&mut original);
    textures::run(&mut original);
    powers::run(&mut original);
    memory::homes::choose(&mut original);
    // Inference may find that a constant must live in global memory, which changes how it gets its value.
    let (mut program, recursive) = loop {
        let mut program = original.clone();
        memory::homes::add_initializer(&mut program);
        cxx::remove(&mut program);
        // Both say what has no translation, and the user should hear all of it at once.
        match (check::run(&program), ptx::run(&mut program)) {
            (Ok(()), Ok(found)) => *warnings = found,
            (first, second) => return Err(first.err().into_iter().chain(second.err()).flatten().collect()),
        }
        let recursive: Vec<FunctionId> = cxx::recursion::run(&mut program)?;
        tidy::run(&mut program);
        verify::run(&program, Stage::PlainC)?;
        let recursive: Vec<bool> = program.kernels().iter().map(|id| recursive.contains(id)).collect();
        match memory::spaces::infer(program)? {
            Ok(program) => break (program, recursive),
            Err(constants) => memory::homes::demote(&mut original, &constants),
        }
    };
    verify::run(&program, Stage::Spaces)?;
    ptx::spaces::run(&mut program)?;
    cxx::masks::run(&mut program);
    kernel::shifts::run(&mut program);
    kernel::messages::run(&mut program);
    memory::accesses::run(&mut program);
    tidy::run(&mut program);
    kernel::barriers::run(&mut program, warnings);
    kernel::common_stores::run(&mut program);
    kernel::restricts::run(&mut program);
    let hidden = memory::variables::run(&mut program);
    tidy::run(&mut program);
    let lowered = kernel::interface::run(program, hidden, &recursive)?;
    verify::run(&lowered.program, Stage::Spaces)?;
    Ok(lowered)
}
