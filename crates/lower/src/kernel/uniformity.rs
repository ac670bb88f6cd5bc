//! Finds the functions in which threads of one block may part ways before they meet, and where.
//!
//! A value is uniform if all threads of a block that compute it get the same. The walk follows the statements in
//! order with the set of variables that may differ. It errs only towards "may differ", which costs speed and looks.

use super::meetings::{Waits, is_barrier, is_warp_function};
use crate::memory::accesses::space_of;
use clport_tree::{Binary, Expr, ExprKind, Function, FunctionId, LocalId, LoopForm, Program, Space, Stmt, StmtKind};
use std::collections::{BTreeSet, HashMap, HashSet};

type Varying = BTreeSet<LocalId>;

pub struct Uniformity<'a> {
    pub program: &'a Program,
    pub waits: Waits,
    /// For each function, whether some threads may miss a meeting that others reach in it.
    pub parts: Vec<bool>,
    /// The statements whose condition may differ, and the jumps that only some threads may take.
    apart: HashSet<*const Stmt>,
    /// The meetings that only some threads may reach.
    missed: HashSet<*const Expr>,
    /// The branches and loop bodies with a meeting whose ends only some threads may reach. `seams` puts barriers there.
    cut_short: HashSet<*const Stmt>,
    /// The assignments in which all threads may store to the same place in shared memory.
    pub common_stores: HashSet<*const Expr>,
    /// Whether a function's result may differ, given which of its arguments may.
    results: HashMap<(FunctionId, Vec<bool>), bool>,
}

/// Which ways out some threads may have taken while others did not.
#[derive(Clone, Copy, Default, PartialEq)]
struct Left {
    by_return: bool,
    by_break: bool,
    by_continue: bool,
}

struct Walk<'a, 'b> {
    all: &'a mut Uniformity<'b>,
    function: &'a Function,
    varying: Varying,
    /// The variables that pointers reach, of which nothing is known.
    escaped: Varying,
    /// The variables that may differ where a `break` or `continue` was taken.
    at_exits: Varying,
    /// Whether only some threads took the branch at hand.
    in_branch: bool,
    left: Left,
    /// With `goto` or `switch`, the order of statements says nothing.
    jumps: bool,
    result_varies: bool,
    parts: bool,
}

impl<'a> Uniformity<'a> {
    pub fn of(program: &'a Program, kernels: &[FunctionId]) -> Self {
        let (parts, apart, missed) = (vec![false; program.functions.len()], HashSet::new(), HashSet::new());
        let (cut_short, common_stores, results) = (HashSet::new(), HashSet::new(), HashMap::new());
        let mut it =
            Self { program, waits: Waits::of(program), parts, apart, missed, cut_short, common_stores, results };
        for &id in kernels {
            if it.waits.function(id) {
                it.call(id, vec![false; program[id].parameters.len()]);
            }
        }
        it
    }

    /// Whether the threads that come to this branch, loop or jump may not all go the same way.
    pub fn is_apart(&self, stmt: &Stmt) -> bool {
        self.apart.contains(&std::ptr::from_ref(stmt))
    }

    /// Whether a statement holds a meeting that some threads miss, or a `return` that only some take.
    pub fn parts_in(&self, stmt: &Stmt) -> bool {
        stmt.any(|it| matches!(it.kind, StmtKind::Return(_)) && self.is_apart(it))
            || stmt.any(|it| self.cut_short.contains(&std::ptr::from_ref(it)))
            || stmt.any_expr(|it| self.missed.contains(&std::ptr::from_ref(it)))
    }

    fn call(&mut self, id: FunctionId, arguments: Vec<bool>) -> bool {
        if let Some(known) = self.results.get(&(id, arguments.clone())) {
            return *known;
        }
        let function = &self.program[id];
        let varying = function.parameters.iter().zip(&arguments).filter(|it| *it.1).map(|it| *it.0).collect();
        let jumps = function.body.any(|it| matches!(it.kind, StmtKind::Goto(_) | StmtKind::Switch(..)));
        let (escaped, at_exits, left) = (escaped(self.program, function), Varying::new(), Left::default());
        let mut walk = Walk {
            all: self,
            function,
            varying,
            escaped,
            at_exits,
            in_branch: false,
            left,
            jumps,
            result_varies: false,
            parts: false,
        };
        if jumps {
            walk.until_stable(|walk| walk.stmt(&function.body))
        } else {
            walk.stmt(&function.body)
        }
        let (result_varies, parts) = (walk.result_varies, walk.parts);
        self.parts[id.0] |= parts;
        self.results.insert((id, arguments), result_varies);
        result_varies
    }
}

