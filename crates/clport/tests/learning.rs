//! `clport translate` on a project with its own build: what it learns, and that the user's tree stays as it was.

mod support;

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use support::{ANSWER, CLPORT, Driver, GCC, Project, finish};

/// `int NAME()` gives VALUE, computed on the device.
const VALUE: &str = r#"static __global__ void compute(int *out) { *out = VALUE; }
extern "C" int NAME()
{
    int *device = nullptr, result = -1;
    cudaMalloc(&device, sizeof result);
    compute<<<1, 1>>>(device);
    cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
    return result;
}
"#;

fn function(name: &str, value: &str) -> String {
    VALUE.replace("NAME", name).replace("VALUE", value)
}

fn printing(function: &str) -> String {
    format!("#include <stdio.h>\nint {function}(void);\nint main(void) {{ printf(\"%d\\n\", {function}()); }}\n")
}

/// Every file and folder, with the time of its last change of any kind.
fn state(project: &Project, folder: &str) -> Vec<String> {
    let entries = walkdir::WalkDir::new(project.path(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
    let described = entries.map(|entry| (entry.metadata().unwrap(), entry.into_path()));
    described.map(|(data, path)| format!("{} {} {}", path.display(), data.ctime(), data.ctime_nsec())).collect()
}

/// Builds the port in both ways, and runs some of its programs.
#[track_caller]
fn port_prints(project: &Project, programs: &[(&str, &str)]) {
    project.build_port(GCC);
    project.make_port("").succeeds();
    for (program, text) in programs {
        project.run_on(Driver::Pocl, format!("port/build/{program}")).succeeds().prints(text);
        project.run_on(Driver::Pocl, format!("port/made/{program}")).succeeds().prints(text);
    }
}

/// In the manner of an old benchmark suite, with stale files in it.
fn suite() -> Project {
    let makefile = "include ../../common/make.config
all: app ../../bin/app
app: main.o ../../common/offset.o solver/solver.a
\t/usr/bin/gcc $^ -o tmp -L$(CUDA_DIR)/lib64 -lcuda -lcudart -lm && strip tmp && mv tmp $@
../../bin/app: app
\tmkdir -p ../../bin $(HOME)/bin && cp app $@ && cp app $(HOME)/bin
solver/solver.a: table.h
\tcd solver; make
table.h: generate
\t./generate $(SCALE) > $@
generate: generate.c
\tg++ -o $@ $<
";
    let inner = "include ../../../common/make.config
solver.a:
\t$(CUDA_DIR)/bin/nvcc -arch sm_13 -I$(CUDA_DIR)/include -I.. -c solver.cu
\tar rc $@ solver.o; ranlib $@; rm solver.o
";
    let solver =
        format!("#include \"table.h\"\n#include \"../../../shared/seven.h\"\n{}", function("solve", "SCALE * SEVEN"));
    let generator = "#include <cstdio>\nint main(int, char **words) { printf(\"#define SCALE %s\\n\", words[1]); }\n";
    let project = Project::with(&[
        ("suite/common/make.config", "CUDA_DIR = /usr/local/cuda-5.5\nSCALE = 6\n"),
        ("suite/common/offset.c", "int solve(void);\nint offset(void) { return solve() + 100; }\n"),
        ("suite/shared/seven.h", "#define SEVEN 7\n"),
        ("suite/cuda/app/Makefile", makefile),
        ("suite/cuda/app/main.c", &printing("offset")),
        ("suite/cuda/app/generate.c", generator),
        ("suite/cuda/app/solver/Makefile", inner),
        ("suite/cuda/app/solver/solver.cu", &solver),
        ("home/bin/app", "the user's own"),
    ]);
    project.write("suite/cuda/app/table.h", "#define SCALE 0\n");
    for stale in ["main.o", "solver/solver.a", "generate", "app", "../../common/offset.o"] {
        project.write(format!("suite/cuda/app/{stale}"), "\x7fELF stale");
    }
    project
}

fn translate_suite(project: &Project, line: &str) {
    let mut command = project.command(CLPORT, &format!("translate suite/cuda/app -o port {line}"));
    finish(command.env("HOME", project.path("home"))).succeeds();
}

#[test]
fn a_tangled_makefile_is_followed_and_its_tree_is_left_alone() {
    let project = suite();
    let before = (state(&project, "suite"), state(&project, "home"));
    translate_suite(&project, "");
    assert_eq!((state(&project, "suite"), state(&project, "home")), before);
    fs::remove_dir_all(project.path("suite")).unwrap();
    port_prints(&project, &[("app", "142\n")]);
    assert!(project.path("port/build/solver.a").is_file() && project.path("port/build/generate").is_file());
}

#[test]
fn a_learnt_port_is_the_same_wherever_and_however_often_it_is_made() {
    let [one, other] = [suite(), suite()];
    translate_suite(&one, "--set SCALE=5");
    assert!(one.read("port/cuda/app/table.h").contains("SCALE 5"));
    translate_suite(&one, "");
    translate_suite(&other, "");
    assert_eq!(one.files("port"), other.files("port"));
    for file in one.files("port").iter().map(|file| format!("port/{file}")) {
        assert!(fs::read(one.path(&file)).unwrap() == fs::read(other.path(&file)).unwrap(), "{file} differs");
    }
}

#[test]
fn shared_libraries_and_programs_of_one_name_are_kept_apart() {
    let makefile = "SHELL = /bin/bash
ROOT = HERE
default: ; false
both: a/app b/app
libcell.so.1: cell.cu
\tnvcc -shared -Xcompiler -fPIC -Xlinker -soname=$@ -o $@ $< && [[ -f $@ ]] && ln -s $@ libcell.so
%/app: %/main.cu libcell.so.1
\tnvcc -c common.c && cd $(ROOT)/$* && nvcc main.cu ../common.o -o app -L.. -lcell
";
    let cell =
        "int *cell() { int *p, one = 1; cudaMalloc(&p, 4); cudaMemcpy(p, &one, 4, cudaMemcpyDefault); return p; }";
    let main = |step| {
        let text = ANSWER.replace("= 6 * 7", step).replace("cudaMalloc(&device, sizeof result)", "device = cell()");
        format!("int *cell();\n{text}")
    };
    let project = Project::with(&[
        ("p/cell.cu", cell),
        ("p/common.c", "int unused;\n"),
        ("p/a/main.cu", &main("+= STEP")),
        ("p/b/main.cu", &main("-= STEP")),
    ]);
    project.write("p/Makefile", makefile.replace("HERE", project.path("p").to_str().unwrap()));
    let before = state(&project, "p");
    project.clport("translate p/Makefile --goal both -o port -- -DSTEP=10").succeeds();
    assert_eq!(state(&project, "p"), before);
    port_prints(&project, &[("a/app", "11\n"), ("b/app", "-9\n")]);
    assert!(project.path("port/build/libcell.so.1").exists());
}

#[test]
fn fortran_calls_cuda_and_keeps_its_modules() {
    let makefile = "app: main.o module.o gpu.o
\tgfortran $^ -o $@ -lcudart -lstdc++
main.o: main.F90 kinds.mod
\tgfortran -fopenmp -DEXTRA=100 -c $<
kinds.mod: module.o
\ttest -f $@
module.o: module.f90
\tgfortran -Iinc -std=f2008 -c $<
gpu.o: gpu.cu
\tnvcc -c $<
";
    let module = "module kinds\n include 'base.inc'\n interface\n  integer function gpu() bind(c)\n  end function\n \
                  end interface\nend module\n";
    let main = "program app\n use kinds\n!$ use omp_lib\n n = 0\n!$ n = min(1, omp_get_max_threads())\n \
                print '(i0)', gpu() + base + EXTRA + n\nend program\n";
    let project = Project::with(&[
        ("p/Makefile", makefile),
        ("p/module.f90", module),
        ("p/inc/base.inc", "integer, parameter :: base = 1000\n"),
        ("p/main.F90", main),
        ("p/gpu.cu", &function("gpu", "42")),
    ]);
    project.clport("translate p -o port").succeeds();
    assert_eq!(project.read("port/main.F90"), main);
    port_prints(&project, &[("app", "1143\n")]);
}

#[test]
fn generated_sources_are_kept_as_each_was_compiled() {
    let makefile = "HAS_ZZZ := $(shell echo 'int main(){}' | cc -x c - -lzzz -o /dev/null 2>/dev/null && echo -DZZZ)
HAS_ZZZ += $(shell echo 'int zzz(); int main() { zzz(); }' > t.c && cc t.c 2>/dev/null && echo -DZZZ)
app: one.o two.o main.c
\tcc $(HAS_ZZZ) -DDATA='\"$(CURDIR)/data\"' $^ -o $@ -lcudart
one.o two.o: %.o: value.in
\tsed 's/NAME/$*/; s/VALUE/sizeof \"$*$*\" + ($(if $(filter one,$*),10,20))/' $< > tmp.cu && nvcc -c tmp.cu -o $@ && rm tmp.cu
";
    let main = "#include <stdio.h>\n#ifdef ZZZ\n#error\n#endif\nint one(void), two(void);\n\
                int main(void) { printf(\"%d %d %s\\n\", one(), two(), DATA); }\n";
    let project = Project::with(&[("p/Makefile", makefile), ("p/value.in", VALUE), ("p/main.c", main)]);
    project.clport("translate p -o port").succeeds().says("absolute path");
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/app").succeeds().prints("17 27 ./data\n");
}

#[test]
fn a_cmake_project_keeps_its_targets_and_its_configured_headers() {
    let lists = "cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_COMPILER /usr/local/cuda/bin/nvcc)
project(demo C CUDA)
set(SCALE 1 CACHE STRING \"\")
configure_file(config.h.in config.h)
add_library(kernels OBJECT gpu.cu)
target_include_directories(kernels PRIVATE ${CMAKE_BINARY_DIR})
target_include_directories(kernels SYSTEM PRIVATE third)
add_executable(first main.c $<TARGET_OBJECTS:kernels>)
add_executable(second main.c $<TARGET_OBJECTS:kernels>)
set_target_properties(second PROPERTIES OUTPUT_NAME other RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)
target_compile_definitions(second PRIVATE gpu=getchar)
";
    let project = Project::with(&[
        ("p/CMakeLists.txt", lists),
        ("p/config.h.in", "#define SCALE @SCALE@\n"),
        ("p/third/seven.h", "#define SEVEN 7\n"),
        ("p/gpu.cu", &format!("#include <config.h>\n#include <seven.h>\n{}", function("gpu", "SCALE * SEVEN"))),
        ("p/main.c", &printing("gpu")),
        ("p/build/CMakeCache.txt", "SCALE:STRING=0\n"),
    ]);
    let before = state(&project, "p");
    project.clport("translate p --set SCALE=6 -o port").succeeds();
    assert_eq!(state(&project, "p"), before);
    let lists = project.read("port/CMakeLists.txt");
    assert!(lists.contains("project(demo") && lists.contains("add_executable(second"), "{lists}");
    port_prints(&project, &[("first", "42\n"), ("other", "-1\n")]);
}

#[test]
fn cmakes_old_cuda_module_is_followed() {
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(old C CXX)\nfind_package(CUDA REQUIRED)\n\
                 cuda_add_library(gpu gpu.cu OPTIONS -DSIX=6)\ncuda_add_executable(app main.c)\ntarget_link_libraries(app gpu)\n";
    let project = Project::with(&[
        ("p/CMakeLists.txt", lists),
        ("p/gpu.cu", &function("gpu", "SIX * 7")),
        ("p/main.c", &printing("gpu")),
    ]);
    let run = project.clport("translate p -o port");
    run.succeeds().check(!run.stderr.contains("warning"), "wanted no warning");
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/app").succeeds().prints("42\n");
}

#[test]
fn the_port_may_lie_inside_a_read_only_project_with_links_and_stamps() {
    let makefile = "done:\n\tnvcc $(wildcard */*.cu) -o app && touch done && echo more >> log\n";
    let project =
        Project::with(&[("my p/Makefile", makefile), ("my p/done", ""), ("far/app.cu", ANSWER), ("far/log", "")]);
    symlink(project.path("far"), project.path("my p/src")).unwrap();
    symlink(project.path("far/log"), project.path("my p/log")).unwrap();
    fs::set_permissions(project.path("my p/done"), fs::Permissions::from_mode(0o444)).unwrap();
    for _ in 0..2 {
        project.clport("translate 'my p' -o 'my p/port'").succeeds().says("port of app.");
    }
    assert!(project.path("my p/port/app.cl").is_file() && project.read("far/log").is_empty());
}

#[test]
fn a_database_gives_a_program_for_each_main() {
    let entry = |compiler: &str, file: &str| {
        format!(r#"{{"directory": "build", "file": "../{file}", "command": "ccache {compiler} -c ../{file} -o x.o"}}"#)
    };
    let entries =
        [entry("/opt/cuda/bin/nvcc -DSIX=6", "gpu.cu"), entry("cc", "one.c"), entry("gcc-12 -Dgpu=getchar", "two.c")];
    let project = Project::with(&[
        ("p/compile_commands.json", &format!("[{}]", entries.join(","))),
        ("p/gpu.cu", &function("gpu", "SIX * 7")),
        ("p/one.c", &printing("gpu")),
        ("p/two.c", &printing("gpu")),
    ]);
    project.clport("translate p/compile_commands.json -o port -- -lm").succeeds();
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/one").succeeds().prints("42\n");
    project.run_on(Driver::Pocl, "port/build/two").succeeds().prints("-1\n");
}

#[test]
fn a_broken_database_names_the_cause() {
    let project = Project::with(&[("a.cu", ANSWER)]);
    for (text, cause) in [
        ("[{\"directory\": \".\",\n", "line 2"),
        ("[]", "no entries"),
        (r#"[{"directory": "."}]"#, "missing field `file`"),
        (r#"[{"directory": ".", "file": "a.cu"}]"#, "entry 1, for a.cu: it has neither"),
        (r#"[{"directory": "/gone", "file": "a.cu", "command": "nvcc -c a.cu"}]"#, "no file /gone/a.cu"),
        (r#"[{"directory": ".", "file": "a.cu", "command": "nvcc -c 'a.cu"}]"#, "not closed"),
        (r#"[{"directory": ".", "file": "a.cu", "arguments": ["rustc", "a.cu"]}]"#, "no compiler"),
        (r#"[{"directory": ".", "file": "a.cu", "arguments": ["nvcc", "-zzz", "a.cu"]}]"#, "unknown flag -zzz"),
    ] {
        project.write("compile_commands.json", text);
        project.clport("translate compile_commands.json -o port").exits(1).says(cause);
    }
}

#[test]
fn failures_name_their_cause_and_the_users_paths() {
    let project = Project::with(&[("p/bad.cu", "int x = missing;\n"), ("p/lacks.c", "#include \"absent.h\"\n")]);
    let lacks = format!("{}:1:10: fatal error: absent.h", project.path("p/lacks.c").display());
    for (makefile, cause) in [
        ("app: gone.cu\n\tnvcc $<\n", "No rule to make target 'gone.cu'"),
        ("app:\n\tnvcc gone.cu\n", "p/gone.cu: No such file"),
        ("app:\n\tnvcc -zzz bad.cu\n", "unknown flag -zzz"),
        ("app:\n\techo it broke; exit 3\n", "it broke"),
        ("help:\n\techo try make app\n", "--goal"),
        ("app:\n\tnvcc bad.cu\n", "--> p/bad.cu:1:9"),
        ("app:\n\tcc lacks.c\n", &lacks),
    ] {
        project.write("p/Makefile", makefile);
        let run = project.clport("translate p -o port");
        run.exits(1).says(cause).check(!run.stderr.contains("/tree/"), "wanted no path of the copy");
    }
    project.write("p/CMakeLists.txt", "project(p NONE)\nmessage(FATAL_ERROR \"no luck\")\n");
    project.clport("translate p -o port").exits(1).says("no luck").says("CMakeLists.txt:2");
    project.clport("translate p/bad.cu --goal app -o port").exits(2).says("--goal");
    project.clport("translate p p/bad.cu -o port").exits(2).says("alone");
    project.clport("translate p --variant -O2 -o port").exits(2).says("-D and -U");
    assert!(!project.path("port").exists());
}

#[test]
fn progress_shows_on_a_terminal_and_only_there() {
    let project = Project::with(&[("app.cu", ANSWER)]);
    let line = format!("{CLPORT} translate app.cu -o port");
    let run = finish(project.command("script", "-qe /dev/null -c").arg(line).env("TERM", "xterm"));
    run.succeeds().check(run.stdout.contains("Translating ["), "wanted a bar");
    let run = project.clport("translate app.cu -o port");
    run.succeeds().check(run.stderr.starts_with("Wrote"), "wanted no bar");
}

#[test]
fn a_header_that_changes_during_the_build_is_warned_of() {
    let makefile = "all: a1 a2\na%:\n\tsleep 0.1; echo 'int n = $*;' > n.h; gcc -c main.c n.h && gcc main.o -o $@\n";
    let project =
        Project::with(&[("p/Makefile", makefile), ("p/main.c", "#include \"n.h\"\nint main() { return n; }\n")]);
    project.clport("translate p -o port").succeeds().says("p/n.h again");
}

#[test]
fn device_code_is_linked_through_an_archive_in_a_program_that_uses_mpi() {
    let makefile = "app: main.c_o gpu.o libseven.a
\tnvcc -dlink gpu.o libseven.a -o link.o && mpicc main.c_o gpu.o link.o -L. -lseven -lcudart -o $@
main.c_o: main.c
\tmpicc -c $< -o $@
libseven.a: seven.o
\tnvcc -lib $< -o $@
%.o: %.cu
\tnvcc -ccbin mpicxx -dc $<
";
    let main = "#include <mpi.h>\n#include <stdio.h>\nint gpu(void);\n\
                int main(void) { int started; MPI_Initialized(&started); printf(\"%d %d\\n\", gpu(), started); }\n";
    let project = Project::with(&[
        ("p/Makefile", makefile),
        ("p/main.c", main),
        ("p/gpu.cu", &format!("#include <mpi.h>\n__device__ int seven();\n{}", function("gpu", "6 * seven()"))),
        ("p/seven.cu", "__device__ int seven() { return 7; }\n"),
    ]);
    project.clport("translate p -o port").succeeds();
    port_prints(&project, &[("app", "42 0\n")]);
}
