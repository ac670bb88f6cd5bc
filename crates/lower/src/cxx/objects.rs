//! Makes the building of objects explicit: constructor calls, temporaries, and results that must not be copied.
//!
//! ```text
//! Guard g(log, make(2).id);     =>     Guard g;
//!                                      make(2, &temporary);
//!                                      Guard_init(&g, log, temporary.id);
//!                                      Item_destroy(&temporary);
//!                                      defer Guard_destroy(&g);
//! ```

use super::constructors::{Forms, is_pinned};
use super::heap::{count_down, count_up};
use super::{copy_bytes, once, start_of, support};
use clport_tree::{Binary, Expr, ExprKind, Function, List, LocalId, PartMut, Program, Stmt, StmtKind, Type};
use std::mem::take;

struct Builder<'a> {
    program: &'a Program,
    forms: &'a Forms,
    /// For each record, whether a derived class may keep members in its tail padding.
    crowded: &'a [bool],
    function: &'a mut Function,
    /// The place of a result that the caller provides.
    result: Option<Expr>,
    full: FullExpression,
    /// The destructions that wait for the end of the block.
    prolonged: Vec<Expr>,
}

#[derive(Default)]
struct FullExpression {
    /// What must be done first, and what is undone last, in the order of building.
    before: Vec<Expr>,
    after: Vec<Expr>,
    /// Whether the operand at hand may be skipped, so that only a flag can tell if its temporaries live.
    is_conditional: bool,
}

pub fn run(program: &mut Program) {
    let forms = Forms::choose(program);
    let mut crowded = vec![false; program.records.len()];
    for record in &program.records {
        for (at, field) in record.fields.iter().enumerate() {
            field.ty.as_record().into_iter().for_each(|id| crowded[id.0] |= program.overlapped(record, at).is_some());
        }
    }
    let results: Vec<Option<Expr>> = program
        .function_ids()
        .map(|id| {
            let ty = program[id].result.unqualified();
            is_pinned(program, &ty).then(|| {
                program[id].result = Type::VOID;
                program[id].add_parameter("result", ty.pointer())
            })
        })
        .collect();
    program.edit_functions(|program, id, function| {
        let result = results[id.0].clone();
        let mut body = function.body.take();
        if let Some(pointer) = &result {
            body.rewrite_exprs(&mut |expr| {
                if matches!(expr.kind, ExprKind::Local(id) if function[id].is_result) {
                    *expr = pointer.clone().at(expr.span).dereference();
                }
            });
        }
        let (forms, crowded) = (&forms, &crowded[..]);
        let (full, prolonged, result) = (FullExpression::default(), Vec::new(), result.map(Expr::dereference));
        let mut builder = Builder { program, forms, crowded, function, result, full, prolonged };
        builder.nested(&mut body);
        function.body = body;
        // From here on the mark says which destructions a `return` skips.
        function.locals.iter_mut().for_each(|local| local.is_result = false);
        results[id.0].iter().flat_map(Expr::as_local).for_each(|id| function[id].is_result = true);
    });
}

