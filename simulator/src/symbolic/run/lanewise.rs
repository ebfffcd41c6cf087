//! Lanewise operations: the value, the poison and the undef of a result.

use super::{Executor, Name};
use crate::exec::lane::{is_float, ones, to_f64};
use crate::ir::Flags;
use crate::lower::{Fault, LaneOp, Reg};
use crate::symbolic::lane::Lane;
use crate::symbolic::term::{Args, Op, Term, Terms};
use crate::symbolic::{Attempt, Obstacle};

/// The fast-math flags that widen what a value may be.
const LOOSENING: Flags = Flags::FAST.difference(Flags::NNAN.union(Flags::NINF));
const POISONING: Flags = LOOSENING.complement();

impl Executor<'_, '_> {
    pub(super) fn lanewise(
        &mut self,
        op: LaneOp,
        flags: Flags,
        dst: Reg,
        args: [Reg; 3],
    ) -> Attempt<()> {
        let spans: Attempt<smallvec::SmallVec<_, 3>> =
            args[..op.arity()].iter().map(|&reg| self.get(reg)).collect();
        let (spans, mut results, mut previous) = (spans?, Vec::new(), None);
        if dst.bits > 64 {
            return Err(Obstacle::unsupported("an integer of more than 64 bits"));
        }
        for index in 0..dst.lanes as usize {
            let lanes = [0, 1, 2].map(|at| self.lanes[spans[at.min(spans.len() - 1)].at(index)]);
            let result = match op {
                LaneOp::Freeze => self.freeze(lanes[0]),
                _ if previous == Some(lanes) => results[index - 1],
                LaneOp::Select => self.choose(lanes[0], lanes[1], lanes[2]),
                _ => self.compute(op, flags, dst.bits, &lanes[..spans.len()])?,
            };
            results.push(result);
            previous = Some(lanes);
            self.spend(1)?;
        }
        self.set(dst, &results)
    }

    /// `select`, and one lane of a masked write.
    pub(super) fn choose(&mut self, condition: Lane, if_true: Lane, if_false: Lane) -> Lane {
        let mut chosen = self.terms.select_lane(condition.value, if_true, if_false);
        if condition.is_clean() {
            return chosen;
        }
        if self.is_after() {
            let terms = &mut *self.terms;
            let open = terms.sign_extend(condition.undef, terms.width(chosen.value));
            let either = terms.or(if_true.poison, if_false.poison);
            let either = terms.any(either);
            let may_be_poison = terms.and(condition.undef, either);
            chosen = Lane {
                undef: terms.or(chosen.undef, open),
                ..terms.poisoned_if(chosen, may_be_poison)
            };
        }
        self.terms.poisoned_if(chosen, condition.poison)
    }

    /// What *after* chooses is an unknown of its own. *Before* may choose anything, so it copies
    /// the `freeze` of *after* that has the same name, or else keeps the value that it has.
    fn freeze(&mut self, lane: Lane) -> Lane {
        if lane.is_clean() {
            return lane;
        }
        let name = Name::Freeze(lane.value, self.occurrence(Name::Freeze(lane.value, 0)));
        let side = usize::from(self.is_after());
        self.names.choices[side].insert(name.clone());
        if self.plan.is_retry && !self.names.choices[1].contains(&name) {
            return self.terms.defined(lane.value);
        }
        let choice = self.variable(name, self.terms.width(lane.value));
        let terms = &mut *self.terms;
        let poison = terms.spread_poison(lane).poison;
        let open = terms.or(lane.undef, poison);
        let value = if let Some(is_open) = terms.as_flag(open) {
            terms.select(is_open, choice, lane.value)
        } else {
            let change = terms.xor(lane.value, choice);
            let change = terms.and(change, open);
            terms.xor(lane.value, change)
        };
        terms.defined(value)
    }

