//! Marked loops: the programs in `tests/offload` and the examples, what is copied, and the folder that is written.

mod support;

use std::collections::BTreeSet;
use support::cases::first_difference;
use support::{CLPORT, Driver, Finished, Project, checkout, finish};

fn project() -> Project {
    let project = Project::with(&[]);
    ["tests/offload", "examples/offload"].iter().for_each(|it| project.copy(&checkout().join(it), ""));
    project
}

fn logged(project: &Project, driver: Driver, program: &str, line: &str) -> Finished {
    finish(project.command_on(driver, program, line).env("CLPORT_OFFLOAD", "log"))
}

fn make(project: &Project, line: &str) -> Finished {
    finish(project.command_on(Driver::Pocl, "make", &format!("-s -C out {line}")).arg(format!("CLPORT={CLPORT}")))
}

fn programs_agree(ending: &str) {
    let project = project();
    for name in project.files("").iter().filter(|it| it.ends_with(ending)) {
        let (source, expected) = (project.read(name), name.replace(ending, ".expected"));
        if source.contains("// expect: refusal") {
            project.clport(&format!("offload {name} -o refused")).exits(1).says(&format!("{name}:"));
        }
        for driver in Driver::CPUS.into_iter().filter(|_| project.path(&expected).exists()) {
            let run = logged(&project, driver, CLPORT, &format!("run {name}"));
            run.succeeds().check(
                first_difference(&run.stdout, &project.read(&expected), 0.0).is_none(),
                "wanted the expected output",
            );
            let places = BTreeSet::from_iter(run.stderr.lines().filter(|it| it.ends_with("runs on the device")));
            run.check(
                places.len() == source.matches("clport offload").count(),
                "wanted each mark to run on the device",
            );
            let is_excused = |line: &str| {
                line.ends_with("it throws") || name == "same_array_in_and_out.c" || name == "ArrayAdd.java"
            };
            run.check(
                run.stderr.lines().filter(|it| it.contains("on the host")).all(is_excused),
                "wanted no run on the host",
            );
        }
    }
    assert!(!project.path("refused").exists());
}

#[test]
fn c_programs_print_what_they_do_on_the_host() {
    programs_agree(".c");
}

#[test]
fn java_programs_print_what_they_do_on_the_host() {
    programs_agree(".java");
}

#[test]
fn no_access_leaves_what_was_copied() {
    let project = project();
    project.clport("offload corners.c -o out").succeeds();
    make(&project, "'CFLAGS=-O2 -std=c99'").succeeds();
    let run = project.run_on(Driver::Oclgrind, "out/corners");
    run.succeeds().prints(&project.read("corners.expected")).check(run.stderr.is_empty(), "wanted no complaint");
}

#[test]
fn data_stays_on_the_device_throughout_a_time_loop() {
    let project = project();
    finish(&mut project.command("gcc", "-w plate.c -o plain")).succeeds();
    let run = logged(&project, Driver::Intel, CLPORT, "run plate.c");
    run.succeeds().prints(&project.run_on(Driver::Intel, "./plain").stdout);
    assert_eq!([" to the device for", " back to the host"].map(|it| run.stderr.matches(it).count()), [2, 2]);
}

#[test]
fn hand_written_kernels_copy_an_image_once_each_way() {
    let project = project();
    let sequential = finish(&mut project.command("java", "Sobel.java"));
    for driver in Driver::CPUS {
        let run = logged(&project, driver, CLPORT, "run Sobel.java");
        run.succeeds().prints(&sequential.stdout);
        let copies = Vec::from_iter(run.stderr.lines().filter(|it| it.contains(" bytes ")));
        assert_eq!(copies, ["clport: 307200 bytes to the device for image", "clport: 307200 bytes back to the host"]);
    }
    project.clport("offload Sobel.java -o out").succeeds();
    make(&project, "run").succeeds().prints(&sequential.stdout);
}

const SCALE: &str = r#"#include <stdio.h>
int main(void)
{
    float values[100], by = 3;
    int n = 100;
    for (int i = 0; i < n; i++) values[i] = i;
    for (int i = 0; i < n; i++)
        values[i] *= by;
    printf("%g\n", values[14]);
}
"#;

#[test]
fn a_skeleton_becomes_a_kernel_in_either_language() {
    for file in ["k.cu", "k.cl"] {
        let project = Project::with(&[("app.c", SCALE)]);
        let with = format!(
            "--lines 7-8 --with 'source({file}) inout(values) kernel(scale(values, by, n - 1), grid(4), block(25))'"
        );
        project.clport(&format!("run app.c {with}")).exits(1).says("--skeleton");
        project.clport(&format!("offload app.c {with} --skeleton")).succeeds();
        project.clport(&format!("run app.c {with}")).exits(1).says("write the kernel scale");
        project.edit(file, "#error \"write the kernel scale\"", "    values[i] = values[i] * by + argument3;");
        project.clport(&format!("offload app.c {with} --skeleton")).exits(1);
        project.clport(&format!("run app.c {with}")).succeeds().prints("141\n");
    }
}

