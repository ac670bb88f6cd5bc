//! Arranges the items in files that mirror the user's. An item stands where its source does, unless it needs a type
//! that comes later. Definitions, conditionals and headers appear if something that is printed depends on them.

use super::baked;
use super::fold::Folder;
use super::layout::{self, Plan};
use super::libraries;
use super::readings::Readings;
use super::trivia::{Context, UNTRANSLATED};
use crate::OpenClFile;
use crate::words::{Item, Printed};
use clport_tree::lex::Kind;
use clport_tree::{Source, Span};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

enum Piece {
    Code(String),
    /// A `#define` or `#undef` of the name, with its comments, and its place among the reading's directives.
    Definition(String, String, usize),
    /// A directive of a conditional that can be kept, by its place, with the macros that the conditional tests.
    Conditional(usize, Vec<String>),
    Include(usize),
    Libraries,
}

struct Arranger<'a> {
    context: Context<'a>,
    items: &'a BTreeMap<Item, Printed>,
    plans: BTreeMap<Item, Plan>,
    /// The items that have a place in the source, in its order.
    coming: VecDeque<(Span, Item)>,
    waiting: Vec<Item>,
    done: BTreeSet<Item>,
    announced: BTreeSet<Item>,
    /// Those of each reading, and last those of the libraries' file.
    pieces: Vec<Vec<Piece>>,
    is_library: Vec<bool>,
    of_libraries: BTreeSet<Item>,
    /// For each reading, how many of its tokens were printed there unchanged, and how many items were printed there.
    unchanged: Vec<(usize, usize)>,
}

/// Gives the files, and the macros that are baked into them.
pub fn files(
    source: &Source,
    readings: &Readings,
    items: &BTreeMap<Item, Printed>,
    preamble: &[String],
    has_templates: bool,
) -> (Vec<OpenClFile>, BTreeSet<String>) {
    let mut folder = Folder::new(source, readings, items.values().flat_map(|it| &it.words));
    let plans = items.iter().filter_map(|(item, it)| Some((*item, layout::plan(source, &mut folder, it)?))).collect();
    folder.settle();
    let defined = folder.predefined();
    let (needed, written, texts, evidence) = Default::default();
    let context = Context { source, readings, folder, defined, needed, written, texts, evidence };
    // What a function declares comes before that function.
    let functions = || items.values().filter(|it| it.prototype.is_some()).filter_map(|it| it.span);
    let start =
        |span: Span| functions().filter(|outer| outer.contains(span.0)).fold(span.0, |start, outer| start.min(outer.0));
    let mut coming: Vec<(Span, Item)> =
        items.iter().filter_map(|(item, it)| Some((Span(start(it.span?), it.span?.1), *item))).collect();
    coming.sort();
    let (is_library, apart) = (libraries::readings(source), source.files.len());
    let mut it = Arranger {
        of_libraries: libraries::items(source, items, &is_library),
        is_library,
        context,
        items,
        plans,
        coming: coming.into(),
        waiting: Vec::new(),
        done: BTreeSet::new(),
        announced: BTreeSet::new(),
        pieces: (0..=apart).map(|_| Vec::new()).collect(),
        unchanged: vec![(0, 0); apart + 1],
    };
    let openings: Vec<String> = (0..source.files.len()).map(|file| it.opening(file)).collect();
    for file in Readings::roots(source) {
        it.walk(file);
        it.pieces[0].extend((file != 0).then_some(Piece::Include(file)));
    }
    for item in std::mem::take(&mut it.waiting) {
        if it.of_libraries.contains(&item) {
            it.emit(item, apart);
        }
    }
    it.pieces[0].push(Piece::Libraries);
    items.keys().for_each(|item| it.emit(*item, 0));
    let mut writer = Writer { arranger: it, openings, files: Vec::new() };
    let mut count = usize::MAX;
    // Keeping a conditional may need further macros, and those further conditionals.
    while std::mem::replace(&mut count, writer.arranger.context.needed.len()) != count {
        writer.files.clear();
        let mut paragraphs = Vec::from_iter((!preamble.is_empty()).then(|| preamble.join("\n")));
        paragraphs.extend(writer.paragraphs(0));
        writer.add(0, format!("{}.cl", stem(&source.files[0].path)), paragraphs);
    }
    writer.files.rotate_right(1);
    let Arranger { mut context, plans, .. } = writer.arranger;
    context.evidence.has_folded = has_templates || plans.values().any(|it| it.has_folded);
    let is_fixed = |item: &Item| matches!(item, Item::Record(_) | Item::Alias(_)) || !plans.contains_key(item);
    let code: Vec<Span> = items.values().filter_map(|it| it.span).collect();
    let layouts: Vec<Span> = items.iter().filter(|it| is_fixed(it.0)).filter_map(|it| it.1.span).collect();
    (writer.files, baked::baked(&context, &code, &layouts))
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn stem(path: &str) -> &str {
    base_name(path).rsplit_once('.').map_or(base_name(path), |it| it.0)
}

/// The way from the folder of one file to `name` in that of another.
fn relative(from: &str, to: &str, name: &str) -> String {
    let folder = |path: &str| Vec::from_iter(path.rsplit_once('/').map_or("", |it| it.0).split('/').map(String::from));
    let (from, to) = (folder(from), folder(to));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].iter().map(|part| format!("{part}/")).collect::<String>() + name
}

