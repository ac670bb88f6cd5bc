//! Pairs the lines of a file with those of its translation, so that each stands beside what it became.
//!
//! Each kernel is paired with its translation first. Then lines that occur once on each side are the anchors. Between two anchors, lines pair up by the words that they
//! share, of which rare ones count most. Of a template's instantiations, the first stands beside it.

use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// A line of the left side, of the right, or of both, counted from 0.
pub(super) type Pair = (Option<usize>, Option<usize>);

/// A gap with more pairs of lines than this is not searched for likenesses.
const LARGEST_GAP: usize = 250_000;
/// The percentage of their words that two lines must share.
const LEAST_LIKENESS: usize = 40;

struct Line<'a> {
    text: &'a str,
    /// Each with its weight. One that the other side never uses, such as `threadIdx`, weighs least.
    words: Vec<(&'a str, usize)>,
}

/// `kernels` has the lines of each on the left, in order, and its name in OpenCL.
pub(super) fn pairs(left: &[String], right: &[String], kernels: &[(Range<usize>, &str)]) -> Vec<Pair> {
    let (mut cuts, mut done) = (vec![(0, 0)], (0, 0));
    for (lines, name) in kernels {
        let head = format!(" {name}(");
        let start = (done.1..right.len()).find(|at| right[*at].contains("__kernel") && right[*at].contains(&head));
        let end = start.and_then(|start| (start..right.len()).find(|at| ends_function(&right[*at])));
        if let Some((start, end)) = start.zip(end).filter(|_| done.0 <= lines.start && lines.end <= left.len()) {
            done = (lines.end, end + 1);
            cuts.extend([(lines.start, start), done]);
        }
    }
    cuts.push((left.len(), right.len()));
    let part = |ends: &[(usize, usize)]| {
        let (from, to) = (ends[0], ends[1]);
        let all = pairs_within(&left[from.0..to.0], &right[from.1..to.1]).into_iter();
        all.map(move |(one, other)| (one.map(|at| from.0 + at), other.map(|at| from.1 + at)))
    };
    cuts.windows(2).flat_map(part).collect()
}

fn ends_function(line: &str) -> bool {
    line.starts_with('}') || line.contains("__kernel") && line.trim_end().ends_with('}')
}

fn pairs_within(left: &[String], right: &[String]) -> Vec<Pair> {
    let ((left_places, left_texts), (right_places, right_texts)) = (unique(left), unique(right));
    let mut anchors = Vec::new();
    for step in capture_diff_slices(Algorithm::Patience, &left_texts, &right_texts) {
        if let DiffOp::Equal { old_index, new_index, len } = step {
            anchors.extend((0..len).map(|at| (left_places[old_index + at], right_places[new_index + at])));
        }
    }
    let [left, right] = weighed(left, right);
    let (mut pairs, mut next) = (Vec::new(), (0, 0));
    for anchor in anchors.into_iter().chain([(left.len(), right.len())]) {
        let start = next;
        let within = alike(&left[start.0..anchor.0], &right[start.1..anchor.1]);
        for pair in within.into_iter().map(|(one, other)| (start.0 + one, start.1 + other)).chain([anchor]) {
            pairs.extend(side_by_side(next.0..pair.0, next.1..pair.1));
            pairs.push((Some(pair.0), Some(pair.1)));
            next = (pair.0 + 1, pair.1 + 1);
        }
    }
    pairs.pop();
    pairs
}

fn counts<'a>(items: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// The places and texts of the lines that hold a word and occur once.
fn unique(lines: &[String]) -> (Vec<usize>, Vec<&str>) {
    let texts = || lines.iter().map(|line| line.trim());
    let counts = counts(texts());
    texts().enumerate().filter(|(_, text)| counts[text] == 1 && text.contains(char::is_alphanumeric)).unzip()
}

