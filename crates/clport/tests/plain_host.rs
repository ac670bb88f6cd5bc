//! `--host opencl`: what becomes plain OpenCL, what stays, and what a port then ships. `tests/programs/host` holds the
//! programs for single constructs.

mod support;

use support::{ANSWER, CLANG, Driver, GCC, Project, checkout, finish};

fn translated(files: &[(&str, &str)], inputs: &str) -> Project {
    let project = Project::with(files);
    project.clport(&format!("translate {inputs} -o port")).succeeds();
    project
}

fn sample(name: &str) -> Project {
    let text = std::fs::read_to_string(checkout().join(format!("tests/programs/host/{name}.cu"))).unwrap();
    translated(&[("app.cu", &text)], "app.cu")
}

#[track_caller]
fn prints(project: &Project, compiler: &str, stdout: &str) {
    project.build_port(compiler);
    for driver in Driver::CPUS {
        project.run_on(driver, "port/build/app").succeeds().prints(stdout);
    }
}

#[track_caller]
fn is_plain(project: &Project) {
    for name in project.files("port") {
        assert!(!name.starts_with("clport/src/") && !name.contains("cuda"), "the port holds {name}");
        if [".cpp", ".h", ".cuh"].iter().any(|it| name.ends_with(it)) && !name.starts_with("clport/") {
            assert!(!project.read(&format!("port/{name}")).contains("cuda"), "{name} still names CUDA");
        }
    }
}

#[test]
fn what_can_be_proved_needs_no_runtime() {
    is_plain(&sample("types"));
    is_plain(&sample("offsets"));
}

#[test]
fn the_set_up_holds_only_what_is_used() {
    let project = translated(&[("app.cu", ANSWER)], "app.cu");
    let header = project.read("port/opencl_host.h");
    for unused in ["opencl_allocate_pinned", "opencl_place", "opencl_mark", "opencl_properties", "PROFILING"] {
        assert!(!header.contains(unused), "it holds {unused}");
    }
    project.make_port("PORT_BUILD=port/build CXXFLAGS='-Wall -Wextra -Werror'").succeeds();
    project.run_on(Driver::Pocl, "port/build/app").succeeds().prints("42\n");
}

#[test]
fn a_mixed_port_builds_from_the_parts_that_it_ships() {
    let project = sample("mixed");
    let parts = project.files("port/clport/src").join(" ");
    for unused in [
        "mpi_",
        "api_stream",
        "api_symbols",
        "api_queries",
        "api_volumes",
        "api_per_thread",
        "driver",
        "graph",
        "texture",
    ] {
        assert!(!parts.contains(unused), "it ships {unused}");
    }
    assert!(!project.read("port/app.cpp").contains("cuda"));
    project.make_port("PORT_BUILD=port/build CLPORT_RUNTIME_LIBRARY=").succeeds();
    project.run_on(Driver::Intel, "port/build/app").succeeds().prints("30 400, 2 apart\nbase 2\n2, no error\n");
}

#[test]
fn the_report_says_what_stayed_and_why() {
    let project = sample("mixed");
    let text = project.clport("report app.cu").succeeds().stdout.clone();
    assert!(text.contains("a cl_mem from 3 of 5 allocations"), "{text}");
    assert!(text.contains("app.cu:24:16: `table` stays a pointer: it leads to pointers in device memory"), "{text}");
    let json: serde_json::Value = serde_json::from_str(&project.clport("report app.cu --format json").stdout).unwrap();
    assert_eq!(
        json["host"]["runtime"][0]["reason"],
        "the kernel `gather` may follow pointers that are stored in memory"
    );
    assert!(!project.clport("report app.cu --host cuda").succeeds().stdout.contains("cl_mem"));
}

const SHARED: &str = "#pragma once
#define N 4
typedef struct { int low, high; } Range;
struct Field { float *values; int count; };
extern float *scratch;
float *allocate(int count);
void fill(struct Field field, Range range);
";

const KERNELS: &str = "#include \"shared.h\"
float *scratch;
__global__ void ramp(float *v, Range range) { v[threadIdx.x] = range.low + range.high * threadIdx.x + N; }
float *allocate(int count) { float *made; cudaMalloc(&made, count * sizeof(float)); return made; }
void fill(Field field, Range range) { ramp<<<1, field.count>>>(field.values + 1, range); }
";

