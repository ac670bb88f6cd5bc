//! `cu2cl-tool`, with builds as CU2CL's users write them.

mod support;

use support::{ANSWER, Driver, Finished, Project, checkout, finish};

fn tool(project: &Project, line: &str) -> Finished {
    finish(&mut project.command(env!("CARGO_BIN_EXE_cu2cl-tool"), line))
}

fn shell(project: &Project, line: &str) {
    finish(project.command("sh", "-c").arg(line)).succeeds();
}

const HEADER: &str = "#pragma once
__device__ inline float twice(float x) { return SCALE * x; }
void run(float *device);
";

const KERNELS: &str = "#include <cuda_runtime.h>
#include \"maths.cuh\"
__global__ void grow(float *v) { atomicAdd(v, twice(EXTRA)); }
void run(float *device) { grow<<<1, 3>>>(device); }
";

const MAIN: &str = "#include <stdio.h>
#include <cuda_runtime.h>
#include \"maths.cuh\"
int main()
{
    float2 host = make_float2(1, 0);
    float *device;
    cudaMalloc((void **)&device, sizeof(float));
    cudaMemcpy(device, &host.x, sizeof(float), cudaMemcpyHostToDevice);
    run(device);
    cudaMemcpy(&host.y, device, sizeof(float), cudaMemcpyDeviceToHost);
    printf(\"%g\\n\", host.y);
}
";

#[test]
fn a_program_of_several_files_builds_under_the_expected_names() {
    let project = Project::with(&[("main.cpp", MAIN), ("src/kernels.cu", KERNELS), ("inc/maths.cuh", HEADER)]);
    let options = "-import-gcc-paths --rename-kernel-files --cl-extra-args=-DEXTRA=10";
    tool(&project, &format!("{options} main.cpp src/kernels.cu -- -Wall -I inc -D SCALE=2 -DEXTRA=1")).succeeds();
    let expected = "cu2cl_util.c cu2cl_util.cl cu2cl_util.h inc/maths.cuh inc/maths.cuh-cl.cl inc/maths.cuh-cl.h \
        main.cpp main.cpp-cl.cl main.cpp-cl.cpp src/kernels.cu src/kernels.cu-cl.cpp src/knls.cu-cl.cl";
    assert_eq!(project.files("").join(" "), expected);
    shell(&project, "gcc -Wall -Wextra -Werror -c cu2cl_util.c");
    shell(&project, "g++ main.cpp-cl.cpp src/kernels.cu-cl.cpp cu2cl_util.o -lOpenCL -o app");
    for driver in Driver::CPUS {
        project.run_on(driver, "./app").succeeds().prints("61\n");
    }
    project.edit("inc/maths.cuh-cl.cl", "SCALE * x", "SCALE + x");
    project.run_on(Driver::Pocl, "./app").succeeds().prints("37\n");
    std::fs::remove_file(project.path("src/knls.cu-cl.cl")).unwrap();
    project.run_on(Driver::Pocl, "./app").exits(1).says("Cannot find src/knls.cu-cl.cl");
}

#[test]
fn a_program_that_needs_the_runtime_finds_it_in_the_utilities() {
    let source = std::fs::read_to_string(checkout().join("tests/programs/host/mixed.cu")).unwrap();
    let project = Project::with(&[("a.cu", &source)]);
    tool(&project, "a.cu --inline-comments=false --").succeeds();
    assert!(!project.read("a.cu-cl.cpp").contains("CU2CL Note"));
    tool(&project, "a.cu --").succeeds();
    assert!(project.read("a.cu-cl.cpp").contains("    // CU2CL Note -- `table` stays a pointer"));
    shell(&project, "g++ a.cu-cl.cpp cu2cl_util.c -lOpenCL -o app");
    project.run_on(Driver::Pocl, "./app").succeeds().prints("30 400, 2 apart\nbase 2\n2, no error\n");
}

#[test]
fn a_failure_writes_nothing() {
    let project = Project::with(&[("good.cu", ANSWER), ("bad.cu", "__global__ void k() { absent(); }\n")]);
    tool(&project, "good.cu bad.cu --").exits(1).says("bad.cu:1");
    tool(&project, "good.cu absent.cu --").exits(2).says("cannot read absent.cu");
    assert_eq!(project.files(""), ["bad.cu", "good.cu"]);
}
