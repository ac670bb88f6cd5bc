//! What `crates/fuzz` needs of this crate.

use crate::installation::Installation;
use std::ffi::OsString;

pub fn is_nvcc_line(arguments: &[OsString]) -> bool {
    crate::nvcc::parse(arguments).is_ok()
}

pub fn toolchain() -> Option<clport_translate::Toolchain> {
    Some(Installation::find().ok()?.toolchain())
}
