//! Changes the test programs at random, and translates them. A mutant may be refused with a diagnostic. It must not
//! make clport panic or hang, nor give kernels that are not OpenCL C.
//!
//! `CLPORT_FIRST_SEED` and `CLPORT_SEED_COUNT` choose the mutants. The source of each that fails is kept.

mod support;

use clport_tree::lex::{self, Kind, Lexeme};
use fastrand::Rng;
use rayon::prelude::*;
use std::ops::Range;
use std::path::Path;
use std::{env, fs};
use support::cases::Case;
use support::{CLANG, CLPORT, Project, checkout, finish};

/// A token may give way to another of its line.
const KIN: [&str; 7] = [
    "int unsigned long short char bool float double size_t auto",
    "+ - * / % & | ^ << >> < == && || ,",
    "= += -= *= /= %= |= <<=",
    "break continue return",
    "const volatile static constexpr",
    "__device__ __constant__ __shared__ __managed__",
    "0 1 -1 33 0x7fffffff 4294967296 1.5 1e39f 'a' true nullptr",
];

/// What may be put around a statement, which stands for the `@`.
const FRAMES: [&str; 14] = [
    "",
    "@ @",
    "if (rand_()) { @ }",
    "if (rand_()) return; else { @ }",
    "if constexpr (sizeof(int) == 4) { @ }",
    "for (int n_ = rand_(); n_--;) { @ if (rand_()) continue; }",
    "do { @ } while (rand_());",
    "switch (rand_()) { case 0: { @ } default: break; }",
    "[&] { @ }();",
    "[&](auto) { @ }(0);",
    "{ again_: { @ } if (rand_()) goto again_; }",
    "{ struct Guard_ { __host__ __device__ ~Guard_() { rand_(); } } guard_; @ }",
    "({ @ });",
    "\n#ifdef __CUDA_ARCH__\n@\n#endif\n",
];

const PRELUDE: &str = "#define SAME_(...) __VA_ARGS__
__host__ __device__ inline int rand_()
{
#ifdef __CUDA_ARCH__
    return threadIdx.x & 1;
#else
    return 0;
#endif
}
";

/// A range of the text, and what takes its place.
fn change(text: &str, random: &mut Rng) -> Option<(Range<usize>, String)> {
    let is_token = |it: &Lexeme| !matches!(it.kind, Kind::Space | Kind::Newline | Kind::Comment);
    let tokens = Vec::from_iter(lex::lex(text.as_bytes()).into_iter().filter(is_token));
    let at = random.usize(..tokens.len());
    let near = |random: &mut Rng, reach| &tokens[random.usize(at..tokens.len().min(at + reach))];
    let (token, word) = (&tokens[at], &text[tokens[at].range()]);
    match random.u8(..8) {
        0 => {
            Some(near(random, 40)).filter(|it| it.kind == token.kind).map(|it| (token.range(), text[it.range()].into()))
        }
        1 | 2 => {
            let word = if token.kind == Kind::Number { "0" } else { word };
            let kin = Vec::from_iter(KIN.iter().find(|line| line.split(' ').any(|it| it == word))?.split(' '));
            Some((token.range(), random.choice(kin)?.into()))
        }
        3 => {
            let range = token.start..near(random, 6).end;
            let inner = Some(&text[range.clone()]).filter(|it| !it.contains(['\n', '(', ')', '#']))?;
            Some((range, format!(" SAME_({inner}) ")))
        }
        4 => Some((token.range(), format!("{word}{}", random.choice(["/* é */", "\\\n", " \\\r\n\t"])?))),
        _ => {
            let start = text[..token.start].rfind('\n').map_or(0, |it| it + 1);
            let line = text[start..].lines().next().filter(|it| it.starts_with("    ") && it.ends_with(';'))?;
            Some((start..start + line.len(), random.choice(FRAMES)?.replace('@', line)))
        }
    }
}

fn mutant(case: &Case, random: &mut Rng) -> String {
    let path = checkout().join(format!("tests/programs/{}.cu", case.id()));
    let mut text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    for _ in 0..random.u8(1..4) {
        let (range, new) = (0..).find_map(|_| change(&text, random)).unwrap();
        text.replace_range(range, &new);
    }
    format!("{PRELUDE}{text}")
}

/// Whether it was translated, or what went wrong.
fn try_mutant(text: &str, flags: &str) -> Result<bool, String> {
    let project = Project::with(&[("app.cu", text)]);
    let run = finish(&mut project.command(CLPORT, &format!("translate app.cu -o port -- {flags}")));
    let is_our_fault =
        ["panicked at", "bug of its own", "[C0901]", "the parser"].iter().any(|it| run.stderr.contains(it));
    match run.status {
        Some(0) if project.path("port/app.cl").exists() => {
            let line = "-fsyntax-only -w -cl-std=CL2.0 -DCLPORT_CPU -DCLPORT_STACK_BYTES=1024 port/app.cl -I";
            let joined = flags.replace("-D ", "-D");
            let macros = joined.split(' ').filter(|it| it.starts_with("-D"));
            let check = finish(project.command(CLANG, line).arg(checkout().join("runtime/opencl")).args(macros));
            if check.status == Some(0) { Ok(true) } else { Err(check.stderr) }
        }
        Some(0) => Ok(true),
        Some(1) if !is_our_fault => Ok(false),
        status => Err(format!("status {status:?}\n{}", run.stderr)),
    }
}

#[test]
fn mutants_are_translated_or_refused() {
    let setting = |name, default: u64| env::var(name).map_or(default, |it| it.parse().unwrap());
    let (first, count) = (setting("CLPORT_FIRST_SEED", 0), setting("CLPORT_SEED_COUNT", 12));
    let cases = Vec::from_iter(Case::all().into_iter().filter(|it| !it.is_folder));
    let try_seed = |seed| {
        let mut random = Rng::with_seed(seed);
        let case = random.choice(&cases).unwrap();
        let text = mutant(case, &mut random);
        try_mutant(&text, &case.flags()).inspect_err(|cause| {
            let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant-{seed}.cu"));
            fs::write(&kept, &text).unwrap();
            println!("{}, from {}:\n{cause}", kept.display(), case.id());
        })
    };
    let results: Vec<_> = (first..first + count).into_par_iter().map(try_seed).collect();
    let translated = results.iter().filter(|it| **it == Ok(true)).count();
    println!("{translated} of {count} mutants were translated.");
    assert!(results.iter().all(Result::is_ok));
    assert!(translated > 0, "no mutant got past the parser");
}
