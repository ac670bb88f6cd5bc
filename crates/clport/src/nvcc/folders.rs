//! Sorts the folders and libraries that a build names into the user's, the system's and CUDA's. Only the user's headers
//! are translated, and clport stands in for CUDA's.

use super::flags::is_dropped_library;
use super::invocation::Invocation;
use clport_port::directives::includes;
use clport_port::paths::folder_of;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Whether a build names this folder for headers that it gets anyway. NVIDIA's must not come before ours.
pub fn is_supplied_anyway(folder: &Path) -> bool {
    folder == Path::new("/usr/include")
        || ["cuda_runtime.h", "driver_types.h", "host_defines.h"].iter().all(|name| folder.join(name).is_file())
}

/// Whether this is one of CUDA's libraries, named by its path. A project may have a `libcuda.a` of its own.
pub fn is_toolkit_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_prefix("lib").and_then(|rest| rest.split('.').next()).unwrap_or_default();
    is_dropped_library(name) && path.with_file_name("libcudart.so").exists()
}

/// The headers of installed libraries are not the user's: they are not translated, and no port holds a copy.
/// Open MPI's must also come after ours, wherever it is installed, for our `mpi-ext.h` to be found.
pub fn is_system_folder(folder: &Path) -> bool {
    ["/usr/include", "/usr/local/include", "/usr/lib", "/usr/lib64"].iter().any(|root| folder.starts_with(root))
        || folder.join("mpi-ext.h").is_file()
}

/// Makes an `-isystem` folder the user's if the sources include device code from it, which must be translated. CMake
/// passes every imported library so. Our Thrust and CUB, in `libraries`, come in the same way, after all others.
/// `current` is the folder that relative paths start from.
pub fn adopt_device_code(call: &mut Invocation, current: &Path, libraries: Option<PathBuf>) {
    let options = &call.options;
    let named = options.system_folders.iter().filter(|folder| !is_system_folder(folder));
    let candidates: Vec<_> = named.chain(&libraries).collect();
    // Each file comes with the candidate through which it was found.
    let forced = options.forced_includes.iter().map(|file| (current.join(file), None));
    let starts = call.cuda_sources().into_iter().map(|source| (current.join(source), None)).chain(forced);
    let mut pending: Vec<(PathBuf, Option<&PathBuf>)> = starts.collect();
    let (mut seen, mut adopted) = (BTreeSet::new(), BTreeSet::new());
    while let Some((file, owner)) = pending.pop() {
        if !file.canonicalize().is_ok_and(|real| real.is_file() && seen.insert(real)) {
            continue;
        }
        let text = fs::read(&file).unwrap_or_default();
        adopted.extend(owner.filter(|_| owner == libraries.as_ref() || has_device_code(&text)).cloned());
        for include in includes(&text) {
            let beside = include.is_quoted.then(|| (folder_of(&file).join(include.name), owner));
            let users = options.include_folders.iter().map(|folder| (folder, None));
            let folders = users.chain(candidates.iter().map(|&folder| (folder, Some(folder))));
            let found = folders.map(|(folder, owner)| (current.join(folder).join(include.name), owner));
            pending.extend(beside.into_iter().chain(found).find(|(path, _)| path.is_file()));
        }
    }
    let folders = std::mem::take(&mut call.options.system_folders).into_iter();
    (call.quiet_folders, call.options.system_folders) = folders.partition(|folder| adopted.contains(folder));
    call.quiet_folders.extend(libraries.filter(|folder| adopted.contains(folder)));
    call.options.include_folders.extend(call.quiet_folders.iter().cloned());
}

/// A function that is also the host's compiles as it stands, and kernels can use it where it is.
fn has_device_code(text: &[u8]) -> bool {
    String::from_utf8_lossy(text).lines().any(|line| {
        ["__global__", "__shared__", "__constant__"].iter().any(|sign| line.contains(sign))
            || line.contains("<<<") && line.contains(">>>(")
            || line.contains("__device__") && !line.contains("__host__")
    })
}
