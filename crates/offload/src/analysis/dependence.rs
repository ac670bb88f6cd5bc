//! Whether two trips of a loop can touch one element, with at least one of them writing it.
//!
//! `a[y * w + x]` is not affine, so it is split into the subscripts `y` and `x`. Two such accesses meet only if both
//! subscripts agree, as long as all values of `x` lie within `w` of one another. Where that cannot be proved, the program
//! checks it before each launch.

use super::accesses::{Access, Around, Loop, strides};
use super::poly::{Atom, LoopId, Poly};
use super::system::System;
use crate::ir::{Language, Program, VarId};
use std::collections::{BTreeMap, BTreeSet};

/// A value, with the loops and conditions around it.
type Placed = (Vec<Around>, Poly);

/// The values of one subscript, which must differ by less than `limit`.
#[derive(Clone)]
pub struct Spread {
    pub array: VarId,
    pub limit: Poly,
    pub values: Vec<Placed>,
}

/// A way to see all accesses to one array: their subscripts, and what must be checked for those to tell elements apart.
struct View {
    subscripts: Vec<Vec<Poly>>,
    spreads: Vec<Spread>,
}

pub struct Conflict<'a> {
    pub write: &'a Access,
    pub other: &'a Access,
    /// Whether they meet whatever the program's variables and arrays hold.
    pub is_certain: bool,
}

pub struct Tester<'a> {
    pub program: &'a Program,
    pub loops: &'a [Loop],
}

/// A factor and a product of atoms that do not vary.
type Stride = (usize, i64, Vec<Atom>);

fn without(atoms: &[Atom], part: &[Atom]) -> Option<Vec<Atom>> {
    let mut rest = atoms.to_vec();
    part.iter().try_for_each(|it| rest.iter().position(|other| other == it).map(|at| drop(rest.remove(at))))?;
    Some(rest)
}

