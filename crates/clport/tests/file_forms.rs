//! The ways in which editors save a source file, and people name it, change neither the program nor its comments.

mod support;

use support::{CLPORT, Driver, GCC, NVCC, Project, finish};

/// Each `@` stands for the words of a comment. The statement after a `//` comment shows whether it swallowed a line.
const MAIN: &str = r#"// @
#include <cstdio>
#include "PLAIN.h"
#include "DEVICE.cuh" // @
#define SQUARE(x) /* @ */ \
    ((x) * \
     (x))
#if SCALE == 3 // @
__constant__ int bias[2] = {5, /* @ */ 7};
#else
#error "the wrong arm"
#endif

/* @
   @*/
template <class T> __global__ void fill(T *out, Pair pair) // @
{
    __shared__ T cells[4]; // @
    cells[threadIdx.x] = SQUARE(threadIdx.x); // @
    __syncthreads(); //@
    Counter counter; // @
    counter.add(cells[3 - threadIdx.x]); // @
    counter.add(scaled(pair.first) + bias[1]);
    // @
    out[threadIdx.x] = counter.total + sizeof R"(a
b)";
    if (threadIdx.x == 0)
        printf("line %d, one \
text\n", __LINE__);
}

int main()
{
    int *device, result[4] = {}; // @
    cudaMalloc(&device, sizeof result); // @
    fill<<<1, // @
           4>>>(device, /* @ */ Pair{2, 0}); // @
    cudaMemcpy(result, device, sizeof result, cudaMemcpyDeviceToHost); // @
    result[3] += scaled(100);
    printf("line %d: %d %d %d %d\n", __LINE__, result[0], result[1], result[2], result[3]);
    return cudaGetLastError();
} // @
"#;

const PLAIN: &str = "#ifndef PLAIN_H // @\n#define PLAIN_H\n#define SCALE 3 // @\n\
                     typedef struct {\n    int first; // @\n    int second;\n} Pair;\n#endif // @\n";

const DEVICE: &str = r#"#pragma once
#include "PLAIN.h"
// @
__host__ __device__ inline int scaled(int n)
{
    n *= SCALE; // @
    return n;
}
struct Counter {
    int total = 0; // @
    __device__ void add(int n)
    {
        // @
        total += n;
    }
}; // @
#define LAST 1
"#;

const PRINTED: &str = "line 29, one text\nline 40: 26 21 18 317\n";

#[derive(Clone, Copy)]
struct Form {
    /// What the comments say.
    words: &'static [u8],
    newline: &'static str,
    indent: &'static str,
    mark: &'static str,
    final_newline: bool,
    /// Part of the name of each file and folder.
    name: &'static str,
}

const CLEAN: Form =
    Form { words: b"plain words", newline: "\n", indent: "    ", mark: "", final_newline: true, name: "x" };
const LATIN_1: &[u8] = b"Gr\xf6\xdfe \xa0\x85\xff caf\xe9";
/// The second and third characters end in the bytes of `\` and `|`.
const GBK: &[u8] = b"\xd6\xd0\x95\x5c\x96\x7c\xce\xc4";

impl Form {
    fn apply(self, text: &str) -> Vec<u8> {
        let text = text
            .replace("PLAIN.", &format!("plain {}.", self.name))
            .replace("DEVICE", &format!("device {}", self.name));
        let text = if self.final_newline { &text } else { text.trim_end() };
        let text = format!("{}{}", self.mark, text.replace("    ", self.indent).replace('\n', self.newline));
        Vec::from_iter(text.split('@').map(str::as_bytes)).join(self.words)
    }

    fn check(self) {
        let project = Project::with(&[]);
        let name = self.name;
        let (source, headers) = (format!("src{name}/app{name}.cu"), format!("include{name}"));
        project.write(&source, self.apply(MAIN));
        project.write(format!("{headers}/plain {name}.h"), self.apply(PLAIN));
        project.write(format!("{headers}/device {name}.cuh"), self.apply(DEVICE));
        let flags = ["-I", &headers, "-o", "app"];

        finish(project.command(NVCC, "").arg(&source).args(flags)).succeeds();
        project.run_on(Driver::Pocl, "./app").succeeds().prints(PRINTED);

        finish(project.command(CLPORT, "translate -o port").arg(&source).arg("--").args(flags)).succeeds();
        project.build_port(GCC);
        for driver in Driver::CPUS {
            // The port has lines of its own before the host's code.
            let run = project.run_on(driver, "port/build/app");
            run.succeeds()
                .check(run.stdout.contains(", one text\n") && run.stdout.ends_with(": 26 21 18 317\n"), PRINTED);
        }

        let comments = |path: String| {
            let bytes = std::fs::read(project.path(&path)).expect(&path);
            bytes.windows(self.words.len()).filter(|window| *window == self.words).count()
        };
        let in_source = |text: &str| text.matches('@').count();
        let kernel = &MAIN[MAIN.find("template").unwrap()..MAIN.find("int main").unwrap()];
        assert!(comments(format!("port/src{name}/app{name}.cl")) >= in_source(kernel));
        assert!(comments(format!("port/src{name}/app{name}.cpp")) >= in_source(MAIN) - in_source(kernel));
        assert_eq!(comments(format!("port/{headers}/plain {name}.h")), in_source(PLAIN));
        assert!(comments(format!("port/{headers}/device {name}.clh")) >= 4);
    }
}

#[test]
fn a_clean_file() {
    CLEAN.check();
}

#[test]
fn a_byte_order_mark_and_crlf_under_paths_with_spaces_and_accents() {
    let words = "größe 中文 😀".as_bytes();
    Form { mark: "\u{feff}", words, newline: "\r\n", name: " été à Zürich", ..CLEAN }.check();
}

#[test]
fn latin_1_with_tabs_and_no_final_newline() {
    Form { words: LATIN_1, indent: "\t", final_newline: false, ..CLEAN }.check();
}

#[test]
fn gbk_with_crlf() {
    Form { words: GBK, newline: "\r\n", ..CLEAN }.check();
}
