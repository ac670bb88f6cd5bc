//! When a port builds its kernels, and what text the driver gets.

mod support;

use support::{ANSWER, Driver, GCC, Project, finish};

fn port(source: &str, style: &str) -> Project {
    let project = Project::with(&[("app.cu", source)]);
    project.clport(&format!("translate app.cu -o port --host {style}")).succeeds();
    project.build_port(GCC);
    std::fs::create_dir(project.path("kept")).unwrap();
    project
}

/// The texts of the files that the run leaves in the folder which this setting names.
fn left_by(project: &Project, driver: Driver, setting: &str, stdout: &str) -> Vec<String> {
    finish(project.command_on(driver, "port/build/app", "").env(setting, "kept")).succeeds().prints(stdout);
    let text = |name| String::from_utf8_lossy(&std::fs::read(project.path(format!("kept/{name}"))).unwrap()).into();
    project.files("kept").into_iter().map(text).collect()
}

#[test]
fn the_only_file_of_kernels_is_built_before_its_first_launch() {
    let source = ANSWER.replace("answer<<<", "if (getenv(\"NEVER_SET\")) answer<<<");
    let source = format!("#include <cstdlib>\n{}", source.replace("cudaGetLastError()", "cudaSuccess"));
    for (style, setting) in [("opencl", "CLPORT_BINARIES"), ("cuda", "CLPORT_CACHE_DIR")] {
        let left = left_by(&port(&source, style), Driver::Pocl, setting, "0\n");
        assert!(left.iter().any(|it| it.contains("answer")), "nothing was built with --host {style}");
    }
}

#[test]
fn intels_driver_gets_global_ids_only_in_the_usual_index() {
    let source = r#"#include <cstdio>
        __device__ int my_get_local_id(int scale) { return scale + 1; }
        __global__ void mirror(int *out) {
            __shared__ int row[4];
            int lane = threadIdx.x, i = threadIdx.x +
                blockDim.x * blockIdx.x * my_get_local_id(0);
            row[lane] = 10 * i + blockIdx.y * blockDim.y + threadIdx.y;
            __syncthreads();
            if (blockIdx.y == 1) out[i] = row[3 - lane];
        }
        int main() {
            int *out, got[8];
            cudaMalloc(&out, sizeof got);
            mirror<<<dim3(2, 2), 4>>>(out);
            cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
            for (int value : got) printf("%d ", value);
        }"#;
    for style in ["opencl", "cuda"] {
        let left = left_by(&port(source, style), Driver::Intel, "CLPORT_BINARIES", "31 21 11 1 71 61 51 41 ");
        let text = left.iter().find(|it| it.contains("mirror")).unwrap();
        assert!(text.contains("lane = get_local_id(0),"), "{text}");
        assert_eq!(text.matches(") - get_group_id(").count(), 2, "{text}");
    }
}

#[test]
fn intels_driver_runs_a_grid_of_over_2_to_the_31_threads_after_a_small_one() {
    let source = r#"#include <cstdio>
        __global__ void last(int *halves) {
            unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
            if (blockIdx.x == gridDim.x - 1) *halves = 1 + (i >> 31);
        }
        int main() {
            int *halves, got;
            cudaMalloc(&halves, sizeof got);
            for (unsigned blocks : {2u, (1u << 21) + 2, 2u}) {
                last<<<blocks, 1024>>>(halves);
                cudaMemcpy(&got, halves, sizeof got, cudaMemcpyDeviceToHost);
                printf("%d ", got);
            }
        }"#;
    for style in ["opencl", "cuda"] {
        port(source, style).run_on(Driver::Intel, "port/build/app").succeeds().prints("1 2 1 ");
    }
}
