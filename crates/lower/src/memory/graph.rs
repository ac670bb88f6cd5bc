//! The unknowns of address-space inference, and the flows between them.
//!
//! Each pointer in each type gets an unknown, which collects the spaces that flow to it. A record that holds
//! pointers is copied for each use, so that its fields have unknowns of their own. What a pointer points to is the
//! same memory wherever the pointer goes, so those types are unified.

use clport_tree::{Program, RecordId, Space, Type, TypeKind};
use std::collections::{HashMap, HashSet};

/// Sets of things that are known to be one.
#[derive(Default)]
struct Classes(Vec<usize>);

impl Classes {
    fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Gives the class that stays and the one that joins it, unless they were one already.
    fn join(&mut self, a: usize, b: usize) -> Option<(usize, usize)> {
        let (a, b) = (self.find(a), self.find(b));
        self.0[b] = a;
        (a != b).then_some((a, b))
    }
}

/// Memory that a set of pointers may reach, with the pointer-holding types as which they see it.
#[derive(Default)]
struct Region {
    views: Vec<Type>,
    /// Whether the host or another launch can write it, so that the pointers in it are global ones.
    is_external: bool,
}

pub type Unknown = u32;

pub struct Graph {
    /// The spaces that reach each unknown, one bit each.
    sets: Vec<u8>,
    successors: Vec<Vec<Unknown>>,
    /// The pointers that see memory as another type than it was written as.
    punned: HashSet<Unknown>,
    region_of: Classes,
    regions: Vec<Region>,
    records: Classes,
    /// For each record, the one of the program that it is a copy of.
    pub originals: Vec<RecordId>,
    external_records: Vec<bool>,
    holds_pointer: Vec<bool>,
}

const SPACES: [Space; 4] = [Space::Private, Space::Local, Space::Global, Space::Constant];

fn bit(space: Space) -> u8 {
    SPACES.iter().position(|it| *it == space).map_or(0, |at| 1 << at)
}

pub fn unknown_of(ty: &Type) -> Option<Unknown> {
    if let Some(Space::Variable(unknown)) = ty.space() { Some(unknown) } else { None }
}

impl Graph {
    pub fn new(program: &Program) -> Self {
        let originals: Vec<RecordId> = (0..program.records.len()).map(RecordId).collect();
        Self {
            sets: Vec::new(),
            successors: Vec::new(),
            punned: HashSet::new(),
            region_of: Classes::default(),
            regions: Vec::new(),
            records: Classes((0..originals.len()).collect()),
            external_records: vec![false; originals.len()],
            holds_pointer: originals.iter().map(|id| program.holds_pointer(&Type::record(*id))).collect(),
            originals,
        }
    }

    pub fn has_unknowns(&self, ty: &Type) -> bool {
        ty.element().is_pointer()
            || ty.element().as_record().is_some_and(|id| self.holds_pointer[self.originals[id.0].0])
    }

    pub fn unknown(&mut self, space: Space) -> Unknown {
        self.sets.push(bit(space));
        self.successors.push(Vec::new());
        self.regions.push(Region::default());
        self.region_of.add() as Unknown
    }

    pub fn edge(&mut self, from: Unknown, to: Unknown) {
        self.successors[from as usize].push(to);
    }

    pub fn equate(&mut self, a: Unknown, b: Unknown) {
        self.edge(a, b);
        self.edge(b, a);
    }

    /// The type with new unknowns.
    pub fn fresh(&mut self, program: &mut Program, ty: &Type) -> Type {
        self.copy(program, ty, &mut HashMap::new())
    }

    /// A record within itself, as a list's next node is, is the same copy.
    fn copy(&mut self, program: &mut Program, ty: &Type, enclosing: &mut HashMap<RecordId, RecordId>) -> Type {
        let kind = match &ty.kind {
            TypeKind::Pointer(target, _) => {
                let target = self.copy(program, target, enclosing);
                TypeKind::Pointer(Box::new(target), Space::Variable(self.unknown(Space::Unknown)))
            }
            TypeKind::Array(element, length) => {
                TypeKind::Array(Box::new(self.copy(program, element, enclosing)), *length)
            }
            TypeKind::Record(id) if self.has_unknowns(ty) => {
                let original = self.originals[id.0];
                let copy =
                    enclosing.get(&original).copied().unwrap_or_else(|| self.copy_record(program, original, enclosing));
                return Type { kind: TypeKind::Record(copy), sugar: None, ..ty.clone() };
            }
            other => other.clone(),
        };
        Type { kind, ..ty.clone() }
    }

    fn copy_record(
        &mut self,
        program: &mut Program,
        original: RecordId,
        enclosing: &mut HashMap<RecordId, RecordId>,
    ) -> RecordId {
        let copy = RecordId(self.records.add());
        program.records.push(program[original].clone());
        self.originals.push(original);
        self.external_records.push(false);
        enclosing.insert(original, copy);
        for at in 0..program[copy].fields.len() {
            let ty = program[original].fields[at].ty.clone();
            program[copy].fields[at].ty = self.copy(program, &ty, enclosing);
        }
        enclosing.remove(&original);
        let pointers: Vec<Unknown> = program[copy].fields.iter().filter_map(|field| unknown_of(&field.ty)).collect();
        pointers.windows(2).filter(|_| program[copy].is_union).for_each(|pair| self.equate(pair[0], pair[1]));
        copy
    }

