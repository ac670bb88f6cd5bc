//! Lays out a program with marked blocks as one folder, and writes that without losing a user's edits.

use super::{Program, Source, makefile};
use crate::callable::Callable;
use crate::failure::{Failure, Outcome};
use crate::nvcc::host::joined;
use crate::whole_files;
use clport_bindings::c::Style;
use clport_offload::Module;
use clport_offload::settings::BackEnd;
use clport_port::paths::folder_of;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// It has a checksum of each file that a person may edit.
const RECORD: &str = ".clport-offload";
const RECORD_VERSION: &str = "clport offload 1";

pub type Files = BTreeMap<OsString, Vec<u8>>;

pub fn file_name(path: &Path) -> OsString {
    path.file_name().unwrap_or_default().to_owned()
}

impl Source {
    pub fn modules(&self) -> &[Module] {
        self.offloaded.as_ref().map_or(&[], |it| &it.modules)
    }

    pub fn hand_written(&self, module: &Module) -> Option<PathBuf> {
        module.skeleton.as_ref().map(|_| folder_of(&self.path).join(&module.source))
    }
}

impl Program {
    /// nvcc's flags for a module's kernels. A hand-written file's own folder has its headers.
    pub fn kernel_flags(&self, source: &Source, module: &Module) -> Vec<OsString> {
        let mut flags = Vec::from_iter((!module.fuses).then(|| "-fmad=false".into()));
        if let Some(path) = source.hand_written(module) {
            flags.push(joined("-I", folder_of(&path)));
            flags.extend(self.preprocessor_flags());
        }
        flags
    }

    pub fn preprocessor_flags(&self) -> Vec<OsString> {
        let folders =
            self.options.include_folders.iter().map(|it| joined("-I", std::path::absolute(it).unwrap_or(it.clone())));
        self.options.macros.iter().map(OsString::from).chain(folders).collect()
    }

    /// The files that a person may edit.
    pub fn editable(&self) -> Outcome<Files> {
        let mut all = Vec::new();
        let read = |path: &Path| fs::read(path).map(|bytes| (file_name(path), bytes));
        for source in &self.sources {
            let Some(offloaded) = &source.offloaded else {
                all.push(read(&source.path).map_err(Failure::at(&source.path))?);
                continue;
            };
            all.push((file_name(&source.path), offloaded.program.clone()));
            all.extend(offloaded.files.iter().map(|(name, text)| (name.into(), text.clone().into_bytes())));
            for path in offloaded.modules.iter().filter_map(|it| source.hand_written(it)) {
                let help = "`clport offload --skeleton` writes a start for it";
                all.push(read(&path).map_err(|error| Failure::failed(format!("{}: {error}\n{help}", path.display())))?);
            }
        }
        let mut files = Files::new();
        for (name, bytes) in all {
            if files.insert(name.clone(), bytes.clone()).is_some_and(|other| other != bytes) {
                return Err(Failure::failed(format!("two files would both be {}\nrename one of them", name.display())));
            }
        }
        Ok(files)
    }

    /// Makes the headers or classes of the kernels in a folder, and their OpenCL for reading. Messages should
    /// name the user's own files, and not their copies in one that `is_temporary`.
    pub fn compile_kernels(&self, folder: &Path, is_temporary: bool) -> Outcome {
        for (source, module) in
            self.sources.iter().flat_map(|source| source.modules().iter().map(move |it| (source, it)))
        {
            let original = source.hand_written(module).filter(|_| is_temporary);
            let input = original.unwrap_or_else(|| folder.join(file_name(module.source.as_ref())));
            let is_opencl = module.source.ends_with(".cl");
            if is_opencl && self.back_end == BackEnd::Cuda {
                return Err(Failure::failed(format!(
                    "{} is OpenCL, and the back end is CUDA\npass --backend opencl",
                    module.source
                )));
            }
            let callable = Callable::read(&input, is_opencl, &self.kernel_flags(source, module), &self.nvcc())?;
            match source.offloaded.as_ref().filter(|_| self.is_java()) {
                Some(it) => callable.write_class(
                    &folder.join(format!("{}.java", module.name)),
                    it.package.as_deref(),
                    &module.name,
                )?,
                None => {
                    callable.write_header(&folder.join(format!("{}.h", module.name)), Style::Clport(&module.name))?
                }
            }
            if let Some(text) = callable.translated.filter(|_| self.back_end == BackEnd::OpenCl) {
                let path = folder.join(format!("{}.cl", module.name));
                let note = format!(
                    "// For reading: the build translates {} anew.\n",
                    input.file_name().unwrap_or_default().display()
                );
                whole_files::write(&path, [note.as_bytes(), &text].concat())?;
            }
        }
        Ok(())
    }

    pub fn write(&self, folder: &Path, prefix: &Path) -> Outcome {
        let mut files = self.editable()?;
        files.insert("Makefile".into(), makefile::text(self, &files, prefix).into_bytes());
        let line = |name: &OsString, bytes: &[u8]| format!("{:x} {}", Sha256::digest(bytes), name.display());
        let record = fs::read_to_string(folder.join(RECORD)).unwrap_or_default();
        let is_empty = fs::read_dir(folder).map_or(!folder.exists(), |mut it| it.next().is_none());
        if !is_empty && record.lines().next() != Some(RECORD_VERSION) {
            return Err(Failure::wrong_call(format!(
                "{} holds what this clport did not write\nchoose a new or empty folder",
                folder.display()
            )));
        }
        // An edit stays as long as what clport would write there is the same as before.
        let lines = Vec::from_iter(files.iter().map(|(name, bytes)| line(name, bytes)));
        let is_recorded = |name: &OsString, bytes: &[u8]| record.lines().any(|it| it == line(name, bytes));
        files.retain(|name, bytes| !is_recorded(name, bytes) || !folder.join(name).exists());
        if let Some((name, _)) = files
            .iter()
            .find(|(name, new)| fs::read(folder.join(name)).is_ok_and(|now| now != **new && !is_recorded(name, &now)))
        {
            return Err(Failure::failed(format!(
                "{} has been edited, and would be overwritten\nmove it away, or choose another folder",
                folder.join(name).display()
            )));
        }
        files.insert(RECORD.into(), format!("{RECORD_VERSION}\n{}\n", lines.join("\n")).into_bytes());
        write_all(folder, &files)?;
        self.compile_kernels(folder, false)
    }
}

pub fn write_all(folder: &Path, files: &Files) -> Outcome {
    fs::create_dir_all(folder).map_err(Failure::at(folder))?;
    whole_files::write_together(&Vec::from_iter(files.iter().map(|(name, bytes)| (folder.join(name), &bytes[..]))))
}
