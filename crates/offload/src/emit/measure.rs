//! Host code that finds the least and the greatest value of subscripts, before a launch. It runs the loops around an
//! access without their bodies, and only the first and last trip of those in which the subscript is linear.
//!
//! A condition that the host cannot or need not evaluate is taken to hold. The range is then a *guess*, which may be wider
//! than the array.

use super::code::{Code, indented};
use crate::analysis::Plan;
use crate::analysis::accesses::{Around, Loop};
use crate::analysis::poly::{Atom, Poly};
use crate::ir::Op;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy)]
pub struct Measurer<'a> {
    pub code: Code<'a>,
    pub plan: &'a Plan,
}

/// The start of a call, the value that it takes last, and a row that it has taken before. Each row must be noted.
type Note = (String, Poly, Poly);

fn bounds(it: &Loop) -> [&Poly; 3] {
    [&it.first, &it.end, &it.step]
}

impl Measurer<'_> {
    fn helper(&self, name: &str) -> String {
        format!("{}{name}", if self.code.is_java() { "Offload." } else { "clport_" })
    }

    /// As a `long` of either language.
    pub fn number(&self, poly: &Poly) -> String {
        let mut text = String::new();
        for (atoms, factor) in poly.0.iter().rev() {
            let size = (factor.unsigned_abs() != 1 || atoms.is_empty())
                .then(|| format!("{}{}", factor.unsigned_abs(), if factor.abs() >> 31 == 0 { "" } else { "L" }));
            text += if *factor < 0 { " - " } else { " + " };
            text += &Vec::from_iter(size.into_iter().chain(atoms.iter().map(|it| self.atom(it)))).join(" * ");
        }
        text.strip_prefix(" + ")
            .map(String::from)
            .or_else(|| text.strip_prefix(" - ").map(|it| format!("-{it}")))
            .unwrap_or("0".into())
    }

    fn atom(&self, atom: &Atom) -> String {
        let number = |it| self.number(it);
        match atom {
            Atom::Trip(id) => format!("trip{id}"),
            Atom::Scalar(id) if self.code.is_java() && self.code.program.variables[*id].ty == crate::ir::Type::Bool => {
                format!("({} ? 1L : 0)", self.code.name(*id))
            }
            Atom::Scalar(id) => format!("(long){}", self.code.name(*id)),
            Atom::Length(id, depth) if self.code.is_java() => {
                format!("(long){}_items.length({depth})", self.code.name(*id))
            }
            Atom::Length(id, depth) => format!("{}_length{depth}", self.code.name(*id)),
            Atom::Load(id, offset, bits, is_signed) => {
                let at = self.plan.arrays.iter().position(|it| it.id == *id).unwrap_or(0);
                format!("clport_offload_peek(&run, {at}, {}, {bits}, {is_signed})", number(offset))
            }
            Atom::Binary(Op::Div, a, b) => format!("{}({}, {})", self.helper("quotient"), number(a), number(b)),
            Atom::Binary(op, ..) if op.compares() || matches!(op, Op::Both | Op::Either) => {
                format!("({} ? 1L : 0)", self.test(&atom.clone().into()))
            }
            Atom::Binary(op, a, b) => format!("((long)({}) {} ({}))", number(a), op.spelling().0, number(b)),
            Atom::Select(test, yes, no) => format!("({} ? (long)({}) : {})", self.test(test), number(yes), number(no)),
            Atom::Wrap(value, bits, is_signed) => {
                format!("{}({}, {bits}, {is_signed})", self.helper("wrap"), number(value))
            }
            Atom::Unknown(_) => unreachable!("what is not known is never measured"),
        }
    }

    fn test(&self, test: &Poly) -> String {
        match test.as_atom() {
            Some(Atom::Binary(Op::Eq, inner, zero)) if zero.constant() == Some(0) => format!("!({})", self.test(inner)),
            Some(Atom::Binary(op @ (Op::Both | Op::Either), a, b)) => {
                format!("({} {} {})", self.test(a), op.spelling().0, self.test(b))
            }
            Some(Atom::Binary(op, a, b)) if op.compares() => {
                format!("{} {} {}", self.number(a), op.spelling().0, self.number(b))
            }
            _ => format!("{} != 0", self.number(test)),
        }
    }

    pub fn trips(&self, id: usize) -> String {
        let it = &self.plan.loops[id];
        format!(
            "{}({}, {})",
            self.helper("count_trips").replace(".count_t", ".countT"),
            bounds(it).map(|it| self.number(it)).join(", "),
            it.counted.rises()
        )
    }

    /// What the host runs of the loops and conditions around a value, and whether that is all of them.
    pub fn pruned(&self, around: &[Around], value: &Poly) -> (Vec<Around>, bool) {
        let loops = &self.plan.loops;
        let ids =
            Vec::from_iter(around.iter().filter_map(|it| if let Around::Loop(id) = it { Some(*id) } else { None }));
        let is_used = |id: usize| {
            value.has_trip(id)
                || ids
                    .iter()
                    .any(|other| value.has_trip(*other) && bounds(&loops[*other]).iter().any(|it| it.has_trip(id)))
        };
        let loads =
            value.loads() || ids.iter().any(|id| is_used(*id) && bounds(&loops[*id]).iter().any(|it| it.loads()));
        let mut kept: Vec<Around> = Vec::new();
        // Both sides of `&&` must hold, so one may be kept without the other.
        fn conjuncts(it: &Around) -> Vec<Around> {
            match if let Around::Guard(test) = it { test.as_atom() } else { None } {
                Some(Atom::Binary(Op::Both, a, b)) => {
                    [a, b].into_iter().flat_map(|it| conjuncts(&Around::Guard(it.clone()))).collect()
                }
                _ => vec![it.clone()],
            }
        }
        let all = Vec::from_iter(around.iter().flat_map(conjuncts));
        for it in &all {
            let is_at_hand = |poly: &Poly| {
                poly.atoms().iter().all(|it| !matches!(it, Atom::Trip(id) if !kept.contains(&Around::Loop(*id))))
            };
            let is_fit = |poly: &Poly| poly.is_known() && (loads || !poly.loads()) && is_at_hand(poly);
            if match it {
                Around::Loop(id) => bounds(&loops[*id]).into_iter().all(is_fit),
                Around::Guard(test) => is_fit(test),
            } {
                kept.push(it.clone());
            }
        }
        let is_whole = kept.len() == all.len();
        (kept, is_whole)
    }

    fn nest(&self, around: &[Around], notes: &BTreeSet<Note>) -> String {
        let Some((outermost, rest)) = around.split_first() else {
            return notes.iter().map(|(call, value, _)| format!("{call}{});\n", self.number(value))).collect();
        };
        let head = match outermost {
            Around::Guard(test) => format!("if ({})", self.test(test)),
            Around::Loop(id) => {
                let shapes_rest = rest.iter().any(|it| match it {
                    Around::Guard(test) => test.has_trip(*id),
                    Around::Loop(inner) => {
                        let it = &self.plan.loops[*inner];
                        (it.end.clone() - it.first.clone()).has_trip(*id)
                            || it.step.has_trip(*id)
                            || !it.first.is_linear_in(*id)
                    }
                });
                let is_linear = !shapes_rest && notes.iter().all(|it| it.1.is_linear_in(*id) && !it.2.has_trip(*id));
                let step = if is_linear { format!(" += {}(trips{id})", self.helper("leap")) } else { "++".into() };
                format!(
                    "for (long trip{id} = 0, trips{id} = {}; trip{id} < trips{id}; trip{id}{step})",
                    self.trips(*id)
                )
            }
        };
        let inner = self.nest(rest, notes);
        if rest.is_empty() && notes.len() > 1 {
            format!("{head} {{\n{}}}\n", indented(&inner))
        } else {
            format!("{head}\n{}", indented(&inner))
        }
    }

    /// The statements for values that are already pruned.
    pub fn statements(&self, values: impl IntoIterator<Item = (Vec<Around>, Note)>) -> String {
        let mut groups = BTreeMap::<_, BTreeSet<Note>>::new();
        for (around, note) in values {
            groups.entry((around, note.1.loads())).or_default().insert(note);
        }
        groups.iter().map(|((around, _), notes)| self.nest(around, notes)).collect()
    }

    /// The checks that subscripts stay within their rows. `open`, `note` and `close` are in the host's language.
    pub fn spread_checks(&self, open: &str, note: &str, close: impl Fn(&str, &str) -> String) -> String {
        let check = |it: &crate::analysis::dependence::Spread| {
            let values = it.values.iter().map(|(around, value)| {
                (self.pruned(around, value).0, (note.to_owned(), value.clone(), Poly::default()))
            });
            let body = [
                open,
                &self.statements(values),
                &close(&self.number(&it.limit), &self.code.program.variables[it.array].host),
            ]
            .concat();
            format!("{{\n{}}}\n", indented(&body))
        };
        BTreeSet::from_iter(self.plan.spreads.iter().map(check)).into_iter().collect()
    }

    /// The most trips that a loop of the grid makes. That only sizes the grid, so the ends of the outer loops will do.
    pub fn most_trips(&self, outer: &[usize], id: usize) -> (String, String) {
        let it = &self.plan.loops[id];
        if bounds(it).iter().all(|it| !it.varies()) {
            return (String::new(), self.trips(id));
        }
        let name = format!("{}_trips{id}", self.code.name(it.counted.counter));
        let heads = outer.iter().map(|id| {
            format!(
                "for (long trip{id} = 0, trips{id} = {}; trip{id} < trips{id}; trip{id} += {}(trips{id}))\n",
                self.trips(*id),
                self.helper("leap")
            )
        });
        let update = format!("{name} = {name} > {0} ? {name} : {0};\n", self.trips(id));
        (format!("long {name} = 1;\n{}", heads.rev().fold(update, |inner, head| head + &indented(&inner))), name)
    }
}
