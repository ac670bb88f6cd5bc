//! Modules for the driver API: how their text may travel, what a wrong one is told, and what a port makes of them.

mod support;

use support::{Driver, GCC, Project, finish};

const KERNEL: &str = "template <int N> __device__ int times(int v) { return N * v; }
extern \"C\" __global__ void answer(int *out) { *out = times<SIX>(7); }\n";

/// Loads each file that it is given, or with none the array that `embedded.h` holds, and runs its kernel.
const LOADER: &str = r#"#include <cuda.h>
#include <stdio.h>
#include "embedded.h"
static void run(CUresult result, CUmodule *module)
{
    CUfunction answer;
    CUdeviceptr out;
    const char *name;
    int value = 0;
    void *arguments[] = {&out};
    if (!result && !cuModuleGetFunction(&answer, *module, "answer") && !cuMemAlloc(&out, 4) &&
        !(result = cuLaunchKernel(answer, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0)))
        cuMemcpyDtoH(&value, out, 4);
    cuGetErrorName(result, &name);
    printf("%s %d\n", name, value);
}
int main(int argc, char **argv)
{
    CUcontext context;
    CUmodule module;
    if (cuInit(0) || cuCtxCreate(&context, 0, 0)) return 1;
    if (argc == 1) run(cuModuleLoadData(&module, embedded), &module);
    for (int i = 1; i < argc; i++) run(cuModuleLoad(&module, argv[i]), &module);
    return 0;
}
"#;

/// The array has no null at its end, as those of `xxd -i` have none.
const MAKEFILE: &str = "app: main.c embedded.h
\t$(NVCC) -o $@ main.c -lcuda
embedded.h: k.cu
\t$(NVCC) -fatbin -DSIX=6 k.cu
\t(echo 'static const char embedded[] = {'; od -An -v -td1 k.fatbin | sed 's/[0-9][0-9]*/&,/g'; echo '};') >$@
NVCC = nvcc
";

fn project() -> Project {
    Project::with(&[("p/k.cu", KERNEL), ("p/main.c", LOADER), ("p/Makefile", MAKEFILE)])
}

fn built() -> Project {
    let project = project();
    finish(project.command("make", "-C p").arg(format!("NVCC={}", support::NVCC))).succeeds();
    project
}

#[test]
fn a_module_survives_being_embedded_or_read_as_text() {
    let project = built();
    let text = project.read("p/k.fatbin");
    project.write("crlf", text.replace('\n', "\r\n"));
    project.write("trimmed", format!("\n  {}", text.trim_end()));
    project.run_on(Driver::Pocl, "p/app").succeeds().prints("CUDA_SUCCESS 42\n");
    finish(&mut project.command_on(Driver::Intel, "p/app", "crlf trimmed")).prints(&"CUDA_SUCCESS 42\n".repeat(2));
}

#[test]
fn what_is_no_sound_module_is_told_why() {
    let project = built();
    let text = project.read("p/k.fatbin");
    let cases: [(&[u8], &str, &str); 9] = [
        (b"//\n// A comment\n//\n\n.version 7.8\n.target sm_70\n", "INVALID_PTX", "is PTX"),
        (b"\x7fELF\x02\x01\x01\x33", "NO_BINARY_FOR_GPU", "is a cubin"),
        (b"\x50\xed\x55\xba\x01\0\x10\0", "NO_BINARY_FOR_GPU", "is a fat binary"),
        (b"", "INVALID_IMAGE", "is not a module"),
        (&text.as_bytes()[..text.len() - 30], "INVALID_IMAGE", "breaks off"),
        (&text.replace("module 1", "module 2").into_bytes(), "UNSUPPORTED_PTX_VERSION", "has version 2"),
        (&text.replace("pointer 8 8", "pointer 8 x").into_bytes(), "INVALID_IMAGE", "line 4, `argument pointer 8 x`"),
        (&text.replace("argument pointer 8 8\n", "").into_bytes(), "INVALID_HANDLE", "has 1 parameters"),
        (&text.replace("*out =", "*out = =").into_bytes(), "INVALID_IMAGE", "cannot build k.cl"),
    ];
    for (bytes, code, cause) in cases {
        project.write("bad", bytes);
        finish(&mut project.command_on(Driver::Pocl, "p/app", "bad"))
            .prints(&format!("CUDA_ERROR_{code} 0\n"))
            .says(cause);
    }
}

