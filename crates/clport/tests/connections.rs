//! NVIDIA's driver is asked for few connections, but only by a program that cannot make a stream.

mod support;

use support::{Driver, GCC, NVCC, Project, finish};

/// Prints what a driver would find in the environment, and then what the program does.
const WATCHED: &str = r#"#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
static void show()
{
    const char *kernels = getenv("CUDA_DEVICE_MAX_CONNECTIONS"), *copies = getenv("CUDA_DEVICE_MAX_COPY_CONNECTIONS");
    printf("%s%s ", kernels ? kernels : "-", copies ? copies : "-");
}
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    static const bool is_shown = (show(), true);
    return is_shown * ((decltype(&clGetPlatformIDs))dlsym(RTLD_NEXT, "clGetPlatformIDs"))(room, platforms, count);
}
int main()
{
    void *cell;
    cudaEvent_t event;
    if (cudaMalloc(&cell, 4) || cudaEventCreate(&event) || cudaMemset(cell, 0, 4) || cudaStreamSynchronize(0))
        return 1;
    show();
#ifdef STREAM
    cudaStream_t stream;
    return cudaStreamCreate(&stream);
#endif
}
"#;

const LIBRARY: &str = "int make(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }\n";

#[track_caller]
fn shows(project: &Project, settings: &str) {
    project.run_on(Driver::Pocl, "./app").succeeds().prints(settings);
}

#[test]
fn nvcc_links_tell_whether_there_are_streams() {
    let project = Project::with(&[("app.cpp", WATCHED), ("library.cu", LIBRARY)]);
    project.nvcc("app.cpp -o app").succeeds();
    shows(&project, "21 -- ");
    let mut chosen = project.command_on(Driver::Pocl, "./app", "");
    finish(chosen.env("CUDA_DEVICE_MAX_CONNECTIONS", "5")).succeeds().prints("5- 5- ");

    project.nvcc("-shared -Xcompiler -fPIC library.cu -o library.so").succeeds();
    for more in ["-DSTREAM", "--default-stream per-thread", "-Xlinker --no-as-needed,./library.so"] {
        project.nvcc(&format!("app.cpp {more} -o app")).succeeds();
        shows(&project, "-- -- ");
    }
}

#[test]
fn the_plain_library_tells_too() {
    let project = Project::with(&[("app.cpp", WATCHED)]);
    for (flag, settings) in [("", "21 -- "), ("-DSTREAM", "-- -- ")] {
        let mut build = project.command(GCC, &format!("app.cpp {flag} -o app -I"));
        build.arg(support::checkout().join("runtime/include")).arg(support::RUNTIME_LIBRARY);
        finish(build.args(["-lOpenCL", "-ldl", "-pthread"])).succeeds();
        shows(&project, settings);
    }
}

#[test]
fn cmakes_links_tell_too() {
    let lists = "cmake_minimum_required(VERSION 3.24)\nproject(app CUDA)\nadd_executable(app app.cu)\n";
    let project = Project::with(&[("app.cu", WATCHED), ("CMakeLists.txt", lists)]);
    for (flag, settings) in [("", "21 -- "), ("-DSTREAM", "-- -- ")] {
        let mut configure = project.command("cmake", &format!(". -DCMAKE_CUDA_FLAGS={flag}"));
        finish(configure.env("CUDACXX", NVCC)).succeeds();
        finish(&mut project.command("cmake", "--build .")).succeeds();
        shows(&project, settings);
    }
}
