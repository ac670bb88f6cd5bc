//! Translating into a port that is there already.

mod support;

use support::{ANSWER, Project};

#[test]
fn translating_again_updates_a_port_until_it_is_edited() {
    let project = Project::with(&[("app.cu", ANSWER)]);
    project.clport("translate app.cu -o port").succeeds();
    project.write("port/build/notes", "mine");
    project.edit("app.cu", "6 * 7", "6 * 8");
    project.clport("translate app.cu -o port").succeeds();
    assert_eq!(project.read("port/build/notes"), "mine");

    project.edit("port/app.cl", "6 * 8", "6 * 9");
    project.clport("translate app.cu -o port").exits(2).says("edits").says("app.cl");
    assert!(project.read("port/app.cl").contains("6 * 9"));
}
