//! What all messages have in common: each lane has an address, and moves a few data near it.

use smallvec::SmallVec;

use super::{Meant, covered};
use crate::ir::{Lane, Type, Value};
use crate::lower::surface::Space;
use crate::lower::value::Regs;
use crate::lower::{LaneMap, LaneOp as L, Lowered, Lowerer, Primitive, Reg};

/// The most lanes that a message may have; the hardware's have 32.
const MAX_LANES: u32 = 128;

/// One datum of every lane.
#[derive(Clone, Copy)]
pub(super) struct Channel {
    /// How many bytes past the lane's address it lies.
    pub displacement: u32,
    /// The byte of the register at which lane 0 has it.
    pub place: u32,
}

/// How data lie in memory and in the register.
pub(super) struct Layout {
    /// The bytes in a datum: 1, 2, 4 or 8.
    pub datum: u32,
    /// The bytes from one lane to the next in the register. What a datum does not fill is padding.
    pub pitch: u32,
    /// In rising order.
    pub channels: SmallVec<Channel, 4>,
    /// What each lane's address must be a multiple of.
    pub align: u32,
    /// Whether some hardware clears the padding, so that an execution may count on that.
    pub clears_padding: bool,
}

impl Layout {
    /// The data at these indices from each address. The register holds one channel after another.
    pub fn planar(datum: u32, pitch: u32, lanes: u32, indices: impl Iterator<Item = u32>) -> Self {
        let channel = |(position, index): (u32, u32)| Channel {
            displacement: index * datum,
            place: position * lanes * pitch,
        };
        let channels = (0..).zip(indices).map(channel).collect();
        Self { datum, pitch, channels, align: 1, clears_padding: false }
    }

    pub fn aligned(self, align: u32) -> Self {
        Self { align, ..self }
    }

    /// The bytes from a lane's address to the end of its last datum.
    fn span(&self) -> u32 {
        self.channels.last().map_or(0, |last| last.displacement) + self.datum
    }

    /// The bytes of the register that this many lanes take.
    pub fn register_bytes(&self, lanes: u32) -> usize {
        self.channels.last().map_or(0, |last| last.place as usize) + (lanes * self.pitch) as usize
    }
}

/// The indices of the bits that are set among the lowest four.
pub(super) fn enabled_channels(mask: u32) -> impl Iterator<Item = u32> {
    (0..4).filter(move |bit| mask >> bit & 1 != 0)
}

/// Where the lanes of a message go.
#[derive(Clone, Copy)]
pub(super) struct Targets {
    pub space: Space,
    /// One for each lane.
    pub addresses: Reg,
    /// None if every lane is on.
    pub enabled: Option<Reg>,
}

