//! The C function that runs a marked block on the device. It gives 0 if the host is to run the block itself.

use super::code::{Code, indented, number_type};
use super::host::{self, Host};
use super::kernels::{self, Parameter};
use super::measure::Measurer;
use super::{Block, Work};
use crate::analysis::Plan;
use crate::analysis::accesses::{Access, Around, flat_index};
use crate::analysis::poly::{Atom, Poly};
use crate::by_hand::{Argument, ByHand};
use crate::ir::{Op, Type, VarId};
use crate::settings::Direction;
use std::collections::BTreeSet;

/// The entries of a list, and its count. C has no empty arrays.
fn list(ty: &str, name: &str, entries: &[String]) -> (String, String) {
    if entries.is_empty() {
        return (String::new(), "NULL, 0".into());
    }
    (format!("{ty} {name}[] = {{\n{}}};\n", indented(&entries.join("\n"))), format!("{name}, {}", entries.len()))
}

fn opening(host: &mut Host, block: &Block, arrays: &[String], values: &[String]) -> String {
    let (arrays, values) = (list("clport_array", "arrays", arrays), list("const clport_value", "values", values));
    format!(
        "{}{}clport_offload run = {{{:?}, {}, {}, {}, {}, NULL}};\nif (!clport_offload_open(&run))\n    return 0;\n",
        arrays.0,
        values.0,
        block.place,
        host.device(block),
        block.keeps,
        arrays.1,
        values.1
    )
}

fn array_entry(code: Code, id: VarId, is_written: bool) -> String {
    let variable = &code.program.variables[id];
    let size = code.program.layout(variable.ty.in_rows().unwrap_or(variable.ty.rows().1)).map_or(1, |it| it.0);
    let rows = if variable.ty.in_rows().is_some() { ", .has_rows = true" } else { "" };
    format!("{{.name = {:?}, .element_bytes = {size}, .is_written = {is_written}{rows}}},", variable.host)
}

/// Takes the variables, and gives the entries of `values` and the statements that read them.
fn take_variables(code: Code, plan: &Plan, host: &mut Host) -> (Vec<String>, String) {
    let (mut values, mut reads, scalars) = (Vec::new(), String::new(), &plan.scalars);
    let results = Vec::from_iter(scalars.reductions.keys().chain(&scalars.last_values).copied());
    for id in plan.arrays.iter().map(|it| it.id).chain(scalars.inputs.iter().copied()).chain(results.iter().copied()) {
        let (variable, name, is_result) = (&code.program.variables[id], code.name(id), results.contains(&id));
        let (ty, by_address) = match &variable.ty {
            Type::Array(..) => ("const void *".into(), false),
            Type::Pointer(_) => ("const void *".into(), plan.ways.contains_key(&id)),
            ty => (code.declare(ty, ""), is_result || variable.is_exposed || variable.is_global || !ty.is_number()),
        };
        if by_address {
            host.take(
                format!("{}void *{name}_at", if is_result { "" } else { "const " }),
                format!("&{}", variable.host),
            );
            values.push(format!("{{{name}_at, sizeof({}), {is_result}}},", ty.trim_end()));
            reads.extend(
                (!scalars.last_values.contains(&id)).then(|| format!("{ty}{name} = *({ty}const *){name}_at;\n")),
            );
        } else {
            host.take(format!("{}{name}", ty.replace("bool", "_Bool")), &variable.host);
        }
        for depth in (1..=variable.ty.rows().0.len()).filter(|_| code.is_flattened(id)) {
            let row = variable.host.clone() + &"[0]".repeat(depth);
            host.take(format!("long {name}_length{depth}"), format!("sizeof {row} / sizeof {row}[0]"));
        }
    }
    reads.extend(plan.arrays.iter().enumerate().map(|(at, it)| format!("arrays[{at}].host = {};\n", code.name(it.id))));
    (values, reads)
}

