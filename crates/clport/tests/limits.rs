//! What cannot be translated, or cannot run, says so: it never ends in a crash or in wrong numbers.

mod support;

use std::time::{Duration, Instant};
use support::{Driver, Project};

fn project(source: &str) -> Project {
    Project::with(&[("app.cu", source)])
}

#[test]
fn all_obstacles_come_in_one_run() {
    let project = project(
        "#include <cusparse.h>
         __global__ void a(int *v) { v[0] = (__int128)v[1] * v[2] >> 64; }
         __global__ void b(int *v) { asm(\"mov.u32 %0;\" : \"=r\"(v[0])); }
         int main() { cudaGraphicsUnregisterResource(0); }",
    );
    let run = project.clport("translate app.cu -o port");
    run.exits(1).says("`cusparse.h`").says("__int128").says("inline PTX").says("`cudaGraphicsUnregisterResource`");
    run.says("app.cu:1").says("app.cu:2").says("app.cu:3").says("app.cu:4");
    assert!(!project.path("port").exists());
}

#[test]
fn an_obstacle_in_a_library_is_shown_at_the_call() {
    let source = "#include <algorithm>\n__global__ void k() {\n    \
                  std::max<__int128>(1, 2);\n}\n";
    project(source).clport("translate app.cu -o port").exits(1).says("C0201").says("app.cu:3");
}

#[test]
fn what_no_kernel_reaches_does_no_harm() {
    let source = "__device__ int unused(int v) { return (__int128)v * v >> 64; }\n__global__ void k() {}\n";
    project(source).clport("translate app.cu -o port").succeeds();
}

#[test]
fn runaway_templates_end_within_seconds() {
    let endless = [
        "template <int N> __device__ int f() { return f<N + 1>(); }",
        "template <int N> __device__ int f() { return f<2 * N + 1>() + f<2 * N + 2>(); }",
        "template <class T> struct Two {};\ntemplate <class T> __device__ int g() { return g<Two<T>>() + g<T *>(); }\n\
         template <int> __device__ int f() { return g<int>(); }",
    ];
    for template in endless {
        let project = project(&format!("{template}\n__global__ void k(int *out) {{ *out = f<0>(); }}\n"));
        let start = Instant::now();
        project.clport("translate app.cu -o port").exits(1).says("app.cu:");
        assert!(start.elapsed() < Duration::from_secs(30), "{template}");
    }
}

#[test]
fn deep_nesting_is_translated_or_refused() {
    let kernel = |terms: usize| format!("__global__ void k(int *v) {{ *v = v[1]{}; }}\n", " + v[2]".repeat(terms));
    project(&kernel(2_000)).clport("translate app.cu -o port").succeeds();
    project(&kernel(20_000)).clport("translate app.cu -o port").exits(1).says("nested more than");
}

const DEEP: &str = r#"
#include <stdio.h>
#include <stdlib.h>
__device__ int depth(int n) { return n ? depth(n - 1) * 3 % 1000 + 1 : 0; }
__global__ void dive(int *out, int n) { *out = depth(n); }
int main(int argc, char **argv)
{
    int *out, h = -1;
    cudaDeviceSetLimit(cudaLimitStackSize, STACK);
    cudaMalloc(&out, sizeof h);
    dive<<<1, 1>>>(out, 1000);
    printf("%s ", cudaGetErrorName(cudaMemcpy(&h, out, sizeof h, cudaMemcpyDeviceToHost)));
    printf("%d\n", h);
}
"#;

#[test]
fn a_full_stack_is_reported_and_a_larger_one_helps() {
    let project = project(DEEP);
    let wanted = (0..1000).fold(0, |value, _| value * 3 % 1000 + 1);
    project.nvcc("app.cu -o small -DSTACK=1024").succeeds();
    project.nvcc("app.cu -o large -DSTACK=32768").succeeds();
    for driver in Driver::CPUS {
        let run = project.run_on(driver, "./small");
        run.says("cudaLimitStackSize").check(run.stdout.starts_with("cudaErrorLaunchFailure"), "wanted an error");
        project.run_on(driver, "./large").prints(&format!("cudaSuccess {wanted}\n"));
    }
}

#[test]
fn a_full_heap_is_reported() {
    let source = r#"
        #include <stdio.h>
        struct Block { int words[1000]; };
        __global__ void hoard(Block **all) { for (int i = 0; i < 64; i++) { all[i] = new Block; USE } }
        int main()
        {
            Block **all;
            cudaDeviceSetLimit(cudaLimitMallocHeapSize, 65536);
            cudaMalloc(&all, 64 * sizeof *all);
            hoard<<<1, 1>>>(all);
            puts(cudaGetErrorName(cudaDeviceSynchronize()));
        }"#;
    let project = project(source);
    project.nvcc("app.cu -o idle -DUSE=").succeeds();
    project.nvcc("app.cu -o using -DUSE=all[i]->words[3]=i;").succeeds();
    for driver in Driver::CPUS {
        project.run_on(driver, "./idle").says("cudaLimitMallocHeapSize").prints("cudaErrorLaunchFailure\n");
        let run = project.run_on(driver, "./using");
        run.says("cudaLimitMallocHeapSize").check(!run.stdout.contains("cudaSuccess"), "wanted no success");
    }
}
