//! Merges the user's edits of a file with a new translation of it, line by line and on bytes in any encoding.
//!
//! Both are compared with what was generated last time. Lines that all three share divide the file into stretches.
//! A stretch that one side changed takes that change. One that both changed is a conflict, so as in git, changes to
//! neighbouring lines conflict too.
//!
//! Line endings take no part in the comparison, since a checkout may have converted them. The file keeps the user's.

use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::collections::HashSet;

const OPENING: &str = "<<<<<<< your edit";
const DIVIDER: &str = "=======";
const CLOSING: &str = ">>>>>>> new translation";

/// A line, which equals another whatever their endings.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a [u8],
    ending: &'a [u8],
}

impl PartialEq for Line<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

fn lines(bytes: &[u8]) -> Vec<Line<'_>> {
    let split = bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let text = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
        Line { text, ending: &line[text.len()..] }
    });
    split.collect()
}

/// Whether two files differ at most in their line endings.
pub(super) fn is_same_text(one: &[u8], other: &[u8]) -> bool {
    one == other || lines(one) == lines(other)
}

/// Whether the marks of a conflict are still there.
pub(super) fn is_unresolved(bytes: &[u8]) -> bool {
    lines(bytes).iter().any(|line| [OPENING, CLOSING].iter().any(|mark| line.text.trim_ascii() == mark.as_bytes()))
}

/// Whether at least half of the longer file's lines are in the other too.
pub(super) fn is_similar(one: &[u8], other: &[u8]) -> bool {
    let (one, other) = (lines(one), lines(other));
    2 * twins(&one, &other).iter().flatten().count() >= one.len().max(other.len())
}

/// The merged file, in which [`is_unresolved`] finds any conflict.
pub(super) fn merge(base: &[u8], edited: &[u8], new: &[u8]) -> Vec<u8> {
    if base == edited {
        return new.to_owned();
    }
    let (base, edited, new) = (lines(base), lines(edited), lines(new));
    let mut out = Output { bytes: Vec::new(), ending: usual_ending(&edited), converts: false };
    out.converts = out.ending != usual_ending(&new);

    let twins = twins(&base, &edited).into_iter().zip(twins(&base, &new)).enumerate();
    let shared = twins.filter_map(|(at, (in_edited, in_new))| Some([at, in_edited?, in_new?]));
    let mut start = [0; 3];
    for end in shared.chain([[base.len(), edited.len(), new.len()]]) {
        out.stretch(&base[start[0]..end[0]], &edited[start[1]..end[1]], &new[start[2]..end[2]]);
        out.edited(edited.get(end[1]..=end[1]).unwrap_or_default());
        start = end.map(|at| at + 1);
    }
    out.bytes
}

fn usual_ending(lines: &[Line]) -> &'static [u8] {
    let count = |ending: &[u8]| lines.iter().filter(|line| line.ending == ending).count();
    if count(b"\r\n") > count(b"\n") { b"\r\n" } else { b"\n" }
}

/// Where each line of `base` is in `other`, if it is still there.
fn twins(base: &[Line], other: &[Line]) -> Vec<Option<usize>> {
    let mut twins = vec![None; base.len()];
    for step in capture_diff_slices(Algorithm::Patience, &keys(base, other), &keys(other, base)) {
        if let DiffOp::Equal { old_index, new_index, len } = step {
            (0..len).for_each(|at| twins[old_index + at] = Some(new_index + at));
        }
    }
    twins
}

/// Each line with the first line of its function, where the other file has that function too. The instantiations of
/// a template are nearly alike, and an edit of one must not slide into another.
fn keys<'a>(lines: &[Line<'a>], other: &[Line]) -> Vec<(&'a [u8], &'a [u8])> {
    let opens_function = |text: &&[u8]| {
        text.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
            && text.contains(&b'(')
            && !matches!(text.trim_ascii_end().last(), Some(b';' | b'}'))
    };
    let in_other: HashSet<_> = other.iter().map(|line| line.text).filter(opens_function).collect();
    let mut function: &[u8] = &[];
    let keyed = lines.iter().map(|line| {
        if in_other.contains(line.text) {
            function = line.text;
        }
        (if line.text.starts_with(b"}") { std::mem::take(&mut function) } else { function }, line.text)
    });
    keyed.collect()
}

struct Output {
    bytes: Vec<u8>,
    /// The user's line ending.
    ending: &'static [u8],
    /// Whether the new translation has the other one.
    converts: bool,
}

