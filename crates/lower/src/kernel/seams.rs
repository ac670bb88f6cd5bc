//! PoCL 3.1 cuts a kernel into regions at its barriers, and aborts, hangs or gives wrong results where a region has
//! several ways in or out. Further barriers, which only PoCL gets, keep each region plain.
//!
//! ```text
//! if (n > 2) { v = shfl(v); }     =>     if (n > 2) { clport_pocl_barrier(); v = shfl(v); clport_pocl_barrier(); }
//! ```
//!
//! Code with nothing but the program's own barriers gets them only where it is known to need them.

use super::flags::leaves;
use super::meetings::{Waits, calls, is_barrier};
use clport_tree::{Expr, ExprKind, Function, Loop, LoopForm, Program, Stmt, StmtKind, Storage, Type};

const SEAM: &str = "clport_pocl_barrier";

pub fn seam() -> Stmt {
    Expr::builtin(Some("vote.clh"), SEAM, Vec::new(), Type::VOID).into()
}

fn is_seam(stmt: Option<&Stmt>) -> bool {
    matches!(stmt, Some(Stmt { kind: StmtKind::Expr(it), .. }) if is_barrier(it) || calls(it, SEAM))
}

/// Whether a function has flags or warp functions, and so gets all its seams.
pub fn is_intricate(function: &Function, waits: &Waits) -> bool {
    function.locals.iter().any(|it| it.generated && it.name == "active")
        || function.body.any_expr(|it| waits.in_warp(it))
}

pub fn run(program: &mut Program) {
    let waits = Waits::of(program);
    for id in program.callees_first(&program.kernels()).into_iter().filter(|id| waits.function(*id)) {
        let mut function = program[id].clone();
        let is_intricate = is_intricate(&function, &waits);
        let mut body = function.body.take();
        // The kernel as written is not for PoCL if it has a copy.
        if body.any_expr(|it| matches!(&it.kind, ExprKind::Builtin(it) if it.header.as_deref() == Some("resume.clh"))) {
            continue;
        }
        body.rewrite(&mut |stmt| close(program, &waits, &mut function, stmt, is_intricate));
        program[id] = Function { body, ..function };
    }
}

fn close(program: &Program, waits: &Waits, function: &mut Function, stmt: &mut Stmt, is_intricate: bool) {
    // Only what holds a meeting is known to be taken by all threads alike.
    match &mut stmt.kind {
        StmtKind::If(condition, yes, no) if waits.holds(yes) || no.as_ref().is_some_and(|no| waits.holds(no)) => {
            if !is_intricate || is_constant(program, condition) {
                return;
            }
            // A jump into an arm, as when a recursive call returns, would find `chosen` changed.
            if no.as_ref().is_some_and(|no| is_entered(yes) || is_entered(no)) {
                return [yes].into_iter().chain(no).for_each(|arm| enclose(arm, true));
            }
            let Some(no) = no.take() else { return enclose(yes, true) };
            // The optimiser would merge the barriers of two arms, so each arm gets an `if` of its own.
            let id = function.add_local("chosen", Type::BOOL);
            let mut all = vec![Stmt::declare(id, Some(condition.take()))];
            for (test, mut arm) in [(function.local(id), yes.take()), (function.local(id).negated(), *no)] {
                if waits.holds(&arm) {
                    enclose(&mut arm, true);
                }
                all.extend([Stmt::when(test, arm), seam()]);
            }
            *stmt = Stmt::block(all);
        }
        StmtKind::Loop(it) => {
            let votes = it.condition.as_ref().is_some_and(|test| test.any(|it| waits.meets(it)));
            if !votes && !waits.holds(&it.body) {
                return;
            }
            if is_intricate && (votes || !is_plain(program, &it.body)) {
                enclose(&mut it.body, !votes);
                // Where the test has moved into the body, PoCL makes a latch of the last barrier.
                if it.condition.is_none() && it.step.is_some() && is_seam(it.body.statements().last()) {
                    it.body.statements().push(seam());
                }
            } else if !votes && leaves(&it.body, (true, false), &|_| true) && !is_seam(it.body.statements().last()) {
                it.body.statements().push(seam());
            }
            if votes && it.form != LoopForm::Do && !it.body.any(|inner| inner.kind == StmtKind::Continue) {
                *stmt = with_vote_last(function, it);
            }
        }
        _ => {}
    }
}

/// Whether a statement has a label that is not for a jump of its own.
fn is_entered(stmt: &Stmt) -> bool {
    let is_own = |label| stmt.any(|it| matches!(&it.kind, StmtKind::Goto(target) if *target == label));
    stmt.any(|it| matches!(&it.kind, StmtKind::Label(label) if !is_own(label.clone())))
}

/// Whether PoCL's compiler sees which way a branch goes.
pub fn is_constant(program: &Program, condition: &Expr) -> bool {
    calls(condition, "clport_warp_enters")
        || !condition.any(|it| match &it.kind {
            ExprKind::Global(id) => !matches!(program[*id].storage, Storage::Enumerator | Storage::ReadOnly),
            ExprKind::Builtin(builtin) => !builtin.arguments.is_empty(),
            ExprKind::Local(_) | ExprKind::ThreadIndex(..) | ExprKind::Call(..) => true,
            _ => false,
        })
}

/// Whether the body of a loop runs straight through.
fn is_plain(program: &Program, body: &Stmt) -> bool {
    !body.any(|it| matches!(it.kind, StmtKind::Loop(_) | StmtKind::If(..) | StmtKind::Switch(..)))
        && !body.any_expr(|it| matches!(it.kind, ExprKind::Call(id, _) if !is_plain(program, &program[id].body)))
}

fn enclose(block: &mut Stmt, has_end: bool) {
    let all = block.statements();
    if !is_seam(all.first()) {
        all.insert(0, seam());
    }
    let end = all.len() - usize::from(all.last().is_some_and(Stmt::is_jump));
    if has_end && !is_seam(all[..end].last()) {
        all.insert(end, seam());
    }
}

fn with_vote_last(function: &mut Function, it: &mut Loop) -> Stmt {
    let (id, test) = (function.add_local("goes_on", Type::BOOL), it.condition.take().unwrap_or_else(Expr::nothing));
    // The body's own names must not hide those of the test.
    let mut turn = vec![it.body.take()];
    turn.extend(it.step.take().map(Stmt::from));
    turn.extend([function.local(id).assign(test.clone()).into(), seam()]);
    let (condition, body) = (Some(function.local(id)), Stmt::block(turn));
    let turns = Loop { form: LoopForm::While, start: None, condition, step: None, body, unroll: it.unroll };
    let rest = [Stmt::declare(id, Some(test)), seam(), Stmt::new(StmtKind::Loop(Box::new(turns)))];
    Stmt::block(it.start.take().into_iter().chain(rest).collect())
}
