//! The walk through a plan of edits, which can run ahead of the verdicts.
//!
//! A search offers several candidates at once, each on the assumption that those before it are
//! rejected, and takes the first that is kept. So it ends where it would have ended asking for one
//! at a time, however many it offers, and many searches can share one batch.

use std::rc::Rc;

use super::Reduction;
use super::weight::Weight;
use crate::ir::{Module, verify};

type Edit = Box<dyn Fn(&mut Module) -> Option<()>>;

/// A [`Reduction`], whatever its sites are.
pub(super) struct Sweep {
    edits: fn(&Module) -> Rc<[Edit]>,
    in_bulk: bool,
}

pub(super) const fn sweep<R: Reduction + 'static>() -> Sweep {
    let edits = |module: &Module| {
        let edit = |site| Box::new(move |module: &mut Module| R::apply(module, &site)) as Edit;
        R::sites(module).into_iter().map(edit).collect()
    };
    Sweep { edits, in_bulk: R::IN_BULK }
}

/// Which edits to try, and for how long.
pub(super) struct Plan {
    pub sweeps: &'static [Sweep],
    /// One round of at most so many candidates; none for as many rounds as gain anything.
    pub budget: Option<usize>,
}

/// A place in a plan.
#[derive(Clone)]
struct Cursor {
    /// How many sweeps have begun, and after how many the search ends.
    begun: usize,
    end: usize,
    edits: Rc<[Edit]>,
    /// How many edits make one candidate.
    run: usize,
    next: usize,
    offered: usize,
}

struct Candidate {
    module: Module,
    weight: Weight,
    /// Where the search goes on from.
    cursor: Cursor,
}

pub(super) struct Search {
    plan: &'static Plan,
    pub best: Module,
    weight: Weight,
    /// GenX modules have their own rules for poison and floats, which must not change midway.
    genx: bool,
    /// None once it has ended.
    cursor: Option<Cursor>,
    /// The size of the module when the plan last began.
    size_at_start: usize,
    /// How many candidates to offer next, if the batch has room.
    reach: usize,
}

impl Search {
    /// Candidates after one that is kept are wasted, so a search offers more the longer it misses.
    const FIRST_REACH: usize = 6;
    const REACH_GROWTH: usize = 3;
    /// Above this size, it pays to go back to the large deletions whenever a module has halved.
    const LARGE: usize = 64;

    pub fn new(plan: &'static Plan, module: Module) -> Self {
        let end = plan.sweeps.len();
        Self {
            plan,
            weight: Weight::of(&module),
            genx: module.is_genx(),
            cursor: Some(Cursor { begun: 0, end, edits: Rc::new([]), run: 1, next: 0, offered: 0 }),
            size_at_start: module.instruction_count(),
            reach: Self::FIRST_REACH,
            best: module,
        }
    }

    /// The next valid candidates that weigh less than the best.
    fn offer(&mut self, room: usize) -> Vec<Candidate> {
        let (mut offers, mut cursor) = (Vec::new(), self.cursor.take());
        while offers.len() < room.min(self.reach)
            && let Some(at) = &mut cursor
        {
            match self.advance(at) {
                Some(candidate) => offers.push(candidate),
                None => cursor = None,
            }
        }
        self.cursor = cursor;
        self.reach = self.reach.saturating_mul(Self::REACH_GROWTH);
        offers
    }

    fn advance(&self, at: &mut Cursor) -> Option<Candidate> {
        while self.plan.budget.is_none_or(|most| at.offered < most) {
            if at.next >= at.edits.len() {
                self.list_again(at)?;
                continue;
            }
            let edits = &at.edits[at.next..at.edits.len().min(at.next + at.run)];
            at.next += at.run;
            let mut module = self.best.clone();
            if edits.iter().filter_map(|edit| edit(&mut module)).count() == 0 {
                continue;
            }
            let weight = Weight::of(&module);
            if weight < self.weight && module.is_genx() == self.genx && verify(&module).is_ok() {
                at.offered += 1;
                return Some(Candidate { module, weight, cursor: at.clone() });
            }
        }
        None
    }

    /// Goes on to shorter runs of the same edits, or else to the next sweep.
    fn list_again(&self, at: &mut Cursor) -> Option<()> {
        let is_new = at.run == 1;
        if is_new && at.begun == at.end {
            return None;
        }
        at.begun += usize::from(is_new);
        let sweep = &self.plan.sweeps[(at.begun - 1) % self.plan.sweeps.len()];
        let longest = if is_new && sweep.in_bulk { usize::MAX } else { at.run.div_ceil(2) };
        at.edits = (sweep.edits)(&self.best);
        (at.run, at.next) = (longest.min(at.edits.len()).max(1), 0);
        Some(())
    }

    fn accept(&mut self, Candidate { module, weight, mut cursor }: Candidate) {
        let size = module.instruction_count();
        if self.plan.budget.is_none() {
            if self.size_at_start > Self::LARGE && size <= self.size_at_start / 2 {
                self.size_at_start = size;
                (cursor.begun, cursor.run, cursor.edits) = (0, 1, Rc::new([]));
            } else if cursor.run == 1 {
                // An edit such as halving a constant may apply again.
                cursor.next -= 1;
            }
            cursor.end = cursor.begun + self.plan.sweeps.len();
        }
        (self.best, self.weight, self.cursor) = (module, weight, Some(cursor));
        self.reach = Self::FIRST_REACH;
    }
}

/// Whoever knows which candidates keep the property.
pub(super) trait Judge {
    /// How many candidates it likes to see at once.
    fn batch_size(&self) -> usize;

    /// Whether each is kept. Each comes with the position of its search. None ends every search.
    fn keeps(&mut self, candidates: &[(usize, &Module)]) -> Option<Vec<bool>>;

    /// Hears of each new best.
    fn improved(&mut self, _best: &Module) {}
}

/// Runs searches to their ends, side by side.
pub(super) fn run(searches: &mut [Search], judge: &mut impl Judge) {
    let batch = judge.batch_size().max(1);
    loop {
        let unfinished = (0..searches.len()).filter(|&index| searches[index].cursor.is_some());
        let active: Vec<usize> = unfinished.take(batch).collect();
        let Some(room) = batch.checked_div(active.len()) else { return };
        let offers: Vec<_> = active.iter().map(|&it| (it, searches[it].offer(room))).collect();
        let candidates =
            offers.iter().flat_map(|(index, own)| own.iter().map(|it| (*index, &it.module)));
        let Some(verdicts) = judge.keeps(&candidates.collect::<Vec<_>>()) else { return };
        let mut rest = &verdicts[..];
        for (index, mut own) in offers {
            let kept = rest.split_off(..own.len()).expect("a verdict for each candidate");
            if let Some(first) = kept.iter().position(|&it| it) {
                searches[index].accept(own.swap_remove(first));
                judge.improved(&searches[index].best);
            }
        }
    }
}