    fn compute(&mut self, op: LaneOp, flags: Flags, width: u32, lanes: &[Lane]) -> Attempt<Lane> {
        let args: Args = lanes.iter().map(|lane| lane.value).collect();
        if matches!(op, LaneOp::UDiv | LaneOp::URem | LaneOp::SDiv | LaneOp::SRem) {
            self.require_divisible(op, lanes[0], lanes[1])?;
        }
        let is_after = self.is_after();
        let terms = &mut *self.terms;
        let value = if is_float(op) {
            float(terms, op, flags, width, &args)
        } else {
            integer(terms, op, width, &args)
        };
        let mut value =
            value.ok_or_else(|| Obstacle::Unsupported(format!("the operation {op:?}")))?;
        let mut poison = poisons(terms, op, flags, &args, value);
        let mut undef = Term::zero(width);
        if lanes.iter().any(|lane| !lane.is_clean()) {
            let mut is_open = Term::FALSE;
            for lane in lanes {
                let (has_undef, has_poison) = (terms.any(lane.undef), terms.any(lane.poison));
                (is_open, poison) = (terms.or(is_open, has_undef), terms.or(poison, has_poison));
            }
            if let Some(multiples) = multiples(terms, op, lanes) {
                (undef, value) = multiples;
            } else if is_open != Term::FALSE {
                let exact = exact_undef(terms, op, flags, width, lanes);
                undef = exact.unwrap_or_else(|| {
                    let all = if is_after { is_open } else { frees_all(terms, op, lanes) };
                    terms.sign_extend(all, width)
                });
            }
            if is_after {
                let risk = may_poison_by_undef(terms, op, flags, lanes, is_open);
                poison = terms.or(poison, risk);
            }
        }
        Ok(Lane { value, undef, poison: terms.sign_extend(poison, width) })
    }

    fn require_divisible(&mut self, op: LaneOp, dividend: Lane, divisor: Lane) -> Attempt<()> {
        let (is_after, terms) = (self.is_after(), &mut *self.terms);
        let width = terms.width(divisor.value);
        // Undef bits are taken at their worst, which is a choice that either side may make.
        let defined = terms.not(divisor.undef);
        let least = terms.and(divisor.value, defined);
        let (is_zero, is_poison) = (terms.eq(least, Term::zero(width)), terms.any(divisor.poison));
        let mut fails = terms.or(is_zero, is_poison);
        if matches!(op, LaneOp::SDiv | LaneOp::SRem) {
            let lowest = terms.constant(width, 1 << (width - 1));
            let is_lowest = terms.eq(dividend.value, lowest);
            let is_open =
                if is_after { terms.is_undefined(dividend) } else { terms.any(dividend.poison) };
            let may_be_lowest = terms.or(is_lowest, is_open);
            let most = terms.or(divisor.value, divisor.undef);
            let is_minus_one = terms.all(most);
            let overflows = terms.and(may_be_lowest, is_minus_one);
            fails = terms.or(fails, overflows);
        }
        let works = terms.not(fails);
        let what = "division by zero, or signed division that overflows";
        self.require(self.state.guard, works, Fault::Undefined, what)
    }
}

/// The undef bits of a result, where each depends on one bit of each operand and none is shared.
fn exact_undef(
    terms: &mut Terms,
    op: LaneOp,
    flags: Flags,
    width: u32,
    lanes: &[Lane],
) -> Option<Term> {
    let (a, b) = (lanes[0], lanes[lanes.len() - 1]);
    Some(match op {
        LaneOp::Xor => terms.or(a.undef, b.undef),
        LaneOp::And | LaneOp::Or => {
            let [passes_a, passes_b] = [b, a].map(|other| {
                let lets_through =
                    if op == LaneOp::Or { terms.not(other.value) } else { other.value };
                terms.or(lets_through, other.undef)
            });
            let (from_a, from_b) = (terms.and(a.undef, passes_a), terms.and(b.undef, passes_b));
            terms.or(from_a, from_b)
        }
        LaneOp::Shl | LaneOp::LShr if b.undef.is_zero() => terms.shift(op, a.undef, b.value),
        LaneOp::Resize | LaneOp::SwapBytes | LaneOp::ReverseBits => {
            integer(terms, op, width, &[a.undef])?
        }
        LaneOp::FNeg if flags.is_empty() => a.undef,
        _ => return None,
    })
}

