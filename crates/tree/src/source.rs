//! The user's files, and the tokens that the preprocessor made of them.
//!
//! Source text is held one byte a `char`, as Latin-1 would decode it. Files in any encoding thus keep their bytes.

use clport_diagnostics::Location;
use serde::Deserialize;
use std::ops::Range;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

/// The first and the last token of a node, as positions in [`Source::tokens`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
pub struct Span(pub u32, pub u32);

impl Span {
    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize + 1
    }

    pub fn contains(self, token: u32) -> bool {
        self.0 <= token && token <= self.1
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Token {
    pub text: String,
    pub file: usize,
    /// The bytes of the token, or of the outermost macro invocation that made it.
    pub start: usize,
    pub end: usize,
    pub from_macro: bool,
    /// Where it is spelled, if that is within `start..end`.
    pub spelled: Option<usize>,
}

/// An `#include` of one of the user's files.
#[derive(Clone, Debug, Deserialize)]
pub struct Include {
    /// The bytes of the name, with its quotes.
    pub start: usize,
    pub end: usize,
    pub path: String,
    /// The reading that it began, unless a guard stopped it.
    pub file: Option<usize>,
}

/// One reading of a user's file. A file that is included twice has two. The first is the source file itself.
#[derive(Clone, Debug, Deserialize)]
pub struct File {
    pub path: String,
    /// The bytes that conditionals left out, from the directive that starts to the one that ends them.
    pub skipped: Vec<(usize, usize)>,
    pub includes: Vec<Include>,
    /// Whether `-include` read it.
    pub forced: bool,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// A macro that the user's files use or test and do not define.
#[derive(Clone, Debug, Deserialize)]
pub struct OuterMacro {
    /// What would follow `#define`.
    pub definition: String,
    pub from_command_line: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Source {
    pub files: Vec<File>,
    pub tokens: Vec<Token>,
    pub macros: Vec<OuterMacro>,
    /// The paths of the other files that were read.
    pub system_headers: Vec<String>,
    /// Whether it joins several source files, each read with macros of its own. They are then `forced` readings.
    #[serde(skip)]
    pub is_linked: bool,
}

pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub fn encode(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

/// Source text as people should see it in a message.
pub fn readable(text: &str) -> String {
    String::from_utf8_lossy(&encode(text)).into_owned()
}

pub fn to_path(text: &str) -> PathBuf {
    std::ffi::OsString::from_vec(encode(text)).into()
}

/// The place of `range` in a file's bytes, cut to its first line.
pub fn locate(file: PathBuf, bytes: &[u8], range: Range<usize>) -> Location {
    let at = range.start.min(bytes.len());
    let first = bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let last = bytes[at..].iter().position(|&byte| matches!(byte, b'\r' | b'\n')).map_or(bytes.len(), |end| at + end);
    let part = |range: Range<usize>| String::from_utf8_lossy(&bytes[range]).into_owned();
    let end = range.end.clamp(at, last);
    let (before, marked) = (part(first..at), part(at..end));
    Location {
        file,
        line: bytes[..at].iter().filter(|&&byte| byte == b'\n').count() as u32 + 1,
        underline: (before.len(), before.len() + marked.len()),
        text: before + &marked + &part(end..last),
    }
}

impl File {
    pub fn text(&self, range: Range<usize>) -> String {
        decode(&self.bytes[range])
    }

    pub fn is_skipped(&self, offset: usize) -> bool {
        self.skipped.iter().any(|&(start, end)| start < offset && offset < end)
    }
}

impl Source {
    pub fn token(&self, index: u32) -> &Token {
        &self.tokens[index as usize]
    }

    pub fn locate(&self, span: Span) -> Location {
        let (first, last) = (self.token(span.0), self.token(span.1));
        let file = &self.files[first.file];
        let start = first.spelled.unwrap_or(first.start);
        let end = last.spelled.map_or(last.end, |at| at + last.text.chars().count());
        locate(to_path(&file.path), &file.bytes, start..end)
    }

    /// Whether two tokens come from one macro invocation.
    pub fn same_invocation(&self, a: usize, b: usize) -> bool {
        let pair = self.tokens.get(a).zip(self.tokens.get(b));
        pair.is_some_and(|(a, b)| a.from_macro && (a.file, a.start) == (b.file, b.start))
    }

    /// The tokens of the macro invocation that made this one, or itself alone.
    pub fn invocation(&self, index: usize) -> Range<usize> {
        let before = (0..index).rev().take_while(|&other| self.same_invocation(index, other)).count();
        let after = (index + 1..).take_while(|&other| self.same_invocation(index, other)).count();
        index - before..index + after + 1
    }
}
