//! Knows compilers by their names.

use crate::nvcc::host::wrapper_folders;
use crate::nvcc::invocation::Invocation;
use clport_port::description::Language;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The names of compilers, by the language that each takes a file for.
const NAMES: [(Language, &str); 4] = [
    (Language::Cuda, "nvcc clport-nvcc"),
    (Language::C, "cc gcc clang icc icx pgcc nvc c89 c99 mpicc mpiicc"),
    (Language::Cpp, "c++ g++ clang++ icpc icpx pgc++ nvc++ mpicxx mpic++ mpiCC mpiicpc"),
    (
        Language::Fortran,
        "gfortran f77 f95 g77 flang ifort ifx pgfortran pgf90 nvfortran mpif77 mpif90 mpifort mpiifort",
    ),
];

#[derive(Clone, Copy, Debug)]
pub struct Compiler {
    /// Without a version or a platform.
    pub name: &'static str,
    pub language: Language,
}

impl Compiler {
    /// Also knows `g++-12`, `x86_64-linux-gnu-gcc` and `mpicc.openmpi`.
    pub fn at(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.trim_end_matches(".openmpi").trim_end_matches(".mpich");
        let is_version = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || c == '.');
        let name = name.rsplit_once('-').filter(|(_, version)| is_version(version)).map_or(name, |(name, _)| name);
        let name = name.split_once("-linux-").map_or(name, |(_, rest)| rest.trim_start_matches("gnu-"));
        NAMES
            .iter()
            .find_map(|&(language, names)| Some(Self { name: names.split(' ').find(|&it| it == name)?, language }))
    }

    pub fn is_mpi(self) -> bool {
        self.name.starts_with("mpi")
    }
}

/// Where the `mpicxx` on PATH finds MPI's headers.
pub fn mpi_folders() -> &'static [PathBuf] {
    static FOLDERS: OnceLock<Vec<PathBuf>> = OnceLock::new();
    FOLDERS
        .get_or_init(|| wrapper_folders(&Invocation { host_compiler: Some("mpicxx".into()), ..Invocation::default() }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_and_platforms_are_passed_over() {
        let name = |path: &str| Compiler::at(Path::new(path)).map(|compiler| compiler.name);
        assert_eq!(name("/usr/bin/x86_64-linux-gnu-g++-12"), Some("g++"));
        assert_eq!(name("mpif90.mpich"), Some("mpif90"));
        assert_eq!([name("gcc-ar"), name("clang-format-19"), name("main.cc")], [None; 3]);
    }
}
