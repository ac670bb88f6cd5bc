//! Moves marked C and Java loops to the GPU. A loop becomes CUDA kernels, which go the way of `clport kernels`, and a
//! host function that copies what they touch.
//!
//! ```text
//! c, java ─▶ ir ─▶ marks ─▶ analysis ─▶ residency ─▶ emit
//! ```

mod analysis;
mod by_hand;
mod c;
pub mod config;
mod emit;
mod hexadecimal;
mod ir;
mod java;
mod listing;
mod marks;
mod residency;
pub mod settings;
mod summary;

use clport_diagnostics::{Code, Diagnostic};
use emit::{Block, Work};
pub use ir::Language;
use ir::{Form, Program};
use listing::Listing;
pub use marks::{ByLines, parse_lines};
use marks::{Mark, Written};
use settings::{BackEnd, Settings};
use std::collections::BTreeMap;
use std::path::Path;

/// A source file that has been read.
pub struct Parsed {
    program: Program,
    written: Vec<Written>,
}

/// Kernels for which `clport kernels` is to write a header or a class.
#[derive(Clone, PartialEq)]
pub struct Module {
    /// That of the header without its ending, or of the class.
    pub name: String,
    /// One of the generated files, or with a `skeleton` a path from the source's folder.
    pub source: String,
    pub fuses: bool,
    /// For hand-written kernels.
    pub skeleton: Option<String>,
}

pub struct Offloaded {
    /// The source file, with a call at each mark.
    pub program: Vec<u8>,
    /// By their names.
    pub files: Vec<(String, String)>,
    pub modules: Vec<Module>,
    pub package: Option<String>,
    pub back_ends: Vec<BackEnd>,
    /// For each block, its place and what it does.
    pub summaries: Vec<(String, String)>,
    pub warnings: Vec<Diagnostic>,
}

/// What an editor shows of a loop.
pub struct Verdict {
    pub line: u32,
    pub is_marked: bool,
    pub result: Result<String, Vec<Diagnostic>>,
}

/// A quick look, which may say yes in error.
pub fn may_have_marks(text: &[u8]) -> bool {
    text.split(|it| *it == b'\n').map(String::from_utf8_lossy).any(|line| {
        let rest = line.split_once("pragma").or(line.split_once("//")).map_or("", |it| it.1);
        let mut words = rest.split_whitespace();
        words.next() == Some("clport")
            && (line.contains("pragma") || words.next().is_some_and(|it| strsim::levenshtein(it, "offload") <= 2))
    })
}

fn identifier(text: &str) -> String {
    let word = String::from_iter(text.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }));
    if word.starts_with(|it: char| it.is_ascii_alphabetic()) { word } else { format!("p{word}") }
}

impl Parsed {
    /// C needs the preprocessor's output, for the text on its standard input. Without that the file is Java.
    pub fn read(path: &Path, text: &[u8], preprocessed: Option<&[u8]>) -> Result<Self, Vec<Diagnostic>> {
        let listing = Listing::new(path, text, preprocessed);
        let (program, written) = if preprocessed.is_some() { c::read(listing) } else { java::read(listing) }?;
        Ok(Self { program, written })
    }

    fn work(&mut self, mark: &Mark) -> Result<Work, Vec<Diagnostic>> {
        if mark.settings.launches.is_empty() {
            return analysis::plan(&mut self.program, mark).map(|it| Work::Loop(Box::new(it)));
        }
        by_hand::read(&self.program, mark)
            .map(Work::Kernels)
            .map_err(|it| vec![self.program.listing.problem(Code::Setting, it, mark.stmt.at)])
    }

