//! Moving lanes between registers. Undefinedness travels with the bytes.

use super::cell::Marks;
use super::lane::signed;
use super::registers::{copy_rows, span, start};
use super::{Choices, Halt, Simulator};
use crate::lower::{Fault, IndirectMap, LaneMap, Reg};

/// A lane map once the run-time part is known.
#[derive(Clone, Copy)]
pub(super) enum Resolved<'m> {
    Run(usize),
    Listed(&'m [i32]),
    /// The index is out of range or poison.
    Nowhere,
}

impl Resolved<'_> {
    fn lane(self, index: usize) -> usize {
        match self {
            Self::Run(first) => first + index,
            Self::Listed(lanes) => lanes[index] as usize,
            Self::Nowhere => unreachable!("nothing is moved"),
        }
    }
}

/// Copies lanes of `size` bytes within a plane, for each pair of lane numbers `(to, from)`.
#[inline]
fn move_lanes(plane: &mut [u8], size: usize, pairs: impl Iterator<Item = (usize, usize)>) {
    #[inline]
    fn sized<const N: usize>(plane: &mut [u8], pairs: impl Iterator<Item = (usize, usize)>) {
        let (lanes, _) = plane.as_chunks_mut::<N>();
        pairs.for_each(|(to, from)| lanes[to] = lanes[from]);
    }
    match size {
        1 => sized::<1>(plane, pairs),
        2 => sized::<2>(plane, pairs),
        4 => sized::<4>(plane, pairs),
        _ => sized::<8>(plane, pairs),
    }
}

/// The number, in the whole file, of a register's first lane.
#[inline]
fn first_lane(reg: Reg) -> usize {
    start(reg) >> reg.lane_bytes().trailing_zeros()
}

impl<'a> Simulator<'a> {
    /// Calls `access` with the lanes of `vector` that a map names in this run.
    #[inline]
    pub(super) fn with_map(
        &mut self,
        map: LaneMap<'a>,
        vector: Reg,
        access: impl FnOnce(&mut Self, Resolved<'_>),
    ) -> Result<(), Halt<'a>> {
        if vector.bits > 64 {
            return Err(Halt::Fault(Fault::NotModelled, "access to a lane wider than 64 bits"));
        }
        let scratch = std::mem::take(&mut self.scratch);
        let resolved = match map {
            LaneMap::Run(first) => Ok(Resolved::Run(first as usize)),
            LaneMap::Listed(lanes) => Ok(Resolved::Listed(lanes)),
            LaneMap::Indirect(map) => {
                let lanes = &mut scratch[..map.lanes.len()];
                self.resolve(map, vector, lanes).map(|()| Resolved::Listed(lanes))
            }
            LaneMap::Indexed(&index) => {
                let index = self.operand(index, 0);
                self.steered |= index.unknown != 0;
                let undecided = index.unknown != 0 && self.choices == Choices::Every;
                let named = !index.is_poison() && !undecided && index.bits < vector.lanes.into();
                Ok(if named { Resolved::Run(index.bits as usize) } else { Resolved::Nowhere })
            }
        };
        let result = resolved.map(|resolved| access(self, resolved));
        self.scratch = scratch;
        result
    }

