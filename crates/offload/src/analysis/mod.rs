//! Decides whether a marked loop is parallel, what it needs on the device, and how it becomes kernels.

pub mod accesses;
pub mod counted;
pub mod dependence;
pub mod flow;
mod hoist;
mod isl;
pub mod limits;
pub mod nest;
pub mod poly;
pub mod reductions;
mod scalars;
mod scratch;
mod system;

use crate::ir::{Expr, Language, Place, Program, Stmt, Type, VarId, Vars};
use crate::marks::Mark;
use crate::settings::{Direction, unknown};
use accesses::{Access, Around, Loop, Walk};
use clport_diagnostics::{Code, Diagnostic};
use dependence::{Conflict, Spread, Tester};
use nest::{Freedom, Kernel, Planner};
pub use scalars::Scalars;
use std::collections::BTreeMap;

pub struct Array {
    pub id: VarId,
    pub is_read: bool,
    pub is_written: bool,
    /// Its count of elements, where that is to be copied and not what the loop touches.
    pub count: Option<String>,
}

pub struct Plan {
    /// With its members made variables.
    pub stmt: Stmt,
    pub ways: hoist::Ways,
    pub functions: Vec<usize>,
    pub loops: Vec<Loop>,
    pub accesses: Vec<Access>,
    pub arrays: Vec<Array>,
    pub scalars: Scalars,
    pub spreads: Vec<Spread>,
    pub kernels: Vec<Kernel>,
    /// The sums and products of reals that the host forms from each trip's share, in order.
    pub ordered: Vars,
    pub warnings: Vec<Diagnostic>,
}

type Refusal = Vec<Diagnostic>;

