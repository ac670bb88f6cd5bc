//! Joins objects into a program or a shared library, with the runtime and OpenCL's loader, or into an archive.

use super::host::{self, joined};
use super::invocation::{Invocation, Linked};
use crate::failure::{Failure, Outcome};
use crate::loader::Loader;
use object::{Object, ObjectSymbol, ReadCache, SymbolKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

pub fn link(call: &Invocation, objects: &[PathBuf], libraries: &Path, output: &Path) -> Outcome {
    let loader = Loader::find()?;
    let mut command = host::compiler(call);
    command.args(&call.host_flags).args(call.shared.then_some("-shared")).arg("-o").arg(output).args(objects);
    // It comes first, since the build may also name the folder of NVIDIA's libraries.
    command.arg(joined("-L", libraries));

    // With nvcc the order of libraries does not matter, and they may stand before the objects that need them.
    let is_object = |path: &&Path| path.extension().is_some_and(|extension| extension == "o" || extension == "obj");
    objects
        .iter()
        .map(PathBuf::as_path)
        .chain(call.linked_files().filter(is_object))
        .try_for_each(refuse_own_loader)?;
    command.args(call.linked_files().filter(is_object)).arg("-Wl,--start-group");
    for item in &call.linked {
        match item {
            Linked::File(path) => command.args(Some(&**path).filter(|path| !is_object(path))),
            Linked::Library(name) => command.arg(joined("-l", name)),
            Linked::Folder(path) => command.arg(joined("-L", path)),
            Linked::Flag(flag) => command.arg(flag),
        };
    }
    command.arg("-Wl,--end-group");
    if !loader.is_standard {
        command.arg(joined("-L", loader.folder())).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(loader.folder());
    }
    // CMake learns from these names which runtime is the default. The second brings all that it needs.
    host::run(call, command.args(["-lcudadevrt", "-lcudart_static", "-lrt", "-lpthread", "-ldl"]))
}

/// A program that opens NVIDIA's driver itself often keeps the calls in pointers of the same names, which clash with ours.
fn refuse_own_loader(path: &Path) -> Outcome {
    let Ok(file) = fs::File::open(path).map(ReadCache::new) else { return Ok(()) };
    let Ok(object) = object::File::parse(&file) else { return Ok(()) };
    let is_pointer = |name: &&str| {
        object
            .symbol_by_name(name)
            .is_some_and(|it| it.is_global() && it.kind() == SymbolKind::Data && !it.is_undefined())
    };
    ["cuInit", "cuDeviceGet", "cuModuleGetFunction"].into_iter().find(is_pointer).map_or(Ok(()), |name| {
        Err(Failure::failed(format!(
            "{} defines `{name}` as a variable, as programs do that load NVIDIA's driver with dlopen, and clport has no \
             libcuda.so to load\ninclude <cuda.h>, call the driver API directly, and link with -lcuda",
            path.display()
        )))
    })
}

pub fn archive(call: &Invocation, objects: &[PathBuf], output: &Path) -> Outcome {
    if !call.dry_run
        && let Err(error) = fs::remove_file(output)
        && error.kind() != io::ErrorKind::NotFound
    {
        return Err(Failure::at(output)(error));
    }
    let mut command = Command::new(call.archiver.as_deref().unwrap_or(Path::new("ar")));
    host::run(call, command.arg("qcs").args(&call.archiver_flags).arg(output).args(objects).args(call.linked_files()))
}