impl Output {
    fn stretch(&mut self, base: &[Line], edited: &[Line], new: &[Line]) {
        if new == base || new == edited {
            return self.edited(edited);
        }
        if edited == base {
            return self.translated(new);
        }
        let head = edited.iter().zip(new).take_while(|(one, other)| one == other).count();
        let backwards = edited[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = backwards.take_while(|(one, other)| one == other).count();
        self.edited(&edited[..head]);
        self.line(OPENING.as_bytes(), self.ending);
        self.edited(&edited[head..edited.len() - tail]);
        self.line(DIVIDER.as_bytes(), self.ending);
        self.translated(&new[head..new.len() - tail]);
        self.line(CLOSING.as_bytes(), self.ending);
        self.edited(&edited[edited.len() - tail..]);
    }

    fn edited(&mut self, lines: &[Line]) {
        lines.iter().for_each(|line| self.line(line.text, line.ending));
    }

    fn translated(&mut self, lines: &[Line]) {
        for line in lines {
            self.line(line.text, if self.converts && !line.ending.is_empty() { self.ending } else { line.ending });
        }
    }

    fn line(&mut self, text: &[u8], ending: &[u8]) {
        // The line before was the last of its file.
        if self.bytes.last().is_some_and(|&last| last != b'\n') {
            self.bytes.extend(self.ending);
        }
        self.bytes.extend([text, ending].concat());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(base: &str, edited: &str, new: &str) -> String {
        String::from_utf8(merge(base.as_bytes(), edited.as_bytes(), new.as_bytes())).unwrap()
    }

    #[test]
    fn changes_apart_and_equal_changes_merge() {
        assert_eq!(merged("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\nd\n"), "A\nb\nC\nd\n");
        assert_eq!(merged("a\nb\nc\n", "A\nb\n", "A\nb\nc\n"), "A\nb\n");
        assert_eq!(merge(b"\xf6\n-\n1", b"\xb1\xe4\n-\n1", b"\xf6\n-\n2"), b"\xb1\xe4\n-\n2");
        assert_eq!(merged("a\nb", "A\nb", "a\nb\nc"), "A\nb\nc");
    }

    #[test]
    fn a_conflict_holds_only_the_lines_that_differ() {
        let text = merged("a\nb", "a\nsame\nmine", "a\nsame\nnew");
        assert_eq!(text, "a\nsame\n<<<<<<< your edit\nmine\n=======\nnew\n>>>>>>> new translation\n");
        assert!(is_unresolved(text.as_bytes()));
        assert!(is_unresolved(merged("a\nb\n", "A\nb\n", "a\nB\n").as_bytes()));
        assert!(!is_unresolved(b"Heading\n=======\n"));
    }

    #[test]
    fn a_file_keeps_the_users_line_endings() {
        assert_eq!(merged("a\nb\nc\n", "A\r\nb\r\nc\r\n", "a\nb\nC\n"), "A\r\nb\r\nC\r\n");
        assert_eq!(merged("a\r\nb\r\nc\n", "A\nb\nc\n", "a\r\nb\r\nC\r\n"), "A\nb\nC\n");
        assert!(!merged("a\n", "b\r\n", "c\n").replace("\r\n", "").contains('\n'));
    }

    #[test]
    fn an_edit_stays_in_its_own_instantiation() {
        let kernel = |name, first, last| format!("void {name}(int *v)\n{{\n {first};\n b;\n c;\n {last};\n}}\n");
        let [before, after] = ["sum_8", "sum_32"].map(|name| kernel(name, "A", "d"));
        let new = [&*before, &kernel("sum_16", "A", "d"), &after].concat();
        assert_eq!(
            merged(&kernel("sum_16", "a", "d"), &kernel("sum_16", "a", "mine"), &new),
            [&*before, &kernel("sum_16", "A", "mine"), &after].concat()
        );
    }

    #[test]
    fn no_line_of_either_side_is_ever_lost() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let common = ["f(a)\n", "g(b)\n", "}\n", " x;\n", " y;\n", "\n"];
            let base: Vec<_> = (0..random.usize(..12)).map(|_| common[random.usize(..6)].to_owned()).collect();
            let [edited, new] = ["mine", "new"].map(|side| {
                let mut lines = base.clone();
                for number in 0..random.usize(..4) {
                    let at = random.usize(..=lines.len());
                    let added = random.bool().then(|| format!("{side} {number}\n"));
                    lines.splice(at..lines.len().min(at + random.usize(..3)), added);
                }
                lines.concat()
            });
            let base = base.concat();
            let text = merged(&base, &edited, &new);
            for (side, source) in [("mine", &edited), ("new", &new)] {
                let own = |line: &&str| line.starts_with(side);
                assert!(text.lines().filter(own).eq(source.lines().filter(own)), "{base:?} {edited:?} {new:?}");
            }
            assert_eq!((merged(&base, &edited, &base), merged(&base, &edited, &edited)), (edited.clone(), edited));
        }
    }
}
