//! The `memops` profile: accesses as ISPC's front end writes them, and their near misses.
//!
//! Every active lane is aligned and inside its buffer. An inactive lane may be wild, or poison.

mod address;
mod index;

use smallvec::SmallVec;

use self::index::Index;
use super::generator::Generator;
use super::pool::Val;
use super::profile::{Recipe, Step, step};
use super::{arithmetic, calls, control};
use crate::ir::{
    BinaryOp, CastOp, Flags, IntPredicate, IspcOptions, IspcTarget, Lane, Op, Type, Value,
};

pub const STEPS: &[Step] = &[
    step(12, gather_or_scatter),
    step(3, bounds_checked),
    step(2, across_a_wrap),
    step(3, already_split),
    step(3, masked),
    step(1, prefetch),
];

pub const RECIPE: Recipe = Recipe {
    steps: &[STEPS, STEPS, STEPS, STEPS, arithmetic::STEPS, control::STEPS, calls::STEPS],
    body: |g| {
        let ispc = g.ispc();
        if ispc.pointer_bits == 32 {
            g.module.layout = "e-p:32:32-i64:64".parse().expect("a well-formed layout");
        }
        g.odds.lanes = [ispc.target.lanes; 2];
        gather_or_scatter(g);
        g.fill(g.options.size.saturating_sub(g.written()));
    },
    ..Recipe::PLAIN
};

/// An element type, with the suffix of its builtins.
#[derive(Clone, Copy)]
struct Element {
    ty: Type,
    suffix: &'static str,
    size: i64,
}

const ELEMENTS: &[Element] = &[
    Element { ty: Type::I32, suffix: "i32", size: 4 },
    Element { ty: Type::I32, suffix: "i32", size: 4 },
    Element { ty: Type::FLOAT, suffix: "float", size: 4 },
    Element { ty: Type::I8, suffix: "i8", size: 1 },
    Element { ty: Type::I16, suffix: "i16", size: 2 },
    Element { ty: Type::HALF, suffix: "half", size: 2 },
    Element { ty: Type::I64, suffix: "i64", size: 8 },
    Element { ty: Type::DOUBLE, suffix: "double", size: 8 },
];

impl Generator<'_> {
    /// The options of this case. Unless they were given, they are drawn once and recorded.
    fn ispc(&mut self) -> IspcOptions {
        if let Some(options) = self.ispc.or(self.options.ispc) {
            return options;
        }
        let all = IspcTarget::ALL;
        let [a, b] = [(); 2].map(|()| &all[self.draw.below(all.len() as u32) as usize]);
        // Wide gangs cost more to run, and have the same rules.
        let mut options = IspcOptions::new(if a.lanes <= b.lanes || b.xe { a } else { b });
        let (xe, draw) = (options.target.xe, &mut self.draw);
        options.pointer_bits = if !xe && !self.recipe.genx && draw.percent(12) { 32 } else { 64 };
        options.force_32bit_addressing &= !draw.percent(25);
        options.wrap_signed_int ^= draw.percent(30);
        options.force_aligned_memory = draw.percent(8);
        options.fast_masked_vload = draw.percent(8);
        options.disable_gathers = draw.percent(10);
        options.disable_scatters = draw.percent(10);
        options.xe_unsafe_masked_load = xe && draw.percent(50);
        options.record(&mut self.module);
        *self.ispc.insert(options)
    }

    /// A vector with a lane for each program instance.
    fn varying(&mut self, element: Type) -> Type {
        element.vector(self.ispc().target.lanes)
    }
}

/// Which lanes are on, as `i1`s. Under forced alignment, only an `aligned` access has all on.
fn active_lanes(g: &mut Generator<'_>, aligned: bool) -> Value {
    let ty = g.varying(Type::I1);
    let off = g.draw.below(ty.lanes());
    match g.draw.below(16) {
        0..7 if aligned || !g.ispc().force_aligned_memory => g.int(ty, -1),
        7 => Value::Zero(ty),
        8 => g.lanewise(ty, |lane, random| Lane::Bits(random & u64::from(lane != off))),
        9 => g.lanewise(ty, |lane, _| Lane::Bits(u64::from(lane != off))),
        10 | 11 => {
            let count = g.bounded(Type::I32, 2 * ty.lanes());
            let (count, lanes) = (index::broadcast(g, count), index::ramp(g, Type::I32, 0, 1));
            let order = g.draw.pick(&[IntPredicate::Slt, IntPredicate::Sge]);
            g.build().icmp(order, lanes, count)
        }
        _ => g.predicate(ty),
    }
}

