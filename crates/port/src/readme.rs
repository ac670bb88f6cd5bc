//! Writes a port's `README.md`, for someone who has the port and has never seen clport.

use crate::Unit;
use crate::cmake::{Kind, Target};

pub(crate) fn readme(target: &Target, units: &[Unit]) -> String {
    let name = &target.file_name;
    let result = match target.kind {
        Kind::Program if name.contains(' ') => format!("'build/{name}'"),
        Kind::Program => format!("build/{name}"),
        Kind::StaticLibrary => {
            format!("# link with build/lib{name}.a, build/libclport_runtime.a, -lOpenCL and -pthread")
        }
        Kind::SharedLibrary => format!("# link with build/lib{name}.so"),
    };
    let mut rows = String::new();
    for unit in units {
        let source = unit.source.display();
        rows += &format!("| `{source}` | Host code |\n");
        if let Some(kernels) = &unit.kernels {
            rows += &format!("| `{}` | The kernels of `{source}`, in OpenCL C |\n", kernels.display());
        }
    }
    format!(include_str!("readme.md.in"), name = name, result = result, rows = rows)
}
