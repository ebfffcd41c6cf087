//! The gathers and scatters that came before LSC.

use super::message::{Layout, Targets, enabled_channels};
use super::table::{Family, row};
use super::{Meant, NamedCall, OTHER_FORM, covered};
use crate::ir::{Metadata, Value};
use crate::lower::surface::Space;
use crate::lower::{LaneOp, Lowered, Lowerer};

pub(super) const FAMILY: Family = Family {
    title: "Gathers and scatters",
    introduction: "A lane that is off touches nothing, and keeps the old value if there is one. \
        Bytes of a lane that a\nread does not fill are undef. In a channel mask a set bit means \
        that the channel is moved, as Intel's\nback end reads it; the intrinsics' own text says \
        the reverse.",
    rows: &[
        row(
            "genx.{gather,scatter}{,4}.scaled",
            "1, 2 or 4 bytes of a surface for each lane; with `4`, up to four aligned dwords.",
            |l, c| l.scaled_message(c, 1, Some(c.argument(0)?), Some(c.argument(6)?)),
        ),
        row("genx.{gather}{,4}.masked.scaled2", "The same, with no old value.", |l, c| {
            l.scaled_message(c, 0, Some(c.argument(5)?), None)
        }),
        row("genx.{gather}{,4}.scaled2", "The same, with no predicate either.", |l, c| {
            l.scaled_message(c, 0, None, None)
        }),
        row(
            "genx.svm.{gather,scatter}",
            "1 to 8 aligned blocks of memory for each lane, sized by the element or by \
             `!SVMBlockType`.",
            |l, c| l.svm_message(c),
        ),
        row("genx.svm.{gather,scatter}4.scaled", "Up to four aligned dwords of memory.", |l, c| {
            let [base, offsets] = [l.argument(c, 3)?, l.argument(c, 4)?];
            covered(base.lanes == 1 && base.bits == offsets.bits)?;
            let addresses = l.address_sum(offsets, base);
            let targets = l.targets(Space::Flat, addresses, Some(c.argument(0)?))?;
            let layout = quads(l.setting(c, 1)?, addresses.lanes);
            l.scattered(c, targets, &layout, Some(c.argument(5)?))
        }),
    ],
};

fn quads(channel_mask: u32, lanes: u32) -> Layout {
    Layout::planar(4, 4, lanes, enabled_channels(channel_mask)).aligned(4)
}

impl<'a> Lowerer<'a, '_> {
    /// `data` is what a scatter writes, or what a gather keeps.
    fn scattered(
        &mut self,
        call: NamedCall<'a>,
        targets: Targets,
        layout: &Layout,
        data: Option<Value>,
    ) -> Meant<'a> {
        let (lanes, ty) = (targets.addresses.lanes, data.map_or(call.ty, |it| self.type_of(it)));
        // With room to spare, each channel may start a register of its own.
        let is_exact = self.shape(ty)?.bytes() == layout.register_bytes(lanes);
        covered(is_exact || layout.channels.len() == 1 || lanes >= 16)?;
        match data {
            Some(data) if call.choices[0] == "scatter" => self.write_message(data, targets, layout),
            old => self.read_message(call.ty, targets, layout, old),
        }
    }

    /// From argument `first`: the size or channel mask, a scale that is ignored, the surface, the
    /// offset of all lanes and that of each.
    fn scaled_message(
        &mut self,
        call: NamedCall<'a>,
        first: usize,
        predicate: Option<Value>,
        data: Option<Value>,
    ) -> Meant<'a> {
        let (size, space) = (self.setting(call, first)?, self.surface(call.argument(first + 2)?)?);
        let [base, offsets] = [self.argument(call, first + 3)?, self.argument(call, first + 4)?];
        covered(base.lanes == 1 && base.bits == offsets.bits)?;
        let mut addresses = self.address_sum(offsets, base);
        let mut layout = if call.choices[1] == "4" {
            quads(size, addresses.lanes)
        } else {
            covered(size <= 2)?;
            Layout::planar(1 << size, 4, addresses.lanes, 0..1)
        };
        if predicate.is_none() && space != Space::Flat && !self.allows_open_results() {
            // Its predicate is that of the write which takes the result, so the lanes that are
            // dropped there may have any offset.
            (addresses, layout.align) = (self.apply(LaneOp::Freeze, &[addresses]), 1);
        }
        let targets = self.targets(space, addresses, predicate)?;
        self.scattered(call, targets, &layout, data)
    }

    fn svm_message(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (addresses, data) = (self.argument(call, 2)?, call.argument(3)?);
        let targets = self.targets(Space::Flat, addresses, Some(call.argument(0)?))?;
        let (power, lanes) = (self.setting(call, 1)?, addresses.lanes);
        covered(power <= 3)?;
        let layout = match self.svm_block_bytes(call, data)? {
            // Bytes stay together, in a dword or more for each lane.
            1 => Layout::planar(1 << power, 4.max(1 << power), lanes, 0..1),
            // These go as two single bytes, whatever the count says.
            2 => Layout::planar(2, 4, lanes, 0..1),
            size @ (4 | 8) => Layout::planar(size, size, lanes, 0..1 << power).aligned(size),
            _ => return Err(OTHER_FORM),
        };
        self.scattered(call, targets, &layout, Some(data))
    }

    fn svm_block_bytes(&self, call: NamedCall<'a>, data: Value) -> Lowered<'a, u32> {
        let attached = self.function.annotations(call.inst).map_or(&[][..], |it| &it.metadata);
        let ty = match attached.iter().find(|(name, _)| name == "SVMBlockType") {
            None => Some(self.type_of(data)),
            Some((_, node)) => match self.tuple(node) {
                ([Metadata::Value(value)], constants) => constants.type_of(*value),
                _ => None,
            },
        };
        Ok(self.shape(ty.ok_or(OTHER_FORM)?)?.bits / 8)
    }
}
