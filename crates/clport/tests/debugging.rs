//! `CLPORT_CHECK`, `CLPORT_TRACE` and `CLPORT_PROFILE` on translated programs. `runtime/tests/watch.cpp` has the finer points.

mod support;

use support::{Driver, Finished, Project, finish};

const PROGRAM: &str = r#"#include <cstdio>
__global__ void fill(int *values, int last) { if (threadIdx.x <= last) values[threadIdx.x] = threadIdx.x; }
int main()
{
    int *values;
    cudaMalloc(&values, 100 * sizeof(int));
    fill<<<1, 128>>>(values, 99);
    fill<<<1,
           128>>>(values, 100);
    puts(cudaDeviceSynchronize() == cudaSuccess ? "fine" : "failed");
}
"#;

fn run_with(project: &Project, driver: Driver, program: &str, variable: &str, value: &str) -> Finished {
    finish(project.command_on(driver, program, "").env(variable, value))
}

#[test]
fn a_stray_write_is_blamed_on_its_launch_and_traces_agree_across_drivers() {
    let project = Project::with(&[("app.cu", PROGRAM)]);
    project.nvcc("app.cu -o app").succeeds();
    for (driver, trace) in [(Driver::Pocl, "one"), (Driver::Intel, "other")] {
        run_with(&project, driver, "./app", "CLPORT_TRACE", trace).prints("fine\n");
        run_with(&project, driver, "./app", "CLPORT_CHECK", "1")
            .says("kernel `fill`, launched at app.cu:8,")
            .says("past the end of an allocation of 400 bytes (argument1), at bytes 400 to 403")
            .prints("failed\n");
    }
    assert!(project.read("one").contains("\n2 fill argument1=400:"));
    assert_eq!(project.read("one"), project.read("other"));
}

#[test]
fn a_profile_counts_each_kernel_and_copy_and_ranks_them_by_time() {
    let source = r#"__global__ void quick(float *x) { *x = 1; }
__global__ void slow(volatile float *x) { for (int i = 0; i < 20000000; i++) *x += 1; }
int main() {
    float *x, host[100];
    cudaMalloc(&x, sizeof host);
    cudaMemset(x, 0, sizeof host);
    for (int i = 0; i < 3; i++) quick<<<1, 1>>>(x);
    slow<<<1, 1>>>(x);
    return cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
}
"#;
    let project = Project::with(&[("app.cu", source)]);
    project.nvcc("app.cu -o app").succeeds();
    for driver in Driver::CPUS {
        let run = run_with(&project, driver, "./app", "CLPORT_PROFILE", "trace.json");
        let rows = Vec::from_iter(run.succeeds().stderr.lines().map(|it| Vec::from_iter(it.split_whitespace())));
        let row = |name: &str| rows.iter().position(|it| it.last() == Some(&name)).expect(&run.stderr);
        assert_eq!([rows[row("quick")][1], rows[row("host)")][1], rows[row("(fill)")][1]], ["3", "1", "1"]);
        assert!(row("slow") < row("quick"), "{}", run.stderr);

        let trace: serde_json::Value = serde_json::from_str(&project.read("trace.json")).unwrap();
        let events = trace["traceEvents"].as_array().unwrap();
        assert_eq!((events.len(), &events[4]["name"], &events[5]["args"]["bytes"]), (6, &"slow".into(), &400.into()));
        assert!(events[4]["dur"].as_f64() > Some(1000.0));
    }
    assert_eq!(run_with(&project, Driver::Pocl, "./app", "CLPORT_PROFILE", "0").stderr, "");
    run_with(&project, Driver::Pocl, "./app", "CLPORT_PROFILE", "no/trace").succeeds().says("cannot be written");
}

#[test]
fn a_plain_port_says_which_kind_of_port_can_be_checked() {
    let project = Project::with(&[("app.cu", PROGRAM)]);
    project.clport("translate app.cu -o port").succeeds();
    project.make_port("").succeeds();
    run_with(&project, Driver::Pocl, "port/made/app", "CLPORT_CHECK", "1")
        .says("a port with the runtime")
        .prints("fine\n");
}

#[test]
fn a_port_on_the_runtime_names_its_own_file() {
    let project = Project::with(&[("app.cu", PROGRAM)]);
    project.clport("translate app.cu -o port --host cuda").succeeds();
    project.make_port("").succeeds();
    let line =
        project.read("port/app.cpp").lines().collect::<Vec<_>>().iter().rposition(|it| it.contains("configure("));
    let place = format!("app.cpp:{},", line.unwrap() + 1);
    run_with(&project, Driver::Pocl, "port/made/app", "CLPORT_CHECK", "1").says(&place).prints("failed\n");
}
