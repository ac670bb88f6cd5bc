//! OpenCL has no recursion, so functions that call one another become one function with a stack of frames.
//!
//! ```text
//! value = f(n - 1);     =>     if (frame == last) { fault; return 0; }
//!                              frame[1].n = frame->n - 1;  frame[1].resume = 1;  frame++;
//!                              goto f_start;
//!                          resume_1:
//!                              frame->value = f_result;
//! ```
//!
//! A frame holds all variables of all functions in the cycle. A call whose value is returned at once reuses it.

use super::{start_of, support};
use crate::linearize::{self, plain_call};
use crate::{Problem, kernel};
use clport_diagnostics::Code;
use clport_tree::{Binary, Expr, ExprKind, Function, FunctionId, LocalId, Program, Step, Stmt, StmtKind, Type};

/// Gives the kernels that use a stack.
pub fn run(program: &mut Program) -> Result<Vec<FunctionId>, Vec<Problem>> {
    let kernels = program.kernels();
    let reached = program.callees_first(&kernels);
    let callees: Vec<Vec<FunctionId>> = program.functions.iter().map(Function::callees).collect();
    let position = |id: &FunctionId| reached.iter().position(|other| other == id);
    // In that order, only a call that closes a cycle leads to a later function.
    let heads = reached.iter().flat_map(|id| callees[id.0].iter().filter(|callee| position(callee) >= position(id)));
    let mut cycles: Vec<Vec<FunctionId>> = Vec::new();
    for head in heads {
        if !cycles.iter().any(|cycle| cycle.contains(head)) {
            let leads_back = |id: &FunctionId| program.callees_first(&[*id]).contains(head);
            cycles.push(program.callees_first(&[*head]).into_iter().filter(leads_back).collect());
        }
    }
    let uses_stack =
        |id: &FunctionId| program.callees_first(&[*id]).iter().any(|it| cycles.iter().any(|all| all.contains(it)));
    let users = kernels.into_iter().filter(uses_stack).collect();
    for cycle in cycles {
        if program.callees_first(&cycle).iter().any(|id| program[*id].body.any_expr(kernel::is_barrier)) {
            let message = "clport cannot translate a barrier in a recursive function";
            return Err(vec![Problem::new(Code::Unsupported, message, program[cycle[0]].span)]);
        }
        unroll(program, &cycle);
    }
    Ok(users)
}

/// Whether a pointer into the function's frame may exist.
fn lends_frame(function: &Function) -> bool {
    function.body.any_expr(|expr| match &expr.kind {
        ExprKind::AddressOf(place) | ExprKind::Decay(place) => place.root().as_local().is_some(),
        _ => false,
    })
}

fn unroll(program: &mut Program, cycle: &[FunctionId]) {
    let mut parts: Vec<Function> = cycle.iter().map(|id| program[*id].clone()).collect();
    for part in &mut parts {
        linearize::run(part, &|expr| matches!(expr.kind, ExprKind::Call(id, _) if cycle.contains(&id)));
    }
    let mut members = vec![("resume".to_string(), Type::INT)];
    let mut firsts = Vec::new();
    for part in &parts {
        firsts.push(members.len());
        members.extend(part.locals.iter().map(|local| (local.name.clone(), local.ty.unqualified())));
    }
    let frame_type = Type::record(program.add_record(parts[0].name.member("frame"), false, members));
    for (entry, id) in cycle.iter().enumerate() {
        let mut function = Function { body: Stmt::block(Vec::new()), ..program[*id].clone() };
        function.body.span = program[*id].body.span;
        let stack = function.add_local("stack", frame_type.clone().array(2));
        // Our frames are larger than nvcc's, which keeps much in registers.
        let bytes = Expr::builtin(None, "(2 * CLPORT_STACK_BYTES)", Vec::new(), Type::INT);
        let depth = bytes.binary(Binary::Div, Expr::int(program.size_of(&frame_type)));
        function[stack].bounds = vec![Some(depth.clone().binary(Binary::Add, Expr::int(2)))];
        let frame = function.add_local("frame", frame_type.clone().pointer());
        let results = parts.iter().map(|part| match part.result.is_void() {
            true => None,
            false => Some(function.add_local("result", part.result.unqualified())),
        });
        let results: Vec<Option<LocalId>> = results.collect();
        let bottom = function.local(stack).decay();
        let mut all = vec![Stmt::declare(stack, None), Stmt::declare(frame, Some(bottom.clone()))];
        all.extend(results.iter().flatten().map(|id| Stmt::declare(*id, Some(Expr::zero(function[*id].ty.clone())))));
        let arguments = function.parameters.iter().map(|id| function.local(*id)).collect();
        let mut machine = Machine {
            program,
            cycle,
            parts: &parts,
            firsts: &firsts,
            frame: function.local(frame),
            top: bottom.binary(Binary::Add, depth.binary(Binary::Add, Expr::int(1))),
            results: results.iter().map(|id| id.map(|id| function.local(id))).collect(),
            entry,
            resumptions: 0,
            function: &mut function,
        };
        all.extend(machine.fill(machine.frame.clone().dereference(), entry, arguments, 0));
        for at in std::iter::once(entry).chain((0..parts.len()).filter(|at| *at != entry)) {
            all.extend(machine.part(at));
        }
        all.extend(machine.leave());
        *function.body.statements() = all;
        program[*id] = function;
    }
}

