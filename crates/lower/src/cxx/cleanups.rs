//! Writes each deferred destruction out on every path that leaves its block.
//!
//! ```text
//! { defer Guard_destroy(&g); if (a) return g.id; … }     =>
//! { if (a) { int result = g.id; Guard_destroy(&g); return result; } … Guard_destroy(&g); }
//! ```

use clport_tree::{Expr, ExprKind, Function, PartMut, Program, Stmt, StmtKind};
use std::collections::HashMap;

struct Unwinder<'a> {
    function: &'a mut Function,
    /// The destructions that are due, each with a number that tells it from all others.
    due: Vec<(usize, Expr)>,
    count: usize,
    /// How many were due when the loop or switch at hand began.
    at_break: usize,
    at_continue: usize,
    /// The numbers of those that are due at each label.
    at_label: HashMap<String, Vec<usize>>,
}

pub fn run(program: &mut Program) {
    for function in &mut program.functions {
        if !function.body.any(|stmt| matches!(stmt.kind, StmtKind::Defer(_))) {
            continue;
        }
        let mut body = function.body.take();
        let at_label = HashMap::new();
        let mut unwinder = Unwinder { function, due: Vec::new(), count: 0, at_break: 0, at_continue: 0, at_label };
        // A first run over a copy learns the labels.
        unwinder.stmt(&mut body.clone());
        unwinder.count = 0;
        unwinder.stmt(&mut body);
        function.body = body;
    }
}

impl Unwinder<'_> {
    /// The destructions from `first` on, last first. Each copy gets loop counters of its own from its declarations.
    fn endings(&self, first: usize, wanted: impl Fn(usize, &Expr) -> bool) -> Vec<Stmt> {
        self.due[first..].iter().rev().filter(|(id, it)| wanted(*id, it)).map(|(_, it)| it.clone().into()).collect()
    }

    fn block(&mut self, all: &mut Vec<Stmt>) {
        let first = self.due.len();
        for mut stmt in std::mem::take(all) {
            if let StmtKind::Defer(ending) = stmt.kind {
                self.count += 1;
                self.due.push((self.count, ending));
            } else {
                all.extend(self.before_jump(&mut stmt));
                self.stmt(&mut stmt);
                all.push(stmt);
            }
        }
        if !all.last().is_some_and(Stmt::is_jump) {
            all.extend(self.endings(first, |_, _| true));
        }
        self.due.truncate(first);
    }

    fn before_jump(&mut self, stmt: &mut Stmt) -> Vec<Stmt> {
        match &mut stmt.kind {
            StmtKind::Break => self.endings(self.at_break, |_, _| true),
            StmtKind::Continue => self.endings(self.at_continue, |_, _| true),
            StmtKind::Goto(label) => {
                self.endings(0, |id, _| self.at_label.get(label).is_none_or(|it| !it.contains(&id)))
            }
            StmtKind::Return(value) => {
                let is_result = |it: &Expr| it.as_local().is_some_and(|id| self.function[id].is_result);
                let mut all = self.endings(0, |_, ending| !ending.any(is_result));
                match value.take_if(|it| !all.is_empty() && !matches!(it.bare().kind, ExprKind::Integer(_))) {
                    Some(effect) if effect.ty.is_void() => all.insert(0, effect.into()),
                    Some(result) => {
                        let kept = self.function.temporary("result", &self.function.result.clone());
                        all.insert(0, kept.clone().assign(result).into());
                        *value = Some(kept);
                    }
                    None => {}
                }
                all
            }
            _ => Vec::new(),
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        let outer = (self.at_break, self.at_continue);
        match &mut stmt.kind {
            StmtKind::Block(all) => return self.block(all),
            StmtKind::Label(name) => _ = self.at_label.insert(name.clone(), self.due.iter().map(|it| it.0).collect()),
            StmtKind::Loop(_) => (self.at_break, self.at_continue) = (self.due.len(), self.due.len()),
            StmtKind::Switch(..) => self.at_break = self.due.len(),
            _ => {}
        }
        stmt.parts_mut(|part| match part {
            PartMut::Stmt(inner) if inner.is_jump() => {
                let mut all = vec![inner.take()];
                self.block(&mut all);
                *inner = Stmt::group(all);
            }
            PartMut::Stmt(inner) => self.stmt(inner),
            PartMut::Expr(expr) => self.expr(expr),
        });
        (self.at_break, self.at_continue) = outer;
    }

    fn expr(&mut self, expr: &mut Expr) {
        if let ExprKind::Statements(all) = &mut expr.kind {
            let mut value = Expr::nothing();
            if let Some(Stmt { kind: StmtKind::Expr(last), .. }) = all.last_mut().filter(|_| !expr.ty.is_void()) {
                value = self.function.temporary("value", &expr.ty);
                *last = value.clone().assign(last.take());
            }
            self.block(all);
            all.extend((!value.is_nothing()).then(|| value.into()));
        }
        expr.operands_mut(|operand| self.expr(operand));
    }
}
