//! Device code that is compiled with `-dc` and linked later, by each route that builds take.

mod support;

use std::fs;
use support::{Driver, NVCC, Project, finish};

const MAIN: &str = r#"#include <cstdio>
#include "factor.cuh"
__global__ void answer(int *out) { out[0] = scaled(6); }
int main()
{
    int *device = nullptr, result = 0, seven = 7;
    cudaMalloc(&device, sizeof result);
    cudaMemcpyToSymbol(factor, &seven, sizeof seven);
    answer<<<1, 1>>>(device);
    cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    return cudaGetLastError();
}
"#;

/// No host code refers to `scale.cu`, so a linker alone would leave it in its archive.
fn project() -> Project {
    Project::with(&[
        ("src/main.cu", MAIN),
        ("src/factor.cuh", "extern __device__ int factor;\n__device__ int scaled(int x);\n"),
        ("src/factor.cu", "__device__ int factor;\n"),
        ("src/scale.cu", "#include \"factor.cuh\"\n__device__ int scaled(int x) { return x * factor + OFFSET; }\n"),
    ])
}

/// The objects must be all that a link needs, so the sources go.
fn compiled(flags: &str) -> Project {
    let project = project();
    project.nvcc(&format!("-dc src/main.cu src/factor.cu src/scale.cu -DOFFSET=0 {flags}")).succeeds();
    fs::remove_dir_all(project.path("src")).unwrap();
    project
}

#[track_caller]
fn answers(project: &Project, program: &str) {
    project.run_on(Driver::Pocl, program).succeeds().prints("42\n");
    fs::remove_file(project.path(program)).unwrap();
}

#[test]
fn parts_are_found_in_objects_and_archives() {
    let project = compiled("-O2 -Xcompiler -flto");
    project.nvcc("-lib factor.o scale.o -o libparts.a").succeeds();
    finish(&mut project.command("ar", "rcsT thin.a factor.o scale.o")).succeeds();
    finish(&mut project.command("ld", "-r factor.o scale.o -o joined.o")).succeeds();
    for inputs in [
        "main.o factor.o scale.o -Xcompiler -flto",
        "-L. -lparts main.o libparts.a scale.o",
        "main.o -Xlinker --whole-archive,thin.a,--no-whole-archive",
        "main.o joined.o",
    ] {
        project.nvcc(inputs).succeeds();
        let sections = finish(&mut project.command("readelf", "--sections --wide a.out"));
        sections.succeeds().check(!sections.stdout.contains(".clport.device"), "wanted the parts left out");
        answers(&project, "./a.out");
    }
    project.nvcc("main.o factor.o").exits(1).says("scaled");
}

#[test]
fn a_device_link_serves_any_linker_and_is_not_repeated() {
    let project = compiled("-Xcompiler -fPIC");
    let libraries = format!("-L'{}/lib64' -lcudadevrt -lcudart", project.nvcc("--toolkit").stdout.trim_end());
    let link = |inputs: &str| finish(&mut project.command("g++", &format!("{inputs} {libraries}")));
    link("main.o factor.o scale.o").exits(1).says("undefined reference");

    project.nvcc("-dlink main.o factor.o scale.o").succeeds();
    project.nvcc("-lib a_dlink.o factor.o scale.o -o libparts.a").succeeds();
    link("main.o libparts.a").succeeds();
    answers(&project, "./a.out");
    project.nvcc("main.o -L. -lparts").succeeds();
    answers(&project, "./a.out");

    project.nvcc("-shared main.o factor.o scale.o -o libwhole.so").succeeds();
    project.nvcc("./libwhole.so").succeeds();
    answers(&project, "./a.out");
}

#[test]
fn an_object_of_another_version_is_named() {
    let project = Project::with(&[("records", "clport\x7fP"), ("old.c", "int main(void) { return 0; }\n")]);
    project.nvcc("-c old.c").succeeds();
    finish(&mut project.command("objcopy", "--add-section .clport.device=records old.o")).succeeds();
    project.nvcc("old.o").exits(1).says("old.o holds device code of another version");
}

#[test]
fn cmake_compiles_separably() {
    let project = project();
    project.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.18)
         project(app CUDA)
         set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
         add_library(parts STATIC src/factor.cu src/scale.cu)
         target_compile_definitions(parts PRIVATE OFFSET=0)
         add_executable(app src/main.cu)
         target_link_libraries(app parts)",
    );
    finish(project.command("cmake", "-B build").env("CUDACXX", NVCC)).succeeds();
    finish(&mut project.command("cmake", "--build build")).succeeds();
    answers(&project, "build/app");
}
