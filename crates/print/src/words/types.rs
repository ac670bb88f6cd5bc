//! Types, as C's specifiers and declarators. An address space goes with the object that lives in it.

use super::{Item, Printer};
use clport_tree::{Expr, Int, Space, Sugar, Type, TypeKind};

/// What a declaration starts with, which all its declarators share.
#[derive(PartialEq)]
pub struct Specifiers<'a> {
    space: Space,
    base: &'a Type,
}

pub fn specifiers(ty: &Type, space: Space) -> Specifiers<'_> {
    match &ty.kind {
        TypeKind::Pointer(target, space) => specifiers(target, *space),
        TypeKind::Array(element, _) => specifiers(element, space),
        _ => Specifiers { space, base: ty },
    }
}

/// The type that a run of keywords such as `unsigned long int` names.
fn spelled_integer(words: &[&str]) -> Option<Int> {
    let has = |word| words.contains(&word);
    let bits = [("char", 8), ("short", 16), ("long", 64)].into_iter().find(|(word, _)| has(word)).map_or(32, |it| it.1);
    (!words.is_empty()).then_some(Int { bits, signed: !has("unsigned") })
}

impl Printer<'_> {
    fn qualifiers(&mut self, ty: &Type, space: Space) {
        self.phrase(match space {
            Space::Global => "__global",
            Space::Local => "__local",
            Space::Constant => "__constant",
            Space::Generic => "clport_generic",
            _ => "",
        });
        self.out.headers.extend((space == Space::Generic).then(|| "generic.clh".into()));
        let all =
            [("const", ty.constant && space != Space::Constant), ("volatile", ty.volatile), ("restrict", ty.restrict)];
        for (word, _) in all.into_iter().filter(|(_, applies)| *applies) {
            self.phrase(word);
        }
    }

    /// The integer keywords that the source has just before a token.
    fn keywords_before(&self, token: Option<u32>) -> Vec<&str> {
        let is_keyword = |word: &&str| matches!(*word, "unsigned" | "signed" | "char" | "short" | "int" | "long");
        let is_qualifier =
            |word: &&str| matches!(*word, "const" | "volatile" | "*" | "&" | "(" | "__restrict__" | "__restrict");
        let earlier = (0..token.unwrap_or(0)).rev().map(|at| self.token(at)).skip_while(is_qualifier);
        let mut all: Vec<&str> = earlier.take_while(|it| is_keyword(it) || *it == "const").filter(is_keyword).collect();
        all.reverse();
        all.dedup();
        all
    }

    /// `name` is the token of the declared name, from which the source's own spelling of an integer is found.
    pub fn specifiers(&mut self, it: &Specifiers, is_pointed_to: bool, name: Option<u32>) {
        self.qualifiers(it.base, it.space);
        self.base(it.base, is_pointed_to, name);
        self.space();
    }

    fn base(&mut self, ty: &Type, is_pointed_to: bool, name: Option<u32>) {
        self.out.needs_double |= ty.kind == TypeKind::Double;
        match (ty.sugar, &ty.kind) {
            (Some(Sugar::Alias(id)), kind)
                if *kind == self.program[id].ty.kind && !(self.in_record && is_pointed_to && ty.is_aggregate()) =>
            {
                let alias = &self.program[id];
                if alias.name.text == "size_t" && *kind == Type::ULONG.kind {
                    self.word("size_t");
                } else if alias.span.is_none() && !alias.may_alias || crate::reserved::is_keyword(&alias.name.text) {
                    self.base(&alias.ty, is_pointed_to, None);
                } else {
                    self.item(Item::Alias(id), None);
                }
            }
            (Some(Sugar::Enum(id)), _) => _ = self.item(Item::Enum(id), None),
            (_, TypeKind::Int(int)) => {
                let written = self.keywords_before(name);
                let text = if spelled_integer(&written) == Some(*int) { written.join(" ") } else { int.name() };
                self.phrase(&text);
            }
            (_, TypeKind::Record(id)) => match &self.program[*id].vector {
                Some(vector) => {
                    self.out.needs_double |= vector.starts_with("double");
                    self.word(vector);
                }
                None if self.in_record && is_pointed_to => {
                    self.out.tags.insert(*id);
                    let keyword = if self.program[*id].is_union { "union" } else { "struct" };
                    let tag = self.names.item(Item::Record(*id));
                    self.phrase(keyword).word(tag);
                }
                None => _ = self.item(Item::Record(*id), None),
            },
            (_, TypeKind::Bool) => _ = self.word("bool"),
            (_, TypeKind::Float) => _ = self.word("float"),
            (_, TypeKind::Double) => _ = self.word("double"),
            (_, TypeKind::Code(_)) => _ = self.word("ulong"),
            _ => _ = self.word("void"),
        }
    }

    /// The stars and qualifiers before a name.
    pub fn before_name(&mut self, ty: &Type, space: Space) {
        match &ty.kind {
            TypeKind::Array(element, _) => self.before_name(element, space),
            TypeKind::Pointer(target, inner) => {
                self.before_name(target, *inner);
                if target.is_array() {
                    self.word("(");
                }
                self.word("*").qualifiers(ty, space);
            }
            _ => {}
        }
    }

    pub fn after_name(&mut self, ty: &Type, bounds: &[Option<Expr>]) {
        match &ty.kind {
            TypeKind::Array(element, length) => {
                self.word("[");
                match (bounds.first(), length) {
                    (Some(Some(written)), _) => self.constant(written),
                    (_, Some(length)) => _ = self.word(&length.to_string()),
                    _ => {}
                }
                self.word("]").after_name(element, bounds.get(1..).unwrap_or_default());
            }
            TypeKind::Pointer(target, _) => {
                if target.is_array() {
                    self.word(")");
                }
                self.after_name(target, bounds);
            }
            _ => {}
        }
    }

    /// All of a declaration that comes before the name.
    pub fn lead(&mut self, ty: &Type, space: Space, name: Option<u32>) {
        self.specifiers(&specifiers(ty, space), ty.element().is_pointer(), name);
        self.before_name(ty, space);
    }

    /// A type in parentheses, as in a cast. `close` is the source's closing parenthesis.
    pub fn type_name(&mut self, ty: &Type, close: Option<u32>) {
        self.word("(").lead(ty, Space::Private, close);
        self.tight().after_name(ty, &[]);
        self.word(")");
    }

    /// Notes that the record behind a type must be complete.
    pub fn require(&mut self, ty: &Type) {
        let record = ty.base().as_record().filter(|id| self.program[*id].vector.is_none());
        self.out.needs.extend(record.map(Item::Record));
    }
}