/// The undef bits and the value of a defined number times undef. That is any multiple of its
/// lowest set bit.
fn multiples(terms: &mut Terms, op: LaneOp, lanes: &[Lane]) -> Option<(Term, Term)> {
    let (LaneOp::Mul, &[a, b]) = (op, lanes) else { return None };
    let (factor, _) =
        [(a, b), (b, a)].into_iter().find(|(a, b)| a.undef.is_zero() && b.undef.is_ones())?;
    let zero = Term::zero(terms.width(factor.value));
    let negated = terms.sub(zero, factor.value);
    Some((terms.or(factor.value, negated), zero))
}

/// Whether undef lets a result be anything at all.
fn frees_all(terms: &mut Terms, op: LaneOp, lanes: &[Lane]) -> Term {
    if !matches!(op, LaneOp::Add | LaneOp::Sub | LaneOp::Eq | LaneOp::Ne) {
        return Term::FALSE;
    }
    let (left, right) = (terms.all(lanes[0].undef), terms.all(lanes[1].undef));
    terms.or(left, right)
}

/// Whether some choice of undef might make a result poison.
fn may_poison_by_undef(
    terms: &mut Terms,
    op: LaneOp,
    flags: Flags,
    lanes: &[Lane],
    is_open: Term,
) -> Term {
    match op {
        _ if flags.intersects(POISONING) => is_open,
        LaneOp::FloatToUnsigned | LaneOp::FloatToSigned => is_open,
        LaneOp::Shl | LaneOp::LShr | LaneOp::AShr => terms.any(lanes[1].undef),
        _ => Term::FALSE,
    }
}

fn integer(terms: &mut Terms, op: LaneOp, width: u32, args: &[Term]) -> Option<Term> {
    use LaneOp as L;
    let (a, b) = (args[0], args[1.min(args.len() - 1)]);
    let power_of_two = terms.as_constant(b).filter(|it| it.is_power_of_two());
    Some(match (op, power_of_two) {
        (L::Add, _) => terms.add(a, b),
        (L::Sub, _) => terms.sub(a, b),
        (L::Mul, _) => terms.mul(a, b),
        (L::And, _) => terms.and(a, b),
        (L::Or, _) => terms.or(a, b),
        (L::Xor, _) => terms.xor(a, b),
        (L::Shl | L::LShr | L::AShr, _) => terms.shift(op, a, b),
        (L::UDiv, Some(divisor)) => {
            let amount = terms.number(a, divisor.ilog2().into());
            terms.shift(L::LShr, a, amount)
        }
        (L::URem, Some(divisor)) => {
            let mask = terms.number(a, divisor - 1);
            terms.and(a, mask)
        }
        (L::Eq, _) => terms.eq(a, b),
        (L::Ne, _) => terms.ne(a, b),
        (L::Ult | L::Slt, _) => terms.less(op, a, b),
        (L::Ule, _) => terms.at_most(L::Ult, a, b),
        (L::Sle, _) => terms.at_most(L::Slt, a, b),
        (L::UMin | L::UMax | L::SMin | L::SMax, _) => {
            let order = if matches!(op, L::UMin | L::UMax) { L::Ult } else { L::Slt };
            let (x, y) = if terms.as_constant(a.min(b)).is_some() {
                (a.max(b), a.min(b))
            } else {
                (a.min(b), a.max(b))
            };
            let less = terms.less(order, x, y);
            if matches!(op, L::UMin | L::SMin) {
                terms.select(less, x, y)
            } else {
                terms.select(less, y, x)
            }
        }
        (L::UAddSat | L::SAddSat | L::USubSat | L::SSubSat, _) => saturated(terms, op, a, b),
        (L::SwapBytes | L::ReverseBits, _) => {
            let unit = if op == L::SwapBytes { 8 } else { 1 };
            width.is_multiple_of(unit).then_some(())?;
            let parts: Args =
                (0..width / unit).rev().map(|at| terms.extract(a, at * unit, unit)).collect();
            terms.concat(&parts)
        }
        (L::FunnelLeft | L::FunnelRight, _) => {
            let all = terms.number(a, width.into());
            let by = integer(terms, L::URem, width, &[args[2], all])?;
            let rest = terms.sub(all, by);
            let (up, down) = if op == L::FunnelLeft { (by, rest) } else { (rest, by) };
            let (high, low) = (terms.shift(L::Shl, a, up), terms.shift(L::LShr, b, down));
            terms.or(high, low)
        }
        (L::Resize, _) => terms.resize(a, width),
        (L::SExt, _) => terms.sign_extend(a, width),
        (
            L::UDiv
            | L::URem
            | L::SDiv
            | L::SRem
            | L::UMulOverflows
            | L::SMulOverflows
            | L::CountOnes
            | L::LeadingZeros
            | L::TrailingZeros,
            _,
        ) => terms.commuted(Op::plain(op), width, args),
        _ => return None,
    })
}

