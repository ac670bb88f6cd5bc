//! Statements. Labels stand on their own, before the statement that they mark.

use crate::{Constant, Expr, ExprKind, GlobalId, LocalId, Span};
use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Stmt {
    pub kind: StmtKind,
    #[serde(default)]
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum LoopForm {
    For,
    While,
    Do,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Loop {
    pub form: LoopForm,
    pub start: Option<Stmt>,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Stmt,
    /// `#pragma unroll`, with 0 for no count.
    pub unroll: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum StmtKind {
    Expr(Expr),
    Declare(Vec<(LocalId, Option<Expr>)>),
    Block(Vec<Stmt>),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    Loop(Box<Loop>),
    Switch(Expr, Box<Stmt>),
    /// `case`, or without a value `default`.
    Case(Option<Box<Constant>>),
    Label(String),
    Goto(String),
    Break,
    Continue,
    Return(Option<Expr>),

    /// Where the source declares static or shared variables.
    Static(Vec<GlobalId>),
    /// Evaluated whenever control leaves the rest of the enclosing block.
    Defer(Expr),
}

macro_rules! parts {
    ($kind:expr, $visit:ident, $iter:ident, $part:ident, $($borrow:tt)*) => {
        match $kind {
            StmtKind::Expr(expr) | StmtKind::Defer(expr) | StmtKind::Return(Some(expr)) => $visit($part::Expr(expr)),
            StmtKind::Declare(all) => all.$iter().flat_map(|(_, value)| value).for_each(|e| $visit($part::Expr(e))),
            StmtKind::Block(all) => all.$iter().for_each(|stmt| $visit($part::Stmt(stmt))),
            StmtKind::If(condition, yes, no) => {
                $visit($part::Expr(condition));
                $visit($part::Stmt(yes));
                no.$iter().for_each(|stmt| $visit($part::Stmt(stmt)));
            }
            StmtKind::Loop(it) => {
                let Loop { start, condition, step, body, .. } = $($borrow)* **it;
                start.$iter().for_each(|stmt| $visit($part::Stmt(stmt)));
                condition.$iter().chain(step).for_each(|expr| $visit($part::Expr(expr)));
                $visit($part::Stmt(body));
            }
            StmtKind::Switch(value, body) => {
                $visit($part::Expr(value));
                $visit($part::Stmt(body));
            }
            _ => {}
        }
    };
}

pub enum Part<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

pub enum PartMut<'a> {
    Expr(&'a mut Expr),
    Stmt(&'a mut Stmt),
}

impl Stmt {
    pub fn new(kind: StmtKind) -> Self {
        Self { kind, span: None }
    }

    pub fn at(mut self, span: Option<Span>) -> Self {
        self.span = span;
        self
    }

    pub fn take(&mut self) -> Stmt {
        std::mem::replace(self, Stmt::block(Vec::new()))
    }

    pub fn block(all: Vec<Stmt>) -> Self {
        Self::new(StmtKind::Block(all))
    }

    /// The one statement, or a block of them.
    pub fn group(mut all: Vec<Stmt>) -> Self {
        let alone = all.len() == 1 && !matches!(all[0].kind, StmtKind::Declare(_) | StmtKind::Label(_));
        if alone { all.remove(0) } else { Self::block(all) }
    }

    pub fn declare(local: LocalId, value: Option<Expr>) -> Self {
        Self::new(StmtKind::Declare(vec![(local, value)]))
    }

    pub fn when(condition: Expr, yes: Stmt) -> Self {
        Self::new(StmtKind::If(condition, Box::new(yes), None))
    }

    pub fn repeat(start: Option<Stmt>, condition: Option<Expr>, step: Option<Expr>, body: Stmt) -> Self {
        Self::new(StmtKind::Loop(Box::new(Loop { form: LoopForm::For, start, condition, step, body, unroll: None })))
    }

    pub fn case(value: Expr) -> Self {
        Self::new(StmtKind::Case(Some(Box::new(value.into()))))
    }

    /// The statements of this block, which it is first made into if it is not one.
    pub fn statements(&mut self) -> &mut Vec<Stmt> {
        if !matches!(self.kind, StmtKind::Block(_)) {
            *self = Stmt::block(vec![self.take()]);
        }
        let StmtKind::Block(all) = &mut self.kind else { unreachable!() };
        all
    }

    /// The expressions and statements directly within, in source order.
    pub fn parts<'a>(&'a self, mut visit: impl FnMut(Part<'a>)) {
        parts!(&self.kind, visit, iter, Part, &)
    }

    pub fn parts_mut<'a>(&'a mut self, mut visit: impl FnMut(PartMut<'a>)) {
        parts!(&mut self.kind, visit, iter_mut, PartMut, &mut)
    }

    /// Visits this statement and all within it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Stmt)) {
        fn within<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Stmt)) {
            if let ExprKind::Statements(all) = &expr.kind {
                all.iter().for_each(|stmt| stmt.walk(visit));
            }
            expr.operands(|operand| within(operand, visit));
        }
        visit(self);
        self.parts(|part| match part {
            Part::Stmt(stmt) => stmt.walk(visit),
            Part::Expr(expr) => within(expr, visit),
        });
    }

    /// Visits all statements within this one and then itself.
    pub fn rewrite(&mut self, visit: &mut dyn FnMut(&mut Stmt)) {
        fn within(expr: &mut Expr, visit: &mut dyn FnMut(&mut Stmt)) {
            if let ExprKind::Statements(all) = &mut expr.kind {
                let mut block = Stmt::block(std::mem::take(all));
                block.rewrite(visit);
                *all = std::mem::take(block.statements());
            }
            expr.operands_mut(|operand| within(operand, visit));
        }
        self.parts_mut(|part| match part {
            PartMut::Stmt(stmt) => stmt.rewrite(visit),
            PartMut::Expr(expr) => within(expr, visit),
        });
        visit(self);
    }

    /// Replaces each statement within this one, innermost first, by those that `visit` gives for it.
    pub fn expand(&mut self, visit: &mut dyn FnMut(Stmt) -> Vec<Stmt>) {
        self.rewrite(&mut |parent| match &mut parent.kind {
            StmtKind::Block(all) => *all = all.drain(..).flat_map(&mut *visit).collect(),
            StmtKind::Loop(it) => it.body = Stmt::group(visit(it.body.take())),
            _ => parent.parts_mut(|part| {
                if let PartMut::Stmt(stmt) = part {
                    *stmt = Stmt::group(visit(stmt.take()));
                }
            }),
        });
    }

    pub fn walk_exprs<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.parts(|part| match part {
            Part::Stmt(stmt) => stmt.walk_exprs(visit),
            Part::Expr(expr) => expr.walk(visit),
        });
    }

    pub fn rewrite_exprs(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        self.parts_mut(|part| match part {
            PartMut::Stmt(stmt) => stmt.rewrite_exprs(visit),
            PartMut::Expr(expr) => expr.rewrite(visit),
        });
    }

    pub fn any(&self, test: impl Fn(&Stmt) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |stmt| found = found || test(stmt));
        found
    }

    pub fn any_expr(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk_exprs(&mut |expr| found = found || test(expr));
        found
    }

    pub fn is_jump(&self) -> bool {
        matches!(self.kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Goto(_))
    }
}

impl From<Expr> for Stmt {
    fn from(expr: Expr) -> Self {
        Self::new(StmtKind::Expr(expr))
    }
}
