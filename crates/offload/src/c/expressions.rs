//! C's expressions, with their types. Conversions stay implicit, as CUDA makes the same ones.

use super::{Meaning, Reader, library, place};
use crate::hexadecimal;
use crate::ir::{Expr, INT, Kind, LONG, Op, Place, Type};
use lang_c::ast::{
    BinaryOperator as B, CallExpression, Constant, Expression, FloatBase, FloatFormat, IntegerBase, IntegerSize,
    MemberOperator, UnaryOperator as U,
};
use lang_c::span::Node;

const WHOLE_ARRAY: &str = "an assignment to a whole array";

fn decayed(ty: &Type) -> Type {
    if let Type::Array(element, _) = ty { Type::Pointer(element.clone()) } else { ty.clone() }
}

fn character(text: &str) -> Option<i64> {
    let inner = text.strip_prefix('\'')?.strip_suffix('\'')?;
    let value = match inner.as_bytes() {
        [plain] => *plain,
        [b'\\', b'x', ..] => u8::from_str_radix(&inner[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inner[1..], 8).ok()?,
        [b'\\', letter] => b"abtnvfr".iter().position(|it| it == letter).map_or(*letter, |at| at as u8 + 7),
        _ => return None,
    };
    Some((value as std::ffi::c_char).into())
}

fn constant(it: &Constant, at: Place) -> Option<Expr> {
    match it {
        Constant::Character(text) => Some(Expr::int(character(text)?, INT, at)),
        Constant::Integer(it) if !it.suffix.imaginary => {
            let base = match it.base {
                IntegerBase::Decimal => 10,
                IntegerBase::Octal => 8,
                IntegerBase::Hexadecimal => 16,
                IntegerBase::Binary => 2,
            };
            let value = u64::from_str_radix(&it.number, base).ok()?;
            let fits = |(bits, is_signed): &(u32, bool)| {
                (*bits == 64 || it.suffix.size == IntegerSize::Int)
                    && if *is_signed { !it.suffix.unsigned } else { it.suffix.unsigned || base != 10 }
                    && value.leading_zeros() >= 64 - bits + u32::from(*is_signed)
            };
            let (bits, is_signed) = [(32, true), (32, false), (64, true), (64, false)].into_iter().find(fits)?;
            Some(Expr::int(value as i64, Type::Int(bits, is_signed), at))
        }
        Constant::Float(it) if !it.suffix.imaginary => {
            let is_hexadecimal = it.base == FloatBase::Hexadecimal;
            let value = if is_hexadecimal { hexadecimal::real(&it.number)? } else { it.number.parse().ok()? };
            let (value, ty) = match it.suffix.format {
                FloatFormat::Double => (value, Type::Double),
                FloatFormat::Float if is_hexadecimal => ((value as f32).into(), Type::Float),
                FloatFormat::Float => (it.number.parse::<f32>().ok()?.into(), Type::Float),
                _ => (value, Type::Other("a complex, atomic or extended type".into())),
            };
            Some(Expr::new(Kind::Real(value), Vec::new(), ty, at))
        }
        _ => None,
    }
}

/// The operator, and whether it assigns.
fn operator(it: &B) -> (Option<Op>, bool) {
    let plain = [
        (B::Multiply, B::AssignMultiply, Op::Mul),
        (B::Divide, B::AssignDivide, Op::Div),
        (B::Modulo, B::AssignModulo, Op::Rem),
        (B::Plus, B::AssignPlus, Op::Add),
        (B::Minus, B::AssignMinus, Op::Sub),
        (B::ShiftLeft, B::AssignShiftLeft, Op::Shl),
        (B::ShiftRight, B::AssignShiftRight, Op::Shr),
        (B::BitwiseAnd, B::AssignBitwiseAnd, Op::And),
        (B::BitwiseXor, B::AssignBitwiseXor, Op::Xor),
        (B::BitwiseOr, B::AssignBitwiseOr, Op::Or),
    ];
    let tests = [
        (B::Less, Op::Lt),
        (B::Greater, Op::Gt),
        (B::LessOrEqual, Op::Le),
        (B::GreaterOrEqual, Op::Ge),
        (B::Equals, Op::Eq),
        (B::NotEquals, Op::Ne),
        (B::LogicalAnd, Op::Both),
        (B::LogicalOr, Op::Either),
    ];
    let arithmetic = plain.iter().find(|row| row.0 == *it || row.1 == *it).map(|row| (Some(row.2), row.1 == *it));
    arithmetic.or_else(|| tests.iter().find(|row| row.0 == *it).map(|row| (Some(row.1), false))).unwrap_or((None, true))
}

fn through(kind: Kind, parts: Vec<Expr>, at: Place) -> Expr {
    let ty = parts[0].ty.target().unwrap_or(&parts[0].ty).clone();
    Expr::new(kind, parts, ty, at)
}

fn binary(operator_: &B, mut parts: Vec<Expr>, at: Place) -> Expr {
    if matches!(operator_, B::Index | B::Plus) && parts[1].ty.target().is_some() {
        parts.swap(0, 1);
    }
    let (left, right) = (decayed(&parts[0].ty), decayed(&parts[1].ty));
    let (kind, ty) = match operator(operator_) {
        _ if *operator_ == B::Index => return through(Kind::Index, parts, at),
        (Some(op), false) if op.compares() || matches!(op, Op::Both | Op::Either) => (Kind::Binary(op), INT),
        (Some(op), false) if right.target().is_some() => (Kind::Binary(op), LONG),
        (Some(op), false) if op.shifts() => (Kind::Binary(op), left.promoted()),
        (Some(op), false) => (Kind::Binary(op), left.common(&right)),
        _ if matches!(parts[0].ty, Type::Array(..)) => return Expr::opaque(WHOLE_ARRAY, parts, at),
        (op, _) => (Kind::Assign(op), left),
    };
    Expr::new(kind, parts, ty, at)
}

impl Reader {
    pub(super) fn expression(&mut self, node: &Node<Expression>) -> Expr {
        let at = place(node);
        match &node.node {
            Expression::Identifier(name) => match self.find(&name.node.name) {
                Some(Meaning::Variable(id)) => self.program.refer(id, at),
                _ => {
                    Expr::opaque(format!("`{}`, which is no variable of this program", name.node.name), Vec::new(), at)
                }
            },
            Expression::Constant(it) => {
                constant(&it.node, at).unwrap_or_else(|| Expr::opaque("this constant", Vec::new(), at))
            }
            Expression::StringLiteral(_) => Expr::opaque("a string", Vec::new(), at),
            Expression::Member(it) => {
                let mut object = self.expression(&it.node.expression);
                if it.node.operator.node == MemberOperator::Indirect {
                    object = through(Kind::Deref, vec![object], at);
                }
                let name = &it.node.identifier.node.name;
                let fields = if let Type::Struct(id) = object.ty { &self.program.structs[id].fields[..] } else { &[] };
                match fields.iter().find(|it| it.0 == *name) {
                    Some((_, ty)) => Expr::new(Kind::Member(name.clone()), vec![object], ty.clone(), at),
                    None => Expr::opaque(format!("the member `{name}`"), vec![object], at),
                }
            }
            Expression::Call(it) => self.call(&it.node, at),
            Expression::CompoundLiteral(it) => {
                let ty = self.named_type(&it.node.type_name.node);
                let list = self.list(&it.node.initializer_list, &ty, at);
                let kind = if matches!(ty, Type::Struct(_)) {
                    Kind::Cast
                } else {
                    Kind::Opaque("a compound literal that is no struct".into())
                };
                Expr::new(kind, vec![list], ty, at)
            }
            Expression::SizeOfTy(it) => {
                let ty = self.named_type(&it.node.0.node);
                self.size(&ty, at)
            }
            Expression::SizeOfVal(it) => {
                let ty = self.expression(&it.node.0).ty;
                self.size(&ty, at)
            }
            Expression::UnaryOperator(it) => {
                let operand = self.expression(&it.node.operand);
                self.unary(&it.node.operator.node, operand, at)
            }
            Expression::Cast(it) => {
                let (ty, mut operand) =
                    (self.named_type(&it.node.type_name.node), self.expression(&it.node.expression));
                // <float.h> writes its doubles as casts of long ones.
                if matches!(operand.kind, Kind::Real(_)) && !operand.ty.is_real() && ty == Type::Double {
                    operand.ty = Type::Double;
                }
                Expr { at, ..operand.cast(&ty) }
            }
            Expression::BinaryOperator(it) => {
                binary(&it.node.operator.node, vec![self.expression(&it.node.lhs), self.expression(&it.node.rhs)], at)
            }
            Expression::Conditional(it) => {
                let parts = [&it.node.condition, &it.node.then_expression, &it.node.else_expression]
                    .map(|it| self.expression(it));
                let ty = decayed(&parts[1].ty).common(&decayed(&parts[2].ty));
                Expr::new(Kind::Select, parts.into(), ty, at)
            }
            Expression::Comma(items) => {
                let join = |left: Expr, right: Expr| {
                    let ty = decayed(&right.ty);
                    Expr::new(Kind::Binary(Op::Comma), vec![left, right], ty, at)
                };
                Vec::from_iter(items.iter().map(|it| self.expression(it)))
                    .into_iter()
                    .reduce(join)
                    .unwrap_or_else(|| Expr::int(0, INT, at))
            }
            Expression::Statement(it) => {
                let parts = self.statement(it).all().into_iter().filter_map(|it| it.value.clone()).collect();
                Expr::opaque("a statement within an expression, as `assert` has", parts, at)
            }
            _ => self.unread("this kind of expression", at),
        }
    }

    /// Any variable that its text names counts as used.
    pub(super) fn unread(&self, what: &str, at: Place) -> Expr {
        let text = self.program.listing.quote(at);
        let named = clport_tree::lex::words(&text)
            .filter_map(|it| if let Some(Meaning::Variable(id)) = self.find(it) { Some(id) } else { None });
        Expr::opaque(what, named.map(|id| self.program.refer(id, at)).collect(), at)
    }

    fn size(&self, ty: &Type, at: Place) -> Expr {
        match self.program.layout(ty) {
            Some((size, _)) => Expr::int(size as i64, Type::Int(64, false), at),
            None => Expr::opaque("a size that is not constant", Vec::new(), at),
        }
    }

    fn unary(&mut self, operator: &U, operand: Expr, at: Place) -> Expr {
        let ty = operand.ty.clone();
        let (kind, ty) = match operator {
            U::PostIncrement | U::PreIncrement | U::PostDecrement | U::PreDecrement
                if matches!(ty, Type::Array(..)) =>
            {
                return Expr::opaque(WHOLE_ARRAY, vec![operand], at);
            }
            U::PostIncrement | U::PreIncrement => (Kind::Step(Op::Add, *operator == U::PostIncrement), ty),
            U::PostDecrement | U::PreDecrement => (Kind::Step(Op::Sub, *operator == U::PostDecrement), ty),
            U::Address => {
                operand.holder().into_iter().for_each(|id| self.program.variables[id].is_exposed = true);
                (Kind::Address, Type::Pointer(Box::new(ty)))
            }
            U::Indirection => return through(Kind::Deref, vec![operand], at),
            U::Plus => return operand.cast(&ty.promoted()),
            U::Minus => (Kind::Unary('-'), ty.promoted()),
            U::Complement => (Kind::Unary('~'), ty.promoted()),
            U::Negate => (Kind::Unary('!'), INT),
        };
        Expr::new(kind, vec![operand], ty, at)
    }

    fn call(&mut self, call: &CallExpression, at: Place) -> Expr {
        let name = if let Expression::Identifier(it) = &call.callee.node { it.node.name.as_str() } else { "" };
        // These keep no pointer.
        let exposed =
            name.ends_with("scanf").then(|| Vec::from_iter(self.program.variables.iter().map(|it| it.is_exposed)));
        let mut parts = Vec::from_iter(call.arguments.iter().map(|it| self.expression(it)));
        self.program.variables.iter_mut().zip(exposed.unwrap_or_default()).for_each(|(it, was)| it.is_exposed = was);
        match self.find(name) {
            Some(Meaning::Function(id)) => {
                Expr::new(Kind::Call(id), parts, self.program.functions[id].result.clone(), at)
            }
            None if !name.is_empty() => library::call(name, &parts, at)
                .unwrap_or_else(|| Expr::opaque(format!("a call of `{name}`, which runs only on the host"), parts, at)),
            _ => {
                parts.push(self.expression(&call.callee));
                Expr::opaque("a call through a pointer", parts, at)
            }
        }
    }
}
