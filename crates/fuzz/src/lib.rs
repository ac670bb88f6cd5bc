//! The targets that `scripts/fuzz` links with libFuzzer. Each takes any bytes, and panics only on a fault of ours.

mod ptx;

use clport_offload::{Parsed, config};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::sync::LazyLock;

/// Says whether the input was accepted.
type Target = fn(&[u8]) -> bool;

const TARGETS: [(&str, Target); 4] = [("flags", flags), ("manifest", manifest), ("marks", marks), ("ptx", ptx::run)];

/// An nvcc command line, with a word on each line.
fn flags(bytes: &[u8]) -> bool {
    // An options file must not be a device.
    let leaves_folder = bytes.windows(2).any(|it| matches!(it, b".." | [b'@' | b'\n' | b'=' | b',', b'/']));
    let words = bytes.split(|it| *it == b'\n').map(|it| OsString::from_vec(it.into()));
    !leaves_folder && clport::fuzzing::is_nvcc_line(&Vec::from_iter(words))
}

fn manifest(bytes: &[u8]) -> bool {
    let Some(once) = clport_port::rewritten_manifest(bytes) else { return false };
    assert_eq!(clport_port::rewritten_manifest(&once).as_ref(), Some(&once));
    true
}

/// A program with marked loops, or a `clport.toml`. Its first word says which.
fn marks(bytes: &[u8]) -> bool {
    let read = match bytes {
        [b'v', ..] => return config::parse(Path::new("clport.toml"), bytes).is_ok(),
        [b'c', b'l', ..] => Parsed::read(Path::new("A.java"), bytes, None),
        // Here the text is its own preprocessed form, which has no line marks or NUL.
        _ if bytes.contains(&0) || bytes.windows(2).any(|it| it == b"# ") => return false,
        _ => Parsed::read(Path::new("a.c"), bytes, Some(bytes)),
    };
    read.is_ok_and(|mut it| it.offload(&[]).is_ok_and(|it| !it.summaries.is_empty()))
}

/// Runs the target that `CLPORT_FUZZ_TARGET` names.
///
/// # Safety
///
/// `data` must point to `size` bytes.
#[unsafe(export_name = "LLVMFuzzerTestOneInput")]
pub unsafe extern "C" fn try_input(data: *const u8, size: usize) -> i32 {
    static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
        let name = std::env::var("CLPORT_FUZZ_TARGET").unwrap_or_default();
        TARGETS.iter().find(|it| it.0 == name).expect("CLPORT_FUZZ_TARGET names no target").1
    });
    // SAFETY: the caller's promise.
    CHOSEN(unsafe { std::slice::from_raw_parts(data, size) });
    0
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    /// A seed that is refused at once would leave its fuzzer at the door.
    #[test]
    fn seeds_are_accepted_and_their_beginnings_do_no_harm() {
        for (name, target) in TARGETS {
            for seed in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(name)).unwrap() {
                let path = seed.unwrap().path();
                let bytes = fs::read(&path).unwrap();
                assert!(target(bytes.trim_ascii_end()), "{} is refused", path.display());
                (0..bytes.len()).step_by(7).for_each(|end| _ = target(&bytes[..end]));
            }
        }
    }
}
