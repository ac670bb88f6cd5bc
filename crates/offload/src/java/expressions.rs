//! Java's expressions, with their types.

use super::{Reader, Scope, children, descendants, fields, library, place};
use crate::hexadecimal;
use crate::ir::{Expr, INT, Kind, LONG, Op, Place, Type};
use tree_sitter::Node;

fn literal(kind: &str, text: &str, at: Place) -> Option<Expr> {
    let digits = text.replace('_', "").to_lowercase();
    let integer = |base, skipped: usize| {
        let value = u64::from_str_radix(digits[skipped..].trim_end_matches('l'), base).ok()?;
        Some(Expr::int(value as i64, if digits.ends_with('l') { LONG } else { INT }, at))
    };
    let real = |value, ty| Some(Expr::new(Kind::Real(value), Vec::new(), ty, at));
    match kind {
        "true" | "false" => Some(Expr::int((kind == "true").into(), Type::Bool, at)),
        "decimal_integer_literal" => integer(10, 0),
        "octal_integer_literal" => integer(8, 0),
        "hex_integer_literal" => integer(16, 2),
        "binary_integer_literal" => integer(2, 2),
        "decimal_floating_point_literal" => match digits.strip_suffix('f') {
            Some(digits) => real(digits.parse::<f32>().ok()?.into(), Type::Float),
            None => real(digits.trim_end_matches('d').parse().ok()?, Type::Double),
        },
        "hex_floating_point_literal" => match digits[2..].strip_suffix('f') {
            Some(digits) => real((hexadecimal::real(digits)? as f32).into(), Type::Float),
            None => real(hexadecimal::real(digits[2..].trim_end_matches('d'))?, Type::Double),
        },
        "character_literal" => {
            let value = match text.as_bytes()[1..text.len() - 1] {
                [plain] => plain.into(),
                [b'\\', b'u', ..] => i64::from_str_radix(&text[3..text.len() - 1], 16).ok()?,
                [b'\\', b'0'..=b'7', ..] => i64::from_str_radix(&text[2..text.len() - 1], 8).ok()?,
                [b'\\', letter] => b"\x08\t\n\x0c\r \\'\""[b"btnfrs\\'\"".iter().position(|it| *it == letter)?].into(),
                _ => return None,
            };
            Some(Expr::int(value, Type::Int(16, false), at))
        }
        _ => None,
    }
}

fn binary(op: Op, left: Expr, right: Expr, at: Place) -> Expr {
    let ty = match (&left.ty, &right.ty) {
        (Type::Bool, Type::Bool) => Type::Bool,
        (a, b) if !a.is_number() || !b.is_number() => {
            return Expr::opaque("an operation on objects", vec![left, right], at);
        }
        (a, _) if op.shifts() => a.promoted(),
        (a, b) => a.common(b),
    };
    let parts = vec![left.cast(&ty), right.cast(if op.shifts() { &INT } else { &ty })];
    Expr::new(Kind::Binary(op), parts, if op.compares() { Type::Bool } else { ty }, at)
}

fn assign(target: Expr, op: Option<Op>, value: Expr, at: Place) -> Expr {
    let ty = target.ty.clone();
    let value = if let Some(op) = op { binary(op, target.clone(), value, at) } else { value };
    Expr::new(Kind::Assign(None), vec![target, value.cast(&ty)], ty, at)
}

/// Whether a method's parameter takes such an argument.
fn widens(from: &Type, to: &Type) -> bool {
    let rank = |ty: &Type| match ty {
        Type::Int(bits, _) => Some(*bits),
        Type::Float => Some(100),
        Type::Double => Some(200),
        _ => None,
    };
    from == to || *to != Type::Int(16, false) && rank(from).zip(rank(to)).is_some_and(|(from, to)| from < to)
}

