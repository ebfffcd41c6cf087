//! A campaign's report as text.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::{CampaignReport, Entry, Status};
use crate::campaign::{Occurrences, Proofs, Share};
use crate::report::{FindingReport, counted, grouped, percent};

/// How many reasons for inconclusive cases are printed. The JSON has them all.
const SHOWN_REASONS: usize = 5;

impl CampaignReport {
    /// The text. The paths in it start from `folder`, the report's own.
    pub fn text(&self, folder: Option<&Path>) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            self.write_rules(f)?;
            self.write_totals(f)?;
            self.gaps.iter().try_for_each(|gap| writeln!(f, "\n{gap}"))?;
            writeln!(f, "\n{}{}", self.headline(), if self.has_findings() { ":" } else { "." })?;
            self.entries.iter().try_for_each(|entry| entry.write(f, folder))?;
            folder.iter().try_for_each(|it| writeln!(f, "\nReport: {}", Self::page(it).display()))
        })
    }

    fn write_rules(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (pass, rules) in &self.rules {
            let (fired, never): (Vec<_>, Vec<_>) = rules.iter().partition(|rule| *rule.1 > 0);
            writeln!(f, "{pass}: {} of {} rules fired", fired.len(), rules.len())?;
            for (rule, count) in fired {
                writeln!(f, "{:>14}  {rule}", grouped(*count))?;
            }
            never.iter().try_for_each(|(rule, _)| writeln!(f, "{:>14}  {rule}", "never"))?;
            writeln!(f)?;
        }
        Ok(())
    }

    fn write_totals(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (totals, seconds) = (&self.totals, self.elapsed().as_secs_f64());
        let source = match &self.runs[..] {
            [only] => format!("seed {}", only.plan.seed),
            runs => counted(runs.len() as u64, "run"),
        };
        writeln!(
            f,
            "{} of {source} in {seconds:.1} s ({} a second), {:.1} instructions each",
            counted(totals.cases, "case"),
            grouped((totals.cases as f64 / seconds) as u64),
            totals.mean_instructions(),
        )?;
        let inputs = format!("compared, on {}", counted(totals.defined_inputs, "input"));
        for (count, what) in [
            (totals.compared, inputs.as_str()),
            (totals.changed, "changed"),
            (totals.failed, "failed"),
            (totals.inconclusive, "inconclusive"),
        ]
        .into_iter()
        .chain(self.further_counts())
        {
            let percent = percent(count, totals.cases);
            writeln!(f, "{:>14}  {percent:5.1}%  {what}", grouped(count))?;
        }
        write_reasons(f, &totals.reasons)?;
        let Proofs { loop_free, with_loops, obstacles } = &totals.proofs;
        for (&Share { tried, proved }, which) in [(loop_free, "without"), (with_loops, "with")] {
            if tried > 0 {
                let (percent, tried) = (percent(proved, tried), grouped(tried));
                let proved = grouped(proved);
                writeln!(f, "{proved:>14}  {percent:5.1}%  proved, of {tried} {which} loops")?;
            }
        }
        write_reasons(f, obstacles)
    }
}

/// The most frequent of some reasons.
fn write_reasons(
    f: &mut fmt::Formatter<'_>,
    reasons: &BTreeMap<String, Occurrences>,
) -> fmt::Result {
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|(_, seen)| Reverse(seen.count));
    for (reason, seen) in reasons.into_iter().take(SHOWN_REASONS) {
        let (count, case) = (grouped(seen.count), seen.first_case);
        writeln!(f, "{count:>14}            {reason} (first in case {case})")?;
    }
    Ok(())
}

impl Entry {
    fn write(&self, f: &mut fmt::Formatter<'_>, folder: Option<&Path>) -> fmt::Result {
        let (finding, cases) = (&self.saved.finding, counted(self.count, "case"));
        let (report, size) = (FindingReport(finding), finding.instructions as u64);
        match self.status {
            Status::Known => return writeln!(f, "  known: {}, in {cases}", self.saved.name()),
            Status::Fixed => return writeln!(f, "  fixed: {}", self.saved.name()),
            Status::New => {}
        }
        writeln!(
            f,
            "  {} in {cases}, reduced to {}",
            report.title(),
            counted(size, "instruction")
        )?;
        writeln!(f, "    {}", report.reason())?;
        let file = folder.map(|it| it.join(self.saved.name()).join("report.md"));
        file.iter().try_for_each(|file| writeln!(f, "    {}", file.display()))
    }
}
