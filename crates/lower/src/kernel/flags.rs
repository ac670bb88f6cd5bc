//! Makes every thread of a block reach every barrier. A flag says whether it takes part in what lies between.
//!
//! ```text
//! if (i >= n) return;          bool active = true;
//! tile[t] = in[i];      =>     if (i >= n) active = false;
//! __syncthreads();             if (active) tile[t] = in[i];
//! out[i] = tile[0];            barrier(…);
//!                              if (active) out[i] = tile[0];
//! ```
//!
//! Both arms of an `if` that holds a barrier are passed through, and such a loop turns while any thread needs it to.

use super::is_barrier;
use crate::linearize::{self, plain_call};
use crate::tidy::negate;
use clport_tree::{Binary, Expr, ExprKind, Function, FunctionId, Loop, LoopForm, Program, Role, Stmt, StmtKind, Type};
use std::collections::HashMap;

/// The versions of functions that take a flag, which says whether the calling thread takes part.
pub type Flagged = HashMap<FunctionId, FunctionId>;

struct Flagger<'a> {
    program: &'a mut Program,
    function: &'a mut Function,
    waits: &'a [bool],
    flagged: &'a mut Flagged,
    /// The flags of the enclosing constructs, outermost first. A thread takes part while the last one holds.
    flags: Vec<Expr>,
    /// The position of the innermost flagged loop's flag. The next one is that of its turn.
    innermost: Option<usize>,
    result: Option<Expr>,
    /// Whether the first flag may have been cleared yet.
    is_partial: bool,
}

fn truth(value: bool) -> Expr {
    Expr::integer(value.into(), Type::BOOL)
}

/// Rewrites a function in place. Fails, naming the construct, where flags cannot express its control flow.
pub fn run(
    program: &mut Program,
    id: FunctionId,
    takes_flag: bool,
    waits: &[bool],
    flagged: &mut Flagged,
) -> Result<(), &'static str> {
    let mut function = program[id].clone();
    let meets = |it: &Expr| meets(waits, it);
    linearize::run(&mut function, &meets);
    if function.body.any(|it| matches!(it.kind, StmtKind::Goto(_))) {
        return Err("`goto`");
    }
    if function.body.any(|it| matches!(it.kind, StmtKind::Switch(..)) && it.any_expr(meets)) {
        return Err("a `switch` around a barrier");
    }
    let mut first = Vec::new();
    let mut declare = |function: &mut Function, name: &str, value: Expr| {
        let id = function.add_local(name, value.ty.unqualified());
        first.push(Stmt::declare(id, Some(value)));
        function.local(id)
    };
    let active = if takes_flag {
        function.add_parameter("active", Type::BOOL)
    } else {
        declare(&mut function, "active", truth(true))
    };
    let zero = Expr::zero(function.result.clone());
    let result = (!zero.ty.is_void()).then(|| declare(&mut function, "result", zero));
    let mut body = function.body.take();
    let mut it = Flagger {
        program,
        function: &mut function,
        waits,
        flagged,
        flags: vec![active],
        innermost: None,
        result,
        is_partial: takes_flag,
    };
    first.extend(it.sequence(std::mem::take(body.statements()))?);
    first.extend(it.result.map(|result| Stmt::new(StmtKind::Return(Some(result)))));
    *body.statements() = first;
    program[id] = Function { body, ..function };
    Ok(())
}

/// Whether threads wait for one another in this call. A function that is newer than `waits` is a flagged copy.
pub fn meets(waits: &[bool], expr: &Expr) -> bool {
    is_barrier(expr) || matches!(expr.kind, ExprKind::Call(id, _) if waits.get(id.0).is_none_or(|it| *it))
}

/// Whether a statement holds a jump out of itself. Within a loop or a `switch`, some jumps stay inside.
pub fn leaves(stmt: &Stmt, breaks: bool, continues: bool) -> bool {
    let (breaks, continues) = match stmt.kind {
        StmtKind::Return(_) => return true,
        StmtKind::Break => return breaks,
        StmtKind::Continue => return continues,
        StmtKind::Loop(_) => (false, false),
        StmtKind::Switch(..) => (false, continues),
        _ => (breaks, continues),
    };
    let mut found = false;
    stmt.parts(|part| found |= matches!(part, clport_tree::Part::Stmt(inner) if leaves(inner, breaks, continues)));
    found
}

