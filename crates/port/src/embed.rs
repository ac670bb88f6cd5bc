//! Turns an OpenCL program into `NAME.cl.h`, the header through which a host source carries its kernels.
//!
//! Drivers get one string and no files, so every `#include "..."` is replaced by the file's text, between `#line`
//! marks that keep the driver's messages true. Conditions stay for the driver to evaluate. So a header with a guard is
//! left out only where an earlier copy is certain to have been read.
//!
//! `runtime/cmake/kernels.cmake` does the same for ports.

use crate::directives::{Directive, directives, first_word, is_word_byte, without_mark};
use crate::paths::{folder_of, normalize, quoted, relative};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Where an OpenCL program's files come from. All paths are absolute.
pub struct Sources<'a> {
    /// Gives a file's text, if there is such a file.
    pub read: &'a dyn Fn(&Path) -> Option<Vec<u8>>,
    pub include_folders: &'a [PathBuf],
    /// The folder that holds `clport/*.clh`.
    pub library: &'a Path,
}

/// The text of the header for the program at `path`, given the build's `-D` and `-U` flags.
pub fn header(path: &Path, text: &[u8], macros: &[String], sources: &Sources) -> Vec<u8> {
    let name = quoted(Path::new(path.file_name().unwrap_or_default()));
    let mut header = [b"static const char clport_source_name[] = ", &*name, b";\n"].concat();
    header.extend(b"static const char clport_source[] =\n\"");
    for byte in program(path, text, macros, sources) {
        match byte {
            b'\n' => header.extend(b"\\n\"\n\""),
            // Two question marks may begin a trigraph.
            b'"' | b'\\' | b'?' => header.extend([b'\\', byte]),
            // To a compiler a null is white space, but to a driver it is the end.
            0 => header.push(b' '),
            b' '..=b'~' => header.push(byte),
            _ => header.extend(format!("\\{byte:03o}").bytes()),
        }
    }
    header.extend(b"\";\n");
    header
}

/// The text that the driver compiles.
pub fn program(path: &Path, text: &[u8], macros: &[String], sources: &Sources) -> Vec<u8> {
    let mut inliner = Inliner { sources, base: folder_of(path), open: Vec::new(), seen: Vec::new(), out: Vec::new() };
    inliner.inline(path, text);
    [defines(&definitions(macros), &inliner.out).into_bytes(), inliner.out].concat()
}

/// What is left of `-D` and `-U` flags once later ones have overruled earlier ones: `NAME` or `NAME=VALUE`.
pub fn definitions(macros: &[String]) -> Vec<&str> {
    let mut standing: Vec<&str> = Vec::new();
    for flag in macros {
        let definition = flag.get(2..).unwrap_or_default();
        standing.retain(|earlier| first_word(earlier.as_bytes()) != first_word(definition.as_bytes()));
        if flag.starts_with("-D") {
            standing.push(definition);
        }
    }
    standing
}

/// A `#define` for each definition that the text names, itself or through another definition.
/// The rest are left out, so that a host-only setting such as a build date does not spoil the kernel cache.
fn defines(definitions: &[&str], text: &[u8]) -> String {
    fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|&byte| !is_word_byte(byte))
    }
    let mut named: BTreeSet<&[u8]> = if definitions.is_empty() { BTreeSet::new() } else { words(text).collect() };
    loop {
        let used = definitions.iter().filter(|definition| named.contains(first_word(definition.as_bytes())));
        let used: Vec<_> = used.map(|definition| definition.split_once('=').unwrap_or((definition, "1"))).collect();
        let before = named.len();
        named.extend(used.iter().flat_map(|(_, value)| words(value.as_bytes())));
        if named.len() == before {
            return used.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect();
        }
    }
}

struct Inliner<'a> {
    sources: &'a Sources<'a>,
    /// The folder that `#line` marks are relative to.
    base: &'a Path,
    /// The chain of files being inlined.
    open: Vec<PathBuf>,
    /// Guarded files that the driver is certain to have read by this point.
    seen: Vec<PathBuf>,
    out: Vec<u8>,
}

