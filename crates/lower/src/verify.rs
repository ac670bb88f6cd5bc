//! Checks between passes that the tree is what the next one assumes. A failure is a fault in clport, and becomes a
//! diagnostic so that it can never become a wrong program.

use crate::Problem;
use clport_diagnostics::Code;
use clport_tree::{Expr, ExprKind, Function, Program, Space, StmtKind, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// No C++ is left.
    PlainC,
    /// Every pointer has its space, too.
    Spaces,
}

pub fn run(program: &Program, stage: Stage) -> Result<(), Vec<Problem>> {
    for id in program.callees_first(&program.kernels()) {
        let function = &program[id];
        let mut fault = function.body.any(|it| matches!(it.kind, StmtKind::Defer(_))).then_some("a deferred action");
        function.body.walk_exprs(&mut |expr| fault = fault.or_else(|| flaw(program, function, expr, stage)));
        if let Some(fault) = fault {
            let message = format!("the lowering left {fault} in `{}`", function.name.text);
            return Err(vec![Problem::new(Code::Internal, message, function.span)]);
        }
    }
    Ok(())
}

fn flaw(program: &Program, function: &Function, expr: &Expr, stage: Stage) -> Option<&'static str> {
    use ExprKind::*;
    let lacks_space = matches!(expr.ty.kind, TypeKind::Pointer(_, Space::Unknown | Space::Variable(_)));
    match &expr.kind {
        _ if expr.ty.is_reference() => Some("a reference"),
        Deref(pointer) if pointer.ty.target().is_pointer() != expr.ty.is_pointer() => {
            Some("an access of the wrong type")
        }
        Bind(_) | Temporary(..) | Construct(..) | Indeterminate | Target | Each(_) | Position(_) | Initialize(..)
        | Destroy(_) | SetClass(_) | ClassNumber(_) | Upcast(..) | Downcast(..) | New(_) | Delete(..)
        | FunctionAddress(_) | CallPointer(..) | CallVirtual(..) | Unsupported(_) => Some("a C++ expression"),
        Local(id) if id.0 >= function.locals.len() => Some("an unknown variable"),
        Call(id, all) if all.len() != program[*id].parameters.len() => Some("a call with the wrong arguments"),
        Deref(pointer) | Index(pointer, _) if !pointer.ty.is_pointer() => Some("an access through no pointer"),
        Member(object, index) if object.ty.as_record().is_none_or(|id| *index >= program[id].fields.len()) => {
            Some("an unknown member")
        }
        Assign(_, place, _) if place.ty.is_array() => Some("an assignment of arrays"),
        Cast(..) | Zero | List(_) if stage == Stage::Spaces && lacks_space => Some("a pointer without a space"),
        _ => None,
    }
}
