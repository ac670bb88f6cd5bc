//! What clport-nvcc says about itself. Build systems parse all of it, so each text has the shape of nvcc's.

use super::host::{joined, quoted};
use crate::installation::Installation;
use crate::render;
use std::env;

/// CMake knows a compiler by the quoted words. The release is the version of CUDA that our headers declare, and
/// scripts expect it in the fourth line.
pub const VERSION: &str = concat!(
    "clport-nvcc ",
    env!("CARGO_PKG_VERSION"),
    ": builds CUDA programs for OpenCL\n\
     It is not NVIDIA's compiler, but takes its place in builds that look for\n\
     \"nvcc: NVIDIA (R) Cuda compiler driver\"\n\
     Cuda compilation tools, release 11.8, V11.8.0\n\
     Build cuda_11.8.r11.8/clport\n"
);

/// Those that builds expect of that release. `-arch` takes any other too.
const ARCHITECTURES: [u32; 16] = [35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90];

pub fn architectures(kind: &str, separator: &str) -> String {
    ARCHITECTURES.map(|number| format!("{kind}_{number}")).join(separator)
}

pub fn help() -> String {
    let known = |kind| textwrap::indent(&textwrap::fill(&architectures(kind, ", "), 100), "  ");
    format!("{}\nArchitectures:\n{}\n{}\n", include_str!("help.txt"), known("compute"), known("sm"))
}

/// The settings with which `-v` and `-dryrun` begin.
pub fn show_settings(installation: &Installation) {
    // A build without a cache folder can do without the rest.
    if let Ok(top) = installation.toolkit() {
        let top = top.display();
        // CMake takes the toolkit's root from the last of these, and does not look inside.
        render::status(&format!("#$ _HERE_={top}/bin\n#$ TOP={top}\n#$ NVVMIR_LIBRARY_DIR={top}/nvvm/libdevice"));
    }
    render::status(&format!(
        "#$ PATH={}\n#$ INCLUDES={}\n#$ LIBRARIES={}",
        env::var_os("PATH").unwrap_or_default().display(),
        quoted(&joined("-I", installation.include())),
        quoted(&joined("-L", installation.libraries())),
    ));
}
