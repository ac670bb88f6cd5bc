//! `clport report` on a project that has some of everything: what each format says, and what the page does in a browser.

mod page;
#[path = "../support/mod.rs"]
mod support;

use clport_diagnostics::{Code, Severity};
use serde_json::{Value, json};
use support::{ANSWER, Project, finish};

const SHARED: &str = "template <class T> __global__ void sum(T *v)
{
    __shared__ T tile[64];
    tile[threadIdx.x] = v[threadIdx.x];
    __syncthreads();
    v[0] = tile[0] + tile[63];
}
";

const MIXED: &str = "#include \"../inc/sum.cuh\"
__device__ void square(long long *out)
{
    /* é */ __int128 wide = out[0];
}
__global__ void calls(long long *out) { square(out); }
__global__ void follows(int **rows)
{
    rows[0][0] = 1;
}
void run() { sum<<<1, 64>>>((float *)0); }
";

const INPUTS: &str = "app.cu 'src/mixed é.cu' src/sums.cu src/broken.cu";

fn project() -> Project {
    let sums =
        "#include \"../inc/sum.cuh\"\nvoid sums() { sum<<<1, 64>>>((float *)0); sum<<<1, 64>>>((double *)0); }\n";
    // Clang's notes on this name a system header, and its message the place of the lambda.
    let broken = "#include <vector>\nvoid f(std::vector<int> v) { v.push_back([] {}); }\nint n = [] {};\n";
    Project::with(&[
        ("app.cu", ANSWER),
        ("inc/sum.cuh", SHARED),
        ("src/mixed é.cu", MIXED),
        ("src/sums.cu", sums),
        ("src/broken.cu", broken),
    ])
}

fn parsed(project: &Project, line: &str, status: i32) -> Value {
    serde_json::from_str(&project.clport(&format!("report {line}")).exits(status).stdout).unwrap()
}

/// The item of a list whose field has this value.
#[track_caller]
fn with<'a>(list: &'a Value, field: &str, value: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|it| it[field] == value);
    found.unwrap_or_else(|| panic!("no {value} in {list:#}"))
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|it| &it[field]).collect()
}

#[test]
fn json_tells_of_each_file_and_kernel() {
    let report = parsed(&project(), &format!("{INPUTS} --format json"), 1);
    let files = &report["files"];
    assert_eq!(report["version"], 1);
    assert_eq!(each(files, "path"), ["app.cu", "inc/sum.cuh", "src/broken.cu", "src/mixed é.cu", "src/sums.cu"]);
    assert_eq!(each(files, "status"), ["translated", "translated", "failed", "partial", "translated"]);
    assert_eq!(report["summary"]["kernels"], json!({ "translated": 4, "total": 5 }));

    // Two sources instantiate sum<float>, and it is told once.
    let header = with(files, "path", "inc/sum.cuh");
    assert_eq!(each(&header["kernels"], "name"), ["sum<double>", "sum<float>"]);
    assert_eq!(each(&header["kernels"][0]["needs"], "feature"), ["fp64", "local_memory"]);
    assert_eq!(each(&header["kernels"][1]["needs"], "bytes"), [256]);
    assert_eq!(with(&report["summary"]["needs"], "feature", "local_memory")["bytes"], 512);

    let kernels = &with(files, "path", "src/mixed é.cu")["kernels"];
    assert_eq!(each(&with(kernels, "name", "follows")["needs"], "feature"), ["stored_pointers"]);
    let calls = with(kernels, "name", "calls");
    assert_eq!((&calls["translated"], &calls["line"]), (&json!(false), &json!(6)));
    let cause = &report["diagnostics"][calls["diagnostics"][0].as_u64().unwrap() as usize];
    assert_eq!(["code", "file", "line"].map(|it| &cause[it]), [&json!("C0201"), &json!("src/mixed é.cu"), &json!(4)]);
    let marked: String =
        MIXED.lines().nth(3).unwrap().chars().skip(cause["column"].as_u64().unwrap() as usize - 1).collect();
    assert!(["__int128", "wide", "out[0]"].iter().any(|it| marked.starts_with(it)), "{marked}");
    assert!(cause["message"].as_str().unwrap().contains("128") && cause["help"].as_str().unwrap().contains("write"));
}

