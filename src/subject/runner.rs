//! Running a subject's steps, and checking each.

use std::borrow::Cow;
use std::ops::Range;

use super::panics::catch;
use super::step::Engine;
use super::stop::{Change, Output};
use super::{Fault, HARNESS, Stop, Subject, SubjectError, Trial, baseline, built_in};
use crate::check::promise::Contract;
use crate::check::{CheckOptions, Checker, Difference, Outcome, Verdict};
use crate::ir::Module;
use crate::passes::{Pass, Remark};
use crate::pulse;

/// A valid kernel, and how to check it.
pub type Job<'k> = (&'k Module, &'k CheckOptions);

/// Runs one subject on many kernels, reusing its buffers. Each thread has its own.
pub struct Runner<'s> {
    subject: &'s Subject<'s>,
    baseline: Option<Box<Self>>,
    stages: Vec<Stage>,
    checker: Checker,
    fired: Vec<u64>,
    /// The counts of the pass that ran last, on that kernel.
    just_fired: Vec<u64>,
    remarks: Vec<Remark>,
    trouble: Option<SubjectError>,
}

struct Stage {
    /// Its part of `Runner::fired`.
    rules: Range<usize>,
    contract: Contract,
}

/// A kernel on its way through the steps.
struct Progress<'k> {
    kernel: &'k Module,
    options: &'k CheckOptions,
    /// What the next step is given; none once a step has failed or refused.
    current: Option<Cow<'k, Module>>,
    /// A copy of that, left by a pass that did not touch it.
    spare: Option<Module>,
    alone: bool,
    trial: Trial,
}

impl<'k> Progress<'k> {
    fn new((kernel, options): Job<'k>) -> Self {
        let (current, trial) = (Some(Cow::Borrowed(kernel)), Trial::default());
        Self { kernel, options, current, spare: None, alone: true, trial }
    }

    fn finish(mut self) -> Trial {
        if let Some(Cow::Owned(output)) = self.current {
            self.trial.output = Some(output);
        }
        self.trial
    }
}

impl<'s> Runner<'s> {
    /// A runner for this subject.
    pub fn new(subject: &'s Subject<'s>) -> Self {
        let mut rule_count = 0;
        let stages = subject.steps.iter().zip(subject.contracts()).map(|(step, contract)| {
            let rules = rule_count..rule_count + step.rules().len();
            rule_count = rules.end;
            Stage { rules, contract }
        });
        Self {
            subject,
            baseline: subject.baseline().map(|baseline| Box::new(Self::new(baseline))),
            stages: stages.collect(),
            checker: Checker::default(),
            fired: vec![0; rule_count],
            just_fired: Vec::new(),
            remarks: Vec::new(),
            trouble: None,
        }
    }

    /// How often each of [`Subject::rules`] fired, over the kernels of the last call.
    pub fn fired(&self) -> &[u64] {
        &self.fired
    }

    /// What the passes had to say about the kernels of the last call.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// Why the subject or its baseline could not be run, if that has ever been so. The trials that
    /// it concerned are inconclusive.
    pub fn trouble(&self) -> Option<&SubjectError> {
        self.trouble.as_ref().or_else(|| self.baseline.as_ref()?.trouble())
    }

    /// Runs the steps on a valid module and verifies each one's output, but compares nothing.
    pub fn optimize(&mut self, mut module: Module, options: &CheckOptions) -> Result<Module, Stop> {
        self.reset();
        for (index, step) in self.subject.steps.iter().enumerate() {
            let output = match &step.0 {
                Engine::BuiltIn(pass) => self.run_pass(index, *pass, &module, None, options),
                Engine::Outside(compiler) => compiler.compile((&module, options)),
                Engine::Pipeline(pipeline) => return pipeline.optimize(&module, options),
            };
            output.status?;
            module = output.module.expect("a valid output");
        }
        Ok(module)
    }

    /// Runs the steps on a valid kernel alone, and checks the output of each against its input, up
    /// to the first that is wrong.
    pub fn test(&mut self, kernel: &Module, options: &CheckOptions) -> Trial {
        if self.baseline.is_some() {
            return self.test_many(&[(kernel, options)]).remove(0);
        }
        self.reset();
        self.alone((kernel, options))
    }

