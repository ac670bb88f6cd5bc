//! A program's `rand()` under a driver whose compiler uses that too.

mod support;

use std::fs;
use support::{Driver, GCC, Project, checkout, finish};

fn project() -> Project {
    let source = fs::read_to_string(checkout().join("tests/programs/own/host_random_numbers.cu")).unwrap();
    let project = Project::with(&[("app.cu", &source)]);
    project.build_stand_in("drawing_compiler");
    project
}

#[track_caller]
fn keeps_its_numbers(project: &Project, program: &str) {
    let mut run = project.command_on(Driver::Intel, program, "");
    finish(run.env("LD_PRELOAD", project.path("drawing_compiler.so")))
        .succeeds()
        .says("the compiler drew")
        .prints("300 of 300 draws are the same, and the sum is 300\n");
}

#[test]
fn with_the_runtime() {
    let project = project();
    project.nvcc("app.cu -o app").succeeds();
    keeps_its_numbers(&project, "./app");
}

#[test]
fn with_a_copy_of_the_runtime_in_a_library_too() {
    let project = project();
    project.write("part.cu", "void release(void *memory) { cudaFree(memory); }\n");
    project.edit("app.cu", "return 0;", "void release(void *);\nrelease(sums);");
    project.nvcc("-shared -Xcompiler -fPIC part.cu -o libpart.so").succeeds();
    project.nvcc("app.cu -L. -lpart -Xlinker -rpath=. -o app").succeeds();
    keeps_its_numbers(&project, "./app");
}

#[test]
fn in_a_plain_port() {
    let project = project();
    project.clport("translate app.cu -o port").succeeds();
    assert!(!project.files("port").iter().any(|it| it.ends_with("c_random.cpp")));
    project.build_port(GCC);
    keeps_its_numbers(&project, "port/build/app");
}

#[test]
fn in_a_library_that_is_opened_later() {
    let project = project();
    project.edit("app.cu", "int main()", "extern \"C\" int run()");
    project.nvcc("-shared -Xcompiler -fPIC app.cu -o libapp.so").succeeds();
    let opens = "return ((int (*)(void))dlsym(dlopen(\"./libapp.so\", RTLD_NOW), \"run\"))();";
    project.write("main.c", format!("#include <dlfcn.h>\nint main(void) {{ {opens} }}\n"));
    finish(&mut project.command("gcc", "main.c -ldl -o app")).succeeds();
    keeps_its_numbers(&project, "./app");
}

#[test]
fn a_program_may_define_rand() {
    let project = project();
    project.write(
        "own.c",
        "static unsigned last;\nvoid srand(unsigned s) { last = s; }\nint rand(void) { return ++last; }\n",
    );
    project.edit("app.cu", "return 0;", "return rand() != 7 + DRAWS + 1;");
    project.nvcc("app.cu own.c -o app").succeeds();
    project.run_on(Driver::Intel, "./app").succeeds();
}
