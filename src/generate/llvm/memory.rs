//! Loads and stores: of stack slots, of buffers that the kernel is given, and of globals.

use super::{packed, unpack};
use crate::generate::generator::Generator;
use crate::ir::{Align, Attribute, Flags, Name, Op, Type, TypeKind, Value};

/// What the kernel asks of a buffer: sixteen elements of the widest type.
const BUFFER_ATTRIBUTES: [&str; 3] = ["nonnull", "align 8", "dereferenceable(128)"];
const BUFFER_ELEMENTS: u32 = 16;

/// An element that fills its bytes, so that memory holds no padding.
fn stored_element(g: &mut Generator<'_>) -> Type {
    Some(g.element())
        .filter(|ty| matches!(ty.lane_bits(), Some(8 | 16 | 32 | 64)))
        .unwrap_or(Type::I32)
}

fn array(element: Type, len: u32) -> Type {
    Type::new(TypeKind::Array { element, len: len.into() })
}

/// A small struct or array, perhaps nested.
pub fn aggregate_type(g: &mut Generator<'_>) -> Type {
    let (first, second) = (stored_element(g), stored_element(g));
    match g.draw.below(4) {
        0 => Type::structure(&[first, second]),
        1 => Type::structure(&[first.vector(g.draw.range(1..=4)), second]),
        2 => array(first, g.draw.range(2..=3)),
        _ => Type::structure(&[first, array(second, 2)]),
    }
}

fn element_address(g: &mut Generator<'_>, source: Type, result: Type, operands: &[Value]) -> Value {
    let flags = if g.draw.percent(60) { Flags::INBOUNDS } else { Flags::empty() };
    g.build().flagged(Op::GetElementPtr { source }, flags, result.pointer(0), operands)
}

/// Fills a stack slot, changes one member through a computed address, and reads it all back.
pub fn local(g: &mut Generator<'_>) {
    let ty = aggregate_type(g);
    let slot =
        g.prologue().value(Op::Alloca { allocated: ty, align: Align::new(32) }, ty.pointer(0), &[]);
    let content = packed(g, ty);
    g.build().store(content, slot, 32);
    let (mut member, mut path) = (ty, vec![slot, Value::i32(0)]);
    while member.is_aggregate() {
        let (count, is_array) =
            (member.member_count() as u32, matches!(member.kind(), TypeKind::Array { .. }));
        let index = g.draw.below(count);
        path.push(if is_array { g.position(count) } else { Value::i32(index as i32) });
        member = member.member(index.into()).expect("a member");
    }
    let address = element_address(g, ty, member, &path);
    let new = g.operand(member);
    g.build().store(new, address, 1);
    let changed = g.build().load(ty, slot, 32);
    unpack(g, changed);
}

/// Loads and stores that may overlap, in a buffer that is an argument.
pub fn buffer(g: &mut Generator<'_>) {
    if g.in_helper {
        return;
    }
    let element = stored_element(g);
    let base = g.function.add_param(element.pointer(0));
    let attributes = BUFFER_ATTRIBUTES.map(|text| Attribute::Text(Name::new_static(text)));
    g.function.param_mut(g.function.params().len() - 1).attributes.extend(attributes);
    accesses(g, base, element, true);
}

/// The same in a global, which may be a constant.
pub fn table(g: &mut Generator<'_>) {
    let element = stored_element(g);
    let ty = element.vector(BUFFER_ELEMENTS);
    let content = g.constant(ty);
    let initializer = g.module.constants.import(&g.function.constants, content);
    let global = g.global("table", ty, initializer);
    let writable = g.draw.percent(50);
    g.module.globals.last_mut().expect("the new global").1.constant = !writable;
    let base = g.build().bitcast(global, element.pointer(0));
    accesses(g, base, element, writable);
}

fn accesses(g: &mut Generator<'_>, base: Value, element: Type, writable: bool) {
    let align = u64::from(element.lane_bits().expect("a number") / 8);
    for _ in 0..g.draw.range(1..=3) {
        let ty =
            Some(g.shape(element)).filter(|ty| ty.lanes() <= BUFFER_ELEMENTS).unwrap_or(element);
        let index = g.position(BUFFER_ELEMENTS - ty.lanes() + 1);
        let first = element_address(g, element, element, &[base, index]);
        let address = g.build().bitcast(first, ty.pointer(0));
        if writable && g.draw.percent(45) {
            let value = g.operand(ty);
            g.build().store(value, address, align);
        } else {
            let value = g.build().load(ty, address, align);
            g.keep(value);
        }
    }
}
