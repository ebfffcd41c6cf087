//! Flags, `freeze`, and undef and poison that do no harm.

use super::intrinsics::with_overflow;
use crate::generate::generator::Generator;
use crate::generate::pool::Val;
use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate, Lane, Op, Type, Value};

fn flagged(g: &mut Generator<'_>, op: BinaryOp, flags: Flags, left: Value, right: Value) -> Value {
    let ty = g.type_of(left);
    g.build().flagged(Op::Binary(op), flags, ty, &[left, right])
}

/// An operation whose operands are first cut down until its flags are true.
pub fn kept_promise(g: &mut Generator<'_>) {
    let Val { value, ty, .. } = g.any_int();
    let half = (ty.int_bits().expect("an integer") - 1) / 2;
    let low_mask = (1 << half) - 1;
    let low = g.build().binary_int(BinaryOp::And, value, low_mask);
    let no_wrap = g.draw.pick(&[Flags::NSW, Flags::NUW, Flags::NSW | Flags::NUW]);
    let result = match g.draw.below(6) {
        0 | 1 => {
            let other = g.operand_besides(value);
            let other = g.build().binary_int(BinaryOp::And, other, low_mask);
            let op = g.draw.pick(&[BinaryOp::Add, BinaryOp::Mul]);
            flagged(g, op, no_wrap, low, other)
        }
        2 => {
            let (amount, less) = (g.int(ty, half.into()), g.int(ty, (half / 2).into()));
            let high = flagged(g, BinaryOp::Shl, no_wrap, low, amount);
            let op = g.draw.pick(&[BinaryOp::LShr, BinaryOp::AShr]);
            flagged(g, op, Flags::EXACT, high, less)
        }
        3 => {
            let other = g.operand_besides(value);
            let high = g.build().binary_int(BinaryOp::And, other, !low_mask);
            flagged(g, BinaryOp::Or, Flags::DISJOINT, low, high)
        }
        4 => {
            let floats = ty.with_element(g.draw.pick(&[Type::FLOAT, Type::DOUBLE]));
            let number = g.build().flagged(Op::Cast(CastOp::UiToFp), Flags::NNEG, floats, &[low]);
            let op = g.draw.pick(&[BinaryOp::FMul, BinaryOp::FAdd]);
            flagged(g, op, Flags::NNAN | Flags::NINF, number, number)
        }
        _ => {
            let (limit, predicate) = (g.int(ty, low_mask / 2), g.draw.pick(IntPredicate::ALL));
            let truth = ty.with_element(Type::I1);
            g.build().flagged(Op::ICmp(predicate), Flags::SAMESIGN, truth, &[low, limit])
        }
    };
    g.keep(result);
}

/// An operation that is poison in some lanes. Mostly a select then replaces just those.
pub fn risked_promise(g: &mut Generator<'_>) {
    use BinaryOp::{AShr, Add, LShr, Mul, Shl, Sub};
    let Val { value: left, ty, .. } = g.any_int();
    let right = g.operand_besides(left);
    let (op, flags, overflow) = g.draw.pick(&[
        (Add, Flags::NSW, Some("sadd")),
        (Add, Flags::NUW, Some("uadd")),
        (Sub, Flags::NSW, Some("ssub")),
        (Sub, Flags::NUW, Some("usub")),
        (Mul, Flags::NSW, Some("smul")),
        (Mul, Flags::NUW, Some("umul")),
        (Shl, Flags::empty(), None),
        (LShr, Flags::empty(), None),
        (AShr, Flags::empty(), None),
    ]);
    let mut risky = flagged(g, op, flags, left, right);
    if g.draw.percent(g.odds.undef) {
        return g.keep_val(Val { value: risky, ty, defined: false });
    }
    if g.draw.percent(25) {
        risky = g.build().value(Op::Freeze, ty, &[risky]);
    }
    let broken = if let Some(stem) = overflow {
        let pair = with_overflow(g, stem, left, right);
        g.build().extract_value(pair, 1)
    } else {
        let width = g.int(ty, ty.int_bits().expect("an integer").into());
        g.build().icmp(IntPredicate::Uge, right, width)
    };
    let result = g.build().select(broken, left, risky);
    g.keep(result);
}

/// Undef that a mask removes, or a `freeze` with nothing to do.
pub fn masked_undef(g: &mut Generator<'_>) {
    let Val { value, ty, .. } = g.any_int();
    let result = match g.draw.below(3) {
        0 => g.build().value(Op::Freeze, ty, &[value]),
        1 => {
            let gaps = g.draw.bits();
            let is_hole = |lane: u32| gaps >> (lane % 64) & 1;
            let hole = g.draw.pick(&[Lane::Undef, Lane::Poison]);
            let addend = g.lanewise(
                ty,
                |lane, random| if is_hole(lane) == 1 { hole } else { Lane::Bits(random) },
            );
            let mask = g.lanewise(ty.with_element(Type::I1), |lane, _| Lane::Bits(is_hole(lane)));
            let sum = g.build().binary(BinaryOp::Add, value, addend);
            g.build().select(mask, value, sum)
        }
        _ => {
            let zero = g.build().binary_int(BinaryOp::And, Value::Undef(ty), 0);
            g.build().binary(BinaryOp::Or, value, zero)
        }
    };
    g.keep(result);
}
