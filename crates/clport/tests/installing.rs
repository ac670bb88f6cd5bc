//! The last step of `make install`, which must harm no other toolkit. A few small files stand for a release.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use support::{Finished, Project, checkout, finish};

fn staged() -> Project {
    Project::with(&[("stage/bin/clport-nvcc", "1"), ("stage/include/cuda.h", "1"), ("stage/lib/clport/old", "1")])
}

fn install(project: &Project, path: &[&str]) -> Finished {
    let folders = path.iter().map(|folder| project.path(folder)).chain(["/usr/bin".into(), "/bin".into()]);
    let mut command = project.command(checkout().join("scripts/install"), "stage 'my prefix'");
    finish(command.env("PATH", std::env::join_paths(folders).unwrap()))
}

#[test]
fn a_new_version_replaces_only_the_old_one() {
    let project = staged();
    project.write("my prefix/lib/clport/mine", "");
    install(&project, &[]).succeeds();
    fs::rename(project.path("stage/lib/clport/old"), project.path("stage/lib/clport/new")).unwrap();
    project.write("stage/bin/clport-nvcc", "2");
    install(&project, &[]).succeeds();
    assert_eq!(project.read("my prefix/bin/nvcc"), "2");
    assert_eq!(project.files("my prefix/lib/clport"), ["installed-files", "mine", "new"]);

    project.write("my prefix/include/cuda.h", "NVIDIA's");
    project.write("stage/bin/clport-nvcc", "3");
    install(&project, &[]).exits(1).says("my prefix/include/cuda.h");
    assert_eq!([project.read("my prefix/include/cuda.h"), project.read("my prefix/bin/nvcc")], ["NVIDIA's", "2"]);
}

#[test]
fn another_nvcc_is_neither_overwritten_nor_hidden() {
    for (rival, files) in [("my prefix/bin/nvcc", &["clport-nvcc", "nvcc"][..]), ("cuda/nvcc", &["clport-nvcc"])] {
        let project = staged();
        project.write(rival, "NVIDIA's");
        fs::set_permissions(project.path(rival), fs::Permissions::from_mode(0o755)).unwrap();
        let done = install(&project, &["my prefix/bin", "cuda"]);
        done.succeeds().check(done.stdout.contains(rival), rival);
        assert_eq!(project.read(rival), "NVIDIA's");
        assert_eq!(project.files("my prefix/bin"), files);
    }
}
