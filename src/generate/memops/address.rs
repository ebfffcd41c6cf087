//! Buffers, and the ways in which a base and byte offsets reach a gather or a scatter.

use std::ops::Range;

use rand::Rng;
use smallvec::SmallVec;

use super::Element;
use super::index::{self, Index, broadcast};
use crate::generate::generator::Generator;
use crate::ir::{
    Align, Attribute, BinaryOp, CastOp, ConstantKind, Flags, Lane, Name, Op, Type, TypeKind, Value,
};

/// The most bytes that a kernel keeps in a variable of its own, if it can take a parameter instead.
const MAX_TABLE: i64 = 1024;

const ALIGNED: Attribute = Attribute::Text(Name::new_static("align 64"));

/// A pointer parameter; often one that is in use already, so that accesses meet.
fn parameter(g: &mut Generator<'_>, element: Element) -> Value {
    let is_buffer =
        |index: &u32| g.function.params()[*index as usize].attributes.contains(&ALIGNED);
    let buffers: SmallVec<u32, 8> =
        (0..g.function.params().len() as u32).filter(is_buffer).collect();
    let ty = element.ty.pointer(0);
    if !buffers.is_empty() && (buffers.len() >= 3 || g.draw.percent(50)) {
        let buffer = Value::Arg(g.draw.pick(&buffers));
        return g.build().bitcast(buffer, ty);
    }
    let (index, buffer) = (g.function.params().len(), g.function.add_param(ty));
    g.function.param_mut(index).attributes.push(ALIGNED);
    buffer
}

/// A variable of exactly this many bytes, all defined and aligned to 64.
fn table(g: &mut Generator<'_>, element: Element, len: i64) -> Value {
    let (pointer, align) = (element.ty.pointer(0), Align::new(64));
    let lanes = g.ispc().target.lanes;
    if len <= i64::from(lanes) * element.size && g.draw.percent(60) {
        let allocated = element.ty.vector(lanes);
        let local = g.prologue().value(Op::Alloca { allocated, align }, allocated.pointer(0), &[]);
        let content = g.variable(allocated);
        g.build().store(content, local, 64);
        return g.build().bitcast(local, pointer);
    }
    let mut bytes = vec![0; len as usize];
    g.draw.noise().fill_bytes(&mut bytes);
    let ty = Type::new(TypeKind::Array { element: Type::I8, len: len as u64 });
    let content = g.module.constants.intern(ty, ConstantKind::Bytes(bytes.into()));
    let global = g.global("table", ty, content);
    g.module.globals.last_mut().expect("the table").1.align = align;
    constant(g, Op::Cast(CastOp::BitCast), pointer, &[global])
}

fn constant(g: &mut Generator<'_>, op: Op, ty: Type, operands: &[Value]) -> Value {
    g.function.constants.intern(ty, ConstantKind::Expr(op, Flags::empty(), operands.into()))
}

/// A pointer to an element, around which these bytes can be read and written.
pub fn buffer(g: &mut Generator<'_>, element: Element, bytes: Range<i64>) -> Value {
    let len = bytes.end - bytes.start;
    if !g.in_helper && (len > MAX_TABLE || !g.draw.percent(30)) {
        return parameter(g, element);
    }
    // Array types are interned for good, so big ones come in few sizes.
    let len = if len > MAX_TABLE { (len as u64).next_power_of_two() as i64 } else { len };
    let table = table(g, element, len);
    if bytes.start == 0 {
        return table;
    }
    // This points outside the table if every offset is positive.
    step(g, element, table, Value::i32((-bytes.start / element.size) as i32))
}

/// A pointer aligned to 64, for an index that is not negative.
pub fn aligned_buffer(g: &mut Generator<'_>, element: Element, index: Index) -> Value {
    buffer(g, element, 0..(index.max + 1) * element.size)
}

fn step(g: &mut Generator<'_>, element: Element, pointer: Value, by: Value) -> Value {
    g.build().value(Op::GetElementPtr { source: element.ty }, element.ty.pointer(0), &[pointer, by])
}

