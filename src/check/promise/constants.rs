//! After `constants`, each constant left is legal where it stands, on that target.

use lanediff_simulator::machine::{Immediate, uses_simd_control_flow};

use super::{Breach, Finding, each_in, require};
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, Function, I64Support, Inst, Intrinsic, Module, Op, Target,
    Type, TypeKind, Use, Value,
};

/// What an argument of a message must be.
#[derive(Clone, Copy)]
enum Field {
    /// Anything that is an immediate.
    Any,
    /// A register.
    Payload,
    /// A register, or all ones.
    Predicate,
    /// A register, or a reserved index.
    Surface,
}

const MESSAGES: &[(&str, &[Field])] = {
    use Field::{Any, Payload, Predicate, Surface};
    &[
        ("svm.gather", &[Predicate, Any, Payload, Payload]),
        ("svm.scatter", &[Predicate, Any, Payload, Payload]),
        ("svm.block.st", &[Any, Payload]),
        ("oword.ld", &[Any, Surface]),
        ("oword.st", &[Surface, Any, Payload]),
        ("gather.scaled", &[Predicate, Any, Any, Surface, Any, Payload, Payload]),
        ("scatter.scaled", &[Predicate, Any, Any, Surface, Any, Payload, Payload]),
        ("gather.scaled2", &[Any, Any, Surface, Any, Payload]),
        ("gather.masked.scaled2", &[Any, Any, Surface, Any, Payload, Predicate]),
        ("absi", &[Payload]),
        ("absf", &[Payload]),
    ]
};

/// The intrinsics, after `llvm.`, none of whose arguments can be an immediate.
const REGISTERS_ONLY: [&str; 6] =
    ["fma", "genx.ssmad", "genx.sumad", "genx.usmad", "genx.uumad", "genx.output"];

pub(super) fn check(before: &Module, after: &Module, target: &Target) -> Result<(), Breach> {
    let has_masks = after.functions.values().any(uses_simd_control_flow);
    after.definitions().try_for_each(|(name, function)| {
        let operands = Operands { module: after, function, target, has_masks };
        let mut wide_allowed = match before.functions.get(name) {
            Some(old) if target.i64 != I64Support::Native => {
                old.all_insts().filter(|&inst| computes_i64(old, inst)).count()
            }
            _ => usize::MAX,
        };
        each_in(name, function, |inst| {
            if computes_i64(function, inst) {
                require(wide_allowed > 0, "64-bit arithmetic was added, and the target lacks it")?;
                wide_allowed -= 1;
            }
            operands.check(inst)
        })
    })
}

fn computes_i64(function: &Function, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Binary(_) | Op::Cast(CastOp::SExt | CastOp::ZExt))
        && function.type_of(inst).element() == Type::I64
}

struct Operands<'a> {
    module: &'a Module,
    function: &'a Function,
    target: &'a Target,
    has_masks: bool,
}

