//! Types, expressions and statements as CUDA. Java's keep Java's arithmetic through `clport_java.cuh`.

use super::names::{self, Names};
use crate::analysis::counted;
use crate::ir::{Expr, Form, Kind, Language, Op, Program, Stmt, Type, VarId};

/// The precedence of an operand that needs no brackets anywhere, and of others.
const POSTFIX: u8 = 15;
const PREFIX: u8 = 14;
const CONDITIONAL: u8 = 3;
const ASSIGNMENT: u8 = 2;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub program: &'a Program,
    pub names: &'a Names,
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") }).collect()
}

pub fn number_type(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::Int(bits, true) => ["signed char", "short", "int", "long"][bits.ilog2() as usize - 3],
        Type::Int(bits, false) => {
            ["unsigned char", "unsigned short", "unsigned", "unsigned long"][bits.ilog2() as usize - 3]
        }
        Type::Float => "float",
        Type::Double => "double",
        _ => "void",
    }
}

fn real(value: f64, ty: &Type) -> String {
    let cast = if *ty == Type::Float { "" } else { "(double)" };
    match value {
        _ if value.is_nan() => format!("{cast}NAN"),
        _ if value.is_infinite() => format!("{}{cast}INFINITY", if value < 0.0 { "-" } else { "" }),
        _ if *ty == Type::Float => format!("{:?}f", value as f32),
        _ => format!("{value:?}"),
    }
}

fn integer(value: i64, ty: &Type) -> String {
    match *ty {
        Type::Bool => (value != 0).to_string(),
        Type::Int(32, false) => format!("{value}u"),
        Type::Int(64, false) => format!("{}ul", value as u64),
        Type::Int(bits @ 32.., _) if value == -1 << (bits - 1) => format!("({} - 1)", integer(value + 1, ty)),
        Type::Int(64, _) => format!("{value}l"),
        _ => value.to_string(),
    }
}

