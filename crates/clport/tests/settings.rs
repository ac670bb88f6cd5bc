//! A port under other `-D` flags than it was translated with: it gives the right result, or it does not build.

mod support;

use support::{Driver, Finished, GCC, Project, RUNTIME_LIBRARY, finish};

/// A program whose `kernel` leaves the number that is printed in `out[0]`.
fn program(device_code: &str, launch: &str) -> String {
    format!(
        "#include <cstdio>\n{device_code}\nint main()\n{{\n    int *out, result;\n    cudaMalloc(&out, 4);\n    {launch}<<<1, 1>>>(out);\n    \
         cudaMemcpy(&result, out, 4, cudaMemcpyDeviceToHost);\n    printf(\"%d\\n\", result);\n}}\n"
    )
}

fn ported(device_code: &str, launch: &str, arguments: &str) -> Project {
    let project = Project::with(&[("app.cu", &program(device_code, launch))]);
    project.clport(&format!("translate app.cu -o port {arguments}")).succeeds();
    project
}

fn build(project: &Project, options: &str) -> Finished {
    let mut configure = project.command("cmake", &format!("-S port -B port/build {options}"));
    finish(configure.env("CLPORT_RUNTIME_LIBRARY", RUNTIME_LIBRARY)).succeeds();
    finish(&mut project.command("cmake", "--build port/build"))
}

fn run(project: &Project) -> Finished {
    project.run_on(Driver::Pocl, "port/build/app")
}

#[test]
fn a_number_that_the_kernels_still_name_may_change() {
    let code =
        "__global__ void k(int *out) { __shared__ int s[N]; for (int i = 0; i < N; i++) s[i] = i; *out = s[N - 1]; }";
    let project = ported(code, "k", "-- -DN=4");
    project.edit("port/CMakeLists.txt", "N=4", "N=9");
    build(&project, "").succeeds();
    run(&project).succeeds().prints("8\n");
}

#[test]
fn a_baked_value_may_not() {
    let template = "template <int V> __device__ int get() { return V; }\n";
    let cases = [
        ("N=4", "N=5", format!("{template}__global__ void k(int *out) {{ *out = get<N>(); }}")),
        (
            "N=4",
            "N=5",
            format!(
                "{template}#define M (N + 1)\nconstexpr int n = M;\n__global__ void k(int *out) {{ *out = get<n>(); }}"
            ),
        ),
        ("N=4", "N=5", "__global__ void k(int *out) { if constexpr (N > 4) *out = N; else *out = 0; }".into()),
        ("N=4", "N=5", "__global__ void k(int *out) { int a[N] = {}; for (int v : a) *out = v + N; }".into()),
        ("N=4", "N=5", "__global__ void k(int *out) {\n#if __CUDA_ARCH__ && N == 4\n*out = 1;\n#endif\n}".into()),
        ("N=int", "N=float", "__global__ void k(int *out) { N v = 3; *out = v / 2 * 2; }".into()),
    ];
    for (old, new, code) in cases {
        let project = ported(&code, "k", &format!("-- -D{old}"));
        project.edit("port/CMakeLists.txt", old, new);
        build(&project, "").exits(2).says(&format!("translated with {old}"));
    }
}

const ARMS: &str = "#ifdef WIDE
__device__ int part(int *out) { atomicAdd(out, 0); return 8; }
#else
__device__ int part(int *) { return 4; }
#endif
__global__ void k(int *out)
{
    REAL v = 3;
#ifdef WIDE
    v += 2;
#endif
    *out = part(out) * 100 + sizeof(REAL) * 10 + min(v, (REAL)4);
}";

#[test]
fn an_arm_that_was_not_read_stops_the_build() {
    let project = ported(ARMS, "k", "-- -DREAL=float");
    project.edit("port/CMakeLists.txt", "REAL=float", "REAL=float WIDE");
    build(&project, "").exits(2).says("This arm was not translated");
}

