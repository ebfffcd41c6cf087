//! `alloca`, `load`, `store` and `getelementptr`.

use super::value::Regs;
use super::{LaneOp, Lowered, Lowerer, NotModelled, Primitive, Reg};
use crate::ir::{Align, Flags, Type, TypeKind, Value};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn size_of(&self, ty: Type) -> Lowered<'a, u64> {
        self.module
            .layout
            .alloc_size(ty)
            .map_or_else(|| self.not_modelled(format_args!("the size of {ty}")), Ok)
    }

    fn alignment(&self, stated: Option<Align>, ty: Type) -> u64 {
        let (layout, ispc) = (&self.module.layout, self.rules.ispc);
        let align = stated.map(Align::bytes).or_else(|| layout.align_of(ty)).unwrap_or(1);
        // Under this option the programmer vouches for the claim, so no pass can be blamed for it.
        if ispc.force_aligned_memory && align == ispc.target.native_alignment.into() {
            return layout.align_of(ty.element()).unwrap_or(1);
        }
        align
    }

    pub(super) fn alloca(
        &mut self,
        pointer: Type,
        allocated: Type,
        align: Option<Align>,
        operands: &[Value],
    ) -> Lowered<'a, Reg> {
        let count = self.reg(operands.first().copied().unwrap_or(Value::i32(1)))?;
        let count = self.resize(count, count.bits.min(64));
        let size = self.size_of(allocated)?;
        // Unless told, LLVM picks an alignment that suits any access to the type.
        let align = align.map_or(size.clamp(1, 1 << 12).next_power_of_two(), Align::bytes);
        let dst = self.fresh_like(self.shape(pointer)?);
        self.emit(Primitive::Allocate { dst, count, size, align });
        Ok(dst)
    }

    /// The address of a leaf, and the alignment to demand of it: the first answers for all.
    fn displaced(&mut self, address: Reg, align: u64, offset: u64) -> (Reg, u64) {
        if offset == 0 {
            (address, align)
        } else {
            (self.apply_number(LaneOp::Add, address, offset), 1)
        }
    }

    pub(super) fn load(
        &mut self,
        ty: Type,
        pointer: Value,
        align: Option<Align>,
    ) -> Lowered<'a, Regs<'a>> {
        let (base, align) = (self.reg(pointer)?, self.alignment(align, ty));
        let mut regs = smallvec::SmallVec::<Reg, 4>::new();
        for (leaf, offset) in self.leaves(ty)? {
            let (address, align) = self.displaced(base, align, offset);
            regs.push(self.load_leaf(leaf, address, align)?);
        }
        Ok(self.gather(&regs))
    }

    pub(super) fn load_leaf(&mut self, ty: Type, address: Reg, align: u64) -> Lowered<'a, Reg> {
        let shape = self.shape(ty)?;
        let (dst, element) = if shape.is_dense() {
            (self.fresh_like(shape), ty.element())
        } else {
            (self.fresh((shape.lanes * shape.bits).div_ceil(8), 8), Type::I8)
        };
        self.emit(Primitive::Load { dst, address, mask: None, align, element });
        Ok(if shape.is_dense() { dst } else { self.repack(dst, shape.lanes, shape.bits) })
    }

    pub(super) fn store(
        &mut self,
        value: Value,
        pointer: Value,
        align: Option<Align>,
    ) -> Lowered<'a, Regs<'a>> {
        let ty = self.type_of(value);
        let (regs, base, align) =
            (self.regs(value)?, self.reg(pointer)?, self.alignment(align, ty));
        for (&reg, (_, offset)) in regs.iter().zip(self.leaves(ty)?) {
            let (address, align) = self.displaced(base, align, offset);
            self.store_leaf(reg, address, align);
        }
        Ok(Regs::NONE)
    }

    pub(super) fn store_leaf(&mut self, value: Reg, address: Reg, align: u64) {
        let src = self.as_in_memory(value);
        self.emit(Primitive::Store { src, address, mask: None, align });
    }

    /// A value as memory holds it: lanes of odd widths are packed.
    pub(super) fn as_in_memory(&mut self, value: Reg) -> Reg {
        if value.is_dense() {
            value
        } else {
            self.repack(value, (value.lanes * value.bits).div_ceil(8), 8)
        }
    }

    /// The address of each of `like`'s lanes, when they lie side by side from `base`.
    pub(super) fn consecutive(&mut self, base: Reg, like: Reg) -> Reg {
        let offsets =
            self.table(Reg { lanes: like.lanes, ..base }, |i| i * like.lane_bytes() as u64);
        let base = self.broadcast(base, like.lanes);
        self.apply(LaneOp::Add, &[base, offsets])
    }

    /// Loads each enabled lane from its own address. The others are undef.
    pub(super) fn load_lanes(
        &mut self,
        ty: Type,
        address: Reg,
        mask: Reg,
        align: u64,
    ) -> Lowered<'a, Reg> {
        let dst = self.fresh_like(self.shape(ty)?);
        let mask = Some(self.lane_mask(dst, address, mask)?);
        self.emit(Primitive::Load { dst, address, mask, align, element: ty.element() });
        Ok(dst)
    }

    /// Stores each enabled lane at its own address.
    pub(super) fn store_lanes(
        &mut self,
        src: Reg,
        address: Reg,
        mask: Reg,
        align: u64,
    ) -> Lowered<'a, Regs<'a>> {
        let mask = Some(self.lane_mask(src, address, mask)?);
        self.emit(Primitive::Store { src, address, mask, align });
        Ok(Regs::NONE)
    }

    fn lane_mask(&self, data: Reg, address: Reg, mask: Reg) -> Lowered<'a, &'a Reg> {
        let fits = data.is_dense() && address.bits <= 64 && mask.bits == 1;
        if fits && address.lanes == data.lanes && mask.lanes == data.lanes {
            Ok(self.arena.alloc(mask))
        } else {
            Err(NotModelled("a masked access of this shape"))
        }
    }

    pub(super) fn element_pointer(
        &mut self,
        source: Type,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Lowered<'a, Reg> {
        let layout = &self.module.layout;
        let base = self.reg(operands[0])?;
        let mut address = self.broadcast(base, ty.lanes());
        let mut indexed = None::<Type>;
        for &index in &operands[1..] {
            let constant = self.constants.as_splat_int(index);
            let element = match indexed.map(Type::kind) {
                None => source,
                Some(TypeKind::Array { element, .. } | TypeKind::Vector { element, .. }) => element,
                Some(_) => {
                    let (structure, field) =
                        indexed.zip(constant).expect("a verified struct index");
                    indexed = structure.member(field as u64);
                    let offset = layout.member_offset(structure, field as u64);
                    let offset = offset.ok_or(NotModelled("a struct without a size"))?;
                    if offset != 0 {
                        let offset = self.number(address, offset);
                        address = self.advance(address, offset, flags);
                    }
                    continue;
                }
            };
            indexed = Some(element);
            if constant != Some(0) {
                let index_bits = layout.index_bits(ty.address_space().unwrap_or(0));
                let offset = self.scaled_index(index, self.size_of(element)?, index_bits, flags)?;
                let offset = self.resize_signed(offset, address.bits);
                let offset = self.broadcast(offset, address.lanes);
                address = self.advance(address, offset, flags);
            }
        }
        Ok(address)
    }

    fn scaled_index(
        &mut self,
        index: Value,
        size: u64,
        bits: u32,
        flags: Flags,
    ) -> Lowered<'a, Reg> {
        let mut no_wrap = flags & Flags::NUW;
        no_wrap.set(Flags::NSW, flags.intersects(Flags::INBOUNDS | Flags::NUSW));
        let index = match self.reg(index)? {
            index if index.bits > bits => self.lanewise(LaneOp::Resize, no_wrap, bits, &[index]),
            index => self.resize_signed(index, bits),
        };
        if size == 1 {
            return Ok(index);
        }
        let size = self.number(index, size);
        Ok(self.lanewise(LaneOp::Mul, no_wrap, bits, &[index, size]))
    }

    fn advance(&mut self, base: Reg, offset: Reg, flags: Flags) -> Reg {
        let moved = self.lanewise(
            LaneOp::Add,
            flags & (Flags::NUW | Flags::NUSW),
            base.bits,
            &[base, offset],
        );
        if !flags.contains(Flags::INBOUNDS) {
            return moved;
        }
        let dst = self.fresh_like(moved);
        self.emit(Primitive::InBounds { dst, base, moved });
        dst
    }
}
