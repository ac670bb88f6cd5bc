//! Runs one trip of a marked loop on symbols, through the functions that it calls. That gives each access to an array
//! with its subscripts, and with the loops and conditions around it.

mod control;

use super::counted::Counted;
use super::flow;
use super::limits::Obstacle;
use super::poly::{Atom, LoopId, Poly};
use crate::ir::{Expr, Kind, Op, Place, Program, Stmt, Type, VarId, Vars};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Around {
    Loop(LoopId),
    /// It holds if it is not zero.
    Guard(Poly),
}

#[derive(Clone)]
pub struct Loop {
    pub at: Place,
    pub counted: Counted,
    pub first: Poly,
    /// The value that the counter stops short of.
    pub end: Poly,
    pub step: Poly,
    /// Whether it is a statement of the marked loop itself, and sure to make all its trips.
    pub is_plain: bool,
}

#[derive(Clone, Debug)]
pub struct Access {
    pub array: VarId,
    pub subscripts: Vec<Poly>,
    /// The members of the element that lead to it.
    pub members: Vec<String>,
    pub writes: bool,
    pub around: Vec<Around>,
    pub at: Place,
}

/// An object in an array from outside the loop, or in a variable of the trip's own.
#[derive(Clone, PartialEq)]
struct Target {
    base: VarId,
    is_own: bool,
    subscripts: Vec<Poly>,
    members: Vec<String>,
    /// Within the element.
    offset: Poly,
}

#[derive(Clone, PartialEq)]
enum Value {
    Number(Poly),
    Pointer(Target),
    Null,
    Other,
}

type State = BTreeMap<VarId, Value>;

/// The type of a function's result, and each value that it may give.
type Returned = (Type, Vec<(Vec<Around>, Value)>);

pub struct Walk<'a> {
    program: &'a Program,
    /// The variables of which each trip has its own.
    own: Vars,
    written: &'a Vars,
    state: State,
    around: Vec<Around>,
    /// For each call that is under way.
    returned: Vec<Returned>,
    unknowns: usize,
    pub loops: Vec<Loop>,
    pub accesses: Vec<Access>,
    pub obstacles: Vec<Obstacle>,
}

/// The count of elements from one subscript of an array to the next, at each depth.
pub fn strides(program: &Program, array: VarId) -> Vec<Poly> {
    let (rows, _) = program.variables[array].ty.rows();
    let length = |depth: usize| rows[depth].map_or(Atom::Length(array, depth + 1).into(), |it| Poly::from(it as i64));
    (0..=rows.len()).map(|depth| (depth..rows.len()).map(length).fold(Poly::from(1), |all, it| all * it)).collect()
}

pub fn flat_index(program: &Program, array: VarId, subscripts: &[Poly]) -> Poly {
    subscripts.iter().zip(strides(program, array)).fold(Poly::default(), |sum, (it, stride)| sum + it.clone() * stride)
}

impl<'a> Walk<'a> {
    /// `written` are the arrays whose contents may change.
    pub fn of(program: &'a Program, marked: &Stmt, written: &'a Vars) -> Self {
        let own = &marked.declared() | &flow::changed_scalars(program, marked);
        let (state, around, returned, loops, accesses, obstacles) = Default::default();
        let mut walk = Self { program, own, written, state, around, returned, unknowns: 0, loops, accesses, obstacles };
        walk.stmt(marked);
        walk
    }

    fn unknown(&mut self) -> Poly {
        self.unknowns += 1;
        Atom::Unknown(self.unknowns).into()
    }

    fn number(&mut self, expr: &Expr) -> Poly {
        match self.value(expr) {
            Value::Number(it) => it,
            _ => self.unknown(),
        }
    }

    /// Whether it is sure not to be negative, and is far from wrapping around.
    fn is_natural(&self, value: &Poly) -> bool {
        let is_natural = |atom: &Atom| match atom {
            Atom::Scalar(id) => !matches!(self.program.variables[*id].ty, Type::Int(_, true)),
            Atom::Load(.., is_signed) | Atom::Wrap(.., is_signed) => !is_signed,
            Atom::Unknown(_) => false,
            _ => atom.parts().into_iter().all(|it| self.is_natural(it)),
        };
        value.0.iter().all(|(atoms, factor)| {
            *factor >= 0 && (atoms.is_empty() || *factor < 1 << 16) && atoms.iter().all(is_natural)
        })
    }