fn saturated(terms: &mut Terms, op: LaneOp, a: Term, b: Term) -> Term {
    let width = terms.width(a);
    let adds = matches!(op, LaneOp::UAddSat | LaneOp::SAddSat);
    let (wrapped, plain) =
        if adds { (terms.add(a, b), LaneOp::Add) } else { (terms.sub(a, b), LaneOp::Sub) };
    let (flag, limit) = match op {
        LaneOp::UAddSat => (Flags::NUW, Term::ones(width)),
        LaneOp::USubSat => (Flags::NUW, Term::zero(width)),
        _ => {
            let largest = ones(width) >> 1;
            let [high, low] = [largest, !largest].map(|bits| terms.constant(width, bits));
            let negative = terms.sign(a);
            (Flags::NSW, terms.select(negative, low, high))
        }
    };
    let overflows = poisons(terms, plain, flag, &[a, b], wrapped);
    terms.select(overflows, limit, wrapped)
}

/// Arithmetic is opaque: it gives the same on the same operands, and is worked out on constants.
fn float(terms: &mut Terms, op: LaneOp, flags: Flags, width: u32, args: &[Term]) -> Option<Term> {
    use LaneOp as L;
    let loosening = flags & LOOSENING;
    if loosening.is_empty()
        && let Some(unchanged) = without_neutral(terms, op, width, args)
    {
        return Some(unchanged);
    }
    Some(match op {
        L::FCheck if !flags.contains(Flags::NSZ) => args[0],
        L::FNeg | L::FAbs | L::CopySign if !flags.contains(Flags::NSZ) => {
            let sign = terms.sign(args[args.len() - 1]);
            let sign = match op {
                L::FNeg => terms.not(sign),
                L::FAbs => Term::FALSE,
                _ => sign,
            };
            let magnitude = terms.extract(args[0], 0, width - 1);
            terms.concat(&[magnitude, sign])
        }
        L::FCmp(_) => terms.opaque(Op::plain(op), width, args),
        L::LooseOrder => return None,
        _ => terms.commuted(Op::Lane(op, loosening), width, args),
    })
}

/// The operand that the other leaves as it is. If it is a NaN, so is the result, and any will do.
fn without_neutral(terms: &Terms, op: LaneOp, width: u32, args: &[Term]) -> Option<Term> {
    let neutral: f64 = match op {
        LaneOp::FMul | LaneOp::FDiv => 1.0,
        LaneOp::FAdd => -0.0,
        LaneOp::FSub => 0.0,
        _ => return None,
    };
    let is_neutral = |term| {
        terms.as_constant(term).is_some_and(|it| to_f64(it, width).to_bits() == neutral.to_bits())
    };
    let commutes = matches!(op, LaneOp::FMul | LaneOp::FAdd);
    is_neutral(args[1]).then_some(args[0]).or((commutes && is_neutral(args[0])).then_some(args[1]))
}

