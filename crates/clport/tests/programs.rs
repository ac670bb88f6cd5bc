//! Builds the programs of `tests/programs`, runs them on PoCL and on Intel's driver, and compares what they print.
//!
//! | Test | Builds with | Programs |
//! |---|---|---|
//! | `nvcc/GROUP/NAME` | `clport-nvcc` | All. Those of [`UNDER_OCLGRIND`] run there too. |
//! | `nvcc-pocl/GROUP/NAME` | The same | [`SLOW_ON_POCL`], which run on PoCL only here, with `--include-ignored` |
//! | `port-gcc/GROUP/NAME`, `port-clang/GROUP/NAME` | `clport translate` and CMake | [`PORTED`]; all with `--include-ignored` |
//! | `port-cuda/GROUP/NAME` | The same with `--host cuda` and g++ | The same |
//! | `port-make/GROUP/NAME` | `clport translate` and the port's `port.mk` | The folders, with `--include-ignored` |
//! | `nvidia/GROUP/NAME` | NVIDIA's OpenCL compiler and ptxas, and runs nothing | All, with `--include-ignored` |
//!
//! A folder is built by its own Makefile or CMakeLists.txt.

mod support;

use libtest_mimic::{Arguments, Trial};
use std::process::ExitCode;
use support::cases::{Case, first_difference};
use support::{CLANG, Driver, GCC, NVCC, Project, finish};

/// Small enough for an interpreter, and free of pointers in device memory, which Oclgrind cannot follow.
const UNDER_OCLGRIND: &[&str] = &[
    "core/constant_symbols",
    "core/dynamic_shared_carving",
    "core/helper_address_spaces",
    "core/static_shared_scopes",
    "core/struct_argument_layout",
    "core/vector_type_layout",
    "host/offsets",
    "runtime/surface_read_write",
    "runtime/texobj_handles_in_memory",
    "runtime/texref_pitch_and_volume",
];

/// The groups whose kernels take PoCL long to compile.
const SLOW_ON_POCL: &[&str] = &["apps/", "libraries/", "library/", "own/", "reported/", "textures/"];

/// CLBlast takes minutes to compile their kernels, so they run only with `--include-ignored`, in one way and on one driver.
const SLOW_EVERYWHERE: &[&str] = &["libraries/blas_structures"];

const PORTED: &[&str] = &[
    "apps/hotspot",
    "apps/srad",
    "core/device_globals",
    "core/device_macros",
    "core/device_printf",
    "core/launch_syntax_forms",
    "core/legacy_runtime_api",
    "cpp/extended_lambda_host_device",
    "cpp/kernel_templates",
    "host/mixed",
    "host/offsets",
    "host/types",
    "libraries/cublas_level1",
    "libraries/cufft_real_2d",
    "libraries/thrust_raw_pointers",
    "library/half_memory",
    "library/host_side",
    "own/kernel_declarations",
    "project/c_and_cpp_callers",
    "project/cmake_library_and_app",
    "project/separate_device_linking",
    "runtime/driver_ptx_module",
    "runtime/texref_linear_fetch",
];

