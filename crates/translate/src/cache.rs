//! Keeps each file's draft in the user's cache, so that translating a project again does only what has changed.
//!
//! A draft serves as long as the files that it read are the same, and no new header hides one of them.

use crate::draft::{Draft, Task};
use clport_frontend::{Toolchain, stamp};
use clport_tree::lex::{self, Kind};
use clport_tree::{decode, to_path};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{env, fs};

/// How long an entry lasts without being used.
const LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct Cache {
    folder: PathBuf,
    /// Stands for this build of clport, which is the version of the entries' format.
    translator: u64,
}

/// What a draft rests on apart from the user's text, and a hash of how things stood with that.
#[derive(serde::Serialize, serde::Deserialize)]
struct Surroundings {
    paths: Vec<String>,
    state: u64,
}

fn state(paths: &[String]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        fs::metadata(to_path(path))
            .ok()
            .filter(|it| it.is_file())
            .map(|it| (it.len(), it.modified().ok()))
            .hash(&mut hasher);
    }
    hasher.finish()
}

impl Cache {
    pub fn open(toolchain: &Toolchain) -> Option<Self> {
        let folder = toolchain.cache.as_ref()?.join("translations");
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder).ok()?;
        for entry in fs::read_dir(&folder).ok()?.flatten() {
            let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
            if age.is_some_and(|age| age > LIFE) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let mut hasher = DefaultHasher::new();
        [&env::current_exe().ok()?, &toolchain.exporter, &toolchain.include]
            .iter()
            .for_each(|it| stamp(it, &mut hasher));
        Some(Self { folder, translator: hasher.finish() })
    }

    /// A later build of clport takes the same place, so that entries do not pile up.
    fn place(&self, task: &Task) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        (task.source, task.options, task.purpose, task.part).hash(&mut hasher);
        self.folder.join(format!("{:016x}", hasher.finish()))
    }

    pub fn find(&self, task: &Task) -> Option<Draft> {
        let bytes = fs::read(self.place(task)).ok()?;
        let (check, body) = bytes.split_first_chunk()?;
        if *check != self.check(body) {
            return None;
        }
        let (surroundings, draft): (Surroundings, Draft) = postcard::from_bytes(body).ok()?;
        let is_same = |it: &clport_host::Draft| fs::read(to_path(&it.origin)).is_ok_and(|now| now == it.bytes);
        let serves = draft.host.iter().all(is_same) && state(&surroundings.paths) == surroundings.state;
        let _ = fs::File::open(self.place(task)).and_then(|file| file.set_modified(SystemTime::now()));
        serves.then_some(draft)
    }

    /// A failure costs only time, the next time.
    pub fn keep(&self, task: &Task, draft: &Draft) -> Option<()> {
        let mut paths = draft.system_headers.clone();
        paths.extend(draft.host.iter().flat_map(|it| hiding_places(it, task)));
        paths.sort();
        paths.dedup();
        let body = postcard::to_stdvec(&(Surroundings { state: state(&paths), paths }, draft)).ok()?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder).ok()?;
        file.write_all(&[&self.check(&body), &body[..]].concat()).ok()?;
        file.persist(self.place(task)).ok().map(drop)
    }

    fn check(&self, body: &[u8]) -> [u8; 8] {
        let mut hasher = DefaultHasher::new();
        (self.translator, body).hash(&mut hasher);
        hasher.finish().to_le_bytes()
    }
}

/// The places where the search for a header that this file names found nothing.
fn hiding_places(file: &clport_host::Draft, task: &Task) -> Vec<String> {
    let lexemes = lex::lex(&file.bytes);
    let lines =
        lexemes.split(|it| it.kind == Kind::Newline).filter(|line| line.iter().any(|it| it.directive.is_some()));
    let texts = lines.map(|line| decode(&file.bytes[line[0].start..line[line.len() - 1].end]));
    let beside = to_path(&file.origin).with_file_name("");
    let folders = || [&beside].into_iter().chain(&task.options.include_folders).chain(&task.options.system_folders);
    let mut all = Vec::new();
    for text in texts.filter(|it| it.contains("include")) {
        let name = to_path(text.split(['"', '<', '>']).nth(1).unwrap_or_default());
        let absent = folders().map(|folder| folder.join(&name)).filter(|path| !path.exists());
        all.extend(absent.map(|path| decode(path.as_os_str().as_encoded_bytes())));
    }
    all
}