/// Whether defined operands give poison.
fn poisons(terms: &mut Terms, op: LaneOp, flags: Flags, args: &[Term], result: Term) -> Term {
    if is_float(op) {
        let converts = matches!(op, LaneOp::FloatToUnsigned | LaneOp::FloatToSigned);
        if !converts && !flags.intersects(POISONING) {
            return Term::FALSE;
        }
        return terms.commuted(Op::Poisons(op, flags, terms.width(result) as u8), 1, args);
    }
    let mut poison = Term::FALSE;
    if matches!(op, LaneOp::Shl | LaneOp::LShr | LaneOp::AShr) {
        let in_range = terms.within(args[1], u64::from(terms.width(args[0])) - 1);
        poison = terms.not(in_range);
    }
    for flag in flags {
        let broken = breaks(terms, op, flag, [args[0], args[args.len() - 1]], result);
        poison = terms.or(poison, broken);
    }
    poison
}

/// Whether integer operands break the promise of one flag.
fn breaks(terms: &mut Terms, op: LaneOp, flag: Flags, [a, b]: [Term; 2], result: Term) -> Term {
    use LaneOp as L;
    let (width, x, y) = (terms.width(a), terms.facts(a).max, terms.facts(b).max);
    let room = if flag == Flags::NUW { ones(width) } else { ones(width) >> 1 };
    let undone = match (op, flag) {
        (L::Add, Flags::NUW | Flags::NSW) if x.checked_add(y).is_some_and(|sum| sum <= room) => a,
        (L::Mul, Flags::NUW | Flags::NSW) if x.checked_mul(y).is_some_and(|it| it <= room) => a,
        (L::Add | L::Sub, _) if b.is_zero() => a,
        (L::Add, Flags::NUW | Flags::NSW) | (L::Sub, Flags::NSW) => {
            return terms.commuted(Op::Poisons(op, flag, width as u8), 1, &[a, b]);
        }
        (L::Add, Flags::NUSW) => {
            let (carries, negative) =
                (breaks(terms, op, Flags::NUW, [a, b], result), terms.sign(b));
            return terms.xor(carries, negative);
        }
        (L::Sub, Flags::NUW) => return terms.less(L::Ult, a, b),
        (L::Mul, Flags::NUW) => return terms.commuted(Op::plain(L::UMulOverflows), 1, &[a, b]),
        (L::Mul, Flags::NSW) => return terms.commuted(Op::plain(L::SMulOverflows), 1, &[a, b]),
        (L::Shl, Flags::NUW) => terms.shift(L::LShr, result, b),
        (L::Shl, Flags::NSW) => terms.shift(L::AShr, result, b),
        (L::LShr | L::AShr, Flags::EXACT) => terms.shift(L::Shl, result, b),
        (L::Resize, Flags::NUW) => terms.resize(result, width),
        (L::Resize, Flags::NSW) if terms.width(result) <= width => terms.sign_extend(result, width),
        (L::Resize, Flags::NNEG) => return terms.sign(a),
        (L::UDiv | L::SDiv, Flags::EXACT) => {
            let remainder =
                integer(terms, if op == L::UDiv { L::URem } else { L::SRem }, width, &[a, b]);
            return terms.any(remainder.expect("a known operation"));
        }
        (L::Or, Flags::DISJOINT) => {
            let both = terms.and(a, b);
            return terms.any(both);
        }
        (L::Eq | L::Ne | L::Ult | L::Ule | L::Slt | L::Sle, Flags::SAMESIGN) => {
            let (left, right) = (terms.sign(a), terms.sign(b));
            return terms.xor(left, right);
        }
        // The solver takes any other flag for an unknown.
        _ => return terms.opaque(Op::Poisons(op, flag, terms.width(result) as u8), 1, &[a, b]),
    };
    terms.ne(undone, a)
}