impl Tester<'_> {
    /// Splits the last subscript by the products that multiply what varies, and if `by_numbers` by large factors too.
    fn split(&self, accesses: &[&Access], by_numbers: bool) -> Option<(Vec<Vec<Poly>>, Vec<Poly>)> {
        let mut found = BTreeSet::<Stride>::from([(0, 1, Vec::new())]);
        for (atoms, factor) in
            accesses.iter().flat_map(|it| &it.subscripts[0].0).filter(|it| it.0.iter().any(Atom::varies))
        {
            let steady = Vec::from_iter(atoms.iter().filter(|it| !it.varies()).cloned());
            found.insert((steady.len(), if by_numbers && factor.abs() >= 8 { factor.abs() } else { 1 }, steady));
        }
        let strides = Vec::from_iter(found);
        let ratio = |pair: &[Stride]| {
            Some(Poly::term(without(&pair[1].2, &pair[0].2)?, pair[1].1 / pair[0].1))
                .filter(|_| pair[1].1 % pair[0].1 == 0)
        };
        let limits = strides.windows(2).map(ratio).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
        let mut homes = BTreeMap::new();
        let mut all = Vec::new();
        for access in accesses {
            let mut subscripts = vec![Poly::default(); strides.len()];
            for (atoms, mut factor) in access.subscripts[0].0.clone() {
                for (at, (_, size, part)) in strides.iter().enumerate().rev() {
                    let Some(rest) = without(&atoms, part) else { continue };
                    let share = (2 * factor + factor.signum() * size) / (2 * size);
                    // A counter in two subscripts would only ever fail the check.
                    let divided = rest
                        .iter()
                        .filter(|it| matches!(it, Atom::Binary(..)))
                        .flat_map(Atom::parts)
                        .flat_map(Poly::atoms);
                    let trips = rest.iter().chain(divided).filter(|it| matches!(it, Atom::Trip(_)) && share != 0);
                    if trips.into_iter().any(|it| *homes.entry(it.clone()).or_insert(at) != at) {
                        return None;
                    }
                    subscripts[at] = subscripts[at].clone() + Poly::term(rest, share);
                    factor -= share * size;
                }
            }
            all.push(subscripts);
        }
        Some((all, limits))
    }

    /// Nothing if the spread is always small enough, and an error if it cannot be checked or is never so.
    fn spread(&self, accesses: &[&Access], values: Vec<&Poly>, limit: &Poly) -> Result<Option<Spread>, ()> {
        let values = Vec::from_iter(BTreeSet::from_iter(
            accesses.iter().zip(values).map(|(it, value)| (it.around.clone(), value.clone())),
        ));
        let can_exceed = |(a, b): (&Placed, &Placed)| {
            let mut system = System::default();
            system.enter(&a.0, self.loops, 0);
            system.enter(&b.0, self.loops, 1);
            let excess =
                format!("{} - {} >= {}", system.affine(&a.1, 0), system.affine(&b.1, 1), system.affine(limit, 0));
            system.require(excess);
            !system.is_impossible()
        };
        if !values.iter().flat_map(|a| values.iter().map(move |b| (a, b))).any(can_exceed) {
            return Ok(None);
        }
        let bounds = |around: &[Around]| {
            Vec::from_iter(
                around
                    .iter()
                    .filter_map(|it| if let Around::Loop(id) = it { Some(&self.loops[*id]) } else { None })
                    .flat_map(|it| [&it.first, &it.end, &it.step]),
            )
        };
        let is_known =
            values.iter().all(|(around, value)| value.is_known() && bounds(around).iter().all(|it| it.is_known()));
        let is_fixed = |value: &Poly| {
            value.atoms().iter().all(|it| matches!(it, Atom::Trip(id) if self.loops[*id].end.constant().is_some()))
        };
        let is_hopeless = limit.constant().is_some() && values.iter().all(|it| is_fixed(&it.1));
        if is_known && !is_hopeless {
            Ok(Some(Spread { array: accesses[0].array, limit: limit.clone(), values }))
        } else {
            Err(())
        }
    }

    fn views(&self, accesses: &[&Access]) -> impl Iterator<Item = View> {
        let declared = move || {
            let subscripts = Vec::from_iter(accesses.iter().map(|it| it.subscripts.clone()));
            let (rows, _) = self.program.variables[accesses[0].array].ty.rows();
            // C forbids a subscript to run on into the next row, but programs do it. Java checks for itself.
            let limits =
                rows.iter().enumerate().filter(|_| self.program.language == Language::C).map(|(at, length)| {
                    length.map_or(Atom::Length(accesses[0].array, at + 1).into(), |it| Poly::from(it as i64))
                });
            let mut spreads = Vec::new();
            for (at, limit) in limits.enumerate() {
                let values = Vec::from_iter(subscripts.iter().map(|it| &it[at + 1]));
                match self.spread(accesses, values.clone(), &limit) {
                    Ok(spread) => spreads.extend(spread),
                    Err(()) if values.iter().any(|it| !it.is_known()) => {}
                    Err(()) => {
                        let flat = |it: &Vec<Poly>| {
                            it.iter()
                                .zip(strides(self.program, accesses[0].array))
                                .fold(Poly::default(), |sum, (it, by)| sum + it.clone() * by)
                        };
                        return Some(View {
                            subscripts: subscripts.iter().map(|it| vec![flat(it)]).collect(),
                            spreads: Vec::new(),
                        });
                    }
                }
            }
            Some(View { subscripts, spreads })
        };
        let split = move |by_numbers| {
            let (subscripts, limits) =
                self.split(accesses, by_numbers).filter(|_| accesses[0].subscripts.len() == 1)?;
            let spreads = limits
                .iter()
                .enumerate()
                .map(|(at, limit)| self.spread(accesses, subscripts.iter().map(|it| &it[at]).collect(), limit));
            let spreads = spreads.collect::<Result<Vec<_>, _>>().ok()?.into_iter().flatten().collect();
            Some(View { subscripts, spreads })
        };
        std::iter::once_with(declared).chain([false, true].into_iter().map(split)).flatten()
    }

    fn can_meet(&self, pair: [(&Access, &[Poly]); 2], same: &[LoopId], differs: LoopId) -> bool {
        let [(a, first), (b, second)] = pair;
        if a.members.iter().zip(&b.members).any(|(a, b)| a != b) {
            return false;
        }
        let mut system = System::default();
        system.enter(&a.around, self.loops, 0);
        system.enter(&b.around, self.loops, 1);
        let trips = |id: &LoopId| Poly::from(Atom::Trip(*id));
        let alike =
            first.iter().cloned().zip(second.iter().cloned()).chain(same.iter().map(|it| (trips(it), trips(it))));
        for (first, second) in alike {
            let equal = format!("{} = {}", system.affine(&first, 0), system.affine(&second, 1));
            system.require(equal);
        }
        let [this, that] = [0, 1].map(|side| system.affine(&trips(&differs), side));
        system.require(format!("{this} < {that} or {this} > {that}"));
        !system.is_impossible()
    }

    /// Looks for a conflict between two trips of `differs` that lie in the same trip of each of `same`. If there is
    /// none, gives what must be checked at run time.
    pub fn test<'a>(&self, all: &'a [Access], same: &[LoopId], differs: LoopId) -> Result<Vec<Spread>, Conflict<'a>> {
        let within = Vec::from_iter(all.iter().filter(|it| it.around.contains(&Around::Loop(differs))));
        let mut spreads = Vec::new();
        for array in BTreeSet::from_iter(within.iter().filter(|it| it.writes).map(|it| it.array)) {
            let accesses = Vec::from_iter(within.iter().copied().filter(|it| it.array == array));
            let conflict_in = |view: &View| {
                let each = || accesses.iter().copied().zip(view.subscripts.iter().map(Vec::as_slice));
                let mut pairs = Vec::from_iter(
                    each().filter(|it| it.0.writes).flat_map(|write| each().map(move |other| [write, other])),
                );
                // Two different accesses say more to a reader.
                pairs.sort_by_key(|it| it[0].1 == it[1].1);
                pairs.into_iter().find(|pair| self.can_meet(*pair, same, differs)).map(|[write, other]| {
                    let is_trip = |atoms: &Vec<Atom>| matches!(atoms[..], [] | [Atom::Trip(_)]);
                    let is_plain = |(a, b): (&Poly, &Poly)| {
                        (a.clone() - b.clone()).0.keys().all(is_trip)
                            && a.0.keys().all(|it| is_trip(it) || !it.iter().any(Atom::varies))
                    };
                    let is_sure =
                        |it: &Access| it.members.is_empty() && it.around.iter().all(|it| matches!(it, Around::Loop(_)));
                    let is_certain = write.1.iter().zip(other.1).all(is_plain) && is_sure(write.0) && is_sure(other.0);
                    Conflict { write: write.0, other: other.0, is_certain }
                })
            };
            let mut conflict = None;
            for view in self.views(&accesses) {
                let Some(found) = conflict_in(&view) else {
                    spreads.extend(view.spreads);
                    conflict = None;
                    break;
                };
                conflict.get_or_insert(found);
            }
            conflict.map_or(Ok(()), Err)?;
        }
        Ok(spreads)
    }
}
