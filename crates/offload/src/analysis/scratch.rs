//! Finds small C arrays that are declared before a loop and are only its scratch, and declares them in its body.

use super::accesses::{Access, Around, Loop, Walk};
use super::poly::{Atom, Poly};
use crate::ir::{Form, Program, Stmt, Type, VarId, Vars};
use std::collections::BTreeSet;

/// A thread has little memory of its own.
const MOST_BYTES: u64 = 1024;

/// The elements of a row that a write is sure to set in each trip of the marked loop.
fn set_by(write: &Access, loops: &[Loop]) -> Option<std::ops::Range<i64>> {
    match (&write.around[..], &write.subscripts[..]) {
        ([_], [index]) => index.constant().map(|it| it..it + 1),
        ([_, Around::Loop(id)], [index]) if loops[*id].step.constant() == Some(1) => {
            let start = (index.clone() - Poly::from(Atom::Trip(*id))).constant()?;
            Some(start..start + (loops[*id].end.clone() - loops[*id].first.clone()).constant()?)
        }
        _ => None,
    }
}

fn is_set_before_use(walk: &Walk, id: VarId, length: u64) -> bool {
    let own = Vec::from_iter(walk.accesses.iter().filter(|it| it.array == id));
    own.iter().enumerate().filter(|it| !it.1.writes).all(|(at, read)| {
        let writes = || own[..at].iter().filter(|it| it.writes && it.members.is_empty());
        let is_same = |it: &&Access| it.subscripts == read.subscripts && read.around.starts_with(&it.around);
        let ended = writes().filter(|it| it.around.len() == 1 || it.around.get(1) != read.around.get(1));
        let set =
            BTreeSet::from_iter(ended.filter_map(|it| set_by(it, &walk.loops)).flat_map(|it| it.take(length as usize)));
        writes().any(is_same) || (0..length as i64).all(|it| set.contains(&it))
    })
}

/// `marked` is the loop as the function has it, and `stmt` the copy to change.
pub fn declare(program: &Program, function: usize, marked: &Stmt, stmt: &mut Stmt) {
    let Some(body) = &program.functions[function].body else { return };
    let outside = body.exprs().into_iter().filter(|it| !(marked.at.0..marked.at.1).contains(&it.at.0));
    let only_here = &(&body.declared() - &marked.declared()) - &outside.filter_map(|it| it.var()).collect();
    let everything = Vars::from_iter(0..program.variables.len());
    let walk = Walk::of(program, stmt, &everything);
    for id in only_here.into_iter().filter(|id| walk.accesses.iter().any(|it| it.array == *id && it.writes)) {
        let ty = &program.variables[id].ty;
        if let (Type::Array(_, Some(length)), Some((..=MOST_BYTES, _))) = (ty, program.layout(ty))
            && is_set_before_use(&walk, id, *length)
        {
            let body = &mut stmt.parts[1];
            let parts = vec![Stmt::new(Form::Declare(id), None, Vec::new(), body.at), body.clone()];
            *body = Stmt::new(Form::Block(true), None, parts, body.at);
        }
    }
}
