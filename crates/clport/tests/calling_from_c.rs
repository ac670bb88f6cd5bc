//! `clport kernels` for C, with its OpenCL back end, and `swan`.

mod support;

use support::calling::{PARTS, project};
use support::{CLPORT, Driver, Project, finish};

#[test]
fn the_example_builds_through_pkg_config_and_cmake() {
    let project = project();
    let expected = project.read("heat.expected");
    let mut configure = project.command("cmake", "-B build");
    finish(configure.arg(format!("-DCMAKE_PREFIX_PATH={PARTS}")).arg(format!("-DCLPORT_PROGRAM={CLPORT}"))).succeeds();
    finish(&mut project.command("cmake", "--build build")).succeeds();
    project.run_on(Driver::Pocl, "build/heat").succeeds().prints(&expected);

    project.clport("kernels plate.cu -o plate.h").succeeds();
    let mut build = project.command("sh", "-c 'cc heat.c $(pkg-config --cflags --libs clport-opencl) -o heat'");
    finish(build.env("PKG_CONFIG_PATH", format!("{PARTS}/lib/pkgconfig"))).succeeds();
    project.run_on(Driver::Intel, "./heat").succeeds().prints(&expected);

    let mut without_device = project.command("./heat", "");
    finish(without_device.env("OCL_ICD_VENDORS", "/nonexistent").env_remove("OCL_ICD_FILENAMES"))
        .exits(1)
        .says("heat: the opencl back end has no device");
}

#[test]
fn every_kind_of_parameter_and_variable_arrives() {
    let project = project();
    project.clport("kernels kinds.cu -o kinds.h -I.").succeeds();
    project
        .cc("clang-19", "-fsyntax-only kinds.c -Wno-unused-command-line-argument -Wno-missing-field-initializers")
        .succeeds();
    finish(
        project
            .command("g++", "-fsyntax-only -Wall -Wextra -Werror -x c++ elsewhere.c")
            .arg(format!("-I{PARTS}/include")),
    )
    .succeeds();
    project.cc("gcc", "kinds.c elsewhere.c -lclport_opencl -o kinds").succeeds();
    for driver in Driver::CPUS {
        project.run_on(driver, "./kinds").succeeds().prints(&project.read("kinds.expected"));
    }
}

#[test]
fn a_wrong_argument_does_not_compile() {
    let project = Project::with(&[("k.cu", "__global__ void scale(float *v, int n) { v[n] *= 2; }\n")]);
    project.clport("kernels k.cu -o k.h").succeeds();
    for (arguments, is_right) in [("reals, 1", true), ("whole, 1", false), ("reals, whole", false), ("reals", false)] {
        let call = format!("k_scale(clport_1d(1), clport_1d(1), 0, {arguments})");
        project.write("a.c", format!("#include \"k.h\"\nint f(float *reals, int *whole) {{ return {call}; }}\n"));
        for compiler in ["gcc", "clang-19"] {
            finish(project.command(compiler, "-c a.c").arg(format!("-I{PARTS}/include"))).exits((!is_right).into());
        }
    }
}

#[test]
fn two_headers_share_a_struct_only_if_they_agree() {
    let source =
        |member: &str| format!("struct P {{ {member} x; }};\n__global__ void k(P p, float *v) {{ *v = p.x; }}\n");
    let project = Project::with(&[("a.cu", &source("int")), ("b.cu", &source("float"))]);
    for line in ["a.cu -o a.h", "a.cu -o again.h", "b.cu -o b.h"] {
        project.clport(&format!("kernels {line}")).succeeds();
    }
    project.write("m.c", "#include \"a.h\"\n#include \"again.h\"\n");
    project.cc("gcc", "-c m.c").succeeds();
    project.cc("gcc", "-c m.c -include b.h").exits(1).says("redefinition");
}

