//! Shell completions and manual pages.

mod support;

use support::{Project, finish};

#[test]
fn bash_completes_commands_options_and_values() {
    let project = Project::with(&[]);
    project.write("completions", &project.clport("completions bash").succeeds().stdout);
    project.write(
        "complete",
        r#". ./completions; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _clport clport "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#,
    );
    for (typed, offered) in [("tra", "translate"), ("translate --ke", "--keep-going"), ("translate --host o", "opencl")]
    {
        finish(&mut project.command("bash", &format!("complete clport {typed}"))).prints(&format!("{offered}\n"));
    }
}

#[test]
fn each_command_has_a_page() {
    let project = Project::with(&[]);
    project.clport("man -o man1").succeeds();
    assert!(project.read("man1/clport.1").contains(r"clport\-translate(1)"));
    assert!(project.read("man1/clport-translate.1").contains(r"\-\-keep\-going"));
}
