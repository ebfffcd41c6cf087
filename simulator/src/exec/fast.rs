//! The hot loop: control flow and common arithmetic on clean registers, a row at a time.
//!
//! A kernel is [`compute`] specialized to one operation and width, so it has no meaning
//! of its own. Whatever is out of the ordinary is left to the general path.
#![expect(clippy::inline_always, reason = "kernels must be compiled with their caller's features")]

use std::cell::Cell;

use bumpalo::Bump;
use bytemuck::Pod;

use super::lane::{Status, compute};
use super::registers::{Registers, Row, copy_rows};
use crate::lower::{LaneMap, LaneOp, Primitive, Program, ROW_BYTES, Reg};

/// A primitive, as the hot loop sees it.
#[derive(Debug)]
pub(super) struct Step<'a> {
    kernel: u8,
    /// The last sprint that found its registers clean. They stay so until that sprint ends.
    cleared_in: Cell<u64>,
    /// The first rows of the result and the operands, all of which must be clean.
    rows: [u32; 4],
    /// Lanes for arithmetic, rows for a copy, else as the control kernel says.
    count: u32,
    other: u32,
    /// For each lane of the result, which lane it is of the operands' rows, laid end to end.
    picks: &'a [[u8; PICKS_AT_ONCE]],
}

/// As many as a row has of the widest lanes.
const PICKS_AT_ONCE: usize = ROW_BYTES / 8;

const GENERAL: u8 = 0;
const ENTER: u8 = 1;
const JUMP: u8 = 2;
const BRANCH: u8 = 3;
const COPY: u8 = 4;
const CHOOSE: u8 = 5;
/// One for each size of lane.
const PICK: [u8; 4] = [6, 7, 8, 9];
const FIRST_ARITHMETIC: u8 = 10;