#[test]
fn text_gives_cause_and_way_out_and_nothing_is_written() {
    let project = project();
    let before = project.files("");
    let run = project.clport(&format!("report {INPUTS}"));
    for text in [
        "app.cu: translates\n  kernel answer, line 2: translates\n",
        "kernel sum<float>, line 1: translates; needs 256 bytes of local memory\n",
        "kernel calls, line 6: does not translate; C0201 at src/mixed é.cu:4",
        "error[C0101]: ",
        "see `clport explain C0201`",
        "3 of 5 files and 4 of 5 kernels translate",
    ] {
        run.exits(1).check(run.stdout.contains(text), text);
    }
    assert_eq!(project.files(""), before);
}

#[test]
fn warnings_are_told_and_do_not_fail() {
    let mut warnings = Code::ALL.iter().map(|it| it.entry()).filter(|it| it.severity == Severity::Warning);
    let (code, source) = warnings.find_map(|it| Some((it.id, it.example?))).unwrap();
    let report = parsed(&Project::with(&[("app.cu", source)]), "app.cu --format json", 0);
    assert_eq!(with(&report["diagnostics"], "code", code)["severity"], "warning");
    assert_eq!(report["files"][0]["kernels"][0]["diagnostics"], json!([0]));
}

#[test]
fn an_error_in_a_header_is_told_once_and_holds_up_each_source() {
    let source = |name| format!("#include \"bad.cuh\"\n__global__ void {name}(int *v) {{ *v = f(); }}\n");
    let header = "inline __device__ int f() { return missing; }\n";
    let project = Project::with(&[("a.cu", &source("a")), ("b.cu", &source("b")), ("bad.cuh", header)]);
    let run = project.clport("report a.cu b.cu");
    run.exits(1).check(run.stdout.matches("error[C0101]").count() == 1, "wanted one error");
    run.check(run.stdout.matches(".cu: does not translate; see bad.cuh").count() == 2, "wanted both held up");
}

#[test]
fn a_file_that_stops_the_parser_hides_no_other() {
    let project = Project::with(&[("app.cu", ANSWER), ("absent.cu", "#include \"absent.h\"\n")]);
    project.write("deep.cu", format!("__global__ void k(int *v) {{ *v = {}1; }}\n", "-+".repeat(200_000)));
    let report = parsed(&project, "absent.cu app.cu deep.cu --format json", 1);
    assert_eq!(each(&report["files"], "status"), ["failed", "translated", "failed"]);
}

#[test]
fn linked_kernels_are_told_under_their_own_files() {
    let caller = "__device__ double half_of(double);\n__global__ void k(double *v) { *v = half_of(*v); }\n";
    let callee = "__device__ double half_of(double x) { return x / 2; }\n";
    let project = Project::with(&[("a.cu", caller), ("b.cu", callee)]);
    let report = parsed(&project, "a.cu b.cu --format json -- -rdc=true", 0);
    assert_eq!(each(&with(&report["files"], "path", "a.cu")["kernels"], "name"), ["k"]);
    assert_eq!(each(&report["summary"]["needs"], "feature"), ["fp64"]);
}

