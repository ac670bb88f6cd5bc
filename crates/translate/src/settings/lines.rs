//! Merges what several compilations made of one file into a text that reads, under each one's flags, as its own did.
//!
//! ```text
//! #ifdef FAST        #ifdef FAST             #ifdef FAST
//! x = rsqrt(y);      #error …                x = rsqrt(y);
//! #else          +   #else             =>    #else
//! #error …           x = 1 / sqrt(y);        x = 1 / sqrt(y);
//! #endif             #endif                  #endif
//! ```
//!
//! The user's conditionals take each arm from those that read it. Other lines that differ get a new conditional.

use super::Conditions;
use clport_host::Alternatives;
use clport_print::UNTRANSLATED;
use clport_tree::lex::{self, Kind};
use clport_tree::{decode, encode};
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// A line, or a whole conditional.
struct Node {
    /// The line, or the conditional's directives.
    text: Vec<String>,
    arms: Vec<Block>,
    is_code: bool,
    /// The drafts that have it.
    owners: Vec<usize>,
}

struct Block {
    nodes: Vec<Node>,
    /// The drafts whose text this is.
    readers: Vec<usize>,
}

/// Each text comes with the number of its draft.
pub fn merge(texts: &[(usize, String)], conditions: &mut Conditions) -> String {
    if texts.iter().all(|it| it.1 == texts[0].1) {
        return texts[0].1.clone();
    }
    let merged = texts.iter().map(|(draft, text)| parse(text, *draft)).reduce(join);
    merged.map(|it| it.render(&it.readers, conditions)).unwrap_or_default()
}

fn parse(text: &str, draft: usize) -> Block {
    let empty = || Block { nodes: Vec::new(), readers: vec![draft] };
    let bytes = encode(text);
    // The open conditionals, each with the block that it stands in.
    let (mut open, mut block): (Vec<(Block, Node)>, Block) = (Vec::new(), empty());
    for line in lex::lex(&bytes).split_inclusive(|it| it.kind == Kind::Newline) {
        let text = decode(&bytes[line[0].start..line[line.len() - 1].end]);
        let words: Vec<&[u8]> = line.iter().filter(|it| it.is_token()).take(2).map(|it| &bytes[it.range()]).collect();
        let node = |text| Node { text: vec![text], arms: Vec::new(), is_code: !words.is_empty(), owners: vec![draft] };
        let keyword = if let [b"#", keyword] = words[..] { keyword } else { b"" };
        if keyword.starts_with(b"if") {
            open.push((std::mem::replace(&mut block, empty()), node(text)));
        } else if let Some((outer, mut conditional)) =
            open.pop_if(|_| keyword.starts_with(b"el") || keyword == b"endif")
        {
            conditional.text.push(text);
            conditional.arms.push(std::mem::replace(&mut block, empty()));
            if keyword == b"endif" {
                block = outer;
                block.nodes.push(conditional);
            } else {
                open.push((outer, conditional));
            }
        } else {
            block.nodes.push(node(text));
        }
    }
    block
}

fn join(one: Block, other: Block) -> Block {
    let is_unread = |it: &Block| it.nodes.first().is_some_and(|first| first.text[0].trim() == UNTRANSLATED);
    if is_unread(&other) {
        return one;
    } else if is_unread(&one) {
        return other;
    }
    let keys = |block: &Block| block.nodes.iter().map(|it| it.text.concat()).collect::<Vec<_>>();
    let steps = capture_diff_slices(Algorithm::Patience, &keys(&one), &keys(&other));
    let (mut left, mut right, mut nodes) = (one.nodes.into_iter(), other.nodes.into_iter(), Vec::new());
    for step in steps {
        let (old, new) = (left.by_ref().take(step.old_range().len()), right.by_ref().take(step.new_range().len()));
        if let DiffOp::Equal { .. } = step {
            nodes.extend(old.zip(new).map(|(old, new)| Node {
                arms: old.arms.into_iter().zip(new.arms).map(|(a, b)| join(a, b)).collect(),
                owners: [old.owners, new.owners].concat(),
                ..old
            }));
        } else {
            nodes.extend(old.chain(new));
        }
    }
    Block { nodes, readers: [one.readers, other.readers].concat() }
}

impl Block {
    /// The text for those of its readers that get this far.
    fn render(&self, present: &[usize], conditions: &mut Conditions) -> String {
        let mut readers: Vec<usize> = self.readers.iter().copied().filter(|it| present.contains(it)).collect();
        if readers.is_empty() {
            readers.push(self.readers[0]);
        }
        let is_common = |node: &Node| readers.iter().all(|it| node.owners.contains(it));
        let mut text = String::new();
        for run in self.nodes.chunk_by(|a, b| is_common(a) == is_common(b)) {
            if is_common(&run[0]) || run.iter().all(|it| !it.is_code) {
                text.extend(run.iter().map(|node| node.render(&readers, conditions)));
                continue;
            }
            let mut groups: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
            for &reader in &readers {
                let own: Vec<usize> = (0..run.len()).filter(|at| run[*at].owners.contains(&reader)).collect();
                match groups.iter_mut().find(|it| it.0 == own) {
                    Some(group) => group.1.push(reader),
                    None => groups.push((own, vec![reader])),
                }
            }
            let render = |(own, drafts): (Vec<usize>, Vec<usize>)| {
                (own.iter().map(|at| run[*at].render(&drafts, conditions)).collect(), drafts)
            };
            let alternatives: Alternatives = groups.into_iter().map(render).collect();
            text += &conditions.choose(alternatives);
        }
        text
    }
}

impl Node {
    fn render(&self, present: &[usize], conditions: &mut Conditions) -> String {
        let arms = self.arms.iter().map(|arm| arm.render(present, conditions)).chain([String::new()]);
        self.text.iter().zip(arms).map(|(line, arm)| line.clone() + &arm).collect()
    }
}
