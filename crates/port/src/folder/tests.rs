//! Every case of translating again, on small made-up ports, and for both ways of putting files in place.

use super::*;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use tempfile::TempDir;
use walkdir::WalkDir;

fn tree(files: &[(&str, &str)]) -> Tree {
    files.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}

struct Scratch {
    above: TempDir,
    port: PathBuf,
    in_place: bool,
}

/// Runs a test once for each way, on a port of these files and of `same`, which never changes.
fn each_way(files: &[(&str, &str)], test: impl Fn(&Scratch)) {
    for in_place in [false, true] {
        let above = tempfile::tempdir().unwrap();
        let scratch = Scratch { port: above.path().join("port"), above, in_place };
        assert_eq!(scratch.translate(files).unwrap(), "");
        test(&scratch);
        assert!(!Work::place_beside(&scratch.port).exists() && !scratch.port.join(work::NAME).exists());
    }
}

impl Scratch {
    fn open(&self) -> Result<Destination<'_>, Error> {
        let mut destination = Destination::open(&self.port, self.port.clone())?;
        if self.in_place && destination.inside.is_none() {
            destination.work_inside()?;
        }
        Ok(destination)
    }

    /// Gives the message about conflicts, if any.
    fn translate(&self, files: &[(&str, &str)]) -> Result<String, Error> {
        let mut destination = self.open()?;
        destination.update(&tree(&[files, &[("same", "same")]].concat()))?;
        Ok(destination.written.without_conflicts().err().map(|it| it.to_string()).unwrap_or_default())
    }

    /// As an editor does, by a rename.
    fn save(&self, path: &str, text: &str) {
        let (draft, path) = (self.above.path().join("draft"), self.port.join(path));
        fs::write(&draft, text).unwrap();
        // A save fails, and says so, if its folder goes while it is under way.
        let save = || fs::create_dir_all(folder_of(&path)).and_then(|()| fs::rename(&draft, &path));
        save().or_else(|_| save()).or_else(|_| save()).unwrap();
    }

    fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.port.join(path)).ok()
    }

    fn names(&self) -> Vec<String> {
        let entries = WalkDir::new(&self.port).min_depth(1).sort_by_file_name().into_iter().map(Result::unwrap);
        entries.map(|it| it.path().strip_prefix(&self.port).unwrap().to_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn each_change_of_the_user_meets_each_change_of_the_translation() {
    let (base, mine, new) = (Some("a\n-\nb\n"), Some("MINE\n-\nb\n"), Some("a\n-\nNEW\n"));
    let marked = |mine, new| format!("<<<<<<< your edit\n{mine}\n=======\n{new}\n>>>>>>> new translation\n");
    let (both_changed, both_added) = (marked("MINE", "NEW") + "-\nb\n", marked("x", "y"));
    // Last time, the user's, this time, the result, and the conflict.
    let cases = [
        (base, base, new, new, ""),
        (base, base, None, None, ""),
        (base, Some("a\r\n-\r\nb\r\n"), None, None, ""),
        (base, Some("a\r\n-\r\nb\r\n"), new, Some("a\r\n-\r\nNEW\r\n"), ""),
        (base, mine, base, mine, ""),
        (base, mine, mine, mine, ""),
        (base, mine, new, Some("MINE\n-\nNEW\n"), ""),
        (base, mine, Some("NEW\n-\nb\n"), Some(&*both_changed), "changed the same lines"),
        (base, mine, None, mine, "no longer has it"),
        (base, None, base, None, ""),
        (base, None, new, new, "you deleted it"),
        (base, None, None, None, ""),
        (None, None, new, new, ""),
        (None, mine, None, mine, ""),
        (None, new, new, new, ""),
        (None, Some("x\n"), Some("y\n"), Some(&*both_added), "both added"),
    ];
    let files = |text: Option<&'static str>| Vec::from_iter(text.map(|text| ("sub/f", text)));
    for case @ (before, users, after, result, conflict) in cases {
        each_way(&files(before), |port| {
            let _ = fs::remove_file(port.port.join("sub/f"));
            users.into_iter().for_each(|text| port.save("sub/f", text));
            let said = port.translate(&files(after)).unwrap();
            assert!(said.contains(conflict) && said.is_empty() == conflict.is_empty(), "{case:?}: {said}");
            assert_eq!(port.read("sub/f").as_deref(), result, "{case:?}");

            let said = port.translate(&files(after)).unwrap();
            assert_eq!(said.contains("earlier conflict"), result.is_some_and(|it| it.contains("<<<")), "{case:?}");
            assert_eq!(port.read("sub/f").as_deref(), result, "{case:?} again");
        });
    }
}

#[test]
fn conflicts_never_nest_and_a_resolution_lasts() {
    each_way(&[("f", "1\n-\nx\n"), ("g", "1")], |port| {
        port.save("f", "mine\n-\nx\n");
        assert_ne!(port.translate(&[("f", "2\n-\nx\n"), ("g", "2")]).unwrap(), "");
        let third = [("f", "2\n-\ny\n"), ("g", "3")];
        assert!(port.translate(&third).unwrap_err().to_string().contains("nothing was written"));
        assert_eq!(port.read("g").unwrap(), "2");
        port.save("f", "mine 2\n-\nx\n");
        assert_eq!(port.translate(&third).unwrap(), "");
        assert_eq!(port.read("f").unwrap(), "mine 2\n-\ny\n");
    });
}

#[test]
fn edits_follow_a_file_that_moves_unless_there_is_doubt() {
    let (old, changed) = ("a\nb\nc\nd\n", "a\nb\nc\nD\n");
    for (new, successor) in [
        (&[("src/k.cl", changed), ("src/other.cl", old)][..], Some(("src/k.cl", "MINE\nb\nc\nD\n"))),
        (&[("renamed.cl", old)], Some(("renamed.cl", "MINE\nb\nc\nd\n"))),
        (&[("x/k.cl", old), ("y/k.cl", old)], None),
        (&[("src/k.cl", "quite\nanother\n")], None),
    ] {
        each_way(&[("k.cl", old)], |port| {
            port.save("k.cl", "MINE\nb\nc\nd\n");
            assert_eq!(port.translate(new).unwrap().is_empty(), successor.is_some());
            let (path, text) = successor.unwrap_or(("k.cl", "MINE\nb\nc\nd\n"));
            assert_eq!((port.read(path).unwrap(), port.read("k.cl").is_some()), (text.into(), successor.is_none()));
        });
    }
}

#[test]
fn modes_dates_and_the_folders_themselves_stay() {
    each_way(&[("sub/f", "1"), ("stale/g", "1")], |port| {
        port.save("build/app", "mine");
        symlink("nowhere", port.port.join("build/link")).unwrap();
        for (path, mode) in [("sub/f", 0o555), ("build", 0o500)] {
            fs::set_permissions(port.port.join(path), PermissionsExt::from_mode(mode)).unwrap();
        }
        let state = |path| port.port.join(path).symlink_metadata().unwrap();
        let identities = || ["", "sub", "build"].map(|path| state(path).ino());
        let dates = || ["same", "build/app", "build/link"].map(|path| state(path).modified().unwrap());
        let before = (identities(), dates());
        port.translate(&[("sub/f", "2")]).unwrap();
        assert_eq!((identities(), dates()), before);
        assert_eq!((state("sub/f").mode() & 0o777, port.read("sub/f").unwrap()), (0o555, "2".into()));
        assert_eq!(port.names(), [".clport", "build", "build/app", "build/link", "same", "sub", "sub/f"]);
        fs::set_permissions(port.port.join("build"), PermissionsExt::from_mode(0o700)).unwrap();
    });
}

#[test]
fn nothing_is_written_or_deleted_through_a_link() {
    for linked in ["sub", "sub/f"] {
        each_way(&[("sub/f", "1")], |port| {
            let elsewhere = port.above.path().join("elsewhere");
            fs::rename(port.port.join(linked), &elsewhere).unwrap();
            symlink(&elsewhere, port.port.join(linked)).unwrap();
            assert!(port.translate(&[("sub/f", "2")]).unwrap_err().to_string().contains("symbolic link"));
            for harmless in [&[("sub/f", "1"), ("g", "")][..], &[]] {
                assert_eq!(port.translate(harmless).unwrap(), "");
                assert!(port.port.join(linked).is_symlink() && port.read("sub/f").unwrap() == "1");
            }
        });
    }
}

#[test]
fn a_file_and_a_folder_trade_names_unless_the_user_has_something_there() {
    each_way(&[("a", "1")], |port| {
        port.translate(&[("a/b/c", "2")]).unwrap();
        port.save("a/mine", "mine");
        for blocked in ["a", "a/mine/d"] {
            assert!(port.translate(&[(blocked, "3")]).unwrap_err().to_string().contains("in the way"));
        }
        fs::remove_file(port.port.join("a/mine")).unwrap();
        fs::create_dir(port.port.join("a/empty")).unwrap();
        port.translate(&[("a", "3")]).unwrap();
        assert_eq!(port.read("a").unwrap(), "3");
    });
}

#[test]
fn an_emptied_port_is_written_afresh() {
    each_way(&[("f", "1")], |port| {
        ["f", "same"].into_iter().for_each(|path| fs::remove_file(port.port.join(path)).unwrap());
        assert_eq!(port.translate(&[("f", "1")]).unwrap(), "");
        assert_eq!(port.names(), [".clport", "f", "same"]);
    });
}

#[test]
fn an_edit_after_the_plan_is_noticed() {
    each_way(&[("f", "1")], |port| {
        let destination = port.open().unwrap();
        let plan = Plan::new(&port.port, &port.port, &last_generated(&port.port).unwrap(), &tree(&[("f", "2")]));
        port.save("f", "mine");
        let work = destination.inside.as_ref().or(destination.beside.as_ref()).unwrap();
        let way = if port.in_place { commit::one_by_one } else { commit::at_once };
        assert!(way(&plan.unwrap(), work, &port.port).unwrap() == Attempt::Overtaken);
        assert_eq!((work.clear(&port.port).unwrap(), port.read("f").unwrap()), (vec![], "mine".into()));
    });
}

#[test]
fn what_was_saved_into_the_stand_in_is_given_back_even_after_a_kill() {
    let above = tempfile::tempdir().unwrap();
    let port = Scratch { port: above.path().join("port"), above, in_place: false };
    port.translate(&[("f", "1")]).unwrap();
    let new = tree(&[("f", "2"), ("same", "same")]);
    let plan = Plan::new(&port.port, &port.port, &last_generated(&port.port).unwrap(), &new).unwrap();
    let work = Work::take(Work::place_beside(&port.port)).unwrap();
    assert!(commit::at_once(&plan, &work, &port.port).unwrap() == Attempt::Done);
    for path in ["f", "same", "notes"] {
        port.save(work.spare().join(path).to_str().unwrap(), "late");
    }
    drop(work);

    assert!(check_destination(&port.port).unwrap_err().to_string().contains("f.unmerged"));
    assert_eq!(
        ["f", "f.unmerged", "same", "notes"].map(|path| port.read(path).unwrap()),
        ["2", "late", "late", "late"]
    );
    assert!(!Work::place_beside(&port.port).exists());
}

#[test]
fn runs_at_once_take_turns() {
    each_way(&[("f", "x\n-\n0\n"), ("g", "0\n")], |port| {
        port.save("f", "mine\n-\n0\n");
        std::thread::scope(|scope| {
            for runner in 0..4 {
                scope.spawn(move || {
                    for turn in 0..10 {
                        let last = format!("{runner}.{turn}\n");
                        assert_eq!(port.translate(&[("f", &format!("x\n-\n{last}")), ("g", &last)]).unwrap(), "");
                    }
                });
            }
        });
        assert_eq!(port.read("f").unwrap(), format!("mine\n-\n{}", port.read("g").unwrap()));
    });
}

#[test]
fn no_save_is_lost_while_runs_come_and_go() {
    const SAVES: usize = 60;
    each_way(&[("f", "-\n0\n")], |port| {
        std::thread::scope(|scope| {
            let user = scope.spawn(|| {
                for save in 0..SAVES {
                    port.save(&format!("notes/{save}"), "mine");
                    port.save("f", &format!("save {save};\n{}", port.read("f").unwrap()));
                    std::thread::sleep(std::time::Duration::from_micros(fastrand::u64(..20_000)));
                }
            });
            for turn in (1..).take_while(|_| !user.is_finished()) {
                // One that is overtaken too often gives up, which loses nothing.
                let result = port.translate(&[("f", &format!("-\n{turn}\n"))]);
                assert!(matches!(result, Ok(_) | Err(Error::Conflict(_))), "{result:?}");
            }
        });
        let versions: String = port.names().iter().filter_map(|name| port.read(name)).collect();
        for save in 0..SAVES {
            assert!(versions.contains(&format!("save {save};")), "save {save} is lost");
            assert!(port.read(&format!("notes/{save}")).is_some(), "note {save} is lost");
        }
    });
}

#[test]
fn a_failed_write_leaves_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    assert!(write(&tree(&[("a", "a file"), ("a/b", "under a file")]), &[], &scratch.path().join("port")).is_err());
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
}
