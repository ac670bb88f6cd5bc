//! Builds that take clport for a CUDA toolkit: CMake's three ways, and Makefiles that link with another compiler.

mod support;

use std::process::Command;
use support::{ANSWER, Driver, NVCC, Project, finish};

/// `int *NAME(int *cell)` adds STEP to a cell on the device, which it allocates if it gets none.
const STEP: &str = r#"#include "step.h"
static __global__ void add(int *cell) { *cell += STEP; }
extern "C" int *NAME(int *cell)
{
    if (!cell && (cudaMalloc(&cell, sizeof *cell) || cudaMemset(cell, 0, sizeof *cell))) return nullptr;
    add<<<1, 1>>>(cell);
    return cell;
}
"#;

const CALLER: &str = r#"#include <cuda_runtime.h>
#include <stdio.h>
int *bump(int *cell);
int main(void)
{
    int result = 0;
    cudaMemcpy(&result, bump(bump(NULL)), sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    return cudaGetLastError();
}
"#;

fn project(cmake: &str) -> Project {
    let cmake = format!("cmake_minimum_required(VERSION 3.24)\n{cmake}");
    Project::with(&[("CMakeLists.txt", &cmake), ("step.cu", STEP), ("step.h", "#define STEP 21\n"), ("main.c", CALLER)])
}

fn toolkit(project: &Project) -> String {
    project.nvcc("--toolkit").succeeds().stdout.trim_end().to_owned()
}

fn with_toolkit_on_path(project: &Project, program: &str, line: &str) -> Command {
    let mut command = project.command(program, line);
    command.env("PATH", format!("{}/bin:{}", toolkit(project), std::env::var("PATH").unwrap()));
    command
}

/// Also checks that the build knows which headers it read.
fn builds_and_rebuilds(project: &Project) {
    let build = || finish(&mut project.command("cmake", "--build build"));
    build().succeeds();
    project.run_on(Driver::Pocl, "build/app").succeeds().prints("42\n");
    project.write("step.h", "#error the header was read again\n");
    let again = build();
    again.check(format!("{}{}", again.stdout, again.stderr).contains("was read again"), "wanted a new compilation");
}

#[test]
fn cmake_enables_cuda_as_a_language() {
    let project = project(
        "project(app C CUDA)
         find_package(CUDAToolkit 11 REQUIRED)
         add_library(step SHARED step.cu)
         target_compile_definitions(step PRIVATE NAME=bump)
         add_executable(app main.c)
         target_link_libraries(app step CUDA::cudart CUDA::cuda_driver)",
    );
    let mut configure = project.command("cmake", "-B build -DCMAKE_CUDA_ARCHITECTURES=all");
    finish(configure.arg(format!("-DCMAKE_CUDA_COMPILER={NVCC}"))).succeeds();
    builds_and_rebuilds(&project);
}

#[test]
fn cmake_finds_nvcc_and_the_native_architecture_for_ninja() {
    let project = project(
        "set(CMAKE_CUDA_ARCHITECTURES native)
         project(app C CUDA)
         add_executable(app main.c step.cu)
         target_compile_definitions(app PRIVATE NAME=bump)
         target_include_directories(app PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})",
    );
    finish(&mut with_toolkit_on_path(&project, "cmake", "-B build -G Ninja")).succeeds();
    builds_and_rebuilds(&project);
}

#[test]
fn cmakes_old_module_finds_the_toolkit() {
    let project = project(
        "project(app C CXX)
         find_package(CUDA 9.0 REQUIRED)
         add_definitions(-DNAME=bump)
         cuda_add_executable(app main.c step.cu)",
    );
    finish(&mut with_toolkit_on_path(&project, "cmake", "-B build")).succeeds();
    builds_and_rebuilds(&project);
}

