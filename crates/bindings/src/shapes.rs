//! The types of parameters and variables, as far as host code in another language needs to know them.

use crate::names::Names;
use clport_tree::{
    EnumId, ExprKind, FieldRole, Int, Name, Program, Record, RecordId, Source, Span, Sugar, Type, TypeKind, to_path,
};
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Void,
    Bool,
    /// With its name in C.
    Int(Int, &'static str),
    Float,
    Double,
    Texture,
    Surface,
    /// And whether its target is constant.
    Pointer(Box<Shape>, bool),
    Array(Box<Shape>, u64),
    /// A position in [`Types::structs`].
    Struct(usize),
}

pub struct Member {
    pub name: String,
    pub shape: Shape,
    pub offset: u64,
}

pub enum Origin {
    /// One of `vector_types.h`.
    Vector,
    /// A header of the user's, and how that names it.
    Header(PathBuf, String),
    Other,
}

pub struct Struct {
    pub name: String,
    pub origin: Origin,
    pub is_union: bool,
    pub size: u64,
    pub align: u64,
    /// None for one that can only be pointed to.
    pub members: Option<Vec<Member>>,
}

#[derive(Default)]
pub struct Types {
    pub structs: Vec<Struct>,
    /// The enumerators of the types that are used, each named after its type.
    pub constants: Vec<(String, i32)>,
}

impl Shape {
    /// The element of an array of any rank and their count, or the shape itself and 1.
    pub fn flat(&self) -> (&Shape, u64) {
        let Shape::Array(inner, length) = self else { return (self, 1) };
        let (element, count) = inner.flat();
        (element, count * length)
    }
}

impl Types {
    pub fn size_of(&self, shape: &Shape) -> u64 {
        match shape {
            Shape::Void | Shape::Bool => 1,
            Shape::Int(int, _) => u64::from(int.bits / 8),
            Shape::Float => 4,
            Shape::Double | Shape::Texture | Shape::Surface | Shape::Pointer(..) => 8,
            Shape::Array(element, length) => self.size_of(element) * length,
            Shape::Struct(at) => self.structs[*at].size,
        }
    }

    pub fn align_of(&self, shape: &Shape) -> u64 {
        match shape.flat().0 {
            Shape::Struct(at) => self.structs[*at].align,
            element => self.size_of(element),
        }
    }

    /// The shape itself and all that it holds by value.
    pub fn parts<'a>(&'a self, shape: &'a Shape) -> Vec<&'a Shape> {
        let element = shape.flat().0;
        let members = if let Shape::Struct(at) = element { self.structs[*at].members.as_deref() } else { None };
        [element].into_iter().chain(members.into_iter().flatten().flat_map(|it| self.parts(&it.shape))).collect()
    }
}

pub struct Reader<'a> {
    program: &'a Program,
    source: &'a Source,
    pub types: Types,
    records: HashMap<RecordId, usize>,
    enums: Vec<EnumId>,
    names: Names,
}

/// A name with its namespaces, its class and its template arguments.
pub fn full_name(name: &Name) -> String {
    let owner = name.owner.iter().map(|it| full_name(&it.0));
    let scopes = if name.owner.is_some() { owner.collect() } else { name.namespaces.clone() };
    let words = scopes.iter().chain([&name.text]).chain(&name.arguments).filter(|it| !it.is_empty());
    Vec::from_iter(words.map(String::as_str)).join("_")
}

impl<'a> Reader<'a> {
    pub fn new(program: &'a Program, source: &'a Source) -> Self {
        let (types, records, enums) = Default::default();
        Self { program, source, types, records, enums, names: Names::beside("") }
    }

    /// What keeps a value of this type from being plain bytes that another language can lay out.
    pub fn obstacle(&self, ty: &Type) -> Option<String> {
        match &ty.kind {
            TypeKind::Reference(_) => Some("a reference".into()),
            TypeKind::Code(_) => Some("a pointer to a function".into()),
            TypeKind::Unsupported(what) => Some(what.clone()),
            TypeKind::Array(_, None | Some(0)) => Some("an array without a length".into()),
            TypeKind::Array(element, _) => self.obstacle(element),
            TypeKind::Record(id) => self.obstacle_in(&self.program[*id]),
            _ => None,
        }
    }

