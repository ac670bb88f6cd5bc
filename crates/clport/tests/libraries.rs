//! How cuBLAS, cuFFT, cuRAND, Thrust and CUB reach programs and ports. `tests/programs/libraries` checks their results.

mod support;

use support::{Driver, Project};

const SUM: &str = "#include <cstdio>
#include <thrust/device_vector.h>
__global__ void mine(int *v) { v[threadIdx.x] += 1; }
struct Twice { __device__ int operator()(int it) const { return 2 * it; } };
int main() {
    thrust::device_vector<int> v(6, 3);
    thrust::transform(v.begin(), v.end(), v.begin(), Twice());
    mine<<<1, 6>>>(v.data().get());
    printf(\"%d\\n\", thrust::reduce(v.begin(), v.end()));
}
";

#[test]
fn a_port_keeps_the_librarys_kernels_apart_and_takes_no_other_library() {
    let project = Project::with(&[("app.cu", SUM)]);
    project.clport("translate app.cu -o port").succeeds();
    let text = |name: &str| std::fs::read_to_string(project.path(name)).unwrap();
    assert_eq!(text("port/app.cl").matches("__kernel").count(), 1);
    assert!(text("port/app.cl").contains("2 * it") && text("port/app.libraries.clh").contains("__kernel"));
    assert!(project.path("port/external/libraries/parallel/executors.cuh").exists());
    for unused in
        ["external/libraries/cub", "clport/src/blas_routines.cpp", "clport/src/random.cpp", "clport/src/fft.h"]
    {
        assert!(!project.path("port").join(unused).exists(), "{unused}");
    }
}

#[test]
fn a_projects_own_copy_comes_first() {
    let main = "#include <cstdio>\n#include <cub/cub.cuh>\nint main() { printf(\"%d\\n\", OWN_COPY); }";
    let project = Project::with(&[("app.cu", main), ("deps/cub/cub.cuh", "#define OWN_COPY 3\n")]);
    for flag in ["-I deps", "-isystem deps"] {
        project.nvcc(&format!("{flag} app.cu -o app")).succeeds();
        project.run_on(Driver::Pocl, "./app").succeeds().prints("3\n");
    }
}

#[test]
fn what_is_missing_is_named() {
    let source = "#include <cublas_v2.h>\n#include <thrust/sort.h>\nint main() {\n    \
                  cublasSgeqrfBatched();\n    thrust::set_union();\n}\n";
    let run = Project::with(&[("app.cu", source)]).clport("translate app.cu -o port");
    run.exits(1).says("`cublasSgeqrfBatched`").says("app.cu:4").says("`thrust::set_union`").says("app.cu:5");
    Project::with(&[("app.cu", "#include <cusparse.h>\n")]).nvcc("-c app.cu").exits(1).says("ViennaCL");
}

#[test]
fn c_programs_use_the_old_interface_and_the_generators() {
    let source = r#"#include <cublas.h>
#include <curand.h>
#include <stdio.h>
int main(void) {
    float host[] = {3, -4}, *x, drawn[2];
    curandGenerator_t generator;
    cublasInit();
    cublasAlloc(2, sizeof *x, (void **)&x);
    cublasSetVector(2, sizeof *x, host, 1, x, 1);
    cublasSscal(2, 2, x, 1);
    printf("%g %d %g\n", cublasSnrm2(2, x, 1), cublasIsamax(2, x, 1), cublasSdot(2, x, 1, x, 1));
    cublasSgemm('x', 'n', 1, 1, 1, 1, x, 1, x, 1, 0, x, 1);
    printf("%d", cublasGetError());
    printf(" %d", cublasGetError());
    cublasSscal(1000, 2, x, 1);
    printf(" %d\n", cublasGetError());
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateUniform(generator, x, 2);
    cublasGetVector(2, sizeof *x, x, 1, drawn, 1);
    printf("%.4f\n", drawn[0]);
    return cublasFree(x) + cublasShutdown();
}
"#;
    let project = Project::with(&[("app.c", source)]);
    project.nvcc("app.c -Xcompiler -std=c99,-Wall,-Wextra,-Werror -lcublas -lcurand -o app").succeeds();
    project.run_on(Driver::Pocl, "./app").succeeds().prints("10 2 100\n7 0 13\n0.7402\n").says("one allocation");
}

/// An installation by cargo keeps the libraries in the cache folder, where the project's copy is too.
#[test]
fn a_projects_port_finds_the_libraries_when_they_lie_beside_the_cache() {
    let source = "#include <cstdio>\n#include <cub/cub.cuh>\n\
        __global__ void k(int *x) { __shared__ cub::BlockReduce<int, 32>::TempStorage room;\n\
        int sum = cub::BlockReduce<int, 32>(room).Sum(2); if (threadIdx.x == 0) *x = sum; }\n\
        int main() { int *d, h; cudaMalloc(&d, 4); k<<<1, 32>>>(d);\n\
        cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost); printf(\"%d\\n\", h); }\n";
    let project = Project::with(&[("p/app.cu", source), ("p/Makefile", "app:\n\tnvcc app.cu -o app\n")]);
    let cache = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut translate = project.command(support::CLPORT, "translate p -o port");
    support::finish(translate.env("XDG_CACHE_HOME", cache.path())).succeeds();
    project.build_port(support::GCC);
    project.run_on(support::Driver::Pocl, "port/build/app").prints("64\n");
}
