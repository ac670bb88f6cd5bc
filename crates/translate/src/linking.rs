//! Relocatable device code: what a file carries until it is linked, and the translation of the linked program.

use crate::draft::Draft;
use crate::{Options, Purpose, lenient};
use clport_diagnostics::{Code, Diagnostic};
use clport_frontend::Packed;
use clport_host::Table;
use clport_link::Part;
use clport_tree::decode;
use serde::{Deserialize, Serialize};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// The tree changes with the translator, so only the version that packed it can read it.
const HEADING: &[u8] = concat!("clport device code 1, ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

#[derive(Serialize, Deserialize)]
struct Carried {
    name: String,
    architecture: u32,
    fast_math: bool,
    unfused: bool,
    packed: Packed,
}

/// A file's name as an identifier.
pub fn plain_name(source: &Path) -> String {
    source.file_stem().unwrap_or_default().to_string_lossy().replace(|it: char| !it.is_ascii_alphanumeric(), "_")
}

/// A name for a part that knows nothing of the others.
pub fn unique_name(source: &Path, options: &Options) -> String {
    let mut hasher = DefaultHasher::new();
    (std::path::absolute(source).ok(), std::fs::read(source).ok(), options).hash(&mut hasher);
    format!("{}_{:016x}", plain_name(source), hasher.finish())
}

pub fn pack(packed: Packed, name: &str, options: &Options) -> Vec<u8> {
    let (architecture, fast_math, unfused) = (options.cuda_arch(), options.fast_math, options.unfused);
    let carried = Carried { name: name.into(), architecture, fast_math, unfused, packed };
    postcard::to_extend(&carried, HEADING.to_vec()).unwrap_or_default()
}

pub fn link(carried: &[&[u8]], path: &Path, purpose: Purpose, keep_going: bool) -> Result<Draft, Vec<Diagnostic>> {
    let unreadable = || {
        let message = "an object holds device code from another version of clport: compile it again";
        vec![Diagnostic::new(Code::Undefined, message, None)]
    };
    let (mut parts, mut architecture, mut fast_math, mut unfused) = (Vec::new(), 0, true, false);
    for bytes in carried {
        let it: Carried =
            bytes.strip_prefix(HEADING).and_then(|it| postcard::from_bytes(it).ok()).ok_or_else(unreadable)?;
        // The program has one setting, and takes the most exact.
        (architecture, fast_math, unfused) =
            (architecture.max(it.architecture), fast_math && it.fast_math, unfused || it.unfused);
        let mut unit = it.packed.unpack().ok_or_else(unreadable)?;
        for global in unit.program.globals.iter_mut().filter(|it| !clport_host::offered(it, &unit.host)) {
            global.host = None;
        }
        parts.push(Part { name: it.name, unit });
    }
    let names: Vec<String> = parts.iter().map(|it| it.name.clone()).collect();
    let origin = decode(std::path::absolute(path).unwrap_or_else(|_| path.into()).as_os_str().as_encoded_bytes());
    let mut draft = Draft { host: vec![clport_host::Draft::unread(&origin, Vec::new(), purpose)], ..Draft::default() };
    let (source, program) = match clport_link::link(parts, &origin) {
        Ok(linked) => linked,
        Err(problems) => return Draft { problems, ..draft }.settle(keep_going),
    };
    let outcome = lenient::lower(program, &source, &[], keep_going);
    let printed = outcome.lowered.as_ref().map(|it| clport_print::print(it, &source, unfused));
    if let Some((lowered, printed)) = outcome.lowered.as_ref().zip(printed.as_ref()) {
        let table = Table { lowered, printed, architecture, fast_math, parts: &names };
        draft.table = table.text(|_| true);
        draft.problems = table.twins(&source);
    }
    draft.take(outcome, printed, &source);
    draft.settle(keep_going)
}