    fn blocks(&mut self, by_lines: &[ByLines], stem: &str) -> Result<Vec<Block>, Vec<Diagnostic>> {
        let (marks, mut problems) = marks::resolve(&self.program, &self.written, by_lines);
        let mut blocks: Vec<Block> = Vec::new();
        for mark in marks {
            let Ok(work) = self.work(&mark).map_err(|found| problems.extend(found)) else { continue };
            let line = self.program.listing.line_at(mark.stmt.at.0).number;
            let mut name = mark.settings.name.clone().unwrap_or_else(|| format!("loop_{line}"));
            while blocks.iter().any(|it| it.name == name) {
                name += "_next";
            }
            let part = match &work {
                Work::Kernels(it) => {
                    identifier(&Path::new(&it.source).file_name().unwrap_or_default().to_string_lossy())
                }
                Work::Loop(_) => (if mark.settings.fuses { "fused_kernels" } else { "kernels" }).into(),
            };
            let module = match self.program.language {
                Language::C => format!("{stem}_{part}"),
                Language::Java => part
                    .split('_')
                    .filter(|it| !it.is_empty())
                    .fold(stem.into(), |all: String, it| all + &it[..1].to_uppercase() + &it[1..]),
            };
            blocks.push(Block {
                mark,
                name,
                place: format!("{}:{line}", emit::file_name(&self.program)),
                module,
                keeps: false,
                work,
            });
        }
        if problems.is_empty() { Ok(blocks) } else { Err(problems) }
    }

    pub fn offload(&mut self, by_lines: &[ByLines]) -> Result<Offloaded, Vec<Diagnostic>> {
        let stem = identifier(&self.program.listing.path.file_stem().unwrap_or_default().to_string_lossy());
        let mut blocks = self.blocks(by_lines, &stem)?;
        let program = &self.program;
        let residency = residency::find(program, &Vec::from_iter(blocks.iter().map(|it| it.mark.clone())));
        blocks.iter_mut().for_each(|it| it.keeps = residency.keeping.contains(&it.mark.stmt.at.0));
        let names = emit::names::Names::new(program, &Vec::from_iter(blocks.iter().filter_map(Block::plan)));
        let code = emit::code::Code { program, names: &names };
        let (files, text) = if blocks.is_empty() {
            (Vec::new(), program.listing.original.clone())
        } else {
            emit::files(code, &blocks, &residency.insertions, &stem)
        };

        let module = |block: &Block| {
            let sharing = blocks.iter().filter(|it| it.module == block.module);
            let by_hand =
                Vec::from_iter(sharing.filter_map(|it| if let Work::Kernels(it) = &it.work { Some(it) } else { None }));
            let source = by_hand.first().map_or(format!("{}.cu", block.module), |it| it.source.clone());
            let skeleton = (!by_hand.is_empty()).then(|| by_hand::skeleton(code, &by_hand));
            (
                block.module.clone(),
                Module { name: block.module.clone(), source, fuses: block.mark.settings.fuses, skeleton },
            )
        };
        Ok(Offloaded {
            program: text,
            files,
            modules: BTreeMap::from_iter(blocks.iter().map(module)).into_values().collect(),
            package: program.package.clone(),
            back_ends: blocks.iter().filter_map(|it| it.mark.settings.back_end).collect(),
            summaries: blocks.iter().map(|it| (it.place.clone(), summary::of(program, &it.work, it.keeps))).collect(),
            warnings: blocks.iter().filter_map(Block::plan).flat_map(|it| it.warnings.clone()).collect(),
        })
    }

    /// For the outermost loop that starts on this line.
    pub fn judge(&mut self, line: u32, by_lines: &[ByLines]) -> Option<Verdict> {
        let is_wanted = |stmt: &ir::Stmt| {
            matches!(stmt.form, Form::Loop(_)) && self.program.listing.lines_of(stmt.at).is_some_and(|it| it.0 == line)
        };
        let (function, stmt) = marks::statements(&self.program).into_iter().find(|it| is_wanted(it.1))?;
        let (marks, _) = marks::resolve(&self.program, &self.written, by_lines);
        let is_marked = marks.iter().any(|it| it.stmt.at.0 < stmt.at.1 && stmt.at.0 < it.stmt.at.1);
        let own = marks.into_iter().find(|it| it.stmt.at == stmt.at);
        let mark = own.unwrap_or_else(|| Mark {
            function,
            stmt: stmt.clone(),
            settings: Settings::default(),
            original: stmt.at,
        });
        Some(Verdict { line, is_marked, result: self.work(&mark).map(|it| summary::of(&self.program, &it, false)) })
    }
}