impl<'a> Lowerer<'a, '_> {
    /// `predicate` has a lane for each address, or one for all.
    pub(super) fn targets(
        &mut self,
        space: Space,
        addresses: Reg,
        predicate: Option<Value>,
    ) -> Lowered<'a, Targets> {
        let widths: &[u32] = if space == Space::Flat { &[32, 64] } else { &[32] };
        covered(addresses.lanes <= MAX_LANES && widths.contains(&addresses.bits))?;
        let mut enabled = None;
        if let Some(predicate) = predicate {
            let predicate = self.reg(predicate)?;
            covered(predicate.bits == 1 && [1, addresses.lanes].contains(&predicate.lanes))?;
            if self.known(predicate).is_none_or(|lanes| lanes.contains(&0)) {
                enabled = Some(self.broadcast(predicate, addresses.lanes));
            }
        }
        Ok(Targets { space, addresses, enabled })
    }

    /// The predicate of a message, spelled out.
    pub(super) fn enabled_lanes(&mut self, targets: Targets) -> Reg {
        targets.enabled.unwrap_or_else(|| self.number(Reg { bits: 1, ..targets.addresses }, 1))
    }

    /// A value of type `ty` as data of this layout.
    fn data_shape(&self, ty: Type, targets: Targets, layout: &Layout) -> Lowered<'a, Reg> {
        let shape = self.shape(ty)?;
        let fits = shape.is_dense() && shape.bytes().is_multiple_of(layout.datum as usize);
        let needed = layout.register_bytes(targets.addresses.lanes);
        covered(fits && !layout.channels.is_empty() && needed <= shape.bytes())?;
        Ok(shape.viewed_as(8 * layout.datum))
    }

    /// Where each datum is in the register, or none if they fill it in order.
    fn places(&self, data: Reg, lanes: u32, layout: &Layout) -> Option<LaneMap<'a>> {
        let count = lanes * layout.channels.len() as u32;
        let place = |slot: u32| {
            (layout.channels[(slot / lanes) as usize].place + slot % lanes * layout.pitch)
                / layout.datum
        };
        (count != data.lanes).then(|| LaneMap::Listed(self.listed(count, place)))
    }

    /// The operands of the one load or store that moves every datum: address, mask and alignment.
    fn access(&mut self, targets: Targets, layout: &Layout) -> (Reg, Option<&'a Reg>, u64) {
        let Targets { space, addresses, enabled } = targets;
        let (lanes, channels) = (addresses.lanes, layout.channels.len() as u32);
        let is_block = lanes == 1 && enabled.is_none() && layout.span() == channels * layout.datum;
        let cannot_wrap = |this: &Self| {
            let end = |known: SmallVec<u64, 32>| known[0] + u64::from(layout.span());
            space == Space::Flat || this.known(addresses).is_some_and(|it| end(it) <= 1 << 32)
        };
        if is_block && cannot_wrap(self) {
            return (self.absolute(space, addresses), None, layout.align.into());
        }
        let (mut addresses, mut mask) = (addresses, self.enabled_lanes(targets));
        if channels > 1 {
            let map = LaneMap::Listed(self.listed(lanes * channels, |slot| slot % lanes));
            [addresses, mask] = [addresses, mask].map(|reg| self.read(reg, lanes * channels, map));
        }
        let displacement = |slot| layout.channels[slot as usize / lanes as usize].displacement;
        let displacements = self.table(addresses, |slot| displacement(slot).into());
        let addresses = self.address_sum(addresses, displacements);
        let align = layout.align.min(layout.datum);
        (self.absolute(space, addresses), Some(self.arena.alloc(mask)), align.into())
    }

    /// Reads a value of type `ty`. Lanes that are off keep `old`, and padding is undef.
    pub(super) fn read_message(
        &mut self,
        ty: Type,
        targets: Targets,
        layout: &Layout,
        old: Option<Value>,
    ) -> Meant<'a> {
        let (shape, lanes) = (self.data_shape(ty, targets, layout)?, targets.addresses.lanes);
        let whole = self.shape(ty)?;
        let element = if whole.bits == shape.bits { ty.element() } else { Type::int(shape.bits) };
        let (address, mask, align) = self.access(targets, layout);
        let mut data = self.fresh(lanes * layout.channels.len() as u32, shape.bits);
        self.emit(Primitive::Load { dst: data, address, mask, align, element });
        if let Some(places) = self.places(shape, lanes, layout) {
            let padding = self.padding(shape, layout.clears_padding);
            data = self.write(padding, data, places, None);
        }
        if let Some((enabled, old)) = targets.enabled.zip(old) {
            covered(self.type_of(old) == ty)?;
            let old = self.reg(old)?.viewed_as(shape.bits);
            let map = self.listed(shape.lanes, |i| i * layout.datum / layout.pitch % lanes);
            let enabled = self.read(enabled, shape.lanes, LaneMap::Listed(map));
            data = self.select(enabled, data, old);
        }
        Ok(Reg { row: data.row, ..whole }.into())
    }

    /// Undef; or in an execution, zeros if the padding may be `cleared`.
    pub(super) fn padding(&mut self, shape: Reg, cleared: bool) -> Reg {
        let lane = if cleared && !self.allows_open_results() { Lane::Bits(0) } else { Lane::Undef };
        self.repeated(shape, lane)
    }

    /// Writes `data`. What lanes that collide leave behind is open.
    pub(super) fn write_message(
        &mut self,
        data: Value,
        targets: Targets,
        layout: &Layout,
    ) -> Meant<'a> {
        let shape = self.data_shape(self.type_of(data), targets, layout)?;
        let (lanes, mut src) = (targets.addresses.lanes, self.reg(data)?.viewed_as(shape.bits));
        if let Some(places) = self.places(shape, lanes, layout) {
            src = self.read(src, lanes * layout.channels.len() as u32, places);
        }
        if let Some(collides) = self.collisions(targets, layout.span()) {
            let map = LaneMap::Listed(self.listed(src.lanes, |slot| slot % lanes));
            src = self.open_where(src, |this| this.read(collides, src.lanes, map));
        }
        let (address, mask, align) = self.access(targets, layout);
        self.emit(Primitive::Store { src, address, mask, align });
        Ok(Regs::NONE)
    }

    /// Which lanes come within `span` bytes of another that is on. None if there are certainly
    /// none, or if this reading takes lanes in rising order.
    pub(super) fn collisions(&mut self, targets: Targets, span: u32) -> Option<Reg> {
        let (lanes, span) = (targets.addresses.lanes, u64::from(span));
        let apart = |mut known: SmallVec<u64, 32>| {
            known.sort_unstable();
            known.windows(2).all(|pair| pair[1] - pair[0] >= span)
        };
        let is_moot = lanes == 1 || !self.allows_open_results();
        if is_moot || self.known(targets.addresses).is_some_and(apart) {
            return None;
        }
        // Pair `p` sets lane `p % lanes` beside the lane that is `p / lanes + 1` further round.
        let pairs = lanes * (lanes - 1);
        let own = LaneMap::Listed(self.listed(pairs, |p| p % lanes));
        let other = LaneMap::Listed(self.listed(pairs, |p| (p + p / lanes + 1) % lanes));
        let ends = [own, other].map(|map| self.read(targets.addresses, pairs, map));
        let distance = self.apply(L::Sub, &ends);
        let biased = self.apply_number(L::Add, distance, span - 1);
        let mut near = self.test_number(L::Ult, biased, 2 * span - 1);
        if let Some(enabled) = targets.enabled {
            // A select, since the address of a lane that is off may be anything.
            let is_on = self.read(enabled, pairs, other);
            near = self.select(is_on, near, is_on);
        }
        let first = self.slice(near, 0, lanes);
        Some((1..lanes - 1).fold(first, |found, round| {
            let next = self.slice(near, round * lanes, lanes);
            self.apply(L::Or, &[found, next])
        }))
    }
}
