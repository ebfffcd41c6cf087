//! A worker's end of the line to its supervisor: JSON each way, and signs of life meanwhile.

use std::io::{Write, stdin, stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::campaign::CampaignError;
use crate::pulse;

/// Starts what a worker says, to tell it from what a pass prints.
pub(super) const MARK: &str = "\u{1}lanediff ";
/// In place of an answer: the work goes on.
pub(super) const BEAT: &str = "beat";
/// In place of a request: make do with what there is.
pub(super) const HURRY: &str = "hurry";

const BEAT_INTERVAL: Duration = Duration::from_millis(50);

/// The requests of this process's supervisor, which sets `hurry` when it has waited enough.
pub(crate) fn requests<R: DeserializeOwned>(
    hurry: Arc<AtomicBool>,
) -> Result<impl Iterator<Item = Result<R, CampaignError>>, CampaignError> {
    let (sender, lines) = mpsc::channel();
    // On a thread of its own, so that even a worker that hangs ends with its supervisor.
    thread::spawn(move || {
        for line in stdin().lines().map_while(Result::ok) {
            match line.as_str() {
                HURRY => hurry.store(true, Ordering::Relaxed),
                _ => _ = sender.send(line),
            }
        }
        std::process::exit(0);
    });
    thread::spawn(|| {
        while !pulse::take() || say(BEAT).is_ok() {
            thread::sleep(BEAT_INTERVAL);
        }
    });
    answer(&Ok(()))?;
    Ok(lines.into_iter().map(|line| serde_json::from_str(&line).map_err(broken)))
}

pub(crate) fn answer(answer: &Result<impl Serialize, CampaignError>) -> Result<(), CampaignError> {
    say(&serde_json::to_string(answer).map_err(broken)?)
}

fn say(message: &str) -> Result<(), CampaignError> {
    stdout().write_all(format!("{MARK}{message}\n").as_bytes()).map_err(broken)
}

pub(super) fn broken(error: impl std::fmt::Display) -> CampaignError {
    CampaignError::System(format!("cannot talk to the worker process: {error}"))
}
