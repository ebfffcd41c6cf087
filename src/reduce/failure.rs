//! Reducing kernels on which a subject fails, without wandering to another failure.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use super::search::{self, Judge, Plan, Search};
use super::{Finding, QUICK, THOROUGH, TIDY};
use crate::check::{CheckOptions, Checker, Kind};
use crate::ir::Module;
use crate::subject::{Fault, Runner, Subject, Symptom, Trial};

/// An edit reshuffles the inputs, so a candidate gets this many times the number that it took to
/// show the failure, and never fewer than `LEAST_INPUTS`.
const INPUT_MARGIN: u32 = 8;
const LEAST_INPUTS: u32 = 24;
/// Dropping an unused argument cannot cure a failure, but can lose a rare input that shows it.
const TIDYING_INPUTS: u32 = 2000;
/// Localizing happens to every failure, and a candidate missed there is tried again later.
const QUICK_INPUTS: u32 = 8;

/// Many edits make a loop endless. If the failure shows within this many steps, they get no more.
const SHORT_RUN: u64 = 5000;

/// A kernel, and how it fails under these options.
#[derive(Clone)]
pub(crate) struct Job {
    pub kernel: Module,
    pub options: CheckOptions,
    pub symptom: Symptom,
}

impl Job {
    fn as_given(&self) -> (&Module, &CheckOptions) {
        (&self.kernel, &self.options)
    }

    /// Whether a trial failed as this kernel does.
    fn recurs_in(&self, trial: &Trial) -> bool {
        Symptom::outline(trial).is_some_and(|symptom| symptom.is_like(&self.symptom))
    }
}

/// The options under which a failure shows in its reduced forms.
fn with_margin(failure: &Trial, options: &CheckOptions) -> CheckOptions {
    let needed = failure.difference().map_or(0, |(function, _)| function.inputs);
    // Inputs on which the kernel was undefined are not counted, and may have been most.
    let inputs = needed.saturating_mul(INPUT_MARGIN).max(options.inputs / INPUT_MARGIN);
    CheckOptions { inputs: inputs.max(LEAST_INPUTS), ..options.clone() }
}

/// The cheapest options under which a failure is likely to show.
fn short(Job { options, symptom, .. }: &Job) -> CheckOptions {
    let suspect = Some(symptom.pass.clone());
    CheckOptions { steps: options.steps.min(SHORT_RUN), suspect, ..options.clone() }
}

/// Reduces failures of one subject, many at a time.
pub(crate) struct Reducer<'s> {
    subject: &'s Subject<'s>,
    runner: Runner<'s>,
    checker: Checker,
    /// Once it is set, each reduction ends with its best so far.
    interrupt: &'s AtomicBool,
}

impl<'s> Reducer<'s> {
    pub fn new(subject: &'s Subject<'s>, interrupt: &'s AtomicBool) -> Self {
        Self { subject, runner: Runner::new(subject), checker: Checker::default(), interrupt }
    }

    /// Cuts each kernel down, cheaply, to about the instructions that its failure needs.
    pub fn localize(&mut self, jobs: &mut [Job]) {
        for job in &mut *jobs {
            job.options.inputs = job.options.inputs.max(QUICK_INPUTS);
        }
        let options = jobs.iter().map(short).collect();
        self.follow(&QUICK, jobs, options, &mut |_| {});
    }

    /// The minimized finding of each job, unless it fails no more. It starts as localizing does,
    /// so that of two faults in a kernel both settle on the same one.
    pub fn findings(&mut self, originals: &[Job]) -> Vec<Option<Finding>> {
        let mut jobs = originals.to_vec();
        self.localize(&mut jobs);
        let mut by_culprits = BTreeMap::<_, (Vec<usize>, Vec<Job>)>::new();
        let trials = self.runner.test_many(&jobs.iter().map(Job::as_given).collect::<Vec<_>>());
        for (index, (mut job, mut trial)) in jobs.into_iter().zip(trials).enumerate() {
            // Localizing confirms nothing, and a use of freed memory depends on what ran before.
            if !job.recurs_in(&trial) {
                job = originals[index].clone();
                trial = self.runner.test(&job.kernel, &job.options);
            }
            if let Some((steps, job)) = self.isolate(job, trial) {
                by_culprits.entry(steps).or_default().extend([(index, job)]);
            }
        }
        let mut findings = vec![None; originals.len()];
        for ((first, last), (indices, mut jobs)) in by_culprits {
            let culprits = self.subject.part(first..last + 1);
            Reducer::new(&culprits, self.interrupt).minimize(&mut jobs, &mut |_| {});
            for (index, small) in indices.into_iter().zip(&jobs) {
                findings[index] = Finding::of_reduced(&culprits, small, &originals[index].kernel);
            }
        }
        let as_met = |job: &Job| Finding::as_met(self.subject, &job.kernel, &job.options);
        findings.into_iter().zip(originals).map(|(it, job)| it.or_else(|| as_met(job))).collect()
    }

    /// The guilty pass alone with what it was given, if that fails alike. Otherwise the failure
    /// needs a machine rule of an earlier pass, so those stay. Gives the first and the last pass.
    fn isolate(&self, job: Job, trial: Trial) -> Option<((usize, usize), Job)> {
        let job = Job { options: with_margin(&trial, &job.options), ..job };
        let Fault { step, before, .. } = *trial.fault?;
        let alone = self.subject.part(step..step + 1);
        Some(if step > 0 && job.recurs_in(&Runner::new(&alone).test(&before, &job.options)) {
            ((step, step), Job { kernel: before, ..job })
        } else {
            ((0, step), job)
        })
    }

