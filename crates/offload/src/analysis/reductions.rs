//! Recognises a variable that the trips only add to, or otherwise fold their values into.

use crate::ir::{Expr, Form, Kind, Op, Place, Stmt, Type, VarId};

#[derive(Clone, Debug, PartialEq)]
pub enum Fold {
    /// `+`, `*`, `&`, `|`, `^`, `&&` or `||`.
    Operator(Op),
    /// Takes a value for which this comparison with the variable holds.
    Compare(Op),
    /// `fmax`, `Math.min` and the like, by the library's name.
    Function(String),
    /// Some trips set it to one constant.
    Flag(i64),
}

#[derive(Clone, Debug)]
pub struct Reduction {
    pub fold: Fold,
    /// That of a thread's share, which for a sum of reals is as wide as its terms.
    pub ty: Type,
    /// The statements that update it.
    pub sites: Vec<Place>,
}

fn mentions(expr: &Expr, id: VarId) -> usize {
    expr.all().iter().filter(|it| it.var() == Some(id)).count()
}

/// Integers wrap around, so a sum may be widened and narrowed on its way.
fn bare<'a>(expr: &'a Expr, ty: &Type) -> &'a Expr {
    let is_wide = |it: &Type| matches!((it, ty), (Type::Int(bits, _), Type::Int(least, _)) if bits >= least);
    if expr.kind == Kind::Cast && is_wide(&expr.ty) && is_wide(&expr.parts[0].ty) {
        bare(&expr.parts[0], ty)
    } else {
        expr
    }
}

/// `s + a - b` as `+` and its terms.
fn chain<'a>(expr: &'a Expr, id: VarId, ty: &Type) -> Option<(Op, Vec<&'a Expr>)> {
    let expr = bare(expr, ty);
    let Kind::Binary(op @ (Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Both | Op::Either)) =
        expr.kind
    else {
        return None;
    };
    let side = usize::from(mentions(&expr.parts[0], id) == 0 && op != Op::Sub);
    let (op, inner, term) =
        (if op == Op::Sub { Op::Add } else { op }, bare(&expr.parts[side], ty), &expr.parts[1 - side]);
    let (_, mut terms) =
        if inner.var() == Some(id) { (op, Vec::new()) } else { chain(inner, id, ty).filter(|it| it.0 == op)? };
    terms.push(term);
    Some((op, terms))
}

/// For `test ? value : variable`, the comparison of the value with the variable.
fn comparison(test: &Expr, value: &Expr, id: VarId, ty: &Type) -> Option<Op> {
    let Kind::Binary(op @ (Op::Lt | Op::Le | Op::Gt | Op::Ge)) = test.kind else { return None };
    let plain = |it| if ty.is_integer() { bare(it, ty) } else { it };
    let (left, right, value) = (plain(&test.parts[0]), plain(&test.parts[1]), plain(value));
    let is_pure = !value.all().iter().any(|it| it.changes());
    let is_held = value.ty == *ty
        || ty.is_real() && value.ty.common(ty) == *ty
        || matches!((&value.ty, ty), (Type::Int(a, x), Type::Int(b, y)) if a < b && (*y || !x));
    let op = if right.var() == Some(id) && left == value {
        op
    } else {
        Some(op.mirrored()).filter(|_| left.var() == Some(id) && right == value)?
    };
    (is_pure && is_held).then_some(op)
}

