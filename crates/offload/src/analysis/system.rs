//! Constraints on two runs of accesses, in isl's notation. What is not affine becomes a variable that may have any value,
//! so a system without a solution proves that the two never meet.

use super::accesses::{Around, Loop};
use super::isl;
use super::poly::{Atom, Poly};
use crate::ir::Op;
use std::collections::BTreeMap;

/// Which of the two runs a value belongs to.
pub type Side = usize;

#[derive(Clone, Default)]
pub struct System {
    /// What does not vary has no side.
    names: BTreeMap<(Option<Side>, Vec<Atom>), String>,
    constraints: Vec<String>,
}

impl System {
    pub fn require(&mut self, constraint: String) {
        self.constraints.push(format!("({constraint})"));
    }

    pub fn is_impossible(&self) -> bool {
        let names = Vec::from_iter(self.names.values().map(String::as_str)).join(", ");
        isl::is_empty(&format!("{{ [{names}] : {} }}", self.constraints.join(" and ")))
    }

    pub fn affine(&mut self, poly: &Poly, side: Side) -> String {
        let terms = poly.0.iter().map(|(atoms, factor)| {
            if atoms.is_empty() { format!(" + {factor}") } else { format!(" + {factor}*{}", self.name(atoms, side)) }
        });
        format!("(0{})", String::from_iter(terms).replace("+ -", "- "))
    }

    fn name(&mut self, atoms: &[Atom], side: Side) -> String {
        let key = (atoms.iter().any(Atom::varies).then_some(side), atoms.to_vec());
        if let Some(name) = self.names.get(&key) {
            return name.clone();
        }
        let name = format!("v{}", self.names.len());
        self.names.insert(key, name.clone());
        match atoms {
            [Atom::Length(..) | Atom::Trip(_)] => self.require(format!("{name} >= 0")),
            [Atom::Binary(op @ (Op::Div | Op::Shr), a, b)] => {
                let divisor = b.constant().map(|it| {
                    if *op == Op::Shr && (0..40).contains(&it) {
                        1 << it
                    } else if *op == Op::Div {
                        it
                    } else {
                        0
                    }
                });
                if let Some(divisor @ 1..) = divisor {
                    let (a, most) = (self.affine(a, side), divisor - 1);
                    let (down, up) = (
                        format!("0 <= {a} - {divisor}*{name} <= {most}"),
                        format!("0 <= {divisor}*{name} - {a} <= {most}"),
                    );
                    self.require(if *op == Op::Shr {
                        down
                    } else {
                        format!("({a} >= 0 and {down}) or ({a} < 0 and {up})")
                    });
                }
            }
            [Atom::Select(test, yes, no)] => {
                let (holds, fails) = (self.test(test, true, side), self.test(test, false, side));
                let (yes, no) = (self.affine(yes, side), self.affine(no, side));
                self.require(format!("({holds} and {name} = {yes}) or ({fails} and {name} = {no})"));
            }
            [Atom::Wrap(inner, bits, is_signed)] => {
                let least = if *is_signed { -(1i64 << (bits - 1)) } else { 0 };
                let (inner, end) = (self.affine(inner, side), least + (1 << bits));
                self.require(format!(
                    "{least} <= {name} < {end} and ({name} = {inner} or {inner} < {least} or {inner} >= {end})"
                ));
            }
            _ => {}
        }
        name
    }

    /// That a value is not zero, or without `holds` that it is.
    fn test(&mut self, test: &Poly, holds: bool, side: Side) -> String {
        let (op, a, b) = match test.as_atom() {
            Some(Atom::Binary(Op::Eq, inner, zero)) if zero.constant() == Some(0) => {
                return self.test(inner, !holds, side);
            }
            Some(Atom::Binary(op @ (Op::Both | Op::Either), a, b)) => {
                let joint = if (*op == Op::Both) == holds { "and" } else { "or" };
                return format!("({} {joint} {})", self.test(a, holds, side), self.test(b, holds, side));
            }
            Some(Atom::Binary(op, a, b)) if op.compares() => (*op, self.affine(a, side), self.affine(b, side)),
            _ => (Op::Ne, self.affine(test, side), "0".into()),
        };
        let ways = [
            ("<", matches!(op, Op::Lt | Op::Le | Op::Ne)),
            ("=", matches!(op, Op::Le | Op::Eq | Op::Ge)),
            (">", matches!(op, Op::Gt | Op::Ge | Op::Ne)),
        ];
        let marks = Vec::from_iter(ways.iter().filter(|it| it.1 == holds).map(|it| it.0));
        match marks[..] {
            ["<", ">"] => format!("({a} < {b} or {a} > {b})"),
            ["=", ">"] => format!("({a} >= {b})"),
            _ => format!("({a} {} {b})", marks.concat()),
        }
    }

    /// Requires that an access runs.
    pub fn enter(&mut self, around: &[Around], loops: &[Loop], side: Side) {
        for it in around {
            let constraint = match it {
                Around::Guard(test) if test.as_atom().is_some_and(|it| matches!(it, Atom::Unknown(_))) => continue,
                Around::Guard(test) => self.test(test, true, side),
                Around::Loop(id) => {
                    let Loop { first, end, step, counted, .. } = &loops[*id];
                    let value = self.affine(&(first.clone() + step.clone() * Atom::Trip(*id).into()), side);
                    let (first, end) = (self.affine(first, side), self.affine(end, side));
                    if counted.rises() {
                        format!("{first} <= {value} < {end}")
                    } else {
                        format!("{end} < {value} <= {first}")
                    }
                }
            };
            self.require(constraint);
        }
    }
}
