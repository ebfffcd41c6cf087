//! What a supervisor asks, and the worker's side of it: a line of JSON each way.

use std::io::{Write, stdin, stdout};
use std::ops::Range;
use std::sync::mpsc;

use serde::{Deserialize, Serialize};

use crate::campaign::local::Local;
use crate::campaign::{Campaign, CampaignError, Failure, Worker};
use crate::subject::Runner;
use crate::text;

/// Starts an answer, to tell it from what a pass prints.
pub(super) const ANSWER: &str = "\u{1}lanediff ";

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Answered by a `Scan`.
    Scan(Range<u64>),
    /// Answered by a `Shape` for each.
    Localize(Vec<Failure>),
    /// Answered by a `Finding` for each.
    Minimize(Vec<Failure>),
    /// Answered by a `Finding` that is not reduced.
    Describe(Failure),
    /// Runs the first passes on a case's kernel, or on `text`. Answered by `()`, if at all.
    Optimize { case: u64, text: Option<String>, passes: usize },
}

/// Answers a supervisor's requests, until it goes away.
pub(crate) fn serve(campaign: &Campaign<'_>) -> Result<(), CampaignError> {
    let mut local = Local::new(campaign)?;
    let (sender, requests) = mpsc::channel();
    // On a thread of its own, so that even a worker that hangs ends with its supervisor.
    std::thread::spawn(move || {
        let mut lines = stdin().lines().map_while(Result::ok);
        _ = lines.try_for_each(|line| sender.send(line));
        std::process::exit(0);
    });
    answer(&Ok(()))?;
    for line in requests {
        match serde_json::from_str(&line).map_err(broken)? {
            Request::Scan(positions) => answer(&local.scan(positions))?,
            Request::Localize(failures) => answer(&local.localize(&failures))?,
            Request::Minimize(failures) => answer(&local.minimize(&failures))?,
            Request::Describe(failure) => answer(&local.unreduced(&failure))?,
            Request::Optimize { case, text, passes } => {
                let kernel = text.map_or_else(|| Ok(campaign.kernel(case)), |it| text::parse(&it));
                let (subject, options) =
                    (campaign.subject.part(0..passes), campaign.check_options(case));
                let optimized = kernel.map(|it| _ = Runner::new(&subject).optimize(it, &options));
                answer(&optimized.map_err(broken))?;
            }
        }
    }
    Ok(())
}

fn answer(answer: &Result<impl Serialize, CampaignError>) -> Result<(), CampaignError> {
    let line = format!("{ANSWER}{}\n", serde_json::to_string(answer).map_err(broken)?);
    stdout().write_all(line.as_bytes()).map_err(broken)
}

pub(super) fn broken(error: impl std::fmt::Display) -> CampaignError {
    CampaignError::System(format!("cannot talk to the worker process: {error}"))
}
