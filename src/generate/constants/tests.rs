//! The profile reaches the shapes on which constant loaders are known to have gone wrong.

use crate::generate::{GenerateOptions, Profile, generate_seeded};
use crate::ir::{Function, Inst, Intrinsic, Lane, Op, Type, Value};

/// Whether a constant operand of an instruction has some shape.
type Shape = fn(&Function, Inst, usize, Value) -> bool;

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

const SHAPES: &[(&str, Shape)] = &[
    ("lanes whose difference overflows", |f, _, _, value| {
        ends(f, value, Type::I64).is_some_and(|(low, high)| high - low > i128::from(u64::MAX) - 16)
    }),
    ("close i64 lanes outside the i32 range", |f, _, _, value| {
        ends(f, value, Type::I64)
            .is_some_and(|(low, high)| (1..16).contains(&(high - low)) && high > i32::MAX.into())
    }),
    ("an oversized zero", |f, user, _, value| {
        is_oversized_zero(f, user, value) && f.type_of(value).is_int()
    }),
    ("oversized null pointers", |f, user, _, value| {
        is_oversized_zero(f, user, value) && f.type_of(value).is_pointer()
    }),
    ("different constants in one phi", |f, user, _, value| {
        let differs = |(other, _)| other != value && f.constants.kind(other).is_some();
        f.op(user) == Op::Phi && f.type_of(value).is_vector() && f.incoming(user).any(differs)
    }),
    ("a returned struct", |f, user, _, value| {
        f.op(user) == Op::Ret && f.type_of(value).is_aggregate()
    }),
    ("a constant old predicate", |f, user, index, value| {
        f.op(user) == Op::Intrinsic(Intrinsic::WrPredRegion)
            && index == 0
            && !value.is_undef_or_poison()
    }),
    ("undef and poison alone", |f, _, _, value| {
        f.constants.lanes(value).is_some_and(|lanes| {
            lanes.splat().is_none() && lanes.iter().all(|lane| lane.bits().is_none())
        })
    }),
    ("a late sampler coordinate", |f, user, index, value| {
        f.callee_name(user).is_some_and(|name| name.contains("3d.load"))
            && index > 5
            && f.constants.lanes(value).is_some()
            && !f.constants.is_zero(value)
    }),
    ("the float that VF just lacks", |f, _, _, value| {
        let eighth = Lane::Bits(0.125f32.to_bits().into());
        f.type_of(value) == Type::FLOAT.vector(4)
            && f.constants.lanes(value).is_some_and(|lanes| lanes.iter().any(|it| it == eighth))
    }),
];

#[test]
fn every_known_trouble_spot_is_reached() {
    let mut missing = SHAPES.to_vec();
    for case in 0..3000 {
        let module = generate_seeded(Profile::Constants, &GenerateOptions::default(), 1, case);
        for function in module.functions.values() {
            for user in function.all_insts() {
                let operands = function.operands(user).iter().enumerate();
                for (index, &value) in operands.filter(|(_, value)| value.is_constant()) {
                    missing.retain(|(_, shape)| !shape(function, user, index, value));
                }
            }
        }
        if missing.is_empty() {
            return;
        }
    }
    panic!("never reached: {:?}", missing.iter().map(|shape| shape.0).collect::<Vec<_>>());
}
