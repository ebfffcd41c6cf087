//! From each opcode to the file that knows its meaning.

use super::value::Regs;
use super::{LaneOp, Lowered, Lowerer, NotModelled, Reg};
use crate::ir::Carried::{self, AtomicLoad, AtomicRmw, AtomicStore, CmpXchg, Fence};
use crate::ir::{Flags, Inst, Op, Type, Value};

impl<'a> Lowerer<'a, '_> {
    /// Any instruction but a terminator.
    #[inline]
    pub(super) fn instruction(&mut self, inst: Inst) -> Lowered<'a, Regs<'a>> {
        let function = self.function;
        let (op, ty, operands) =
            (function.op(inst), function.type_of(inst), function.operands(inst));
        let result = match op {
            Op::Intrinsic(intrinsic) => self.genx_intrinsic(intrinsic, ty, operands)?,
            Op::Phi => self.regs(inst.into())?,
            Op::Call => self.call(inst)?,
            Op::Alloca { allocated, align } => self.alloca(ty, allocated, align, operands)?.into(),
            Op::Load { align } => self.load(ty, operands[0], align)?,
            Op::Store { align } => self.store(operands[0], operands[1], align)?,
            Op::Carried(Carried::BundledCall, template) => self.bundled_call(inst, template)?,
            Op::Carried(kind @ (AtomicLoad | AtomicStore | AtomicRmw | CmpXchg | Fence), text) => {
                self.atomic(kind, text, ty, operands)?
            }
            _ => self.operation(op, function.flags(inst), ty, operands)?,
        };
        Ok(function
            .annotations(inst)
            .map_or(result, |notes| self.annotated_result(result, ty, notes)))
    }

    /// What may be an instruction or a constant expression.
    pub(super) fn operation(
        &mut self,
        op: Op,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Lowered<'a, Regs<'a>> {
        Ok(Regs::One(match op {
            Op::Binary(op) => self.binary(op, flags, ty, operands)?,
            Op::FNeg => self.float_operation(LaneOp::FNeg, flags, ty, operands)?,
            Op::ICmp(predicate) => self.icmp(predicate, flags, operands)?,
            Op::FCmp(predicate) => {
                self.float_operation(LaneOp::FCmp(predicate), flags, ty, operands)?
            }
            Op::Cast(op) => self.cast(op, flags, ty, operands[0])?,
            Op::ExtractElement => self.extract_element(operands)?,
            Op::InsertElement => self.insert_element(operands)?,
            Op::ShuffleVector => self.shuffle_vector(operands)?,
            Op::GetElementPtr { source } => self.element_pointer(source, flags, ty, operands)?,
            Op::ExtractValue => return self.extract_value(operands),
            Op::InsertValue => return self.insert_value(operands),
            Op::Select => return self.select_value(flags, ty, operands),
            Op::Freeze => {
                let value = self.regs(operands[0])?;
                return self.each_leaf(ty, |this, index, _| {
                    let leaf = value[index];
                    let lanes = if leaf.bits > 64 { leaf.viewed_as(8) } else { leaf };
                    Reg { row: this.apply(LaneOp::Freeze, &[lanes]).row, ..leaf }
                });
            }
            Op::Carried(carried, _) => return Err(NotModelled(carried.name())),
            _ => return Err(NotModelled("this constant expression")),
        }))
    }
}