#[test]
fn a_header_that_c_cannot_read_is_not_included() {
    let project = Project::with(&[
        ("vec.h", "struct Vec { float x; __device__ float twice() const { return 2 * x; } };\n"),
        ("k.cu", "#include \"vec.h\"\n__global__ void k(Vec v, float *out) { *out = v.twice(); }\n"),
        ("m.c", "#include \"k.h\"\nconst Vec vec = {1};\n"),
    ]);
    project.clport("kernels k.cu -o k.h").succeeds();
    project.cc("gcc", "-c m.c").succeeds();
    project.clport("kernels k.cu -o vec.h").exits(2).says("vec.h is an input");
}

#[test]
fn what_c_cannot_express_is_refused() {
    let cases = [
        ("\n__global__ void k(int &n) {}", "`n` of `k` is or holds a reference"),
        ("\n__global__ void k(int (*f)(int)) {}", "a pointer to a function"),
        ("struct S { int a : 3; };\n__global__ void k(S s) {}", "`S`, which has bit-fields"),
        ("struct S { __device__ ~S() {} }; struct T { S s[2]; };\n__global__ void k(T t) {}", "a destructor"),
        ("__global__ void k() {}\n__global__ void k_async() {}", "both be called through `k_k_async`"),
    ];
    for (source, cause) in cases {
        let project = Project::with(&[("k.cu", source)]);
        project.clport("kernels k.cu -o k.h").exits(1).says("C0501").says("k.cu:2").says(cause);
        assert!(!project.path("k.h").exists());
    }
    let project = Project::with(&[("k.cu", "template <class T> __global__ void k(T) {}")]);
    project.clport("kernels k.cu -o k.h").exits(1).says("explicit instantiation");
    project.clport("kernels none.cu -o k.h").exits(1).says("none.cu");
}

#[test]
fn hand_written_opencl_is_called_the_same_way() {
    let project = project();
    project.clport("kernels by_hand.cl -o by_hand.h -DFACTOR=3").succeeds();
    project.cc("gcc", "by_hand.c -lclport_opencl -o app").succeeds();
    for driver in [Driver::Pocl, Driver::Intel, Driver::Oclgrind] {
        project.run_on(driver, "./app").succeeds().prints("218.5 216.5 1287 1275\n");
    }
    project.write("image.cl", "// A comment\n\n__kernel void k(read_only image2d_t picture) {}\n");
    project.clport("kernels image.cl -o k.h").exits(1).says("image.cl:3").says("`image2d_t`");
    project.write("typo.cl", "\n\n\n__kernel void k(__global flaot *v) {}\n");
    project.clport("kernels typo.cl -o k.h").exits(1).says("typo.cl:4").says("flaot");
}

#[test]
fn a_program_for_swan_runs() {
    let project = project();
    let swan = |line| finish(&mut project.command(env!("CARGO_BIN_EXE_swan"), line));
    swan("--opencl for_swan.kh for_swan.cu -DUNUSED").succeeds();
    project.cc("gcc", "for_swan.c -lswan_ocl -o app").succeeds();
    for driver in Driver::CPUS {
        project.run_on(driver, "./app").succeeds().prints(&project.read("for_swan.expected"));
    }
    finish(&mut project.command_on(Driver::Pocl, "./app", "ofsets")).exits(1).says("has a variable `ofsets`");

    project.write("direct.cu", "__kernel void set(__global int *out, int to) { *out = to; }\n");
    project.write(
        "direct.c",
        "#include \"direct.kh\"\nint main(void) { block_config_t one = {1, 1, 1}; int got, *out = swanMalloc(4);\n\
         k_set(one, one, 0, out, 42); swanMemcpyDtoH(out, &got, 4); return got; }\n",
    );
    swan("--opencl-direct direct.kh direct.cu").succeeds();
    project.cc("gcc", "direct.c -lswan_ocl -o direct").succeeds();
    project.run_on(Driver::Pocl, "./direct").exits(42);
}