    fn resolve(
        &mut self,
        map: &IndirectMap<'a>,
        vector: Reg,
        lanes: &mut [i32],
    ) -> Result<(), Halt<'a>> {
        let undefined = |reason| Err(Halt::Fault(Fault::Undefined, reason));
        let (size, width) = (vector.lane_bytes() as i64, map.width as usize);
        let group = if map.offsets.lanes == 1 { lanes.len() } else { width };
        for (index, (lanes, relative)) in
            lanes.chunks_mut(group).zip(map.lanes.chunks(group)).enumerate()
        {
            let bytes = signed(
                self.steer(map.offsets, index, "a region's offset is undef or poison")?,
                map.offsets.bits,
            );
            if bytes & (size - 1) != 0 {
                return undefined("the region's offset is not a multiple of its element size");
            }
            let first = (bytes >> size.trailing_zeros()).clamp(-1 << 30, 1 << 30) as i32;
            let mut highest = 0;
            for (lane, relative) in lanes.iter_mut().zip(relative) {
                *lane = first + relative;
                highest = highest.max(*lane as u32);
            }
            if highest >= vector.lanes {
                return undefined("the region is out of range");
            }
        }
        let parent = |lane: i32| lane as u32 / map.parent_width;
        if map.parent_width != 0
            && lanes.chunks(width).any(|row| parent(row[0]) != parent(row[width - 1]))
        {
            return undefined("a row of the region crosses a boundary of its parent width");
        }
        Ok(())
    }

    #[inline]
    pub(super) fn read(&mut self, dst: Reg, src: Reg, map: Resolved<'_>) {
        let (size, dirty) = (dst.lane_bytes(), self.registers.is_dirty(src));
        match map {
            Resolved::Nowhere => self.registers.poison(dst),
            Resolved::Run(first) => self.registers.on_planes(dst, dirty, |plane| {
                let from = start(src) + first * size;
                plane.copy_within(from..from + dst.bytes(), start(dst));
            }),
            Resolved::Listed(lanes) => self.registers.on_planes(dst, dirty, |plane| {
                let from = lanes.iter().map(|&lane| first_lane(src) + lane as usize);
                move_lanes(plane, size, (first_lane(dst)..).zip(from));
            }),
        }
    }

    pub(super) fn shuffle(
        &mut self,
        dst: Reg,
        [a, b]: [Reg; 2],
        map: &[i32],
    ) -> Result<(), Halt<'a>> {
        let count = a.lanes as usize;
        let firsts = [first_lane(a), first_lane(b).wrapping_sub(count)];
        let dirty = self.registers.is_dirty(a) || self.registers.is_dirty(b);
        self.with_map(LaneMap::Run(0), dst, |this, _| {
            this.registers.on_planes(dst, dirty, |plane| {
                let from = map.iter().map(|&lane| {
                    firsts[usize::from(lane as usize >= count)].wrapping_add(lane as usize)
                });
                move_lanes(plane, dst.lane_bytes(), (first_lane(dst)..).zip(from));
            });
        })
    }

    #[inline]
    pub(super) fn write(
        &mut self,
        dst: Reg,
        old: Reg,
        new: Reg,
        map: Resolved<'_>,
        mask: Option<Reg>,
    ) {
        let (size, count) = (dst.lane_bytes(), new.lanes as usize);
        let dirty = self.registers.is_dirty(old) || self.registers.is_dirty(new);
        let pair = |index| (first_lane(dst) + map.lane(index), first_lane(new) + index);
        let keep_old = |plane: &mut [u8]| copy_rows(plane, dst.row, old.row, dst.rows());
        match (map, mask) {
            (Resolved::Nowhere, _) => self.registers.poison(dst),
            (Resolved::Run(first), None) => self.registers.on_planes(dst, dirty, |plane| {
                keep_old(plane);
                plane.copy_within(span(new), start(dst) + first * size);
            }),
            (Resolved::Listed(lanes), None) => self.registers.on_planes(dst, dirty, |plane| {
                keep_old(plane);
                let to = lanes.iter().map(|&lane| first_lane(dst) + lane as usize);
                move_lanes(plane, size, to.zip(first_lane(new)..));
            }),
            (_, Some(mask)) if !self.registers.is_dirty(mask) && count <= 64 => {
                let enabled = self.registers.predicate_bits(mask, 0, new.lanes);
                self.registers.on_planes(dst, dirty, |plane| {
                    keep_old(plane);
                    let rest = std::iter::successors(Some(enabled), |bits| {
                        Some(bits & bits.wrapping_sub(1))
                    });
                    move_lanes(
                        plane,
                        size,
                        rest.take_while(|&bits| bits != 0)
                            .map(|bits| pair(bits.trailing_zeros() as usize)),
                    );
                });
            }
            (_, Some(mask)) => {
                self.registers.copy(dst, old);
                for index in 0..count {
                    let condition = self.operand(mask, index);
                    if !condition.is_known() {
                        let lanes = [
                            condition,
                            self.operand(new, index),
                            self.operand(dst, map.lane(index)),
                        ];
                        self.registers.set_lane(dst, map.lane(index), self.choose(lanes));
                    } else if condition.bits != 0 {
                        let (to, from) = pair(index);
                        for plane in &mut self.registers.planes {
                            plane.copy_within(from * size..(from + 1) * size, to * size);
                        }
                        self.registers.dirty[dst.row as usize] |= dirty;
                    }
                }
                self.registers.reflag(dst);
            }
        }
    }

    /// `select` on a clean condition only moves lanes.
    pub(super) fn select_by_known(&mut self, dst: Reg, [condition, if_true, if_false]: [Reg; 3]) {
        let dirty = self.registers.is_dirty(if_true) || self.registers.is_dirty(if_false);
        let source = |reg: Reg, index| first_lane(reg) + if reg.lanes == 1 { 0 } else { index };
        for first in (0..dst.lanes).step_by(64) {
            let count = (dst.lanes - first).min(64);
            let taken = self.registers.predicate_bits(condition, first, count);
            self.registers.on_planes(dst, dirty, |plane| {
                let pair = |lane: u32| {
                    let (index, arm) = (
                        (first + lane) as usize,
                        if taken >> lane & 1 != 0 { if_true } else { if_false },
                    );
                    (first_lane(dst) + index, source(arm, index))
                };
                move_lanes(plane, dst.lane_bytes(), (0..count).map(pair));
            });
        }
    }

    pub(super) fn repack(&mut self, dst: Reg, src: Reg) {
        self.registers.wipe(dst);
        let (is_word, is_predicate) = (
            |reg: Reg| reg.lanes == 1 && reg.bits <= 64,
            |reg: Reg| reg.bits == 1 && reg.lanes <= 64,
        );
        if !self.registers.is_dirty(src) && is_predicate(src) && is_word(dst) {
            let packed = self.registers.predicate_bits(src, 0, src.lanes);
            return self.registers.set_values(dst, |_| packed);
        }
        if !self.registers.is_dirty(src) && is_word(src) && is_predicate(dst) {
            let packed = self.registers.lane(src, 0).bits;
            return self.registers.set_values(dst, |lane| packed >> lane);
        }
        // The byte and bit, in the whole file, of each bit of a register.
        let places = |reg: Reg| {
            let lanes =
                (0..reg.lanes as usize).map(move |lane| start(reg) + lane * reg.lane_bytes());
            lanes.flat_map(move |at| (0..reg.bits as usize).map(move |bit| (at + bit / 8, bit % 8)))
        };
        let (choices, as_undef) =
            (self.choices, self.program.genx && self.choices != Choices::Every);
        let [values, unknown, marks] = &mut self.registers.planes;
        values[span(dst)].fill(0);
        for ((to, to_bit), (from, from_bit)) in places(dst).zip(places(src)) {
            let poison = marks[from] & Marks::POISON.bits();
            let (value, open) = if poison != 0 && as_undef {
                (choices.undef(from as u64) as u8, u8::MAX)
            } else {
                marks[to] |= marks[from] & !Marks::NAN.bits();
                (values[from], unknown[from])
            };
            values[to] |= (value >> from_bit & 1) << to_bit;
            unknown[to] |= (open >> from_bit & 1) << to_bit;
        }
        self.registers.reflag(dst);
        if !self.program.genx {
            self.registers.spread_poison(dst);
        }
    }
}
