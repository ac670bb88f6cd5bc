//! What `clport translate` promises of a port as a whole: its layout, its build, and the safety of what is in it.

mod support;

use std::fs;
use support::{ANSWER, CLANG, Driver, GCC, Project, RUNTIME_LIBRARY, finish};

/// Replaces the answer's `6 * 7` by another expression.
fn answering(expression: &str) -> String {
    ANSWER.replace("6 * 7", expression)
}

#[test]
fn a_port_needs_nothing_but_itself_and_its_program_runs_anywhere() {
    for compiler in [GCC, CLANG] {
        let project = Project::with(&[("app.cu", ANSWER)]);
        project.clport("translate app.cu -o written").succeeds();
        fs::remove_file(project.path("app.cu")).unwrap();
        fs::rename(project.path("written"), project.path("port")).unwrap();
        finish(project.command("cmake", "-S port -B port/build").env("CXX", compiler)).succeeds();
        project.rebuild_port();

        fs::rename(project.path("port/build/app"), project.path("app")).unwrap();
        fs::remove_dir_all(project.path("port")).unwrap();
        project.run_on(Driver::Pocl, "./app").succeeds().prints("42\n");
    }
}

#[test]
fn edits_to_kernels_and_to_their_headers_change_the_program() {
    let project = Project::with(&[("app.cu", ANSWER)]);
    project.clport("translate app.cu -o port").succeeds();
    project.build_port(GCC);
    let rebuilt_prints = |text| {
        project.rebuild_port();
        project.run_on(Driver::Pocl, "port/build/app").succeeds().prints(text);
    };
    project.write("port/more.clh", "#define MORE 8\n");
    project.write(
        "port/app.cl",
        format!("#include \"more.clh\"\n{}", project.read("port/app.cl").replace("6 * 7", "6 * MORE")),
    );
    rebuilt_prints("48\n");
    project.edit("port/more.clh", "8", "9");
    rebuilt_prints("54\n");
}