fn address_type(g: &Generator<'_>) -> Type {
    Type::int(g.module.layout.pointer_bits(0))
}

/// An index times a positive number. Sometimes that only works by shifting junk out at the top.
pub fn scaled(g: &mut Generator<'_>, index: Index, factor: i64) -> Value {
    let (ty, twos) = (g.type_of(index.value), i64::from(factor.trailing_zeros()));
    if twos > 0 && g.draw.percent(12) {
        let junk = if g.draw.percent(50) { g.variable(ty) } else { g.constant(ty) };
        let junk = g.build().binary_int(
            BinaryOp::Shl,
            junk,
            i64::from(ty.int_bits().unwrap_or(32)) - twos,
        );
        let sum = g.build().binary(BinaryOp::Add, index.value, junk);
        return g.build().binary_int(BinaryOp::Mul, sum, factor);
    }
    let shifts = factor == 1 << twos && !g.draw.percent(40);
    let by = index::number(g, index, if shifts { twos } else { factor });
    let op = if shifts { BinaryOp::Shl } else { BinaryOp::Mul };
    if factor == 1 { index.value } else { index::exact(g, op, index, by).value }
}

/// Byte offsets as wide as a pointer. Under 32-bit addressing the front end multiplies first.
pub fn offsets(g: &mut Generator<'_>, index: Index, stride: i64) -> Value {
    let (wide, unsigned) = (g.varying(address_type(g)), index.min >= 0 && g.draw.percent(25));
    let extension = if unsigned { CastOp::ZExt } else { CastOp::SExt };
    if let Some(lanes) = g.function.constants.lanes(index.value) {
        let width = g.type_of(index.value).int_bits().unwrap_or(32);
        let offset = |lane: Lane| Lane::Bits((lane.signed(width).unwrap_or(0) * stride) as u64);
        let lanes: SmallVec<Lane, 64> = lanes.iter().map(offset).collect();
        g.function.constants.from_lanes(wide, lanes)
    } else if g.ispc().force_32bit_addressing == g.draw.percent(15) {
        let value = g.build().cast(extension, index.value, wide);
        scaled(g, Index { value, ..index }, stride)
    } else {
        let product = scaled(g, index, stride);
        g.build().cast(extension, product, wide)
    }
}

/// The addresses of elements at some index.
pub fn any(g: &mut Generator<'_>, element: Element) -> Value {
    let ty = if g.draw.percent(15) { address_type(g) } else { Type::I32 };
    let index = index::any(g, ty);
    of_index(g, element, index)
}

/// The addresses of `a[index]`, or of a field of it.
pub fn of_index(g: &mut Generator<'_>, element: Element, index: Index) -> Value {
    let fields = if g.draw.percent(20) { g.draw.pick(&[3, 2, 6]) } else { 1 };
    let (stride, field) =
        (fields * element.size, i64::from(g.draw.below(fields as u32)) * element.size);
    let mut offsets = offsets(g, index, stride);
    let bytes = index.min * stride + field..index.max * stride + field + element.size;
    let mut base = buffer(g, element, bytes.clone());
    let (ty, wide) = (address_type(g), g.type_of(offsets));
    match g.draw.below(24) {
        // The base is far from the buffer, and the offsets lead back.
        0 => {
            let far = g.variable(ty);
            base = step(g, element, base, far);
            let back = g.build().binary_int(BinaryOp::Mul, far, element.size);
            let back = broadcast(g, back);
            offsets = g.build().binary(BinaryOp::Sub, offsets, back);
        }
        // Each lane picks one of two buffers.
        1 => {
            let other = buffer(g, element, bytes);
            let [a, b] = [base, other].map(|base| add_base(g, base, offsets));
            let choice = g.predicate(wide.with_element(Type::I1));
            let either = g.build().select(choice, a, b);
            return g.build().binary_int(BinaryOp::Add, either, field);
        }
        // A loaded number that looks like a pointer, and is none.
        2 => {
            let zero = g.int(ty, 0);
            let decoy = reloaded(g, zero);
            let decoy = broadcast(g, decoy);
            offsets = g.build().binary(BinaryOp::Add, decoy, offsets);
        }
        _ => {}
    }
    let addresses = add_base(g, base, offsets);
    if field == 0 { addresses } else { g.build().binary_int(BinaryOp::Add, addresses, field) }
}

