//! The text that was parsed, and the way back from it to the user's file. For C it is the preprocessor's output.

use crate::ir::Place;
use clport_diagnostics::{Code, Diagnostic, Location};
use clport_tree::lex::{self, Lexeme};
use std::path::{Path, PathBuf};

pub struct Line {
    pub start: usize,
    pub file: PathBuf,
    pub number: u32,
    pub is_system: bool,
}

pub struct Listing {
    /// With `_` for each byte that is not ASCII.
    pub text: String,
    pub lines: Vec<Line>,
    pub path: PathBuf,
    pub original: Vec<u8>,
    is_preprocessed: bool,
}

fn ascii(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '_' }).collect()
}

impl Listing {
    /// `preprocessed` has line marks, which name the file itself as `<stdin>`.
    pub fn new(path: &Path, original: &[u8], preprocessed: Option<&[u8]>) -> Self {
        let bytes = preprocessed.unwrap_or(original);
        let (mut lines, mut start) = (Vec::new(), 0);
        let (mut file, mut number, mut is_system) = (path.to_owned(), 1, false);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            lines.push(Line { start, file: file.clone(), number, is_system });
            start += line.len();
            number += 1;
            let line = String::from_utf8_lossy(line);
            let mark = line.strip_prefix("# ").filter(|_| preprocessed.is_some()).and_then(|it| it.split_once(" \""));
            if let Some((Ok(next), Some((name, flags)))) =
                mark.map(|(next, rest)| (next.parse(), rest.rsplit_once('"')))
            {
                let named = if name == "<stdin>" { path.to_owned() } else { name.into() };
                // A system header's macro is flagged so even where the user's file expands it.
                is_system = if named == file { is_system } else { flags.contains('3') };
                (file, number) = (named, next);
            }
        }
        let is_preprocessed = preprocessed.is_some();
        Self { text: ascii(bytes), lines, path: path.into(), original: original.into(), is_preprocessed }
    }

    pub fn line_at(&self, offset: usize) -> &Line {
        &self.lines[self.lines.partition_point(|it| it.start <= offset).saturating_sub(1)]
    }

    /// The first and last line, if it is in the file itself.
    pub fn lines_of(&self, at: Place) -> Option<(u32, u32)> {
        let end = at.0 + self.text[at.0..at.1].trim_end().len().saturating_sub(1);
        Some(self.line_at(at.0)).filter(|it| it.file == self.path).map(|it| (it.number, self.line_at(end).number))
    }

    /// On one line, without the preprocessor's marks.
    pub fn quote(&self, at: Place) -> String {
        let lines = self.text[at.0..at.1].lines().filter(|it| !it.starts_with('#'));
        Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ")
    }

    fn start_of_line(&self, number: u32) -> usize {
        self.original
            .split_inclusive(|&byte| byte == b'\n')
            .take((number as usize).saturating_sub(1))
            .map(<[u8]>::len)
            .sum()
    }

    pub fn locate(&self, at: Place) -> Location {
        if !self.is_preprocessed {
            return clport_tree::locate(self.path.clone(), &self.original, at.0..at.1);
        }
        let line = self.line_at(at.0);
        let (bytes, start) = if line.file == self.path {
            (&self.original[..], self.start_of_line(line.number))
        } else {
            (self.text.as_bytes(), line.start)
        };
        let whole = clport_tree::locate(line.file.clone(), bytes, start..bytes.len());
        let (wanted, text) = (self.quote(at), &whole.text);
        let underline =
            text.find(&wanted).map_or((text.len() - text.trim_start().len(), text.len()), |it| (it, it + wanted.len()));
        Location { line: line.number, underline, ..whole }
    }

    pub fn problem(&self, code: Code, message: impl Into<String>, at: Place) -> Diagnostic {
        Diagnostic::new(code, message, Some(self.locate(at)))
    }

    /// The bytes of the original's directive that the text has at this offset, with its continued lines.
    pub fn original_directive(&self, offset: usize) -> Option<Place> {
        let number = self.line_at(offset).number;
        let line = self.start_of_line(number)..self.start_of_line(number + 1);
        let lexemes = lex::lex(&self.original);
        let hash = lexemes.iter().find(|it| it.is_token() && line.contains(&it.start))?.directive?;
        Some(Place(hash, lexemes.iter().rfind(|it| it.directive == Some(hash) && it.is_token())?.end))
    }

    /// Where the token at this offset stands in the original, unless a macro on its line comes before it or made it.
    pub fn original_offset(&self, offset: usize) -> Option<usize> {
        if !self.is_preprocessed {
            return Some(offset);
        }
        let line = Some(self.line_at(offset)).filter(|it| it.file == self.path)?;
        let start = self
            .lines
            .iter()
            .find(|it| it.file == line.file && it.number == line.number && !self.text[it.start..].starts_with('#'))?
            .start;
        let tokens = |bytes| lex::lex(bytes).into_iter().filter(|it: &Lexeme| it.is_token() && it.directive.is_none());
        let rest = &self.text.as_bytes()
            [start.min(offset)..self.text[offset..].find('\n').map_or(self.text.len(), |it| offset + it)];
        let from = self.start_of_line(line.number);
        let pairs = tokens(rest).zip(tokens(&self.original).skip_while(|it| it.start < from));
        let mut alike = pairs.take_while(|(ours, theirs)| rest[ours.range()] == self.original[theirs.range()]);
        alike.find(|(ours, _)| start + ours.start == offset).map(|it| it.1.start)
    }
}