impl Reader<'_> {
    fn part(&mut self, node: Node, name: &str) -> Expr {
        node.child_by_field_name(name)
            .map_or_else(|| Expr::opaque("this", Vec::new(), place(node)), |it| self.expression(it))
    }

    /// The scopes that a name can come from, innermost first: those of `this`, of a class, or all.
    fn visible(&self, qualifier: Option<&str>) -> Vec<&Scope> {
        let inward = self.scopes.iter().rev();
        match qualifier {
            Some("this") => inward.filter(|it| it.class.is_some()).take(1).collect(),
            Some(class) => inward.filter(|it| it.class.as_deref() == Some(class)).take(1).collect(),
            None => inward.clone().take(inward.take_while(|it| !it.inherits).count() + 1).collect(),
        }
    }

    fn variable(&mut self, qualifier: Option<&str>, name: &str, at: Place) -> Option<Expr> {
        let id = *self.visible(qualifier).iter().find_map(|it| it.variables.get(name))?;
        // A local variable may hide the field where the loop stands.
        if let Some(qualifier) = qualifier {
            self.program.variables[id].host = format!("{qualifier}.{name}");
        }
        Some(self.program.refer(id, at))
    }

    pub(super) fn initializer(&mut self, node: Node, ty: &Type) -> Expr {
        match (node.kind(), ty) {
            ("array_initializer", Type::JavaArray(element)) if element.is_number() => {
                let parts = Vec::from_iter(children(node).into_iter().map(|it| self.expression(it).cast(element)));
                Expr::new(Kind::List(parts.len() as u64), parts, ty.clone(), place(node))
            }
            _ => self.expression(node),
        }
    }

    /// Where its value is not used, `n++` is an assignment, which wraps around as Java's does.
    pub(super) fn for_effect(&mut self, node: Node) -> Expr {
        match self.expression(node) {
            Expr { kind: Kind::Step(op, _), mut parts, at, .. } => {
                assign(parts.remove(0), Some(op), Expr::int(1, INT, at), at)
            }
            other => other,
        }
    }

    pub(super) fn expression(&mut self, node: Node) -> Expr {
        let (at, text, mark) = (place(node), self.words(node), self.field_text(node, "operator"));
        let known = match node.kind() {
            "parenthesized_expression" => children(node).pop().map(|it| self.expression(it)),
            "identifier" => self.variable(None, text, at),
            "field_access" => self.field(node),
            "method_invocation" => return self.call(node),
            "array_access" => {
                let (array, index) = (self.part(node, "array"), self.part(node, "index").cast(&INT));
                let ty = array.ty.target().unwrap_or(&array.ty).clone();
                Some(Expr::new(Kind::Index, vec![array, index], ty, at))
            }
            "binary_expression" => {
                Op::from_mark(mark).map(|op| binary(op, self.part(node, "left"), self.part(node, "right"), at))
            }
            "assignment_expression" => Some(assign(
                self.part(node, "left"),
                Op::from_mark(&mark[..mark.len() - 1]),
                self.part(node, "right"),
                at,
            )),
            "update_expression" => children(node).pop().map(|operand| {
                let (is_after, operand) = (operand.start_byte() == at.0, self.expression(operand));
                let op = if text.starts_with('+') || text.ends_with('+') { Op::Add } else { Op::Sub };
                Expr::new(Kind::Step(op, is_after), vec![operand.clone()], operand.ty, at)
            }),
            "unary_expression" => {
                let operand = self.part(node, "operand");
                let ty = if mark == "!" { Type::Bool } else { operand.ty.promoted() };
                let operand = operand.cast(&ty);
                Some(
                    mark.chars()
                        .next()
                        .filter(|it| *it != '+')
                        .map_or(operand.clone(), |it| Expr::new(Kind::Unary(it), vec![operand], ty, at)),
                )
            }
            "cast_expression" => {
                Some(self.part(node, "value").cast(&Self::type_named(self.field_text(node, "type"), "")))
            }
            "ternary_expression" => {
                let [condition, yes, no] = ["condition", "consequence", "alternative"].map(|it| self.part(node, it));
                // A narrow number keeps its type beside a constant that fits it, and beside a byte if it is a short.
                let keeps = |narrow: &Expr, other: &Expr| {
                    let fits = other.ty == INT && other.constant().is_some_and(|it| narrow.ty.wrap(it) == it);
                    narrow.ty == other.ty
                        || matches!(narrow.ty, Type::Int(..32, _)) && (fits || widens(&other.ty, &narrow.ty))
                };
                let ty = if keeps(&yes, &no) {
                    yes.ty.clone()
                } else if keeps(&no, &yes) {
                    no.ty.clone()
                } else {
                    yes.ty.common(&no.ty)
                };
                Some(Expr::new(Kind::Select, vec![condition, yes.cast(&ty), no.cast(&ty)], ty, at))
            }
            "array_creation_expression" => return self.new_array(node),
            kind => literal(kind, text, at),
        };
        known.unwrap_or_else(|| self.unknown(node, format!("`{}`", text.lines().next().unwrap_or_default())))
    }

    /// Any variable that it names counts as used.
    fn unknown(&mut self, node: Node, what: String) -> Expr {
        let names = descendants(node).into_iter().filter(|it| it.kind() == "identifier");
        Expr::opaque(what, names.filter_map(|it| self.variable(None, self.words(it), place(it))).collect(), place(node))
    }

    fn new_array(&mut self, node: Node) -> Expr {
        let sizes = fields(node, "dimensions");
        let rank = sizes
            .iter()
            .map(|it| if it.kind() == "dimensions" { self.words(*it).matches('[').count() } else { 1 })
            .sum();
        let ty = Self::type_named(self.field_text(node, "type"), &"[".repeat(rank));
        if let Some(values) = node.child_by_field_name("value") {
            return Expr { ty: ty.clone(), ..self.initializer(values, &ty) };
        }
        let length = sizes
            .first()
            .filter(|_| rank == 1)
            .and_then(|it| children(*it).pop())
            .and_then(|it| self.expression(it).constant());
        match length.and_then(|it| u64::try_from(it).ok()) {
            Some(length) => Expr::new(Kind::List(length), Vec::new(), ty, place(node)),
            None => Expr { ty, ..self.unknown(node, "a new array that is not one row of constant length".into()) },
        }
    }

    /// The text before the dot, unless that names a variable.
    fn class_before(&mut self, node: Node) -> Option<&str> {
        let object = self.field_text(node, "object");
        self.variable(None, object, place(node)).is_none().then_some(object.trim_start_matches("java.lang."))
    }

    fn field(&mut self, node: Node) -> Option<Expr> {
        let (at, name) = (place(node), self.field_text(node, "field"));
        if let Some(class) = self.class_before(node).map(String::from)
            && let Some(found) = self.variable(Some(&class), name, at).or_else(|| library::constant(&class, name, at))
        {
            return Some(found);
        }
        let object = self.part(node, "object");
        (name == "length" && matches!(object.ty, Type::JavaArray(_)))
            .then(|| Expr::new(Kind::Length, vec![object], INT, at))
    }

    fn call(&mut self, node: Node) -> Expr {
        let (at, name) = (place(node), self.field_text(node, "name"));
        let arguments =
            Vec::from_iter(fields(node, "arguments").into_iter().flat_map(children).map(|it| self.expression(it)));
        let whole = self.text[at.0..fields(node, "arguments").first().map_or(at.1, Node::start_byte)].to_owned();
        let Some(class) = self.class_before(node).map(String::from) else {
            return self.unknown(node, format!("a call of `{whole}` on an object"));
        };
        let types = |id: usize| self.program.functions[id].parameters.iter().map(|it| &self.program.variables[*it].ty);
        let takes = |id: usize, given: Vec<&Type>| {
            types(id).len() == given.len() && types(id).zip(given).all(|(to, from)| widens(from, to))
        };
        let named = |scope: &Scope| {
            Vec::from_iter(scope.methods.iter().copied().filter(|it| self.program.functions[it.0].name == name))
        };
        let scopes = self.visible(Some(&*class).filter(|it| !it.is_empty()));
        let mut methods = scopes.into_iter().map(named).find(|it| !it.is_empty()).unwrap_or_default();
        methods.retain(|it| takes(it.0, arguments.iter().map(|it| &it.ty).collect()));
        match methods.iter().find(|it| methods.iter().all(|other| takes(other.0, types(it.0).collect()))) {
            Some(&(id, false)) => {
                let parts = arguments.into_iter().zip(types(id)).map(|(it, ty)| it.cast(ty)).collect();
                Expr::new(Kind::Call(id), parts, self.program.functions[id].result.clone(), at)
            }
            Some(_) => self.unknown(node, format!("a call of `{whole}`, which a subclass could override")),
            None => library::call(
                if class.is_empty() && self.text.contains("import static java.lang.Math.") { "Math" } else { &class },
                name,
                &arguments,
                at,
            )
            .unwrap_or_else(|| self.unknown(node, format!("a call of `{whole}`, which runs only on the host"))),
        }
    }
}
