//! Merging terms that are equal on every input, from the leaves upward. Once two are merged, all
//! that is computed from them alike becomes the same term.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::query::{Answer, Query};
use super::{Budget, Samples, Shapes, cases};
use crate::symbolic::Attempt;
use crate::symbolic::term::{Args, Op, Term, Terms};

/// How many operations below two terms the solver is shown, in one try after another.
const WINDOWS: [u32; 3] = [3, 5, 8];

/// How equality is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Means {
    Cases,
    Solver,
}

/// What one means has been through.
#[derive(Default)]
struct Progress {
    /// What each term has become.
    swept: HashMap<Term, Term>,
    /// The terms that remain, by their samples.
    classes: HashMap<u64, SmallVec<Term, 4>>,
}

#[derive(Default)]
pub(super) struct Sweeper {
    merged: HashMap<Term, Term>,
    progress: [Progress; 2],
}

type Tools<'t> = (&'t mut Samples, &'t mut Shapes, &'t mut Budget);

impl Sweeper {
    pub fn clear(&mut self) {
        if !self.progress[0].swept.is_empty() {
            *self = Self::default();
        }
    }

    /// Terms that equal `roots`, with equal parts merged.
    pub fn sweep(
        &mut self,
        terms: &mut Terms,
        mut tools: Tools<'_>,
        roots: &[Term],
        means: Means,
    ) -> Attempt<Vec<Term>> {
        let Progress { swept, classes } = &mut self.progress[means as usize];
        let cone = terms.cone(roots, |term| swept.contains_key(&term));
        swept.reserve(cone.len());
        for term in cone {
            tools.2.spend(terms, 8)?;
            let args: Args = terms.args(term).iter().map(|arg| swept[arg]).collect();
            let rebuilt = terms.rebuild(term, &args);
            let result = match swept.get(&rebuilt) {
                Some(&known) => known,
                None => representative(terms, &mut tools, classes, rebuilt, means)?,
            };
            if result != rebuilt {
                self.merged.insert(rebuilt, result);
            }
            swept.extend([(rebuilt, result), (term, result)]);
        }
        Ok(roots.iter().map(|root| swept[root]).collect())
    }

    /// Terms that equal `roots`, with the merges made that are known already.
    pub fn translate(&self, terms: &mut Terms, roots: &[Term]) -> Vec<Term> {
        if self.merged.is_empty() {
            return roots.to_vec();
        }
        let mut translated = HashMap::default();
        for term in terms.cone(roots, |_| false) {
            let args: Args = terms.args(term).iter().map(|arg| translated[arg]).collect();
            let rebuilt = terms.rebuild(term, &args);
            translated.insert(term, self.merged.get(&rebuilt).copied().unwrap_or(rebuilt));
        }
        roots.iter().map(|root| translated[root]).collect()
    }
}

/// An earlier term that is proved equal to this one, or else itself.
fn representative(
    terms: &mut Terms,
    (samples, shapes, budget): &mut Tools<'_>,
    classes: &mut HashMap<u64, SmallVec<Term, 4>>,
    term: Term,
    means: Means,
) -> Attempt<Term> {
    if matches!(terms.op(term), Op::Constant(_)) {
        return Ok(term);
    }
    let row = samples.row(terms, term);
    let class =
        classes.entry(FixedState::default().hash_one((terms.width(term), &row[..]))).or_default();
    let constant = row.iter().all(|&value| value == row[0]).then_some(row[0]);
    // A rare condition looks like a constant, and so like every other rare condition.
    let tries = match (means, constant) {
        (Means::Cases, _) => 3,
        (Means::Solver, None) => 2,
        (Means::Solver, Some(_)) => 1,
    };
    let first = constant.map(|value| terms.number(term, value));
    let oldest = class.first().filter(|_| class.len() > tries && constant.is_none());
    for other in first.into_iter().chain(class.iter().rev().take(tries).chain(oldest).copied()) {
        let are_equal = match means {
            _ if terms.width(other) != terms.width(term) || terms.args(term).is_empty() => false,
            Means::Cases => cases::are_equal(terms, term, other),
            Means::Solver => look_equal_nearby(terms, shapes, budget, term, other)?,
        };
        if are_equal {
            return Ok(other);
        }
        budget.spend(terms, 32)?;
    }
    class.push(term);
    Ok(term)
}

/// Whether the solver shows two terms to be equal from their last few operations alone.
fn look_equal_nearby(
    terms: &mut Terms,
    shapes: &mut Shapes,
    budget: &mut Budget,
    a: Term,
    b: Term,
) -> Attempt<bool> {
    let differ = terms.ne(a, b);
    if let Some(constant) = terms.as_constant(differ) {
        return Ok(constant == 0);
    }
    for depth in WINDOWS {
        let cut = frontier(terms, differ, depth);
        let shape = Shapes::of(terms, &[differ], &cut);
        let is_whole = cut.is_empty();
        let are_equal = if let Some(known) = shapes.get(&shape) {
            known
        } else {
            let answer = Query::window(terms, budget, cut).refute(&[differ], Vec::new())?;
            shapes.insert(shape, matches!(answer, Answer::Impossible { .. }))
        };
        if are_equal || is_whole {
            return Ok(are_equal);
        }
    }
    Ok(false)
}

/// The terms that lie so many operations below `root`, and no nearer. Wiring does not count.
fn frontier(terms: &Terms, root: Term, depth: u32) -> HashSet<Term> {
    const MOST_TERMS: usize = 400;
    let (mut seen, mut level) = (HashSet::from_iter([root]), vec![root]);
    for _ in 0..depth {
        let mut next = Vec::new();
        while let Some(term) = level.pop() {
            let is_wiring = matches!(terms.op(term), Op::Extract(_) | Op::Concat | Op::SignExtend)
                || terms.negated(term).is_some();
            let unseen = terms.args(term).iter().copied().filter(|&arg| seen.insert(arg));
            if is_wiring { level.extend(unseen) } else { next.extend(unseen) }
        }
        level = next;
        if seen.len() > MOST_TERMS {
            break;
        }
    }
    level.into_iter().filter(|&term| !terms.args(term).is_empty()).collect()
}
