//! Proving two terms equal by trying each case of the choices at their tops. That settles lanes
//! that indirect and masked accesses have moved in different ways.

use smallvec::SmallVec;

use crate::lower::LaneOp;
use crate::symbolic::term::{Args, Op, Term, Terms};

const MOST_STEPS: u32 = 4096;
const MOST_CHOICES: u64 = 256;
const MOST_SELECTORS: usize = 64;
/// How far below the top a choice is looked for.
const DEPTH: u32 = 7;

struct Splitter<'t> {
    terms: &'t mut Terms,
    /// Each selector that has been fixed, and the constant that it is.
    chosen: SmallVec<(Term, Term), 8>,
    steps: u32,
}

/// Whether that shows two terms to be equal.
pub(super) fn are_equal(terms: &mut Terms, a: Term, b: Term) -> bool {
    Splitter { terms, chosen: SmallVec::new(), steps: 0 }.equal(a, b)
}

impl Splitter<'_> {
    fn equal(&mut self, a: Term, b: Term) -> bool {
        let (a, b) = (self.simplified(a, DEPTH), self.simplified(b, DEPTH));
        self.steps += 1;
        if a == b {
            return true;
        }
        // The youngest choice cannot be part of what the two have in common.
        let Some(choice) = self.youngest_choice(a, DEPTH).max(self.youngest_choice(b, DEPTH))
        else {
            return false;
        };
        let selector = self.terms.args(choice)[0];
        let facts = self.terms.facts(selector);
        if self.steps > MOST_STEPS
            || self.chosen.len() >= MOST_SELECTORS
            || facts.max > MOST_CHOICES
        {
            return false;
        }
        (0..=facts.max).filter(|&value| facts.admits(value)).all(|value| {
            self.chosen.push((selector, self.terms.number(selector, value)));
            let are_equal = self.equal(a, b);
            self.chosen.pop();
            are_equal
        })
    }

    /// Whether a term only moves bits or combines conditions, so that a choice shows through it.
    fn is_transparent(&self, term: Term) -> bool {
        match self.terms.op(term) {
            Op::Extract(_) | Op::Concat | Op::SignExtend => true,
            Op::Lane(LaneOp::And | LaneOp::Xor | LaneOp::Eq, _) => self.terms.width(term) == 1,
            _ => false,
        }
    }

    fn fixed(&self, term: Term) -> Option<Term> {
        self.chosen.iter().find(|entry| entry.0 == term).map(|entry| entry.1)
    }

    /// A term with the choices at its top made, as far as their selectors are fixed.
    fn simplified(&mut self, mut term: Term, depth: u32) -> Term {
        if self.chosen.is_empty() {
            return term;
        }
        loop {
            let args = self.terms.args(term);
            if let Some(value) = self.fixed(term) {
                return value;
            } else if self.terms.op(term) != Op::Pick {
                break;
            }
            let Some(value) = self.fixed(args[0]) else { return term };
            term = args[1 + self.terms.facts(value).ones.min(args.len() as u64 - 2) as usize];
        }
        if depth == 0 || !self.is_transparent(term) {
            return term;
        }
        let mut args = Args::from(self.terms.args(term));
        let deeper = if args.len() > 2 { depth.min(3) - 1 } else { depth - 1 };
        for arg in &mut args {
            *arg = self.simplified(*arg, deeper);
        }
        self.terms.rebuild(term, &args)
    }

    fn youngest_choice(&self, term: Term, depth: u32) -> Option<Term> {
        let args = self.terms.args(term);
        if self.terms.op(term) == Op::Pick {
            return Some(term);
        } else if depth == 0 || !self.is_transparent(term) {
            return None;
        }
        let deeper = if args.len() > 2 { depth.min(3) - 1 } else { depth - 1 };
        args.iter().filter_map(|&arg| self.youngest_choice(arg, deeper)).max()
    }
}