/// Whether this is a thread's own number, in its block or its warp.
pub fn differs_by_thread(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::ThreadIndex(function, _) => function == "get_local_id",
        ExprKind::Builtin(it) => {
            ["local_id", "clport_lane", "clport_thread("].iter().any(|word| it.text.contains(word))
        }
        _ => false,
    }
}

/// The variables whose address is taken, other than to index them or to let a function read them.
fn escaped(program: &Program, function: &Function) -> Varying {
    let mut counts: HashMap<LocalId, i32> = HashMap::new();
    let mut count = |pointer: &Expr, change: i32| {
        if let ExprKind::AddressOf(place) | ExprKind::Decay(place) = &pointer.bare().kind {
            place.root().as_local().into_iter().for_each(|id| *counts.entry(id).or_default() += change);
        }
    };
    function.body.walk_exprs(&mut |expr| match &expr.kind {
        ExprKind::AddressOf(_) | ExprKind::Decay(_) => count(expr, 1),
        ExprKind::Index(pointer, _) if matches!(pointer.without_parens().kind, ExprKind::Decay(_)) => {
            count(pointer, -1)
        }
        ExprKind::Call(id, arguments) => {
            let types = || program[*id].parameters.iter().map(|it| &program[*id][*it].ty);
            let may_keep = program.holds_pointer(&expr.ty)
                || types().any(|ty| ty.is_pointer() && !ty.target().constant && program.holds_pointer(ty.target()));
            arguments
                .iter()
                .zip(types())
                .filter(|(_, ty)| ty.target().element().constant && !may_keep)
                .for_each(|(it, _)| count(it, -1));
        }
        _ => {}
    });
    counts.into_iter().filter(|it| it.1 > 0).map(|it| it.0).collect()
}

impl Walk<'_, '_> {
    /// Whether the threads here may be only some of those that assignments before and after concern.
    fn is_apart(&self) -> bool {
        self.in_branch || self.left.by_break || self.left.by_continue
    }

    fn until_stable(&mut self, turn: impl Fn(&mut Self)) {
        loop {
            let before = (self.varying.clone(), self.left, self.in_branch);
            turn(self);
            self.varying.extend(&before.0);
            if before == (self.varying.clone(), self.left, self.in_branch) {
                return;
            }
        }
    }

