//! LLVM's own intrinsics. Each is one row of [`INTRINSICS`].

use super::call::{Builtin, NamedCall};
use super::value::Regs;
use super::{Fault, LaneOp, Lowered, Lowerer, NotModelled, Primitive, Reading, Reg};
use crate::ir::{CastOp, Flags, Lane, Op, Type, Value};

#[derive(Clone, Copy)]
enum Meaning {
    /// This operation on integers.
    Int(LaneOp),
    /// This operation on floats.
    Float(LaneOp),
    /// This conversion from a float.
    Convert(LaneOp),
    /// This count, with an argument that makes zero poison.
    Count(LaneOp),
    /// The wrapping operation, and the saturating one or test that tells an overflow.
    WithOverflow(LaneOp, LaneOp),
    /// -1, 0 or 1 by this "less than".
    ThreeWay(LaneOp),
    /// All lanes combined in any order.
    Reduce(LaneOp),
    /// A start value and all lanes combined in order.
    Accumulate(LaneOp),
    /// A masked access to consecutive lanes, or to one address for each.
    Masked {
        store: bool,
        consecutive: bool,
    },
    Abs,
    MulAdd,
    FloatClass,
    Assume,
    FirstArgument,
    CopyBytes,
    FillBytes,
    Lifetime,
    Nothing,
}

/// By the name after `llvm.`, without type suffixes.
const INTRINSICS: &[(&str, Meaning)] = {
    use LaneOp as L;
    use Meaning::{Accumulate, Count, Float, Int, Masked, Reduce, ThreeWay, WithOverflow};
    &[
        ("abs", Meaning::Abs),
        ("assume", Meaning::Assume),
        ("bitreverse", Int(L::ReverseBits)),
        ("bswap", Int(L::SwapBytes)),
        ("ceil", Float(L::Ceil)),
        ("copysign", Float(L::CopySign)),
        ("ctlz", Count(L::LeadingZeros)),
        ("ctpop", Int(L::CountOnes)),
        ("cttz", Count(L::TrailingZeros)),
        ("dbg", Meaning::Nothing),
        ("donothing", Meaning::Nothing),
        ("expect", Meaning::FirstArgument),
        ("experimental.noalias.scope.decl", Meaning::Nothing),
        ("fabs", Float(L::FAbs)),
        ("floor", Float(L::Floor)),
        ("fma", Float(L::Fma)),
        ("fmuladd", Meaning::MulAdd),
        ("fptosi.sat", Meaning::Convert(L::FloatToSignedSat)),
        ("fptoui.sat", Meaning::Convert(L::FloatToUnsignedSat)),
        ("fshl", Int(L::FunnelLeft)),
        ("fshr", Int(L::FunnelRight)),
        ("is.fpclass", Meaning::FloatClass),
        ("lifetime", Meaning::Lifetime),
        ("masked.gather", Masked { store: false, consecutive: false }),
        ("masked.load", Masked { store: false, consecutive: true }),
        ("masked.scatter", Masked { store: true, consecutive: false }),
        ("masked.store", Masked { store: true, consecutive: true }),
        ("maximum", Float(L::Maximum)),
        ("maxnum", Float(L::MaxNum)),
        ("memcpy", Meaning::CopyBytes),
        ("memmove", Meaning::CopyBytes),
        ("memset", Meaning::FillBytes),
        ("minimum", Float(L::Minimum)),
        ("minnum", Float(L::MinNum)),
        ("nearbyint", Float(L::RoundToEven)),
        ("prefetch", Meaning::Nothing),
        ("rint", Float(L::RoundToEven)),
        ("round", Float(L::RoundAway)),
        ("roundeven", Float(L::RoundToEven)),
        ("sadd.sat", Int(L::SAddSat)),
        ("sadd.with.overflow", WithOverflow(L::Add, L::SAddSat)),
        ("scmp", ThreeWay(L::Slt)),
        ("smax", Int(L::SMax)),
        ("smin", Int(L::SMin)),
        ("smul.with.overflow", WithOverflow(L::Mul, L::SMulOverflows)),
        ("sqrt", Float(L::Sqrt)),
        ("ssa.copy", Meaning::FirstArgument),
        ("ssub.sat", Int(L::SSubSat)),
        ("ssub.with.overflow", WithOverflow(L::Sub, L::SSubSat)),
        ("trunc", Float(L::RoundToZero)),
        ("uadd.sat", Int(L::UAddSat)),
        ("uadd.with.overflow", WithOverflow(L::Add, L::UAddSat)),
        ("ucmp", ThreeWay(L::Ult)),
        ("umax", Int(L::UMax)),
        ("umin", Int(L::UMin)),
        ("umul.with.overflow", WithOverflow(L::Mul, L::UMulOverflows)),
        ("usub.sat", Int(L::USubSat)),
        ("usub.with.overflow", WithOverflow(L::Sub, L::USubSat)),
        ("vector.reduce.add", Reduce(L::Add)),
        ("vector.reduce.and", Reduce(L::And)),
        ("vector.reduce.fadd", Accumulate(L::FAdd)),
        ("vector.reduce.fmax", Reduce(L::MaxNum)),
        ("vector.reduce.fmaximum", Reduce(L::Maximum)),
        ("vector.reduce.fmin", Reduce(L::MinNum)),
        ("vector.reduce.fminimum", Reduce(L::Minimum)),
        ("vector.reduce.fmul", Accumulate(L::FMul)),
        ("vector.reduce.mul", Reduce(L::Mul)),
        ("vector.reduce.or", Reduce(L::Or)),
        ("vector.reduce.smax", Reduce(L::SMax)),
        ("vector.reduce.smin", Reduce(L::SMin)),
        ("vector.reduce.umax", Reduce(L::UMax)),
        ("vector.reduce.umin", Reduce(L::UMin)),
        ("vector.reduce.xor", Reduce(L::Xor)),
    ]
};

