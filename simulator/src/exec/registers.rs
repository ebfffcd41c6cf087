//! The register file: three byte-addressed planes in rows, and a flag for each register.
//!
//! A register is *clean* unless it is flagged. The undefinedness planes of a clean register are
//! all zeros, so code that meets only clean registers never touches them.

use bumpalo::Bump;
use bytemuck::{Pod, Zeroable};

use super::cell::{self, Cell, Marks, Planes};
use super::choices::Choices;
use super::lane::ones;
use crate::ir::{ConstantLanes, Lane};
use crate::lower::{Literal, ROW_BYTES, Reg};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub [u8; ROW_BYTES]);

/// The values of a running program.
pub struct Registers<'a> {
    /// Values, unknown bits, and marks.
    pub(super) planes: [&'a mut [u8]; 3],
    /// By first row.
    pub(super) dirty: &'a mut [bool],
}

/// Where a register starts in each plane.
#[inline]
pub(super) fn start(reg: Reg) -> usize {
    reg.row as usize * ROW_BYTES
}

#[inline]
pub(super) fn span(reg: Reg) -> std::ops::Range<usize> {
    start(reg)..start(reg) + reg.bytes()
}

/// Copies whole rows within a plane, which for a register or two beats a call to `memmove`.
#[inline]
pub(super) fn copy_rows(plane: &mut [u8], to: u32, from: u32, count: u32) {
    let (rows, _) = plane.as_chunks_mut::<ROW_BYTES>();
    if count == 1 {
        rows[to as usize] = rows[from as usize];
        return;
    }
    for row in 0..count as usize {
        rows[to as usize + row] = rows[from as usize + row];
    }
}

#[inline]
fn fill_lanes(bytes: &mut [u8], size: usize, lane: impl FnMut(usize) -> u64) {
    #[inline]
    fn sized<const N: usize>(bytes: &mut [u8], mut lane: impl FnMut(usize) -> u64) {
        for (index, slot) in bytes.as_chunks_mut::<N>().0.iter_mut().enumerate() {
            slot.copy_from_slice(&lane(index).to_le_bytes()[..N]);
        }
    }
    match size {
        1 => sized::<1>(bytes, lane),
        2 => sized::<2>(bytes, lane),
        4 => sized::<4>(bytes, lane),
        _ => sized::<8>(bytes, lane),
    }
}

impl<'a> Registers<'a> {
    pub(super) fn new(arena: &'a Bump, rows: u32) -> Self {
        // Two more: one always clean, for steps that name no register, and a spare.
        let rows = rows as usize + 2;
        let plane = || bytemuck::cast_slice_mut(arena.alloc_slice_fill_copy(rows, Row::zeroed()));
        Self {
            planes: [plane(), plane(), plane()],
            dirty: arena.alloc_slice_fill_copy(rows, false),
        }
    }

