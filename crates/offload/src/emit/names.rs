//! The names of structs, functions and variables in what is generated.

use crate::analysis::Plan;
use crate::ir::Program;
use std::collections::{BTreeMap, BTreeSet};

/// The words of C++ and CUDA that C or Java leave free, and those that generated code uses.
const TAKEN: &str = "alignas alignof and asm auto bitand bitor bool catch class compl concept constexpr decltype delete \
    explicit export extern false friend inline mutable namespace new noexcept not nullptr operator or private protected \
    public register requires restrict signed sizeof struct template this throw true try typedef typeid typename union \
    unsigned using virtual xor threadIdx blockIdx blockDim gridDim warpSize own plus minus times failed failure run arrays \
    values key grid block share spread at dim3 NULL I linux unix errno stdin stdout stderr Size Offload";
const ENDINGS: [&str; 8] = ["_trip", "_trips", "_length", "_shares", "_last", "_at", "_count", "_items"];

pub struct Names {
    pub variables: Vec<String>,
    pub structs: Vec<String>,
    pub functions: Vec<String>,
}

fn free(wanted: &str, is_used: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.replace('$', "_");
    let is_ours = |name: &str| {
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
        let is_vector = stem != name
            && "char short int long longlong float double trip trips setting"
                .split(' ')
                .any(|it| stem.strip_prefix('u').unwrap_or(stem) == it);
        let is_prefixed = (name.starts_with("java_") || name.starts_with("clport_")) && !name.ends_with('_');
        is_vector
            || is_prefixed
            || TAKEN.split_whitespace().any(|it| it == name)
            || ENDINGS.iter().any(|it| stem.ends_with(it))
    };
    while is_ours(&name) || is_used(&name) {
        name.push('_');
    }
    name
}

impl Names {
    /// Globals and members become parameters beside other variables, so no other may have their names.
    pub fn new(program: &Program, plans: &[&Plan]) -> Self {
        let mut used = BTreeSet::new();
        let mut claim = |wanted: &str| {
            let name = free(wanted, |it| used.contains(it));
            used.insert(name.clone());
            name
        };
        let named = plans.iter().flat_map(|it| {
            it.arrays
                .iter()
                .map(|it| it.id)
                .chain(it.scalars.inputs.iter().chain(&it.scalars.private).chain(it.scalars.reductions.keys()).copied())
        });
        let is_shared =
            |id: &usize| program.variables[*id].is_global || plans.iter().any(|it| it.ways.contains_key(id));
        let shared = BTreeMap::from_iter(
            BTreeSet::from_iter(named.filter(is_shared)).into_iter().map(|id| (id, claim(&program.variables[id].name))),
        );
        let structs =
            program.structs.iter().map(|it| claim(if it.name.is_empty() { "Unnamed" } else { &it.name })).collect();
        let variables = program
            .variables
            .iter()
            .enumerate()
            .map(|(id, it)| shared.get(&id).cloned().unwrap_or_else(|| free(&it.name, |it| used.contains(it))));
        let functions = program.functions.iter().map(|it| free(&it.name, |_| false)).collect();
        Self { variables: variables.collect(), structs, functions }
    }
}

pub fn member(name: &str) -> String {
    let is_keyword = TAKEN.split_whitespace().take_while(|it| *it != "threadIdx").any(|it| it == name);
    if is_keyword { format!("{name}_") } else { name.into() }
}
