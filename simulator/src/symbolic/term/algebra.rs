//! Sums, products, `xor` and `and`, up to the order of their operands.
//!
//! Such a term is looked up by its *form*: a sorted list of atoms, and a constant. The first
//! term to have a form keeps its structure, which suits the solver better than a flat list.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::{Args, Op, Term, Terms};
use crate::exec::lane::ones;
use crate::lower::LaneOp;

/// A term with more atoms than this is an atom itself.
const MOST_ATOMS: usize = 40;
/// The most monomials that a product of sums is multiplied out to.
const MOST_MONOMIALS: usize = 16;

/// How the atoms of a form combine, and so what the number beside each is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    /// A coefficient.
    Sum,
    /// An exponent.
    Product,
    Xor,
    And,
}

#[derive(Clone, Debug)]
pub(super) struct Form {
    kind: Kind,
    atoms: Range<u32>,
    constant: u64,
}

/// A form that is being worked out.
#[derive(Clone, Debug)]
struct Draft {
    kind: Kind,
    width: u32,
    atoms: SmallVec<(Term, u64), 8>,
    constant: u64,
}

impl Draft {
    fn identity(kind: Kind, width: u32) -> Self {
        let constant = match kind {
            Kind::Sum | Kind::Xor => 0,
            Kind::Product => 1,
            Kind::And => ones(width),
        };
        Self { kind, width, atoms: SmallVec::new(), constant }
    }

    fn include(&mut self, atom: Term, count: u64) {
        let (at, old) = match self.atoms.binary_search_by_key(&atom, |entry| entry.0) {
            Ok(at) => (at, self.atoms.remove(at).1),
            Err(at) => (at, 0),
        };
        let count = match self.kind {
            Kind::Sum => old.wrapping_add(count) & ones(self.width),
            Kind::Product => old + count,
            Kind::Xor => old ^ count,
            Kind::And => 1,
        };
        if count != 0 {
            self.atoms.insert(at, (atom, count));
        }
    }

    fn combined(mut self, other: &Self) -> Self {
        other.atoms.iter().for_each(|&(atom, count)| self.include(atom, count));
        self.constant = match self.kind {
            Kind::Sum => self.constant.wrapping_add(other.constant) & ones(self.width),
            Kind::Product => 1,
            Kind::Xor => self.constant ^ other.constant,
            Kind::And => self.constant & other.constant,
        };
        self
    }

    /// A sum, multiplied.
    fn scaled(mut self, factor: u64) -> Self {
        let all = ones(self.width);
        self.atoms.retain_mut(|(_, count)| {
            *count = count.wrapping_mul(factor) & all;
            *count != 0
        });
        self.constant = self.constant.wrapping_mul(factor) & all;
        self
    }

    fn has(&self, atom: Term) -> bool {
        self.atoms.binary_search_by_key(&atom, |entry| entry.0).is_ok()
    }

    /// Whether an `and` has every operand of another.
    fn contains(&self, other: &Self) -> bool {
        self.constant & !other.constant == 0 && other.atoms.iter().all(|entry| self.has(entry.0))
    }
}

impl Terms {
    fn atoms(&self, form: &Form) -> &[(Term, u64)] {
        &self.atoms[form.atoms.start as usize..form.atoms.end as usize]
    }

    fn draft(&self, kind: Kind, term: Term) -> Draft {
        let identity = Draft::identity(kind, self.width(term));
        match (self.op(term), &self.node(term).form) {
            (Op::Constant(constant), _) if kind != Kind::Product => Draft { constant, ..identity },
            (_, Some(form)) if form.kind == kind => Draft {
                atoms: SmallVec::from(self.atoms(form)),
                constant: form.constant,
                ..identity
            },
            _ => match self.negated(term).filter(|_| kind == Kind::Sum) {
                Some(inner) => {
                    let minus_one = Draft { constant: ones(identity.width), ..identity };
                    self.draft(kind, inner).scaled(u64::MAX).combined(&minus_one)
                }
                None => Draft { atoms: SmallVec::from([(term, 1)]), ..identity },
            },
        }
    }

    /// The `x` of a term that is `not x`.
    pub fn negated(&self, term: Term) -> Option<Term> {
        let form = self.node(term).form.as_ref()?;
        match self.atoms(form) {
            &[(atom, _)] if form.kind == Kind::Xor && form.constant == ones(self.width(term)) => {
                Some(atom)
            }
            _ => None,
        }
    }

    /// The term of a form if there is one already; else the form's hash.
    fn find(&mut self, draft: &Draft) -> Result<Term, u64> {
        let Draft { kind, width, constant, .. } = *draft;
        match draft.atoms[..] {
            [] => return Ok(self.constant(width, constant)),
            [(atom, 1)] if constant == Draft::identity(kind, width).constant => return Ok(atom),
            _ => {}
        }
        let hash = FixedState::default().hash_one((kind, constant, &draft.atoms[..]));
        let same = |&(other, term): &(u64, Term)| {
            other == hash
                && self.node(term).form.as_ref().is_some_and(|form| {
                    (form.kind, form.constant, self.atoms(form)) == (kind, constant, &draft.atoms)
                })
        };
        self.table.find(hash, same).map(|entry| entry.1).ok_or(hash)
    }

