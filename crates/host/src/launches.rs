//! Rewrites launches wherever they are spelled: in code, in macros, and in arms that were left out.
//!
//! ```text
//! scale<float><<<grid, block>>>(v, n);     =>     clport::configure(grid, block), scale<float>(v, n);
//! ```
//!
//! In a plain port that is `scale<float>(opencl_launch(grid, block), v, n);`.

use crate::arms::Arms;
use crate::edits::{Edit, apply};
use clport_diagnostics::{Code, Diagnostic};
use clport_tree::lex::{self, Lexeme};
use clport_tree::{Source, decode, locate, to_path};
use std::collections::HashSet;
use std::ops::Range;

/// The tokens of a file's code, or of one directive.
struct Tokens<'a> {
    bytes: &'a [u8],
    all: Vec<Lexeme>,
    is_directive: bool,
    arms: Arms,
}

const KEYWORDS: [&str; 8] = ["if", "else", "for", "while", "do", "return", "switch", "constexpr"];

fn streams(bytes: &[u8]) -> Vec<Tokens<'_>> {
    if !bytes.windows(2).any(|pair| pair == b"<<") {
        return Vec::new();
    }
    let (code, directives): (Vec<Lexeme>, Vec<Lexeme>) =
        lex::lex(bytes).into_iter().filter(Lexeme::is_token).partition(|it| it.directive.is_none());
    let mut all = vec![Tokens { bytes, all: code, is_directive: false, arms: Arms::new(bytes, &directives) }];
    for line in directives
        .chunk_by(|a, b| a.directive == b.directive)
        .filter(|line| line.len() > 3 && &bytes[line[1].range()] == b"define")
    {
        let has_parameters = line[3].start == line[2].end && bytes[line[3].start] == b'(';
        let close = line.iter().position(|it| bytes[it.start] == b')').filter(|_| has_parameters);
        let body = line[close.unwrap_or(2) + 1..].to_vec();
        all.push(Tokens { bytes, all: body, is_directive: true, arms: Arms::default() });
    }
    all
}