impl Flagger<'_> {
    fn flag(&self) -> Expr {
        self.flags[self.flags.len() - 1].clone()
    }

    fn guarded(&self, all: &mut Vec<Stmt>) -> Vec<Stmt> {
        let all = std::mem::take(all);
        if all.is_empty() || self.flags.len() == 1 && !self.is_partial {
            all
        } else {
            vec![Stmt::when(self.flag(), Stmt::group(all))]
        }
    }

    fn sequence(&mut self, all: Vec<Stmt>) -> Result<Vec<Stmt>, &'static str> {
        let (mut result, mut run) = (Vec::new(), Vec::new());
        for mut stmt in all {
            if stmt.any_expr(|it| meets(self.waits, it)) {
                result.extend(self.guarded(&mut run));
                result.extend(self.meeting(stmt)?);
            } else if leaves(&stmt, true, true) {
                run.push(self.without_jumps(stmt));
                result.extend(self.guarded(&mut run));
                self.is_partial = true;
            } else if matches!(stmt.kind, StmtKind::Declare(_) | StmtKind::Static(_))
                && (self.is_partial || self.flags.len() > 1)
            {
                // The variable must outlive the guard, so it is declared before it and assigned within.
                if let StmtKind::Declare(declarators) = &mut stmt.kind {
                    for (id, value) in declarators.iter_mut().filter(|(_, value)| !value.as_ref().is_some_and(is_fixed))
                    {
                        self.function[*id].ty.element_mut().constant = false;
                        run.extend(
                            value.take().map(|value| assignments(self.function.local(*id), value)).unwrap_or_default(),
                        );
                    }
                }
                result.push(stmt);
            } else {
                run.push(stmt);
            }
        }
        result.extend(self.guarded(&mut run));
        Ok(result)
    }

    /// A statement without barriers whose jumps clear flags, and go to its end.
    fn without_jumps(&mut self, mut stmt: Stmt) -> Stmt {
        let label = format!("passed_{}", self.function.add_local("label", Type::VOID).0);
        self.redirect(&mut stmt, &label, (true, true), true);
        let is_used = stmt.any(|it| matches!(it.kind, StmtKind::Goto(_)));
        if is_used { Stmt::block(vec![stmt, Stmt::new(StmtKind::Label(label))]) } else { stmt }
    }

    fn redirect(&self, stmt: &mut Stmt, label: &str, (breaks, continues): (bool, bool), is_last: bool) {
        let mut all: Vec<Stmt> = Vec::new();
        let first = match &mut stmt.kind {
            StmtKind::Return(value) => {
                all.extend(self.result.clone().zip(value.take()).map(|(result, value)| result.assign(value).into()));
                0
            }
            StmtKind::Break if breaks => self.innermost.unwrap_or(0),
            StmtKind::Continue if continues => self.innermost.map_or(0, |at| at + 1),
            StmtKind::Block(inner) => {
                let count = inner.len();
                return (1..)
                    .zip(inner)
                    .for_each(|(at, it)| self.redirect(it, label, (breaks, continues), is_last && at == count));
            }
            kind => {
                let (open, is_last) = match kind {
                    StmtKind::Loop(_) => ((false, false), false),
                    StmtKind::Switch(..) => ((false, continues), false),
                    _ => ((breaks, continues), is_last),
                };
                return stmt.parts_mut(|part| {
                    if let clport_tree::PartMut::Stmt(inner) = part {
                        self.redirect(inner, label, open, is_last);
                    }
                });
            }
        };
        all.push(self.flags[first..].iter().rev().fold(truth(false), |value, flag| flag.clone().assign(value)).into());
        all.extend((!is_last).then(|| Stmt::new(StmtKind::Goto(label.into()))));
        *stmt = Stmt::group(all);
    }

    /// Declares a flag that holds where the present one and the condition do.
    fn narrower(&mut self, name: &str, condition: Option<Expr>, all: &mut Vec<Stmt>) -> Expr {
        let id = self.function.add_local(name, Type::BOOL);
        all.push(Stmt::declare(id, Some(condition.map_or(self.flag(), |it| self.flag().binary(Binary::And, it)))));
        self.function.local(id)
    }

    fn under(&mut self, flag: Expr, mut stmt: Stmt) -> Result<Stmt, &'static str> {
        self.flags.push(flag);
        *stmt.statements() = self.sequence(std::mem::take(stmt.statements()))?;
        self.flags.pop();
        Ok(stmt)
    }

    /// A statement that holds a barrier.
    fn meeting(&mut self, mut stmt: Stmt) -> Result<Vec<Stmt>, &'static str> {
        let mut all = Vec::new();
        match &mut stmt.kind {
            StmtKind::Block(inner) => *inner = self.sequence(std::mem::take(inner))?,
            StmtKind::If(condition, yes, no) => {
                let taken = self.narrower("taken", Some(condition.take()), &mut all);
                let other =
                    no.take().map(|no| (self.narrower("not_taken", Some(taken.clone().negated()), &mut all), *no));
                for (flag, arm) in [(taken, yes.take())].into_iter().chain(other) {
                    all.push(self.under(flag, arm)?);
                }
                return Ok(all);
            }
            StmtKind::Loop(it) => return self.repeat(it),
            _ => {
                let Some((call, variable)) = plain_call(&stmt) else { return Ok(vec![stmt]) };
                let (call, variable) = (self.call(call.clone(), &mut all)?, variable.cloned());
                match variable {
                    // A thread that takes no part keeps its variable's value.
                    Some(variable) => {
                        let id = self.function.add_local("met", variable.ty.unqualified());
                        all.push(Stmt::declare(id, Some(call)));
                        all.extend(self.guarded(&mut vec![variable.assign(self.function.local(id)).into()]));
                    }
                    None => all.push(Stmt::from(call).at(stmt.span)),
                }
                return Ok(all);
            }
        }
        Ok(vec![stmt])
    }

    fn call(&mut self, mut call: Expr, before: &mut Vec<Stmt>) -> Result<Expr, &'static str> {
        let flag = self.flag();
        match &mut call.kind {
            ExprKind::Builtin(builtin) => {
                for vote in &mut builtin.arguments {
                    let is_all = builtin.name.ends_with("_and");
                    let both = if is_all {
                        flag.clone().negated().binary(Binary::Or, vote.take())
                    } else {
                        flag.clone().binary(Binary::And, vote.take())
                    };
                    *vote = both.convert(Type::INT);
                }
            }
            ExprKind::Call(id, arguments) => {
                // A thread that takes no part must not even compute the arguments.
                let mut steps = Vec::new();
                for argument in arguments.iter_mut().filter(|it| it.bare().as_local().is_none() && !is_fixed(it)) {
                    let kept = self.function.add_local("argument", argument.ty.unqualified());
                    before.push(Stmt::declare(kept, Some(Expr::zero(argument.ty.unqualified()))));
                    steps.push(
                        self.function.local(kept).assign(std::mem::replace(argument, self.function.local(kept))).into(),
                    );
                }
                before.extend(self.guarded(&mut steps));
                arguments.push(flag);
                if !self.flagged.contains_key(id) {
                    let mut copy = Function { role: Role::Plain, ..self.program[*id].clone() };
                    copy.name.text += "_if";
                    let copy = self.program.add_function(copy);
                    self.flagged.insert(*id, copy);
                    run(self.program, copy, true, self.waits, self.flagged)?;
                }
                *id = self.flagged[id];
            }
            _ => {}
        }
        Ok(call)
    }

    fn repeat(&mut self, it: &mut Loop) -> Result<Vec<Stmt>, &'static str> {
        let mut all = self.sequence(it.start.take().into_iter().collect())?;
        let first_test = it.condition.clone().filter(|_| it.form != LoopForm::Do);
        let looping = self.narrower("looping", first_test, &mut all);
        let outer = self.innermost.replace(self.flags.len());
        self.flags.push(looping.clone());
        let mut turn = Vec::new();
        let in_turn = self.narrower("in_turn", None, &mut turn);
        turn.push(self.under(in_turn, it.body.take())?);
        let leave = |test| Stmt::when(negate(test), looping.clone().assign(truth(false)).into());
        turn.extend(
            self.guarded(
                &mut it.step.take().map(Stmt::from).into_iter().chain(it.condition.take().map(leave)).collect(),
            ),
        );
        self.flags.pop();
        self.innermost = outer;
        let mut any = Expr::builtin(
            Some("vote.clh"),
            "clport_syncthreads_or($scratch, $0)",
            vec![looping.convert(Type::INT)],
            Type::INT,
        );
        if let ExprKind::Builtin(builtin) = &mut any.kind {
            builtin.name = "__syncthreads_or".into();
        }
        let (start, step, unroll) = (None, None, None);
        all.push(Stmt::new(StmtKind::Loop(Box::new(Loop {
            form: LoopForm::While,
            start,
            condition: Some(any),
            step,
            body: Stmt::block(turn),
            unroll,
        }))));
        Ok(vec![Stmt::block(all)])
    }
}

/// Whether a value is safe to compute for any thread at any time.
fn is_fixed(value: &Expr) -> bool {
    use ExprKind::*;
    !value.any(|it| match &it.kind {
        Integer(_) | Real(_) | Text(_) | Enumerator(..) | ThreadIndex(..) | Paren(_) | Unary(..) | Cast(..)
        | List(_) | Zero => false,
        Binary(op, ..) => matches!(op, clport_tree::Binary::Div | clport_tree::Binary::Rem),
        _ => true,
    })
}

/// Gives a place a value, an array element by element.
fn assignments(place: Expr, value: Expr) -> Vec<Stmt> {
    let Some(length) = place.ty.length() else { return vec![place.assign(value).into()] };
    let zero = Expr::zero(place.ty.target().clone());
    let items = match value.kind {
        ExprKind::List(list) => list.items,
        ExprKind::Text(text) => text.chars().map(|it| Expr::int(it as u64)).collect(),
        _ => Vec::new(),
    };
    let all = (0..length).zip(items.into_iter().chain(std::iter::repeat(zero)));
    all.flat_map(|(at, item)| assignments(place.clone().index(Expr::int(at)), item)).collect()
}
