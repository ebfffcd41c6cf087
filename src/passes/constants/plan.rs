//! From lanes to the shortest recipe that loads them. Nothing here reads or writes IR.
//!
//! Several ways compete for each vector, and a way that reduces it to a simpler one asks the
//! planner for that in turn. The depth is bounded: each reduction shortens the vector, makes its
//! lanes nibbles or dwords, or makes the lowest zero. An undef or poison lane may end up as any value or as
//! undef, never as poison.

use smallvec::SmallVec;

use super::Rule;
use super::affine::Affine;
use super::cover::{LaneSet, Palette, first_lanes};
use super::immediate::{
    Immediate, Packing, defined, is_legal_size, max_lanes, only_value, sign_extend, width_of,
};
use super::recipe::{Action, Run, Step};
use crate::ir::{BinaryOp, CastOp, I64Support, Lane, Target, Type};

/// The lanes of a vector under construction.
pub type Lanes = SmallVec<Lane, 32>;

/// Finds recipes for one target.
pub struct Planner {
    target: &'static Target,
    /// Whether a bitcast puts the first narrow lane in the low bits of a wide one.
    little_endian: bool,
    /// The recipe so far. The best candidate for a part is followed by the one being tried.
    steps: Vec<Step>,
}

/// The candidates for one vector.
struct Contest {
    start: usize,
    /// The length of the best so far.
    best: usize,
}

impl Planner {
    /// A planner that can be used again and again.
    pub fn new(target: &'static Target, little_endian: bool) -> Self {
        Self { target, little_endian, steps: Vec::new() }
    }

    /// The recipe for lanes of a plannable type, at least one of them defined. With `as_source`,
    /// the result may be a region that only a source operand can read for free.
    pub fn recipe(&mut self, ty: Type, lanes: &[Lane], as_source: bool) -> &[Step] {
        self.steps.clear();
        // The hardware has no byte immediate to put in the one lane.
        let broadcasts = as_source && ty.lanes() > 1 && width_of(ty) > 8 && self.is_legal(ty);
        if broadcasts && let Some(bits) = only_value(lanes) {
            self.plan(ty.element().vector(1), &[Lane::Bits(bits)]);
            self.push(Rule::Broadcast, ty, Action::Repeat);
        } else {
            self.plan(ty, lanes);
        }
        &self.steps
    }

    fn is_legal(&self, ty: Type) -> bool {
        is_legal_size(ty.lanes(), width_of(ty), self.target)
    }

    fn push(&mut self, rule: Rule, ty: Type, action: Action) {
        self.steps.push(Step { rule, ty, action });
    }

    fn plan(&mut self, ty: Type, lanes: &[Lane]) {
        let legal = self.is_legal(ty);
        if (legal || ty.is_predicate() && only_value(lanes) == Some(1))
            && let Some(immediate) = Immediate::of(ty.element(), lanes, self.target)
        {
            return self.set(ty, None, Run::contiguous(0, ty.lanes()), immediate);
        }
        if ty.is_predicate() {
            self.plan(ty.with_element(Type::I8), lanes);
            return self.push(Rule::PredicateFromBytes, ty, Action::Cast(CastOp::Trunc));
        }
        let contest = &mut Contest { start: self.steps.len(), best: usize::MAX };
        if legal {
            self.enter(contest, 2, |this| this.replicate(ty, lanes));
            self.enter(contest, 2, |this| this.scale_and_adjust(ty, lanes));
            self.enter(contest, 2, |this| this.consolidate(ty, lanes));
            self.enter(contest, 2, |this| this.extend(ty, lanes));
            self.enter(contest, 2, |this| this.rebase(ty, lanes));
            self.enter(contest, 3, |this| this.interleave(ty, lanes));
            self.enter_covers(contest, ty, lanes);
        } else {
            self.enter(contest, 2, |this| this.consolidate(ty, lanes));
            let limit = contest.best;
            self.enter(contest, 1, |this| this.split(ty, lanes, limit));
        }
    }

    /// Tries a way that takes `fewest` steps or more, and keeps it if it is the shortest so far. A
    /// way that does not apply adds no steps.
    fn enter(&mut self, contest: &mut Contest, fewest: usize, way: impl FnOnce(&mut Self)) {
        if fewest >= contest.best {
            return;
        }
        let start = self.steps.len();
        way(self);
        let length = self.steps.len() - start;
        if (1..contest.best).contains(&length) {
            self.steps.drain(contest.start..start);
            contest.best = length;
        } else {
            self.steps.truncate(start);
        }
    }

    /// Writes an immediate into the result of the step with index `onto`, or into a new register.
    fn set(&mut self, ty: Type, onto: Option<usize>, run: Run, immediate: Immediate) {
        let rule = match immediate {
            _ if ty.is_predicate() => Rule::Predicate,
            Immediate::Packed(_) if ty.is_float() => Rule::PackedFloat,
            Immediate::Packed(_) => Rule::PackedInt,
            _ if run.count == 1 || run.count == ty.lanes() => Rule::Move,
            _ => Rule::EqualLanes,
        };
        let onto = onto.map(|index| self.steps.len() - index);
        self.push(rule, ty, Action::Set { onto, run, immediate });
    }