    fn obstacle_in(&self, record: &Record) -> Option<String> {
        let has = |wanted: fn(FieldRole) -> bool| record.fields.iter().any(|it| wanted(it.role));
        let overlaps = |at| self.program.overlapped(record, at).is_some_and(|bytes| bytes > 0);
        let flaws = [
            (record.opaque, "no definition"),
            (record.has_virtual_bases || has(|it| it == FieldRole::Class), "virtual functions or bases"),
            (record.pinned, "a copy constructor or a destructor"),
            (has(|it| matches!(it, FieldRole::Bits(_))), "bit-fields"),
            ((0..record.fields.len()).any(overlaps), "members within its base's padding"),
        ];
        let flaw = flaws.iter().find(|it| it.0).map(|it| format!("`{}`, which has {}", record.name.text, it.1));
        flaw.or_else(|| record.fields.iter().find_map(|it| self.obstacle(&it.ty)))
    }

    /// The tokens of the declaration that ends in this name.
    pub fn declared_with(&self, name: Option<u32>) -> Vec<&'a str> {
        let before = self.source.tokens[..name.unwrap_or(0) as usize].iter().rev().map(|it| it.text.as_str());
        let mut depth = 0;
        let is_part = |text: &&str| {
            depth += i32::from(*text == ">") - i32::from(*text == "<");
            !matches!(*text, "(" | ";" | "{" | "}") && (*text != "," || depth > 0)
        };
        before.take_while(is_part).collect()
    }

    pub fn words_in(&self, span: Option<Span>) -> Vec<&'a str> {
        span.iter().flat_map(|it| &self.source.tokens[it.range()]).map(|it| it.text.as_str()).collect()
    }

    /// The tree knows a type's meaning and not its spelling, so `words` of the declaration tell `long long` from `long`
    /// and a handle from a number.
    pub fn shape(&mut self, ty: &Type, words: &[&str]) -> Shape {
        match &ty.kind {
            TypeKind::Bool => Shape::Bool,
            TypeKind::Float => Shape::Float,
            TypeKind::Double => Shape::Double,
            TypeKind::Int(int) => self.integer(*int, ty.sugar, words),
            TypeKind::Pointer(target, _) => {
                Shape::Pointer(Box::new(self.shape(target, words)), target.element().constant)
            }
            TypeKind::Array(element, Some(length @ 1..)) => Shape::Array(Box::new(self.shape(element, words)), *length),
            TypeKind::Record(id) => Shape::Struct(self.record(*id, ty.sugar)),
            _ => Shape::Void,
        }
    }

    fn integer(&mut self, int: Int, sugar: Option<Sugar>, words: &[&str]) -> Shape {
        match sugar {
            Some(Sugar::Enum(id)) => self.enumerators(id),
            Some(Sugar::Alias(id)) => {
                let alias = &self.program[id];
                let known = "size_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t";
                if let Some(name) = known.split(' ').find(|it| *it == alias.name.text) {
                    return Shape::Int(int, name);
                }
                return self.integer(int, alias.ty.sugar, &self.words_in(alias.span));
            }
            None => {}
        }
        let has = |wanted: &[&str]| words.iter().any(|it| wanted.contains(it));
        let is_long_long = words.windows(2).any(|it| it == ["long", "long"]) || has(&["longlong", "ulonglong"]);
        let name = match (int.bits, int.signed) {
            (64, false) if has(&["cudaTextureObject_t", "CUtexObject", "texture"]) => return Shape::Texture,
            (64, false) if has(&["cudaSurfaceObject_t", "CUsurfObject", "surface"]) => return Shape::Surface,
            (8, true) if has(&["signed", "schar"]) => "signed char",
            (8, _) => ["unsigned char", "char"][usize::from(int.signed)],
            (16, _) => ["unsigned short", "short"][usize::from(int.signed)],
            (32, _) => ["unsigned", "int"][usize::from(int.signed)],
            _ if is_long_long => ["unsigned long long", "long long"][usize::from(int.signed)],
            _ => ["unsigned long", "long"][usize::from(int.signed)],
        };
        Shape::Int(int, name)
    }

    fn enumerators(&mut self, id: EnumId) {
        if self.enums.contains(&id) {
            return;
        }
        self.enums.push(id);
        let type_name = full_name(&self.program[id].name);
        for (name, constant) in &self.program[id].enumerators {
            if let ExprKind::Integer(bits) = constant.value.bare().kind
                && (self.program.size_of(&self.program[id].ty) <= 4 || i32::try_from(bits as i64).is_ok())
            {
                let name = self.names.claim(format!("{type_name}_{}", name.text).trim_start_matches('_'));
                self.types.constants.push((name, bits as i32));
            }
        }
    }

    fn header_of(&self, span: Option<Span>) -> Option<PathBuf> {
        let file = self.source.token(span?.0).file;
        let path = to_path(&self.source.files[file].path);
        (file > 0 && path.extension().is_some_and(|it| it == "h")).then_some(path)
    }

    fn origin(&self, record: &Record, sugar: Option<Sugar>) -> Origin {
        let Name { text, owner, namespaces, arguments, .. } = &record.name;
        let is_plain = owner.is_none() && namespaces.is_empty() && arguments.is_empty();
        let stem = text.trim_end_matches("_16a").trim_end_matches("_32a").trim_end_matches(['1', '2', '3', '4']);
        let is_vector = "char short int long longlong float double dim"
            .split(' ')
            .any(|it| stem != text && stem.strip_prefix('u').unwrap_or(stem) == it);
        if is_plain && is_vector && record.span.is_none() {
            return Origin::Vector;
        }
        let alias = if let Some(Sugar::Alias(id)) = sugar { Some(&self.program[id]) } else { None };
        let by_alias = alias.and_then(|it| Some((self.header_of(it.span)?, it.name.text.clone())));
        // One without a tag has the name of its typedef.
        let has_tag = self.words_in(record.span).into_iter().take_while(|it| *it != "{").any(|it| it == text);
        let keyword = if record.is_union { "union " } else { "struct " };
        let tag = format!("{}{text}", if has_tag { keyword } else { "" });
        match by_alias.or_else(|| Some((self.header_of(record.span)?, tag))) {
            Some((path, spelling)) if is_plain && !text.is_empty() => Origin::Header(path, spelling),
            _ => Origin::Other,
        }
    }

    fn record(&mut self, id: RecordId, sugar: Option<Sugar>) -> usize {
        if let Some(known) = self.records.get(&id) {
            return *known;
        }
        let (at, record) = (self.types.structs.len(), &self.program[id]);
        self.records.insert(id, at);
        let name = Some(full_name(&record.name)).filter(|it| !it.is_empty());
        let (name, origin) = (self.names.claim(name.as_deref().unwrap_or("Unnamed")), self.origin(record, sugar));
        let Record { is_union, size, align, .. } = *record;
        self.types.structs.push(Struct { name, origin, is_union, size, align, members: None });
        if self.obstacle_in(record).is_some() {
            return at;
        }
        let mut members = Vec::new();
        for (index, field) in record.fields.iter().enumerate() {
            if self.program.overlapped(record, index).is_none() {
                let mut words = self.words_in(field.start.zip(field.token).map(|(start, end)| Span(start, end)));
                words.pop();
                words.extend(record.name.arguments.iter().map(String::as_str));
                let name = if field.name.is_empty() { format!("part{index}") } else { field.name.clone() };
                members.push(Member { name, shape: self.shape(&field.ty, &words), offset: field.offset / 8 });
            }
        }
        self.types.structs[at].members = Some(members);
        at
    }
}