    /// Makes each kernel as small as it gets.
    fn minimize(&mut self, jobs: &mut [Job], on_best: &mut dyn FnMut(&Module)) {
        let mut options: Vec<_> = jobs.iter().map(short).collect();
        let trials = self.test(jobs.iter().map(|job| &job.kernel).zip(&options));
        for ((options, job), trial) in options.iter_mut().zip(&*jobs).zip(trials) {
            if !job.recurs_in(&trial) {
                options.clone_from(&job.options);
            }
        }
        self.follow(&THOROUGH, jobs, options.clone(), on_best);
        for (options, job) in options.iter_mut().zip(&mut *jobs) {
            options.inputs = options.inputs.max(TIDYING_INPUTS);
            job.options.inputs = options.inputs;
        }
        self.follow(&TIDY, jobs, options, on_best);
    }

    fn test<'k>(
        &mut self,
        kernels: impl Iterator<Item = (&'k Module, &'k CheckOptions)>,
    ) -> Vec<Trial> {
        self.runner.screen_many(&kernels.collect::<Vec<_>>())
    }

    fn follow(
        &mut self,
        plan: &'static Plan,
        jobs: &mut [Job],
        options: Vec<CheckOptions>,
        on_best: &mut dyn FnMut(&Module),
    ) {
        let mut goals = Vec::new();
        for (job, options) in jobs.iter().zip(options) {
            let needs_no_run = !matches!(job.symptom.kind, Kind::WrongValue | Kind::NewUndefined);
            let stays_defined = needs_no_run && self.is_defined(&job.kernel, &options);
            goals.push(Goal { job, options, stays_defined });
        }
        let mut searches: Vec<_> =
            jobs.iter().map(|job| Search::new(plan, job.kernel.clone())).collect();
        let confirms = plan.budget.is_none() && self.subject.is_outside();
        search::run(&mut searches, &mut Tests { reducer: self, goals, confirms, on_best });
        jobs.iter_mut().zip(searches).for_each(|(job, search)| job.kernel = search.best);
    }

    /// Whether some input runs to the end without undefined behaviour.
    fn is_defined(&mut self, kernel: &Module, options: &CheckOptions) -> bool {
        let most = options.inputs;
        [1, most].into_iter().any(|inputs| {
            self.checker.check(kernel, kernel, &CheckOptions { inputs, ..options.clone() }).agrees()
        })
    }
}

struct Goal<'j> {
    job: &'j Job,
    options: CheckOptions,
    /// A pass can crash on a kernel that is never run. Nobody would fix that for one which the
    /// reducer has made undefined.
    stays_defined: bool,
}

/// Keeps the candidates on which the subject fails alike.
struct Tests<'a, 's> {
    reducer: &'a mut Reducer<'s>,
    goals: Vec<Goal<'a>>,
    /// Whether a candidate that crashes or spoils the IR must do so alone too. Such failures often
    /// depend on what the subject's memory held before.
    confirms: bool,
    on_best: &'a mut dyn FnMut(&Module),
}

impl Judge for Tests<'_, '_> {
    fn batch_size(&self) -> usize {
        self.reducer.subject.batch_size()
    }

    fn keeps(&mut self, candidates: &[(usize, &Module)]) -> Option<Vec<bool>> {
        let Self { reducer, goals, confirms, .. } = self;
        let interrupt = reducer.interrupt;
        let goes_on = || (!interrupt.load(Ordering::Relaxed)).then_some(());
        goes_on()?;
        let trials = reducer.test(candidates.iter().map(|&(goal, it)| (it, &goals[goal].options)));
        let mut settled = None;
        let keeps = |(&(goal, kernel), trial): (&(usize, &Module), Trial)| {
            let Goal { job, options, stays_defined } = &goals[goal];
            let is_fickle = *confirms && matches!(job.symptom.kind, Kind::Crash | Kind::InvalidIr);
            // A search takes only the first of its candidates that is kept.
            let kept = settled != Some(goal)
                && job.recurs_in(&trial)
                && (!stays_defined || reducer.is_defined(kernel, options))
                && (!is_fickle || job.recurs_in(&reducer.runner.test(kernel, options)));
            settled = if kept { Some(goal) } else { settled };
            kept
        };
        let verdicts = candidates.iter().zip(trials).map(keeps).collect();
        // The signal may have ended an outside subject too, which is no crash.
        goes_on().map(|()| verdicts)
    }

    fn improved(&mut self, best: &Module) {
        (self.on_best)(best);
    }
}

/// The smallest kernel found on which the subject fails as it did in `failure`, its trial of
/// `kernel`. Each new best goes to `on_best`, and setting `interrupt` ends the search with it.
pub fn reduce_failure(
    subject: &Subject<'_>,
    kernel: Module,
    failure: &Trial,
    options: &CheckOptions,
    interrupt: &AtomicBool,
    mut on_best: impl FnMut(&Module),
) -> Module {
    let Some(symptom) = Symptom::outline(failure) else { return kernel };
    let mut job = Job { kernel, options: with_margin(failure, options), symptom };
    Reducer::new(subject, interrupt).minimize(std::slice::from_mut(&mut job), &mut on_best);
    job.kernel
}
