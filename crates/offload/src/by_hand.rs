//! A block that names hand-written kernels. Nothing is worked out from its statements: the settings say what is copied
//! and what each kernel gets.

use crate::analysis::limits;
use crate::emit::code::Code as Printer;
use crate::emit::{kernels, names};
use crate::ir::{Language, Program, Stmt, Type, VarId};
use crate::marks::Mark;
use crate::settings::{Direction, Shape, unknown};
use std::collections::BTreeSet;

pub enum Argument {
    Array(VarId),
    Scalar(VarId),
    Other(String),
}

pub struct Launch {
    pub kernel: String,
    pub arguments: Vec<Argument>,
    pub shape: Shape,
}

pub struct ByHand {
    pub source: String,
    /// Each with its count of elements, which in Java is empty.
    pub arrays: Vec<(VarId, Direction, String)>,
    pub launches: Vec<Launch>,
}

/// The variables that the block can name, the nearest first.
fn in_scope(program: &Program, mark: &Mark) -> Vec<VarId> {
    let function = &program.functions[mark.function];
    let around = function
        .body
        .iter()
        .flat_map(Stmt::all)
        .filter(|it| (it.at.0..it.at.1).contains(&mark.stmt.at.0) && it.at != mark.stmt.at);
    let earlier = around
        .flat_map(|it| &it.parts)
        .filter(|it| it.at.1 <= mark.stmt.at.0 && it.form == crate::ir::Form::Block(false));
    let globals = (0..program.variables.len()).filter(|it| program.variables[*it].is_global);
    let mut all =
        Vec::from_iter(globals.chain(function.parameters.iter().copied()).chain(earlier.flat_map(Stmt::declared)));
    all.reverse();
    all
}

pub fn read(program: &Program, mark: &Mark) -> Result<ByHand, String> {
    let (settings, scope) = (&mark.settings, in_scope(program, mark));
    let find = |name: &str| scope.iter().copied().find(|it| program.variables[*it].name == name);
    let source =
        settings.source.clone().ok_or("hand-written kernels need their file, as in `source(\"kernels.cu\")`")?;
    let mut arrays = Vec::new();
    for listed in &settings.arrays {
        let names = scope
            .iter()
            .map(|it| &program.variables[*it])
            .filter(|it| it.ty.target().is_some())
            .map(|it| it.name.as_str());
        let id = find(&listed.name)
            .filter(|it| program.variables[*it].ty.target().is_some())
            .ok_or_else(|| unknown("array called", &listed.name, names))?;
        let (name, ty) = (&listed.name, &program.variables[id].ty);
        if let Some(flaw) = limits::flaw(program, ty.rows().1, true) {
            return Err(format!("`{name}` cannot be copied to the device: it holds {flaw}"));
        }
        let count = match (&listed.count, ty) {
            _ if program.language == Language::Java => String::new(),
            (Some(count), _) => count.clone(),
            (None, Type::Array(..)) => format!("sizeof {name} / sizeof {name}{}", "[0]".repeat(ty.rows().0.len() + 1)),
            _ => return Err(format!("`{name}` is a pointer, so give its count of elements, as in `{name}[n]`")),
        };
        arrays.push((id, listed.direction, count));
    }
    let argument = |text: &String| match find(text).map(|id| (id, &program.variables[id].ty)) {
        Some((id, _)) if arrays.iter().any(|it| it.0 == id) => Ok(Argument::Array(id)),
        Some((id, ty)) if ty.is_number() => Ok(Argument::Scalar(id)),
        Some(_) => {
            Err(format!("`{text}` is no number, so it must be an array that `in`, `out`, `inout` or `temporary` lists"))
        }
        None => Ok(Argument::Other(text.clone())),
    };
    let launch = |it: &crate::settings::Launch| {
        let either =
            |own: &Vec<String>, common: &Vec<String>| if own.is_empty() { common.clone() } else { own.clone() };
        let (grid, block) =
            (either(&it.shape.grid, &settings.shape.grid), either(&it.shape.block, &settings.shape.block));
        if grid.is_empty() || block.is_empty() {
            return Err(format!("the kernel `{}` needs a `grid` and a `block`", it.kernel));
        }
        let shape = Shape { grid, block, shared: it.shape.shared.clone().or(settings.shape.shared.clone()) };
        Ok(Launch {
            kernel: it.kernel.clone(),
            arguments: it.arguments.iter().map(argument).collect::<Result<_, String>>()?,
            shape,
        })
    };
    let launches = settings.launches.iter().map(launch).collect::<Result<_, _>>()?;
    Ok(ByHand { source, arrays, launches })
}

/// Kernels with the right parameters, whose bodies are still to be written.
pub fn skeleton(code: Printer, blocks: &[&ByHand]) -> String {
    let name = |id: &VarId| names::member(&code.program.variables[*id].name);
    let is_opencl = blocks.iter().any(|it| it.source.ends_with(".cl"));
    let types = blocks.iter().flat_map(|it| &it.arrays).map(|it| &code.program.variables[it.0].ty);
    let (mut text, mut seen) = (kernels::structs(code, types), BTreeSet::new());
    for (block, launch) in blocks
        .iter()
        .flat_map(|block| block.launches.iter().map(move |it| (block, it)))
        .filter(|it| seen.insert(&it.1.kernel))
    {
        let parameter = |(at, it): (usize, &Argument)| match it {
            Argument::Array(id) => {
                let (element, is_input) = (
                    code.program.variables[*id].ty.rows().1,
                    block.arrays.iter().any(|it| it.0 == *id && it.1 == Direction::In),
                );
                let space = if !is_opencl {
                    ""
                } else if matches!(element, Type::Struct(_)) {
                    "__global struct "
                } else {
                    "__global "
                };
                format!(
                    "{}{space}{}",
                    if is_input { "const " } else { "" },
                    code.declare(element, &format!("*{}", &name(id)))
                )
            }
            Argument::Scalar(id) => code.declare(&code.program.variables[*id].ty, &name(id)),
            Argument::Other(text) => format!(
                "{} argument{}",
                if text.contains('.') && text.trim_end_matches('f').parse::<f64>().is_ok() { "float" } else { "int" },
                at + 1
            ),
        };
        let parameters = Vec::from_iter(launch.arguments.iter().enumerate().map(parameter)).join(", ");
        let (keyword, index) = if is_opencl {
            ("__kernel", "get_global_id(0)")
        } else {
            ("__global__", "blockIdx.x * blockDim.x + threadIdx.x")
        };
        text += &format!(
            "\n{keyword} void {0}({parameters})\n{{\n    const int i = {index};\n#error \"write the kernel {0}\"\n}}\n",
            launch.kernel
        );
    }
    text.trim_start().into()
}
