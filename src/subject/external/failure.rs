//! What it means when a command prints no module.

use std::time::Duration;

use super::NAME;
use crate::subject::process::{Ending, Finished};
use crate::subject::{Stop, place};

/// How much of a command's complaint goes into a report.
const SHOWN_LINES: usize = 24;
const SHOWN_CHARACTERS: usize = 300;

/// The start of what a command said.
pub(super) fn excerpt(stderr: &str) -> String {
    let lines = stderr.trim().lines().take(SHOWN_LINES);
    let lines = lines.map(|line| line.chars().take(SHOWN_CHARACTERS).collect::<String>());
    lines.collect::<Vec<_>>().join("\n")
}

/// Why a run on `input`, with this time limit, left nothing to read.
pub(super) fn of(finished: &Finished, input: &str, time: Duration) -> Option<Stop> {
    let Finished { ending, stdout, stderr } = finished;
    let has_answered = !stdout.trim_ascii().is_empty() || input.trim_ascii().is_empty();
    let status = match *ending {
        Ending::Late => return Some(Stop::hang(NAME, format!("it did not end within {time:.1?}"))),
        Ending::Flooded => {
            let reason = format!("it was stopped after printing {} MiB", stdout.len() >> 20);
            return Some(Stop::hang(NAME, reason));
        }
        Ending::Exited(status) if status.success() && has_answered => {
            return None;
        }
        Ending::Exited(status) => status,
    };
    let said = |headline: &str| format!("{headline}\n{}", excerpt(stderr)).trim_end().to_owned();
    if let Some(complaint) = Complaint::find(stderr) {
        return Some(if complaint.is_about(input) {
            Stop::refused(NAME, format!("it cannot read it ({}); see --dialect", complaint.message))
        } else {
            Stop::invalid(NAME, said(complaint.message), complaint.message)
        });
    }
    // LLVM's verifier names the rule first, and gives up afterwards.
    let rule = stderr.lines().next().unwrap_or_default();
    Some(if stderr.contains("input module is broken") {
        Stop::refused(NAME, format!("it takes the input for invalid: {rule}"))
    } else if ["Broken module found", "Broken function found"].iter().any(|it| stderr.contains(it))
    {
        Stop::invalid(NAME, said("its own verifier rejects the output"), rule)
    } else if status.success() && stderr.trim().is_empty() {
        Stop::invalid(NAME, "it printed nothing".into(), "it printed nothing")
    } else {
        let place = place::of_crash(status, stderr);
        Stop::crash(NAME, said(&format!("it ended with {place}")), Some(place))
    })
}

/// A parser's error: `<stdin>:LINE:COLUMN: MESSAGE`, and then the line itself.
pub(super) struct Complaint<'e> {
    pub line: usize,
    message: &'e str,
    quotation: &'e str,
}

impl<'e> Complaint<'e> {
    pub fn find(stderr: &'e str) -> Option<Self> {
        let (line, rest) = stderr.split_once("<stdin>:")?.1.split_once(':')?;
        let (message, quotation) = rest.split_once(": ")?.1.split_once('\n')?;
        let message = message.trim_start_matches("error: ");
        Some(Self { line: line.parse().ok()?, message, quotation })
    }

    /// Whether it is about what we sent, and not what one program of a pipeline gave the next.
    fn is_about(&self, input: &str) -> bool {
        let sent = input.lines().nth(self.line.saturating_sub(1));
        sent.is_some_and(|line| self.quotation.contains(line))
    }
}
