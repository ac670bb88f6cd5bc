//! Splits C++ text into lexemes without preprocessing it. Every byte belongs to exactly one lexeme.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Blanks, and a backslash with the line break that it hides.
    Space,
    Newline,
    Comment,
    Word,
    Number,
    Quoted,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    /// The offset of the `#` of the directive that it is in.
    pub directive: Option<usize>,
}

impl Lexeme {
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    pub fn is_token(&self) -> bool {
        !matches!(self.kind, Kind::Space | Kind::Newline | Kind::Comment)
    }
}

const MARKS: &str = "<<< >>> <<= >>= ... ->* ## :: -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= .*";

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

pub fn is_word(text: &str) -> bool {
    text.bytes().all(is_word_byte) && text.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}

/// The identifiers in a piece of code.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let all = lex(text.as_bytes()).into_iter();
    all.filter(|lexeme| lexeme.kind == Kind::Word).filter_map(|lexeme| text.get(lexeme.range()))
}

/// Whether two tokens need a space between them to stay two.
pub fn would_fuse(left: &str, right: &str) -> bool {
    let (Some(last), Some(first)) = (left.bytes().last(), right.bytes().next()) else { return false };
    let pair = [last, first];
    let is_mark = |mark: &str| mark.as_bytes().windows(2).any(|two| two == pair);
    is_word_byte(last) && is_word_byte(first) || MARKS.split(' ').any(is_mark) || &pair == b"/*" || &pair == b"//"
}

pub fn lex(bytes: &[u8]) -> Vec<Lexeme> {
    let mut all = Vec::new();
    let (mut start, mut directive, mut line_is_empty) = (0, None, true);
    while start < bytes.len() {
        let (kind, length) = next(&bytes[start..], start == 0);
        if kind == Kind::Newline {
            (directive, line_is_empty) = (None, true);
        } else if line_is_empty && bytes[start] == b'#' {
            directive = Some(start);
        }
        let lexeme = Lexeme { kind, start, end: start + length, directive };
        line_is_empty &= !lexeme.is_token();
        all.push(lexeme);
        start += length;
    }
    all
}

fn next(rest: &[u8], is_first: bool) -> (Kind, usize) {
    let find = |from: usize, needle: &[u8]| {
        let found = rest[from..].windows(needle.len()).position(|window| window == needle);
        found.map_or(rest.len(), |at| from + at + needle.len())
    };
    let run = |test: fn(u8) -> bool| rest.iter().take_while(|&&byte| test(byte)).count();
    match rest {
        [0xef, 0xbb, 0xbf, ..] if is_first => (Kind::Space, 3),
        [b'\r', b'\n', ..] => (Kind::Newline, 2),
        [b'\n' | b'\r', ..] => (Kind::Newline, 1),
        [b' ' | b'\t' | 0x0b | 0x0c, ..] => (Kind::Space, run(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c))),
        [b'\\', ..] if splice(rest) > 0 => (Kind::Space, splice(rest)),
        [b'/', b'*', ..] => (Kind::Comment, find(2, b"*/")),
        [b'/', b'/', ..] => (Kind::Comment, to_end_of_line(rest, None)),
        [quote @ (b'"' | b'\''), ..] => (Kind::Quoted, to_end_of_line(rest, Some(*quote))),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(rest)),
        [first, ..] if is_word_byte(*first) => {
            let length = run(is_word_byte);
            match (&rest[..length], rest.get(length)) {
                (b"R" | b"u8R" | b"uR" | b"UR" | b"LR", Some(b'"')) => {
                    let open = find(length, b"(");
                    (Kind::Quoted, find(open, &[b")", &rest[length + 1..(open - 1).max(length + 1)], b"\""].concat()))
                }
                (b"L" | b"u8" | b"u" | b"U", Some(&quote @ (b'"' | b'\''))) => {
                    (Kind::Quoted, length + to_end_of_line(&rest[length..], Some(quote)))
                }
                _ => (Kind::Word, length),
            }
        }
        _ => (Kind::Mark, MARKS.split(' ').find(|mark| rest.starts_with(mark.as_bytes())).map_or(1, str::len)),
    }
}

/// The length of a backslash with the line break after it, or 0.
fn splice(rest: &[u8]) -> usize {
    let blanks = rest[1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match rest[1 + blanks..] {
        [b'\r', b'\n', ..] => blanks + 3,
        [b'\n' | b'\r', ..] => blanks + 2,
        _ => 0,
    }
}

/// Whether the next byte is the second of a character in GBK, Big5 or Shift JIS, even if it looks like a backslash.
fn ends_in_lead_byte(text: &[u8]) -> bool {
    let run = &text[text.iter().rposition(u8::is_ascii).map_or(0, |last| last + 1)..];
    run.len() % 2 == 1 && str::from_utf8(run).is_err()
}

/// Keeps a comment that ends in such a character from swallowing the next line in a compiler.
pub fn without_false_splices(mut bytes: Vec<u8>) -> Vec<u8> {
    let comments = if bytes.is_ascii() { Vec::new() } else { lex(&bytes) };
    for comment in comments.iter().rev().filter(|it| it.kind == Kind::Comment) {
        if bytes[comment.range()].trim_ascii_end().strip_suffix(b"\\").is_some_and(ends_in_lead_byte) {
            bytes.splice(comment.end..comment.end, *b" //");
        }
    }
    bytes
}

/// The length up to the end of the line, or through the closing quote if that comes first.
fn to_end_of_line(rest: &[u8], quote: Option<u8>) -> usize {
    let mut at = 1;
    while let Some(&byte) = rest.get(at) {
        at += match byte {
            b'\n' | b'\r' => return at,
            b'\\' if quote.is_none() && ends_in_lead_byte(&rest[..at]) => 1,
            b'\\' => splice(&rest[at..]).max(if quote.is_some() { 2 } else { 1 }),
            _ if Some(byte) == quote => return at + 1,
            _ => 1,
        };
    }
    rest.len()
}

fn number(rest: &[u8]) -> usize {
    let continues = |&at: &usize| match rest[at] {
        b'+' | b'-' => matches!(rest[at - 1], b'e' | b'E' | b'p' | b'P'),
        b'\'' => rest.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
        byte => byte == b'.' || is_word_byte(byte),
    };
    1 + (1..rest.len()).take_while(continues).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(text: &str) -> Vec<&str> {
        lex(text.as_bytes()).iter().filter(|lexeme| lexeme.is_token()).map(|lexeme| &text[lexeme.range()]).collect()
    }

    #[test]
    fn literals_hide_what_looks_like_code() {
        let text = r#"k<<<1'000, 1e+3f>>>("a//b\"", R"x(")x", '"'); // c"#;
        let wanted = ["k", "<<<", "1'000", ",", "1e+3f", ">>>", "(", r#""a//b\"""#, ",", r#"R"x(")x""#, ",", "'\"'"];
        assert_eq!(tokens(text)[..12], wanted);
    }

    #[test]
    fn a_directive_runs_over_spliced_lines() {
        let all = lex(b" # define A \\\r\n 1\r\nb");
        let inside: Vec<_> = all.iter().filter(|lexeme| lexeme.is_token()).map(|lexeme| lexeme.directive).collect();
        assert_eq!(inside, [Some(1), Some(1), Some(1), Some(1), None]);
    }

    #[test]
    fn unfinished_text_is_covered() {
        for text in ["\"a\\", "/* a", "R\"", "R\"x(", "'", "\\", "1e"] {
            assert_eq!(lex(text.as_bytes()).last().map(|lexeme| lexeme.end), Some(text.len()));
        }
    }
}
