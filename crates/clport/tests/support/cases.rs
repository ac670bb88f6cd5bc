//! The programs in `tests/programs/GROUP/NAME.cu`, each beside the `NAME.expected` that it must print. A folder
//! `NAME/` is a project, whose Makefile or CMakeLists.txt builds `app`.
//!
//! Words and integers must match exactly, and other numbers to a relative 1e-4. A program may hold the lines
//! `// tolerance: 1e-3` and `// nvcc: FLAGS`, and a build file the first of them after a `#`.

use super::{Finished, Project, checkout};
pub use clport::outputs::first_difference;
use std::fs;

const DEFAULT_TOLERANCE: f64 = 1e-4;

#[derive(Clone)]
pub struct Case {
    pub group: String,
    pub name: String,
    pub is_folder: bool,
    /// Of a folder, its build file.
    source: Vec<u8>,
}

/// The value of a `// key: value` line.
pub fn header(source: &str, key: &str) -> Option<String> {
    source.lines().find_map(|line| {
        Some(
            line.strip_prefix("// ")
                .or(line.strip_prefix("# "))?
                .strip_prefix(key)?
                .strip_prefix(": ")?
                .trim()
                .to_owned(),
        )
    })
}

impl Case {
    pub fn all() -> Vec<Case> {
        let entries = walkdir::WalkDir::new(checkout().join("tests/programs")).min_depth(2).max_depth(2);
        let paths = entries.sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
        let cases = paths
            .filter(|path| path.is_dir() || path.extension().is_some_and(|extension| extension == "cu"))
            .map(|path| Case {
                group: path.parent().unwrap().file_name().unwrap().to_string_lossy().into_owned(),
                name: path.file_stem().unwrap().to_string_lossy().into_owned(),
                is_folder: path.is_dir(),
                source: [path.join("Makefile"), path.join("CMakeLists.txt"), path]
                    .iter()
                    .find_map(|it| fs::read(it).ok())
                    .unwrap(),
            });
        cases.collect()
    }

    /// `GROUP/NAME`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.group, self.name)
    }

    pub fn flags(&self) -> String {
        header(&String::from_utf8_lossy(&self.source), "nvcc").unwrap_or_default()
    }

    /// A project that holds the program as `cuda/NAME.cu`, or the folder as `cuda`.
    pub fn project(&self) -> Project {
        let project = Project::with(&[]);
        if self.is_folder {
            project.copy(&checkout().join("tests/programs").join(self.id()), "cuda");
        } else {
            project.write(format!("cuda/{}.cu", self.name), &self.source);
        }
        project
    }

    #[track_caller]
    pub fn check(&self, run: &Finished) {
        let expected = fs::read(checkout().join(format!("tests/programs/{}.expected", self.id()))).unwrap();
        let tolerance = header(&String::from_utf8_lossy(&self.source), "tolerance");
        let tolerance = tolerance.map_or(DEFAULT_TOLERANCE, |text| text.parse().unwrap());
        let difference = first_difference(&run.succeeds().stdout, &String::from_utf8_lossy(&expected), tolerance);
        run.check(difference.is_none(), &difference.unwrap_or_default());
    }
}
