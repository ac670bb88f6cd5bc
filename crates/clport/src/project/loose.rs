//! Makes targets of objects for which no step of linking is known, by which of them define `main`.
//!
//! Objects with one `main` make a program, and with none a static library. With several, each is a program, and the
//! rest are a static library that all of them link. Where CMake's names for the targets are known, they come first.

use super::{Described, new_target, stem_of};
use clport_port::description::{Kind, Linked};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Default)]
pub struct Loose {
    /// By the name of their target, where that is known.
    groups: BTreeMap<Option<String>, BTreeSet<usize>>,
    /// Whether the user has named these as the files of one target.
    pub are_one_target: bool,
    /// From `-o` and `-shared`.
    pub output: Option<String>,
    pub shared: bool,
}

impl Loose {
    pub fn add(&mut self, object: usize, target: Option<String>) {
        self.groups.entry(target).or_default().insert(object);
    }

    pub fn objects(&self) -> impl Iterator<Item = usize> {
        self.groups.values().flatten().copied()
    }
}

pub fn make_targets(described: &mut Described, has_main: impl Fn(usize) -> bool) {
    let Loose { groups, are_one_target, output, shared } = std::mem::take(&mut described.loose);
    let stem = |object: usize| stem_of(&described.compilations[object].source);
    let mut sets = Vec::new();
    for (name, objects) in groups {
        let (mains, rest): (Vec<_>, Vec<_>) = objects.iter().partition(|&&object| has_main(object));
        if mains.len() < 2 || are_one_target || name.is_some() {
            let name = name.or_else(|| mains.first().map(|&main| stem(main))).or(described.name.clone());
            sets.push((name.unwrap_or_else(|| stem(rest[0])), !mains.is_empty(), Vec::from_iter(objects)));
            continue;
        }
        sets.extend(mains.into_iter().map(|main| (stem(main), true, vec![main])));
        sets.extend((!rest.is_empty()).then(|| ("common".into(), false, rest)));
    }

    let (first, is_alone) = (described.targets.len(), sets.len() == 1);
    let mut files = BTreeSet::new();
    for (name, has_main, objects) in sets {
        let name = output.clone().filter(|_| is_alone).unwrap_or(name);
        let library = name.strip_prefix("lib").unwrap_or(&name).trim_end_matches(".a");
        let (kind, file) = match (shared && is_alone, has_main) {
            (true, _) if name.contains(".so") => (Kind::SharedLibrary, name),
            (true, _) => (Kind::SharedLibrary, format!("lib{library}.so")),
            (false, false) => (Kind::StaticLibrary, format!("lib{library}.a")),
            (false, true) => (Kind::Program, name),
        };
        let numbered = (2..).map(|number| format!("{file}_{number}"));
        let file = [file.clone()].into_iter().chain(numbered).map(PathBuf::from).find(|it| files.insert(it.clone()));
        described.targets.push(new_target(kind, file.unwrap_or_default(), objects));
    }
    link_libraries(described, first);
}

/// Nothing says which library needs which, so each program searches all as a group.
fn link_libraries(described: &mut Described, first: usize) {
    let is_library = |&index: &usize| described.targets[index].kind == Kind::StaticLibrary;
    let mut linked: Vec<_> = (first..described.targets.len()).filter(is_library).map(Linked::Target).collect();
    if linked.len() > 1 {
        linked.insert(0, Linked::Flag("-Wl,--start-group".into()));
        linked.push(Linked::Flag("-Wl,--end-group".into()));
    }
    for target in described.targets[first..].iter_mut().filter(|target| target.kind == Kind::Program) {
        target.linked.clone_from(&linked);
    }
}
