//! Styles of lanes, and the drawing of them.

use lanediff_simulator::lower::{Literal, Program, Reg};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Mood;
use super::roles::Role;
use crate::check::lanes::{float_bits, float_width};
use crate::ir::Type;

/// How the lanes of one value are drawn. Unless it says bits, a style gives numbers, which become
/// floats in a float.
#[derive(Clone, Copy, Debug)]
pub(super) enum Style {
    /// Any bits.
    Random,
    /// Floats of everyday size.
    Ordinary,
    /// `first`, `first + step` and so on.
    Counting { first: u64, step: u64 },
    /// Multiples of `unit` below `unit * count`.
    Small { unit: u64, count: u64 },
    /// From -8 to 8.
    NearZero,
    /// The bits at and near the ends of ranges.
    Boundary,
    /// The bits at and near a constant of either kernel.
    Constant,
    /// Small, but a boundary in about one lane of this many.
    Outlier(u32),
    /// All bits clear or all set; set in this many lanes of 8.
    Mask(u32),
}

impl Style {
    /// `ordinal` tells the arguments apart.
    pub fn pick(
        mood: Mood,
        role: Role,
        ty: Type,
        ordinal: u64,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Self {
        let choice = rng.next_u32();
        let one_of = |styles: &[Self]| styles[(choice >> 8) as usize % styles.len()];
        let small = |unit, count| Self::Small { unit, count };
        if ty.is_predicate() || role == Role::Mask {
            return Self::Mask(match mood {
                Mood::Distinct | Mood::Numbered => 4,
                Mood::Tame | Mood::Wild => [0, 8, 8, 4, 1, 7][choice as usize % 6],
            });
        }
        let index = one_of(&[
            small(1, 1),
            small(1, 4),
            small(2, 4),
            small(4, 4),
            small(8, 2),
            small(4, 16),
            small(16, 4),
            small(1, 32),
        ]);
        let counting =
            Self::Counting { first: u64::from(choice & 1), step: 1 << (choice >> 1 & 3) };
        match (mood, role) {
            // Mostly a surface of its own.
            (Mood::Wild, Role::Surface) if choice & 1 == 0 => {
                Self::Counting { first: u64::from(choice >> 1 & 3) + 1, step: 0 }
            }
            (_, Role::Surface) => Self::Counting { first: ordinal + 1, step: 1 },
            (Mood::Numbered, Role::Data) => Self::Counting { first: 100 * ordinal + 1, step: 1 },
            (Mood::Numbered, _) => small(1, 1),
            (Mood::Distinct | Mood::Tame, Role::Data) if ty.is_float() && choice & 1 == 0 => {
                Self::Ordinary
            }
            (Mood::Distinct, _) if ty.is_float() => Self::Ordinary,
            (Mood::Distinct, Role::Data) => Self::Random,
            (Mood::Distinct, Role::Condition) => {
                one_of(&[Self::Random, small(1, 300), small(1, 20)])
            }
            (Mood::Distinct, _) => {
                if choice & 16 == 0 {
                    index
                } else {
                    counting
                }
            }
            (Mood::Tame, Role::Data) => {
                one_of(&[counting, small(1, 8), small(1, 100), Self::NearZero])
            }
            (Mood::Tame, Role::Condition) => {
                one_of(&[small(1, 4), small(1, 20), small(1, 300), Self::NearZero])
            }
            (Mood::Tame, _) => index,
            (Mood::Wild, _) => one_of(&[
                Self::Boundary,
                Self::Boundary,
                Self::Boundary,
                Self::Constant,
                Self::Constant,
                Self::Outlier(ty.lanes().max(4)),
                Self::NearZero,
                Self::Mask(choice % 9),
                Self::Random,
                small(1, 300),
                Self::Counting {
                    first: u64::from(choice >> 20 & 15).wrapping_neg(),
                    step: u64::from(choice & 1),
                },
            ]),
        }
    }
}

/// A thread's id, or the size of its launch, above the least that it can be.
pub(super) fn thread_id(mood: Mood, rng: &mut Xoshiro256PlusPlus) -> u64 {
    let count = match mood {
        Mood::Numbered | Mood::Tame => 4,
        Mood::Distinct => 64,
        Mood::Wild => [1, 2, 1 << 10, 1 << 16, 1 << 31][rng.random_range(0..5)],
    };
    rng.random_range(0..count)
}

/// A source of lanes of one type.
pub(super) struct Values<'a> {
    pub style: Style,
    pub ty: Type,
    pub width: u32,
    pub programs: [&'a Program<'a>; 2],
}

