//! Asks isl whether a set of integer points is empty. GCC needs that library too, so it is opened where it lies.

use libloading::Library;
use std::ffi::{CString, c_char, c_int, c_void};
use std::sync::LazyLock;

static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    // SAFETY: isl runs nothing when it is loaded.
    ["libisl.so.23", "libisl.so.22", "libisl.so.19", "libisl.so.15", "libisl.so"]
        .iter()
        .find_map(|it| unsafe { Library::new(*it) }.ok())
});

pub fn is_installed() -> bool {
    LIBRARY.is_some()
}

/// A set that isl cannot read or decide counts as having points.
pub fn is_empty(set: &str) -> bool {
    type Object = *mut c_void;
    let ask = || {
        let (library, text) = (LIBRARY.as_ref()?, CString::new(set).ok()?);
        // SAFETY: these are the functions' types in every version of isl, and each takes null for a failed object.
        unsafe {
            let start = library.get::<unsafe extern "C" fn() -> Object>(b"isl_ctx_alloc").ok()?;
            let read =
                library.get::<unsafe extern "C" fn(Object, *const c_char) -> Object>(b"isl_set_read_from_str").ok()?;
            let test = library.get::<unsafe extern "C" fn(Object) -> c_int>(b"isl_set_is_empty").ok()?;
            let free = library.get::<unsafe extern "C" fn(Object) -> Object>(b"isl_set_free").ok()?;
            let end = library.get::<unsafe extern "C" fn(Object)>(b"isl_ctx_free").ok()?;
            let context = Some(start()).filter(|it| !it.is_null())?;
            let set = read(context, text.as_ptr());
            let answer = test(set);
            free(set);
            end(context);
            Some(answer == 1)
        }
    };
    ask().unwrap_or(false)
}
