//! PoCL's compiler gives each thread its own copy of a shared variable if every load of it follows a store that the
//! thread itself makes, barriers or not. One volatile access prevents that, so a store that all threads make to one
//! place becomes volatile:
//!
//! ```text
//! found = false;      =>      *(__local volatile bool *)&found = false;
//! ```

use super::uniformity::Uniformity;
use crate::memory::accesses::address_in;
use clport_tree::{Expr, ExprKind, Program, Space, Type};

pub fn run(program: &mut Program) {
    let stores = Uniformity::of(program, &program.kernels()).common_stores;
    for function in &mut program.functions {
        function.body.rewrite_exprs(&mut |expr| {
            if stores.contains(&std::ptr::from_ref::<Expr>(expr))
                && let ExprKind::Assign(_, place, _) = &mut expr.kind
                && !place.ty.volatile
            {
                let ty = Type { volatile: true, ..place.ty.clone() }.pointer_in(Space::Local);
                **place = address_in(place.take(), Space::Local).cast(ty).dereference();
            }
        });
    }
}
