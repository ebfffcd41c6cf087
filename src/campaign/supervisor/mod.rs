//! Running cases in another process, because a thread cannot be killed.
//!
//! When the worker dies or goes silent, its round is run again in ever smaller parts until one
//! case is left. So a campaign in which nothing goes wrong pays nothing for each case. A
//! worker that ends pieces of work, or waits for another program, says so and is never silent.

mod channel;
mod process;
mod protocol;

use std::collections::BTreeMap;
use std::ops::Range;
use std::process::Command;
use std::time::Duration;

pub(crate) use channel::{answer, requests};
use process::Loss;
pub(crate) use process::Process;
use protocol::Request;
pub(crate) use protocol::serve;
use serde::de::DeserializeOwned;

use super::rounds::ROUND;
use super::{Campaign, CampaignError, Deadline, Failure, Scan, Totals, Worker};
use crate::check::Kind;
use crate::reduce::{Finding, reduce};
use crate::subject::{HARNESS, Shape, Symptom};

/// Into how many parts a lost round is cut.
const PARTS: u64 = 64;

/// The silence after which several cases are suspected of holding a hang. A wrong guess costs
/// only time.
const SUSPICION: Duration = ROUND.saturating_mul(8);

/// A [`Worker`] that outlives what it runs.
pub(crate) struct Supervisor<'c> {
    campaign: &'c Campaign<'c>,
    process: Process,
    /// The longest that one case may take.
    timeout: Duration,
    deadline: Deadline,
    /// The cases that took the worker down, each with how many passes it takes and what happened.
    fatal: BTreeMap<u64, (usize, Loss)>,
}

impl<'c> Supervisor<'c> {
    /// `worker` must call [`serve`] with the same campaign.
    pub fn new(
        campaign: &'c Campaign<'c>,
        worker: Command,
        timeout: Duration,
        deadline: Deadline,
    ) -> Self {
        let process = Process::new(worker, deadline.clone());
        Self { campaign, process, timeout, deadline, fatal: BTreeMap::new() }
    }

    /// What becomes of the worker when it runs the first passes on a case, or on other text.
    fn loss(
        &mut self,
        (case, text): (u64, Option<String>),
        passes: usize,
        timeout: Duration,
    ) -> Result<Option<Loss>, CampaignError> {
        Ok(self.process.ask::<()>(&Request::Optimize { case, text, passes }, timeout)?.err())
    }

    /// Finds which pass lost the worker on a case.
    fn diagnose(&mut self, position: u64) -> Result<Scan, CampaignError> {
        let (case, passes) = (self.campaign.shard.case(position), self.campaign.subject.passes());
        for count in 0..=passes.len() {
            match self.loss((case, None), count, self.timeout)? {
                Some(loss) if count == 0 => {
                    return Err(CampaignError::Generator { case, reason: loss.to_string() });
                }
                Some(loss) => return Ok(self.blame(case, passes[count - 1].name(), count, loss)),
                None => {}
            }
        }
        // No pass is at fault: either the check is, or the machine was.
        let again = self.process.ask(&Request::Scan(position..position + 1), self.timeout)?;
        Ok(again.unwrap_or_else(|loss| self.blame(case, HARNESS, passes.len(), loss)))
    }

    fn blame(&mut self, case: u64, pass: &str, passes: usize, loss: Loss) -> Scan {
        let symptom = Symptom::bare(pass, loss.kind());
        self.fatal.insert(case, (passes, loss));
        let instructions = self.campaign.kernel(case).instruction_count() as u64;
        let totals = Totals { cases: 1, failed: 1, instructions, ..Totals::default() };
        Scan { totals, failures: vec![Failure { case, symptom }] }
    }

    /// The worker's answer for each failure, or `otherwise` for those that take it down.
    fn ask_about<T: DeserializeOwned>(
        &mut self,
        failures: &[Failure],
        request: fn(Vec<Failure>) -> Request,
        otherwise: fn(&mut Self, &Failure) -> Result<T, CampaignError>,
    ) -> Result<Vec<T>, CampaignError> {
        if failures.is_empty() {
            return Ok(Vec::new());
        }
        if failures.iter().all(|failure| !self.fatal.contains_key(&failure.case))
            && let Ok(answers) = self.process.ask(&request(failures.to_vec()), self.timeout)?
        {
            return Ok(answers);
        }
        if let [only] = failures {
            return Ok(vec![otherwise(self, only)?]);
        }
        let (first, second) = failures.split_at(failures.len() / 2);
        let mut answers = self.ask_about(first, request, otherwise)?;
        answers.extend(self.ask_about(second, request, otherwise)?);
        Ok(answers)
    }

    /// Reduces a case that takes the worker down, sending it each candidate as text.
    fn minimize_fatal(
        &mut self,
        Failure { case, symptom }: &Failure,
        passes: usize,
        loss: &Loss,
    ) -> Finding {
        let original = self.campaign.kernel(*case);
        let mut small = original.clone();
        if symptom.pass != HARNESS {
            // Each hanging candidate costs the whole wait, so only the last gets the full one.
            let wait = if symptom.kind == Kind::Hang { self.timeout / 50 } else { self.timeout };
            let (deadline, timeout) = (self.deadline.clone(), self.timeout);
            let mut fails = |text: String, wait| {
                let mut kind = |passes| {
                    let loss = self.loss((*case, Some(text.clone())), passes, wait);
                    loss.ok().flatten().map(|loss| loss.kind())
                };
                kind(passes) == Some(symptom.kind) && (passes == 1 || kind(passes - 1).is_none())
            };
            small = reduce(small, |it| !deadline.has_passed() && fails(it.to_string(), wait));
            if wait < timeout && !small.same_code(&original) && !fails(small.to_string(), timeout) {
                small = original.clone();
            }
        }
        let (subject, options) =
            (self.campaign.subject.part(0..passes), self.campaign.check_options(*case));
        Finding::new(symptom.clone(), loss.to_string(), (&small, &original), &subject, &options)
    }
}

impl Worker for Supervisor<'_> {
    fn scan(&mut self, positions: Range<u64>) -> Result<Scan, CampaignError> {
        let Range { start, end } = positions;
        if let Ok(scan) =
            self.process.ask(&Request::Scan(positions), SUSPICION.min(self.timeout))?
        {
            return Ok(scan);
        }
        if end - start == 1 {
            return self.diagnose(start);
        }
        let (part, mut scan) = ((end - start).div_ceil(PARTS), Scan::default());
        for first in (start..end).step_by(part as usize) {
            match self.scan(first..end.min(first + part)) {
                Err(CampaignError::Stopped) if !scan.failures.is_empty() => break,
                later => scan = scan.followed_by(later?),
            }
        }
        Ok(scan)
    }

    fn hurry(&mut self) {
        self.process.hurry();
    }

    fn localize(&mut self, failures: &[Failure]) -> Result<Vec<Shape>, CampaignError> {
        self.ask_about(failures, Request::Localize, |_, _| Ok(Shape::new()))
    }

    fn minimize(&mut self, failures: &[Failure]) -> Result<Vec<Finding>, CampaignError> {
        self.ask_about(failures, Request::Minimize, |this, failure| {
            if let Some((passes, loss)) = this.fatal.get(&failure.case).cloned() {
                return Ok(this.minimize_fatal(failure, passes, &loss));
            }
            // A candidate took the worker down, which the kernel itself did not.
            this.process.ask(&Request::Describe(failure.clone()), this.timeout)?.map_err(|loss| {
                let case = failure.case;
                CampaignError::System(format!("case {case} fails in different ways: {loss}"))
            })
        })
    }
}
