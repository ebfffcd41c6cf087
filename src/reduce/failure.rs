//! Reducing a kernel on which a subject fails, without wandering to another failure.

use crate::check::CheckOptions;
use crate::ir::Module;
use crate::subject::{Runner, Subject, Trial};

/// An edit reshuffles the inputs, so a candidate gets this many times the number that it took to
/// show the failure, and never fewer than `LEAST_INPUTS`.
const INPUT_MARGIN: u32 = 8;
const LEAST_INPUTS: u32 = 24;

/// Many edits make a loop endless. If the failure shows within this many steps, they get no more.
const SHORT_RUN: u64 = 5000;

/// Whether the same pass failed in the same way: of one kind and, for a panic, at one place.
pub(super) fn fail_alike(a: &Trial, b: &Trial) -> bool {
    let marks = |trial: &Trial| {
        let (fault, (_, difference)) = trial.fault.as_deref().zip(trial.difference())?;
        Some((fault.pass.clone(), difference.kind, fault.place.clone()))
    };
    marks(a).is_some_and(|marks_of_a| Some(marks_of_a) == marks(b))
}

/// The options under which a failure shows in its reduced forms.
pub(super) fn with_margin(failure: &Trial, options: &CheckOptions) -> CheckOptions {
    let needed = failure.difference().map_or(0, |(function, _)| function.inputs);
    // Inputs on which the kernel was undefined are not counted, and may have been most.
    let inputs = needed.saturating_mul(INPUT_MARGIN).max(options.inputs / INPUT_MARGIN);
    CheckOptions { inputs: inputs.max(LEAST_INPUTS), ..options.clone() }
}

/// The smallest kernel found on which the subject fails as it did in `failure`, its trial of
/// `kernel`. Each new best goes to `on_best`, so that an interrupted reduction loses nothing.
pub fn reduce_failure(
    subject: &Subject<'_>,
    kernel: Module,
    failure: &Trial,
    options: &CheckOptions,
    mut on_best: impl FnMut(&Module),
) -> Module {
    let mut runner = Runner::new(subject);
    let mut fails =
        |kernel: &Module, options: &_| fail_alike(failure, &runner.test(kernel, options));
    let full = with_margin(failure, options);
    let short = CheckOptions { steps: full.steps.min(SHORT_RUN), ..full.clone() };
    let screening = if fails(&kernel, &short) { &short } else { &full };
    super::reduce(kernel, |candidate| {
        let kept = fails(candidate, screening);
        if kept {
            on_best(candidate);
        }
        kept
    })
}
