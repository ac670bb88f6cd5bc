//! Finds where data may stay on the device: from one marked block to the next, and throughout a loop around them, as long
//! as the host runs only *quiet* code, which touches no array. Within such a loop, the data comes back before any other.

use crate::ir::{Expr, Form, Kind, Language, Op, Place, Program, Stmt, Type};
use crate::marks::Mark;
use std::collections::BTreeSet;

/// Text to insert in the original, by its offset.
pub type Insertions = Vec<(usize, &'static str)>;

#[derive(Default)]
pub struct Residency {
    /// The starts of the marked blocks that leave their data on the device.
    pub keeping: BTreeSet<usize>,
    pub insertions: Insertions,
}

struct Finder<'a> {
    program: &'a Program,
    marked: Vec<Place>,
    found: Residency,
}

pub fn find(program: &Program, marks: &[Mark]) -> Residency {
    let mut finder =
        Finder { program, marked: marks.iter().map(|it| it.stmt.at).collect(), found: Residency::default() };
    for function in BTreeSet::from_iter(marks.iter().map(|it| it.function)) {
        program.functions[function].body.iter().for_each(|it| _ = finder.search(it, true));
    }
    finder.found.insertions.dedup();
    finder.found
}

impl Finder<'_> {
    fn is_java(&self) -> bool {
        self.program.language == Language::Java
    }

    fn is_quiet_expr(&self, expr: &Expr) -> bool {
        let is_plain = !matches!(expr.ty, Type::Struct(_) | Type::Other(_));
        let is_quiet = match &expr.kind {
            Kind::Member(_) => {
                return is_plain && expr.holder().is_some_and(|it| !self.program.variables[it].is_exposed);
            }
            Kind::Var(id) => !self.program.variables[*id].is_exposed,
            Kind::Index | Kind::Deref | Kind::Call(_) | Kind::Opaque(_) => false,
            // It could throw.
            Kind::Binary(Op::Div | Op::Rem) if self.is_java() && expr.ty.is_integer() => {
                expr.parts[1].constant().is_some_and(|it| it != 0)
            }
            _ => true,
        };
        is_plain && is_quiet && expr.parts.iter().all(|it| self.is_quiet_expr(it))
    }

    fn is_quiet(&self, stmt: &Stmt) -> bool {
        let is_quiet = |it: &&Stmt| {
            !matches!(it.form, Form::Opaque(_) | Form::Return) && it.value.iter().all(|it| self.is_quiet_expr(it))
        };
        stmt.all().iter().all(is_quiet)
    }

    fn is_marked(&self, stmt: &Stmt) -> bool {
        self.marked.contains(&stmt.at)
    }

    fn marks_in(&self, stmt: &Stmt) -> Vec<usize> {
        self.marked.iter().map(|it| it.0).filter(|it| (stmt.at.0..stmt.at.1).contains(it)).collect()
    }

    /// Gives whether the statement takes over data that is on the device.
    fn search(&mut self, stmt: &Stmt, may_wrap: bool) -> bool {
        if self.is_marked(stmt) || self.marks_in(stmt).is_empty() {
            return self.is_marked(stmt);
        }
        if let Some(insertions) = self.region(stmt).filter(|_| may_wrap) {
            self.found.insertions.extend(insertions);
            self.found.keeping.extend(self.marks_in(stmt));
            return true;
        }
        let mut is_taken_over = false;
        for part in stmt.parts.iter().rev() {
            if is_taken_over && self.is_marked(part) && matches!(stmt.form, Form::Block(_)) {
                self.found.keeping.insert(part.at.0);
            }
            let passes = self.is_quiet(part)
                && self.marks_in(part).is_empty()
                && [Form::Break, Form::Continue].iter().all(|it| part.jumps(it).is_empty());
            is_taken_over = self.search(part, stmt.form != Form::Opaque("a label".into())) || is_taken_over && passes;
        }
        false
    }

    /// The insertions that let data stay throughout a loop, if it can.
    fn region(&self, stmt: &Stmt) -> Option<Insertions> {
        let listing = &self.program.listing;
        let before = listing.text[..stmt.at.0].trim_end().lines().next_back().unwrap_or_default();
        if !matches!(stmt.form, Form::Loop(_)) || before.starts_with("#pragma") && !before.contains("scop") {
            return None;
        }
        let start = listing.original_offset(stmt.at.0)?;
        let mut insertions = vec![(start, if self.is_java() { "try { " } else { "CLPORT_KEEP_ON_DEVICE " })];
        self.protect(stmt, false, &mut insertions)?;
        insertions.extend(self.is_java().then_some((stmt.at.1, " } finally { clport.Offload.release(); }")));
        Some(insertions)
    }

    fn protect(&self, stmt: &Stmt, is_in_block: bool, insertions: &mut Insertions) -> Option<()> {
        // Such a variable's memory could be on the device when its life ends. A label could let control in from outside.
        let is_risk = |it: &&Stmt| match &it.form {
            Form::Declare(id) => {
                self.program.variables[*id].is_exposed
                    || matches!(self.program.variables[*id].ty, Type::Array(..) | Type::Struct(_))
            }
            Form::Opaque(what) => what == "a label",
            _ => false,
        };
        let has_marks = !self.marks_in(stmt).is_empty();
        if self.is_marked(stmt) || !has_marks && self.is_quiet(stmt) && !stmt.flat().iter().any(is_risk) {
            return Some(());
        }
        let is_loop = matches!(stmt.form, Form::Loop(_));
        let has_quiet_head = stmt.value.iter().all(|it| self.is_quiet_expr(it))
            && (!is_loop || self.is_quiet(&stmt.parts[0]) && self.is_quiet(&stmt.parts[2]));
        let is_declaration =
            stmt.form == Form::Block(false) && stmt.parts.iter().any(|it| matches!(it.form, Form::Declare(_)));
        if has_marks && stmt.parts.iter().flat_map(Stmt::flat).any(|it| is_risk(&it)) {
            return None;
        }
        if has_quiet_head && !is_declaration && matches!(stmt.form, Form::Block(_) | Form::If | Form::Switch)
            || has_quiet_head && is_loop && has_marks
        {
            let parts = if is_loop { &stmt.parts[1..2] } else { &stmt.parts[..] };
            return parts.iter().try_for_each(|it| self.protect(it, stmt.form == Form::Block(true), insertions));
        }
        let start = self
            .program
            .listing
            .original_offset(stmt.at.0)
            .filter(|_| !has_marks && !stmt.all().iter().any(|it| it.form == Form::Opaque("a label".into())))?;
        match (self.is_java(), is_in_block) {
            (true, true) => insertions.push((start, "clport.Offload.release(); ")),
            (true, false) => insertions.extend([(start, "{ clport.Offload.release(); "), (stmt.at.1, " }")]),
            (false, true) => insertions.push((start, "clport_offload_release(); ")),
            (false, false) => insertions.push((start, "if (clport_offload_release()) {} else ")),
        }
        Some(())
    }
}
