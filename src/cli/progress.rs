//! A campaign's progress, on standard error. The line that moves is for a terminal only.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::io;
use crate::campaign::{Campaign, Group, Summary};
use crate::report::{FindingReport, counted};
use crate::subject::Symptom;

/// The length of the bar, in its own units.
const FULL: u64 = 1000;

pub(super) struct Progress {
    bar: ProgressBar,
    cases: Option<u64>,
    time: Option<Duration>,
    announced: Vec<Symptom>,
}

impl Progress {
    pub fn new(campaign: &Campaign<'_>) -> Self {
        let style = ProgressStyle::with_template("{elapsed:>4} [{bar:20}] {wide_msg}");
        let style = style.expect("a valid template").progress_chars("=> ");
        let bar = ProgressBar::new(FULL).with_style(style);
        bar.enable_steady_tick(Duration::from_secs(1));
        let cases = campaign.cases.map(|cases| campaign.shard.share_of(cases));
        Self { bar, cases, time: campaign.time, announced: Vec::new() }
    }

    pub fn show(&mut self, summary: &Summary, is_new: impl Fn(&Group) -> bool) {
        let Summary { totals, groups, elapsed, .. } = summary;
        let groups: Vec<&Group> = groups.iter().filter(|group| is_new(group)).collect();
        for group in &groups {
            let finding = &group.finding;
            if !self.announced.iter().any(|symptom| symptom.is_like(&finding.symptom)) {
                self.announced.push(finding.symptom.clone());
                let (title, case) = (FindingReport(finding).title(), group.case);
                self.bar.suspend(|| io::note(format_args!("found {title} in case {case}")));
            }
        }
        let by_cases = self.cases.map_or(0.0, |cases| totals.cases as f64 / cases as f64);
        let by_time = self.time.map_or(0.0, |time| elapsed.div_duration_f64(time));
        self.bar.set_position((by_cases.max(by_time) * FULL as f64) as u64);
        let percent = |count: u64| 100 * count / totals.cases.max(1);
        self.bar.set_message(format!(
            "{}, {}% compared, {}% changed, {}",
            counted(totals.cases, "case"),
            percent(totals.compared),
            percent(totals.changed),
            counted(groups.len() as u64, "finding"),
        ));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
