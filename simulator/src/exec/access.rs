//! The primitives that touch memory.

use std::ops::Range;

use super::cell::{self, Cell};
use super::lane::ones;
use super::memory::Object;
use super::registers::{span, start};
use super::world::{Demand, PAGE_BYTES, Supplier, World, pieces};
use super::{Choices, Halt, Simulator};
use crate::ir::Type;
use crate::lower::{Background, Fault, Reg};

/// The input of a run.
pub(super) struct Outside<'w> {
    pub world: &'w mut World,
    pub supplier: &'w mut dyn Supplier,
}

const BAD_ADDRESS: &str = "an address is undef or poison";
const BAD_MASK: &str = "the mask of a memory access is undef or poison";
const TOO_MUCH: Halt = Halt::Fault(Fault::NotModelled, "touching more than 64 MiB of memory");

fn byte_mask(bytes: &Range<usize>) -> u64 {
    ones(bytes.len() as u32) << bytes.start
}

/// Copies between slices of one length, which is often that of a lane.
#[inline]
fn copy_bytes(to: &mut [u8], from: &[u8]) {
    match from.len() {
        size @ (1 | 2 | 4 | 8) => cell::put(to, 0, size, cell::get(from, 0, size)),
        _ => to.copy_from_slice(from),
    }
}

