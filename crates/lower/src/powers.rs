//! A small whole power becomes a product, which is many times faster than `pow` and within its bounds of error.
//!
//! ```text
//! pow(u, 2)     =>     clport_small_pow(u, 2)
//! ```

use clport_tree::{Expr, ExprKind, Program, TypeKind};

pub fn run(program: &mut Program) {
    for function in &mut program.functions {
        function.body.rewrite_exprs(&mut |expr| {
            let ExprKind::Builtin(call) = &mut expr.kind else { return };
            let is_pow = call.header.is_none() && (call.text == "pow" || call.text.starts_with("pow("));
            if is_pow && call.arguments.get(1).is_some_and(is_small) {
                call.header = Some("powers.clh".into());
                call.text =
                    if expr.ty.kind == TypeKind::Float { "clport_small_powf" } else { "clport_small_pow" }.into();
            }
        });
    }
}

fn is_small(exponent: &Expr) -> bool {
    match &exponent.bare().kind {
        ExprKind::Integer(value) => (2..=4).contains(value),
        ExprKind::Real(bits) => [2.0, 3.0, 4.0].contains(&f64::from_bits(*bits)),
        ExprKind::Cast(_, inner) if exponent.bare().ty.is_real() => is_small(inner),
        _ => false,
    }
}
