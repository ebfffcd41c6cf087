//! The closing report of a campaign.

use std::cmp::Reverse;
use std::fmt;
use std::path::Path;
use std::sync::atomic::Ordering;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{FORMAT, FindingReport, Overall, RunFolder, counted, grouped};
use crate::campaign::{Campaign, Group, Summary};

/// How many reasons for inconclusive cases are printed. The JSON has them all.
const SHOWN_REASONS: usize = 5;

/// A campaign's totals, rules and findings.
pub struct CampaignReport<'a> {
    /// What was run.
    pub campaign: &'a Campaign<'a>,
    /// What came of it.
    pub summary: &'a Summary,
    /// Where its findings were written, if they were.
    pub folder: Option<&'a RunFolder>,
}

impl CampaignReport<'_> {
    /// Why a campaign without findings shows nothing, if so.
    fn vacuous(&self) -> Option<&'static str> {
        match (self.summary.totals.compared, self.summary.totals.changed) {
            (0, _) => Some("no case was compared"),
            (_, 0) => Some("the subject changed no kernel"),
            _ => None,
        }
    }

    /// The verdict of the whole campaign.
    pub fn overall(&self) -> Overall {
        match self.vacuous() {
            _ if !self.summary.groups.is_empty() => Overall::Differs,
            Some(_) => Overall::Inconclusive,
            None => Overall::Agrees,
        }
    }

    /// By pass and rule. A pass that runs twice counts once.
    fn rules(&self) -> IndexMap<&str, IndexMap<&str, u64>> {
        let counts = self.summary.totals.fired.iter().copied().chain(std::iter::repeat(0));
        let mut passes = IndexMap::<_, IndexMap<_, u64>>::new();
        for ((pass, rule), count) in self.campaign.subject.rules().zip(counts) {
            *passes.entry(pass).or_default().entry(rule).or_default() += count;
        }
        passes
    }

    fn folder_of(&self, group: &Group) -> Option<&Path> {
        self.folder?.path_of(group)
    }

    /// The object that `--json` prints, and `run.json` holds.
    pub fn json(&self) -> Value {
        let (campaign, totals) = (self.campaign, &self.summary.totals);
        let finding = |group: &Group| {
            json!({
                "kind": group.finding.symptom.kind,
                "pass": group.finding.symptom.pass,
                "count": group.count,
                "instructions": group.finding.instructions,
                "dir": self.folder_of(group).map(Path::to_string_lossy),
                "case": group.case,
                "reason": group.finding.reason,
            })
        };
        let rules = self.rules().into_iter().map(|(pass, rules)| (pass, Value::from_iter(rules)));
        json!({
            "format": FORMAT,
            "lanediff": env!("CARGO_PKG_VERSION"),
            "verdict": self.overall(),
            "subject": campaign.subject.to_string(),
            "profile": campaign.profile.name(),
            "target": campaign.kernels.target.name,
            "seed": campaign.seed,
            "shard": campaign.shard.to_string(),
            "seconds": self.summary.elapsed.as_secs_f64(),
            "interrupted": campaign.interrupt.load(Ordering::Relaxed),
            "cases": totals.cases,
            "compared": totals.compared,
            "changed": totals.changed,
            "inconclusive": totals.inconclusive,
            "failed": totals.failed,
            "fixed": totals.fixed,
            "inherited": totals.inherited,
            "defined_inputs": totals.defined_inputs,
            "mean_instructions": totals.mean_instructions(),
            "inconclusive_reasons": totals.reasons,
            "rules": rules.collect::<Value>(),
            "findings": self.summary.groups.iter().map(finding).collect::<Value>(),
            "dir": self.folder.and_then(RunFolder::path).map(Path::to_string_lossy),
        })
    }

    fn write_rules(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (pass, rules) in self.rules() {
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
        let (totals, seconds) = (&self.summary.totals, self.summary.elapsed.as_secs_f64());
        writeln!(
            f,
            "{} of seed {} in {seconds:.1} s ({} a second), {:.1} instructions each",
            counted(totals.cases, "case"),
            self.campaign.seed,
            grouped((totals.cases as f64 / seconds) as u64),
            totals.mean_instructions(),
        )?;
        let inputs = format!("compared, on {}", counted(totals.defined_inputs, "input"));
        let against_baseline = [
            (totals.fixed, "fixed: only the baseline is wrong"),
            (totals.inherited, "inherited: both are wrong"),
        ];
        let against_baseline =
            against_baseline.into_iter().filter(|_| self.campaign.subject.baseline().is_some());
        for (count, what) in [
            (totals.compared, inputs.as_str()),
            (totals.changed, "changed"),
            (totals.failed, "failed"),
            (totals.inconclusive, "inconclusive"),
        ]
        .into_iter()
        .chain(against_baseline)
        {
            let percent = 100.0 * count as f64 / totals.cases.max(1) as f64;
            writeln!(f, "{:>14}  {percent:5.1}%  {what}", grouped(count))?;
        }
        let mut reasons = Vec::from_iter(&totals.reasons);
        reasons.sort_by_key(|(_, seen)| Reverse(seen.count));
        for (reason, seen) in reasons.into_iter().take(SHOWN_REASONS) {
            let (count, case) = (grouped(seen.count), seen.first_case);
            writeln!(f, "{count:>14}            {reason} (first in case {case})")?;
        }
        Ok(())
    }

    fn write_findings(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups = &self.summary.groups;
        if groups.is_empty() {
            return match self.vacuous() {
                Some(reason) => writeln!(f, "\nInconclusive: {reason}."),
                None => writeln!(f, "\nNo findings."),
            };
        }
        writeln!(f, "\n{}:", counted(groups.len() as u64, "finding"))?;
        for group @ Group { finding, count, .. } in groups {
            let size = counted(finding.instructions as u64, "instruction");
            let title = FindingReport(finding).title();
            writeln!(f, "\n  {title} in {}, reduced to {size}", counted(*count, "case"))?;
            writeln!(f, "    {}", finding.reason.lines().next().unwrap_or_default())?;
            if let Some(folder) = self.folder_of(group) {
                writeln!(f, "    {}", folder.join("report.md").display())?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for CampaignReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_rules(f)?;
        self.write_totals(f)?;
        self.write_findings(f)
    }
}
