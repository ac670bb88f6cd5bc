//! `new` and `delete` become an allocation and the calls that start or end the objects' lives.
//!
//! ```text
//! head = new Cell{1, head};     =>     Cell *made = operator_new(sizeof(Cell));
//!                                      if (made) *made = (Cell){1, head};
//!                                      head = made;
//! ```
//!
//! An array whose elements have destructors keeps its length in the 16 bytes before them.

use super::{once, support};
use clport_tree::{Binary, Expr, ExprKind, Function, FunctionId, New, Program, Step, Stmt, Type};

const HEADER: u64 = 16;

pub fn run(program: &mut Program) {
    program.edit_functions(|program, _, function| {
        function.rewrite_exprs(|function, expr| {
            *expr = match expr.take() {
                Expr { kind: ExprKind::New(new), ty, .. } => create(program, function, *new, ty),
                Expr { kind: ExprKind::Delete(pointer, free, is_array), .. } => {
                    delete(program, function, *pointer, free, is_array)
                }
                other => other,
            }
        })
    });
}

fn has_destructor(program: &Program, ty: &Type) -> bool {
    ty.element().as_record().is_some_and(|id| program[id].destructor.is_some())
}

fn size(program: &Program, ty: &Type) -> Expr {
    Expr::new(ExprKind::SizeOf(program.size_of(ty), ty.unqualified(), None), Type::ULONG)
}

fn initialize(place: Expr, value: Expr) -> Expr {
    Expr::new(ExprKind::Initialize(Box::new(place), Box::new(value)), Type::VOID)
}

/// The word that holds an array's length.
fn length_of(elements: Expr) -> Expr {
    elements.cast(Type::ULONG.pointer()).index(Expr::integer(u64::MAX, Type::INT))
}

fn create(program: &Program, function: &mut Function, new: New, ty: Type) -> Expr {
    let element = ty.target().unqualified();
    let made = function.temporary("made", &element.clone().pointer());
    let count = new.count.map(|count| (function.temporary("count", &Type::ULONG), count));
    let has_header = count.is_some() && new.allocator.is_some() && has_destructor(program, &element);
    let (mut steps, mut building, mut bytes) = (Vec::new(), Vec::new(), size(program, &element));
    if let Some((count, value)) = count.clone() {
        steps.push(count.clone().assign(value));
        bytes = count.binary(Binary::Mul, bytes);
    }
    let total = if has_header { bytes.clone().binary(Binary::Add, Expr::int(HEADER)) } else { bytes.clone() };
    let memory = match new.allocator {
        Some(id) => program.call(id, std::iter::once(total).chain(new.placement).collect()),
        None => new.placement.into_iter().next().unwrap_or_else(Expr::nothing),
    };
    steps.push(made.clone().assign(memory.cast(made.ty.clone())));
    match (count, new.value) {
        (Some((count, _)), value) => {
            if has_header {
                let elements = made.clone().cast(Type::CHAR.pointer()).binary(Binary::Add, Expr::int(HEADER));
                building.push(made.clone().assign(elements.cast(made.ty.clone())));
                building.push(length_of(made.clone()).assign(count.clone()));
            }
            let zero = support(program, "zero_bytes", vec![made.clone(), bytes]);
            let (items, rest) = match value.map(|value| value.kind) {
                Some(ExprKind::List(list)) => (list.items, list.rest.map(|rest| *rest).or(Some(Expr::zero(element)))),
                Some(ExprKind::Each(each)) => (Vec::new(), Some(*each)),
                Some(ExprKind::Zero) => (Vec::new(), Some(Expr::zero(element))),
                Some(ExprKind::Text(text)) => {
                    (text.chars().map(|it| Expr::int(it as u64)).collect(), Some(Expr::zero(element)))
                }
                _ => (Vec::new(), None),
            };
            let rest = rest.filter(|rest| rest.kind != ExprKind::Indeterminate);
            building.extend(rest.as_ref().is_some_and(Expr::is_zero).then_some(zero));
            let first = items.len() as u64;
            building.extend((0..).zip(items).map(|(at, item)| initialize(made.clone().index(Expr::int(at)), item)));
            if let Some(rest) = rest.filter(|rest| !rest.is_zero()) {
                building.push(count_up(function, first, count, |at| initialize(made.clone().index(at), rest)));
            }
        }
        (None, Some(value)) if value.kind != ExprKind::Indeterminate => {
            building.push(initialize(made.clone().dereference(), value))
        }
        (None, _) => {}
    }
    let building = Expr::sequence(building);
    steps.push(if new.allocator.is_some() && !building.is_nothing() { made.clone().guard(building) } else { building });
    Expr::sequence(steps).then(made)
}

/// A loop over `first..end` as an expression.
pub fn count_up(function: &mut Function, first: u64, end: Expr, body: impl FnOnce(Expr) -> Expr) -> Expr {
    let id = function.add_local("i", end.ty.unqualified());
    let at = function.local(id);
    let start = Stmt::declare(id, Some(Expr::int(first)));
    let (condition, step) = (at.clone().binary(Binary::Lt, end), at.clone().step(Step::Up));
    Expr::new(
        ExprKind::Statements(vec![Stmt::repeat(Some(start), Some(condition), Some(step), body(at).into())]),
        Type::VOID,
    )
}

/// A loop from `end - 1` down to 0 as an expression.
pub fn count_down(function: &mut Function, end: Expr, body: impl FnOnce(Expr) -> Expr) -> Expr {
    let id = function.add_local("i", end.ty.unqualified());
    let at = function.local(id);
    let condition = at.clone().step(Step::Down).binary(Binary::Gt, Expr::int(0));
    let repeat = Stmt::repeat(Some(Stmt::declare(id, Some(end))), Some(condition), None, body(at).into());
    Expr::new(ExprKind::Statements(vec![repeat]), Type::VOID)
}

/// A call of a deallocation function, with the size if it takes one.
pub fn release(program: &Program, free: FunctionId, pointer: Expr, size: Expr) -> Expr {
    let mut arguments = vec![pointer.cast(Type::VOID.pointer()), size];
    arguments.truncate(program[free].parameters.len());
    program.call(free, arguments)
}

fn delete(program: &Program, function: &mut Function, pointer: Expr, free: FunctionId, is_array: bool) -> Expr {
    let element = pointer.ty.target().clone();
    if !has_destructor(program, &element) {
        return release(program, free, pointer, size(program, &element));
    }
    // A destructor may change what a pure expression reads, so only a plain variable stands for itself.
    let (step, pointer) = if pointer.as_local().is_some() {
        once(function, "doomed", pointer)
    } else {
        let kept = function.temporary("doomed", &pointer.ty);
        (kept.clone().assign(pointer), kept)
    };
    let destroy = |place: Expr| Expr::new(ExprKind::Destroy(Box::new(place)), Type::VOID);
    let (ending, start) = if is_array {
        let ending = count_down(function, length_of(pointer.clone()), |at| destroy(pointer.clone().index(at)));
        (ending, pointer.clone().cast(Type::CHAR.pointer()).binary(Binary::Sub, Expr::int(HEADER)))
    } else {
        (destroy(pointer.clone().dereference()), pointer.clone())
    };
    step.then(pointer.guard(ending.then(release(program, free, start, size(program, &element)))))
}
