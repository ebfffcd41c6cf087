//! The planner alone: recipes are run on plain numbers, and compared with what was asked for.
//! The whole pass is tested against the simulator, outside the passes.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::immediate::{Immediate, Packing, is_legal_size, sign_extend, width_of};
use super::plan::Planner;
use super::recipe::{Action, Run, Step};
use crate::ir::{BinaryOp, CastOp, I64Support, Lane, Target, Type};

type Register = Vec<Option<u64>>;

fn low_bits(bits: u64, width: u32) -> u64 {
    bits & u64::MAX >> (64 - width)
}

fn written(mut old: Register, run: Run, new: impl Fn(usize) -> Option<u64>) -> Register {
    assert!(run.count.is_power_of_two() && matches!(run.stride, 1 | 2 | 4), "{run:?}");
    run.lanes().enumerate().for_each(|(index, lane)| old[lane as usize] = new(index));
    old
}

fn cast(op: CastOp, value: &Register, from: u32, to: u32) -> Register {
    if op != CastOp::BitCast {
        let convert = |bits| if op == CastOp::SExt { sign_extend(bits, from) as u64 } else { bits };
        return value.iter().map(|lane| lane.map(convert)).collect();
    }
    let bit = |at: u32| value[(at / from) as usize].map(|bits| bits >> (at % from) & 1);
    let lane = |i| (i * to..(i + 1) * to).try_rfold(0, |bits, at| Some(bits << 1 | bit(at)?));
    (0..value.len() as u32 * from / to).map(lane).collect()
}

/// Runs a recipe, and checks on the way that the target has each of its instructions.
fn cook(steps: &[Step], target: &Target) -> Register {
    let mut results = Vec::<Register>::new();
    for (index, &Step { ty, action, .. }) in steps.iter().enumerate() {
        let (width, count) = (width_of(ty), ty.lanes() as usize);
        let earlier = |back: usize| &results[index - back];
        let old = |onto: Option<usize>| onto.map_or(vec![None; count], |it| earlier(it).clone());
        let result = match action {
            Action::Set { onto, run, immediate } => {
                assert!(ty.is_predicate() || is_legal_size(run.count, width, target));
                let lane = |i: usize| match immediate {
                    Immediate::Splat(bits) => bits,
                    Immediate::Packed(values) => low_bits(i64::from(values[i]) as u64, width),
                    Immediate::Flags(flags) => (flags >> i & 1).into(),
                };
                let lanes: Vec<_> = (0..run.count as usize).map(|i| Lane::Bits(lane(i))).collect();
                assert!(Immediate::of(ty.element(), &lanes, target).is_some(), "{lanes:?}");
                if ty.is_predicate() {
                    lanes.iter().map(|lane| lane.bits()).collect()
                } else {
                    written(old(onto), run, |i| Some(lane(i)))
                }
            }
            Action::Insert { onto, run, part } => written(old(onto), run, |i| earlier(part)[i]),
            Action::Repeat => earlier(1).iter().copied().cycle().take(count).collect(),
            Action::Arithmetic(op, number) => {
                assert!(width <= 32 || op == BinaryOp::Add && target.i64 == I64Support::Native);
                let apply = if op == BinaryOp::Mul { u64::wrapping_mul } else { u64::wrapping_add };
                earlier(1).iter().map(|lane| lane.map(|bits| apply(bits, number as u64))).collect()
            }
            Action::Cast(op) => {
                let extends = matches!(op, CastOp::SExt | CastOp::ZExt);
                assert!(!extends || target.i64 == I64Support::Native);
                cast(op, earlier(1), width_of(steps[index - 1].ty), width)
            }
        };
        assert_eq!(result.len(), count);
        results.push(result.iter().map(|lane| lane.map(|bits| low_bits(bits, width))).collect());
    }
    results.pop().unwrap()
}

/// The length of the recipe for these lanes, which must be right.
fn cost_of(element: Type, lanes: &[Lane], target: &str) -> usize {
    let target = Target::named(target).unwrap();
    let mut planner = Planner::new(target, true);
    let steps = planner.recipe(element.vector(lanes.len() as u32), lanes, false);
    for (lane, got) in lanes.iter().zip(cook(steps, target)) {
        assert!(lane.bits().is_none_or(|bits| Some(bits) == got), "{lanes:?}\n{steps:#?}");
    }
    steps.len()
}

