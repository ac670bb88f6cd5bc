//! The one namer. A declaration keeps its own name if it can, and otherwise takes as few further words as tell it
//! from the others: `reduce_float_256`, `Vec3_dot`, `sum_local`. Numbers come last.

use crate::reserved;
use crate::words::{Item, Printed};
use clport_tree::{EnumId, ExprKind, Function, FunctionId, GlobalId, Name, Program, RecordId, Role, StmtKind, lex};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Key {
    Item(Item),
    Enumerator(EnumId, usize),
}

/// By default every name is empty.
#[derive(Default)]
pub struct Names {
    file_scope: HashMap<Key, String>,
    locals: HashMap<FunctionId, Vec<String>>,
    fields: HashMap<RecordId, Vec<String>>,
    /// The records that a field points to, which need a tag.
    tagged: HashSet<RecordId>,
}

/// What a name may take on, in the order of preference.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    OwnerArguments,
    Arguments,
    Namespaces,
    Hint(usize),
    OwnerHints,
}

const DETAILS: [Detail; 7] = {
    use Detail::*;
    [OwnerArguments, Arguments, Namespaces, Hint(0), Hint(1), Hint(2), OwnerHints]
};

const LONGEST: usize = 72;

fn spell(name: &Name, details: &[Detail], is_owner: bool) -> String {
    let has = |detail| details.contains(&detail);
    let mut parts: Vec<String> = name.owner.iter().map(|owner| spell(&owner.0, details, true)).collect();
    parts.extend(name.namespaces.iter().filter(|_| has(Detail::Namespaces)).cloned());
    let text =
        if name.token.is_some() { &name.text } else { name.text.trim_start_matches('_').trim_start_matches("clport_") };
    parts.push(text.into());
    parts.extend(
        name.arguments
            .iter()
            .filter(|_| has(if is_owner { Detail::OwnerArguments } else { Detail::Arguments }))
            .cloned(),
    );
    let wanted = |(at, _): &(usize, &String)| has(if is_owner { Detail::OwnerHints } else { Detail::Hint(*at) });
    parts.extend(name.hints.iter().enumerate().filter(wanted).map(|(_, hint)| hint.clone()));
    parts.retain(|part| !part.is_empty());
    let whole = parts.join("_");
    if parts.len() > 1 { ascii(&whole).chars().take(LONGEST).collect() } else { ascii(&whole) }
}

/// Not all drivers take the other characters that C++ allows in a name.
fn ascii(name: &str) -> String {
    let plain =
        |it: char| if it.is_ascii_alphanumeric() || it == '_' { it.to_string() } else { format!("x{:x}", it as u32) };
    name.chars().map(plain).collect()
}

/// The first of `name`, `name_2`… that is free, which it then is no more.
fn numbered(name: &str, taken: &mut HashSet<String>) -> String {
    let candidates = (1..)
        .map(|number| if number == 1 { name.to_string() } else { format!("{}_{number}", name.trim_end_matches('_')) });
    let is_free = |it: &String| !taken.contains(it) && (it == name || !reserved::is_taken_everywhere(it));
    let found = candidates.into_iter().find(is_free).unwrap_or_default();
    taken.insert(found.clone());
    found
}

/// Gives each name a spelling of its own. Earlier ones win where only a number helps.
fn distinguish(names: &[&Name], is_reserved: impl Fn(&str) -> bool) -> Vec<String> {
    let mut details = vec![Vec::new(); names.len()];
    for detail in DETAILS {
        let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
        (0..names.len()).for_each(|at| groups.entry(spell(names[at], &details[at], false)).or_default().push(at));
        for (spelling, group) in groups {
            let with = |at: usize| spell(names[at], &[&details[at][..], &[detail]].concat(), false);
            let splits = group.iter().any(|&at| with(at) != with(group[0]));
            if splits || detail == Detail::Namespaces && is_reserved(&spelling) {
                group.into_iter().for_each(|at| details[at].push(detail));
            }
        }
    }
    let free = |(name, details): (&&Name, Vec<Detail>)| match spell(name, &details, false) {
        spelling if !is_reserved(&spelling) => spelling,
        spelling if name.token.is_none() => format!("cuda_{spelling}"),
        spelling => spelling + "_",
    };
    let wishes: Vec<String> = names.iter().zip(details).map(free).collect();
    let mut taken: HashSet<String> = wishes.iter().cloned().collect();
    let mut granted = HashSet::new();
    wishes.iter().map(|wish| if granted.insert(wish) { wish.clone() } else { numbered(wish, &mut taken) }).collect()
}

pub fn buffers(program: &Program, all: &[GlobalId]) -> BTreeMap<GlobalId, String> {
    let names: Vec<&Name> = all.iter().map(|id| &program[*id].name).collect();
    all.iter().copied().zip(distinguish(&names, |_| false)).collect()
}

