//! Translates a CUDA file as it was last saved, for its diagnostics and its kernels' OpenCL.

use super::protocol::Document;
use crate::installation::Installation;
use clport_diagnostics::{Code, Diagnostic};
use clport_translate::{Options, Purpose, Role, Translation};
use std::ops::RangeInclusive;

/// The OpenCL of each kernel, by its lines in the source.
#[derive(Default)]
pub struct Shown(Vec<(RangeInclusive<u32>, String)>);

impl Shown {
    /// A template has one text for each instantiation.
    pub fn at(&self, line: u32) -> Option<String> {
        let texts = Vec::from_iter(self.0.iter().filter(|it| it.0.contains(&line)).map(|it| it.1.as_str()));
        (!texts.is_empty()).then(|| format!("```c\n{}\n```", texts.join("\n\n")))
    }
}

/// From the start of the line that names it to the brace that closes it.
fn definition(translation: &Translation, name: &str) -> Option<String> {
    let files = translation.files.iter().filter(|it| matches!(it.role, Role::Kernels | Role::KernelHeader));
    files.into_iter().find_map(|file| {
        let (bytes, mut depth) = (&file.bytes, 0);
        let tokens = Vec::from_iter(clport_tree::lex::lex(bytes).into_iter().filter(|it| it.is_token()));
        let word = |at: usize| &bytes[tokens[at].range()];
        let has_body = |at: usize| (at..tokens.len()).map(word).find(|it| matches!(*it, b"{" | b";")) == Some(b"{");
        let first =
            (1..tokens.len()).find(|&at| word(at) == name.as_bytes() && word(at - 1) == b"void" && has_body(at))?;
        let last = (first..tokens.len()).find(|&at| {
            depth += i32::from(word(at) == b"{") - i32::from(word(at) == b"}");
            depth == 0 && word(at) == b"}"
        })?;
        let start = bytes[..tokens[first - 1].start].iter().rposition(|it| *it == b'\n').map_or(0, |it| it + 1);
        Some(String::from_utf8_lossy(&bytes[start..tokens[last].end]).into_owned())
    })
}

pub fn translate(document: &Document, options: &Options) -> (Vec<Diagnostic>, Shown) {
    let missing = |failure: crate::failure::Failure| {
        vec![Diagnostic::new(Code::ParserFailed, failure.message.unwrap_or_default(), None)]
    };
    let translated = Installation::find()
        .map_err(missing)
        .and_then(|it| clport_translate::translate(&it.toolchain(), &document.path, options, Purpose::Compile));
    match translated {
        Ok(translation) => {
            let own = translation.kernels.iter().filter(|it| it.file == document.path);
            let shown = own
                .filter_map(|it| Some((it.lines.clone(), definition(&translation, it.opencl_name.as_ref()?)?)))
                .collect();
            (translation.warnings, Shown(shown))
        }
        Err(problems) => (problems, Shown::default()),
    }
}
