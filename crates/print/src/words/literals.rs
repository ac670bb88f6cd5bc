//! Literals, spelled as in the source wherever OpenCL C reads that spelling alike.

use super::Printer;
use super::expressions::Level;
use clport_tree::{Expr, ExprKind, Span, Type, TypeKind};

impl Printer<'_> {
    /// The one token that is the whole expression.
    fn spelling(&self, expr: &Expr) -> Option<(u32, &str)> {
        expr.span.filter(|span| span.0 == span.1).map(|span| (span.0, self.token(span.0)))
    }

    /// Prints a number, of which a minus sign is a token of its own.
    fn number(&mut self, text: &str, origin: Option<u32>) -> Level {
        let digits = text.strip_prefix('-');
        if digits.is_some() {
            self.word("-");
        }
        self.named(digits.unwrap_or(text), origin);
        if digits.is_some() { Level::Unary } else { Level::Postfix }
    }

    pub fn integer(&mut self, bits: u64, expr: &Expr) -> Level {
        let (origin, written) = self.spelling(expr).unzip();
        let int = expr.ty.as_int();
        let text = match (written.unwrap_or(""), int) {
            (word, Some(_)) if word.starts_with('\'') && word.is_ascii() => word.to_string(),
            (word, Some(_)) if word.starts_with(|it: char| it.is_ascii_digit()) && is_plain_integer(word) => {
                word.replace('\'', "").replace("LL", "L").replace("ll", "l")
            }
            _ if expr.ty.kind == TypeKind::Bool => (bits != 0).to_string(),
            (_, Some(int)) => {
                let suffix = match (int.bits, int.signed) {
                    (64, true) => "L",
                    (64, false) => "UL",
                    (32, false) => "u",
                    _ => "",
                };
                match bits as i64 {
                    value if int.signed && int.bits >= 32 && value == i64::MIN >> (64 - int.bits) => {
                        format!("({}{suffix} - 1)", value + 1)
                    }
                    value if int.signed => format!("{value}{suffix}"),
                    _ => format!("{bits}{suffix}"),
                }
            }
            _ => bits.to_string(),
        };
        self.number(&text, origin)
    }

    pub fn real(&mut self, value: f64, expr: &Expr) -> Level {
        let (origin, written) = self.spelling(expr).unzip();
        let is_float = expr.ty.kind == TypeKind::Float;
        let (sign, suffix) = (if value.is_sign_negative() { "-" } else { "" }, if is_float { "f" } else { "" });
        let is_real = |word: &&str| {
            let is_number = word.starts_with(|it: char| it.is_ascii_digit() || it == '.') && !is_plain_integer(word);
            is_number
                && word.contains(['.', 'e', 'E', 'p', 'P'])
                && !word.contains('_')
                && word.ends_with(['f', 'F']) == is_float
        };
        let text = match written.filter(is_real) {
            Some(word) => word.replace('\'', "").trim_end_matches(['l', 'L']).to_string(),
            // On some drivers, INFINITY and NAN are no constant expressions.
            None if value.is_nan() => format!("{sign}__builtin_nan{suffix}(\"\")"),
            None if value.is_infinite() && (self.in_constant || !is_float) => format!("{sign}__builtin_inf{suffix}()"),
            None if value.is_infinite() => format!("{sign}INFINITY"),
            None if is_float => format!("{:?}f", value as f32),
            None => format!("{value:?}"),
        };
        self.number(&text, origin)
    }

    /// The zero of a type that is no aggregate.
    pub fn zero(&mut self, expr: &Expr) -> Level {
        let plain = Expr::zero(expr.ty.clone());
        if expr.ty.is_real() { self.real(0.0, &plain) } else { self.integer(0, &plain) }
    }

    /// A small literal as one of the type that it is converted to. A macro keeps its name and gets a cast instead.
    pub fn converted_literal(&self, value: &Expr) -> Option<Expr> {
        let inner = value.bare();
        if inner.span.is_some_and(|span| self.source.token(span.0).spelled.is_none()) {
            return None;
        }
        let kind = match inner.kind {
            ExprKind::Integer(small @ 0..0x100_0000) if value.ty.is_real() => ExprKind::Real((small as f64).to_bits()),
            ExprKind::Integer(small @ 0..0x100_0000) if value.ty.as_int().is_some_and(|it| it.bits >= 32) => {
                ExprKind::Integer(small)
            }
            ExprKind::Real(bits) if value.ty.kind == TypeKind::Float => {
                ExprKind::Real(f64::from(f64::from_bits(bits) as f32).to_bits())
            }
            _ => return None,
        };
        Some(Expr::new(kind, Type::new(value.ty.kind.clone())))
    }

    pub fn text(&mut self, text: &str, span: Option<Span>) {
        let tokens = span.map_or(0..0, |span| span.0..span.1 + 1);
        let is_plain =
            |word: &str| word.starts_with('"') && word.ends_with('"') && word.is_ascii() && !word.contains("??");
        if !tokens.is_empty() && tokens.clone().all(|at| is_plain(self.token(at))) {
            for at in tokens {
                let word = self.source.token(at);
                self.named(&word.text, Some(at)).space();
            }
            self.tight();
            return;
        }
        let escape = |character: char| match character {
            '"' | '\\' | '?' => format!("\\{character}"),
            '\n' => "\\n".into(),
            ' '..='~' => character.into(),
            _ => format!("\\{:03o}", character as u32),
        };
        self.named(&format!("\"{}\"", text.chars().map(escape).collect::<String>()), span.map(|span| span.0));
    }
}

/// Whether this is a decimal, octal or hexadecimal integer with no suffix but C's.
fn is_plain_integer(word: &str) -> bool {
    let digits = word.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => hex.chars().all(|it| it.is_ascii_hexdigit() || it == '\''),
        None => digits.chars().all(|it| it.is_ascii_digit() || it == '\''),
    }
}