fn main() -> ExitCode {
    let arguments = Arguments::from_args();
    let is_full = arguments.include_ignored || arguments.ignored;
    let mut trials =
        vec![trial("the_samples_exist", the_samples_exist), trial("comparison_is_strict", comparison_is_strict)];
    trials.push(trial("nvidia/specialised", specialised_kernels_round_alike_or_are_dropped).with_ignored_flag(true));
    for case in Case::all() {
        let id = case.id();
        if SLOW_EVERYWHERE.contains(&&*id) {
            let test = move || through_nvcc(&case, &[Driver::Intel]);
            trials.push(trial(&format!("nvcc/{id}"), test).with_ignored_flag(true));
            continue;
        }
        let is_sampled = PORTED.contains(&&*id);
        let ways = [
            ("port-gcc", "opencl", Some(GCC), is_sampled),
            ("port-clang", "opencl", Some(CLANG), is_sampled),
            ("port-cuda", "cuda", Some(GCC), is_sampled),
        ];
        let ways = ways.into_iter().chain(case.is_folder.then_some(("port-make", "opencl", None, false)));
        for (way, host, compiler, is_usual) in ways.filter(|way| way.3 || is_full) {
            let case = case.clone();
            let test = move || through_a_port(&case, host, compiler);
            trials.push(trial(&format!("{way}/{id}"), test).with_ignored_flag(!is_usual));
        }
        if is_full {
            let case = case.clone();
            trials
                .push(trial(&format!("nvidia/{id}"), move || through_nvidias_compiler(&case)).with_ignored_flag(true));
        }
        let is_late = SLOW_ON_POCL.iter().any(|group| id.starts_with(group));
        if is_late && is_full {
            let case = case.clone();
            let test = move || through_nvcc(&case, &[Driver::Pocl]);
            trials.push(trial(&format!("nvcc-pocl/{id}"), test).with_ignored_flag(true));
        }
        let drivers: &[Driver] = if is_late { &[Driver::Intel] } else { &Driver::CPUS };
        trials.push(trial(&format!("nvcc/{id}"), move || through_nvcc(&case, drivers)));
    }
    // The runner shows a failed test's message, so the default hook would show it twice.
    std::panic::set_hook(Box::new(|_| {}));
    libtest_mimic::run(&arguments, trials).exit_code()
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

fn through_nvcc(case: &Case, drivers: &[Driver]) {
    let (project, mut folder) = (case.project(), "");
    if project.path("cuda/CMakeLists.txt").exists() {
        finish(project.command("cmake", "-S cuda -B .").arg(format!("-DCMAKE_CUDA_COMPILER={NVCC}"))).succeeds();
        finish(&mut project.command("cmake", "--build .")).succeeds();
    } else if case.is_folder {
        finish(project.command("make", "-C cuda").arg(format!("NVCC={NVCC}"))).succeeds();
        // The program may load other files that the build made.
        folder = "cuda";
    } else {
        project.nvcc(&format!("-O2 cuda/{}.cu -o app {}", case.name, case.flags())).succeeds();
    }
    for &driver in drivers {
        case.check(&finish(project.command_on(driver, "./app", "").current_dir(project.path(folder))));
    }
    check_under_oclgrind(case, &project, "./app");
}

fn check_under_oclgrind(case: &Case, project: &Project, program: &str) {
    if UNDER_OCLGRIND.contains(&&*case.id()) {
        let run = project.run_on(Driver::Oclgrind, program);
        case.check(run.check(run.stderr.is_empty(), "wanted no report from Oclgrind"));
    }
}

fn ported(case: &Case, host: &str) -> Project {
    let project = case.project();
    let input = if case.is_folder { "cuda".into() } else { format!("cuda/{}.cu", case.name) };
    project.clport(&format!("translate {input} -o port --host {host} -- {}", case.flags())).succeeds();
    std::fs::remove_dir_all(project.path("cuda")).unwrap();
    project
}

fn build_nvidias_compiler(project: &Project) {
    let tool = support::checkout().join("tests/nvidia/compile.c");
    finish(project.command("cc", "-Wall -Wextra -Werror -o compile").arg(tool).arg("-ldl")).succeeds();
}

fn specialised_kernels_round_alike_or_are_dropped() {
    let project = Project::with(&[]);
    build_nvidias_compiler(&project);
    let mut build = project.command(GCC, "-std=c++17 -Wall -Wextra -Werror -o specialise");
    build.arg("-I").arg(support::checkout().join("runtime/include"));
    build.arg(support::checkout().join("tests/nvidia/specialise.cpp")).arg(support::RUNTIME_LIBRARY);
    finish(build.args(["-lOpenCL", "-ldl", "-pthread"])).succeeds();
    let verdicts = finish(project.command("./specialise", "").env("LD_LIBRARY_PATH", support::installed("nvidia")));
    assert_eq!(
        verdicts.succeeds().stdout,
        "copy: not tried, alike, carries 1, packs 32\nreduce: tried, alike, carries 1, packs 32\n\
         scale: tried, differs, carries 1, packs 32\nchoose: tried, differs, carries 1, packs 32\n"
    );
    finish(&mut project.command(support::installed("cuda/bin/ptxas"), "-arch=sm_90 reduce.ptx")).succeeds();
}

/// NVIDIA's driver gets forms that no CPU driver sees, and its compiler has faults of its own.
fn through_nvidias_compiler(case: &Case) {
    let project = ported(case, "cuda");
    finish(project.command("cmake", "-S port -B build").env("CLPORT_RUNTIME_LIBRARY", support::RUNTIME_LIBRARY))
        .succeeds();
    build_nvidias_compiler(&project);
    for path in project.files("build").iter().filter(|it| it.ends_with(".cl")).map(|it| format!("build/{it}")) {
        let standard = if project.read(&path).contains("clport/generic.clh") { "-cl-std=CL2.0" } else { "" };
        let options =
            format!("-w -DCLPORT_NVIDIA=90 -DCLPORT_STACK_BYTES=1024 -DCLPORT_HANDLES_ARE_ADDRESSES {standard}");
        let mut compile = project.command("./compile", "");
        let ptx = finish(compile.args([&path, &options]).env("LD_LIBRARY_PATH", support::installed("nvidia")));
        project.write("kernels.ptx", &ptx.succeeds().stdout);
        finish(&mut project.command(support::installed("cuda/bin/ptxas"), "-O0 -arch=sm_90 kernels.ptx")).succeeds();
    }
}

/// With CMake and this compiler, or else with make.
fn through_a_port(case: &Case, host: &str, compiler: Option<&str>) {
    let (project, name) = (ported(case, host), if case.is_folder { "app" } else { &case.name });
    match compiler {
        Some(compiler) => project.build_port(compiler),
        None => _ = project.make_port("PORT_BUILD=port/build").succeeds(),
    }
    for driver in Driver::CPUS {
        case.check(&project.run_on(driver, format!("port/build/{name}")));
    }
    check_under_oclgrind(case, &project, &format!("port/build/{name}"));
}

fn the_samples_exist() {
    let ids: Vec<_> = Case::all().iter().map(Case::id).collect();
    let missing: Vec<_> = UNDER_OCLGRIND
        .iter()
        .chain(PORTED)
        .chain(SLOW_EVERYWHERE)
        .filter(|id| !ids.contains(&id.to_string()))
        .collect();
    assert!(missing.is_empty(), "tests/programs lacks {missing:?}");
}

fn comparison_is_strict() {
    let agree = |got, wanted| first_difference(got, wanted, 1e-4).is_none();
    assert!(agree("sum  1.00001 0.0 nan\n", "sum 1 -1e-13 nan\n"));
    for (got, wanted) in [("1.001", "1.0"), ("1000001", "1000000"), ("inf", "1e300"), ("a b", "a"), ("a\n", "a\n\n")] {
        assert!(!agree(got, wanted), "{got} passed for {wanted}");
    }
}
