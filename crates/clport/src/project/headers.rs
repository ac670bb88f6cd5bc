//! Follows the includes of a source by their text alone, whatever their conditions.

use super::Compilation;
use clport_port::description::Language;
use clport_port::directives::includes;
use clport_port::paths::{folder_of, normalize};
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub struct Scanned {
    pub bytes: Vec<u8>,
    /// What it includes, and whether to look beside it first.
    names: Vec<(PathBuf, bool)>,
}

/// Gives a file's text, if there is such a file.
type Reader<'a> = &'a (dyn Fn(&Path) -> Option<Vec<u8>> + Sync);

/// Reads each file once, however many sources include it.
pub struct Scanner<'a> {
    read: Reader<'a>,
    known: Mutex<HashMap<PathBuf, Option<Arc<Scanned>>>>,
}

impl<'a> Scanner<'a> {
    pub fn new(read: Reader<'a>) -> Self {
        Self { read, known: Mutex::default() }
    }

    pub fn file(&self, path: &Path) -> Option<Arc<Scanned>> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(path.to_owned()).or_insert_with(|| (self.read)(path).map(|bytes| Arc::new(scan(bytes)))).clone()
    }

    /// The source, and then the files of the project that it may include.
    pub fn reach(&self, compilation: &Compilation) -> Vec<(PathBuf, Arc<Scanned>)> {
        let options = &compilation.options;
        let open = |path: PathBuf| self.file(&path).map(|file| (path, file));
        let starts = [&compilation.source].into_iter().chain(&options.forced_includes).filter(|it| it.is_absolute());
        let mut found: Vec<_> = starts.cloned().filter_map(open).collect();
        let mut seen: HashSet<_> = found.iter().map(|it| it.0.clone()).collect();
        let mut next = 0;
        while let Some((path, file)) = found.get(next).cloned() {
            next += 1;
            for (name, is_quoted) in file.names.iter().filter(|it| it.0.is_relative()) {
                let beside = is_quoted.then(|| folder_of(&path));
                let mut folders = beside.into_iter().chain(options.include_folders.iter().map(PathBuf::as_path));
                let header = folders.find_map(|folder| open(normalize(&folder.join(name))));
                let is_wanted = |path: &Path| compilation.language == Language::Cuda || !is_cuda(path);
                found.extend(header.filter(|header| is_wanted(&header.0) && seen.insert(header.0.clone())));
            }
        }
        found
    }
}

fn is_cuda(path: &Path) -> bool {
    Language::of(path) == Some(Language::Cuda)
}

fn scan(bytes: Vec<u8>) -> Scanned {
    let mut names: Vec<_> = includes(&bytes).map(|include| (include.name.to_owned(), include.is_quoted)).collect();
    let fortran = fortran_statements(&bytes, "include").filter_map(|rest| match rest {
        [mark @ (b'\'' | b'"'), name @ ..] => name.split(|byte| byte == mark).next(),
        _ => None,
    });
    names.extend(fortran.map(|name| (OsStr::from_bytes(name).into(), true)));
    Scanned { bytes, names }
}

/// What follows a keyword of Fortran, in each line that starts with it.
pub fn fortran_statements<'a>(text: &'a [u8], keyword: &'a str) -> impl Iterator<Item = &'a [u8]> {
    text.split(|&byte| byte == b'\n').filter_map(move |line| {
        let (start, rest) = line.trim_ascii().split_at_checked(keyword.len())?;
        let is_whole = matches!(rest.first(), Some(b' ' | b'\t' | b'\'' | b'"'));
        (is_whole && start.eq_ignore_ascii_case(keyword.as_bytes())).then(|| rest.trim_ascii_start())
    })
}
