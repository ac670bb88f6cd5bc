//! Hand-written OpenCL kernels. Only their heads and the types are needed, so these become a CUDA file that the parser
//! can lay out. Each line stays where it is, and a qualifier stands for each address space:
//!
//! ```text
//! __kernel void sum(__global float3 *v, __local int *part) { ... }
//! extern "C" __global__ void sum(float4 *v, volatile int *part) {}
//! ```

use crate::interface::{Interface, Kind, refusal};
use crate::shapes::Shape;
use clport_diagnostics::{Diagnostic, Location};
use clport_tree::lex::{self, Lexeme};
use clport_tree::{Program, Source, Type, decode, encode, to_path};
use std::path::PathBuf;

const OPAQUE: [&str; 12] = [
    "image1d_t",
    "image1d_array_t",
    "image1d_buffer_t",
    "image2d_t",
    "image2d_array_t",
    "image2d_depth_t",
    "image3d_t",
    "sampler_t",
    "event_t",
    "queue_t",
    "clk_event_t",
    "pipe",
];

const SCALARS: [(&str, &str, u64); 11] = [
    ("char", "signed char", 1),
    ("uchar", "unsigned char", 1),
    ("short", "short", 2),
    ("ushort", "unsigned short", 2),
    ("half", "unsigned short", 2),
    ("int", "int", 4),
    ("uint", "unsigned", 4),
    ("float", "float", 4),
    ("long", "long", 8),
    ("ulong", "unsigned long", 8),
    ("double", "double", 8),
];

pub struct Heads {
    pub cuda: Vec<u8>,
    /// Where each of its lines came from.
    places: Vec<(PathBuf, u32)>,
    lines: Vec<String>,
}

/// Gives the CUDA word for one of OpenCL's, and the declaration that this needs.
fn counterpart(word: &str) -> (String, Option<String>) {
    let plain = match word.trim_start_matches("__") {
        "kernel" => Some("extern \"C\" __global__"),
        "global" | "private" | "volatile" | "restrict" | "read_only" | "write_only" | "read_write" => Some(""),
        "local" => Some("volatile"),
        "constant" => Some("const volatile"),
        _ => None,
    };
    let stem = word.trim_end_matches(|it: char| it.is_ascii_digit());
    let scalar = SCALARS.iter().find(|it| it.0 == stem);
    match (plain, scalar, &word[stem.len()..]) {
        (Some(plain), ..) => (plain.into(), None),
        (_, Some((_, name, _)), "") if stem.starts_with(['u', 'h']) => ((*name).into(), None),
        (_, Some((_, name, size)), count @ ("2" | "3" | "4" | "8" | "16")) => {
            let count: u64 = count.parse().map_or(4, u64::next_power_of_two);
            if count <= 4 && count * size <= 16 && stem != "half" {
                return (format!("{stem}{count}"), None);
            }
            let own = format!("opencl_{stem}{count}");
            (own.clone(), Some(format!("struct alignas({}) {own} {{ {name} s[{count}]; }};", count * size)))
        }
        _ if OPAQUE.contains(&word) => (format!("opencl_{word}"), Some(format!("struct opencl_{word} {{}};"))),
        _ if "class new delete template this operator public namespace friend".split(' ').any(|it| it == word) => {
            (format!("{word}_"), None)
        }
        _ => (word.into(), None),
    }
}

