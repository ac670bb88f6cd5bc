//! One typed tree for C and Java. What a kernel cannot hold stays in it as `Opaque`, and is an error only in a marked loop.

use crate::listing::Listing;
use std::collections::BTreeSet;

/// Bytes of [`Listing::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place(pub usize, pub usize);

pub type VarId = usize;
pub type Vars = BTreeSet<VarId>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Language {
    C,
    Java,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Bool,
    /// Its bits, and whether it is signed.
    Int(u32, bool),
    Float,
    Double,
    Pointer(Box<Type>),
    /// Without a length if that is not constant.
    Array(Box<Type>, Option<u64>),
    JavaArray(Box<Type>),
    Struct(usize),
    /// One that kernels lack, in words.
    Other(String),
}

pub const INT: Type = Type::Int(32, true);
pub const LONG: Type = Type::Int(64, true);

impl Type {
    pub fn target(&self) -> Option<&Type> {
        if let Type::Pointer(it) | Type::Array(it, _) | Type::JavaArray(it) = self { Some(it) } else { None }
    }

    /// The rows that lie between an array and its elements, outermost first, and the element.
    pub fn rows(&self) -> (Vec<Option<u64>>, &Type) {
        let (mut lengths, mut inner) = (Vec::new(), self.target().unwrap_or(self));
        while let Type::Array(next, _) | Type::JavaArray(next) = inner {
            lengths.push(if let Type::Array(_, length) = inner { *length } else { None });
            inner = next;
        }
        (lengths, inner)
    }

    /// For a C array of pointers to rows, as `double **` is, the element of those.
    pub fn in_rows(&self) -> Option<&Type> {
        let Some(Type::Pointer(element)) = self.target() else { return None };
        element.target().is_none().then_some(element)
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Type::Int(..) | Type::Bool)
    }

    pub fn is_real(&self) -> bool {
        matches!(self, Type::Float | Type::Double)
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || self.is_real()
    }

    pub fn promoted(&self) -> Type {
        if matches!(self, Type::Bool | Type::Int(..32, _)) { INT } else { self.clone() }
    }

    /// The type in which both languages compute with two numbers.
    pub fn common(&self, other: &Type) -> Type {
        match (self.promoted(), other.promoted()) {
            (it, _) | (_, it) if !it.is_number() => it,
            (Type::Double, _) | (_, Type::Double) => Type::Double,
            (Type::Int(a, a_signed), Type::Int(b, b_signed)) => {
                Type::Int(a.max(b), (a_signed || a < b) && (b_signed || b < a))
            }
            _ => Type::Float,
        }
    }

    /// An integer as this type holds it.
    pub fn wrap(&self, value: i64) -> i64 {
        match *self {
            Type::Bool => (value != 0).into(),
            Type::Int(bits, true) => value << (64 - bits) >> (64 - bits),
            Type::Int(bits, false) => ((value as u64) << (64 - bits) >> (64 - bits)) as i64,
            _ => value,
        }
    }
}

pub struct Struct {
    pub name: String,
    pub is_union: bool,
    pub fields: Vec<(String, Type)>,
    /// Why a kernel cannot have it.
    pub flaw: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// How the host's code names it.
    pub host: String,
    pub at: Place,
    /// Whether it outlives its function's call.
    pub is_global: bool,
    /// Whether a pointer may lead to it.
    pub is_exposed: bool,
    /// The value of an integer constant.
    pub constant: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    /// Java's `>>>`.
    ShrZeros,
    And,
    Or,
    Xor,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
    Both,
    Either,
    Comma,
}

/// Each operator with its mark and its precedence.
const OPERATORS: [(Op, &str, u8); 20] = [
    (Op::Mul, "*", 13),
    (Op::Div, "/", 13),
    (Op::Rem, "%", 13),
    (Op::Add, "+", 12),
    (Op::Sub, "-", 12),
    (Op::Shl, "<<", 11),
    (Op::Shr, ">>", 11),
    (Op::ShrZeros, ">>>", 11),
    (Op::Lt, "<", 10),
    (Op::Le, "<=", 10),
    (Op::Gt, ">", 10),
    (Op::Ge, ">=", 10),
    (Op::Eq, "==", 9),
    (Op::Ne, "!=", 9),
    (Op::And, "&", 8),
    (Op::Xor, "^", 7),
    (Op::Or, "|", 6),
    (Op::Both, "&&", 5),
    (Op::Either, "||", 4),
    (Op::Comma, ",", 1),
];

impl Op {
    pub fn from_mark(mark: &str) -> Option<Op> {
        OPERATORS.iter().find(|it| it.1 == mark).map(|it| it.0)
    }

    /// Its mark and its precedence.
    pub fn spelling(self) -> (&'static str, u8) {
        OPERATORS.iter().find(|it| it.0 == self).map_or(("", 0), |it| (it.1, it.2))
    }

    pub fn compares(self) -> bool {
        matches!(self, Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::Eq | Op::Ne)
    }

    pub fn shifts(self) -> bool {
        matches!(self, Op::Shl | Op::Shr | Op::ShrZeros)
    }

