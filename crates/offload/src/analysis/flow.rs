//! Which variables' values a piece of code needs, and which it changes.

use crate::ir::{Expr, Form, Kind, Op, Place, Program, Stmt, Type, Vars};

/// The variables that it assigns, in whole or in part, or whose address it takes.
pub fn changed(stmt: &Stmt) -> Vars {
    let targets = stmt.exprs().into_iter().filter(|it| it.changes() || it.kind == Kind::Address);
    targets.filter_map(|it| it.parts[0].holder()).collect()
}

/// The same without arrays, whose elements are followed one by one.
pub fn changed_scalars(program: &Program, stmt: &Stmt) -> Vars {
    changed(stmt).into_iter().filter(|it| !matches!(program.variables[*it].ty, Type::Array(..))).collect()
}

/// Whether a loop's constants show that it makes a trip.
fn surely_runs(stmt: &Stmt) -> bool {
    super::counted::recognise(stmt).is_ok_and(|it| match (it.first.constant(), it.bound.constant()) {
        (Some(first @ 0..), Some(bound @ 0..)) => it.is_exact && first != bound && it.rises() == (first < bound),
        _ => false,
    })
}

/// Works backwards through statements. `watched` is the place of one, for which it notes what is needed afterwards.
pub struct Liveness<'a> {
    program: &'a Program,
    watched: Option<(Place, Vars)>,
    at_break: Vars,
    at_continue: Vars,
    at_cases: Vars,
}

/// The variables whose values are needed before a run of statements, if `after` are needed after it.
pub fn needed_by(program: &Program, stmts: &[&Stmt], after: Vars) -> Vars {
    let (at_break, at_continue) = (after.clone(), after.clone());
    let mut liveness = Liveness { program, watched: None, at_break, at_continue, at_cases: Vars::new() };
    stmts.iter().rev().fold(after, |live, it| liveness.before(it, live))
}

/// The variables that a function may need after one of its statements.
pub fn needed_after(program: &Program, body: &Stmt, stmt: &Stmt) -> Vars {
    let leaps = |it: &&Stmt| matches!(&it.form, Form::Opaque(what) if ["`goto`", "a label", "assembly"].contains(&&**what) || what.contains("`try`"));
    let outside = |it: &&Expr| it.at.0 < stmt.at.0 || it.at.0 >= stmt.at.1;
    let lasting =
        (0..program.variables.len()).filter(|it| program.variables[*it].is_global || program.variables[*it].is_exposed);
    if body.all().iter().any(leaps) {
        let read = body.exprs().into_iter().filter(outside).filter_map(Expr::var);
        return read.chain(lasting).chain(needed_by(program, &[stmt], Vars::new())).collect();
    }
    let (at_break, at_continue, at_cases) = Default::default();
    let mut liveness =
        Liveness { program, watched: Some((stmt.at, lasting.collect())), at_break, at_continue, at_cases };
    liveness.before(body, Vars::new());
    liveness.watched.unwrap_or_default().1
}

impl Liveness<'_> {
    fn before_expr(&self, expr: &Expr, mut live: Vars) -> Vars {
        let parts = &expr.parts;
        match &expr.kind {
            Kind::Var(id) => drop(live.insert(*id)),
            Kind::Assign(None) if parts[0].var().is_some() => {
                live.retain(|it| Some(*it) != parts[0].var());
                return self.before_expr(&parts[1], live);
            }
            Kind::Call(id) => live.extend(self.program.globals_of(*id)),
            _ => {}
        }
        // Of these, only the first part is sure to run.
        if matches!(expr.kind, Kind::Select | Kind::Binary(Op::Both | Op::Either) | Kind::Opaque(_)) {
            let sure = usize::from(!matches!(expr.kind, Kind::Opaque(_)));
            live.extend(parts[sure..].iter().flat_map(|it| self.before_expr(it, Vars::new())));
            return parts[..sure].iter().fold(live, |live, it| self.before_expr(it, live));
        }
        parts.iter().rev().fold(live, |live, it| self.before_expr(it, live))
    }

    fn before(&mut self, stmt: &Stmt, mut live: Vars) -> Vars {
        if let Some((_, noted)) = self.watched.as_mut().filter(|it| it.0 == stmt.at) {
            noted.extend(&live);
        }
        let parts = &stmt.parts;
        let live = match &stmt.form {
            Form::Expr => live,
            Form::Declare(id) => {
                live.remove(id);
                live
            }
            Form::Block(_) => parts.iter().rev().fold(live, |live, it| self.before(it, live)),
            Form::If => {
                &self.before(&parts[0], live.clone()) | &parts.get(1).map_or(live.clone(), |it| self.before(it, live))
            }
            Form::Loop(tests_last) => return self.before_loop(stmt, *tests_last || surely_runs(stmt), live),
            Form::Switch => {
                let outer = (std::mem::replace(&mut self.at_break, live.clone()), std::mem::take(&mut self.at_cases));
                self.before(&parts[0], live.clone());
                self.at_break = outer.0;
                &live | &std::mem::replace(&mut self.at_cases, outer.1)
            }
            Form::Case => {
                self.at_cases.extend(&live);
                live
            }
            Form::Break => self.at_break.clone(),
            Form::Continue => self.at_continue.clone(),
            Form::Return => Vars::new(),
            Form::Opaque(_) => {
                live.extend(stmt.exprs().into_iter().filter_map(Expr::var));
                parts.iter().for_each(|it| drop(self.before(it, live.clone())));
                live
            }
        };
        stmt.value.iter().fold(live, |live, it| self.before_expr(it, live))
    }

    /// A second round finds what one trip needs of the one before.
    fn before_loop(&mut self, stmt: &Stmt, tests_last: bool, after: Vars) -> Vars {
        let outer = (std::mem::replace(&mut self.at_break, after.clone()), std::mem::take(&mut self.at_continue));
        let test = |this: &Self, at_body: &Vars| {
            stmt.value.iter().fold(at_body | &after, |live, it| this.before_expr(it, live))
        };
        let mut at_body = Vars::new();
        for _ in 0..2 {
            self.at_continue = self.before(&stmt.parts[2], test(self, &at_body));
            at_body = self.before(&stmt.parts[1], self.at_continue.clone());
        }
        (self.at_break, self.at_continue) = outer;
        self.before(&stmt.parts[0], if tests_last { at_body } else { test(self, &at_body) })
    }
}
