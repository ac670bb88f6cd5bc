//! Reads a file of kernels for `clport kernels` and `swan`, and writes what calls them.

mod for_cuda;
mod hand_written;

use crate::commands::run::as_operand;
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc;
use crate::translation::show_once;
use crate::whole_files;
use clport_bindings::c::{self, Style};
use clport_bindings::{Interface, Payload, java};
use clport_diagnostics::Diagnostic;
use clport_port::paths::{folder_of, normalize, relative};
use clport_translate::{Options, Role};
pub use for_cuda::Nvcc;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub struct Callable {
    /// The OpenCL file that CUDA has become.
    pub translated: Option<Vec<u8>>,
    interface: Interface,
    payload: Payload,
    source: PathBuf,
    /// That, and the headers that it is known to include.
    inputs: Vec<PathBuf>,
    options: Options,
    installation: Installation,
}

impl Callable {
    /// `flags` are nvcc's.
    pub fn read(input: &Path, is_opencl: bool, flags: &[OsString], nvcc: &Nvcc) -> Outcome<Self> {
        let line = [&["-x".into(), "cu".into(), "-ptx".into(), as_operand(input)], flags].concat();
        let options = Options { module: true, relocatable: false, ..nvcc::parse(&line)?.options };
        fs::read(input).map_err(Failure::at(input))?;
        let (source, installation) = (whole(input)?, Installation::find()?);
        let name = input.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut payload = Payload { name, ..Payload::default() };
        let (mut inputs, mut translated) = (vec![source.clone()], None);
        let interface = if is_opencl {
            hand_written::read(&source, &options, &installation, &mut payload)?
        } else {
            let read = clport_translate::callable(&installation.toolchain(), &source, &options);
            let read = read.map_err(refused(input))?;
            show_once(&read.translation.warnings);
            payload.opencl = nvcc::module::image(&source, &read.translation, &options, &installation.runtime())?;
            for_cuda::add(&source, &read, &options, nvcc, &mut payload)?;
            translated = read.translation.files.into_iter().find(|it| it.role == Role::Kernels).map(|it| it.bytes);
            inputs.extend(read.cuda.files.into_keys());
            read.interface
        };
        if !interface.has_kernels() {
            return Err(Failure::failed(format!(
                "{} has no kernels\na template needs an explicit instantiation, such as \
                 `template __global__ void sum<float>(float *);`",
                input.display()
            )));
        }
        Ok(Self { translated, interface, payload, source, inputs, options, installation })
    }

    /// The user's own headers give their types if C can read them, so that host code which includes them too has one
    /// type and not two.
    pub fn write_header(&self, output: &Path, style: Style) -> Outcome {
        let header = |included: &c::Included| {
            c::header(&self.interface, &self.payload, style, included).map_err(refused(&self.source))
        };
        let (mut included, place) = (c::Included::new(), whole(output)?);
        let headers = self.interface.headers();
        // One that includes another works only together with it.
        let groups = [Vec::from_iter(headers.clone())].into_iter().chain(headers.iter().map(|it| vec![*it]));
        for group in groups {
            let mut trial = included.clone();
            trial.extend(group.into_iter().map(|it| (it.to_owned(), it.display().to_string())));
            if trial != included && self.is_c(&header(&trial)?)? {
                included = trial;
            }
        }
        included.iter_mut().for_each(|(path, name)| *name = relative(path, folder_of(&place)).display().to_string());
        self.write(output, &header(&included)?)
    }

    pub fn write_class(&self, output: &Path, package: Option<&str>, name: &str) -> Outcome {
        self.write(output, &java::class(&self.interface, &self.payload, package, name).map_err(refused(&self.source))?)
    }

    fn is_c(&self, header: &str) -> Outcome<bool> {
        let scratch = nvcc::scratch_folder()?;
        let file = scratch.path().join("trial.c");
        fs::write(&file, header).map_err(Failure::at(&file))?;
        let mut command = c_compiler(&self.options);
        command.arg("-fsyntax-only").arg("-I").arg(self.installation.include()).arg(&file);
        Ok(command.stderr(Stdio::null()).status().map_err(no_c_compiler)?.success())
    }

    fn write(&self, output: &Path, text: &str) -> Outcome {
        self.inputs.iter().try_for_each(|input| require_other_file(input, output))?;
        whole_files::write(output, text)
    }
}

pub fn require_other_file(input: &Path, output: &Path) -> Outcome {
    if output.canonicalize().is_ok_and(|it| input.canonicalize().is_ok_and(|input| it == input)) {
        return Err(Failure::wrong_call(format!("{} is an input, and cannot be the output too", output.display())));
    }
    Ok(())
}

pub fn whole(path: &Path) -> Outcome<PathBuf> {
    Ok(normalize(&path::absolute(path).map_err(Failure::at(path))?))
}

pub fn refused(source: &Path) -> impl FnOnce(Vec<Diagnostic>) -> Failure {
    move |problems| Failure::failed(format!("could not translate {}: {}", source.display(), show_once(&problems)))
}

/// With the macros and the folders of the kernels.
pub fn c_compiler(options: &Options) -> Command {
    let given = env::var("CC").ok().and_then(|it| shlex::split(&it)).unwrap_or_default();
    let mut command = Command::new(given.first().map_or("cc", String::as_str));
    command.args(given.iter().skip(1)).args(&options.macros).stdin(Stdio::null());
    for folder in options.include_folders.iter().chain(&options.system_folders) {
        command.arg("-I").arg(folder);
    }
    command
}

pub fn no_c_compiler(error: std::io::Error) -> Failure {
    Failure::failed(format!("cannot start the C compiler: {error}\ninstall one as `cc`, or name it in CC"))
}
