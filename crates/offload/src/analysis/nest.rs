//! Splits and reorders a nest, so that up to three of its loops make the grid:
//!
//! ```text
//! for i { for j: C[i][j] *= beta;                     kernel 1, over i and j:  C[i][j] *= beta;
//!         for k: for j: C[i][j] += A[i][k] * B[k][j]; }    kernel 2, over i and j:  for k: C[i][j] += A[i][k] * B[k][j];
//! ```
//!
//! The trips of the grid's loops are independent, so a body may be cut wherever no variable carries a value across.

use super::accesses::{Access, Around};
use super::dependence::{Spread, Tester};
use super::flow;
use super::poly::{Atom, LoopId};
use crate::ir::{Expr, Form, Kind, Stmt, Vars};

/// A loop with fewer trips would leave most of a warp idle.
const FEWEST_TRIPS: i64 = 8;

#[derive(Clone)]
pub struct Level {
    pub id: LoopId,
    /// Declarations at the start of its body, which are repeated in each kernel.
    pub prelude: Vec<Stmt>,
}

#[derive(Clone)]
pub struct Kernel {
    /// Outermost first.
    pub levels: Vec<Level>,
    pub body: Vec<Stmt>,
    /// The position in `levels` of the loop on each axis, x first.
    pub axes: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Freedom {
    /// Only the marked loop is the grid.
    None,
    /// One kernel, whose loops keep their order and have the same trips in each trip of the others.
    Rectangle,
    Any,
}

pub struct Planner<'a> {
    pub tester: &'a Tester<'a>,
    pub accesses: &'a [Access],
    /// The variables that trips change, but for reductions.
    pub private: &'a Vars,
    pub freedom: Freedom,
    pub spreads: Vec<Spread>,
}

