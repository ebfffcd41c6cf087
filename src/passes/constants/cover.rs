//! The search for few writes of immediates that together set every lane of a legal-sized vector.
//!
//! A later write hides an earlier one, so the search runs backwards. It picks the last write
//! first, which must be right in every lane that it touches; those lanes are then *free*, and any
//! write picked after it may spill over them. The commonest value waits until one write will do.

use smallvec::SmallVec;

use super::immediate::{Immediate, MAX_LANES, Packing, width_of};
use super::recipe::Run;
use crate::ir::{Lane, Target, Type};

/// A set of lanes, with lane `i` in bit `i`.
pub type LaneSet = u32;

/// The strides of a destination, each with the lanes of its longest run from lane 0.
const STRIDES: [(u32, LaneSet); 3] = [(1, 0xffff_ffff), (2, 0x5555_5555), (4, 0x1111_1111)];

/// The first `count` lanes, of at least one.
pub fn first_lanes(count: u32) -> LaneSet {
    LaneSet::MAX >> (MAX_LANES - count)
}

/// A run and the lanes that it touches.
type Footprint = (Run, LaneSet);

/// Where runs of one stride and length can start.
#[derive(Clone, Copy)]
struct Shape {
    stride: u32,
    count: u32,
    /// The lanes of such a run from lane 0.
    pattern: LaneSet,
    starts: LaneSet,
}

impl Shape {
    /// The runs of 1, 2, 4… lanes, up to `longest`, that stay inside `allowed`.
    fn all(stride: u32, allowed: LaneSet, longest: u32) -> impl Iterator<Item = Self> {
        let single = Self { stride, count: 1, pattern: 1, starts: allowed };
        std::iter::successors(Some(single), move |half| {
            let reach = half.count * stride;
            let starts = half.starts & half.starts.checked_shr(reach)?;
            let pattern = half.pattern | half.pattern << reach;
            let count = half.count * 2;
            (starts != 0 && count <= longest).then_some(Self { stride, count, pattern, starts })
        })
    }

    fn at(self, start: u32) -> Footprint {
        (Run { start, stride: self.stride, count: self.count }, self.pattern << start)
    }
}

/// A shortest run inside `allowed` that has all of `needed`.
fn enclosing(needed: LaneSet, allowed: LaneSet, longest: u32) -> Option<Footprint> {
    let first = needed.trailing_zeros();
    let distance = needed.ilog2() - first;
    if distance == 0 {
        return Some((Run::contiguous(first, 1), needed));
    }
    let on_stride = |&(_, lanes): &(u32, LaneSet)| needed >> first & !lanes == 0;
    STRIDES.into_iter().rev().filter(on_stride).find_map(|(stride, lanes)| {
        let shape = Shape::all(stride, allowed, longest).find(|s| s.count * stride > distance)?;
        let starts = shape.starts & lanes << (first % stride) & first_lanes(first + 1);
        Some(shape.at(starts.checked_ilog2()?)).filter(|(_, touched)| needed & !touched == 0)
    })
}

/// The run inside `allowed` that has the most of `needed`, and how many, if more than `record`.
fn fullest(
    needed: LaneSet,
    allowed: LaneSet,
    longest: u32,
    mut record: u32,
) -> Option<(Footprint, u32)> {
    let mut best = None;
    let most = needed.count_ones();
    for (stride, _) in STRIDES {
        for shape in Shape::all(stride, allowed, longest) {
            let mut starts = shape.starts;
            while starts != 0 && record < shape.count.min(most) {
                let footprint = shape.at(starts.trailing_zeros());
                let gain = (footprint.1 & needed).count_ones();
                if gain > record {
                    (best, record) = (Some((footprint, gain)), gain);
                }
                starts &= starts - 1;
            }
        }
    }
    best
}

/// A vector's lanes, sorted by what can write them.
pub struct Palette<'a> {
    lanes: &'a [Lane],
    width: u32,
    /// Each value and the lanes that have it.
    values: SmallVec<(u64, LaneSet), 32>,
    /// Each packed immediate and the lanes that it can hold.
    packings: SmallVec<(Packing, LaneSet), 2>,
    packable: LaneSet,
    defined: LaneSet,
}

