//! Running cases on this process's threads.

use std::ops::Range;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Campaign, CampaignError, Failure, Scan, Worker};
use crate::ir::{Module, verify};
use crate::reduce::Finding;
use crate::subject::{Runner, Symptom, catch};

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
        for case in positions.map(|position| self.campaign.shard.case(position)) {
            let kernel = self.kernel(case)?;
            let trial = runner.test(&kernel, &self.campaign.check_options(case));
            scan.totals.count(case, &kernel, &trial, runner.fired());
            if let Some(symptom) = Symptom::of(&trial, &runner) {
                // Kernels are valid by construction; make sure before a pass takes the blame.
                let invalid = |error| CampaignError::Generator { case, reason: format!("{error}") };
                verify(&kernel).map_err(invalid)?;
                scan.failures.push(Failure { case, symptom });
            }
        }
        Ok(scan)
    }

    /// The finding of a failure, reduced or as it was met.
    pub fn finding(&self, failure: &Failure, reduced: bool) -> Result<Finding, CampaignError> {
        let (subject, kernel) = (&self.campaign.subject, self.kernel(failure.case)?);
        let options = self.campaign.check_options(failure.case);
        let find = if reduced { Finding::minimized } else { Finding::as_met };
        Ok(self.pool.install(|| find(subject, &kernel, &options)).unwrap_or_else(|| {
            let reason = "it failed once and then did not: the pass is not deterministic".into();
            Finding::new(failure.symptom.clone(), reason, (&kernel, &kernel), subject, &options)
        }))
    }
}

impl Worker for Local<'_> {
    fn scan(&mut self, positions: Range<u64>) -> Result<Scan, CampaignError> {
        let Range { start, end } = positions;
        let chunk =
            CHUNK.min((end - start).div_ceil(self.pool.current_num_threads() as u64)).max(1);
        let starts: Vec<u64> = (start..end).step_by(chunk as usize).collect();
        let scan = |&first: &u64| self.scan_chunk(first..end.min(first + chunk));
        let scans: Vec<_> =
            self.pool.install(|| starts.par_iter().with_max_len(1).map(scan).collect());
        scans.into_iter().try_fold(Scan::default(), |all, scan| Ok(all.followed_by(scan?)))
    }

    fn minimize(&mut self, failure: &Failure) -> Result<Finding, CampaignError> {
        self.finding(failure, true)
    }
}
