//! Finds the variables that a device pointer may reach. This only nominates them: the rewriter then checks each use.

use crate::calls::{TO_DEVICE, TO_HOST};
use crate::program::Program;
use clport_tree::outline::{Call, Node, NodeKind, PlaceKind};
use std::collections::{BTreeSet, HashSet};

/// The variables that an expression may point into, or be the address of.
pub fn origins(node: &Node) -> Vec<usize> {
    match &node.kind {
        NodeKind::Name(id, _) => vec![*id],
        NodeKind::Call(call) => Vec::from_iter(call.result),
        NodeKind::Choice => node.operands[1..].iter().flat_map(origins).collect(),
        NodeKind::Index => origins(&node.operands[0]),
        NodeKind::Load | NodeKind::Paren | NodeKind::Cast(..) | NodeKind::Unary(_) | NodeKind::List => {
            node.operands.iter().flat_map(origins).collect()
        }
        NodeKind::Binary(it) if it == "+" || it == "-" || it == "=" => node.operands.iter().flat_map(origins).collect(),
        _ => Vec::new(),
    }
}

/// The name of the function that is called, unless it is the user's.
pub fn library_name(call: &Call) -> &str {
    if call.header.is_some() { &call.name } else { "" }
}

/// A variable and a size as it is written.
fn extent(program: &Program, pointer: &Node, bytes: &Node) -> Option<(usize, String)> {
    match (&pointer.kind, &pointer.operands[..]) {
        (NodeKind::Name(id, _), _) => Some((*id, program.text(bytes.text?).replace(char::is_whitespace, ""))),
        (NodeKind::Load | NodeKind::Cast(..) | NodeKind::Paren, [inner]) => extent(program, inner, bytes),
        _ => None,
    }
}

#[derive(Default)]
pub struct Flow {
    /// From a source to what it is stored in.
    edges: Vec<(usize, usize)>,
    allocated: BTreeSet<usize>,
    /// Those that a call takes for device pointers.
    expected: BTreeSet<usize>,
    /// Those that a copy or a fill writes from their start, each with the text of its size.
    filled: HashSet<(usize, String)>,
    pinned: HashSet<usize>,
    /// The variables that get a value in some other way than from a pinned allocation.
    assigned: HashSet<usize>,
}

impl Flow {
    pub fn of(program: &Program) -> Self {
        let mut flow = Self::default();
        for root in &program.roots {
            root.walk(&mut |node| flow.note(program, node));
        }
        flow
    }

    fn store(&mut self, program: &Program, target: usize, value: &Node) {
        self.assigned.extend((!matches!(value.kind, NodeKind::Null)).then_some(target));
        let place = program.place(target);
        for source in origins(value) {
            self.edges.push((source, target));
            if place.is_reference || place.depth > 0 {
                self.edges.push((target, source));
                self.assigned.insert(source);
            }
        }
    }

    fn note(&mut self, program: &Program, node: &Node) {
        match (&node.kind, &node.operands[..]) {
            (NodeKind::Store(target), [value]) => self.store(program, *target, value),
            (_, [place, value]) if node.is_operator("=") => origins(place).into_iter().for_each(|it| {
                let is_element =
                    program.place(it).depth == 0 && !matches!(place.without_parens().kind, NodeKind::Name(..));
                (!is_element).then(|| self.store(program, it, value));
            }),
            (NodeKind::Call(call), arguments) => match (library_name(call), arguments) {
                ("cudaMalloc", [place, ..]) => self.allocated.extend(origins(place)),
                ("cudaMallocHost" | "cudaHostAlloc", [place, ..]) => self.pinned.extend(origins(place)),
                ("cudaFree", [pointer]) => self.expected.extend(origins(pointer)),
                ("cudaMemset", [pointer, _, bytes]) => {
                    self.expected.extend(origins(pointer));
                    self.filled.extend(extent(program, pointer, bytes));
                }
                ("cudaMemcpy", [to, from, bytes, _]) => {
                    self.filled.extend(extent(program, to, bytes));
                    self.expected
                        .extend((call.values[3] == Some(TO_DEVICE)).then(|| origins(to)).into_iter().flatten());
                    self.expected
                        .extend((call.values[3] == Some(TO_HOST)).then(|| origins(from)).into_iter().flatten());
                }
                ("swap", [one, other]) => {
                    for (place, value) in [(one, other), (other, one)] {
                        origins(place).into_iter().for_each(|it| self.store(program, it, value));
                    }
                }
                _ => {
                    for (target, value) in call.targets.iter().zip(arguments) {
                        target.iter().for_each(|it| self.store(program, *it, value));
                    }
                }
            },
            _ => {}
        }
    }

    fn closure(&self, mut all: BTreeSet<usize>, is_forward: bool) -> BTreeSet<usize> {
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, all.len()) != count {
            for (from, to) in self.edges.iter().map(|&(a, b)| if is_forward { (a, b) } else { (b, a) }) {
                all.extend(all.contains(&from).then_some(to));
            }
        }
        all
    }

    pub fn on_device(&self) -> BTreeSet<usize> {
        self.closure(self.allocated.clone(), true)
    }

    /// The parameters of kernels and what else is taken for a device pointer, with all that leads there.
    pub fn expected(&self, program: &Program) -> BTreeSet<usize> {
        let is_parameter = |at: &usize| program.place(*at).kind == PlaceKind::KernelParameter;
        self.closure((0..program.variables.len()).filter(is_parameter).chain(self.expected.clone()).collect(), false)
    }

    /// Whether the program writes the whole of an allocation itself.
    pub fn is_filled(&self, program: &Program, pointer: &Node, bytes: &Node) -> bool {
        extent(program, pointer, bytes).is_some_and(|it| self.filled.contains(&it))
    }

    pub fn is_pinned(&self, pointer: &Node) -> bool {
        matches!(origins(pointer)[..], [it] if self.pinned.contains(&it) && !self.assigned.contains(&it))
    }
}
