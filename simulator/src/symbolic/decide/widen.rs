//! Moving casts inside sums. Two addresses then become the same term, which spares the solver
//! the proof that one tree of adders equals another. It is asked only whether each step wraps.

use super::Decider;
use crate::lower::LaneOp;
use crate::symbolic::Attempt;
use crate::symbolic::term::{Op, Term, Terms};

/// How many operations deep a cast is moved.
const DEPTH: u32 = 8;

struct Widener<'w> {
    decider: &'w mut Decider,
    terms: &'w mut Terms,
    guard: Term,
    width: u32,
}

impl Decider {
    /// Whether two addresses are shown to be equal wherever `guard` holds.
    pub fn are_equal(&mut self, terms: &mut Terms, guard: Term, a: Term, b: Term) -> Attempt<bool> {
        let (difference, width) = (terms.sub(a, b), terms.width(a));
        let difference = Widener { decider: self, terms, guard, width }.sum(difference, DEPTH)?;
        let [plus, minus] = terms.by_sign(difference);
        let same = terms.eq(plus, minus);
        let claim = terms.implies(guard, same);
        self.holds(terms, claim)
    }
}

impl Widener<'_> {
    /// A term of the full width, with the casts among its summands moved inward.
    fn sum(&mut self, term: Term, depth: u32) -> Attempt<Term> {
        let mut total = term;
        for (atom, factor) in self.terms.summands(term) {
            let widened = match (self.terms.op(atom), self.terms.args(atom)) {
                (Op::SignExtend | Op::Concat, _) => self.extended(atom, false, depth)?,
                (Op::Extract(0), &[wide]) => self.truncated(wide, depth)?,
                _ => atom,
            };
            let change = self.terms.sub(widened, atom);
            let change = self.terms.scale(change, factor);
            total = self.terms.add(total, change);
        }
        Ok(total)
    }

    fn cast(&mut self, term: Term, is_signed: bool) -> Term {
        if is_signed {
            self.terms.sign_extend(term, self.width)
        } else {
            self.terms.resize(term, self.width)
        }
    }

    fn combine(&mut self, op: LaneOp, a: Term, b: Term) -> Term {
        match op {
            LaneOp::Add => self.terms.add(a, b),
            LaneOp::Sub => self.terms.sub(a, b),
            _ => self.terms.mul(a, b),
        }
    }

    /// Whether two terms are equal under the guard. If so, later questions may draw on that.
    fn lemma(&mut self, a: Term, b: Term) -> Attempt<bool> {
        let same = self.terms.eq(a, b);
        let claim = self.terms.implies(self.guard, same);
        let holds = self.decider.holds(self.terms, claim)?;
        if holds {
            self.decider.assume(claim);
        }
        Ok(holds)
    }

    /// What a term of at most the full width is when it is extended to that.
    fn extended(&mut self, term: Term, is_signed: bool, depth: u32) -> Attempt<Term> {
        let plain = self.cast(term, is_signed);
        let is_full = self.terms.width(term) == self.width;
        match (self.terms.op(term), self.terms.args(term)) {
            _ if depth == 0 => {}
            (Op::SignExtend, &[narrow]) if is_signed || is_full => {
                return self.extended(narrow, true, depth);
            }
            (Op::Concat, &[narrow, high]) if high.is_zero() => {
                return self.extended(narrow, false, depth);
            }
            (Op::Extract(0), &[wide]) if self.terms.width(wide) <= self.width => {
                let whole = self.cast(wide, is_signed);
                if self.lemma(plain, whole)? {
                    return if whole == wide {
                        self.sum(wide, depth - 1)
                    } else {
                        self.extended(wide, is_signed, depth - 1)
                    };
                }
            }
            (Op::Lane(op @ (LaneOp::Add | LaneOp::Sub | LaneOp::Mul), _), &[a, b]) => {
                let is_constant = |it| self.terms.as_constant(it).is_some();
                // Adding a negative number does not wrap a sum without sign that is large enough.
                let lenient = [a, b].map(|it| is_signed || is_constant(it));
                for [signed_a, signed_b] in
                    [[is_signed; 2], lenient].into_iter().take(2 - usize::from(is_signed))
                {
                    let (wide_a, wide_b) = (self.cast(a, signed_a), self.cast(b, signed_b));
                    let wide = self.combine(op, wide_a, wide_b);
                    if self.lemma(plain, wide)? {
                        let (a, b) = (
                            self.extended(a, signed_a, depth - 1)?,
                            self.extended(b, signed_b, depth - 1)?,
                        );
                        return Ok(self.combine(op, a, b));
                    }
                }
            }
            _ => {}
        }
        Ok(plain)
    }

    /// What a wider term is when it is cut to the full width. That commutes with arithmetic.
    fn truncated(&mut self, term: Term, depth: u32) -> Attempt<Term> {
        self.decider.budget.spend(self.terms, 4)?;
        match (self.terms.op(term), self.terms.args(term)) {
            (Op::Lane(op @ (LaneOp::Add | LaneOp::Sub | LaneOp::Mul), _), &[a, b]) if depth > 0 => {
                let (a, b) = (self.truncated(a, depth - 1)?, self.truncated(b, depth - 1)?);
                Ok(self.combine(op, a, b))
            }
            (op, _) => {
                let cut = self.terms.resize(term, self.width);
                if matches!(op, Op::SignExtend | Op::Concat) && depth > 0 {
                    self.sum(cut, depth - 1)
                } else {
                    Ok(cut)
                }
            }
        }
    }
}
