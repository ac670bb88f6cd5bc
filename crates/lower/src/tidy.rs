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
    program.edit_functions(|program, _, function| {
        let mut body = function.body.take();
        body.rewrite_exprs(&mut |expr| {
            if let ExprKind::Deref(pointer) = &mut expr.kind
                && let (ExprKind::AddressOf(place), None) = (&mut pointer.kind, pointer.span)
            {
                *expr = place.take();
            }
        });
        body.expand(&mut |stmt| Tidier { program, function }.flatten(stmt));
        body.statements()
            .pop_if(|last| last.kind == StmtKind::Return(None) && function.locals.iter().any(|it| it.is_result));
        function.body = body;
        declare_temporaries(function);
    });
}

struct Tidier<'a> {
    program: &'a Program,
    function: &'a Function,
}

/// What a step must pass to move in front of an expression's earlier operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    None,
    Reads,
    Writes,
}

impl Tidier<'_> {
    /// The statements that evaluate an expression for its effects.
    fn effects(&self, expr: Expr) -> Vec<Stmt> {
        let is_generated = expr.span.is_none() || expr.any(|it| matches!(it.kind, ExprKind::Statements(_)));
        match expr.kind {
            _ if is_generated && expr.is_pure() => Vec::new(),
            ExprKind::Binary(Binary::Comma, first, second) if is_generated => {
                self.effects(*first).into_iter().chain(self.effects(*second)).collect()
            }
            ExprKind::Paren(inner) | ExprKind::Cast(_, inner) if is_generated => self.effects(*inner),
            ExprKind::Deref(inner) if !expr.ty.volatile => self.effects(*inner),
            ExprKind::Statements(all) if expr.span.is_none() => {
                all.into_iter().flat_map(|stmt| self.flatten(stmt)).collect()
            }
            ExprKind::Statements(all) => vec![Stmt::block(all)],
            ExprKind::Conditional(condition, yes, no) if is_generated => {
                let (condition, yes, no) = match (self.effects(*yes), self.effects(*no)) {
                    (yes, no) if yes.is_empty() && !no.is_empty() => (negate(*condition), no, yes),
                    (yes, no) => (*condition, yes, no),
                };
                let no = (!no.is_empty()).then(|| Box::new(Stmt::group(no)));
                self.flatten(Stmt::new(StmtKind::If(condition, Box::new(Stmt::group(yes)), no)))
            }
            _ => {
                let mut expr = expr;
                let mut all = Vec::new();
                self.hoist(&mut expr, &mut Obstacle::None, &mut all);
                all.push(expr.into());
                all
            }
        }
    }

    fn flatten(&self, mut stmt: Stmt) -> Vec<Stmt> {
        let mut all = Vec::new();
        match &mut stmt.kind {
            StmtKind::Expr(expr) if expr.is_nothing() && stmt.span.is_some() => {}
            StmtKind::Expr(expr) => {
                all = self.effects(expr.take());
                if let [only] = &mut all[..] {
                    only.span = stmt.span;
                }
                return all;
            }
            StmtKind::Return(Some(value)) if value.ty.is_void() => {
                all = self.effects(value.take());
                stmt.kind = StmtKind::Return(None);
            }
            StmtKind::Return(Some(value)) | StmtKind::If(value, ..) | StmtKind::Switch(value, _) => {
                self.hoist(value, &mut Obstacle::None, &mut all);
            }
            StmtKind::Declare(declarators) => {
                if let Some((id, Some(value))) = declarators.first_mut()
                    && !mentions(value, *id)
                {
                    self.hoist(value, &mut Obstacle::None, &mut all);
                }
            }
            _ => {}
        }
        all.push(stmt);
        all
    }

    /// Whether an expression changes nothing but temporaries, which no earlier operand can have read.
    fn is_quiet(&self, expr: &Expr) -> bool {
        !expr.any(|it| match &it.kind {
            ExprKind::Assign(_, place, _) => !place
                .root()
                .as_local()
                .is_some_and(|id| self.function[id].generated && self.function[id].name == "temporary"),
            ExprKind::Call(id, _) => !self.program[*id].is_quiet,
            ExprKind::Builtin(builtin) => builtin.has_effects(&it.ty),
            ExprKind::Prefix(..) | ExprKind::Postfix(..) | ExprKind::Statements(_) => true,
            _ => it.ty.volatile,
        })
    }

    /// Moves out the generated steps that an expression always takes, as far as nothing is in their way.
    fn hoist(&self, expr: &mut Expr, obstacle: &mut Obstacle, before: &mut Vec<Stmt>) {
        let has_steps = expr.any(|it| it.span.is_none() && matches!(it.kind, ExprKind::Binary(Binary::Comma, ..)));
        match &mut expr.kind {
            _ if *obstacle == Obstacle::Writes => return,
            ExprKind::Binary(Binary::Comma, first, second)
                if expr.span.is_none() && (*obstacle == Obstacle::None || self.is_quiet(first)) =>
            {
                before.extend(self.effects(first.take()));
                *expr = second.take();
                return self.hoist(expr, obstacle, before);
            }
            ExprKind::Integer(_) | ExprKind::Real(_) | ExprKind::Enumerator(..) | ExprKind::ThreadIndex(..) => return,
            ExprKind::AddressOf(place) if place.as_local().is_some() => return,
            _ if !has_steps => {}
            ExprKind::Assign(_, _, first)
            | ExprKind::Conditional(first, ..)
            | ExprKind::Binary(Binary::And | Binary::Or | Binary::Comma, first, _) => {
                self.hoist(first, obstacle, before)
            }
            ExprKind::SizeOf(..) => {}
            _ => expr.operands_mut(|operand| self.hoist(operand, obstacle, before)),
        }
        // A step that stays may fill a temporary that a later one reads.
        let is_quiet = self.is_quiet(expr) && !expr.any(|it| matches!(it.kind, ExprKind::Assign(..)));
        *obstacle = (*obstacle).max(if is_quiet { Obstacle::Reads } else { Obstacle::Writes });
    }
}

pub fn negate(condition: Expr) -> Expr {
    match condition.kind {
        ExprKind::Unary(Unary::Not, inner) => *inner,
        _ => condition.negated(),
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