impl Arranger<'_> {
    /// The comment that a file starts with, unless it is that of a declaration right after it.
    fn opening(&mut self, file: usize) -> String {
        let lexemes = &self.context.readings.files[file].lexemes;
        let head = &lexemes[..lexemes.iter().position(|it| it.is_token()).unwrap_or(lexemes.len())];
        let is_before_code = lexemes.get(head.len()).is_some_and(|it| it.directive.is_none());
        let is_blank_after = |at: usize| {
            head[at + 1..]
                .iter()
                .filter(|it| it.kind != Kind::Space)
                .take(2)
                .filter(|it| it.kind == Kind::Newline)
                .count()
                == 2
        };
        let last =
            (0..head.len()).rfind(|&at| head[at].kind == Kind::Comment && (!is_before_code || is_blank_after(at)));
        last.map_or(String::new(), |at| layout::dedent(&self.context.comments_before(file, head[at].end, false), ""))
    }

    fn walk(&mut self, file: usize) {
        let (source, readings) = (self.context.source, self.context.readings);
        for (at, directive) in readings.files[file].directives.iter().enumerate() {
            self.reach(directive.position, file);
            let is_inside_code = |(_, item): (&Item, &Printed)| {
                let lies_within = |span: Span, member: &usize| {
                    let position = readings.files[file].directives[*member].position;
                    (span.0 as usize) < position && position <= span.1 as usize
                };
                item.span.is_some_and(|span| directive.group.iter().any(|member| lies_within(span, member)))
            };
            let is_live =
                directive.group.first().is_some_and(|first| !readings.files[file].directives[*first].is_skipped);
            match directive.word(0) {
                _ if is_live => {
                    let names =
                        self.context.tested(file, &directive.group).filter(|_| !self.items.iter().any(is_inside_code));
                    self.pieces[file].extend(names.map(|names| Piece::Conditional(at, names)));
                }
                _ if directive.is_skipped || self.context.written.contains(&(file, directive.bytes.start)) => {}
                "define" | "undef" => {
                    if let Some(text) = self.context.definition(file, directive) {
                        let comments = self.context.comments_before(file, directive.bytes.start, true);
                        self.pieces[file].push(Piece::Definition(
                            directive.word(1).into(),
                            layout::dedent(&(comments + &text), ""),
                            at,
                        ));
                    }
                }
                _ => {
                    let includes = source.files[file].includes.iter().filter(|it| directive.bytes.contains(&it.start));
                    for inner in includes.filter_map(|it| it.file) {
                        self.walk(inner);
                        self.pieces[file].push(Piece::Include(inner));
                    }
                }
            }
        }
        let end = source.tokens.iter().rposition(|token| token.file == file).map_or(0, |last| last + 1);
        self.reach(end, file);
    }

    /// Prints the items that start before a token, and those that waited for them.
    fn reach(&mut self, position: usize, file: usize) {
        while let Some((_, item)) = self.coming.front().copied().filter(|(span, _)| (span.0 as usize) < position) {
            self.coming.pop_front();
            self.waiting.push(item);
            while let Some(at) = self.waiting.iter().position(|item| self.belongs(*item, file) && self.is_ready(*item))
            {
                let item = self.waiting.remove(at);
                self.emit(item, file);
            }
        }
    }

    fn belongs(&self, item: Item, file: usize) -> bool {
        self.is_library[file] || !self.of_libraries.contains(&item)
    }

    fn is_ready(&self, item: Item) -> bool {
        self.items[&item].needs.iter().all(|need| self.is_available(*need))
    }

    /// An item without a source is printed when it is first needed, and a later function gets a prototype.
    fn is_available(&self, item: Item) -> bool {
        let it = &self.items[&item];
        match &it.prototype {
            _ if self.done.contains(&item) => true,
            _ if it.span.is_none() => self.is_ready(item),
            Some((_, needs)) => needs.iter().all(|need| self.is_available(*need)),
            None => self.of_libraries.contains(&item) && self.waiting.contains(&item) && self.is_ready(item),
        }
    }

    fn emit(&mut self, item: Item, file: usize) {
        if !self.done.insert(item) {
            return;
        }
        let (it, source) = (&self.items[&item], self.context.source);
        for need in &it.needs {
            let other = &self.items[need];
            match &other.prototype {
                Some((length, needs)) if other.span.is_some() && !self.done.contains(need) => {
                    needs.iter().for_each(|need| self.emit(*need, file));
                    if self.announced.insert(*need) {
                        self.pieces[file].push(Piece::Code(layout::plain(&other.words[..*length]) + ";"));
                    }
                }
                _ => self.emit(*need, file),
            }
        }
        let mut text = match self.plans.get(&item).zip(it.span) {
            Some((plan, span)) => {
                let (first, last) = (source.token(span.0), source.token(span.1));
                let margin = layout::margin(source, first.file, first.start);
                let comments = layout::dedent(&self.context.comments_before(first.file, first.start, false), &margin);
                self.unchanged[file].0 +=
                    if plan.is_unchanged && first.file == file { span.range().len() } else { usize::MAX >> 20 };
                comments
                    + &layout::render(&mut self.context, plan, &it.words)
                    + &self.context.comment_after(last.file, last.end)
            }
            None => layout::plain(&it.words),
        };
        self.unchanged[file].1 += usize::from(!self.plans.contains_key(&item));
        text.extend(it.postscript.iter().map(|line| format!("\n{line}")));
        self.pieces[file].push(Piece::Code(text));
    }
}

