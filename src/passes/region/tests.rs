//! The algebra against brute force: every byte of every lane, for every valid start.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Access, KnownBits, Region, Shape, Start};
use crate::ir::{BinaryOp, DataLayout, Function, Op, Position, Type, Value};

const SIZES: [u32; 4] = [1, 2, 4, 8];

/// A function of two `i16` offsets, with an empty block.
fn scratch() -> (Function, Position) {
    let mut function = Function::new(Type::VOID, &[Type::I16; 2]);
    let end = Position::End(function.append_block());
    (function, end)
}

fn evaluate(function: &Function, value: Value, args: [i16; 2]) -> i16 {
    let inst = match value {
        Value::Int { value, .. } => return value as i16,
        Value::Arg(index) => return args[index as usize],
        _ => value.as_inst().unwrap(),
    };
    let [a, b] = [0, 1].map(|i| evaluate(function, function.operand(inst, i), args) as u16);
    let Op::Binary(op) = function.op(inst) else { unreachable!() };
    (match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Shl => a << b,
        BinaryOp::LShr => a >> b,
        BinaryOp::UDiv => a / b,
        BinaryOp::URem => a % b,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        _ => unreachable!(),
    }) as i16
}

/// The parent's byte for each byte of the value; none if the access is undefined.
fn byte_map(f: &Function, region: &Region, parent_bytes: u32, args: [i16; 2]) -> Option<Vec<i32>> {
    let offset = i32::from(match region.start {
        Start::Fixed(offset) => offset,
        Start::Variable(offset) | Start::PerRow(offset) => evaluate(f, offset, args),
    });
    let Shape { lanes, vstride, width, stride } = region.shape;
    let (size, width, group) = (region.element_bytes as i32, width as i32, region.parent_width);
    let mut map = Vec::new();
    for lane in 0..lanes as i32 {
        let row = offset / size + lane / width * vstride;
        let element = row + lane % width * stride;
        let broken = group != 0 && row / group as i32 != element / group as i32;
        if offset % size != 0 || element < 0 || (element + 1) * size > parent_bytes as i32 || broken
        {
            return None;
        }
        map.extend(element * size..(element + 1) * size);
    }
    Some(map)
}

fn any_shape(rng: &mut Xoshiro256PlusPlus) -> Shape {
    let width = *[1, 1, 2, 2, 3, 4, 4, 8].choose(rng).unwrap();
    let stride = *[1, 1, 1, 1, 0, 2, 3, -1].choose(rng).unwrap();
    let vstride = *[0, 1, 2, 3, 4, 4, 6, 8, 8, 16, -4].choose(rng).unwrap();
    Shape { lanes: width * rng.random_range(1..=4), vstride, width, stride }
}

/// A read of `parent_bytes`, emitted and read back. If it is indirect, it starts near `arg`.
fn any_read(
    rng: &mut Xoshiro256PlusPlus,
    (function, end): (&mut Function, Position),
    parent_bytes: u32,
    arg: u32,
) -> Access {
    loop {
        let size = *SIZES.choose(rng).unwrap();
        if !parent_bytes.is_multiple_of(size) {
            continue;
        }
        let mut builder = function.at(end);
        let start = match rng.random_range(0..6) {
            0 => Start::Variable(Value::Arg(arg)),
            1 => Start::Variable(builder.binary_int(BinaryOp::Sub, Value::Arg(arg), 3)),
            2 => Start::Variable(builder.binary_int(BinaryOp::And, Value::Arg(arg), -8)),
            _ => Start::Fixed((rng.random_range(0..(parent_bytes / size).min(12)) * size) as i16),
        };
        let parent_width = *[0, 2, 4, 8].choose(rng).unwrap();
        let region = Region { parent_width, ..Region::new(size, any_shape(rng), start) };
        let parent = Value::Undef(Type::int(size * 8).vector(parent_bytes / size));
        let call = region.read(&mut builder, parent).as_inst().unwrap();
        if let Some(access) = Access::of(function, &DataLayout::default(), call) {
            return access;
        }
    }
}

/// Whether some shape has these bytes as aligned elements of `size`.
fn is_region(map: &[i32], size: usize) -> bool {
    let is_element = |bytes: &[i32]| {
        bytes[0] % size as i32 == 0 && bytes.iter().copied().eq(bytes[0]..bytes[0] + size as i32)
    };
    let starts: Vec<i32> = map.iter().copied().step_by(size).collect();
    let step = |lanes: usize| starts.get(lanes).map_or(0, |start| start - starts[0]);
    let has_width = |width: usize| {
        let at = |i: usize| (i / width) as i32 * step(width) + (i % width) as i32 * step(1);
        starts.len().is_multiple_of(width) && (0..starts.len()).all(|i| step(i) == at(i))
    };
    map.chunks(size).all(is_element) && (1..=starts.len()).any(has_width)
}

