//! Which constant vectors an instruction can hold in its immediate field, and in what form.

use super::Packed;
use crate::ir::{
    BinaryOp, ConstantKind, ConstantLanes, DataLayout, Function, Inst, Intrinsic, Lane, Op, Target,
    Type, Use, Value,
};

/// No register file is this large, so a longer constant cannot be loaded either.
const MOST_REGISTER_BITS: u64 = 32 * 1024 * 8;

/// How a constant vector reaches the hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Immediate {
    /// One scalar for every lane.
    Splat,
    /// A bit for each lane of a predicate.
    Predicate(u32),
    /// V, UV or VF.
    Packed(Packed),
}

/// Why a constant vector is no immediate where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImmediateFault {
    /// No instruction has this execution size.
    #[error("an immediate has at most 32 lanes, and a power-of-two size within two registers")]
    Size,
    /// Its lanes differ and do not pack.
    #[error("the constant is not a splat, and fits none of V, UV and VF")]
    Unencodable,
    /// It packs, but this instruction takes no V or UV.
    #[error("V and UV stand only in a move, or in 16-bit arithmetic other than and, or and xor")]
    PackedUser,
    /// It packs as VF, which the target lacks.
    #[error("the target has no VF immediate")]
    NoPackedFloat,
}

/// Whether an operand is the constant of an instruction whose only job is to load it.
pub fn is_constant_load(function: &Function, at: Use) -> bool {
    matches!(
        (function.op(at.user), at.index),
        (Op::Intrinsic(Intrinsic::Constant), 0) | (Op::Intrinsic(Intrinsic::WrConstRegion), 1)
    )
}

/// Whether one instruction can work on all of a scalar or vector.
pub fn is_legal_size(ty: Type, layout: &DataLayout, target: &Target) -> bool {
    let bits = u64::from(layout.lane_bits(ty).unwrap_or(0)) * u64::from(ty.lanes());
    ty.lanes() <= 32 && bits.is_power_of_two() && bits <= 2 * 8 * u64::from(target.grf_bytes)
}

impl Immediate {
    /// The form that an operand takes. There is none to find if the operand is not a constant
    /// vector, is only syntax, is moved in by other instructions, or has no hardware type.
    pub fn of(
        function: &Function,
        at: Use,
        layout: &DataLayout,
        target: &Target,
    ) -> Option<Result<Self, ImmediateFault>> {
        let value = function.operand(at.user, at.index);
        if !matches!(value, Value::Zero(_) | Value::Const(_)) {
            return None;
        }
        let ty = function.type_of(value);
        let lane_bits = layout.lane_bits(ty).filter(|bits| matches!(bits, 1 | 8 | 16 | 32 | 64))?;
        let bits = u64::from(lane_bits) * u64::from(ty.lanes());
        if !ty.is_vector() || bits > MOST_REGISTER_BITS || !is_encoded(function, at) {
            return None;
        }
        let legal_size = is_legal_size(ty, layout, target);
        let lanes = function.constants.lanes(value);
        if ty.is_predicate() {
            let bit = |lane: Lane| lane.bits().unwrap_or(0) as u32;
            let flags = lanes?.iter().rev().fold(0, |flags, lane| flags << 1 | bit(lane));
            return legal_size.then_some(Ok(Self::Predicate(flags)));
        }
        let is_zero = matches!(value, Value::Zero(_));
        if is_zero || is_splat(lanes?) {
            let any_size = is_copied_in_pieces(function, at)
                || is_zero && matches!(function.op(at.user), Op::Binary(_));
            return Some(
                (legal_size || any_size).then_some(Self::Splat).ok_or(ImmediateFault::Size),
            );
        }
        if !legal_size {
            return Some(Err(ImmediateFault::Size));
        }
        Some(pack(function.op(at.user), ty, lanes?, target).map(Self::Packed))
    }
}

fn is_splat(lanes: ConstantLanes<'_>) -> bool {
    let mut defined = lanes.iter().filter_map(Lane::bits);
    defined.next().is_none_or(|first| defined.all(|bits| bits == first))
}

fn pack(
    user: Op,
    ty: Type,
    lanes: ConstantLanes<'_>,
    target: &Target,
) -> Result<Packed, ImmediateFault> {
    let Some(bits) = ty.int_bits() else {
        let packed = Packed::from_floats(lanes).filter(|_| ty.element() == Type::FLOAT);
        let packed = packed.ok_or(ImmediateFault::Unencodable)?;
        return target.packed_float.then_some(packed).ok_or(ImmediateFault::NoPackedFloat);
    };
    let packed = Packed::from_ints(lanes, bits).ok_or(ImmediateFault::Unencodable)?;
    let accepted = match user {
        Op::Intrinsic(Intrinsic::Constant | Intrinsic::WrRegion | Intrinsic::WrConstRegion) => true,
        Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => false,
        _ => bits == 16,
    };
    accepted.then_some(packed).ok_or(ImmediateFault::PackedUser)
}

/// Whether an operand becomes a field of the instruction that its user turns into.
fn is_encoded(function: &Function, at: Use) -> bool {
    match function.op(at.user) {
        Op::Phi | Op::GetElementPtr { .. } => false,
        Op::ShuffleVector => at.index != 2,
        Op::Call => !has_literal_arguments(function, at.user),
        _ => true,
    }
}

fn has_literal_arguments(function: &Function, call: Inst) -> bool {
    // ISPC's builtins, and intrinsics with vectors that are part of a message's descriptor.
    const PREFIXES: [&str; 5] =
        ["__", "llvm.genx.alloca", "llvm.genx.3d.", "llvm.genx.lsc.", "llvm.vc.internal."];
    let callee = function.operands(call).last().and_then(|&it| function.constants.kind(it));
    match callee {
        Some(ConstantKind::Symbol(name)) => PREFIXES.iter().any(|it| name.starts_with(it)),
        Some(ConstantKind::Asm { .. }) => true,
        _ => false,
    }
}

fn is_message(callee: &str) -> bool {
    const STARTS: [&str; 8] =
        ["oword", "media", "gather", "scatter", "svm", "dword", "typed", "raw"];
    let stem = callee.strip_prefix(Intrinsic::PREFIX);
    stem.is_some_and(|stem| STARTS.iter().any(|start| stem.starts_with(start)))
}

/// Whether the operand is copied to a register of its own, by as many moves as that takes.
fn is_copied_in_pieces(function: &Function, at: Use) -> bool {
    match function.op(at.user) {
        Op::Intrinsic(Intrinsic::WrRegion | Intrinsic::WrConstRegion) => at.index == 0,
        // A message's payload too, which Intel's compiler loads only once it assigns categories.
        Op::Call => function
            .callee_name(at.user)
            .is_none_or(|name| !name.starts_with("llvm.") || is_message(name)),
        _ => false,
    }
}
