//! Reads an nvcc command line, by the table in `flags.rs`. Arguments are bytes, since paths need not be UTF-8.

use super::flags::{Effect, FLAGS, Flag, HOST_PREFIXES, Takes, is_dropped_library};
use super::folders::{adopt_device_code, is_supplied_anyway, is_system_folder, is_toolkit_library};
use super::invocation::{Goal, Invocation, Language, Linked, OLDEST_STANDARD, Source};
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The oldest architecture whose `#if` arms clport translates. Older ones select workarounds that OpenCL does not need.
const OLDEST_ARCHITECTURE: u32 = 350;
const MAX_OPTIONS_FILE_DEPTH: usize = 15;

/// Reads the line as it would be read in `folder`. The result's paths stay as they were given.
pub fn parse_in(folder: &Path, arguments: &[OsString]) -> Outcome<Invocation> {
    let mut parser = Parser { folder: folder.to_owned(), ..Parser::default() };
    parser.words(&arguments.iter().map(|argument| argument.as_bytes().to_owned()).collect::<Vec<_>>())?;
    parser.finish()
}

#[derive(Default)]
struct Parser {
    folder: PathBuf,
    call: Invocation,
    /// From `-x`, which applies to every source wherever it stands.
    language: Option<Language>,
    sources: Vec<PathBuf>,
    unknown: Vec<Vec<u8>>,
    forwards_unknown: bool,
    depth: usize,
}

