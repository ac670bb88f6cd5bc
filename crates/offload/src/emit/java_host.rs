//! The Java method that runs a marked block on the device. It gives false if the JVM is to run the block itself, as it
//! does where a kernel has met what would throw.

use super::code::{Code, indented, number_type};
use super::host::{self, Host};
use super::kernels::{self, Parameter, java_storage};
use super::measure::Measurer;
use super::{Block, Work};
use crate::analysis::Plan;
use crate::by_hand::{Argument, ByHand};
use crate::ir::{Type, VarId};
use crate::settings::Direction;

fn java_type(ty: &Type) -> String {
    match ty {
        Type::JavaArray(element) => java_type(element) + "[]",
        Type::Bool => "boolean".into(),
        Type::Int(8, _) => "byte".into(),
        Type::Int(16, false) => "char".into(),
        _ => number_type(ty).into(),
    }
}

/// Kernels take a `char` as a `short`.
fn take(code: Code, host: &mut Host, id: VarId) -> String {
    let variable = &code.program.variables[id];
    host.take(format!("{} {}", java_type(&variable.ty), code.name(id)), &variable.host);
    format!("{}{}", if variable.ty == Type::Int(16, false) { "(short) " } else { "" }, code.name(id))
}

fn opening(host: &mut Host, block: &Block) -> String {
    format!("Offload run = new Offload({:?}, {}, {});\n", block.place, host.device(block), block.keeps)
}

fn array(code: Code, host: &mut Host, id: VarId, direction: Direction) -> String {
    let (name, direction) = (take(code, host, id), format!("{direction:?}").to_uppercase());
    format!(
        "Offload.Items {name}_items = run.use({:?}, {name}, Offload.Use.{direction});\n",
        code.program.variables[id].host
    )
}

/// A stored element as a value of its type.
fn unstored(text: &str, ty: &Type) -> String {
    if *ty == Type::Bool { format!("{text} != 0") } else { format!("({}) {text}", java_type(ty)) }
}

/// The statement that hands a result over. The marked place then takes it.
fn give(code: Code, host: &mut Host, id: VarId, value: &str) -> String {
    let (variable, slot) = (&code.program.variables[id], host.around_call.len());
    let taken = format!("clport.Offload.{}({slot})", if variable.ty.is_real() { "real" } else { "integer" });
    host.around_call.push(format!("{} = {}; ", variable.host, unstored(&taken, &variable.ty)));
    format!("run.give({slot}, {value}{});\n", if variable.ty == Type::Bool { " ? 1 : 0" } else { "" })
}

fn for_loop(code: Code, block: &Block, plan: &Plan) -> Host {
    let (mut host, measurer) = (Host::default(), Measurer { code, plan });
    let mut text = opening(&mut host, block);
    text.extend(
        plan.arrays
            .iter()
            .map(|it| array(code, &mut host, it.id, if it.is_written { Direction::InOut } else { Direction::In })),
    );
    plan.scalars.inputs.iter().chain(plan.scalars.reductions.keys()).for_each(|it| drop(take(code, &mut host, *it)));
    text += &format!("if ({}) {{\n    return Offload.release();\n}}\n", host::is_odd(measurer));
    text += &measurer.spread_checks("Offload.Span spread = new Offload.Span();\n", "spread.widen(", |limit, name| {
        format!("run.limit(spread, {limit}, {name:?});\n")
    });
    text += "if (!run.begin()) {\n    return false;\n}\n";

    for (at, kernel) in plan.kernels.iter().enumerate() {
        let (mut before, trips) = host.shape(measurer, &block.mark.settings.shape, kernel);
        let mut after = String::new();
        let mut argument = |parameter| match parameter {
            Parameter::Array(at) => format!("{}_items.device()", code.name(plan.arrays[at].id)),
            Parameter::Length(at, depth) => format!("{}_items.length({depth})", code.name(plan.arrays[at].id)),
            Parameter::Value(id) => take(code, &mut host, id),
            Parameter::Shares(id) => {
                let (name, ty) = (code.name(id), &plan.scalars.reductions[&id].ty);
                let count = if plan.ordered.contains(&id) { &trips } else { "Offload.countThreads(grid, block)" };
                before += &format!("var {name}_shares = run.scratch({}[].class, {count});\n", java_storage(ty));
                let folded = format!("({}) ({})", java_type(ty), host::folded(code, plan, id));
                after += &format!(
                    "for (var at : {name}_shares.toArray()) {{\n    var share = {};\n    {name} = {folded};\n}}\n",
                    unstored("at", ty)
                );
                after += &give(code, &mut host, id, name);
                format!("{name}_shares")
            }
            Parameter::Last(id) => {
                let (name, ty) = (code.name(id), &code.program.variables[id].ty);
                before += &format!("var {name}_last = run.scratch({}[].class, 1);\n", java_storage(ty));
                after += &give(code, &mut host, id, &unstored(&format!("{name}_last.toArray()[0]"), ty));
                format!("{name}_last")
            }
            Parameter::Failure => "run.failure()".into(),
        };
        let arguments = String::from_iter(
            kernels::parameters(code, plan, kernel).into_iter().map(|it| format!(", {}", argument(it))),
        );
        let whole =
            format!("{before}{}.{}Async(grid, block, 0{arguments});\n{after}", block.module, block.kernel_name(at));
        text += &if plan.kernels.len() > 1 { format!("{{\n{}}}\n", indented(&whole)) } else { whole };
    }
    let counter = plan.loops[0].counted.counter;
    if plan.scalars.last_values.contains(&counter) {
        text += &give(code, &mut host, counter, &host::last_counter(measurer));
    }
    host.body = text + "return run.end();\n";
    host
}

