//! Recognises a loop that counts: `for (i = first; i < bound; i += step)`, in any direction.

use super::flow;
use crate::ir::{Expr, Form, INT, Kind, Op, Stmt, Type, VarId, Vars};

#[derive(Clone)]
pub struct Counted {
    pub counter: VarId,
    pub first: Expr,
    /// With the counter on its left: `<`, `<=`, `>` or `>=`.
    pub test: Op,
    /// In the type of the comparison.
    pub bound: Expr,
    /// What is added, or if `subtracts`, taken away.
    pub step: Expr,
    pub subtracts: bool,
    /// Whether the condition has no further part, which could end the loop sooner.
    pub is_exact: bool,
}

impl Counted {
    pub fn rises(&self) -> bool {
        matches!(self.test, Op::Lt | Op::Le)
    }
}

fn only(stmt: &Stmt) -> Option<&Stmt> {
    if let [only] = stmt.flat()[..] { Some(only) } else { None }
}

/// Without a cast that widens.
fn bare(expr: &Expr) -> &Expr {
    match (&expr.kind, &expr.ty, expr.parts.first().map(|it| &it.ty)) {
        (Kind::Cast, Type::Int(to, _), Some(Type::Int(from, _))) if to >= from => &expr.parts[0],
        _ => expr,
    }
}

pub fn recognise(stmt: &Stmt) -> Result<Counted, &'static str> {
    let (Form::Loop(false), Some(mut condition)) = (&stmt.form, stmt.value.as_ref()) else {
        return Err("it is no `for` with a condition");
    };
    let (counter, first) = match only(&stmt.parts[0]).map(|it| (&it.form, &it.value)) {
        Some((Form::Declare(id), Some(first))) => (Some(*id), first),
        Some((Form::Expr, Some(Expr { kind: Kind::Assign(None), parts, .. }))) => (parts[0].var(), &parts[1]),
        _ => (None, condition),
    };
    let counter = counter.ok_or("it does not start by setting one counter")?;
    let is_counter = |it: &Expr| bare(it).var() == Some(counter);

    let update =
        only(&stmt.parts[2]).and_then(|it| it.value.as_ref()).filter(|it| it.changes() && is_counter(&it.parts[0]));
    let update = update.ok_or("its step does not change the counter alone")?;
    let (op, step) = match (&update.kind, &update.parts[..]) {
        (Kind::Step(op, _), _) => (*op, Expr::int(1, INT, update.at)),
        (Kind::Assign(Some(op)), [_, step]) => (*op, step.clone()),
        (_, [_, Expr { kind: Kind::Binary(op), parts, .. }]) if is_counter(&parts[0]) => (*op, parts[1].clone()),
        (_, [_, Expr { kind: Kind::Binary(Op::Add), parts, .. }]) if is_counter(&parts[1]) => {
            (Op::Add, parts[0].clone())
        }
        _ => (Op::Mul, update.clone()),
    };
    if !matches!(op, Op::Add | Op::Sub) || !step.ty.is_integer() || !matches!(update.ty, Type::Int(32.., _)) {
        return Err("its counter is no `int` or `long` that moves by a fixed step");
    }
    let subtracts = op == Op::Sub;
    let signed_step = step.constant().map(|it| if subtracts { it.wrapping_neg() } else { it });

    let is_exact = condition.kind != Kind::Binary(Op::Both);
    while condition.kind == Kind::Binary(Op::Both) {
        condition = &condition.parts[0];
    }
    let (test, bound) = match (&condition.kind, &condition.parts[..]) {
        (Kind::Binary(op), [left, right]) if is_counter(left) => (*op, right),
        (Kind::Binary(op), [left, right]) if is_counter(right) => (op.mirrored(), left),
        _ => (Op::Eq, condition),
    };
    let test = match (test, signed_step) {
        (Op::Ne, Some(1)) => Op::Lt,
        (Op::Ne, Some(-1)) => Op::Gt,
        (Op::Lt | Op::Le, None | Some(1..)) | (Op::Gt | Op::Ge, None | Some(..0)) if bound.ty.is_integer() => test,
        _ => return Err("its condition does not compare the counter with an integer that it moves toward"),
    };

    let mut moving: Vars = flow::changed(&stmt.parts[1]);
    if !moving.insert(counter) {
        return Err("its body changes the counter");
    }
    let is_unsteady = |it: &&Expr| {
        it.changes() || it.var().is_some_and(|id| moving.contains(&id) && !matches!(it.ty, Type::Array(..)))
    };
    if bound.all().iter().chain(&step.all()).any(is_unsteady) || first.all().iter().any(|it| it.changes()) {
        return Err("its bound or its step changes as it runs");
    }
    let (first, bound) = (first.clone().cast(&update.ty), bound.clone().cast(&bound.ty.common(&update.ty)));
    Ok(Counted { counter, first, test, bound, step, subtracts, is_exact })
}
