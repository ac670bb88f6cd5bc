//! From edits of tokens to edits of bytes. An edit that a macro is in the way of expands that one invocation.

use crate::Purpose;
use clport_tree::lex::{self, Kind, Lexeme};
use clport_tree::{Source, Span, decode, encode};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct TokenEdit {
    pub span: Span,
    /// Empty for a declaration that goes, with its comments.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
}

/// The tokens as text, without the attributes that CUDA's keywords stand for.
pub fn spell(source: &Source, tokens: Range<usize>) -> String {
    let words: Vec<&str> = source.tokens[tokens].iter().map(|it| it.text.as_str()).collect();
    let (mut text, mut at) = (String::new(), 0);
    while at < words.len() {
        let is_ours = |name: &str| {
            ["host", "device", "global", "shared", "constant", "launch_bounds", "grid_constant", "annotate"]
                .contains(&name.trim_matches('_'))
        };
        if words[at] == "__attribute__" && words.get(at + 3).is_some_and(|name| is_ours(name)) {
            let mut depth = 0;
            at += 2 + words[at + 1..]
                .iter()
                .take_while(|word| (depth += i32::from(**word == "(") - i32::from(**word == ")"), depth > 0).1)
                .count();
            continue;
        }
        append(&mut text, words[at]);
        at += 1;
    }
    text
}

fn append(text: &mut String, word: &str) {
    let is_tight = text.is_empty()
        || text.ends_with(['(', '[', '.', '*'])
        || text.ends_with("::")
        || [",", ";", ")", "]", "(", "[", ".", "::"].contains(&word);
    text.extend((!is_tight || lex::would_fuse(text, word)).then_some(' '));
    *text += word;
}

/// The bytes of exactly these tokens, if there are such.
fn bytes_of(source: &Source, span: Span) -> Option<Range<usize>> {
    let (first, last) = (source.token(span.0), source.token(span.1));
    let (start, end) = (source.invocation(span.0 as usize), source.invocation(span.1 as usize));
    if first.file == last.file && start.start == span.0 as usize && end.end == span.1 as usize + 1 {
        return Some(first.start..last.end);
    }
    // Within a macro's argument, if the macro uses that only once.
    let is_single = |at: usize| source.tokens[start.clone()].iter().filter(|it| it.spelled == Some(at)).count() == 1;
    let (from, to) =
        first.spelled.zip(last.spelled).filter(|(from, to)| start == end && from <= to && is_single(*from))?;
    Some(from..to + last.text.chars().count())
}

/// With `expands_launches`, every invocation that holds a launch is expanded too.
pub fn to_bytes(
    source: &Source,
    mut edits: Vec<TokenEdit>,
    expands_launches: bool,
    purpose: Purpose,
) -> Vec<(usize, Edit)> {
    edits.sort_by_key(|it| (it.span.0, std::cmp::Reverse(it.span.1)));
    edits.dedup_by(|inner, outer| outer.span.contains(inner.span.0));
    let widened = |span: Span| source.invocation(span.0 as usize).start..source.invocation(span.1 as usize).end;
    let mut regions: Vec<(Range<usize>, bool)> =
        edits.iter().map(|it| (widened(it.span), bytes_of(source, it.span).is_none())).collect();
    let is_launch =
        |at: &usize| expands_launches && source.tokens[*at].text == "<<<" && source.tokens[*at].spelled.is_none();
    regions.extend((0..source.tokens.len()).filter(is_launch).map(|at| (source.invocation(at), true)));
    regions.sort_by_key(|it| it.0.start);
    regions.dedup_by(|later, earlier| {
        let overlaps = later.0.start < earlier.0.end;
        if overlaps {
            *earlier = (earlier.0.start..earlier.0.end.max(later.0.end), earlier.1 || later.1);
        }
        overlaps
    });
    let mut lexemes: Vec<Option<Vec<Lexeme>>> = vec![None; source.files.len()];
    let mut all = Vec::new();
    for (region, is_expanded) in regions {
        let inside = edits.iter().filter(|it| region.contains(&(it.span.0 as usize)));
        let (first, last) = (&source.tokens[region.start], &source.tokens[region.end - 1]);
        let plain: Vec<Edit> = if is_expanded {
            let (mut text, mut at) = (String::new(), region.start);
            for edit in inside {
                append(&mut text, &spell(source, at..edit.span.0 as usize));
                append(&mut text, &edit.text);
                text.extend((purpose == Purpose::Port && edit.text.ends_with('}')).then_some('\n'));
                at = edit.span.1 as usize + 1;
            }
            append(&mut text, &spell(source, at..region.end));
            vec![Edit { bytes: first.start..last.end.max(first.start), text: text.replace("\n ", "\n").trim().into() }]
        } else {
            inside.filter_map(|it| Some(Edit { bytes: bytes_of(source, it.span)?, text: it.text.clone() })).collect()
        };
        let bytes = &source.files[first.file].bytes;
        let lexemes = lexemes[first.file].get_or_insert_with(|| lex::lex(bytes));
        all.extend(plain.into_iter().map(|edit| (first.file, complete(bytes, lexemes, edit, purpose))));
    }
    all
}

