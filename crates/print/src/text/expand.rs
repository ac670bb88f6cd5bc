//! Expands macros as C does, and remembers where each token was spelled and what it stands at the edge of.
//!
//! Nothing rests on this being complete: a macro is kept only where this expansion of the source agrees with
//! Clang's.

use super::readings::{Macro, Site};
use std::collections::VecDeque;

#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub text: String,
    pub is_spaced: bool,
    /// None for a token that `#` or `##` made, or that the command line gave.
    pub site: Option<Site>,
    /// The parameters and invocations that it is the first token of, innermost first, and the last token of.
    pub opens: Vec<Site>,
    pub closes: Vec<Site>,
    /// The invocation of a macro that the output will not have, which its site then is.
    pub opaque: Option<usize>,
    /// The outermost invocation of a macro without parameters that made it, and that macro.
    pub alias: Option<(usize, usize)>,
    hidden: Vec<usize>,
}

impl Piece {
    pub fn new(text: String, is_spaced: bool, site: Option<Site>) -> Self {
        Self { text, is_spaced, site, ..Self::default() }
    }
}

pub struct Expander<'a> {
    pub macros: &'a [Macro],
    pub meaning: &'a dyn Fn(&str) -> Option<usize>,
    pub is_opaque: &'a dyn Fn(usize) -> bool,
    /// The macros that were expanded, once for each invocation.
    pub used: Vec<usize>,
    pub saw_pragma: bool,
}

const MOST_INVOCATIONS: usize = 100_000;

impl Expander<'_> {
    pub fn expand(&mut self, input: Vec<Piece>) -> Option<Vec<Piece>> {
        let (mut input, mut output) = (VecDeque::from(input), Vec::new());
        while let Some(name) = input.pop_front() {
            let is_called = input.front().is_some_and(|next| next.text == "(");
            if name.text == "_Pragma" && is_called {
                let (arguments, _) = collect(&mut input, usize::MAX)?;
                let count = arguments.first()?.first()?.text.strip_prefix("\"unroll")?.to_string();
                self.saw_pragma = true;
                count.chars().all(|it| !it.is_alphabetic()).then_some(())?;
                continue;
            }
            let found = (self.meaning)(&name.text).filter(|id| !name.hidden.contains(id));
            match found.filter(|id| is_called || self.macros[*id].parameters.is_none()) {
                Some(_) if self.used.len() > MOST_INVOCATIONS => return None,
                Some(id) => self.invoke(id, name, &mut input)?.into_iter().rev().for_each(|it| input.push_front(it)),
                None => output.push(name),
            }
        }
        Some(output)
    }

    fn invoke(&mut self, id: usize, name: Piece, input: &mut VecDeque<Piece>) -> Option<Vec<Piece>> {
        let definition = &self.macros[id];
        self.used.push(id);
        let invocation = self.used.len();
        let (arguments, last) = match &definition.parameters {
            Some(all) => collect(input, if definition.is_variadic { all.len() } else { usize::MAX })?,
            None => (Vec::new(), name.clone()),
        };
        let mut result = self.substitute(definition, &arguments)?;
        let place = |it: &Piece| it.site.map(|site| (site.file, site.within));
        let is_in_one_place = arguments.iter().flatten().chain([&last]).all(|it| place(it) == place(&name));
        let whole =
            name.site.zip(last.site).filter(|_| is_in_one_place).map(|(first, last)| Site { end: last.end, ..first });
        for piece in &mut result {
            piece.hidden.extend(name.hidden.iter().filter(|it| last.hidden.contains(it)).chain([&id]));
            if name.opaque.is_some() || (self.is_opaque)(id) {
                (piece.site, piece.opaque) = (whole, name.opaque.or(Some(invocation)));
                (piece.opens, piece.closes) = (Vec::new(), Vec::new());
            }
            if definition.parameters.is_none() || name.alias.is_some() {
                piece.alias = name.alias.or(Some((invocation, id)));
            }
        }
        let is_visible = name.opaque.is_none() && !(self.is_opaque)(id);
        if let Some(first) = result.first_mut() {
            first.is_spaced = name.is_spaced;
            first.opens.extend(name.site.filter(|_| is_visible).into_iter().chain(name.opens));
        }
        if let Some(end) = result.last_mut() {
            end.closes.extend(last.site.filter(|_| is_visible).into_iter().chain(last.closes));
        }
        Some(result)
    }

    fn substitute(&mut self, definition: &Macro, arguments: &[Vec<Piece>]) -> Option<Vec<Piece>> {
        let text = |at: usize| definition.body.get(at).map_or("", |it| it.0.as_str());
        let argument = |at: usize| {
            let position = definition.parameters.as_ref()?.iter().position(|it| it == text(at))?;
            Some(arguments.get(position).cloned().unwrap_or_default())
        };
        let (mut result, mut left_is_empty): (Vec<Piece>, bool) = (Vec::new(), false);
        for (at, (word, is_spaced, site)) in definition.body.iter().enumerate() {
            let before = if at == 0 { "" } else { text(at - 1) };
            let mut pieces = match argument(at) {
                None if word == "##" || word == "#" && argument(at + 1).is_some() => continue,
                None => vec![Piece::new(word.clone(), *is_spaced, *site)],
                Some(pieces) if before == "#" => vec![Piece::new(quote(&pieces), *is_spaced, None)],
                Some(pieces) if before == "##" || text(at + 1) == "##" => pieces,
                Some(pieces) => {
                    let mut pieces = self.expand(pieces)?;
                    pieces
                        .first_mut()
                        .into_iter()
                        .for_each(|it| (it.is_spaced, _) = (*is_spaced, it.opens.extend(site)));
                    pieces.last_mut().into_iter().for_each(|it| it.closes.extend(site));
                    pieces
                }
            };
            let is_empty = pieces.is_empty();
            if before == "##" && !left_is_empty && !is_empty {
                let left = result.pop()?;
                pieces[0] =
                    Piece { opens: left.opens, ..Piece::new(left.text + &pieces[0].text, left.is_spaced, None) };
            }
            left_is_empty = is_empty && (before != "##" || left_is_empty);
            result.extend(pieces);
        }
        Some(result)
    }
}

/// Takes the arguments in parentheses, at most `most`, and gives them with the closing parenthesis.
fn collect(input: &mut VecDeque<Piece>, most: usize) -> Option<(Vec<Vec<Piece>>, Piece)> {
    input.pop_front();
    let (mut all, mut depth) = (vec![Vec::new()], 0);
    loop {
        let piece = input.pop_front()?;
        match piece.text.as_str() {
            ")" if depth == 0 => return Some((all, piece)),
            "," if depth == 0 && all.len() < most => all.push(Vec::new()),
            text => {
                depth += i32::from(text == "(") - i32::from(text == ")");
                all.last_mut()?.push(piece);
            }
        }
    }
}

fn quote(pieces: &[Piece]) -> String {
    let spell = |(at, it): (usize, &Piece)| {
        let space = if at > 0 && it.is_spaced { " " } else { "" };
        format!("{space}{}", it.text.replace('\\', "\\\\").replace('"', "\\\""))
    };
    format!("\"{}\"", pieces.iter().enumerate().map(spell).collect::<String>())
}
