//! Arithmetic on paths as text. None of it looks at the disk, so it serves for files that are not written yet.

use std::path::{Component, Path, PathBuf};

/// An absolute path without `.` and `..`. As on disk, the root is its own parent.
pub fn normalize(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}

/// The folder that holds a file: empty for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The deepest folder that holds both.
pub fn common_ancestor(one: &Path, other: &Path) -> PathBuf {
    one.components().zip(other.components()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
}

/// The way from the folder `base` to `path`, both normalized: `.` if they are the same.
pub fn relative(path: &Path, base: &Path) -> PathBuf {
    let shared = common_ancestor(path, base).components().count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(path.components().skip(shared)).collect();
    if way.as_os_str().is_empty() { ".".into() } else { way }
}

/// A C string literal that names a path, for `#line`.
pub fn quoted(path: &Path) -> Vec<u8> {
    let mut literal = vec![b'"'];
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'"' | b'\\' => literal.extend([b'\\', byte]),
            b' '..=b'~' => literal.push(byte),
            _ => literal.extend(format!("\\{byte:03o}").bytes()),
        }
    }
    literal.push(b'"');
    literal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizing_never_climbs_above_the_root() {
        assert_eq!(normalize(Path::new("/a/./b/../../../../c")), Path::new("/c"));
    }

    #[test]
    fn relative_paths_go_up_and_down() {
        assert_eq!(relative(Path::new("/p/inc/a.h"), Path::new("/p/src")), Path::new("../inc/a.h"));
        assert_eq!(relative(Path::new("/p"), Path::new("/p")), Path::new("."));
    }
}
