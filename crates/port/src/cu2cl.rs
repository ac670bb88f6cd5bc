//! Lays translations out under the names that CU2CL gives its files, for builds that were written for those.
//!
//! Such a build passes no flags of ours and knows no folder of ours. So every include becomes a relative path, and all
//! that clport adds is packed into the three `cu2cl_util` files. Programs read their `.cl` files when they start.

use crate::directives::includes;
use crate::merge::{self, Files};
use crate::paths::{folder_of, normalize, quoted, relative};
use crate::{Error, Runtime, Tree, embed};
use clport_translate::{File, Role, Translation};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

const READER: &str = include_str!("../../../runtime/plain/read_kernels.c");

pub struct Order<'a> {
    /// Where the `cu2cl_util` files go, and from where the program runs.
    pub folder: &'a Path,
    pub include_folders: &'a [PathBuf],
    /// The `-D` and `-U` flags, which kernels must see too.
    pub macros: &'a [String],
    /// What is added to the options of `clBuildProgram`.
    pub build_options: &'a str,
    /// Whether `kernel` becomes `knl` in the names of OpenCL files.
    pub renames: bool,
}

struct Layout<'a> {
    order: &'a Order<'a>,
    runtime: &'a Runtime,
    files: &'a Files,
    /// The new path of each file that is written.
    names: BTreeMap<&'a Path, PathBuf>,
    /// Those of our headers that host code includes, and those that kernels do.
    ours: [BTreeSet<PathBuf>; 2],
}

/// Gives the files by their absolute paths.
pub fn files(translations: Vec<Translation>, order: &Order, runtime: &Runtime) -> Result<Tree, Error> {
    let merge::Merged { files, units } = merge::merge(translations, Vec::new())?;
    let mut layout = Layout { order, runtime, files: &files, names: BTreeMap::new(), ours: Default::default() };
    layout.choose_names();
    let mut tree = Tree::new();
    for (path, name) in layout.names.clone() {
        let text = layout.mended(&files[path], &name);
        if tree.insert(name.clone(), text).is_some() {
            return Err(Error::Conflict(format!("two files would become {}\nrename one of them", name.display())));
        }
    }
    for unit in &units {
        let (source, kernels) = (&files[&unit.source], layout.device_name(&files[&unit.source].origin));
        let text = tree.entry(kernels.clone()).or_insert_with(|| b"// This source has no kernels.\n".into());
        text.splice(0..0, layout.definitions(unit.kernels.is_some()).into_bytes());
        if let (Some(old), Some(text)) = (&unit.kernels, tree.get_mut(&layout.names[&*source.path])) {
            read_at_start(text, old, &relative(&kernels, order.folder));
        }
    }
    layout.add_utilities(&mut tree)?;
    Ok(tree)
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    [path.as_os_str(), ending.as_ref()].into_iter().collect::<OsString>().into()
}

fn is_device_side(file: &File) -> bool {
    matches!(file.role, Role::Kernels | Role::KernelHeader)
}

/// Replaces the include through which a port's build embeds the kernels.
fn read_at_start(host: &mut Vec<u8>, old: &Path, new: &Path) {
    let embedded = with_ending(Path::new(old.file_name().unwrap_or_default()), ".h");
    let Some(span) = includes(host).find(|it| it.name == embedded).map(|it| it.span) else { return };
    let comment = host[..span.start].split_inclusive(|it| *it == b'\n').rev().take(2).map(<[u8]>::len).sum::<usize>();
    let text = [
        &b"// The kernels, which are read when the program starts.\nstatic const char clport_source_name[] = "[..],
        &quoted(new),
        b";\n#define clport_source cu2cl_read_kernels(clport_source_name)",
    ];
    host.splice(span.start - comment..span.end + 1, text.concat());
}

