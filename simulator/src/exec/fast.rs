//! The hot loop: control flow and common arithmetic on clean registers, a row at a time.
//!
//! A kernel is [`compute`] specialized to one operation and width, so it has no meaning
//! of its own. Whatever is out of the ordinary is left to the general path.
#![expect(clippy::inline_always, reason = "kernels must be compiled with their caller's features")]

use bytemuck::Pod;

use super::lane::{Status, compute};
use super::registers::{Registers, copy_rows};
use crate::lower::{LaneOp, Primitive, Program, ROW_BYTES, Reg};

/// A primitive, as the hot loop sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    kernel: u8,
    /// The first rows of the result and the operands, all of which must be clean.
    rows: [u32; 4],
    /// Lanes for arithmetic, rows for a copy, else as the control kernel says.
    count: u32,
    other: u32,
}

const GENERAL: u8 = 0;
const ENTER: u8 = 1;
const JUMP: u8 = 2;
const BRANCH: u8 = 3;
const COPY: u8 = 4;
const CHOOSE: u8 = 5;
const FIRST_ARITHMETIC: u8 = 6;

impl Step {
    pub fn new(primitive: &Primitive<'_>, program: &Program<'_>) -> Self {
        let position = |label| program.position(label) as u32;
        let step = |kernel, regs: [Reg; 4], count, other| Self {
            kernel,
            rows: [regs[0].row, regs[1].row, regs[2].row, regs[3].row],
            count,
            other,
        };
        let none = [Reg { row: program.rows, ..Reg::default() }; 4];
        match *primitive {
            Primitive::Enter { index, steps, .. } => step(ENTER, none, steps, index),
            Primitive::Jump(label) => step(JUMP, none, position(label), 0),
            Primitive::Branch { condition, if_true, if_false } => {
                step(BRANCH, [condition; 4], position(if_true), position(if_false))
            }
            Primitive::Copy { dst, src } => step(COPY, [dst, src, src, src], dst.rows(), 0),
            Primitive::Lanewise { op, flags, dst, args: [a, b, c] } if flags.is_empty() => {
                let whole = |reg: Reg| reg.lanes == dst.lanes;
                if op == LaneOp::Select && a.lanes == 1 && whole(b) && whole(c) {
                    return step(CHOOSE, [dst, a, b, c], dst.rows(), 0);
                }
                // Predicates are bytes of 0 or 1, which these operations keep so.
                let keeps = matches!(op, LaneOp::And | LaneOp::Or | LaneOp::Xor | LaneOp::Select);
                let width = |reg: Reg| if reg.bits == 1 && keeps { 8 } else { reg.bits };
                let from = if op == LaneOp::Resize && b.bits == 1 { 8 } else { width(b) };
                let kernel =
                    kernel_for(op, from, width(dst)).filter(|_| whole(a) && whole(b) && whole(c));
                step(kernel.unwrap_or(GENERAL), [dst, a, b, c], dst.lanes, 0)
            }
            _ => step(GENERAL, none, 0, 0),
        }
    }

    #[inline]
    pub fn is_general(&self) -> bool {
        self.kernel == GENERAL
    }
}

trait Word: Pod + Into<u64> {
    fn truncate(bits: u64) -> Self;
}

