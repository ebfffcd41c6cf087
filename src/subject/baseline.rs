//! Telling what a change broke from what was broken already.

use super::{Job, Runner, Trial};
use crate::check::{CheckOptions, Verdict};

/// How a subject did on a kernel that its baseline gets wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It is right.
    Fixed,
    /// It is wrong too, which is not held against it.
    Inherited,
}

/// Lets the subject's fault stand only if the baseline is right on the kernel.
pub(super) fn weigh(
    job: Job<'_>,
    (trial, subject): (&mut Trial, &mut Runner<'_>),
    (theirs, baseline): (&Trial, &mut Runner<'_>),
) {
    match (&trial.fault, &theirs.fault) {
        (None, None) => {}
        (None, Some(_)) if !trial.outcome.agrees() => {}
        (None, Some(_)) if fails_on_input_of(theirs, subject, job) => inherit(trial),
        (None, Some(_)) => trial.baseline = Some(Standing::Fixed),
        (Some(_), Some(_)) => inherit(trial),
        (Some(_), None) if fails_on_input_of(trial, baseline, job) => inherit(trial),
        (Some(_), None) => {
            // A crash needs no verdict on the baseline's output: it is enough that there was one.
            let needs_input = trial.difference().is_some_and(|(_, it)| it.input.is_some());
            let compiled = theirs.changed || theirs.defined_inputs() > 0;
            if let Some(reason) = theirs.inconclusive().filter(|_| needs_input || !compiled) {
                excuse(trial, &format!("it fails, but the baseline is undecided: {reason}"));
            }
        }
    }
}

/// Whether the input that shows one side's failure shows one in the other too. The search for
/// inputs looks at the output, so the two sides were not tried on the same.
fn fails_on_input_of(failure: &Trial, other: &mut Runner<'_>, (kernel, options): Job<'_>) -> bool {
    failure.difference().is_some_and(|(function, difference)| {
        let (function, input) = (Some(function.name.clone()), difference.input.clone());
        let replay = CheckOptions { function, input, ..options.clone() };
        replay.input.is_some() && other.alone((kernel, &replay)).fault.is_some()
    })
}

fn inherit(trial: &mut Trial) {
    trial.baseline = Some(Standing::Inherited);
    excuse(trial, "the baseline is wrong on it too");
}

/// Takes back a fault, which leaves no verdict.
fn excuse(trial: &mut Trial, reason: &str) {
    let failed = trial.fault.take().is_some();
    for function in &mut trial.outcome.functions {
        if !failed || matches!(function.verdict, Verdict::Differs(_)) {
            function.verdict = Verdict::Inconclusive(reason.into());
        }
    }
}
