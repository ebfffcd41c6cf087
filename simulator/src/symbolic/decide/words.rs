//! Each operation on terms, as gates. A word is its bits, lowest first.

use super::circuit::{Bit, Circuit};
use crate::ir::Flags;
use crate::lower::LaneOp;
use crate::symbolic::term::Op;

pub(super) type Word = Vec<Bit>;

pub(super) fn constant(bits: u64, width: usize) -> Word {
    (0..width).map(|at| Bit::of(at < 64 && bits >> at & 1 != 0)).collect()
}

fn inverted(word: &[Bit]) -> Word {
    word.iter().map(|&bit| !bit).collect()
}

fn sign(word: &[Bit]) -> Bit {
    word[word.len() - 1]
}

fn extended(word: &[Bit], width: usize, fill: Bit) -> Word {
    word.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

/// Whether [`Circuit::operation`] knows an operation.
pub(super) fn has_circuit(op: Op) -> bool {
    match op {
        Op::Unknown(_) => false,
        Op::Lane(op, _) => matches!(op, LaneOp::FCmp(_)) || !crate::exec::lane::is_float(op),
        Op::Poisons(op, flags, _) => {
            matches!(
                (op, flags),
                (LaneOp::Add, Flags::NUW) | (LaneOp::Add | LaneOp::Sub, Flags::NSW)
            )
        }
        _ => true,
    }
}

impl Circuit {
    pub fn operation(&mut self, op: Op, width: usize, args: &[&[Bit]]) -> Word {
        match op {
            Op::Constant(bits) => constant(bits, width),
            Op::Extract(low) => args[0][low.into()..][..width].to_vec(),
            Op::Concat => args.concat(),
            Op::SignExtend => extended(args[0], width, sign(args[0])),
            Op::Pick => {
                let (last, arms) = args[1..].split_last().expect("an arm");
                (0..).zip(arms).fold(last.to_vec(), |others, (index, arm)| {
                    let is_named = self.equal(args[0], &constant(index, args[0].len()));
                    self.select_word(is_named, arm, &others)
                })
            }
            Op::Lane(op, _) => self.lane(op, args[0], args[args.len() - 1]),
            Op::Poisons(op, flags, _) => {
                let subtracts = op == LaneOp::Sub;
                let (a, b) =
                    (args[0], if subtracts { inverted(args[1]) } else { args[1].to_vec() });
                let (sum, carry) = self.add(a, &b, Bit::of(subtracts));
                let (differ, flips) = (self.xor(sign(a), sign(&b)), self.xor(sign(a), sign(&sum)));
                vec![if flags == Flags::NUW { carry } else { self.and(!differ, flips) }]
            }
            Op::Unknown(_) => unreachable!("an unknown has no circuit"),
        }
    }

    fn lane(&mut self, op: LaneOp, a: &[Bit], b: &[Bit]) -> Word {
        let width = a.len();
        match op {
            LaneOp::Add => self.add(a, b, Bit::FALSE).0,
            LaneOp::Sub => self.add(a, &inverted(b), Bit::TRUE).0,
            LaneOp::Mul => self.multiply(a, b),
            LaneOp::And => a.iter().zip(b).map(|(&a, &b)| self.and(a, b)).collect(),
            LaneOp::Xor => a.iter().zip(b).map(|(&a, &b)| self.xor(a, b)).collect(),
            LaneOp::Eq => vec![self.equal(a, b)],
            LaneOp::Ult => vec![self.less(a, b)],
            LaneOp::Slt => {
                let (less, signs_differ) = (self.less(a, b), self.xor(sign(a), sign(b)));
                vec![self.xor(less, signs_differ)]
            }
            LaneOp::Shl | LaneOp::LShr | LaneOp::AShr => self.shift(op, a, b),
            LaneOp::UDiv | LaneOp::URem | LaneOp::SDiv | LaneOp::SRem => self.divide(op, a, b),
            LaneOp::UMulOverflows | LaneOp::SMulOverflows => {
                let widen = |word: &[Bit]| {
                    extended(
                        word,
                        2 * width,
                        if op == LaneOp::SMulOverflows { sign(word) } else { Bit::FALSE },
                    )
                };
                let product = self.multiply(&widen(a), &widen(b));
                vec![!self.equal(&product, &widen(&product[..width]))]
            }
            LaneOp::CountOnes => a.iter().fold(constant(0, width), |count, &bit| {
                let mut count = self.add(&count, &constant(0, width), bit).0;
                count[width.min(7)..].fill(Bit::FALSE);
                count
            }),
            LaneOp::LeadingZeros | LaneOp::TrailingZeros => {
                (0..width).rev().fold(constant(width as u64, width), |further, count| {
                    let bit =
                        a[if op == LaneOp::TrailingZeros { count } else { width - 1 - count }];
                    self.select_word(bit, &constant(count as u64, width), &further)
                })
            }
            LaneOp::FCmp(predicate) => vec![self.compare_floats(predicate as u32, a, b)],
            _ => unreachable!("no term is made of {op:?}"),
        }
    }

    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        a.iter().zip(b).fold(Bit::TRUE, |all, (&a, &b)| {
            let differ = self.xor(a, b);
            self.and(all, !differ)
        })
    }

    /// Without sign.
    pub fn less(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        a.iter().zip(b).fold(Bit::FALSE, |below, (&a, &b)| self.majority([!a, b, below]))
    }

    fn select_word(&mut self, condition: Bit, a: &[Bit], b: &[Bit]) -> Word {
        a.iter().zip(b).map(|(&a, &b)| self.select(condition, a, b)).collect()
    }

    /// The sum, and the carry out of it.
    fn add(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> (Word, Bit) {
        let mut sum = Word::with_capacity(a.len());
        for (&a, &b) in a.iter().zip(b) {
            let half = self.xor(a, b);
            sum.push(self.xor(half, carry));
            carry = self.majority([a, b, carry]);
        }
        (sum, carry)
    }

    fn negated_if(&mut self, negate: Bit, word: &[Bit]) -> Word {
        let flipped: Word = word.iter().map(|&bit| self.xor(bit, negate)).collect();
        self.add(&flipped, &constant(0, word.len()), negate).0
    }

    fn multiply(&mut self, a: &[Bit], b: &[Bit]) -> Word {
        let constants = |word: &[Bit]| word.iter().filter(|bit| bit.is_constant()).count();
        let (a, b) = if constants(a) > constants(b) { (b, a) } else { (a, b) };
        let (width, is_constant) = (a.len(), constants(b) == b.len());
        let (mut product, mut carry) = (constant(0, width), false);
        for at in 0..width {
            let row = &a[..width - at];
            let sum = if is_constant {
                // A run of ones is one subtraction and one addition.
                let (bit, goes_on) = (b[at] == Bit::TRUE, b.get(at + 1) == Some(&Bit::TRUE));
                if bit == carry {
                    continue;
                }
                carry = goes_on;
                self.add(
                    &product[at..],
                    &if goes_on { inverted(row) } else { row.to_vec() },
                    Bit::of(goes_on),
                )
            } else {
                let row: Word = row.iter().map(|&bit| self.and(bit, b[at])).collect();
                self.add(&product[at..], &row, Bit::FALSE)
            };
            product[at..].copy_from_slice(&sum.0);
        }
        product
    }

    /// 0 if the amount is out of range.
    fn shift(&mut self, op: LaneOp, word: &[Bit], amount: &[Bit]) -> Word {
        let (width, mut word) = (word.len(), word.to_vec());
        let fill = if op == LaneOp::AShr { sign(&word) } else { Bit::FALSE };
        for (by, &bit) in (0..7).map(|power| 1 << power).zip(amount).take_while(|it| it.0 < width) {
            let moved = match op {
                LaneOp::Shl => [&constant(0, by)[..], &word[..width - by]].concat(),
                _ => extended(&word[by..], width, fill),
            };
            word = self.select_word(bit, &moved, &word);
        }
        let is_in_range = self.less(amount, &constant(width as u64, width));
        self.select_word(is_in_range, &word, &constant(0, width))
    }

    /// 0 where it is undefined.
    fn divide(&mut self, op: LaneOp, dividend: &[Bit], divisor: &[Bit]) -> Word {
        let (width, is_signed) = (dividend.len(), matches!(op, LaneOp::SDiv | LaneOp::SRem));
        let [minus_a, minus_b] =
            [dividend, divisor].map(|it| if is_signed { sign(it) } else { Bit::FALSE });
        let (mut quotient, magnitude) =
            (self.negated_if(minus_a, dividend), self.negated_if(minus_b, divisor));
        let used = magnitude.iter().rposition(|&bit| bit != Bit::FALSE).map_or(1, |top| top + 1);
        let subtrahend = inverted(&extended(&magnitude, used + 1, Bit::FALSE));
        let mut remainder = constant(0, used);
        for bit in quotient.iter_mut().rev() {
            remainder.insert(0, *bit);
            let (difference, fits) = self.add(&remainder, &subtrahend, Bit::TRUE);
            (remainder, *bit) = (self.select_word(fits, &difference[..used], &remainder), fits);
        }
        let result = if matches!(op, LaneOp::UDiv | LaneOp::SDiv) {
            let minus = self.xor(minus_a, minus_b);
            self.negated_if(minus, &quotient)
        } else {
            self.negated_if(minus_a, &extended(&remainder, width, Bit::FALSE))
        };
        let zero = constant(0, width);
        let mut fails = self.equal(divisor, &zero);
        if is_signed {
            let operands = [dividend, divisor].concat();
            let worst = [constant(1 << (width - 1), width), inverted(&zero)].concat();
            let overflows = self.equal(&operands, &worst);
            fails = self.or(fails, overflows);
        }
        self.select_word(fails, &zero, &result)
    }

    /// LLVM numbers predicates by the relations that they accept.
    fn compare_floats(&mut self, accepted: u32, a: &[Bit], b: &[Bit]) -> Bit {
        let width = a.len() - 1;
        let (x, y, zero) = (&a[..width], &b[..width], constant(0, width));
        let infinity = constant(crate::exec::lane::infinity(a.len() as u32), width);
        let (x_is_nan, y_is_nan) = (self.less(&infinity, x), self.less(&infinity, y));
        let are_zeros = self.equal(&[x, y].concat(), &[&zero[..], &zero].concat());
        let same_bits = self.equal(a, b);
        let (smaller, signs_differ) = (self.less(x, y), self.xor(sign(a), sign(b)));
        let by_magnitude = self.xor(smaller, sign(a));
        let is_less = self.select(signs_differ, sign(a), by_magnitude);
        let (is_equal, is_unordered) = (self.or(are_zeros, same_bits), self.or(x_is_nan, y_is_nan));
        let [equal, greater, less, unordered] =
            [0, 1, 2, 3].map(|at| Bit::of(accepted >> at & 1 != 0));
        let if_unequal = self.select(is_less, less, greater);
        let if_ordered = self.select(is_equal, equal, if_unequal);
        self.select(is_unordered, unordered, if_ordered)
    }
}
