//! CUDA lets a thread return while others wait at a barrier. OpenCL does not, and CPU drivers then give wrong results
//! without a word. This pass leaves barriers only where every driver gets them right.

use super::flags::{self, Flagged};
use super::is_barrier;
use super::messages::is_stop;
use super::uniformity::Uniformity;
use crate::Problem;
use clport_diagnostics::Code;
use clport_tree::{Expr, ExprKind, Function, LoopForm, Program, Space, Stmt, StmtKind, Type};

pub fn run(program: &mut Program, warnings: &mut Vec<Problem>) {
    let Uniformity { waits, parts, .. } = Uniformity::of(program);
    let kernels = program.kernels();
    let reached = program.callees_first(&kernels);
    warnings.extend(reached.iter().filter_map(|id| lockstep(&program[*id])));
    // A thread that fails may stop, unless others would wait for it.
    for id in reached.iter().filter(|id| !waits[id.0]) {
        stop_after_faults(&mut program[*id]);
    }
    let mut flagged = Flagged::new();
    // Callers come first, so that they copy their callees as they were.
    for id in reached.into_iter().rev().filter(|id| parts[id.0]) {
        let original = (program.functions.len(), flagged.clone());
        if let Err(construct) = flags::run(program, id, false, &waits, &mut flagged) {
            program.functions.truncate(original.0);
            flagged = original.1;
            let message = format!(
                "threads may part ways before a barrier in `{}`, and {construct} keeps clport from joining them",
                program[id].name.text
            );
            warnings.push(Problem::new(
                Code::DivergentBarrier,
                message,
                program[id].name.token.map(|it| clport_tree::Span(it, it)),
            ));
        }
    }
    let meets = |it: &Expr| flags::meets(&waits, it);
    for function in &mut program.functions {
        let mut body = function.body.take();
        body.rewrite(&mut |stmt| close_loop(function, stmt, &meets));
        function.body = body;
    }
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

/// PoCL 3.1 miscompiles a loop that holds a barrier and a way out unless its body ends in a barrier, and may hang in
/// one that starts with a vote.
fn close_loop(function: &mut Function, stmt: &mut Stmt, meets: &impl Fn(&Expr) -> bool) {
    let StmtKind::Loop(it) = &mut stmt.kind else { return };
    let end_of_turn = || Stmt::from(Expr::builtin(Some("vote.clh"), "clport_end_of_turn", Vec::new(), Type::VOID));
    let can_turn = it.form != LoopForm::Do && !it.body.any(|inner| inner.kind == StmtKind::Continue);
    if let Some(test) = it.condition.take_if(|test| can_turn && test.any(meets)) {
        let id = function.add_local("goes_on", Type::BOOL);
        let start = it.start.take();
        // The body's own names must not hide those of the test.
        let mut turn = vec![it.body.take()];
        turn.extend(it.step.take().map(Stmt::from));
        turn.extend([function.local(id).assign(test.clone()).into(), end_of_turn()]);
        (it.form, it.condition, it.body) = (LoopForm::While, Some(function.local(id)), Stmt::block(turn));
        *stmt =
            Stmt::block(start.into_iter().chain([Stmt::declare(id, Some(test)), end_of_turn(), stmt.take()]).collect());
    } else if it.body.any_expr(meets) && flags::leaves(&it.body, true, false) {
        let all = it.body.statements();
        if !matches!(all.last().map(|last| &last.kind), Some(StmtKind::Expr(last)) if is_barrier(last)) {
            all.push(end_of_turn());
        }
    }
}

/// Old code lets the threads of a warp exchange values through volatile shared memory, with no barrier between.
fn lockstep(function: &Function) -> Option<Problem> {
    let is_volatile_shared = |it: &Expr| {
        it.ty.volatile
            && matches!(&it.kind, ExprKind::Index(pointer, _) | ExprKind::Deref(pointer) if matches!(pointer.ty.space(), Some(Space::Local | Space::Generic)))
    };
    let (mut stored, mut found): (Option<&Expr>, _) = (None, None);
    fn visit<'a>(expr: &'a Expr, each: &mut impl FnMut(&'a Expr, bool)) {
        match &expr.kind {
            ExprKind::Assign(_, place, value) => {
                visit(value, each);
                each(place, true);
            }
            _ => {
                expr.operands(|operand| visit(operand, each));
                each(expr, false);
            }
        }
    }
    let unplaced = |expr: &Expr| {
        let mut copy = expr.clone();
        copy.rewrite(&mut |it| it.span = None);
        copy
    };
    function.body.walk(&mut |stmt| {
        stmt.parts(|part| {
            let clport_tree::Part::Expr(expr) = part else { return };
            visit(expr, &mut |it, is_store| match stored {
                _ if is_barrier(it) || matches!(it.kind, ExprKind::Call(..)) => stored = None,
                _ if !is_volatile_shared(it) => {}
                _ if is_store => stored = Some(it),
                Some(place) if unplaced(place) != unplaced(it) => found = found.or(Some(it.span)),
                _ => {}
            });
        })
    });
    let message = "this may read what another thread has just written, with no barrier between";
    found.map(|span| Problem::new(Code::Lockstep, message, span.or(function.span)))
}
