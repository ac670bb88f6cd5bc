//! Finds all that keeps a port from being plain. On the way it gives each kernel's function the parameter through
//! which a plain port hands over a launch's shape.

use crate::flow::library_name;
use crate::header::plain_words;
use crate::program::{File, Program};
use crate::rewriter::{Change, Rewriter};
use crate::vocabulary::{BUFFER_WORDS, PROPERTIES, STANDARD_WORDS, is_dropped, is_vector, plain_names, stands_alone};
use crate::{Input, Stay};
use clport_tree::outline::{Node, NodeKind, PlaceKind, Text};
use clport_tree::{decode, lex};
use std::collections::BTreeSet;

const LARGE_LOCAL_BYTES: i64 = 32 * 1024;

struct Search<'a> {
    input: &'a Input<'a>,
    program: &'a Program<'a>,
    found: Vec<Stay>,
    changes: Vec<Change>,
    headers: BTreeSet<&'static str>,
}

/// Also gives those of our headers that a plain port would include.
pub fn find(input: &Input, program: &Program, plain: &mut Rewriter) -> (Vec<Stay>, BTreeSet<&'static str>) {
    let found = [input.kernel_needs.clone(), plain.pointers()].concat();
    let mut search = Search { input, program, found, changes: Vec::new(), headers: BTreeSet::new() };
    for (at, variable) in &plain.addresses {
        search.add(*at, format!("`{}` is used as an address", program.place(*variable).name));
    }
    if let Some(word) = plain_words().filter(|it| program.words.contains(*it)).min() {
        search.add(None, format!("the program has a name of its own, `{word}`, that the set-up needs"));
    }
    for place in plain.moved.iter().flat_map(|it| &program.variables[*it].places) {
        let is_named = place.at.is_some_and(|at| program.text(at) == place.name);
        if place.kind == PlaceKind::KernelParameter && !is_named && search.is_in_definition(place.at) {
            search.add(place.at, "a pointer with an offset goes to a kernel parameter without a plain name".into());
        }
    }
    search.headers.extend(input.expanded_words.iter().any(|it| is_vector(it)).then_some("vector_functions.h"));
    search.standard_names();
    search.kernels();
    program.roots.iter().for_each(|root| search.node(root, false));
    let overlaps = |one: Text, other: Text| one.file == other.file && one.start < other.end && other.start < one.end;
    for change in std::mem::take(&mut search.changes) {
        if !program.is_editable(change.text)
            || plain.changes.iter().any(|it| *it != change && overlaps(it.text, change.text))
        {
            search
                .add(Some(change.text), "a macro, a template or a shared header spells a kernel or its launch".into());
        }
        plain.changes.push(change);
    }
    plain.changes.sort();
    plain.changes.dedup();
    program.files.iter().enumerate().for_each(|(at, file)| search.words(at, file, &plain.changes));
    let is_ours = |word: &&String| {
        input.vocabulary.words.contains(*word)
            || matches!(word.as_str(), "dim3" | "cuda_runtime" | "cuda_runtime_api" | "cuda" | "mpi")
    };
    if let Some(word) = program.foreign.words.iter().filter(is_ours).min() {
        search.add(None, format!("a source file that is not CUDA uses `{word}`"));
    }
    if program.foreign.is_forced {
        search.add(None, "a flag includes a header before all else".into());
    }
    (search.found, search.headers)
}

/// Each reason once, and without those that follow from others or are `told` elsewhere, unless no more are left.
pub fn causes(mut all: Vec<Stay>, told: &[Stay]) -> Vec<Stay> {
    all.sort();
    let mut seen = BTreeSet::new();
    all.retain(|it| seen.insert(it.reason.clone()));
    let is_left_over = |it: &Stay| BUFFER_WORDS.split_whitespace().any(|word| it.reason == no_counterpart(word));
    for is_implied in [&is_left_over as &dyn Fn(&Stay) -> bool, &|it| told.contains(it)] {
        if !all.iter().all(is_implied) {
            all.retain(|it| !is_implied(it));
        }
    }
    all
}