#[test]
fn one_port_serves_each_variant_and_no_mixture() {
    let project = ported(ARMS, "k", "--variant '-DWIDE -DREAL=double' --variant -DREAL=short -- -DREAL=float");
    assert!(!project.read("port/app.cl").contains("#error"));
    for (variant, expected) in [(0, "443\n"), (1, "884\n"), (2, "423\n")] {
        build(&project, &format!("-DCLPORT_VARIANT={variant}")).succeeds();
        run(&project).succeeds().prints(expected);
    }
    build(&project, "-DCLPORT_VARIANT=0 -DCMAKE_CXX_FLAGS=-DWIDE").exits(2).says("translate again");
}

#[test]
fn a_shared_header_keeps_what_any_source_needs() {
    let header = "#pragma once\nstatic __constant__ int weight = 3;\nstatic __device__ int unused() { return 0; }\n\
                  #define KERNEL(name) static __global__ void name(int *out) { *out = OWN; }\n\
                  #define PASTE(a, b) a##b\n#define NAMED(a, b) PASTE(a, b)\nKERNEL(NAMED(own_, OWN))\n";
    let other = "#define OWN 7\n#include \"h.cuh\"\nvoid other(int *out) { own_7<<<1, 1>>>(out); }\n";
    let code = "#define OWN 5\n#include \"h.cuh\"\nvoid other(int *);\n\
                __global__ void k(int *out) { *out = *out * weight; }";
    let main = program(code, "other(out);\n    k");
    let project = Project::with(&[("h.cuh", header), ("other.cu", other), ("app.cu", &main)]);
    project.clport("translate other.cu app.cu -o port").succeeds();
    assert!(!project.read("port/h.cuh").contains("unused"));
    project.build_port(GCC);
    run(&project).succeeds().prints("21\n");
}

#[test]
fn keeping_going_marks_what_is_left_and_translates_the_rest() {
    let code = "__global__ void wide(long long *v)\n{\n    __int128 x = *v;\n    *v = x * x >> 64;\n}\n\
                __global__ void k(int *out) { *out = 42; }\nvoid draw()\n{\n    cudaGraphicsUnregisterResource(0);\n}";
    let project = Project::with(&[("app.cu", &program(code, "k"))]);
    project.clport("translate app.cu -o port --keep-going").exits(1).says("C0201").says("C0103");
    build(&project, "").exits(2).says("clport C0201").says("clport C0103").says("`wide` is not translated");
    let text = project.read("port/app.cpp");
    let is_left = |line: &&str| ["#error", "__int128", "x * x", "cudaGraphics"].iter().any(|it| line.contains(it));
    project.write("port/app.cpp", text.lines().filter(|it| !is_left(it)).collect::<Vec<_>>().join("\n"));
    build(&project, "").succeeds();
    run(&project).succeeds().prints("42\n");
}

#[test]
fn translating_again_notices_a_changed_header_and_one_that_hides_it() {
    let code = "#include <value.h>\n__global__ void k(int *out) { *out = value; }";
    let project =
        Project::with(&[("app.cu", &program(code, "k")), ("a/empty.h", ""), ("b/value.h", "const int value = 1;")]);
    for (header, value) in [("b/value.h", 1), ("b/value.h", 2), ("a/value.h", 3)] {
        project.write(header, format!("const int value = {value};"));
        project.clport("translate app.cu -o port -- -Ia -Ib").succeeds();
        assert!(project.read(&format!("port/{}", header.replace(".h", ".clh"))).contains(&format!("= {value}")));
    }
}

#[test]
fn a_file_beyond_the_size_limit_is_refused() {
    let huge = "int a;\n".repeat(2_400_000);
    let project = Project::with(&[("huge.cu", &huge), ("app.cu", "#include \"huge.cu\"\n")]);
    project.clport("translate huge.cu -o port").exits(1).says("C0104");
    project.clport("translate app.cu -o port").exits(1).says("C0104").says("app.cu:1");
}
