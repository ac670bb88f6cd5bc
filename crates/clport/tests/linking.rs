//! Device code that is linked across files, through `clport-nvcc` and in a port.

mod support;

use support::{Driver, GCC, Project};

const SHAPES: &str = r#"#pragma once
struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};
struct Secret;
enum { SLOTS = 8 };
extern __device__ int destroyed;
__device__ Shape *make_shape(int kind);
__device__ Secret *secret();
__device__ int reveal(const Secret *);
typedef int (*Step)(int);
__device__ Step their_step();
template <class T> __device__ T twice(T v);
inline __device__ int ticket() { static int next; return ++next; }
__device__ int their_ticket();
template <class T> __global__ void store(T *out, T value) { *out = value; }
void store_elsewhere(int *out);
"#;

const LIBRARY: &str = r#"#include "shapes.cuh"
#define SCALE 3
#ifndef BIAS
#define BIAS 1
#endif
struct Secret { int value; };
struct Local { float weight; };
__device__ int destroyed = 100;
static __device__ Secret hidden = {77};
struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {}
    __device__ int area() const override { return side * side * SCALE + BIAS; }
    __device__ ~Square() { destroyed++; }
};
static __device__ int step(int v) { Local it = {0.5f}; return v * it.weight; }
__device__ Shape *make_shape(int kind) { return new Square(kind); }
__device__ Secret *secret() { return &hidden; }
__device__ int reveal(const Secret *it) { return it->value; }
__device__ Step their_step() { return step; }
template <class T> __device__ T twice(T v) { return v + v; }
template __device__ int twice<int>(int);
__device__ int their_ticket() { return ticket(); }
void store_elsewhere(int *out) { store<<<1, 1>>>(out, 5); }
"#;

const MAIN: &str = r#"#include <cstdio>
#include "shapes.cuh"
#define SCALE 10
#ifndef BIAS
#define BIAS 2
#endif
struct Local { int weight; };
__device__ int (*hook)(const Secret *) = reveal;
static __device__ int step(int v) { Local it = {4}; return v * it.weight; }
__global__ void use(int *out)
{
    Shape *shape = make_shape(4);
    out[0] = shape->area();
    delete shape;
    out[1] = destroyed;
    out[2] = (reveal(secret()) + hook(secret())) / 2;
    Step steps[] = {step, their_step()};
    out[3] = steps[0](8) * SCALE + steps[1](8) + BIAS;
    out[4] = twice(21);
    ticket();
    out[5] = their_ticket();
}
int main()
{
    int host[SLOTS], *out;
    cudaMalloc(&out, sizeof host);
    use<<<1, 1>>>(out);
    store<<<1, 1>>>(out + 6, 4);
    store_elsewhere(out + 7);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    for (int value : host) printf("%d ", value);
}
"#;

const EXPECTED: &str = "49 101 77 326 42 2 4 5 ";

fn project() -> Project {
    Project::with(&[("shapes.cuh", SHAPES), ("library.cu", LIBRARY), ("main.cu", MAIN)])
}

#[test]
fn objects_link_without_their_sources() {
    let project = project();
    project.nvcc("-dc library.cu main.cu").succeeds();
    ["shapes.cuh", "library.cu", "main.cu"].iter().for_each(|it| std::fs::remove_file(project.path(it)).unwrap());
    project.nvcc("main.o library.o -o app").succeeds();
    for driver in Driver::CPUS {
        project.run_on(driver, "./app").succeeds().prints(EXPECTED);
    }
}

#[test]
fn a_port_has_one_program_for_the_linked_files() {
    let project = project();
    project.clport("translate library.cu main.cu -o port -- -rdc=true -o app").succeeds();
    assert_eq!(project.files("port").iter().filter(|it| it.ends_with(".cl") && !it.contains('/')).count(), 1);
    project.build_port(GCC);
    for driver in Driver::CPUS {
        project.run_on(driver, "port/build/app").succeeds().prints(EXPECTED);
    }
}

#[test]
fn a_missing_definition_is_shown_at_its_use() {
    let project = project();
    project.edit("library.cu", "__device__ int reveal(const Secret *it) { return it->value; }", "");
    project.nvcc("-rdc=true library.cu main.cu -o app").exits(1).says("C0202").says("`reveal`").says("main.cu:16");
}

#[test]
fn a_files_device_variables_stay_apart_from_their_namesakes() {
    let source = |name: &str, value: u32| {
        format!(
            "__constant__ int level = {value};\n__global__ void get_{name}(int *out) {{ *out = level; }}\n\
             int {name}() {{ int *d, h; cudaMalloc(&d, 4); get_{name}<<<1, 1>>>(d);\n\
             cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost); return h; }}\n"
        )
    };
    let main =
        "#include <cstdio>\nint level = 3, a(), b();\nint main() { printf(\"%d %d %d\\n\", a(), b(), level); }\n";
    let project = Project::with(&[("a.cu", &source("a", 1)), ("b.cu", &source("b", 2)), ("app.cpp", main)]);
    project.nvcc("a.cu b.cu app.cpp -o app").succeeds();
    project.run_on(Driver::Pocl, "./app").prints("1 2 3\n");
    project.clport("translate a.cu b.cu app.cpp -o port -- -o app").succeeds();
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/app").prints("1 2 3\n");
}
