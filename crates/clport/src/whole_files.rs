//! Writes output so that a failure, such as a full disk, leaves the earlier files as they were. Half a file with a new
//! date would also pass for up to date in the next `make`.

use crate::failure::{Failure, Outcome};
use clport_port::paths::folder_of;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Outcome {
    write_together(&[(path.to_owned(), bytes.as_ref())])
}

/// None takes its place until all have been written.
pub fn write_together(files: &[(PathBuf, &[u8])]) -> Outcome {
    let drafts = files.iter().map(|(path, bytes)| draft(path, bytes).map_err(Failure::at(path)));
    for (draft, (path, bytes)) in drafts.collect::<Outcome<Vec<_>>>()?.into_iter().zip(files) {
        match draft {
            Some(draft) => draft.persist(path).map_err(|it| it.error),
            None => fs::write(path, bytes),
        }
        .map_err(Failure::at(path))?;
    }
    Ok(())
}

/// `None` for what must be written in place: a link such as `/dev/stdout`, a device, or a file in a closed folder.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<Option<TempPath>> {
    let old = fs::symlink_metadata(path).ok();
    if old.as_ref().is_some_and(|it| !it.is_file() || it.permissions().readonly()) {
        return Ok(None);
    }
    let mut builder = tempfile::Builder::new();
    builder.prefix(".clport-").permissions(Permissions::from_mode(0o666));
    let mut file = match builder.tempfile_in(folder_of(&std::path::absolute(path)?)) {
        Err(error) if matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound) => {
            return Ok(None);
        }
        made => made?,
    };
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    Ok(Some(file.into_temp_path()))
}