/// Keeps what must outlive the replaced text, and takes along what belongs to text that goes.
fn complete(bytes: &[u8], lexemes: &[Lexeme], mut edit: Edit, purpose: Purpose) -> Edit {
    let at = |offset: usize| lexemes.partition_point(|it| it.start < offset);
    let (first, end) = (at(edit.bytes.start), at(edit.bytes.end));
    let lines =
        lexemes[first..end].chunk_by(|a, b| a.directive == b.directive).filter(|line| line[0].directive.is_some());
    let directives: Vec<String> = lines.map(|line| decode(&bytes[line[0].start..line[line.len() - 1].end])).collect();
    let keyword = |line: &str| lex::words(line).next().unwrap_or("").to_string();
    let (mut depth, mut matters) = (0, false);
    for word in directives.iter().map(|line| keyword(line)) {
        depth += i32::from(word.starts_with("if")) - i32::from(word == "endif");
        matters |= depth < 0 || depth == 0 && word.starts_with("el") || word == "define" || word == "undef";
    }
    let newline = if bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    edit.text = edit.text.replace('\n', newline);
    if matters || depth != 0 {
        let kept = directives.iter().filter(|line| !matches!(&*keyword(line), "pragma" | "include"));
        edit.text += &kept.map(|line| format!("{newline}{line}")).chain([newline.into()]).collect::<String>();
    }
    if purpose == Purpose::Compile {
        let count = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count();
        edit.text += &newline.repeat(count(&bytes[edit.bytes.clone()]).saturating_sub(count(edit.text.as_bytes())));
    } else if edit.text.is_empty() {
        edit.bytes = with_comments(lexemes, first..end).unwrap_or(edit.bytes);
    }
    edit
}

/// The whole lines of a declaration that has them to itself, with the comments that touch it and one blank line.
fn with_comments(lexemes: &[Lexeme], own: Range<usize>) -> Option<Range<usize>> {
    let is_break = |it: &Lexeme| it.kind == Kind::Newline;
    let line_before = |end: usize| lexemes[..end].iter().rposition(is_break).map_or(0, |at| at + 1);
    let line_after =
        |start: usize| lexemes[start..].iter().position(is_break).map_or(lexemes.len(), |at| start + at + 1);
    let holds = |range: Range<usize>, test: fn(&Lexeme) -> bool| lexemes[range].iter().any(test);
    let is_comment = |it: &Lexeme| it.kind == Kind::Comment;
    let (mut start, mut end) = (line_before(own.start), line_after(own.end));
    if holds(start..own.start, Lexeme::is_token) || holds(own.end..end, Lexeme::is_token) {
        return None;
    }
    let is_blank = |range: Range<usize>| !holds(range.clone(), Lexeme::is_token) && !holds(range, is_comment);
    while start > 0
        && !holds(line_before(start - 1)..start, Lexeme::is_token)
        && !is_blank(line_before(start - 1)..start)
    {
        start = line_before(start - 1);
    }
    if (start == 0 || is_blank(line_before(start - 1)..start)) && is_blank(end..line_after(end)) {
        end = line_after(end);
    }
    Some(lexemes[start].start..lexemes[end - 1].end)
}

/// Of edits that overlap, as those of the two sides' views do, the first and longest counts.
pub fn apply(bytes: &[u8], mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|it| (it.bytes.start, !it.bytes.is_empty(), std::cmp::Reverse(it.bytes.end)));
    let (mut result, mut done) = (Vec::new(), 0);
    for edit in edits {
        if edit.bytes.start >= done {
            result.extend(&bytes[done..edit.bytes.start]);
            result.extend(encode(&edit.text));
        }
        done = if edit.bytes.start >= done || edit.text.is_empty() { done.max(edit.bytes.end) } else { done };
    }
    result.extend(&bytes[done..]);
    result
}
