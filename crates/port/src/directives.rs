//! Finds the preprocessor directives in C-like text of any encoding, without evaluating any of them.

use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

#[derive(Clone, Debug)]
pub struct Directive<'a> {
    /// `include`, `ifdef` and so on.
    pub keyword: &'a [u8],
    /// What follows the keyword on its line, trimmed.
    pub operand: &'a [u8],
    /// Where the operand starts in the text.
    pub operand_at: usize,
    /// Its first line, without the line feed.
    pub span: Range<usize>,
    /// Counted from 1.
    pub line: usize,
    /// Whether a backslash or an open comment carries it on to the next line.
    pub continues: bool,
}

#[derive(Clone, Debug)]
pub struct Include<'a> {
    pub name: &'a Path,
    /// `"name"`, and not `<name>`.
    pub is_quoted: bool,
    /// Where the name lies in the text.
    pub span: Range<usize>,
}

impl<'a> Directive<'a> {
    /// The file that it includes, unless a macro names that.
    pub fn include(&self) -> Option<Include<'a>> {
        let closer = match (self.keyword, self.operand.first()?) {
            (b"include", b'"') => b'"',
            (b"include", b'<') => b'>',
            _ => return None,
        };
        let length = self.operand[1..].iter().position(|&byte| byte == closer)?;
        Some(Include {
            name: Path::new(OsStr::from_bytes(&self.operand[1..=length])),
            is_quoted: closer == b'"',
            span: self.operand_at + 1..self.operand_at + 1 + length,
        })
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The identifier that the text starts with.
pub fn first_word(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|&&byte| is_word_byte(byte)).count()]
}

/// The text without a UTF-8 byte-order mark, which compilers take only at the very start of a file.
pub fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text)
}

pub fn includes(text: &[u8]) -> impl DoubleEndedIterator<Item = Include<'_>> {
    directives(text).into_iter().filter_map(|directive| directive.include())
}

pub fn directives(text: &[u8]) -> Vec<Directive<'_>> {
    let mut found = Vec::new();
    let mut start = text.len() - without_mark(text).len();
    let mut in_comment = false;
    for (index, line) in without_mark(text).split(|&byte| byte == b'\n').enumerate() {
        let end = start + line.len();
        let after_hash = line.trim_ascii_start().strip_prefix(b"#").filter(|_| !in_comment);
        in_comment = ends_in_comment(line, in_comment);
        if let Some(after_hash) = after_hash.map(<[u8]>::trim_ascii_start) {
            let keyword = first_word(after_hash);
            let operand = after_hash[keyword.len()..].trim_ascii_start();
            found.push(Directive {
                keyword,
                operand: operand.trim_ascii_end(),
                operand_at: end - operand.len(),
                span: start..end,
                line: index + 1,
                continues: in_comment || line.trim_ascii_end().ends_with(b"\\"),
            });
        }
        start = end + 1;
    }
    found
}

/// Whether a block comment is open at the end of a line.
fn ends_in_comment(mut line: &[u8], mut in_comment: bool) -> bool {
    let mut quote = None;
    loop {
        line = match (line, in_comment, quote) {
            ([], ..) | ([b'/', b'/', ..], false, None) => return in_comment,
            ([b'*', b'/', rest @ ..], true, _) | ([b'/', b'*', rest @ ..], false, None) => {
                in_comment = !in_comment;
                rest
            }
            ([b'\\', _, rest @ ..], false, Some(_)) => rest,
            ([mark @ (b'"' | b'\''), rest @ ..], false, _) if quote.is_none_or(|open| open == *mark) => {
                quote = quote.xor(Some(*mark));
                rest
            }
            ([_, rest @ ..], ..) => rest,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn includes_in_comments_are_passed_over() {
        let text = b"\xEF\xBB\xBF#include \"a.h\"\r\n/*\n#include \"no.h\"\n*/\n// /*\nputs(\"/*\");\n # include <b.h> // \xE9";
        let found: Vec<_> = includes(text).map(|include| (&text[include.span], include.is_quoted)).collect();
        assert_eq!(found, [(&b"a.h"[..], true), (b"b.h", false)]);
    }
}
