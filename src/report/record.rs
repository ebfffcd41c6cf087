//! A run as plain data: what resumes it, and what reports are made from.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::format::VERSION;
use super::{FORMAT, Origin, SavedFinding};
use crate::campaign::{Campaign, Group, Shard, Summary};
use crate::subject::fingerprint;

/// What decides the cases of a campaign and their verdicts. Its shards share it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub subject: String,
    /// The options that name the subject.
    pub words: Vec<String>,
    pub has_baseline: bool,
    pub profile: String,
    pub target: String,
    ispc: Option<String>,
    size: usize,
    inputs: u32,
    strict_fp: bool,
    prove: Option<Duration>,
    pub seed: u64,
    cases: Option<u64>,
    time: Option<Duration>,
    /// The name of each.
    artifacts: Vec<String>,
}

/// An earlier finding, and what became of it on a run's subject.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Known {
    pub saved: SavedFinding,
    /// Whether it was replayed, and passed.
    pub fixed: bool,
}

/// One shard of a campaign, as far as it has come.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    format: u32,
    pub lanediff: String,
    pub plan: Plan,
    pub shard: Shard,
    /// Changes when the subject does.
    pub fingerprint: String,
    /// Changes when this program does, and with it maybe the kernels.
    pub build: String,
    /// See [`Origin::directory`].
    pub directory: Option<PathBuf>,
    pub started: SystemTime,
    /// Whether it came to the end of its cases or its time.
    pub finished: bool,
    /// The pass and the name of each rule that the totals count.
    pub rules: Vec<(String, String)>,
    pub known: Vec<Known>,
    pub summary: Summary,
}

impl Record {
    /// A run that has not begun.
    pub fn new(campaign: &Campaign<'_>) -> Self {
        // Without `..`, so that no option can be added and forgotten here.
        let Campaign {
            subject,
            profile,
            seed,
            cases,
            time,
            shard,
            jobs: _,
            kernels,
            inputs,
            strict_fp,
            prove,
            artifacts,
            interrupt: _,
        } = campaign;
        let plan = Plan {
            subject: subject.to_string(),
            words: subject.words(),
            has_baseline: subject.baseline().is_some(),
            profile: profile.name().into(),
            target: kernels.target.name.into(),
            ispc: kernels.ispc.map(|options| options.to_string()),
            size: kernels.size,
            inputs: *inputs,
            strict_fp: *strict_fp,
            prove: *prove,
            seed: *seed,
            cases: *cases,
            time: *time,
            artifacts: artifacts.iter().map(|artifact| artifact.name.clone()).collect(),
        };
        Self {
            format: FORMAT,
            lanediff: VERSION.into(),
            plan,
            shard: *shard,
            fingerprint: subject.fingerprint(),
            build: fingerprint::of_this_program().into(),
            directory: None,
            started: SystemTime::now(),
            finished: false,
            rules: subject.rules().map(|(pass, rule)| (pass.into(), rule.into())).collect(),
            known: Vec::new(),
            summary: Summary::default(),
        }
    }

    /// The folder of one of this campaign's groups.
    pub fn save(&self, Group { finding, case, .. }: Group) -> SavedFinding {
        let plan = &self.plan;
        let source = plan.artifacts.get(case as usize).cloned();
        let origin = Origin {
            subject: plan.subject.clone(),
            directory: self.directory.clone(),
            profile: Some(plan.profile.clone()),
            size: Some(plan.size),
            seed: source.is_none().then_some(plan.seed),
            case: Some(case),
            source,
        };
        SavedFinding { lanediff: self.lanediff.clone(), origin, finding }
    }

    /// Whether a group is one of the known findings that still fail.
    pub fn knows(&self, group: &Group) -> bool {
        let mut failing = self.known.iter().filter(|known| !known.fixed);
        failing.any(|known| known.saved.finding.symptom.same_cause(&group.finding.symptom))
    }
}
