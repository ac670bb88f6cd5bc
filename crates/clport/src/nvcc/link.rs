//! Joins objects into a program or a shared library, with the runtime and OpenCL's loader, or into an archive.

use super::host::{self, joined};
use super::invocation::{Invocation, Linked};
use crate::failure::{Failure, Outcome};
use crate::loader::Loader;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

pub fn link(call: &Invocation, objects: &[PathBuf], runtime_library: &Path, output: &Path) -> Outcome {
    let loader = Loader::find()?;
    let mut command = host::compiler(call);
    command.args(&call.host_flags).args(call.shared.then_some("-shared")).arg("-o").arg(output).args(objects);

    // With nvcc the order of libraries does not matter, and they may stand before the objects that need them.
    let is_object = |path: &&Path| path.extension().is_some_and(|extension| extension == "o" || extension == "obj");
    command.args(call.linked_files().filter(is_object)).arg("-Wl,--start-group");
    for item in &call.linked {
        match item {
            Linked::File(path) => command.args(Some(&**path).filter(|path| !is_object(path))),
            Linked::Library(name) => command.arg(joined("-l", name)),
            Linked::Folder(path) => command.arg(joined("-L", path)),
            Linked::Flag(flag) => command.arg(flag),
        };
    }
    command.arg("-Wl,--end-group").arg(runtime_library).arg(&loader.library);
    if !loader.is_standard {
        command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(loader.folder());
    }
    // -ccbin may name a C compiler, which adds neither libstdc++ nor libm.
    host::run(call, command.args(["-lstdc++", "-lm", "-ldl", "-pthread"]))
}

pub fn archive(call: &Invocation, objects: &[PathBuf], output: &Path) -> Outcome {
    if let Err(error) = fs::remove_file(output)
        && error.kind() != io::ErrorKind::NotFound
    {
        return Err(Failure::at(output)(error));
    }
    host::run(call, Command::new("ar").arg("qcs").arg(output).args(objects).args(call.linked_files()))
}
