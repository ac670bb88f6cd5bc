//! `clport explain`: the catalog of diagnostics, as one entry or as a list.

use crate::failure::{Failure, Outcome};
use crate::render;
use clport_diagnostics::{Code, Entry};

const WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// A code such as C0101
    code: Option<String>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut entries: Vec<_> = Code::ALL.iter().map(|code| code.entry()).collect();
    entries.sort_by_key(|entry| entry.id);
    let Some(code) = &arguments.code else {
        render::output(&entries.iter().map(|entry| format!("{}  {}\n", entry.id, entry.title)).collect::<String>());
        return Ok(());
    };
    let entry = entries.iter().find(|entry| entry.id.eq_ignore_ascii_case(code));
    let unknown = || Failure::wrong_call(format!("there is no diagnostic {code}\n`clport explain` lists them all"));
    render::output(&page(entry.ok_or_else(unknown)?));
    Ok(())
}

fn page(entry: &Entry) -> String {
    let mut page = format!("{}: {}\n\n{}\n", entry.id, entry.title, textwrap::fill(entry.explanation, WIDTH));
    if let Some(example) = entry.example {
        page += &format!("\nFor example:\n\n{}\n", textwrap::indent(example.trim_end(), "    "));
    }
    format!("{page}\n{}\n", textwrap::fill(&format!("What to do: {}.", entry.help), WIDTH))
}
