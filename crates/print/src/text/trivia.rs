//! Decides what becomes of the text between tokens: comments, conditionals and definitions.
//!
//! A conditional is kept if it must come out the same way in OpenCL, which it does if it tests only the user's own
//! macros. An arm that was left out was never translated, so it gets an `#error`. Any other conditional is resolved.

use super::baked::Evidence;
use super::fold::Folder;
use super::readings::{Directive, Origin, Readings};
use crate::reserved;
use clport_tree::Source;
use clport_tree::lex::{self, Kind};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub const UNTRANSLATED: &str =
    "#error \"This arm was not translated: translate again with the -D flags that select it, or with --variant\"";

/// What the output has so far.
pub struct Context<'a> {
    pub source: &'a Source,
    pub readings: &'a Readings,
    pub folder: Folder<'a>,
    pub defined: HashMap<String, usize>,
    /// The names of the macros that the output uses.
    pub needed: HashSet<String>,
    /// The comments and directives that have been written, by reading and offset.
    pub written: HashSet<(usize, usize)>,
    /// The last definition that the output has given each name.
    pub texts: HashMap<String, String>,
    pub evidence: Evidence,
}

fn is_cuda_word(word: &str) -> bool {
    word.starts_with("__") || matches!(word, "threadIdx" | "blockIdx" | "blockDim" | "gridDim" | "long")
}

