//! Merges the files of several translations, and the plain files beside them, into one set in which no two clash.
//!
//! Each translation brings its own copy of the headers that it uses. Equal copies become one. A kernel header holds
//! only what its program needs, so copies may differ: then the later one is renamed, `util.clh` to `util_solver.clh`.
//! The host source of `x.cu` becomes `x_cu.cpp` if `x.cpp` is taken. Any other clash is an error.

use crate::directives::includes;
use crate::paths::{folder_of, normalize};
use crate::{Error, PlainFile, Unit};
use clport_translate::{File, Role, Translation};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub(crate) type Files = BTreeMap<PathBuf, File>;

pub(crate) struct Merged {
    pub files: Files,
    /// With absolute paths.
    pub units: Vec<Unit>,
}

pub(crate) fn merge(translations: Vec<Translation>, plain_files: Vec<PlainFile>) -> Result<Merged, Error> {
    let mut files = Files::new();
    let mut units = Vec::new();
    let mut kernel_sides = Vec::new();
    let mut host_sources = Vec::new();
    // Files whose names are fixed go in first, and those that may be renamed find room among them.
    for translation in translations {
        let (mut kernel_side, mut host_source) = (Vec::new(), None);
        for file in translation.files {
            match file.role {
                Role::HostHeader | Role::SetUp => insert(&mut files, file)?,
                Role::HostSource => host_source = Some(file),
                Role::Kernels | Role::KernelHeader => kernel_side.push(file),
            }
        }
        let kernels = kernel_side.iter().find(|file| file.role == Role::Kernels).map(|file| file.path.clone());
        if let Some(file) = host_source {
            kernel_sides.push((stem(&file.origin), kernel_side));
            host_sources.push((file, kernels, translation.has_main));
        }
    }

    let mut plain_units = Vec::new();
    for PlainFile { path, bytes, is_source, has_main } in plain_files {
        if is_source {
            plain_units.push(Unit { source: path.clone(), kernels: None, name: stem(&path), has_main });
        }
        // The translation of a header serves plain files too.
        if files.get(&path).is_none_or(|translated| translated.origin != path) {
            let role = if is_source { Role::HostSource } else { Role::HostHeader };
            insert(&mut files, File { origin: path.clone(), path, role, bytes })?;
        }
    }

    for (mut file, kernels, has_main) in host_sources {
        if files.contains_key(&file.path) {
            let suffix = file.origin.extension().unwrap_or_default();
            file.path = free_name(&file.path, suffix, |path| files.contains_key(path));
        }
        units.push(Unit { source: file.path.clone(), kernels, name: stem(&file.origin), has_main });
        insert(&mut files, file)?;
    }
    units.extend(plain_units);

    for (name, mut kernel_side) in kernel_sides {
        rename_differing_headers(&mut kernel_side, &name, &files);
        kernel_side.into_iter().try_for_each(|file| insert(&mut files, file))?;
    }
    Ok(Merged { files, units })
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn insert(files: &mut Files, file: File) -> Result<(), Error> {
    let Some(earlier) = files.get(&file.path) else {
        files.insert(file.path.clone(), file);
        return Ok(());
    };
    if earlier.bytes == file.bytes {
        return Ok(());
    }
    let (one, other, path) = (earlier.origin.display(), file.origin.display(), file.path.display());
    Err(Error::Conflict(if earlier.origin == file.origin {
        format!(
            "{one} translates differently for two of the sources that include it, and a port has one copy\n\
             translate those sources into separate ports, or build them with clport-nvcc"
        )
    } else {
        format!("{one} and {other} would both become {path}\nrename one of them")
    }))
}

/// `x.cpp` as `x_SUFFIX.cpp`, with a number too if that is taken.
fn free_name(path: &Path, suffix: &OsStr, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let mut number = 1;
    loop {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.extend([OsStr::new("_"), suffix]);
        if number > 1 {
            name.push(format!("_{number}"));
        }
        name.extend(path.extension().into_iter().flat_map(|extension| [OsStr::new("."), extension]));
        let candidate = path.with_file_name(name);
        if !is_taken(&candidate) {
            return candidate;
        }
        number += 1;
    }
}

/// Renaming a header changes the files that include it, which may then differ in their turn.
fn rename_differing_headers(own: &mut [File], program: &str, others: &Files) {
    let differs = |file: &File| others.get(&file.path).is_some_and(|other| other.bytes != file.bytes);
    while let Some(index) = own.iter().position(|file| file.role == Role::KernelHeader && differs(file)) {
        let paths: Vec<_> = own.iter().map(|file| file.path.clone()).collect();
        let is_taken = |path: &Path| others.contains_key(path) || paths.iter().any(|own| own == path);
        let new = free_name(&paths[index], OsStr::new(program), is_taken);
        for file in own.iter_mut() {
            redirect_includes(file, &paths[index], &new, &paths);
        }
        own[index].path = new;
    }
}

fn redirect_includes(file: &mut File, old: &Path, new: &Path, paths: &[PathBuf]) {
    let names_old = |name: &Path| {
        let beside = normalize(&folder_of(&file.path).join(name));
        // What is not beside the file is found through an include folder.
        if paths.contains(&beside) { beside == old } else { name.file_name().is_some() && old.ends_with(name) }
    };
    let edits: Vec<_> = includes(&file.bytes)
        .filter(|include| names_old(include.name))
        .map(|include| (include.span, include.name.with_file_name(new.file_name().unwrap_or_default())))
        .collect();
    for (span, name) in edits.into_iter().rev() {
        file.bytes.splice(span, name.into_os_string().into_encoded_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translation(name: &str, rest: &[(&str, Role, &str)]) -> Translation {
        let origin = PathBuf::from(format!("/p/{name}.cu"));
        let mut files =
            vec![File { path: origin.with_extension("cpp"), origin, role: Role::HostSource, bytes: vec![] }];
        for &(path, role, text) in rest {
            files.push(File {
                path: path.into(),
                origin: Path::new(path).with_extension("h"),
                role,
                bytes: text.into(),
            });
        }
        Translation { files, ..Translation::default() }
    }

    fn plain(path: &str, is_source: bool) -> PlainFile {
        PlainFile { path: path.into(), bytes: b"plain".into(), is_source, has_main: false }
    }

    fn text<'a>(merged: &'a Merged, path: &str) -> &'a str {
        str::from_utf8(&merged.files[Path::new(path)].bytes).unwrap()
    }

    #[test]
    fn differing_kernel_headers_are_both_kept_and_so_are_their_includers() {
        let program = |name: &str, inner| {
            let kernels = format!("/p/{name}.cl");
            translation(
                name,
                &[
                    (&kernels, Role::Kernels, "#include \"inc/outer.clh\"\n"),
                    ("/p/inc/outer.clh", Role::KernelHeader, "#include \"../inner.clh\"\n"),
                    ("/p/inner.clh", Role::KernelHeader, inner),
                ],
            )
        };
        let merged = merge(vec![program("a", "float"), program("b", "int")], Vec::new()).unwrap();
        assert_eq!(text(&merged, "/p/a.cl"), "#include \"inc/outer.clh\"\n");
        assert_eq!(text(&merged, "/p/b.cl"), "#include \"inc/outer_b.clh\"\n");
        assert_eq!(text(&merged, "/p/inc/outer_b.clh"), "#include \"../inner_b.clh\"\n");
        assert_eq!((text(&merged, "/p/inner.clh"), text(&merged, "/p/inner_b.clh")), ("float", "int"));
    }

    #[test]
    fn differing_host_headers_are_refused() {
        let program = |name, text| translation(name, &[("/p/h.h", Role::HostHeader, text)]);
        assert!(merge(vec![program("a", "1"), program("b", "1")], Vec::new()).is_ok());
        assert!(matches!(merge(vec![program("a", "1"), program("b", "2")], Vec::new()), Err(Error::Conflict(_))));
    }

    #[test]
    fn a_plain_source_keeps_its_name_and_takes_translated_headers() {
        let cuda = translation("x", &[("/p/h.h", Role::HostHeader, "translated")]);
        let merged = merge(vec![cuda], vec![plain("/p/x.cpp", true), plain("/p/h.h", false)]).unwrap();
        let sources: Vec<_> = merged.units.iter().map(|unit| unit.source.to_str().unwrap()).collect();
        assert_eq!(sources, ["/p/x_cu.cpp", "/p/x.cpp"]);
        assert_eq!((text(&merged, "/p/x.cpp"), text(&merged, "/p/h.h")), ("plain", "translated"));
    }

    #[test]
    fn kernels_never_replace_a_users_file() {
        let cuda = translation("x", &[("/p/x.cl", Role::Kernels, "kernel")]);
        assert!(matches!(merge(vec![cuda], vec![plain("/p/x.cl", false)]), Err(Error::Conflict(_))));
    }
}
