//! CUDA lets a thread return while others wait at a barrier, and lets part of a warp shuffle. OpenCL allows neither, and
//! CPU drivers then give wrong results without a word. This pass gives each kernel the cheapest form that is right:
//!
//! 1. As written, if all threads of a block reach each meeting.
//! 2. With `flags`, so that they do.
//! 3. As written for NVIDIA, and with a `resumable` copy for the rest, if `crossings` finds that flags are not enough.

use super::flags::Flags;
use super::meetings::{Waits, is_tile_barrier};
use super::messages::is_stop;
use super::uniformity::Uniformity;
use super::{crossings, handovers, lockstep, resumable, seams, spins, tails};
use crate::{Problem, linearize, tidy};
use clport_diagnostics::Code;
use clport_tree::{Expr, ExprKind, Function, FunctionId, Program, Span, Stmt, StmtKind};
use std::collections::HashMap;

pub fn run(program: &mut Program, warnings: &mut Vec<Problem>) {
    let reached = program.callees_first(&program.kernels());
    for span in reached.iter().flat_map(|id| spins::across_blocks(program, &program[*id])).flatten() {
        let message = "this loop waits for another block, which may never start while this one runs";
        warnings.push(Problem::new(Code::WaitingBlocks, message, Some(span)));
    }
    spins::give_way(program);
    lockstep::run(program);
    handovers::run(program);
    let waits = Waits::of(program);
    let (waiting, others): (Vec<_>, Vec<_>) = reached.into_iter().partition(|id| waits.function(*id));
    // A thread that fails may stop, unless others would wait for it.
    others.iter().for_each(|id| stop_after_faults(&mut program[*id]));
    if waiting.is_empty() {
        return;
    }
    tidy::run(program);
    let mut linear = program.clone();
    for &id in &waiting {
        set_passed_variables(&mut program[id], &waits);
        linear[id] = program[id].clone();
        linearize::run(&mut linear[id], &|it| waits.meets(it));
    }
    choose_forms(program, &linear, warnings);
    seams::run(program);
    tails::run(program);
}

fn choose_forms(program: &mut Program, linear: &Program, warnings: &mut Vec<Problem>) {
    let all = Uniformity::of(linear, &linear.kernels());
    let (resuming, others): (Vec<_>, Vec<_>) =
        linear.kernels().into_iter().partition(|id| crossings::defeat_flags(&all, *id));
    let facts = if resuming.is_empty() { all } else { Uniformity::of(linear, &others) };
    let mut unflagged = HashMap::new();
    for id in resuming {
        if linear.callees_first(&[id]).iter().any(|it| linear[*it].body.any_expr(is_tile_barrier)) {
            let name = &linear[id].name;
            let message = format!("the barriers of `{}`'s tiles will wait for the whole block", name.text);
            warnings.push(Problem::new(Code::DivergentBarrier, message, name.token.map(|it| Span(it, it))));
        }
        call_unflagged(program, &facts, id, &mut unflagged);
        resumable::add(program, linear, &facts.waits, id);
    }
    let mut flags = Flags { program, facts: &facts, copies: HashMap::new() };
    linear.function_ids().filter(|id| facts.parts[id.0]).for_each(|id| flags.rewrite(id));
}

/// Lets a function call copies of those that other kernels need with flags, which count on all threads calling them.
fn call_unflagged(
    program: &mut Program,
    facts: &Uniformity,
    id: FunctionId,
    copies: &mut HashMap<FunctionId, FunctionId>,
) {
    let mut body = program[id].body.take();
    body.rewrite_exprs(&mut |expr| {
        let ExprKind::Call(callee, _) = &mut expr.kind else { return };
        if !facts.program.callees_first(&[*callee]).iter().any(|it| facts.parts[it.0]) {
            return;
        }
        if !copies.contains_key(callee) {
            let mut copy = program[*callee].clone();
            copy.name.text += "_native";
            let copy = program.add_function(copy);
            copies.insert(*callee, copy);
            call_unflagged(program, facts, copy, copies);
        }
        *callee = copies[callee];
    });
    program[id].body = body;
}

/// A lane may hand a shuffle a variable that it never set. Drivers' compilers take that for a path that is never taken.
fn set_passed_variables(function: &mut Function, waits: &Waits) {
    let mut passed = Vec::new();
    function.body.walk_exprs(&mut |call| {
        if waits.meets(call) {
            call.walk(&mut |it| passed.extend(it.as_local()));
        }
    });
    let locals = &function.locals;
    function.body.rewrite(&mut |stmt| {
        let StmtKind::Declare(all) = &mut stmt.kind else { return };
        for (id, value) in all.iter_mut().filter(|it| passed.contains(&it.0) && !locals[it.0.0].ty.is_aggregate()) {
            value.get_or_insert_with(|| Expr::zero(locals[id.0].ty.unqualified()));
        }
    });
}

fn stop_after_faults(function: &mut Function) {
    let value = (!function.result.is_void()).then(|| Expr::zero(function.result.unqualified()));
    function.body.rewrite(&mut |stmt| {
        let is_failure = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Expr(it) if is_stop(it));
        let stop = || Stmt::new(StmtKind::Return(value.clone()));
        match &mut stmt.kind {
            StmtKind::If(_, yes, _) if is_failure(yes) => yes.statements().push(stop()),
            StmtKind::Block(all) => {
                let at = (0..all.len().saturating_sub(1)).find(|&at| is_failure(&all[at]) && !all[at + 1].is_jump());
                at.into_iter().for_each(|at| all.insert(at + 1, stop()));
            }
            _ => {}
        }
    });
}
