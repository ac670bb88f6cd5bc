//! Which arms of a file's conditionals can be read together, so that brackets pair up where arms split them.

use clport_tree::lex::Lexeme;

/// For each open conditional, outermost first: the offset of its `#if`, and the number of the arm.
type Path = Vec<(usize, usize)>;

/// The offsets at which the path changes, each with the new one.
#[derive(Default)]
pub struct Arms(Vec<(usize, Path)>);

impl Arms {
    /// `directives` are the tokens of all directives.
    pub fn new(bytes: &[u8], directives: &[Lexeme]) -> Self {
        let (mut all, mut path) = (Vec::new(), Path::new());
        for line in directives.chunk_by(|a, b| a.directive == b.directive).filter(|line| line.len() > 1) {
            match &bytes[line[1].range()] {
                b"if" | b"ifdef" | b"ifndef" => path.push((line[0].start, 0)),
                b"endif" => _ = path.pop(),
                keyword if keyword.starts_with(b"el") => path.last_mut().into_iter().for_each(|it| it.1 += 1),
                _ => continue,
            }
            all.push((line[0].start, path.clone()));
        }
        Self(all)
    }

    fn path(&self, offset: usize) -> &[(usize, usize)] {
        self.0[..self.0.partition_point(|it| it.0 < offset)].last().map_or(&[], |it| &it.1)
    }

    /// Of a conditional that does not hold the first offset, the first arm stands for all.
    pub fn go_together(&self, one: usize, other: usize) -> bool {
        let own = self.path(one);
        self.path(other).iter().all(|&(start, arm)| arm == own.iter().find(|it| it.0 == start).map_or(0, |it| it.1))
    }
}