/// The names in [`INTRINSICS`].
pub(super) fn names() -> impl Iterator<Item = String> {
    INTRINSICS.iter().map(|row| format!("llvm.{}", row.0))
}

fn meaning(name: &str) -> Option<Meaning> {
    let name = name.strip_prefix("llvm.")?;
    // The table is sorted, so a name's stem is the last entry that is not after it.
    let (stem, meaning) = INTRINSICS[..INTRINSICS.partition_point(|row| row.0 <= name)].last()?;
    let suffixes = name.strip_prefix(stem)?;
    (suffixes.is_empty() || suffixes.starts_with('.')).then_some(*meaning)
}

const MISTYPED: NotModelled = NotModelled("an intrinsic with these types");

impl<'a> Lowerer<'a, '_> {
    pub(super) fn llvm_intrinsic(&mut self, call: NamedCall<'a>) -> Builtin<'a> {
        let Some(meaning) = meaning(call.name) else { return Ok(None) };
        let result = self.with_meaning(meaning, call)?;
        self.check_result(call, result).map(Some)
    }

    /// Declarations are not checked against what their names promise, so results are.
    pub(super) fn check_result(
        &self,
        call: NamedCall<'a>,
        result: Regs<'a>,
    ) -> Lowered<'a, Regs<'a>> {
        let types = self.leaf_types(call.ty)?;
        let fits = |(&reg, &ty): (&Reg, &Type)| self.shape(ty) == Ok(Reg { row: 0, ..reg });
        if result.len() == types.len() && result.iter().zip(&types).all(fits) {
            Ok(result)
        } else {
            self.not_modelled(format_args!("@{} with these types", call.name))
        }
    }

    /// The first `count` arguments, which must have one type.
    fn alike(
        &mut self,
        arguments: &[Value],
        count: usize,
    ) -> Lowered<'a, smallvec::SmallVec<[Reg; 3]>> {
        let arguments = arguments.get(..count).ok_or(MISTYPED)?;
        if arguments.iter().any(|&value| self.type_of(value) != self.type_of(arguments[0])) {
            return Err(MISTYPED);
        }
        arguments.iter().map(|&value| self.reg(value)).collect()
    }

    fn with_meaning(&mut self, meaning: Meaning, call: NamedCall<'a>) -> Lowered<'a, Regs<'a>> {
        let NamedCall { flags, ty, arguments, .. } = call;
        let option = arguments.get(1).is_some_and(|&flag| flag == Value::TRUE);
        Ok(Regs::One(match meaning {
            Meaning::Int(op) => {
                self.alike(arguments, op.arity()).map(|args| self.apply(op, &args))?
            }
            Meaning::Float(op) => self.float_call(op, call, op.arity())?,
            Meaning::MulAdd if self.reading == Reading::Literal => {
                self.float_call(LaneOp::Fma, call, 3)?
            }
            Meaning::MulAdd => self.either_multiply_add(call)?,
            Meaning::Convert(op) => {
                let [value] = self.operands(arguments)?;
                self.check_float(true, self.type_of(arguments[0]))?;
                self.lanewise(op, Flags::empty(), self.shape(ty)?.bits, &[value])
            }
            Meaning::Count(op) => {
                let [value] = self.operands(arguments)?;
                let (count, nonzero) =
                    (self.apply(op, &[value]), self.test_number(LaneOp::Ne, value, 0));
                if option { self.poison_unless(nonzero, count) } else { count }
            }
            Meaning::Abs => {
                let [value] = self.operands(arguments)?;
                let (zero, flags) =
                    (self.number(value, 0), if option { Flags::NSW } else { Flags::empty() });
                let negated = self.lanewise(LaneOp::Sub, flags, value.bits, &[zero, value]);
                self.apply(LaneOp::SMax, &[value, negated])
            }
            Meaning::WithOverflow(op, detector) => {
                let args = self.alike(arguments, 2)?;
                let wrapped = self.apply(op, &args);
                let overflows = if op == LaneOp::Mul {
                    self.test(detector, args[0], args[1])
                } else {
                    let saturated = self.apply(detector, &args);
                    self.test(LaneOp::Ne, wrapped, saturated)
                };
                return Ok(self.gather(&[wrapped, overflows]));
            }
            Meaning::ThreeWay(less) => {
                let (args, bits) = (self.alike(arguments, 2)?, self.shape(ty)?.bits);
                let tests = [self.test(less, args[1], args[0]), self.test(less, args[0], args[1])];
                let counts = tests.map(|test| self.resize(test, bits));
                self.apply(LaneOp::Sub, &counts)
            }
            Meaning::Reduce(op) => {
                let [vector] = self.operands(arguments)?;
                let floats = matches!(
                    op,
                    LaneOp::MinNum | LaneOp::MaxNum | LaneOp::Minimum | LaneOp::Maximum
                );
                self.check_float(floats, self.type_of(arguments[0]))?;
                self.reduce(op, flags, vector)
            }
            Meaning::Accumulate(op) => {
                let [start, vector] = self.operands(arguments)?;
                self.check_float(true, self.type_of(arguments[1]))?;
                (0..vector.lanes).fold(start, |total, index| {
                    let lane = self.slice(vector, index, 1);
                    self.lanewise(op, flags, vector.bits, &[total, lane])
                })
            }
            Meaning::FloatClass => {
                let [value, _] = self.operands(arguments)?;
                let kind = self.type_of(arguments[0]).float_kind().ok_or(MISTYPED)?;
                self.is_float_class(value, kind, self.immediate(arguments[1])? as u64)
            }
            Meaning::FirstArgument => return self.regs(*arguments.first().ok_or(MISTYPED)?),
            Meaning::Masked { store, consecutive } => {
                return self.masked_access(call, store, consecutive);
            }
            _ => return self.without_result(meaning, arguments).map(|()| Regs::NONE),
        }))
    }

    fn without_result(&mut self, meaning: Meaning, arguments: &[Value]) -> Lowered<'a, ()> {
        let is_scalar = |reg: &Reg| reg.lanes == 1 && reg.bits <= 64;
        match meaning {
            Meaning::Assume => {
                let [condition] = self.operands(arguments)?;
                let condition = self.resize(condition, 1);
                self.require(condition, Fault::Undefined, "an assumption is false");
            }
            Meaning::CopyBytes | Meaning::FillBytes => {
                let regs @ [to, from, len] = self.operands(arguments)?;
                regs.iter().all(is_scalar).then_some(()).ok_or(MISTYPED)?;
                self.emit(match meaning {
                    Meaning::CopyBytes => Primitive::CopyBytes { to, from, len },
                    _ => Primitive::FillBytes { to, byte: from, len },
                });
            }
            Meaning::Lifetime => self.forget_content(*arguments.last().ok_or(MISTYPED)?)?,
            _ => {}
        }
        Ok(())
    }

    fn check_float(&self, needed: bool, ty: Type) -> Lowered<'a, ()> {
        let computable = [Type::HALF, Type::FLOAT, Type::DOUBLE].contains(&ty.element());
        if needed && !computable {
            self.not_modelled(format_args!("arithmetic on {ty}"))
        } else {
            Ok(())
        }
    }

    fn float_call(&mut self, op: LaneOp, call: NamedCall<'a>, count: usize) -> Lowered<'a, Reg> {
        let args = self.alike(call.arguments, count)?;
        self.check_float(true, self.type_of(call.arguments[0]))?;
        Ok(self.lanewise(op, call.flags, args[0].bits, &args))
    }

    /// `fmuladd`, which may be fused or not.
    fn either_multiply_add(&mut self, call: NamedCall<'a>) -> Lowered<'a, Reg> {
        let product = self.float_call(LaneOp::FusibleMul, call, 2)?;
        let addend = self.alike(call.arguments, 3)?[2];
        Ok(self.lanewise(LaneOp::FAdd, call.flags, addend.bits, &[product, addend]))
    }

    /// Up to LLVM 21 the alignment is an argument after the pointer; then it is an attribute.
    fn masked_access(
        &mut self,
        call: NamedCall<'a>,
        store: bool,
        consecutive: bool,
    ) -> Lowered<'a, Regs<'a>> {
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
        let (mut address, mask) = (self.reg(arguments[at])?, self.reg(arguments[mask_at])?);
        let mut align = align.max(1).next_power_of_two();
        if consecutive {
            (address, align) =
                (self.consecutive(address, data), align.min(data.lane_bytes() as u64));
        }
        if store {
            return self.store_lanes(data, address, mask, align);
        }
        let loaded = self.load_lanes(self.type_of(arguments[mask_at + 1]), address, mask, align)?;
        Ok(self.select(mask, loaded, data).into())
    }

    /// At either end of its lifetime, an `alloca` holds nothing.
    fn forget_content(&mut self, pointer: Value) -> Lowered<'a, ()> {
        let function = self.function;
        let mut object = pointer;
        while let Some(cast) = function.defined_by(object, Op::Cast(CastOp::BitCast)) {
            object = function.operand(cast, 0);
        }
        if let Some(Op::Alloca { allocated, .. }) = object.as_inst().map(|inst| function.op(inst)) {
            let (to, len) = (self.reg(pointer)?, self.scalar(64, self.size_of(allocated)?));
            let byte = self.repeated(Reg { row: 0, lanes: 1, bits: 8 }, Lane::Undef);
            self.emit(Primitive::FillBytes { to, byte, len });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_name_with_or_without_suffixes() {
        assert!(INTRINSICS.is_sorted_by_key(|row| row.0));
        for (stem, _) in INTRINSICS {
            assert!(meaning(&format!("llvm.{stem}")).is_some(), "{stem}");
            assert!(meaning(&format!("llvm.{stem}.v4f32")).is_some(), "{stem}");
        }
        assert!(meaning("llvm.maximumnum.f32").is_none());
    }
}