    /// Walks two branches, of which a thread takes one.
    fn either<T>(&mut self, varies: bool, yes: impl FnOnce(&mut Self) -> T, no: impl FnOnce(&mut Self) -> T) -> (T, T) {
        let (outer, before) = (self.in_branch, self.varying.clone());
        self.in_branch |= varies;
        let first = yes(self);
        let after = std::mem::replace(&mut self.varying, before);
        let second = no(self);
        self.varying.extend(after);
        self.in_branch = outer;
        (first, second)
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Expr(expr) => _ = self.expr(expr),
            StmtKind::Declare(all) => {
                for (id, value) in all {
                    let varies = value.as_ref().is_some_and(|it| self.expr(it));
                    self.assign(&self.function.local(*id), varies, false);
                }
            }
            StmtKind::Block(all) => all.iter().for_each(|it| self.stmt(it)),
            StmtKind::If(condition, yes, no) => {
                let varies = self.expr(condition);
                self.mark(stmt, varies);
                self.either(varies, |it| it.stmt(yes), |it| no.iter().for_each(|no| it.stmt(no)));
                if self.left.by_return && self.function.body.any_expr(|it| self.all.waits.in_warp(it)) {
                    self.end_early(stmt);
                }
            }
            StmtKind::Switch(value, body) => {
                let (varies, outer) = (self.expr(value), self.left.by_break);
                self.either(varies, |it| it.stmt(body), |_| ());
                self.left.by_break = outer;
            }
            StmtKind::Loop(it) => {
                it.start.iter().for_each(|start| self.stmt(start));
                let (outer, exits) = (self.left, std::mem::take(&mut self.at_exits));
                let test = |walk: &mut Self| {
                    let varies = it.condition.as_ref().is_some_and(|it| walk.expr(it));
                    walk.mark(stmt, varies);
                    walk.left.by_break |= varies;
                    walk.at_exits.extend(&walk.varying);
                };
                self.until_stable(|walk| {
                    if it.form != LoopForm::Do {
                        test(walk);
                    }
                    walk.stmt(&it.body);
                    walk.varying.extend(&walk.at_exits);
                    if walk.left.by_continue {
                        walk.end_early(stmt);
                    }
                    walk.left.by_continue = outer.by_continue;
                    it.step.iter().for_each(|step| _ = walk.expr(step));
                    if it.form == LoopForm::Do {
                        test(walk);
                    }
                });
                self.varying.append(&mut std::mem::replace(&mut self.at_exits, exits));
                self.left = Left { by_return: self.left.by_return, ..outer };
            }
            StmtKind::Break | StmtKind::Continue => {
                let is_apart = self.is_apart();
                self.mark(stmt, is_apart);
                *if stmt.kind == StmtKind::Break { &mut self.left.by_break } else { &mut self.left.by_continue } |=
                    is_apart;
                self.at_exits.extend(&self.varying);
            }
            StmtKind::Return(value) => {
                let varies = value.as_ref().is_some_and(|it| self.expr(it));
                self.result_varies |= varies || self.is_apart() || self.left.by_return;
                self.left.by_return |= self.is_apart();
                self.mark(stmt, self.is_apart());
            }
            StmtKind::Goto(_) if self.is_apart() => {
                self.left.by_return = true;
                self.escaped.extend(
                    (0..self.function.locals.len()).map(LocalId).filter(|id| !self.function.parameters.contains(id)),
                );
            }
            _ => {}
        }
    }

    fn assign(&mut self, place: &Expr, varies: bool, keeps_old: bool) {
        let root = match &place.root().kind {
            // A private pointer stands for what it points to as well.
            ExprKind::Deref(pointer) | ExprKind::Index(pointer, _) if pointer.ty.space() == Some(Space::Private) => {
                pointer.bare()
            }
            _ => place.root(),
        };
        let Some(id) = root.as_local() else { return };
        if varies || self.is_apart() {
            self.varying.insert(id);
        } else if !keeps_old && !self.jumps && place.as_local().is_some() {
            self.varying.remove(&id);
        }
    }

    fn mark(&mut self, stmt: &Stmt, is_apart: bool) {
        self.all.apart.extend(is_apart.then_some(std::ptr::from_ref(stmt)));
    }

    fn end_early(&mut self, stmt: &Stmt) {
        if self.all.waits.holds(stmt) {
            self.parts = true;
            self.all.cut_short.insert(stmt);
        }
    }

    fn meet(&mut self, call: &Expr) {
        if self.is_apart() || self.left.by_return {
            self.parts = true;
            self.all.missed.insert(call);
        }
    }

    /// Whether the value may differ between threads.
    fn expr(&mut self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::ThreadIndex(..) => return differs_by_thread(expr),
            ExprKind::Local(id) => return self.varying.contains(id) || self.escaped.contains(id),
            ExprKind::SizeOf(..) => return false,
            ExprKind::Assign(None, place, value) if place.as_local().is_some() => {
                let varies = self.expr(value);
                self.assign(place, varies, false);
                return varies;
            }
            ExprKind::Conditional(condition, yes, no) => {
                let varies = self.expr(condition);
                let (yes, no) = self.either(varies, |it| it.expr(yes), |it| it.expr(no));
                return varies || yes || no;
            }
            ExprKind::Binary(Binary::And | Binary::Or, first, second) => {
                let varies = self.expr(first);
                return self.either(varies, |it| it.expr(second), |_| false).0 || varies;
            }
            ExprKind::Statements(all) => {
                all.iter().for_each(|it| self.stmt(it));
                return true;
            }
            _ => {}
        }
        let mut operands = Vec::new();
        expr.operands(|operand| operands.push(self.expr(operand)));
        let any = operands.contains(&true);
        match &expr.kind {
            ExprKind::Assign(_, place, _) | ExprKind::Prefix(_, place) | ExprKind::Postfix(_, place) => {
                let is_common = matches!(expr.kind, ExprKind::Assign(None, ..)) && !operands[0] && !self.is_apart();
                if is_common && space_of(self.all.program, place) == Space::Local {
                    self.all.common_stores.insert(expr);
                }
                self.assign(place, any, true)
            }
            ExprKind::Call(id, arguments) => {
                if self.all.waits.function(*id) {
                    self.meet(expr);
                }
                let is_lent = |it: &&Expr| it.ty.space() == Some(Space::Private) && !it.ty.target().element().constant;
                if !self.all.program[*id].is_quiet {
                    arguments
                        .iter()
                        .filter(is_lent)
                        .filter_map(|it| it.bare().as_local())
                        .for_each(|id| _ = self.varying.insert(id));
                }
                return self.all.call(*id, operands);
            }
            ExprKind::Builtin(_) if is_barrier(expr) || is_warp_function(expr) => {
                self.meet(expr);
                return is_warp_function(expr);
            }
            ExprKind::Builtin(builtin) => {
                return any || builtin.has_effects(&expr.ty) || differs_by_thread(expr);
            }
            ExprKind::Deref(pointer) | ExprKind::Index(pointer, _) => {
                return any || pointer.ty.space() == Some(Space::Generic) && !pointer.ty.target().constant;
            }
            _ => {}
        }
        any
    }
}
