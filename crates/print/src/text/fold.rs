//! Folds words back into the macros that they came from.
//!
//! Each difference between the words and an invocation's tokens is an edit at the place where that token is spelled:
//! in an argument, or in a `#define`. The uses of a macro vote on the edits to its definition. An invocation is
//! then kept if it expands, with the edited definitions, to exactly its words.

use super::align::Slot;
use super::expand::{Expander, Piece};
use super::readings::{Macro, Origin, Readings, Site, parse_macro};
use crate::reserved;
use crate::words::{Gap, Word};
use clport_tree::{Source, encode, lex};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Before,
    Own,
    After,
}

/// `None` leaves the source as it is.
type Edit = ((Site, Part), Option<String>);

/// What the uses of a macro want at one place, and how many want each.
type Tally = Vec<(Option<String>, usize)>;

/// An invocation in an item.
pub struct Invocation {
    file: usize,
    bytes: Range<usize>,
    /// The words that it must give, unless it reaches beyond the item.
    pub words: Option<Range<usize>>,
    edits: Vec<Edit>,
    /// Runs of words that came from one macro without parameters, in case the whole cannot be kept.
    pub aliases: Vec<(Range<usize>, usize)>,
}

pub struct Folder<'a> {
    source: &'a Source,
    readings: &'a Readings,
    /// The identifiers of the output, none of which may be a macro there.
    identifiers: HashSet<&'a str>,
    votes: BTreeMap<(Site, Part), Tally>,
    /// The macros as the output defines them, and the text of those that changed.
    edited: Vec<Macro>,
    texts: HashMap<usize, String>,
}

pub fn join(words: &[Word]) -> String {
    let mut text = String::new();
    for word in words.iter().filter(|word| !word.is_pragma()) {
        let is_apart = !text.is_empty() && (word.gap != Gap::None || lex::would_fuse(&text, &word.text));
        text.extend(is_apart.then_some(' '));
        text += &word.text;
    }
    text
}

fn tokens_of(text: &str) -> Vec<Piece> {
    let bytes = encode(text);
    let mut end = 0;
    let piece = |it: lex::Lexeme| {
        Piece::new(clport_tree::decode(&bytes[it.range()]), std::mem::replace(&mut end, it.end) != it.start, None)
    };
    lex::lex(&bytes).into_iter().filter(lex::Lexeme::is_token).map(piece).collect()
}

fn balance(text: &str) -> i64 {
    tokens_of(text)
        .iter()
        .map(|it| i64::from(matches!(&*it.text, "(" | "[" | "{")) - i64::from(matches!(&*it.text, ")" | "]" | "}")))
        .sum()
}

impl<'a> Folder<'a> {
    pub fn new(source: &'a Source, readings: &'a Readings, words: impl Iterator<Item = &'a Word>) -> Self {
        let identifiers = words.filter(|word| !word.is_pragma()).flat_map(|word| lex::words(&word.text)).collect();
        Self {
            source,
            readings,
            identifiers,
            votes: BTreeMap::new(),
            edited: readings.macros.clone(),
            texts: HashMap::new(),
        }
    }

    /// Whether the output can have this macro.
    pub fn is_keepable(&self, id: usize) -> bool {
        let it = &self.readings.macros[id];
        let is_free = !self.identifiers.contains(it.name.as_str())
            && !reserved::is_keyword(&it.name)
            && !it.name.starts_with("CLPORT_");
        // OpenCL C 1.2 has no variadic macros.
        if it.origin == Origin::System { reserved::has_macro(&it.name) } else { is_free && !it.is_variadic }
    }

    pub fn edited_text(&self, id: usize) -> Option<&String> {
        self.texts.get(&id)
    }