impl Layout<'_> {
    fn utility(&self, ending: &str) -> PathBuf {
        self.order.folder.join("cu2cl_util").with_extension(ending)
    }

    fn device_name(&self, origin: &Path) -> PathBuf {
        let mut name = origin.file_name().unwrap_or_default().as_encoded_bytes().to_vec();
        while let Some(at) = name.windows(6).position(|it| it == b"kernel").filter(|_| self.order.renames) {
            name.splice(at..at + 6, *b"knl");
        }
        with_ending(&origin.with_file_name(OsString::from_vec(name)), "-cl.cl")
    }

    fn find(&self, name: &Path, from: &File) -> Option<&File> {
        let folders = self.order.include_folders.iter().map(PathBuf::as_path);
        [folder_of(&from.path)].into_iter().chain(folders).find_map(|it| self.files.get(&normalize(&it.join(name))))
    }

    /// A header from elsewhere that needs no change is left alone.
    fn choose_names(&mut self) {
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, self.names.len()) != count {
            for file in self.files.values() {
                let leads_to_new = |name| self.find(name, file).is_some_and(|it| self.names.contains_key(&*it.path));
                let is_ours = |name| self.find(name, file).is_none() && self.runtime.include.join(name).is_file();
                let stays = file.role == Role::HostHeader
                    && !file.origin.starts_with(self.order.folder)
                    && std::fs::read(&file.origin).is_ok_and(|old| old == file.bytes)
                    && !includes(&file.bytes).any(|it| leads_to_new(it.name) || is_ours(it.name));
                let name = match file.role {
                    _ if stays => continue,
                    Role::HostSource => with_ending(&file.origin, "-cl.cpp"),
                    Role::HostHeader => with_ending(&file.origin, "-cl.h"),
                    Role::SetUp => self.utility("h"),
                    Role::Kernels => self.device_name(&file.origin),
                    Role::KernelHeader => {
                        self.device_name(&file.path.with_extension(file.origin.extension().unwrap_or_default()))
                    }
                };
                self.names.insert(&file.path, name);
            }
        }
    }

    /// The text of a file, with each include leading straight to what it names.
    fn mended(&mut self, file: &File, new_path: &Path) -> Vec<u8> {
        let (mut text, is_device) = (file.bytes.clone(), is_device_side(file));
        for include in Vec::from_iter(includes(&file.bytes)).into_iter().rev() {
            let target = match self.find(include.name, file) {
                Some(found) => self.names.get(&*found.path).unwrap_or(&found.path).clone(),
                None if self.runtime.opencl.join(include.name).is_file() => {
                    self.ours[1].insert(include.name.into());
                    self.utility("cl")
                }
                None if !is_device && self.runtime.include.join(include.name).is_file() => {
                    if file.role == Role::SetUp {
                        text.splice(include.span.start - 1..include.span.end + 1, quoted(include.name));
                        continue;
                    }
                    self.ours[0].insert(include.name.into());
                    self.utility("h")
                }
                None => continue,
            };
            text.splice(include.span.start - 1..include.span.end + 1, quoted(&relative(&target, folder_of(new_path))));
        }
        text
    }

    /// The options of `clBuildProgram` may overrule them.
    fn definitions(&self, are_wanted: bool) -> String {
        let all = embed::definitions(self.order.macros).into_iter().filter(|_| are_wanted);
        let line = |definition: &str| {
            let (head, value) = definition.split_once('=').unwrap_or((definition, "1"));
            format!("#ifndef {}\n#define {head} {value}\n#endif\n", head.split('(').next().unwrap_or(head))
        };
        all.map(line).collect()
    }

    /// One text for all that `names` and `start` include from our folders.
    fn packed<'a>(&self, start: &[u8], names: impl Iterator<Item = &'a PathBuf>, library: &Path) -> Vec<u8> {
        let lines = names.flat_map(|name| [b"#include ".to_vec(), quoted(name), b"\n".to_vec()]);
        let text = [start.to_vec()].into_iter().chain(lines).collect::<Vec<_>>().concat();
        let read = |path: &Path| std::fs::read(path).ok().filter(|_| !path.ends_with(crate::runtime::PARSE_ONLY));
        let sources =
            embed::Sources { read: &read, include_folders: std::slice::from_ref(&self.runtime.include), library };
        let packed = embed::program(&library.join("cu2cl_util"), &text, &[], &sources);
        packed.split_inclusive(|it| *it == b'\n').filter(|it| !it.starts_with(b"#line ")).flatten().copied().collect()
    }

    fn add_utilities(&self, tree: &mut Tree) -> Result<(), Error> {
        let options = quoted(Path::new(self.order.build_options));
        let options = [&b"#define CLPORT_BUILD_OPTIONS "[..], &options, b"\n"].concat();
        let set_up = tree.remove(&self.utility("h")).unwrap_or_default();
        let host_texts = Vec::from_iter(self.files.values().filter(|it| !is_device_side(it)).map(|it| &*it.bytes));
        let sources = self.runtime.sources_for(&host_texts, self.order.macros)?;
        let header = [
            &b"// What the translated files share.\n#ifndef CU2CL_UTIL_H\n#define CU2CL_UTIL_H\n\n"[..],
            &options,
            b"extern \"C\" const char *cu2cl_read_kernels(const char *path);\n\n",
            &self.packed(&set_up, self.ours[0].iter(), &self.runtime.include),
            b"#endif\n",
        ];
        let mut code = READER.as_bytes().to_vec();
        if !sources.is_empty() {
            code.extend(b"\n#ifndef __cplusplus\n#error This program needs a runtime in C++: compile this file with g++\n#else\n");
            code.extend(&options);
            let names = sources.keys().filter(|it| it.extension().is_some_and(|it| it == "cpp"));
            code.extend(self.packed(b"", names, &self.runtime.source));
            code.extend(b"#endif\n");
        }
        let library = self.packed(b"// What the kernels share.\n", self.ours[1].iter(), &self.runtime.opencl);
        tree.extend([("h", header.concat()), ("c", code), ("cl", library)].map(|it| (self.utility(it.0), it.1)));
        Ok(())
    }
}