    /// The term of a form, which is `op` of `args` if it is new.
    fn settle(&mut self, draft: &Draft, op: LaneOp, mut args: [Term; 2]) -> Term {
        if op != LaneOp::Sub {
            args.sort_unstable();
        }
        if draft.atoms.len() > MOST_ATOMS || draft.atoms.iter().any(is_huge_power(draft.kind)) {
            return self.intern(Op::plain(op), draft.width, &args);
        }
        let hash = match self.find(draft) {
            Ok(term) => return term,
            Err(hash) => hash,
        };
        let term = match self.insert(hash, Op::plain(op), draft.width, &args) {
            Ok(term) => term,
            Err(constant) => return constant,
        };
        let first = self.atoms.len() as u32;
        self.atoms.extend_from_slice(&draft.atoms);
        let atoms = first..self.atoms.len() as u32;
        self.nodes[term.index()].form =
            Some(Form { kind: draft.kind, atoms, constant: draft.constant });
        term
    }

    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.sum(LaneOp::Add, a, b)
    }

    pub fn sub(&mut self, a: Term, b: Term) -> Term {
        self.sum(LaneOp::Sub, a, b)
    }

    /// A term plus a number.
    pub fn offset(&mut self, term: Term, by: u64) -> Term {
        let by = self.number(term, by);
        self.add(term, by)
    }

    fn sum(&mut self, op: LaneOp, a: Term, b: Term) -> Term {
        if b.is_zero() {
            return a;
        } else if self.width(a) == 1 {
            return self.xor(a, b);
        }
        let (left, mut right) = (self.draft(Kind::Sum, a), self.draft(Kind::Sum, b));
        if op == LaneOp::Sub {
            right = right.scaled(u64::MAX);
        }
        let total = left.combined(&right);
        // What has cancelled must not stay in the structure, where the solver would meet it.
        if right.atoms.iter().any(|entry| !total.has(entry.0)) {
            self.sum_of(&total)
        } else {
            self.settle(&total, op, [a, b])
        }
    }

    /// A sum, built from its atoms alone.
    fn sum_of(&mut self, draft: &Draft) -> Term {
        if let Ok(term) = self.find(draft) {
            return term;
        }
        let (mut total, all) = (Term::zero(draft.width), ones(draft.width));
        for &(atom, count) in &draft.atoms {
            let negative = count > all / 2 + 1;
            let part = self.scale(atom, if negative { count.wrapping_neg() } else { count });
            total = if negative { self.sub(total, part) } else { self.add(total, part) };
        }
        self.offset(total, draft.constant)
    }

    /// A term times a number.
    pub fn scale(&mut self, term: Term, factor: u64) -> Term {
        let factor = self.number(term, factor);
        self.mul(term, factor)
    }

    pub fn mul(&mut self, a: Term, b: Term) -> Term {
        if self.width(a) == 1 {
            return self.and(a, b);
        }
        let (left, right) = (self.draft(Kind::Sum, a), self.draft(Kind::Sum, b));
        let size = |it: &Draft| it.atoms.len() + usize::from(it.constant != 0);
        let is_linear = left.atoms.is_empty() || right.atoms.is_empty();
        if !is_linear && size(&left) * size(&right) > MOST_MONOMIALS {
            return self.monomial(a, b);
        }
        let variable = Draft { constant: 0, ..right.clone() };
        let mut total =
            left.clone().scaled(right.constant).combined(&variable.scaled(left.constant));
        for &(x, m) in &left.atoms {
            for &(y, n) in &right.atoms {
                let monomial = self.monomial(x, y);
                total = total.combined(&self.draft(Kind::Sum, monomial).scaled(m.wrapping_mul(n)));
            }
        }
        self.settle(&total, LaneOp::Mul, [a, b])
    }

    fn monomial(&mut self, a: Term, b: Term) -> Term {
        let draft = self.draft(Kind::Product, a).combined(&self.draft(Kind::Product, b));
        self.settle(&draft, LaneOp::Mul, [a, b])
    }

    /// The atoms of a sum, with their coefficients.
    pub fn summands(&self, term: Term) -> SmallVec<(Term, u64), 8> {
        self.draft(Kind::Sum, term).atoms
    }

    /// A sum without its constant, and that constant.
    pub fn split_constant(&mut self, term: Term) -> (Term, u64) {
        let draft = self.draft(Kind::Sum, term);
        (self.sum_of(&Draft { constant: 0, ..draft.clone() }), draft.constant)
    }

    /// Two sums without negative coefficients, whose difference is this one.
    pub fn by_sign(&mut self, term: Term) -> [Term; 2] {
        let mut plus = self.draft(Kind::Sum, term);
        let (mut minus, half) = (plus.clone().scaled(u64::MAX), ones(plus.width) / 2);
        minus.atoms.retain(|entry| entry.1 <= half);
        plus.atoms.retain(|entry| !minus.has(entry.0));
        if minus.constant <= half {
            plus.constant = 0;
        } else {
            minus.constant = 0;
        }
        [self.sum_of(&plus), self.sum_of(&minus)]
    }

    /// Two sums with the same difference, and nothing in common.
    pub(super) fn cancelled(&mut self, a: Term, b: Term) -> [Term; 2] {
        let (left, right) = (self.draft(Kind::Sum, a), self.draft(Kind::Sum, b));
        let mut common = Draft::identity(Kind::Sum, left.width);
        common.atoms.extend(left.atoms.iter().copied().filter(|it| right.atoms.contains(it)));
        if left.constant != 0 && right.constant != 0 {
            let left_stays = left.atoms.len() == common.atoms.len()
                || (right.atoms.len() > common.atoms.len() && left.atoms > right.atoms);
            common.constant = if left_stays { right.constant } else { left.constant };
        } else if common.atoms.is_empty() {
            return [a, b];
        }
        let less = common.scaled(u64::MAX);
        [left, right].map(|side| self.sum_of(&side.combined(&less)))
    }

    pub fn xor(&mut self, a: Term, b: Term) -> Term {
        if let Some(flags) = self.on_flags(a, b, Self::xor) {
            return flags;
        }
        let draft = self.draft(Kind::Xor, a).combined(&self.draft(Kind::Xor, b));
        self.settle(&draft, LaneOp::Xor, [a, b])
    }

    pub fn not(&mut self, term: Term) -> Term {
        if let Some(known) = self.node(term).complement {
            return known;
        }
        let complement = self.xor(term, Term::ones(self.width(term)));
        self.nodes[term.index()].complement = Some(complement);
        // The built-in constants outlive other terms, so they must not point to any.
        if complement.index() >= Term::BUILT_IN {
            self.nodes[complement.index()].complement.get_or_insert(term);
        }
        complement
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        if a.is_zero() || b.is_ones() || a == b {
            return a;
        } else if b.is_zero() || a.is_ones() {
            return b;
        } else if let Some(flags) = self.on_flags(a, b, Self::and) {
            return flags;
        }
        let all = ones(self.width(a));
        for (kept, mask) in [(a, b), (b, a)] {
            if self.facts(kept).zeros | self.facts(mask).ones == all {
                return kept;
            }
        }
        let draft = self.draft(Kind::And, a).combined(&self.draft(Kind::And, b));
        let contradicts = |&(atom, _): &(Term, u64)| {
            let opposite = self.negated(atom).or(self.node(atom).complement);
            opposite.is_some_and(|it| draft.contains(&self.draft(Kind::And, it)))
        };
        if draft.atoms.iter().any(contradicts) {
            return Term::zero(draft.width);
        }
        self.settle(&draft, LaneOp::And, [a, b])
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        if a.is_zero() || b.is_ones() {
            return b;
        } else if b.is_zero() || a.is_ones() || a == b {
            return a;
        } else if self.facts(a).zeros | self.facts(b).zeros == ones(self.width(a)) {
            return self.add(a, b);
        }
        let (a, b) = (self.not(a), self.not(b));
        let neither = self.and(a, b);
        self.not(neither)
    }

    /// A bitwise operation on two terms that each repeat one bit.
    fn on_flags(
        &mut self,
        a: Term,
        b: Term,
        op: fn(&mut Self, Term, Term) -> Term,
    ) -> Option<Term> {
        let width = Some(self.width(a)).filter(|&width| width > 1)?;
        let (a, b) = (self.as_flag(a)?, self.as_flag(b)?);
        let flag = op(self, a, b);
        Some(self.sign_extend(flag, width))
    }

    /// The conditions that a condition is the `and` of.
    pub fn conjuncts(&self, condition: Term) -> Args {
        if condition == Term::FALSE {
            return SmallVec::from([condition]);
        }
        self.draft(Kind::And, condition).atoms.iter().map(|entry| entry.0).collect()
    }

    /// Whether one condition has every conjunct of another.
    pub fn plainly_implies(&self, premise: Term, conclusion: Term) -> bool {
        conclusion == Term::TRUE
            || self.draft(Kind::And, premise).contains(&self.draft(Kind::And, conclusion))
    }
}

/// Repeated squaring would overflow an exponent.
fn is_huge_power(kind: Kind) -> impl Fn(&(Term, u64)) -> bool {
    move |&(_, count)| kind == Kind::Product && count > 1 << 32
}
