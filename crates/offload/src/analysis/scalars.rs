//! Sorts the variables from outside a loop that are no arrays: inputs, those that each trip has for itself, and reductions.

use super::reductions::{self, Reduction};
use super::{Refusal, conflict, flow, limits, refuse};
use crate::ir::{Kind, Program, Stmt, Type, VarId, Vars};
use crate::marks::Mark;
use clport_diagnostics::Code;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Scalars {
    /// With those that the loop's start reads before it changes them.
    pub inputs: Vars,
    pub private: Vars,
    /// The private ones that the program needs afterwards.
    pub last_values: Vars,
    pub reductions: BTreeMap<VarId, Reduction>,
}

pub fn sort(program: &Program, mark: &Mark, stmt: &Stmt, named: &Vars, counter: VarId) -> Result<Scalars, Refusal> {
    let (body, changed) = (&stmt.parts[1], &flow::changed_scalars(program, stmt) & named);
    let carried = flow::needed_by(program, &[body], Vars::new());
    let left_unset = flow::needed_by(program, &[body], changed.clone());
    let function = program.functions[mark.function].body.as_ref();
    let needed_later = function.map(|it| flow::needed_after(program, it, &mark.stmt)).unwrap_or_default();
    let in_functions =
        Vars::from_iter(program.callees(stmt).unwrap_or_default().into_iter().flat_map(|it| program.globals_of(it)));

    let inputs =
        named.iter().copied().filter(|it| !changed.contains(it) && program.variables[*it].ty.target().is_none());
    let mut scalars = Scalars { inputs: inputs.collect(), ..Scalars::default() };
    let flawed = scalars.inputs.iter().chain(&changed).map(|it| &program.variables[*it]);
    refuse(program, flawed.filter_map(|it| Some((limits::flaw(program, &it.ty, false)?, it.at))).collect())?;
    if stmt.parts[0].exprs().iter().skip(2).any(|it| it.var().is_some_and(|it| changed.contains(&it))) {
        refuse(
            program,
            vec![("a start that reads what the loop changes: put it in another variable".into(), stmt.parts[0].at)],
        )?;
    }

    for &id in &changed {
        let ty = &program.variables[id].ty;
        let (is_carried, is_needed) = (id != counter && carried.contains(&id), needed_later.contains(&id));
        let is_unsure = id != counter && is_needed && left_unset.contains(&id);
        if let Some(reduction) =
            reductions::recognise(body, id, ty).filter(|_| (is_carried || is_unsure) && !in_functions.contains(&id))
        {
            scalars.reductions.insert(id, reduction);
            continue;
        }
        let all = body.exprs();
        let writes = Vec::from_iter(
            all.iter().filter(|it| (it.changes() || it.kind == Kind::Address) && it.parts[0].holder() == Some(id)),
        );
        if is_carried || is_unsure {
            let is_read = |it: &&&crate::ir::Expr| {
                it.var() == Some(id) && writes.iter().all(|write| !std::ptr::eq(&write.parts[0], **it))
            };
            let read = all.iter().rfind(is_read).map_or(writes[0].parts[0].at, |it| it.at);
            let (other, more) = match (is_carried, writes[0].kind == Kind::Address) {
                (_, true) => ((read, "reads"), "; if it is only scratch, declare it within the loop"),
                (true, _) => ((read, "reads"), ""),
                _ => (
                    (writes[0].parts[0].at, "writes"),
                    "; not every trip sets it, and the program may need its last value: if it is scratch, declare it within the loop",
                ),
            };
            return Err(conflict(program, Code::Dependence, writes[0].parts[0].at, other, more));
        }
        if is_needed && !(ty.is_number() || matches!(ty, Type::Struct(_))) {
            refuse(program, vec![("a pointer whose last value the program may need".into(), writes[0].at)])?;
        }
        scalars.private.insert(id);
        scalars.last_values.extend(is_needed.then_some(id));
    }
    Ok(scalars)
}