impl Code<'_> {
    pub fn is_java(&self) -> bool {
        self.program.language == Language::Java
    }

    pub fn name(&self, id: VarId) -> &str {
        &self.names.variables[id]
    }

    pub fn declare(&self, ty: &Type, name: &str) -> String {
        match ty {
            Type::Pointer(target) if matches!(**target, Type::Array(..)) => self.declare(target, &format!("(*{name})")),
            Type::Pointer(target) => self.declare(target, &format!("*{name}")),
            Type::Array(element, length) => self.declare(element, &format!("{name}[{}]", length.unwrap_or(0))),
            Type::JavaArray(_) => format!("java_array<{}, {}> {name}", number_type(ty.rows().1), ty.rows().0.len() + 1),
            Type::Struct(at) => format!("{} {name}", self.names.structs[*at]),
            _ => format!("{} {name}", number_type(ty)),
        }
    }

    /// Whether it is a C array whose rows have a length that is not constant. A kernel sees it as one long row.
    pub fn is_flattened(&self, id: VarId) -> bool {
        !self.is_java() && self.program.variables[id].ty.rows().0.contains(&None)
    }

    /// The type in which a kernel or a function takes a variable from outside.
    pub fn passed_type(&self, id: VarId) -> Type {
        match &self.program.variables[id].ty {
            ty if self.is_flattened(id) => Type::Pointer(Box::new(ty.rows().1.clone())),
            Type::Array(element, _) => Type::Pointer(element.clone()),
            ty => ty.clone(),
        }
    }

    /// The variable, the depth and the terms of the offset, for a part of a flattened array.
    fn flattened(&self, expr: &Expr) -> Option<(VarId, usize, Vec<String>)> {
        if let Some(id) = expr.var() {
            return self.is_flattened(id).then(|| (id, 0, Vec::new()));
        }
        let (id, depth, mut terms) = self.flattened(expr.parts.first().filter(|_| expr.kind == Kind::Index)?)?;
        let rows = self.program.variables[id].ty.rows().0.len();
        let strides = (depth + 1..=rows).map(|it| format!(" * {}_length{it}", self.name(id)));
        terms.push(self.operand(&expr.parts[1], 13) + &String::from_iter(strides));
        (depth <= rows).then_some((id, depth + 1, terms))
    }

    pub fn expr(&self, expr: &Expr) -> String {
        self.operand(expr, ASSIGNMENT)
    }

    /// In brackets if it binds less tightly than `least`.
    pub fn operand(&self, expr: &Expr, least: u8) -> String {
        let (text, precedence) = self.java_arithmetic(expr).map_or_else(|| self.plain(expr), |it| (it, POSTFIX));
        if precedence < least { format!("({text})") } else { text }
    }

    fn list(&self, parts: &[Expr]) -> Vec<String> {
        parts.iter().map(|it| self.expr(it)).collect()
    }

    /// The operations whose result C++ leaves open or gives otherwise.
    fn java_arithmetic(&self, expr: &Expr) -> Option<String> {
        let is_whole = matches!(expr.ty, Type::Int(..));
        if let Some(value) = expr.constant().filter(|_| self.is_java()) {
            return Some(if value < 0 { format!("({})", integer(value, &expr.ty)) } else { integer(value, &expr.ty) });
        }
        let (name, can_fail) = match &expr.kind {
            _ if !self.is_java() => return None,
            Kind::Binary(Op::Add) if is_whole => ("plus", false),
            Kind::Binary(Op::Sub) | Kind::Unary('-') if is_whole => ("minus", false),
            Kind::Binary(Op::Mul) if is_whole => ("times", false),
            Kind::Binary(Op::Div | Op::Rem) if is_whole && expr.parts[1].constant() > Some(0) => return None,
            Kind::Binary(Op::Div) if is_whole => ("java_quotient", true),
            Kind::Binary(Op::Rem) => {
                if is_whole {
                    ("java_remainder", true)
                } else {
                    ("fmod", false)
                }
            }
            Kind::Binary(Op::Shl) => ("java_shift_left", false),
            Kind::Binary(Op::Shr) => ("java_shift_right", false),
            Kind::Binary(Op::ShrZeros) => ("java_shift_zeros", false),
            Kind::Library(name) if name.starts_with("java_floor") => (name.as_str(), true),
            Kind::Cast if is_whole && expr.parts[0].ty.is_real() => {
                let (cast, name) = if expr.ty == crate::ir::LONG {
                    (String::new(), "long")
                } else {
                    (format!("({})", number_type(&expr.ty)), "int")
                };
                return Some(format!("({cast}java_{name}({}))", self.expr(&expr.parts[0])));
            }
            _ => return None,
        };
        Some(format!("{name}({}{})", self.list(&expr.parts).join(", "), if can_fail { ", failed" } else { "" }))
    }

    fn plain(&self, expr: &Expr) -> (String, u8) {
        let part = |at: usize, least| self.operand(&expr.parts[at], least);
        if let Some((id, _, terms)) = self.flattened(expr).filter(|it| it.1 > 0) {
            let (name, offset) = (self.name(id), terms.join(" + "));
            return (
                if expr.ty.target().is_some() { format!("({name} + {offset})") } else { format!("{name}[{offset}]") },
                POSTFIX,
            );
        }
        match &expr.kind {
            Kind::Int(value) => (integer(*value, &expr.ty), if *value < 0 { PREFIX } else { POSTFIX }),
            Kind::Real(value) => (real(*value, &expr.ty), PREFIX),
            Kind::Var(id) => (self.name(*id).into(), POSTFIX),
            Kind::Unary(mark) => (
                format!(
                    "{mark}{}",
                    part(0, if matches!(expr.parts[0].kind, Kind::Real(0.0..)) { PREFIX } else { POSTFIX })
                ),
                PREFIX,
            ),
            Kind::Binary(op) => {
                let (mark, precedence) = op.spelling();
                // Compilers ask for brackets between these and any other operator.
                let least = if (4..=8).contains(&precedence) && !matches!(op, Op::Both) || op.shifts() {
                    13
                } else {
                    precedence
                };
                let left = if expr.parts[0].kind == expr.kind { precedence } else { least };
                (
                    format!(
                        "{}{}{mark} {}",
                        part(0, left),
                        if *op == Op::Comma { "" } else { " " },
                        part(1, least.max(precedence + 1))
                    ),
                    precedence,
                )
            }
            Kind::Select => (
                format!("{} ? {} : {}", part(0, CONDITIONAL + 1), part(1, CONDITIONAL), part(2, CONDITIONAL)),
                CONDITIONAL,
            ),
            Kind::Assign(op) => (
                format!("{} {}= {}", part(0, PREFIX), op.map_or("", |it| it.spelling().0), part(1, ASSIGNMENT)),
                ASSIGNMENT,
            ),
            Kind::Step(op, true) => (part(0, POSTFIX) + &op.spelling().0.repeat(2), POSTFIX),
            Kind::Step(op, false) => (op.spelling().0.repeat(2) + &part(0, POSTFIX), PREFIX),
            Kind::Cast if matches!(expr.parts[0].kind, Kind::List(_)) => {
                (self.declare(&expr.ty, "").trim_end().to_owned() + &part(0, POSTFIX), POSTFIX)
            }
            Kind::Cast => (format!("({}){}", self.declare(&expr.ty, "").trim_end(), part(0, PREFIX)), PREFIX),
            Kind::Index => (format!("{}[{}]", part(0, POSTFIX), part(1, ASSIGNMENT)), POSTFIX),
            Kind::Deref => (format!("*{}", part(0, PREFIX)), PREFIX),
            Kind::Address => (format!("&{}", part(0, PREFIX)), PREFIX),
            Kind::Member(name) if expr.parts[0].kind == Kind::Deref => {
                (format!("{}->{}", self.operand(&expr.parts[0].parts[0], POSTFIX), names::member(name)), POSTFIX)
            }
            Kind::Member(name) => (format!("{}.{}", part(0, POSTFIX), names::member(name)), POSTFIX),
            Kind::Call(id) => {
                let globals = self.program.globals_of(*id).into_iter().map(|it| self.name(it).to_owned());
                let arguments = Vec::from_iter(
                    self.list(&expr.parts).into_iter().chain(globals).chain(self.is_java().then(|| "failed".into())),
                );
                (format!("own::{}({})", self.names.functions[*id], arguments.join(", ")), POSTFIX)
            }
            Kind::Library(name) if expr.ty == Type::Bool => (format!("(bool){name}({})", part(0, ASSIGNMENT)), PREFIX),
            Kind::Library(name) => (format!("{name}({})", self.list(&expr.parts).join(", ")), POSTFIX),
            Kind::Length => (format!("{}.length[0]", part(0, POSTFIX)), POSTFIX),
            Kind::List(_) | Kind::Opaque(_) => {
                // C++ forbids narrowing in braces.
                let element = expr.ty.target().filter(|it| it.is_number());
                let items =
                    Vec::from_iter(expr.parts.iter().map(|it| element.map_or(it.clone(), |ty| it.clone().cast(ty))));
                (format!("{{{}}}", self.list(&items).join(", ")), POSTFIX)
            }
        }
    }

    /// A branch or a body, which starts on the line of its head.
    fn branch(&self, stmt: &Stmt) -> String {
        match stmt.flat()[..] {
            [only] if matches!(only.form, Form::Expr | Form::Break | Form::Continue | Form::Return) => {
                format!("\n{}", indented(&self.stmt(only)))
            }
            _ => format!(" {{\n{}}}\n", indented(&String::from_iter(stmt.flat().into_iter().map(|it| self.stmt(it))))),
        }
    }

    fn repeat(&self, stmt: &Stmt, tests_last: bool) -> String {
        let mut condition = stmt.value.as_ref().map(|it| self.operand(it, 6));
        // After a failure the values are made up, and might never end it.
        if self.is_java() && counted::recognise(stmt).is_err() {
            condition = Some(condition.map_or("!failed".into(), |it| format!("!failed && {it}")));
        }
        let (condition, body) = (condition.unwrap_or_default(), self.branch(&stmt.parts[1]));
        let steps =
            Vec::from_iter(stmt.parts[2].flat().into_iter().flat_map(|it| &it.value).map(|it| self.operand(it, 0)))
                .join(", ");
        let starts = Vec::from_iter(stmt.parts[0].flat().into_iter().map(|it| self.stmt(it)));
        match &starts[..] {
            _ if tests_last => format!("do{body}while ({condition});\n"),
            [] if steps.is_empty() && !condition.is_empty() => format!("while ({condition}){body}"),
            [start] if start.lines().count() == 1 => format!("for ({} {condition}; {steps}){body}", start.trim_end()),
            _ => format!("{{\n{}}}\n", indented(&format!("{}for (; {condition}; {steps}){body}", starts.concat()))),
        }
    }

    pub fn stmt(&self, stmt: &Stmt) -> String {
        let value =
            stmt.value.as_ref().map(|it| self.operand(it, if stmt.form == Form::Expr { 0 } else { ASSIGNMENT }));
        match (&stmt.form, value) {
            (Form::Declare(id), value) => {
                let (ty, name) = (&self.program.variables[*id].ty, self.name(*id));
                match (ty, stmt.value.as_ref().map(|it| &it.kind), value) {
                    (Type::JavaArray(element), Some(Kind::List(length)), Some(items)) => {
                        format!(
                            "{} {name}_items[{}] = {items};\n{} = {{{name}_items, {{{length}}}, &failed}};\n",
                            number_type(element),
                            length.max(&1),
                            self.declare(ty, name)
                        )
                    }
                    (Type::Pointer(_), Some(Kind::Cast), Some(value)) => {
                        format!("{} = ({}){value};\n", self.declare(ty, name), self.declare(ty, ""))
                    }
                    (.., Some(value)) => format!("{} = {value};\n", self.declare(ty, name)),
                    _ => format!("{};\n", self.declare(ty, name)),
                }
            }
            (Form::Block(false), _) => stmt.parts.iter().map(|it| self.stmt(it)).collect(),
            (Form::Block(true), _) => {
                format!("{{\n{}}}\n", indented(&String::from_iter(stmt.parts.iter().map(|it| self.stmt(it)))))
            }
            (Form::If, Some(test)) => {
                let other = stmt.parts.get(1).map(|it| {
                    if it.form == Form::If {
                        format!("else {}", self.stmt(it))
                    } else {
                        format!("else{}", self.branch(it))
                    }
                });
                format!("if ({test}){}{}", self.branch(&stmt.parts[0]), other.unwrap_or_default())
                    .replace("\n}\nelse", "\n} else")
            }
            (Form::Loop(tests_last), _) => self.repeat(stmt, *tests_last),
            (Form::Switch, Some(value)) => format!("switch ({value}){}", self.branch(&stmt.parts[0])),
            (Form::Case, value) => value.map_or("default:;\n".into(), |it| format!("case {it}:;\n")),
            (Form::Break, _) => "break;\n".into(),
            (Form::Continue, _) => "continue;\n".into(),
            (Form::Return, value) => value.map_or("return;\n".into(), |it| format!("return {it};\n")),
            (_, value) => format!("{};\n", value.unwrap_or_default()),
        }
    }
}
