//! One compilation of one source file, as far as it can be taken without knowing of the others.

use crate::lenient::{self, Outcome};
use crate::module::Exports;
use crate::{File, Options, Purpose, Role, Toolchain, linking, summary};
use clport_diagnostics::{Code, Diagnostic, Location};
use clport_frontend::{Side, parse, parse_relocatable, salvage};
use clport_host::{Table, View};
use clport_print::OpenClProgram;
use clport_tree::outline::Outline;
use clport_tree::{Global, Source, Unit, decode, encode, lex, to_path};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

#[derive(Default, Serialize, Deserialize)]
pub struct Draft {
    /// The source file comes first.
    pub host: Vec<clport_host::Draft>,
    /// What ties the host code to the kernels.
    pub table: String,
    pub kernel_files: Vec<File>,
    pub warnings: Vec<Diagnostic>,
    pub problems: Vec<Diagnostic>,
    pub kernels: Vec<summary::Kernel>,
    pub carried: Option<Vec<u8>>,
    pub module: Option<String>,
    pub has_main: bool,
    /// The macros that the host file can check, with their values.
    pub settings: BTreeMap<String, Option<String>>,
    /// The macros that must not change.
    pub baked: BTreeSet<String>,
    /// The macros that do not stay as the command line has them.
    pub redefined: BTreeSet<String>,
    pub system_headers: Vec<String>,
    pub outline: Option<Outline>,
    /// With an outline: the identifiers of its host code, once macros are expanded.
    pub host_words: BTreeSet<String>,
    /// What its kernels need that only the runtime has.
    pub runtime_needs: Vec<(Option<Location>, String)>,
}

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub toolchain: &'a Toolchain,
    pub source: &'a Path,
    pub options: &'a Options,
    pub purpose: Purpose,
    /// The name of a relocatable file among those that it is linked with.
    pub part: &'a str,
    pub keep_going: bool,
}

/// Whether the host's compiler may read the user's files otherwise than the device's.
fn has_two_sides(unit: &Unit) -> bool {
    let sign = b"__CUDA_ARCH__";
    unit.source.files.iter().any(|file| file.bytes.windows(sign.len()).any(|window| window == sign))
}

