//! Decisions, read from a fuzzer's bytes or from a seeded stream.
//!
//! Bytes come in records, and each step starts a fresh one. A changed byte therefore changes one
//! step, and leaves the decisions of the later ones where they were. Spent input reads as zeros,
//! which pick the first option and answer "no", so never loop until a draw comes out right.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

const RECORD: usize = 64;

enum Source<'a> {
    Bytes(Unstructured<'a>),
    Seeded(Xoshiro256PlusPlus),
}

/// A stream of decisions.
pub struct Choices<'a> {
    source: Source<'a>,
    record: [u8; RECORD],
    next: usize,
}

impl<'a> Choices<'a> {
    fn new(source: Source<'a>) -> Self {
        Self { source, record: [0; RECORD], next: RECORD }
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self::new(Source::Bytes(Unstructured::new(bytes)))
    }

    pub fn from_seed(seed: u64, case: u64) -> Self {
        // Scrambled first, so that neighbouring seeds share no cases.
        let campaign = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self::new(Source::Seeded(Xoshiro256PlusPlus::seed_from_u64(campaign ^ case)))
    }

    /// How many of a fuzzer's bytes are left; a seeded stream never ends.
    pub fn unread(&self) -> usize {
        match &self.source {
            Source::Bytes(input) => input.len(),
            Source::Seeded(_) => usize::MAX,
        }
    }

    /// Skips what is left of the current record.
    pub fn start_record(&mut self) {
        self.next = RECORD;
    }

    #[cold]
    fn refill(&mut self) {
        match &mut self.source {
            Source::Bytes(input) => input.fill_buffer(&mut self.record).expect("zero padding"),
            Source::Seeded(stream) => stream.fill_bytes(&mut self.record),
        }
        self.next = 0;
    }

    #[inline]
    pub fn byte(&mut self) -> u8 {
        if self.next >= RECORD {
            self.refill();
        }
        self.next += 1;
        self.record[(self.next - 1) % RECORD]
    }

    /// Sixty-four free bits.
    pub fn bits(&mut self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|_| self.byte()))
    }

    /// A side stream for bulk data, such as the lanes of a constant. It costs four bytes.
    pub fn noise(&mut self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(
            u32::from_le_bytes(std::array::from_fn(|_| self.byte())).into(),
        )
    }

    /// A number below `count`, which is at most 65,536; 0 if `count` is.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        let high = u32::from(self.byte());
        if count <= 64 {
            (high * count) >> 8
        } else {
            ((high << 8 | u32::from(self.byte())) * count) >> 16
        }
    }

    #[inline]
    pub fn range(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    #[inline]
    pub fn signed(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + self.below(range.end().abs_diff(*range.start()) + 1) as i32
    }

    /// True this many times in a hundred.
    #[inline]
    pub fn percent(&mut self, chance: u32) -> bool {
        ((u32::from(self.byte()) * 100) >> 8) + chance >= 100
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }

    /// One of the options, each as likely as its weight.
    #[inline]
    pub fn weighted<T: Copy>(&mut self, options: &[(u32, T)]) -> T {
        let mut ticket = self.below(options.iter().map(|option| option.0).sum());
        for &(weight, option) in options {
            if ticket < weight {
                return option;
            }
            ticket -= weight;
        }
        options[0].1
    }
}
