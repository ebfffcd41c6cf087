//! Region accesses that need not be made, or that can be made at compile time.

use smallvec::SmallVec;

use super::site::{Site, without_poison};
use super::{Rewrite, Rule};
use crate::ir::{Lane, Value};
use crate::passes::region::{Access, Region, Shape, Start};

/// A splat written into undef fills the whole vector if that is at most two registers.
const SPLAT_FILL_BYTES: u32 = 64;

impl Site<'_> {
    pub(super) fn simplify_read(&mut self) -> Rewrite {
        let read = self.access()?;
        let ty = self.ty();
        if read.parent.is_constant()
            && let Some(folded) = self.fold_read(&read)
        {
            return Some(folded);
        }
        if read.is_whole() {
            return Some((Rule::WholeRead, self.bitcast(read.parent, ty)));
        }
        if let Some(region) = self.direct_form(&read.region) {
            return Some((
                Rule::DirectOffsets,
                region.read_as(&mut self.builder(), read.parent, ty),
            ));
        }
        // While the write has other uses, its new value is better left to die in it.
        let write = self.sole_write(read.parent)?;
        let reads_back = write.region.mask.is_none()
            && read.region.same_bytes(&write.region, self.function)
            && !write.region.may_overlap();
        reads_back.then(|| (Rule::ReadOfWrite, self.bitcast(write.value, ty)))
    }

    pub(super) fn simplify_write(&mut self) -> Rewrite {
        let write = self.access()?;
        let (old, new, ty) = (write.parent, write.value, self.ty());
        let is_masked_off = |mask| self.function.constants.is_zero(mask);
        if new.is_undef_or_poison() || write.region.mask.is_some_and(is_masked_off) {
            return Some((Rule::EmptyWrite, without_poison(old)));
        }
        if old.is_constant()
            && new.is_constant()
            && let Some(folded) = self.fold_write(&write)
        {
            return Some((Rule::FoldWrite, folded));
        }
        if write.is_whole() {
            return Some((Rule::WholeWrite, self.bitcast(new, ty)));
        }
        if let Some(region) = self.direct_form(&write.region) {
            return Some((Rule::DirectOffsets, region.write(&mut self.builder(), old, new)));
        }
        self.write_back(&write).or_else(|| self.drop_dead_write(&write))
    }

    /// Whatever the mask and the overlap, each element gets the value that it had.
    fn write_back(&mut self, write: &Access) -> Rewrite {
        let (old, new, ty) = (write.parent, write.value, self.ty());
        let read = self.read_behind(new)?;
        if read.parent_bytes != write.parent_bytes
            || !read.region.same_bytes(&write.region, self.function)
        {
            None
        } else if old.is_undef_or_poison() {
            Some((Rule::WriteBack, self.bitcast(read.parent, ty)))
        } else {
            self.storage
                .same_bits(self.function, read.parent, old)
                .then_some((Rule::WriteBack, old))
        }
    }

    /// The direct region that constant per-row offsets spell, unless it would run backwards.
    fn direct_form(&self, region: &Region) -> Option<Region> {
        let Start::PerRow(_) = region.start else { return None };
        let elements = region.elements(&self.function.constants)?;
        let shape = Shape::fit(&elements).filter(|shape| shape.stride.min(shape.vstride) >= 0)?;
        let direct = Region::direct(region.element_bytes, elements[0] as u32, shape)?;
        Some(Region { mask: region.mask, ..direct })
    }

    fn fold_read(&mut self, read: &Access) -> Rewrite {
        let (parent, ty) = (read.parent, self.ty());
        if self.is_splat(parent) {
            let lanes = std::iter::repeat_n((parent, 0), ty.lanes() as usize);
            return Some((Rule::ReadOfSplat, self.gather_constant(ty, lanes)?));
        }
        let elements = read.region.elements(&self.function.constants)?;
        let lanes = elements.iter().map(|&element| (parent, element as usize));
        Some((Rule::FoldRead, self.gather_constant(ty, lanes)?))
    }

    fn fold_write(&mut self, write: &Access) -> Option<Value> {
        let (Access { parent: old, value: new, region, .. }, ty) = (*write, self.ty());
        let size = ty.lanes() as usize;
        let is_prefix = region == Region::whole(region.element_bytes, region.shape.lanes);
        let is_small = write.parent_bytes <= SPLAT_FILL_BYTES;
        if old.is_undef_or_poison() && is_prefix && is_small && self.is_splat(new) {
            return self.gather_constant(ty, std::iter::repeat_n((new, 0), size));
        }
        let constants = &self.function.constants;
        let mask = constants.lanes(region.mask.unwrap_or(Value::TRUE))?;
        let mut lanes: SmallVec<_, 32> = (0..size).map(|lane| (old, lane)).collect();
        for (lane, element) in region.elements(constants)?.into_iter().enumerate() {
            // A scalar mask stands for every lane, and an undef lane may be taken as set.
            if mask.get(lane % mask.count()) != Lane::Bits(0) {
                lanes[element as usize] = (new, lane);
            }
        }
        self.gather_constant(ty, lanes.iter().copied())
    }
}
