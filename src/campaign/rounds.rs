//! The loop of a campaign: how many cases make a round, and how it ends on time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::summary::Late;
use super::{Campaign, CampaignError, Failure, Group, Scan, Summary, Worker};

/// How long the scan of a round should take. Another program needs longer to pay for its start.
pub(super) const ROUND: Duration = Duration::from_millis(250);
const OUTSIDE_ROUND: Duration = Duration::from_secs(2);

/// How long a round should take at most, with its reductions: a run is saved between rounds.
const LONGEST_ROUND: Duration = Duration::from_mins(1);

const FIRST_SIZE: u64 = 16;
const MOST_GROWTH: f64 = 8.0;

/// When a campaign must stop.
#[derive(Clone, Default)]
pub(crate) struct Deadline {
    interrupt: Arc<AtomicBool>,
    end: Option<Instant>,
}

impl Deadline {
    fn left(&self) -> Duration {
        self.end.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    /// Whether the time is up, or the user's patience.
    pub fn has_passed(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed) || self.left().is_zero()
    }
}

/// None if the deadline cut the work short.
fn unless_stopped<T>(result: Result<T, CampaignError>) -> Result<Option<T>, CampaignError> {
    match result {
        Err(CampaignError::Stopped) => Ok(None),
        result => result.map(Some),
    }
}

impl Campaign<'_> {
    /// The deadline of a run that goes on now from where `summary` left off.
    pub(crate) fn deadline(&self, summary: &Summary) -> Deadline {
        let left = self.time.map(|time| time.saturating_sub(summary.elapsed));
        let end = left.and_then(|left| Instant::now().checked_add(left));
        Deadline { interrupt: self.interrupt.clone(), end }
    }

    /// Runs the cases that `summary` lacks, and shows it to `observe` after each round. It is
    /// sound whenever this returns, even with an error.
    pub(crate) fn run_on(
        &self,
        worker: &mut dyn Worker,
        deadline: &Deadline,
        summary: &mut Summary,
        mut observe: impl FnMut(&Summary) -> Result<(), CampaignError>,
    ) -> Result<(), CampaignError> {
        let end = self.shard.share_of(self.cases.unwrap_or(u64::MAX));
        let (aim, least) =
            if self.subject.is_outside() { (OUTSIDE_ROUND, 1) } else { (ROUND, FIRST_SIZE) };
        let (earlier, start) = (summary.elapsed, Instant::now());
        let (mut size, mut longest_scan) = (FIRST_SIZE, ROUND);
        (summary.groups, summary.late) = (summary.triage.groups(), Late::default());
        while summary.totals.cases < end && !deadline.has_passed() {
            let (first, began) = (summary.totals.cases, Instant::now());
            let last = first + size.min(end - first) - 1;
            let Some(scan) = unless_stopped(worker.scan(first..last + 1))? else {
                let is_stuck = began.elapsed() > longest_scan.mul_f64(MOST_GROWTH);
                summary.late.stalled = (is_stuck && deadline.left().is_zero())
                    .then(|| (self.shard.case(first), self.shard.case(last)));
                break;
            };
            let scanning = began.elapsed();
            longest_scan = longest_scan.max(scanning);
            self.take_in(scan, worker, deadline, summary)?;
            summary.mark(earlier + start.elapsed());
            observe(summary)?;

            // Rounds shrink toward the end, so that little is under way when it comes.
            let room = (deadline.left() / 2).min(LONGEST_ROUND).div_duration_f64(began.elapsed());
            let scale = aim.div_duration_f64(scanning).min(room).min(MOST_GROWTH);
            size = ((size as f64 * scale) as u64).max(least);
        }
        summary.elapsed = earlier + start.elapsed();
        Ok(())
    }

    fn take_in(
        &self,
        Scan { totals, failures }: Scan,
        worker: &mut dyn Worker,
        deadline: &Deadline,
        summary: &mut Summary,
    ) -> Result<(), CampaignError> {
        if !failures.is_empty() {
            let mut triage = summary.triage.clone();
            let sorted = unless_stopped(triage.sort(self.seed, &failures, worker))?;
            if sorted.is_none() || deadline.has_passed() {
                summary.late.groups = self.sort_in_haste(&failures, worker, &summary.groups)?;
                summary.late.totals = totals;
                return Ok(());
            }
            (summary.groups, summary.triage) = (triage.groups(), triage);
        }
        summary.totals.add(totals);
        Ok(())
    }

    /// A group for each way of failing. Only those that no group has are reduced, and briefly.
    fn sort_in_haste(
        &self,
        failures: &[Failure],
        worker: &mut dyn Worker,
        groups: &[Group],
    ) -> Result<Vec<Group>, CampaignError> {
        let (mut late, mut unseen) = (Vec::new(), Vec::new());
        let mut rest = failures.to_vec();
        while let Some(first) = rest.first().cloned() {
            let count = rest.extract_if(.., |it| it.symptom.is_like(&first.symptom)).count() as u64;
            match groups.iter().find(|group| group.finding.symptom.is_like(&first.symptom)) {
                Some(group) => late.push(Group { count, ..group.clone() }),
                None => unseen.push((first, count)),
            }
        }
        worker.hurry();
        let findings =
            worker.minimize(&unseen.iter().map(|it| it.0.clone()).collect::<Vec<_>>())?;
        late.extend(findings.into_iter().zip(unseen).map(|(finding, (first, count))| Group {
            finding,
            seed: self.seed,
            case: first.case,
            count,
        }));
        Ok(late)
    }
}
