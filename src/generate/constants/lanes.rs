//! Lanes with the kinds of structure that a constant loader looks for, and with near misses.

use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;
use smallvec::SmallVec;

use crate::generate::generator::Generator;
use crate::generate::literal::{float_bits, interesting_lane};
use crate::generate::pool::Val;
use crate::ir::{FloatKind, Lane, Type, Value};

type Bits = SmallVec<u64, 32>;

/// Makes the lanes of one constant.
struct Weaver {
    noise: Xoshiro256PlusPlus,
}

impl Weaver {
    fn below(&mut self, count: usize) -> usize {
        self.noise.next_u32() as usize % count
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn any(&mut self, element: Type) -> u64 {
        interesting_lane(element, self.noise.next_u64())
    }

    /// Appends `count` lanes. Patterns made of other patterns nest at most `depth` deep.
    fn weave(&mut self, element: Type, count: usize, depth: u32, out: &mut Bits) {
        let start = out.len();
        let width = element.lane_bits().expect("a number");
        match self.below(if depth == 0 { 10 } else { 16 }) {
            0 => out.resize(start + count, 0),
            1 | 2 => out.resize(start + count, self.any(element)),
            3..=7 => match element.float_kind() {
                Some(kind) => self.small_floats(kind, count, out),
                None => self.spaced(width, count, out),
            },
            8 => self.few_values(element, count, out),
            9 => out.extend((0..count).map(|_| self.any(element))),
            10 | 11 => {
                let period = self.pick(&[2, 4, 8, 16, 3]).min(count);
                self.weave(element, period, depth - 1, out);
                (start..start + count - period).for_each(|index| out.push(out[index]));
            }
            12 | 13 => {
                let piece = self.pick(&[8, 4, 8, 16, 5]);
                for first in (0..count).step_by(piece) {
                    self.weave(element, piece.min(count - first), depth - 1, out);
                }
            }
            14 if element.is_int() && (8..32).contains(&width) => {
                let mut dwords = Bits::new();
                let group = 32 / width as usize;
                self.weave(Type::I32, count.div_ceil(group), depth - 1, &mut dwords);
                out.extend((0..count).map(|i| dwords[i / group] >> (i % group * width as usize)));
            }
            _ => {
                self.weave(element, count, depth - 1, out);
                out[start + self.below(count)] = self.any(element);
            }
        }
    }

    /// A base plus small multiples of a step, often around the end of some integer range.
    fn spaced(&mut self, width: u32, count: usize, out: &mut Bits) {
        let top = self.pick(&[width, width, 32, 16, 8]).min(width);
        let base = match self.below(6) {
            0..=2 => 0,
            3 => self.any(Type::int(width)),
            _ => (self.pick(&[1u64, 1, 2, u64::MAX]) << (top - 1))
                .wrapping_sub(self.pick(&[0, 1, 7])),
        };
        let step = match self.below(8) {
            0..=2 => 1,
            3 | 4 => self.pick(&[2, 4, -1, 3, -4, 17, 30]) as u64,
            5 => self.any(Type::int(width)),
            // Steps with which a few lanes span a whole range.
            _ => (u64::MAX >> (64 - top)) / self.pick(&[15, 1, 16, 3]),
        };
        let low: i64 = self.pick(&[0, 0, 0, -8, -8, 1, -9, -15]);
        let (choices, is_ramp) = (self.pick(&[16, 16, 16, 17, 8, 2]), self.below(3) == 0);
        out.extend((0..count).map(|index| {
            let multiple = low + if is_ramp { index } else { self.below(choices) } as i64;
            base.wrapping_add(step.wrapping_mul(multiple as u64))
        }));
    }

    /// Floats with four fraction bits and a small exponent, and sometimes those just beyond.
    fn small_floats(&mut self, kind: FloatKind, count: usize, out: &mut Bits) {
        const EDGES: [f64; 8] = [0.0, 0.132_812_5, 31.0, 0.0, 0.125, 32.0, 1.031_25, 0.121_093_75];
        let edges = &EDGES[..self.pick(&[4, 4, 5, 8])];
        out.extend((0..count).map(|_| {
            let fraction = 1.0 + self.below(16) as f64 / 16.0;
            let inside = fraction * self.pick(&[1.0, 2.0, 0.5, 0.25, 4.0, 8.0, 16.0]);
            let magnitude = if self.below(4) == 0 { self.pick(edges) } else { inside };
            float_bits(kind, magnitude * self.pick(&[1.0, 1.0, -1.0]))
        }));
    }

    /// A background, overwritten by a few strided runs of other values.
    fn few_values(&mut self, element: Type, count: usize, out: &mut Bits) {
        let start = out.len();
        out.resize(start + count, self.any(element));
        for _ in 0..=self.below(4) {
            let (value, first) = (self.any(element), start + self.below(count));
            let (stride, length) = (self.pick(&[1, 2, 4, 3, 8]), 1 + self.below(count));
            out[first..].iter_mut().step_by(stride).take(length).for_each(|lane| *lane = value);
        }
    }
}

impl Generator<'_> {
    fn woven(&mut self, ty: Type) -> (Bits, Weaver) {
        let (mut bits, mut weaver) = (Bits::new(), Weaver { noise: self.draw.noise() });
        weaver.weave(ty.element(), ty.lanes() as usize, 2, &mut bits);
        (bits, weaver)
    }

