//! Constants that are hard to load.

use super::{At, Trigger, assert_reached};
use crate::generate::Profile;
use crate::ir::{ConstantKind, Function, Inst, Intrinsic, Lane, Op, Type, Value};

/// Whether a constant operand of an instruction has some shape.
#[expect(clippy::unnecessary_wraps, reason = "it ends a trigger")]
fn has(At(f, user): At<'_>, shape: fn(&Function, Inst, usize, Value) -> bool) -> Option<bool> {
    let mut operands = f.operands(user).iter().enumerate();
    Some(operands.any(|(index, &value)| value.is_constant() && shape(f, user, index, value)))
}

/// The lowest and the highest lane of a defined integer vector of up to eight lanes.
fn ends(function: &Function, value: Value, element: Type) -> Option<(i128, i128)> {
    let ty =
        Some(function.type_of(value)).filter(|ty| ty.element() == element && ty.lanes() <= 8)?;
    let lanes = function.constants.lanes(value)?.iter().map(|lane| lane.signed(ty.int_bits()?));
    let lanes = lanes.collect::<Option<Vec<_>>>()?;
    Some(((*lanes.iter().min()?).into(), (*lanes.iter().max()?).into()))
}

fn is_oversized_zero(function: &Function, user: Inst, value: Value) -> bool {
    matches!(value, Value::Zero(ty) if ty.lanes() > 8 && ty.lane_bits().is_none_or(|it| it == 64))
        && !matches!(function.op(user), Op::Binary(_))
}

const TRIGGERS: &[Trigger] = &[
    ("35924859f: lanes whose difference overflows", |at| {
        has(at, |f, _, _, value| {
            ends(f, value, Type::I64)
                .is_some_and(|(low, high)| high - low > i128::from(u64::MAX) - 16)
        })
    }),
    ("acb830876: close i64 lanes outside the i32 range", |at| {
        has(at, |f, _, _, value| {
            ends(f, value, Type::I64).is_some_and(|(low, high)| {
                (1..16).contains(&(high - low)) && high > i32::MAX.into()
            })
        })
    }),
    ("90c0000c2: an oversized zero", |at| {
        has(at, |f, user, _, value| is_oversized_zero(f, user, value) && f.type_of(value).is_int())
    }),
    ("90c0000c2: oversized null pointers", |at| {
        has(at, |f, user, _, value| {
            is_oversized_zero(f, user, value) && f.type_of(value).is_pointer()
        })
    }),
    ("dad572875: different constants in one phi", |at| {
        has(at, |f, user, _, value| {
            let differs = |(other, _)| other != value && f.constants.kind(other).is_some();
            f.op(user) == Op::Phi && f.type_of(value).is_vector() && f.incoming(user).any(differs)
        })
    }),
    ("12bcdd3cf: a returned struct", |at| {
        has(at, |f, user, _, value| f.op(user) == Op::Ret && f.type_of(value).is_aggregate())
    }),
    ("fb002ec2e: a constant old predicate", |at| {
        has(at, |f, user, index, value| {
            f.op(user) == Op::Intrinsic(Intrinsic::WrPredRegion)
                && index == 0
                && !value.is_undef_or_poison()
        })
    }),
    ("fe4f376a1: undef and poison alone", |at| {
        has(at, |f, _, _, value| {
            f.constants.lanes(value).is_some_and(|lanes| {
                lanes.splat().is_none() && lanes.iter().all(|lane| lane.bits().is_none())
            })
        })
    }),
    ("5cab8148d: a late sampler coordinate", |at| {
        has(at, |f, user, index, value| {
            f.callee_name(user).is_some_and(|name| name.contains("3d.load"))
                && index > 5
                && f.constants.lanes(value).is_some()
                && !f.constants.is_zero(value)
        })
    }),
    ("the float that VF just lacks", |at| {
        has(at, |f, _, _, value| {
            let eighth = Lane::Bits(0.125f32.to_bits().into());
            f.type_of(value) == Type::FLOAT.vector(4)
                && f.constants.lanes(value).is_some_and(|lanes| lanes.iter().any(|it| it == eighth))
        })
    }),
    ("b80dd98de: a vector of constant expressions and numbers", |at| {
        has(at, |f, _, _, value| {
            let is_expression =
                |it: &Value| matches!(f.constants.kind(*it), Some(ConstantKind::Expr(..)));
            matches!(f.constants.kind(value), Some(ConstantKind::Aggregate(all)) if all.iter().any(is_expression))
        })
    }),
];

#[test]
fn known_triggers_are_reached() {
    assert_reached(Profile::Constants, TRIGGERS);
}
