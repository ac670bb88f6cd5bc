//! Applies `--host opencl` to the drafts of a whole project.

use crate::draft::Draft;
use crate::project::Job;
use crate::{File, Role, Toolchain, Translation};
use clport_opencl::{Foreign, HEADER, Input, Plan, Stay, Vocabulary};
use clport_tree::{decode, lex, to_path};
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// What is linked with the CUDA files, and must go on working as it is.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The sources that are not CUDA, with their headers.
    pub files: Vec<PathBuf>,
    /// Whether the port is, or holds, a library for others to call.
    pub is_library: bool,
    /// How the comments start that say what stayed on the runtime and why, if there are to be such.
    pub note: Option<String>,
}

impl Surroundings {
    fn foreign(&self, jobs: &[Job], drafts: &[Draft]) -> Foreign {
        // A forced include is read before the generated header.
        let forced = jobs.iter().flat_map(|it| &it.options.forced_includes);
        let paths: Vec<&PathBuf> = self.files.iter().chain(forced).collect();
        let mut words = HashSet::new();
        for bytes in paths.iter().filter_map(|it| std::fs::read(it).ok()) {
            let tokens = lex::lex(&bytes).into_iter().filter(lex::Lexeme::is_token);
            let texts = tokens
                .filter(|it| it.kind == lex::Kind::Word || it.directive.is_some())
                .map(|it| decode(&bytes[it.range()]));
            // Fortran has no case, and its compilers add an underscore.
            words.extend(
                texts
                    .map(|it| it.trim_matches('"').trim_end_matches(".h").to_string())
                    .flat_map(|it| [it.to_lowercase() + "_", it]),
            );
        }
        let is_library = self.is_library || !drafts.iter().any(|it| it.has_main) && self.files.is_empty();
        Foreign {
            words,
            files: paths.into_iter().map(|it| text_of(it)).collect(),
            is_library,
            is_forced: jobs.iter().any(|it| !it.options.forced_includes.is_empty()),
        }
    }
}

/// Makes a draft again, with offsets after these kernel parameters.
type Redo<'a> = dyn Fn(usize, Vec<(String, usize)>) -> Option<Draft> + Sync + 'a;

pub struct Upgrade {
    pub plan: Plan,
    foreign: Foreign,
    /// The deepest folder that holds all source files, where the generated header goes.
    folder: PathBuf,
    header: &'static str,
}

fn text_of(path: &Path) -> String {
    decode(path.as_os_str().as_encoded_bytes())
}

/// The drafts that the plan changes, each with its position. There are none if one would no longer suit the plan.
fn with_offsets(drafts: &[Draft], plan: &Plan, redo: &Redo) -> Option<Vec<(usize, Draft)>> {
    let wanted = |draft: &Draft| {
        Vec::from_iter(plan.offsets.iter().filter(|it| draft.host.iter().any(|file| file.origin == it.0)).cloned())
    };
    let changed = drafts.par_iter().map(wanted).enumerate().filter(|it| !it.1.is_empty());
    let suits = |it: &Draft| it.problems.is_empty() && it.runtime_needs.is_empty();
    changed.map(|(at, offsets)| Some((at, redo(at, offsets).filter(suits)?))).collect()
}

impl Upgrade {
    pub fn new(toolchain: &Toolchain, drafts: &mut [Draft], around: &Surroundings, jobs: &[Job], redo: &Redo) -> Self {
        let foreign = around.foreign(jobs, drafts);
        let mut vocabulary = Vocabulary::new(text_of(&toolchain.include));
        for entry in walkdir::WalkDir::new(&toolchain.include).follow_links(true).into_iter().flatten() {
            if let (Ok(name), Ok(bytes)) = (entry.path().strip_prefix(&toolchain.include), std::fs::read(entry.path()))
            {
                vocabulary.add(text_of(name), &bytes);
            }
        }
        let plan_with = |drafts: &[Draft], more: Option<Stay>| {
            let needs = drafts.iter().flat_map(|it| &it.runtime_needs).cloned();
            clport_opencl::plan(&Input {
                outlines: drafts.iter().flat_map(|it| &it.outline).collect(),
                drafts: drafts.iter().flat_map(|it| &it.host).collect(),
                expanded_words: drafts.iter().flat_map(|it| &it.host_words).map(String::as_str).collect(),
                foreign: &foreign,
                vocabulary: &vocabulary,
                kernel_needs: needs.map(|(location, reason)| Stay { location, reason }).chain(more).collect(),
                note: around.note.as_deref(),
            })
        };
        let mut plan = plan_with(drafts, None);
        match with_offsets(drafts, &plan, redo) {
            Some(all) => all.into_iter().for_each(|(at, draft)| drafts[at] = draft),
            None => {
                let reason = "a kernel cannot take an offset beside a pointer".into();
                plan = plan_with(drafts, Some(Stay { location: None, reason }));
            }
        }
        let sources: Vec<PathBuf> = drafts.iter().map(|it| to_path(&it.host[0].origin)).collect();
        let holds_all = |folder: &&Path| sources.iter().all(|it| it.starts_with(folder));
        let folder =
            sources.first().and_then(|it| it.ancestors().skip(1).find(holds_all)).unwrap_or(Path::new("/")).into();
        let own = drafts.iter().flat_map(|it| &it.host).map(|it| &it.origin).chain(&foreign.files);
        let header =
            if own.map(|it| to_path(it)).any(|it| it.ends_with(HEADER)) { "clport_opencl_host.h" } else { HEADER };
        Self { plan, foreign, folder, header }
    }

    /// There is none for a header that unchanged code reads too.
    pub fn for_file(&self, draft: &clport_host::Draft) -> Option<clport_host::Upgrade<'_>> {
        let depth = to_path(&draft.origin).components().count().saturating_sub(self.folder.components().count() + 1);
        (draft.is_main || !self.foreign.files.contains(&draft.origin)).then(|| clport_host::Upgrade {
            edits: self.plan.edits.get(&draft.origin).map_or(&[], Vec::as_slice),
            watched: &self.plan.watched,
            is_plain: self.plan.is_plain,
            header: format!("\"{}{}\"", "../".repeat(depth), self.header),
        })
    }

    pub fn add_header(&self, translations: &mut [Translation]) {
        let files = translations
            .iter()
            .flat_map(|it| &it.files)
            .filter(|it| matches!(it.role, Role::HostSource | Role::HostHeader));
        let mut seen = HashSet::new();
        let bytes = self.plan.header(files.filter(|it| seen.insert(&it.path)).map(|it| &*it.bytes)).into_bytes();
        let path = self.folder.join(self.header);
        if let Some(first) = translations.first_mut() {
            first.files.push(File { origin: path.clone(), path, role: Role::SetUp, bytes });
        }
    }
}
