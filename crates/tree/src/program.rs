//! Declarations: all that the kernels of one source file reach, once for each template instantiation.

use crate::{Constant, Expr, ExprKind, Space, Span, Stmt, StmtKind, Type};
use serde::Deserialize;
use std::ops::{Index, IndexMut};

macro_rules! tables {
    ($($id:ident: $owner:ident . $table:ident [$item:ty];)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
        pub struct $id(pub usize);

        impl Index<$id> for $owner {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0]
            }
        }

        impl IndexMut<$id> for $owner {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id.0]
            }
        }
    )*};
}

tables! {
    FunctionId: Program.functions[Function];
    GlobalId: Program.globals[Global];
    RecordId: Program.records[Record];
    EnumId: Program.enums[Enum];
    AliasId: Program.aliases[Alias];
    LocalId: Function.locals[Local];
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Program {
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    pub records: Vec<Record>,
    pub enums: Vec<Enum>,
    pub aliases: Vec<Alias>,
    pub virtuals: Vec<Virtual>,
}

/// What a declaration at file scope may be called. The namer takes as few of the parts as tell it from the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct Name {
    pub text: String,
    /// The class or function that it belongs to.
    pub owner: Option<Owner>,
    pub namespaces: Vec<String>,
    /// Template arguments, each as a word.
    pub arguments: Vec<String>,
    /// Words that tell overloads and clones apart, in groups of falling preference.
    pub hints: Vec<String>,
    pub token: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Owner(pub Box<Name>);

impl Name {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The name of something generated that belongs to this.
    pub fn member(&self, text: &str) -> Self {
        Self { owner: Some(Owner(Box::new(self.clone()))), ..Self::new(text) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum Role {
    #[default]
    Plain,
    Kernel,
    /// Its first parameter is the object, as a method's is.
    Constructor,
    /// One of the functions in our headers that only the lowering calls.
    Support,
}

/// How host code names a kernel or a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct HostName {
    pub path: String,
    /// A kernel's type, where the path alone could mean several.
    pub signature: Option<String>,
    /// In a linked program, the file whose host code can name it.
    #[serde(default)]
    pub part: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Function {
    pub name: Name,
    pub role: Role,
    pub parameters: Vec<LocalId>,
    pub result: Type,
    pub locals: Vec<Local>,
    pub body: Stmt,
    pub span: Option<Span>,
    /// Whether this file holds no definition. The body is then empty.
    #[serde(default)]
    pub undefined: bool,
    /// The linker's name and the [`crate::TypeKind::Code`] signature, if its address is taken.
    #[serde(default)]
    pub address: Option<(String, String)>,
    #[serde(default)]
    pub host: Option<HostName>,
    /// The thread count of `__launch_bounds__`.
    #[serde(default)]
    pub max_threads: Option<u64>,
    /// Its count of blocks that must fit on a multiprocessor, or 0.
    #[serde(default)]
    pub min_blocks: u64,
    #[serde(default)]
    pub is_noinline: bool,
    /// Whether a call is known to change nothing that its caller can see.
    #[serde(default)]
    pub is_quiet: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    /// The token of the name, if the source gave it one.
    #[serde(default)]
    pub token: Option<u32>,
    /// The array bounds as the source wrote them, outermost first.
    #[serde(default)]
    pub bounds: Vec<Option<Expr>>,
    #[serde(default)]
    pub align: Option<u64>,
    /// Whether its name may clash with that of another variable in its scope.
    #[serde(default)]
    pub generated: bool,
    /// Whether the function builds this variable in the place of its result.
    #[serde(default)]
    pub is_result: bool,
    /// Whether it lives in local memory.
    #[serde(default)]
    pub shared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum Storage {
    /// `__device__`, or a static variable of a function.
    Device,
    /// `__constant__`.
    Constant,
    /// Constant for kernels, but kept in global memory.
    GlobalConstant,
    /// Never changes, so the OpenCL source can hold its value.
    ReadOnly,
    Shared,
    DynamicShared,
    /// A read-only `int` that becomes an enumerator.
    Enumerator,
    /// A texture or surface reference, which a kernel receives as a handle.
    Texture,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Global {
    pub name: Name,
    pub ty: Type,
    pub storage: Storage,
    pub value: Option<Constant>,
    pub bounds: Vec<Option<Expr>>,
    pub align: Option<u64>,
    pub span: Option<Span>,
    /// The variable that stands for it in host code.
    pub host: Option<HostName>,
    /// Whether this file only declares it.
    pub undefined: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum FieldRole {
    #[default]
    Member,
    Base,
    /// Stands where C++ keeps the pointer to the virtual functions.
    Class,
    /// A bit-field of this width.
    Bits(u64),
}

#[derive(Clone, Debug, Deserialize)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    /// In bits.
    pub offset: u64,
    pub role: FieldRole,
    pub token: Option<u32>,
    /// The first token of its declaration, which `int a, b;` shares.
    pub start: Option<u32>,
    pub bounds: Vec<Option<Expr>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Record {
    pub name: Name,
    pub is_union: bool,
    /// Declared and never defined.
    pub opaque: bool,
    pub fields: Vec<Field>,
    pub size: u64,
    pub align: u64,
    /// The size without the tail padding that a derived class may use. Zero for an empty class.
    pub data_size: u64,
    /// The OpenCL vector type that it is.
    pub vector: Option<String>,
    /// Whether objects must stay where they were built, since copying or destroying them runs code.
    pub pinned: bool,
    /// Whether it has bytes for virtual bases, which lie elsewhere when it is a base itself.
    #[serde(default)]
    pub has_virtual_bases: bool,
    pub destructor: Option<FunctionId>,
    pub span: Option<Span>,
    /// The members that are no fields, such as methods.
    pub others: Vec<Span>,
    /// The linker's name, for a class with virtual functions.
    pub identity: Option<String>,
    /// How host code names the type, where that is simple.
    pub host: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Enum {
    /// Its text is empty if the type has no name.
    pub name: Name,
    pub ty: Type,
    pub enumerators: Vec<(Name, Constant)>,
    pub span: Option<Span>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Alias {
    pub name: Name,
    pub ty: Type,
    pub span: Option<Span>,
    /// Whether an access through it may touch an object of any type.
    #[serde(default)]
    pub may_alias: bool,
}

/// A virtual function that is called, and what it is in each class that device code constructs.
#[derive(Clone, Debug, Deserialize)]
pub struct Virtual {
    pub name: Name,
    /// For the destructor that `delete` calls, the function that then frees the object.
    pub deallocator: Option<FunctionId>,
    pub overriders: Vec<Overrider>,
}

/// A part of an object that holds a class number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct ClassPart {
    pub class: RecordId,
    /// For a class with virtual bases that is being built within another: where. Otherwise empty.
    pub placement: String,
    pub offset: i64,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Overrider {
    pub part: ClassPart,
    /// None if the call only asks for the way, which then leads to a virtual base.
    pub function: Option<FunctionId>,
    pub way: Way,
}

/// From the part that was asked to the one that answers.
#[derive(Clone, Debug, Deserialize)]
pub enum Way {
    /// Outward, each step as the enclosing class and the position of the base in it.
    Members(Vec<(RecordId, usize)>),
    Bytes(i64),
}

impl Local {
    pub fn generated(name: impl Into<String>, ty: Type) -> Self {
        let (token, bounds, align) = (None, Vec::new(), None);
        Self { name: name.into(), ty, token, bounds, align, generated: true, is_result: false, shared: false }
    }
}

impl Field {
    pub fn new(name: impl Into<String>, ty: Type, offset: u64) -> Self {
        let (role, bounds) = (FieldRole::Member, Vec::new());
        Self { name: name.into(), ty, offset: offset * 8, role, token: None, start: None, bounds }
    }
}

impl Storage {
    pub fn space(self) -> Space {
        match self {
            Self::Device | Self::GlobalConstant => Space::Global,
            Self::Constant | Self::ReadOnly | Self::Enumerator => Space::Constant,
            Self::Shared | Self::DynamicShared => Space::Local,
            Self::Texture => Space::Private,
        }
    }
}

impl Function {
    pub fn new(name: Name, result: Type) -> Self {
        Self {
            name,
            role: Role::Plain,
            parameters: Vec::new(),
            result,
            locals: Vec::new(),
            body: Stmt::block(Vec::new()),
            span: None,
            undefined: false,
            address: None,
            host: None,
            max_threads: None,
            min_blocks: 0,
            is_noinline: false,
            is_quiet: false,
        }
    }

    pub fn add_local(&mut self, name: impl Into<String>, ty: Type) -> LocalId {
        self.locals.push(Local::generated(name, ty));
        LocalId(self.locals.len() - 1)
    }

    /// Adds a last parameter and gives the expression for it.
    pub fn add_parameter(&mut self, name: impl Into<String>, ty: Type) -> Expr {
        let id = self.add_local(name, ty);
        self.parameters.push(id);
        self.local(id)
    }

    pub fn local(&self, id: LocalId) -> Expr {
        Expr::new(ExprKind::Local(id), self[id].ty.clone())
    }

    /// A new variable, which the lowering declares once all its uses are known.
    pub fn temporary(&mut self, name: &str, ty: &Type) -> Expr {
        let id = self.add_local(name, ty.unqualified());
        self.local(id)
    }

    /// A place that holds the value, which is no array. Drivers give C's compound literals no usable address.
    pub fn place_for(&mut self, value: Expr) -> Expr {
        if value.is_place() {
            return value;
        }
        let kept = self.temporary("temporary", &value.ty);
        kept.clone().assign(value).then(kept.address()).dereference()
    }

    /// Lets `edit` change the expressions, innermost first, while it adds variables.
    pub fn rewrite_exprs(&mut self, mut edit: impl FnMut(&mut Function, &mut Expr)) {
        let mut body = self.body.take();
        body.rewrite_exprs(&mut |expr| edit(self, expr));
        self.body = body;
    }

    /// Visits the types of the result, the variables and every expression.
    pub fn types_mut(&mut self, visit: &mut dyn FnMut(&mut Type)) {
        visit(&mut self.result);
        self.locals.iter_mut().for_each(|local| visit(&mut local.ty));
        self.body.rewrite_exprs(&mut |expr| {
            visit(&mut expr.ty);
            if let ExprKind::SizeOf(_, ty, _) = &mut expr.kind {
                visit(ty);
            }
        });
    }

    /// The array bounds and case labels as the source wrote them.
    pub fn written_constants(&self) -> Vec<&Expr> {
        let mut all: Vec<&Expr> = self.locals.iter().flat_map(|local| local.bounds.iter().flatten()).collect();
        self.body.walk(&mut |stmt| {
            if let StmtKind::Case(Some(label)) = &stmt.kind {
                all.extend(&label.written);
            }
        });
        all
    }

    pub fn callees(&self) -> Vec<FunctionId> {
        let mut all = Vec::new();
        self.body.walk_exprs(&mut |expr| {
            if let ExprKind::Call(id, _) | ExprKind::Construct(id, ..) = expr.kind
                && !all.contains(&id)
            {
                all.push(id);
            }
        });
        all
    }
}

impl Program {
    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() - 1)
    }

    /// Adds a struct or union of the given members, laid out as C does.
    pub fn add_record(&mut self, name: Name, is_union: bool, members: Vec<(String, Type)>) -> RecordId {
        let mut record = Record { name, is_union, align: 1, ..Record::default() };
        for (name, ty) in members {
            let align = self.align_of(&ty);
            let offset = if is_union { 0 } else { record.size.next_multiple_of(align) };
            record.size = record.size.max(offset + self.size_of(&ty));
            record.align = record.align.max(align);
            record.fields.push(Field::new(name, ty, offset));
        }
        record.size = record.size.max(1).next_multiple_of(record.align);
        record.data_size = record.size;
        self.records.push(record);
        RecordId(self.records.len() - 1)
    }

    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(FunctionId)
    }

    pub fn global_ids(&self) -> impl Iterator<Item = GlobalId> + use<> {
        (0..self.globals.len()).map(GlobalId)
    }

    pub fn kernels(&self) -> Vec<FunctionId> {
        self.function_ids().filter(|&id| self[id].role == Role::Kernel).collect()
    }

    /// The functions that `roots` reach, each after those that it calls unless they call it too.
    pub fn callees_first(&self, roots: &[FunctionId]) -> Vec<FunctionId> {
        fn visit(program: &Program, id: FunctionId, seen: &mut [bool], order: &mut Vec<FunctionId>) {
            if !std::mem::replace(&mut seen[id.0], true) {
                program[id].callees().into_iter().for_each(|callee| visit(program, callee, seen, order));
                order.push(id);
            }
        }
        let (mut seen, mut order) = (vec![false; self.functions.len()], Vec::new());
        roots.iter().for_each(|&id| visit(self, id, &mut seen, &mut order));
        order
    }

    /// Lets `edit` change each function, those that it adds too, while it reads and extends the program. The
    /// program's own copy of that function keeps the old signature meanwhile, and has no body.
    pub fn edit_functions(&mut self, mut edit: impl FnMut(&mut Program, FunctionId, &mut Function)) {
        let mut id = FunctionId(0);
        while id.0 < self.functions.len() {
            let body = self[id].body.take();
            let mut function = Function { body, ..self[id].clone() };
            edit(self, id, &mut function);
            self[id] = function;
            id.0 += 1;
        }
    }

    pub fn call(&self, id: FunctionId, arguments: Vec<Expr>) -> Expr {
        let function = &self[id];
        let convert = |(argument, id): (Expr, &LocalId)| match &function[*id].ty {
            ty if ty.is_aggregate() || ty.same_as(&argument.ty) => argument,
            ty => argument.convert(ty.unqualified()),
        };
        let arguments = arguments.into_iter().zip(&function.parameters).map(convert).collect();
        Expr::new(ExprKind::Call(id, arguments), function.result.clone())
    }

    pub fn global(&self, id: GlobalId) -> Expr {
        Expr::new(ExprKind::Global(id), self[id].ty.clone())
    }

    /// A member of a record, which shares the record's qualifiers.
    pub fn member(&self, object: Expr, index: usize) -> Expr {
        let mut ty = object.ty.as_record().map_or(Type::VOID, |id| self[id].fields[index].ty.clone());
        ty.element_mut().constant |= object.ty.constant;
        ty.element_mut().volatile |= object.ty.volatile;
        Expr::new(ExprKind::Member(Box::new(object), index), ty)
    }

    /// The bytes that a field takes for itself, where that is less than its type's size: an empty class has none
    /// where it shares its place, and later members may lie in a base's tail padding.
    pub fn overlapped(&self, record: &Record, index: usize) -> Option<u64> {
        let field = &record.fields[index];
        let inner = &self[field.ty.as_record()?];
        let (start, end) = (field.offset / 8, field.offset / 8 + inner.size);
        let within = |(other, it): (usize, &Field)| {
            other != index && it.offset / 8 < end && start < it.offset / 8 + self.extent(it)
        };
        let shares = !record.is_union && record.fields.iter().enumerate().any(within);
        let is_partial = field.role == FieldRole::Base && (inner.data_size == 0 || inner.has_virtual_bases);
        (inner.data_size < inner.size && shares || is_partial).then_some(inner.data_size)
    }

    fn extent(&self, field: &Field) -> u64 {
        field.ty.as_record().map_or_else(|| self.size_of(&field.ty), |id| self[id].data_size)
    }
}
