//! A shift by a value's whole width gives 0 under CUDA, and leaves the value as it is in OpenCL. C++ leaves it
//! undefined, but two idioms count on CUDA's answer, and those keep it:
//!
//! ```text
//! high << (32 - n)     =>     (uint)((ulong)high << (32 - n))
//! (1u << n) - 1        =>     ((uint)((ulong)1u << n)) - 1
//! ```

use clport_tree::{Binary, Expr, ExprKind, Function, Program, Type};

pub fn run(program: &mut Program) {
    for function in &mut program.functions {
        function.rewrite_exprs(|function, expr| match &mut expr.kind {
            ExprKind::Binary(Binary::Shl | Binary::Shr, _, count) => {
                let width = expr.ty.as_int().map(|it| ExprKind::Integer(it.bits.into()));
                if matches!(&count.bare().kind, ExprKind::Binary(Binary::Sub, from, _) if Some(&from.bare().kind) == width.as_ref()) {
                    saturate(function, expr);
                }
            }
            ExprKind::Binary(Binary::Sub, power, one) if one.bare().kind == ExprKind::Integer(1) => {
                if let ExprKind::Paren(shift) = &mut power.kind
                    && matches!(&shift.kind, ExprKind::Binary(Binary::Shl, base, _) if base.bare().kind == ExprKind::Integer(1))
                    && shift.ty.as_int().is_some_and(|it| !it.signed)
                {
                    saturate(function, shift);
                }
            }
            _ => {}
        });
    }
}

fn saturate(function: &mut Function, shift: &mut Expr) {
    let (ty, Some(int)) = (shift.ty.clone(), shift.ty.as_int()) else { return };
    let ExprKind::Binary(op, value, count) = &mut shift.kind else { return };
    if !count.any(|it| it.is_place())
        && !count.any(|it| matches!(it.kind, ExprKind::ThreadIndex(..) | ExprKind::Call(..)))
    {
        return;
    }
    if int.bits == 32 {
        let wide = Type::int(64, int.signed && *op == Binary::Shr);
        **value = value.take().cast(wide.clone());
        shift.ty = wide;
        *shift = shift.take().cast(ty);
    } else {
        // Half of the way and then the rest never reaches the width.
        let (step, count) = crate::cxx::once(function, "count", count.take());
        let half = count.clone().binary(Binary::Div, Expr::int(2));
        *shift = step.then(value.take().binary(*op, half.clone()).binary(*op, count.binary(Binary::Sub, half)));
    }
}