#[test]
fn composition_matches_brute_force_and_misses_no_direct_region() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut direct, mut indirect) = (0, 0);
    for _ in 0..6000 {
        let (mut f, end) = scratch();
        let parent_bytes = *[128, 256, 90].choose(rng).unwrap();
        let outer = any_read(rng, (&mut f, end), parent_bytes, 0);
        let inner = any_read(rng, (&mut f, end), outer.region.bytes(), 1).region;
        let size = *[inner.element_bytes, outer.region.element_bytes].choose(rng).unwrap();
        let composed = outer.compose(&inner, size, &mut f.at(end));
        let all_direct = outer.region.is_direct() && inner.is_direct();
        for _ in 0..if all_direct { 1 } else { 40 } {
            let args = [(); 2].map(|()| rng.random_range(0..40));
            let Some(first) = byte_map(&f, &outer.region, parent_bytes, args) else { continue };
            let Some(second) = byte_map(&f, &inner, outer.region.bytes(), args) else { continue };
            let map: Vec<i32> = second.iter().map(|&byte| first[byte as usize]).collect();
            let is_overwritten =
                |&byte: &i32| first[byte as usize + 1..].contains(&first[byte as usize]);
            let (may, does) =
                (outer.region.may_overwrite(&inner), second.iter().any(is_overwritten));
            assert!(may == does || (may && !inner.is_direct()), "{outer:?} {inner:?}");
            if let Some(composed) = &composed {
                let found = byte_map(&f, composed, parent_bytes, args);
                assert_eq!(found, Some(map), "{outer:?} {inner:?} {composed:?} {args:?}");
                *(if all_direct { &mut direct } else { &mut indirect }) += 1;
            } else if all_direct && parent_bytes.is_multiple_of(size) {
                assert!(!is_region(&map, size as usize), "{outer:?} {inner:?} {size}");
            }
        }
    }
    assert!(direct > 300 && indirect > 3000, "{direct} {indirect}");
}

#[test]
fn retyping_and_comparing_match_brute_force() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let (mut retypings, mut covered) = (0, 0);
    for _ in 0..6000 {
        let (mut f, end) = scratch();
        let [a, b] = [(); 2].map(|()| any_read(rng, (&mut f, end), 64, 0));
        let args = [rng.random_range(0..3) * 8 + rng.random_range(0..2) * 3, 0];
        let map = |region: &Region| byte_map(&f, region, 64, args);
        let (Some(ours), Some(theirs)) = (map(&a.region), map(&b.region)) else { continue };
        if let Some(retyped) = a.retyped(&f, *SIZES.choose(rng).unwrap()) {
            assert_eq!(map(&retyped).as_ref(), Some(&ours), "{a:?} {retyped:?}");
            assert!(retyped.same_bytes(&a.region, &f), "{a:?} {retyped:?}");
            retypings += 1;
        }
        assert!(!a.region.same_bytes(&b.region, &f) || ours == theirs, "{a:?} {b:?}");
        let contains = theirs.iter().all(|byte| ours.contains(byte));
        if a.region.covers(&b.region, &f) {
            assert!(contains, "{a:?} {b:?}");
            covered += 1;
        } else if a.region.is_direct() && b.region.is_direct() {
            assert!(!contains, "{a:?} {b:?}");
        }
    }
    assert!(retypings > 500 && covered > 20, "{retypings} {covered}");
}

#[test]
fn shapes_fit_their_own_positions_and_know_when_they_overlap() {
    for (width, rows) in (1..=4).flat_map(|width| (1..=4).map(move |rows| (width, rows))) {
        for (vstride, stride) in (-7..=7).flat_map(|v| (-4..=4).map(move |s| (v, s))) {
            let shape = Shape { lanes: width * rows, vstride, width, stride };
            let mut positions: Vec<i32> = shape.positions().collect();
            assert_eq!(Shape::fit(&positions), Some(shape.canonical()));
            positions.sort_unstable();
            positions.dedup();
            assert_eq!(shape.overlaps(), positions.len() < shape.lanes as usize, "{shape:?}");
            assert_eq!(
                shape.extent(),
                (positions[0].into(), positions[positions.len() - 1].into())
            );
        }
    }
    assert_eq!(Shape::fit(&[0, 1, 8, 9, 10, 11]), None);
    assert_eq!(Shape::fit(&[0, 1, 8, 9, 16]), None);
}

#[test]
fn a_start_beyond_the_reach_of_an_offset_is_refused() {
    let (mut f, end) = scratch();
    let region = Region::direct(4, 8000, Shape::line(1000, 1)).unwrap();
    let parent = Value::Undef(Type::I32.vector(10_000));
    let call = region.read(&mut f.at(end), parent).as_inst().unwrap();
    let outer = Access::of(&f, &DataLayout::default(), call).unwrap();
    let mut compose = |start| {
        let composed = outer.compose(&Region::new(4, Shape::line(4, 1), start), 4, &mut f.at(end));
        composed.map(|region| region.start)
    };
    assert_eq!(compose(Start::Fixed(764)), Some(Start::Fixed(32764)));
    assert_eq!(compose(Start::Fixed(768)), None);
    assert_eq!(compose(Start::Variable(Value::Arg(0))), None);
}

#[test]
fn no_value_breaks_its_known_bounds() {
    use BinaryOp::{Add, And, LShr, Mul, Or, Shl, Sub, UDiv, URem};
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    for _ in 0..3000 {
        let (mut f, end) = scratch();
        let mut value = Value::Arg(0);
        for _ in 0..3 {
            let op = *[Add, Sub, Mul, Shl, LShr, UDiv, URem, And, Or].choose(rng).unwrap();
            value = f.at(end).binary_int(op, value, rng.random_range(1..16));
        }
        let bits = evaluate(&f, value, [rng.random(), 0]) as u16;
        let known = KnownBits::of(&f, value);
        assert!(u64::from(bits) & !known.possible == 0 && u64::from(bits) <= known.most);
    }
}