#[test]
fn modules_are_named_after_their_sources_and_made_of_nothing_else() {
    let project = Project::with(&[("a.cu", KERNEL), ("empty.cu", "int host;\n"), ("plain.cpp", "")]);
    project.nvcc("-cubin -rdc=true -DSIX=6 -MD a.cu empty.cu").succeeds();
    assert!(project.read("a.cubin").starts_with("clport module 1\nprogram a.cl\nkernel answer answer\n"));
    assert_eq!(project.read("empty.cubin"), "clport module 1\nend of clport module\n");
    assert!(project.read("a.d").starts_with("a.cubin : a.cu"));
    project.nvcc("-ptx plain.cpp").exits(2).says("CUDA source alone");
    project.nvcc("-ptx a.cu empty.cu -o both").exits(2).says("several sources");
}

#[test]
fn a_port_builds_its_modules_from_their_kernels_and_checks_their_macros() {
    let project = project();
    project.clport("translate p -o port").succeeds();
    std::fs::remove_dir_all(project.path("p")).unwrap();
    project.edit("port/k.cl", "(7)", "(8)");
    project.build_port(GCC);
    project.make_port("").succeeds();
    for program in ["port/build/app", "port/made/app"] {
        project.run_on(Driver::Pocl, program).prints("CUDA_SUCCESS 48\n");
        let files = "k.fatbin port/build/k.fatbin port/made/k.fatbin other.fatbin";
        let wanted = "CUDA_SUCCESS 48\n".repeat(3) + "CUDA_ERROR_FILE_NOT_FOUND 0\n";
        finish(&mut project.command_on(Driver::Pocl, program, files)).prints(&wanted);
    }
    project.edit("port/port.mk", "-DSIX=6", "-DSIX=5");
    project.make_port("").exits(2).says("translate again");
}

#[test]
fn a_port_of_the_driver_api_builds_from_the_parts_that_it_ships() {
    let project = project();
    project.clport("translate p -o port --host cuda").succeeds();
    let parts = project.files("port/clport/src").join(" ");
    for unused in ["driver_virtual", "driver_streams", "driver_devices", "driver_per_thread", "mpi_"] {
        assert!(!parts.contains(unused), "it ships {unused}");
    }
    // As one file, it compiles in a fraction of the time.
    let sources = project.files("port/clport/src").into_iter().filter(|it| it.ends_with(".cpp"));
    project.write("all.cpp", String::from_iter(sources.map(|it| format!("#include \"port/clport/src/{it}\"\n"))));
    finish(&mut project.command(GCC, "-std=c++17 -Iport/clport/include -c all.cpp")).succeeds();
    project.make_port("CLPORT_RUNTIME_LIBRARY=all.o").succeeds();
    project.run_on(Driver::Pocl, "port/made/app").prints("CUDA_SUCCESS 42\n");
}

#[test]
fn ptx_that_nothing_loads_is_left_out_of_a_port() {
    let makefile = "all:\n\tnvcc -o app app.cu\n\tnvcc -ptx app.cu\n";
    let project =
        Project::with(&[("p/app.cu", &format!("#include <cuda.h>\n{}", support::ANSWER)), ("p/Makefile", makefile)]);
    project.clport("translate p -o port").succeeds().says("does not build app.ptx");
    assert!(!project.path("port/clport/src").exists());
}

#[test]
fn a_program_that_loads_nvidias_driver_itself_is_told_so() {
    let loader = "#include <dlfcn.h>\nint (*cuInit)(unsigned);\n\
        void load(void) { cuInit = (int (*)(unsigned))dlsym(dlopen(\"libcuda.so.1\", RTLD_NOW), \"cuInit\"); }\n";
    let project = Project::with(&[("app.cu", support::ANSWER), ("loader.c", loader)]);
    project.nvcc("app.cu loader.c -o app").exits(1).says("defines `cuInit` as a variable").says("-lcuda");
    project.clport("translate app.cu loader.c -o port").succeeds().says("loader.c:3").says("dlopen");
}