#[test]
fn a_project_with_a_makefile_is_told_under_its_own_paths() {
    let makefile = "app: mixed.o io.o\n\tnvcc $^ -o $@\nmixed.o: src/mixed.cu\n\tnvcc -c $< -o $@\n";
    let project = Project::with(&[("Makefile", makefile), ("src/mixed.cu", MIXED), ("inc/sum.cuh", SHARED)]);
    project.write("io.c", "int main(void) { return 0; }\n");
    let before = project.files("");
    let report = parsed(&project, ". --format json", 1);
    assert_eq!(each(&report["files"], "path"), ["inc/sum.cuh", "io.c", "src/mixed.cu"]);
    assert_eq!(each(&report["files"], "status"), ["translated", "copied", "partial"]);
    assert_eq!(each(&report["diagnostics"], "file"), ["src/mixed.cu"]);
    assert_eq!(project.files(""), before);
}

#[test]
fn a_plain_source_with_a_missing_header_fails_as_it_would_in_a_translation() {
    let project = Project::with(&[("app.cu", ANSWER), ("a.c", "#include <absent.h>\n"), ("b.c", "")]);
    let report = parsed(&project, "app.cu a.c b.c --format json", 1);
    assert_eq!(each(&report["files"], "status"), ["failed", "translated", "copied"]);
    let message = report["diagnostics"][0]["message"].as_str().unwrap();
    assert!(message.contains("absent.h") && !message.contains('/'), "{message}");
}

#[test]
fn a_report_is_the_same_wherever_it_is_made() {
    let [one, other] = [project(), project()];
    let home = one.path("").display().to_string();
    for format in ["txt", "json", "sarif", "html"] {
        one.clport(&format!("report {INPUTS} -o report.{format}")).exits(1).prints("");
        // From another folder, and in another order.
        let inputs = ["src/broken.cu", "src/sums.cu", "src/mixed é.cu", "app.cu"].map(|it| other.path(it));
        finish(one.command(support::CLPORT, &format!("report -o other.{format}")).args(inputs)).exits(1);
        let text = one.read(&format!("report.{format}"));
        assert!(text == one.read(&format!("other.{format}")), "the {format} differs");
        for path in [home.trim_end_matches('/'), support::checkout().to_str().unwrap(), "/usr/"] {
            assert!(!text.contains(path), "the {format} holds {path}");
        }
    }
    assert!(one.read("report.txt").contains("(lambda at src/broken.cu:2:"));
}

#[test]
fn sarif_is_valid_and_places_its_results() {
    let schema = support::installed("sarif-2.1.0.json");
    assert!(schema.is_file(), "run `scripts/setup test`");
    let project = project();
    project.clport("report app.cu -o clean.sarif").succeeds();
    project.clport(&format!("report {INPUTS} -o report.sarif")).exits(1);
    let validate = |file| finish(project.command("/usr/bin/python3", &format!("-m jsonschema -i {file}")).arg(&schema));
    validate("clean.sarif").succeeds();
    validate("report.sarif").succeeds();
    project.write("wrong.sarif", project.read("report.sarif").replace("startLine", "line"));
    validate("wrong.sarif").exits(1);

    let log: Value = serde_json::from_str(&project.read("report.sarif")).unwrap();
    let result = with(&log["runs"][0]["results"], "ruleId", "C0201");
    assert_eq!(
        log["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "C0201"
    );
    let location = &result["locations"][0];
    assert_eq!(location["physicalLocation"]["artifactLocation"]["uri"], "src/mixed%20%C3%A9.cu");
    assert_eq!(location["physicalLocation"]["region"]["startLine"], 4);
    assert_eq!(each(&location["logicalLocations"], "name"), ["calls"]);
}

#[test]
fn a_wrong_output_harms_nothing() {
    let project = Project::with(&[("app.cu", &format!("#include \"n.inc\"\n{ANSWER}")), ("n.inc", "// mine\n")]);
    for (output, message) in [("app.cu", "own file"), ("n.inc", "own file"), (".", "cannot write"), ("no/r", "exists")]
    {
        project.clport(&format!("report app.cu -o {output}")).exits(2).says(message);
    }
    assert!(project.read("app.cu").ends_with(ANSWER) && project.read("n.inc") == "// mine\n");
}
