//! One program holds a file with the legacy default stream and one with a default stream for each thread.

mod support;

use support::{Driver, Project};

/// Says whether a launch, a copy through a C++ overload and a fill went to the thread's own stream, which is held up.
const PROBE: &str = r#"#include <atomic>
#include <cstdio>
static __device__ int variable;
static __global__ void nothing() {}
template <class Work> static void probe(Work work)
{
    static std::atomic<bool> is_open;
    cudaStream_t other;
    cudaStreamCreate(&other);
    cudaEvent_t reached;
    cudaEventCreate(&reached);
    is_open = false;
    cudaLaunchHostFunc(cudaStreamPerThread, [](void *) { while (!is_open) {} }, nullptr);
    work();
    // Work in the legacy stream would wait for the held stream, and the other stream for it.
    cudaEventRecord(reached, other);
    if (OWN)
        cudaEventSynchronize(reached);
    printf("%d", cudaEventQuery(reached) == cudaSuccess);
    is_open = true;
    cudaDeviceSynchronize();
}
void NAME(int *cell)
{
    probe([] { nothing<<<1, 1>>>(); });
    probe([=] { cudaMemcpyToSymbolAsync(variable, cell, sizeof *cell, 0, cudaMemcpyDeviceToDevice); });
    probe([=] { cudaMemsetAsync(cell, 0, sizeof *cell); });
}
"#;

const MAIN: &str = r#"#include <cuda_runtime.h>
void legacy(int *), own(int *);
int main() { int *cell; cudaMalloc(&cell, sizeof *cell); legacy(cell); own(cell); return cudaGetLastError(); }
"#;

#[test]
fn each_file_keeps_its_default_stream() {
    let project = Project::with(&[("probe.cu", PROBE), ("main.cpp", MAIN)]);
    project.nvcc("-c probe.cu -DNAME=legacy -DOWN=0 -o legacy.o").succeeds();
    project.nvcc("-c probe.cu -DNAME=own -DOWN=1 --default-stream per-thread -o own.o").succeeds();
    project.nvcc("main.cpp legacy.o own.o -o app").succeeds();
    for driver in Driver::CPUS {
        project.run_on(driver, "./app").succeeds().prints("000111");
    }
}