impl Values<'_> {
    /// Appends the bytes of a register.
    pub fn append(&self, reg: Reg, bytes: &mut Vec<u8>, rng: &mut Xoshiro256PlusPlus) {
        let first = bytes.len();
        // Room to write whole words, whatever the lane size.
        bytes.resize(first + reg.bytes() + 8, 0);
        let size = reg.lane_bytes();
        if matches!(self.style, Style::Random) && reg.is_dense() {
            bytes[first..].as_chunks_mut().0.fill_with(|| rng.next_u64().to_le_bytes());
        } else {
            for lane in 0..reg.lanes as usize {
                bytes[first + lane * size..][..8]
                    .copy_from_slice(&self.lane(lane as u64, rng).to_le_bytes());
            }
        }
        bytes.truncate(first + reg.bytes());
    }

    #[inline]
    pub fn lane(&self, index: u64, rng: &mut Xoshiro256PlusPlus) -> u64 {
        let random = rng.next_u64();
        let below = |count: u64| ((random >> 32) * count) >> 32;
        let bits = match self.style {
            Style::Random => random,
            Style::Ordinary => float_bits(f64::from(random as i32 >> 8) / 100_000.0, self.width),
            Style::Counting { first, step } => self.number(first.wrapping_add(index * step)),
            Style::Small { unit, count } => self.number(unit * below(count)),
            Style::NearZero => self.number(below(17).wrapping_sub(8)),
            Style::Outlier(among) if below(among.into()) != 0 => self.number(random & 7),
            Style::Boundary | Style::Outlier(_) => self.boundary(random),
            Style::Constant => self
                .constant(rng)
                .map_or(random, |bits| bits.wrapping_add([0, 0, 1, u64::MAX][random as usize & 3])),
            Style::Mask(eighths) => u64::from(below(8) < eighths.into()).wrapping_neg(),
        };
        bits & u64::MAX >> (64 - self.width)
    }

    #[inline]
    fn number(&self, value: u64) -> u64 {
        float_width(self.ty).map_or(value, |width| float_bits(value as i64 as f64, width))
    }

    fn boundary(&self, random: u64) -> u64 {
        let sign = 1u64 << (self.width - 1);
        let field = |shift: u32, count: u64| (((random >> shift & 0xff) * count) >> 8) as usize;
        if let Some(width) = float_width(self.ty) {
            let infinity = float_bits(f64::INFINITY, width);
            let normal = 1 << infinity.trailing_zeros();
            let (one, half) = (float_bits(1.0, width), float_bits(0.5, width));
            let ends = [
                0,
                0,
                1,
                normal - 1,
                normal,
                half,
                one,
                one + 1,
                infinity - 1,
                infinity,
                infinity + 1,
                infinity | normal >> 1,
            ];
            return ends[field(0, ends.len() as u64)] | random & sign;
        }
        // A power of two or its negative, the highest ones most often, and a little to either side.
        let powers = [
            0,
            sign,
            sign,
            sign >> 1,
            sign >> 2,
            1 << field(8, self.width.into()),
            1 << 7,
            1 << 8,
            1 << 15,
            1 << 16,
            1 << 31,
            1 << 32,
        ];
        let power: u64 = powers[field(0, powers.len() as u64)];
        let nudge = [0, 0, 0, -1, -1, 1, -2, 2, -3, -5, 3, -8][field(16, 12)];
        if field(24, 4) == 0 { power.wrapping_neg() } else { power }.wrapping_add_signed(nudge)
    }

    fn constant(&self, rng: &mut Xoshiro256PlusPlus) -> Option<u64> {
        let (reg, Literal::Lanes(lanes)) = self.programs.choose(rng)?.literals.choose(rng)? else {
            return None;
        };
        lanes
            .get(rng.random_range(0..lanes.count()))
            .signed(reg.bits.min(64))
            .map(|value| value as u64)
    }
}