impl Context<'_> {
    /// The macros that a conditional depends on, if it can be kept.
    pub fn tested(&self, file: usize, group: &[usize]) -> Option<Vec<String>> {
        let directives = &self.readings.files[file].directives;
        let words = group.iter().flat_map(|&at| directives[at].words.iter().skip(1));
        let mut waiting: Vec<&String> = words.collect();
        let mut names: Vec<String> = Vec::new();
        while let Some(word) = waiting.pop() {
            if !lex::is_word(word) || word == "defined" || names.contains(word) {
                continue;
            }
            let is_own = |id: usize| self.readings.macros[id].origin != Origin::System;
            let is_plain =
                |id: usize| is_own(id) && self.folder.is_keepable(id) && self.folder.edited_text(id).is_none();
            let is_foreign = word.starts_with('_') && self.readings.definitions(word).next().is_none();
            if is_foreign || reserved::is_taken_at_file_scope(word) || !self.readings.definitions(word).all(is_plain) {
                return None;
            }
            for it in self.readings.definitions(word).map(|id| &self.readings.macros[id]) {
                let is_parameter = |word: &&String| it.parameters.iter().flatten().any(|it| it == *word);
                waiting.extend(it.body.iter().map(|part| &part.0).filter(|word| !is_parameter(word)));
            }
            names.push(word.clone());
        }
        // In a linked program, the macros of one file are still there when the next is read.
        (!group.is_empty() && !self.source.is_linked).then_some(names)
    }

    /// The bytes of the arm that a conditional's directive starts, if that arm was left out.
    pub fn skipped_arm(&self, file: usize, at: usize) -> Option<Range<usize>> {
        let directives = &self.readings.files[file].directives;
        let next = directives[at].group.iter().find(|&&member| member > at)?;
        let arm = directives[at].bytes.end..directives[*next].bytes.start;
        self.source.files[file].is_skipped(arm.start).then_some(arm)
    }

    /// Whether text that was left out would be right in OpenCL as it stands: it only gives macros plain values.
    pub fn is_harmless(&self, file: usize, arm: Range<usize>) -> bool {
        let reading = &self.readings.files[file];
        let is_plain = |it: &Directive| match it.word(0) {
            "define" => {
                let is_unchanged = |id: usize| self.folder.is_keepable(id) && self.folder.edited_text(id).is_none();
                self.readings.definitions(it.word(1)).all(is_unchanged)
                    && !it.words.iter().any(|word| is_cuda_word(word) || word == "...")
            }
            other => other != "include",
        };
        let lexemes = reading.within(arm).iter().filter(|it| it.is_token());
        lexemes
            .map(|it| it.directive.and_then(|at| reading.directive_at(at)))
            .all(|at| at.is_some_and(|at| is_plain(&reading.directives[at])))
    }

    /// Takes note of a `#define` or `#undef`, and gives its text if the output can have it.
    pub fn definition(&mut self, file: usize, directive: &Directive) -> Option<String> {
        let name = directive.word(1);
        let raw = self.source.files[file].text(directive.bytes.clone());
        let is_system = |id: usize| self.readings.macros[id].origin == Origin::System;
        self.defined.remove(name);
        let Some(id) = directive.definition else {
            let is_ours = |id: usize| !is_system(id) && self.folder.is_keepable(id);
            return (self.readings.definitions(name).any(is_ours) && !reserved::is_taken_at_file_scope(name))
                .then_some(raw);
        };
        // A use that follows must not meet an earlier definition that the output did keep.
        if !self.folder.is_keepable(id) {
            return None;
        }
        self.defined.insert(name.into(), id);
        let text = self.folder.edited_text(id).cloned().unwrap_or(raw);
        let is_redefined = self.texts.insert(name.into(), text.clone()).is_some_and(|earlier| earlier != text);
        Some(if reserved::is_taken_at_file_scope(name) || is_redefined && self.source.is_linked {
            format!("#undef {name}\n{text}")
        } else {
            text
        })
    }

    /// The text between two tokens of an item that spans `whole`.
    pub fn trivia(&mut self, file: usize, bytes: Range<usize>, whole: &Range<usize>, has_comments: bool) -> String {
        let (reading, source) = (&self.readings.files[file], &self.source.files[file]);
        let (mut text, mut resume) = (String::new(), 0);
        for lexeme in reading.within(bytes).iter() {
            if lexeme.start < resume {
                continue;
            }
            let Some(at) = lexeme.directive.and_then(|offset| reading.directive_at(offset)) else {
                let is_splice = lexeme.kind == Kind::Space && source.bytes[lexeme.start] == b'\\';
                if is_splice {
                    text.push('\n');
                } else if !lexeme.is_token() && (has_comments || lexeme.kind != Kind::Comment) {
                    text += &source.text(lexeme.range());
                }
                continue;
            };
            let directive = &reading.directives[at];
            let arm = self.skipped_arm(file, at);
            resume = arm.as_ref().map_or(directive.bytes.end, |arm| arm.end);
            let is_inside =
                directive.group.iter().all(|&member| whole.contains(&reading.directives[member].bytes.start));
            let kept = match directive.word(0) {
                "define" | "undef" => {
                    self.written.insert((file, directive.bytes.start));
                    self.definition(file, directive)
                }
                _ => self.tested(file, &directive.group).filter(|_| is_inside).map(|names| {
                    self.needed.extend(names);
                    self.evidence.conditionals.insert((file, directive.group[0]));
                    let raw = source.text(directive.bytes.clone());
                    match arm.clone() {
                        Some(arm) if self.is_harmless(file, arm.clone()) => {
                            raw + source.text(arm).trim_end_matches([' ', '\t'])
                        }
                        Some(arm) => format!("{raw}\n{UNTRANSLATED}{}", source.text(arm).trim_end_matches([' ', '\t'])),
                        None => raw,
                    }
                }),
            };
            match kept {
                Some(kept) => text += &kept,
                None => {
                    // The directive's line goes with it.
                    text.truncate(text.trim_end_matches([' ', '\t']).len());
                    if arm.is_none() {
                        resume = reading.within(resume..resume + 1).first().map_or(resume, |newline| newline.end);
                    }
                }
            }
        }
        text
    }

    /// The comments before an offset that are not yet written: all since the last token, or only those that touch it.
    pub fn comments_before(&mut self, file: usize, offset: usize, only_touching: bool) -> String {
        let lexemes = self.readings.files[file].within(0..offset);
        let start = lexemes
            .iter()
            .rposition(|it| it.is_token() || it.directive.is_some())
            .map_or(0, |last| last + lexemes[last..].iter().take_while(|it| it.kind != Kind::Newline).count());
        let mut run = &lexemes[start..];
        let is_written = |it: &lex::Lexeme| self.written.contains(&(file, it.start));
        run = &run[run.iter().rposition(is_written).map_or(0, |last| last + 1)..];
        if only_touching {
            let marks: Vec<usize> = (0..run.len()).filter(|&at| run[at].kind != Kind::Space).collect();
            let blank = marks.windows(2).rfind(|pair| pair.iter().all(|&at| run[at].kind == Kind::Newline));
            run = &run[blank.map_or(0, |pair| pair[1])..];
        }
        let Some(first) = run.iter().position(|it| it.kind == Kind::Comment) else { return String::new() };
        self.written.extend(run.iter().filter(|it| it.kind == Kind::Comment).map(|it| (file, it.start)));
        self.source.files[file].text(run[first].start..offset)
    }

    /// The comment that ends the line at an offset.
    pub fn comment_after(&self, file: usize, offset: usize) -> String {
        let rest = self.readings.files[file].within(offset..usize::MAX);
        let line = &rest[..rest.iter().position(|it| it.kind == Kind::Newline).unwrap_or(rest.len())];
        let last = line.iter().rfind(|it| it.kind == Kind::Comment).filter(|_| line.iter().all(|it| !it.is_token()));
        last.map_or(String::new(), |last| self.source.files[file].text(offset..last.end))
    }
}
