//! Turns a seed into a program, by expanding `$program` with rules chosen at random.
//!
//! | In a rule | Becomes |
//! |---|---|
//! | `$symbol` | One of the symbol's rules, or of its entries in scope. With neither, the outer rule is given up. |
//! | `#a` | A fresh name, the same all through the rule |
//! | `@let(a, text)` | Nothing; `#a` is then what `text` expanded to |
//! | `@add(symbol, text)` | Nothing; `text` is an entry of the symbol up to the closing brace, expanded at each use |
//! | `@hide(symbol symbol)` | Nothing; the symbols' entries are out of scope up to the closing brace |
//! | `@number(1, 9)` | A number in that range |
//! | `@unique()` | Digits that no other program of the file has |
//!
//! The deeper a symbol lies in rules that nest, the likelier it is to become a leaf.

use crate::grammar::Grammar;
use fastrand::Rng;
use std::collections::BTreeMap;

/// No rule nests below this depth.
const DEPTH: u32 = 3;

/// Names that C++ leaves free, but that OpenCL C or the translator's own output uses.
const AWKWARD_NAMES: &str = "local global constant kernel generic half uint uchar float8 read_only write_only pipe \
    image2d_t sampler_t event_t restrict dot length mix select clamp barrier rotate get_local_id vload4 as_uint \
    self result frame temporary tmp made choice left value class_id resume base";

pub struct Program<'g> {
    pub seed: u64,
    pub source: String,
    /// The text of each rule that went into it.
    pub rules: Vec<&'g str>,
}

pub fn program(grammar: &Grammar, seed: u64) -> Program<'_> {
    let mut expander = Expander {
        grammar,
        seed,
        random: Rng::with_seed(seed),
        scope: Vec::new(),
        awkward_names: AWKWARD_NAMES.split_whitespace().collect(),
        count: 0,
        used: Vec::new(),
    };
    let body = expander.symbol("program", 0).expect("the rules give no program");
    let source = indent(&format!("namespace seed_{seed} {{\n{body}\n}}"));
    Program { seed, source, rules: expander.used }
}

enum Scoped {
    Entry { symbol: String, text: String },
    Hidden { symbol: String },
}

/// What each `#a` of one rule stands for.
type Names = BTreeMap<char, String>;

struct Expander<'g> {
    grammar: &'g Grammar,
    seed: u64,
    random: Rng,
    scope: Vec<Scoped>,
    awkward_names: Vec<&'static str>,
    count: u32,
    used: Vec<&'g str>,
}

impl Expander<'_> {
    fn symbol(&mut self, symbol: &str, depth: u32) -> Option<String> {
        let mut rules: Vec<_> = self.grammar.rules(symbol).iter().filter(|rule| !rule.nests || depth < DEPTH).collect();
        self.random.shuffle(&mut rules);
        let wants_nesting = self.random.u32(..DEPTH) >= depth;
        rules.sort_by_key(|rule| rule.nests != wants_nesting);

        let entries = self.entries(symbol);
        if !entries.is_empty() && (rules.is_empty() || self.random.u32(..3) > 0) {
            // The nearer of two, so that what was just declared tends to be used.
            let index = self.random.usize(..entries.len()).min(self.random.usize(..entries.len()));
            return self.text(&entries[index], &mut Names::new(), depth);
        }
        rules.into_iter().find_map(|rule| {
            let (scope, used) = (self.scope.len(), self.used.len());
            self.used.push(&rule.text);
            let text = self.text(&rule.text, &mut Names::new(), depth + u32::from(rule.nests));
            if text.is_none() {
                self.scope.truncate(scope);
                self.used.truncate(used);
            }
            text
        })
    }

    /// The symbol's entries in scope, nearest first.
    fn entries(&self, wanted: &str) -> Vec<String> {
        let visible =
            self.scope.iter().rev().take_while(|it| !matches!(it, Scoped::Hidden { symbol } if symbol == wanted));
        let texts = visible.filter_map(|it| match it {
            Scoped::Entry { symbol, text } if symbol == wanted => Some(text.clone()),
            _ => None,
        });
        texts.collect()
    }

    fn text(&mut self, text: &str, names: &mut Names, depth: u32) -> Option<String> {
        let (mut out, mut rest) = (String::new(), text);
        let mut open_scopes = Vec::new();
        while let Some(first) = rest.chars().next() {
            rest = &rest[first.len_utf8()..];
            let (word, after) = split_word(rest);
            match first {
                '$' => {
                    out += &self.symbol(word, depth)?;
                    rest = after;
                }
                '#' if word.len() == 1 => {
                    out += self.name(word, names);
                    rest = after;
                }
                '@' => {
                    let (arguments, after) = split_parentheses(after);
                    out += &self.directive(word, arguments, names, depth)?;
                    rest = after;
                }
                _ => {
                    match first {
                        '{' => open_scopes.push(self.scope.len()),
                        '}' => self.scope.truncate(open_scopes.pop().expect(text)),
                        _ => {}
                    }
                    out.push(first);
                }
            }
        }
        Some(out)
    }

    fn directive(&mut self, name: &str, arguments: &str, names: &mut Names, depth: u32) -> Option<String> {
        match (name, arguments.split_once(", ")) {
            ("let", Some((letter, text))) => {
                let text = self.text(text, names, depth)?;
                names.insert(letter.parse().unwrap(), text);
            }
            ("add", Some((symbol, text))) => {
                let text = self.with_names(text, names);
                self.scope.push(Scoped::Entry { symbol: symbol.to_owned(), text });
            }
            ("hide", None) => {
                self.scope.extend(arguments.split(' ').map(|symbol| Scoped::Hidden { symbol: symbol.to_owned() }));
            }
            ("number", Some((low, high))) => {
                return Some(self.random.u32(low.parse::<u32>().unwrap()..=high.parse().unwrap()).to_string());
            }
            ("unique", None) => {
                self.count += 1;
                return Some(format!("{}_{}", self.seed, self.count));
            }
            _ => panic!("no such directive: @{name}({arguments})"),
        }
        Some(String::new())
    }

    /// Fills in the names and leaves the symbols for later.
    fn with_names(&mut self, text: &str, names: &mut Names) -> String {
        let mut parts = text.split('#');
        let mut out = parts.next().unwrap().to_owned();
        for (letter, after) in parts.map(split_word) {
            out += self.name(letter, names);
            out += after;
        }
        out
    }

    fn name<'n>(&mut self, letter: &str, names: &'n mut Names) -> &'n str {
        names.entry(letter.parse().unwrap()).or_insert_with(|| {
            self.count += 1;
            if self.random.u32(..6) == 0 && !self.awkward_names.is_empty() {
                self.awkward_names.swap_remove(self.random.usize(..self.awkward_names.len())).to_owned()
            } else {
                format!("{letter}_{}", self.count)
            }
        })
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(text.len()))
}

/// Splits `(inside)after`.
fn split_parentheses(text: &str) -> (&str, &str) {
    let mut open = 0;
    let end = text.find(|it| {
        open += i32::from(it == '(') - i32::from(it == ')');
        open == 0
    });
    let end = end.expect(text);
    (&text[1..end], &text[end + 1..])
}

fn indent(text: &str) -> String {
    let (mut out, mut open) = (String::new(), 0);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        out += &"    ".repeat(open - usize::from(line.starts_with('}')));
        out += line;
        out.push('\n');
        open = open + line.matches('{').count() - line.matches('}').count();
    }
    out
}