    pub fn representative(&mut self, id: RecordId) -> RecordId {
        RecordId(self.records.find(id.0))
    }

    /// Says that two types describe the same memory.
    pub fn unify(&mut self, program: &Program, a: &Type, b: &Type) {
        match (&a.element().kind, &b.element().kind) {
            (TypeKind::Pointer(_, Space::Variable(x)), TypeKind::Pointer(_, Space::Variable(y))) if x != y => {
                self.equate(*x, *y);
                self.link(program, a.element(), b.element());
            }
            (TypeKind::Record(x), TypeKind::Record(y))
                if self.originals[x.0] == self.originals[y.0] && self.records.join(x.0, y.0).is_some() =>
            {
                for (a, b) in program[*x].fields.iter().zip(&program[*y].fields) {
                    self.unify(program, &a.ty, &b.ty);
                }
            }
            _ => {}
        }
    }

    /// Says that two pointers may point to the same memory.
    pub fn link(&mut self, program: &Program, a: &Type, b: &Type) {
        let (Some(x), Some(y)) = (unknown_of(a), unknown_of(b)) else { return };
        self.view(program, x, a.target());
        self.view(program, y, b.target());
        if let Some((_, joined)) = self.region_of.join(x as usize, y as usize) {
            let joined = std::mem::take(&mut self.regions[joined]);
            joined.views.iter().for_each(|view| self.view(program, x, view));
            if joined.is_external {
                self.expose(program, x);
            }
        }
    }

    pub fn view(&mut self, program: &Program, pointer: Unknown, ty: &Type) {
        if !self.has_unknowns(ty) {
            return;
        }
        let ty = ty.element();
        let region = self.region_of.find(pointer as usize);
        let shape = |it: &Type| it.as_record().map(|id| self.originals[id.0]);
        match self.regions[region].views.iter().find(|view| shape(view) == shape(ty)).cloned() {
            Some(view) => self.unify(program, &view, ty),
            None => {
                self.regions[region].views.push(ty.clone());
                if self.regions[region].is_external {
                    self.external(program, ty);
                }
            }
        }
    }

    fn expose(&mut self, program: &Program, pointer: Unknown) {
        let region = self.region_of.find(pointer as usize);
        if !std::mem::replace(&mut self.regions[region].is_external, true) {
            self.regions[region].views.clone().iter().for_each(|view| self.external(program, view));
        }
    }

    /// Says that a value comes from the host or from global memory.
    pub fn external(&mut self, program: &Program, ty: &Type) {
        match &ty.element().kind {
            TypeKind::Pointer(target, Space::Variable(unknown)) => {
                self.sets[*unknown as usize] |= bit(Space::Global);
                self.view(program, *unknown, target);
                self.expose(program, *unknown);
            }
            TypeKind::Record(id) if !std::mem::replace(&mut self.external_records[id.0], true) => {
                program[*id].fields.iter().for_each(|field| self.external(program, &field.ty));
            }
            _ => {}
        }
    }

    pub fn pun(&mut self, unknown: Unknown) {
        self.punned.insert(unknown);
    }

    pub fn is_punned(&self, unknown: Unknown) -> bool {
        self.punned.contains(&unknown)
    }

    pub fn solve(&mut self) {
        let mut waiting: Vec<Unknown> = self.punned.iter().copied().collect();
        while let Some(from) = waiting.pop() {
            waiting.extend(self.successors[from as usize].iter().filter(|to| self.punned.insert(**to)));
        }
        let mut predecessors = vec![Vec::new(); self.sets.len()];
        for (from, all) in self.successors.iter().enumerate() {
            all.iter().for_each(|&to| predecessors[to as usize].push(from));
        }
        let mut known: Vec<usize> = (0..self.sets.len()).filter(|&at| self.sets[at] != 0).collect();
        self.spread(known.clone(), &mut known);
        // A pointer that is only ever null takes the space of the place that it goes to.
        while let Some(to) = known.pop() {
            for &from in &predecessors[to] {
                if self.sets[from] == 0 {
                    self.sets[from] = self.sets[to];
                    known.push(from);
                    self.spread(vec![from], &mut known);
                }
            }
        }
    }

    fn spread(&mut self, mut changed: Vec<usize>, known: &mut Vec<usize>) {
        while let Some(from) = changed.pop() {
            for &to in &self.successors[from] {
                let (to, merged) = (to as usize, self.sets[to as usize] | self.sets[from]);
                if merged != std::mem::replace(&mut self.sets[to], merged) {
                    changed.push(to);
                    known.push(to);
                }
            }
        }
    }

    pub fn space(&self, unknown: Unknown) -> Space {
        match self.sets[unknown as usize] {
            0 => Space::Global,
            set => SPACES.into_iter().find(|space| bit(*space) == set).unwrap_or(Space::Generic),
        }
    }

    /// For each unknown, whether it flows to one that has several spaces.
    pub fn reaching_generic(&self) -> Vec<bool> {
        let mut reaches: Vec<bool> = self.sets.iter().map(|set| set.count_ones() > 1).collect();
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            for from in (0..reaches.len()).rev() {
                if !reaches[from] && self.successors[from].iter().any(|&to| reaches[to as usize]) {
                    (reaches[from], is_growing) = (true, true);
                }
            }
        }
        reaches
    }
}
