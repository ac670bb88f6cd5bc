//! Finds where lanes exchange values through shared memory that is not `volatile`, with no barrier between. CUDA does
//! not promise that this works, but on NVIDIA's GPUs it does, so programs have it. [`super::lockstep`] makes it work.
//!
//! Most unordered accesses are to elements that no other lane touches, and ordering them all would be slow. So only
//! three signs count: the body of a kernel with no barrier at all, a fence for the block, and a permutation in one
//! assignment.

use super::lockstep::{is_same, space_of, stored};
use super::meetings::reaches_sync;
use clport_tree::{Expr, ExprKind, FunctionId, Program, Space};

fn is_shared(program: &Program, place: &Expr) -> bool {
    space_of(program, place) == Some(Space::Local)
}

/// For each function, whether all its accesses to shared memory must keep their order.
pub fn unmarked(program: &Program) -> Vec<bool> {
    let is_fence = |it: &Expr| matches!(&it.kind, ExprKind::Builtin(it) if it.name == "__threadfence_block");
    let mut found = Vec::from_iter(program.functions.iter().map(|it| it.body.any_expr(is_fence)));
    for kernel in program.kernels() {
        found[kernel.0] |= !reaches_sync(program, kernel) && stores_and_looks_elsewhere(program, kernel);
    }
    found
}

/// Whether a store to shared memory and another access may be to one array, and are not spelled alike.
fn stores_and_looks_elsewhere(program: &Program, kernel: FunctionId) -> bool {
    let (mut stores, mut all) = (Vec::new(), Vec::new());
    program[kernel].body.walk_exprs(&mut |expr| {
        stores.extend(stored(expr).filter(|it| is_shared(program, it)).map(|it| element(it).clone()));
        if is_shared(program, expr) {
            all.push(element(expr).clone());
        }
    });
    let differs = |access: &Expr| {
        let is_apart = |store: &Expr| matches!((array(store), array(access)), (Some(a), Some(b)) if a != b);
        stores.iter().any(|store| !is_apart(store) && !is_same(store, access))
    };
    all.iter().any(differs)
}

/// A place without the members that are picked from it.
fn element(place: &Expr) -> &Expr {
    match &place.kind {
        ExprKind::Paren(inner) | ExprKind::Member(inner, _) => element(inner),
        _ => place,
    }
}

/// The variable that a place is part of, unless it is reached through a pointer.
fn array(place: &Expr) -> Option<&ExprKind> {
    Some(&place.root().kind).filter(|it| matches!(it, ExprKind::Global(_)))
}

/// Whether an assignment moves an element of a shared array to or from a place that is looked up: `s[rank[t]] = s[t]`.
pub fn permutes(program: &Program, assignment: &Expr) -> bool {
    let ExprKind::Assign(None, to, from) = &assignment.kind else { return false };
    let (ExprKind::Index(one, to_index), ExprKind::Index(other, from_index)) = (&to.bare().kind, &from.bare().kind)
    else {
        return false;
    };
    let is_looked_up =
        |index: &Expr| index.any(|it| is_shared(program, it) || space_of(program, it) == Some(Space::Global));
    is_shared(program, to.bare()) && is_same(one, other) && is_looked_up(to_index) != is_looked_up(from_index)
}
