//! Running cases on this process's threads.

use std::ops::Range;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Campaign, CampaignError, Failure, Scan, Worker};
use crate::ir::{Module, verify};
use crate::reduce::{Finding, Job, Reducer};
use crate::subject::{Runner, Shape, Symptom, catch, shape};

/// The cases that a thread takes at a time: enough to pay for a [`Runner`], and few enough that
/// the threads end a round together.
const CHUNK: u64 = 128;

/// As much as a main thread has, so that a pass goes as deep here as in `lanediff check`.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Local<'c> {
    campaign: &'c Campaign<'c>,
    pool: ThreadPool,
}

impl<'c> Local<'c> {
    pub fn new(campaign: &'c Campaign<'c>) -> Result<Self, CampaignError> {
        let pool = ThreadPoolBuilder::new().num_threads(campaign.jobs).stack_size(STACK_BYTES);
        let failed = |error| CampaignError::System(format!("cannot start threads: {error}"));
        Ok(Self { campaign, pool: pool.build().map_err(failed)? })
    }

    fn kernel(&self, case: u64) -> Result<Module, CampaignError> {
        catch(|| self.campaign.kernel(case))
            .map_err(|panic| CampaignError::Generator { case, reason: format!("it {panic}") })
    }

    fn scan_chunk(&self, positions: Range<u64>) -> Result<Scan, CampaignError> {
        let (mut runner, mut scan) = (Runner::new(&self.campaign.subject), Scan::default());
        let cases: Vec<u64> =
            positions.map(|position| self.campaign.shard.case(position)).collect();
        for batch in cases.chunks(self.campaign.subject.batch_size()) {
            let prepare = |&case: &u64| Ok((self.kernel(case)?, self.campaign.check_options(case)));
            let prepared = batch.iter().map(prepare).collect::<Result<Vec<_>, CampaignError>>()?;
            let jobs: Vec<_> = prepared.iter().map(|(kernel, options)| (kernel, options)).collect();
            let trials = runner.test_many(&jobs);
            if let Some(error) = runner.trouble() {
                return Err(CampaignError::System(error.to_string()));
            }
            // The rules are counted over the whole batch.
            let mut fired = runner.fired();
            for ((&case, (kernel, _)), trial) in batch.iter().zip(jobs).zip(&trials) {
                scan.totals.count(case, kernel, trial, std::mem::take(&mut fired));
                if let Some(symptom) = Symptom::of(trial) {
                    // Kernels are valid by construction; make sure before a pass takes the blame.
                    let invalid =
                        |error| CampaignError::Generator { case, reason: format!("{error}") };
                    verify(kernel).map_err(invalid)?;
                    scan.failures.push(Failure { case, symptom });
                }
            }
        }
        Ok(scan)
    }

    /// Has `work` reduce the failures, a share of them on each thread.
    fn reduce<T: Send>(
        &self,
        failures: &[Failure],
        work: impl Fn(&mut Reducer<'_>, Vec<Job>) -> Vec<T> + Sync,
    ) -> Result<Vec<T>, CampaignError> {
        let Campaign { subject, interrupt, .. } = self.campaign;
        let share = |failures: &[Failure]| {
            let jobs = failures.iter().map(|it| self.job(it)).collect::<Result<_, _>>()?;
            Ok(work(&mut Reducer::new(subject, interrupt), jobs))
        };
        let size =
            failures.len().div_ceil(self.pool.current_num_threads()).clamp(1, CHUNK as usize);
        let shares: Result<Vec<_>, _> =
            self.pool.install(|| failures.par_chunks(size).map(share).collect());
        Ok(shares?.into_iter().flatten().collect())
    }

    fn job(&self, Failure { case, symptom }: &Failure) -> Result<Job, CampaignError> {
        let (kernel, options) = (self.kernel(*case)?, self.campaign.check_options(*case));
        Ok(Job { kernel, options, symptom: symptom.clone() })
    }

    /// The finding of a failure as it was met.
    pub fn unreduced(&self, failure: &Failure) -> Result<Finding, CampaignError> {
        let (subject, Job { kernel, options, symptom }) =
            (&self.campaign.subject, self.job(failure)?);
        Ok(self.pool.install(|| Finding::as_met(subject, &kernel, &options)).unwrap_or_else(|| {
            let reason = "it failed once and then did not: the pass is not deterministic".into();
            Finding::new(symptom, reason, (&kernel, &kernel), subject, &options)
        }))
    }
}

impl Worker for Local<'_> {
    fn scan(&mut self, positions: Range<u64>) -> Result<Scan, CampaignError> {
        let Range { start, end } = positions;
        let most = CHUNK.max(self.campaign.subject.batch_size() as u64);
        let chunk = most.min((end - start).div_ceil(self.pool.current_num_threads() as u64)).max(1);
        let starts: Vec<u64> = (start..end).step_by(chunk as usize).collect();
        let scan = |&first: &u64| self.scan_chunk(first..end.min(first + chunk));
        let scans: Vec<_> =
            self.pool.install(|| starts.par_iter().with_max_len(1).map(scan).collect());
        scans.into_iter().try_fold(Scan::default(), |all, scan| Ok(all.followed_by(scan?)))
    }

    fn localize(&mut self, failures: &[Failure]) -> Result<Vec<Shape>, CampaignError> {
        self.reduce(failures, |reducer, mut jobs| {
            reducer.localize(&mut jobs);
            jobs.iter().map(|job| shape(&job.kernel)).collect()
        })
    }

    fn minimize(&mut self, failures: &[Failure]) -> Result<Vec<Finding>, CampaignError> {
        let findings = self.reduce(failures, |reducer, jobs| reducer.findings(&jobs))?;
        let findings = findings.into_iter().zip(failures);
        findings
            .map(|(finding, failure)| finding.map_or_else(|| self.unreduced(failure), Ok))
            .collect()
    }
}