struct Machine<'a> {
    program: &'a Program,
    function: &'a mut Function,
    cycle: &'a [FunctionId],
    parts: &'a [Function],
    /// Where each function's variables start in the frame.
    firsts: &'a [usize],
    frame: Expr,
    top: Expr,
    results: Vec<Option<Expr>>,
    entry: usize,
    resumptions: u64,
}

fn jump(label: impl Into<String>) -> Stmt {
    Stmt::new(StmtKind::Goto(label.into()))
}

fn label(name: impl Into<String>) -> Stmt {
    Stmt::new(StmtKind::Label(name.into()))
}

impl Machine<'_> {
    fn variable(&self, frame: Expr, part: usize, id: LocalId) -> Expr {
        self.program.member(frame, self.firsts[part] + id.0)
    }

    fn start(&self, part: usize) -> String {
        if self.parts.len() == 1 { "start".into() } else { format!("start_{}_{part}", self.parts[part].name.text) }
    }

    fn fill(&self, frame: Expr, part: usize, arguments: Vec<Expr>, resume: u64) -> Vec<Stmt> {
        let pass = |(id, value): (&LocalId, Expr)| self.variable(frame.clone(), part, *id).assign(value).into();
        let mut all: Vec<Stmt> = self.parts[part].parameters.iter().zip(arguments).map(pass).collect();
        all.push(self.program.member(frame, 0).assign(Expr::int(resume)).into());
        all
    }

    fn part(&mut self, at: usize) -> Vec<Stmt> {
        let mut body = self.parts[at].body.clone();
        body.statements().push(Stmt::new(StmtKind::Return(None)));
        let may_reuse = !lends_frame(&self.parts[at]);
        body.rewrite(&mut |stmt| {
            if let StmtKind::Block(all) = &mut stmt.kind {
                self.calls(at, all, may_reuse);
            }
        });
        body.expand(&mut |stmt| self.stmt(at, stmt));
        let own = self.frame.clone().dereference();
        body.rewrite_exprs(&mut |expr| match &mut expr.kind {
            ExprKind::Local(id) if id.0 >= MACHINE => id.0 -= MACHINE,
            ExprKind::Local(id) => *expr = self.variable(own.clone(), at, *id).at(expr.span),
            ExprKind::SizeOf(_, _, operand) => *operand = None,
            _ => {}
        });
        let mut all = std::mem::take(body.statements());
        if all.len() > 1 && all[all.len() - 2].is_jump() {
            all.pop();
        }
        all.insert(0, label(self.start(at)));
        all
    }

    /// Turns the recursive calls of a block that are followed by a `return` of their value into jumps.
    fn calls(&self, at: usize, all: &mut Vec<Stmt>, may_reuse: bool) {
        for index in (1..all.len()).rev().filter(|_| may_reuse) {
            let Some((Expr { kind: ExprKind::Call(callee, arguments), .. }, result)) = plain_call(&all[index - 1])
            else {
                continue;
            };
            if *callee == self.cycle[at] && all[index].kind == StmtKind::Return(result.cloned()) {
                let (frame, next) = (shifted(&self.frame).dereference(), shifted(&self.frame).index(Expr::int(1)));
                let mut steps = vec![self.overflow()];
                steps.extend(self.fill(next.clone(), at, arguments.clone(), 0));
                steps.pop();
                let take_over =
                    |id: &LocalId| self.variable(frame.clone(), at, *id).assign(self.variable(next.clone(), at, *id));
                steps.extend(self.parts[at].parameters.iter().map(|id| take_over(id).into()));
                steps.push(jump(format!("{MARK}{}", self.start(at))));
                all.splice(index - 1..=index, steps);
            }
        }
    }

    fn overflow(&self) -> Stmt {
        let fault = Expr::fault("a kernel's recursion went too deep; raise cudaLimitStackSize with cudaDeviceSetLimit");
        let all = vec![fault.into(), jump(format!("{MARK}finish"))];
        Stmt::when(shifted(&self.frame).binary(Binary::Eq, shifted(&self.top)), Stmt::block(all))
    }

    fn stmt(&mut self, at: usize, mut stmt: Stmt) -> Vec<Stmt> {
        if let Some((Expr { kind: ExprKind::Call(callee, arguments), .. }, variable)) = plain_call(&stmt)
            && let Some(part) = self.cycle.iter().position(|id| id == callee)
        {
            self.resumptions += 1;
            let mut all = vec![self.overflow()];
            all[0].expand(&mut |stmt| self.stmt(at, stmt));
            all.extend(self.fill(shifted(&self.frame).index(Expr::int(1)), part, arguments.clone(), self.resumptions));
            all.extend([shifted(&self.frame).step(Step::Up).into(), jump(self.start(part))]);
            all.push(label(format!("resume_{}", self.resumptions)));
            let result = self.results[part].as_ref().map(shifted);
            all.extend(variable.cloned().zip(result).map(|(variable, result)| variable.assign(result).into()));
            return all;
        }
        match &mut stmt.kind {
            StmtKind::Return(value) => {
                let result = self.results[at].as_ref().map(shifted);
                let keep = value.take().map(|value| result.map_or(value.clone(), |result| result.assign(value)));
                return keep.map(|it| Stmt::from(it).at(stmt.span)).into_iter().chain([jump("leave")]).collect();
            }
            StmtKind::Declare(_) => return self.assignments(at, stmt).into_iter().map(Into::into).collect(),
            StmtKind::Loop(it) => {
                it.start = it.start.take().map(|start| Expr::sequence(self.assignments(at, start)).into())
            }
            StmtKind::Case(Some(value)) => value.written = None,
            StmtKind::Goto(name) | StmtKind::Label(name) => {
                *name = name.strip_prefix(MARK).map_or_else(|| format!("{name}_{at}"), Into::into)
            }
            _ => {}
        }
        vec![stmt]
    }

    /// What a declaration does once its variables are in the frame.
    fn assignments(&mut self, at: usize, stmt: Stmt) -> Vec<Expr> {
        let assign = |(id, value): (LocalId, Option<Expr>)| {
            let (ty, value) = (self.parts[at][id].ty.unqualified(), value?);
            let place = Expr::new(ExprKind::Local(id), ty.clone());
            if !ty.is_array() {
                return Some(place.assign(value));
            }
            // Only a declaration can give an array a value, so the machine declares one to copy from.
            let source = self.function.add_local("source", ty.clone());
            let size = Expr::integer(self.program.size_of(&ty), Type::ULONG);
            let arguments = vec![start_of(place), start_of(shifted(&self.function.local(source))), size];
            let all = vec![Stmt::declare(source, Some(value)), support(self.program, "copy_bytes", arguments).into()];
            Some(Expr::new(ExprKind::Statements(all), Type::VOID))
        };
        match stmt.kind {
            StmtKind::Declare(all) => all.into_iter().filter_map(assign).collect(),
            StmtKind::Expr(expr) => vec![expr],
            _ => Vec::new(),
        }
    }

    fn leave(&self) -> Vec<Stmt> {
        let resume = self.program.member(self.frame.clone().dereference(), 0);
        let case = |number: u64| {
            [
                Stmt::case(Expr::int(number)),
                self.frame.clone().step(Step::Down).into(),
                jump(format!("resume_{number}")),
            ]
        };
        let switch = StmtKind::Switch(resume, Box::new(Stmt::block((1..=self.resumptions).flat_map(case).collect())));
        let finish = Stmt::new(StmtKind::Return(self.results[self.entry].clone()));
        vec![label("leave"), Stmt::new(switch), label("finish"), finish]
    }
}

/// While a function's body is being turned, the machine's own variables and labels carry these marks.
const MACHINE: usize = 1 << 40;
const MARK: &str = "@";

fn shifted(expr: &Expr) -> Expr {
    let mut expr = expr.clone();
    expr.rewrite(&mut |part| {
        if let ExprKind::Local(id) = &mut part.kind {
            id.0 += MACHINE;
        }
    });
    expr
}
