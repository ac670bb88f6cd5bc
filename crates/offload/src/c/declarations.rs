//! C's declarations and types.

use super::{Meaning, Reader, place};
use crate::ir::{Expr, Form, Function, INT, Kind, Stmt, Struct, Type};
use lang_c::ast::{
    ArraySize, Declaration, DeclarationSpecifier, Declarator, DeclaratorKind, DerivedDeclarator, EnumType, Extension,
    FunctionDefinition, Initializer, ParameterDeclaration, SpecifierQualifier, StorageClassSpecifier,
    StructDeclaration, StructKind, StructType, TypeName, TypeOf, TypeQualifier, TypeSpecifier,
};
use lang_c::span::Node;

const PLAIN_CHAR_IS_SIGNED: bool = std::ffi::c_char::MIN != 0;

/// What a declarator adds to the specifiers.
struct Declared<'a> {
    name: Option<&'a Node<lang_c::ast::Identifier>>,
    /// For a function, that of its result.
    ty: Type,
    parameters: Option<&'a [Node<ParameterDeclaration>]>,
}

/// Whether attributes may change a type's layout or meaning.
fn alters(extensions: &[Node<Extension>]) -> bool {
    let known = ["aligned", "packed", "vector_size", "mode", "cleanup"];
    extensions
        .iter()
        .any(|it| matches!(&it.node, Extension::Attribute(it) if known.contains(&it.name.node.trim_matches('_'))))
}

fn is_shared(qualifier: &TypeQualifier) -> bool {
    matches!(qualifier, TypeQualifier::Volatile | TypeQualifier::Atomic)
}

impl Reader {
    fn base_type(&mut self, specifiers: &[&Node<TypeSpecifier>]) -> Type {
        let count = |wanted: TypeSpecifier| specifiers.iter().filter(|it| it.node == wanted).count();
        let is_signed = count(TypeSpecifier::Unsigned) == 0;
        let mut ty = Type::Int(if count(TypeSpecifier::Long) > 0 { 64 } else { 32 }, is_signed);
        for specifier in specifiers {
            ty = match &specifier.node {
                TypeSpecifier::Int | TypeSpecifier::Long | TypeSpecifier::Signed | TypeSpecifier::Unsigned => continue,
                TypeSpecifier::Void => Type::Void,
                TypeSpecifier::Bool => Type::Bool,
                TypeSpecifier::Char => {
                    Type::Int(8, is_signed && (PLAIN_CHAR_IS_SIGNED || count(TypeSpecifier::Signed) > 0))
                }
                TypeSpecifier::Short => Type::Int(16, is_signed),
                TypeSpecifier::Float => Type::Float,
                TypeSpecifier::Double if count(TypeSpecifier::Long) == 0 => Type::Double,
                TypeSpecifier::Struct(it) => self.structure(it),
                TypeSpecifier::Enum(it) => self.enumeration(&it.node),
                TypeSpecifier::TypedefName(it) => match self.find(&it.node.name) {
                    Some(Meaning::Type(ty)) => ty,
                    _ => Type::Other(format!("the type `{}`", it.node.name)),
                },
                TypeSpecifier::TypeOf(it) => match &it.node {
                    TypeOf::Expression(it) => self.expression(it).ty,
                    TypeOf::Type(it) => self.named_type(&it.node),
                },
                _ => return Type::Other("a complex, atomic or extended type".into()),
            };
        }
        ty
    }

    fn specified(&mut self, specifiers: &[Node<DeclarationSpecifier>]) -> Type {
        let types = specifiers
            .iter()
            .filter_map(|it| if let DeclarationSpecifier::TypeSpecifier(it) = &it.node { Some(it) } else { None });
        let ty = self.base_type(&Vec::from_iter(types));
        for specifier in specifiers {
            match (&specifier.node, &ty) {
                (DeclarationSpecifier::TypeQualifier(it), _) if is_shared(&it.node) => {
                    return Type::Other("a volatile or atomic value".into());
                }
                (DeclarationSpecifier::Extension(it), Type::Struct(at)) if alters(it) => {
                    self.program.structs[*at].flaw = Some("attributes")
                }
                _ => {}
            }
        }
        ty
    }

