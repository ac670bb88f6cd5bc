//! `swan-oclcc`, and programs that load what it built.

mod support;

use support::{ANSWER, Driver, Finished, GCC, Project, finish};

fn oclcc(project: &Project, line: &str) -> Finished {
    finish(&mut project.command_on(Driver::Pocl, env!("CARGO_BIN_EXE_swan-oclcc"), line))
}

/// The program prints `6 * 7` from its kernel. A binary that was built from other numbers shows that it is what runs.
fn loads_binaries(project: &Project, program: &str) {
    std::fs::create_dir(project.path("made")).unwrap();
    let run = || finish(project.command_on(Driver::Pocl, program, "").env("CLPORT_BINARIES", "made"));
    run().succeeds().prints("42\n").says(".bin is missing");
    let mut own = String::new();
    for name in project.files("made") {
        let (source, binary) = (format!("made/{name}"), format!("made/{}", name.replace(".cl", ".bin")));
        if name.starts_with("app-") {
            project.edit(&source, "6 * 7", "6 * 8");
            own.clone_from(&binary);
        }
        oclcc(project, &format!("{binary} {source}")).succeeds();
    }
    let second = run();
    second.succeeds().prints("48\n").check(second.stderr.is_empty(), "wanted no source to be built");

    project.write(&own, "not a binary");
    let spoiled = run();
    spoiled.says(&own).check(matches!(spoiled.status, Some(1..=3)), "wanted a failure");
}

#[test]
fn a_port_loads_binaries_in_either_host_style() {
    for style in ["cuda", "opencl"] {
        let project = Project::with(&[("app.cu", ANSWER)]);
        project.clport(&format!("translate app.cu -o port --host {style}")).succeeds();
        project.build_port(GCC);
        loads_binaries(&project, "port/build/app");
    }
}

#[test]
fn a_header_loads_binaries() {
    let main = "#include <stdio.h>\n#include \"app.h\"\nint main(void) {\n int got, *out = clport_allocate(4);\n\
                if (app_answer(clport_1d(1), clport_1d(1), 0, out) || clport_download(&got, out, 4)) return 1;\n\
                printf(\"%d\\n\", got);\n}\n";
    let project = Project::with(&[("app.cu", ANSWER), ("main.c", main)]);
    project.clport("kernels app.cu -o app.h").succeeds();
    project.cc("gcc", "main.c -lclport_opencl -o app").succeeds();
    loads_binaries(&project, "./app");
}

#[test]
fn the_drivers_messages_are_shown() {
    let kernel = "#include \"n.h\"\n__kernel void k(__global int *v) { *v = N + M; }\n";
    let project = Project::with(&[("src/k.cl", kernel), ("src/n.h", "#define N 1\n")]);
    oclcc(&project, "k.bin src/k.cl").exits(1).says("src/k.cl:2").says("'M'");
    assert!(!project.path("k.bin").exists());
    oclcc(&project, "--cpu k.bin src/k.cl -DM=2").succeeds();
    assert!(project.read("k.bin").starts_with("poclbin"));
    oclcc(&project, "--gpu k.bin src/k.cl").exits(1).says("there is no OpenCL GPU");
    oclcc(&project, "k.bin none.cl").exits(1).says("none.cl");
    oclcc(&project, "src/k.cl src/k.cl").exits(2);
}
