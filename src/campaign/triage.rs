//! Grouping failures by cause, and choosing the few that are worth reducing.
//!
//! A failure that no finding [explains](Symptom::explains) is reduced, so a rare fault shows at
//! once beside a common one. One that is explained is counted, and reduced only now and then, in
//! case it is smaller or another fault in disguise.

use super::{CampaignError, Failure, Worker};
use crate::check::Kind;
use crate::reduce::Finding;
use crate::subject::Symptom;

/// The failures that appear to have one cause.
#[derive(Clone, Debug)]
pub struct Group {
    /// The smallest of those that were reduced.
    pub finding: Finding,
    /// The case that it came from.
    pub case: u64,
    /// How many cases failed so. Those that were not reduced are assigned by their symptom.
    pub count: u64,
}

/// Says yes to the first few requests, and then each time their number doubles.
#[derive(Default)]
struct Backoff(u64);

impl Backoff {
    fn allows(&mut self, free: u64) -> bool {
        self.0 += 1;
        self.0 <= free || self.0.is_power_of_two()
    }
}

/// The reductions spent on one pass failing in one way.
struct Budget {
    symptom: Symptom,
    explained: Backoff,
    unexplained: Backoff,
}

#[derive(Default)]
pub(super) struct Triage {
    budgets: Vec<Budget>,
}

impl Triage {
    const FREE_EXPLAINED: u64 = 4;
    const FREE_UNEXPLAINED: u64 = 32;

    pub fn sort(
        &mut self,
        failure: &Failure,
        groups: &mut Vec<Group>,
        worker: &mut dyn Worker,
    ) -> Result<(), CampaignError> {
        let symptom = &failure.symptom;
        let budget = self.budget(symptom);
        let explaining = groups.iter().position(|it| it.finding.symptom.explains(symptom));
        let worth_reducing = match explaining {
            // Each step in reducing a hang waits for it, which is too dear to do twice.
            Some(_) if symptom.kind == Kind::Hang => false,
            Some(_) => budget.explained.allows(Self::FREE_EXPLAINED),
            None => budget.unexplained.allows(Self::FREE_UNEXPLAINED),
        };
        let alike = || groups.iter().position(|it| it.finding.symptom.is_like(symptom));
        match explaining.or_else(alike) {
            Some(index) if !worth_reducing => groups[index].count += 1,
            _ => {
                let finding = worker.minimize(failure)?;
                join(Group { finding, case: failure.case, count: 1 }, groups);
            }
        }
        Ok(())
    }

    fn budget(&mut self, symptom: &Symptom) -> &mut Budget {
        let known = self.budgets.iter().position(|budget| budget.symptom.is_like(symptom));
        let index = known.unwrap_or_else(|| {
            let (explained, unexplained) = Default::default();
            self.budgets.push(Budget { symptom: symptom.clone(), explained, unexplained });
            self.budgets.len() - 1
        });
        &mut self.budgets[index]
    }
}

/// Adds a reduced failure to the group that explains it, or makes it the head of those that it
/// explains. Of two that explain each other, the smaller leads.
fn join(mut new: Group, groups: &mut Vec<Group>) {
    let size = |it: &Group| (it.finding.instructions, it.finding.before.len());
    let explains = |a: &Group, b: &Group| a.finding.symptom.explains(&b.finding.symptom);
    let leads =
        |old: &Group| explains(old, &new) && (!explains(&new, old) || size(old) <= size(&new));
    if let Some(old) = groups.iter_mut().find(|old| leads(old)) {
        old.count += 1;
        return;
    }
    new.count += groups.extract_if(.., |old| explains(&new, old)).map(|old| old.count).sum::<u64>();
    groups.push(new);
}
