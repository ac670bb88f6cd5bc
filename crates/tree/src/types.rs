//! Types, with CUDA's sizes and OpenCL's address spaces.

use crate::{AliasId, EnumId, Program, RecordId};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
pub enum Space {
    /// Not inferred yet.
    #[default]
    Unknown,
    Private,
    Local,
    Global,
    Constant,
    /// Known only at run time.
    Generic,
    /// An unknown of the inference, which never outlives that pass.
    Variable(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Int {
    pub bits: u32,
    pub signed: bool,
}

impl Int {
    /// OpenCL's name for it.
    pub fn name(self) -> String {
        let name = ["char", "short", "int", "long"][self.bits.ilog2() as usize - 3];
        format!("{}{name}", if self.signed { "" } else { "u" })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum TypeKind {
    Void,
    Bool,
    Int(Int),
    Float,
    Double,
    Pointer(Box<Type>, Space),
    Reference(Box<Type>),
    Array(Box<Type>, Option<u64>),
    Record(RecordId),
    /// A pointer to a function or method, with the signature that its targets share. Its value is a number.
    Code(String),
    /// A type that has no lowering, by its C++ name.
    Unsupported(String),
}

/// A name under which the source wrote a type. It never changes the meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum Sugar {
    Alias(AliasId),
    Enum(EnumId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Type {
    pub kind: TypeKind,
    #[serde(default)]
    pub constant: bool,
    #[serde(default)]
    pub volatile: bool,
    #[serde(default)]
    pub restrict: bool,
    #[serde(default)]
    pub sugar: Option<Sugar>,
}

impl Type {
    pub const VOID: Type = Type::new(TypeKind::Void);
    pub const BOOL: Type = Type::new(TypeKind::Bool);
    pub const CHAR: Type = Type::int(8, true);
    pub const UCHAR: Type = Type::int(8, false);
    pub const INT: Type = Type::int(32, true);
    pub const UINT: Type = Type::int(32, false);
    pub const LONG: Type = Type::int(64, true);
    pub const ULONG: Type = Type::int(64, false);

    pub const fn new(kind: TypeKind) -> Self {
        Self { kind, constant: false, volatile: false, restrict: false, sugar: None }
    }

    pub const fn int(bits: u32, signed: bool) -> Self {
        Self::new(TypeKind::Int(Int { bits, signed }))
    }

    pub fn record(id: RecordId) -> Self {
        Self::new(TypeKind::Record(id))
    }

    pub fn pointer(self) -> Self {
        self.pointer_in(Space::Unknown)
    }

    pub fn pointer_in(self, space: Space) -> Self {
        Self::new(TypeKind::Pointer(Box::new(self), space))
    }

    pub fn array(self, length: u64) -> Self {
        Self::new(TypeKind::Array(Box::new(self), Some(length)))
    }

    /// Without qualifiers, on the elements too if it is an array.
    pub fn unqualified(&self) -> Self {
        let kind = match &self.kind {
            TypeKind::Array(element, length) => TypeKind::Array(Box::new(element.unqualified()), *length),
            other => other.clone(),
        };
        Self { sugar: self.sugar, ..Self::new(kind) }
    }

    /// What a pointer, reference or array leads to; any other type is its own target.
    pub fn target(&self) -> &Type {
        match &self.kind {
            TypeKind::Pointer(target, _) | TypeKind::Reference(target) | TypeKind::Array(target, _) => target,
            _ => self,
        }
    }

    /// The element of an array of any rank, or the type itself.
    pub fn element(&self) -> &Type {
        if self.is_array() { self.target().element() } else { self }
    }

    /// How many subscripts lead to that element.
    pub fn rank(&self) -> usize {
        if self.is_array() { 1 + self.target().rank() } else { 0 }
    }

    pub fn element_mut(&mut self) -> &mut Type {
        if !self.is_array() {
            return self;
        }
        let TypeKind::Array(element, _) = &mut self.kind else { unreachable!() };
        element.element_mut()
    }

    /// The type behind all pointers and arrays, which a C declaration starts with.
    pub fn base(&self) -> &Type {
        if self.is_array() || self.is_pointer() { self.target().base() } else { self }
    }

    pub fn space(&self) -> Option<Space> {
        if let TypeKind::Pointer(_, space) = self.kind { Some(space) } else { None }
    }

    pub fn as_int(&self) -> Option<Int> {
        if let TypeKind::Int(int) = self.kind { Some(int) } else { None }
    }

    pub fn as_record(&self) -> Option<RecordId> {
        if let TypeKind::Record(id) = self.kind { Some(id) } else { None }
    }

    pub fn length(&self) -> Option<u64> {
        if let TypeKind::Array(_, length) = self.kind { length } else { None }
    }

    pub fn is_void(&self) -> bool {
        self.kind == TypeKind::Void
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.kind, TypeKind::Pointer(..))
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.kind, TypeKind::Reference(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, TypeKind::Array(..))
    }

    pub fn is_real(&self) -> bool {
        matches!(self.kind, TypeKind::Float | TypeKind::Double)
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self.kind, TypeKind::Array(..) | TypeKind::Record(_))
    }

    /// Equal but for qualifiers and sugar, at any depth.
    pub fn same_as(&self, other: &Type) -> bool {
        match (&self.kind, &other.kind) {
            (TypeKind::Pointer(a, x), TypeKind::Pointer(b, y)) => x == y && a.same_as(b),
            (TypeKind::Array(a, x), TypeKind::Array(b, y)) => x == y && a.same_as(b),
            (a, b) => a == b,
        }
    }

    /// Calls `visit` on this type and then on what it points to or holds, not entering records.
    pub fn walk(&self, visit: &mut impl FnMut(&Type)) {
        visit(self);
        if let TypeKind::Pointer(target, _) | TypeKind::Reference(target) | TypeKind::Array(target, _) = &self.kind {
            target.walk(visit);
        }
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Type)) {
        visit(self);
        if let TypeKind::Pointer(target, _) | TypeKind::Reference(target) | TypeKind::Array(target, _) = &mut self.kind
        {
            target.walk_mut(visit);
        }
    }
}

impl Program {
    pub fn size_of(&self, ty: &Type) -> u64 {
        match &ty.kind {
            TypeKind::Void | TypeKind::Bool | TypeKind::Unsupported(_) => 1,
            TypeKind::Int(int) => u64::from(int.bits / 8),
            TypeKind::Float => 4,
            TypeKind::Double | TypeKind::Pointer(..) | TypeKind::Reference(_) | TypeKind::Code(_) => 8,
            TypeKind::Array(element, length) => self.size_of(element).saturating_mul(length.unwrap_or(0)),
            TypeKind::Record(id) => self[*id].size,
        }
    }

    pub fn align_of(&self, ty: &Type) -> u64 {
        match ty.element().kind {
            TypeKind::Record(id) => self[id].align,
            _ => self.size_of(ty.element()),
        }
    }

    /// Whether `test` holds for the type or for anything that it holds by value.
    pub fn holds(&self, ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
        let ty = ty.element();
        test(ty) || ty.as_record().is_some_and(|id| self[id].fields.iter().any(|field| self.holds(&field.ty, test)))
    }

    pub fn holds_pointer(&self, ty: &Type) -> bool {
        self.holds(ty, &|part| part.is_pointer() || part.is_reference())
    }
}
