//! Names files so that a report is the same wherever the project and clport lie.
//!
//! The user's files are named from one folder. Any other, such as a system header, is only `<name.h>`.

use clport_port::paths::{common_ancestor, normalize, relative};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) struct Names<'a> {
    pub base: &'a Path,
    /// The files that the translation took for the user's.
    pub users: BTreeSet<PathBuf>,
}

impl Names<'_> {
    /// The path from the base, for a file of the project.
    pub fn inside(&self, path: &Path) -> Option<PathBuf> {
        let path = normalize(&self.base.join(path));
        let is_near = self.users.contains(&path) && common_ancestor(&path, self.base).parent().is_some();
        (is_near || path.starts_with(self.base)).then(|| relative(&path, self.base))
    }

    pub fn of(&self, path: &Path) -> String {
        match self.inside(path) {
            Some(path) => path.to_string_lossy().into_owned(),
            None => format!("<{}>", path.file_name().unwrap_or_default().to_string_lossy()),
        }
    }

    /// A message with each absolute path in it replaced. Clang puts them in notes and in the names of lambdas.
    pub fn in_text(&self, text: &str) -> String {
        let (mut result, mut rest) = (String::new(), text);
        while let Some(start) = rest.find('/') {
            result += &rest[..start];
            rest = &rest[start..];
            let opens = result.is_empty() || result.ends_with([' ', '\'', '"', '`', '(', '=']);
            let (length, name) = match opens.then(|| self.path_length(rest)).flatten() {
                Some(length) => (length, self.of(Path::new(&rest[..length]))),
                None => (1, "/".into()),
            };
            result += &name;
            rest = &rest[length..];
        }
        result + rest
    }

    /// The same for the messages that a translation has marked in a file.
    pub fn in_marks(&self, bytes: &[u8]) -> Vec<u8> {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').map(|line| match str::from_utf8(line) {
            Ok(text) if text.starts_with("#error \"clport") => self.in_text(text).into_bytes().into(),
            _ => Cow::Borrowed(line),
        });
        lines.collect::<Vec<_>>().concat()
    }

    /// How much of a text that starts with a slash is a path.
    fn path_length(&self, text: &str) -> Option<usize> {
        let ends = || text.match_indices([':', '\'', '"', '`', ')', '\n']).map(|(at, _)| at).chain([text.len()]);
        let base = self.base.to_string_lossy();
        let after_base = if text.starts_with(&*base) { base.len() } else { 0 };
        let users = ends().find(|&end| self.users.contains(Path::new(&text[..end])));
        let end = users.or_else(|| ends().find(|&end| end >= after_base))?;
        let starts_a_name = !text[1..].starts_with([' ', '/', '*', '=']);
        (users.is_some() || starts_a_name && text[1..end].contains('/')).then_some(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_in_messages_lose_their_roots_and_other_slashes_stay() {
        let users = ["/home/u/lib's/h.h", "/opt/sdk/s.h"].map(PathBuf::from).into();
        let names = Names { base: Path::new("/home/u/p (old)"), users };
        for (text, wanted) in [
            ("/home/u/p (old)/src/../a b.cu:3: here", "a b.cu:3: here"),
            ("to '(lambda at /home/u/lib's/h.h:4:9)' from", "to '(lambda at ../lib's/h.h:4:9)' from"),
            ("/usr/include/c++/12/vector:80: see /opt/sdk/s.h", "<vector>:80: see <s.h>"),
            ("'operator/' in a / b / c, 'x/y/z.h' and '/*'", "'operator/' in a / b / c, 'x/y/z.h' and '/*'"),
        ] {
            assert_eq!(names.in_text(text), wanted);
        }
    }
}