    /// Sums and products are kept as in mathematics. This is the value as an operation that looks at all its bits sees it.
    fn exact(&mut self, value: Poly, ty: &Type) -> Poly {
        let is_plain = self.is_natural(&value) && value.constant().is_none_or(|it| ty.wrap(it) == it);
        match ty {
            Type::Int(32, false) if !is_plain || value.as_atom().is_none() && value.0.keys().any(|it| it.len() > 1) => {
                Atom::Wrap(value, 32, false).into()
            }
            // As a bound or a divisor, only a mistake makes one of these wrap around.
            Type::Int(64, false) if !is_plain && value.varies() => self.unknown(),
            _ => value,
        }
    }

    fn converted(&mut self, value: Value, from: &Type, to: &Type) -> Value {
        match (value, from, to) {
            (Value::Number(it), _, Type::Pointer(_)) if it.constant() == Some(0) => Value::Null,
            (value @ (Value::Pointer(_) | Value::Null), ..) => value,
            (Value::Number(it), ..) if from == to || *from == Type::Bool && to.is_integer() => Value::Number(it),
            (Value::Number(it), _, Type::Int(..)) if it.constant().is_some() => {
                Value::Number(to.wrap(from.wrap(it.constant().unwrap_or(0))).into())
            }
            (Value::Number(it), _, Type::Bool) => Value::Number(Poly::binary(Op::Ne, self.exact(it, from), 0.into())),
            (Value::Number(it), _, Type::Int(bits @ ..32, signed)) => {
                Value::Number(Atom::Wrap(it, *bits, *signed).into())
            }
            (Value::Number(it), Type::Int(32, false), Type::Int(64, _)) => Value::Number(self.exact(it, from)),
            (Value::Number(it), _, Type::Int(..)) => Value::Number(it),
            (_, _, Type::Int(..) | Type::Bool) => Value::Number(self.unknown()),
            _ => Value::Other,
        }
    }

    fn value_as(&mut self, expr: &Expr, ty: &Type) -> Value {
        let value = self.value(expr);
        self.converted(value, &expr.ty, ty)
    }

    fn anything(&mut self, ty: &Type) -> Value {
        if ty.is_integer() { Value::Number(self.unknown()) } else { Value::Other }
    }

    fn is_element(&self, target: &Target) -> bool {
        target.subscripts.len() > self.program.variables[target.base].ty.rows().0.len()
    }

    fn moved(&mut self, mut target: Target, by: Poly, element: &Type) -> Target {
        match (target.subscripts.last_mut(), self.program.layout(element)) {
            (Some(last), _) if target.members.is_empty() => *last = last.clone() + by,
            (_, Some((size, _))) => target.offset = target.offset + by * (size as i64).into(),
            _ => target.offset = self.unknown(),
        }
        target
    }

    fn place(&mut self, expr: &Expr) -> Option<Target> {
        match &expr.kind {
            Kind::Var(id) => {
                let is_own = self.own.contains(id) || !matches!(expr.ty, Type::Array(..));
                Some(Target { base: *id, is_own, subscripts: Vec::new(), members: Vec::new(), offset: Poly::default() })
            }
            Kind::Member(name) => {
                let mut target = self.place(&expr.parts[0])?;
                let Type::Struct(at) = expr.parts[0].ty else { return None };
                let it = &self.program.structs[at];
                let mut end = 0u64;
                for (field, ty) in it.fields.iter().filter(|_| !it.is_union) {
                    let (size, align) = self.program.layout(ty)?;
                    end = end.next_multiple_of(align);
                    if field == name {
                        break;
                    }
                    end += size;
                }
                target.offset = target.offset + (end as i64).into();
                // All members of a union are one.
                target.members.push(if it.is_union || target.members.last().is_some_and(String::is_empty) {
                    String::new()
                } else {
                    name.clone()
                });
                Some(target)
            }
            Kind::Index | Kind::Deref => {
                let pointer = self.value(&expr.parts[0]);
                let index = expr.parts.get(1).map_or(Poly::default(), |it| self.number(it));
                let Value::Pointer(target) = pointer else {
                    self.obstacles.push((
                        "a pointer that may lead to more than one array, or to one that is not known".into(),
                        expr.at,
                    ));
                    return None;
                };
                Some(self.moved(target, index, &expr.ty))
            }
            _ => {
                self.value(expr);
                None
            }
        }
    }

    fn touch(&mut self, target: &Target, writes: bool, at: Place) {
        if !target.is_own {
            let (subscripts, members, around) =
                (target.subscripts.clone(), target.members.clone(), self.around.clone());
            self.accesses.push(Access { array: target.base, subscripts, members, writes, around, at });
        }
    }

