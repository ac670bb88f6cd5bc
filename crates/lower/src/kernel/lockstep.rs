//! Old code lets the lanes of a warp exchange values through `volatile` shared memory, and trusts them to run in step.
//! This pass makes them, wherever two accesses could otherwise change places. [`super::exchanges`] finds the code that
//! does so without `volatile`.
//!
//! ```text
//! s[t] += s[t + 2];     =>     loaded = s[t + 2];  STEP;  s[t] += loaded;  STEP;
//! s[t] += s[t + 1];            loaded = s[t + 1];  STEP;  s[t] += loaded;
//! ```
//!
//! `STEP` is `clport_volatile_step()`, or `clport_in_step()` where no `volatile` holds the compiler to the order.

use super::exchanges::{permutes, unmarked};
use super::meetings::{is_barrier, is_sync};
use clport_tree::{Binary, Expr, ExprKind, Function, LoopForm, Program, Space, Stmt, StmtKind, Type};

/// A set of the kinds of access below.
type Accesses = u8;
const LOAD: Accesses = 1;
const STORE: Accesses = 2;
const VOLATILE_LOAD: Accesses = 4;
const VOLATILE_STORE: Accesses = 8;
const LOADS: Accesses = LOAD | VOLATILE_LOAD;
const STORES: Accesses = STORE | VOLATILE_STORE;
const VOLATILE: Accesses = VOLATILE_LOAD | VOLATILE_STORE;

/// Whether the order of two sets matters: one of a pair is a store, and one is volatile.
fn conflict(one: Accesses, other: Accesses) -> bool {
    let spoils = |one: Accesses, other: Accesses| {
        one & VOLATILE_STORE != 0 && other != 0 || one & STORE != 0 && other & VOLATILE != 0
    };
    spoils(one, other) || spoils(other, one)
}

/// The space of the memory that a place is in, if it is in any.
pub fn space_of(program: &Program, place: &Expr) -> Option<Space> {
    match &place.kind {
        ExprKind::Paren(_) => None,
        _ if place.ty.is_array() => None,
        _ => match &place.root().kind {
            ExprKind::Global(id) => Some(program[*id].storage.space()),
            ExprKind::Index(pointer, _) | ExprKind::Deref(pointer) => pointer.ty.space(),
            _ => None,
        },
    }
}

pub fn stored(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Assign(_, place, _) | ExprKind::Prefix(_, place) | ExprKind::Postfix(_, place) => {
            Some(place.without_parens())
        }
        _ => None,
    }
}

pub fn is_same(one: &Expr, other: &Expr) -> bool {
    let unplaced = |expr: &Expr| {
        let mut copy = expr.clone();
        copy.rewrite(&mut |it| it.span = None);
        copy
    };
    unplaced(one) == unplaced(other)
}

pub fn run(program: &mut Program) {
    let mut reach = vec![0; program.functions.len()];
    let unmarked = unmarked(program);
    let has_unmarked = unmarked.contains(&true);
    for id in program.callees_first(&program.kernels()) {
        let mut function = program[id].clone();
        let mut body = function.body.take();
        let has_permutation = body.any_expr(|it| permutes(program, it));
        let mut it = Stepper {
            program,
            reach: &reach,
            function: &mut function,
            pending: 0,
            left: 0,
            all: 0,
            edits: true,
            is_strict: unmarked[id.0],
            is_volatile: !has_unmarked && !has_permutation,
        };
        body.walk_exprs(&mut |expr| it.all |= it.own(expr));
        let all = it.all;
        if all & VOLATILE != 0 && all & STORES != 0 || has_permutation {
            it.stmt(&mut body);
            program[id] = Function { body, ..function };
        }
        reach[id.0] = all;
    }
}

struct Stepper<'a> {
    program: &'a Program,
    /// What each function does, with those that it calls.
    reach: &'a [Accesses],
    function: &'a mut Function,
    /// What has been done since the lanes were last known to be together.
    pending: Accesses,
    /// What was pending at each `break` and `continue`, and at the start of each `switch`.
    left: Accesses,
    all: Accesses,
    edits: bool,
    /// Whether shared memory counts as volatile.
    is_strict: bool,
    /// Whether every exchange goes through accesses that the source marks as volatile.
    is_volatile: bool,
}

pub fn in_step() -> Expr {
    Expr::builtin(Some("warp.clh"), "clport_in_step($warp)", Vec::new(), Type::VOID)
}

