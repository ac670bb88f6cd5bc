//! Reads a command line in gcc's manner, which Clang, gfortran and MPI's wrappers share.
//!
//! What nvcc has too is put into nvcc's words and left to its parser. The rest are flags of the host compiler.

use super::call::Call;
use super::tools::Compiler;
use crate::failure::{Failure, Outcome};
use crate::nvcc::host::joined;
use crate::nvcc::invocation::{Goal, Linked};
use crate::nvcc::parse_in;
use clport_port::description::Language;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// Flags with a value, attached or in the next word, and nvcc's names for them. The longer come first.
const VALUED: &[(&str, &str)] = &[
    ("--cuda-gpu-arch=", "-arch"),
    ("--offload-arch=", "-arch"),
    ("-idirafter", "-isystem"),
    ("-isystem", "-isystem"),
    ("-include", "-include"),
    ("-iquote", "-I"),
    ("-MF", "-MF"),
    ("-MT", "-MT"),
    ("-MQ", "-MT"),
    ("-D", "-D"),
    ("-U", "-U"),
    ("-I", "-I"),
    ("-L", "-L"),
    ("-l", "-l"),
    ("-o", "-o"),
];
const SHARED: &[&str] = &["-c", "-shared", "-E", "-M", "-MM", "-MD", "-MMD", "-MP", "-m32"];
/// Flags of the host compiler whose value is the next word.
const WITH_A_WORD: &[&str] =
    &["-imacros", "-isysroot", "--sysroot", "--param", "-target", "-Xclang", "-Xassembler", "-T"];

/// Makes nvcc take a file for an object.
const DISGUISE: &str = ".clport.o";

pub fn read(compiler: Compiler, folder: &Path, words: &[OsString]) -> Outcome<Call> {
    let (mut ours, mut host_flags, mut sources) = (Vec::<OsString>::new(), Vec::new(), Vec::new());
    let (mut chosen, mut modules, mut is_partial) = (None, None, false);
    let words = without_wp(words);
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let mut value = |flag: &str| match &word.as_bytes()[flag.len()..] {
            [] => words.next().cloned().ok_or_else(|| Failure::wrong_call(format!("{flag} needs a value"))),
            attached => Ok(OsStr::from_bytes(attached).to_owned()),
        };
        if !text.starts_with('-') {
            match chosen.or_else(|| language_of(Path::new(word), compiler)) {
                Some(language) => sources.push((PathBuf::from(word), language)),
                None => ours.extend(as_linked(word)),
            }
        } else if let Some(&(flag, name)) = VALUED.iter().find(|it| text.starts_with(it.0)) {
            let is_list = !matches!(name, "-o" | "-MF" | "-MT" | "-arch");
            ours.extend([name.into(), if is_list { one_item(&value(flag)?) } else { value(flag)? }]);
        } else if text.starts_with("-x") {
            chosen = language_named(&value("-x")?.to_string_lossy())?;
        } else if text.starts_with("-J") {
            modules = Some(PathBuf::from(value("-J")?));
        } else if matches!(&*text, "-Xlinker" | "-z" | "-u") {
            let flag = if text == "-Xlinker" { "-Wl,".into() } else { format!("-Wl,{text},") };
            ours.push(joined(&flag, value(&text)?));
        } else if WITH_A_WORD.contains(&&*text) {
            host_flags.extend([word.clone(), value(&text)?]);
        } else if SHARED.contains(&&*text)
            || text.starts_with("-Wl,")
            || text.starts_with("-fopenmp")
            || text.starts_with("-std=") && compiler.language != Language::Fortran
        {
            ours.push(word.clone());
        } else if matches!(&*text, "-fgpu-rdc" | "-fcuda-rdc") {
            ours.push("-rdc=true".into());
        } else if text == "-r" {
            is_partial = true;
        } else if text != "-Xpreprocessor" && !text.starts_with("--cuda-") {
            host_flags.push(word.clone());
        }
    }
    let mut line = parse_in(folder, &ours)?;
    line.host_flags.extend(host_flags);
    for item in &mut line.linked {
        if let Linked::File(path) = item
            && let Some(name) = path.as_os_str().as_bytes().strip_suffix(DISGUISE.as_bytes())
        {
            *path = OsStr::from_bytes(name).into();
        }
    }
    line.goal = if is_partial && line.goal == Goal::Link { Goal::DeviceLink } else { line.goal };
    Ok(Call { line, sources, modules, is_partial, mpi: compiler.is_mpi(), absolute_folders: Vec::new() })
}

/// To gcc a file of no known kind is for the linker, as `main.cpp_o` is. A header, which `$^` brings along, is not.
fn as_linked(word: &OsStr) -> Option<OsString> {
    match Path::new(word).extension().and_then(OsStr::to_str).unwrap_or_default() {
        "h" | "hh" | "hpp" | "hxx" | "H" => None,
        // nvcc's parser knows the first kinds, and refuses the rest.
        "o" | "a" | "so" | "s" | "S" | "cuf" | "CUF" => Some(word.to_owned()),
        _ => Some([word, DISGUISE.as_ref()].into_iter().collect()),
    }
}

/// `-Wp,-DA,-MD,x.d` as flags of their own.
fn without_wp(words: &[OsString]) -> Vec<OsString> {
    let opened = |word: &OsString| match word.to_str().and_then(|word| word.strip_prefix("-Wp,")) {
        Some(list) => list.replace("MD,", "MD,-MF,").split(',').map(OsString::from).collect(),
        None => vec![word.clone()],
    };
    words.iter().flat_map(opened).collect()
}

/// To nvcc a comma starts the next item of a list.
fn one_item(value: &OsStr) -> OsString {
    OsString::from_vec(value.as_bytes().split(|&byte| byte == b',').collect::<Vec<_>>().join(&b"\\,"[..]))
}

fn language_of(path: &Path, compiler: Compiler) -> Option<Language> {
    let language = Language::of(path)?;
    Some(if (language, compiler.language) == (Language::C, Language::Cpp) { Language::Cpp } else { language })
}

fn language_named(name: &str) -> Outcome<Option<Language>> {
    Ok(Some(match name {
        "none" => return Ok(None),
        "c" => Language::C,
        "c++" => Language::Cpp,
        "cuda" => Language::Cuda,
        _ if name.starts_with("f77") || name.starts_with("f95") => Language::Fortran,
        _ => {
            let help = "a port holds CUDA, C, C++ and Fortran sources: leave this step out of the build";
            return Err(Failure::wrong_call(format!("clport cannot follow -x {name}\n{help}")));
        }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_and_languages_mean_what_they_do_to_gcc() {
        let words = shlex::split("-DA=1,2 -Wp,-DB -I inc -c a.c -x cuda b.cpp -Wall -lm -o x.o").unwrap();
        let words: Vec<_> = words.into_iter().map(OsString::from).collect();
        let call = read(Compiler::at(Path::new("g++")).unwrap(), Path::new("/"), &words).unwrap();
        assert_eq!(call.line.options.macros, ["-DA=1,2", "-DB"]);
        assert_eq!(call.sources, [("a.c".into(), Language::Cpp), ("b.cpp".into(), Language::Cuda)]);
        assert_eq!((call.line.goal, call.line.host_flags), (Goal::Objects, vec!["-Wall".into()]));
    }
}