fn refuse(program: &Program, obstacles: Vec<limits::Obstacle>) -> Result<(), Refusal> {
    let problem = |(what, at): limits::Obstacle| {
        program.listing.problem(Code::Offload, format!("a marked loop cannot have {what}"), at)
    };
    let mut problems = Vec::from_iter(obstacles.into_iter().map(problem));
    problems.dedup();
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn conflict(program: &Program, code: Code, write: Place, (other, verb): (Place, &str), more: &str) -> Refusal {
    let listing = &program.listing;
    let (first, second, at) = (listing.quote(write), listing.quote(other), listing.locate(other));
    let (start, may) = if code == Code::Dependence {
        ("the loop is not parallel", "")
    } else {
        ("clport cannot tell whether the loop is parallel", "perhaps ")
    };
    let mut problem = listing.problem(
        code,
        format!("{start}: one trip writes `{first}`, which another {may}{verb} as `{second}`"),
        write,
    );
    let file = at.file.file_name().unwrap_or_default().to_string_lossy();
    problem.notes.push(format!("the other access is at {file}:{}{more}", at.line));
    vec![problem]
}

/// Whether the host can work out where an access leads.
pub fn is_traceable(access: &Access, loops: &[Loop]) -> bool {
    let used = |id: &usize| {
        let bounds = loops
            .iter()
            .enumerate()
            .filter(|(other, _)| access.around.contains(&Around::Loop(*other)))
            .flat_map(|(_, it)| [&it.first, &it.end]);
        access.subscripts.iter().chain(bounds).any(|it| it.has_trip(*id))
    };
    let is_known = |it: &Around| !matches!(it, Around::Loop(id) if used(id) && [&loops[*id].first, &loops[*id].end, &loops[*id].step].iter().any(|it| !it.is_known()));
    access.subscripts.iter().all(|it| it.is_known()) && access.around.iter().all(is_known)
}

fn arrays(program: &Program, mark: &Mark, named: &Vars, walk: &Walk) -> Result<Vec<Array>, Refusal> {
    let problem = |code, message: String, at| vec![program.listing.problem(code, message, at)];
    let all = Vec::from_iter(named.iter().copied().filter(|it| program.variables[*it].ty.target().is_some()));
    let is_called = |id: &VarId, name: &str| {
        [&program.variables[*id].name, &program.variables[*id].host].iter().any(|it| *it == name)
    };
    if let Some(listed) = mark.settings.arrays.iter().find(|it| !all.iter().any(|id| is_called(id, &it.name))) {
        let names = all.iter().map(|it| program.variables[*it].host.as_str());
        return Err(problem(Code::Setting, unknown("array in this loop called", &listed.name, names), mark.stmt.at));
    }
    let array = |id: VarId| {
        let (variable, listed) =
            (&program.variables[id], mark.settings.arrays.iter().find(|it| is_called(&id, &it.name)));
        let own = Vec::from_iter(walk.accesses.iter().filter(|it| it.array == id));
        let at = own.first().map_or(mark.stmt.at, |it| it.at);
        if let Some(flaw) = limits::flaw(program, variable.ty.in_rows().unwrap_or(variable.ty.rows().1), true) {
            return Err(problem(
                Code::Offload,
                format!("`{}` cannot be copied to the device: it holds {flaw}", variable.host),
                at,
            ));
        }
        if let Some(write) = own.iter().find(|it| it.writes && listed.is_some_and(|it| it.direction == Direction::In)) {
            return Err(problem(
                Code::Setting,
                format!("`{}` is listed as `in`, and the loop writes it", variable.host),
                write.at,
            ));
        }
        if variable.ty.in_rows().is_some()
            && let Some(lost) = own.iter().find(|it| !is_traceable(it, &walk.loops))
        {
            let message = format!(
                "which elements of `{}` the loop touches cannot be known before it runs: keep its rows in one array",
                variable.host
            );
            return Err(problem(Code::Offload, message, lost.at));
        }
        let mut count = listed
            .and_then(|it| it.count.clone())
            .filter(|_| program.language == Language::C && variable.ty.in_rows().is_none());
        if let Some(lost) =
            own.iter().find(|it| count.is_none() && program.language == Language::C && !is_traceable(it, &walk.loops))
        {
            let (Type::Array(..), Some((size, _))) = (&variable.ty, program.layout(&variable.ty)) else {
                let clause = if own.iter().any(|it| it.writes) { "inout" } else { "in" };
                let message = format!(
                    "which elements of `{0}` the loop touches cannot be known before it runs: give their count, as in `{clause}({0}[n])`",
                    variable.host
                );
                return Err(problem(Code::Offload, message, lost.at));
            };
            count = program.layout(variable.ty.rows().1).map(|element| (size / element.0.max(1)).to_string());
        }
        Ok(Array { id, is_read: own.iter().any(|it| !it.writes), is_written: own.iter().any(|it| it.writes), count })
    };
    all.into_iter().map(array).collect()
}

/// The variables from outside that the loop names, itself or through functions.
fn named_variables(program: &Program, stmt: &Stmt, functions: &[usize]) -> Result<Vars, Refusal> {
    let named =
        stmt.exprs().into_iter().filter_map(Expr::var).chain(functions.iter().flat_map(|it| program.globals_of(*it)));
    let named = &Vars::from_iter(named) - &stmt.declared();
    let locals = program
        .functions
        .iter()
        .filter(|it| it.body.as_ref().is_some_and(|it| (it.at.0..it.at.1).contains(&stmt.at.0)));
    let locals = Vars::from_iter(
        locals.flat_map(|it| it.body.iter().flat_map(Stmt::declared).chain(it.parameters.iter().copied())),
    );
    let direct = Vars::from_iter(stmt.exprs().into_iter().filter_map(Expr::var));
    let is_hidden = |id: &&VarId| {
        let it = &program.variables[**id];
        let is_later = program.language == Language::C && it.at.0 > stmt.at.0;
        !direct.contains(id)
            && (is_later
                || locals
                    .iter()
                    .map(|it| &program.variables[*it])
                    .any(|local| local.name == it.host && local.at.0 < stmt.at.0))
    };
    let hidden = named.iter().filter(is_hidden).map(|it| &program.variables[*it]);
    refuse(
        program,
        hidden
            .map(|it| {
                (
                    format!("a function that uses `{}`, whose name is hidden or not yet declared at the loop", it.name),
                    it.at,
                )
            })
            .collect(),
    )?;
    Ok(named)
}

pub fn plan(program: &mut Program, mark: &Mark) -> Result<Plan, Refusal> {
    let mut stmt = mark.stmt.clone();
    let ways = if program.language == Language::C { hoist::run(program, &mut stmt) } else { BTreeMap::new() };
    let program = &*program;
    let problem = |message: String| vec![program.listing.problem(Code::Offload, message, mark.stmt.at)];
    refuse(program, limits::obstacles(program, &stmt))?;
    let counted = counted::recognise(&stmt).and_then(|it| {
        if it.is_exact { Ok(it) } else { Err("its condition has a second part, which is an early exit") }
    });
    let counted = counted.map_err(|why| problem(format!("this loop does not count its trips: {why}")))?;
    if !isl::is_installed() {
        return Err(problem(
            "the test for dependences needs the isl library: install it, on Debian and Ubuntu as libisl23".into(),
        ));
    }
    scratch::declare(program, mark.function, &mark.stmt, &mut stmt);
    let functions = program.callees(&stmt).unwrap_or_default();
    let named = named_variables(program, &stmt, &functions)?;
    let scalars = scalars::sort(program, mark, &stmt, &named, counted.counter)?;

    let (nothing, mut warnings) = (Vars::new(), Vec::new());
    let written =
        Vars::from_iter(Walk::of(program, &stmt, &nothing).accesses.iter().filter(|it| it.writes).map(|it| it.array));
    let mut walk = Walk::of(program, &stmt, &written);
    refuse(program, std::mem::take(&mut walk.obstacles))?;
    if [&walk.loops[0].first, &walk.loops[0].end, &walk.loops[0].step].iter().any(|it| it.varies()) {
        return Err(problem("the loop's bounds must be known before it starts: put them in variables".into()));
    }

    let tester = Tester { program, loops: &walk.loops };
    let spreads = match tester.test(&walk.accesses, &[], 0) {
        Ok(spreads) => spreads,
        Err(Conflict { is_certain: false, .. }) if mark.settings.is_independent => Vec::new(),
        Err(Conflict { write, other, is_certain }) => {
            let code = if is_certain { Code::Dependence } else { Code::Undecided };
            return Err(conflict(
                program,
                code,
                write.at,
                (other.at, if other.writes { "writes" } else { "reads" }),
                "",
            ));
        }
    };
    let arrays = arrays(program, mark, &(&named - &scalars.private), &walk)?;

    let has_inner_results = scalars.last_values.iter().any(|it| *it != counted.counter);
    let freedom = if has_inner_results {
        Freedom::None
    } else if scalars.reductions.is_empty() {
        Freedom::Any
    } else {
        Freedom::Rectangle
    };
    let private = &scalars.private | &stmt.declared();
    let mut planner = Planner { tester: &tester, accesses: &walk.accesses, private: &private, freedom, spreads };
    let kernels = planner.plan(&stmt);
    let spreads = planner.spreads;

    let mut ordered = Vars::new();
    for (id, reduction) in scalars
        .reductions
        .iter()
        .filter(|it| !mark.settings.reorders && it.1.ty.is_real() && matches!(it.1.fold, reductions::Fold::Operator(_)))
    {
        ordered.insert(*id);
        let inner_loops =
            kernels[0].body.iter().flat_map(Stmt::all).filter(|it| matches!(it.form, crate::ir::Form::Loop(_)));
        if reduction.sites.len() > 1
            || inner_loops.into_iter().any(|it| (it.at.0..it.at.1).contains(&reduction.sites[0].0))
        {
            let message = format!(
                "each trip's terms of `{}` are joined before they join the rest, so it may be rounded otherwise",
                program.variables[*id].host
            );
            warnings.push(program.listing.problem(Code::Reordered, message, reduction.sites[0]));
        }
    }
    let Walk { loops, accesses, .. } = walk;
    Ok(Plan { stmt, ways, functions, loops, accesses, arrays, scalars, spreads, kernels, ordered, warnings })
}
