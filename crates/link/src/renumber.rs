//! Gives the declarations and tokens of one file the numbers that they have in the linked program.

use clport_tree::{
    Alias, AliasId, ClassPart, Constant, Enum, EnumId, Expr, ExprKind, Function, FunctionId, Global, GlobalId, Name,
    Record, RecordId, Span, StmtKind, Sugar, Type, TypeKind, Virtual, Way,
};

/// Each list has the new number for each old one.
#[derive(Default)]
pub struct Numbers {
    pub functions: Vec<usize>,
    pub globals: Vec<usize>,
    pub records: Vec<usize>,
    pub enums: Vec<usize>,
    pub aliases: Vec<usize>,
    pub virtuals: Vec<usize>,
    pub first_token: u32,
}

impl Numbers {
    fn function_id(&self, id: &mut FunctionId) {
        id.0 = self.functions[id.0];
    }

    fn global_id(&self, id: &mut GlobalId) {
        id.0 = self.globals[id.0];
    }

    fn record_id(&self, id: &mut RecordId) {
        id.0 = self.records[id.0];
    }

    fn token(&self, token: &mut Option<u32>) {
        *token = token.map(|it| it + self.first_token);
    }

    fn span(&self, span: &mut Span) {
        *span = Span(span.0 + self.first_token, span.1 + self.first_token);
    }

    fn place(&self, span: &mut Option<Span>) {
        span.iter_mut().for_each(|it| self.span(it));
    }

    fn name(&self, name: &mut Name) {
        self.token(&mut name.token);
        name.owner.iter_mut().for_each(|owner| self.name(&mut owner.0));
    }

    fn ty(&self, ty: &mut Type) {
        ty.walk_mut(&mut |part| {
            if let TypeKind::Record(id) = &mut part.kind {
                self.record_id(id);
            }
            part.sugar = part.sugar.map(|sugar| match sugar {
                Sugar::Alias(id) => Sugar::Alias(AliasId(self.aliases[id.0])),
                Sugar::Enum(id) => Sugar::Enum(EnumId(self.enums[id.0])),
            });
        });
    }

    /// One expression, without those within it.
    fn node(&self, expr: &mut Expr) {
        self.ty(&mut expr.ty);
        self.place(&mut expr.span);
        match &mut expr.kind {
            ExprKind::Global(id) => self.global_id(id),
            ExprKind::Enumerator(id, _) => id.0 = self.enums[id.0],
            ExprKind::Call(id, _)
            | ExprKind::Construct(id, ..)
            | ExprKind::Delete(_, id, _)
            | ExprKind::FunctionAddress(id) => self.function_id(id),
            ExprKind::New(new) => new.allocator.iter_mut().for_each(|id| self.function_id(id)),
            ExprKind::SizeOf(_, ty, _) => self.ty(ty),
            ExprKind::ClassNumber(ClassPart { class, .. }) => self.record_id(class),
            ExprKind::CallVirtual(slot, _) => *slot = self.virtuals[*slot],
            _ => {}
        }
    }

    fn exprs<'a>(&self, all: impl IntoIterator<Item = &'a mut Expr>) {
        all.into_iter().for_each(|it| it.rewrite(&mut |expr| self.node(expr)));
    }

    fn constant(&self, constant: &mut Constant) {
        self.exprs([&mut constant.value].into_iter().chain(&mut constant.written));
    }

    pub fn function(&self, it: &mut Function) {
        self.name(&mut it.name);
        self.ty(&mut it.result);
        self.place(&mut it.span);
        for local in &mut it.locals {
            self.ty(&mut local.ty);
            self.token(&mut local.token);
            self.exprs(local.bounds.iter_mut().flatten());
        }
        it.body.rewrite_exprs(&mut |expr| self.node(expr));
        it.body.rewrite(&mut |stmt| {
            self.place(&mut stmt.span);
            match &mut stmt.kind {
                StmtKind::Case(Some(label)) => self.constant(label),
                StmtKind::Static(all) => all.iter_mut().for_each(|id| self.global_id(id)),
                _ => {}
            }
        });
    }

    pub fn global(&self, it: &mut Global) {
        self.name(&mut it.name);
        self.ty(&mut it.ty);
        self.place(&mut it.span);
        self.exprs(it.bounds.iter_mut().flatten());
        it.value.iter_mut().for_each(|value| self.constant(value));
    }

    pub fn record(&self, it: &mut Record) {
        self.name(&mut it.name);
        self.place(&mut it.span);
        it.others.iter_mut().for_each(|span| self.span(span));
        it.destructor.iter_mut().for_each(|id| self.function_id(id));
        for field in &mut it.fields {
            self.ty(&mut field.ty);
            self.token(&mut field.token);
            self.token(&mut field.start);
            self.exprs(field.bounds.iter_mut().flatten());
        }
    }

    pub fn enumeration(&self, it: &mut Enum) {
        self.name(&mut it.name);
        self.place(&mut it.span);
        for (name, value) in &mut it.enumerators {
            self.name(name);
            self.constant(value);
        }
    }

    pub fn alias(&self, it: &mut Alias) {
        self.name(&mut it.name);
        self.ty(&mut it.ty);
        self.place(&mut it.span);
    }

    pub fn slot(&self, it: &mut Virtual) {
        self.name(&mut it.name);
        it.deallocator.iter_mut().for_each(|id| self.function_id(id));
        for overrider in &mut it.overriders {
            self.record_id(&mut overrider.part.class);
            overrider.function.iter_mut().for_each(|id| self.function_id(id));
            if let Way::Members(steps) = &mut overrider.way {
                steps.iter_mut().for_each(|(id, _)| self.record_id(id));
            }
        }
    }
}
