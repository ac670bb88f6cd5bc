//! Makes variables of what a C loop reaches through members and pointers that it does not change. The kernel then needs
//! none of the structs around them:
//!
//! ```text
//! grid->u[i] *= grid->scale;     =>     grid_u[i] *= grid_scale;
//! ```

use super::flow;
use crate::ir::{Expr, Kind, Program, Stmt, Type, VarId, Vars};
use std::collections::BTreeMap;

/// For each new variable, the pointers on the way to it, which must not be null.
pub type Ways = BTreeMap<VarId, Vec<String>>;

struct Hoister<'a> {
    program: &'a mut Program,
    unsteady: Vars,
    /// The pointers that are assigned, by their names on the host.
    moved: Vec<String>,
    ways: Ways,
}

pub fn run(program: &mut Program, stmt: &mut Stmt) -> Ways {
    let assigned = stmt.exprs().into_iter().filter(|it| it.changes()).filter_map(|it| it.parts[0].var());
    let unsteady = &stmt.declared() | &assigned.collect();
    let mut hoister = Hoister { program, unsteady, moved: Vec::new(), ways: Ways::new() };
    let targets = stmt.exprs().into_iter().filter(|it| it.changes() && !it.ty.is_number());
    hoister.moved = targets.filter_map(|it| hoister.spelling(&it.parts[0], &mut Vec::new())).collect();
    // A struct that is used whole keeps its members, unless a kernel could not have it.
    let whole = flow::changed(stmt).into_iter().filter(|id| {
        let count = |wanted: &dyn Fn(&Expr) -> bool| stmt.exprs().into_iter().filter(|it| wanted(it)).count();
        count(&|it| it.var() == Some(*id))
            > count(&|it| matches!(it.kind, Kind::Member(_)) && it.parts[0].var() == Some(*id))
    });
    hoister
        .unsteady
        .extend(Vec::from_iter(whole.filter(|it| matches!(hoister.program.variables[*it].ty, Type::Struct(_)))));
    hoister.stmt(stmt);
    hoister.ways
}

impl Hoister<'_> {
    fn spelling(&self, expr: &Expr, pointers: &mut Vec<String>) -> Option<String> {
        let inner =
            |it: &Expr, pointers: &mut Vec<String>| self.spelling(it, pointers).filter(|it| !self.moved.contains(it));
        match (&expr.kind, expr.parts.first()) {
            (Kind::Var(id), _) if !self.unsteady.contains(id) => Some(self.program.variables[*id].host.clone()),
            (Kind::Member(name), Some(object)) => {
                let object = inner(object, pointers)?;
                Some(
                    object
                        .strip_prefix("(*")
                        .and_then(|it| it.strip_suffix(')'))
                        .map_or(format!("{object}.{name}"), |it| format!("{it}->{name}")),
                )
            }
            (Kind::Deref, Some(pointer)) if matches!(pointer.ty, Type::Pointer(_)) => {
                let pointer = inner(pointer, pointers)?;
                pointers.push(pointer.clone());
                Some(format!("(*{pointer})"))
            }
            _ => None,
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        stmt.value.iter_mut().for_each(|it| self.expr(it));
        stmt.parts.iter_mut().for_each(|it| self.stmt(it));
    }

    fn expr(&mut self, expr: &mut Expr) {
        let mut pointers = Vec::new();
        let Some(host) = self.spelling(expr, &mut pointers).filter(|_| expr.var().is_none()) else {
            return expr.parts.iter_mut().for_each(|it| self.expr(it));
        };
        let id = self.ways.keys().copied().find(|it| self.program.variables[*it].host == host).unwrap_or_else(|| {
            let name = Vec::from_iter(clport_tree::lex::words(&host)).join("_")
                + if host.ends_with(')') { "_target" } else { "" };
            let id = self.program.add_variable(&name, expr.ty.clone(), expr.at, false);
            (self.program.variables[id].host, self.program.variables[id].is_exposed) = (host, true);
            id
        });
        self.ways.insert(id, pointers);
        *expr = self.program.refer(id, expr.at);
    }
}
