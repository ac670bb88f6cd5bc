//! Gives chosen calls statements of their own, keeping the order and the conditions of evaluation.
//!
//! ```text
//! return n ? n - f(n - 1) : 1;     =>     if (n) { left = n; value = f(n - 1); choice = left - value; }
//!                                         else choice = 1;
//!                                         return choice;
//! ```
//!
//! Afterwards such a call stands only as `call;` or `variable = call;`.

use crate::tidy::negate;
use clport_tree::{Binary, Expr, ExprKind, Function, LoopForm, Stmt, StmtKind, Type};

struct Linearizer<'a> {
    function: &'a mut Function,
    is_chosen: &'a dyn Fn(&Expr) -> bool,
}

pub fn run(function: &mut Function, is_chosen: &dyn Fn(&Expr) -> bool) {
    let mut body = function.body.take();
    let mut linearizer = Linearizer { function, is_chosen };
    body.expand(&mut |stmt| linearizer.stmt(stmt));
    function.body = body;
}

/// The call that a statement makes, and the variable that takes its value, if it has one of the two plain forms.
pub fn plain_call(stmt: &Stmt) -> Option<(&Expr, Option<&Expr>)> {
    let StmtKind::Expr(expr) = &stmt.kind else { return None };
    match &expr.kind {
        ExprKind::Assign(None, place, value) if place.as_local().is_some() => Some((value, Some(place))),
        _ => Some((expr, None)),
    }
}

impl Linearizer<'_> {
    fn holds(&self, expr: &Expr) -> bool {
        expr.any(self.is_chosen)
    }

    fn stmt(&mut self, mut stmt: Stmt) -> Vec<Stmt> {
        let mut all = Vec::new();
        match &mut stmt.kind {
            StmtKind::Expr(expr) if (self.is_chosen)(expr) => self.operands(expr, &mut all),
            StmtKind::Expr(expr) if self.holds(expr) => {
                self.value(expr, &mut all);
                all.extend(Some(expr.take()).filter(|rest| !rest.is_pure()).map(Stmt::from));
                return all;
            }
            StmtKind::Return(Some(expr)) | StmtKind::If(expr, ..) | StmtKind::Switch(expr, _) => {
                self.value(expr, &mut all)
            }
            StmtKind::Declare(declarators) if declarators.iter().flat_map(|it| &it.1).any(|it| self.holds(it)) => {
                for (id, mut value) in declarators.drain(..) {
                    value.iter_mut().for_each(|value| self.value(value, &mut all));
                    all.push(Stmt::declare(id, value));
                }
                return all;
            }
            StmtKind::Loop(it) => {
                let in_turn = it.condition.iter().chain(&it.step).any(|expr| self.holds(expr));
                if let Some(start) = it.start.take_if(|start| in_turn || start.any_expr(self.is_chosen)) {
                    all = self.stmt(start);
                    all.extend(self.stmt(stmt));
                    return vec![Stmt::block(all)];
                }
                if in_turn {
                    return vec![self.repeat(it.form, it.condition.take(), it.step.take(), it.body.take())];
                }
            }
            _ => {}
        }
        all.push(stmt);
        all
    }

    /// A loop whose step and condition are statements at the start of its body, where `continue` finds them.
    fn repeat(&mut self, form: LoopForm, condition: Option<Expr>, step: Option<Expr>, body: Stmt) -> Stmt {
        let leave = |condition| Stmt::when(negate(condition), Stmt::new(StmtKind::Break));
        let mut test = condition.map_or_else(Vec::new, |condition| self.stmt(leave(condition)));
        let mut later = step.map_or_else(Vec::new, |step| self.stmt(step.into()));
        if form == LoopForm::Do {
            later.append(&mut test);
        }
        test.push(body);
        if later.is_empty() {
            return Stmt::repeat(None, None, None, Stmt::block(test));
        }
        let id = self.function.add_local("again", Type::BOOL);
        let again = self.function.local(id);
        test.insert(0, Stmt::when(again.clone(), Stmt::group(later)));
        let start = Stmt::declare(id, Some(Expr::integer(0, Type::BOOL)));
        Stmt::repeat(Some(start), None, Some(again.assign(Expr::integer(1, Type::BOOL))), Stmt::block(test))
    }

    /// The statements that evaluate `value` into `result`, or for its effects alone.
    fn branch(&mut self, result: &Expr, value: Expr) -> Box<Stmt> {
        let all = self.stmt(if result.is_nothing() { value } else { result.clone().assign(value) }.into());
        Box::new(Stmt::group(all))
    }

    fn value(&mut self, expr: &mut Expr, before: &mut Vec<Stmt>) {
        if !self.holds(expr) {
            return;
        }
        let ty = expr.ty.clone();
        let mut result = |name| if ty.is_void() { Expr::nothing() } else { self.function.temporary(name, &ty) };
        *expr = match &mut expr.kind {
            ExprKind::Binary(Binary::Comma, first, second) => {
                before.extend(self.stmt(first.take().into()));
                self.value(second, before);
                second.take()
            }
            ExprKind::Binary(op @ (Binary::And | Binary::Or), first, second) => {
                let holds = result("holds");
                before.push(*self.branch(&holds, first.take()));
                let condition = if *op == Binary::And { holds.clone() } else { holds.clone().negated() };
                before.push(Stmt::when(condition, *self.branch(&holds, second.take())));
                holds
            }
            ExprKind::Conditional(condition, yes, no) => {
                let choice = result("choice");
                self.value(condition, before);
                let (yes, no) = (self.branch(&choice, yes.take()), self.branch(&choice, no.take()));
                before.push(Stmt::new(StmtKind::If(condition.take(), yes, Some(no))));
                choice
            }
            // `expand` has been through these statements already.
            ExprKind::Statements(all) => {
                let value = result("value");
                if let Some(Stmt { kind: StmtKind::Expr(last), .. }) = all.last_mut().filter(|_| !ty.is_void()) {
                    *last = value.clone().assign(last.take());
                }
                before.push(Stmt::block(std::mem::take(all)));
                value
            }
            _ => {
                self.operands(expr, before);
                if !(self.is_chosen)(expr) {
                    return;
                }
                let value = if ty.is_void() { Expr::nothing() } else { self.function.temporary("value", &ty) };
                before.push(if ty.is_void() { expr.take() } else { value.clone().assign(expr.take()) }.into());
                value
            }
        };
    }

    /// Evaluates the operands up to the last that holds a chosen call.
    fn operands(&mut self, expr: &mut Expr, before: &mut Vec<Stmt>) {
        let is_assignment = matches!(expr.kind, ExprKind::Assign(..));
        let mut all = Vec::new();
        expr.operands_mut(|operand| all.push(operand));
        if is_assignment {
            all.reverse();
        }
        let Some(last) = all.iter().rposition(|operand| self.holds(operand)) else { return };
        for (at, operand) in all.into_iter().enumerate().take(last + 1) {
            self.value(operand, before);
            if at < last {
                self.keep(operand, before);
            }
        }
    }

    /// Holds an operand's value now, since the call that follows may change what it reads.
    fn keep(&mut self, operand: &mut Expr, before: &mut Vec<Stmt>) {
        let is_own =
            operand.as_local().is_some_and(|id| self.function[id].name == "value" && self.function[id].generated);
        if operand.ty.is_array() {
            operand.operands_mut(|item| self.keep(item, before));
        } else if !is_own && !matches!(operand.bare().kind, ExprKind::Integer(_) | ExprKind::Real(_)) {
            let kept = self.function.temporary("operand", &operand.ty);
            before.push(kept.clone().assign(operand.take()).into());
            *operand = kept;
        }
    }
}
