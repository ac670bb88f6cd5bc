//! How the time and memory of `clport translate` grow with a project. Run it with `--nocapture` to see the figures.

mod support;

use std::time::Instant;
use support::{CLPORT, Project, finish};

const HEADER: &str = "#pragma once\n#include <cstdio>\n\
                      template <class T> __host__ __device__ T blend(T a, T b) { return a + (b - a) / 4; }\n";

const CUDA: &str = r#"#include "common.cuh"
static __global__ void smooth(float *data, int n)
{
    __shared__ float tile[64];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = i < n ? data[i] : 0;
    __syncthreads();
    if (i < n) data[i] = blend(tile[threadIdx.x], tile[(threadIdx.x + NUMBER) % 64]);
}
void step_NUMBER(float *data, int n) { smooth<<<(n + 63) / 64, 64>>>(data, n); }
"#;

const PLAIN: &str = "#include <vector>\nint size_NUMBER() { return std::vector<int>(NUMBER).size(); }\n";

const MAKEFILE: &str = "app: main.o $(addsuffix .o,$(basename $(wildcard part*/*.cu part*/*.cpp)))
\tnvcc -o $@ $^
%.o: %.cu
\tnvcc -O2 -Iinclude -c $< -o $@
";

/// One file in ten is plain C++.
fn generated(files: usize) -> Project {
    let main = "int main() {}\n";
    let project = Project::with(&[("p/Makefile", MAKEFILE), ("p/include/common.cuh", HEADER), ("p/main.cu", main)]);
    for number in 1..files {
        let (ending, text) = if number % 10 == 0 { ("cpp", PLAIN) } else { ("cu", CUDA) };
        project
            .write(format!("p/part{}/file{number}.{ending}", number / 25), text.replace("NUMBER", &number.to_string()));
    }
    project
}

struct Cost {
    /// Seconds of all processes together. Unlike those on the clock, they do not depend on the machine's other work.
    processor: f64,
    /// Of the largest process.
    megabytes: f64,
}

/// With a cache of the project's own, so that the first run is a first one.
fn translate(project: &Project, title: &str) -> Cost {
    let mut command = project.command("time", "-f '%U %S %M' -o cost");
    command.args([CLPORT, "translate", "p", "-o", "port"]).env("CLPORT_CACHE_DIR", project.path("cache"));
    let start = Instant::now();
    finish(&mut command).succeeds();
    let clock = start.elapsed().as_secs_f64();
    let figures: Vec<f64> = project.read("cost").split_whitespace().map(|word| word.parse().unwrap()).collect();
    let cost = Cost { processor: figures[0] + figures[1], megabytes: figures[2] / 1024.0 };
    println!("{title}: {clock:.1} s on the clock, {:.1} s of processor time, {:.0} MB", cost.processor, cost.megabytes);
    cost
}

#[test]
#[ignore = "translates 550 files"]
fn time_grows_with_the_files_and_an_edit_costs_little() {
    let small = translate(&generated(50), "50 files");
    let project = generated(500);
    let large = translate(&project, "500 files");
    project.edit("p/part0/file7.cu", "% 64", "% 32");
    let again = translate(&project, "500 files, after one edit");

    assert!(project.read("port/part0/file7.cl").contains("% 32"));
    assert!(large.processor <= 12.0 * small.processor);
    assert!(again.processor < large.processor / 5.0);
    assert!(large.megabytes < 2048.0);
}
