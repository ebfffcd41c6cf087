//! A minimized failure, as plain data that can cross to another process or to a folder.

use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::{Job, Reducer, input};
use crate::check::{CheckOptions, Diagram, Input};
use crate::ir::{IspcOptions, Module};
use crate::subject::{Runner, Subject, Symptom};
use crate::text;

const NO_REPLAY: &str = "\n\nThe kernel does not fail once it is printed and read back: the pass \
    depends on the order of uses or of handles. Run the case again to see it.";

/// A failure, with all that it takes to understand and replay it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// Which pass is wrong, and how.
    pub symptom: Symptom,
    /// What is wrong, in a line.
    pub reason: String,
    /// What is wrong in full: the input, and the lanes side by side.
    pub detail: String,
    /// The function that shows it, if one does.
    pub function: Option<String>,
    /// The input that shows it, if it takes one.
    pub input: Option<Input>,
    /// Where the lanes of the wrong output came from, if there is one.
    pub diagram: Option<Diagram>,
    /// The minimized kernel.
    pub before: String,
    /// What the pass made of it, if it returned.
    pub after: Option<String>,
    /// The kernel on which the failure was met.
    pub original: String,
    /// The size of `before`.
    pub instructions: usize,
    /// The size of `original`.
    pub original_instructions: usize,
    /// The options with which `lanediff check before.ll` replays it.
    pub options: Vec<String>,
}

impl Finding {
    /// Tests a subject on a valid kernel and, if it fails, minimizes the failure.
    pub fn minimized(
        subject: &Subject<'_>,
        kernel: &Module,
        options: &CheckOptions,
    ) -> Option<Self> {
        let symptom = Symptom::outline(&Runner::new(subject).test(kernel, options))?;
        let job = Job { kernel: kernel.clone(), options: options.clone(), symptom };
        Reducer::new(subject, &AtomicBool::new(false)).findings(&[job]).pop()?
    }

    /// Describes a reduced failure as a replay will see it, if it does show there.
    pub(super) fn of_reduced(
        subject: &Subject<'_>,
        small: &Job,
        original: &Module,
    ) -> Option<Self> {
        let describe = |kernel: &Module| {
            let finding = Self::describe(subject, kernel, original, &small.options);
            finding.filter(|it| it.symptom.is_like(&small.symptom))
        };
        // Reading it back rebuilds the use lists.
        let read_back = text::parse(&small.kernel.to_string()).ok();
        read_back.as_ref().and_then(describe).or_else(|| {
            let mut finding = describe(&small.kernel)?;
            finding.detail.push_str(NO_REPLAY);
            Some(finding)
        })
    }

    /// Tests a subject on a valid kernel and, if it fails, describes the failure unreduced.
    pub fn as_met(subject: &Subject<'_>, kernel: &Module, options: &CheckOptions) -> Option<Self> {
        Self::describe(subject, kernel, kernel, options)
    }

    /// A failure that has no output and needs no input.
    pub(crate) fn new(
        symptom: Symptom,
        reason: String,
        (small, original): (&Module, &Module),
        subject: &Subject<'_>,
        options: &CheckOptions,
    ) -> Self {
        Self {
            symptom,
            detail: reason.clone(),
            reason,
            function: None,
            input: None,
            diagram: None,
            before: small.to_string(),
            after: None,
            original: original.to_string(),
            instructions: small.instruction_count(),
            original_instructions: original.instruction_count(),
            options: command_line(subject, options),
        }
    }

    fn describe(
        subject: &Subject<'_>,
        small: &Module,
        original: &Module,
        options: &CheckOptions,
    ) -> Option<Self> {
        let mut runner = Runner::new(subject);
        let drawn = CheckOptions { diagram: true, ..options.clone() };
        let trial = input::on_plainest(&mut runner, small, &drawn);
        let (symptom, (function, difference)) = Symptom::of(&trial).zip(trial.difference())?;
        let after = trial.fault.as_ref()?.after_text();
        Some(Self {
            detail: difference.to_string(),
            function: Some(function.name.to_string()).filter(|name| !name.is_empty()),
            input: difference.input.clone(),
            diagram: difference.diagram.clone(),
            after,
            ..Self::new(symptom, difference.reason.clone(), (small, original), subject, options)
        })
    }
}

fn command_line(subject: &Subject<'_>, options: &CheckOptions) -> Vec<String> {
    let rules = &options.rules;
    let mut words = subject.words();
    words.extend(["--target".into(), rules.target.name.into()]);
    words.extend((rules.ispc != IspcOptions::default()).then(|| format!("--ispc={}", rules.ispc)));
    words.extend(options.strict_fp.then(|| "--strict-fp".into()));
    words
}
