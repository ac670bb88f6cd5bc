//! Finds OpenCL's loader. clport itself does not link it, so that it can translate, and explain, where there is none.

use crate::failure::{Failure, Outcome};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The name that a driver's package brings. `libOpenCL.so` comes only with a development package.
const NAME: &str = "libOpenCL.so.1";

pub struct Loader {
    pub library: PathBuf,
    /// Whether the dynamic linker finds it unaided.
    pub is_standard: bool,
}

impl Loader {
    pub fn find() -> Outcome<Self> {
        let first_in =
            |folders: Vec<PathBuf>| folders.iter().map(|folder| folder.join(NAME)).find(|path| path.is_file());
        if let Some(library) = first_in(system_folders()).or_else(known_to_ldconfig) {
            return Ok(Self { library, is_standard: true });
        }
        let library = first_in(other_folders()).and_then(|path| std::path::absolute(path).ok()).ok_or_else(|| {
            Failure::failed(format!(
                "OpenCL's loader, {NAME}, is not installed\n\
                 on Debian or Ubuntu, install ocl-icd-libopencl1 and your GPU's driver, or pocl-opencl-icd for the CPU\n\
                 if the loader is in an unusual folder, add that to LD_LIBRARY_PATH"
            ))
        })?;
        Ok(Self { library, is_standard: false })
    }

    pub fn folder(&self) -> &Path {
        clport_port::paths::folder_of(&self.library)
    }
}

fn system_folders() -> Vec<PathBuf> {
    vec![format!("/usr/lib/{}-linux-gnu", env::consts::ARCH).into(), "/usr/lib64".into()]
}

fn known_to_ldconfig() -> Option<PathBuf> {
    let listing = Command::new("/sbin/ldconfig").arg("-p").output().ok()?.stdout;
    let listing = String::from_utf8_lossy(&listing);
    let line = listing.lines().find(|line| line.trim_start().starts_with(NAME) && line.contains("64)"))?;
    Some(line.split_once(" => ")?.1.into())
}

fn other_folders() -> Vec<PathBuf> {
    let listed = ["LD_LIBRARY_PATH", "LIBRARY_PATH"].into_iter().filter_map(env::var_os);
    let mut folders: Vec<_> = listed.flat_map(|list| env::split_paths(&list).collect::<Vec<_>>()).collect();
    let toolkits = ["CUDA_HOME", "CUDA_PATH"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    folders.extend(toolkits.chain(["/usr/local/cuda".into(), "/usr/local/nvidia".into()]).map(|kit| kit.join("lib64")));
    folders.push("/opt/rocm/lib".into());
    folders
}
