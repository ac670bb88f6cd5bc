//! Kills translations at random moments, and looks at the port that each leaves.
//!
//! Most kills wait for a sign that the writing has reached some step, since it takes a small part of the whole time.

mod support;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};
use support::{ANSWER, CLPORT, Project};

const HEADERS: usize = 60;
/// How many kills must fall after the port has begun to change.
const WANTED: usize = 8;
const MOST_ROUNDS: usize = 300;

type Contents = BTreeMap<String, String>;

struct Trial {
    project: Project,
    /// Whether clport runs in the port's folder, which it then cannot exchange.
    is_inside: bool,
}

impl Trial {
    /// Each version changes the kernel and every header, drops one header and adds another.
    fn write_sources(&self, version: usize) {
        let numbers = (0..HEADERS).filter(|number| *number != version % 2);
        let includes = numbers.map(|number| {
            self.project.write(format!("h/{number}.h"), format!("// plain\n\nenum {{ v{number} = {version} }};\n"));
            format!("#include \"h/{number}.h\"\n")
        });
        self.project.write("plain.c", includes.collect::<String>());
        self.project.write("app.cu", ANSWER.replace("6 * 7", &format!("6 * {version}")));
    }

    fn command(&self) -> Command {
        let mut command = Command::new(CLPORT);
        let [folder, line] = match self.is_inside {
            true => ["port", "translate ../app.cu ../plain.c -o ."],
            false => ["", "translate app.cu plain.c -o port"],
        };
        command.args(line.split(' ')).current_dir(self.project.path(folder)).stderr(Stdio::null());
        command.env("CLPORT_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("TMPDIR", self.project.path("tmp"));
        command
    }

    fn work_folder(&self) -> PathBuf {
        self.project.path(if self.is_inside { "port/.clport-work" } else { ".port.clport-work" })
    }

    fn contents(&self) -> Contents {
        let files = self.project.files("port").into_iter().filter(|file| !file.starts_with(".clport-work/"));
        files.map(|file| (file.clone(), self.project.read(&format!("port/{file}")))).collect()
    }

    fn restore(&self, contents: &Contents) {
        fs::remove_dir_all(self.project.path("port")).unwrap();
        contents.iter().for_each(|(file, text)| self.project.write(format!("port/{file}"), text));
    }

    /// Gives how long it took.
    fn translate(&self) -> Duration {
        let start = Instant::now();
        assert!(self.command().status().unwrap().success());
        assert!(!self.project.path(".port.clport-work").exists() && !self.project.path("port/.clport-work").exists());
        start.elapsed()
    }

    /// Kills a translation at a random moment within `span` after `sign` appears.
    fn kill_after(&self, sign: &Path, span: Duration) {
        let mut child = self.command().spawn().unwrap();
        while !sign.exists() && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(50));
        }
        thread::sleep(span.mul_f64(fastrand::f64()));
        child.kill().unwrap();
        child.wait().unwrap();
    }
}

fn kill_often(is_inside: bool) {
    let trial = Trial { project: Project::with(&[("tmp/empty", "")]), is_inside };
    let project = &trial.project;
    fs::create_dir(project.path("port")).unwrap();
    trial.write_sources(0);
    trial.translate();
    let edited = (2..HEADERS).step_by(3).map(|number| format!("h/{number}.h")).collect::<Vec<_>>();
    edited.iter().for_each(|file| project.edit(&format!("port/{file}"), "plain", "edited"));
    project.edit("port/app.cpp", "? 0 : 3", "? 0 : 4");
    project.write("port/build/notes", "mine");
    let old = trial.contents();
    trial.write_sources(1);
    let whole_time = trial.translate();
    let new = trial.contents();
    assert!(edited.iter().all(|file| new[file].contains("edited") && new[file].contains("= 1")));
    assert!(new["app.cpp"].contains("? 0 : 4") && new["app.cl"].contains("6 * 1") && new["build/notes"] == "mine");

    let (work, mut halfway) = (trial.work_folder(), 0);
    for round in 0.. {
        assert!(round < MOST_ROUNDS, "only {halfway} kills fell while the port was changing");
        trial.restore(&old);
        match round % 5 {
            0 => trial.kill_after(&project.path("port"), whole_time),
            1 => trial.kill_after(&work.join("new"), Duration::from_millis(10)),
            2 => trial.kill_after(&work.join("journal"), Duration::from_millis(3)),
            _ => trial.kill_after(&work.join("old"), Duration::from_millis(2)),
        }
        let (found, has_journal) = (trial.contents(), work.join("journal").exists());
        halfway += usize::from(has_journal);
        if is_inside && has_journal {
            // Each file is whole, and even a run that cannot translate finishes the port, keeping an edit in between.
            assert!(found.iter().all(|(file, text)| [&old, &new].iter().any(|it| it.get(file) == Some(text))));
            project.edit("port/h/30.h", "plain", "later");
            project.write("app.cu", "no CUDA");
            assert_eq!(trial.command().status().unwrap().code(), Some(1));
            project.edit("port/h/30.h", "later", "plain");
            assert!(trial.contents() == new, "the next run did not finish the port");
            trial.write_sources(1);
        } else {
            assert!(found == old || found == new, "the port is neither the old one nor the new");
        }
        trial.translate();
        assert!(trial.contents() == new, "the port is wrong after the next run");
        if halfway >= WANTED {
            break;
        }
    }
}

#[test]
fn a_killed_translation_leaves_the_old_port_or_the_new_with_all_edits() {
    kill_often(false);
}

#[test]
fn where_the_folder_cannot_be_exchanged_the_next_run_finishes_it() {
    kill_often(true);
}

#[test]
fn a_killed_first_translation_leaves_no_port_or_a_whole_one() {
    let trial = Trial { project: Project::with(&[("tmp/empty", "")]), is_inside: false };
    let port = trial.project.path("port");
    trial.write_sources(0);
    trial.translate();
    let whole = trial.contents();
    for _ in 0..4 {
        fs::remove_dir_all(&port).unwrap();
        trial.kill_after(&trial.work_folder().join("new"), Duration::from_millis(8));
        assert!(!port.exists() || trial.contents() == whole);
        trial.translate();
        assert!(trial.contents() == whole);
    }
}