    /// The comparison that says the same of swapped operands.
    pub fn mirrored(self) -> Op {
        match self {
            Op::Lt => Op::Gt,
            Op::Le => Op::Ge,
            Op::Gt => Op::Lt,
            Op::Ge => Op::Le,
            other => other,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Int(i64),
    Real(f64),
    Var(VarId),
    /// `-`, `~` or `!`.
    Unary(char),
    Binary(Op),
    Select,
    /// With the operator of a compound assignment.
    Assign(Option<Op>),
    /// `++` or `--`, and whether it gives the earlier value.
    Step(Op, bool),
    Cast,
    Index,
    Deref,
    Address,
    Member(String),
    Call(usize),
    /// A function without effects that kernels have under this name.
    Library(String),
    Length,
    /// An initialiser in braces. In Java it makes an array, whose length is the number here.
    List(u64),
    Opaque(String),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub parts: Vec<Expr>,
    pub ty: Type,
    pub at: Place,
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.ty == other.ty && self.parts == other.parts
    }
}

impl Expr {
    pub fn new(kind: Kind, parts: Vec<Expr>, ty: Type, at: Place) -> Self {
        Self { kind, parts, ty, at }
    }

    pub fn int(value: i64, ty: Type, at: Place) -> Self {
        Self::new(Kind::Int(ty.wrap(value)), Vec::new(), ty, at)
    }

    pub fn opaque(what: impl Into<String>, parts: Vec<Expr>, at: Place) -> Self {
        let what = what.into();
        Self::new(Kind::Opaque(what.clone()), parts, Type::Other(what), at)
    }

    pub fn cast(self, ty: &Type) -> Self {
        let at = self.at;
        match self.kind {
            _ if self.ty == *ty => self,
            Kind::Int(value) if ty.is_integer() => Self::int(value, ty.clone(), at),
            _ => Self::new(Kind::Cast, vec![self], ty.clone(), at),
        }
    }

    pub fn var(&self) -> Option<VarId> {
        if let Kind::Var(id) = self.kind { Some(id) } else { None }
    }

    /// Itself and all within it, outermost first.
    pub fn all(&self) -> Vec<&Expr> {
        let mut all = vec![self];
        let mut next = 0;
        while let Some(&it) = all.get(next) {
            all.extend(&it.parts);
            next += 1;
        }
        all
    }

    pub fn changes(&self) -> bool {
        matches!(self.kind, Kind::Assign(_) | Kind::Step(..))
    }

    /// The variable within whose own bytes this lies.
    pub fn holder(&self) -> Option<VarId> {
        match &self.kind {
            Kind::Member(_) => self.parts[0].holder(),
            Kind::Index | Kind::Deref if matches!(self.parts[0].ty, Type::Array(..)) => self.parts[0].holder(),
            _ => self.var(),
        }
    }

    pub fn constant(&self) -> Option<i64> {
        let part = |at: usize| self.parts[at].constant();
        let value = match &self.kind {
            Kind::Int(value) => *value,
            Kind::Cast => part(0)?,
            Kind::Unary('-') => part(0)?.wrapping_neg(),
            Kind::Unary('~') => !part(0)?,
            Kind::Unary(_) => (part(0)? == 0).into(),
            Kind::Select => part(if part(0)? != 0 { 1 } else { 2 })?,
            Kind::Binary(op) => {
                let ty = if op.shifts() { self.ty.clone() } else { self.parts[0].ty.common(&self.parts[1].ty) };
                let (a, b) = (ty.wrap(part(0)?), ty.wrap(part(1)?));
                let (bits, is_plain) =
                    (if let Type::Int(bits, _) = ty { bits } else { 0 }, ty != Type::Int(64, false) || (a | b) >= 0);
                match op {
                    Op::Add => a.wrapping_add(b),
                    Op::Sub => a.wrapping_sub(b),
                    Op::Mul => a.wrapping_mul(b),
                    Op::And => a & b,
                    Op::Or => a | b,
                    Op::Xor => a ^ b,
                    _ if !is_plain || op.shifts() && !(0..bits.into()).contains(&b) => return None,
                    Op::Div => a.checked_div(b)?,
                    Op::Rem => a.checked_rem(b)?,
                    Op::Shl => a << b,
                    Op::Shr => a >> b,
                    Op::Lt => (a < b).into(),
                    Op::Gt => (a > b).into(),
                    _ => return None,
                }
            }
            _ => return None,
        };
        self.ty.is_integer().then(|| self.ty.wrap(value))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Expr,
    /// With its first value, if any.
    Declare(VarId),
    /// A sequence, and whether it has braces. One without is a declaration of several variables.
    Block(bool),
    /// A condition, and one or two branches.
    If,
    /// A condition, then the start, the body and the step. It is true for `do`, which tests last.
    Loop(bool),
    Switch,
    /// With its value, unless it is the default.
    Case,
    Break,
    Continue,
    Return,
    /// Any of its parts may run, in any order.
    Opaque(String),
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub form: Form,
    pub value: Option<Expr>,
    pub parts: Vec<Stmt>,
    pub at: Place,
}

impl Stmt {
    pub fn new(form: Form, value: Option<Expr>, parts: Vec<Stmt>, at: Place) -> Self {
        Self { form, value, parts, at }
    }

