//! The directives of the user's files: which macros there are at each token, and how conditionals nest.

use clport_tree::lex::{self, Kind, Lexeme};
use clport_tree::{Source, decode, encode};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Bytes of a reading, where an edit can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub file: usize,
    pub start: usize,
    pub end: usize,
    /// The macro whose definition holds it.
    pub within: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The directive at this position in a reading.
    User(usize, usize),
    CommandLine,
    System,
}

#[derive(Clone, Debug)]
pub struct Macro {
    pub name: String,
    pub parameters: Option<Vec<String>>,
    pub is_variadic: bool,
    /// Each token, whether space precedes it, and its place if the user wrote it.
    pub body: Vec<(String, bool, Option<Site>)>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct Directive {
    pub bytes: Range<usize>,
    /// Its tokens after the `#`.
    pub words: Vec<String>,
    pub is_skipped: bool,
    /// How many of the unit's tokens precede it.
    pub position: usize,
    pub definition: Option<usize>,
    /// For a conditional's directives, the positions of all from `#if` to `#endif`.
    pub group: Vec<usize>,
}

impl Directive {
    pub fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", String::as_str)
    }
}

#[derive(Default)]
pub struct Reading {
    pub lexemes: Vec<Lexeme>,
    pub directives: Vec<Directive>,
}

#[derive(Default)]
pub struct Readings {
    pub files: Vec<Reading>,
    pub macros: Vec<Macro>,
    /// For each name, what it means from which token on.
    history: HashMap<String, Vec<(usize, Option<usize>)>>,
}

/// Reads what follows `#define`.
pub fn parse_macro(
    bytes: &[u8],
    lexemes: &[Lexeme],
    origin: Origin,
    site: impl Fn(&Lexeme) -> Option<Site>,
) -> Option<Macro> {
    let text = |it: &Lexeme| decode(&bytes[it.range()]);
    let mut tokens = lexemes.iter().filter(|it| it.is_token()).peekable();
    let name = tokens.next()?;
    let parameters = tokens.next_if(|it| it.start == name.end && bytes[it.start] == b'(');
    let list: Option<Vec<String>> = parameters.map(|_| tokens.by_ref().map(text).take_while(|it| it != ")").collect());
    let is_variadic = list.as_ref().is_some_and(|it| it.last().is_some_and(|last| last == "..."));
    let name_of = |part: &[String]| part.first().map(|it| if it == "..." { "__VA_ARGS__".into() } else { it.clone() });
    let mut end = 0;
    let body = tokens.map(|it| (text(it), std::mem::replace(&mut end, it.end) != it.start, site(it))).collect();
    let parameters = list.map(|all| all.split(|it| it == ",").filter_map(name_of).collect());
    Some(Macro { name: text(name), parameters, is_variadic, body, origin })
}

impl Readings {
    pub fn new(source: &Source) -> Self {
        let mut all = Self { files: source.files.iter().map(|_| Reading::default()).collect(), ..Self::default() };
        for outer in &source.macros {
            let (bytes, origin) =
                (encode(&outer.definition), if outer.from_command_line { Origin::CommandLine } else { Origin::System });
            parse_macro(&bytes, &lex::lex(&bytes), origin, |_| None).into_iter().for_each(|it| _ = all.define(it, 0));
        }
        let mut position = 0;
        Self::roots(source).for_each(|file| all.read(source, file, &mut position));
        all
    }

    /// The readings that no user's file began, in the order in which their tokens come.
    pub fn roots(source: &Source) -> impl Iterator<Item = usize> {
        (0..source.files.len()).filter(|&at| source.files[at].forced).chain([0])
    }

    fn define(&mut self, it: Macro, position: usize) -> usize {
        self.history.entry(it.name.clone()).or_default().push((position, Some(self.macros.len())));
        self.macros.push(it);
        self.macros.len() - 1
    }

    fn read(&mut self, source: &Source, index: usize, position: &mut usize) {
        let file = &source.files[index];
        let lexemes = lex::lex(&file.bytes);
        let (mut directives, mut open): (Vec<Directive>, Vec<Vec<usize>>) = (Vec::new(), Vec::new());
        let pass = |position: &mut usize, offset: usize| {
            *position +=
                source.tokens[*position..].iter().take_while(|it| it.file == index && it.start < offset).count()
        };
        for line in lexemes.chunk_by(|a, b| a.directive == b.directive).filter(|line| line[0].directive.is_some()) {
            let bytes = line[0].start..line[line.len() - 1].end;
            pass(position, bytes.start);
            let words = line[1..].iter().filter(|it| it.is_token()).map(|it| file.text(it.range())).collect();
            let (is_skipped, at) = (file.is_skipped(bytes.start), directives.len());
            let mut it =
                Directive { bytes, words, is_skipped, position: *position, definition: None, group: Vec::new() };
            match it.word(0) {
                "if" | "ifdef" | "ifndef" => open.push(vec![at]),
                "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                    open.last_mut().into_iter().for_each(|group| group.push(at))
                }
                "define" if !is_skipped => {
                    let keyword = line.iter().position(|it| it.kind == Kind::Word).unwrap_or(0);
                    let within = Some(self.macros.len());
                    let site = |it: &Lexeme| Some(Site { file: index, start: it.start, end: it.end, within });
                    let parsed = parse_macro(&file.bytes, &line[keyword + 1..], Origin::User(index, at), site);
                    it.definition = parsed.map(|parsed| self.define(parsed, *position));
                }
                "undef" if !is_skipped => self.history.entry(it.word(1).into()).or_default().push((*position, None)),
                _ => {}
            }
            let ends_group = it.word(0) == "endif";
            let included =
                file.includes.iter().filter(|include| it.bytes.contains(&include.start)).find_map(|it| it.file);
            directives.push(it);
            if let Some(group) = open.pop_if(|_| ends_group) {
                group.iter().for_each(|&member| directives[member].group = group.clone());
            }
            included.into_iter().for_each(|inner| self.read(source, inner, position));
        }
        pass(position, usize::MAX);
        self.files[index] = Reading { lexemes, directives };
    }

    /// The macro that a name meant at a token of the source.
    pub fn meaning(&self, name: &str, token: usize) -> Option<usize> {
        self.history.get(name)?.iter().rev().find(|(position, _)| *position <= token)?.1
    }

    /// All definitions that a name ever had.
    pub fn definitions(&self, name: &str) -> impl Iterator<Item = usize> {
        self.history.get(name).into_iter().flatten().filter_map(|it| it.1)
    }

    pub fn macro_names(&self) -> HashSet<String> {
        self.macros.iter().filter(|it| it.origin != Origin::System).map(|it| it.name.clone()).collect()
    }
}

impl Reading {
    pub fn within(&self, bytes: Range<usize>) -> &[Lexeme] {
        let at = |offset: usize| self.lexemes.partition_point(|it| it.start < offset);
        &self.lexemes[at(bytes.start)..at(bytes.end).max(at(bytes.start))]
    }

    pub fn directive_at(&self, offset: usize) -> Option<usize> {
        self.directives.binary_search_by_key(&offset, |it| it.bytes.start).ok()
    }
}