impl<'a> Simulator<'a> {
    /// The object in which `len` bytes at `address` may be accessed.
    #[inline]
    fn bounded(
        &self,
        world: &mut World,
        address: u64,
        len: u64,
        align: u64,
        store: bool,
    ) -> Result<Object, Halt<'a>> {
        let reason = match self.memory.object(self.program, world, address) {
            None => "the pointer points to no object",
            Some(object)
                if address < object.extent.start
                    || address.saturating_add(len) > object.extent.end =>
            {
                "the access is out of bounds"
            }
            Some(_) if address & (align - 1) != 0 => "the access is misaligned",
            Some(object) if store && !object.writable => "a constant is stored to",
            Some(object) => {
                world.need(address..address + len);
                return Ok(object);
            }
        };
        Err(Halt::Fault(Fault::Undefined, reason))
    }

    /// Makes the bytes of a page at `within` present, from the world and else from the supplier.
    /// The access that they are part of starts at `first`.
    fn fetch(
        &mut self,
        outside: &mut Outside<'_>,
        object: &Object,
        at: u64,
        within: &Range<usize>,
        first: u64,
        demand: Demand,
    ) {
        let (number, size) = (at / PAGE_BYTES as u64, u64::from(demand.bits / 8));
        let decided = |world: &World| world.seeds.get(&number).map_or(0, |seed| seed.decided);
        let page = self.memory.touch(object, at, self.choices).expect("a touched page");
        let wanted = byte_mask(within) & !page.present;
        let mut open = wanted & !decided(outside.world);
        while open != 0 {
            let byte = page.address + u64::from(open.trailing_zeros());
            let lane = byte - ((byte - first) & (size - 1));
            let bits = outside.supplier.supply(outside.world, Demand { address: lane, ..demand });
            outside.world.seed(lane, &bits.to_le_bytes()[..size as usize]);
            open &= u64::MAX.checked_shl((lane + size - page.address) as u32).unwrap_or(0);
        }
        let seed = &outside.world.seeds[&number];
        for offset in within.clone().filter(|offset| wanted >> offset & 1 != 0) {
            page.planes[0][offset] = seed.bytes[offset];
        }
        page.present |= wanted;
    }

    /// Reads memory into these bytes of the register file, on every plane.
    fn read_bytes(
        &mut self,
        outside: &mut Outside<'_>,
        to: Range<usize>,
        address: u64,
        align: u64,
        demand: Demand,
    ) -> Result<(), Halt<'a>> {
        let object = self.bounded(outside.world, address, to.len() as u64, align, false)?;
        for (at, within, before) in pieces(address, to.len()) {
            let mut page = self.memory.touch(&object, at, self.choices).ok_or(TOO_MUCH)?;
            if byte_mask(&within) & !page.present != 0 {
                self.fetch(outside, &object, at, &within, address, demand);
                page = self.memory.touch(&object, at, self.choices).ok_or(TOO_MUCH)?;
            }
            for (registers, memory) in self.registers.planes.iter_mut().zip(&page.planes) {
                copy_bytes(
                    &mut registers[to.start + before..][..within.len()],
                    &memory[within.clone()],
                );
            }
        }
        Ok(())
    }

    fn write_bytes(
        &mut self,
        object: &Object,
        from: Range<usize>,
        address: u64,
        observed: bool,
    ) -> Result<(), Halt<'a>> {
        for (at, within, before) in pieces(address, from.len()) {
            let page = self.memory.touch(object, at, self.choices).ok_or(TOO_MUCH)?;
            for (registers, memory) in self.registers.planes.iter().zip(&mut page.planes) {
                copy_bytes(
                    &mut memory[within.clone()],
                    &registers[from.start + before..][..within.len()],
                );
            }
            page.present |= byte_mask(&within);
            page.written |= if observed { byte_mask(&within) } else { 0 };
        }
        Ok(())
    }

    /// Calls `access` with each stretch of a register's bytes that is enabled, and its address.
    fn each_access(
        &mut self,
        data: Reg,
        address: Reg,
        mask: Option<&Reg>,
        mut access: impl FnMut(&mut Self, Range<usize>, Option<u64>) -> Result<(), Halt<'a>>,
    ) -> Result<(), Halt<'a>> {
        let Some(&mask) = mask else {
            let address = self.steer(address, 0, BAD_ADDRESS)?;
            return access(self, span(data), Some(address));
        };
        for lane in 0..data.lanes as usize {
            let enabled = self.steer(mask, lane, BAD_MASK)? != 0;
            let address =
                if enabled { Some(self.steer(address, lane, BAD_ADDRESS)?) } else { None };
            let at = start(data) + lane * data.lane_bytes();
            access(self, at..at + data.lane_bytes(), address)?;
        }
        Ok(())
    }

    pub(super) fn load(
        &mut self,
        outside: &mut Outside<'_>,
        dst: Reg,
        address: Reg,
        mask: Option<&Reg>,
        align: u64,
        element: Type,
    ) -> Result<(), Halt<'a>> {
        let demand =
            Demand { position: self.position, address: 0, element, bits: dst.bits.min(64) };
        // Raised first, so that a run that stops half way leaves the flag true to the planes.
        self.registers.dirty[dst.row as usize] = true;
        self.each_access(dst, address, mask, |this, bytes, address| {
            if let Some(address) = address {
                return this.read_bytes(outside, bytes, address, align, demand);
            }
            let [values, unknown, marks] = &mut this.registers.planes;
            for at in bytes {
                (values[at], unknown[at], marks[at]) =
                    (this.choices.undef(at as u64) as u8, u8::MAX, 0);
            }
            Ok(())
        })?;
        self.registers.reflag(dst);
        if !self.program.genx {
            self.registers.spread_poison(dst);
        }
        Ok(())
    }

    pub(super) fn store(
        &mut self,
        world: &mut World,
        src: Reg,
        address: Reg,
        mask: Option<&Reg>,
        align: u64,
    ) -> Result<(), Halt<'a>> {
        self.each_access(src, address, mask, |this, bytes, address| {
            let Some(address) = address else { return Ok(()) };
            let object = this.bounded(world, address, bytes.len() as u64, align, true)?;
            this.write_bytes(&object, bytes, address, true)
        })
    }

    pub(super) fn initialize(
        &mut self,
        world: &World,
        address: u64,
        src: Reg,
    ) -> Result<(), Halt<'a>> {
        match self.memory.object(self.program, world, address) {
            Some(object) if object.background != Background::Input => {
                self.write_bytes(&object, span(src), address, false)
            }
            _ => Ok(()),
        }
    }

    /// `memmove` from an address or, if `fill`, `memset` with a byte: a row at a time, through
    /// the spare register.
    pub(super) fn transfer(
        &mut self,
        outside: &mut Outside<'_>,
        to: Reg,
        source: Reg,
        len: Reg,
        fill: bool,
    ) -> Result<(), Halt<'a>> {
        let len = self.steer(len, 0, "a length is undef or poison")?;
        if len == 0 {
            return Ok(());
        }
        let to = self.steer(to, 0, BAD_ADDRESS)?;
        let object = self.bounded(outside.world, to, len, 1, true)?;
        let from = if fill { None } else { Some(self.steer(source, 0, BAD_ADDRESS)?) };
        let spare = Reg { row: self.program.rows + 1, lanes: PAGE_BYTES as u32, bits: 8 };
        if let Some(from) = from {
            self.bounded(outside.world, from, len, 1, false)?;
        } else {
            for plane in &mut self.registers.planes {
                let byte = plane[start(source)];
                plane[span(spare)].fill(byte);
            }
        }
        let rows = len.div_ceil(PAGE_BYTES as u64);
        self.fuel = self.fuel.checked_sub(rows).ok_or(Halt::OutOfSteps)?;
        let demand = Demand { position: self.position, address: 0, element: Type::I8, bits: 8 };
        for row in 0..rows {
            let backward = from.is_some_and(|from| from < to);
            let offset = if backward { rows - 1 - row } else { row } * PAGE_BYTES as u64;
            let bytes = start(spare)..start(spare) + (len - offset).min(PAGE_BYTES as u64) as usize;
            if let Some(from) = from {
                self.read_bytes(outside, bytes.clone(), from + offset, 1, demand)?;
            }
            self.write_bytes(&object, bytes, to + offset, true)?;
        }
        Ok(())
    }

    pub(super) fn dereferenceable(
        &mut self,
        world: &mut World,
        address: Reg,
        len: u64,
    ) -> Result<(), Halt<'a>> {
        let address = self.steer(address, 0, BAD_ADDRESS)?;
        self.bounded(world, address, len, 1, false).map(drop)
    }

    pub(super) fn allocate(
        &mut self,
        dst: Reg,
        count: Reg,
        size: u64,
        align: u64,
    ) -> Result<(), Halt<'a>> {
        let size = size.saturating_mul(self.steer(
            count,
            0,
            "the size of an alloca is undef or poison",
        )?);
        let address = self.memory.allocate(size, align, dst.bits, self.placement);
        let address = address.ok_or(Halt::Fault(Fault::NotModelled, "so large a stack"))?;
        self.registers.set_lane(dst, 0, Cell::known(address));
        Ok(())
    }

    pub(super) fn in_bounds(&mut self, world: &mut World, dst: Reg, base: Reg, moved: Reg) {
        self.registers.wipe(dst);
        for lane in 0..dst.lanes as usize {
            let (from, to) = (self.operand(base, lane), self.operand(moved, lane));
            let range = from.bits.min(to.bits)..from.bits.max(to.bits);
            let object = self.memory.object(self.program, world, from.bits);
            let inside = object.is_some_and(|object| {
                object.extent.start <= range.start && range.end <= object.extent.end
            });
            let decided = !to.is_poison() && (to.unknown == 0 || self.choices != Choices::Every);
            let result = if decided && (inside || range.is_empty()) { to } else { Cell::POISON };
            if decided && inside && !range.is_empty() {
                world.need(range);
            }
            self.registers.set_lane(dst, lane, result);
        }
    }
}