impl Task<'_> {
    pub fn run(self) -> Result<Draft, Vec<Diagnostic>> {
        let Self { toolchain, source, options, .. } = self;
        let parsed = if options.relocatable {
            parse_relocatable(toolchain, source, options).map(|(unit, packed)| (unit, Some(packed)))
        } else {
            parse(toolchain, source, options, Side::Device).map(|unit| (unit, None))
        };
        let (unit, packed) = match parsed {
            Ok(parsed) => parsed,
            Err(problems) => return self.after_errors(problems),
        };
        let (host_side, problems) = match has_two_sides(&unit).then(|| parse(toolchain, source, options, Side::Host)) {
            Some(Err(problems)) => (None, problems),
            other => (other.and_then(Result::ok), Vec::new()),
        };
        let linkable = options.module.then(|| parse_relocatable(toolchain, source, options)).transpose()?;
        let exports = linkable.map(|(linkable, _)| Exports::new(&unit, &linkable));
        let mut draft = self.draft(unit, host_side, exports.as_ref(), &[]);
        draft.carried = packed.map(|packed| linking::pack(packed, self.part, options));
        draft.problems.extend(problems);
        draft.settle(self.keep_going)
    }

    /// Where the parse stopped at a part of CUDA that we lack, finds all else that stands in the way.
    fn after_errors(self, mut problems: Vec<Diagnostic>) -> Result<Draft, Vec<Diagnostic>> {
        let lacks_a_part = problems.iter().any(|it| it.code == Code::MissingPart);
        if !lacks_a_part && !self.keep_going || problems.iter().any(|it| it.code == Code::ParserFailed) {
            return Err(problems);
        }
        let saved = salvage(self.toolchain, self.source, self.options);
        problems.extend(saved.problems.into_iter().filter(|it| it.code == Code::MissingPart));
        if !self.keep_going {
            problems.extend(saved.unit.iter().flat_map(|unit| clport_lower::obstacles(&unit.program, &unit.source)));
            problems.sort();
            let mut seen = HashSet::new();
            problems.retain(|it| it.code != Code::MissingPart || seen.insert(it.message.clone()));
            return Err(problems);
        }
        let mut draft = match saved.unit {
            Some(unit) => self.draft(unit, None, None, &saved.places),
            None => return Err(problems),
        };
        for kernel in &mut draft.kernels {
            let is_within = |at: &Location| at.file == kernel.file && kernel.lines.contains(&at.line);
            kernel
                .diagnostics
                .extend(problems.iter().filter(|it| it.location.as_ref().is_some_and(is_within)).cloned());
        }
        draft.problems.extend(problems);
        draft.settle(true)
    }

    /// The source as it is, with marks, for a translation that keeps going.
    pub fn untranslated(self, problems: Vec<Diagnostic>) -> Result<Draft, Vec<Diagnostic>> {
        let Ok(bytes) = std::fs::read(self.source) else { return Err(problems) };
        let origin = decode(self.source.as_os_str().as_encoded_bytes());
        let start = || Some(clport_tree::locate(self.source.into(), &bytes, 0..0));
        let problems =
            problems.into_iter().map(|it| Diagnostic { location: it.location.or_else(start), ..it }).collect();
        Draft { host: vec![clport_host::Draft::unread(&origin, bytes, self.purpose)], problems, ..Draft::default() }
            .settle(true)
    }

    /// `flaws` are the places of the parser's errors.
    pub fn draft(self, unit: Unit, host_side: Option<Unit>, exports: Option<&Exports>, flaws: &[Location]) -> Draft {
        let Unit { source, mut program, host, keys, outline } = unit;
        let view =
            View { source: &source, host: &host, is_relocatable: keys.is_some(), offsets: &self.options.offsets };
        let mut views = vec![view];
        views.extend(host_side.as_ref().map(|it| View { source: &it.source, host: &it.host, ..view }));
        clport_host::name_for_tables(&mut program, &host);
        clport_lower::add_offsets(&mut program, |token| view.has_offset(token));
        let mut draft = Draft { has_main: views.iter().any(|view| view.host.has_main), ..Draft::default() };
        draft.outline = outline.map(|device| match host_side.as_ref().and_then(|it| it.outline.clone()) {
            Some(host) => Outline { device_records: device.device_records, ..host },
            None => device,
        });
        let managed = host.managed.first().map(|it| Some(source.locate(*it)));
        draft.runtime_needs.extend(managed.map(|at| (at, "a variable is `__managed__`".into())));
        let reference = host.kernels.iter().find(|it| it.parameters.iter().any(|it| it.is_reference(&source)));
        draft
            .runtime_needs
            .extend(reference.map(|it| (Some(source.locate(it.body)), "a kernel takes a reference".into())));
        let rewritten = if keys.is_some() {
            draft.runtime_needs.push((None, "device code is linked across files".into()));
            let spans = program.functions.iter().map(|it| it.span).chain(program.records.iter().map(|it| it.span));
            draft.baked = clport_print::baked_by_linking(&source, &spans.flatten().collect::<Vec<_>>());
            draft.table = clport_host::offer(self.part, &program, &views[0]);
            let offered = program.globals.iter().filter(|it| clport_host::offered(it, &host));
            clport_host::rewrite(&views, offered.map(|it| it.name.text.clone()).collect(), self.purpose)
        } else {
            let outcome = lenient::lower(program, &source, flaws, self.keep_going);
            let is_used = |it: &&clport_lower::Lowered| {
                !it.kernels.is_empty() || !it.buffers.is_empty() || !host.variables.is_empty()
            };
            let lowered = outcome.lowered.as_ref().filter(is_used);
            let printed = lowered.map(|it| clport_print::print(it, &source, self.options.unfused));
            let (architecture, fast_math) = (self.options.cuda_arch(), self.options.fast_math);
            let table = lowered.zip(printed.as_ref());
            let table = table.map(|(lowered, printed)| Table { lowered, printed, architecture, fast_math, parts: &[] });
            let mut rewritten =
                clport_host::rewrite(&views, table.iter().flat_map(Table::variables).collect(), self.purpose);
            let is_named = |it: &Global| {
                host.variables.iter().any(|variable| variable.name == it.name.text)
                    && rewritten.kept.contains(&it.name.text)
            };
            draft.module = exports.map(|it| it.description(table.as_ref()));
            draft.runtime_needs.extend(self.options.module.then(|| (None, "the build makes a module".into())));
            if let Some(table) = table {
                draft.table = table.text(is_named);
                rewritten.problems.extend(table.twins(&source));
            }
            draft.take(outcome, printed, &source);
            rewritten
        };
        draft.host = rewritten.drafts;
        if draft.outline.is_some() {
            draft.host_words = rewritten.kept.into_iter().filter(|it| lex::is_word(it)).collect();
        }
        draft.problems.extend(rewritten.problems);
        if self.purpose == Purpose::Port {
            draft.settings = clport_print::settings(&source);
            for other in views[1..].iter().map(|it| clport_print::settings(it.source)) {
                draft.settings.retain(|name, value| other.get(name) == Some(value));
            }
            draft.redefined = views.iter().flat_map(|it| clport_print::redefined(it.source)).collect();
            draft.system_headers = views.iter().flat_map(|it| it.source.system_headers.clone()).collect();
        }
        draft
    }
}

impl Draft {
    /// Takes in the device's side.
    pub fn take(&mut self, outcome: Outcome, printed: Option<OpenClProgram>, source: &Source) {
        self.kernels = summary::kernels(&outcome, printed.as_ref(), source);
        self.runtime_needs.extend(outcome.lowered.iter().flat_map(|it| summary::runtime_needs(it, source)));
        self.problems.extend(outcome.problems);
        self.warnings = outcome.lowered.map(|it| it.warnings).unwrap_or_default();
        let Some(printed) = printed else { return };
        self.baked = printed.baked;
        for (at, file) in printed.files.iter().enumerate() {
            let origin = to_path(&source.files[file.origin].path);
            let role = if at == 0 { Role::Kernels } else { Role::KernelHeader };
            let path = origin.with_file_name(to_path(&file.name));
            self.kernel_files.push(File { path, origin, role, bytes: lex::without_false_splices(encode(&file.text)) });
        }
    }

    /// Fails on its problems, or marks them in the host files.
    pub fn settle(mut self, keep_going: bool) -> Result<Self, Vec<Diagnostic>> {
        self.problems.sort();
        self.problems.dedup();
        if !self.problems.is_empty() && !keep_going {
            return Err(self.problems);
        }
        let errors = self.problems.iter().map(|it| {
            let place = it.location.as_ref().map(|at| (at.file.clone(), at.line));
            (place, format!("clport {}: {}", it.code.entry().id, it.message))
        });
        let left = self.kernels.iter().filter(|it| it.opencl_name.is_none());
        let left = left.map(|it| {
            (Some((it.file.clone(), it.body_line)), format!("clport: the kernel `{}` is not translated", it.name))
        });
        for (place, message) in errors.chain(left).collect::<Vec<_>>() {
            let found = place
                .and_then(|(file, line)| Some((self.host.iter().position(|it| to_path(&it.origin) == file)?, line)));
            let (at, line) = found.unwrap_or((0, 1));
            self.host[at].mark(line, decode(message.as_bytes()));
        }
        Ok(self)
    }
}
