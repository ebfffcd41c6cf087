//! Merging, retyping and splitting region reads.

use super::site::{Site, uncast};
use super::storage::Storage;
use super::{Rewrite, Rule};
use crate::ir::{BinaryOp, CastOp, Inst, Intrinsic, Op, Type, Value};
use crate::passes::region::{Access, Region, Shape, Start};

/// How many users of a read are searched for other single-lane reads.
const USERS_SEARCHED: usize = 32;

impl Site<'_> {
    /// `read(read(a))`, through bitcasts and one extension.
    pub(super) fn merge_reads(&mut self) -> Rewrite {
        let source = uncast(self.function, self.operand(0)).as_inst()?;
        match self.function.op(source) {
            Op::Intrinsic(Intrinsic::RdRegion) => {}
            Op::Cast(CastOp::SExt | CastOp::ZExt) => return self.merge_through_extension(source),
            _ => return None,
        }
        let (outer, inner) = (self.read_behind(source.into())?, self.access()?);
        if self.is_swizzle(&inner.region) || self.shares_address(&outer, &inner.region) {
            return None;
        }
        let rule = match inner.region.start {
            Start::Fixed(_) if inner.parent == outer.value => Rule::MergeReads,
            Start::Fixed(_) => Rule::MergeReadsBitcast,
            _ if outer.region.shape.is_line() => Rule::MergeReadsIndirect,
            _ => Rule::MergeReadsIndirectRows,
        };
        Some((rule, self.read_through(&outer, &inner.region, self.ty())?))
    }

    /// `read(extend(read(a)))` becomes `extend(read(a))`.
    fn merge_through_extension(&mut self, extension: Inst) -> Rewrite {
        let narrow = self.function.operand(extension, 0);
        let (outer, inner) = (self.read_behind(narrow)?, self.access()?);
        let (element, ty) = (self.element_of(narrow), self.ty());
        let Start::Fixed(offset) = inner.region.start else { return None };
        let first = offset as u32 / inner.region.element_bytes;
        let region = Region::direct(self.element_bytes(element)?, first, inner.region.shape)?;
        if ty.element() != self.element_of(extension.into()) || self.shares_address(&outer, &region)
        {
            return None;
        }
        let read = self.read_through(&outer, &region, ty.with_element(element))?;
        let (op, flags) = (self.function.op(extension), self.function.flags(extension));
        Some((Rule::MergeReadsExtend, self.builder().flagged(op, flags, ty, &[read])))
    }

    /// A truncation reads the low part of each lane, which is a region too.
    pub(super) fn trunc_as_region(&mut self) -> Rewrite {
        let (wide, ty) = (self.operand(0), self.ty());
        let outer = self.read_behind(wide).filter(|_| !self.module.layout.is_big_endian())?;
        let bytes = self.element_bytes(ty)?;
        let stride = self.element_bytes(self.element_of(wide))? / bytes;
        let low_parts = Region::direct(bytes, 0, Shape::line(ty.lanes(), stride as i32))?;
        Some((Rule::TruncAsRegion, self.read_through(&outer, &low_parts, ty)?))
    }

    /// Taking the only lane of a read is reading a scalar. Any index but 0 would yield poison.
    pub(super) fn extract_as_region(&mut self) -> Rewrite {
        let read = self.access_by(self.operand(0), Intrinsic::RdRegion)?;
        let ty = self.ty();
        (read.region.shape.lanes == 1).then(|| {
            (Rule::ExtractAsRegion, read.region.read_as(&mut self.builder(), read.parent, ty))
        })
    }

    /// Reads `inner` of what `outer` reads, straight from the parent, as a value of type `ty`.
    fn read_through(&mut self, outer: &Access, inner: &Region, ty: Type) -> Option<Value> {
        let (region, element) = self.compose(outer, inner, ty.element())?;
        if is_replicating(&region) {
            // It would only be split again.
            return None;
        }
        let parent =
            self.as_lanes(outer.parent, element, outer.parent_bytes / region.element_bytes);
        let read_type =
            if element == ty.element() { ty } else { element.vector(region.shape.lanes) };
        let read = region.read_as(&mut self.builder(), parent, read_type);
        Some(self.bitcast(read, ty))
    }

    /// Composes two regions, in the inner one's `element` if possible, and else in the outer's.
    pub(super) fn compose(
        &mut self,
        outer: &Access,
        inner: &Region,
        element: Type,
    ) -> Option<(Region, Type)> {
        if let Some(region) = outer.compose(inner, inner.element_bytes, &mut self.builder()) {
            return Some((region, element));
        }
        let bytes = Some(outer.region.element_bytes).filter(|&it| it != inner.element_bytes)?;
        Some((outer.compose(inner, bytes, &mut self.builder())?, self.element_of(outer.parent)))
    }

    /// Whether this is a `<2;2,0>` read of doubles into a multiply-add, which the hardware does
    /// for free with a swizzle as long as the read stays as it is.
    fn is_swizzle(&self, region: &Region) -> bool {
        let f = &*self.function;
        let is_sum = |user| matches!(f.op(user), Op::Binary(BinaryOp::FAdd | BinaryOp::FSub));
        matches!(region.shape, Shape { vstride: 2, width: 2, stride: 0, .. })
            && region.element_bytes == 8
            && f.single_use(self.inst).is_some_and(|product| {
                f.op(product.user) == Op::Binary(BinaryOp::FMul)
                    && f.users(product.user).next().is_some_and(is_sum)
            })
    }

    /// Whether this is one of several single lanes that are taken from an indirect read. Merged,
    /// each would need an address register of its own.
    fn shares_address(&self, outer: &Access, inner: &Region) -> bool {
        let is_single_lane = |region: &Region| region.shape.lanes == 1 && region.is_direct();
        let takes_one = |&user: &Inst| {
            let read = self.access_by(user.into(), Intrinsic::RdRegion);
            read.is_some_and(|read| is_single_lane(&read.region))
        };
        !outer.region.is_direct()
            && outer.region.shape.lanes > 1
            && is_single_lane(inner)
            && self.function.users(outer.value).take(USERS_SEARCHED).filter(takes_one).count() > 1
    }

    /// `bitcast(read(a))` becomes `read(bitcast(a))`, so that the read can fuse with its user.
    pub(super) fn retype_read(&mut self) -> Rewrite {
        let call = self.function.intrinsic_call(self.operand(0), Intrinsic::RdRegion)?;
        // A cast of a global is free, which makes up for reading it twice.
        if self.function.single_use(call).is_none()
            && !Storage::is_global_load(self.function, self.function.operand(call, 0))
        {
            return None;
        }
        let (read, ty) = (self.read_behind(call.into())?, self.ty());
        let region = read.retyped(self.function, self.element_bytes(ty)?)?;
        // An indirect row of one element is legal as it is; a longer one may have to be split.
        let has_plain_rows = |region: &Region| region.shape.width == 1 || region.shape.stride == 0;
        if !region.is_direct() && has_plain_rows(&read.region) && !has_plain_rows(&region) {
            return None;
        }
        // Built where the read is: a register may hold something else by the time of the cast.
        let at_read = &mut Site { function: self.function, inst: call, ..*self };
        let lanes = read.parent_bytes / region.element_bytes;
        let parent = at_read.as_lanes(read.parent, ty.element(), lanes);
        Some((Rule::RetypeRead, region.read_as(&mut at_read.builder(), parent, ty)))
    }

    /// An indirect read that repeats elements becomes one that reads each once, and a direct one.
    pub(super) fn split_replicating_read(&mut self) -> Rewrite {
        let Access { parent, region, .. } =
            self.access().filter(|it| is_replicating(&it.region))?;
        let (shape, ty) = (region.shape, self.ty());
        let (width, stride) = if region.repeats_columns() { (1, 0) } else { (shape.width, 1) };
        let (rows, vstride, rule) = if region.repeats_rows() {
            (1, 0, Rule::SplitRows)
        } else {
            (shape.rows(), width as i32, Rule::SplitColumns)
        };
        let distinct = Region { shape: Shape { lanes: rows * width, width, ..shape }, ..region };
        let repeat = Region::direct(region.element_bytes, 0, Shape { vstride, stride, ..shape })?;
        let builder = &mut self.builder();
        let once = distinct.read(builder, parent);
        Some((rule, repeat.read_as(builder, once, ty)))
    }
}

fn is_replicating(region: &Region) -> bool {
    !region.is_direct() && (region.repeats_rows() || region.repeats_columns())
}
