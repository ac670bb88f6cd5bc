//! Rewrites expressions on the assumption that the chosen variables are `cl_mem`. A use that cannot be rewritten takes
//! its variable out of the choice, and the work starts again.
//!
//! A buffer may flow into another. Where a pointer is wanted, `clport_address` gives one. Nothing turns a pointer into
//! a buffer, so a variable that may get one stays as it is. In a plain port, one that may point into the middle of a
//! buffer becomes an `opencl_place`: see `places.rs`.

use crate::flow::Flow;
use crate::program::{Program, UNSPELLED};
use crate::{Stay, Summary, declarations};
use clport_host::Edit;
use clport_tree::outline::{Call, Node, NodeKind, PlaceKind, Text};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Discarded,
    /// It is an argument or an initialiser, and needs no parentheses.
    Whole,
    Operand,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub text: Text,
    pub new: String,
    /// The variables for whose sake it is made.
    pub variables: Vec<usize>,
}

pub struct Rewriter<'a> {
    pub program: &'a Program<'a>,
    pub is_plain: bool,
    pub flow: Flow,
    pub on_device: BTreeSet<usize>,
    chosen: BTreeSet<usize>,
    /// Those of the chosen that have an offset too.
    pub moved: BTreeSet<usize>,
    pub refused: BTreeMap<usize, (Option<Text>, &'static str)>,
    pub changes: Vec<Change>,
    /// Where a buffer's address is needed.
    pub addresses: Vec<(Option<Text>, usize)>,
    /// For each spelling of a name: its variable, and whether it stands for a buffer there.
    readings: HashMap<Text, (usize, bool)>,
    /// Each call of `cudaMalloc`, and whether it makes a buffer.
    pub allocations: BTreeMap<(Option<Text>, usize), bool>,
}