impl Inliner<'_> {
    fn inline(&mut self, path: &Path, text: &[u8]) {
        let text = without_mark(text);
        let directives = directives(text);
        let name = path.strip_prefix(self.sources.library).map_or_else(|_| relative(path, self.base), Path::to_owned);
        let has_guard = has_guard(&directives);
        let has_pragma = directives.iter().any(is_pragma_once);
        if has_guard || has_pragma {
            self.seen.push(path.to_owned());
        }
        if has_pragma {
            let guard: String = name.as_os_str().as_encoded_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
            self.out.extend(format!("#ifndef CLPORT_ONCE_{guard}\n#define CLPORT_ONCE_{guard}\n").bytes());
        }
        self.open.push(path.to_owned());
        self.mark(1, &name);

        let mut copied = 0;
        let mut depth = -i32::from(has_guard);
        let mut marks_may_be_skipped = false;
        for directive in &directives {
            self.out.extend(&text[copied..directive.span.start]);
            copied = directive.span.start;
            match directive.keyword {
                b"if" | b"ifdef" | b"ifndef" => depth += 1,
                b"else" | b"elif" | b"endif" => {
                    depth -= i32::from(directive.keyword == b"endif");
                    if marks_may_be_skipped && !directive.continues {
                        self.out.extend(&text[directive.span.clone()]);
                        self.out.push(b'\n');
                        self.mark(directive.line, &name);
                        copied = directive.span.end;
                    }
                }
                _ if is_pragma_once(directive) => copied = directive.operand_at + b"once".len(),
                _ => {
                    let Some(include) = directive.include().filter(|include| include.is_quoted) else { continue };
                    // One that is not found stays, for the driver to report if its condition holds.
                    let Some((found, text)) = self.find(include.name, folder_of(path)) else { continue };
                    copied = include.span.end + 1;
                    if !self.seen.contains(&found) && !self.open.contains(&found) {
                        let certain = self.seen.len();
                        self.inline(&found, &text);
                        self.mark(directive.line, &name);
                        if depth > 0 {
                            self.seen.truncate(certain);
                            marks_may_be_skipped = true;
                        }
                    }
                }
            }
        }
        self.out.extend(&text[copied..]);
        self.out.extend(if has_pragma { &b"\n#endif\n"[..] } else { b"\n" });
        self.open.pop();
    }

    fn find(&self, name: &Path, beside: &Path) -> Option<(PathBuf, Vec<u8>)> {
        let folders = self.sources.include_folders.iter().map(PathBuf::as_path);
        [beside].into_iter().chain(folders).chain([self.sources.library]).find_map(|folder| {
            let path = normalize(&folder.join(name));
            (self.sources.read)(&path).map(|text| (path, text))
        })
    }

    fn mark(&mut self, line: usize, name: &Path) {
        self.out.extend(format!("#line {line} ").bytes().chain(quoted(name)).chain([b'\n']));
    }
}

fn is_pragma_once(directive: &Directive) -> bool {
    directive.keyword == b"pragma" && first_word(directive.operand) == b"once"
}

fn has_guard(directives: &[Directive]) -> bool {
    matches!(directives, [test, define, .., end]
        if (test.keyword, define.keyword, end.keyword) == (b"ifndef", b"define", b"endif")
            && first_word(test.operand) == define.operand)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inlined(text: &str, files: &[(&str, &str)], macros: &[&str]) -> String {
        let read = |path: &Path| files.iter().find(|file| Path::new(file.0) == path).map(|file| file.1.into());
        let sources = Sources { read: &read, include_folders: &[], library: Path::new("/lib") };
        let macros: Vec<_> = macros.iter().map(|flag| flag.to_string()).collect();
        String::from_utf8(program(Path::new("/p/src/k.cl"), text.as_bytes(), &macros, &sources)).unwrap()
    }

    #[test]
    fn marks_name_each_file_by_a_relative_path() {
        let files = [("/p/a.clh", "A"), ("/lib/clport/b.clh", "B\n")];
        assert_eq!(
            inlined("#include \"../a.clh\" // why\n#include \"clport/b.clh\"\nK\n", &files, &[]),
            "#line 1 \"k.cl\"\n#line 1 \"../a.clh\"\nA\n#line 1 \"k.cl\"\n // why\n\
             #line 1 \"clport/b.clh\"\nB\n\n#line 2 \"k.cl\"\n\nK\n\n"
        );
    }

    #[test]
    fn a_guarded_header_is_repeated_only_after_a_conditional_copy() {
        let files = [("/p/src/g.h", "#ifndef G\n#define G\nBODY\n#include \"g.h\"\n#endif\n")];
        let include = "#include \"g.h\"\n";
        assert_eq!(inlined(&include.repeat(3), &files, &[]).matches("BODY").count(), 1);
        let text = format!("#if 0\n{include}#endif\n{include}{include}");
        assert_eq!(inlined(&text, &files, &[]).matches("BODY").count(), 2);
    }

    #[test]
    fn an_unguarded_header_is_repeated() {
        assert_eq!(inlined(&"#include \"x.h\"\n".repeat(2), &[("/p/src/x.h", "ROW")], &[]).matches("ROW").count(), 2);
    }

    #[test]
    fn only_standing_definitions_that_are_named_come_first() {
        let macros = ["-DBASE=2", "-DTILE=8", "-DTILE=BASE*4", "-DTIL=1", "-DGONE", "-UGONE", "-DON", "-DF(x)=x"];
        let text = inlined("TILE GONE ON F(1)", &[], &macros);
        assert!(text.starts_with("#define BASE 2\n#define TILE BASE*4\n#define ON 1\n#define F(x) x\n#line"), "{text}");
    }
}