struct Writer<'a> {
    arranger: Arranger<'a>,
    openings: Vec<String>,
    files: Vec<OpenClFile>,
}

impl Writer<'_> {
    fn text(&self, origin: usize, paragraphs: &[String]) -> String {
        let all = std::iter::once(&self.openings[origin]).chain(paragraphs).filter(|it| !it.is_empty());
        all.map(String::as_str).collect::<Vec<_>>().join("\n\n") + "\n"
    }

    fn add(&mut self, origin: usize, name: String, paragraphs: Vec<String>) {
        self.files.push(OpenClFile { origin, name, text: self.text(origin, &paragraphs) });
    }

    fn include_libraries(&mut self) -> Option<String> {
        let name = format!("{}.libraries.clh", stem(&self.arranger.context.source.files[0].path));
        let pieces = self.arranger.pieces.last().filter(|it| !it.is_empty())?;
        let code = pieces.iter().filter_map(|it| if let Piece::Code(text) = it { Some(text.as_str()) } else { None });
        let text = Vec::from_iter(std::iter::once(libraries::OPENING).chain(code)).join("\n\n") + "\n";
        let line = format!("#include \"{name}\"");
        self.files.push(OpenClFile { origin: 0, name, text });
        Some(line)
    }

    /// Whether a header is plain C that OpenCL reads exactly as CUDA does, so that both sides can include it.
    fn is_shared(&self, file: usize) -> bool {
        let (context, (tokens, foreign)) = (&self.arranger.context, self.arranger.unchanged[file]);
        let is_plain = |it: &super::readings::Directive| match it.word(0) {
            _ if !it.group.is_empty() => context.tested(file, &it.group).is_some(),
            "define" => {
                let is_kept = |id: usize| context.folder.is_keepable(id) && context.folder.edited_text(id).is_none();
                context.readings.definitions(it.word(1)).all(is_kept)
                    && !crate::reserved::is_taken_at_file_scope(it.word(1))
            }
            other => other == "pragma" && it.word(1) == "once" || it.is_skipped && other != "include",
        };
        let own = context.source.tokens.iter().filter(|token| token.file == file);
        let is_same_file = |it: &&clport_tree::File| it.path == context.source.files[file].path;
        foreign == 0
            && !context.source.is_linked
            && tokens == own.clone().count()
            && own.clone().all(|token| {
                token.file == file && token.spelled.is_some()
                    || context
                        .readings
                        .meaning(&context.source.files[file].text(token.start..token.end), usize::MAX)
                        .is_some_and(|id| {
                            context.folder.is_keepable(id) && context.needed.contains(&context.readings.macros[id].name)
                        })
            })
            && context.source.files.iter().filter(is_same_file).count() == 1
            && !context.source.files[file].path.ends_with(".cu")
            && context.readings.files[file].directives.iter().all(is_plain)
    }

    fn include(&mut self, file: usize, inner: usize) -> Option<String> {
        let source = self.arranger.context.source;
        let paragraphs = self.paragraphs(inner);
        let path = &source.files[inner].path;
        let name = if paragraphs.is_empty() {
            return None;
        } else if self.is_shared(inner) {
            // The whole header is read, so all that it tests must be as it was.
            let tested = self.arranger.pieces[inner]
                .iter()
                .flat_map(|piece| if let Piece::Conditional(_, names) = piece { &names[..] } else { &[] });
            self.arranger.context.needed.extend(tested.cloned());
            let groups = self.arranger.context.readings.files[inner].directives.iter().flat_map(|it| it.group.first());
            self.arranger.context.evidence.conditionals.extend(groups.map(|first| (inner, *first)));
            base_name(path).to_string()
        } else if let Some(twin) = self
            .files
            .iter()
            .find(|it| source.files[it.origin].path == *path && it.text == self.text(inner, &paragraphs))
        {
            twin.name.clone()
        } else {
            let folder = |path: &str| path.rsplit_once('/').map(|it| it.0.to_string());
            let is_free = |name: &String| {
                !self.files.iter().any(|it| it.name == *name && folder(&source.files[it.origin].path) == folder(path))
            };
            let plain = [format!("{}.clh", stem(path)), format!("{}.clh", base_name(path))];
            let name = plain
                .into_iter()
                .chain((2..).map(|number| format!("{}.{number}.clh", base_name(path))))
                .find(is_free)?;
            self.add(inner, name.clone(), paragraphs);
            name
        };
        Some(format!("#include \"{}\"", relative(&source.files[file].path, path, &name)))
    }

    /// A reading's text, in the parts that blank lines separate.
    fn paragraphs(&mut self, file: usize) -> Vec<String> {
        let (source, readings) = (self.arranger.context.source, self.arranger.context.readings);
        let directives = &readings.files[file].directives;
        // Each line, with the directive that it is; and for each open conditional, where it began and if it matters.
        let mut lines: Vec<(String, Option<usize>)> = Vec::new();
        let mut open: Vec<(usize, bool)> = Vec::new();
        for index in 0..self.arranger.pieces[file].len() {
            let context = &mut self.arranger.context;
            let line = match &self.arranger.pieces[file][index] {
                Piece::Code(text) => Some((text.clone(), None)),
                Piece::Definition(name, text, at) => context.needed.contains(name).then(|| (text.clone(), Some(*at))),
                &Piece::Include(inner) => self.include(file, inner).map(|text| (text, None)),
                Piece::Libraries => self.include_libraries().map(|text| (text, None)),
                Piece::Conditional(at, names) => {
                    let (directive, arm) = (&directives[*at], context.skipped_arm(file, *at));
                    open.extend((directive.group[0] == *at).then_some((lines.len(), false)));
                    let mut text = source.files[file].text(directive.bytes.clone());
                    if let Some(arm) = arm {
                        let defines = directives.iter().any(|it| {
                            arm.contains(&it.bytes.start)
                                && it.word(0) == "define"
                                && context.needed.contains(it.word(1))
                        });
                        open.last_mut().into_iter().for_each(|it| it.1 |= defines);
                        let is_harmless = context.is_harmless(file, arm.clone());
                        text += &if is_harmless {
                            source.files[file].text(arm).trim_end().to_string()
                        } else {
                            format!("\n{UNTRANSLATED}")
                        };
                    }
                    lines.push((layout::dedent(&text, ""), Some(*at)));
                    match open.pop_if(|_| directive.word(0) == "endif") {
                        Some((_, true)) => {
                            context.needed.extend(names.iter().cloned());
                            context.evidence.conditionals.insert((file, directive.group[0]));
                        }
                        Some((start, false)) => {
                            lines.truncate(start);
                            continue;
                        }
                        None => continue,
                    }
                    open.last_mut().into_iter().for_each(|it| it.1 = true);
                    None
                }
            };
            open.last_mut().into_iter().for_each(|it| it.1 |= line.is_some());
            lines.extend(line);
        }
        let touches = |a: &(String, Option<usize>), b: &(String, Option<usize>)| match a.1.zip(b.1) {
            Some((a, b)) => {
                let between = readings.files[file].within(directives[a].bytes.end..directives[b].bytes.start);
                let marks: Vec<Kind> = between.iter().map(|it| it.kind).filter(|it| *it != Kind::Space).collect();
                !marks.windows(2).any(|pair| pair == [Kind::Newline; 2])
                    || source.files[file].is_skipped(directives[a].bytes.end)
            }
            None => a.0.starts_with("#include") && b.0.starts_with("#include"),
        };
        lines.chunk_by(touches).map(|run| Vec::from_iter(run.iter().map(|it| it.0.as_str())).join("\n")).collect()
    }
}