#[test]
fn lines_and_a_configuration_mark_without_an_edit() {
    let project = Project::with(&[("src/app.c", SCALE)]);
    project.clport("offload src/app.c -o out").exits(1).says("nothing is marked");
    let run = logged(&project, Driver::Pocl, CLPORT, "run src/app.c --lines 6-8");
    run.succeeds().prints("42\n").says("app.c:6 runs on the device").says("app.c:7 runs on the device");
    run.check(!run.stderr.contains("to the device for"), "wanted no copy of what is overwritten or resident");

    let block = "[[offload]]\nfile = \"src/app.c\"\nlines = \"7-8\"\nname = \"scale\"\nblock = [\"n / 4\"]\ndevice = 0\nfuse = true\n";
    project.write("clport.toml", format!("version = 1\n{block}"));
    project
        .clport("offload src/app.c -o out")
        .succeeds()
        .says("app.c:7: Parallel over `i`. Reads `values`. Writes `values`.");
    assert!(project.read("out/app_fused_kernels.cl").contains("__kernel void scale("));
    make(&project, "").succeeds();
    project.run_on(Driver::Pocl, "out/app").succeeds().prints("42\n");

    project.edit("clport.toml", "block =", "blcok =");
    project.clport("run src/app.c").exits(1).says("clport.toml:6").says("did you mean `block`");
    project.write("clport.toml", format!("version = 2\n{block}"));
    project.clport("run src/app.c").exits(1).says("reads version 1");
}

#[test]
fn edits_in_the_folder_are_built_and_never_lost() {
    let project = Project::with(&[("app.c", SCALE), ("other/mine.txt", "")]);
    project.clport("offload app.c --lines 7 -o other").exits(2).says("new or empty folder");
    project.clport("offload app.c --lines 7 -o out").succeeds();
    project.edit("out/app_kernels.cu", "*= by", "+= by");
    make(&project, "-W app_kernels.cu").succeeds();
    project.run_on(Driver::Pocl, "out/app").succeeds().prints("17\n");
    project.clport("offload app.c --lines 7 -o out").succeeds();
    project.clport("offload app.c --lines 6 -o out").exits(1).says("app_kernels.cu has been edited");
    assert!(project.read("out/app_kernels.cu").contains("+= by"));
}

#[test]
fn the_host_takes_over_where_the_device_cannot() {
    let source = "#include <stdio.h>\nvoid rows(int *v, int n, int pitch) {\n#pragma clport offload\n\
                  for (int y = 0; y < n; y++) for (int x = 0; x < n; x++) v[y * pitch + x] += y;\n}\n\
                  int main(void) { static int v[999]; rows(v, 9, 20); rows(v, 9, 5); printf(\"%d\\n\", v[26]); }\n";
    let project = Project::with(&[("app.c", source)]);
    project.clport("offload app.c -o out").succeeds();
    make(&project, "").succeeds();
    let run = |settings: &str| finish(&mut project.command_on(Driver::Pocl, "env", &format!("{settings} out/app")));
    run("").succeeds().prints("10\n").says("app.c:4 runs on the host: the rows of `v` overlap");
    run("CLPORT_OFFLOAD=require").exits(1).prints("");
    run("OCL_ICD_VENDORS=/nonexistent")
        .succeeds()
        .prints("10\n")
        .says("runs on the host: the opencl back end has no device");
    make(&project, "BACKEND=cuda -W app.c").succeeds();
    project.write("libcuda.so.1", "no library");
    run("LD_LIBRARY_PATH=.").succeeds().prints("10\n").says("needs NVIDIA's driver");
}

#[test]
fn a_row_that_is_written_twice_stays_on_the_host() {
    let source = "#include <stdio.h>\nint main(void) { int row[1] = {0}, *all[] = {row, row};\n#pragma clport offload\n\
                  for (int i = 0; i < 2; i++) all[i][0] += i + 1;\nprintf(\"%d\\n\", row[0]); }\n";
    Project::with(&[("app.c", source)]).clport("run app.c").succeeds().prints("3\n").says("`all` overlaps `all`");
}

#[test]
fn files_are_read_as_people_save_them() {
    let c = SCALE.replace(
        "    for (int i = 0; i < n; i++)\n",
        "  #  pragma clport offload \\\n block(8) /* größe */\n    for (int i = 0; i < n; i++)\n",
    );
    let java = "package a.b;\n/* größe */ public class App { public static void main(String[] a) { int[] v = new int[50];\n\
                // clport offload\nfor (int i = 0; i < 50; i++) v[i] = i;\nSystem.out.println(v[42]); } }\n";
    let project = Project::with(&[
        ("my app.c", &format!("\u{feff}{}", c.replace('\n', "\r\n"))),
        ("a/b/App.java", &java.replace('\n', "\r\n")),
    ]);
    project.clport("offload 'my app.c' -o out").succeeds();
    make(&project, "").succeeds();
    logged(&project, Driver::Pocl, "out/my app", "").prints("42\n").says("my app.c:9 runs on the device");
    logged(&project, Driver::Pocl, CLPORT, "run a/b/App.java").prints("42\n").says("App.java:4 runs on the device");
}