    /// Studies the invocation that made the given tokens, and casts its votes.
    pub fn study(&mut self, tokens: Range<usize>, slots: &[Slot], words: &[Word]) -> Option<Invocation> {
        let first = &self.source.tokens[tokens.start];
        let (file, bytes) = (first.file, first.start..self.source.tokens[tokens.end - 1].end);
        let lexemes = self.readings.files[file].within(bytes.clone());
        let mut end = 0;
        let piece = |it: &lex::Lexeme| {
            let site = Site { file, start: it.start, end: it.end, within: None };
            Piece::new(
                self.source.files[file].text(it.range()),
                std::mem::replace(&mut end, it.end) != it.start,
                Some(site),
            )
        };
        let input = lexemes.iter().filter(|it| it.is_token()).map(piece).collect();
        let (meaning, is_opaque) = (
            |name: &str| self.readings.meaning(name, tokens.start),
            |id| !self.is_keepable(id) || self.readings.macros[id].origin == Origin::System,
        );
        let mut expander = Expander {
            macros: &self.readings.macros,
            meaning: &meaning,
            is_opaque: &is_opaque,
            used: Vec::new(),
            saw_pragma: false,
        };
        let pieces = expander.expand(input).filter(|_| lexemes.iter().all(|it| it.directive.is_none()))?;
        let is_like =
            |(piece, token): (&Piece, &clport_tree::Token)| piece.text == token.text || piece.opaque.is_some();
        let all = self.source.invocation(tokens.start);
        if pieces.len() != all.len() || !pieces.iter().zip(&self.source.tokens[all.clone()]).all(is_like) {
            return None;
        }
        let pieces = &pieces[tokens.start - all.start..tokens.end - all.start];
        let (own, edits) = self.edits(pieces, slots, words);
        let mut aliases = Vec::new();
        let mut at = 0;
        for run in pieces.chunk_by(|a, b| a.alias == b.alias) {
            let last = &slots[at + run.len() - 1];
            let is_open = balance(&join(&words[slots[at].own.start..last.own.end])) > 0;
            let end = last.own.end + usize::from(is_open && !last.after.is_empty());
            aliases.extend(run[0].alias.map(|(_, id)| (slots[at].own.start..end, id)));
            at += run.len();
        }
        let may_vote = all == tokens && pieces.iter().all(|it| it.opaque.is_none() || it.site.is_some());
        for (key, value) in edits.iter().filter(|(key, _)| key.0.within.is_some() && may_vote) {
            let tally = self.votes.entry(*key).or_default();
            match tally.iter_mut().find(|(it, _)| it == value) {
                Some((_, count)) => *count += 1,
                None => tally.push((value.clone(), 1)),
            }
        }
        Some(Invocation { file, bytes, words: (all == tokens).then_some(own), edits, aliases })
    }

    /// The words that are the invocation's own, and the edits that would make it give them.
    fn edits(&self, pieces: &[Piece], slots: &[Slot], words: &[Word]) -> (Range<usize>, Vec<Edit>) {
        let mut own = slots[0].own.start..slots[slots.len() - 1].own.end;
        let mut edits = Vec::new();
        // Where each open bracket of ours went, so that its partner can follow.
        let mut brackets: Vec<Option<usize>> = Vec::new();
        let mut at = 0;
        for run in pieces.chunk_by(|a, b| a.opaque.is_some() && a.opaque == b.opaque) {
            let (first, last, end) = (&run[0], &run[run.len() - 1], at + run.len());
            let (before, after) = (&words[slots[at].before.clone()], &words[slots[end - 1].after.clone()]);
            let middle = &words[slots[at].own.start..slots[end - 1].own.end];
            let mut place = |sites: Vec<Site>, part: Part, chosen: Option<Site>, text: String| {
                let edit =
                    |site: Site| ((site, part), Some(text.clone()).filter(|it| Some(site) == chosen && !it.is_empty()));
                edits.extend(sites.into_iter().map(edit));
            };
            let mut track = |words: &[Word], site: Option<Site>| {
                let change = balance(&join(words));
                brackets.extend((0..change).map(|_| site.and_then(|it| it.within)));
                (change..0).filter_map(|_| brackets.pop()).next()
            };
            let opens: Vec<Site> = first.site.into_iter().chain(first.opens.iter().copied()).collect();
            let chosen = opens.last().copied().filter(|_| at > 0);
            let space =
                if middle.first().is_some_and(|it| it.gap != Gap::None) && !before.is_empty() { " " } else { "" };
            track(before, chosen);
            place(opens, Part::Before, chosen, join(before) + space);

            let is_known = first.opaque.is_none() || first.alias.is_some_and(|(_, id)| self.is_keepable(id));
            let is_same =
                is_known && tokens_of(&join(middle)).iter().map(|it| &it.text).eq(run.iter().map(|it| &it.text));
            track(middle, first.site);
            edits.extend(first.site.map(|site| ((site, Part::Own), (!is_same).then(|| join(middle)))));

            let closes: Vec<Site> = last.site.into_iter().chain(last.closes.iter().copied()).collect();
            let partner = track(&after[..after.len().min(1)], None).flatten();
            let inner = closes.iter().rev().find(|it| partner.is_some() && it.within == partner).copied();
            let (head, tail) = after.split_at(usize::from(inner.is_some()));
            track(&after[after.len().min(1)..], None);
            let outer = closes.last().copied().filter(|_| end < pieces.len());
            own.end += if end == pieces.len() { head.len() } else { 0 };
            for site in closes {
                let mut all = if Some(site) == inner { head.to_vec() } else { Vec::new() };
                all.extend(tail.iter().filter(|_| Some(site) == outer).cloned());
                let space = if all.first().is_some_and(|it| it.gap != Gap::None) { " " } else { "" };
                edits.push(((site, Part::After), (!all.is_empty()).then(|| format!("{space}{}", join(&all)))));
            }
            at = end;
        }
        (own, edits)
    }

