//! Running a subject's passes, and checking each.

use std::borrow::Cow;
use std::ops::Range;

use super::panics::{Panic, catch};
use super::unchanged::same_surroundings;
use super::{Fault, HARNESS, Subject, Trial};
use crate::check::promise::Contract;
use crate::check::{CheckOptions, Checker, Difference, Kind, Outcome, Verdict};
use crate::ir::{Module, verify};
use crate::passes::{PassContext, Refusal, Remark, Runaway};

/// Why a pass left no valid module.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    /// It rejected its input.
    #[error("{pass} refused the module: {refusal}")]
    Refused {
        /// Its name.
        pass: String,
        /// Its reason.
        refusal: Refusal,
    },
    /// It crashed, ran away, or made invalid IR.
    #[error("{pass}: {kind}: {reason}")]
    Failed {
        /// Its name.
        pass: String,
        /// Which of those.
        kind: Kind,
        /// The particulars.
        reason: String,
        /// The source location of a panic.
        place: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Nothing,
    Surroundings,
    Code,
}

/// Runs one subject on many kernels, reusing its buffers. Each thread has its own.
pub struct Runner<'s> {
    subject: &'s Subject<'s>,
    steps: Vec<Step>,
    checker: Checker,
    fired: Vec<u64>,
    remarks: Vec<Remark>,
}

struct Step {
    /// Its part of `Runner::fired`.
    rules: Range<usize>,
    contract: Contract,
}

/// How often one rule may fire in a run: more than even a quadratic pass needs.
fn rule_budget(module: &Module) -> u64 {
    let size = module.instruction_count() as u64;
    50_000 + size * (1000 + size)
}

impl<'s> Runner<'s> {
    /// A runner for this subject.
    pub fn new(subject: &'s Subject<'s>) -> Self {
        let mut rule_count = 0;
        let steps = subject.passes.iter().zip(subject.contracts()).map(|(pass, contract)| {
            let rules = rule_count..rule_count + pass.rules().len();
            rule_count = rules.end;
            Step { rules, contract }
        });
        let steps = steps.collect();
        let fired = vec![0; rule_count];
        Self { subject, steps, checker: Checker::default(), fired, remarks: Vec::new() }
    }

    /// How often each of [`Subject::rules`] fired on the last kernel.
    pub fn fired(&self) -> &[u64] {
        &self.fired
    }

