//! Merging, dropping and retyping region writes.

use super::site::{Site, uncast, without_poison};
use super::{Rewrite, Rule};
use crate::ir::{CastOp, Intrinsic, Lane, Op, Type, Value};
use crate::passes::region::{Access, Region};

impl Site<'_> {
    /// `write(a, write(b, v, inner), outer)` writes `v` straight into `a`, if the lanes that come
    /// from `b` would leave `a` as it is.
    pub(super) fn merge_writes(&mut self) -> Rewrite {
        let inner = self.access_by(uncast(self.function, self.operand(1)), Intrinsic::WrRegion)?;
        let outer = self.access()?;
        let rule = self.why_background_is_kept(&outer, &inner)?;
        if outer.region.may_overwrite(&inner.region) {
            return None;
        }
        let (region, element) =
            self.compose(&outer, &inner.region, self.element_of(inner.value))?;
        let outer = Access { parent: without_poison(outer.parent), ..outer };
        Some((rule, self.write_as(element, &region, &outer, inner.value)))
    }

    /// The rule by which writing the old value of `inner` through `outer` may be skipped.
    fn why_background_is_kept(&self, outer: &Access, inner: &Access) -> Option<Rule> {
        if inner.parent.is_undef_or_poison() {
            return Some(Rule::MergeWritesUndef);
        }
        if inner.parent.is_constant() {
            let pattern = self.splat_pattern(inner.parent)?;
            return (self.splat_pattern(outer.parent)? == pattern)
                .then_some(Rule::MergeWritesSplat);
        }
        let read = self.read_behind(inner.parent)?;
        if !read.region.same_bytes(&outer.region, self.function)
            || !self.storage.same_bits(self.function, read.parent, outer.parent)
        {
            return None;
        }
        Some(if uncast(self.function, read.parent) != uncast(self.function, outer.parent) {
            Rule::MergeWritesReloaded
        } else if !inner.region.is_direct() {
            Rule::MergeWritesIndirect
        } else if self.element_of(inner.parent) != self.element_of(outer.parent) {
            Rule::MergeWritesBitcast
        } else {
            Rule::MergeWrites
        })
    }

    /// Eight bytes of a constant whose lanes are all alike.
    fn splat_pattern(&self, value: Value) -> Option<u64> {
        if let Value::Zero(_) = value {
            return Some(0);
        }
        let bits = self.function.constants.lanes(value)?.splat().and_then(Lane::bits)?;
        let width = self.function.type_of(value).lane_bits()?;
        Some((0..64).step_by(width as usize).fold(0, |pattern, shift| pattern | bits << shift))
    }

    /// A write whose every element the next one overwrites is skipped.
    pub(super) fn drop_dead_write(&mut self, second: &Access) -> Rewrite {
        // If the first write stays anyway, its old value would now have to be copied.
        let first = self.sole_write(second.parent)?;
        let (earlier, later) = (&first.region, &second.region);
        let is_overwritten = match later.mask {
            None => later.covers(earlier, self.function),
            Some(_) => later.mask == earlier.mask && later.same_bytes(earlier, self.function),
        };
        if !is_overwritten {
            return None;
        }
        let old = self.bitcast(first.parent, self.ty());
        Some((Rule::DeadWrite, later.write(&mut self.builder(), old, second.value)))
    }

    /// `write(a, bitcast(v))` becomes `bitcast(write(bitcast(a), v))`, so that the write can fuse
    /// with what computes `v`.
    pub(super) fn retype_write(&mut self) -> Rewrite {
        let [new] = self.operands_of(self.operand(1), Op::Cast(CastOp::BitCast))?;
        let (write, element) = (self.access()?, self.element_of(new));
        let region = write.retyped(self.function, self.element_bytes(element)?)?;
        let rule =
            if element == self.ty().element() { Rule::WriteScalar } else { Rule::RetypeWrite };
        Some((rule, self.write_as(element, &region, &write, new)))
    }

    /// Writes `new` into the parent of `write`, both seen as lanes of `element`.
    fn write_as(&mut self, element: Type, region: &Region, write: &Access, new: Value) -> Value {
        let old = self.as_lanes(write.parent, element, write.parent_bytes / region.element_bytes);
        let new = self.as_lanes(new, element, region.shape.lanes);
        let written = region.write(&mut self.builder(), old, new);
        self.bitcast(written, self.ty())
    }
}