fn no_counterpart(word: &str) -> String {
    format!("`{word}` has no plain counterpart here")
}

impl Search<'_> {
    fn add(&mut self, at: Option<Text>, reason: String) {
        self.found.push(self.program.stay(at, reason));
    }

    fn change(&mut self, text: Text, new: String) {
        self.changes.push(Change { text, new, variables: Vec::new() });
    }

    /// After `using namespace std`, a name at file scope can clash with one that only the set-up has declared.
    fn standard_names(&mut self) {
        let (mut opens_std, mut found) = (false, None);
        for (number, file) in self.program.files.iter().enumerate() {
            let code = Vec::from_iter(file.tokens.iter().filter(|it| it.directive.is_none()));
            let word = |at: usize| code.get(at).map_or(&[][..], |it| &file.bytes[it.range()]);
            let mut depth = 0;
            for (at, token) in code.iter().enumerate() {
                depth += i32::from(matches!(word(at), b"{" | b"(")) - i32::from(matches!(word(at), b"}" | b")"));
                opens_std |= [word(at), word(at + 1), word(at + 2)] == [&b"namespace"[..], b"std", b";"];
                let is_declared = matches!(word(at + 1), b";" | b"=" | b"[" | b"(" | b"," | b"{");
                let is_listed = || STANDARD_WORDS.split_whitespace().any(|it| it.as_bytes() == word(at));
                if depth == 0 && is_declared && word(at.wrapping_sub(1)) != b"::" && is_listed() {
                    found = found.or(Some(Text { file: number, start: token.start, end: token.end }));
                }
            }
        }
        if let Some(at) = found.filter(|_| opens_std) {
            self.add(Some(at), format!("`{}` would clash with a name in `std`", self.program.text(at)));
        }
    }

    /// NVIDIA's driver keeps some of it back from a kernel's argument, which only the runtime gets round.
    fn may_fill_local_memory(&self, launch: &Node) -> bool {
        let Some(NodeKind::Call(shape)) = launch.operands.last().map(|it| &it.kind) else { return false };
        match shape.values.get(2) {
            Some(Some(bytes)) => *bytes > LARGE_LOCAL_BYTES,
            _ => self.program.words.contains("sharedMemPerBlock"),
        }
    }

    fn is_in_definition(&self, parameter: Option<Text>) -> bool {
        let holds =
            |list: Text| parameter.is_none_or(|it| it.file == list.file && (list.start..list.end).contains(&it.start));
        self.program.kernels.iter().any(|it| it.is_definition && it.parameter_list.is_some_and(holds))
    }

    fn kernels(&mut self) {
        for kernel in &self.program.kernels {
            if kernel.parameters.iter().chain([&kernel.name]).any(|it| it == "kernel_" || it == "launch_") {
                self.add(kernel.at, format!("the kernel `{}` uses a name that its launch needs", kernel.name));
            }
            match kernel.parameter_list {
                Some(list) if kernel.parameters.is_empty() => self.change(list, "(opencl_launch launch_)".into()),
                Some(list) => {
                    let is_spaced = self.program.text(list)[1..].starts_with(char::is_whitespace);
                    self.change(
                        Text { end: list.start + 1, ..list },
                        format!("(opencl_launch launch_,{}", if is_spaced { "" } else { " " }),
                    );
                }
                None => self.add(
                    kernel.at,
                    format!(
                        "the kernel `{}` is overloaded, specialised, variadic, unused or made by a macro",
                        kernel.name
                    ),
                ),
            }
        }
    }

    /// `is_lent` says that the node is an argument of a call that takes events.
    fn node(&mut self, node: &Node, is_lent: bool) {
        let mut lends = false;
        match &node.kind {
            NodeKind::Load if node.is_event && !is_lent => self.add(node.text, "an event is copied".into()),
            NodeKind::Function(_, true) => self.add(node.text, "a kernel's address is taken".into()),
            NodeKind::Property(name) if !PROPERTIES.split_whitespace().any(|it| it == name) => {
                self.add(node.text, format!("OpenCL does not report the property `{name}`"))
            }
            NodeKind::Call(call) => {
                let name = library_name(call);
                lends = name.starts_with("cudaEvent") || name == "cudaStreamWaitEvent";
                if name == "cudaEventRecord" && !matches!(node.operands[0].kind, NodeKind::Load) {
                    self.add(node.text, "an event is copied".into());
                }
                if call.is_launch && self.may_fill_local_memory(node) {
                    self.add(node.text, "a launch may ask for all of the local memory".into());
                }
                match &call.deduced {
                    Some((Some(text), whole)) => self.change(*text, whole.clone()),
                    Some(_) => self.add(node.text, "a launch deduces types that cannot be written there".into()),
                    None => {}
                }
                let header = call.header.as_ref().and_then(|it| it.strip_prefix(&self.input.vocabulary.folder));
                let is_mathematics = |header: &str| header.contains("math") || header.contains("min_max");
                self.headers.extend(header.is_some_and(is_mathematics).then_some("clport/host_math.h"));
            }
            _ => {}
        }
        node.operands.iter().for_each(|it| self.node(it, lends));
    }

    fn words(&mut self, number: usize, file: &File, changes: &[Change]) {
        let names = plain_names();
        let own: Vec<&Change> = changes.iter().filter(|it| it.text.file == number).collect();
        let word = |at: usize| file.tokens.get(at).map_or(String::new(), |it| decode(&file.bytes[it.range()]));
        let mut all: Vec<(Option<Text>, String)> = Vec::new();
        for (at, token) in file.tokens.iter().enumerate() {
            let text = Text { file: number, start: token.start, end: token.end };
            let is_changed = own.iter().any(|it| it.text.start <= token.start && token.end <= it.text.end);
            if is_changed || file.drafts.iter().all(|it| it.skips(token.start) || it.touches(token.range())) {
                continue;
            }
            let (this, before) = (word(at), word(at.wrapping_sub(1)));
            if token.directive.is_some() && before == "include" {
                let line = file.bytes[token.start..].split(|it| *it == b'\n').next().unwrap_or_default();
                let name = decode(line).split(['"', '<', '>']).nth(1).unwrap_or_default().to_string();
                if self.input.vocabulary.headers.contains(&name)
                    && (file.is_foreign || !is_dropped(&name) && !stands_alone(&name))
                {
                    self.add(Some(text), format!("the program includes {name}"));
                }
            }
            let is_pasted = this.starts_with("cuda") && (before == "##" || word(at + 1) == "##");
            let is_redefined =
                token.directive.is_some() && matches!(before.as_str(), "define" | "undef" | "ifdef" | "ifndef");
            if is_pasted
                || (is_redefined || file.is_foreign) && names.contains_key(&this)
                || this == "cudaError" && before == "enum"
            {
                self.add(Some(text), format!("`{this}` stands where it cannot be renamed"));
            }
            all.push((Some(text), this));
        }
        all.extend(own.iter().flat_map(|it| lex::words(&it.new).map(|word| (Some(it.text), word.into()))));
        for edit in file.drafts.iter().flat_map(|it| it.edits()) {
            let text = Some(Text { file: number, start: edit.bytes.start, end: edit.bytes.end });
            if edit.text.contains("closure<") {
                self.add(text, "a kernel receives a lambda".into());
            }
            all.extend(lex::words(&edit.text).map(|word| (text, word.into())));
        }
        for (at, word) in all {
            self.headers.extend(is_vector(&word).then_some("vector_functions.h"));
            let is_keyword = [
                "__forceinline__",
                "__noinline__",
                "__align__",
                "__builtin_align__",
                "__launch_bounds__",
                "__grid_constant__",
            ];
            self.headers.extend(
                (is_keyword.contains(&word.as_str()) || file.is_foreign && word.starts_with("__"))
                    .then_some("host_defines.h"),
            );
            if self.input.vocabulary.words.contains(&word) && !names.contains_key(&word) {
                self.add(at, no_counterpart(&word));
            }
        }
    }
}
