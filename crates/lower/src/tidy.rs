//! Turns what other passes left as sequences of expressions into statements, and declares their temporaries.
//!
//! ```text
//! a = (T_init(&tmp, 1), tmp);     =>     T tmp;
//!                                        T_init(&tmp, 1);
//!                                        a = tmp;
//! ```

use clport_tree::{Binary, Expr, ExprKind, Function, LocalId, Part, PartMut, Program, Stmt, StmtKind, Unary};
use std::collections::HashSet;

pub fn run(program: &mut Program) {
    for function in &mut program.functions {
        function.body.expand(&mut flatten);
        declare_temporaries(function);
    }
}

/// The statements that evaluate an expression for its effects.
pub fn effects(expr: Expr) -> Vec<Stmt> {
    let is_generated = expr.span.is_none() || expr.any(|it| matches!(it.kind, ExprKind::Statements(_)));
    match expr.kind {
        _ if is_generated && expr.is_pure() => Vec::new(),
        ExprKind::Binary(Binary::Comma, first, second) if is_generated => {
            effects(*first).into_iter().chain(effects(*second)).collect()
        }
        ExprKind::Paren(inner) | ExprKind::Cast(_, inner) if is_generated => effects(*inner),
        ExprKind::Deref(inner) if !expr.ty.volatile => effects(*inner),
        ExprKind::Statements(all) if expr.span.is_none() => all.into_iter().flat_map(flatten).collect(),
        ExprKind::Statements(all) => vec![Stmt::block(all)],
        ExprKind::Conditional(condition, yes, no) if is_generated => {
            let (condition, yes, no) = match (effects(*yes), effects(*no)) {
                (yes, no) if yes.is_empty() && !no.is_empty() => (negate(*condition), no, yes),
                (yes, no) => (*condition, yes, no),
            };
            let no = (!no.is_empty()).then(|| Box::new(Stmt::group(no)));
            flatten(Stmt::new(StmtKind::If(condition, Box::new(Stmt::group(yes)), no)))
        }
        _ => {
            let mut expr = expr;
            let mut all = Vec::new();
            hoist(&mut expr, &mut all);
            all.push(expr.into());
            all
        }
    }
}

pub fn negate(condition: Expr) -> Expr {
    match condition.kind {
        ExprKind::Unary(Unary::Not, inner) => *inner,
        _ => condition.negated(),
    }
}

fn flatten(mut stmt: Stmt) -> Vec<Stmt> {
    let mut all = Vec::new();
    match &mut stmt.kind {
        StmtKind::Expr(expr) if expr.is_nothing() && stmt.span.is_some() => {}
        StmtKind::Expr(expr) => {
            all = effects(expr.take());
            if let [only] = &mut all[..] {
                only.span = stmt.span;
            }
            return all;
        }
        StmtKind::Return(Some(value)) if value.ty.is_void() => {
            all = effects(value.take());
            stmt.kind = StmtKind::Return(None);
        }
        StmtKind::Return(Some(value)) | StmtKind::If(value, ..) | StmtKind::Switch(value, _) => {
            hoist(value, &mut all);
        }
        StmtKind::Declare(declarators) => {
            if let Some((id, Some(value))) = declarators.first_mut()
                && !mentions(value, *id)
            {
                hoist(value, &mut all);
            }
        }
        _ => {}
    }
    all.push(stmt);
    all
}

/// Moves out the generated steps that an expression takes before all else. Says whether what remains is the same
/// whenever it is evaluated, so that the steps of a later operand may pass it.
fn hoist(expr: &mut Expr, before: &mut Vec<Stmt>) -> bool {
    match &mut expr.kind {
        ExprKind::Binary(Binary::Comma, first, second) if expr.span.is_none() => {
            before.extend(effects(first.take()));
            *expr = second.take();
            hoist(expr, before)
        }
        ExprKind::Integer(_) | ExprKind::Real(_) | ExprKind::Enumerator(..) | ExprKind::ThreadIndex(..) => true,
        ExprKind::AddressOf(place) if place.as_local().is_some() => true,
        ExprKind::Cast(_, inner) | ExprKind::Paren(inner) => hoist(inner, before),
        ExprKind::Assign(_, _, first)
        | ExprKind::Conditional(first, ..)
        | ExprKind::Binary(Binary::And | Binary::Or | Binary::Comma, first, _) => {
            hoist(first, before);
            false
        }
        _ => {
            let mut is_open = true;
            expr.operands_mut(|operand| is_open = is_open && hoist(operand, before));
            false
        }
    }
}

pub fn mentions(expr: &Expr, id: LocalId) -> bool {
    expr.any(|it| it.kind == ExprKind::Local(id))
}

fn declare_temporaries(function: &mut Function) {
    let mut declared: HashSet<LocalId> = function.parameters.iter().copied().collect();
    function.body.walk(&mut |stmt| {
        if let StmtKind::Declare(all) = &stmt.kind {
            declared.extend(all.iter().map(|(id, _)| *id));
        }
    });
    let mut missing = Vec::new();
    function.body.walk_exprs(&mut |expr| missing.extend(expr.as_local().filter(|id| declared.insert(*id))));
    missing.into_iter().for_each(|id| declare(&mut function.body, id));
}

/// Declares a variable before its first use, in the innermost block that holds all uses.
fn declare(block: &mut Stmt, id: LocalId) {
    let uses = |stmt: &Stmt| stmt.any_expr(|it| it.kind == ExprKind::Local(id));
    let all = block.statements();
    let users: Vec<usize> = (0..all.len()).filter(|&at| uses(&all[at])).collect();
    let Some(&first) = users.first() else { return };
    if users.len() == 1 {
        let (mut inner, mut outer) = (0, 0);
        all[first].parts(|part| match part {
            Part::Stmt(stmt) if matches!(stmt.kind, StmtKind::Block(_)) => inner += usize::from(uses(stmt)),
            Part::Stmt(stmt) => outer += usize::from(uses(stmt)),
            Part::Expr(expr) => outer += usize::from(mentions(expr, id)),
        });
        if matches!(all[first].kind, StmtKind::Block(_)) {
            return declare(&mut all[first], id);
        }
        // A loop's body is no home for a value that one turn leaves to the next, but passes declare those themselves.
        if (inner, outer) == (1, 0) {
            return all[first].parts_mut(|part| {
                if let PartMut::Stmt(stmt) = part
                    && uses(stmt)
                {
                    declare(stmt, id);
                }
            });
        }
    }
    match &mut all[first].kind {
        StmtKind::Expr(Expr { kind: ExprKind::Assign(None, place, value), .. })
            if place.as_local() == Some(id) && !mentions(value, id) =>
        {
            all[first].kind = StmtKind::Declare(vec![(id, Some(value.take()))]);
        }
        _ => all.insert(first, Stmt::declare(id, None)),
    }
}
