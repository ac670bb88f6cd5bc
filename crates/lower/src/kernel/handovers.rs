//! Finds where threads fill global memory and one of them then reads it, with no barrier between. That is a race, but
//! within a warp NVIDIA's GPUs hide it, and a CPU that runs the first thread first does not.
//!
//! ```text
//! key[t] = decode(text[t]);               key[t] = decode(text[t]);
//!                                  =>     clport_in_step();
//! if (t == 0) use(key);                   if (t == 0) use(key);
//! ```

use super::lockstep::{in_step, is_same, stored};
use super::meetings::{is_sync, reaches_sync};
use clport_tree::{Binary, Expr, ExprKind, Function, LocalId, Program, Space, Stmt, StmtKind, Unary};

/// A pointer variable that is used to reach global memory, and the place unless a callee is given the pointer.
type Access<'a> = (LocalId, Option<&'a Expr>);

pub fn run(program: &mut Program) {
    for id in program.callees_first(&program.kernels()) {
        let mut body = program[id].body.clone();
        body.rewrite(&mut |stmt| {
            let StmtKind::Block(all) = &mut stmt.kind else { return };
            for at in readers(program, &program[id], all).into_iter().rev() {
                all.insert(at, in_step().into());
            }
        });
        program[id].body = body;
    }
}

/// The statements in which one thread reads what the others may have written in those before.
fn readers(program: &Program, function: &Function, all: &[Stmt]) -> Vec<usize> {
    let Some(last) = all.iter().rposition(|it| is_for_one_thread(function, it)) else { return Vec::new() };
    let (mut found, mut written) = (Vec::new(), Vec::<Access>::new());
    for (at, stmt) in all[..=last].iter().enumerate() {
        if meets(program, stmt) {
            written.clear();
        } else if !is_for_one_thread(function, stmt) {
            written.extend(writes(program, stmt));
        } else if reads(program, stmt).iter().any(|read| written.iter().any(|it| may_be_anothers(read, it))) {
            found.push(at);
            written.clear();
        }
    }
    found
}

fn may_be_anothers(read: &Access, write: &Access) -> bool {
    read.0 == write.0 && !read.1.zip(write.1).is_some_and(|(read, write)| is_same(read, write))
}

fn meets(program: &Program, stmt: &Stmt) -> bool {
    stmt.any_expr(|it| match &it.kind {
        ExprKind::Call(id, _) => reaches_sync(program, *id),
        _ => is_sync(it),
    })
}

/// Whether it is `if (threadIdx.x == 0)` in one of its spellings, with no `else`.
fn is_for_one_thread(function: &Function, stmt: &Stmt) -> bool {
    let is_index = |it: &Expr| matches!(&it.bare().kind, ExprKind::ThreadIndex(name, _) if name == "get_local_id");
    let holds_index = |id: LocalId| {
        let sets = |it: &(LocalId, Option<Expr>)| it.0 == id && it.1.as_ref().is_some_and(|it| it.any(is_index));
        function.body.any(|it| matches!(&it.kind, StmtKind::Declare(all) if all.iter().any(sets)))
    };
    let is_thread = |it: &Expr| is_index(it) || it.bare().as_local().is_some_and(holds_index);
    let StmtKind::If(test, _, None) = &stmt.kind else { return false };
    match &test.bare().kind {
        ExprKind::Unary(Unary::Not, it) => is_thread(it),
        ExprKind::Binary(Binary::Eq, a, b) => a.is_zero() && is_thread(b) || b.is_zero() && is_thread(a),
        _ => false,
    }
}

/// The variable that a pointer into global memory is, or is an offset from.
fn origin(pointer: &Expr) -> Option<LocalId> {
    match &pointer.bare().kind {
        _ if pointer.ty.space() != Some(Space::Global) => None,
        ExprKind::Local(id) => Some(*id),
        ExprKind::Binary(Binary::Add | Binary::Sub, a, b) => origin(a).or_else(|| origin(b)),
        ExprKind::Cast(_, inner) => origin(inner),
        ExprKind::AddressOf(place) => access(place).map(|it| it.0),
        _ => None,
    }
}

fn access(place: &Expr) -> Option<Access<'_>> {
    match &place.root().kind {
        ExprKind::Index(pointer, _) | ExprKind::Deref(pointer) => Some((origin(pointer)?, Some(place.root()))),
        _ => None,
    }
}

type Finder = for<'a> fn(&Program, &'a Stmt) -> Vec<Access<'a>>;

/// The pointers that a call hands to parameters through which `find` finds accesses.
fn passed(program: &Program, expr: &Expr, find: Finder) -> Vec<Access<'static>> {
    let ExprKind::Call(id, arguments) = &expr.kind else { return Vec::new() };
    let callee = &program[*id];
    let mut pairs =
        Vec::from_iter(callee.parameters.iter().zip(arguments).filter_map(|it| Some((it.0, origin(it.1)?))));
    if !pairs.is_empty() {
        let inside = find(program, &callee.body);
        pairs.retain(|pair| inside.iter().any(|it| it.0 == *pair.0));
    }
    pairs.into_iter().map(|it| (it.1, None)).collect()
}

fn writes<'a>(program: &Program, stmt: &'a Stmt) -> Vec<Access<'a>> {
    let mut all = Vec::new();
    stmt.walk_exprs(&mut |it| {
        all.extend(stored(it).and_then(access));
        all.extend(passed(program, it, writes));
    });
    all
}

fn reads<'a>(program: &Program, stmt: &'a Stmt) -> Vec<Access<'a>> {
    let (mut all, mut unread) = (Vec::new(), Vec::new());
    stmt.walk_exprs(&mut |it| {
        match &it.kind {
            ExprKind::Assign(None, place, _) | ExprKind::AddressOf(place) => unread.push(place.root()),
            ExprKind::Index(..) | ExprKind::Deref(_) => all.extend(access(it)),
            _ => {}
        }
        all.extend(passed(program, it, reads));
    });
    all.retain(|it| !it.1.is_some_and(|place| unread.iter().any(|it| std::ptr::eq(*it, place))));
    all
}
