//! Half precision and wmma as a port has them. `tests/programs/library` holds the programs that check their results.

mod support;

use support::{CLANG, Driver, GCC, Project};

const DOUBLING: &str = r#"#include <cstdio>
#include <cuda_fp16.h>

__global__ void twice(half *values, half bias) { values[0] = values[0] * __float2half(2) + bias; }

int main()
{
    half value = 20.5f, *device;
    cudaMalloc(&device, sizeof value);
    cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
    twice<<<1, 1>>>(device, CUDART_ONE_FP16);
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    printf("%d\n", int(value));
}
"#;

fn translated(source: &str, flags: &str) -> Project {
    let project = Project::with(&[("app.cu", source)]);
    project.clport(&format!("translate app.cu -o port -- {flags}")).succeeds();
    project
}

#[test]
fn a_port_needs_no_runtime_and_ships_one_format() {
    for compiler in [GCC, CLANG] {
        let project = translated(DOUBLING, "");
        for name in project.files("port") {
            assert!(!["clport/src/", "bfloat16", "half_math", "wmma"].iter().any(|it| name.contains(it)), "{name}");
        }
        project.build_port(compiler);
        project.run_on(Driver::Pocl, "port/build/app").succeeds().prints("42\n");
    }
}

#[test]
fn a_product_may_be_fused_unless_a_flag_forbids_it() {
    assert!(translated(DOUBLING, "").read("port/app.cl").contains("clport_half_mul("));
    assert!(translated(DOUBLING, "-fmad=false").read("port/app.cl").contains("clport_half_mul_rn("));
}

#[test]
fn a_function_of_the_program_wins() {
    let own = "#include <cuda_bf16.h>\n\
        __device__ nv_bfloat16 operator+(const nv_bfloat16 &a, const nv_bfloat16 &b) { return __hsub(a, b); }\n\
        __global__ void k(nv_bfloat16 *v) { v[0] = v[1] + v[2]; }\n";
    let kernels = translated(own, "").read("port/app.cl");
    assert!(kernels.contains("clport_bfloat16_sub(") && !kernels.contains("clport_bfloat16_add("), "{kernels}");
}

#[test]
fn narrower_types_are_refused() {
    let nibbles = "#include <mma.h>\nusing namespace nvcuda::wmma;\n\
        __global__ void k(const void *from) {\n\
            fragment<matrix_a, 8, 8, 32, experimental::precision::s4, row_major> a;\n\
            load_matrix_sync(a, from, 32);\n\
        }\n";
    for (source, cause) in [(nibbles, "less than a byte"), ("#include <cuda_fp4.h>\n", "fewer than 16 bits")] {
        let run = Project::with(&[("app.cu", source)]).clport("translate app.cu -o port");
        run.check(run.status == Some(1) && run.stderr.contains(cause), cause);
    }
}

#[test]
fn the_sizes_may_be_macros() {
    let source = "#include <mma.h>\nusing namespace nvcuda::wmma;\n\
        __global__ void k(float *to) {\n\
            fragment<accumulator, M, N, K, float> sum;\n\
            fill_fragment(sum, 1);\n\
            store_matrix_sync(to, sum, N, mem_row_major);\n\
        }\n";
    assert!(translated(source, "-DM=32 -DN=8 -DK=16").read("port/app.cl").contains(".row.m32n8k16"));
}
