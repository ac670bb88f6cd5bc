//! OpenCL C has no bit-fields, so they are read and written as bits of their record's bytes.
//!
//! ```text
//! h->kind += 2;     =>     store_bits((uchar *)h, 0, 3, (uint)load_bits((uchar *)h, 0, 3) + 2);
//! ```

use super::{once, support};
use clport_tree::{Binary, Expr, ExprKind, FieldRole, Function, PartMut, Program, Step, Stmt, StmtKind, Type};

struct Lowering<'a> {
    program: &'a Program,
    function: &'a mut Function,
}

/// A bit-field, by the first byte of its record.
#[derive(Clone)]
struct Bits {
    bytes: Expr,
    first: u64,
    width: u64,
    ty: Type,
}

pub fn run(program: &mut Program) {
    program.edit_functions(|program, _, function| {
        let mut body = function.body.take();
        Lowering { program, function }.stmt(&mut body);
        function.body = body;
    });
}

impl Lowering<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        let is_used = !matches!(stmt.kind, StmtKind::Expr(_));
        stmt.parts_mut(|part| match part {
            PartMut::Stmt(inner) => self.stmt(inner),
            PartMut::Expr(expr) => self.expr(expr, is_used),
        });
    }

    /// Takes a bit-field apart, leaving any other expression as it is.
    fn bits(&mut self, expr: &mut Expr) -> Option<Bits> {
        let (object, index) = match &mut expr.kind {
            ExprKind::Paren(inner) => return self.bits(inner),
            ExprKind::Member(object, index) => (object, *index),
            _ => return None,
        };
        let field = self.program[object.ty.as_record()?].fields.get(index)?;
        let FieldRole::Bits(width) = field.role else { return None };
        self.expr(object, true);
        let object = self.function.place_for(object.take());
        let bytes = object.address().cast(Type::UCHAR.pointer());
        Some(Bits { bytes, first: field.offset, width: width.min(64), ty: field.ty.unqualified() })
    }

    fn load(&self, bits: Bits) -> Expr {
        let name = if bits.ty.as_int().is_some_and(|it| it.signed) { "load_signed_bits" } else { "load_bits" };
        support(self.program, name, vec![bits.bytes, Expr::int(bits.first), Expr::int(bits.width)]).cast(bits.ty)
    }

    /// The value as arithmetic sees it: a field narrower than `int` is an `int`, whatever its declared type.
    fn promoted(&self, bits: Bits) -> Expr {
        let is_narrow = bits.width < 32;
        let value = self.load(bits);
        if is_narrow { value.cast(Type::INT) } else { value }
    }

    fn expr(&mut self, expr: &mut Expr, is_used: bool) {
        if let ExprKind::Cast(_, inner) = &mut expr.kind
            && let Some(bits) = self.bits(inner)
        {
            return *expr = self.load(bits).cast(expr.ty.clone());
        }
        if let Some(bits) = self.bits(expr) {
            return *expr = self.load(bits);
        }
        let is_postfix = matches!(expr.kind, ExprKind::Postfix(..));
        let (op, place, mut operand) = match &mut expr.kind {
            ExprKind::Assign(op, place, value) => (*op, place, Some(value)),
            ExprKind::Prefix(step, place) | ExprKind::Postfix(step, place) => {
                (Some(if *step == Step::Up { Binary::Add } else { Binary::Sub }), place, None)
            }
            ExprKind::Statements(all) => {
                return all.iter_mut().for_each(|stmt| match &mut stmt.kind {
                    StmtKind::Expr(value) => self.expr(value, true),
                    _ => self.stmt(stmt),
                });
            }
            _ => return expr.operands_mut(|operand| self.expr(operand, true)),
        };
        operand.iter_mut().for_each(|value| self.expr(value, true));
        let Some(mut bits) = self.bits(place) else { return self.expr(place, true) };
        let (first_step, operand) = once(self.function, "operand", operand.map_or(Expr::int(1), |value| value.take()));
        let (second_step, bytes) = once(self.function, "bytes", bits.bytes);
        bits.bytes = bytes;
        let mut steps = vec![first_step, second_step];
        let mut result = self.load(bits.clone());
        if is_postfix && is_used {
            let old = self.function.temporary("old", &bits.ty);
            steps.push(old.clone().assign(result));
            result = old;
        }
        let value = match op {
            Some(op) => {
                let sum = self.promoted(bits.clone()).binary(op, operand);
                Expr::new(ExprKind::Cast(clport_tree::Written::Explicit, Box::new(sum)), bits.ty.clone())
            }
            None => operand.cast(bits.ty.clone()),
        };
        let arguments = vec![bits.bytes, Expr::int(bits.first), Expr::int(bits.width), value];
        steps.push(support(self.program, "store_bits", arguments));
        *expr = if is_used { Expr::sequence(steps).then(result) } else { Expr::sequence(steps) };
    }
}