    /// As [`Self::test`] on each kernel, but another process gets many at once. Every failure is
    /// confirmed alone. [`Subject::batch_size`] says how many are worth giving.
    pub fn test_many(&mut self, jobs: &[Job<'_>]) -> Vec<Trial> {
        self.many(jobs, true)
    }

    /// As [`Self::test_many`], without confirming: a failure may be owed to another of the kernels,
    /// and may lack its output. It suits a search that confirms the one candidate that it keeps.
    pub fn screen_many(&mut self, jobs: &[Job<'_>]) -> Vec<Trial> {
        self.many(jobs, false)
    }

    fn many(&mut self, jobs: &[Job<'_>], confirm: bool) -> Vec<Trial> {
        self.reset();
        let mut trials = self.together(jobs, confirm);
        if let Some(mut other) = self.baseline.take() {
            let theirs = other.together(jobs, confirm);
            let fired = self.fired.clone();
            for ((trial, theirs), &job) in trials.iter_mut().zip(&theirs).zip(jobs) {
                baseline::weigh(job, (trial, self), (theirs, &mut other));
            }
            (self.fired, self.baseline) = (fired, Some(other));
        }
        trials
    }

    fn reset(&mut self) {
        self.fired.fill(0);
        self.remarks.clear();
    }

    /// The trial of one kernel, whatever the baseline does.
    pub(super) fn alone(&mut self, job: Job<'_>) -> Trial {
        let mut one = [Progress::new(job)];
        self.run_steps(&mut one, true);
        let [one] = one;
        one.finish()
    }

    fn together(&mut self, jobs: &[Job<'_>], confirm: bool) -> Vec<Trial> {
        let mut all: Vec<_> = jobs.iter().copied().map(Progress::new).collect();
        self.run_steps(&mut all, false);
        let settle = |it: Progress<'_>| match it.current {
            None if confirm && !it.alone => self.alone((it.kernel, it.options)),
            _ => it.finish(),
        };
        all.into_iter().map(settle).collect()
    }

    fn run_steps(&mut self, all: &mut [Progress<'_>], alone: bool) {
        for (index, step) in self.subject.steps.iter().enumerate() {
            match &step.0 {
                Engine::BuiltIn(pass) => {
                    for it in &mut *all {
                        let Some(before) = &it.current else { continue };
                        let output =
                            self.run_pass(index, *pass, before, it.spare.take(), it.options);
                        self.advance(index, it, output);
                    }
                }
                Engine::Outside(compiler) => {
                    let jobs =
                        all.iter().filter_map(|it| Some((it.current.as_deref()?, it.options)));
                    let waiting = pulse::waiting();
                    let outputs = if alone {
                        jobs.map(|job| compiler.compile(job)).collect()
                    } else {
                        compiler.compile_many(&jobs.collect::<Vec<_>>())
                    };
                    drop(waiting);
                    for (it, output) in
                        all.iter_mut().filter(|it| it.current.is_some()).zip(outputs)
                    {
                        self.advance(index, it, output);
                    }
                }
                Engine::Pipeline(pipeline) => {
                    let _waiting = pulse::waiting();
                    for it in &mut *all {
                        let machine = self.subject.machine;
                        match pipeline.test(&mut self.checker, it.kernel, it.options, machine) {
                            Ok(trial) => it.trial = trial,
                            Err(stop) => self.advance(index, it, stop.into()),
                        }
                    }
                }
            }
        }
    }

    fn run_pass(
        &mut self,
        step: usize,
        pass: &dyn Pass,
        before: &Module,
        copy: Option<Module>,
        options: &CheckOptions,
    ) -> Output {
        let modules = (before, copy.unwrap_or_else(|| before.clone()));
        let output = built_in::run(pass, modules, options, &mut self.just_fired, &mut self.remarks);
        let totals = self.fired[self.stages[step].rules.clone()].iter_mut();
        totals.zip(&self.just_fired).for_each(|(total, count)| *total += count);
        output
    }

    /// Judges the output of a step, and hands it on to the next if it is right.
    fn advance(&mut self, step: usize, it: &mut Progress<'_>, output: Output) {
        pulse::beat();
        let Output { status, module: after, printed, alone } = output;
        let before = it.current.take().expect("a kernel that is still on its way");
        it.alone &= alone;
        let judged = status.and_then(|change| {
            it.trial.changed |= change == Change::Code;
            let after = after.as_ref().expect("a valid output");
            Ok((change, self.judge(step, &before, after, change, it.options)?))
        });
        let (pass, place, outcome) = match judged {
            Ok((_, Some(outcome))) if outcome.differs() => {
                (self.subject.steps[step].name().to_owned(), None, outcome)
            }
            Ok((change, outcome)) => {
                if let Some(outcome) = outcome {
                    it.trial.absorb(outcome);
                }
                (it.current, it.spare) = match change {
                    Change::Nothing => (Some(before), after),
                    _ => (after.map(Cow::Owned), None),
                };
                return;
            }
            Err(Stop::Failed { pass, kind, reason, place }) => {
                let verdict = Verdict::Differs(Box::new(Difference::new(kind, reason)));
                (pass, place, Outcome::of_module(it.kernel, verdict))
            }
            Err(stop) => {
                let verdict = Verdict::Inconclusive(stop.to_string());
                it.trial.outcome = Outcome::of_module(it.kernel, verdict);
                if let Stop::Unavailable(error) = stop {
                    self.trouble = Some(error);
                }
                return;
            }
        };
        let rules = self.subject.steps[step].rules().iter().zip(&self.just_fired);
        let rules = rules.filter(|(_, count)| **count > 0).map(|(rule, _)| *rule).collect();
        let before = before.into_owned();
        it.trial.outcome = outcome;
        it.trial.fault = Some(Box::new(Fault { step, pass, place, rules, before, after, printed }));
    }

    /// Checks the valid output of one step, unless there is nothing to learn.
    fn judge(
        &mut self,
        step: usize,
        before: &Module,
        after: &Module,
        change: Change,
        options: &CheckOptions,
    ) -> Result<Option<Outcome>, Stop> {
        let (contract, checker) = (self.stages[step].contract, &mut self.checker);
        // Even a kernel that no pass touches must run once, and again under each new rule.
        let has_run = step > 0 && self.stages[step - 1].contract.rules().contains(contract.rules());
        let outcome = catch(|| {
            let needed = change != Change::Nothing
                || !has_run
                || contract.breach(before, after, options.rules.target).is_some();
            needed.then(|| contract.check(checker, before, after, options))
        });
        outcome.map_err(|panic| {
            self.checker = Checker::default();
            Stop::crash(HARNESS, format!("lanediff's own check {panic}"), panic.place)
        })
    }
}
