//! Runs the exporter on a CUDA source file and reads its answer. No other stage of the pipeline does I/O.

mod arguments;
mod gaps;
mod precompiled;

pub use arguments::Options;
use clport_diagnostics::{Code, Diagnostic, Location};
use clport_tree::{Unit, lex, locate, readable, to_path};
pub use precompiled::stamp;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Where the parts of an installation are.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The `clport-exporter` program.
    pub exporter: PathBuf,
    /// Clang's resource folder, whose `include/` holds `stddef.h`.
    pub clang_resources: PathBuf,
    /// Our CUDA headers.
    pub include: PathBuf,
    /// A folder for precompiled headers. Without one, the headers are parsed every time.
    pub cache: Option<PathBuf>,
}

/// nvcc reads a file twice, with and without `__CUDA_ARCH__`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Device,
    Host,
}

#[derive(Deserialize)]
struct Answer {
    /// Each error, followed by its notes.
    errors: Vec<Vec<Message>>,
    unit: Option<Unit>,
    #[serde(skip)]
    json: Vec<u8>,
}

/// A unit in the form in which it waits to be linked. It needs none of the user's files.
#[derive(Serialize, Deserialize)]
pub struct Packed {
    json: Vec<u8>,
    files: Vec<Vec<u8>>,
}

impl Packed {
    pub fn unpack(self) -> Option<Unit> {
        let mut unit = read(self.json).ok()?.unit?;
        unit.source.files.iter_mut().zip(self.files).for_each(|(file, bytes)| file.bytes = bytes);
        Some(unit)
    }
}

/// The size of the largest file that is read. The exporter has the same limit for headers.
const LARGEST_FILE: u64 = 16 << 20;

#[derive(Deserialize)]
struct Message {
    message: String,
    path: Option<String>,
    #[serde(default)]
    offset: usize,
    #[serde(default)]
    is_user: bool,
}

pub fn parse(toolchain: &Toolchain, source: &Path, options: &Options, side: Side) -> Result<Unit, Vec<Diagnostic>> {
    let answer = export(toolchain, source, options, side, "export")?;
    answer.unit.map_or_else(|| Err(diagnostics(&answer.errors)), with_text)
}

/// The device's side of a file, with all that the device code of other files may use.
pub fn parse_relocatable(
    toolchain: &Toolchain,
    source: &Path,
    options: &Options,
) -> Result<(Unit, Packed), Vec<Diagnostic>> {
    let answer = export(toolchain, source, options, Side::Device, "relocatable")?;
    let unit = answer.unit.map_or_else(|| Err(diagnostics(&answer.errors)), with_text)?;
    let files = unit.source.files.iter().map(|it| it.bytes.clone()).collect();
    Ok((unit, Packed { json: answer.json, files }))
}

/// What can still be read of a file that has errors. It may be inconsistent near them.
#[derive(Default)]
pub struct Salvage {
    pub problems: Vec<Diagnostic>,
    /// The places of all errors, those too that only follow from others.
    pub places: Vec<Location>,
    pub unit: Option<Unit>,
}

pub fn salvage(toolchain: &Toolchain, source: &Path, options: &Options) -> Salvage {
    let Ok(answer) = export(toolchain, source, options, Side::Device, "salvage") else { return Salvage::default() };
    Salvage {
        problems: diagnostics(&answer.errors),
        places: answer.errors.iter().filter_map(|it| diagnostic(it).location).collect(),
        unit: answer.unit.and_then(|unit| with_text(unit).ok()),
    }
}

/// What we lack causes further errors, which would only mislead.
fn diagnostics(errors: &[Vec<Message>]) -> Vec<Diagnostic> {
    let all: Vec<Diagnostic> = errors.iter().map(|it| diagnostic(it)).collect();
    let lacking: Vec<Diagnostic> = all.iter().filter_map(gaps::explain).collect();
    if lacking.is_empty() { all } else { lacking }
}

