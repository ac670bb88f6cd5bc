//! Which form a kernel with barriers or warp functions gets, and what keeps each from going wrong in silence. What the
//! functions compute is in `tests/programs/warp` and in the generated programs.

mod support;

use support::cases::Case;
use support::{Driver, GCC, Project, finish};

fn translation(body: &str) -> String {
    let source =
        format!("__global__ void k(int *v, int n) {{\n    int t = threadIdx.x, x = v[t];\n{body}\n    v[t] = x;\n}}\n");
    let project = Project::with(&[("app.cu", &source)]);
    project.clport("translate app.cu -o port").succeeds();
    project.read("port/app.cl")
}

#[test]
fn a_kernel_gets_the_cheapest_form() {
    let convergent = translation("for (int d = 16; d; d /= 2) x += __shfl_down_sync(~0u, x, d);");
    assert!(convergent.contains("d /= 2) x += clport_shfl_down_int(&lanes, ~0u, x, d, 32);"), "{convergent}");
    let flagged = translation("if (t < 32) for (int d = 16; d; d /= 2) x += __shfl_down_sync(~0u, x, d);");
    assert!(
        flagged.contains("for (int d = 16; d; d /= 2)") && flagged.contains("clport_shfl_down_int_if"),
        "{flagged}"
    );
    let apart = translation("if (t < 16) x = __shfl_sync(0xffff, x, 0); else x = __shfl_sync(0xffff0000, x, 16);");
    assert!(!flagged.contains("resumable") && !apart.contains("resumable"), "{apart}");
    assert!(
        translation("if (t % 2) x = __shfl_sync(~0u, x, 0); else x = __shfl_sync(~0u, n, 1);").contains("k_resumable")
    );
}

const CROSSING: &str = r#"#include <cstdio>
#ifndef STEP
#define STEP 1000
#endif
__device__ int from(int value, int lane) { return __shfl_sync(~0u, value + STEP, lane); }
__global__ void other(int *v) { v[0] += 1; }
__global__ void pair(int *v)
{
    const int t = threadIdx.x;
    if (t % 2)
        v[t] = from(t, t - 1); // from the even lane
    else
        v[t] = from(2 * t, t + 1);
}
int main()
{
    int *v, got[2] = {};
    cudaMalloc(&v, 32 * sizeof(int));
    pair<<<1, 32>>>(v);
    other<<<1, 1>>>(v);
    const cudaError_t error = cudaGetLastError();
    cudaMemcpy(got, v, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d %d\n", got[0], got[1]);
    return error != cudaSuccess;
}
"#;

#[test]
fn an_edit_cannot_leave_a_resumable_copy_behind() {
    let project = Project::with(&[("app.cu", CROSSING)]);
    project.clport("translate app.cu -o port").succeeds();
    project.edit("port/app.cl", "v[0] += 1", "v[0] += 2");
    project.edit("port/app.cl", "// from the even lane", "/* reworded */\n");
    project.build_port(GCC);
    project.run_on(Driver::Intel, "port/build/app").succeeds().prints("1003 1000\n");

    project.edit("port/app.cl", "value + STEP", "value - STEP");
    project.rebuild_port();
    let run = project.run_on(Driver::Intel, "port/build/app");
    run.exits(1).says("`pair_resumable`").says("STEP from pair");

    let hash = |text: &str, before: &str| text.split(before).nth(1).unwrap()[..10].to_owned();
    let text = project.read("port/app.cl");
    let text = text.replace(&hash(&text, "pair\", "), &hash(&run.stderr, "then put ")).replace("+ 1000", "- 1000");
    project.write("port/app.cl", text);
    project.rebuild_port();
    project.run_on(Driver::Intel, "port/build/app").succeeds().prints("-997 -1000\n");
}

#[test]
fn a_macro_in_a_resumable_copy_is_fixed() {
    let project = Project::with(&[("app.cu", CROSSING)]);
    project.clport("translate app.cu -o port -- -DSTEP=5").succeeds();
    assert!(project.read("port/app.cpp").contains("CLPORT_FIXED(STEP, 5)"));
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/app").succeeds().prints("7 5\n");
}

#[test]
fn blocks_that_wait_draw_a_warning_and_a_grid_barrier_refuses_too_many() {
    let source = r#"#include <cooperative_groups.h>
#include <cstdio>
__global__ void follow(volatile int *done) {
    if (blockIdx.x > 1000000) while (!done[0]) {}
}
__global__ void together() { cooperative_groups::this_grid().sync(); }
int main() {
    int *done;
    cudaMalloc(&done, 4);
    follow<<<100000, 1>>>(done);
    puts(cudaGetErrorName(cudaLaunchCooperativeKernel(together, 100000, 32, nullptr)));
    return cudaDeviceSynchronize();
}
"#;
    let project = Project::with(&[("app.cu", source)]);
    let build = project.nvcc("app.cu -o app");
    build
        .succeeds()
        .says("warning[C0402]")
        .says("app.cu:4")
        .check(build.stderr.matches("warning[").count() == 1, "one warning");
    for driver in Driver::CPUS {
        let run = project.run_on(driver, "./app");
        run.succeeds().prints("cudaErrorCooperativeLaunchTooLarge\n").says("blocks of kernel `follow` wait");
    }
}

/// Intel's sub-groups fail the self-test in blocks of two dimensions, and are right in those of one.
#[test]
fn sub_groups_stand_for_warps_where_they_are_asked_for() {
    let names =
        ["ballot_compaction", "block_reduce_two_stage", "match_and_reduce", "spmv_warp_per_row", "syncwarp_shared"];
    for case in Case::all().iter().filter(|it| names.contains(&&*it.name)) {
        let project = case.project();
        project.nvcc(&format!("cuda/{}.cu -o app", case.name)).succeeds();
        case.check(&finish(project.command_on(Driver::Intel, "./app", "").env("CLPORT_FORMS", "sub-groups")));
    }
}

#[test]
fn an_old_pocl_is_warned_of_barriers_in_nested_branches() {
    let source = "#include <cstdio>
        __global__ void k(int a, int b, int *out) {
            __shared__ int s[4];
            s[threadIdx.x] = threadIdx.x;
            if (a) { if (b) __syncthreads(); out[threadIdx.x] = s[3 - threadIdx.x]; }
        }
        int main() {
            int *out, first;
            cudaMalloc(&out, 16);
            k<<<1, 4>>>(1, 1, out);
            cudaMemcpy(&first, out, 4, cudaMemcpyDeviceToHost);
            printf(\"%d\\n\", first);
        }";
    let project = Project::with(&[("app.cu", source)]);
    project.nvcc("app.cu -o app").succeeds();
    project.clport("translate app.cu -o port").succeeds();
    project.make_port("PORT_BUILD=port/build").succeeds();
    for program in ["./app", "port/build/app"] {
        project.run_on(Driver::Pocl, program).prints("3\n").says("has barriers in nested branches");
        let run = project.run_on(Driver::Intel, program);
        run.prints("3\n").check(run.stderr.is_empty(), "no warning");
    }
}
