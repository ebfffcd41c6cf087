//! Untyped messages to the load/store cache, in the front end's form and in the back end's.

use super::message::{Layout, Targets, enabled_channels};
use super::table::{Family, row};
use super::{Meant, NamedCall, OTHER_FORM, covered};
use crate::ir::Value;
use crate::lower::surface::Space;
use crate::lower::value::Regs;
use crate::lower::{Lowered, Lowerer, Reg};

pub(super) const FAMILY: Family = Family {
    title: "LSC messages",
    introduction: "A lane's address is `base + scale * index + offset`: in memory (`ugm`, \
        `stateless`), in a surface (`bti`)\nor in shared local memory (`slm`). Cache controls mean \
        nothing to one thread, and no alignment is\ndemanded. The rest of a dword that holds 8 or \
        16 bits is open, since only some hardware clears it.",
    rows: &[
        row(
            "vc.internal.lsc.{load,store}{,.quad}.{ugm,bti,slm}",
            "1 to 64 consecutive data for each lane; with `quad`, those of four that a mask names.",
            |l, c| {
                let targets = l.internal_targets(c, c.choices[2], 1, 5)?;
                let layout = l.lsc_layout(c, targets, 2, 3)?;
                l.lsc_transfer(c, targets, &layout, Some(c.argument(9)?))
            },
        ),
        row(
            "genx.lsc.{load,load.merge,store}{,.quad}.{stateless,bti,slm}",
            "The same. Only `merge` has an old value.",
            |l, c| l.front_end_transfer(c),
        ),
        row("vc.internal.lsc.prefetch{,.quad}.{ugm,bti,bss,surf}", "Nothing.", |_, _| {
            Ok(Regs::NONE)
        }),
        row("vc.internal.lsc.prefetch.quad.tgm{,.bss,.surf}", "Nothing.", |_, _| Ok(Regs::NONE)),
        row("genx.lsc.prefetch.{stateless,bti,slm,bindless}", "Nothing.", |_, _| Ok(Regs::NONE)),
    ],
};

/// The bytes of a datum in memory and in the register, by the code for its size.
pub(super) fn datum_and_pitch(code: u32) -> Lowered<'static, (u32, u32)> {
    let sizes = [(1, 1), (2, 2), (4, 4), (8, 8), (1, 4), (2, 4)];
    sizes.get((code as usize).wrapping_sub(1)).copied().ok_or(OTHER_FORM)
}

impl<'a> Lowerer<'a, '_> {
    fn lsc_space(&mut self, kind: &str, surface: Value) -> Lowered<'a, Space> {
        match kind {
            "bti" => self.surface(surface),
            "slm" => self.shared_local_memory(),
            _ => Ok(Space::Flat),
        }
    }

    /// `scale * indices + offset`, where the scale is argument `first` and the offset the next.
    fn lsc_addresses(
        &mut self,
        call: NamedCall<'a>,
        indices: Reg,
        first: usize,
    ) -> Lowered<'a, Reg> {
        let scaled = self.address_product(indices, self.setting(call, first)?);
        let offset = self.scalar(indices.bits, self.immediate(call.argument(first + 1)?)? as u64);
        Ok(self.address_sum(scaled, offset))
    }

    /// Of `vc.internal.lsc`: from argument `first`, the base, the indices, a scale and an offset.
    pub(super) fn internal_targets(
        &mut self,
        call: NamedCall<'a>,
        kind: &str,
        size_at: usize,
        first: usize,
    ) -> Lowered<'a, Targets> {
        let space = self.lsc_space(kind, call.argument(first)?)?;
        let (base, indices) = (self.argument(call, first)?, self.argument(call, first + 1)?);
        covered(base.lanes == 1)?;
        let indices = match self.setting(call, size_at)? {
            _ if space != Space::Flat => self.resize(indices, 32),
            2 => self.resize(indices, 32),
            3 | 4 => self.resize(indices, 64),
            5 => self.resize_signed(indices, 64),
            _ => return Err(OTHER_FORM),
        };
        let mut addresses = self.lsc_addresses(call, indices, first + 2)?;
        if kind != "bti" && self.known(base).is_none_or(|base| base[0] != 0) {
            covered(base.bits == addresses.bits)?;
            addresses = self.address_sum(addresses, base);
        }
        self.targets(space, addresses, Some(call.argument(0)?))
    }

    /// Of `genx.lsc`, whose arguments differ only in where the surface is.
    pub(super) fn front_end_targets(
        &mut self,
        call: NamedCall<'a>,
        kind: &str,
        surface_at: usize,
    ) -> Lowered<'a, Targets> {
        let space = self.lsc_space(kind, call.argument(surface_at)?)?;
        let indices = self.argument(call, 10)?;
        let bits = if space == Space::Flat { indices.bits.max(32) } else { 32 };
        covered(bits <= 64)?;
        let indices = self.resize(indices, bits);
        let addresses = self.lsc_addresses(call, indices, 4)?;
        self.targets(space, addresses, Some(call.argument(0)?))
    }

    /// From the codes for the size of a datum, and for their count or channel mask.
    fn lsc_layout(
        &self,
        call: NamedCall<'a>,
        targets: Targets,
        size_at: usize,
        count_at: usize,
    ) -> Lowered<'a, Layout> {
        let (datum, pitch) = datum_and_pitch(self.setting(call, size_at)?)?;
        let (code, lanes) = (self.setting(call, count_at)?, targets.addresses.lanes);
        let layout = if call.choices[1] == ".quad" {
            Layout::planar(datum, pitch, lanes, enabled_channels(code))
        } else {
            let count = [0, 1, 2, 3, 4, 8, 16, 32, 64].get(code as usize).ok_or(OTHER_FORM)?;
            Layout::planar(datum, pitch, lanes, 0..*count)
        };
        Ok(Layout { clears_padding: true, ..layout })
    }

    fn front_end_transfer(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        const TRANSPOSED: u32 = 2;
        let [verb, quad, kind] = call.choices;
        let (surface_at, data) = match verb {
            "load" => (11, None),
            "load.merge" => (11, Some(call.argument(12)?)),
            _ => (12, Some(call.argument(11)?)),
        };
        let targets = self.front_end_targets(call, kind, surface_at)?;
        covered(targets.addresses.lanes == 1 || self.setting(call, 8)? != TRANSPOSED)?;
        let layout = self.lsc_layout(call, targets, 6, if quad.is_empty() { 7 } else { 9 })?;
        self.lsc_transfer(call, targets, &layout, data)
    }

    /// `data` is what a store writes, or what a load keeps.
    fn lsc_transfer(
        &mut self,
        call: NamedCall<'a>,
        targets: Targets,
        layout: &Layout,
        data: Option<Value>,
    ) -> Meant<'a> {
        let ty = data.map_or(call.ty, |data| self.type_of(data));
        covered(self.shape(ty)?.bytes() == layout.register_bytes(targets.addresses.lanes))?;
        match data {
            Some(data) if call.choices[0] == "store" => self.write_message(data, targets, layout),
            old => self.read_message(call.ty, targets, layout, old),
        }
    }
}
