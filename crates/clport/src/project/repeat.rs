//! Decides which flags of the original build the port's build repeats. It holds no path outside itself.

use super::call::Call;
use super::{Compilation, name_of};
use crate::nvcc::invocation::{Linked as Named, OLDEST_STANDARD};
use crate::nvcc::parse;
use clport_port::description::{Language, Linked, Settings, Target};
use std::collections::BTreeSet;
use std::path::Path;

/// Libraries that every port links, or that its compiler adds.
const IMPLIED: &[&str] = &["c", "dl", "gcc", "gcc_s", "gfortran", "pthread", "quadmath", "rt", "stdc++"];
/// Where a linker looks by itself.
const STANDARD_FOLDERS: &[&str] = &["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"];

pub fn settings(compilation: &Compilation, left_out: &mut BTreeSet<String>) -> Settings {
    let options = &compilation.options;
    let (own, installed): (Vec<_>, Vec<_>) = options.forced_includes.iter().cloned().partition(|it| it.is_absolute());
    let mut settings = Settings {
        macros: options.macros.clone(),
        include_folders: options.include_folders.clone(),
        // Those of MPI are found with it.
        installed_folders: options.system_folders.iter().filter(|it| !it.join("mpi.h").exists()).cloned().collect(),
        forced_includes: own,
        standard: options.standard.filter(|_| compilation.language == Language::Cuda),
        openmp: options.openmp,
        mpi: compilation.mpi,
        flags: installed.iter().flat_map(|file| ["-include".into(), file.to_string_lossy().into_owned()]).collect(),
        ..Settings::default()
    };
    for group in compilation.flags.chunk_by(|_, next| !next.starts_with('-')) {
        let flag = &*group[0];
        if let Some((_, year)) = flag.strip_prefix("-std=").and_then(|name| name.split_once("++")) {
            settings.standard = year_of(year);
        } else if matches!(flag, "-fPIC" | "-fpic") {
            settings.position_independent = true;
        } else if group.concat().contains('/') || flag == "-imacros" {
            left_out.insert(group.join(" "));
        } else if !is_the_ports_to_choose(flag) {
            settings.flags.extend_from_slice(group);
        }
    }
    settings.standard.take_if(|year| *year == OLDEST_STANDARD);
    settings
}

fn year_of(name: &str) -> Option<u32> {
    let drafts = [("03", 98), ("0x", 11), ("1y", 14), ("1z", 17), ("2a", 20), ("2b", 23)];
    drafts.iter().find(|draft| draft.0 == name).map(|draft| draft.1).or_else(|| name.parse().ok())
}

/// Translated code was not written to pass the project's warnings, so none of them stops the build.
fn is_the_ports_to_choose(flag: &str) -> bool {
    matches!(flag, "-pthread" | "-m64" | "-pipe" | "-fPIE" | "-pedantic-errors" | "-rdynamic" | "-static")
        || ["-O", "-g", "-fopenmp", "-Werror"].iter().any(|start| flag.starts_with(start))
}

/// Adds what a call links to a target. `own` takes each item first, by its place, and says whether it is the project's.
pub fn link(
    target: &mut Target,
    call: &Call,
    left_out: &mut BTreeSet<String>,
    mut own: impl FnMut(usize, &mut Target) -> bool,
) {
    target.openmp |= call.line.options.openmp;
    target.mpi |= call.mpi;
    let host_flags = call.line.host_flags.iter().map(|flag| flag.to_string_lossy().into_owned());
    target.linked.extend(host_flags.filter(|flag| matters_to_linking(flag)).map(Linked::Flag));
    let mut linker_words = Vec::new();
    for (index, item) in call.line.linked.iter().enumerate() {
        if let Named::Flag(flag) = item {
            linker_words.push(flag.to_string_lossy().trim_start_matches("-Wl,").to_owned());
            continue;
        }
        add_linker_flags(target, &std::mem::take(&mut linker_words), left_out);
        match item {
            _ if own(index, target) => {}
            Named::Library(name) => add_library(target, &name.to_string_lossy()),
            Named::File(path) => add_file(target, path, left_out),
            Named::Folder(path) if is_needed_folder(path) => drop(left_out.insert(format!("-L{}", path.display()))),
            _ => {}
        }
    }
    add_linker_flags(target, &linker_words, left_out);
}

fn matters_to_linking(flag: &str) -> bool {
    let starts = ["-fsanitize", "-flto", "-pg", "--coverage", "-static-", "-rdynamic", "-no-pie"];
    starts.iter().any(|start| flag.starts_with(start))
}

fn add_linker_flags(target: &mut Target, words: &[String], left_out: &mut BTreeSet<String>) {
    for group in words.chunk_by(|_, next| !next.starts_with('-')) {
        let flag = format!("-Wl,{}", group.join(","));
        let has = |parts: &[&str]| parts.iter().any(|part| flag.contains(part));
        // The port's build sets those of the first kind itself.
        if has(&["-rpath", "-soname", "-new-dtags", "--dependency-file"]) {
            continue;
        } else if has(&["/", "-script", "--dynamic-list", ",-T"]) {
            left_out.insert(flag);
        } else {
            target.linked.push(Linked::Flag(flag));
        }
    }
}

fn add_library(target: &mut Target, name: &str) {
    if name == "gomp" || name == "omp" {
        target.openmp = true;
    } else if ["mpi", "mpich", "mpicxx", "mpifort", "open-rte", "open-pal"].contains(&name) || name.starts_with("mpi_")
    {
        target.mpi = true;
    } else if !IMPLIED.contains(&name) && !is_cudas(name) {
        target.linked.push(Linked::Library(name.to_owned()));
    }
}

fn is_cudas(library: &str) -> bool {
    library.starts_with("clport_") || parse(&[format!("-l{library}").into()]).is_ok_and(|call| call.linked.is_empty())
}

/// A library that is named by its path is linked by its name.
fn add_file(target: &mut Target, path: &Path, left_out: &mut BTreeSet<String>) {
    let name = name_of(path);
    let stem = name.split_once(".so").map(|it| it.0).or(name.strip_suffix(".a"));
    let before = target.linked.len();
    match stem.and_then(|stem| stem.strip_prefix("lib")) {
        Some(library) => add_library(target, library),
        None if path.with_file_name("libcudart.so").exists() => {}
        None => drop(left_out.insert(path.display().to_string())),
    }
    if let Some(folder) = path.parent().filter(|folder| target.linked.len() > before && !is_standard(folder)) {
        left_out.insert(format!("-L{}", folder.display()));
    }
}

fn is_standard(folder: &Path) -> bool {
    let folder = folder.parent().filter(|_| name_of(folder).contains("-linux-")).unwrap_or(folder);
    STANDARD_FOLDERS.iter().any(|standard| folder == Path::new(standard))
}

/// A folder that is not there, or that is CUDA's, MPI's or the compiler's, gave the build nothing that the port needs.
fn is_needed_folder(path: &Path) -> bool {
    let signs = ["libcudart.so", "libmpi.so", "libgcc.a"];
    path.is_dir() && !is_standard(path) && !signs.iter().any(|sign| path.join(sign).exists())
}
