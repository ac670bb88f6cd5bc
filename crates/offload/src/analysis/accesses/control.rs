//! The walk through statements and calls. What a loop changes is unknown within it and after it, but for its counter.

use super::{Around, Loop, Target, Value, Walk};
use crate::analysis::poly::{Atom, Poly};
use crate::analysis::{counted, flow};
use crate::ir::{Expr, Form, Kind, Op, Stmt, Type, Vars};

/// Whether control never comes out at its end.
fn leaves(stmt: &Stmt) -> bool {
    match stmt.form {
        Form::Break | Form::Continue | Form::Return => true,
        Form::Block(_) => stmt.parts.last().is_some_and(leaves),
        Form::If => stmt.parts.len() == 2 && stmt.parts.iter().all(leaves),
        _ => false,
    }
}

fn breaks(stmt: &Stmt) -> bool {
    !stmt.jumps(&Form::Break).is_empty() || stmt.all().iter().any(|it| it.form == Form::Return)
}

fn may_leave(stmt: &Stmt) -> bool {
    breaks(stmt) || !stmt.jumps(&Form::Continue).is_empty()
}

impl Walk<'_> {
    pub(super) fn call(&mut self, id: usize, arguments: &[Expr]) -> Value {
        let function = &self.program.functions[id];
        let Some(body) = &function.body else { return Value::Other };
        let typed = arguments.iter().zip(&function.parameters);
        let values = Vec::from_iter(typed.map(|(it, id)| (*id, self.value_as(it, &self.program.variables[*id].ty))));
        // An early return makes it uncertain which writes through pointers took place.
        let lent = Vec::from_iter(
            values
                .iter()
                .filter_map(|it| if let Value::Pointer(it) = &it.1 { it.is_own.then_some(it.base) } else { None }),
        );
        self.own.extend(body.declared().iter().chain(&function.parameters));
        self.state.extend(values);
        let depth = self.around.len();
        self.returned.push((function.result.clone(), Vec::new()));
        self.stmt(body);
        self.around.truncate(depth);
        self.forget(&lent.into_iter().collect());
        let mut returned = self.returned.pop().map(|it| it.1).unwrap_or_default();
        let last = returned
            .pop()
            .filter(|it| !it.0[depth..].iter().any(|it| matches!(it, Around::Loop(_))))
            .map_or(Value::Other, |it| it.1);
        returned.into_iter().rev().fold(last, |later, (around, value)| {
            let tests = Vec::from_iter(
                around[depth..]
                    .iter()
                    .map(|it| if let Around::Guard(test) = it { test.clone() } else { self.unknown() }),
            );
            let test = tests.into_iter().reduce(|a, b| Poly::binary(Op::Both, a, b)).unwrap_or(1.into());
            self.either(&test, value, later)
        })
    }

    /// A pointer is still taken to lead into the same array.
    fn forget(&mut self, variables: &Vars) {
        for id in variables {
            let value = match self.state.remove(id) {
                Some(Value::Pointer(it)) => {
                    let subscripts = it.subscripts.iter().map(|_| self.unknown()).collect();
                    Value::Pointer(Target { subscripts, offset: self.unknown(), ..it })
                }
                _ => self.anything(&self.program.variables[*id].ty),
            };
            self.state.insert(*id, value);
        }
    }

    /// Runs code that may run any number of times, or be entered anywhere.
    fn repeatedly(&mut self, stmt: &Stmt, run: impl FnOnce(&mut Self)) {
        let mut changed = flow::changed_scalars(self.program, stmt);
        changed.extend(
            self.state
                .values()
                .filter_map(|it| if let Value::Pointer(it) = it { it.is_own.then_some(it.base) } else { None })
                .filter(|it| self.program.variables[*it].ty.is_number()),
        );
        self.forget(&changed);
        let (before, depth) = (self.state.clone(), self.around.len());
        run(self);
        self.around.truncate(depth);
        for (id, earlier) in before.iter().filter(|it| changed.contains(it.0)) {
            if let (Value::Pointer(earlier), now) = (earlier, self.state.get(id))
                && !matches!(now, Some(Value::Pointer(now)) if now.base == earlier.base)
            {
                self.obstacles.push(("a pointer that moves from one array to another".into(), stmt.at));
            }
        }
        self.state = before;
        self.forget(&changed);
    }

    fn guard_unknown(&mut self) {
        let test = self.unknown();
        self.around.push(Around::Guard(test));
    }

    fn repeat(&mut self, stmt: &Stmt) {
        self.stmt(&stmt.parts[0]);
        let head = Stmt { parts: stmt.parts[1..].to_vec(), ..stmt.clone() };
        let Ok(counted) = counted::recognise(stmt) else {
            return self.repeatedly(&head, |walk| {
                walk.guard_unknown();
                stmt.value.iter().for_each(|it| drop(walk.value(it)));
                stmt.parts[1..].iter().for_each(|it| walk.stmt(it));
            });
        };
        let first =
            if let Some(Value::Number(it)) = self.state.get(&counted.counter) { it.clone() } else { self.unknown() };
        let (first, bound) = (self.exact(first, &counted.first.ty), self.test(&counted.bound));
        let step = self.number(&counted.step) * (if counted.subtracts { -1 } else { 1 }).into();
        let end = bound + (i64::from(counted.test == Op::Le) - i64::from(counted.test == Op::Ge)).into();
        // A negative counter would be compared as a huge one.
        let is_mixed = matches!((&counted.first.ty, &counted.bound.ty), (Type::Int(_, true), Type::Int(_, false)));
        let is_sure = counted.is_exact
            && !breaks(&stmt.parts[1])
            && (!is_mixed || self.loops.is_empty() || first.constant() >= Some(0));
        let (id, counter) = (self.loops.len(), counted.counter);
        let value = first.clone() + step.clone() * Atom::Trip(id).into();
        let is_exact = counted.is_exact;
        self.loops.push(Loop { at: stmt.at, counted, first, end, step, is_plain: is_sure && self.returned.is_empty() });
        self.repeatedly(&head, |walk| {
            walk.state.insert(counter, Value::Number(value));
            walk.around.push(Around::Loop(id));
            if !is_sure {
                walk.guard_unknown();
            }
            stmt.value.iter().filter(|_| !is_exact).for_each(|it| drop(walk.value(it)));
            walk.stmt(&stmt.parts[1]);
        });
    }

    /// What is known of the statements after it stays in `around`.
    pub(super) fn stmt(&mut self, stmt: &Stmt) {
        match (&stmt.form, &stmt.value) {
            (Form::Declare(id), value) => {
                let ty = &self.program.variables[*id].ty;
                let value = value.as_ref().map_or(Value::Null, |it| self.value_as(it, ty));
                let own = Target {
                    base: *id,
                    is_own: true,
                    subscripts: vec![Poly::default()],
                    members: Vec::new(),
                    offset: Poly::default(),
                };
                let is_new = stmt.value.as_ref().is_some_and(|it| matches!(it.kind, Kind::List(_)));
                self.state
                    .insert(*id, if is_new && matches!(ty, Type::JavaArray(_)) { Value::Pointer(own) } else { value });
            }
            (Form::Block(_), _) => stmt.parts.iter().for_each(|it| self.stmt(it)),
            (Form::If, Some(condition)) => {
                let test = self.test(condition);
                let ends = [0, 1].map(|side| stmt.parts.get(side).is_some_and(leaves));
                self.branch(&test, ends, |walk, side| stmt.parts.get(side).into_iter().for_each(|it| walk.stmt(it)));
                self.around.extend(ends[0].then(|| Around::Guard(test.clone().negated_test())));
                self.around.extend(ends[1].then_some(Around::Guard(test)));
                if stmt.parts.iter().any(|it| may_leave(it) && !leaves(it)) {
                    self.guard_unknown();
                }
            }
            (Form::Loop(_) | Form::Switch, value) => {
                if stmt.form == Form::Switch {
                    value.iter().for_each(|it| drop(self.value(it)));
                    self.cases(&stmt.parts[0]);
                } else {
                    self.repeat(stmt);
                }
                if may_leave(stmt) {
                    self.guard_unknown();
                }
            }
            (Form::Return, Some(value)) => {
                let ty = self.returned.last().map_or(Type::Void, |it| it.0.clone());
                let value = self.value_as(value, &ty);
                self.returned.last_mut().into_iter().for_each(|it| it.1.push((self.around.clone(), value.clone())));
            }
            (_, value) => value.iter().for_each(|it| drop(self.value(it))),
        }
    }

    fn cases(&mut self, body: &Stmt) {
        for run in body.flat().split(|it| it.form == Form::Case) {
            self.repeatedly(body, |walk| {
                walk.guard_unknown();
                run.iter().for_each(|it| walk.stmt(it));
            });
        }
    }
}