    /// The rules of one pass that fired on the last kernel.
    pub fn fired_in(&self, step: usize) -> impl Iterator<Item = &'static str> {
        let counts = &self.fired[self.steps[step].rules.clone()];
        let rules = self.subject.passes[step].rules().iter().zip(counts);
        rules.filter(|(_, count)| **count > 0).map(|(rule, _)| *rule)
    }

    /// What the passes had to say about the last kernel.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// Runs the passes on a valid module and verifies each one's output, but compares nothing.
    pub fn optimize(&mut self, mut module: Module, options: &CheckOptions) -> Result<Module, Stop> {
        self.reset();
        for step in 0..self.steps.len() {
            self.run_pass(step, &module.clone(), &mut module, options)?;
        }
        Ok(module)
    }

    /// Runs the passes on a valid kernel, and checks the output of each against its input, up to
    /// the first that is wrong.
    pub fn test(&mut self, kernel: &Module, options: &CheckOptions) -> Trial {
        self.reset();
        let mut trial = Trial { changed: false, outcome: Outcome::default(), fault: None };
        let mut before = Cow::Borrowed(kernel);
        let mut untouched_copy = None;
        for step in 0..self.steps.len() {
            let mut after = untouched_copy.take().unwrap_or_else(|| Module::clone(&before));
            let judged = self.run_pass(step, &before, &mut after, options).and_then(|change| {
                trial.changed |= change == Change::Code;
                Ok((change, self.judge(step, &before, &after, change, options)?))
            });
            let (pass, place, outcome) = match judged {
                Ok((_, Some(outcome))) if outcome.differs() => {
                    (self.subject.passes[step].name().to_owned(), None, outcome)
                }
                Ok((change, outcome)) => {
                    if let Some(outcome) = outcome {
                        trial.absorb(outcome);
                    }
                    match change {
                        Change::Nothing => untouched_copy = Some(after),
                        _ => before = Cow::Owned(after),
                    }
                    continue;
                }
                Err(refusal @ Stop::Refused { .. }) => {
                    let verdict = Verdict::Inconclusive(refusal.to_string());
                    trial.outcome = Outcome::of_module(kernel, verdict);
                    break;
                }
                Err(Stop::Failed { pass, kind, reason, place }) => {
                    let verdict = Verdict::Differs(Box::new(Difference::new(kind, reason)));
                    (pass, place, Outcome::of_module(kernel, verdict))
                }
            };
            trial.outcome = outcome;
            // A pass that unwound left its module half edited.
            let unwound = trial.difference().is_some_and(|(_, difference)| {
                let silent = matches!(difference.kind, Kind::Crash | Kind::Hang);
                silent && difference.input.is_none() && pass != HARNESS
            });
            let (before, after) = (before.into_owned(), (!unwound).then_some(after));
            trial.fault = Some(Box::new(Fault { step, pass, place, before, after }));
            break;
        }
        trial
    }

    fn reset(&mut self) {
        self.fired.fill(0);
        self.remarks.clear();
    }

    /// Runs one pass on `module`, a copy of `before`, and leaves it valid or says why not.
    fn run_pass(
        &mut self,
        step: usize,
        before: &Module,
        module: &mut Module,
        options: &CheckOptions,
    ) -> Result<Change, Stop> {
        let pass = self.subject.passes[step];
        let fired = &mut self.fired[self.steps[step].rules.clone()];
        let budget = rule_budget(before);
        fired.fill(u64::MAX - budget);
        let (target, ispc) = (options.rules.target, options.rules.ispc);
        let mut context = PassContext { target, ispc, remarks: &mut self.remarks, fired };
        let ran = catch(|| pass.run(module, &mut context));
        for count in fired {
            *count = count.saturating_sub(u64::MAX - budget);
        }

        let failed =
            |kind, reason, place| Stop::Failed { pass: pass.name().into(), kind, reason, place };
        let unwound = |panic: Panic| match panic.payload.downcast_ref() {
            Some(&Runaway(rule)) => {
                let rule = pass.rules()[rule];
                failed(Kind::Hang, format!("rule `{rule}` fired {budget} times without end"), None)
            }
            None => failed(Kind::Crash, panic.to_string(), panic.place),
        };
        ran.map_err(unwound)?
            .map_err(|refusal| Stop::Refused { pass: pass.name().into(), refusal })?;

        let inspected = catch(|| match before.same_code(module) {
            true if same_surroundings(before, module) => Ok(Change::Nothing),
            true => verify(module).map(|()| Change::Surroundings),
            false => verify(module).map(|()| Change::Code),
        });
        // A handle of another function, for one, is out of bounds before it is invalid.
        let unreadable = |panic| format!("the output cannot be read: lanediff {panic}");
        let change = inspected.map_err(unreadable).and_then(|it| it.map_err(|e| e.to_string()));
        change.map_err(|reason| failed(Kind::InvalidIr, reason, None))
    }

    /// Checks the valid output of one pass, unless there is nothing to learn.
    fn judge(
        &mut self,
        step: usize,
        before: &Module,
        after: &Module,
        change: Change,
        options: &CheckOptions,
    ) -> Result<Option<Outcome>, Stop> {
        let (contract, checker) = (self.steps[step].contract, &mut self.checker);
        // Even a kernel that no pass touches must run once, and again under each new rule.
        let has_run = step > 0 && self.steps[step - 1].contract.rules().contains(contract.rules());
        let outcome = catch(|| {
            let needed = change != Change::Nothing
                || !has_run
                || contract.breach(before, after, options.rules.target).is_some();
            needed.then(|| contract.check(checker, before, after, options))
        });
        outcome.map_err(|panic| {
            self.checker = Checker::default();
            let reason = format!("lanediff's own check {panic}");
            Stop::Failed { pass: HARNESS.into(), kind: Kind::Crash, reason, place: panic.place }
        })
    }
}
