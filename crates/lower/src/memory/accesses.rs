//! Accesses that OpenCL spells differently, now that their spaces are known.
//!
//! - A vector's component has no address, and storing one rewrites the whole vector, which would lose another
//!   thread's store to its neighbour: `p[i].y = 1` becomes `((__global float *)&p[i])[1] = 1`.
//! - A base that shares bytes with other members is reached by its offset, and so is an object from its base.
//! - `(&v.x)[i]` reaches the members after `x`, which the compiler believes only if the address is cast.
//! - A struct that is not in private memory is copied before a call takes it: `f(p->v)` becomes `f((vec3)p->v)`.
//!   Otherwise NVIDIA's compiler passes its address from the wrong space, and may then never finish.
//! - Shared addresses have 32 bits under CUDA, so an unsigned index may step back from a pointer: `p[t - 1]` becomes
//!   `p[(int)(t - 1)]`.
//! - An atomic through a generic pointer asks at run time whether that points to local memory.

use clport_tree::{
    Binary, Builtin, Expr, ExprKind, Function, FunctionId, Name, Program, Space, Stmt, StmtKind, Type, Unary, Written,
};
use std::collections::HashMap;

pub fn run(program: &mut Program) {
    let mut dispatchers: HashMap<(String, Vec<Type>), FunctionId> = HashMap::new();
    program.edit_functions(|program, _, function| {
        function.rewrite_exprs(|function, expr| match &mut expr.kind {
            ExprKind::AddressOf(place) => {
                component(program, place, true);
                if place.span.is_none() && matches!(place.kind, ExprKind::Deref(_)) {
                    *expr = place.take().address();
                }
            }
            ExprKind::Assign(_, place, _) | ExprKind::Prefix(_, place) | ExprKind::Postfix(_, place) => {
                component(program, place, false)
            }
            ExprKind::Member(object, index) => {
                let Some(record) = object.ty.as_record().map(|id| &program[id]) else { return };
                if program.overlapped(record, *index).is_some() {
                    let offset = record.fields[*index].offset / 8;
                    let whole = function.place_for(object.take());
                    let space = space_of(program, &whole);
                    *expr = moved(address_in(whole, space), Binary::Add, offset, expr.ty.clone().pointer_in(space))
                        .dereference();
                }
            }
            ExprKind::Index(pointer, _) if matches!(&pointer.without_parens().kind, ExprKind::AddressOf(it) if matches!(it.kind, ExprKind::Member(..))) => {
                let ty = pointer.ty.clone();
                **pointer = Expr::new(ExprKind::Cast(Written::Explicit, Box::new(pointer.without_parens().clone())), ty);
            }
            ExprKind::Index(pointer, index) | ExprKind::Binary(Binary::Add, pointer, index) if may_step_back(pointer, index) => {
                **index = Expr::new(ExprKind::Cast(Written::Explicit, Box::new(index.take())), Type::INT);
            }
            // To C, pointers to arrays or pointers that differ in `const` have only `void *` in common.
            ExprKind::Conditional(_, yes, no) if expr.ty.is_pointer() && (expr.ty.target().is_array() || expr.ty.target().is_pointer()) => {
                [yes, no].into_iter().for_each(|arm| **arm = Expr::new(ExprKind::Cast(Written::Explicit, Box::new(arm.take())), expr.ty.clone()))
            }
            ExprKind::Container(base, index) => {
                let offset = expr.ty.target().as_record().map_or(0, |id| program[id].fields[*index].offset / 8);
                *expr = moved(base.take(), Binary::Sub, offset, expr.ty.clone());
            }
            ExprKind::Call(_, arguments) => arguments.iter_mut().for_each(|it| copy_if_remote(program, it)),
            ExprKind::Builtin(builtin) => match builtin.arguments.iter().find_map(|it| it.ty.space()) {
                Some(Space::Generic) if builtin.header.as_deref() == Some("heap.clh") => {
                    narrow(&mut builtin.arguments[0], Space::Global)
                }
                Some(Space::Generic) if !builtin.name.is_empty() => {
                    let key = (builtin.text.clone(), builtin.arguments.iter().map(|it| it.ty.unqualified()).collect());
                    let id =
                        *dispatchers.entry(key).or_insert_with(|| program.add_function(dispatcher(builtin, &expr.ty)));
                    expr.kind = ExprKind::Call(id, std::mem::take(&mut builtin.arguments));
                }
                Some(space) => builtin.text = builtin.text.replace("$space", &format!("{space:?}").to_lowercase()),
                None => {}
            },
            _ => {}
        });
    });
}