/// A value after a trip through memory.
fn reloaded(g: &mut Generator<'_>, value: Value) -> Value {
    let allocated = g.type_of(value);
    let slot = g.prologue().value(
        Op::Alloca { allocated, align: Align::new(8) },
        allocated.pointer(0),
        &[],
    );
    g.build().store(value, slot, 8);
    g.build().load(allocated, slot, 8)
}

/// A pointer plus byte offsets, in one of the forms that LLVM leaves that in.
pub fn add_base(g: &mut Generator<'_>, pointer: Value, offsets: Value) -> Value {
    let (ty, wide) = (address_type(g), g.type_of(offsets));
    let base = if pointer.is_constant() && !g.draw.percent(30) {
        let address = constant(g, Op::Cast(CastOp::PtrToInt), ty, &[pointer]);
        let folded = g
            .function
            .constants
            .lanes(offsets)
            .map(|lanes| lanes.iter().collect::<SmallVec<Lane, 64>>());
        let lanes: SmallVec<Value, 64> = (0..wide.lanes() as usize)
            .map(|lane| match folded.as_ref().map(|offsets| offsets[lane]) {
                None | Some(Lane::Bits(0)) => address,
                Some(offset) => {
                    let offset = g.function.constants.from_lanes(ty, [offset]);
                    constant(g, Op::Binary(BinaryOp::Add), ty, &[address, offset])
                }
            })
            .collect();
        let base = g.function.constants.aggregate(wide, &lanes);
        if folded.is_some() {
            return base;
        }
        base
    } else {
        varying_base(g, pointer, wide)
    };
    let (left, right) = if g.draw.percent(30) { (offsets, base) } else { (base, offsets) };
    let addresses = g.build().binary(BinaryOp::Add, left, right);
    if !g.draw.percent(4) {
        return addresses;
    }
    // A slice pointer: the addresses, and beside them their lanes' positions.
    let slice = g.build().insert_value(Value::Undef(Type::structure(&[wide, wide])), addresses, 0);
    let slice = g.build().insert_value(slice, offsets, 1);
    g.build().extract_value(slice, 0)
}

fn varying_base(g: &mut Generator<'_>, pointer: Value, wide: Type) -> Value {
    let form = g.draw.below(24);
    if form == 0 {
        let pointers = broadcast(g, pointer);
        return g.build().cast(CastOp::PtrToInt, pointers, wide);
    }
    let address = g.build().cast(CastOp::PtrToInt, pointer, wide.element());
    match form {
        1 if wide.lanes() <= 4 => (0..wide.lanes() as i32)
            .fold(Value::Undef(wide), |vector, lane| {
                g.build().insert_element(vector, address, Value::i32(lane))
            }),
        2 | 3 => {
            let loaded = reloaded(g, address);
            broadcast(g, loaded)
        }
        // An addition that has moved above the broadcast, and its undoing.
        4 | 5 => {
            let by = g.draw.pick(&[16, 64, 8]);
            let first = g.build().insert_element(Value::Undef(wide), address, Value::i32(0));
            let addend =
                g.lanewise(wide, |lane, _| if lane == 0 { Lane::Bits(by) } else { Lane::Poison });
            let sum = g.build().binary(BinaryOp::Add, first, addend);
            let spread = g.build().shuffle(sum, Value::Poison(wide), (0..wide.lanes()).map(|_| 0));
            g.build().binary_int(BinaryOp::Add, spread, -(by as i64))
        }
        _ => broadcast(g, address),
    }
}
