//! For the tests of `clport kernels` and `swan`: a project with the example and the sources in `tests/kernels`.

use super::{Driver, Finished, Project, checkout, finish};

pub const PARTS: &str = env!("CLPORT_PARTS");

pub fn project() -> Project {
    let project = Project::with(&[]);
    ["examples/kernels", "tests/kernels"].iter().for_each(|it| project.copy(&checkout().join(it), ""));
    project
}

impl Project {
    /// Compiles strict C99 against the installation.
    pub fn cc(&self, compiler: &str, line: &str) -> Finished {
        let mut command = self.command(compiler, line);
        command.args("-std=c99 -pedantic -Wall -Wextra -Wno-psabi -Werror".split(' '));
        finish(command.args([format!("-I{PARTS}/include"), format!("-L{PARTS}/lib")]))
    }

    pub fn javac(&self, line: &str) -> Finished {
        finish(self.command("javac", line).args([
            "-Xlint:all",
            "-Werror",
            "-d",
            ".",
            "-cp",
            &format!("{PARTS}/lib/clport.jar"),
        ]))
    }

    pub fn java(&self, driver: Driver, line: &str) -> Finished {
        finish(self.command_on(driver, "java", line).env("CLASSPATH", format!("{PARTS}/lib/clport.jar:.")))
    }
}