/// The space that a place is in.
pub fn space_of(program: &Program, place: &Expr) -> Space {
    match &place.root().kind {
        ExprKind::Deref(pointer) | ExprKind::Index(pointer, _) => {
            pointer.ty.space().filter(|it| *it != Space::Unknown).unwrap_or(Space::Private)
        }
        ExprKind::Global(id) => program[*id].storage.space(),
        ExprKind::Text(_) => Space::Constant,
        _ => Space::Private,
    }
}

fn may_step_back(pointer: &Expr, index: &Expr) -> bool {
    let is_negated = |it: &Expr| {
        matches!(it.kind, ExprKind::Binary(Binary::Sub, ..) | ExprKind::Unary(Unary::Minus | Unary::Complement, _))
    };
    pointer.ty.space() == Some(Space::Local)
        && !matches!(pointer.bare().kind, ExprKind::Decay(_))
        && index.ty.same_as(&Type::UINT)
        && index.any(is_negated)
}

fn copy_if_remote(program: &Program, argument: &mut Expr) {
    let is_struct = argument.ty.as_record().is_some_and(|id| program[id].vector.is_none());
    if is_struct && space_of(program, argument.bare()) != Space::Private {
        let ty = argument.ty.unqualified();
        *argument = Expr::new(ExprKind::Cast(Written::Explicit, Box::new(argument.take())), ty);
    }
}

fn component(program: &Program, place: &mut Expr, needs_address: bool) {
    let space = space_of(program, place);
    let is_vector = |ty: &Type| ty.as_record().is_some_and(|id| program[id].vector.is_some());
    match &mut place.kind {
        ExprKind::Paren(inner) => component(program, inner, needs_address),
        ExprKind::Member(vector, index) if (needs_address || space != Space::Private) && is_vector(&vector.ty) => {
            let whole = address_in(vector.take(), space);
            *place = whole.cast(place.ty.clone().pointer_in(space)).index(Expr::int(*index as u64));
        }
        _ => {}
    }
}

pub fn address_in(place: Expr, space: Space) -> Expr {
    Expr { ty: place.ty.clone().pointer_in(space), ..place.address() }
}

fn moved(pointer: Expr, op: Binary, bytes: u64, ty: Type) -> Expr {
    let byte = Type { constant: pointer.ty.target().constant, ..Type::CHAR }
        .pointer_in(pointer.ty.space().unwrap_or_default());
    if bytes == 0 { pointer } else { pointer.cast(byte).binary(op, Expr::int(bytes)) }.cast(ty)
}

fn narrow(pointer: &mut Expr, space: Space) {
    let text = if space == Space::Local { "CLPORT_TO_LOCAL" } else { "CLPORT_TO_GLOBAL" };
    let ty = pointer.ty.target().clone().pointer_in(space);
    *pointer = Expr::builtin(Some("generic.clh"), text, vec![pointer.take()], Type::VOID.pointer_in(space)).cast(ty);
}

fn dispatcher(builtin: &Builtin, result: &Type) -> Function {
    let mut function = Function::new(Name::new(format!("{}_generic", builtin.name)), result.clone());
    let name = |it: &Expr| if it.ty.is_pointer() { "address" } else { "value" };
    let parameters: Vec<Expr> =
        builtin.arguments.iter().map(|it| function.add_parameter(name(it), it.ty.unqualified())).collect();
    let at = parameters.iter().position(|it| it.ty.is_pointer()).unwrap_or(0);
    let arm = |space| {
        let mut arguments = parameters.clone();
        narrow(&mut arguments[at], space);
        let text = builtin.text.replace("$space", &format!("{space:?}").to_lowercase());
        Expr::builtin(builtin.header.as_deref(), text, arguments, result.clone())
    };
    let is_local = Expr::builtin(Some("generic.clh"), "CLPORT_IS_LOCAL", vec![parameters[at].clone()], Type::BOOL);
    let value = is_local.choose(arm(Space::Local), arm(Space::Global));
    function.body.statements().push(Stmt::new(StmtKind::Return(Some(value))));
    function
}
