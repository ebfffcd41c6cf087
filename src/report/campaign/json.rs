//! A campaign's report as JSON.

use std::path::Path;

use serde_json::{Value, json};

use super::merge::Lack;
use super::{CampaignReport, Entry, Status};
use crate::report::format::VERSION;
use crate::report::{FORMAT, Record};

fn run(run: &Record) -> Value {
    json!({
        "subject": run.plan.subject,
        "profile": run.plan.profile,
        "target": run.plan.target,
        "seed": run.plan.seed,
        "shard": run.shard,
        "fingerprint": run.fingerprint,
        "finished": run.finished,
        "seconds": run.summary.elapsed.as_secs_f64(),
        "cases": run.summary.totals.cases,
    })
}

impl CampaignReport {
    /// The object that `--json` prints. The paths in it start from `folder`, the report's own.
    pub fn json(&self, folder: Option<&Path>) -> Value {
        let finding = |entry @ Entry { saved, count, .. }: &Entry| {
            let path = folder.zip(entry.folder()).map(|(folder, own)| folder.join(own));
            json!({
                "kind": saved.finding.symptom.kind,
                "pass": saved.finding.symptom.pass,
                "cause": saved.finding.symptom.cause(),
                "count": count,
                "instructions": saved.finding.instructions,
                "dir": path.as_deref().map(Path::to_string_lossy),
                "seed": saved.origin.seed,
                "case": saved.origin.case,
                "reason": saved.finding.reason,
            })
        };
        let findings = |status| self.with(status).map(finding).collect::<Value>();
        let rules = self.rules.iter().map(|(pass, rules)| (pass, Value::from_iter(rules.clone())));
        let missing = self.gaps.iter().flat_map(|gap| match &gap.lack {
            Lack::Missing(shards) => &shards[..],
            _ => &[],
        });
        let (totals, runs) = (&self.totals, self.runs.iter().map(run).collect::<Vec<_>>());
        let mut report = json!({
            "format": FORMAT,
            "lanediff": VERSION,
            "verdict": self.overall(),
            "seconds": self.elapsed().as_secs_f64(),
            "interrupted": self.runs.iter().any(|run| !run.finished),
            "cases": totals.cases,
            "compared": totals.compared,
            "changed": totals.changed,
            "inconclusive": totals.inconclusive,
            "failed": totals.failed,
            "fixed": totals.fixed,
            "inherited": totals.inherited,
            "defined_inputs": totals.defined_inputs,
            "proved": totals.proofs.proved(),
            "proofs": totals.proofs,
            "mean_instructions": totals.mean_instructions(),
            "inconclusive_reasons": totals.reasons,
            "rules": rules.collect::<Value>(),
            "intrinsics": self.intrinsic_counts(),
            "findings": findings(Status::New),
            "known_findings": findings(Status::Known),
            "fixed_findings": findings(Status::Fixed),
            "missing_shards": missing.collect::<Vec<_>>(),
            "gaps": self.gaps.iter().map(ToString::to_string).collect::<Value>(),
            "runs": runs,
            "dir": folder.map(Path::to_string_lossy).map(|it| if it.is_empty() { ".".into() } else { it }),
        });
        for key in ["subject", "profile", "target", "seed", "shard"] {
            let shared = runs.first().filter(|first| runs.iter().all(|run| run[key] == first[key]));
            report[key] = shared.map_or_default(|first| first[key].clone());
        }
        report
    }
}
