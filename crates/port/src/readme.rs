//! Writes a port's `README.md`, for someone who has the port and has never seen clport.

use crate::Unit;
use crate::description::{Kind, Language};
use crate::plan::Plan;
use clport_translate::project::VARIANT_MACRO;
use std::collections::BTreeSet;

pub(crate) fn readme(plan: &Plan, units: &[Unit], build: &str) -> String {
    let mut results = String::new();
    for product in &plan.products {
        let file = format!("{build}/{}", product.file.display());
        results += &match product.target.kind {
            Kind::Program if file.contains(' ') => format!("'{file}'\n"),
            Kind::Program => format!("{file}\n"),
            Kind::StaticLibrary => format!("# link with {file}, {build}/libclport_runtime.a, -lOpenCL and -pthread\n"),
            Kind::SharedLibrary => format!("# link with {file}\n"),
        };
    }
    let sources = plan.groups.iter().flat_map(|group| &group.sources);
    let translated: BTreeSet<_> = sources.filter(|it| it.1 == Language::Cuda).map(|it| &it.0.source).collect();
    let mut rows = String::new();
    for unit in units.iter().filter(|unit| translated.contains(&unit.source)) {
        let source = unit.source.display();
        rows += &format!("| `{source}` | Host code |\n");
        if let Some(kernels) = &unit.kernels {
            rows += &format!("| `{}` | The kernels of `{source}`, in OpenCL C |\n", kernels.display());
        }
    }
    let mut variants = String::new();
    if !plan.build.variants.is_empty() {
        variants = format!(
            "\nChoose a variant with `-D{VARIANT_MACRO}=1` for CMake, or `{VARIANT_MACRO}=1` for make.\n\n\
             | Variant | Adds |\n|---|---|\n| 0 | Nothing. It is the default. |\n"
        );
        for (index, flags) in plan.build.variants.iter().enumerate() {
            variants += &format!("| {} | `{}` |\n", index + 1, flags.join(" "));
        }
    }
    let name = &plan.build.name;
    format!(
        include_str!("readme.md.in"),
        name = name,
        build = build,
        results = results,
        rows = rows,
        variants = variants
    )
}