macro_rules! words {
    ($($word:ty)*) => {$(
        impl Word for $word {
            #[inline(always)]
            fn truncate(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
words!(u8 u16 u32 u64);

/// Runs an operation on `N` lanes at a time, padding included, and says whether all went well.
/// The first operand has lanes of `A`, the others of `B`, and the result of `D`.
#[inline(always)]
fn arithmetic<A: Word, B: Word, D: Word, const N: usize>(
    op: LaneOp,
    to: u32,
    plane: &mut [u8],
    step: &Step,
) -> bool {
    #[inline(always)]
    fn read<W: Word, const N: usize>(plane: &[u8], row: u32, first: usize) -> [W; N] {
        let at = row as usize * ROW_BYTES + first * size_of::<W>();
        bytemuck::pod_read_unaligned(&plane[at..at + N * size_of::<W>()])
    }
    let (mut first, mut trouble) = (0, false);
    loop {
        let a = read::<A, N>(plane, step.rows[1], first);
        let b = read::<B, N>(plane, step.rows[2], first);
        let c = if op == LaneOp::Select { read::<B, N>(plane, step.rows[3], first) } else { b };
        let mut result = [D::zeroed(); N];
        for lane in 0..N {
            let (bits, status) = compute(
                op,
                8 * size_of::<B>() as u32,
                to,
                [a[lane].into(), b[lane].into(), c[lane].into()],
            );
            result[lane] = D::truncate(bits);
            trouble |= !matches!(status, Status::Exact);
        }
        let at = step.rows[0] as usize * ROW_BYTES + first * size_of::<D>();
        plane[at..at + N * size_of::<D>()].copy_from_slice(bytemuck::bytes_of(&result));
        first += N;
        if first >= step.count as usize {
            return !trouble;
        }
    }
}

/// Numbers the kernels, and writes both the choice of one and the dispatch to it.
macro_rules! kernels {
    ($([$($op:ident)*] $shapes:tt)*) => { kernels!(@each $($($op $shapes)*)*); };
    (@each $($op:ident [$(($a:ty, $b:ty, $d:ty, $to:literal))*])*) => {
        #[derive(Clone, Copy)]
        enum Family { $($op),* }

        /// The kernels of each operation are numbered together, from these.
        const FIRSTS: &[u8] = &{
            let mut firsts = [$([$($to),*].len() as u8),*];
            let (mut index, mut next) = (0, FIRST_ARITHMETIC);
            while index < firsts.len() {
                (firsts[index], next, index) = (next, next + firsts[index], index + 1);
            }
            firsts
        };

        #[inline]
        fn kernel_for(op: LaneOp, from: u32, to: u32) -> Option<u8> {
            let (family, widths): (_, &[(u32, u32)]) = match op {
                $(LaneOp::$op => (Family::$op, &[$((<$b>::BITS, $to)),*]),)*
                _ => return None,
            };
            Some(FIRSTS[family as usize] + widths.iter().position(|&shape| shape == (from, to))? as u8)
        }

        #[inline(always)]
        fn run_kernel(plane: &mut [u8], step: &Step) -> bool {
            // The comparisons become one jump table.
            let mut number = FIRST_ARITHMETIC;
            $($(
                if step.kernel == number {
                    const WIDEST: usize = if size_of::<$b>() > size_of::<$d>() { size_of::<$b>() } else { size_of::<$d>() };
                    return arithmetic::<$a, $b, $d, { ROW_BYTES / WIDEST }>(LaneOp::$op, $to, plane, step);
                }
                number += 1;
            )*)*
            false
        }
    };
}

kernels! {
    [Add Sub Mul Shl LShr AShr And Or Xor]
        [(u8, u8, u8, 8) (u16, u16, u16, 16) (u32, u32, u32, 32) (u64, u64, u64, 64)]
    [Eq Ne Ult Ule Slt Sle] [(u8, u8, u8, 1) (u16, u16, u8, 1) (u32, u32, u8, 1) (u64, u64, u8, 1)]
    [Select] [(u8, u8, u8, 8) (u8, u16, u16, 16) (u8, u32, u32, 32) (u8, u64, u64, 64)]
    [FAdd FSub FMul] [(u32, u32, u32, 32) (u64, u64, u64, 64)]
    [SExt] [
        (u8, u8, u16, 16) (u8, u8, u32, 32) (u8, u8, u64, 64)
        (u16, u16, u32, 32) (u16, u16, u64, 64) (u32, u32, u64, 64)
    ]
    [Resize] [
        (u8, u8, u16, 16) (u8, u8, u32, 32) (u8, u8, u64, 64) (u8, u8, u8, 8)
        (u16, u16, u8, 8) (u16, u16, u32, 32) (u16, u16, u64, 64) (u16, u16, u16, 16)
        (u32, u32, u8, 8) (u32, u32, u16, 16) (u32, u32, u64, 64) (u32, u32, u32, 32)
        (u64, u64, u8, 8) (u64, u64, u16, 16) (u64, u64, u32, 32) (u64, u64, u64, 64)
    ]
}

/// Runs from `position` for as long as it can, and returns the position of the step it could not.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub(super) fn sprint<'a>(
    steps: &[Step],
    registers: &mut Registers<'a>,
    reached: &mut [bool],
    fuel: &mut u64,
    mut position: usize,
) -> usize {
    let (plane, dirty) = (&mut *registers.planes[0], &*registers.dirty);
    loop {
        let step = &steps[position];
        let [dst, a, b, c] = step.rows;
        if dirty[dst as usize] | dirty[a as usize] | dirty[b as usize] | dirty[c as usize] {
            return position;
        }
        let pick =
            |plane: &[u8], yes, no| if plane[a as usize * ROW_BYTES] & 1 != 0 { yes } else { no };
        match step.kernel {
            ENTER => {
                let Some(left) = fuel.checked_sub(step.count.into()) else { return position };
                (*fuel, reached[step.other as usize]) = (left, true);
            }
            JUMP => {
                position = step.count as usize;
                continue;
            }
            BRANCH => {
                position = pick(plane, step.count, step.other) as usize;
                continue;
            }
            COPY => copy_rows(plane, dst, a, step.count),
            CHOOSE => copy_rows(plane, dst, pick(plane, b, c), step.count),
            _ if run_kernel(plane, step) => {}
            _ => return position,
        }
        position += 1;
    }
}