impl<'a> Step<'a> {
    pub fn new(arena: &'a Bump, primitive: &Primitive<'_>, program: &Program<'_>) -> Self {
        let position = |label| program.position(label) as u32;
        let step = |kernel, regs: [Reg; 4], count, other| Self {
            kernel,
            rows: [regs[0].row, regs[1].row, regs[2].row, regs[3].row],
            count,
            other,
            cleared_in: Cell::new(0),
            picks: &[],
        };
        let none = [Reg { row: program.rows, ..Reg::default() }; 4];
        let pick = |dst: Reg, [a, b]: [Reg; 2], map: &[i32]| {
            if dst.bits > 64 || dst.rows().max(a.rows()).max(b.rows()) > 1 {
                return step(GENERAL, none, 0, 0);
            }
            let size = dst.lane_bytes().ilog2();
            let padding = (ROW_BYTES as u32 >> size) - a.lanes;
            let picks = arena.alloc_slice_fill_copy(map.len().div_ceil(PICKS_AT_ONCE), [0; _]);
            for (pick, &lane) in picks.as_flattened_mut().iter_mut().zip(map) {
                *pick = (lane as u32 + if (lane as u32) < a.lanes { 0 } else { padding }) as u8;
            }
            Self { picks, ..step(PICK[size as usize], [dst, a, b, b], 0, 0) }
        };
        match *primitive {
            Primitive::Enter { index, steps, .. } => step(ENTER, none, steps, index),
            Primitive::Jump(label) => step(JUMP, none, position(label), 0),
            Primitive::Branch { condition, if_true, if_false } => {
                step(BRANCH, [condition; 4], position(if_true), position(if_false))
            }
            Primitive::Copy { dst, src } => step(COPY, [dst, src, src, src], dst.rows(), 0),
            Primitive::Shuffle { dst, sources, map } => pick(dst, sources, map),
            Primitive::Read { dst, src, map: LaneMap::Listed(map) } => pick(dst, [src; 2], map),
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
    plane: &mut [Row],
    step: &Step<'_>,
) -> bool {
    /// A register's `part`th `N` lanes.
    #[inline(always)]
    fn lanes<W: Word, const N: usize>(plane: &mut [Row], row: u32, part: usize) -> &mut [W; N] {
        let in_a_row = ROW_BYTES / size_of::<[W; N]>();
        &mut bytemuck::must_cast_slice_mut(plane)[row as usize * in_a_row + part]
    }
    #[inline(always)]
    fn run<A: Word, B: Word, D: Word, const N: usize>(
        (op, to): (LaneOp, u32),
        plane: &mut [Row],
        rows: [u32; 4],
        part: usize,
    ) -> bool {
        let (a, b) = (*lanes::<A, N>(plane, rows[1], part), *lanes::<B, N>(plane, rows[2], part));
        let c = if op == LaneOp::Select { *lanes::<B, N>(plane, rows[3], part) } else { b };
        let (mut result, mut trouble) = ([D::zeroed(); N], false);
        for lane in 0..N {
            let args = [a[lane].into(), b[lane].into(), c[lane].into()];
            let (bits, status) = compute(op, 8 * size_of::<B>() as u32, to, args);
            result[lane] = D::truncate(bits);
            trouble |= !matches!(status, Status::Exact);
        }
        *lanes(plane, rows[0], part) = result;
        !trouble
    }
    // Most values fit a row, and setting up a loop would cost them more than their work.
    if step.count as usize <= N {
        return run::<A, B, D, N>((op, to), plane, step.rows, 0);
    }
    let mut is_exact = true;
    for part in 0..(step.count as usize).div_ceil(N) {
        is_exact &= run::<A, B, D, N>((op, to), plane, step.rows, part);
    }
    is_exact
}

/// Picks lanes from two operands of a row each.
#[inline(always)]
fn pick<W: Word>(plane: &mut [Row], step: &Step<'_>) {
    let both = [plane[step.rows[1] as usize], plane[step.rows[2] as usize]];
    let lanes: &[W] = bytemuck::must_cast_slice(&both);
    let row = std::slice::from_mut(&mut plane[step.rows[0] as usize]);
    let result: &mut [[W; PICKS_AT_ONCE]] = bytemuck::must_cast_slice_mut(row);
    for (slots, picks) in result.iter_mut().zip(step.picks) {
        for index in 0..PICKS_AT_ONCE {
            slots[index] = lanes[usize::from(picks[index]) % lanes.len()];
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
        fn run_kernel(plane: &mut [Row], step: &Step<'_>) -> bool {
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
/// No two sprints over the same steps may have one `number`, and none has 0.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub(super) fn sprint<'a>(
    steps: &[Step<'a>],
    number: u64,
    registers: &mut Registers<'a>,
    reached: &mut [bool],
    fuel: &mut u64,
    mut position: usize,
) -> usize {
    let (plane, dirty) = (bytemuck::cast_slice_mut(registers.planes[0]), &*registers.dirty);
    loop {
        let step = &steps[position];
        if step.cleared_in.get() != number {
            let [dst, a, b, c] = step.rows;
            if dirty[dst as usize] | dirty[a as usize] | dirty[b as usize] | dirty[c as usize] {
                return position;
            }
            step.cleared_in.set(number);
        }
        if step.kernel >= FIRST_ARITHMETIC {
            if !run_kernel(plane, step) {
                return position;
            }
            position += 1;
            continue;
        }
        let [dst, a, b, c] = step.rows;
        let choose =
            |plane: &[Row], yes, no| if plane[a as usize].0[0] & 1 != 0 { yes } else { no };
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
                position = choose(plane, step.count, step.other) as usize;
                continue;
            }
            COPY => copy_rows(bytemuck::must_cast_slice_mut(plane), dst, a, step.count),
            CHOOSE => {
                let from = choose(plane, b, c);
                copy_rows(bytemuck::must_cast_slice_mut(plane), dst, from, step.count);
            }
            kernel if kernel == PICK[0] => pick::<u8>(plane, step),
            kernel if kernel == PICK[1] => pick::<u16>(plane, step),
            kernel if kernel == PICK[2] => pick::<u32>(plane, step),
            kernel if kernel == PICK[3] => pick::<u64>(plane, step),
            _ => return position,
        }
        position += 1;
    }
}
