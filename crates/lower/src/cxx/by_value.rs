//! Passes small objects by value where no one can tell it from passing a `const` reference, so that temporaries
//! need no names.
//!
//! ```text
//! float dot(const vec3 &a, const vec3 &b)     =>     float dot(vec3 a, vec3 b)
//! ```
//!
//! That holds for a function that changes nothing outside itself and lets no address out.

use clport_tree::{Expr, ExprKind, Function, FunctionId, Program, Role, Type};
use std::collections::HashSet;

/// The largest object that is worth copying, in bytes.
const SMALL: u64 = 64;

pub fn run(program: &mut Program) {
    let mut tame = vec![false; program.functions.len()];
    let all: Vec<FunctionId> = program.function_ids().collect();
    for id in program.callees_first(&all) {
        tame[id.0] = is_tame(program, &program[id], &tame);
        let function = &program[id];
        let first = usize::from(function.role == Role::Constructor);
        let may_write = |ty: &Type| ty.is_reference() && !ty.target().element().constant;
        program[id].is_quiet =
            tame[id.0] && !function.parameters[first..].iter().any(|id| may_write(&function[*id].ty));
    }
    let indirect = super::overriders(program);
    let mut chosen = HashSet::new();
    for function in &program.functions {
        function.body.walk_exprs(&mut |expr| {
            let (id, arguments, first) = match &expr.kind {
                ExprKind::Call(id, arguments) => (*id, arguments, 0),
                ExprKind::Construct(id, arguments, _) => (*id, arguments, 1),
                _ => return,
            };
            let lends_temporary = |argument: &Expr| {
                matches!(&argument.kind, ExprKind::Bind(it) if matches!(it.root().kind, ExprKind::Temporary(..)))
            };
            if !indirect.contains(&id) && arguments.iter().any(lends_temporary) {
                chosen.extend(copyable(program, &program[id], first).into_iter().map(|position| (id, position)));
            }
        });
    }
    program.edit_functions(|_, id, function| {
        for (position, parameter) in function.parameters.clone().into_iter().enumerate() {
            if chosen.contains(&(id, position)) {
                let ty = function[parameter].ty.target().unqualified();
                function.body.rewrite_exprs(&mut |expr| {
                    if expr.kind == ExprKind::Local(parameter) {
                        expr.ty = ty.clone();
                    }
                });
                function[parameter].ty = ty;
            }
        }
        function.body.rewrite_exprs(&mut |expr| {
            let first = usize::from(matches!(expr.kind, ExprKind::Construct(..)));
            let (ExprKind::Call(callee, arguments) | ExprKind::Construct(callee, arguments, _)) = &mut expr.kind else {
                return;
            };
            for (position, argument) in (first..).zip(arguments) {
                if let ExprKind::Bind(place) = &mut argument.kind
                    && chosen.contains(&(*callee, position))
                {
                    *argument = place.take();
                }
            }
        });
    });
    // A copy is taken before the later arguments are evaluated, and a reference would see what they change.
    program.edit_functions(|program, _, function| {
        function.rewrite_exprs(|function, call| delay_copies(program, function, call, &chosen))
    });
}

/// The positions of the parameters that may be passed by value, of those from `first` on.
fn copyable(program: &Program, function: &Function, first: usize) -> Vec<usize> {
    let ty = |position: usize| &function[function.parameters[position]].ty;
    let positions = first..function.parameters.len();
    let leaks =
        program.holds_pointer(if function.role == Role::Constructor { ty(0).target() } else { &function.result });
    let is_small = |&at: &usize| {
        let target = ty(at).target();
        let is_plain = target.as_record().is_none_or(|id| !program[id].pinned && !program[id].opaque);
        ty(at).is_reference() && is_plain && !target.is_array() && !target.volatile && program.size_of(target) <= SMALL
    };
    if !function.is_quiet || leaks || function.address.is_some() {
        Vec::new()
    } else {
        positions.filter(is_small).collect()
    }
}

