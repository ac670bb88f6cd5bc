//! `clport bench`. Without a GPU, the other side is a shell command or clport itself.

mod support;

use support::{ANSWER, Driver, NVCC, Project, checkout, finish};

#[test]
fn pairs_give_ratios_their_mean_and_a_chart() {
    let project = Project::with(&[]);
    let pair = |name: &str, ours: u32, theirs: u32| {
        format!("--pair '{name}' 'echo 1.00001; echo time_ms {ours} >&2' 'echo 1.0; echo time_ms {theirs} >&2'")
    };
    let run = project.clport(&format!(
        "bench {} {} --pair silent true true --chart c.svg",
        pair("a<b", 8, 2),
        pair("c", 1, 16)
    ));
    for wanted in
        ["| a<b | 8.00 / 2.00 | 4.00 |", "| silent | | |", "| Geometric mean | | 0.50 |", "| Worst | | 4.00 |"]
    {
        run.succeeds().check(run.stdout.contains(wanted), wanted);
    }
    let chart = project.read("c.svg");
    assert!(chart.contains(">a&lt;b<") && chart.contains(">0.06<") && chart.contains(">silent<"), "{chart}");
}

#[test]
fn only_the_first_run_has_an_empty_cache() {
    let project = Project::with(&[]);
    let ours = "mkdir $CLPORT_CACHE_DIR 2>/dev/null && echo cold >>log || echo warm >>log";
    project.clport(&format!("bench --runs 2 --pair a '{ours}' true")).succeeds();
    assert_eq!(project.read("log"), "cold\nwarm\nwarm\n");
}

#[test]
fn a_pair_that_differs_or_fails_is_named_and_not_counted() {
    let run = Project::with(&[])
        .clport("bench --pair wrong 'echo 1' 'echo 2' --pair dead 'exit 3' true --pair fine true true");
    run.exits(1).says("wrong: the results differ: line 1").says("dead: `exit 3` ended with");
    run.check(run.stdout.contains("| fine |") && !run.stdout.contains("wrong"), "wanted only the pair that works");
}

#[test]
fn a_source_is_built_by_both_compilers_with_its_own_flags() {
    let source = format!("// nvcc: -DWANTED\n#ifndef WANTED\n#error\n#endif\n{ANSWER}");
    let project = Project::with(&[("answer.cu", &source)]);
    let run = project.clport(&format!("bench answer.cu --runs 1 --nvcc {NVCC}"));
    run.succeeds().check(run.stdout.contains("Build, ms") && run.stdout.contains("| answer |"), "wanted its times");
    project.clport("bench missing.cu").exits(2).says("missing.cu");
}

#[test]
fn the_test_of_driver_limits_runs() {
    let source = std::fs::read_to_string(checkout().join("tests/nvidia/driver_limits.cu")).unwrap();
    let project = Project::with(&[("limits.cu", &source)]);
    project.nvcc("limits.cu -lOpenCL -o limits").succeeds();
    let run = finish(&mut project.command_on(Driver::Intel, "./limits", "1"));
    for timed in ["launch", "wait", "buffers", "powers", "tangents", "columns"] {
        run.succeeds().check(run.stdout.contains(&format!("\n{timed} ")), timed);
    }
}