/// The count of elements that the loop is sure to overwrite, where one plain access shows it.
fn covered(measurer: Measurer, accesses: &[&Access]) -> Option<String> {
    let plan = measurer.plan;
    let count = |access: &&Access| {
        let ids = access
            .around
            .iter()
            .map(|it| if let Around::Loop(id) = it { Some(*id) } else { None })
            .collect::<Option<Vec<_>>>()?;
        let own = |it: &Poly| ids.iter().copied().find(|id| !(it.clone() - Poly::from(Atom::Trip(*id))).varies());
        let distinct = access.subscripts.iter().map(own).collect::<Option<BTreeSet<_>>>()?;
        let is_box = ids.iter().all(|it| !plan.loops[*it].end.varies() && !plan.loops[*it].first.varies());
        (is_box && distinct.len() == ids.len() && access.members.is_empty())
            .then(|| Vec::from_iter(ids.iter().map(|it| measurer.trips(*it))).join(" * "))
    };
    accesses.iter().find_map(count).filter(|_| accesses.iter().all(|it| it.writes))
}

fn measuring(measurer: Measurer, host: &mut Host) -> String {
    let Measurer { code, plan } = measurer;
    let (mut text, mut values, mut key) = (String::new(), Vec::new(), BTreeSet::new());
    for (at, array) in plan.arrays.iter().enumerate() {
        if let Some(count) = &array.count {
            let count = host.setting(count, "long");
            text += &format!("arrays[{at}].span = clport_span_of({count});\n");
            key.insert(count);
            continue;
        }
        let accesses = Vec::from_iter(plan.accesses.iter().filter(|it| it.array == array.id));
        let (mut is_guess, has_rows) = (false, code.program.variables[array.id].ty.in_rows().is_some());
        for access in &accesses {
            let (call, index, row) = match &access.subscripts[..] {
                [row, index] if has_rows => {
                    (format!("clport_offload_widen_row({at}, {}, ", measurer.number(row)), index.clone(), row.clone())
                }
                all => (
                    format!("clport_widen(&arrays[{at}].span, "),
                    flat_index(code.program, array.id, all),
                    Poly::default(),
                ),
            };
            let both = Poly::binary(Op::Comma, row.clone(), index.clone());
            let (around, is_whole) = measurer.pruned(&access.around, &both);
            // The same access outside the doubtful condition has shown that the element exists.
            let is_shown = |other: &&Access| {
                other.subscripts == access.subscripts
                    && access.around.starts_with(&other.around)
                    && other.around.len() < access.around.len()
            };
            if !accesses.iter().any(is_shown) {
                is_guess |= !is_whole;
                values.push((around, (call, index, row)));
            }
        }
        text.extend(is_guess.then(|| format!("arrays[{at}].is_guess = true;\n")));
        text.extend(
            covered(measurer, &accesses).filter(|_| !has_rows).map(|it| format!("arrays[{at}].overwritten = {it};\n")),
        );
    }
    let close = |limit: &str, name: &str| format!("clport_offload_limit(&run, spread, {limit}, {name:?});\n");
    text += &(measurer.statements(values)
        + &measurer.spread_checks("clport_span spread = {0};\n", "clport_widen(&spread, ", close));

    let words = BTreeSet::from_iter(clport_tree::lex::words(&text));
    key.extend(
        plan.scalars
            .inputs
            .iter()
            .map(|it| code.name(*it))
            .filter(|it| {
                words.contains(it)
                    && plan
                        .scalars
                        .inputs
                        .iter()
                        .any(|id| code.name(*id) == *it && code.program.variables[*id].ty.is_integer())
            })
            .map(|it| format!("(long){it}")),
    );
    key.extend(words.iter().filter(|word| host.parameters.contains(&format!("long {word}"))).map(|it| it.to_string()));
    let key = Vec::from_iter(key.into_iter().chain(["0".into()])).join(", ");
    format!(
        "const long key[] = {{{key}}};\nif (!clport_offload_recall(&run, key, sizeof key)) {{\n{}}}\n",
        indented(&text)
    )
}

