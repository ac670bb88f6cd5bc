//! Integer values as polynomials, so that `(y - 1) * w + x` and `y * w + x - w` are the same.

use crate::ir::{Op, VarId};
use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

/// A loop's number in the order in which the walk meets them. The marked one is 0.
pub type LoopId = usize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    /// How many trips of a loop have gone before this one.
    Trip(LoopId),
    /// A variable that the marked loop does not change.
    Scalar(VarId),
    /// The length of an array at a depth: 0 for itself, 1 for its rows.
    Length(VarId, usize),
    /// An integer, of so many bits and perhaps signed, at a byte offset from an array that the loop does not write.
    Load(VarId, Poly, u32, bool),
    /// Any operator but those of polynomials and `%`. A comparison gives 0 or 1.
    Binary(Op, Poly, Poly),
    Select(Poly, Poly, Poly),
    /// Cut to so many bits, perhaps signed.
    Wrap(Poly, u32, bool),
    Unknown(usize),
}

/// The factor of each product of atoms.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Poly(pub BTreeMap<Vec<Atom>, i64>);

impl Atom {
    pub fn parts(&self) -> Vec<&Poly> {
        match self {
            Atom::Load(_, it, ..) | Atom::Wrap(it, ..) => vec![it],
            Atom::Binary(_, a, b) => vec![a, b],
            Atom::Select(a, b, c) => vec![a, b, c],
            _ => Vec::new(),
        }
    }

    /// Whether it may differ from trip to trip.
    pub fn varies(&self) -> bool {
        matches!(self, Atom::Trip(_) | Atom::Unknown(_)) || self.parts().iter().any(|it| it.varies())
    }
}

impl From<Atom> for Poly {
    fn from(atom: Atom) -> Self {
        Self::term(vec![atom], 1)
    }
}

impl From<i64> for Poly {
    fn from(value: i64) -> Self {
        Self::term(Vec::new(), value)
    }
}

impl Poly {
    pub fn term(mut atoms: Vec<Atom>, factor: i64) -> Self {
        atoms.sort();
        Self([(atoms, factor)].into_iter().filter(|it| it.1 != 0).collect())
    }

    pub fn binary(op: Op, a: Poly, b: Poly) -> Self {
        Atom::Binary(op, a, b).into()
    }

    pub fn negated_test(self) -> Self {
        Self::binary(Op::Eq, self, 0.into())
    }

    pub fn constant(&self) -> Option<i64> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    pub fn as_atom(&self) -> Option<&Atom> {
        match self.0.first_key_value() {
            Some((atoms, 1)) if self.0.len() == 1 && atoms.len() == 1 => atoms.first(),
            _ => None,
        }
    }

    /// All atoms, those within others too.
    pub fn atoms(&self) -> Vec<&Atom> {
        self.0.keys().flatten().flat_map(|it| it.parts().into_iter().flat_map(Poly::atoms).chain([it])).collect()
    }

    pub fn varies(&self) -> bool {
        self.0.keys().flatten().any(Atom::varies)
    }

    pub fn has_trip(&self, id: LoopId) -> bool {
        self.atoms().contains(&&Atom::Trip(id))
    }

    pub fn is_known(&self) -> bool {
        !self.atoms().iter().any(|it| matches!(it, Atom::Unknown(_)))
    }

    pub fn loads(&self) -> bool {
        self.atoms().iter().any(|it| matches!(it, Atom::Load(..)))
    }

    /// Whether it is greatest and least at the first and the last trip of this loop.
    pub fn is_linear_in(&self, id: LoopId) -> bool {
        self.0.keys().all(|atoms| {
            let is_within = atoms.iter().flat_map(Atom::parts).any(|it| it.has_trip(id));
            !is_within && atoms.iter().filter(|it| **it == Atom::Trip(id)).count() <= 1
        })
    }

    /// Whether it is small enough to work with, and far from any overflow of its own.
    pub fn is_tame(&self) -> bool {
        self.0.iter().all(|(atoms, factor)| factor.unsigned_abs() <= if atoms.is_empty() { 1 << 40 } else { 1 << 28 })
            && self.atoms().len() < 200
    }
}

impl Add for Poly {
    type Output = Poly;
    fn add(mut self, other: Poly) -> Poly {
        for (atoms, factor) in other.0 {
            let sum = self.0.remove(&atoms).unwrap_or(0).wrapping_add(factor);
            self.0.extend((sum != 0).then_some((atoms, sum)));
        }
        self
    }
}

impl Sub for Poly {
    type Output = Poly;
    fn sub(self, other: Poly) -> Poly {
        self.add(other.mul((-1).into()))
    }
}

impl Mul for Poly {
    type Output = Poly;
    fn mul(self, other: Poly) -> Poly {
        let terms = self.0.iter().flat_map(|(a, x)| {
            other.0.iter().map(move |(b, y)| Poly::term([&a[..], b].concat(), x.saturating_mul(*y)))
        });
        terms.fold(Poly::default(), Poly::add)
    }
}
