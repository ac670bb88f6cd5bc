//! What the user must hear after a port is written: which edits were kept, and which files need a look.

use crate::Error;
use std::path::PathBuf;

/// Something that befell one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Merged,
    /// The file's edits went with it from this path.
    MovedFrom(PathBuf),
    StaysDeleted,
    BothChanged,
    BothAdded,
    Unresolved,
    DeletedButChanged,
    EditedButRemoved,
    /// It was saved in the instant of its replacement, and that version lies at this path.
    SavedLate(PathBuf),
}

impl Event {
    fn is_conflict(&self) -> bool {
        !matches!(self, Self::Merged | Self::MovedFrom(_) | Self::StaysDeleted)
    }

    fn text(&self) -> String {
        let choose = "keep what you want between <<<<<<< and >>>>>>>, and delete the marks";
        match self {
            Self::Merged => "merged with your edits".into(),
            Self::MovedFrom(path) => format!("takes the place of {}, and has your edits of it", path.display()),
            Self::StaysDeleted => "stays deleted; to get it back, copy it from a translation into a new folder".into(),
            Self::BothChanged => format!("you and the translation changed the same lines; {choose}"),
            Self::BothAdded => format!("you and the translation both added it; {choose}"),
            Self::Unresolved => format!("still holds an earlier conflict; {choose}"),
            Self::DeletedButChanged => {
                "you deleted it and the translation changed it, so it is back; use it or delete it again".into()
            }
            Self::EditedButRemoved => {
                "you edited it and the translation no longer has it; move your edits elsewhere and delete it".into()
            }
            Self::SavedLate(copy) => {
                format!("was saved while clport wrote the port; take your edits from {}", copy.display())
            }
        }
    }
}

/// The account of a port that has been written.
#[derive(Debug, Default)]
#[must_use = "the port may hold conflicts"]
pub struct Written {
    /// As the user named it.
    pub(super) folder: PathBuf,
    pub(super) events: Vec<(PathBuf, Event)>,
}

impl Written {
    /// A run that first finishes a killed one meets the same files twice. The first account is the fuller.
    pub(super) fn add(&mut self, mut events: Vec<(PathBuf, Event)>) {
        let is_told = |path: &PathBuf| self.events.iter().any(|(told, event)| told == path && event.is_conflict());
        events.retain(|it| !(self.events.contains(it) || it.1 == Event::Unresolved && is_told(&it.0)));
        self.events.extend(events);
    }

    fn lines(&self, conflicts: bool) -> Vec<String> {
        let events = self.events.iter().filter(|(_, event)| event.is_conflict() == conflicts);
        events.map(|(path, event)| format!("{}: {}", self.folder.join(path).display(), event.text())).collect()
    }

    /// One line for each file that differs from a fresh translation's and needs no action.
    pub fn notes(&self) -> Vec<String> {
        self.lines(false)
    }

    /// Fails if any file needs the user's hand, saying which and why.
    pub fn without_conflicts(&self) -> Result<(), Error> {
        let lines = self.lines(true);
        if lines.is_empty() {
            return Ok(());
        }
        let files = if lines.len() == 1 { "1 file".into() } else { format!("{} files", lines.len()) };
        let folder = self.folder.display();
        Err(Error::Conflict(format!("wrote {folder}, with conflicts in {files}\n{}", lines.join("\n"))))
    }
}
