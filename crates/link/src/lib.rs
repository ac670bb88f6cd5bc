//! Joins the device code of files that were compiled with `-dc` into one program, which the lowering then takes as it
//! takes that of a single file. Address spaces are inferred over whole programs, so there is no later place to link.
//!
//! Declarations with the same key become one, and a definition takes the place of a declaration.

mod keys;
mod renumber;

use clport_diagnostics::{Code, Diagnostic};
use clport_tree::{File, Function, Global, HostName, Program, Source, Span, Unit};
use renumber::Numbers;
use std::collections::HashMap;

/// One file's share of a program.
pub struct Part {
    /// The name under which its host code offers its kernels and variables.
    pub name: String,
    pub unit: Unit,
}

/// The numbers given out for one of the program's tables.
#[derive(Default)]
struct Table {
    known: HashMap<String, usize>,
    count: usize,
}

impl Table {
    fn number(&mut self, key: &str) -> usize {
        let next = self.count;
        let number = if key.is_empty() { next } else { *self.known.entry(key.into()).or_insert(next) };
        self.count += usize::from(number == next);
        number
    }

    fn numbers(&mut self, keys: &[String]) -> Vec<usize> {
        keys.iter().map(|key| self.number(key)).collect()
    }
}

/// Puts each entry at its new place, where `join` settles matters with one that is there already.
fn gather<T>(
    all: &mut Vec<T>,
    new: Vec<T>,
    places: &[usize],
    renumber: impl Fn(&mut T),
    mut join: impl FnMut(&mut T, T),
) {
    for (mut entry, &place) in new.into_iter().zip(places) {
        renumber(&mut entry);
        match all.get_mut(place) {
            Some(earlier) => join(earlier, entry),
            None => all.push(entry),
        }
    }
}

/// `path` names the source file that the whole stands in for.
pub fn link(parts: Vec<Part>, path: &str) -> Result<(Source, Program), Vec<Diagnostic>> {
    let first = File { path: path.into(), skipped: Vec::new(), includes: Vec::new(), forced: false, bytes: Vec::new() };
    let mut source = Source { files: vec![first], is_linked: true, ..Source::default() };
    let mut program = Program::default();
    let keys_of = |part: &Part| part.unit.keys.clone().unwrap_or_default();
    let layouts: Vec<Vec<String>> = parts.iter().map(|it| keys::records(&it.unit.program, &keys_of(it))).collect();
    let defined: HashMap<&str, &String> =
        layouts.iter().flatten().rev().filter_map(|key| Some((key.split_once('\n')?.0, key))).collect();
    let [mut functions, mut globals, mut records, mut enums, mut aliases, mut virtuals] = <[Table; 6]>::default();
    let mut clashes: Vec<(String, Option<Span>)> = Vec::new();

    for (part, layouts) in parts.into_iter().zip(&layouts) {
        let keys = keys_of(&part);
        let mut own = part.unit.program;
        let numbers = Numbers {
            functions: functions.numbers(&keys.functions),
            globals: globals.numbers(&keys::globals(&own, &keys)),
            records: layouts.iter().map(|key| records.number(defined.get(&**key).unwrap_or(&key))).collect(),
            enums: enums.numbers(&keys::enums(&own)),
            aliases: aliases.numbers(&keys::aliases(&own, &keys)),
            virtuals: virtuals.numbers(&keys.virtuals),
            first_token: source.tokens.len() as u32,
        };
        mark(&mut own, &keys, &part.name);
        append(&mut source, part.unit.source);
        let join = |earlier: &mut Function, mut later: Function| {
            let address = earlier.address.take().or(later.address.take());
            if earlier.undefined {
                *earlier = later;
            }
            earlier.address = address;
        };
        gather(&mut program.functions, own.functions, &numbers.functions, |it| numbers.function(it), join);
        let join = |earlier: &mut Global, later: Global| {
            let size = |it: &Global| it.ty.length().filter(|_| !it.ty.target().is_array());
            if size(earlier).zip(size(&later)).is_some_and(|(one, other)| one != other) {
                clashes.push((later.name.text.clone(), later.span));
            }
            if earlier.undefined {
                *earlier = later;
            }
        };
        gather(&mut program.globals, own.globals, &numbers.globals, |it| numbers.global(it), join);
        let join = |earlier: &mut clport_tree::Record, later| {
            if earlier.opaque {
                *earlier = later;
            }
        };
        gather(&mut program.records, own.records, &numbers.records, |it| numbers.record(it), join);
        gather(&mut program.enums, own.enums, &numbers.enums, |it| numbers.enumeration(it), |_, _| {});
        gather(&mut program.aliases, own.aliases, &numbers.aliases, |it| numbers.alias(it), |_, _| {});
        let join = |earlier: &mut clport_tree::Virtual, mut later: clport_tree::Virtual| {
            later.overriders.retain(|it| earlier.overriders.iter().all(|known| known.part != it.part));
            earlier.overriders.extend(later.overriders);
        };
        gather(&mut program.virtuals, own.virtuals, &numbers.virtuals, |it| numbers.slot(it), join);
    }

    // Those that no file defines for the device are the host's alone.
    let Program { virtuals, functions, .. } = &mut program;
    virtuals
        .iter_mut()
        .for_each(|it| it.overriders.retain(|it| it.function.is_none_or(|id| !functions[id.0].undefined)));
    let clash = |(name, span): (String, Option<Span>)| {
        let message = format!("`{name}` has another size in another file");
        Diagnostic::new(Code::InvalidSource, clport_tree::readable(&message), span.map(|it| source.locate(it)))
    };
    let problems: Vec<Diagnostic> = clashes.into_iter().map(clash).collect();
    if problems.is_empty() { Ok((source, program)) } else { Err(problems) }
}

/// Notes which file host code must ask, and keeps what is local to a file apart from its namesakes.
fn mark(program: &mut Program, keys: &clport_tree::Keys, part: &str) {
    let own = |host: &mut Option<HostName>| host.iter_mut().for_each(|it| it.part = Some(part.into()));
    program.globals.iter_mut().for_each(|it| own(&mut it.host));
    for (function, key) in program.functions.iter_mut().zip(&keys.functions) {
        own(&mut function.host);
        function.address.iter_mut().filter(|_| key.is_empty()).for_each(|(name, _)| name.push_str(part));
    }
    for (record, key) in program.records.iter_mut().zip(&keys.records) {
        record.identity.iter_mut().filter(|_| key.is_empty()).for_each(|name| name.push_str(part));
    }
}

/// The source file's own reading goes last, since its forced includes are read before it.
fn append(whole: &mut Source, mut part: Source) {
    let (first, count) = (whole.files.len(), part.files.len());
    let moved = |file: usize| first + (file + count - 1) % count;
    part.files[0].forced = true;
    part.files.rotate_left(1);
    part.files.iter_mut().flat_map(|it| &mut it.includes).for_each(|it| it.file = it.file.map(moved));
    part.tokens.iter_mut().for_each(|it| it.file = moved(it.file));
    whole.files.extend(part.files);
    whole.tokens.extend(part.tokens);
    // Each file has a command line of its own, so those macros are expanded.
    part.macros
        .retain(|it| !it.from_command_line && whole.macros.iter().all(|known| known.definition != it.definition));
    whole.macros.extend(part.macros);
}