/// Splits at file scope. A function ends with its body, which is then `Some` position, and all else with a semicolon.
fn declarations<'a>(tokens: &'a [Lexeme], text: &str) -> Vec<(&'a [Lexeme], Option<usize>)> {
    let (mut all, mut start, mut depth, mut body) = (Vec::new(), 0, 0, None);
    let word = |at: usize| &text[tokens[at].range()];
    for at in 0..tokens.len() {
        let is_type = || (start..at).any(|it| matches!(word(it), "typedef" | "="));
        let has_list = || {
            let mut nesting = 0;
            (start..at).any(|it| {
                nesting += i32::from(word(it) == "(") - i32::from(word(it) == ")");
                word(it) == "(" && nesting == 1 && it > start && word(it - 1) != "__attribute__"
            })
        };
        match word(at) {
            "{" if depth == 0 && !is_type() && has_list() => (body, depth) = (Some(at - start), 1),
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 && (word(at) == ";" || body.is_some()) {
            all.push((&tokens[start..=at], body.take()));
            start = at + 1;
        }
    }
    all
}

impl Heads {
    /// `preprocessed` has the preprocessor's line marks.
    pub fn new(preprocessed: &[u8]) -> Self {
        let mut ascii = preprocessed.to_vec();
        ascii.iter_mut().filter(|it| !it.is_ascii()).for_each(|it| *it = b'_');
        let text = decode(&ascii);
        let tokens = Vec::from_iter(lex::lex(&ascii).into_iter().filter(|it| it.is_token() && it.directive.is_none()));
        let breaks = Vec::from_iter(text.match_indices('\n').map(|it| it.0));
        let mut lines = vec![String::new(); breaks.len() + 1];
        let mut needed = Vec::new();
        for (tokens, body) in declarations(&tokens, &text) {
            let words = Vec::from_iter(tokens[..body.unwrap_or(tokens.len())].iter().map(|it| &text[it.range()]));
            let is_type = matches!(words[0], "typedef" | "struct" | "union" | "enum")
                && words.iter().rposition(|it| *it == "=") <= words.iter().rposition(|it| *it == "}");
            if !if body.is_some() { words.iter().any(|it| matches!(*it, "kernel" | "__kernel")) } else { is_type } {
                continue;
            }
            let (mut line, mut in_attribute) = (0, 0);
            for (at, (word, token)) in words.iter().zip(tokens).enumerate() {
                // A kernel's attributes are OpenCL's own.
                if body.is_some()
                    && (*word == "__attribute__" || in_attribute > 0 || at > 0 && words[at - 1] == "__attribute__")
                {
                    in_attribute += i32::from(*word == "(") - i32::from(*word == ")");
                    continue;
                }
                let (word, declaration) = counterpart(word);
                needed.extend(declaration.filter(|it| !needed.contains(it)));
                line = breaks.partition_point(|it| *it < token.start);
                let is_joined = token.kind == lex::Kind::Mark && at > 0 && tokens[at - 1].end == token.start;
                lines[line] += &format!("{}{word}", if is_joined { "" } else { " " });
            }
            lines[line] += if body.is_some() { " {}" } else { "" };
        }
        lines[0].insert_str(0, &needed.concat());
        let originals = decode(preprocessed);
        Self {
            cuda: encode(&lines.join("\n")),
            places: places(&originals),
            lines: originals.lines().map(String::from).collect(),
        }
    }

    /// Turns a place in the CUDA text into the line that it was made from.
    pub fn relocate(&self, mut problem: Diagnostic) -> Diagnostic {
        problem.location = problem.location.and_then(|at| {
            let index = at.line as usize - 1;
            let ((file, line), text) = (self.places.get(index)?.clone(), self.lines.get(index)?);
            let text = clport_tree::readable(text);
            let word = at.text.get(at.underline.0..at.underline.1).unwrap_or_default();
            let start = text.rfind(word).unwrap_or(0);
            Some(Location { file, line, underline: (start, start + word.len()), text })
        });
        problem
    }
}

fn places(preprocessed: &str) -> Vec<(PathBuf, u32)> {
    let mut next = (PathBuf::new(), 1);
    let place = |line: &str| {
        let this = next.clone();
        let mark = line.strip_prefix("# ").and_then(|it| it.split_once(" \""));
        match mark.and_then(|(number, rest)| Some((to_path(rest.rsplit_once('"')?.0), number.parse().ok()?))) {
            Some(marked) => next = marked,
            None => next.1 += 1,
        }
        this
    };
    preprocessed.lines().map(place).collect()
}

/// The interface of the parsed heads, and the description of a module whose program is called `name`.
pub fn describe(program: &Program, source: &Source, name: &str) -> Result<(Interface, String), Vec<Diagnostic>> {
    let mut interface = Interface::new(program, source, "", &|host| host.path.trim_start_matches("::").into())?;
    let mut description = format!("clport module 1\nprogram {name}\n");
    let mut problems = Vec::new();
    for (symbol, id) in interface.symbols.iter_mut().zip(program.kernels()) {
        let (kernel, Kind::Kernel { parameters, .. }) = (&program[id], &mut symbol.kind) else { continue };
        description += &format!("kernel {0} {0}\n", symbol.in_module);
        for (parameter, ty) in parameters.iter_mut().zip(kernel.parameters.iter().map(|id| &kernel[*id].ty)) {
            let Type { constant, volatile, .. } = *ty.target().element();
            let kind = match (ty.is_pointer(), volatile, constant) {
                (false, ..) => "value",
                (_, false, _) => "pointer",
                (_, true, true) => "constant",
                (_, true, false) => "local",
            };
            parameter.is_local = kind == "local";
            description += &format!("argument {kind} {} {}\n", program.size_of(ty), program.align_of(ty));
            if let Shape::Struct(at) = parameter.shape
                && let Some(opaque) =
                    OPAQUE.iter().find(|it| interface.types.structs[at].name == format!("opencl_{it}"))
            {
                let what = format!("OpenCL's `{opaque}`");
                problems.push(refusal(&symbol.word, &parameter.name, &what, parameter.location.clone()));
            }
        }
    }
    if problems.is_empty() { Ok((interface, description + "source\n")) } else { Err(problems) }
}
