//! What came of testing a subject on one kernel.

use super::{Standing, catch};
use crate::check::{Difference, FunctionOutcome, Outcome, Verdict};
use crate::ir::Module;

/// The result of [`super::Runner::test`].
#[derive(Debug, Default)]
pub struct Trial {
    /// Whether a pass rewrote any function.
    pub changed: bool,
    /// Each function's worst verdict over the passes, with the fewest inputs that any compared.
    pub outcome: Outcome,
    /// What the last pass left, if none was wrong or refused, and any touched the kernel.
    pub output: Option<Module>,
    /// The first pass that is wrong, if one is.
    pub fault: Option<Box<Fault>>,
    /// How the subject did on a kernel that its baseline gets wrong.
    pub baseline: Option<Standing>,
}

/// Where in a subject a trial failed.
#[derive(Debug)]
pub struct Fault {
    /// The position of the pass.
    pub step: usize,
    /// Its name, or [`super::HARNESS`] if the check of its output panicked.
    pub pass: String,
    /// Where it crashed, or which rule of the IR it broke. It is the same in every run, and holds
    /// no name from the kernel.
    pub place: Option<String>,
    /// The rules of the pass that fired on this kernel.
    pub rules: Vec<&'static str>,
    /// What the pass was given.
    pub before: Module,
    /// What it made of that, valid or not; none if it did not return, or cannot be read.
    pub after: Option<Module>,
    /// The output of another process as it printed it, which need not parse.
    pub printed: Option<String>,
}

impl Fault {
    /// A fault of a pass that left no output.
    pub fn new(step: usize, pass: impl Into<String>, before: Module) -> Self {
        let pass = pass.into();
        Self { step, pass, place: None, rules: Vec::new(), before, after: None, printed: None }
    }

    /// The output as text, if there was any. Invalid IR may be past printing.
    pub fn after_text(&self) -> Option<String> {
        let print = || catch(|| self.after.as_ref().map(ToString::to_string)).ok()?;
        self.printed.clone().or_else(print)
    }
}

impl Trial {
    /// The first function that differs, and how.
    pub fn difference(&self) -> Option<(&FunctionOutcome, &Difference)> {
        self.outcome.functions.iter().find_map(|function| match &function.verdict {
            Verdict::Differs(difference) => Some((function, &**difference)),
            _ => None,
        })
    }

    /// Why the first function that is undecided is so.
    pub fn inconclusive(&self) -> Option<&str> {
        self.outcome.functions.iter().find_map(|function| match &function.verdict {
            Verdict::Inconclusive(reason) => Some(reason.as_str()),
            _ => None,
        })
    }

    /// On how many inputs the kernel was defined, and compared after every pass.
    pub fn defined_inputs(&self) -> u64 {
        self.outcome.functions.iter().map(|function| u64::from(function.inputs)).sum()
    }

    /// Takes in the outcome of one more pass.
    pub(super) fn absorb(&mut self, later: Outcome) {
        if self.outcome.functions.is_empty() {
            self.outcome = later;
            return;
        }
        for new in later.functions {
            let Some(old) = self.outcome.functions.iter_mut().find(|old| old.name == new.name)
            else {
                self.outcome.functions.push(new);
                continue;
            };
            old.inputs = old.inputs.min(new.inputs);
            old.followed_by(new.verdict, new.proof);
            for note in new.notes {
                if !old.notes.contains(&note) {
                    old.notes.push(note);
                }
            }
        }
    }
}
