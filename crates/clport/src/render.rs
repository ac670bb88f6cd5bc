//! All printing: diagnostics and messages in rustc's manner on stderr, and results on stdout.
//!
//! A stream that cannot be written to, such as a closed pipe, is no reason to stop or to panic.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet, Title};
use clport_diagnostics::{Diagnostic, Location};
use std::io::Write;
use std::ops::Range;
use std::path::Path;

pub fn output(text: &str) {
    let _ = std::io::stdout().write_all(text.as_bytes());
}

pub fn status(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// The first line says what happened, and each further line is a help.
pub fn error(text: &str) {
    message(Level::ERROR, text);
}

pub fn warning(text: &str) {
    message(Level::WARNING, text);
}

fn message(level: Level, text: &str) {
    let mut lines = text.lines();
    let title = level.primary_title(lines.next().unwrap_or_default());
    let group = Group::with_title(title).elements(lines.map(|line| Level::HELP.message(line)));
    status(&Renderer::styled().render(&[group]));
}

pub fn diagnostic(diagnostic: &Diagnostic) {
    let current = std::env::current_dir().unwrap_or_default();
    status(&(rendered(diagnostic, &current, &Renderer::styled()) + "\n"));
}

fn rendered(diagnostic: &Diagnostic, current: &Path, renderer: &Renderer) -> String {
    let entry = diagnostic.code.entry();
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let title: Title = level.primary_title(&diagnostic.message).id(entry.id);
    let snippet = diagnostic.location.as_ref().map(|location| {
        Snippet::source(&location.text)
            .path(location.file.strip_prefix(current).unwrap_or(&location.file).to_string_lossy())
            .line_start(location.line as usize)
            .annotation(AnnotationKind::Primary.span(underline(location)))
    });
    let group = Group::with_title(title)
        .elements(snippet)
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(note)))
        .element(Level::HELP.message(format!("{}; see `clport explain {}`", entry.help, entry.id)));
    renderer.render(&[group])
}

/// The underline, kept inside the text and off the middle of a character. A line that was not UTF-8 has shifted.
fn underline(location: &Location) -> Range<usize> {
    let text = &location.text;
    let boundary = |offset: usize| (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (start, end) = location.underline;
    boundary(start)..boundary(end.max(start))
}

#[cfg(test)]
mod tests {
    use super::*;
    use clport_diagnostics::Code;

    fn shown(text: &str, underline: (usize, usize)) -> String {
        let location = Location { file: "/p/src/a.cu".into(), line: 88, text: text.into(), underline };
        let mut diagnostic = Diagnostic::new(Code::InvalidSource, "unknown name", Some(location));
        diagnostic.notes.push("in fill<int>".into());
        rendered(&diagnostic, Path::new("/p"), &Renderer::plain())
    }

    #[test]
    fn a_diagnostic_says_what_where_and_what_to_do() {
        let entry = Code::InvalidSource.entry();
        let (id, help) = (entry.id, entry.help);
        let expected = format!(
            "error[{id}]: unknown name\n  --> src/a.cu:88:5\n   |\n88 | x = missing;\n   |     ^^^^^^^\n   |\n   \
             = note: in fill<int>\n   = help: {help}; see `clport explain {id}`"
        );
        assert_eq!(shown("x = missing;", (4, 11)), expected);
    }

    #[test]
    fn any_underline_of_any_line_can_be_shown() {
        for text in ["", "\té = 変;", "a\rb\u{fffd}\0"] {
            for underline in (0..14).flat_map(|start| (0..14).map(move |end| (start, end))) {
                assert!(shown(text, underline).contains("src/a.cu:88"), "{text:?} {underline:?}");
            }
        }
    }
}