/// The active lanes in the target's mask type.
fn mask(g: &mut Generator<'_>, active: Value) -> Value {
    let ty = g.ispc().target.mask_type();
    let Some(lanes) = g.function.constants.lanes(active).filter(|_| !g.draw.percent(5)) else {
        return g.build().cast(CastOp::SExt, active, ty);
    };
    let on = |lane| Lane::Bits(if lane == Lane::Bits(0) { 0 } else { u64::MAX });
    let lanes: SmallVec<Lane, 64> = lanes.iter().map(on).collect();
    g.function.constants.from_lanes(ty, lanes)
}

/// Calls the builtin that reads, or the one that writes. `name` is the rest of their names.
fn access(
    g: &mut Generator<'_>,
    write: bool,
    name: [&str; 3],
    element: Element,
    address: &[Value],
    active: Value,
) {
    let (name, ty) =
        ([name[0], name[1], name[2], "_", element.suffix].concat(), g.varying(element.ty));
    let mut arguments = SmallVec::<Value, 6>::from(address);
    if write {
        arguments.push(g.operand(ty));
    }
    arguments.push(mask(g, active));
    let value = g.call(&name, if write { Type::VOID } else { ty }, &arguments);
    if write {
        return;
    }
    let defined = g.function.constants.is_all_ones(active);
    if defined || g.draw.percent(40) {
        g.keep_val(Val { value, ty, defined });
    } else {
        let other = g.splat(ty);
        let merged = g.build().select(active, value, other);
        g.keep(merged);
    }
}

/// A gather or a scatter; `form` is what follows that word in its name.
fn lanewise_access(
    g: &mut Generator<'_>,
    form: &str,
    bits: u32,
    element: Element,
    address: &[Value],
    active: Value,
) {
    let write = g.draw.percent(35);
    let verb = if write { "__pseudo_scatter" } else { "__pseudo_gather" };
    access(g, write, [verb, form, if bits == 32 { "32" } else { "64" }], element, address, active);
}

fn plain_access(g: &mut Generator<'_>, element: Element, addresses: Value, active: Value) {
    lanewise_access(g, "", g.module.layout.pointer_bits(0), element, &[addresses], active);
}

fn gather_or_scatter(g: &mut Generator<'_>) {
    let element = g.draw.pick(ELEMENTS);
    let aligned = g.ispc().force_aligned_memory && g.draw.percent(50);
    let addresses = if aligned {
        let index = index::aligned_run(g);
        let (offsets, base) =
            (address::offsets(g, index, element.size), address::aligned_buffer(g, element, index));
        address::add_base(g, base, offsets)
    } else {
        address::any(g, element)
    };
    for _ in 0..g.draw.pick(&[1, 1, 1, 2]) {
        let active = active_lanes(g, aligned);
        plain_access(g, element, addresses, active);
    }
}

/// `if (i >= min && i <= max) a[i]`, for any `i`. Where that is false the address may be poison.
fn bounds_checked(g: &mut Generator<'_>) {
    let element = g.draw.pick(ELEMENTS);
    let (start, stride) = (g.variable(Type::I32), g.draw.pick(&[1, 0, 1, 0, 2, -1]));
    let (start, steps) = (index::broadcast(g, start), index::ramp(g, Type::I32, 0, stride));
    let (min, max) = (g.draw.pick(&[0, 0, -8, 3]), g.draw.pick(&[63, 4, 20]));
    let wrapped = g.build().binary(BinaryOp::Add, start, steps);
    let (above, span) = (g.build().binary_int(BinaryOp::Sub, wrapped, min), g.type_of(start));
    let span = g.int(span, max - min);
    let inside = g.build().icmp(IntPredicate::Ule, above, span);
    let flags = index::signed_flags(g);
    let ty = g.type_of(start);
    let value = g.build().flagged(Op::Binary(BinaryOp::Add), flags, ty, &[start, steps]);
    let addresses = address::of_index(g, element, Index { value, min, max });
    plain_access(g, element, addresses, inside);
}

