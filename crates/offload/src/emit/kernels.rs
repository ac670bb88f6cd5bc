//! The CUDA file: the structs and functions that marked loops use, and their kernels. A kernel keeps the loops of its grid,
//! and each thread takes every so-manyth trip of them, so any grid and block give the same result.

use super::Block;
use super::code::{Code, indented, number_type};
use super::names;
use crate::analysis::Plan;
use crate::analysis::nest::Kernel;
use crate::analysis::reductions::Fold;
use crate::ir::{Expr, Form, Kind, Op, Stmt, Type, VarId, Vars};

/// What a kernel takes. The host gives the same in the same order.
#[derive(Clone, Copy, PartialEq)]
pub enum Parameter {
    /// A position in [`Plan::arrays`].
    Array(usize),
    /// The same, and a depth.
    Length(usize, usize),
    Value(VarId),
    Shares(VarId),
    Last(VarId),
    Failure,
}

fn mentioned(code: Code, plan: &Plan, kernel: &Kernel) -> Vars {
    let heads = kernel
        .levels
        .iter()
        .map(|it| &plan.loops[it.id].counted)
        .flat_map(|it| [&it.first, &it.bound, &it.step])
        .flat_map(Expr::all);
    let stmts = kernel.levels.iter().flat_map(|it| &it.prelude).chain(&kernel.body);
    let named = |it: &Expr| {
        if let Kind::Call(id) = it.kind { code.program.globals_of(id) } else { it.var().into_iter().collect() }
    };
    heads.chain(stmts.flat_map(Stmt::exprs)).flat_map(named).collect()
}

/// The private variables whose last values only a kernel knows.
pub fn computed_last(plan: &Plan) -> Vec<VarId> {
    plan.scalars.last_values.iter().copied().filter(|it| *it != plan.loops[0].counted.counter).collect()
}

pub fn parameters(code: Code, plan: &Plan, kernel: &Kernel) -> Vec<Parameter> {
    let (used, mut all) = (mentioned(code, plan, kernel), Vec::new());
    for (at, array) in plan.arrays.iter().enumerate().filter(|it| used.contains(&it.1.id)) {
        let rows = code.program.variables[array.id].ty.rows().0.len();
        let depths = if code.is_java() {
            0..rows + 1
        } else if code.is_flattened(array.id) {
            1..rows + 1
        } else {
            0..0
        };
        all.extend([Parameter::Array(at)].into_iter().chain(depths.map(|it| Parameter::Length(at, it))));
    }
    all.extend(plan.scalars.inputs.intersection(&used).map(|it| Parameter::Value(*it)));
    for (id, reduction) in &plan.scalars.reductions {
        all.extend((!matches!(reduction.fold, Fold::Operator(_))).then_some(Parameter::Value(*id)));
        all.push(Parameter::Shares(*id));
    }
    all.extend(computed_last(plan).into_iter().map(Parameter::Last));
    all.extend(code.is_java().then_some(Parameter::Failure));
    all
}

fn declared(code: Code, plan: &Plan, parameter: Parameter) -> String {
    let pointer = |ty: &Type, name: String| code.declare(&Type::Pointer(Box::new(ty.clone())), &name);
    match parameter {
        Parameter::Array(at) => {
            let (array, name) = (&plan.arrays[at], code.name(plan.arrays[at].id));
            // The pointers that the source makes from it have lost their `const`.
            let uses = |wanted: &dyn Fn(&Expr) -> bool| plan.stmt.exprs().into_iter().any(wanted);
            let is_lent =
                uses(&|it| {
                    matches!(it.kind, Kind::Call(_))
                        || it.kind == Kind::Address
                        || it.parts.iter().skip((it.kind == Kind::Index).into()).any(|it| it.ty.target().is_some())
                }) || plan.stmt.declared().iter().any(|it| matches!(code.program.variables[*it].ty, Type::Pointer(_)));
            match code.is_java() {
                true => pointer(code.program.variables[array.id].ty.rows().1, format!("__restrict__ {name}_items")),
                false => format!(
                    "{}{}",
                    if array.is_written || is_lent { "" } else { "const " },
                    code.declare(&code.passed_type(array.id), &format!("__restrict__ {name}"))
                ),
            }
        }
        Parameter::Length(at, depth) => {
            format!("{} {}_length{depth}", if code.is_java() { "int" } else { "long" }, code.name(plan.arrays[at].id))
        }
        Parameter::Value(id) => code.declare(&code.program.variables[id].ty, code.name(id)),
        Parameter::Shares(id) => pointer(&plan.scalars.reductions[&id].ty, format!("{}_shares", code.name(id))),
        Parameter::Last(id) => pointer(&code.program.variables[id].ty, format!("{}_last", code.name(id))),
        Parameter::Failure => "int *failure".into(),
    }
}