    /// The index of the latest step, if any was added since there were `start`.
    fn latest(&self, start: usize) -> Option<usize> {
        (start..self.steps.len()).next_back()
    }

    /// Writes the result of the step with index `part` into that of `onto`.
    fn insert(&mut self, ty: Type, onto: Option<usize>, run: Run, part: usize) {
        let back = |index| self.steps.len() - index;
        let action = Action::Insert { onto: onto.map(back), run, part: back(part) };
        self.push(Rule::InsertPart, ty, action);
    }

    /// Gives a run of the vector begun at step `start` these lanes. Returns the step that holds
    /// them alone, if there is one: there is when it takes several steps and is wanted `again`.
    fn fill(
        &mut self,
        ty: Type,
        start: usize,
        run: Run,
        lanes: &[Lane],
        again: bool,
    ) -> Option<usize> {
        defined(lanes).next()?;
        let (onto, first) = (self.latest(start), self.steps.len());
        self.plan(ty.element().vector(run.count), lanes);
        let steps = &mut self.steps[first..];
        let moves = |step: &Step| {
            matches!(step.action, Action::Set { run: inner, .. }
                if inner.within(run).stride <= Run::MAX_STRIDE)
        };
        if again && steps.len() > 1 || !steps.iter().all(moves) {
            let part = self.steps.len() - 1;
            self.insert(ty, onto, run, part);
            return Some(part);
        }
        // Immediates can go straight to their place in the whole.
        for step in steps {
            if let Action::Set { onto: before, run: inner, .. } = &mut step.action {
                (step.ty, *inner) = (ty, inner.within(run));
                *before = before.or(onto.map(|index| first - index));
            }
        }
        None
    }

    /// The largest legal pieces, in order. It gives up once it has taken `limit` steps.
    fn split(&mut self, ty: Type, lanes: &[Lane], limit: usize) {
        let (start, most) = (self.steps.len(), max_lanes(width_of(ty), self.target));
        let mut rest = lanes;
        let mut repeated = None;
        while !rest.is_empty() && self.steps.len() - start < limit {
            let count = most.min(1 << rest.len().ilog2());
            let run = Run::contiguous((lanes.len() - rest.len()) as u32, count);
            let (piece, after) = rest.split_at(count as usize);
            let again = after.starts_with(piece);
            match repeated {
                Some(part) => self.insert(ty, self.latest(start), run, part),
                None => repeated = self.fill(ty, start, run, piece, again),
            }
            (rest, repeated) = (after, repeated.filter(|_| again));
        }
    }

    /// One period, read over and over.
    fn replicate(&mut self, ty: Type, lanes: &[Lane]) {
        let mut period = None::<Lanes>;
        while let Some(shorter) = fold_in_half(period.as_deref().unwrap_or(lanes)) {
            period = Some(shorter);
        }
        if let Some(period) = period {
            self.plan(ty.element().vector(period.len() as u32), &period);
            self.push(Rule::Replicate, ty, Action::Repeat);
        }
    }

    /// Nibbles, a multiplication and an addition. Neither is ever done in 64 bits.
    fn scale_and_adjust(&mut self, ty: Type, lanes: &[Lane]) {
        let Some(width) = ty.int_bits().filter(|&width| width <= 32) else { return };
        let Some(fit) = Affine::fit(lanes, width).filter(|fit| fit.instructions() > 0) else {
            return;
        };
        self.plan(ty, &field(lanes.iter().map(|&lane| fit.nibble(lane)), 0, width));
        if fit.scale != 1 {
            self.push(Rule::Scale, ty, Action::Arithmetic(BinaryOp::Mul, fit.scale));
        }
        if fit.adjust != 0 {
            self.push(Rule::Adjust, ty, Action::Arithmetic(BinaryOp::Add, fit.adjust));
        }
    }

    /// Bytes or words as the dwords that they fill.
    fn consolidate(&mut self, ty: Type, lanes: &[Lane]) {
        let width = width_of(ty);
        let group = (32 / width) as usize;
        if !self.little_endian || group < 2 || !lanes.len().is_multiple_of(group) {
            return;
        }
        let dword = |parts: &[Lane]| {
            let bits = parts.iter().rfold(0, |bits, part| bits << width | part.bits().unwrap_or(0));
            defined(parts).next().map_or(Lane::Undef, |_| Lane::Bits(bits))
        };
        // Undefined parts become zeros, unless another value leaves a splat.
        let filled = only_value(lanes).map(|bits| dword(&[Lane::Bits(bits); 4][..group]));
        let or_filled = |lane: Lane| lane.bits().and(filled).unwrap_or(lane);
        let dwords: Lanes = lanes.chunks(group).map(dword).map(or_filled).collect();
        self.plan(Type::I32.vector(dwords.len() as u32), &dwords);
        self.push(Rule::Consolidate, ty, Action::Cast(CastOp::BitCast));
    }

