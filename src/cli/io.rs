//! Reading the files that a command names, and printing its result.

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read, Write, stderr, stdin, stdout};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::Session;
use crate::check::Input;
use crate::ir::Module;
use crate::text::{self, ParseError};

pub(super) fn is_standard_stream(path: &Path) -> bool {
    path == "-"
}

/// What a file is called in messages.
pub(super) fn label(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// No more of a file than it takes to see that it is too large.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), text::MAX_BYTES as u64 + 1);
    let read = if is_standard_stream(path) {
        stdin().take(most).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(most) as usize);
            file.take(most).read_to_end(&mut bytes)
        })
    };
    read.with_context(|| format!("cannot read {}", label(path)))?;
    Ok(bytes)
}

/// A module that is valid.
pub(super) fn read_module(path: &Path) -> Result<Module> {
    Ok(text::read(&label(path), &read_bytes(path)?)?)
}

pub(super) fn read_input(path: &Path) -> Result<Input> {
    serde_json::from_slice(&read_bytes(path)?)
        .with_context(|| format!("{} is not an input file", label(path)))
}

/// Prints on standard output. A reader that has left is no error.
pub(super) fn print(text: impl Display) -> Result<()> {
    written(stdout().write_all(text.to_string().as_bytes()).and_then(|()| stdout().flush()))
}

/// What became of a write to standard output.
pub(super) fn written(result: std::io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a line on standard error, where a failure has nowhere to be told.
pub(super) fn note(text: impl Display) {
    _ = writeln!(stderr(), "{text}");
}

pub(super) fn complain(error: &anyhow::Error) {
    match error.downcast_ref::<ParseError>() {
        Some(snippet) => note(snippet),
        None => note(format_args!("error: {error:#}")),
    }
}

impl Session<'_> {
    /// Prints a command's result, in the form that was asked for.
    pub(super) fn print(&self, text: impl Display, json: impl FnOnce() -> Value) -> Result<()> {
        if self.json { print(format_args!("{}\n", json())) } else { print(text) }
    }
}