/// The fold of one statement, its terms, and how often it names the variable.
fn site<'a>(stmt: &'a Stmt, id: VarId, ty: &Type) -> Option<(Fold, Vec<&'a Expr>, usize)> {
    let whole = stmt.value.as_ref()?;
    if let (Form::If, [then]) = (&stmt.form, &stmt.parts[..]) {
        let [Stmt { form: Form::Expr, value: Some(Expr { kind: Kind::Assign(None), parts, .. }), .. }] =
            then.flat()[..]
        else {
            return None;
        };
        return Some((
            Fold::Compare(comparison(whole, &parts[1], id, ty).filter(|_| parts[0].var() == Some(id))?),
            vec![&parts[1]],
            2,
        ));
    }
    if stmt.form != Form::Expr || !whole.changes() || whole.parts[0].var() != Some(id) {
        return None;
    }
    let Some(value) = whole.parts.get(1) else { return Some((Fold::Operator(Op::Add), Vec::new(), 1)) };
    let opposite = |op| {
        [(Op::Lt, Op::Gt), (Op::Le, Op::Gt), (Op::Gt, Op::Lt), (Op::Ge, Op::Lt)]
            .iter()
            .find(|it| it.0 == op)
            .map(|it| it.1)
    };
    let unconverted = |mut it: &'a Expr| {
        while it.kind == Kind::Cast && it.ty.is_real() && it.parts[0].ty.is_real() {
            it = &it.parts[0];
        }
        it
    };
    match (&whole.kind, &unconverted(value).kind, &unconverted(value).parts[..]) {
        (Kind::Assign(Some(Op::Sub)), ..) => Some((Fold::Operator(Op::Add), vec![value], 1)),
        (Kind::Assign(Some(op @ (Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor))), ..) => {
            Some((Fold::Operator(*op), vec![value], 1))
        }
        (Kind::Assign(Some(_)), ..) => None,
        (_, Kind::Int(constant), _) if ty.is_integer() => Some((Fold::Flag(ty.wrap(*constant)), Vec::new(), 1)),
        (_, Kind::Library(name), [a, b])
            if "fmax fmaxf fmin fminf java_max java_min".split(' ').any(|it| it == name) =>
        {
            let is_held = ty.is_real() || name.starts_with("java") && value.ty == *ty;
            let term = if unconverted(a).var() == Some(id) {
                b
            } else {
                Some(a).filter(|_| unconverted(b).var() == Some(id))?
            };
            is_held.then(|| (Fold::Function(name.clone()), vec![term], 2))
        }
        (_, Kind::Select, [test, yes, no]) if no.var() == Some(id) => {
            Some((Fold::Compare(comparison(test, yes, id, ty)?), vec![yes], 3))
        }
        (_, Kind::Select, [test, yes, no]) if yes.var() == Some(id) => {
            Some((Fold::Compare(opposite(comparison(test, no, id, ty)?)?), vec![no], 3))
        }
        _ => chain(value, id, ty).map(|(op, terms)| (Fold::Operator(op), terms, 2)),
    }
}

pub fn recognise(body: &Stmt, id: VarId, ty: &Type) -> Option<Reduction> {
    let (mut found, mut named, mut end): (Option<Reduction>, _, _) = (None, 0, 0);
    for stmt in body.all().into_iter().filter(|_| ty.is_number()) {
        let Some((mut fold, terms, count)) = site(stmt, id, ty).filter(|_| stmt.at.0 >= end) else { continue };
        if let Fold::Compare(op) = &mut fold {
            *op = if matches!(op, Op::Lt | Op::Le) { Op::Lt } else { Op::Gt };
        }
        let is_logical = matches!(fold, Fold::Operator(Op::Both | Op::Either));
        let is_arithmetic = matches!(fold, Fold::Operator(_)) && !is_logical;
        // `&&` skips its right side once the variable is settled, and a thread's share starts unsettled.
        let has_effect = |it: &&Expr| it.changes() || matches!(it.kind, Kind::Call(_));
        let is_unfit = |it: &&Expr| {
            is_arithmetic && ty.is_integer() && !it.ty.is_integer() || is_logical && it.all().iter().any(has_effect)
        };
        if terms.iter().any(is_unfit) || *ty == Type::Bool && matches!(fold, Fold::Operator(Op::Add | Op::Mul)) {
            return None;
        }
        let reduction = found.get_or_insert(Reduction { fold: fold.clone(), ty: ty.clone(), sites: Vec::new() });
        if reduction.fold != fold {
            return None;
        }
        if is_arithmetic && ty.is_real() {
            reduction.ty = terms.iter().fold(reduction.ty.clone(), |ty, it| ty.common(&it.ty));
        }
        reduction.sites.extend(std::iter::repeat_n(stmt.at, terms.len().max(1)));
        (named, end) = (named + count, stmt.at.1);
    }
    found.filter(|_| named == body.exprs().iter().filter(|it| it.var() == Some(id)).count())
}