fn export(
    toolchain: &Toolchain,
    source: &Path,
    options: &Options,
    side: Side,
    mode: &str,
) -> Result<Answer, Vec<Diagnostic>> {
    if std::fs::metadata(source).is_ok_and(|it| it.len() > LARGEST_FILE) {
        let start = locate(std::path::absolute(source).unwrap_or_else(|_| source.into()), b"", 0..0);
        return Err(vec![Diagnostic::new(Code::Limit, "this file is too large to translate", Some(start))]);
    }
    let export = |prelude: [OsString; 2]| {
        let mut words =
            vec![format!("{mode}{}", if options.outline && mode != "salvage" { "+outline" } else { "" }).into()];
        words.extend(arguments::common(toolchain, options, side));
        words.extend((mode == "salvage").then(|| "-ferror-limit=0".into()));
        words.extend(prelude.into_iter().chain(arguments::particular(options)));
        let path = std::path::absolute(source).unwrap_or_else(|_| source.into());
        // `__FILE__` in device code must not put this machine's folders in a port.
        words
            .extend(path.parent().and_then(Path::to_str).map(|folder| format!("-fmacro-prefix-map={folder}/=").into()));
        words.push(path.into());
        run(toolchain, &words)
    };
    let mut answer = None;
    if let Some(header) = precompiled::find_or_make(toolchain, options, side) {
        answer = export(["-include-pch".into(), header.clone().into()]).ok().filter(|it| !it.blames_precompiled());
        if answer.is_none() {
            // A system header has changed under it. The next run makes a new one.
            let _ = std::fs::remove_file(header);
        }
    }
    answer.map_or_else(|| export(["-include".into(), arguments::PRELUDE.into()]), Ok)
}

fn with_text(mut unit: Unit) -> Result<Unit, Vec<Diagnostic>> {
    for file in &mut unit.source.files {
        let path = to_path(&file.path);
        file.bytes = std::fs::read(&path).map_err(|error| failure(format!("{}: {error}", path.display())))?;
    }
    match unit.source.tokens.iter().find(|token| token.end > unit.source.files[token.file].bytes.len()) {
        Some(token) => Err(failure(format!("{} changed while it was read", unit.source.files[token.file].path))),
        None => Ok(unit),
    }
}

fn failure(message: String) -> Vec<Diagnostic> {
    vec![Diagnostic::new(Code::ParserFailed, message, None)]
}

fn run(toolchain: &Toolchain, words: &[OsString]) -> Result<Answer, Vec<Diagnostic>> {
    let output = Command::new(&toolchain.exporter).args(words).stdin(Stdio::null()).output();
    let output = output.map_err(|error| failure(format!("cannot start {}: {error}", toolchain.exporter.display())))?;
    if !output.status.success() {
        let mut problems = failure(format!("the parser ended with {}", output.status));
        problems[0].notes = String::from_utf8_lossy(&output.stderr).lines().take(5).map(Into::into).collect();
        return Err(problems);
    }
    match read(output.stdout) {
        Ok(answer) if answer.unit.is_some() || !answer.errors.is_empty() || words[0] == "precompile" => Ok(answer),
        Ok(_) => Err(failure("the parser gave no answer".into())),
        Err(error) => Err(failure(format!("the parser's answer cannot be read: {error}"))),
    }
}

fn read(json: Vec<u8>) -> serde_json::Result<Answer> {
    let mut reader = serde_json::Deserializer::from_slice(&json);
    reader.disable_recursion_limit();
    let answer = Answer::deserialize(&mut reader)?;
    Ok(Answer { json, ..answer })
}

impl Answer {
    fn blames_precompiled(&self) -> bool {
        let signs = ["precompiled header", "PCH file", "AST file", "precompiled file"];
        self.errors.iter().flatten().any(|it| signs.iter().any(|sign| it.message.contains(sign)))
    }
}

/// Clang's error, shown at the first place in the user's files that it or its notes name.
fn diagnostic(messages: &[Message]) -> Diagnostic {
    let place = |message: &Message| {
        let path = to_path(message.path.as_ref()?);
        let bytes = std::fs::read(&path).ok()?;
        let word = bytes.iter().skip(message.offset).take_while(|&&byte| lex::is_word_byte(byte)).count();
        Some(locate(path, &bytes, message.offset..message.offset + word.max(1)))
    };
    let shown = messages.iter().find(|message| message.is_user).unwrap_or(&messages[0]);
    let limits = ["too large to translate", "nested too deeply", "nesting level exceeded"];
    let code = if limits.iter().any(|it| messages[0].message.contains(it)) { Code::Limit } else { Code::InvalidSource };
    let mut diagnostic = Diagnostic::new(code, readable(&messages[0].message), place(shown));
    for note in messages[1..].iter().take(8) {
        let place = place(note).map(|at| format!("{}:{}: ", at.file.display(), at.line));
        diagnostic.notes.push(place.unwrap_or_default() + &readable(&note.message));
    }
    diagnostic
}