fn cost(element: Type, values: impl IntoIterator<Item = i64>, target: &str) -> usize {
    let lane = |value| Lane::Bits(low_bits(value as u64, width_of(element)));
    cost_of(element, &values.into_iter().map(lane).collect::<Vec<_>>(), target)
}

#[test]
fn every_recipe_gives_its_lanes_with_instructions_that_the_target_has() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let elements = [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::HALF, Type::FLOAT];
    for case in 0..12_000 {
        let element = elements[case % elements.len()];
        let width = width_of(element);
        let count = if case % 4 == 0 { random.random_range(1..80) } else { 2 << (case % 5) };
        let mut extreme = || (random.random::<u64>() & 3) << random.random_range(0..width);
        let base = [0, extreme().wrapping_sub(3), 0x3e00_0000][case % 3];
        let step = [1, extreme().wrapping_add(1), 1 << 19][case / 3 % 3];
        let (spread, holes) = (random.random_range(2..19), random.random_range(0..4));
        let mut lanes: Vec<_> = (0..count)
            .map(|index| match random.random_range(0..8) {
                roll if roll < holes && index > 0 => [Lane::Undef, Lane::Poison][roll & 1],
                _ => {
                    let value =
                        base.wrapping_add(step.wrapping_mul(random.random_range(0..spread)));
                    Lane::Bits(low_bits(value, width))
                }
            })
            .collect();
        if case % 11 == 0 {
            lanes = lanes.repeat(2);
        }
        cost_of(element, &lanes, ["Gen9", "XeLP", "XeHPC", "Xe2"][random.random_range(0..4)]);
    }
}

#[test]
fn evenly_spaced_lanes_need_at_most_a_move_a_scale_and_an_adjustment() {
    for base in -128..128 {
        for step in -17..=17 {
            // As words too, where nothing wraps and nothing consolidates so well.
            for element in [Type::I8, Type::I16] {
                let nibbles = [0, 15, 3, 9, 4, 14, 1, 8];
                assert!(cost(element, nibbles.map(|k| base + step * k), "Gen9") <= 3);
            }
        }
    }
    assert_eq!(cost(Type::I32, [-8, -1, 0, 7].map(|k| k * 1000), "Gen9"), 2);
    assert_eq!(cost(Type::I32, [0, -1, -9, -15], "Gen9"), 2);
    assert_eq!(cost(Type::I32, (0..8).map(|k| i64::from(i32::MAX) - 3 + k), "Gen9"), 2);
}

#[test]
fn close_64_bit_lanes_stay_cheap_outside_the_32_bit_range() {
    for (target, steps) in [("Gen9", 2), ("XeLP", 3), ("XeHPC", 3)] {
        assert_eq!(cost(Type::I64, (0..8).map(|k| (1 << 32) + k), target), steps);
        assert_eq!(cost(Type::I64, (0..8).map(|k| i64::MIN + k), target), steps);
    }
}

#[test]
fn later_writes_hide_earlier_ones() {
    let [a, b, c] = [1_000_003, 77_777, -90_001];
    assert_eq!(cost(Type::I32, [a, b, c, b, a, b, a, b], "Gen9"), 3);
    assert_eq!(cost(Type::I32, (0..32).map(|k| if k == 13 { a } else { b }), "XeHPC"), 2);
    assert_eq!(cost(Type::I32, [a, b, c, a + 1].repeat(4), "Gen9"), 4);
}

#[test]
fn vf_holds_exactly_the_floats_of_its_256_codes() {
    let held = (0..1 << 14).filter(|high| Packing::Float.holds(high << 18, 32));
    assert_eq!(held.count(), 256);
    let floats = |values: [f32; 4]| values.map(|value| value.to_bits().into());
    assert_eq!(cost(Type::FLOAT, floats([0.132_812_5, -0.0, 31.0, -1.0]), "Gen9"), 1);
    assert_eq!(cost(Type::FLOAT, floats([0.125, -0.0, 31.0, -1.0]), "Gen9"), 2);
    assert_eq!(cost(Type::FLOAT, floats([0.25, -0.0, 31.0, -1.0]), "Xe2"), 4);
}
