//! An optimiser joins two paths that end alike, such as in a store. If they have passed different barriers, PoCL then
//! loses what threads do there. A volatile store, which only PoCL gets, keeps such ends apart.
//!
//! ```text
//! if (none) { out[t] = 0; return; }     =>     if (none) { out[t] = 0; clport_pocl_apart(); return; }
//! ```
//!
//! Where such branches are nested that is not always enough, so the function gets a mark for which the host warns.

use super::meetings::{Waits, is_barrier};
use super::seams::{is_constant, is_intricate};
use clport_tree::{Expr, Program, Stmt, StmtKind, Type};
use std::collections::HashSet;

pub fn run(program: &mut Program) {
    let waits = Waits::of(program);
    for id in program.callees_first(&program.kernels()).into_iter().filter(|id| waits.function(*id)) {
        let ends = endangered(program, &waits, &program[id].body);
        program[id].body.rewrite(&mut |stmt| {
            if ends.contains(&std::ptr::from_ref::<Stmt>(stmt)) {
                mark_end(stmt);
            }
        });
        // No fault is known in a function that has all its seams.
        let function = &program[id];
        if !is_intricate(function, &waits) && has_nested_barriers(program, &waits, &function.body) {
            program[id].body.statements().insert(0, call("clport_nested_barriers"));
        }
    }
}

fn call(function: &str) -> Stmt {
    Expr::builtin(Some("vote.clh"), function, Vec::new(), Type::VOID).into()
}

/// Whether a branch that decides which barriers are passed lies within another, or a loop with barriers within a branch.
fn has_nested_barriers(program: &Program, waits: &Waits, body: &Stmt) -> bool {
    let decides = |stmt: &Stmt| match stmt.kind {
        StmtKind::Loop(_) => waits.holds(stmt),
        _ => arms(program, stmt).any(|arm| waits.holds(arm) || acts_and_jumps(arm)),
    };
    body.any(|stmt| waits.holds(stmt) && arms(program, stmt).any(|arm| arm.any(decides)))
}

fn mark_end(arm: &mut Stmt) {
    let all = arm.statements();
    match all.last_mut() {
        Some(last) if matches!(last.kind, StmtKind::Block(_)) => mark_end(last),
        last => {
            let jumps = last.is_some_and(|it| it.is_jump());
            all.insert(all.len() - usize::from(jumps), call("clport_pocl_apart"));
        }
    }
}

/// The arms that hold a meeting, and those that do something and then jump past one.
fn endangered<'a>(program: &Program, waits: &Waits, body: &'a Stmt) -> HashSet<*const Stmt> {
    let (mut found, mut jumping) = (HashSet::new(), Vec::new());
    let jumps_in = |stmt: &'a Stmt| arms(program, stmt).filter(|it| acts_and_jumps(it)).map(address);
    body.walk(&mut |stmt| {
        if !waits.holds(stmt) {
            return jumping.extend(jumps_in(stmt));
        }
        found.extend(jumping.drain(..));
        if let StmtKind::If(_, _, no) = &stmt.kind {
            let is_open = |arm: &Stmt| waits.holds(arm) && (no.is_some() || !ends_in_barrier(arm));
            found.extend(arms(program, stmt).filter(|it| is_open(it)).map(address));
        }
        if matches!(stmt.kind, StmtKind::If(..) | StmtKind::Loop(_)) {
            stmt.walk(&mut |inner| found.extend(jumps_in(inner)));
        }
    });
    found
}

fn address(stmt: &Stmt) -> *const Stmt {
    stmt
}

fn arms<'a>(program: &Program, stmt: &'a Stmt) -> impl Iterator<Item = &'a Stmt> + use<'a> {
    let both = match &stmt.kind {
        StmtKind::If(condition, yes, no) if !is_constant(program, condition) => [Some(&**yes), no.as_deref()],
        _ => [None, None],
    };
    both.into_iter().flatten()
}

fn last_of(arm: &Stmt) -> &Stmt {
    if let StmtKind::Block(all) = &arm.kind { all.last().map_or(arm, last_of) } else { arm }
}

fn ends_in_barrier(arm: &Stmt) -> bool {
    matches!(&last_of(arm).kind, StmtKind::Expr(it) if is_barrier(it))
}

fn acts_and_jumps(arm: &Stmt) -> bool {
    last_of(arm).is_jump() && arm.any_expr(|it| !it.is_pure())
}
