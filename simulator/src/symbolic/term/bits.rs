//! Cutting and joining bits. However a lane is cut up and put together, it ends as one term.

use super::{Args, Op, Term, Terms};
use crate::lower::LaneOp;

impl Terms {
    /// `width` bits from `low` upward.
    pub fn extract(&mut self, term: Term, low: u32, width: u32) -> Term {
        if width == self.width(term) {
            return term;
        }
        match self.op(term) {
            Op::Constant(bits) => self.constant(width, bits >> low),
            Op::Extract(lower) => self.extract(self.args(term)[0], u32::from(lower) + low, width),
            Op::SignExtend => {
                let narrow = self.args(term)[0];
                let low = low.min(self.width(narrow) - 1);
                let kept = self.extract(narrow, low, width.min(self.width(narrow) - low));
                self.sign_extend(kept, width)
            }
            Op::Concat => {
                let (mut kept, mut start) = (Args::new(), 0);
                for part in Args::from(self.args(term)) {
                    let end = start + self.width(part);
                    let (from, to) = (start.max(low), end.min(low + width));
                    if from < to {
                        kept.push(self.extract(part, from - start, to - from));
                    }
                    start = end;
                }
                self.concat(&kept)
            }
            _ => self.intern(Op::Extract(low as u8), width, &[term]),
        }
    }

    /// Parts side by side, the first lowest.
    pub fn concat(&mut self, parts: &[Term]) -> Term {
        let (mut flat, mut width) = (Args::new(), 0);
        for &part in parts {
            width += self.width(part);
            if self.op(part) == Op::Concat {
                for inner in Args::from(self.args(part)) {
                    self.append(&mut flat, inner);
                }
            } else {
                self.append(&mut flat, part);
            }
        }
        if flat.len() == 1 { flat[0] } else { self.intern(Op::Concat, width, &flat) }
    }

    fn append(&mut self, parts: &mut Args, mut high: Term) {
        while let Some(both) = parts.last().and_then(|&low| self.joined(low, high)) {
            parts.pop();
            high = both;
        }
        parts.push(high);
    }

    /// Two neighbours as one term that is no concatenation.
    fn joined(&mut self, low: Term, high: Term) -> Option<Term> {
        let (split, width) = (self.width(low), self.width(low) + self.width(high));
        match (self.op(low), self.op(high)) {
            (Op::Constant(low), Op::Constant(high)) => {
                Some(self.constant(width, high << split | low))
            }
            (Op::Extract(first), Op::Extract(second))
                if self.args(low) == self.args(high)
                    && u32::from(first) + split == u32::from(second) =>
            {
                Some(self.extract(self.args(low)[0], first.into(), width))
            }
            (Op::Constant(_), _) | (_, Op::Constant(_)) => None,
            (_, Op::SignExtend) if self.width(self.args(high)[0]) == 1 => {
                let sign = self.extract(low, split - 1, 1);
                (sign == self.args(high)[0]).then(|| self.sign_extend(low, width))
            }
            _ => None,
        }
    }

    pub fn sign_extend(&mut self, term: Term, width: u32) -> Term {
        let narrow = self.width(term);
        match self.op(term) {
            _ if narrow == width => term,
            Op::SignExtend => self.sign_extend(self.args(term)[0], width),
            _ if self.facts(term).zeros >> (narrow - 1) != 0 => self.resize(term, width),
            _ => self.opaque(Op::SignExtend, width, &[term]),
        }
    }

    /// Truncates or zero-extends.
    pub fn resize(&mut self, term: Term, width: u32) -> Term {
        match width.saturating_sub(self.width(term)) {
            0 => self.extract(term, 0, width),
            more => self.concat(&[term, Term::zero(more)]),
        }
    }

    /// The highest bit.
    pub fn sign(&mut self, term: Term) -> Term {
        self.extract(term, self.width(term) - 1, 1)
    }

    /// The one bit that a term repeats, if it plainly does.
    pub fn as_flag(&self, term: Term) -> Option<Term> {
        match self.op(term) {
            _ if term.is_zero() => Some(Term::FALSE),
            _ if term.is_ones() => Some(Term::TRUE),
            Op::SignExtend => Some(self.args(term)[0]).filter(|&flag| self.width(flag) == 1),
            _ => (self.width(term) == 1).then_some(term),
        }
    }

    /// One of the three shifts. It gives 0 if the amount is out of range.
    pub fn shift(&mut self, op: LaneOp, term: Term, amount: Term) -> Term {
        let width = self.width(term);
        match self.as_constant(amount) {
            None if term.is_zero() => term,
            None => self.intern(Op::plain(op), width, &[term, amount]),
            Some(by) if by >= width.into() => Term::zero(width),
            Some(by) if op == LaneOp::Shl => self.scale(term, 1 << by),
            Some(by) => {
                let kept = self.extract(term, by as u32, width - by as u32);
                if op == LaneOp::AShr {
                    self.sign_extend(kept, width)
                } else {
                    self.resize(kept, width)
                }
            }
        }
    }
}