fn launches(measurer: Measurer, block: &Block, host: &mut Host) -> String {
    let Measurer { code, plan } = measurer;
    let mut text = String::new();
    for (at, kernel) in plan.kernels.iter().enumerate() {
        let (mut before, trips) = host.shape(measurer, &block.mark.settings.shape, kernel);
        let mut after = String::new();
        let mut argument = |parameter| match parameter {
            Parameter::Array(at) => format!("arrays[{at}].device"),
            Parameter::Length(at, depth) => format!("{}_length{depth}", code.name(plan.arrays[at].id)),
            Parameter::Value(id) => code.name(id).into(),
            Parameter::Shares(id) => {
                let (name, share, own) = (
                    code.name(id),
                    number_type(&plan.scalars.reductions[&id].ty),
                    number_type(&code.program.variables[id].ty),
                );
                let count = if plan.ordered.contains(&id) { &trips } else { "clport_count_threads(grid, block)" };
                before += &format!(
                    "const long {name}_count = {count};\nvoid *{name}_shares = clport_offload_scratch(&run, {name}_count * sizeof({share}));\n"
                );
                after += &format!(
                    "const {share} *{name}_items = clport_offload_fetch(&run, {name}_shares);\nfor (long at = 0; at < {name}_count; at++) {{\n    \
                     const {share} share = {name}_items[at];\n    {name} = {};\n}}\n*({own} *){name}_at = {name};\n",
                    host::folded(code, plan, id)
                );
                format!("{name}_shares")
            }
            Parameter::Last(id) => {
                let (name, ty) = (code.name(id), code.declare(&code.program.variables[id].ty, ""));
                before += &format!("void *{name}_last = clport_offload_scratch(&run, sizeof({}));\n", ty.trim_end());
                after += &format!("*({ty}*){name}_at = *(const {ty}*)clport_offload_fetch(&run, {name}_last);\n");
                format!("{name}_last")
            }
            Parameter::Failure => String::new(),
        };
        let arguments = String::from_iter(
            kernels::parameters(code, plan, kernel).into_iter().map(|it| format!(", {}", argument(it))),
        );
        let launch = format!(
            "clport_offload_check(&run, {}_{}_async(grid, block, 0, NULL{arguments}));\n",
            block.module,
            block.kernel_name(at)
        );
        let whole = [before, launch, after].concat();
        text += &if plan.kernels.len() > 1 { format!("{{\n{}}}\n", indented(&whole)) } else { whole };
    }
    text
}

fn for_loop(code: Code, block: &Block, plan: &Plan) -> Host {
    let (mut host, measurer) = (Host::default(), Measurer { code, plan });
    let (values, reads) = take_variables(code, plan, &mut host);
    let arrays = Vec::from_iter(plan.arrays.iter().map(|it| array_entry(code, it.id, it.is_written)));
    let counter = plan.loops[0].counted.counter;
    let last = plan.scalars.last_values.contains(&counter).then(|| {
        format!(
            "*({} *){}_at = {};\n",
            number_type(&code.program.variables[counter].ty),
            code.name(counter),
            host::last_counter(measurer)
        )
    });
    host.body = format!(
        "{}{reads}if ({})\n    return clport_offload_release();\n\n{}if (!clport_offload_begin(&run))\n    return 0;\n\n{}{}return clport_offload_end(&run);\n",
        opening(&mut host, block, &arrays, &values),
        host::is_odd(measurer),
        measuring(measurer, &mut host),
        launches(measurer, block, &mut host),
        last.unwrap_or_default()
    );
    for pointer in plan.ways.values().flatten() {
        let test = format!("({pointer} || clport_offload_release())");
        host.around_call.extend((!host.around_call.contains(&test)).then_some(test));
    }
    host
}