impl Names {
    pub fn choose(program: &Program, drafts: &BTreeMap<Item, Printed>, macros: &HashSet<String>) -> Self {
        let tagged: BTreeSet<RecordId> = drafts.values().flat_map(|draft| draft.tags.iter().copied()).collect();
        let items: BTreeSet<Item> = drafts.keys().copied().chain(tagged.iter().copied().map(Item::Record)).collect();
        let mut wishes: Vec<(Key, &Name)> = items.iter().map(|item| (Key::Item(*item), item.name(program))).collect();
        for item in &items {
            if let Item::Enum(id) = *item {
                wishes.extend(
                    program[id].enumerators.iter().enumerate().map(|(at, it)| (Key::Enumerator(id, at), &it.0)),
                );
            }
        }
        wishes.retain(|(_, name)| !name.text.is_empty());
        let is_kernel = |key: &Key| matches!(key, Key::Item(Item::Function(id)) if program[*id].role == Role::Kernel);
        wishes.sort_by_key(|(key, name)| (!is_kernel(key), name.token.is_none(), name.token));
        let (keys, all): (Vec<Key>, Vec<&Name>) = wishes.into_iter().unzip();
        let spelled = distinguish(&all, |name| reserved::is_taken_at_file_scope(name) || macros.contains(name));
        let file_scope = keys.into_iter().zip(spelled).collect();
        let mut names = Self { file_scope, tagged: tagged.into_iter().collect(), ..Self::default() };
        for (item, draft) in drafts {
            match *item {
                Item::Function(id) => {
                    _ = names.locals.insert(id, names.variables(program, &program[id], draft, macros))
                }
                Item::Record(id) => {
                    let mut taken = HashSet::new();
                    let name = |field: &clport_tree::Field| numbered(&plain(&field.name), &mut taken);
                    names.fields.insert(id, program[id].fields.iter().map(name).collect());
                }
                _ => {}
            }
        }
        names
    }

    /// The user's variables keep their scopes, so they may share names. No variable hides what the function uses.
    fn variables(
        &self,
        program: &Program,
        function: &Function,
        draft: &Printed,
        macros: &HashSet<String>,
    ) -> Vec<String> {
        // No variable can hide the `x` of `vector.x`.
        let is_member = |at: usize| at > 0 && matches!(&*draft.words[at - 1].text, "." | "->");
        let words = draft.words.iter().enumerate();
        let words = words.flat_map(|(at, word)| lex::words(&word.text).skip(usize::from(is_member(at))));
        let mut used: HashSet<String> = words.map(Into::into).collect();
        for item in &draft.needs {
            used.insert(self.item(*item).into());
            if let Item::Enum(id) = *item {
                used.extend((0..program[id].enumerators.len()).map(|at| self.enumerator(id, at).to_string()));
            }
        }
        let mut is_live = vec![false; function.locals.len()];
        function.parameters.iter().for_each(|id| is_live[id.0] = true);
        function.body.walk(&mut |stmt| {
            if let StmtKind::Declare(all) = &stmt.kind {
                all.iter().for_each(|(id, _)| is_live[id.0] = true);
            }
        });
        function.body.walk_exprs(&mut |expr| {
            if let ExprKind::Local(id) = expr.kind {
                is_live[id.0] = true;
            }
        });
        // The members of a pack share a name and its token.
        let mut tokens = HashSet::new();
        let keeps = |(at, local): (usize, &clport_tree::Local)| {
            let is_first =
                tokens.insert((local.token, local.name.clone())) || !function.parameters.iter().any(|id| id.0 == at);
            is_live[at]
                && !local.generated
                && plain(&local.name) == local.name
                && !used.contains(&local.name)
                && is_first
        };
        let kept: Vec<bool> = function.locals.iter().enumerate().map(keeps).collect();
        let mut taken: HashSet<String> =
            function.locals.iter().zip(&kept).filter(|it| *it.1).map(|it| it.0.name.clone()).collect();
        let mut renamed: HashMap<&String, String> = HashMap::new();
        let mut all = Vec::new();
        for (at, local) in function.locals.iter().enumerate() {
            let wish =
                if function.span.is_some() { plain(&local.name) } else { plain(local.name.trim_start_matches('_')) };
            let is_clash = used.contains(&wish) || macros.contains(&wish);
            let wish = if is_clash { wish + "_" } else { wish };
            let is_own = !local.generated && !function.parameters.iter().any(|id| id.0 == at);
            all.push(match renamed.get(&local.name) {
                _ if kept[at] || !is_live[at] => local.name.clone(),
                Some(name) if is_own => name.clone(),
                _ => std::iter::repeat_with(|| numbered(&wish, &mut taken))
                    .find(|it| !used.contains(it))
                    .unwrap_or_default(),
            });
            renamed.extend((is_own && is_live[at]).then(|| (&local.name, all[at].clone())));
        }
        all
    }

    pub fn item(&self, item: Item) -> &str {
        self.file_scope.get(&Key::Item(item)).map_or("", String::as_str)
    }

    pub fn enumerator(&self, id: EnumId, at: usize) -> &str {
        self.file_scope.get(&Key::Enumerator(id, at)).map_or("", String::as_str)
    }

    pub fn local(&self, id: FunctionId, at: usize) -> &str {
        self.locals.get(&id).map_or("", |all| &all[at])
    }

    pub fn field(&self, id: RecordId, at: usize) -> &str {
        self.fields.get(&id).map_or("", |all| &all[at])
    }

    pub fn is_tagged(&self, id: RecordId) -> bool {
        self.tagged.contains(&id)
    }
}

/// A name for a variable, member or label.
pub fn plain(name: &str) -> String {
    let name = if name.starts_with(|it: char| !it.is_ascii_digit()) { ascii(name) } else { format!("_{name}") };
    if reserved::is_taken_everywhere(&name) { name + "_" } else { name }
}