    /// 64-bit integers as extended dwords, if all fit and the target can extend.
    fn extend(&mut self, ty: Type, lanes: &[Lane]) {
        if ty.element() != Type::I64 || self.target.i64 != I64Support::Native {
            return;
        }
        let op = if defined(lanes).all(|bits| sign_extend(bits, 32) == bits as i64) {
            CastOp::SExt
        } else if defined(lanes).all(|bits| bits >> 32 == 0) {
            CastOp::ZExt
        } else {
            return;
        };
        self.plan(ty.with_element(Type::I32), &field(lanes.iter().copied(), 0, 32));
        self.push(Rule::FromDwords, ty, Action::Cast(op));
    }

    /// 64-bit integers that lie close together as distances from the lowest, if the target can add.
    fn rebase(&mut self, ty: Type, lanes: &[Lane]) {
        if ty.element() != Type::I64 || self.target.i64 != I64Support::Native {
            return;
        }
        // Measured from one of them, so that the ends of the range are no special case.
        let anchor = defined(lanes).next().unwrap_or(0);
        let lowest = defined(lanes).min_by_key(|bits| bits.wrapping_sub(anchor) as i64);
        let Some(base) = lowest.filter(|&base| base != 0) else { return };
        let distance =
            |lane: &Lane| lane.bits().map_or(*lane, |b| Lane::Bits(b.wrapping_sub(base)));
        let distances: Lanes = lanes.iter().map(distance).collect();
        if defined(&distances).all(|bits| bits >> 32 == 0) {
            self.plan(ty, &distances);
            self.push(Rule::Adjust, ty, Action::Arithmetic(BinaryOp::Add, base as i64));
        }
    }

    /// 64-bit integers as their low and their high dwords, written to alternate lanes.
    fn interleave(&mut self, ty: Type, lanes: &[Lane]) {
        if ty.element() != Type::I64 || !self.little_endian {
            return;
        }
        let (start, dwords) = (self.steps.len(), Type::I32.vector(2 * ty.lanes()));
        for half in 0..2 {
            let run = Run { start: half, stride: 2, count: ty.lanes() };
            self.fill(dwords, start, run, &field(lanes.iter().copied(), 32 * half, 32), false);
        }
        self.push(Rule::FromDwords, ty, Action::Cast(CastOp::BitCast));
    }

    /// Writes of immediates: alone, and with the groups of lanes that pack loaded apart.
    fn enter_covers(&mut self, contest: &mut Contest, ty: Type, lanes: &[Lane]) {
        /// Nibbles, scale, adjustment and the write into the whole.
        const DEAREST_GROUP: usize = 4;
        if contest.best <= 2 {
            return;
        }
        let (element, width) = (ty.element(), width_of(ty));
        let palette = Palette::new(element, lanes, self.target);
        self.enter(contest, palette.fewest_writes(), |this| this.cover(ty, lanes, &palette, 0, 1));
        let size = Packing::available(element, self.target).first().map(|packing| packing.lanes());
        let Some(size) = size.filter(|&size| size < ty.lanes()) else { return };
        let (mut packing, mut varied) = (0, 0);
        for (first, group) in (0..).step_by(size as usize).zip(lanes.chunks(size as usize)) {
            let set = first_lanes(size) << first;
            let variety = palette.variety(set);
            let packs = Immediate::of(element, group, self.target).is_some();
            let scales = || ty.is_int() && (width > 32 || Affine::fit(group, width).is_some());
            if variety > 1 && (packs || scales()) {
                packing |= set;
                varied |= if packs || variety >= DEAREST_GROUP { set } else { 0 };
            }
        }
        for apart in [varied, if packing == varied { 0 } else { packing }] {
            if apart != 0 {
                self.enter(contest, 2, |this| this.cover(ty, lanes, &palette, apart, size));
            }
        }
    }

    /// Covers the lanes outside `apart`, then loads those in it in aligned groups of `size`.
    fn cover(&mut self, ty: Type, lanes: &[Lane], palette: &Palette, apart: LaneSet, size: u32) {
        let start = self.steps.len();
        for (run, immediate) in palette.cover(apart).into_iter().rev() {
            self.set(ty, self.latest(start), run, immediate);
        }
        for (first, group) in (0..).step_by(size as usize).zip(lanes.chunks(size as usize)) {
            if apart >> first & 1 == 1 {
                self.fill(ty, start, Run::contiguous(first, size), group, false);
            }
        }
    }
}

/// The `width < 64` bits of each lane that start at bit `shift`.
fn field(lanes: impl Iterator<Item = Lane>, shift: u32, width: u32) -> Lanes {
    let cut = |bits: u64| Lane::Bits(bits >> shift & ((1 << width) - 1));
    lanes.map(|lane| lane.bits().map_or(lane, cut)).collect()
}

/// The vector that can stand for both halves of one that is not a splat.
fn fold_in_half(lanes: &[Lane]) -> Option<Lanes> {
    let (low, high) = lanes.split_at(lanes.len() / 2);
    let merge = |(&a, &b): (&Lane, &Lane)| match (a, b) {
        (Lane::Bits(_), Lane::Bits(_)) => (a == b).then_some(a),
        (Lane::Bits(_), _) => Some(a),
        _ => Some(b),
    };
    low.iter().zip(high).map(merge).collect()
}
