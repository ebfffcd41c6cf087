//! Files and folders that appear whole or not at all, whenever the process is killed or the disk
//! fills up. Whatever is not whole has a hidden name.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const DRAFT: &str = ".partial";

/// A name that is safe in a path and in a link, whatever a pass calls itself.
pub(super) fn file_name(text: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || "-_".contains(c) { c } else { '+' };
    text.chars().take(100).map(safe).collect()
}

fn draft_of(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().display();
    path.with_file_name(format!(".{name}.{}{DRAFT}", std::process::id()))
}

fn remove(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

/// Has `write` make a file or a folder under a hidden name, and then gives it its own.
pub(crate) fn publish(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let draft = draft_of(path);
    write(&draft).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = remove(&draft))
}

/// Writes a file through to the disk. A network's file system tells only then that it is full.
pub(super) fn write_through(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(text.as_bytes())?;
    file.sync_data()
}

/// Makes or replaces a file.
#[cfg(feature = "cli")]
pub(crate) fn publish_text(path: &Path, text: &str) -> io::Result<()> {
    publish(path, |draft| write_through(draft, text))
}

/// Removes a folder, all at once.
#[cfg(feature = "cli")]
pub(super) fn withdraw(path: &Path) -> io::Result<()> {
    let draft = draft_of(path);
    fs::rename(path, &draft)?;
    remove(&draft)
}

/// Removes what a process that was killed left half written in a folder.
#[cfg(feature = "cli")]
pub(super) fn sweep(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') && name.ends_with(DRAFT) { remove(&path) } else { Ok(()) }
    })
}