impl Parser {
    fn words(&mut self, words: &[Vec<u8>]) -> Outcome {
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            if let Some(file) = word.strip_prefix(b"@") {
                self.options_file(file)?;
            } else if !word.starts_with(b"-") {
                self.input(path(word));
            } else if let Some((flag, attached)) = look_up(word) {
                // To gcc these two take no value, and builds that also serve gcc pass them so.
                let is_bare = match &word[..] {
                    b"-O" => words.peek().is_none_or(|next| !next.iter().all(u8::is_ascii_digit)),
                    b"-Werror" => words.peek().is_none_or(|next| next.starts_with(b"-") || next.contains(&b'.')),
                    _ => flag.takes == Takes::Nothing,
                };
                let value = match attached {
                    Some(value) => value,
                    None if is_bare => &[],
                    None => words.next().ok_or_else(|| Failure::wrong_call(format!("{} needs a value", show(word))))?,
                };
                let values = if flag.takes == Takes::List { split_commas(value) } else { vec![value.to_owned()] };
                values.iter().try_for_each(|value| self.apply(flag, value))?;
            } else if HOST_PREFIXES.iter().any(|prefix| word.starts_with(prefix.as_bytes())) {
                self.host_flags(std::slice::from_ref(word))?;
            } else {
                self.unknown.push(word.clone());
            }
        }
        Ok(())
    }

    fn input(&mut self, path: PathBuf) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_binary =
            [".o", ".obj", ".a", ".lib", ".so"].iter().any(|end| name.ends_with(end)) || name.contains(".so.");
        // CMake passes an empty word for a flag that it has no value for.
        if path.as_os_str().is_empty() || is_binary && is_toolkit_library(&self.folder.join(&path)) {
            return;
        }
        if is_binary { self.call.linked.push(Linked::File(path)) } else { self.sources.push(path) }
    }

    fn options_file(&mut self, name: &[u8]) -> Outcome {
        if self.depth == MAX_OPTIONS_FILE_DEPTH {
            return Err(Failure::wrong_call(format!("options files nest too deeply at {}", show(name))));
        }
        let text = std::fs::read(self.folder.join(path(name)));
        let text = text.map_err(|error| Failure::wrong_call(format!("cannot read {}: {error}", show(name))))?;
        self.depth += 1;
        self.words(&split_words(&text)?)?;
        self.depth -= 1;
        Ok(())
    }

    fn apply(&mut self, flag: &Flag, value: &[u8]) -> Outcome {
        let name = flag.names[0];
        let invalid = |wanted: &str| Failure::wrong_call(format!("{name} takes {wanted}, not `{}`", show(value)));
        let truth = || show(value).parse::<bool>().map_err(|_| invalid("true or false"));
        let call = &mut self.call;
        match flag.effect {
            Effect::Make(goal) => self.aim_at(goal),
            Effect::DeviceObjects(relocatable) => {
                call.options.relocatable = relocatable;
                self.aim_at(Goal::Objects);
            }
            Effect::Relocatable => call.options.relocatable = truth()?,
            Effect::NoDeviceLink => call.skips_device_link = true,
            Effect::Verbose => call.verbose = true,
            Effect::DryRun => call.dry_run = true,
            Effect::Run => call.runs = true,
            Effect::RunArguments => call.run_arguments.extend(split_options(value)?.iter().map(|word| os(word))),
            Effect::Archiver => call.archiver = Some(path(value)),
            Effect::ArchiverFlags => call.archiver_flags.extend(split_options(value)?.iter().map(|word| os(word))),
            Effect::OptionsFile => self.options_file(value)?,
            Effect::Output => call.output = Some(path(value)),
            Effect::OutputFolder => call.output_folder = Some(path(value)),
            Effect::Shared => call.shared = true,
            Effect::Language => {
                self.language = Some(match value {
                    b"cu" => Language::Cuda,
                    b"c++" => Language::Cpp,
                    b"c" => Language::C,
                    _ => return Err(invalid("cu, c++ or c")),
                });
            }
            Effect::Define | Effect::Undefine => {
                let is_name =
                    |text: &&str| text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !text.contains('\n');
                let text = str::from_utf8(value).ok().filter(is_name).ok_or_else(|| invalid("a macro"))?;
                call.options.macros.push(format!("{name}{text}"));
            }
            Effect::IncludeFolder | Effect::SystemFolder if is_supplied_anyway(&self.folder.join(path(value))) => {}
            Effect::IncludeFolder if !is_system_folder(&path(value)) => call.options.include_folders.push(path(value)),
            Effect::IncludeFolder | Effect::SystemFolder => call.options.system_folders.push(path(value)),
            Effect::ForcedInclude => call.options.forced_includes.push(path(value)),
            Effect::Standard => self.standard(&show(value)).ok_or_else(|| invalid("a standard such as c++17"))?,
            Effect::Architecture => {
                let highest =
                    highest_architecture(&show(value)).ok_or_else(|| invalid("an architecture such as sm_70"))?;
                call.options.architecture = call.options.architecture.max(highest);
            }
            Effect::FastMath => call.options.fast_math = true,
            Effect::FusedMultiplyAdd => call.options.unfused = !truth()?,
            Effect::DefaultStream if matches!(value, b"legacy" | b"null") => {}
            Effect::DefaultStream if value == b"per-thread" => {
                call.options.macros.push("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1".into());
            }
            Effect::DefaultStream => return Err(invalid("legacy, null or per-thread")),
            Effect::Machine if value == b"64" => {}
            Effect::Machine => {
                return Err(refusal(&format!("-m{}", show(value)), "device pointers are 64 bits wide: use -m64"));
            }
            Effect::Optimize => call.host_flags.push(os(&[b"-O", value].concat())),
            Effect::HostCompiler => call.host_compiler = Some(path(value)),
            Effect::Host(flag) => call.host_flags.push(flag.into()),
            Effect::HostValue(flag) => call.host_flags.push(os(&[flag.as_bytes(), value].concat())),
            Effect::HostFlags if value.starts_with(b"-Wl,") => self.host_flags(&split_words(value)?)?,
            Effect::HostFlags => self.host_flags(&split_options(value)?)?,
            Effect::ForwardUnknown => self.forwards_unknown = true,
            Effect::LinkerFlags => {
                call.linked
                    .extend(split_options(value)?.iter().map(|word| Linked::Flag(os(&[b"-Wl,", &word[..]].concat()))));
            }
            Effect::LibraryFolder => call.linked.push(Linked::Folder(path(value))),
            Effect::Library if is_dropped_library(&show(value)) => {}
            Effect::Library => call.linked.push(Linked::Library(os(value))),
            Effect::Dependencies { only, with_system } => {
                call.dependencies.wanted |= !only;
                call.dependencies.with_system = with_system;
                self.aim_at(if only { Goal::Rules } else { Goal::Link });
            }
            Effect::DependencyFile => call.dependencies.file = Some(path(value)),
            Effect::DependencyTarget => call.dependencies.target = Some(os(value)),
            Effect::DependencyPhonies => call.dependencies.phonies = true,
            Effect::Ignored => {}
            Effect::Refused(help) => return Err(refusal(&flag.names.join(", "), help)),
        }
        Ok(())
    }

    /// Of several goals the earliest stage counts, so `-M` may be added to a line that has `-c`.
    fn aim_at(&mut self, goal: Goal) {
        let rank = |goal| match goal {
            Goal::Link => 0,
            Goal::Archive => 1,
            Goal::Objects => 2,
            Goal::DeviceLink => 3,
            Goal::HostSource | Goal::Module(_) => 4,
            Goal::Preprocessed => 5,
            Goal::Rules => 6,
            Goal::Help | Goal::Version | Goal::Toolkit | Goal::List(_) => 7,
        };
        self.call.goal = std::cmp::max_by_key(self.call.goal, goal, |&goal| rank(goal));
    }

    /// Flags for the host compiler. nvcc preprocesses device code with them too, so those that change what a file
    /// means count as if they had been given to nvcc itself.
    fn host_flags(&mut self, words: &[Vec<u8>]) -> Outcome {
        use Effect::*;
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let ours = look_up(word).filter(|(flag, _)| {
                matches!(flag.effect, Define | Undefine | IncludeFolder | SystemFolder | ForcedInclude | Standard)
                    || matches!(flag.effect, Machine | Shared | Library | LibraryFolder)
                    || matches!(
                        flag.effect,
                        Dependencies { .. } | DependencyFile | DependencyTarget | DependencyPhonies
                    )
            });
            if let Some((flag, attached)) = ours {
                let next = || if flag.takes == Takes::Nothing { None } else { words.next().map(Vec::as_slice) };
                self.apply(flag, attached.or_else(next).unwrap_or_default())?;
            } else if word.starts_with(b"-Wl,") {
                self.call.linked.push(Linked::Flag(os(word)));
            } else {
                self.call.options.openmp |= word == b"-fopenmp" || word.starts_with(b"-fopenmp=");
                self.call.host_flags.push(os(word));
            }
        }
        Ok(())
    }

    fn standard(&mut self, name: &str) -> Option<()> {
        let flag = Some(format!("-std={name}"));
        let Some((_, year)) = name.split_once("++") else {
            self.call.c_standard = flag;
            return ["c", "gnu", "iso"].iter().any(|dialect| name.starts_with(dialect)).then_some(());
        };
        self.call.cpp_standard = flag;
        self.call.options.standard = Some(match year {
            "98" | "03" | "0x" | "11" | "1y" | "14" | "1z" | "17" => OLDEST_STANDARD,
            "2a" | "20" => 20,
            "2b" | "23" => 23,
            _ => return None,
        });
        Some(())
    }

    fn finish(mut self) -> Outcome<Invocation> {
        let unknown = std::mem::take(&mut self.unknown);
        if let Some(flag) = unknown.first().filter(|_| !self.forwards_unknown) {
            let help = "pass a flag of the host compiler with -Xcompiler";
            return Err(Failure::wrong_call(format!("unknown flag {}\n{help}", show(flag))));
        }
        self.host_flags(&unknown)?;
        for path in self.sources {
            let Some(language) = self.language.or(Language::of(&path)) else {
                let help =
                    "inputs end in .cu, .c, .cpp, .cc, .cxx, .o, .a or .so; use -x cu for CUDA under another name";
                return Err(Failure::wrong_call(format!(
                    "cannot tell what kind of file {} is\n{help}",
                    path.display()
                )));
            };
            self.call.sources.push(Source { path, language });
        }
        adopt_device_code(&mut self.call, &self.folder, Installation::find().ok().map(|it| it.template_libraries()));
        // A module is a whole program, whether it is to be linked or not.
        let options = &mut self.call.options;
        options.module = matches!(self.call.goal, Goal::Module(_));
        if options.module && std::mem::take(&mut options.relocatable) {
            options.macros.push("-D__CUDACC_RDC__=1".into());
        }
        Ok(self.call)
    }
}