impl Operands<'_> {
    fn check(&self, user: Inst) -> Finding {
        let function = self.function;
        if function.op(user) == Op::Intrinsic(Intrinsic::Constant) {
            require(
                self.is_needed(user),
                "a constant load of a value that is not constant is left",
            )?;
        }
        for (index, &value) in function.operands(user).iter().enumerate() {
            if !value.is_constant() || value.is_undef_or_poison() {
                continue;
            }
            let at = Use { user, index };
            if let Some(Err(fault)) = Immediate::of(function, at, &self.module.layout, self.target)
            {
                return Err(format!("operand {index} cannot be encoded: {fault}"));
            }
            if self.needs_register(at, value) && self.is_loadable(value) {
                return Err(format!("operand {index} must be in a register"));
            }
        }
        Ok(())
    }

    /// Whether a load loads a constant, or may be the copy that parts a value from a fixed
    /// register or a mask.
    fn is_needed(&self, load: Inst) -> bool {
        use Intrinsic::{Constant, RdRegion, ReadPredefReg, VLoad, WritePredefReg};
        let (function, value) = (self.function, self.function.operand(load, 0));
        let may_be_fixed = value.as_inst().is_some_and(|source| {
            matches!(
                function.op(source),
                Op::Load { .. }
                    | Op::Cast(CastOp::BitCast)
                    | Op::Intrinsic(VLoad | ReadPredefReg | RdRegion | Constant)
            )
        });
        value.is_constant()
            || may_be_fixed
            || self.has_masks && function.type_of(value).is_predicate()
            || function.users(load).any(|user| function.op(user) == Op::Intrinsic(WritePredefReg))
    }

    /// Whether a constant is plain bits, of a type that registers hold.
    fn is_loadable(&self, value: Value) -> bool {
        let is_held = |ty: Type| match ty.lane_bits() {
            Some(1) => ty.lanes() <= 32 && ty.lanes().is_power_of_two(),
            Some(bits @ (8 | 16 | 32 | 64)) => ty.lanes() <= 32 * 1024 * 8 / bits,
            _ => false,
        };
        match self.function.type_of(value).kind() {
            TypeKind::Struct { fields, .. } => fields.iter().any(|&field| is_held(field)),
            _ => {
                is_held(self.function.type_of(value))
                    && self.function.constants.lanes(value).is_some()
            }
        }
    }

    fn needs_register(&self, at: Use, value: Value) -> bool {
        use Intrinsic::{All, Any, Goto, Output1, RdPredRegion, RdRegion, WrPredPredRegion};
        use Intrinsic::{WrPredRegion, WrRegion};
        let (function, ty) = (self.function, self.function.type_of(value));
        let all_ones = || function.constants.is_all_ones(value);
        // The hardware's own masks have no register to be loaded into.
        let may_be_mask = self.has_masks && ty.is_predicate() && ty.is_vector();
        match (function.op(at.user), at.index) {
            (Op::Phi, _) if may_be_mask => false,
            (Op::Call | Op::Ret | Op::InsertValue, _) if may_be_mask && all_ones() => false,
            (Op::Call, _) => self.is_register_argument(at, value),
            (Op::Carried(..), _) => false,
            _ if ty.is_aggregate() => true,
            (Op::Binary(op), index) if ty.is_predicate() => {
                !(op == BinaryOp::Xor && index == 1 && all_ones())
            }
            (Op::Ret, _) => self.module.attribute(&function.header.leading, "internal").is_some(),
            (Op::Intrinsic(RdRegion), 4) | (Op::Intrinsic(WrRegion), 5) => ty.is_vector(),
            (Op::Intrinsic(WrRegion), 7) => !all_ones(),
            (Op::Intrinsic(Goto), 2) => !function.constants.is_zero(value),
            (Op::Phi, _)
            | (Op::InsertValue, 1)
            | (
                Op::Select
                | Op::CondBr
                | Op::Intrinsic(
                    RdRegion | WrRegion | RdPredRegion | WrPredRegion | WrPredPredRegion | Any
                    | All | Output1,
                ),
                0,
            ) => true,
            _ => false,
        }
    }

    fn is_register_argument(&self, at: Use, value: Value) -> bool {
        let constants = &self.function.constants;
        let callee = self.function.operands(at.user).last().and_then(|&it| constants.kind(it));
        let name = match callee {
            Some(ConstantKind::Asm { constraints, .. }) => {
                let mut inputs = constraints.split(',').filter(|it| !it.starts_with(['=', '~']));
                return inputs.nth(at.index).is_some_and(|it| !it.contains(['n', 'i', 'F']));
            }
            Some(ConstantKind::Symbol(name)) => name,
            _ => return true,
        };
        let Some(name) = name.strip_prefix("llvm.") else {
            // ISPC's builtins are expanded in place, and want their scales and masks literal.
            return !name.starts_with("__");
        };
        let genx = name.strip_prefix("genx.").unwrap_or_default();
        let fields = MESSAGES.iter().find(|(stem, _)| has_stem(genx, stem)).map(|it| it.1);
        match fields.and_then(|fields| fields.get(at.index)) {
            Some(Field::Any) => false,
            Some(Field::Payload) => true,
            Some(Field::Predicate) => !constants.is_all_ones(value),
            Some(Field::Surface) => !matches!(constants.as_int(value), Some(253..=255)),
            None => REGISTERS_ONLY.iter().any(|stem| has_stem(name, stem)),
        }
    }
}

fn has_stem(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
