//! Arithmetic, comparisons, casts and `select`.

use super::bfloat::is_bfloat;
use super::value::Regs;
use super::{LaneOp, Lowered, Lowerer, Reading, Reg};
use crate::ir::{BinaryOp, CastOp, Flags, Inst, IntPredicate, Op, Type, Value};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Lowered<'a, Reg> {
        let lane_op = match op {
            BinaryOp::Add => LaneOp::Add,
            BinaryOp::Sub => LaneOp::Sub,
            BinaryOp::Mul => LaneOp::Mul,
            BinaryOp::UDiv => LaneOp::UDiv,
            BinaryOp::SDiv => LaneOp::SDiv,
            BinaryOp::URem => LaneOp::URem,
            BinaryOp::SRem => LaneOp::SRem,
            BinaryOp::Shl => LaneOp::Shl,
            BinaryOp::LShr => LaneOp::LShr,
            BinaryOp::AShr => LaneOp::AShr,
            BinaryOp::And => LaneOp::And,
            BinaryOp::Or => LaneOp::Or,
            BinaryOp::Xor => LaneOp::Xor,
            BinaryOp::FAdd => LaneOp::FAdd,
            BinaryOp::FSub => LaneOp::FSub,
            BinaryOp::FMul if self.may_fuse(flags) => LaneOp::FusibleMul,
            BinaryOp::FMul => LaneOp::FMul,
            BinaryOp::FDiv => LaneOp::FDiv,
            BinaryOp::FRem => LaneOp::FRem,
        };
        if op.is_float() {
            return self.float_operation(lane_op, flags, ty, operands);
        }
        let args = self.operands::<2>(operands)?;
        Ok(self.lanewise(lane_op, flags, args[0].bits, &args))
    }

    /// Whether the multiply being lowered may lose its rounding to a fused multiply-add.
    fn may_fuse(&mut self, flags: Flags) -> bool {
        let function = self.function;
        let adds =
            |user: Inst| matches!(function.op(user), Op::Binary(BinaryOp::FAdd | BinaryOp::FSub));
        let negates_then_adds =
            |user| function.op(user) == Op::FNeg && function.users(user).any(adds);
        let feeds_addition =
            |inst| function.users(inst).any(|user| adds(user) || negates_then_adds(user));
        if flags.contains(Flags::CONTRACT) {
            return self.reading != Reading::Literal;
        }
        self.genx && self.origin.inst.is_some_and(feeds_addition) && self.takes_float_liberty()
    }

    /// Notes a place for one of Intel's liberties, and says whether this reading allows it.
    fn takes_float_liberty(&mut self) -> bool {
        self.has_float_liberties = true;
        self.reading == Reading::FloatLiberties
    }

    /// A lanewise operation with floats among its operands or as its result.
    pub(super) fn float_operation(
        &mut self,
        op: LaneOp,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Lowered<'a, Reg> {
        let mut args = [Reg::default(); 3];
        for (arg, &operand) in args.iter_mut().zip(operands) {
            *arg = self.reg(operand)?;
        }
        self.float_lanes(op, flags, [self.type_of(operands[0]), ty], &args[..op.arity()])
    }

    /// The same on registers, given the types of the operands and of the result.
    #[inline]
    pub(super) fn float_lanes(
        &mut self,
        op: LaneOp,
        flags: Flags,
        types @ [from, to]: [Type; 2],
        args: &[Reg],
    ) -> Lowered<'a, Reg> {
        if is_bfloat(from) || is_bfloat(to) {
            return self.bfloat_operation(op, flags, types, args);
        }
        Ok(self.lanewise(op, flags, self.shape(to)?.bits, args))
    }

    /// Applies the fast-math flags of an instruction that only passes a value on.
    pub(super) fn fast_math_result(&mut self, value: Regs<'a>, ty: Type, flags: Flags) -> Regs<'a> {
        let flags = flags & (Flags::NNAN | Flags::NINF | Flags::NSZ);
        match value {
            Regs::One(reg) if !flags.is_empty() => {
                self.float_lanes(LaneOp::FCheck, flags, [ty, ty], &[reg]).map_or(value, Regs::One)
            }
            _ => value,
        }
    }

    pub(super) fn icmp(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        operands: &[Value],
    ) -> Lowered<'a, Reg> {
        let [a, b] = self.operands(operands)?;
        let (op, args) = match predicate {
            IntPredicate::Eq => (LaneOp::Eq, [a, b]),
            IntPredicate::Ne => (LaneOp::Ne, [a, b]),
            IntPredicate::Ult => (LaneOp::Ult, [a, b]),
            IntPredicate::Ule => (LaneOp::Ule, [a, b]),
            IntPredicate::Slt => (LaneOp::Slt, [a, b]),
            IntPredicate::Sle => (LaneOp::Sle, [a, b]),
            IntPredicate::Ugt => (LaneOp::Ult, [b, a]),
            IntPredicate::Uge => (LaneOp::Ule, [b, a]),
            IntPredicate::Sgt => (LaneOp::Slt, [b, a]),
            IntPredicate::Sge => (LaneOp::Sle, [b, a]),
        };
        Ok(self.lanewise(op, flags, 1, &args))
    }

    pub(super) fn cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        ty: Type,
        value: Value,
    ) -> Lowered<'a, Reg> {
        let float_op = match op {
            CastOp::FpTrunc | CastOp::FpExt => LaneOp::FResize,
            CastOp::FpToUi => LaneOp::FloatToUnsigned,
            CastOp::FpToSi => LaneOp::FloatToSigned,
            CastOp::UiToFp => LaneOp::UnsignedToFloat,
            CastOp::SiToFp => LaneOp::SignedToFloat,
            _ => {
                let (src, to) = (self.reg(value)?, self.shape(ty)?);
                return Ok(match op {
                    CastOp::BitCast => self.bitcast(src, to),
                    CastOp::SExt => self.resize_signed(src, to.bits),
                    CastOp::Trunc | CastOp::ZExt => {
                        self.lanewise(LaneOp::Resize, flags, to.bits, &[src])
                    }
                    _ => self.resize(src, to.bits),
                });
            }
        };
        self.float_operation(float_op, flags, ty, &[value])
    }

    /// Mostly another view of the same register, which costs nothing to run.
    fn bitcast(&mut self, src: Reg, to: Reg) -> Reg {
        let view = Reg { row: src.row, ..to };
        if src.bits == to.bits {
            view
        } else if !src.is_dense() || !to.is_dense() || (to.bits > 64 && !self.genx) {
            self.repack(src, to.lanes, to.bits)
        } else if to.bits > src.bits && !self.genx {
            // In LLVM, poison in any part of a wider lane spreads to all of it.
            self.apply(LaneOp::Resize, &[view])
        } else {
            view
        }
    }

    pub(super) fn select_value(
        &mut self,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Lowered<'a, Regs<'a>> {
        let mut condition = self.reg(operands[0])?;
        let (if_true, if_false) = (self.regs(operands[1])?, self.regs(operands[2])?);
        if self.genx && self.is_minimum_or_maximum(operands) && self.takes_float_liberty() {
            let [a, b] = [if_true[0], if_false[0]]
                .map(|arm| if is_bfloat(ty) { self.lengthened(arm) } else { arm });
            let args = [a, b, condition];
            condition = self.lanewise(LaneOp::LooseOrder, Flags::empty(), 1, &args);
        }
        let chosen =
            self.each_leaf(ty, |this, i, _| this.select(condition, if_true[i], if_false[i]))?;
        Ok(self.fast_math_result(chosen, ty, flags))
    }

    /// Whether a `select` chooses between the two floats that its condition compares.
    fn is_minimum_or_maximum(&self, select: &[Value]) -> bool {
        select[0].as_inst().is_some_and(|compare| {
            matches!(self.function.op(compare), Op::FCmp(_)) && {
                let compared = self.function.operands(compare);
                compared == [select[1], select[2]] || compared == [select[2], select[1]]
            }
        })
    }
}
