//! `clport-nvcc` and `clport run`, called as builds and people call them.

mod support;

use std::fs;
use std::os::unix::fs::symlink;
use support::{ANSWER, CLPORT, Driver, Project, checkout, finish};

/// A library function `int NAME()` that gives VALUE, computed on the device.
const PART: &str = r#"static __global__ void compute(int *out) { out[0] = VALUE; }
extern "C" int NAME()
{
    int *device = nullptr, result = 0;
    cudaMalloc(&device, sizeof result);
    compute<<<1, 1>>>(device);
    cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
    return result;
}
"#;

const C_CALLER: &str = r#"#include <cuda_runtime.h>
#include <stdio.h>
int left(void), right(void);
int main(void)
{
    int class = left();
    printf("%d %d\n", class, right());
    return cudaDeviceSynchronize();
}
"#;

#[test]
fn the_examples_run() {
    let project = Project::with(&[]);
    let run =
        |name| finish(project.command_on(Driver::Pocl, CLPORT, "run").arg(checkout().join("examples").join(name)));
    run("saxpy.cu").succeeds().prints("1048576 of 1048576 elements are right\n");
    let picture = run("mandelbrot.cu");
    picture.succeeds().check(picture.stdout.contains(&"@".repeat(40)), "wanted the set's spine");
}

#[test]
fn run_passes_on_flags_arguments_and_status_and_leaves_nothing() {
    let source = "#include <cstdio>\n#include <b.h>\nint main(int, char **v) { printf(\"%d %s\\n\", A + B + C, v[1]); return 7; }\n";
    let project = Project::with(&[("app.cu", source), ("inc/b.h", "#define B 20\n")]);
    fs::create_dir(project.path("tmp")).unwrap();
    let mut command = project.command(CLPORT, "run app.cu -DA=100 -I inc --flags '-D C=3 -lineinfo' -- '--one word'");
    finish(command.env("TMPDIR", project.path("tmp"))).exits(7).prints("123 --one word\n");
    assert_eq!(project.files(""), ["app.cu", "inc/b.h"]);
}

#[test]
fn devices_lists_each_test_driver() {
    for (driver, name) in [(Driver::Pocl, "Portable Computing Language"), (Driver::Intel, "Intel(R) OpenCL")] {
        let run = finish(&mut Project::with(&[]).command_on(driver, CLPORT, "devices"));
        run.succeeds().check(run.stdout.contains(name), name);
    }
}

#[test]
fn objects_link_directly_and_from_libraries() {
    let project = Project::with(&[("part.cu", PART), ("main.c", C_CALLER)]);
    project.nvcc("-c part.cu -DNAME=left -DVALUE=1 -Xcompiler -fPIC").succeeds();
    project.nvcc("-dc part.cu -D NAME=right,VALUE=2 -Xcompiler -fPIC -o right.o").succeeds();
    project.nvcc("-lib right.o -o libright.a").succeeds();
    project.nvcc("-shared part.o -o libleft.so").succeeds();
    for inputs in ["main.c part.o right.o", "-L. -lright -lcudart main.c part.o", "main.c ./libleft.so libright.a"] {
        project.nvcc(inputs).succeeds();
        project.run_on(Driver::Pocl, "./a.out").succeeds().prints("1 2\n");
    }
}

#[test]
fn sources_of_one_name_keep_their_own_kernels() {
    let part = |name, value| PART.replace("NAME", name).replace("VALUE", value);
    let project =
        Project::with(&[("a/k.cu", &part("left", "1")), ("b/k.cu", &part("right", "2")), ("main.c", C_CALLER)]);
    project.nvcc("a/k.cu b/k.cu main.c -o app").succeeds();
    project.run_on(Driver::Pocl, "./app").succeeds().prints("1 2\n");
}

#[test]
fn a_typical_command_line_builds_and_writes_make_rules() {
    let source = format!("#include <omp.h>\n#include <immintrin.h>\n#include \"a b.h\"\n{ANSWER}");
    let flags = "-O3 -g -G -std=c++11 -m64 -gencode arch=compute_70,code=sm_70 -arch=sm_13 --use_fast_math -Xptxas -v \
                 -Xcompiler -fopenmp,-Wall -maxrregcount=64 --expt-relaxed-constexpr -cudart static -Itoolkit";
    let project = Project::with(&[("app.cpp", &source), ("a b.h", ""), ("flags", flags)]);
    for header in ["cuda_runtime.h", "driver_types.h", "host_defines.h"] {
        project.write(format!("toolkit/{header}"), "#error NVIDIA's headers must not be read");
    }
    project.nvcc("--options-file flags -MMD -MP -x cu -c app.cpp").succeeds();
    assert_eq!(project.read("app.d"), "app.o : app.cpp \\\n    a\\ b.h\n\na\\ b.h:\n");
    project.nvcc("@flags app.o -Xlinker --as-needed -lcuda -o app").succeeds();
    project.run_on(Driver::Pocl, "./app").succeeds().prints("42\n");
}

#[test]
fn files_keep_their_names_and_lines() {
    let source = "\u{feff}#include <cstdio>\r\n#include \"here.h\"\r\n#ifndef __clang__\r\n#include \"../gcc only.h\"\r\n#endif\r\n\
                  __global__ void nothing(int *out) { out[0] = 0; }\r\n\
                  int main() { printf(\"%s:%d %s\\n\", __FILE__, __LINE__, here); }";
    let here = "#pragma once\nconst char *here = __FILE__;\n";
    let project =
        Project::with(&[("é src/app.cu", source), ("inc/here.h", here), ("gcc only.h", "#include \"link/here.h\"\n")]);
    symlink("inc", project.path("link")).unwrap();
    project.nvcc("'é src/app.cu' -Iinc -o app").succeeds();
    project.run_on(Driver::Pocl, "./app").succeeds().prints("é src/app.cu:7 inc/here.h\n");

    project.write("gcc only.h", "\nint broken = ;\n");
    project.nvcc("'é src/app.cu' -Iinc -o app").exits(1).says("src/../gcc only.h:2:");
}

