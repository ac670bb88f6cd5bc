//! Joins a project's description, its translations and its plain files into a port, under the paths that the user knows.

use super::plain::Gathered;
use super::{name_of, repeat, stem_of, warn_of};
use crate::failure::{Failure, Outcome};
use crate::inputs::Project;
use clport_port::description::{Build, Kind, Language, Object, Settings};
use clport_port::{PlainFile, Port, Runtime};
use clport_translate::project::{Built, Translated};
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

/// Also gives the names of the targets, for a message. `gathered` is of the compilations that are not CUDA.
pub fn port(
    project: &mut Project,
    mut translated: Translated,
    gathered: Gathered,
    runtime: &Runtime,
) -> Outcome<(Port, String)> {
    let differs = |built: &Built| built.module.iter().any(|it| *it != built.module[0]);
    if let Some((job, _)) = project.request.jobs.iter().zip(&translated.jobs).find(|it| differs(it.1)) {
        return Err(Failure::failed(format!(
            "the module of {} has other kernels or variables in each variant\ntranslate each into a port of its own",
            project.known_path(&job.source).display()
        )));
    }
    let (units, plain_files) = units(project, &translated, gathered);
    project.complete_targets(|object| units[object].1);
    let build = build(project, &translated, &units);
    for file in translated.sources.iter_mut().flat_map(|source| &mut source.files) {
        (file.path, file.origin) = (project.known_path(&file.path), project.known_path(&file.origin));
    }
    let names: Vec<_> = build.targets.iter().map(|target| target.file.display().to_string()).collect();
    let names = if names.len() > 6 { format!("{} targets", names.len()) } else { names.join(", ") };
    Ok((Port::new(translated.sources, plain_files, &build, runtime)?, names))
}

/// For each compilation its unit of the port, and whether it defines `main`. Then the plain files, sources first.
fn units(project: &Project, translated: &Translated, mut gathered: Gathered) -> (Vec<(usize, bool)>, Vec<PlainFile>) {
    let (mut jobs, mut has_main) = (translated.jobs.iter(), gathered.has_main.into_iter());
    let (mut units, mut files, mut places) = (Vec::new(), Vec::new(), HashMap::new());
    for compilation in &project.described.compilations {
        if let Some(built) = (compilation.language == Language::Cuda).then(|| jobs.next()).flatten() {
            units.push((built.source, translated.sources[built.source].has_main));
            continue;
        }
        let (path, has_main) = (project.known_path(&compilation.source), has_main.next().unwrap_or_default());
        let place = *places.entry(path.clone()).or_insert_with(|| {
            let bytes = gathered.files.remove(&compilation.source).unwrap_or_default();
            files.push(PlainFile { path, bytes, is_source: true, has_main });
            files.len() - 1
        });
        units.push((translated.sources.len() + place, has_main));
    }
    let header = |(path, bytes): (std::path::PathBuf, _)| PlainFile {
        path: project.known_path(&path),
        bytes,
        is_source: false,
        has_main: false,
    };
    files.extend(gathered.files.into_iter().map(header));
    (units, files)
}

fn build(project: &Project, translated: &Translated, units: &[(usize, bool)]) -> Build {
    let described = &project.described;
    let mut left_out = described.left_out.clone();
    let mut objects = Vec::new();
    for (compilation, &(unit, _)) in described.compilations.iter().zip(units) {
        let mut settings = repeat::settings(compilation, &mut left_out);
        let paths = settings.include_folders.iter_mut().chain(&mut settings.forced_includes);
        paths.for_each(|path| *path = project.known_path(path));
        objects.push(Object { unit, language: compilation.language, settings, module: None });
    }
    for (&object, built) in project.job_objects.iter().zip(&translated.jobs) {
        objects[object].settings.last_macros.clone_from(&built.macros);
        objects[object].module = built.module.first().cloned();
    }

    let mut targets = described.targets.clone();
    for ((link, &target), built) in project.request.links.iter().zip(&project.link_targets).zip(&translated.links) {
        let joined = || link.jobs.iter().map(|&job| &objects[project.job_objects[job]].settings);
        let mut seen = BTreeSet::new();
        let settings = Settings {
            last_macros: built.macros.clone(),
            is_link: true,
            include_folders: joined()
                .flat_map(|it| &it.include_folders)
                .filter(|&it| seen.insert(it))
                .cloned()
                .collect(),
            standard: joined().filter_map(|it| it.standard).max(),
            ..Settings::default()
        };
        targets[target].objects.push(objects.len());
        objects.push(Object { unit: built.source, language: Language::Cuda, settings, module: None });
    }
    warn_of(
        "the port's build leaves out flags that name files outside it: {}\n\
         where they are needed, give them to CMake or make in CXXFLAGS or LDFLAGS",
        left_out.iter().map(|flag| project.known_text(flag)),
    );
    let sources = BTreeSet::from_iter(described.compilations.iter().map(|it| &it.source));
    warn_of(
        "NVIDIA's library is named at {}, and a port has none to open with dlopen\n\
         if the program loads its calls from there, include <cuda.h> or <cuda_runtime.h> and call them directly",
        sources.into_iter().filter_map(|it| Some(format!("{}:{}", name_of(it), line_naming_cuda(it)?))),
    );

    let libraries = crate::installation::Installation::find().ok().map(|it| it.template_libraries());
    let is_foreign =
        |folder: &&std::path::PathBuf| !folder.starts_with(&described.home) || Some(*folder) == libraries.as_ref();
    let foreign = described.absolute_folders.iter().filter(is_foreign);
    let first = targets.iter().min_by_key(|target| target.kind);
    let first = first.map(|it| if it.kind == Kind::Program { name_of(&it.file) } else { stem_of(&it.file) });
    Build {
        name: described.name.clone().filter(|_| targets.len() > 1).or(first).unwrap_or_default(),
        objects,
        targets,
        variants: project.request.variants.clone(),
        foreign_folders: foreign.cloned().collect(),
    }
}

fn line_naming_cuda(source: &Path) -> Option<usize> {
    let bytes = fs::read(source).ok()?;
    let is_naming = |line: &str| ["libcuda.so", "libcudart.so"].iter().any(|it| line.contains(&format!("\"{it}")));
    String::from_utf8_lossy(&bytes).lines().position(is_naming).map(|it| it + 1)
}
