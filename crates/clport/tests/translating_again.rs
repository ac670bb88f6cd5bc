//! Translating into a port that is there already, as its user does it. `clport-port` tests each case of the merge.

mod support;

use std::fs;
use support::{ANSWER, CLPORT, Driver, GCC, Project, finish};

const TRANSLATE: &str = "translate app.cu -o port";

fn ported() -> Project {
    let project = Project::with(&[("app.cu", ANSWER)]);
    project.clport(TRANSLATE).succeeds();
    project
}

fn contents(project: &Project, folder: &str) -> Vec<(String, String)> {
    project.files(folder).into_iter().map(|file| (project.read(&format!("{folder}/{file}")), file)).collect()
}

#[test]
fn the_program_has_the_edit_and_the_new_source_and_then_the_resolution() {
    let project = ported();
    project.edit("port/app.cpp", "\"%d\\n\"", "\"got %d\\n\"");
    project.build_port(GCC);
    project.edit("app.cu", "6 * 7", "6 * 8");
    project.edit("app.cu", "result = 0", "result = -1");
    project.clport(TRANSLATE).succeeds().says("port/app.cpp: merged with your edits");
    project.rebuild_port();
    project.run_on(Driver::Pocl, "port/build/app").succeeds().prints("got 48\n");

    project.edit("port/app.cl", "6 * 8", "6 * 9");
    project.edit("app.cu", "6 * 8", "7 * 8");
    project.clport(TRANSLATE).exits(1).says("conflicts in 1 file").says("port/app.cl: you and the translation");
    let [mine, new, resolved] =
        ["6 * 9", "7 * 8", "7 * 9"].map(|it| format!("__kernel void answer(__global int *out) {{ out[0] = {it}; }}\n"));
    let conflict = format!("<<<<<<< your edit\n{mine}=======\n{new}>>>>>>> new translation\n");
    project.clport(TRANSLATE).exits(1).says("port/app.cl: still holds an earlier conflict");
    project.edit("port/app.cl", &conflict, &resolved);
    project.clport(TRANSLATE).succeeds();
    project.rebuild_port();
    project.run_on(Driver::Pocl, "port/build/app").succeeds().prints("got 63\n");
}

#[test]
fn a_port_that_went_through_git_with_crlf_still_merges() {
    let project = ported();
    project.edit("port/app.cpp", "? 0 : 3", "? 0 : 4");
    for line in [
        "init -q port",
        "-C port add .",
        "-C port -c user.name=U -c user.email=u@example.org -c commit.gpgsign=false commit -qm Port",
        "clone -q -c core.autocrlf=true port clone",
    ] {
        let mut git = project.command("git", line);
        finish(git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE")).succeeds();
    }
    assert!(project.read("clone/.clport").contains("\r\n"));
    project.edit("app.cu", "result = 0", "result = -1");
    for port in ["port", "clone"] {
        project.clport(&format!("translate app.cu -o {port}")).succeeds();
    }
    let merged = project.read("port/app.cpp");
    assert!(merged.contains("result = -1") && merged.contains("? 0 : 4"), "{merged}");
    assert_eq!(project.read("clone/app.cpp"), merged.replace('\n', "\r\n"));
    assert!(project.read("clone/app.cl").ends_with("\r\n"));
}

#[test]
fn edits_follow_their_files_when_the_ports_root_rises() {
    let project = Project::with(&[("src/app.cu", ANSWER), ("lib/more.c", "int more;\n")]);
    project.clport("translate src/app.cu -o src/port").succeeds();
    project.edit("src/port/app.cl", "6 * 7", "6 * 9");
    project.clport("translate src/app.cu lib/more.c -o src/port").succeeds().says("takes the place of app.cl");
    assert!(project.read("src/port/src/app.cl").contains("6 * 9") && !project.path("src/port/app.cl").exists());
}

#[test]
fn a_folder_that_cannot_be_trusted_is_left_as_it_is() {
    let project = ported();
    project.edit("app.cu", "6 * 7", "6 * 8");
    let manifest = project.read("port/.clport");
    let refuses = |line, message| {
        let before = contents(&project, ".");
        project.clport(line).exits(2).says(message);
        assert!(contents(&project, ".") == before);
    };
    project.write("port/extra.cu", ANSWER);
    refuses("translate port/extra.cu -o port", "holds the input");
    for (text, message) in [
        (manifest.replace("format 1", "format 2"), "a newer clport"),
        (manifest[..manifest.len() / 2].to_owned(), "is damaged at line"),
        (manifest.replacen("\napp.cl ", "\n=======\napp.cl ", 1), "is damaged at line"),
        (String::new(), "is damaged at line 1"),
    ] {
        project.write("port/.clport", text);
        refuses(TRANSLATE, message);
    }
    fs::remove_file(project.path("port/.clport")).unwrap();
    refuses(TRANSLATE, "clport did not write it");
}

#[test]
fn the_output_may_be_the_current_folder_or_a_link() {
    let project = ported();
    std::os::unix::fs::symlink("port", project.path("link")).unwrap();
    project.edit("app.cu", "6 * 7", "6 * 8");
    finish(project.command(CLPORT, "translate ../app.cu -o .").current_dir(project.path("port"))).succeeds();
    assert!(project.read("port/app.cl").contains("6 * 8"));
    project.edit("app.cu", "6 * 8", "6 * 9");
    for folder in ["link/", "new/../fresh/"] {
        project.clport(&format!("translate app.cu -o {folder}")).succeeds();
    }
    assert!(project.path("link").is_symlink() && contents(&project, "port") == contents(&project, "fresh"));
}

/// The stored port must never be made anew: it stands for those that users have.
#[test]
fn a_port_of_format_1_opens() {
    let stored = support::checkout().join("crates/clport/tests/stored/format-1");
    let project = Project::with(&[]);
    finish(project.command("cp", "-R").arg(stored.join(".")).arg(".")).succeeds();
    project.clport("translate app.cu main.c -o port").succeeds().says("port/main.c: merged with your edits");
    assert_eq!(project.read("port/main.c"), project.read("main.c").replace("as generated", "as edited"));
    assert!(project.read("port/app.cl").contains("6 * 8") && !project.path("port/stale.h").exists());
    project.build_port(GCC);
    project.run_on(Driver::Pocl, "port/build/main").succeeds().prints("as edited: 48\n");
}
