//! Compiling many kernels in few runs, though the command fails on some.
//!
//! A failing module is narrowed by what the command says, since compilers name the function that
//! they were working on; failing that, by halving. The more kernels fail, the fewer share a module.

use std::time::{Duration, Instant};

use super::failure::{self, Complaint};
use super::link::{can_share, link, same_setting, setting_of};
use super::split::{Compiled, kernel_at, marks, suffix, without_kernel};
use super::{BATCH, External, NAME};
use crate::ir::{Module, verify};
use crate::subject::Stop;
use crate::subject::outside::{change, unreadable};
use crate::subject::stop::Output;
use crate::text;

/// A shared module is suspected of holding a hang after this many times the expected wait, and no
/// less than this. A wrong guess costs only time.
const PATIENCE: f64 = 10.0;
const LEAST_WAIT: Duration = Duration::from_millis(500);
const FIRST_WAIT: Duration = Duration::from_secs(3);

/// How the command has fared lately. It decides how kernels are grouped, and never a result.
pub(super) struct Pace {
    /// Kernels compiled, and how many of them made the command fail. Both fade.
    kernels: f64,
    failures: f64,
    /// The time and the number of kernels of the last shared module that went well.
    last: Option<(Duration, usize)>,
    /// The time that it takes on a trivial module.
    start_up: Duration,
}

impl Pace {
    pub fn new(start_up: Duration) -> Self {
        Self { kernels: 0.0, failures: 0.0, last: None, start_up }
    }

    fn count(&mut self, kernels: usize, failures: usize) {
        // By the run, so that a reduction, in which many fail, is soon forgotten.
        const FADE: f64 = 0.85;
        self.kernels = self.kernels * FADE + kernels as f64;
        self.failures = self.failures * FADE + failures as f64;
    }

    /// So many kernels that about half of all modules go well; or fewer, if compiling them again
    /// after a failure would cost more than the start-ups that they save.
    fn group_size(&self) -> usize {
        let spacing = (self.kernels + 1.0) / self.failures;
        let start_up_in_kernels = self.last.map_or(f64::INFINITY, |(time, count)| {
            self.start_up.div_duration_f64(time) * count as f64
        });
        let size = (0.7 * spacing).min((start_up_in_kernels * spacing / 2.0).sqrt());
        (size as usize).clamp(1, BATCH)
    }

    fn wait(&self, kernels: usize) -> Duration {
        let Some((time, count)) = self.last else { return FIRST_WAIT };
        time.mul_f64(PATIENCE * (kernels as f64 / count as f64).max(1.0)).max(LEAST_WAIT)
    }
}

/// An output for each kernel.
pub(super) fn compile(external: &External, kernels: &[&Module]) -> Vec<Output> {
    let outputs = kernels.iter().map(|_| None).collect();
    let mut batch = Batch { external, kernels, outputs };
    let mut settings: Vec<Vec<usize>> = Vec::new();
    for (number, kernel) in kernels.iter().enumerate() {
        if kernels.len() == 1 || !can_share(kernel) {
            batch.outputs[number] = Some(external.alone(kernel));
        } else if let Some(same) =
            settings.iter_mut().find(|it| same_setting(kernels[it[0]], kernel))
        {
            same.push(number);
        } else {
            settings.push(vec![number]);
        }
    }
    for numbers in settings {
        batch.settle(numbers, BATCH);
    }
    batch.outputs.into_iter().map(|output| output.expect("each kernel is settled")).collect()
}

struct Batch<'b> {
    external: &'b External,
    kernels: &'b [&'b Module],
    outputs: Vec<Option<Output>>,
}

impl Batch<'_> {
    fn pace(&self) -> std::sync::MutexGuard<'_, Pace> {
        self.external.pace.lock().expect("nothing panics under this lock")
    }

    /// Gets an output for each of these kernels, at most `most` of them to a module.
    fn settle(&mut self, mut numbers: Vec<usize>, most: usize) {
        while !numbers.is_empty() {
            let size = self.pace().group_size().min(most);
            let mut shared = setting_of(self.kernels[numbers[0]]);
            let mut room = size;
            let fits = |&mut number: &mut usize| {
                let fits =
                    room > 0 && link(&mut shared, self.kernels[number], &suffix(number)).is_ok();
                room -= usize::from(fits);
                fits
            };
            let mut group: Vec<usize> = numbers.extract_if(.., fits).collect();
            if let [only] = group[..] {
                self.alone(only);
                continue;
            }
            let suspect = self.together(&group, &shared).filter(|it| group.contains(it));
            let is_guilty = suspect.is_some_and(|number| self.alone(number));
            let half = group.len().div_ceil(2);
            group.retain(|&number| self.outputs[number].is_none());
            if is_guilty {
                numbers.extend(group);
            } else {
                self.settle(group, half);
            }
        }
    }

    /// Compiles one kernel, and says whether the command failed on it.
    fn alone(&mut self, number: usize) -> bool {
        let output = self.external.alone(self.kernels[number]);
        let failed = output.status.is_err();
        self.pace().count(1, failed.into());
        self.outputs[number] = Some(output);
        failed
    }

    /// Compiles a shared module, and settles the kernels that it can. If the command fails, this is
    /// the kernel that it blames.
    fn together(&mut self, group: &[usize], shared: &Module) -> Option<usize> {
        let input = shared.display(self.external.dialect).to_string();
        let time = self.pace().wait(group.len()).min(self.external.time_alone(&input));
        let start = Instant::now();
        let finished = match self.external.run(&input, time) {
            Ok(finished) => finished,
            Err(error) => {
                for &number in group {
                    self.outputs[number] = Some(Stop::from(error.clone()).into());
                }
                return None;
            }
        };
        if failure::of(&finished, &input, time).is_some() {
            let by_line =
                Complaint::find(&finished.stderr).and_then(|it| kernel_at(&input, it.line));
            return by_line.or_else(|| marks(&finished.stderr).last());
        }
        self.pace().last = Some((start.elapsed(), group.len()));
        self.pace().count(group.len(), 0);
        self.share_out(group, String::from_utf8_lossy(&finished.stdout).into_owned());
        None
    }

    /// Gives each kernel its part of an output. A function that does not parse fails its kernel alone.
    fn share_out(&mut self, group: &[usize], mut printed: String) -> Option<()> {
        let among_others =
            |status, module| Some(Output { status, module, printed: None, alone: false });
        let module = loop {
            let error = match text::parse(&printed) {
                Ok(module) => break module,
                Err(error) => error,
            };
            let number = kernel_at(&printed, error.line())
                .filter(|it| group.contains(it) && self.outputs[*it].is_none())?;
            self.outputs[number] = among_others(Err(unreadable(NAME, &error)), None);
            printed = without_kernel(&printed, number);
        };
        let compiled = Compiled::new(module)?;
        for &number in group {
            let kernel = self.kernels[number];
            if self.outputs[number].is_none()
                && let Some(after) = compiled.part(number, kernel)
            {
                let status = match verify(&after) {
                    Ok(()) => Ok(change(kernel, self.external.dialect, &after)),
                    Err(error) => Err(Stop::invalid(NAME, error.to_string(), &error.message)),
                };
                self.outputs[number] = among_others(status, Some(after));
            }
        }
        Some(())
    }
}
