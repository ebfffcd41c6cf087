//! Grouping failures by cause, and choosing the few that are worth minimizing.
//!
//! Every failure is *localized*: cut down, cheaply, to the shape that it needs. The first case of
//! each shape is minimized as its sample, and samples that [explain](Symptom::explains) each other
//! make a group. So a common fault is minimized a few times, and a rare one as soon as it shows.
//!
//! No choice depends on what was seen before, only on the set of failures. That is what makes
//! shards merge into exactly what one run finds.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};

use super::{CampaignError, Failure, Worker};
use crate::check::Kind;
use crate::reduce::Finding;
use crate::subject::{Shape, Symptom};

/// The failures that appear to have one cause.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    /// The simplest of those that were minimized.
    pub finding: Finding,
    /// The seed of the campaign that it came from.
    pub seed: u64,
    /// The case that it came from.
    pub case: u64,
    /// How many cases failed so. Those that were not minimized are assigned by their shape.
    pub count: u64,
}

/// All that grouping knows of some failures, which is the same in whatever order they came.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Triage {
    /// By the key of the way of failing.
    classes: BTreeMap<String, Class>,
}

/// The failures that are [alike](Symptom::is_like).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Class {
    count: u64,
    /// By the size of a shape, and then by its key.
    tiers: BTreeMap<usize, BTreeMap<String, Sample>>,
}

/// The failures of one shape.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Sample {
    count: u64,
    /// The seed and case of the first.
    first: (u64, u64),
    /// None only while it waits to be minimized.
    finding: Option<Finding>,
}

impl Class {
    /// Each tier has room for half as many shapes as the one before. Small shapes are few, and each
    /// may be another fault; large ones are failures that did not localize, and never repeat.
    const FIRST_TIER_ROOM: usize = 512;
    const MARKS_IN_A_TIER: usize = 3;
    const LAST_TIER: usize = 7;

    fn add(&mut self, tier: usize, shape: String, new: Sample) {
        let samples = self.tiers.entry(tier).or_default();
        match samples.entry(shape) {
            Entry::Vacant(place) => _ = place.insert(new),
            Entry::Occupied(mut place) => {
                let old = place.get_mut();
                old.count += new.count;
                if new.first < old.first {
                    *old = Sample { count: old.count, ..new };
                }
            }
        }
        // Keeping the lowest keys, and not the first to come, gives every shard the same choice.
        if samples.len() > Self::FIRST_TIER_ROOM >> tier {
            samples.pop_last();
        }
    }

    /// A group for each sample. The commonest also counts the failures whose shape has none.
    fn samples(&self) -> Vec<(&Finding, (u64, u64), u64)> {
        let samples = self.tiers.values().flat_map(BTreeMap::values);
        let mut samples: Vec<_> =
            samples.filter_map(|it| Some((it.finding.as_ref()?, it.first, it.count))).collect();
        let rest = self.count - samples.iter().map(|sample| sample.2).sum::<u64>();
        if let Some(commonest) = samples.iter_mut().max_by_key(|sample| sample.2) {
            commonest.2 += rest;
        }
        samples
    }
}

impl Failure {
    /// A crash's place says more than any shape, and each candidate of a hang would be waited for.
    fn is_known_by_shape(&self) -> bool {
        self.symptom.place.is_none() && self.symptom.kind != Kind::Hang
    }
}

impl Triage {
    /// Takes in the failures of some cases that it has not seen, in the order of their numbers.
    pub(crate) fn sort(
        &mut self,
        seed: u64,
        failures: &[Failure],
        worker: &mut dyn Worker,
    ) -> Result<(), CampaignError> {
        let (shaped, others): (Vec<_>, Vec<_>) =
            failures.iter().cloned().partition(Failure::is_known_by_shape);
        let shapes = shaped.iter().zip(worker.localize(&shaped)?);
        for (failure, shape) in shapes.chain(others.iter().map(|it| (it, Shape::new()))) {
            let class = self.classes.entry(failure.symptom.key([])).or_default();
            class.count += 1;
            let tier = (shape.len() / Class::MARKS_IN_A_TIER).min(Class::LAST_TIER);
            let sample = Sample { count: 1, first: (seed, failure.case), finding: None };
            class.add(tier, failure.symptom.key(&shape), sample);
        }
        let tiers = self.classes.values_mut().flat_map(|class| class.tiers.values_mut());
        let waiting = tiers.flat_map(BTreeMap::values_mut).filter(|it| it.finding.is_none());
        let waiting: BTreeMap<u64, &mut Sample> = waiting.map(|it| (it.first.1, it)).collect();
        let chosen: Vec<Failure> =
            failures.iter().filter(|it| waiting.contains_key(&it.case)).cloned().collect();
        for (sample, finding) in waiting.into_values().zip(worker.minimize(&chosen)?) {
            sample.finding = Some(finding);
        }
        Ok(())
    }

    /// Takes in the failures of another shard or run.
    pub fn merge(&mut self, other: Self) {
        for (key, Class { count, tiers }) in other.classes {
            let class = self.classes.entry(key).or_default();
            class.count += count;
            for (tier, samples) in tiers {
                let tier = tier.min(Class::LAST_TIER);
                for (shape, sample) in samples {
                    class.add(tier, shape, sample);
                }
            }
        }
    }

    /// One group for each cause and kind: by pass and kind, the simplest first.
    pub fn groups(&self) -> Vec<Group> {
        let mut samples: Vec<_> = self.classes.values().flat_map(Class::samples).collect();
        samples.sort_by_cached_key(|&(Finding { symptom, instructions, before, .. }, first, _)| {
            (symptom.marks().count(), instructions, before.len(), first)
        });
        // Each sample so far, with the position of the first that has its cause.
        let mut seen = Vec::<(&Symptom, usize)>::new();
        let mut groups = BTreeMap::<_, Group>::new();
        for (finding, (seed, case), count) in samples {
            let symptom = &finding.symptom;
            // A place is surer than a shape, so it is asked first.
            let by_place = seen.iter().find(|(it, _)| it.place.is_some() && it.is_like(symptom));
            let earlier = by_place.or_else(|| seen.iter().find(|(it, _)| it.explains(symptom)));
            let cause = earlier.map_or(seen.len(), |&(_, cause)| cause);
            seen.push((symptom, cause));
            let new = || Group { finding: finding.clone(), seed, case, count: 0 };
            groups.entry((&symptom.pass, symptom.kind, cause)).or_insert_with(new).count += count;
        }
        groups.into_values().collect()
    }
}
