//! The goals under which one behaviour refines another.

use foldhash::{HashMap, HashSet};

use super::decide::{Budget, Goal, Subject};
use super::lane::Lane;
use super::memory::{Change, Entry, Memory};
use super::run::{Behaviour, Event};
use super::term::{Term, Terms};
use super::{Attempt, Obstacle};

const SAME_CALLS: &str = "a call or a round of a loop";
const SAME_MEMORY: &str = "memory";

pub(super) struct Comparison<'c, 'a> {
    pub terms: &'c mut Terms,
    pub budget: &'c mut Budget,
    pub genx: bool,
    /// Whether stores may be compared one by one, which is quick but asks for more than is needed.
    pub store_by_store: bool,
    pub goals: Vec<Goal<'a>>,
}

impl<'a> Comparison<'_, 'a> {
    /// Adds the goals. Afterwards `store_by_store` says whether any goal comes from that.
    pub fn compare(&mut self, before: &Behaviour<'a>, after: &Behaviour<'a>) -> Attempt<()> {
        let memories = [&before.memory, &after.memory];
        for (address, old) in &before.memory.objects {
            let is_global = self.terms.provenance(*address) == super::term::Provenance::Global;
            if is_global
                && after.memory.objects.get(address).is_some_and(|new| new.own_log != old.own_log)
            {
                return Err(Obstacle::unsupported("a change to an initializer"));
            }
        }
        let known = self.goals.len();
        let in_step =
            self.store_by_store && self.pair_stores(&before.memory.shared, &after.memory.shared);
        self.store_by_store = self.goals.len() > known;

        let mut by_signature = HashMap::<_, Vec<&Event<'a>>>::default();
        after
            .events
            .iter()
            .for_each(|event| by_signature.entry(&event.signature).or_default().push(event));
        for old in &before.events {
            let mut candidates = by_signature.get(&old.signature).map_or(&[][..], Vec::as_slice);
            self.budget.spend(self.terms, candidates.len())?;
            if let Some(at) = candidates
                .iter()
                .position(|new| (new.guard, new.position) == (old.guard, old.position))
            {
                candidates = &candidates[at..=at];
            }
            let mut is_matched = Term::FALSE;
            for new in candidates {
                let same_position = self.terms.eq(old.position, new.position);
                let matches = self.terms.and(new.guard, same_position);
                let both = self.terms.and(old.guard, matches);
                if both != Term::FALSE {
                    is_matched = self.terms.or(is_matched, matches);
                    self.lanes(both, &old.arguments, &new.arguments, SAME_CALLS)?;
                    match (old.sees, new.sees) {
                        (None, None) => {}
                        (Some(was), Some(is)) if in_step && was == is => {}
                        (Some(was), Some(is)) => self.memory(both, memories, [was, is])?,
                        _ => return Err(Obstacle::unsupported("a change to a callee's effects")),
                    }
                }
            }
            self.demand(old.guard, is_matched, SAME_CALLS);
        }

        let Some(old) = &before.exit else { return Ok(()) };
        self.demand(
            old.guard,
            after.exit.as_ref().map_or(Term::FALSE, |new| new.guard),
            "whether it returns",
        );
        let Some(new) = &after.exit else { return Ok(()) };
        let as_many = self.terms.eq(old.events, new.events);
        self.demand(old.guard, as_many, SAME_CALLS);
        for (was, is) in old.returned.iter().zip(&new.returned) {
            self.lanes(old.guard, was, is, "the result")?;
        }
        if in_step {
            Ok(())
        } else {
            self.memory(old.guard, memories, memories.map(|it| it.shared.len()))
        }
    }

    fn demand(&mut self, guard: Term, condition: Term, what: &'static str) {
        let claim = self.terms.implies(guard, condition);
        self.goals
            .extend((claim != Term::TRUE).then_some(Goal { claim, subject: Subject::Same(what) }));
    }

    fn lanes(
        &mut self,
        guard: Term,
        old: &[Lane],
        new: &[Lane],
        what: &'static str,
    ) -> Attempt<()> {
        for (&old, &new) in old.iter().zip(new) {
            self.budget.spend(self.terms, 1)?;
            let refines = self.terms.refines(old, new, self.genx);
            self.demand(guard, refines, what);
        }
        Ok(())
    }

    /// If both logs go to the same places in the same order, demands that they do so alike.
    fn pair_stores(&mut self, old: &[Entry], new: &[Entry]) -> bool {
        let aligns = |(old, new): (&Entry, &Entry)| match (old.change, new.change) {
            (Change::Store(was, _), Change::Store(is, _)) => {
                (was.base, was.offset, was.size) == (is.base, is.offset, is.size)
            }
            (Change::Scramble { epoch: was, .. }, Change::Scramble { epoch: is, .. }) => was == is,
            _ => false,
        };
        if old.len() != new.len() || !old.iter().zip(new).all(aligns) {
            return false;
        }
        for (old, new) in old.iter().zip(new) {
            let together = self.terms.eq(old.guard, new.guard);
            self.demand(Term::TRUE, together, SAME_MEMORY);
            if let (Change::Store(_, was), Change::Store(_, is)) = (old.change, new.change) {
                let refines = self.terms.refines(was, is, self.genx);
                self.demand(old.guard, refines, SAME_MEMORY);
            }
        }
        true
    }

    /// Compares every place that either side has stored to, after so many entries of each log.
    fn memory(&mut self, guard: Term, memories: [&Memory; 2], lengths: [usize; 2]) -> Attempt<()> {
        let logs = [0, 1].map(|side| &memories[side].shared[..lengths[side]]);
        let mut seen = HashSet::default();
        for entry in logs.into_iter().flatten() {
            let Change::Store(place, _) = entry.change else { continue };
            let guard = self.terms.and(guard, entry.guard);
            if guard == Term::FALSE || !seen.insert((guard, place)) {
                continue;
            }
            self.budget.spend(self.terms, (lengths[0] + lengths[1]) / 4)?;
            let [old, new] =
                [0, 1].map(|side| memories[side].load(self.terms, logs[side], guard, place));
            self.lanes(guard, &[old], &[new], SAME_MEMORY)?;
        }
        Ok(())
    }
}