    fn read(&mut self, target: Option<Target>, expr: &Expr) -> Value {
        let Some(mut target) = target else { return self.anything(&expr.ty) };
        if matches!(expr.ty, Type::Array(..)) || expr.var().is_none() && matches!(expr.ty, Type::JavaArray(_)) {
            if target.members.is_empty() && !self.is_element(&target) {
                target.subscripts.push(Poly::default());
            }
            return Value::Pointer(target);
        }
        if !target.is_own && matches!(expr.ty, Type::Pointer(_)) && target.members.is_empty() {
            target.subscripts.push(Poly::default());
            return Value::Pointer(target);
        }
        self.touch(&target, false, expr.at);
        let (id, ty) = (target.base, &self.program.variables[target.base].ty);
        match (&expr.ty, self.program.layout(ty.rows().1)) {
            _ if target.is_own && (*ty != expr.ty || !target.members.is_empty()) => self.anything(&expr.ty),
            _ if target.is_own && self.own.contains(&id) => {
                self.state.get(&id).cloned().unwrap_or_else(|| self.anything(ty))
            }
            (Type::Pointer(_) | Type::JavaArray(_), _) if target.is_own => {
                Value::Pointer(Target { is_own: false, subscripts: vec![Poly::default()], ..target })
            }
            _ if target.is_own && ty.is_integer() => Value::Number(Atom::Scalar(id).into()),
            (Type::Int(bits, signed), Some((size, _)))
                if !self.written.contains(&id) && !matches!(ty, Type::JavaArray(_)) && ty.in_rows().is_none() =>
            {
                let offset = flat_index(self.program, id, &target.subscripts) * (size as i64).into() + target.offset;
                Value::Number(Atom::Load(id, offset, *bits, *signed).into())
            }
            _ => self.anything(&expr.ty),
        }
    }

    fn write(&mut self, target: Option<&Target>, value: &Value, expr: &Expr) {
        let Some(target) = target else { return };
        if !target.is_own && matches!(expr.ty, Type::Pointer(_)) {
            return self.obstacles.push(("a change to a pointer in an array".into(), expr.at));
        }
        self.touch(target, true, expr.at);
        if target.is_own && self.program.variables[target.base].ty == expr.ty {
            self.state.insert(target.base, value.clone());
        }
    }

    fn arithmetic(&mut self, op: Op, (left, left_ty): (Value, &Type), right: &Expr) -> Value {
        if let Value::Pointer(target) = left {
            let by = self.number(right) * (if op == Op::Sub { -1 } else { 1 }).into();
            return Value::Pointer(self.moved(target, by, left_ty.target().unwrap_or(left_ty)));
        }
        let ty = if op.shifts() { left_ty.promoted() } else { left_ty.common(&right.ty) };
        let (Value::Number(a), Value::Number(b)) = (self.converted(left, left_ty, &ty), self.value_as(right, &ty))
        else {
            return Value::Other;
        };
        let shift = b.constant().filter(|it| (0..28).contains(it));
        let result = match op {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a * b,
            Op::Shl if shift.is_some() => a * (1 << shift.unwrap_or(0)).into(),
            Op::ShrZeros => self.unknown(),
            _ if op.compares() && ty == Type::Int(64, false) && !(self.is_natural(&a) && self.is_natural(&b)) => {
                self.unknown()
            }
            _ => match (op, self.exact(a, &ty), self.exact(b, &ty)) {
                (Op::Rem, a, b) => a.clone() - Poly::binary(Op::Div, a, b.clone()) * b,
                (Op::Shl | Op::Shr, ..) if self.program.language == crate::Language::Java && shift.is_none() => {
                    self.unknown()
                }
                (_, a, b) => Poly::binary(op, a, b),
            },
        };
        Value::Number(if result.is_tame() { result } else { self.unknown() })
    }

    /// Runs two branches, and joins what they leave. One that `leaves` counts for nothing.
    fn branch<T>(&mut self, test: &Poly, leaves: [bool; 2], mut run: impl FnMut(&mut Self, usize) -> T) -> [T; 2] {
        let (before, depth) = (self.state.clone(), self.around.len());
        let [(yes, a), (no, b)] = [0, 1].map(|side| {
            self.around.push(Around::Guard(if side == 0 { test.clone() } else { test.clone().negated_test() }));
            let result = run(self, side);
            self.around.truncate(depth);
            (std::mem::replace(&mut self.state, before.clone()), result)
        });
        self.state = match leaves {
            [true, _] => no,
            [_, true] => yes,
            _ => {
                yes.into_iter().filter_map(|(id, it)| Some((id, self.either(test, it, no.get(&id)?.clone())))).collect()
            }
        };
        [a, b]
    }

