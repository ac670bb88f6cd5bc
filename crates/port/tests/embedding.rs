//! Kernels are embedded in three ways: by Rust for `clport-nvcc`, and by CMake or awk for ports. Each must give the
//! driver a text that means what the files mean, so it is compared with what a real preprocessor makes of the files.

use clport_port::embed::{Sources, header};
use std::fs;
use std::path::Path;
use std::process::Command;

const FILES: &[(&str, &[u8])] = &[
    (
        "k.cl",
        b"\xEF\xBB\xBF#include \"inc/once.clh\" /* a comment\n that goes on */\n\
          #if 0\n#include \"guarded.h\"\n#include \"absent.h\"\n#elif defined(A) || \\\n  1\n#else\n#endif\nHERE\n\
          /* \" not read:\n#include \"rows.h\"\n*/ // nor a comment: /*\n\
          char *s = \"/* ; [ ${x} @y@ \\\" ??/ caf\xE9\", c = '\"';\n\
          #define ROW 1\n#include \"rows.h\"\n#undef ROW\n#define ROW 2\n  #  include \"rows.h\"\n\
          #include \"guarded.h\"\n#include \"inc/once.clh\"\n\
          #define LONG one \\\n two\nLONG TILE F(3) FLAG HERE",
    ),
    ("inc/once.clh", b"#pragma once\r\n#define HERE __FILE__ __LINE__\r\n#include \"deep.h\"\r\nonce HERE\r\n"),
    ("inc/deep.h", b"#include \"once.clh\"\ndeep HERE"),
    ("guarded.h", b"// A guard.\n#ifndef GUARDED\n#define GUARDED\n#include \"guarded.h\"\nguarded HERE\n#endif\n"),
    ("rows.h", b"row ROW HERE\n"),
    ("host.cpp", b"#include <stdio.h>\n#include \"k.cl.h\"\nint main() { printf(\"// %s\\n%s\", clport_source_name, clport_source); }\n"),
];
const DEFINITIONS: &[&str] = &["BASE=2", "TILE=BASE*4", "F(x)=(x;[x])", "FLAG", "UNUSED=1"];

fn run(folder: &Path, program: &str, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn flags() -> Vec<String> {
    DEFINITIONS.iter().map(|definition| format!("-D{definition}")).collect()
}

fn check(embed_and_build: impl Fn(&Path)) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = &scratch.path().canonicalize().unwrap();
    fs::create_dir_all(folder.join("inc")).unwrap();
    fs::create_dir_all(folder.join("build")).unwrap();
    FILES.iter().for_each(|(path, bytes)| fs::write(folder.join(path), bytes).unwrap());
    embed_and_build(folder);

    let embedded = run(folder, folder.join("build/host").to_str().unwrap(), &[]);
    assert!(embedded.starts_with(b"// k.cl\n") && !String::from_utf8_lossy(&embedded).contains("UNUSED"));
    fs::write(folder.join("build/whole.cl"), embedded).unwrap();
    let words = |arguments: &[&str]| {
        let text = run(folder, "g++", &[&["-E", "-P", "-x", "c"], arguments].concat());
        text.split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .map(|word| word.escape_ascii().to_string())
            .collect::<Vec<_>>()
    };
    let flags = flags();
    assert_eq!(
        words(&["build/whole.cl"]),
        words(&flags.iter().map(String::as_str).chain(["k.cl"]).collect::<Vec<_>>())
    );
}

#[test]
fn rust_embeds_what_the_files_mean() {
    check(|folder| {
        let sources =
            Sources { read: &|path| fs::read(path).ok(), include_folders: &[], library: &folder.join("library") };
        fs::write(folder.join("k.cl.h"), header(&folder.join("k.cl"), FILES[0].1, &flags(), &sources)).unwrap();
        run(folder, "g++", &["-trigraphs", "host.cpp", "-o", "build/host"]);
    });
}

#[test]
fn cmake_embeds_what_the_files_mean() {
    check(|folder| {
        let module = concat!(env!("CARGO_MANIFEST_DIR"), "/../../runtime/cmake/kernels.cmake");
        let definitions = DEFINITIONS.join("\" \"");
        let lists = format!(
            "cmake_minimum_required(VERSION 3.16)\nproject(host CXX)\ninclude(\"{module}\")\nadd_executable(host host.cpp)\n\
             clport_add_definitions(host \"TILE=1;2\" HERE -UHERE \"{definitions}\")\nclport_add_kernels(host host.cpp k.cl)\n"
        );
        fs::write(folder.join("CMakeLists.txt"), lists).unwrap();
        run(folder, "cmake", &["-B", "build"]);
        run(folder, "cmake", &["--build", "build"]);
    });
}

#[test]
fn awk_embeds_what_the_files_mean() {
    for awk in ["mawk", "gawk"] {
        check(|folder| {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../runtime/cmake/embed.awk");
            let (flags, overruled) = (flags(), ["-DTILE=1", "-DHERE", "-UHERE"]);
            let line = ["LC_ALL=C", awk, "-f", script, "k.cl", "k.cl.h", "."].into_iter().chain(overruled);
            run(folder, "env", &line.chain(flags.iter().map(String::as_str)).collect::<Vec<_>>());
            run(folder, "g++", &["-trigraphs", "host.cpp", "-o", "build/host"]);
        });
    }
}
