//! LLVM's intrinsics that touch memory.

use super::table::{Family, plain};
use super::{MISTYPED, Meant, NamedCall, covered};
use crate::ir::{CastOp, Lane, Op, Value};
use crate::lower::value::Regs;
use crate::lower::{LaneOp, Lowered, Lowerer, Primitive, Reg};

pub(super) const FAMILY: Family = Family {
    title: "LLVM memory",
    introduction: "As LLVM's language reference defines them. So are the instructions `atomicrmw`, \
        `cmpxchg`, `fence`,\nand atomic `load` and `store`, as one thread sees them.",
    rows: &[
        plain("{memcpy,memcpy.inline,memmove}", |l, c| l.byte_transfer(c, false)),
        plain("{memset,memset.inline}", |l, c| l.byte_transfer(c, true)),
        plain("masked.{load,gather,expandload}", |l, c| l.masked_access(c, false)),
        plain("masked.{store,scatter,compressstore}", |l, c| l.masked_access(c, true)),
        plain("lifetime.{start,end}", |l, c| l.forget_content(c)),
        plain("ptrmask", |l, c| l.masked_pointer(c)),
        // Stack objects last until their function returns, so there is nothing to save.
        plain("stacksave", |l, c| Ok(l.number(l.shape(c.ty)?, 0).into())),
        plain("stackrestore", |_, _| Ok(Regs::NONE)),
    ],
};

impl<'a> Lowerer<'a, '_> {
    fn byte_transfer(&mut self, call: NamedCall<'a>, fill: bool) -> Meant<'a> {
        let regs @ [to, from, len] = self.operands(call.arguments)?;
        regs.iter().all(|reg| reg.lanes == 1 && reg.bits <= 64).then_some(()).ok_or(MISTYPED)?;
        self.emit(if fill {
            Primitive::FillBytes { to, byte: from, len }
        } else {
            Primitive::CopyBytes { to, from, len }
        });
        Ok(Regs::NONE)
    }

    fn masked_pointer(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let args @ [pointer, mask] = self.operands(call.arguments)?;
        covered((pointer.lanes, pointer.bits) == (mask.lanes, mask.bits))?;
        Ok(self.apply(LaneOp::And, &args).into())
    }

    /// Up to LLVM 21 the alignment may be an argument after the pointer; else it is an attribute.
    fn masked_access(&mut self, call: NamedCall<'a>, store: bool) -> Meant<'a> {
        let (arguments, at) = (call.arguments, usize::from(store));
        let (align, mask_at) = match arguments.len() {
            4 => (self.immediate(arguments[at + 1])? as u64, at + 2),
            3 => {
                let attributes =
                    self.function.annotations(call.inst).and_then(|notes| notes.arguments.get(at));
                let stated = attributes.and_then(|list| self.module.attribute(list, "align"));
                (stated.and_then(|bytes| bytes.parse().ok()).unwrap_or(1), at + 1)
            }
            _ => return Err(MISTYPED),
        };
        let data = self.reg(arguments[if store { 0 } else { mask_at + 1 }])?;
        let (pointer, mask) = (self.reg(arguments[at])?, self.reg(arguments[mask_at])?);
        let align = align.clamp(1, 1 << 32).next_power_of_two();
        let of_lane = align.min(data.lane_bytes() as u64);
        let (address, align) = match call.choices[0] {
            "gather" | "scatter" => (pointer, align),
            "load" | "store" => (self.consecutive(pointer, data), of_lane),
            _ => (self.packed_addresses(pointer, mask, data)?, of_lane),
        };
        if store {
            return self.store_lanes(data, address, mask, align);
        }
        let loaded = self.load_lanes(self.type_of(arguments[mask_at + 1]), address, mask, align)?;
        Ok(self.select(mask, loaded, data).into())
    }

    /// The address of each lane, when only those that are on take room.
    fn packed_addresses(&mut self, base: Reg, mask: Reg, data: Reg) -> Lowered<'a, Reg> {
        (mask.bits == 1 && mask.lanes <= 64 && base.lanes == 1).then_some(()).ok_or(MISTYPED)?;
        let bits = self.repack(mask, 1, 64);
        let lower = self.table(Reg { lanes: mask.lanes, ..bits }, |lane| (1 << lane) - 1);
        let earlier = self.apply(LaneOp::And, &[bits, lower]);
        let count = self.apply(LaneOp::CountOnes, &[earlier]);
        let offsets = self.apply_number(LaneOp::Mul, count, data.lane_bytes() as u64);
        let offsets = self.resize(offsets, base.bits);
        Ok(self.apply(LaneOp::Add, &[base, offsets]))
    }

    /// At either end of its lifetime, an `alloca` holds nothing.
    fn forget_content(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (function, pointer): (_, Value) =
            (self.function, *call.arguments.last().ok_or(MISTYPED)?);
        let mut object = pointer;
        while let Some(cast) = function.defined_by(object, Op::Cast(CastOp::BitCast)) {
            object = function.operand(cast, 0);
        }
        if let Some(Op::Alloca { allocated, .. }) = object.as_inst().map(|inst| function.op(inst)) {
            let (to, len) = (self.reg(pointer)?, self.scalar(64, self.size_of(allocated)?));
            let byte = self.repeated(Reg { row: 0, lanes: 1, bits: 8 }, Lane::Undef);
            self.emit(Primitive::FillBytes { to, byte, len });
        }
        Ok(Regs::NONE)
    }
}