    fn either(&mut self, test: &Poly, yes: Value, no: Value) -> Value {
        let mut choose = |a: Poly, b: Poly| {
            let chosen = if a == b { a } else { Atom::Select(test.clone(), a, b).into() };
            if chosen.is_tame() { chosen } else { self.unknown() }
        };
        match (yes, no) {
            (Value::Number(a), Value::Number(b)) => Value::Number(choose(a, b)),
            (Value::Pointer(a), Value::Pointer(b))
                if a.base == b.base && a.members == b.members && a.subscripts.len() == b.subscripts.len() =>
            {
                let subscripts = a.subscripts.into_iter().zip(b.subscripts).map(|(a, b)| choose(a, b)).collect();
                Value::Pointer(Target { subscripts, offset: choose(a.offset, b.offset), ..a })
            }
            (Value::Null, it) | (it, Value::Null) => it,
            _ => Value::Other,
        }
    }

    fn test(&mut self, expr: &Expr) -> Poly {
        let value = self.number(expr);
        self.exact(value, &expr.ty)
    }

    fn value(&mut self, expr: &Expr) -> Value {
        let parts = &expr.parts;
        if let Some(value) = expr.constant() {
            return Value::Number(if Poly::from(value).is_tame() { value.into() } else { self.unknown() });
        }
        let value = match &expr.kind {
            Kind::Var(_) | Kind::Member(_) | Kind::Index | Kind::Deref => {
                let target = self.place(expr);
                self.read(target, expr)
            }
            Kind::Address => self.place(&parts[0]).map_or(Value::Other, Value::Pointer),
            Kind::Cast => self.value_as(&parts[0], &expr.ty),
            Kind::Unary('!') => Value::Number(self.test(&parts[0]).negated_test()),
            Kind::Unary(mark) if expr.ty.is_integer() => {
                Value::Number(Poly::from(-i64::from(*mark == '~')) - self.number(&parts[0]))
            }
            Kind::Binary(Op::Comma) => {
                self.value(&parts[0]);
                self.value(&parts[1])
            }
            Kind::Binary(op @ (Op::Both | Op::Either)) => {
                let (first, side) = (self.test(&parts[0]), usize::from(*op == Op::Either));
                let second = self.branch(&first, [false; 2], |walk, it| (it == side).then(|| walk.test(&parts[1])));
                Value::Number(Poly::binary(*op, first, second.into_iter().flatten().next().unwrap_or_default()))
            }
            Kind::Binary(op) => {
                let left = self.value(&parts[0]);
                self.arithmetic(*op, (left, &parts[0].ty), &parts[1])
            }
            Kind::Select => {
                let test = self.test(&parts[0]);
                let [yes, no] = self.branch(&test, [false; 2], |walk, side| walk.value_as(&parts[1 + side], &expr.ty));
                self.either(&test, yes, no)
            }
            Kind::Assign(None) => {
                let (value, target) = (self.value_as(&parts[1], &expr.ty), self.place(&parts[0]));
                self.write(target.as_ref(), &value, &parts[0]);
                value
            }
            Kind::Assign(Some(op)) | Kind::Step(op, _) => {
                let (target, one) = (self.place(&parts[0]), Expr::int(1, crate::ir::INT, expr.at));
                let (earlier, operand) = (self.read(target.clone(), &parts[0]), parts.get(1).unwrap_or(&one));
                let value = self.arithmetic(*op, (earlier.clone(), &expr.ty), operand);
                let value = self.converted(value, &expr.ty.common(&operand.ty), &expr.ty);
                self.write(target.as_ref(), &value, &parts[0]);
                if matches!(expr.kind, Kind::Step(_, true)) { earlier } else { value }
            }
            Kind::Call(id) => self.call(*id, parts),
            Kind::Length => match self.value(&parts[0]) {
                Value::Pointer(it) if !it.is_own => {
                    Value::Number(Atom::Length(it.base, it.subscripts.len() - 1).into())
                }
                _ => Value::Other,
            },
            Kind::Library(name)
                if expr.ty.is_integer()
                    && matches!(&**name, "abs" | "llabs" | "java_abs" | "java_min" | "java_max") =>
            {
                let a = self.number(&parts[0]);
                let b = parts.get(1).map_or(Poly::default() - a.clone(), |it| self.number(it));
                let test = Poly::binary(if name == "java_min" { Op::Lt } else { Op::Gt }, a.clone(), b.clone());
                self.either(&test, Value::Number(a), Value::Number(b))
            }
            _ => {
                parts.iter().for_each(|it| drop(self.value(it)));
                Value::Other
            }
        };
        if value == Value::Other { self.anything(&expr.ty) } else { value }
    }
}