/// Evaluates the arguments first and copies afterwards, where an argument has effects that a copy could miss.
fn delay_copies(program: &Program, function: &mut Function, call: &mut Expr, chosen: &HashSet<(FunctionId, usize)>) {
    let first = usize::from(matches!(call.kind, ExprKind::Construct(..)));
    let (ExprKind::Call(callee, arguments) | ExprKind::Construct(callee, arguments, _)) = &mut call.kind else {
        return;
    };
    let may_write = |argument: &Expr| {
        argument.any(|it| match &it.kind {
            ExprKind::Call(id, _) | ExprKind::Construct(id, ..) => !program[*id].is_quiet,
            ExprKind::Assign(..) | ExprKind::Prefix(..) | ExprKind::Postfix(..) => true,
            ExprKind::CallPointer(..) | ExprKind::CallVirtual(..) | ExprKind::Statements(_) => true,
            ExprKind::Builtin(builtin) => builtin.has_effects(&it.ty),
            _ => false,
        })
    };
    let is_lent = |at: usize| {
        chosen.contains(&(*callee, first + at)) && !matches!(arguments[at].root().kind, ExprKind::Temporary(..))
    };
    let Some(last) = arguments.iter().rposition(may_write) else { return };
    let lent: Vec<bool> = (0..=last).map(is_lent).collect();
    if !lent[..last].contains(&true) {
        return;
    }
    let mut steps = Vec::new();
    for (argument, is_lent) in arguments.iter_mut().zip(lent) {
        let value = argument.take();
        if is_lent && matches!(value.kind, ExprKind::Local(_)) {
            *argument = value;
            continue;
        }
        let (is_bound, value) = match value.kind {
            ExprKind::Bind(place) => (true, address(*place)),
            _ => (false, if is_lent { address(value) } else { value }),
        };
        let kept = function.temporary("argument", object_type(&value));
        steps.push(kept.clone().assign(value));
        *argument = if is_lent && !is_bound { kept.dereference() } else { kept };
    }
    *call = Expr::sequence(steps).then(call.take());
}

/// The address of a place, which may still be named by a reference.
fn address(place: Expr) -> Expr {
    let ty = object_type(&place).clone().pointer();
    Expr::new(ExprKind::AddressOf(Box::new(place)), ty)
}

/// The type of what an expression names, which for a reference is its target's.
fn object_type(expr: &Expr) -> &Type {
    if expr.ty.is_reference() { expr.ty.target() } else { &expr.ty }
}

/// Whether a function writes only to its own variables and through its references, and takes no address.
fn is_tame(program: &Program, function: &Function, tame: &[bool]) -> bool {
    fn is_own(place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Local(_) | ExprKind::Temporary(..) => true,
            ExprKind::Paren(inner) | ExprKind::Decay(inner) => is_own(inner),
            ExprKind::Member(inner, _) => !place.ty.is_reference() && is_own(inner),
            ExprKind::Index(array, _) => matches!(array.kind, ExprKind::Decay(_)) && is_own(array),
            // A tame function that returns a reference to something it may change was given that by its caller.
            ExprKind::Call(..) => true,
            _ => false,
        }
    }
    let is_wild = |expr: &Expr| match &expr.kind {
        // Its destructor may run here, unseen.
        _ if expr.ty.element().as_record().is_some_and(|id| program[id].destructor.is_some()) => true,
        ExprKind::Assign(_, place, _) | ExprKind::Prefix(_, place) | ExprKind::Postfix(_, place) => !is_own(place),
        ExprKind::Bind(place) => !expr.ty.target().element().constant && !is_own(place),
        ExprKind::Call(id, _) | ExprKind::Construct(id, ..) => !tame[id.0],
        ExprKind::Builtin(builtin) => builtin.has_effects(&expr.ty),
        ExprKind::AddressOf(_) | ExprKind::CallPointer(..) | ExprKind::CallVirtual(..) => true,
        ExprKind::New(_) | ExprKind::Delete(..) | ExprKind::Destroy(_) => true,
        _ => expr.ty.volatile,
    };
    !function.undefined && !function.body.any_expr(is_wild)
}