/// A 32-bit index that wraps within the gang. Only the lanes on one side of the wrap are active.
fn across_a_wrap(g: &mut Generator<'_>) {
    if g.module.layout.pointer_bits(0) != 64 {
        return;
    }
    let (element, lanes) = (g.draw.pick(ELEMENTS), g.ispc().target.lanes);
    let (narrow, wide, reach) = (g.varying(Type::I32), g.varying(Type::I64), i64::from(lanes));
    let (signed, beyond) = (!g.draw.percent(30), !g.draw.percent(40));
    let shift = g.bounded(Type::I32, 2 * lanes);
    let start =
        g.build().binary_int(BinaryOp::Add, shift, if signed { i32::MIN.into() } else { 0 });
    let (start, steps) = (index::broadcast(g, start), index::ramp(g, Type::I32, -reach, 1));
    let wrapped = g.build().binary(BinaryOp::Add, start, steps);
    let side = if signed == beyond { IntPredicate::Slt } else { IntPredicate::Sge };
    let active = g.build().icmp(side, wrapped, Value::Zero(narrow));
    let flags = if beyond { index::signed_flags(g) } else { Flags::empty() };
    let index = g.build().flagged(Op::Binary(BinaryOp::Add), flags, narrow, &[start, steps]);
    let ty = if g.draw.percent(40) { narrow } else { wide };
    let extended = g.build().cast(if signed { CastOp::SExt } else { CastOp::ZExt }, index, ty);
    let wrap_at = (if beyond { 0 } else { 1 << 32 }) - (if signed { 1 << 31 } else { 0 });
    let value = g.build().binary_int(BinaryOp::Sub, extended, wrap_at);
    let addresses = address::of_index(g, element, Index { value, min: -reach, max: 2 * reach });
    plain_access(g, element, addresses, active);
}

/// A call in a base-and-offsets form, as an earlier run of the pass leaves it.
fn already_split(g: &mut Generator<'_>) {
    let element = g.draw.pick(ELEMENTS);
    let bits = g.draw.pick(&[32, g.module.layout.pointer_bits(0)]);
    let (mut index, scale) =
        (index::any(g, Type::int(bits)), g.draw.pick(&[element.size, 1, 2, 8]));
    let stride = scale.max(element.size);
    index.value = address::scaled(g, index, stride / scale);
    let (first, step) = (g.draw.pick(&[0, 0, 3]), g.draw.pick(&[0, 0, 1]));
    let factored = g.draw.percent(70);
    let last = first + step * i64::from(g.ispc().target.lanes);
    // A software gather reads the base too.
    let bytes = index.min.min(0) * stride..index.max.max(0) * stride + (last + 1) * element.size;
    let base = address::buffer(g, element, bytes);
    let base = g.build().bitcast(base, Type::I8.pointer(0));
    let (scale, active) = (Value::i32(scale as i32), active_lanes(g, false));
    if factored {
        let delta = index::ramp(g, Type::int(bits), first * element.size, step * element.size);
        lanewise_access(
            g,
            "_factored_base_offsets",
            bits,
            element,
            &[base, index.value, scale, delta],
            active,
        );
    } else {
        lanewise_access(g, "_base_offsets", bits, element, &[base, scale, index.value], active);
    }
}

fn masked(g: &mut Generator<'_>) {
    let (element, write, options) = (g.draw.pick(ELEMENTS), g.draw.percent(50), g.ispc());
    let first = if options.force_aligned_memory { 0 } else { g.draw.pick(&[0, 1, 5]) };
    let whole =
        Index { value: Value::i32(0), min: 0, max: first + i64::from(options.target.lanes) - 1 };
    let base = address::aligned_buffer(g, element, whole);
    let (source, pointer) = (element.ty, element.ty.pointer(0));
    let pointer =
        g.build().value(Op::GetElementPtr { source }, pointer, &[base, Value::i32(first as i32)]);
    let target = if write { g.varying(element.ty) } else { Type::I8 };
    let pointer = g.build().bitcast(pointer, target.pointer(0));
    let name = if write {
        g.draw.pick(&["__pseudo_masked_store", "__masked_store", "__masked_store_blend"])
    } else if options.target.xe && g.draw.percent(40) {
        "__masked_load_blend"
    } else {
        "__masked_load"
    };
    let active = active_lanes(g, true);
    access(g, write, [name, "", ""], element, &[pointer], active);
}

fn prefetch(g: &mut Generator<'_>) {
    let name = g.draw.pick(&[
        "__pseudo_prefetch_read_varying_1",
        "__pseudo_prefetch_read_varying_nt",
        "__pseudo_prefetch_write_varying_2",
        "__prefetch_read_varying_3",
    ]);
    let (ty, none) = (g.varying(Type::I64), Value::Zero(g.varying(Type::I1)));
    let addresses = if g.draw.percent(50) { address::any(g, ELEMENTS[0]) } else { g.operand(ty) };
    let addresses = g.build().cast(CastOp::ZExt, addresses, ty);
    let active = if g.draw.percent(30) { none } else { active_lanes(g, true) };
    let mask = mask(g, active);
    g.call(name, Type::VOID, &[addresses, mask]);
}
