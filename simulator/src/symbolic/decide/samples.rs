//! The value of each term on a few made-up inputs. They guide the search, and prove nothing.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::exec::lane::ones;
use crate::exec::{World, scramble};
use crate::symbolic::term::{Op, Plane, Term, Terms, Unknown, Valuation};

/// A bit for each sample.
pub(super) type Truth = u32;
const COUNT: usize = Truth::BITS as usize;
pub(super) type Row = [u64; COUNT];

const NO_ROW: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Samples {
    /// For each term, its index in `rows`.
    index: Vec<u32>,
    rows: Vec<Row>,
}

impl Samples {
    pub fn clear(&mut self) {
        self.index.clear();
        self.rows.clear();
        self.rows.shrink_to(1 << 14);
    }

    pub fn first_of(samples: Truth) -> Option<usize> {
        (samples != 0).then(|| samples.trailing_zeros() as usize)
    }

    pub fn row(&mut self, terms: &Terms, term: Term) -> &Row {
        self.index.resize(terms.len(), NO_ROW);
        let mut pending = smallvec::SmallVec::<Term, 16>::from(&[term]);
        while let Some(&next) = pending.last() {
            let (lacks_row, depth) = (|it: &Term| self.index[it.index()] == NO_ROW, pending.len());
            if lacks_row(&next) {
                pending.extend(terms.args(next).iter().copied().filter(lacks_row));
                if pending.len() > depth {
                    continue;
                }
                self.index[next.index()] = self.rows.len() as u32;
                self.rows.push(self.compute(terms, next));
            }
            pending.pop();
        }
        self.known(term)
    }

    fn known(&self, term: Term) -> &Row {
        &self.rows[self.index[term.index()] as usize]
    }

    fn compute(&self, terms: &Terms, term: Term) -> Row {
        let args: smallvec::SmallVec<&Row, 12> =
            terms.args(term).iter().map(|&it| self.known(it)).collect();
        let Op::Unknown(unknown) = terms.op(term) else { return terms.apply_to_rows(term, &args) };
        let (width, name) = (terms.width(term), FixedState::default().hash_one(unknown));
        std::array::from_fn(|sample| {
            let values = [0, 1].map(|at| args.get(at).map_or(0, |row| row[sample]));
            let random = scramble(
                scramble(name ^ values[0]).wrapping_add(sample as u64) ^ values[1].rotate_left(17),
            );
            draw(unknown, width, values, sample, random) & ones(width)
        })
    }

    pub fn truth(&mut self, terms: &Terms, condition: Term) -> Truth {
        self.compare(terms, condition, condition, |value, _| value != 0)
    }

    pub fn compare(
        &mut self,
        terms: &Terms,
        a: Term,
        b: Term,
        test: impl Fn(u64, u64) -> bool,
    ) -> Truth {
        self.row(terms, a);
        self.row(terms, b);
        let pairs = self.known(a).iter().zip(self.known(b)).rev();
        pairs.fold(0, |truth, (&a, &b)| truth << 1 | Truth::from(test(a, b)))
    }

    /// One sample's value for each unknown behind `roots`.
    pub fn valuation(&mut self, terms: &Terms, roots: &[Term], sample: usize) -> Valuation {
        let unknowns = terms
            .cone(roots, |_| false)
            .into_iter()
            .filter(|&it| matches!(terms.op(it), Op::Unknown(_)));
        Valuation(unknowns.map(|term| (term, self.row(terms, term)[sample])).collect())
    }
}

/// Half of the samples are small numbers, on which nothing overflows and indices are in range.
fn draw(unknown: Unknown, width: u32, args: [u64; 2], sample: usize, random: u64) -> u64 {
    let around_zero = |reach: u64| (random % (2 * reach)).wrapping_sub(reach);
    match (unknown, sample % 8) {
        (Unknown::PlainBuffers, _) => 1,
        (Unknown::SameObject, _) => (args[0].abs_diff(args[1]) <= World::BUFFER_REACH).into(),
        (Unknown::Address { align, .. }, _) => random << align.max(22),
        (Unknown::Argument { pointer: true, .. }, _) => random << 22,
        (Unknown::Memory(Plane::Undef | Plane::Poison), 1..) => 0,
        (Unknown::Pair, _) | (_, 0..=2) => random,
        (Unknown::Memory(_), 4) if args[0].is_multiple_of(4) => random % 8,
        (Unknown::Memory(_), 5) if args[0].is_multiple_of(8) => random % 8,
        (Unknown::Memory(_), 6) => (scramble(args[0] / 8 + sample as u64) & 1).wrapping_neg(),
        (Unknown::Memory(_), 4..) => 0,
        (_, 3) => {
            let lowest = 1 << (width - 1);
            [0, 1, u64::MAX, lowest, lowest - 1, random >> 8, random >> 3, 2][random as usize % 8]
        }
        (_, 4) => around_zero(4),
        (_, 5) => around_zero(32),
        (_, 6) => around_zero(1),
        _ => random % 8,
    }
}
