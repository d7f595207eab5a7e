//! Replaces a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes the drafts of all writes under way, for a program that is about to exit on a signal.
pub fn discard_drafts() {
    drafts().drain(..).for_each(|draft| _ = fs::remove_file(draft));
}

/// Writes a draft beside `path` with `fill`, syncs it and renames it over `path`, or over the file
/// that `path` links to. A failure or a kill leaves any earlier file as it was.
///
/// # Errors
///
/// If `fill` or the system fails.
pub fn replace_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // Creating it ourselves gives a new file the usual permissions, not a temporary file's.
    let mut draft = tempfile::Builder::new()
        .prefix(".graphkin-")
        .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
    drafts().retain(|draft| draft.exists());
    drafts().push(draft.path().into());
    if let Ok(earlier) = fs::metadata(&path) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