#[test]
fn the_version_names_the_release_that_the_headers_declare() {
    let source = "#include <cuda_runtime.h>\n#include <stdio.h>\n\
                  int main(void) { printf(\"release %d.%d,\", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10); }\n";
    let project = Project::with(&[("version.c", source)]);
    let release = project.clport("run version.c").succeeds().stdout.clone();
    let version = project.nvcc("--version");
    version.succeeds().check(version.stdout.contains(&release), &release);
}

#[test]
fn make_rules_alone_name_the_headers_of_both_sides() {
    let source =
        "#ifdef __CUDA_ARCH__\n#include \"device.h\"\n#else\n#include \"host.h\"\n#endif\n#include <system.h>\n";
    let project =
        Project::with(&[("src/k.cu", source), ("src/device.h", ""), ("src/host.h", ""), ("sys/system.h", "")]);
    let files = "src/k.cu \\\n    src/host.h \\\n    src/device.h\n";
    project
        .nvcc("-MM -c src/k.cu -isystem /usr/include -Xcompiler -idirafter,sys -odir obj")
        .prints(&format!("obj/k.o : {files}"));
    for line in ["-M -o k.d", "-MD -c"] {
        project.nvcc(&format!("{line} -MT '$(OBJ)' src/k.cu -isystem sys")).succeeds();
        let rules = project.read("k.d");
        assert!(rules.starts_with("$(OBJ) : src/k.cu \\\n"), "{rules}");
        assert!(["src/host.h", "src/device.h", "sys/system.h"].iter().all(|file| rules.contains(file)), "{rules}");
        assert!(rules.split_whitespace().skip(2).all(|file| file == "\\" || project.path(file).exists()), "{rules}");
        fs::remove_file(project.path("k.d")).unwrap();
    }
}

#[test]
fn preprocessing_takes_flags_from_the_environment_too() {
    let project = Project::with(&[("k.cu", "seen: __CUDA_ARCH__ A B CUDA_API_PER_THREAD_DEFAULT_STREAM\n")]);
    let mut command = project.command(support::NVCC, "-E k.cu -arch sm_86 -UA -DA=2 --default-stream per-thread");
    let text = finish(command.env("NVCC_PREPEND_FLAGS", "-DA=1").env("NVCC_APPEND_FLAGS", "'-DB=x y'"));
    assert_eq!(text.succeeds().stdout.lines().last(), Some("seen: 860 2 x y 1"));
}

#[test]
fn translated_host_code_builds_and_runs() {
    let marks = "#include <nvToolsExt.h>\nstruct Phase { Phase() { nvtxRangePushA(\"all\"); } } phase;\n";
    let project = Project::with(&[("app.cu", &format!("{marks}{ANSWER}"))]);
    project.nvcc("-cuda app.cu").succeeds();
    finish(&mut project.command_on(Driver::Pocl, support::NVCC, "-run app.cu.cpp.ii -lnvToolsExt"))
        .succeeds()
        .prints("42\n");
}

#[test]
fn kernels_are_read_with_the_folders_of_a_compiler_wrapper() {
    let project = Project::with(&[
        ("app.cu", &format!("#include <wrapped.h>\n{}", ANSWER.replace("6 * 7", "WRAPPED"))),
        ("hidden/wrapped.h", "#define WRAPPED 42\n"),
        ("wrapper", "#!/bin/sh\nexec g++ -I\"$PWD/hidden\" \"$@\"\n"),
    ]);
    finish(&mut project.command("chmod", "+x wrapper")).succeeds();
    project.nvcc("-ccbin ./wrapper app.cu").succeeds();
    project.run_on(Driver::Pocl, "./a.out").succeeds().prints("42\n");
}

#[test]
fn kernels_in_a_system_folder_are_translated_without_warnings() {
    let (library, main) = ANSWER.split_at(ANSWER.find("int main").unwrap());
    let project = Project::with(&[
        ("app.cu", &format!("#include <lib/all.h>\n{main}")),
        ("deps/lib/all.h", "#include \"kernel.h\"\ninline void careless() { int unused; }\n"),
        ("deps/lib/kernel.h", library),
    ]);
    project.nvcc("-isystem=deps -Xcompiler -Wall,-Werror app.cu").succeeds();
    project.run_on(Driver::Pocl, "./a.out").succeeds().prints("42\n");
}

#[test]
fn host_files_of_older_standards_include_any_header() {
    let include = checkout().join("runtime/include");
    let names = fs::read_dir(&include).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    // cublas.h excludes cublas_v2.h, and nvrtc.h is a refusal.
    let is_cudas = |name: &String| !["clport", "swan", "cublas.h", "nvrtc"].iter().any(|it| name.starts_with(it));
    let lines = names.filter(|it| it.ends_with(".h")).filter(is_cudas).map(|it| format!("#include <{it}>\n"));
    let project = Project::with(&[("all.cpp", &String::from_iter(lines))]);
    for standard in ["c++11", "c++14"] {
        project.nvcc(&format!("-std={standard} -Xcompiler -Wall,-Werror -c all.cpp")).succeeds();
    }
}