impl Builder<'_> {
    fn nested(&mut self, stmt: &mut Stmt) {
        match &mut stmt.kind {
            StmtKind::Block(all) => *all = take(all).into_iter().flat_map(|inner| self.stmt(inner)).collect(),
            _ => *stmt = Stmt::group(self.stmt(stmt.take())),
        }
    }

    fn stmt(&mut self, mut stmt: Stmt) -> Vec<Stmt> {
        match &mut stmt.kind {
            StmtKind::Block(_) => self.nested(&mut stmt),
            StmtKind::Expr(expr) | StmtKind::Defer(expr) => *expr = self.effect(|it| it.lowered(expr.take())),
            StmtKind::Declare(declarators) => {
                let mut all: Vec<Stmt> = Vec::new();
                for (id, value) in take(declarators) {
                    for next in self.declare(id, value) {
                        match (all.last_mut().map(|last| &mut last.kind), next.kind) {
                            (Some(StmtKind::Declare(earlier)), StmtKind::Declare(later)) => earlier.extend(later),
                            (_, kind) => all.push(Stmt::new(kind).at(stmt.span.filter(|_| all.is_empty()))),
                        }
                    }
                }
                return all;
            }
            StmtKind::Return(value) if self.result.is_some() => {
                let pair = self.result.clone().zip(value.take());
                let is_built =
                    |(place, value): &(Expr, Expr)| place.clone().address().kind == value.clone().address().kind;
                let building =
                    pair.filter(|pair| !is_built(pair)).map(|(place, value)| self.effect(|it| it.build(place, value)));
                return building.map(Stmt::from).into_iter().chain([stmt]).collect();
            }
            StmtKind::Loop(it) => {
                let mut first = it.start.take().map_or_else(Vec::new, |start| self.stmt(start));
                it.condition.iter_mut().chain(&mut it.step).for_each(|expr| self.full_value(expr));
                self.nested(&mut it.body);
                if first.len() > 1 {
                    first.push(stmt);
                    return vec![Stmt::block(first)];
                }
                it.start = first.pop();
            }
            _ => stmt.parts_mut(|part| match part {
                PartMut::Stmt(inner) => self.nested(inner),
                PartMut::Expr(expr) => self.full_value(expr),
            }),
        }
        vec![stmt]
    }

    fn declare(&mut self, id: LocalId, value: Option<Expr>) -> Vec<Stmt> {
        let in_result = self.result.clone().filter(|_| self.function[id].is_result);
        let value = value.filter(|value| value.kind != ExprKind::Indeterminate);
        let outer = take(&mut self.prolonged);
        let mut all = Vec::new();
        match value {
            Some(value) if in_result.is_some() || self.forms.needs_place(self.program, &value) => {
                self.function[id].ty.element_mut().constant = false;
                all.extend(in_result.is_none().then(|| Stmt::declare(id, None)));
                let place = in_result.clone().unwrap_or_else(|| self.function.local(id));
                all.push(self.effect(|it| it.build(place, value)).into());
            }
            Some(value) => {
                let (before, value, after) = self.enclosed(|it| it.initializer(value));
                all.extend((!before.is_nothing()).then(|| before.into()));
                all.push(Stmt::declare(id, Some(value)));
                all.extend((!after.is_nothing()).then(|| after.into()));
            }
            None => all.extend(in_result.is_none().then(|| Stmt::declare(id, None))),
        }
        let mut endings = std::mem::replace(&mut self.prolonged, outer);
        endings.push(self.destroy(in_result.unwrap_or_else(|| self.function.local(id))));
        all.extend(endings.into_iter().filter(|it| !it.is_nothing()).map(|it| Stmt::new(StmtKind::Defer(it))));
        all
    }

    /// Lowers a full expression, and gives it between what must precede and follow it.
    fn enclosed(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> (Expr, Expr, Expr) {
        let outer = take(&mut self.full);
        let value = lower(self);
        let full = std::mem::replace(&mut self.full, outer);
        (Expr::sequence(full.before), value, Expr::sequence(full.after.into_iter().rev()))
    }

    fn effect(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let (before, value, after) = self.enclosed(lower);
        if before.is_nothing() && after.is_nothing() { value } else { Expr::sequence([before, value, after]) }
    }

    fn full_value(&mut self, expr: &mut Expr) {
        let (before, value, after) = self.enclosed(|it| it.lowered(expr.take()));
        *expr = if after.is_nothing() {
            before.then(value)
        } else if value.ty.is_void() {
            Expr::sequence([before, value, after])
        } else {
            let kept = self.function.temporary("value", &value.ty);
            Expr::sequence([before, kept.clone().assign(value), after]).then(kept)
        };
    }

    fn conditionally<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.full.is_conditional, true);
        let result = lower(self);
        self.full.is_conditional = outer;
        result
    }

    fn lowered(&mut self, mut expr: Expr) -> Expr {
        self.value(&mut expr);
        expr
    }

    /// Lowers a value that needs no place and initialises something, so that it is no temporary itself.
    fn initializer(&mut self, mut value: Expr) -> Expr {
        match &mut value.kind {
            ExprKind::List(list) => list.items.iter_mut().for_each(|item| *item = self.initializer(item.take())),
            ExprKind::Paren(inner) if value.ty.is_aggregate() => return self.initializer(inner.take()),
            ExprKind::Conditional(condition, yes, no) if value.ty.is_aggregate() => {
                self.value(condition);
                self.conditionally(|it| [yes, no].into_iter().for_each(|arm| **arm = it.initializer(arm.take())));
            }
            ExprKind::Zero | ExprKind::Indeterminate => value.kind = ExprKind::Zero,
            _ => self.value(&mut value),
        }
        value
    }

    /// Lowers an expression of which only the value matters.
    fn value(&mut self, expr: &mut Expr) {
        let is_new = matches!(expr.kind, ExprKind::Construct(..) | ExprKind::Call(..) | ExprKind::List(_));
        if is_new && (is_pinned(self.program, &expr.ty) || self.forms.needs_place(self.program, expr)) {
            return *expr = self.materialize(expr.take(), false);
        }
        match &mut expr.kind {
            ExprKind::Temporary(value, _) if is_pinned(self.program, &expr.ty) || expr.ty.is_array() => {
                *expr = self.materialize(value.take(), false)
            }
            ExprKind::Temporary(value, _) => *expr = self.lowered(value.take()),
            ExprKind::Indeterminate => expr.kind = ExprKind::Zero,
            ExprKind::Construct(id, arguments, _) => {
                arguments.iter_mut().for_each(|argument| self.value(argument));
                expr.kind = ExprKind::Call(*id, take(arguments));
            }
            ExprKind::List(_) => *expr = self.initializer(expr.take()),
            ExprKind::Initialize(place, value) => {
                self.place(place);
                *expr = self.build(place.take(), value.take());
            }
            ExprKind::Destroy(place) => {
                let pointer = self.lowered(place.take().address());
                let (step, pointer) = once(self.function, "object", pointer);
                *expr = step.then(self.destroy(pointer.dereference()));
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.place(place),
            ExprKind::Prefix(_, place) | ExprKind::Postfix(_, place) => self.place(place),
            ExprKind::Assign(op, place, value) => {
                self.value(value);
                self.place(place);
                if op.is_none() && self.is_crowded(place) {
                    let (step, pointer) = once(self.function, "object", place.take().address());
                    let stored = self.store(pointer.clone().dereference(), value.take());
                    *expr = step.then(stored).then(pointer.dereference());
                }
            }
            ExprKind::Conditional(condition, yes, no) => {
                self.value(condition);
                self.conditionally(|it| [yes, no].into_iter().for_each(|arm| it.value(arm)));
            }
            ExprKind::Binary(Binary::And | Binary::Or, first, second) => {
                self.value(first);
                self.conditionally(|it| it.value(second));
            }
            ExprKind::Statements(all) => {
                let last = all.pop_if(|_| !expr.ty.is_void());
                *all = take(all).into_iter().flat_map(|stmt| self.stmt(stmt)).collect();
                if let Some(Stmt { kind: StmtKind::Expr(mut value), span }) = last {
                    self.full_value(&mut value);
                    all.push(Stmt::from(value).at(span));
                }
            }
            ExprKind::Builtin(builtin) if builtin.text == "@bit_cast" => {
                let source = self.lowered(builtin.arguments.remove(0)).dereference();
                let copy = self.function.temporary("bits", &expr.ty);
                *expr = copy_bytes(self.program, self.function, copy.clone(), source, self.program.size_of(&expr.ty))
                    .then(copy);
            }
            _ => expr.operands_mut(|operand| self.value(operand)),
        }
    }

    /// Lowers an expression whose address matters.
    fn place(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Temporary(value, is_prolonged) => *expr = self.materialize(value.take(), *is_prolonged),
            ExprKind::Paren(inner) | ExprKind::Member(inner, _) => self.place(inner),
            ExprKind::Binary(Binary::Comma, first, second) => {
                self.value(first);
                self.place(second);
            }
            ExprKind::Conditional(condition, yes, no) => {
                self.value(condition);
                self.conditionally(|it| [yes, no].into_iter().for_each(|arm| it.place(arm)));
            }
            ExprKind::List(_) | ExprKind::Construct(..) | ExprKind::Call(..) | ExprKind::Zero => {
                *expr = self.materialize(expr.take(), false)
            }
            _ => self.value(expr),
        }
    }

    /// A place that holds the value until the end of the full expression, or of the block.
    fn materialize(&mut self, value: Expr, is_prolonged: bool) -> Expr {
        let place = self.function.temporary("temporary", &value.ty);
        let mut building = self.build(place.clone(), value);
        let mut ending = self.destroy(place.clone());
        if self.full.is_conditional && !ending.is_nothing() {
            let lives = self.function.temporary("lives", &Type::BOOL);
            self.full.before.push(lives.clone().assign(Expr::integer(0, Type::BOOL)));
            building = building.then(lives.clone().assign(Expr::integer(1, Type::BOOL)));
            ending = lives.guard(ending);
        }
        if is_prolonged { &mut self.prolonged } else { &mut self.full.after }.push(ending);
        building.then(place)
    }

    fn destroy(&mut self, place: Expr) -> Expr {
        let destructor = place.ty.element().as_record().and_then(|id| self.program[id].destructor);
        match (destructor, place.ty.length()) {
            (None, _) => Expr::nothing(),
            (Some(_), Some(length)) => {
                let rank = place.ty.rank();
                let at = Expr::new(ExprKind::Position(rank), Type::INT);
                let each = self.destroy(place.index(at));
                count_down(self.function, Expr::int(length), |at| at_position(each, rank, &at))
            }
            (Some(id), None) => {
                let pointer = place.ty.unqualified().pointer();
                self.program.call(id, vec![place.address().convert(pointer)])
            }
        }
    }

    /// Whether storing the whole of this object could overwrite a neighbour.
    fn is_crowded(&self, place: &Expr) -> bool {
        let is_whole =
            matches!(place.without_parens().kind, ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Index(..));
        !is_whole && place.ty.as_record().is_some_and(|id| self.crowded[id.0])
    }

    /// Stores a lowered value in a place that may be named twice.
    fn store(&mut self, place: Expr, value: Expr) -> Expr {
        let size = match place.ty.as_record() {
            Some(id) if self.is_crowded(&place) => self.program[id].data_size,
            _ if place.ty.is_array() => self.program.size_of(&place.ty),
            _ => return place.assign(value),
        };
        if size == 0 {
            value.then(Expr::nothing())
        } else if value.is_zero() {
            support(self.program, "zero_bytes", vec![start_of(place), Expr::integer(size, Type::ULONG)])
        } else {
            copy_bytes(self.program, self.function, place, value, size)
        }
    }

    /// Builds a value in a lowered place that may be named twice.
    fn build(&mut self, mut place: Expr, mut value: Expr) -> Expr {
        place.ty.element_mut().constant = false;
        let is_simple = !self.forms.needs_place(self.program, &value);
        match &mut value.kind {
            ExprKind::Indeterminate => Expr::nothing(),
            // Element by element reads better than a copy, and is what the optimiser would make of one.
            ExprKind::List(list)
                if !is_simple || place.ty.length().is_some_and(|it| it <= 16 && it == list.items.len() as u64) =>
            {
                let list = List { items: take(&mut list.items), rest: list.rest.take(), ..*list };
                self.build_list(place, list)
            }
            _ if is_simple => {
                let value = self.initializer(value);
                self.store(place, value)
            }
            ExprKind::Paren(inner) => self.build(place, inner.take()),
            ExprKind::Binary(_, first, second) => self.lowered(first.take()).then(self.build(place, second.take())),
            ExprKind::Conditional(condition, yes, no) => {
                self.value(condition);
                let arms =
                    [yes, no].map(|arm| self.conditionally(|it| it.build(place.clone(), arm.take()).cast(Type::VOID)));
                let [yes, no] = arms;
                condition.take().choose(yes, no)
            }
            ExprKind::Construct(id, arguments, is_zeroed) => {
                let zeroing =
                    if *is_zeroed { self.store(place.clone(), Expr::zero(value.ty.clone())) } else { Expr::nothing() };
                let rest: Vec<Expr> = take(arguments).into_iter().map(|it| self.lowered(it)).collect();
                zeroing.then(self.program.call(*id, std::iter::once(place.address()).chain(rest).collect()))
            }
            ExprKind::Call(id, arguments) => {
                let all: Vec<Expr> = take(arguments).into_iter().map(|it| self.lowered(it)).collect();
                self.program.call(*id, all.into_iter().chain([place.address()]).collect()).at(value.span)
            }
            ExprKind::Each(each) => self.build_rest(place, 0, each.take()),
            _ => {
                let value = self.lowered(value);
                self.store(place, value)
            }
        }
    }

    fn build_list(&mut self, place: Expr, list: List) -> Expr {
        let given = list.items.len() as u64;
        let leaves_gaps = match place.ty.as_record() {
            Some(id) => self.program[id].is_union || !super::is_listable(self.program, &place.ty),
            None => list.rest.is_none() && place.ty.length() != Some(given),
        };
        let mut steps = Vec::from_iter(leaves_gaps.then(|| self.store(place.clone(), Expr::zero(place.ty.clone()))));
        for (at, mut item) in list.items.into_iter().enumerate() {
            if list.names_itself {
                aim(&mut item, &place);
            }
            let part = match place.ty.is_array() {
                true => place.clone().index(Expr::int(at as u64)),
                false => self.program.member(place.clone(), list.first + at),
            };
            steps.push(self.build(part, item));
        }
        steps.extend(list.rest.map(|rest| self.build_rest(place, given, *rest)));
        Expr::sequence(steps)
    }

    /// Builds the elements of an array from `first` on.
    fn build_rest(&mut self, array: Expr, first: u64, value: Expr) -> Expr {
        let rank = array.ty.rank();
        let length = Expr::int(array.ty.length().unwrap_or(0));
        let element = array.index(Expr::new(ExprKind::Position(rank), Type::INT));
        let each = self.effect(|it| it.build(element, value));
        count_up(self.function, first, length, |at| at_position(each, rank, &at))
    }
}

fn at_position(mut expr: Expr, rank: usize, at: &Expr) -> Expr {
    expr.rewrite(&mut |part| {
        if part.kind == ExprKind::Position(rank) {
            *part = at.clone();
        }
    });
    expr
}

/// Names the aggregate in one of its own items.
fn aim(item: &mut Expr, place: &Expr) {
    match &item.kind {
        ExprKind::Target if item.ty.same_as(&place.ty) => *item = place.clone(),
        _ => item.operands_mut(|operand| aim(operand, place)),
    }
}
