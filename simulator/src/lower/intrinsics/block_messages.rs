//! Messages that move consecutive bytes.

use super::message::{Layout, Targets};
use super::table::{Family, row};
use super::{Meant, NamedCall, covered};
use crate::ir::Type;
use crate::lower::surface::Space;
use crate::lower::{Fault, LaneOp, Lowered, Lowerer};

const OWORD: u32 = 16;
const DWORD: u32 = 4;

pub(super) const FAMILY: Family = Family {
    title: "Block messages",
    introduction: "These move a whole value, and take no predicate.",
    rows: &[
        row("genx.oword.ld", "Reads a surface at 16 times the offset.", |l, c| {
            let targets = l.oword_target(c, 1)?;
            l.read_block(c.ty, targets, 1)
        }),
        row("genx.oword.ld.unaligned", "Reads a surface at a multiple of 4.", |l, c| {
            l.read_at_dword(c)
        }),
        row("genx.oword.st", "Writes a surface at 16 times the offset.", |l, c| {
            let (targets, data) = (l.oword_target(c, 0)?, c.argument(2)?);
            l.write_message(data, targets, &l.block_layout(l.type_of(data), 1)?)
        }),
        row("genx.svm.block.ld", "Reads memory at a multiple of 16.", |l, c| {
            let targets = l.flat_target(c)?;
            l.read_block(c.ty, targets, OWORD)
        }),
        row("genx.svm.block.ld.unaligned", "Reads memory at a multiple of 4.", |l, c| {
            let targets = l.flat_target(c)?;
            l.read_block(c.ty, targets, DWORD)
        }),
        row("genx.svm.block.st", "Writes memory at a multiple of 16.", |l, c| {
            let (targets, data) = (l.flat_target(c)?, c.argument(1)?);
            l.write_message(data, targets, &l.block_layout(l.type_of(data), OWORD)?)
        }),
    ],
};

impl<'a> Lowerer<'a, '_> {
    fn block_layout(&self, ty: Type, align: u32) -> Lowered<'a, Layout> {
        let shape = self.shape(ty)?;
        let datum = shape.lane_bytes() as u32;
        covered(datum <= 8)?;
        Ok(Layout::planar(datum, datum, 1, 0..shape.lanes).aligned(align))
    }

    fn read_block(&mut self, ty: Type, targets: Targets, align: u32) -> Meant<'a> {
        self.read_message(ty, targets, &self.block_layout(ty, align)?, None)
    }

    fn flat_target(&mut self, call: NamedCall<'a>) -> Lowered<'a, Targets> {
        let address = self.argument(call, 0)?;
        covered(address.lanes == 1)?;
        self.targets(Space::Flat, address, None)
    }

    /// From the surface at argument `first`, and the offset after it.
    fn surface_target(&mut self, call: NamedCall<'a>, first: usize) -> Lowered<'a, Targets> {
        let (space, offset) =
            (self.surface(call.argument(first)?)?, self.argument(call, first + 1)?);
        covered(offset.lanes == 1)?;
        self.targets(space, offset, None)
    }

    fn oword_target(&mut self, call: NamedCall<'a>, first: usize) -> Lowered<'a, Targets> {
        let targets = self.surface_target(call, first)?;
        Ok(Targets { addresses: self.address_product(targets.addresses, OWORD), ..targets })
    }

    fn read_at_dword(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let targets = self.surface_target(call, 1)?;
        let excess = self.apply_number(LaneOp::And, targets.addresses, (DWORD - 1).into());
        let aligned = self.test_number(LaneOp::Eq, excess, 0);
        self.require(aligned, Fault::Undefined, "the offset is not a multiple of 4");
        self.read_block(call.ty, targets, 1)
    }
}