#[test]
fn other_compilers_link_with_the_toolkits_libraries() {
    let project = project("");
    let home = toolkit(&project);
    finish(&mut project.command(format!("{home}/bin/nvcc"), "-c step.cu -DNAME=bump")).succeeds();
    finish(&mut project.command("gcc", &format!("-c main.c -I'{home}/include'"))).succeeds();
    for (compiler, line) in [
        ("gcc", "main.o step.o -L'HOME/lib64' -lcudart"),
        ("g++", "-L'HOME/lib' -lcuda -lcudart -lcublas main.o step.o -Wl,--as-needed,--gc-sections"),
        ("gcc", "main.o step.o 'HOME/lib64/libcudart_static.a' -L'HOME/lib64' -lcudadevrt -fuse-ld=gold"),
    ] {
        finish(&mut project.command(compiler, &line.replace("HOME", &home))).succeeds();
        project.run_on(Driver::Pocl, "./a.out").succeeds().prints("42\n");
    }
}

#[test]
fn a_dry_run_ends_with_what_a_link_needs_and_writes_nothing() {
    let project = Project::with(&[("app.cu", ANSWER)]);
    let said = project.nvcc("-dryrun absent.cu").succeeds().stderr.clone();
    assert_eq!(project.files(""), ["app.cu"]);
    let (_, libraries) = said.lines().last().unwrap().rsplit_once(".o\"").unwrap();
    project.nvcc("-c app.cu").succeeds();
    finish(&mut project.command("g++", &format!("app.o {libraries}"))).succeeds();
    project.run_on(Driver::Pocl, "./a.out").succeeds().prints("42\n");
}

/// Loads two libraries as Python would, and closes the one that allocated.
const LOADER: &str = r#"#include <cuda_runtime.h>
#include <dlfcn.h>
#include <stdio.h>
typedef int *Step(int *);
int main(void)
{
    void *one = dlopen("./one.so", RTLD_NOW | RTLD_LOCAL), *two = dlopen("./two.so", RTLD_NOW | RTLD_DEEPBIND);
    int result = 0, *cell = ((Step *)dlsym(one, "bump"))(NULL);
    dlclose(one);
    ((Step *)dlsym(two, "bump"))(cell);
#ifdef USES_CUDA
    __typeof__(cudaMemcpy) *copy = cudaMemcpy;
#else
    __typeof__(cudaMemcpy) *copy = dlsym(two, "cudaMemcpy");
#endif
    int error = copy(&result, cell, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    return error;
}
"#;

#[test]
fn a_process_has_one_runtime() {
    let project = project("");
    let home = toolkit(&project);
    project.write("main.c", LOADER);
    project.write("exports", "{ global: bump; local: *; };");
    project.nvcc("-c step.cu -DNAME=bump -Xcompiler -fPIC").succeeds();
    project.nvcc("-shared step.o -o one.so -Xlinker --version-script=exports").succeeds();
    finish(&mut project.command("gcc", &format!("-shared step.o -o two.so -L'{home}/lib64' -lcudart"))).succeeds();
    for flags in ["", "-DUSES_CUDA -lcudart"] {
        finish(&mut project.command("gcc", &format!("main.c -I'{home}/include' -L'{home}/lib64' {flags} -ldl")))
            .succeeds();
        project.run_on(Driver::Pocl, "./a.out").succeeds().prints("42\n");
    }
}

#[test]
fn libraries_start_in_their_order_and_can_launch_while_they_do() {
    let project = project("");
    project.write("low.cpp", "extern \"C\" int *bump(int *);\nint *cell = bump(nullptr);\n");
    project.write("high.cpp", "extern \"C\" int *bump(int *);\nextern int *cell;\nint *same = bump(cell);\n");
    project.write(
        "main.c",
        CALLER.replace("int *bump(int *cell)", "extern int *same").replace("bump(bump(NULL))", "same"),
    );
    project.nvcc("-shared -Xcompiler -fPIC -DNAME=bump step.cu low.cpp -o low.so").succeeds();
    project.nvcc("-shared -Xcompiler -fPIC high.cpp ./low.so -o high.so").succeeds();
    let include = format!("{}/include", toolkit(&project));
    finish(project.command("gcc", "main.c ./high.so -Wl,--allow-shlib-undefined -I").arg(include)).succeeds();
    project.run_on(Driver::Pocl, "./a.out").succeeds().prints("42\n");
}