const MAIN: &str = "#include <stdio.h>
#include \"shared.h\"
int main()
{
    Field field = {allocate(N + 1), N};
    scratch = field.values;
    fill(field, Range{1, 10});
    float last;
    cudaMemcpy(&last, scratch + N, sizeof last, cudaMemcpyDeviceToHost);
    printf(\"%g\\n\", last);
}
";

#[test]
fn types_change_across_files_and_in_a_header_that_kernels_read_too() {
    let project = translated(&[("app.cu", MAIN), ("gpu.cu", KERNELS), ("shared.h", SHARED)], "app.cu gpu.cu");
    is_plain(&project);
    assert!(project.read("port/shared.h").contains("extern cl_mem scratch;\ncl_mem allocate(int count);"));
    prints(&project, CLANG, "35\n");
}

#[test]
fn a_struct_that_two_files_spell_out_changes_in_both() {
    let (main, kernels) = [MAIN, KERNELS].map(|it| it.replace("#include \"shared.h\"", SHARED)).into();
    let project = translated(&[("app.cu", &main), ("gpu.cu", &kernels)], "app.cu gpu.cu");
    is_plain(&project);
    prints(&project, GCC, "35\n");
}

#[test]
fn what_only_the_runtime_can_do_stays_on_it() {
    let punned = "#include <cstdio>
        struct Table { int *first; };
        __global__ void set(int **rows) { *rows[0] = 42; }
        int main() {
            Table table; int **rows, result;
            cudaMalloc(&table.first, 4); cudaMalloc(&rows, 8);
            cudaMemcpy(rows, &table, 8, cudaMemcpyHostToDevice);
            set<<<1, 1>>>(rows);
            cudaMemcpy(&result, table.first, 4, cudaMemcpyDeviceToHost);
            printf(\"%d\\n\", result);
        }";
    for source in
        [punned, &ANSWER.replace("<<<1, 1>>>", "<<<1, 1, 48 * 1024>>>"), &ANSWER.replace("*out", "*volatile out")]
    {
        let project = translated(&[("app.cu", source)], "app.cu");
        assert!(project.path("port/clport/src").exists(), "{source}");
        prints(&project, GCC, "42\n");
    }
}

#[test]
fn what_a_file_that_is_not_cuda_shares_stays_a_pointer() {
    let main = MAIN.replace("<stdio.h>", "<stdio.h>\n#include <cuda_runtime.h>");
    let project = translated(&[("app.cpp", &main), ("gpu.cu", KERNELS), ("shared.h", SHARED)], "gpu.cu app.cpp");
    assert_eq!([project.read("port/app.cpp"), project.read("port/shared.h")], [&main, SHARED]);
    prints(&project, GCC, "35\n");
}

#[test]
fn programs_that_share_a_name_or_a_source_keep_their_own_types() {
    let source = |ty: &str| {
        format!(
            "#include <stdio.h>
            {ty} *all;
            void show({ty} *v) {{ {ty} x; cudaMemcpy(&x, v + 1, sizeof x, cudaMemcpyDeviceToHost); printf(\"%d \", (int)x); }}
            int main() {{
                {ty} host[] = {{1, 2, 3}}, x;
                cudaMalloc(&all, sizeof host);
                cudaMemcpy(all, host, sizeof host, cudaMemcpyHostToDevice);
                show(all);
                cudaMemcpy(&x, all + 2, sizeof x, cudaMemcpyDeviceToHost);
                printf(\"%d\", (int)x);
            }}"
        )
    };
    let makefile =
        "all:\n\tnvcc a.cu -o a && nvcc b.cu -o b && nvcc -DREAL=char c.cu -o c && nvcc -DREAL=long c.cu -o d\n";
    let sources = ["short", "double", "REAL"].map(source);
    let files = [("p/Makefile", makefile), ("p/a.cu", &sources[0]), ("p/b.cu", &sources[1]), ("p/c.cu", &sources[2])];
    let project = translated(&files, "p");
    project.build_port(GCC);
    for name in ["a", "b", "c", "d"] {
        project.run_on(Driver::Pocl, format!("port/build/{name}")).succeeds().prints("2 3");
    }
}

#[test]
fn fresh_memory_holds_zeros_however_dirty_the_heap_is() {
    let source = ANSWER.replace("out[0] = 6", "out[0] += 6").replace("cudaGetLastError()", "cudaSuccess");
    let checked =
        source.replace("    cudaMalloc(&device, sizeof result)", "    result = cudaMalloc(&device, sizeof result)");
    for source in [source, checked] {
        let project = translated(&[("app.cu", &source)], "app.cu");
        project.build_port(GCC);
        for driver in Driver::CPUS {
            finish(project.command_on(driver, "port/build/app", "").env("MALLOC_PERTURB_", "7")).prints("42\n");
        }
    }
}

#[test]
fn a_program_may_end_while_its_kernel_runs() {
    let source = "__global__ void spin(volatile int *v) { for (int i = 0; i < 3000000; i++) *v = i; }
        int main() { int *v; cudaMalloc(&v, 4); spin<<<4, 1>>>(v); }";
    prints(&translated(&[("app.cu", source)], "app.cu"), GCC, "");
}

#[test]
fn a_name_of_the_programs_own_is_not_taken_from_it() {
    let source = ANSWER.replace("result", "opencl_queue");
    prints(&translated(&[("app.cu", &source)], "app.cu"), GCC, "42\n");
    let source = ANSWER.replace("out", "kernel_");
    prints(&translated(&[("app.cu", &source)], "app.cu"), GCC, "42\n");
    let source = format!("#include <cstdlib>\nusing namespace std;\nint map;\n{}", ANSWER.replace("= 0;", "= map;"));
    prints(&translated(&[("app.cu", &source)], "app.cu"), GCC, "42\n");
    for header in ["opencl_host.h", "cuda.h"] {
        let source = format!("#include \"{header}\"\n{}", ANSWER.replace(", result)", ", result + MINE)"));
        prints(&translated(&[("app.cu", &source), (header, "#define MINE 5\n")], "app.cu"), GCC, "47\n");
    }
}

#[test]
fn an_arm_that_was_not_read_cannot_use_a_buffer_as_a_pointer() {
    let source =
        ANSWER.replace("    printf", "#ifdef SHOW\n    printf(\"%p\\n\", (void *)device);\n#endif\n    printf");
    let project = translated(&[("app.cu", &source)], "app.cu");
    project.make_port("app_MACROS=-DSHOW").exits(2).says("#error");
}
