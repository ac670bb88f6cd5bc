//! Conversions. One that C would make by itself is left to C.

use super::Printer;
use super::expressions::{Level, Wide, truncates};
use clport_tree::{Expr, ExprKind, Space, Type, Written};

/// Whether leaving out this conversion changes nothing for one that follows.
fn keeps_value(from: &Type, to: &Type) -> bool {
    match (from.as_int(), to.as_int()) {
        (Some(from), Some(to)) => from == to || to.bits > from.bits && (to.signed || !from.signed),
        _ => {
            from.same_as(to) || from.kind == Type::BOOL.kind && !to.is_pointer() || from.is_pointer() && to.is_pointer()
        }
    }
}

impl Printer<'_> {
    pub fn cast(&mut self, written: Written, operand: &Expr, whole: &Expr, wide: Wide) -> Level {
        let (to, mut operand) = (&whole.ty, operand);
        let repaired;
        if let ExprKind::Cast(Written::Implicit, inner) = &operand.without_parens().kind
            && !keeps_value(&inner.ty, &operand.ty)
        {
            // Two conversions to one type are one, and C never makes two in a row by itself.
            repaired = Expr::new(ExprKind::Cast(Written::Explicit, inner.clone()), operand.ty.clone());
            operand = if operand.ty.same_as(to) { inner } else { &repaired };
        }
        let from = &operand.ty;
        let is_unsigned = to.as_int().is_some_and(|it| !it.signed && it.bits >= 32);
        if from.is_real() && is_unsigned && !self.in_constant && !matches!(operand.bare().kind, ExprKind::Real(_)) {
            // CUDA programs rely on a negative number becoming 0.
            self.word(if to.same_as(&Type::UINT) { "convert_uint_sat" } else { "convert_ulong_sat" }).word("(");
            self.exactly(operand, Level::Assignment);
            self.word(")");
            return Level::Postfix;
        }
        let widens = to.space() == Some(Space::Generic) && from.space().is_some_and(|it| it != Space::Generic);
        let retargets = from.is_pointer()
            && to.is_pointer()
            && !from.same_as(to)
            && !from.target().is_void()
            && !to.target().is_void();
        if written == Written::Implicit && !widens && !retargets {
            let keeps_bits = from.as_int().zip(to.as_int()).is_some_and(|(from, to)| from.bits >= to.bits);
            let stays = wide == Wide::InRing && keeps_bits || wide == Wide::Alone && keeps_value(from, to);
            return self.bare(operand, if stays { wide } else { Wide::Never });
        }
        let close = whole
            .span
            .filter(|span| self.token(span.0) == "(")
            .and_then(|span| (span.0..span.1).find(|at| self.token(*at) == ")"));
        self.type_name(&to.unqualified(), close);
        if widens {
            self.word("CLPORT_WIDEN").word("(").expr(operand, Level::Assignment);
            self.word(")");
        } else {
            self.within(operand, Level::Unary, if from.as_int().is_some() { truncates(to) } else { Wide::Never });
        }
        Level::Unary
    }
}
