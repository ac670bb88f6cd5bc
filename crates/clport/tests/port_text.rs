//! What a port reads like: the user's comments, names, layout and macros are there, and nothing that is not used.

mod support;

use support::{Driver, GCC, Project};

/// Translates `app.cu` among the given files.
fn ported(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.clport("translate app.cu -o port").succeeds();
    project
}

#[track_caller]
fn assert_kernels(source: &str, wanted: &str) {
    assert_eq!(ported(&[("app.cu", source)]).read("port/app.cl"), wanted);
}

#[test]
fn a_plain_kernel_changes_only_where_it_must() {
    assert_kernels(
        "#include <stdio.h>
#define HOST_ONLY 1
#define TWICE(x) (2 * (x))  // doubles

// Scales and shifts.
__global__ void scale(const float *__restrict__ in,   /* source */
                      float *out, unsigned int n)
{
\tint i = blockIdx.x * blockDim.x + threadIdx.x;   // one each
\tif (i < n) out[i] = TWICE( in[i] )
\t\t+ sqrtf(n);
}
",
        "#define TWICE(x) (2 * (x))  // doubles

// Scales and shifts.
__kernel void scale(__global const float *restrict in,   /* source */
                      __global float *out, unsigned int n)
{
\tint i = get_group_id(0) * get_local_size(0) + get_local_id(0);   // one each
\tif (i < n) out[i] = TWICE( in[i] )
\t\t+ sqrt((float)n);
}
",
    );
}

#[test]
fn a_variable_may_be_named_like_a_vector_component() {
    assert_kernels(
        "__global__ void pick(float4 v, float *out) { int x = 1, y = 2; out[x] = v.x * v.y + out[y]; }\n",
        "__kernel void pick(float4 v, __global float *out) { int x = 1, y = 2; out[x] = v.x * v.y + out[y]; }\n",
    );
}

#[test]
fn macros_are_edited_where_they_are_defined() {
    let project = ported(&[(
        "app.cu",
        "#define ID(axis) threadIdx.axis
#define SYNC() __syncthreads()
#define REAL float
__global__ void k(REAL *v) { v[ID(x)] = 1; SYNC(); v[ID(y) - 1] = 2; }
",
    )]);
    let text = project.read("port/app.cl");
    assert!(text.contains("#define ID(axis) (uint)get_local_id(axis)\n#define SYNC() barrier("), "{text}");
    assert!(text.contains("#define REAL float\n"), "{text}");
    assert!(text.contains("k(__global REAL *v) { v[ID(0)] = 1; SYNC(); v[ID(1) - 1] = 2; }"), "{text}");
}

#[test]
fn instantiations_and_clones_get_telling_names_and_keep_their_comments() {
    let project = ported(&[(
        "app.cu",
        "struct Vec { float x; __device__ float dot(const Vec &o) const { return x * o.x; } };
__device__ int first(const int *p) { return *p; }
template <class T, int N> __global__ void reduce(T *v, const int *in, Vec a)
{
    __shared__ int tile[N];  // one a thread
    v[0] = first(tile) + first(in) + a.dot(a);
}
int main() { reduce<float, 256><<<1, 1>>>(0, 0, {}); reduce<int, 64><<<1, 1>>>(0, 0, {}); }
",
    )]);
    let text = project.read("port/app.cl");
    for name in ["reduce_float_256(", "reduce_int_64(", "Vec_dot(", "first_local(", "first_global("] {
        assert!(text.contains(name), "no {name} in\n{text}");
    }
    assert_eq!(text.matches("// one a thread").count(), 2, "{text}");
}

#[test]
fn a_plain_header_serves_both_sides_and_any_other_is_split() {
    let project = ported(&[
        ("app.cu", "#include \"sizes.h\"\n#include \"sub/kernels.cu\"\nint main() { fill<<<1, N>>>(0); }\n"),
        ("sizes.h", "#ifndef SIZES_H\n#define SIZES_H\n#define N 32\n#endif\n"),
        (
            "sub/kernels.cu",
            "// Helps.\n__device__ int f() { return N; }\n\n__global__ void fill(int *v) { *v = f(); }\n",
        ),
    ]);
    assert_eq!(project.read("port/app.cl"), "#include \"sizes.h\"\n#include \"sub/kernels.clh\"\n");
    assert!(project.read("port/sub/kernels.clh").starts_with("// Helps.\nint f(void) { return N; }\n"));
    assert!(project.read("port/sub/kernels.hpp").starts_with("void fill(opencl_launch launch_, cl_mem v)"));
    assert!(project.read("port/app.cpp").contains("#include \"sub/kernels.hpp\""));
}

const ARMS: &str = "#include <stdio.h>
#ifndef SIZE
#define SIZE 4
#endif
__global__ void k(int *v)
{
#ifdef FANCY
    *v = __popc(SIZE);
#else
    *v = SIZE;
#endif
}
int main() { int *v, h; cudaMalloc(&v, 4); k<<<1, 1>>>(v); cudaMemcpy(&h, v, 4, cudaMemcpyDeviceToHost); printf(\"%d\\n\", h); }
";

#[test]
fn an_arm_that_was_not_translated_cannot_be_selected_silently() {
    let project = ported(&[("app.cu", ARMS)]);
    project.edit("port/app.cl", "#define SIZE 4", "#define SIZE 9");
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/app").prints("9\n");
    project.edit("port/app.cl", "#ifndef SIZE", "#define FANCY\n#ifndef SIZE");
    project.rebuild_port();
    project.run_on(Driver::Pocl, "port/build/app").says("This arm was not translated");
}

#[test]
fn files_keep_their_bytes_however_they_were_saved() {
    let latin =
        b"\xef\xbb\xbf// Gr\xf6\xdfe\r\n".iter().copied().chain(ARMS.trim_end().replace('\n', "\r\n").into_bytes());
    let project = Project::with(&[]);
    project.write("app.cu", latin.collect::<Vec<u8>>());
    project.clport("translate app.cu -o port").succeeds();
    for file in ["port/app.cl", "port/app.cpp"] {
        assert!(std::fs::read(project.path(file)).unwrap().windows(5).any(|it| it == b"Gr\xf6\xdfe"), "{file}");
    }
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/app").prints("4\n");
}

#[test]
fn host_code_keeps_its_line_numbers_under_clport_nvcc() {
    let source = "#include <stdio.h>\n__device__ int f()\n{\n    return 1;\n}\n__global__ void k(int *v)\n{\n    *v = f();\n}\n\
                  int main() { printf(\"%s:%d\\n\", __FILE__, __LINE__); }\n";
    let project = Project::with(&[("app.cu", source)]);
    project.nvcc("app.cu -o app").succeeds();
    project.run_on(Driver::Pocl, "./app").prints("app.cu:10\n");
}