#[test]
fn host_and_kernels_share_the_definitions_and_assertions_stay_on() {
    let source = answering("SCALE * 7")
        .replace("    printf(", "    assert(printf(\"%s %d \", LABEL, TWICE(SCALE)));\n    printf(");
    let project = Project::with(&[("test.cu", &format!("#include <cassert>\n{source}"))]);
    project
        .clport(r#"translate test.cu -o port -- -DSCALE=2 '-DLABEL="a; $b #c"' '-DTWICE(x)=2*x' -DNDEBUG -UNDEBUG"#)
        .succeeds();
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/test").succeeds().prints("a; $b #c 4 14\n");
    project.make_port("").succeeds();
    project.run_on(Driver::Pocl, "port/made/test").succeeds().prints("a; $b #c 4 14\n");
    project.edit("port/CMakeLists.txt", "SCALE=2", "SCALE=3");
    project.rebuild_port();
    project.run_on(Driver::Pocl, "port/build/test").succeeds().prints("a; $b #c 6 21\n");
}

#[test]
fn forced_includes_come_after_cudas_own_headers() {
    let source = "int main() { return origin.x + sizeof(std::bitset<1>) == 0; }\n";
    let first = "#ifdef __CUDACC__\nconst int2 origin = {0, 0};\n#endif\n";
    let project = Project::with(&[("app.cu", source), ("first.h", first), ("plain.cpp", "")]);
    let flags = "-include first.h -include bitset";
    project.clport(&format!("run app.cu --flags '{flags}'")).succeeds();
    project.clport(&format!("translate app.cu plain.cpp -o port -- {flags}")).succeeds();
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/app").succeeds();
    project.make_port("").succeeds();
}

fn mixed_project() -> Project {
    Project::with(&[
        ("p/src/gpu.cu", &answering("6 * 7").replace("int main()", "extern \"C\" int gpu()")),
        ("p/src/gpu.cpp", "#include <omp.h>\nextern \"C\" int threads() { return omp_get_max_threads(); }\n"),
        ("p/my main.c", "#include <api.h>\n#include <cuda_runtime.h>\nint main(void) { return gpu() + !threads(); }\n"),
        ("p/inc/api.h", "int gpu(void), threads(void); /* unchanged */\n"),
        ("p/inc/unused.h", ""),
    ])
}

const MIXED: &str =
    "translate p/src/gpu.cu p/src/gpu.cpp 'p/my main.c' -o port -- -Ip/inc -Xcompiler -fopenmp -lm -lcudart";

#[test]
fn plain_files_and_folders_come_along() {
    let project = mixed_project();
    project.clport(MIXED).succeeds();
    let (runtime, own): (Vec<_>, Vec<_>) =
        project.files("port").into_iter().partition(|path| path.starts_with("clport/"));
    let expected = [
        ".clport",
        "CMakeLists.txt",
        "README.md",
        "inc/api.h",
        "my main.c",
        "port.mk",
        "src/gpu.cl",
        "src/gpu.cpp",
        "src/gpu_cu.cpp",
        "src/opencl_host.h",
    ];
    assert_eq!(own, expected);
    assert_eq!(project.read("port/inc/api.h"), project.read("p/inc/api.h"));
    for unused in ["include/clport/device.h", "include/cuComplex.h", "opencl/clport/heap.clh"] {
        assert!(checkout_has(unused) && !runtime.contains(&format!("clport/{unused}")), "{unused}");
    }
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/my main").succeeds().prints("42\n");
    project.make_port("").succeeds();
    project.run_on(Driver::Pocl, "port/made/my main").succeeds().prints("42\n");
}

fn checkout_has(runtime_file: &str) -> bool {
    support::checkout().join("runtime").join(runtime_file).is_file()
}

#[test]
fn a_port_is_the_same_wherever_it_is_made() {
    let [one, other] = [mixed_project(), mixed_project()];
    for project in [&one, &other] {
        project.clport(&format!("{MIXED} -L{}", project.path("p").display())).succeeds().says("leaves out");
    }
    assert_eq!(one.files("port"), other.files("port"));
    for file in one.files("port") {
        let text = one.read(&format!("port/{file}"));
        assert!(text == other.read(&format!("port/{file}")), "{file} differs");
        assert!(!text.contains(support::checkout().to_str().unwrap()), "{file} names the installation");
    }
}

#[test]
fn without_main_a_port_is_a_library() {
    let project = Project::with(&[("solver.cu", &ANSWER.replace("int main()", "int solve()"))]);
    project.clport("translate solver.cu -o port").succeeds();
    project.build_port(GCC);
    assert!(project.path("port/build/libsolver.a").is_file());
}

#[test]
fn files_that_cannot_share_a_port_are_refused() {
    let project =
        Project::with(&[("a.cu", ANSWER), ("b.cu", ANSWER), ("c.c", "#include \"a.cl\"\n"), ("a.cl", "int text;\n")]);
    project.clport("translate a.cu b.cu -o port").exits(1).says("both define main");
    project.clport("translate a.cu c.c -o port").exits(1).says("would both become");
    assert!(!project.path("port").exists());
}

#[test]
fn a_makefile_of_ones_own_includes_the_fragment() {
    let makefile =
        "include port/port.mk\nmine: $(app_OBJECTS) more.o $(CLPORT_RUNTIME)\n\t$(CXX) -o $@ $^ $(app_LIBS)\n";
    let more = "#include <cstdio>\nstatic int first = puts(\"more\");\n";
    let project = Project::with(&[("app.cu", &answering("SCALE * 7")), ("Makefile", makefile), ("more.cpp", more)]);
    project.clport("translate app.cu -o port -- -DSCALE=6").succeeds();
    let make = || finish(project.command("make", "PORT_OPTIMIZE=").env("CLPORT_RUNTIME_LIBRARY", RUNTIME_LIBRARY));
    let made_prints = |text| {
        make().succeeds();
        project.run_on(Driver::Pocl, "./mine").succeeds().prints(text);
    };
    made_prints("more\n42\n");
    let again = make();
    again.succeeds().check(!again.stdout.contains(" -o "), "wanted nothing built again");

    project.write("port/more.clh", "#define MORE 8\n");
    let kernels = project.read("port/app.cl").replace("* 7", "* MORE");
    project.write("port/app.cl", format!("#include \"more.clh\"\n{kernels}"));
    made_prints("more\n48\n");
    project.edit("port/more.clh", "8", "9");
    made_prints("more\n54\n");
    project.edit("port/port.mk", "SCALE=6", "SCALE=2");
    made_prints("more\n18\n");
}

#[test]
fn headers_from_elsewhere_do_not_tie_a_port_to_this_machine() {
    let sdk = Project::with(&[("inc/sdk/scale.h", "#include \"../six.h\"\n"), ("inc/six.h", "#define SIX 6\n")]);
    let source = format!("#include <sdk/scale.h>\n#include <cl_version.h>\n{}", answering("SIX * 7"));
    let project = Project::with(&[("app.cu", &source)]);
    project
        .clport(&format!("translate app.cu -o port -- -I{} -I/usr/include/CL", sdk.path("inc").display()))
        .succeeds();
    assert!(project.path("port/app.cpp").is_file() && project.path("port/external/inc/six.h").is_file());
    drop(sdk);
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/app").succeeds().prints("42\n");
    project.make_port("").succeeds();
}

#[test]
#[ignore = "compiles the runtime"]
fn make_builds_the_runtime_too() {
    let project = Project::with(&[("app.cu", ANSWER)]);
    project.clport("translate app.cu -o port").succeeds();
    finish(&mut project.command("make", "-j2 -C port -f port.mk PORT_OPTIMIZE=")).succeeds();
    project.run_on(Driver::Pocl, "port/build/app").succeeds().prints("42\n");
}