    pub fn sequence(parts: Vec<Stmt>, at: Place) -> Self {
        Self::new(Form::Block(false), None, parts, at)
    }

    /// Itself and all within it, in the order of the source.
    pub fn all(&self) -> Vec<&Stmt> {
        [self].into_iter().chain(self.parts.iter().flat_map(Stmt::all)).collect()
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        self.all().into_iter().flat_map(|it| &it.value).flat_map(Expr::all).collect()
    }

    /// The statements that it runs one after another.
    pub fn flat(&self) -> Vec<&Stmt> {
        fn listed(it: &Stmt) -> Vec<&Stmt> {
            if it.form == Form::Block(false) { it.parts.iter().flat_map(listed).collect() } else { vec![it] }
        }
        match (&self.form, &self.parts[..]) {
            (Form::Block(_), [only]) => only.flat(),
            (Form::Block(_), parts) => parts.iter().flat_map(listed).collect(),
            _ => vec![self],
        }
    }

    pub fn declared(&self) -> Vars {
        self.all().iter().filter_map(|it| if let Form::Declare(id) = it.form { Some(id) } else { None }).collect()
    }

    /// The `break` or `continue` statements in it that leave it.
    pub fn jumps(&self, form: &Form) -> Vec<&Stmt> {
        match &self.form {
            Form::Loop(_) => Vec::new(),
            Form::Switch if *form == Form::Break => Vec::new(),
            own if own == form => vec![self],
            _ => self.parts.iter().flat_map(|it| it.jumps(form)).collect(),
        }
    }
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<VarId>,
    pub result: Type,
    /// None if this file lacks it.
    pub body: Option<Stmt>,
}

pub struct Program {
    pub language: Language,
    pub listing: Listing,
    /// Java's.
    pub package: Option<String>,
    pub structs: Vec<Struct>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
}

impl Program {
    pub fn new(language: Language, listing: Listing) -> Self {
        let (package, structs, variables, functions) = Default::default();
        Self { language, listing, package, structs, variables, functions }
    }

    pub fn add_variable(&mut self, name: &str, ty: Type, at: Place, is_global: bool) -> VarId {
        let (name, host) = (name.to_owned(), name.to_owned());
        self.variables.push(Variable { name, ty, host, at, is_global, is_exposed: false, constant: None });
        self.variables.len() - 1
    }

    pub fn refer(&self, id: VarId, at: Place) -> Expr {
        let Variable { ty, constant, .. } = &self.variables[id];
        Expr::new(constant.map_or(Kind::Var(id), Kind::Int), Vec::new(), ty.clone(), at)
    }

    /// The functions that a statement reaches, each after those that it calls. The error is a call that recurses.
    pub fn callees<'a>(&'a self, stmt: &'a Stmt) -> Result<Vec<usize>, &'a Expr> {
        fn visit<'a>(
            program: &'a Program,
            stmt: &'a Stmt,
            open: &mut Vec<usize>,
            all: &mut Vec<usize>,
        ) -> Result<(), &'a Expr> {
            for expr in stmt.exprs() {
                match expr.kind {
                    Kind::Call(id) if open.contains(&id) => return Err(expr),
                    Kind::Call(id) if !all.contains(&id) => {
                        open.push(id);
                        program.functions[id].body.iter().try_for_each(|it| visit(program, it, open, all))?;
                        all.extend(open.pop());
                    }
                    _ => {}
                }
            }
            Ok(())
        }
        let mut all = Vec::new();
        visit(self, stmt, &mut Vec::new(), &mut all).map(|()| all)
    }

    /// The global variables that a function names, itself or through others.
    pub fn globals_of(&self, function: usize) -> Vars {
        let Some(body) = &self.functions[function].body else { return Vars::new() };
        let callees = self.callees(body).unwrap_or_default();
        let bodies = callees.iter().flat_map(|it| &self.functions[*it].body).chain([body]);
        bodies.flat_map(Stmt::exprs).filter_map(Expr::var).filter(|it| self.variables[*it].is_global).collect()
    }

    /// The size and the alignment.
    pub fn layout(&self, ty: &Type) -> Option<(u64, u64)> {
        let size = match ty {
            Type::Bool => 1,
            Type::Int(bits, _) => u64::from(bits / 8),
            Type::Float => 4,
            Type::Double | Type::Pointer(_) => 8,
            Type::Array(element, length) => {
                return self.layout(element).and_then(|(size, align)| Some((size.checked_mul((*length)?)?, align)));
            }
            Type::Struct(at) if self.structs[*at].flaw.is_none() => {
                let (mut end, mut align) = (0u64, 1);
                for (_, field) in &self.structs[*at].fields {
                    let (size, own) = self.layout(field)?;
                    let start = if self.structs[*at].is_union { 0 } else { end.next_multiple_of(own) };
                    (end, align) = (end.max(start + size), align.max(own));
                }
                return Some((end.next_multiple_of(align), align));
            }
            _ => return None,
        };
        Some((size, size))
    }
}
