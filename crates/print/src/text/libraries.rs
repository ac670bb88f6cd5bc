//! Tells the code of clport's Thrust and CUB from the user's. What they instantiate for the user's types must follow
//! those types, and goes in a file of its own so as not to stand between the user's kernels.

use crate::words::{Item, Printed};
use clport_tree::Source;
use std::collections::{BTreeMap, BTreeSet};

pub const OPENING: &str = "// Thrust's and CUB's code for the types and functors of the file that includes this one.";

/// For each reading, whether it is of those libraries. Both include a header from their folder `parallel`.
pub fn readings(source: &Source) -> Vec<bool> {
    let root = source.files.iter().find_map(|it| it.path.strip_suffix("parallel/lanes.cuh"));
    let root = root.filter(|it| it.ends_with("libraries/"));
    source.files.iter().map(|it| root.is_some_and(|root| it.path.starts_with(root))).collect()
}

pub fn items(source: &Source, all: &BTreeMap<Item, Printed>, readings: &[bool]) -> BTreeSet<Item> {
    let is_theirs = |it: &Printed| it.span.is_some_and(|span| readings[source.token(span.0).file]);
    all.iter().filter(|it| is_theirs(it.1)).map(|it| *it.0).collect()
}