    fn qualified(&mut self, specifiers: &[Node<SpecifierQualifier>]) -> Type {
        let types = specifiers
            .iter()
            .filter_map(|it| if let SpecifierQualifier::TypeSpecifier(it) = &it.node { Some(it) } else { None });
        let ty = self.base_type(&Vec::from_iter(types));
        let is_odd = |it: &Node<SpecifierQualifier>| match &it.node {
            SpecifierQualifier::TypeQualifier(it) => is_shared(&it.node),
            SpecifierQualifier::Extension(it) => alters(it),
            SpecifierQualifier::TypeSpecifier(_) => false,
        };
        if specifiers.iter().any(is_odd) {
            Type::Other("a volatile or atomic value, or one with attributes".into())
        } else {
            ty
        }
    }

    pub(super) fn named_type(&mut self, name: &TypeName) -> Type {
        let base = self.qualified(&name.specifiers);
        name.declarator.as_ref().map_or(base.clone(), |it| self.declarator(&it.node, base).ty)
    }

    fn declarator<'a>(&mut self, declarator: &'a Declarator, mut ty: Type) -> Declared<'a> {
        let (pointers, suffixes): (Vec<_>, Vec<_>) =
            declarator.derived.iter().partition(|it| matches!(it.node, DerivedDeclarator::Pointer(_)));
        let mut parameters = None;
        for derived in pointers.into_iter().chain(suffixes.into_iter().rev()) {
            match &derived.node {
                DerivedDeclarator::Array(it) => {
                    let length = match &it.node.size {
                        ArraySize::VariableExpression(it) | ArraySize::StaticExpression(it) => {
                            self.expression(it).constant()
                        }
                        _ => None,
                    };
                    ty = Type::Array(Box::new(ty), length.and_then(|it| it.try_into().ok()));
                }
                DerivedDeclarator::Function(it) => parameters = Some(&it.node.parameters[..]),
                DerivedDeclarator::KRFunction(_) => parameters = Some(&[][..]),
                _ => ty = Type::Pointer(Box::new(ty)),
            }
        }
        match &declarator.kind.node {
            DeclaratorKind::Abstract => Declared { name: None, ty, parameters },
            DeclaratorKind::Identifier(name) => Declared { name: Some(name), ty, parameters },
            DeclaratorKind::Declarator(inner) if inner.node.derived.is_empty() => {
                Declared { parameters, ..self.declarator(&inner.node, ty) }
            }
            DeclaratorKind::Declarator(inner) => {
                self.declarator(&inner.node, if parameters.is_some() { Type::Other("a function".into()) } else { ty })
            }
        }
    }

    fn structure(&mut self, node: &Node<StructType>) -> Type {
        let tag = node.node.identifier.as_ref().map(|it| format!(" {}", it.node.name));
        let scopes =
            if node.node.declarations.is_some() { &self.scopes[self.scopes.len() - 1..] } else { &self.scopes[..] };
        let at = match tag.as_ref().and_then(|tag| scopes.iter().rev().find_map(|it| it.get(tag))) {
            Some(Meaning::Type(Type::Struct(at))) => *at,
            _ => {
                let (name, is_union) =
                    (tag.as_deref().unwrap_or_default().trim().into(), node.node.kind.node == StructKind::Union);
                self.program.structs.push(Struct { name, is_union, fields: Vec::new(), flaw: Some("no definition") });
                self.program.structs.len() - 1
            }
        };
        tag.iter().for_each(|tag| self.define(tag, Meaning::Type(Type::Struct(at))));
        let Some(members) = &node.node.declarations else { return Type::Struct(at) };
        let before = &self.program.listing.text[..node.span.start];
        let pack = before.rfind("#pragma pack").and_then(|it| before[it..].lines().next()).unwrap_or_default();
        let (mut fields, mut flaw) =
            (Vec::new(), pack.contains(|it: char| it.is_ascii_digit()).then_some("attributes"));
        for member in members {
            let StructDeclaration::Field(field) = &member.node else { continue };
            let base = self.qualified(&field.node.specifiers);
            flaw = flaw.or(field.node.declarators.is_empty().then_some("a member without a name"));
            for it in &field.node.declarators {
                flaw = flaw.or(it.node.bit_width.as_ref().map(|_| "bit-fields"));
                let Some(declarator) = &it.node.declarator else { continue };
                flaw = flaw.or(alters(&declarator.node.extensions).then_some("attributes"));
                let Declared { name, ty, .. } = self.declarator(&declarator.node, base.clone());
                fields.extend(name.map(|name| (name.node.name.clone(), ty)));
            }
        }
        (self.program.structs[at].fields, self.program.structs[at].flaw) = (fields, flaw);
        Type::Struct(at)
    }

    /// As in GCC and Clang, one without a negative value is unsigned.
    fn enumeration(&mut self, it: &EnumType) -> Type {
        let tag = it.identifier.as_ref().map(|it| format!(" {}", it.node.name));
        if let Some(Meaning::Type(ty)) = tag.as_ref().filter(|_| it.enumerators.is_empty()).and_then(|it| self.find(it))
        {
            return ty;
        }
        let (mut next, mut ty) = (Some(0), Type::Int(32, false));
        for enumerator in &it.enumerators {
            let value = enumerator.node.expression.as_ref().map_or(next, |it| self.expression(it).constant());
            let value = value.filter(|it| i32::try_from(*it).is_ok());
            let own = value.map_or(Type::Other("an enumerator whose value is not known".into()), |_| INT);
            if value.is_none_or(|it| it < 0) && ty.is_integer() {
                ty = own.clone();
            }
            let name = &enumerator.node.identifier.node.name;
            let id = self.program.add_variable(name, own, place(enumerator), true);
            self.program.variables[id].constant = value;
            self.define(name, Meaning::Variable(id));
            next = value.map(|it| it + 1);
        }
        tag.iter().for_each(|tag| self.define(tag, Meaning::Type(ty.clone())));
        ty
    }

    fn declare_function(&mut self, name: &str, result: Type) -> usize {
        if let Some(Meaning::Function(id)) = self.scopes[0].get(name) {
            return *id;
        }
        self.program.functions.push(Function { name: name.into(), parameters: Vec::new(), result, body: None });
        self.scopes[0].insert(name.into(), Meaning::Function(self.program.functions.len() - 1));
        self.program.functions.len() - 1
    }

    pub(super) fn declaration(&mut self, node: &Node<Declaration>) -> Stmt {
        let specifiers = &node.node.specifiers;
        let has = |wanted| {
            specifiers.iter().any(|it| matches!(&it.node, DeclarationSpecifier::StorageClass(it) if it.node == wanted))
        };
        let is_constant = specifiers
            .iter()
            .any(|it| matches!(&it.node, DeclarationSpecifier::TypeQualifier(it) if it.node == TypeQualifier::Const));
        let is_global =
            self.scopes.len() == 1 || has(StorageClassSpecifier::Static) || has(StorageClassSpecifier::Extern);
        let (base, mut parts) = (self.specified(specifiers), Vec::new());
        for it in &node.node.declarators {
            let declarator = &it.node.declarator.node;
            let Declared { name: Some(name), mut ty, parameters } = self.declarator(declarator, base.clone()) else {
                continue;
            };
            let (at, name) = (place(name), &name.node.name);
            if has(StorageClassSpecifier::Typedef) {
                if parameters.is_some() || alters(&declarator.extensions) {
                    ty = Type::Other(format!("the type `{name}`"));
                }
                if let Type::Struct(at) = ty
                    && self.program.structs[at].name.is_empty()
                {
                    self.program.structs[at].name.clone_from(name);
                }
                self.define(name, Meaning::Type(ty));
            } else if parameters.is_some() {
                self.declare_function(name, ty);
            } else {
                let is_linked = self.scopes.len() == 1 || has(StorageClassSpecifier::Extern);
                let id = match self.scopes[0].get(name) {
                    Some(Meaning::Variable(id)) if is_linked => *id,
                    _ => self.program.add_variable(name, ty.clone(), at, is_global),
                };
                self.define(name, Meaning::Variable(id));
                let value = it.node.initializer.as_ref().map(|it| self.initializer(it, &ty));
                if let (Type::Array(element, length @ None), Some(Expr { kind: Kind::List(_), parts, .. })) =
                    (&mut ty, &value)
                    && parts.iter().all(|it| it.ty == **element || it.ty.is_number() && element.is_number())
                {
                    *length = Some(parts.len() as u64);
                }
                let variable = &mut self.program.variables[id];
                variable.constant = value
                    .as_ref()
                    .filter(|_| is_constant && is_global && ty.is_integer())
                    .and_then(Expr::constant)
                    .map(|it| ty.wrap(it));
                variable.ty = ty;
                let form = if is_global { Form::Opaque("a static variable".into()) } else { Form::Declare(id) };
                parts.push(Stmt::new(form, value.filter(|_| !is_global), Vec::new(), place(node)));
                // The sizes of an array of variable length are reads too.
                if matches!(&self.program.variables[id].ty, it if it.target().is_some() && self.program.layout(it).is_none())
                    && !is_global
                {
                    parts.push(Stmt::new(
                        Form::Opaque("an array of variable length".into()),
                        Some(self.unread("", place(node))),
                        Vec::new(),
                        place(node),
                    ));
                }
            }
        }
        Stmt::sequence(parts, place(node))
    }

    fn initializer(&mut self, node: &Node<Initializer>, ty: &Type) -> Expr {
        let items = match &node.node {
            Initializer::Expression(it) => return self.expression(it),
            Initializer::List(items) => items,
        };
        self.list(items, ty, place(node))
    }

    pub(super) fn list(
        &mut self,
        items: &[Node<lang_c::ast::InitializerListItem>],
        ty: &Type,
        at: crate::ir::Place,
    ) -> Expr {
        let inner = if let Type::Array(element, _) = ty { (**element).clone() } else { Type::Void };
        let parts = items.iter().map(|it| self.initializer(&it.node.initializer, &inner)).collect();
        if items.iter().any(|it| !it.node.designation.is_empty()) {
            return Expr::opaque("an initialiser with designators", parts, at);
        }
        Expr::new(Kind::List(0), parts, ty.clone(), at)
    }

    pub(super) fn function(&mut self, it: &FunctionDefinition) {
        let base = self.specified(&it.specifiers);
        let Declared { name: Some(name), ty, parameters } = self.declarator(&it.declarator.node, base) else { return };
        let id = self.declare_function(&name.node.name, ty);
        self.scoped(|reader| {
            let mut ids = Vec::new();
            for parameter in parameters.unwrap_or_default() {
                let base = reader.specified(&parameter.node.specifiers);
                if let Some(Declared { name: Some(name), ty, parameters }) =
                    parameter.node.declarator.as_ref().map(|it| reader.declarator(&it.node, base))
                {
                    ids.push(
                        reader
                            .parameter(name, if parameters.is_some() { Type::Other("a function".into()) } else { ty }),
                    );
                }
            }
            for old in &it.declarations {
                let base = reader.specified(&old.node.specifiers);
                for declarator in &old.node.declarators {
                    if let Declared { name: Some(name), ty, .. } =
                        reader.declarator(&declarator.node.declarator.node, base.clone())
                    {
                        reader.parameter(name, ty);
                    }
                }
            }
            let body = reader.statement(&it.statement);
            (reader.program.functions[id].parameters, reader.program.functions[id].body) = (ids, Some(body));
        });
    }

    fn parameter(&mut self, name: &Node<lang_c::ast::Identifier>, ty: Type) -> usize {
        let ty = if let Type::Array(element, _) = ty { Type::Pointer(element) } else { ty };
        let id = self.program.add_variable(&name.node.name, ty, place(name), false);
        self.define(&name.node.name, Meaning::Variable(id));
        id
    }
}
