//! The version of the files that lanediff writes, and reading them back.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The version of the layout of run folders and findings.
pub const FORMAT: u32 = 1;

/// The version of this program.
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Why a finding or a run cannot be read back.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {reason}", path.display())]
pub struct ReadError {
    path: PathBuf,
    reason: String,
}

impl ReadError {
    pub(super) fn new(path: &Path, reason: impl std::fmt::Display) -> Self {
        Self { path: path.into(), reason: reason.to_string() }
    }
}

/// A file's text, less the byte-order mark that an editor may have added.
pub(super) fn read_text(path: &Path) -> Result<String, ReadError> {
    let text = std::fs::read_to_string(path).map_err(|error| ReadError::new(path, error))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// A JSON file whose `format` is this program's.
pub(super) fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T, ReadError> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let (text, damaged) = (read_text(path)?, |error| ReadError::new(path, error));
    match serde_json::from_str(&text).map_err(damaged)? {
        Header { format: FORMAT } => serde_json::from_str(&text).map_err(damaged),
        Header { format } => Err(ReadError::new(
            path,
            format_args!("it has format {format}, and lanediff {VERSION} reads format {FORMAT}"),
        )),
    }
}