fn for_kernels(code: Code, block: &Block, work: &ByHand) -> Host {
    let mut host = Host::default();
    let mut text = opening(&mut host, block);
    text.extend(work.arrays.iter().map(|(id, direction, _)| array(code, &mut host, *id, *direction)));
    text += "if (!run.begin()) {\n    return false;\n}\n";
    for launch in &work.launches {
        let shape = [
            host.size(code, &launch.shape.grid),
            host.size(code, &launch.shape.block),
            launch.shape.shared.as_ref().map_or("0".into(), |it| host.setting(it, "int")),
        ];
        let mut argument = |it: &Argument| match it {
            Argument::Array(id) => format!(
                "{}_items.<{}[]>device()",
                code.name(*id),
                java_storage(code.program.variables[*id].ty.rows().1)
            ),
            Argument::Scalar(id) => take(code, &mut host, *id),
            Argument::Other(text) if text.trim_end_matches(['f', 'L']).parse::<f64>().is_ok() => text.clone(),
            Argument::Other(text) => host.setting(text, "int"),
        };
        let arguments = String::from_iter(launch.arguments.iter().map(|it| format!(", {}", argument(it))));
        text += &format!("{}.{}Async({}{arguments});\n", block.module, launch.kernel, shape.join(", "));
    }
    host.body = text + "return run.end();\n";
    host
}

/// The class, and what stands before each block.
pub fn class(code: Code, blocks: &[Block], class: &str) -> (String, Vec<String>) {
    let (mut methods, mut calls) = (String::new(), Vec::new());
    for block in blocks {
        let host = match &block.work {
            Work::Loop(plan) => for_loop(code, block, plan),
            Work::Kernels(work) => for_kernels(code, block, work),
        };
        methods += &format!(
            "\n// {}\nstatic boolean {}({}) {{\n{}}}\n",
            block.place,
            block.name,
            host.parameters.join(", "),
            indented(&host.body)
        );
        calls.push(format!(
            "if ({class}.{}({})) {{ {}}} else ",
            block.name,
            host.arguments.join(", "),
            host.around_call.concat()
        ));
    }
    let text = format!(
        "// Each method runs a marked block of {} on the device, and gives false if the JVM is to run it.\n{}\n\
         import clport.Offload;\nimport clport.Size;\n\nfinal class {class} {{\n    private {class}() {{}}\n{}}}\n",
        super::file_name(code.program),
        code.program.package.as_ref().map(|it| format!("package {it};\n")).unwrap_or_default(),
        indented(&methods)
    );
    (text, calls)
}
