//! The Makefile of a program with marked blocks.

use super::Program;
use super::folder::{Files, file_name};
use crate::nvcc::host::joined;
use clport_port::paths::folder_of;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

fn for_shell<T: AsRef<OsStr>>(words: impl IntoIterator<Item = T>) -> String {
    let quoted = |word: T| shlex::try_quote(&word.as_ref().to_string_lossy()).unwrap_or_default().replace('$', "$$");
    Vec::from_iter(words.into_iter().map(quoted)).join(" ")
}

fn for_make(name: &OsStr) -> String {
    name.to_string_lossy().replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#")
}

pub fn text(program: &Program, files: &Files, prefix: &Path) -> String {
    let (is_java, first) = (program.is_java(), &program.sources[0].path);
    let ending = if is_java { "java" } else { "c" };
    let sources = Vec::from_iter(files.keys().filter(|it| Path::new(it).extension().is_some_and(|it| it == ending)));
    let (mut made, mut rules) = (Vec::new(), String::new());
    for (source, module) in
        program.sources.iter().flat_map(|source| source.modules().iter().map(move |it| (source, it)))
    {
        let (input, output) =
            (file_name(module.source.as_ref()), format!("{}.{}", module.name, if is_java { "java" } else { "h" }));
        let package = source.offloaded.iter().flat_map(|it| &it.package).map(|it| format!(" --package {it}"));
        let flags = for_shell(program.kernel_flags(source, module));
        rules += &format!(
            "\n{output}: {}\n\t$(CLPORT) kernels {} -o $@{} -- {flags}\n",
            for_make(&input),
            for_shell([&input]),
            String::from_iter(package)
        );
        made.push(output);
    }
    let (needs, made) = (Vec::from_iter(sources.iter().map(|it| for_make(it))).join(" "), made.join(" "));
    let head = format!(
        "# Builds the program that `clport offload` made of {}.\nBACKEND = {}\nCLPORT = clport\nCLPORT_PREFIX = {}\n",
        file_name(first).display(),
        program.back_end.name(),
        prefix.display()
    );
    if is_java {
        return format!(
            "{head}\nclasses: {needs} {made}\n\tjavac -cp \"$(CLPORT_PREFIX)/lib/clport.jar\" -d $@ $^\n\ttouch $@\n\n\
             .PHONY: run\nrun: classes\n\t@java -Dclport.backend=$(BACKEND) -cp \"$(CLPORT_PREFIX)/lib/clport.jar:classes\" {} $(ARGUMENTS)\n{rules}",
            program.main_class()
        );
    }
    let folders = BTreeSet::from_iter(program.sources.iter().map(|it| joined("-iquote", folder_of(&it.path))));
    format!(
        "{head}CFLAGS = -O2\nCPPFLAGS = {}\nLDLIBS = -lm\n\n{}: {needs} {made}\n\t$(CC) $(CPPFLAGS) -I\"$(CLPORT_PREFIX)/include\" $(CFLAGS) {} -o \"$@\" \\\n\t    \
         -L\"$(CLPORT_PREFIX)/lib\" -lclport_$(BACKEND) $(LDLIBS)\n{rules}",
        for_shell(folders.into_iter().chain(program.preprocessor_flags())).replace('#', "\\#"),
        for_make(first.file_stem().unwrap_or_default()),
        for_shell(&sources),
    )
}