impl Tokens<'_> {
    fn text(&self, at: usize) -> &str {
        self.all.get(at).and_then(|it| std::str::from_utf8(&self.bytes[it.range()]).ok()).unwrap_or("")
    }

    fn before(&self, at: usize) -> &str {
        self.earlier(at).next().map_or("", |it| self.text(it))
    }

    /// Whether the compiler can read the second token when it reads the first.
    fn go_together(&self, one: usize, other: usize) -> bool {
        self.all.get(one).is_none_or(|it| self.arms.go_together(it.start, self.all[other].start))
    }

    /// The tokens before one, nearest first.
    fn earlier(&self, at: usize) -> impl Iterator<Item = usize> {
        (0..at.min(self.all.len())).rev().filter(move |it| self.go_together(at, *it))
    }

    /// The opening chevrons, which old code writes as `<< <`.
    fn openings(&self) -> impl Iterator<Item = Range<usize>> {
        let opening = |at: usize| match (self.text(at), self.text(at + 1)) {
            _ if self.before(at) == "operator" => None,
            ("<<<", _) => Some(at..at + 1),
            ("<<", "<") => Some(at..at + 2),
            _ => None,
        };
        (0..self.all.len()).filter_map(opening)
    }

    fn nesting(&self, at: usize) -> i32 {
        i32::from(matches!(self.text(at), "(" | "[" | "{")) - i32::from(matches!(self.text(at), ")" | "]" | "}"))
    }

    /// The bracket that belongs to the one at `at`.
    fn partner(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        let is_level = |other: &usize| (depth += self.nesting(*other), depth == 0).1;
        if self.nesting(at) > 0 {
            (at..self.all.len()).filter(|it| self.go_together(at, *it)).find(is_level)
        } else {
            [at].into_iter().chain(self.earlier(at)).find(is_level)
        }
    }

    /// The `<` of the template arguments that end at `at`.
    fn template_start(&self, mut at: usize) -> Option<usize> {
        let mut depth = 0;
        loop {
            match self.text(at) {
                ")" | "]" | "}" => at = self.partner(at)?,
                ">" | ">>" | ">>>" => depth += self.text(at).len(),
                "<" if depth == 1 => return Some(at),
                "<" => depth -= 1,
                "(" | "[" | "{" | ";" => return None,
                _ => {}
            }
            at = at.checked_sub(1)?;
        }
    }

    /// The first token of the expression that ends before `end`.
    fn callee(&self, end: usize) -> Option<usize> {
        let last = end.checked_sub(1)?;
        let is_name = |word: &str| lex::is_word(word) && !KEYWORDS.contains(&word);
        match self.text(last) {
            ")" | "]" => {
                let open = self.partner(last)?;
                let follows_condition = self.before(open) == ")"
                    && self.partner(open - 1).is_some_and(|it| KEYWORDS.contains(&self.before(it)));
                let continues =
                    is_name(self.before(open)) || matches!(self.before(open), ")" | "]" | ">") && !follows_condition;
                if continues { self.callee(open) } else { Some(open) }
            }
            ">" | ">>" | ">>>" => self.callee(self.template_start(last)?),
            word if is_name(word) || self.before(last) == "##" => {
                let first = last - usize::from(self.before(last) == "template");
                match self.before(first) {
                    "::" if !is_name(self.before(first - 1)) && !self.before(first - 1).starts_with('>') => {
                        Some(first - 1)
                    }
                    "::" | "." | "->" | "##" => self.callee(first - 1),
                    _ => Some(first),
                }
            }
            _ => None,
        }
    }

    /// The offset of the closing chevrons, and the parenthesis after them.
    fn closing(&self, mut at: usize) -> Option<(usize, usize)> {
        while !matches!(self.text(at), "" | ";" | ")")
            || self.all.get(at).is_some_and(|it| !it.range().is_empty() && self.text(at).is_empty())
        {
            let run = (at..).take_while(|it| matches!(self.text(*it), ">" | ">>" | ">>>")).count();
            let marks: Vec<usize> = self.all[at..at + run].iter().flat_map(Lexeme::range).collect();
            if marks.len() >= 3 && self.text(at + run) == "(" {
                return Some((marks[marks.len() - 3], at + run));
            }
            at = if self.nesting(at) > 0 { self.partner(at)? } else { at } + run.max(1);
        }
        None
    }

    fn edits(&self, opening: Range<usize>, is_plain: bool) -> Option<[Edit; 3]> {
        let first = self.callee(opening.start)?;
        let (chevrons, open) = self.closing(opening.end)?;
        let close = self.partner(open)?;
        let mut depth = 0;
        let is_in_parentheses = self
            .earlier(first)
            .any(|at| (depth += i32::from(self.text(at) == "(") - i32::from(self.text(at) == ")"), depth > 0).1);
        let is_statement = !self.is_directive
            && !is_in_parentheses
            && self.text(close + 1) == ";"
            && matches!(self.before(first), ";" | "{" | "}" | ")" | "else");
        let (left, right) = if is_statement { ("", "") } else { ("(", ")") };
        let shape = decode(&self.bytes[self.all[opening.end - 1].end..chevrons]);
        let (start, end) = (self.all[first].start, self.all[close].end);
        // Line breaks and comments around the chevrons stay.
        let around = |from: usize, to: usize| {
            Some(decode(&self.bytes[from..to])).filter(|it| !it.trim_matches([' ', '\t']).is_empty())
        };
        let (callee_end, chevrons_end) = (self.all[opening.start - 1].end, self.all[open - 1].end);
        let between = [around(callee_end, self.all[opening.start].start), around(chevrons_end, self.all[open].start)];
        if is_plain {
            let comma = match (self.text(open + 1), close - open) {
                (_, 1) => "",
                ("__VA_ARGS__", 2) => ", ##",
                _ => ", ",
            };
            let text = format!("(opencl_launch({}){comma}", shape.trim_matches([' ', '\t']));
            return Some([
                Edit { bytes: callee_end..self.all[open].start, text: between.into_iter().flatten().collect() },
                Edit { bytes: self.all[open].range(), text },
                Edit { bytes: end..end, text: String::new() },
            ]);
        }
        Some([
            Edit {
                bytes: start..start,
                text: format!("{left}clport::configure({}), ", shape.trim_matches([' ', '\t'])),
            },
            Edit { bytes: callee_end..self.all[open].start, text: between.into_iter().flatten().collect() },
            Edit { bytes: end..end, text: right.into() },
        ])
    }
}