impl Planner<'_> {
    pub fn plan(&mut self, marked: &Stmt) -> Vec<Kernel> {
        let mut kernels = self
            .divide(vec![Level { id: 0, prelude: Vec::new() }], marked.parts[1].flat().into_iter().cloned().collect());
        kernels.iter_mut().for_each(|it| it.axes = self.axes(&it.levels));
        kernels
    }

    /// Neighbouring threads are to touch neighbouring memory.
    fn axes(&self, levels: &[Level]) -> Vec<usize> {
        let innermost = Around::Loop(levels[levels.len() - 1].id);
        let score = |at: &usize| -> usize {
            let steps_by_one = |it: &&Access| {
                let (id, Some((last, others))) = (levels[*at].id, it.subscripts.split_last()) else { return false };
                let is_elsewhere = last.0.keys().any(|it| it.len() > 1 && it.contains(&Atom::Trip(id)))
                    || others.iter().any(|it| it.has_trip(id));
                !is_elsewhere && last.0.get(&vec![Atom::Trip(id)]).is_some_and(|it| it.abs() <= 2)
            };
            self.accesses
                .iter()
                .filter(|it| it.around.contains(&innermost))
                .filter(steps_by_one)
                .map(|it| it.around.len())
                .sum()
        };
        let mut axes = Vec::from_iter((0..levels.len()).rev());
        axes.sort_by_key(|it| std::cmp::Reverse(score(it)));
        axes
    }

    /// Whether statements need no value of a trip's own, beyond those that every kernel has.
    fn stands_alone(&self, levels: &[Level], counters: &[LoopId], stmts: &[&Stmt]) -> bool {
        let counter = |id: &LoopId| self.tester.loops[*id].counted.counter;
        let given = levels.iter().flat_map(|it| it.prelude.iter().flat_map(Stmt::declared).chain([counter(&it.id)]));
        let given = Vars::from_iter(given.chain(counters.iter().map(counter)));
        (&flow::needed_by(self.tester.program, stmts, Vars::new()) & self.private).is_subset(&given)
    }

    /// Whether a loop can join the grid.
    fn joins(&mut self, levels: &[Level], stmt: &Stmt, outer: Option<LoopId>) -> Option<LoopId> {
        let loops = self.tester.loops;
        let id = loops
            .iter()
            .position(|it| it.at == stmt.at && it.is_plain)
            .filter(|_| matches!(stmt.form, Form::Loop(_)))?;
        let it = &loops[id];
        let is_fit = |atom: &&Atom| match atom {
            Atom::Trip(id) => self.freedom == Freedom::Any && levels.iter().any(|it| it.id == *id),
            Atom::Load(..) | Atom::Unknown(_) => false,
            _ => true,
        };
        let is_short = (it.end.clone() - it.first.clone()).constant().is_some_and(|it| it.abs() < FEWEST_TRIPS);
        let head = Stmt {
            parts: vec![stmt.parts[0].clone(), Stmt::sequence(Vec::new(), stmt.at), stmt.parts[2].clone()],
            ..stmt.clone()
        };
        let counters = Vec::from_iter(outer.into_iter().chain([id]));
        let is_possible = [&it.first, &it.end].iter().all(|it| it.atoms().iter().all(is_fit))
            && it.step.constant().is_some()
            && !is_short
            && self.stands_alone(levels, &[], &[&head])
            && self.stands_alone(levels, &counters, &[&stmt.parts[1]]);
        let same = Vec::from_iter(levels.iter().map(|it| it.id));
        let spreads = is_possible.then(|| self.tester.test(self.accesses, &same, id).ok())??;
        self.spreads.extend(spreads);
        Some(id)
    }

    /// A loop that joins the grid, and the body that it leaves: this one, or the only one within it.
    fn extract(&mut self, levels: &[Level], stmt: &Stmt) -> Option<(LoopId, Vec<Stmt>)> {
        if let Some(id) = self.joins(levels, stmt, None) {
            return Some((id, stmt.parts[1].flat().into_iter().cloned().collect()));
        }
        let outer = self
            .tester
            .loops
            .iter()
            .position(|it| it.at == stmt.at && it.is_plain)
            .filter(|_| self.freedom == Freedom::Any && matches!(stmt.form, Form::Loop(_)))?;
        let [inner] = stmt.parts[1].flat()[..] else { return None };
        let is_steady = [&self.tester.loops[outer].first, &self.tester.loops[outer].end].iter().all(|it| it.is_known());
        let id =
            self.joins(levels, inner, Some(outer)).filter(|_| is_steady && self.stands_alone(levels, &[], &[stmt]))?;
        let mut swapped = stmt.clone();
        swapped.parts[1] = inner.parts[1].clone();
        Some((id, vec![swapped]))
    }

    fn divide(&mut self, levels: Vec<Level>, body: Vec<Stmt>) -> Vec<Kernel> {
        let whole = Stmt::sequence(body.clone(), Default::default());
        let unsplit = vec![Kernel { levels: levels.clone(), body: body.clone(), axes: Vec::new() }];
        if self.freedom == Freedom::None || levels.len() == 3 || !whole.jumps(&Form::Continue).is_empty() {
            return unsplit;
        }
        let changed = flow::changed(&whole);
        let is_cheap = |it: &&Expr| {
            !it.changes()
                && !matches!(it.kind, Kind::Call(_) | Kind::List(_))
                && (!matches!(it.kind, Kind::Index | Kind::Deref) || it.ty.target().is_some())
        };
        let is_prelude = |it: &&Stmt| {
            matches!(it.form, Form::Declare(id) if it.value.is_some() && !changed.contains(&id))
                && it.exprs().iter().all(is_cheap)
        };
        let (prelude, rest) = body.split_at(body.iter().take_while(is_prelude).count());
        let mut levels = levels;
        levels.last_mut().into_iter().for_each(|it| it.prelude = prelude.to_vec());
        let rest = Vec::from_iter(rest.iter().filter(|it| !matches!(it.form, Form::Declare(_)) || it.value.is_some()));

        let (mut kernels, mut waiting, known) = (Vec::new(), Vec::<&Stmt>::new(), self.spreads.len());
        let mut is_sound = true;
        for stmt in rest.into_iter().map(Some).chain([None]) {
            let extracted = stmt.and_then(|it| self.extract(&levels, it));
            if let (Some(stmt), None) = (stmt, &extracted) {
                waiting.push(stmt);
                continue;
            }
            if !waiting.is_empty() {
                is_sound &= self.stands_alone(&levels, &[], &waiting);
                kernels.push(Kernel {
                    levels: levels.clone(),
                    body: waiting.drain(..).cloned().collect(),
                    axes: Vec::new(),
                });
            }
            if let Some((id, body)) = extracted {
                kernels.extend(self.divide([&levels[..], &[Level { id, prelude: Vec::new() }]].concat(), body));
            }
        }
        let gains = kernels.iter().any(|it| it.levels.len() > levels.len());
        if is_sound && gains && (self.freedom == Freedom::Any || kernels.len() == 1) {
            return kernels;
        }
        self.spreads.truncate(known);
        unsplit
    }
}