    /// The content of a register.
    #[inline]
    pub fn get(&self, reg: Reg) -> Planes<'_> {
        self.all().slice(span(reg))
    }

    #[inline]
    fn all(&self) -> Planes<'_> {
        Planes { bits: self.planes[0], unknown: self.planes[1], marks: self.planes[2] }
    }

    /// Whether any part of a register may be undefined.
    #[inline]
    pub fn is_dirty(&self, reg: Reg) -> bool {
        self.dirty[reg.row as usize]
    }

    /// One lane of at most 64 bits. A register of one lane gives it for every index.
    #[inline]
    pub fn lane(&self, reg: Reg, index: usize) -> Cell {
        let (size, index) = (reg.lane_bytes(), if reg.lanes == 1 { 0 } else { index });
        if self.is_dirty(reg) {
            self.get(reg).cell(index, size)
        } else {
            Cell::known(cell::get(self.planes[0], start(reg) + index * size, size))
        }
    }

    /// Reads the values of up to 32 lanes from `first`, and returns a bit for each that is not
    /// fully defined. A register of one lane gives it for every index.
    #[inline]
    pub(super) fn unpack(&self, reg: Reg, first: usize, values: &mut [u64]) -> u32 {
        #[inline]
        fn sized<const N: usize>(planes: Planes<'_>, dirty: bool, values: &mut [u64]) -> u32 {
            let lanes = |plane| <[u8]>::as_chunks::<N>(plane).0.iter();
            for (value, lane) in values.iter_mut().zip(lanes(planes.bits)) {
                *value = cell::get(lane, 0, N);
            }
            let undefined = lanes(planes.unknown).zip(lanes(planes.marks)).take(if dirty {
                values.len()
            } else {
                0
            });
            undefined
                .enumerate()
                .fold(0, |bits, (lane, pair)| bits | u32::from(pair != (&[0; N], &[0; N])) << lane)
        }
        if reg.lanes == 1 {
            let lane = self.lane(reg, 0);
            values.fill(lane.bits);
            return if lane.is_plain() { 0 } else { ones(values.len() as u32) as u32 };
        }
        let (size, dirty) = (reg.lane_bytes(), self.is_dirty(reg));
        let planes = self.all().slice(start(reg) + first * size..span(reg).end);
        match size {
            1 => sized::<1>(planes, dirty, values),
            2 => sized::<2>(planes, dirty, values),
            4 => sized::<4>(planes, dirty, values),
            _ => sized::<8>(planes, dirty, values),
        }
    }

    /// Up to 64 lanes of a clean predicate, as bits. One of a single lane gives it for all.
    #[inline]
    pub(super) fn predicate_bits(&self, reg: Reg, first: u32, count: u32) -> u64 {
        let lanes = &self.planes[0][start(reg) + first as usize * usize::from(reg.lanes != 1)..];
        if reg.lanes == 1 {
            return u64::from(lanes[0]) * ones(count);
        }
        // The product gathers the low bit of each byte in its top byte.
        let eight = |lanes: &[u8; 8]| {
            (u64::from_le_bytes(*lanes) & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080)
                >> 56
        };
        let groups = lanes.as_chunks().0[..count.div_ceil(8) as usize].iter().rev();
        groups.fold(0, |bits, lanes| bits << 8 | eight(lanes)) & ones(count)
    }

    /// Writes the values of lanes from `first`.
    #[inline]
    pub(super) fn pack(&mut self, reg: Reg, first: usize, values: &[u64]) {
        let size = reg.lane_bytes();
        let bytes = &mut self.planes[0][start(reg) + first * size..][..values.len() * size];
        fill_lanes(bytes, size, |index| values[index]);
    }

    /// Makes a register clean, ready for [`Self::set_lane`] or for values alone to be written.
    #[inline]
    pub(super) fn wipe(&mut self, reg: Reg) {
        if std::mem::take(&mut self.dirty[reg.row as usize]) {
            let rows = start(reg)..start(reg) + reg.rows() as usize * ROW_BYTES;
            self.planes[1][rows.clone()].fill(0);
            self.planes[2][rows].fill(0);
        }
    }

    /// Writes one lane of at most 64 bits. The flag is only ever raised.
    #[inline]
    pub(super) fn set_lane(&mut self, reg: Reg, index: usize, lane: Cell) {
        let size = reg.lane_bytes();
        let at = start(reg) + index * size;
        cell::put(self.planes[0], at, size, lane.bits);
        self.dirty[reg.row as usize] |= !lane.is_plain();
        if self.is_dirty(reg) {
            cell::put(self.planes[1], at, size, lane.unknown);
            cell::put(self.planes[2], at, size, cell::spread(lane.marks));
        }
    }

    /// Sets the flag of a register whose planes were written directly.
    #[inline]
    pub(super) fn reflag(&mut self, reg: Reg) {
        // Nothing writes the padding of a register, so whole rows can be tested.
        let rows = reg.row as usize..(reg.row + reg.rows()) as usize;
        let words =
            |plane: usize| &bytemuck::cast_slice::<u8, [u64; 8]>(self.planes[plane])[rows.clone()];
        let any = |(unknown, marks): (&[u64; 8], &[u64; 8])| {
            (0..8).fold(0, |seen, i| seen | unknown[i] | marks[i]) != 0
        };
        self.dirty[reg.row as usize] = words(1).iter().zip(words(2)).any(any);
    }

    /// Applies a movement of bytes into `dst` to each plane that it matters on.
    #[inline]
    pub(super) fn on_planes(
        &mut self,
        dst: Reg,
        dirty_source: bool,
        mut movement: impl FnMut(&mut [u8]),
    ) {
        let planes = if dirty_source { 3 } else { 1 };
        for plane in &mut self.planes[..planes] {
            movement(plane);
        }
        if dirty_source { self.reflag(dst) } else { self.wipe(dst) }
    }

    pub(super) fn copy(&mut self, dst: Reg, src: Reg) {
        self.on_planes(dst, self.is_dirty(src), |plane| {
            copy_rows(plane, dst.row, src.row, dst.rows());
        });
    }

    pub(super) fn poison(&mut self, reg: Reg) {
        self.planes[1][span(reg)].fill(0);
        self.planes[2][span(reg)].fill(Marks::POISON.bits());
        self.dirty[reg.row as usize] = true;
    }

    /// Makes each lane that is poison in part poison throughout, as LLVM has it.
    pub(super) fn spread_poison(&mut self, reg: Reg) {
        if self.is_dirty(reg) {
            for lane in self.planes[2][span(reg)].chunks_exact_mut(reg.lane_bytes()) {
                if lane.iter().any(|marks| marks & Marks::POISON.bits() != 0) {
                    lane.fill(Marks::POISON.bits());
                }
            }
        }
    }

    /// Fills a register with defined lanes.
    #[inline]
    pub(super) fn set_values(&mut self, reg: Reg, mut lane: impl FnMut(usize) -> u64) {
        let mask = ones(reg.bits.min(64));
        fill_lanes(&mut self.planes[0][span(reg)], reg.lane_bytes(), |index| lane(index) & mask);
    }

    /// Gives a constant register its content.
    pub(super) fn load_literal(&mut self, reg: Reg, literal: Literal<'_>, choices: Choices) {
        let reg = if reg.bits > 64 { reg.viewed_as(64) } else { reg };
        let lanes = match literal {
            Literal::Bytes(bytes) => {
                let len = bytes.len().min(reg.bytes());
                return self.planes[0][start(reg)..][..len].copy_from_slice(&bytes[..len]);
            }
            Literal::Lanes(ConstantLanes::Repeated(Lane::Poison, _)) => return self.poison(reg),
            Literal::Lanes(ConstantLanes::Repeated(Lane::Bits(bits), _)) => {
                return self.set_values(reg, |_| bits);
            }
            Literal::Lanes(ConstantLanes::Repeated(Lane::Undef, _)) => {
                self.set_values(reg, |_| u64::MAX);
                let [values, unknown, _] = &mut self.planes;
                unknown[span(reg)].copy_from_slice(&values[span(reg)]);
                self.dirty[reg.row as usize] = true;
                return self.set_values(reg, |index| choices.undef((start(reg) + index) as u64));
            }
            Literal::Lanes(ConstantLanes::Listed(lanes)) => lanes,
        };
        let mut holes = false;
        self.set_values(reg, |index| {
            holes |= lanes[index].bits().is_none();
            lanes[index].bits().unwrap_or(0)
        });
        for (index, &lane) in lanes.iter().enumerate().take_while(|_| holes) {
            match lane {
                Lane::Bits(_) => {}
                Lane::Undef => self.set_undef(reg, index, choices),
                Lane::Poison => self.set_lane(reg, index, Cell::POISON),
            }
        }
    }

    pub(super) fn set_undef(&mut self, reg: Reg, index: usize, choices: Choices) {
        let (bits, unknown) = (choices.undef((start(reg) + index) as u64), ones(reg.bits));
        self.set_lane(reg, index, Cell { bits: bits & unknown, unknown, marks: Marks::empty() });
    }
}