fn os(bytes: &[u8]) -> OsString {
    OsStr::from_bytes(bytes).to_owned()
}

fn path(bytes: &[u8]) -> PathBuf {
    os(bytes).into()
}

fn show(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn refusal(flag: &str, help: &str) -> Failure {
    Failure::wrong_call(format!("clport cannot honour {flag}\n{help}"))
}

/// The flag that a word spells, and the value that is attached to it.
fn look_up(word: &[u8]) -> Option<(&'static Flag, Option<&[u8]>)> {
    let rests = || {
        let names = FLAGS.iter().flat_map(|flag| flag.names.iter().map(move |name| (flag, name.as_bytes())));
        names.filter_map(|(flag, name)| Some((flag, name, word.strip_prefix(name)?)))
    };
    if let Some((flag, ..)) = rests().find(|(.., rest)| rest.is_empty()) {
        return Some((flag, None));
    }
    let valued = || rests().filter(|(flag, ..)| flag.takes != Takes::Nothing);
    let after_equals = valued().find_map(|(flag, _, rest)| Some((flag, Some(rest.strip_prefix(b"=")?))));
    after_equals.or_else(|| {
        let (flag, _, rest) = valued().find(|&(_, name, rest)| match name {
            b"-m" | b"-t" => rest.iter().all(u8::is_ascii_digit),
            name => name.len() == 2 || name == b"-isystem",
        })?;
        Some((flag, Some(rest)))
    })
}

/// Splits a list as nvcc does: not at `\,`, and not inside quotation marks. Parentheses hold a macro together too.
fn split_commas(list: &[u8]) -> Vec<Vec<u8>> {
    let (mut items, mut item) = (Vec::new(), Vec::new());
    let (mut in_quotes, mut depth) = (false, 0);
    let mut bytes = list.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        in_quotes ^= byte == b'"';
        depth += i32::from(!in_quotes && byte == b'(') - i32::from(!in_quotes && byte == b')');
        match byte {
            b'\\' if bytes.next_if_eq(&b',').is_some() => item.push(b','),
            b',' if !in_quotes && depth <= 0 => items.push(std::mem::take(&mut item)),
            _ => item.push(byte),
        }
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

fn split_words(text: &[u8]) -> Outcome<Vec<Vec<u8>>> {
    shlex::bytes::split(text)
        .ok_or_else(|| Failure::wrong_call(format!("a quotation is not closed in `{}`", show(text))))
}

/// nvcc joins such a list with spaces and hands it to a shell.
fn split_options(list: &[u8]) -> Outcome<Vec<Vec<u8>>> {
    split_words(&split_commas(list).join(&b' '))
}

/// The highest `__CUDA_ARCH__` in a value such as `arch=compute_70,code=[sm_70,sm_75]`.
/// A value such as `native` is valid and names none.
fn highest_architecture(value: &str) -> Option<Option<u32>> {
    if matches!(value, "native" | "all" | "all-major") {
        return Some(None);
    }
    let names = value.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let numbers = names.filter_map(|name| ["sm_", "compute_", "lto_"].iter().find_map(|kind| name.strip_prefix(kind)));
    let highest = numbers.filter_map(|number| number.trim_end_matches(['a', 'f']).parse::<u8>().ok()).max()?;
    Some(Some((u32::from(highest) * 10).max(OLDEST_ARCHITECTURE)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn try_parse(line: &str) -> Outcome<Invocation> {
        parse_in(Path::new(""), &shlex::split(line).unwrap().into_iter().map(OsString::from).collect::<Vec<_>>())
    }

    fn parsed(line: &str) -> Invocation {
        try_parse(line).unwrap()
    }

    #[test]
    fn no_name_is_in_the_table_twice() {
        let mut names = std::collections::BTreeSet::new();
        FLAGS.iter().flat_map(|flag| flag.names).for_each(|name| assert!(names.insert(name), "{name}"));
    }

    #[test]
    fn values_follow_in_every_spelling() {
        let call =
            parsed(r#"-DA=1 -D B -D=C --define-macro=D,E=2 -UA '-DF(x,y)=x' '-DG=1\,2' '-DH="a,b"' -Ia,b -I c -I=d"#);
        assert_eq!(
            call.options.macros,
            ["-DA=1", "-DB", "-DC", "-DD", "-DE=2", "-UA", "-DF(x,y)=x", "-DG=1,2", "-DH=\"a,b\""]
        );
        assert_eq!(call.options.include_folders, ["a", "b", "c", "d"].map(PathBuf::from));
    }

    #[test]
    fn host_flags_that_change_meaning_reach_the_translator() {
        let call = parsed(r#"-Xcompiler -fopenmp,-Wall --compiler-options "-fPIC -DN=8 -I inc" -O -march=native -O 3"#);
        assert_eq!(call.host_flags, ["-fopenmp", "-Wall", "-fPIC", "-O", "-march=native", "-O3"]);
        assert_eq!(call.options.macros, ["-DN=8"]);
        assert_eq!(call.options.include_folders, [Path::new("inc")]);
        assert!(call.options.openmp);
    }

    #[test]
    fn the_highest_architecture_counts() {
        let architecture = |line| parsed(line).options.architecture;
        assert_eq!(architecture("-gencode arch=compute_60,code=[sm_60,sm_86] -arch=sm_70"), Some(860));
        assert_eq!(architecture("--gpu-architecture sm_90a -arch native"), Some(900));
        assert_eq!(architecture("-arch sm_13"), Some(350));
        assert_eq!(architecture("-arch=all"), None);
    }

    #[test]
    fn what_is_linked_keeps_its_order_and_loses_cudas_libraries() {
        let call = parsed("-lineinfo -Xlinker -rpath,lib x.a -lcudart_static,m -lcuda -L. -x cu k.cpp");
        let flag = |text: &str| Linked::Flag(text.into());
        let rest = [Linked::File("x.a".into()), Linked::Library("m".into()), Linked::Folder(".".into())];
        assert_eq!(call.linked, [&[flag("-Wl,-rpath"), flag("-Wl,lib")][..], &rest].concat());
        assert_eq!(call.sources, [Source { path: "k.cpp".into(), language: Language::Cuda }]);
    }

    #[test]
    fn the_earliest_stage_is_the_goal() {
        let aim = |line| (parsed(line).goal, parsed(line).options.relocatable);
        assert_eq!(aim("-dc"), (Goal::Objects, true));
        assert_eq!(aim("-rdc true -MD"), (Goal::Link, true));
        assert_eq!(aim("-rdc=true -M -dw"), (Goal::Rules, false));
        assert_eq!(aim("-dlink -shared"), (Goal::DeviceLink, false));
    }

    #[test]
    fn options_files_are_found_from_the_given_folder() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("flags"), "-I inc").unwrap();
        assert_eq!(parse_in(folder.path(), &["@flags".into()]).unwrap().options.include_folders, [Path::new("inc")]);
    }

    #[test]
    fn old_standards_are_raised_for_cuda_alone() {
        let call = parsed("-std=c++11");
        assert_eq!((call.options.standard, call.cpp_standard.as_deref()), (Some(17), Some("-std=c++11")));
    }

    #[test]
    fn flags_that_cannot_be_followed_are_wrong_calls() {
        let lines = ["-clean", "--default-stream mine", "-m32", "-o", "-D1", "-arch=x", "-fmad=1", "-zzz", "a.txt"];
        for line in lines {
            assert_eq!(try_parse(line).unwrap_err().status, 2, "{line}");
        }
        assert_eq!(parsed("-zzz -forward-unknown-to-host-compiler").host_flags, ["-zzz"]);
    }
}
