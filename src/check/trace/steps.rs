//! What a trace finds: a verdict on each step, and the first that is wrong.

use std::fmt;
use std::sync::Arc;

use crate::check::promise::Contract;
use crate::check::{Difference, FunctionOutcome, Verdict};
use crate::ir::Module;

/// Where a dump starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The file's name.
    pub file: Arc<str>,
    /// The line of its banner; 0 if it has none.
    pub line: u64,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// One run of one pass.
#[derive(Clone, Debug)]
pub struct Step {
    /// The pass; none for whatever ran between two dumps without a banner of its own.
    pub pass: Option<String>,
    /// Its last dump.
    pub place: Place,
    /// Whether the log shows both what it was given and what it made.
    pub shown: bool,
    /// Whether it changed the code that is followed, or may have.
    pub changed: bool,
    /// The verdict on each function that it bears on; none if there was nothing to check.
    pub functions: Vec<FunctionOutcome>,
    /// The functions that it added, removed or renamed.
    pub notes: Vec<String>,
    pub(super) contract: Contract,
}

impl Step {
    /// What to call it.
    pub fn name(&self) -> &str {
        self.pass.as_deref().unwrap_or("(not dumped)")
    }
}

/// The first difference.
#[derive(Clone, Debug)]
pub struct Guilt {
    /// The step that made it or, if no dump lies between them, the steps of which one did.
    pub steps: Vec<usize>,
    /// The verdict, which is a difference.
    pub function: FunctionOutcome,
    /// The function and all that it reaches, as they were compared.
    pub before: Module,
    /// The same afterwards; as the compiler printed it, if that does not parse.
    pub after: Result<Module, String>,
}

impl Guilt {
    /// How the sides differ.
    pub fn difference(&self) -> &Difference {
        match &self.function.verdict {
            Verdict::Differs(difference) => difference,
            _ => unreachable!("only a difference makes guilt"),
        }
    }
}

/// All that a log has shown.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// The first difference.
    pub guilt: Option<Guilt>,
    /// If no step needed checking, the verdict on each function against itself.
    pub untouched: Vec<FunctionOutcome>,
    /// Whether a dump defines the one function that was asked for.
    pub shows_function: bool,
    /// What qualifies the whole.
    pub notes: Vec<String>,
}

impl Trace {
    /// The first pass that changes behaviour, if the log singles one out.
    pub fn first_bad_pass(&self) -> Option<&str> {
        match self.guilt.as_ref()?.steps[..] {
            [only] => self.steps[only].pass.as_deref(),
            _ => None,
        }
    }

    /// Every verdict, in order.
    pub fn outcomes(&self) -> impl Iterator<Item = &FunctionOutcome> {
        self.steps.iter().flat_map(|step| &step.functions).chain(&self.untouched)
    }

    /// The names of some steps, each once.
    pub fn names(&self, steps: &[usize]) -> String {
        let names = steps.iter().map(|&step| self.steps[step].name());
        listed(names.collect::<indexmap::IndexSet<_, foldhash::fast::FixedState>>())
    }

    /// Records the verdict on a function that some steps changed, with no dump between them.
    pub(super) fn record(&mut self, steps: &[usize], mut outcome: FunctionOutcome, code: bool) {
        if steps.len() > 1 {
            let names = self.names(steps);
            if let Verdict::Differs(_) = outcome.verdict {
                let reason = format!("one of these changes its behaviour: {names}");
                outcome = FunctionOutcome::new(&outcome.name, Verdict::Inconclusive(reason));
            } else {
                outcome.notes.push(format!("checked as one step: {names}"));
            }
        }
        for &step in steps {
            self.steps[step].changed |= code;
            self.steps[step].functions.push(outcome.clone());
        }
    }

    /// Adds a note, unless it is there.
    pub(super) fn note(&mut self, note: &str) {
        if self.notes.iter().all(|known| known != note) {
            self.notes.push(note.to_owned());
        }
    }
}

/// The first few of some things, and how many more there are.
fn listed<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 6;
    let mut items = items.into_iter();
    let first: Vec<_> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