fn weighed<'a>(left: &'a [String], right: &'a [String]) -> [Vec<Line<'a>>; 2] {
    let on_right: HashSet<_> = right.iter().flat_map(|line| words(line)).collect();
    let uses = counts(left.iter().flat_map(|line| words(line)).filter(|word| on_right.contains(word)));
    let weighed = |word| (word, uses.get(word).map_or(2, |uses| 2 + 20 / uses));
    let line = |text: &'a String| Line { text: text.trim(), words: words(text).into_iter().map(weighed).collect() };
    [left, right].map(|lines| lines.iter().map(line).collect())
}

/// From 0 to 100.
fn likeness(one: &Line, other: &Line) -> usize {
    if one.words.is_empty() || other.words.is_empty() {
        return 10 * usize::from(one.text == other.text);
    }
    let shared: usize = one.words.iter().filter(|word| other.words.contains(word)).map(|word| word.1).sum();
    let all: usize = one.words.iter().chain(&other.words).map(|word| word.1).sum();
    Some(200 * shared / all).filter(|&percent| percent >= LEAST_LIKENESS).unwrap_or(0)
}

/// Lines with no twin share rows only where they are few, and so likely to have become each other.
fn side_by_side(mut left: Range<usize>, mut right: Range<usize>) -> Vec<Pair> {
    if left.len().min(right.len()) * 3 < left.len().max(right.len()) {
        return left.map(|at| (Some(at), None)).chain(right.map(|at| (None, Some(at)))).collect();
    }
    std::iter::from_fn(|| Some((left.next(), right.next())).filter(|pair| *pair != (None, None))).collect()
}

/// The pairs, in order, whose likenesses have the greatest sum.
fn alike(left: &[Line], right: &[Line]) -> Vec<(usize, usize)> {
    if !(1..=LARGEST_GAP).contains(&(left.len() * right.len())) {
        return Vec::new();
    }
    let likeness = |one: usize, other: usize| likeness(&left[one], &right[other]);
    let mut best = vec![vec![0; right.len() + 1]; left.len() + 1];
    for one in (0..left.len()).rev() {
        for other in (0..right.len()).rev() {
            let paired = best[one + 1][other + 1] + likeness(one, other);
            best[one][other] = paired.max(best[one + 1][other]).max(best[one][other + 1]);
        }
    }
    let (mut found, mut one, mut other) = (Vec::new(), 0, 0);
    while one < left.len() && other < right.len() {
        let gain = likeness(one, other);
        if gain > 0 && best[one][other] == best[one + 1][other + 1] + gain {
            found.push((one, other));
            (one, other) = (one + 1, other + 1);
        } else if best[one][other] == best[one + 1][other] {
            one += 1;
        } else {
            other += 1;
        }
    }
    found
}

/// Each once.
fn words(line: &str) -> Vec<&str> {
    let mut words: Vec<_> = line.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.dedup();
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        text.split('|').map(String::from).collect()
    }

    #[test]
    fn a_template_stands_beside_its_first_instantiation() {
        let left = lines("template <class T> void k(T *v)|{|  T x = v[threadIdx.x];|  v[0] = x;|}");
        let instance =
            |name| format!("__kernel void k_{name}({name} *v)|{{|  {name} x = v[get_local_id(0)];|  v[0] = x;|}}");
        let right = lines(&["int", "float"].map(instance).join("||"));
        let pairs = pairs(&left, &right, &[(0..5, "k_int"), (0..5, "k_float")]);
        assert_eq!(pairs[..5], Vec::from_iter((0..5).map(|at| (Some(at), Some(at)))));
    }

    #[test]
    fn a_kernel_stands_beside_its_translation_and_every_line_is_there() {
        let left = lines("void host()|{|}||__global__ void k(int *v)|{|  *v = 1;|}|int main()|{|}");
        let right = lines("__kernel void k(__global int *v)|{|  *v = 1;|}");
        let pairs = pairs(&left, &right, &[]);
        let both: Vec<_> = pairs.iter().filter_map(|(one, other)| one.zip(*other)).collect();
        assert_eq!(both, [(4, 0), (5, 1), (6, 2), (7, 3)]);
        assert!(pairs.iter().filter_map(|pair| pair.0).eq(0..left.len()));
    }
}