impl<'a> Palette<'a> {
    /// Sorts at most 32 lanes.
    pub fn new(element: Type, lanes: &'a [Lane], target: &Target) -> Self {
        let width = width_of(element);
        let mut values = SmallVec::<(u64, LaneSet), 32>::new();
        for (index, lane) in lanes.iter().enumerate() {
            let Lane::Bits(bits) = *lane else { continue };
            match values.iter_mut().find(|value| value.0 == bits) {
                Some(value) => value.1 |= 1 << index,
                None => values.push((bits, 1 << index)),
            }
        }
        let having = |test: &dyn Fn(u64) -> bool| {
            values.iter().filter(|value| test(value.0)).fold(0, |set, value| set | value.1)
        };
        let packings: SmallVec<_, 2> = Packing::available(element, target)
            .iter()
            .map(|&packing| (packing, having(&|bits| packing.holds(bits, width))))
            .collect();
        let packable = packings.iter().fold(0, |set, packing| set | packing.1);
        let defined = having(&|_| true);
        Self { lanes, width, values, packings, packable, defined }
    }

    /// No cover of all lanes is shorter than this.
    pub fn fewest_writes(&self) -> usize {
        let unpackable = self.values.iter().filter(|value| value.1 & self.packable == 0);
        unpackable.count() + usize::from(self.packable != 0)
    }

    /// How many different values these lanes have.
    pub fn variety(&self, lanes: LaneSet) -> usize {
        self.values.iter().filter(|value| value.1 & lanes != 0).count()
    }

    /// Writes that set every defined lane outside `free`, the last one first.
    pub fn cover(&self, free: LaneSet) -> SmallVec<(Run, Immediate), 16> {
        let all = first_lanes(self.lanes.len() as u32);
        let mut left = self.defined & !free;
        let mut writes = SmallVec::new();
        while left != 0 {
            // A value that must be a splat costs a write at the least, so one write is never wrong.
            let before = left;
            for &(bits, lanes) in &self.values {
                let needed = lanes & left & !self.packable;
                if needed != 0
                    && let Some((run, _)) = enclosing(needed, needed | all & !left, MAX_LANES)
                {
                    writes.push((run, Immediate::Splat(bits)));
                    left &= !needed;
                }
            }
            if left == before {
                let free = all & !left;
                let (run, touched) =
                    self.finish(left, free).unwrap_or_else(|| self.advance(left, free));
                writes.push((run, self.immediate(run, touched & left)));
                left &= !touched;
            }
        }
        writes
    }

    /// One write for all that is left.
    fn finish(&self, left: LaneSet, free: LaneSet) -> Option<Footprint> {
        let splat = (self.variety(left) == 1).then_some(MAX_LANES);
        let packed = self.packings.iter().find(|packing| left & !packing.1 == 0);
        enclosing(left, left | free, splat.or(packed.map(|packing| packing.0.lanes()))?)
    }

    /// The write that sets the most lanes, not counting those with the commonest value. One that
    /// is the last of its value wins a tie, and may be of the commonest.
    fn advance(&self, left: LaneSet, free: LaneSet) -> Footprint {
        let splats = self.values.iter().map(|value| value.1 & left);
        let background = splats.clone().max_by_key(|lanes| lanes.count_ones()).unwrap_or(0);
        let packed = self.packings.iter().map(|&(packing, lanes)| (lanes & left, packing.lanes()));
        let completing = splats.clone().filter(|&lanes| lanes != 0).filter_map(|lanes| {
            let gain = if lanes == background { 1 } else { lanes.count_ones() };
            Some((Some(enclosing(lanes, lanes | free, MAX_LANES)?), gain))
        });
        let (mut best, mut record) = completing.max_by_key(|write| write.1).unwrap_or((None, 0));
        for (lanes, longest) in splats.map(|lanes| (lanes, MAX_LANES)).chain(packed) {
            let needed = lanes & !background;
            if needed.count_ones() > record
                && let Some((footprint, gain)) = fullest(needed, lanes | free, longest, record)
            {
                (best, record) = (Some(footprint), gain);
            }
        }
        best.expect("a lane with another value, which a run of one can set")
    }

    /// What to write to a run so that the `needed` lanes of it are right.
    fn immediate(&self, run: Run, needed: LaneSet) -> Immediate {
        if let Some(value) = self.values.iter().find(|value| needed & !value.1 == 0) {
            return Immediate::Splat(value.0);
        }
        let lane = |i: u32| if needed >> i & 1 == 1 { self.lanes[i as usize] } else { Lane::Undef };
        Immediate::packed(run.lanes().map(lane), self.width)
    }
}