    /// A defined constant of integers or floats.
    pub(super) fn structured(&mut self, ty: Type) -> Value {
        let (bits, _) = self.woven(ty);
        self.function.constants.from_lanes(ty, bits.into_iter().map(Lane::Bits))
    }

    /// As [`Self::structured`], but any number of lanes may be undef or poison.
    pub(super) fn structured_loose(&mut self, ty: Type) -> Val {
        if !self.draw.percent(self.odds.undef) {
            return Val { value: self.structured(ty), ty, defined: true };
        }
        let (bits, mut weaver) = self.woven(ty);
        let holes: &[Lane] = self.draw.pick(&[
            &[Lane::Undef][..],
            &[Lane::Undef],
            &[Lane::Poison],
            &[Lane::Undef, Lane::Poison],
        ]);
        let (eighths, span) = (self.draw.pick(&[2, 1, 4, 7, 8]), self.draw.pick(&[1, 1, 4, 8]));
        let mut is_hole = false;
        let lanes = bits.into_iter().enumerate().map(|(index, bits)| {
            is_hole = if index % span == 0 { weaver.below(8) < eighths } else { is_hole };
            if is_hole { weaver.pick(holes) } else { Lane::Bits(bits) }
        });
        Val { value: self.function.constants.from_lanes(ty, lanes), ty, defined: false }
    }

    /// A constant like this one but for the lowest bit of one lane.
    pub(super) fn near_miss(&mut self, constant: Val) -> Val {
        let changed = self.draw.below(constant.ty.lanes()) as usize;
        let mut lanes = self.lanes_of(constant);
        lanes[changed] = Lane::Bits(lanes[changed].bits().map_or(1, |bits| bits ^ 1));
        // Next to an infinity lies a NaN.
        let defined = constant.defined && !constant.ty.is_float();
        Val { value: self.function.constants.from_lanes(constant.ty, lanes), defined, ..constant }
    }

    /// The integers of type `ty` that have the bits of a constant of that size.
    pub(super) fn same_bits(&mut self, constant: Val, ty: Type) -> Val {
        let bytes = |ty: Type| ty.lane_bits().expect("a number") as usize / 8;
        let (lanes, from, to) = (self.lanes_of(constant), bytes(constant.ty), bytes(ty));
        let byte = |at: usize| lanes[at / from].bits().unwrap_or(0) >> (at % from * 8) & 0xff;
        let lane = |index| (index * to..(index + 1) * to).rfold(0, |bits, at| bits << 8 | byte(at));
        let lanes = (0..ty.lanes() as usize).map(|index| Lane::Bits(lane(index)));
        Val { value: self.function.constants.from_lanes(ty, lanes), ty, defined: true }
    }

    fn lanes_of(&self, constant: Val) -> SmallVec<Lane, 32> {
        self.function.constants.lanes(constant.value).expect("numbers").iter().collect()
    }
}