fn for_kernels(code: Code, block: &Block, work: &ByHand) -> Host {
    let (mut host, mut entries, mut sizes, mut launches) = (Host::default(), Vec::new(), String::new(), String::new());
    for (id, direction, count) in &work.arrays {
        let (name, variable, at) = (code.name(*id), &code.program.variables[*id], entries.len());
        let (count, size) =
            (host.setting(count, "long"), code.program.layout(variable.ty.rows().1).map_or(1, |it| it.0));
        if *direction == Direction::Temporary {
            launches += &format!("void *{name}_items = clport_offload_scratch(&run, {count} * {size});\n");
            continue;
        }
        host.take(format!("const void *{name}"), &variable.host);
        entries.push(array_entry(code, *id, *direction != Direction::In));
        sizes += &format!("arrays[{at}].host = {name};\narrays[{at}].span = clport_span_of({count});\n");
        sizes.extend((*direction == Direction::Out).then(|| format!("arrays[{at}].overwritten = {count};\n")));
        launches += &format!("void *{name}_items = arrays[{at}].device;\n");
    }
    for launch in &work.launches {
        let shape = [
            host.size(code, &launch.shape.grid),
            host.size(code, &launch.shape.block),
            launch.shape.shared.as_ref().map_or("0".into(), |it| host.setting(it, "long")),
        ];
        let mut argument = |it: &Argument| match it {
            Argument::Array(id) => format!("{}_items", code.name(*id)),
            Argument::Scalar(id) => {
                let variable = &code.program.variables[*id];
                host.take(code.declare(&variable.ty, code.name(*id)).replace("bool ", "_Bool "), &variable.host);
                code.name(*id).into()
            }
            Argument::Other(text) => host.setting(text, "double"),
        };
        let arguments = String::from_iter(launch.arguments.iter().map(|it| format!(", {}", argument(it))));
        launches += &format!(
            "clport_offload_check(&run, {}_{}_async({}, NULL{arguments}));\n",
            block.module,
            launch.kernel,
            shape.join(", ")
        );
    }
    let opening = opening(&mut host, block, &entries, &[]);
    host.body = format!(
        "{opening}{sizes}if (!clport_offload_begin(&run))\n    return 0;\n\n{launches}return clport_offload_end(&run);\n"
    );
    host
}

pub struct Files {
    pub header: String,
    pub source: String,
    /// What stands before each block.
    pub calls: Vec<String>,
}

pub fn files(code: Code, blocks: &[Block], stem: &str) -> Files {
    let name = super::file_name(code.program);
    let modules =
        String::from_iter(BTreeSet::from_iter(blocks.iter().map(|it| format!("#include \"{}.h\"\n", it.module))));
    let mut header = format!(
        "/* Each of these runs a marked block of {name} on the device, and gives 0 if the host is to run it. */\n\
         #include \"clport_offload_marks.h\"\n\n"
    );
    let mut source = format!(
        "/* The host code for the marked blocks of {name}. */\n#include \"{stem}_offload.h\"\n\n#include \"clport_offload.h\"\n{modules}"
    );
    let mut calls = Vec::new();
    for block in blocks {
        let host = match &block.work {
            Work::Loop(plan) => for_loop(code, block, plan),
            Work::Kernels(work) => for_kernels(code, block, work),
        };
        let function = format!("{stem}_offload_{}", block.name);
        let head = format!(
            "int {function}({})",
            if host.parameters.is_empty() { "void".into() } else { host.parameters.join(", ") }
        );
        header += &format!("{head};\n");
        source += &format!("\n/* {} */\n{head}\n{{\n{}}}\n", block.place, indented(&host.body));
        let tests = String::from_iter(host.around_call.iter().map(|it| format!("{it} && ")));
        calls.push(format!("if ({tests}{function}({})) {{}} else ", host.arguments.join(", ")));
    }
    Files { header, source, calls }
}