/// The declaration with which a share starts, unless that is the variable's own value.
fn neutral(code: Code, plan: &Plan, id: VarId) -> String {
    let reduction = &plan.scalars.reductions[&id];
    let value = match reduction.fold {
        Fold::Operator(Op::Add) if reduction.ty.is_real() => "-0.0",
        Fold::Operator(Op::Mul | Op::Both) => "1",
        Fold::Operator(Op::And) => "-1",
        Fold::Operator(_) => "0",
        _ => return String::new(),
    };
    format!("{} = {value};\n", code.declare(&reduction.ty, code.name(id)))
}

/// What one trip of the innermost loop of the grid does.
fn trip(code: Code, plan: &Plan, kernel: &Kernel) -> String {
    let counters = Vec::from_iter(kernel.levels.iter().map(|it| plan.loops[it.id].counted.counter));
    let here =
        Vars::from_iter(kernel.levels.iter().flat_map(|it| &it.prelude).chain(&kernel.body).flat_map(Stmt::declared));
    let private = &(&plan.scalars.private | &plan.stmt.declared()) & &mentioned(code, plan, kernel);
    let undeclared = private.iter().filter(|it| !here.contains(it) && !counters.contains(it));
    let mut text = String::from_iter(
        undeclared.map(|it| format!("{};\n", code.declare(&code.program.variables[*it].ty, code.name(*it)))),
    );
    text.extend(plan.ordered.iter().map(|it| neutral(code, plan, *it)));

    let number = counters[1..].iter().fold(format!("{}_trip", code.name(counters[0])), |outer, it| {
        format!("(long)({outer}) * {0}_trips + {0}_trip", code.name(*it))
    });
    let mut after =
        String::from_iter(plan.ordered.iter().map(|it| format!("{0}_shares[{number}] = {0};\n", code.name(*it))));
    let is_last = format!("{0}_trip == {0}_trips - 1", code.name(counters[0]));
    after
        .extend(computed_last(plan).iter().map(|it| format!("if ({is_last})\n    *{0}_last = {0};\n", code.name(*it))));
    let body = String::from_iter(kernel.body.iter().map(|it| code.stmt(it)));
    let is_wrapped = !after.is_empty() && kernel.body.iter().any(|it| !it.jumps(&Form::Continue).is_empty());
    text + &if is_wrapped { format!("do {{\n{}}} while (false);\n", indented(&body)) } else { body } + &after
}

fn definition(code: Code, plan: &Plan, kernel: &Kernel, name: &str) -> String {
    let mut nest = trip(code, plan, kernel);
    for (at, level) in kernel.levels.iter().enumerate().rev() {
        let it = &plan.loops[level.id].counted;
        let (name, axis) =
            (code.name(it.counter), ["x", "y", "z"][kernel.axes.iter().position(|it| *it == at).unwrap_or(0)]);
        let (first, sign) = (code.operand(&it.first, 13), if it.subtracts { "-" } else { "" });
        let step = code.operand(&it.step, 15);
        let end = match it.test {
            Op::Le => format!("(long){} + 1", code.operand(&it.bound, 14)),
            Op::Ge => format!("(long){} - 1", code.operand(&it.bound, 14)),
            _ => code.expr(&it.bound),
        };
        let value = match (&*first, &*step, it.subtracts) {
            ("0", "1", false) => format!("{name}_trip"),
            _ => format!(
                "{first} {} {name}_trip{}",
                if it.subtracts { '-' } else { '+' },
                if step == "1" { String::new() } else { format!(" * {step}") }
            ),
        };
        let count = if matches!(it.first.ty, Type::Int(64, _)) { "unsigned long" } else { "unsigned" };
        let step =
            if it.step.constant().is_some() && it.step.ty == crate::ir::INT { step } else { format!("(long){step}") };
        let prelude = String::from_iter(level.prelude.iter().map(|it| code.stmt(it)));
        let inner = format!("const {} = {value};\n{prelude}{nest}", code.declare(&it.first.ty, name));
        nest = format!(
            "const {count} {name}_trips = clport_trips({first}, {end}, {sign}{step});\n\
             for ({count} {name}_trip = CLPORT_THREAD({axis}); {name}_trip < {name}_trips; {name}_trip += CLPORT_THREADS({axis})) {{\n{}}}\n",
            indented(&inner)
        );
    }
    let parameters = parameters(code, plan, kernel);
    let (mut before, mut after) = (String::new(), String::new());
    if code.is_java() {
        (before, after) = ("bool failed = false;\n".into(), "if (failed)\n    *failure = 1;\n".into());
        for array in
            plan.arrays.iter().enumerate().filter(|it| parameters.contains(&Parameter::Array(it.0))).map(|it| it.1)
        {
            let (ty, name) = (&code.program.variables[array.id].ty, code.name(array.id));
            let lengths = Vec::from_iter((0..=ty.rows().0.len()).map(|it| format!("{name}_length{it}"))).join(", ");
            before += &format!("const {} = {{{name}_items, {{{lengths}}}, &failed}};\n", code.declare(ty, name));
        }
    }
    for id in plan.scalars.reductions.keys().filter(|it| !plan.ordered.contains(it)) {
        before += &neutral(code, plan, *id);
        after += &format!("{0}_shares[clport_thread_number()] = {0};\n", code.name(*id));
    }
    let parameters = Vec::from_iter(parameters.into_iter().map(|it| declared(code, plan, it))).join(", ");
    format!("extern \"C\" __global__ void {name}({parameters})\n{{\n{}}}\n", indented(&[before, nest, after].concat()))
}

