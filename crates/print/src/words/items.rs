//! Functions, constants, enumerations and typedefs.

use super::expressions::Level;
use super::{Item, Printer};
use clport_tree::{AliasId, Constant, EnumId, Expr, ExprKind, FunctionId, GlobalId, Role, Space, Span, Storage, Type};

/// An enumerator's value, if C can hold it in one.
pub fn as_enumerator(constant: &Constant) -> Option<i32> {
    let ExprKind::Integer(bits) = constant.value.kind else { return None };
    let is_signed = constant.value.ty.as_int().is_some_and(|it| it.signed);
    if is_signed { i32::try_from(bits as i64).ok() } else { i32::try_from(bits).ok() }
}

impl Printer<'_> {
    pub fn function(&mut self, id: FunctionId, is_irregular: bool) {
        let function = &self.program[id];
        (self.function, self.out.span) = (Some(id), function.span);
        let is_inside = |inner: &Span| function.span.is_some_and(|it| it.0 < inner.0 && inner.1 < it.1);
        let lambdas = self.program.functions.iter().filter_map(|it| it.span);
        self.out.holes =
            lambdas.chain(self.program.records.iter().filter_map(|it| it.span)).filter(is_inside).collect();
        let head = function.span.zip(function.name.token).map_or(0..0, |(span, name)| span.0..name);
        let says = |words: &[&str]| head.clone().any(|at| words.contains(&self.token(at)));
        let is_inline = says(&["inline", "__inline__", "__inline"]);
        let is_local = |ty: &Type| matches!(ty.space(), Some(Space::Local | Space::Generic));
        let takes_local = function.parameters.iter().any(|id| self.program.holds(&function[*id].ty, &is_local));
        self.phrase(match function.role {
            Role::Kernel => "__kernel",
            // The optimiser may name a kernel's local array within a static function, on which PoCL 5 aborts.
            _ if takes_local => "",
            // In C, an inline function that is not static needs a second definition.
            _ if is_inline => "static inline",
            _ if says(&["static"]) && function.name.owner.is_none() => "static",
            _ => "",
        });
        let is_warp = |ty: &Type| self.vector(ty).is_some_and(|name| name == "clport_warp");
        if function.role == Role::Kernel && function.locals.iter().any(|it| is_warp(&it.ty)) {
            self.word("CLPORT_WARPS").space();
        } else if function
            .parameters
            .iter()
            .map(|id| &function[*id].ty)
            .any(|it| it.is_pointer() && is_warp(it.target()))
        {
            self.word("CLPORT_IN_WARPS").space();
        }
        if function.is_noinline && function.role != Role::Kernel {
            self.out.headers.insert("noinline.clh".into());
            self.word("CLPORT_NOINLINE").space();
        }
        if is_irregular {
            self.word("__attribute__((vec_type_hint(float4))) /* not to be vectorised */").space();
        }
        let result = function.result.unqualified();
        self.lead(&result, Space::Private, function.name.token);
        self.named(self.names.item(Item::Function(id)), function.name.token).word("(");
        if function.parameters.is_empty() {
            self.word("void");
        }
        self.separated(&function.parameters, |it, id| {
            let local = &function[*id];
            it.lead(&local.ty, Space::Private, local.token);
            it.local(*id, local.token).after_name(&local.ty, &local.bounds);
        });
        self.word(")").after_name(&result, &[]);
        self.out.prototype = Some((self.out.words.len(), self.out.needs.clone()));
        let first = self.out.words.len();
        self.line().stmt(&function.body);
        // A constructor's initialisers and a parameter's copy have moved into the body, and must not pull it apart.
        let open = function.body.span.map(|span| span.0);
        self.out.words[first..].iter_mut().for_each(|word| _ = word.origin.take_if(|it| Some(*it) < open));
    }

    pub fn global(&mut self, id: GlobalId) {
        let global = &self.program[id];
        let (name, is_enumerator) = (self.names.item(Item::Global(id)), global.storage == Storage::Enumerator);
        self.out.span = global.span;
        if is_enumerator {
            self.phrase("enum {").named(name, global.name.token);
        } else {
            self.lead(&global.ty, Space::Constant, global.name.token);
            self.named(name, global.name.token).after_name(&global.ty, &global.bounds);
            global.align.into_iter().for_each(|bytes| self.aligned(bytes));
        }
        self.space().phrase("=");
        let zero = Expr::zero(global.ty.clone());
        let value = global.value.as_ref().map_or(&zero, |it| self.choice(it));
        self.in_constant = true;
        self.initializer(value);
        if is_enumerator {
            self.space().word("}");
        }
        self.word(";");
    }

    /// The source's spelling of a constant, unless that names a variable where C takes none.
    pub fn choice<'a>(&self, constant: &'a Constant) -> &'a Expr {
        let names_variable =
            |it: &Expr| matches!(it.kind, ExprKind::Global(id) if self.program[id].storage != Storage::Enumerator);
        constant.written.as_ref().filter(|it| !it.any(names_variable)).unwrap_or(&constant.value)
    }

    pub fn constant(&mut self, value: &Expr) {
        let outer = std::mem::replace(&mut self.in_constant, true);
        self.expr(value, Level::Conditional);
        self.in_constant = outer;
    }

    /// The type is an integer of C++'s size and sign, which a C enumeration need not be.
    pub fn enumeration(&mut self, id: EnumId) {
        let it = &self.program[id];
        self.out.span = it.span;
        let fitting = it
            .enumerators
            .iter()
            .enumerate()
            .filter_map(|(at, (name, constant))| Some((at, name, constant, as_enumerator(constant)?)));
        let all: Vec<_> = fitting.collect();
        if !all.is_empty() {
            self.phrase("enum").word("{").depth += 1;
            let mut next = 0;
            self.separated(all, |printer, (at, name, constant, value)| {
                let spelled = printer.names.enumerator(id, at);
                printer.line().named(spelled, name.token);
                if constant.written.is_some() || i64::from(value) != next {
                    let (plain, chosen) = (Expr::integer(i64::from(value) as u64, Type::INT), printer.choice(constant));
                    printer.space().phrase("=").constant(if *chosen == constant.value { &plain } else { chosen });
                }
                next = i64::from(value) + 1;
            });
            self.depth -= 1;
            self.line().word("}").word(";").line();
        }
        if !it.name.text.is_empty() {
            self.phrase("typedef").lead(&it.ty, Space::Private, None);
            self.word(self.names.item(Item::Enum(id))).word(";");
        }
    }

    pub fn alias(&mut self, id: AliasId) {
        let alias = &self.program[id];
        self.out.span = alias.span;
        self.phrase("typedef").lead(&alias.ty.unqualified(), Space::Private, alias.name.token);
        self.named(self.names.item(Item::Alias(id)), alias.name.token);
        if alias.may_alias {
            self.space().word("__attribute__((may_alias))");
        }
        self.word(";");
    }
}