pub fn rewrite(bytes: &[u8], is_plain: bool) -> Vec<u8> {
    let all = streams(bytes);
    let launches = all.iter().flat_map(|it| it.openings().filter_map(|opening| it.edits(opening, is_plain)));
    // Launches in different arms may share their end.
    let mut ends = HashSet::new();
    let edits = launches
        .flat_map(|[start, middle, end]| [Some(start), Some(middle), ends.insert(end.bytes.start).then_some(end)]);
    apply(bytes, edits.flatten().collect())
}

/// Whether a macro holds only a part of a launch, so that its uses must be expanded first.
pub fn has_fragment(bytes: &[u8]) -> bool {
    streams(bytes).iter().any(|it| it.is_directive && it.openings().any(|opening| it.edits(opening, false).is_none()))
}

/// The launches in code that cannot be rewritten.
pub fn unwritten(source: &Source) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    for file in &source.files {
        for code in streams(&file.bytes).iter().take(1) {
            let flawed = code
                .openings()
                .filter(|it| code.edits(it.clone(), false).is_none())
                .map(|it| code.all[it.start].range());
            for bytes in flawed.filter(|it| !file.is_skipped(it.start)) {
                let place = locate(to_path(&file.path), &file.bytes, bytes);
                all.push(Diagnostic::new(
                    Code::HostCode,
                    "clport cannot find this launch's kernel and arguments",
                    Some(place),
                ));
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    fn rewritten(text: &str) -> String {
        String::from_utf8(super::rewrite(text.as_bytes(), false)).unwrap().replace("clport::configure", "C")
    }

    #[test]
    fn the_whole_callee_is_found() {
        assert_eq!(rewritten("; ::a::k<b<c, (1 > 2)>><<<1, 2>>>(x);"), "; C(1, 2), ::a::k<b<c, (1 > 2)>>(x);");
        assert_eq!(rewritten("if (a) (*t[1]) << <1, n >> > (x);"), "if (a) C(1, n), (*t[1])(x);");
        assert_eq!(rewritten("f(k<<<g<h<int>>>>>())"), "f((C(g<h<int>>), k()))");
    }

    #[test]
    fn a_macro_keeps_its_head() {
        assert_eq!(rewritten("#define L(n) k_##n<<<1, 2>>>(d)\n"), "#define L(n) (C(1, 2), k_##n(d))\n");
        assert!(super::has_fragment(b"#define SHAPE(n) <<<n, 2>>>\n"));
    }

    #[test]
    fn arms_may_split_a_launch() {
        let split = |one: &str, other: &str| format!("#if A\n{one}(x\n#else\n{other}(y\n#endif\n)");
        let launches = split("k<<<1, 2>>>", "k<<<3, 4>>>");
        assert_eq!(rewritten(&format!("{{\n{launches};}}")), format!("{{\n{};}}", split("C(1, 2), k", "C(3, 4), k")));
        assert_eq!(rewritten(&format!("f(\n{launches})")), format!("f(\n{}))", split("(C(1, 2), k", "(C(3, 4), k")));
    }

    #[test]
    fn text_and_operators_are_no_launches() {
        let text = "puts(\"k<<<1, 2>>>()\"); // k<<<1, 2>>>()\nfriend S &operator<< <T>(S &, T);";
        assert_eq!(rewritten(text), text);
    }
}