fn structs_in(code: Code, ty: &Type, order: &mut Vec<usize>) {
    match ty {
        Type::Struct(at) if !order.contains(at) => {
            code.program.structs[*at].fields.iter().for_each(|it| structs_in(code, &it.1, order));
            order.push(*at);
        }
        _ => ty.target().into_iter().for_each(|it| structs_in(code, it, order)),
    }
}

pub fn structs<'a>(code: Code, types: impl Iterator<Item = &'a Type>) -> String {
    let mut order = Vec::new();
    types.for_each(|it| structs_in(code, it, &mut order));
    let definition = |at: usize| {
        let it = &code.program.structs[at];
        let fields = String::from_iter(
            it.fields.iter().map(|(name, ty)| format!("    {};\n", code.declare(ty, &names::member(name)))),
        );
        format!("\n{} {} {{\n{fields}}};\n", if it.is_union { "union" } else { "struct" }, code.names.structs[at])
    };
    order.into_iter().map(definition).collect()
}

fn function(code: Code, id: usize) -> String {
    let it = &code.program.functions[id];
    let own = it
        .parameters
        .iter()
        .copied()
        .chain(code.program.globals_of(id))
        .map(|it| code.declare(&code.passed_type(it), code.name(it)));
    let parameters = Vec::from_iter(own.chain(code.is_java().then(|| "bool &failed".into()))).join(", ");
    let body = String::from_iter(it.body.iter().flat_map(|it| &it.parts).map(|it| code.stmt(it)));
    format!(
        "\n__device__ {}\n{{\n{}}}\n",
        code.declare(&it.result, &format!("{}({parameters})", code.names.functions[id])),
        indented(&body)
    )
}

pub fn file(code: Code, blocks: &[(&Block, &Plan)]) -> String {
    let mut functions: Vec<usize> = Vec::new();
    for id in blocks.iter().flat_map(|it| &it.1.functions) {
        functions.extend((!functions.contains(id)).then_some(id));
    }
    let bodies = Vec::from_iter(
        functions.iter().flat_map(|it| &code.program.functions[*it].body).chain(blocks.iter().map(|it| &it.1.stmt)),
    );
    let variables = bodies
        .iter()
        .flat_map(|it| it.declared())
        .chain(functions.iter().flat_map(|it| code.program.functions[*it].parameters.clone()));
    let types = variables
        .map(|it| &code.program.variables[it].ty)
        .chain(bodies.iter().flat_map(|it| it.exprs()).map(|it| &it.ty));
    let mut text = format!(
        "// The kernels for the marked loops of {}.\n#include \"clport_loops.cuh\"\n",
        super::file_name(code.program)
    );
    text += if code.is_java() { "#include \"clport_java.cuh\"\n" } else { "" };
    text += &structs(code, types);
    if !functions.is_empty() {
        text += &format!(
            "\nnamespace own\n{{\n{}\n}} // namespace own\n",
            String::from_iter(functions.iter().map(|it| function(code, *it)))
        );
    }
    for (block, plan) in blocks {
        for (at, kernel) in plan.kernels.iter().enumerate() {
            text += &format!("\n// {}\n{}", block.place, definition(code, plan, kernel, &block.kernel_name(at)));
        }
    }
    text
}

/// The type in which Java's host code sees a share.
pub fn java_storage(ty: &Type) -> &'static str {
    match ty {
        Type::Bool | Type::Int(8, _) => "byte",
        Type::Int(16, _) => "short",
        _ => number_type(ty),
    }
}
