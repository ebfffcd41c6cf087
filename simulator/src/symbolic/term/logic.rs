//! Comparisons, conditions and choices between terms.

use super::{Args, Op, Term, Terms};
use crate::exec::lane::ones;
use crate::lower::LaneOp;

impl Terms {
    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        if a == b {
            return Term::TRUE;
        }
        let (x, y) = (self.facts(a), self.facts(b));
        if x.ones & y.zeros != 0 || x.zeros & y.ones != 0 || x.max < y.ones || y.max < x.ones {
            return Term::FALSE;
        } else if let (Some(a), Some(b)) = (self.as_flag(a), self.as_flag(b)) {
            let differ = self.xor(a, b);
            return self.not(differ);
        }
        let [a, b] = self.cancelled(a, b);
        if let Some(simpler) = self.eq_by_parts(a, b).or_else(|| self.eq_by_parts(b, a)) {
            return simpler;
        }
        self.opaque(Op::plain(LaneOp::Eq), 1, &[a.min(b), a.max(b)])
    }

    fn eq_by_parts(&mut self, a: Term, b: Term) -> Option<Term> {
        let parts = Args::from(self.args(a));
        let widths = |term| self.args(term).iter().map(|&part| self.width(part));
        match (self.op(a), self.op(b)) {
            (Op::Concat, other) => {
                let cut_alike = other == Op::Concat && widths(a).eq(widths(b));
                (cut_alike || matches!(other, Op::Constant(_))).then_some(())?;
                let (mut all, mut low) = (Term::TRUE, 0);
                for part in parts {
                    let other = self.extract(b, low, self.width(part));
                    let same = self.eq(part, other);
                    (all, low) = (self.and(all, same), low + self.width(part));
                }
                Some(all)
            }
            (Op::SignExtend, Op::Constant(_)) => {
                let narrow = self.extract(b, 0, self.width(parts[0]));
                let fits = self.sign_extend(narrow, self.width(b)) == b;
                Some(if fits { self.eq(parts[0], narrow) } else { Term::FALSE })
            }
            (Op::Pick, Op::Constant(_)) => {
                parts[1..].iter().all(|&arm| self.as_constant(arm).is_some()).then_some(())?;
                let truth = |&arm: &Term| if arm == b { Term::TRUE } else { Term::FALSE };
                Some(self.pick(parts[0], &parts[1..].iter().map(truth).collect::<Args>()))
            }
            _ => None,
        }
    }

    pub fn ne(&mut self, a: Term, b: Term) -> Term {
        let same = self.eq(a, b);
        self.not(same)
    }

    /// Whether any bit is set.
    pub fn any(&mut self, term: Term) -> Term {
        self.as_flag(term).unwrap_or_else(|| self.ne(term, Term::zero(self.width(term))))
    }

    /// Whether every bit is set.
    pub fn all(&mut self, term: Term) -> Term {
        self.as_flag(term).unwrap_or_else(|| self.eq(term, Term::ones(self.width(term))))
    }

    /// [`LaneOp::Ult`] or [`LaneOp::Slt`]. A constant ends up on the right.
    pub fn less(&mut self, op: LaneOp, a: Term, b: Term) -> Term {
        let (x, y, all) = (self.facts(a), self.facts(b), ones(self.width(a)));
        let op = if x.max.max(y.max) <= all / 2 { LaneOp::Ult } else { op };
        let unsigned = op == LaneOp::Ult;
        let greatest = if unsigned { all } else { all / 2 };
        match (self.as_constant(a), self.as_constant(b)) {
            _ if a == b || (unsigned && x.ones >= y.max) => Term::FALSE,
            _ if unsigned && x.max < y.ones => Term::TRUE,
            (Some(bound), None) if bound == greatest => Term::FALSE,
            (Some(bound), None) => {
                let above = self.number(a, bound.wrapping_add(1));
                let below = self.less(op, b, above);
                self.not(below)
            }
            (None, Some(0)) if !unsigned => self.sign(a),
            (None, Some(1)) if unsigned => self.eq(a, Term::zero(self.width(a))),
            _ => self.opaque(Op::plain(op), 1, &[a, b]),
        }
    }

    /// The opposite of [`Self::less`], with its operands the other way round.
    pub fn at_most(&mut self, op: LaneOp, a: Term, b: Term) -> Term {
        let greater = self.less(op, b, a);
        self.not(greater)
    }

    /// Whether a term is no greater than a number, without sign.
    pub fn within(&mut self, term: Term, most: u64) -> Term {
        let most = self.number(term, most.min(ones(self.width(term))));
        self.at_most(LaneOp::Ult, term, most)
    }

    pub fn implies(&mut self, premise: Term, conclusion: Term) -> Term {
        if conclusion == Term::TRUE {
            return conclusion;
        }
        let exempt = self.not(premise);
        self.or(exempt, conclusion)
    }

    pub fn select(&mut self, condition: Term, if_true: Term, if_false: Term) -> Term {
        self.pick(condition, &[if_false, if_true])
    }

    /// The arm that `selector` names, or the last if it names none.
    pub fn pick(&mut self, selector: Term, arms: &[Term]) -> Term {
        let named = |arms: &[Term], index: u64| arms[index.min(arms.len() as u64 - 1) as usize];
        if let Some(index) = self.as_constant(selector) {
            return named(arms, index);
        } else if arms.iter().all(|&arm| arm == arms[0]) {
            return arms[0];
        } else if let Some(opposite) = self.negated(selector).filter(|_| self.width(selector) == 1)
        {
            return self.pick(opposite, &[arms[1], arms[0]]);
        }
        let (width, max) = (self.width(arms[0]), self.facts(selector).max);
        let mut args = Args::from(&[selector]);
        for (index, &arm) in (0..=max).zip(arms) {
            let is_one_case = index + 1 < arms.len() as u64 || index == max;
            let is_nested = self.op(arm) == Op::Pick && self.args(arm)[0] == selector;
            args.push(if is_one_case && is_nested {
                named(&self.args(arm)[1..], index)
            } else {
                arm
            });
        }
        while args.len() > 2 && args[args.len() - 1] == args[args.len() - 2] {
            args.pop();
        }
        if let [_, only] = args[..] {
            return only;
        }
        let flags: Option<Args> = args[1..].iter().map(|&arm| self.as_flag(arm)).collect();
        match flags {
            Some(flags) if width > 1 => {
                let flag = self.pick(selector, &flags);
                self.sign_extend(flag, width)
            }
            Some(_) if self.width(selector) == 1 => self.select_flag(selector, args[2], args[1]),
            _ => self.intern(Op::Pick, width, &args),
        }
    }

    /// The selector and the arms of a term that is a choice.
    pub fn as_pick(&self, term: Term) -> Option<(Term, Args)> {
        let (&selector, arms) =
            self.args(term).split_first().filter(|_| self.op(term) == Op::Pick)?;
        Some((selector, Args::from(arms)))
    }

    /// Whether a selector names one of `count` arms.
    pub fn names_arm(&mut self, selector: Term, index: usize, count: usize) -> Term {
        let number = self.number(selector, index as u64);
        if index + 1 == count {
            self.at_most(LaneOp::Ult, number, selector)
        } else {
            self.eq(selector, number)
        }
    }

    fn select_flag(&mut self, condition: Term, if_true: Term, if_false: Term) -> Term {
        let opposite = self.not(condition);
        if if_false == Term::FALSE || if_false == condition {
            self.and(condition, if_true)
        } else if if_true == Term::FALSE || if_true == opposite {
            self.and(opposite, if_false)
        } else if if_true == Term::TRUE || if_true == condition {
            self.or(condition, if_false)
        } else if if_false == Term::TRUE || if_false == opposite {
            self.or(opposite, if_true)
        } else {
            self.intern(Op::Pick, 1, &[condition, if_false, if_true])
        }
    }

    /// For two conditions that exclude each other: their `or`, and a condition that tells which.
    pub fn either(&mut self, a: Term, b: Term) -> (Term, Term) {
        let (left, right) = (self.conjuncts(a), self.conjuncts(b));
        let [mut common, mut only_left, mut only_right] = [Term::TRUE; 3];
        let mut telling = None;
        for &condition in &left {
            if right.contains(&condition) {
                common = self.and(common, condition);
            } else {
                only_left = self.and(only_left, condition);
                telling = telling.or(right.contains(&self.not(condition)).then_some(condition));
            }
        }
        for &condition in right.iter().filter(|it| !left.contains(it)) {
            only_right = self.and(only_right, condition);
        }
        let rest = self.or(only_left, only_right);
        (self.and(common, rest), telling.unwrap_or(only_left))
    }
}