impl<'a> Rewriter<'a> {
    pub fn settle(program: &'a Program<'a>, is_plain: bool) -> Self {
        let flow = Flow::of(program);
        let on_device = flow.on_device();
        let chosen = if is_plain { &on_device | &flow.expected(program) } else { on_device.clone() };
        let (moved, refused, changes, addresses, readings, allocations) = Default::default();
        let mut it = Self {
            program,
            is_plain,
            flow,
            on_device,
            chosen,
            moved,
            refused,
            changes,
            addresses,
            readings,
            allocations,
        };
        for variable in it.chosen.clone() {
            program.obstacle(variable, is_plain).into_iter().for_each(|reason| it.refuse(variable, None, reason));
        }
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, it.refused.len() + it.moved.len()) != count {
            it.chosen.retain(|variable| !it.refused.contains_key(variable));
            (it.changes, it.addresses, it.readings, it.allocations) = Default::default();
            let (changes, unspelled) = declarations::rewrite(program, &it.chosen, &it.moved);
            it.changes = changes;
            unspelled.into_iter().for_each(|variable| it.refuse(variable, None, UNSPELLED));
            program.roots.iter().for_each(|root| it.value(root, Use::Operand));
            it.check_changes();
        }
        it
    }

    pub fn refuse(&mut self, variable: usize, at: Option<Text>, reason: &'static str) {
        if self.chosen.contains(&variable) {
            self.refused.entry(variable).or_insert((at.or(self.program.place(variable).at), reason));
        }
    }

    /// A macro's argument and a template's text are met several times, and must come out the same each time.
    fn check_changes(&mut self) {
        self.changes.sort();
        self.changes.dedup_by(|a, b| (a.text, &a.new) == (b.text, &b.new));
        let overlaps =
            |pair: &&[Change]| pair[0].text.file == pair[1].text.file && pair[1].text.start < pair[0].text.end;
        let clashing: Vec<Change> = self.changes.windows(2).filter(overlaps).flatten().cloned().collect();
        for change in clashing {
            change.variables.iter().for_each(|it| self.refuse(*it, Some(change.text), UNSPELLED));
        }
    }

    pub fn is_editable(&self, node: &Node) -> bool {
        node.text.is_some_and(|it| self.program.is_editable(it))
    }

    pub fn replace(&mut self, node: &Node, new: Option<String>, variables: Vec<usize>) {
        match node.text.filter(|_| self.is_editable(node)).zip(new) {
            Some((text, new)) => self.changes.push(Change { text, new, variables }),
            None => variables.into_iter().for_each(|it| self.refuse(it, node.text, UNSPELLED)),
        }
    }

    /// The text of a node with the changes that `work` makes within it, which are then no longer pending.
    pub fn render(&mut self, node: &Node, work: impl FnOnce(&mut Self)) -> Option<String> {
        let first = self.changes.len();
        work(self);
        let whole = node.text?;
        let mut inner = self.changes.split_off(first);
        inner.sort();
        inner.dedup();
        let (mut result, mut done) = (String::new(), whole.start);
        for change in inner {
            if change.text.file != whole.file || change.text.start < done || change.text.end > whole.end {
                return None;
            }
            result += &(self.program.text(Text { start: done, end: change.text.start, ..whole }) + &change.new);
            done = change.text.end;
        }
        Some(result + &self.program.text(Text { start: done, ..whole }))
    }

    /// The chosen variable that a node stands for a part of, and how many arrays and pointers lie around the buffer.
    pub fn designated(&self, node: &Node) -> Option<(usize, u32)> {
        let whole = |id: usize| self.chosen.contains(&id).then(|| (id, self.program.place(id).depth));
        let inner = || self.designated(node.operands.first()?);
        match &node.kind {
            NodeKind::Name(id, _) => whole(*id),
            NodeKind::Call(call) => whole(call.result?),
            NodeKind::Load | NodeKind::Paren => inner(),
            _ if matches!(node.kind, NodeKind::Index) || node.is_operator("*") && node.operands.len() == 1 => {
                inner().and_then(|(id, level)| Some((id, level.checked_sub(1)?)))
            }
            NodeKind::Unary(it) if it == "&" => inner().map(|(id, level)| (id, level + 1)),
            NodeKind::Binary(it) if it == "+" => inner().filter(|it| it.1 > 0),
            _ => None,
        }
    }

    /// Goes through a node for which `designated` gives something, and leaves that part as it is.
    pub fn designate(&mut self, node: &Node, as_buffer: bool) {
        match &node.kind {
            NodeKind::Name(id, _) => {
                self.read(node, *id, as_buffer);
                self.values(&node.operands);
            }
            NodeKind::Call(call) => self.arguments(call, node),
            _ => {
                self.designate(&node.operands[0], as_buffer);
                self.values(&node.operands[1..]);
            }
        }
    }

    fn read(&mut self, node: &Node, variable: usize, as_buffer: bool) {
        let Some(text) = node.text else { return };
        let earlier = *self.readings.entry(text).or_insert((variable, as_buffer));
        if earlier.1 != as_buffer || self.chosen.contains(&earlier.0) != self.chosen.contains(&variable) {
            [earlier.0, variable].into_iter().for_each(|it| self.refuse(it, node.text, UNSPELLED));
        }
    }

    pub fn values(&mut self, nodes: &[Node]) {
        nodes.iter().for_each(|it| self.value(it, Use::Operand));
    }

    /// What the pointer in a designated node points to, as the code there can name it.
    pub fn element(&self, node: &Node) -> Option<String> {
        let (id, is_near) = match &node.kind {
            NodeKind::Name(id, is_near) => (*id, *is_near),
            NodeKind::Call(call) => (call.result?, false),
            _ => return self.element(node.operands.first()?),
        };
        // One variable may stand for parameters of several programs, and one text for several types.
        let all = &self.program.variables[id].places;
        let is_local = matches!(all[0].kind, PlaceKind::Local | PlaceKind::Parameter) && is_near;
        let precedes = |at: &Text| node.text.is_some_and(|it| it.file == at.file && at.start <= it.start);
        let declared = all.iter().filter_map(|it| it.at).filter(precedes).max().filter(|_| is_local);
        let own = Vec::from_iter(all.iter().filter(|it| declared.is_none() || it.at == declared));
        let is_agreed = own.iter().all(|it| it.element == own[0].element);
        let has_words = declared.is_some() || is_near && is_agreed && own[0].element.is_none();
        let words = has_words.then(|| declarations::element(self.program, own[0])).flatten();
        words.or(own[0].element.clone().filter(|_| is_agreed))
    }

    /// A use of which nothing is known, so that its type must stay what it was.
    pub fn value(&mut self, node: &Node, purpose: Use) {
        if let Some((variable, level)) = self.designated(node) {
            let is_value = matches!(node.without_parens().kind, NodeKind::Load | NodeKind::Call(_));
            if purpose == Use::Discarded {
                self.designate(node, true);
            } else if level == 0 && is_value {
                let text = self.render(node, |it| it.designate(node, false));
                let new = self.element(node).zip(text).map(|(ty, text)| format!("clport_address<{ty}>({text})"));
                self.addresses.push((node.text, variable));
                self.replace(node, new, vec![variable]);
            } else {
                self.refuse(variable, node.text, "it is changed or lent in a way that only a pointer allows");
                self.designate(node, true);
            }
            return;
        }
        match (&node.kind, &node.operands[..]) {
            (NodeKind::Discard, [inner]) => self.value(inner, Use::Discarded),
            (NodeKind::Paren, [inner]) => {
                self.value(inner, if purpose == Use::Discarded { purpose } else { Use::Whole })
            }
            (NodeKind::Store(target), [value]) => self.store(Some(*target), value),
            (NodeKind::Name(id, _), rest) => {
                self.read(node, *id, false);
                self.values(rest);
            }
            (NodeKind::Captured(id), rest) => {
                self.refuse(*id, node.text, "a device lambda captures it");
                self.values(rest);
            }
            (NodeKind::Function(all, _), rest) => {
                all.iter()
                    .flatten()
                    .for_each(|it| self.refuse(*it, node.text, "its function is called through a pointer"));
                self.values(rest);
            }
            (NodeKind::Test, [inner]) if self.designated(inner).is_some() => self.tested(inner),
            (NodeKind::Size, [inner]) => self.size(node, inner),
            (NodeKind::Call(call), _) => self.call(call, node, purpose),
            (_, [place, value]) if node.is_operator("=") => self.assignment(place, value, purpose == Use::Discarded),
            (_, [left, right]) if node.is_operator(",") => {
                self.value(left, Use::Discarded);
                self.value(right, purpose);
            }
            (_, both @ [_, _])
                if (node.is_operator("==") || node.is_operator("!=")) && both.iter().all(|it| self.is_handle(it)) =>
            {
                self.compared(both)
            }
            _ if purpose == Use::Discarded && self.steps(node) => {}
            (_, all) => self.values(all),
        }
    }

    fn is_handle(&self, node: &Node) -> bool {
        let is_bare_null =
            matches!(node.kind, NodeKind::Null) && node.text.is_none_or(|it| !self.program.text(it).contains('*'));
        is_bare_null || self.designated(node).is_some_and(|it| it.1 == 0)
    }

    fn size(&mut self, node: &Node, operand: &Node) {
        let inner = operand.without_parens();
        let is_element = matches!(inner.kind, NodeKind::Index) || inner.is_operator("*") && inner.operands.len() == 1;
        match inner.operands.first().and_then(|it| self.designated(it)) {
            // A handle has the size of a pointer.
            _ if self.designated(inner).is_some() => self.as_handle(inner),
            Some((variable, 0))
                if is_element && node.text.is_some_and(|it| self.program.text(it).starts_with("sizeof")) =>
            {
                self.replace(node, self.element(inner).map(|ty| format!("sizeof({ty})")), vec![variable])
            }
            _ => self.value(operand, Use::Operand),
        }
    }

    fn assignment(&mut self, place: &Node, value: &Node, stays_handle: bool) {
        let Some((variable, level)) = self.designated(place) else {
            self.value(place, Use::Operand);
            return self.value(value, Use::Whole);
        };
        if !stays_handle {
            self.refuse(variable, place.text, "the result of assigning to it is used as a pointer");
        }
        self.designate(place, true);
        self.flow_into(variable, level, value);
    }

    fn store(&mut self, target: Option<usize>, value: &Node) {
        match target.filter(|it| self.chosen.contains(it)) {
            Some(target) => self.flow_into(target, self.program.place(target).depth, value),
            None => self.value(value, Use::Whole),
        }
    }

    pub fn arguments(&mut self, call: &Call, node: &Node) {
        call.targets.iter().zip(&node.operands).for_each(|(target, value)| self.store(*target, value));
        self.values(&node.operands[call.targets.len()..]);
    }

    /// A value that must be a buffer, under so many arrays and pointers.
    fn flow_into(&mut self, target: usize, level: u32, value: &Node) {
        match (&value.kind, &value.operands[..]) {
            _ if self.designated(value).is_some_and(|it| it.1 == level) => {
                self.pass_offset(target, level, value);
                self.designate(value, true)
            }
            (NodeKind::Null, _) if !self.is_handle(value) => self.replace(value, Some("NULL".into()), vec![target]),
            (NodeKind::Null | NodeKind::Default, _) => {}
            (NodeKind::Paren, [inner]) => self.flow_into(target, level, inner),
            (NodeKind::List, all) if level > 0 => all.iter().for_each(|it| self.flow_into(target, level - 1, it)),
            (NodeKind::Load, [inner]) if matches!(inner.without_parens().kind, NodeKind::Choice) => {
                self.flow_into(target, level, inner)
            }
            (NodeKind::Choice, [condition, arms @ ..]) => {
                self.value(condition, Use::Operand);
                arms.iter().for_each(|it| self.flow_into(target, level, it));
            }
            (NodeKind::Cast(..), [inner]) => {
                let inner = if self.buffer(inner).is_some() { inner.without_parens() } else { inner };
                let text = self.render(inner, |it| it.flow_into(target, level, inner));
                self.replace(value, text, vec![target]);
            }
            (_, [place, inner]) if value.is_operator("=") && self.designated(place).is_some_and(|it| it.1 == level) => {
                self.pass_offset(target, level, place);
                self.assignment(place, inner, true)
            }
            _ if level == 0 && self.moves_into(target, value) => {}
            _ => {
                let reason = if self.buffer(value).is_some() {
                    "it may point into the middle of a buffer"
                } else {
                    "it may get a pointer that is no buffer"
                };
                self.refuse(target, value.text, reason);
                self.value(value, Use::Whole);
            }
        }
    }

    pub fn changed_names(&self) -> BTreeSet<String> {
        let places = self.chosen.iter().flat_map(|it| &self.program.variables[*it].places);
        let names = places.filter(|it| it.kind != PlaceKind::KernelParameter).flat_map(|it| [&it.name, &it.outer_name]);
        names.filter(|it| !it.is_empty()).cloned().collect()
    }

    pub fn pointers(&self) -> Vec<Stay> {
        let is_told = |id: usize| self.is_plain || self.program.place(id).kind != PlaceKind::KernelParameter;
        let stay = |(id, (at, reason)): (&usize, &(Option<Text>, &str))| {
            self.program.stay(*at, format!("`{}` stays a pointer: {reason}", self.program.place(*id).name))
        };
        Vec::from_iter(self.refused.iter().filter(|it| is_told(*it.0)).map(stay).collect::<BTreeSet<_>>())
    }

    pub fn summary(&self) -> Summary {
        let (allocations, buffers) = (self.allocations.len(), self.allocations.values().filter(|it| **it).count());
        Summary { allocations, buffers, pointers: self.pointers(), runtime: Vec::new() }
    }

    pub fn edits_by_file(&self) -> BTreeMap<String, Vec<Edit>> {
        let mut all: BTreeMap<String, Vec<Edit>> = BTreeMap::new();
        for Change { text, new, .. } in &self.changes {
            let edit = Edit { bytes: text.start..text.end, text: new.clone() };
            all.entry(self.program.files[text.file].path.into()).or_default().push(edit);
        }
        all
    }
}
