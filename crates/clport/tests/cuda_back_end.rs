//! The CUDA back end as far as it goes without a GPU: NVIDIA's own nvcc and NVRTC compile the kernels, and a mock of the
//! driver finds each name in what they made.

mod support;

use std::path::PathBuf;
use support::calling::project;
use support::{Finished, Project, finish};

fn toolkit() -> PathBuf {
    support::installed("cuda")
}

fn built(flags: &str) -> Project {
    let project = project();
    finish(&mut project.command("gcc", "-shared -fPIC mock_driver.c -o libcuda.so.1")).succeeds();
    project.clport(&format!("kernels kinds.cu -o kinds.h -I. {flags}")).succeeds();
    project.cc("gcc", "kinds.c elsewhere.c -lclport_cuda -o app").succeeds();
    project
}

fn run_on_mock(project: &Project, settings: &str) -> Finished {
    finish(project.command("env", &format!("LD_LIBRARY_PATH=. {settings} ./app")).env("CUDA_HOME", toolkit()))
}

fn launches_all(run: &Finished, loaded: &str) {
    run.succeeds().says(loaded).says("launched _ZN5inner4fillIyLi3EEEvPT_").says("launched _Z5twicePf").says("5greet");
}

#[test]
fn nvcc_compiles_ahead_and_nvrtc_serves_an_older_driver() {
    let project = built(&format!("--nvcc '{}'", toolkit().join("bin/nvcc").display()));
    launches_all(&run_on_mock(&project, ""), "loaded PTX");
    launches_all(&run_on_mock(&project, "MOCK_IS_OLD=1"), "loaded a cubin");
    project.clport("kernels kinds.cu -o kinds.h -I. --nvcc ./none").exits(1).says("none");
}

#[test]
fn nvrtc_compiles_at_the_first_use() {
    let project = built("--no-nvcc");
    launches_all(&run_on_mock(&project, ""), "loaded a cubin");

    project.edit("kinds.cu", "#include <stdio.h>", "#include <stdio.h>\n#include <vector>");
    project.clport("kernels kinds.cu -o kinds.h -I. --no-nvcc").succeeds();
    project.cc("gcc", "kinds.c elsewhere.c -lclport_cuda -o app").succeeds();
    let run = run_on_mock(&project, "");
    run.check(
        run.stdout.contains("NVRTC cannot compile kinds.cu") && run.stdout.contains("kinds.cu(5)"),
        "wanted the log",
    );
}

#[test]
fn a_missing_driver_or_kernel_form_is_an_error() {
    let project = project();
    project.write("libcuda.so.1", "no library");
    project.clport("kernels by_hand.cl -o by_hand.h").succeeds();
    project.clport("kernels plate.cu -o plate.h --no-nvcc").succeeds();
    project.cc("gcc", "heat.c -lclport_cuda -o app").succeeds();
    run_on_mock(&project, "").exits(1).says("the cuda back end needs NVIDIA's driver");

    finish(&mut project.command("gcc", "-shared -fPIC mock_driver.c -o libcuda.so.1")).succeeds();
    project.cc("gcc", "by_hand.c -lclport_cuda -o app").succeeds();
    run_on_mock(&project, "").exits(1).says("by_hand.cl holds OpenCL kernels");
}