impl Stepper<'_> {
    fn step(&self) -> Expr {
        if self.is_volatile {
            Expr::builtin(Some("warp.clh"), "clport_volatile_step($warp)", Vec::new(), Type::VOID)
        } else {
            in_step()
        }
    }

    fn kind(&self, place: &Expr, plain: Accesses) -> Accesses {
        match space_of(self.program, place) {
            Some(Space::Local) if self.is_strict => plain << 2,
            Some(Space::Local | Space::Generic) if place.ty.volatile => plain << 2,
            Some(Space::Local | Space::Generic) => plain,
            _ => 0,
        }
    }

    /// What an expression may do apart from its operands. A place counts as read, whatever it is there for.
    fn own(&self, expr: &Expr) -> Accesses {
        match (&expr.kind, stored(expr)) {
            (ExprKind::Call(id, _), _) => self.reach[id.0],
            (_, Some(place)) => self.kind(place, STORE),
            _ => self.kind(expr, LOAD),
        }
    }

    /// What an expression does, but for reading `except`.
    fn accesses(&self, expr: &Expr, except: Option<&Expr>) -> Accesses {
        let mut all = if except.is_some_and(|it| is_same(it, expr)) { 0 } else { self.own(expr) };
        let mut address = |place: &Expr| place.root().operands(|it| all |= self.accesses(it, except));
        match &expr.kind {
            ExprKind::SizeOf(..) => {}
            ExprKind::AddressOf(place) => address(place),
            ExprKind::Member(..) if expr.is_place() => address(expr),
            ExprKind::Assign(None, place, value) => {
                address(place);
                all |= self.accesses(value, except);
            }
            ExprKind::Statements(_) => expr.walk(&mut |it| all |= self.own(it)),
            _ => expr.operands(|it| all |= self.accesses(it, except)),
        }
        all
    }

    fn either(&mut self, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        let before = self.pending;
        yes(self);
        let after = std::mem::replace(&mut self.pending, before);
        no(self);
        self.pending |= after;
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        if matches!(stmt.kind, StmtKind::If(..) | StmtKind::Loop(_)) {
            let mut inside = 0;
            stmt.walk_exprs(&mut |expr| inside |= self.own(expr));
            // What only reads needs the lanes together once, before they part.
            if inside & STORES == 0 && conflict(self.pending, inside) && !stmt.any_expr(is_barrier) {
                self.pending = inside;
                self.left |= inside;
                if self.edits {
                    let all = vec![self.step().into(), stmt.take()];
                    *stmt = Expr::new(ExprKind::Statements(all), Type::VOID).into();
                }
                return;
            }
        }
        match &mut stmt.kind {
            StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => self.expr(expr),
            StmtKind::Declare(all) => all.iter_mut().flat_map(|it| &mut it.1).for_each(|it| self.expr(it)),
            StmtKind::Block(all) => all.iter_mut().for_each(|it| self.stmt(it)),
            // The preprocessor chooses between inline PTX and its translation, so the lanes meet before both.
            StmtKind::If(condition, ..) if condition.as_directive().is_some() => {
                let mut all = 0;
                stmt.walk_exprs(&mut |expr| all |= self.own(expr));
                if conflict(self.pending, all) {
                    self.pending = 0;
                    if self.edits {
                        *stmt = Stmt::block(vec![self.step().into(), stmt.take()]);
                    }
                }
                self.pending |= all;
            }
            StmtKind::If(condition, yes, no) => {
                self.expr(condition);
                self.either(|it| it.stmt(yes), |it| no.iter_mut().for_each(|no| it.stmt(no)));
            }
            StmtKind::Switch(value, body) => {
                self.expr(value);
                self.left |= self.pending;
                self.stmt(body);
                self.pending |= self.left;
            }
            StmtKind::Loop(_) => self.repeat(stmt),
            StmtKind::Break | StmtKind::Continue => self.left |= self.pending,
            StmtKind::Case(_) => self.pending |= self.left,
            StmtKind::Label(_) => self.pending = self.all,
            _ => {}
        }
    }

    fn repeat(&mut self, stmt: &mut Stmt) {
        let StmtKind::Loop(it) = &mut stmt.kind else { return };
        it.start.iter_mut().for_each(|start| self.stmt(start));
        let (edits, left) = (std::mem::take(&mut self.edits), std::mem::take(&mut self.left));
        let mut turn = |walk: &mut Self| {
            let (early, late) =
                if it.form == LoopForm::Do { (None, it.condition.as_mut()) } else { (it.condition.as_mut(), None) };
            early.into_iter().for_each(|test| walk.expr(test));
            let at_test = walk.pending;
            walk.stmt(&mut it.body);
            walk.pending |= walk.left;
            it.step.iter_mut().chain(late).for_each(|expr| walk.expr(expr));
            at_test
        };
        loop {
            let before = self.pending;
            turn(self);
            self.pending |= before;
            if self.pending == before {
                break;
            }
        }
        self.edits = edits;
        self.pending |= turn(self);
        self.left = left;
    }

    fn expr(&mut self, expr: &mut Expr) {
        if is_sync(expr) {
            expr.operands_mut(|it| self.expr(it));
            self.pending = 0;
            return;
        }
        let all = self.accesses(expr, None);
        match &mut expr.kind {
            ExprKind::Paren(_) | ExprKind::List(_) | ExprKind::Cast(..) | ExprKind::Binary(Binary::Comma, ..) => {
                return expr.operands_mut(|it| self.expr(it));
            }
            ExprKind::Binary(Binary::And | Binary::Or, first, second) if all & STORES != 0 => {
                self.expr(first);
                return self.either(|it| it.expr(second), |_| ());
            }
            ExprKind::Conditional(condition, yes, no) if all & STORES != 0 => {
                self.expr(condition);
                return self.either(|it| it.expr(yes), |it| it.expr(no));
            }
            ExprKind::Statements(inner) => return inner.iter_mut().for_each(|it| self.stmt(it)),
            _ => {}
        }
        let is_split = self.split(expr);
        if conflict(self.pending, if is_split { all & LOADS } else { all }) {
            self.pending = 0;
            if self.edits {
                *expr = self.step().then(expr.take());
            }
        }
        self.pending = if is_split { all & STORES } else { self.pending | all };
    }

    /// Lets all lanes compute an assignment's value before any stores it.
    fn split(&mut self, expr: &mut Expr) -> bool {
        let (store, is_permutation) = (self.own(expr), permutes(self.program, expr));
        let ExprKind::Assign(_, place, value) = &mut expr.kind else { return false };
        if store == 0 {
            return self.split(value);
        }
        let is_needed = is_permutation || conflict(store, self.accesses(value, Some(place)));
        if is_needed && self.edits {
            let loaded = self.function.temporary("loaded", &value.ty);
            **value = loaded.clone().assign(value.take()).then(self.step()).then(loaded);
        }
        is_needed
    }
}
