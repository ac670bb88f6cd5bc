//! A cache that is damaged, read-only, full, shared or in use by many at once, and output to a disk that is full.

mod support;

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::thread;
use support::{ANSWER, CLPORT, Driver, Finished, Project, finish};

fn project() -> Project {
    let project = Project::with(&[("app.cu", ANSWER), ("tmp/.keep", "")]);
    project.build_stand_in("bad_disk");
    project
}

/// With a cache and temporary files of the project's own.
fn clport(project: &Project, line: &str) -> Command {
    let mut command = project.command_on(Driver::Intel, CLPORT, line);
    command.env("CLPORT_CACHE_DIR", project.path("cache")).env("TMPDIR", project.path("tmp"));
    command
}

fn on_full_disk(project: &Project, folder: &str, line: &str) -> Command {
    let mut command = clport(project, line);
    command.env("LD_PRELOAD", project.path("bad_disk.so")).env("BAD_FOLDER", project.path(folder));
    command
}

fn contents(project: &Project, folder: &str) -> Vec<(String, Vec<u8>)> {
    let read = |name: String| (name.clone(), fs::read(project.path(folder).join(name)).unwrap());
    project.files(folder).into_iter().map(read).collect()
}

fn users_folder() -> String {
    format!("cache/user-{}", rustix::process::geteuid().as_raw())
}

fn answers(run: Finished) {
    run.succeeds().prints("42\n");
}

#[test]
fn damaged_entries_are_made_again() {
    let project = project();
    let use_cache = || {
        answers(finish(&mut clport(&project, "run app.cu")));
        finish(&mut clport(&project, "translate app.cu -o port")).succeeds();
        contents(&project, "port")
    };
    let port = use_cache();
    let damages: [fn(&mut Vec<u8>); 2] =
        [|bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes.rchunks_mut(9000).for_each(|it| it[it.len() / 2] ^= 1)];
    for damage in damages {
        let mut entries = contents(&project, "cache");
        assert!(entries.len() >= 3, "wanted a kernel, a header and a translation");
        for (name, bytes) in &mut entries {
            damage(bytes);
            project.write(format!("cache/{name}"), bytes);
        }
        assert!(use_cache() == port);
        let now = contents(&project, "cache");
        assert_eq!(entries.iter().find(|it| now.contains(it)).map(|it| &it.0), None);
    }
}

#[test]
fn a_cache_that_is_full_or_read_only_costs_only_time() {
    let project = project();
    answers(finish(&mut on_full_disk(&project, "cache", "run app.cu")));
    assert_eq!(project.files("cache"), [""; 0]);

    project.write("p/app.cu", ANSWER);
    project.write("p/Makefile", "app: app.cu\n\tnvcc app.cu -o app\n");
    answers(finish(on_full_disk(&project, "cache", "run app.cu").env("READ_ONLY", "1")));
    finish(on_full_disk(&project, "cache", "translate p -o port").env("READ_ONLY", "1")).succeeds();
    assert!(project.read("port/app.cl").contains("6 * 7"));
    assert_eq!(project.files("cache"), [""; 0]);
}

#[test]
fn many_processes_fill_an_empty_cache_at_once() {
    let project = project();
    let at_once = |command: &(dyn Fn(usize) -> Command + Sync), check: fn(Finished)| {
        thread::scope(|scope| (0..6).for_each(|it| _ = scope.spawn(move || check(finish(&mut command(it))))));
    };
    at_once(&|it| clport(&project, &format!("cc app.cu -o app{it}")), |run| _ = run.succeeds());
    let run = |it| {
        let mut command = project.command_on(Driver::Intel, format!("./app{it}"), "");
        command.env("CLPORT_CACHE_DIR", project.path("cache"));
        command
    };
    at_once(&run, answers);
    assert_eq!(project.files(&format!("{}/precompiled", users_folder())).len(), 1);
    assert!(!project.files("cache").iter().any(|it| it.contains("writing-")));
}

#[test]
fn the_cache_is_its_users_alone() {
    let project = project();
    let folder = project.path(users_folder());
    fs::create_dir_all(&folder).unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
    answers(finish(&mut clport(&project, "run app.cu")));
    for entry in fs::read_dir(project.path("cache")).unwrap().map(Result::unwrap) {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }

    // In a shared cache, someone else may have taken the name.
    fs::remove_dir_all(&folder).unwrap();
    fs::create_dir(project.path("theirs")).unwrap();
    symlink(project.path("theirs"), &folder).unwrap();
    finish(&mut clport(&project, "translate app.cu -o port")).succeeds();
    assert_eq!(project.files("theirs"), [""; 0]);
}

#[test]
fn a_full_disk_leaves_earlier_output_whole() {
    let project = project();
    let loops = "void f(int *a)\n{\n#pragma clport offload\n    for (int i = 0; i < 9; i++) a[i] = 6 * 7;\n}\n";
    project.write("loops.c", loops);
    project.write("out/.keep", "");
    let lines = [
        "translate app.cu -o out/port",
        "kernels app.cu -o out/app.h",
        "cc -ptx app.cu -o out/app.ptx",
        "report app.cu -o out/report.json",
        "offload loops.c -o out/loops",
    ];
    lines.iter().for_each(|line| _ = finish(&mut clport(&project, line)).succeeds());
    project.edit("out/port/app.cpp", "int main", "// Mine.\nint main");
    let before = contents(&project, "out");
    ["app.cu", "loops.c"].iter().for_each(|source| project.edit(source, "6 * 7", "6 * 8"));
    for line in lines {
        finish(&mut on_full_disk(&project, "out", line)).exits(1).says("No space left");
        assert!(contents(&project, "out") == before, "{line}");
    }
    lines.iter().for_each(|line| _ = finish(&mut clport(&project, line)).succeeds());
    assert!(project.read("out/port/app.cpp").contains("// Mine.") && project.read("out/port/app.cl").contains("6 * 8"));
    assert!(project.read("out/loops/loops_kernels.cu").contains("6 * 8"));
}
