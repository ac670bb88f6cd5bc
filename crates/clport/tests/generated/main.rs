//! The seeded property test: a generated C++ program logs the same values through clport as it does on the host.
//!
//! `CLPORT_FIRST_SEED` and `CLPORT_SEED_COUNT` choose the programs. The source of each that fails is kept.

mod compare;
mod expand;
mod grammar;
#[path = "../support/mod.rs"]
mod support;

use compare::{compare, source};
use expand::Program;
use grammar::Grammar;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, slice};

const QUICK_COUNT: u64 = 40;
/// Programs share a file because starting the compilers takes longer than compiling one program.
const PROGRAMS_IN_A_FILE: usize = 20;

#[test]
fn programs_agree_with_the_host() {
    let grammar = Grammar::read();
    let (first, count) = (setting("CLPORT_FIRST_SEED", 0), setting("CLPORT_SEED_COUNT", QUICK_COUNT));
    assert!(count > 0, "CLPORT_SEED_COUNT must be at least 1");
    let seeds: Vec<_> = (first..first + count).collect();
    let files = seeds.par_chunks(PROGRAMS_IN_A_FILE).map(|seeds| {
        let programs: Vec<_> = seeds.iter().map(|&seed| expand::program(&grammar, seed)).collect();
        let failed = failures(&programs);
        println!("seeds {} to {}: {} failed", seeds[0], seeds[seeds.len() - 1], failed.len());
        failed
    });
    let failed: Vec<_> = files.flatten().collect();
    assert!(failed.is_empty(), "these programs failed: {failed:#?}");
}

#[test]
fn a_seed_always_gives_the_same_program() {
    let grammar = Grammar::read();
    let body = |seed| expand::program(&grammar, seed).source.split_once('\n').unwrap().1.to_owned();
    assert_eq!(body(7), body(7));
    assert_ne!(body(7), body(8));
}

/// A rule with a misspelt symbol would be given up every time, and so drop its construct in silence.
#[test]
fn every_rule_is_used() {
    let grammar = Grammar::read();
    let used: BTreeSet<_> = (0..500).flat_map(|seed| expand::program(&grammar, seed).rules).collect();
    let unused: Vec<_> = grammar.all_rules().map(|rule| &*rule.text).filter(|text| !used.contains(text)).collect();
    assert!(unused.is_empty(), "no program uses {unused:#?}");
}

#[test]
fn a_wrong_value_is_noticed() {
    let kernel = "__global__ void entry(u32 *) {\n#ifdef PLAIN_CXX\nnote(1);\n#else\nnote(2);\n#endif\n}";
    let program = Program { seed: 0, source: format!("namespace seed_0 {{ {kernel} }}\n"), rules: Vec::new() };
    let problem = compare(&source(&[program])).unwrap_err();
    assert!(problem.starts_with("Pocl logged"), "{problem}");
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number: {text}")))
}

/// The kept sources of the programs that fail alone, or of the whole file if they only fail together.
fn failures(programs: &[Program]) -> Vec<PathBuf> {
    let Err(problem) = compare(&source(programs)) else { return Vec::new() };
    let (first, last) = (programs[0].seed, programs[programs.len() - 1].seed);
    if first == last {
        return vec![keep(&format!("seed-{first}"), programs, &problem)];
    }
    let alone: Vec<_> = programs.iter().flat_map(|program| failures(slice::from_ref(program))).collect();
    if alone.is_empty() { vec![keep(&format!("seeds-{first}-to-{last}"), programs, &problem)] } else { alone }
}

fn keep(name: &str, programs: &[Program], problem: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated");
    let path = folder.join(format!("{name}.cu"));
    fs::create_dir_all(folder).unwrap();
    fs::write(&path, source(programs)).unwrap();
    println!("{}: {problem}", path.display());
    path
}