    /// Counts the votes, and edits the definitions.
    pub fn settle(&mut self) {
        let winner = |tally: &Tally| tally.iter().rev().max_by_key(|it| it.1).and_then(|it| it.0.clone());
        let edits: Vec<Edit> =
            self.votes.iter().map(|(key, tally)| (*key, winner(tally))).filter(|it| it.1.is_some()).collect();
        for group in edits.chunk_by(|a, b| a.0.0.within == b.0.0.within) {
            let Some(id) = group[0].0.0.within else { continue };
            let Origin::User(file, at) = self.readings.macros[id].origin else { continue };
            let bytes = self.readings.files[file].directives[at].bytes.clone();
            let text = self.apply(file, bytes.clone(), group);
            let encoded = encode(&text);
            let lexemes = lex::lex(&encoded);
            let keyword = lexemes.iter().position(|it| it.kind == lex::Kind::Word).unwrap_or(0);
            let parsed = parse_macro(&encoded, &lexemes[keyword + 1..], Origin::User(file, at), |_| None);
            if let Some(parsed) = parsed.filter(|_| balance(&text) == balance(&self.source.files[file].text(bytes))) {
                self.edited[id] = parsed;
                self.texts.insert(id, text.trim_end().into());
            }
        }
    }

    /// The text of some bytes with the edits made, which are in order.
    fn apply(&self, file: usize, bytes: Range<usize>, edits: &[Edit]) -> String {
        let source = &self.source.files[file];
        let (mut text, mut done) = (String::new(), bytes.start);
        let mut add = |part: &str| {
            text.extend(lex::would_fuse(&text, part).then_some(' '));
            text += part;
        };
        for ((site, part), new) in edits {
            let (from, to) = match part {
                Part::Before => (site.start, site.start),
                Part::Own => (site.start, site.end),
                Part::After => (site.end, site.end),
            };
            let Some(new) = new.as_ref().filter(|_| done <= from && to <= bytes.end) else { continue };
            add(&source.text(done..from));
            add(new);
            // What is deleted takes its space along.
            done = to
                + usize::from(
                    new.is_empty()
                        && source.bytes[to..bytes.end].starts_with(b" ")
                        && source.bytes[..from].ends_with(b" "),
                );
        }
        add(&source.text(done..bytes.end));
        text
    }

    /// The invocation's text with its arguments edited.
    pub fn candidate(&self, invocation: &Invocation) -> String {
        let mut edits: Vec<Edit> = invocation.edits.iter().filter(|(key, _)| key.0.within.is_none()).cloned().collect();
        edits.sort_by_key(|it| it.0);
        edits.dedup_by_key(|it| it.0);
        self.apply(invocation.file, invocation.bytes.clone(), &edits)
    }

    /// If `text` expands to `words` under the output's macros: the macros that it uses, and whether it has a pragma.
    pub fn verify(&self, text: &str, words: &[Word], defined: &HashMap<String, usize>) -> Option<(Vec<usize>, bool)> {
        let meaning = |name: &str| defined.get(name).copied();
        let mut expander = Expander {
            macros: &self.edited,
            meaning: &meaning,
            is_opaque: &|_| false,
            used: Vec::new(),
            saw_pragma: false,
        };
        let (got, wanted) = (expander.expand(tokens_of(text))?, tokens_of(&join(words)));
        let is_same = got.iter().map(|it| &it.text).eq(wanted.iter().map(|it| &it.text));
        (is_same && !expander.used.is_empty()).then_some((expander.used, expander.saw_pragma))
    }

    /// The macros that the output has from the start. One of the C library stands for its whole expansion.
    pub fn predefined(&mut self) -> HashMap<String, usize> {
        let outer = |id: &usize| !matches!(self.readings.macros[*id].origin, Origin::User(..)) && self.is_keepable(*id);
        let all: Vec<usize> = (0..self.edited.len()).filter(outer).collect();
        for &id in all.iter().filter(|id| self.readings.macros[**id].origin == Origin::System) {
            let meaning = |name: &str| self.readings.meaning(name, 0);
            let mut expander = Expander {
                macros: &self.readings.macros,
                meaning: &meaning,
                is_opaque: &|_| false,
                used: Vec::new(),
                saw_pragma: false,
            };
            let body = expander.expand(tokens_of(&self.readings.macros[id].name)).unwrap_or_default();
            self.edited[id].body = body.into_iter().map(|it| (it.text, it.is_spaced, None)).collect();
        }
        all.into_iter().map(|id| (self.edited[id].name.clone(), id)).collect()
    }
}
