//! Decides which constructors can return their object, which reads better than building it through a pointer.
//!
//! ```text
//! void vec2_init(vec2 *self, float x) { self->x = x; }     =>     vec2 vec2_make(float x) { vec2 self; …; return self; }
//! ```
//!
//! One can if its class may be copied as bytes and the object's address plays no part.

use super::is_listable;
use clport_tree::{Expr, ExprKind, FieldRole, Function, FunctionId, LocalId, Program, Role, Stmt, StmtKind, Type};

/// For each function, whether it is a constructor that returns its object.
pub struct Forms(Vec<bool>);

impl Forms {
    pub fn choose(program: &mut Program) -> Self {
        let all: Vec<FunctionId> = program.function_ids().collect();
        let mut zeroed = vec![false; all.len()];
        for function in &program.functions {
            function.body.walk_exprs(&mut |expr| {
                if let ExprKind::Construct(id, _, true) = expr.kind {
                    zeroed[id.0] = true;
                }
            });
        }
        let mut forms = Self(vec![false; all.len()]);
        for id in program.callees_first(&all) {
            let function = &program[id];
            if function.role == Role::Constructor && !zeroed[id.0] {
                let object = function.parameters[0];
                forms.0[id.0] =
                    !is_pinned(program, function[object].ty.target()) && !forms.leaks(program, function, object);
            }
        }
        program.functions.iter_mut().zip(&forms.0).filter(|(_, returns)| **returns).for_each(|(it, _)| convert(it));
        forms
    }

    pub fn returns(&self, id: FunctionId) -> bool {
        self.0[id.0]
    }

    /// Whether a value must be built where it will live, because C cannot give it as an expression.
    pub fn needs_place(&self, program: &Program, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Construct(id, ..) => !self.returns(*id),
            ExprKind::Call(..) => is_pinned(program, &value.ty),
            ExprKind::Each(_) => true,
            ExprKind::Paren(inner) | ExprKind::Binary(_, _, inner) => {
                value.ty.is_aggregate() && self.needs_place(program, inner)
            }
            ExprKind::Conditional(_, yes, no) => self.needs_place(program, yes) || self.needs_place(program, no),
            ExprKind::List(list) => {
                let is_empty_base = |at: usize| {
                    value.ty.as_record().is_some_and(|id| program.overlapped(&program[id], list.first + at).is_some())
                };
                let blocks = |(at, item): (usize, &Expr)| {
                    self.needs_place(program, item) || is_empty_base(at) && !item.is_pure()
                };
                list.names_itself
                    || list.rest.is_some()
                    || !is_listable(program, &value.ty)
                    || list.items.iter().enumerate().any(blocks)
            }
            ExprKind::Zero | ExprKind::Indeterminate | ExprKind::Text(_) => false,
            _ => value.ty.is_array(),
        }
    }

    /// Whether the address of the object, or of a part of it, is used for more than reaching a member.
    fn leaks(&self, program: &Program, function: &Function, object: LocalId) -> bool {
        let is_within =
            |place: &Expr| matches!(&place.root().kind, ExprKind::Deref(it) if it.as_local() == Some(object));
        let (mut mentions, mut reaches, mut decays, mut indexes, mut leaks) = (0, 0, 0, 0, false);
        function.body.walk_exprs(&mut |expr| match &expr.kind {
            ExprKind::Local(id) => mentions += usize::from(*id == object),
            ExprKind::Deref(pointer) => reaches += usize::from(pointer.as_local() == Some(object)),
            ExprKind::Decay(array) => decays += usize::from(is_within(array)),
            ExprKind::Index(..) => indexes += usize::from(is_within(expr)),
            ExprKind::AddressOf(place) => leaks |= is_within(place),
            ExprKind::Initialize(_, value) => {
                leaks |= value.any(|it| {
                    matches!(it.kind, ExprKind::Construct(id, ..) if !self.returns(id)) || it.kind == ExprKind::Target
                })
            }
            _ => {}
        });
        let is_dynamic = |ty: &Type| {
            ty.as_record().is_some_and(|id| program[id].fields.iter().any(|it| it.role == FieldRole::Class))
        };
        leaks || mentions != reaches || decays != indexes || program.holds(function[object].ty.target(), &is_dynamic)
    }
}

pub fn is_pinned(program: &Program, ty: &Type) -> bool {
    ty.element().as_record().is_some_and(|id| program[id].pinned)
}

fn convert(function: &mut Function) {
    let id = function.parameters.remove(0);
    function.result = function[id].ty.target().unqualified();
    function[id].ty = function.result.clone();
    if function.name.text == "init" {
        function.name.text = "make".into();
    }
    let object = function.local(id);
    function.body.rewrite_exprs(&mut |expr| {
        if matches!(&expr.kind, ExprKind::Deref(pointer) if pointer.as_local() == Some(id)) {
            *expr = object.clone();
        }
    });
    let all = function.body.statements();
    all.insert(0, Stmt::declare(id, None));
    all.push(Stmt::new(StmtKind::Return(None)));
    function.body.rewrite(&mut |stmt| {
        if let StmtKind::Return(value) = &mut stmt.kind {
            *value = Some(object.clone());
        }
    });
}
