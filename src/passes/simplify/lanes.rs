//! The lanes of a vector as scalars that already exist.

use smallvec::SmallVec;

use crate::ir::{ConstantKind, Function, Lane, Op, Type, Value};
use crate::passes::pinned::is_pinned;

/// How many inserts are followed, which also ends a cycle in unreachable code.
const MAX_INSERTS: usize = 1024;

/// A constant that is a valid index into a vector of this type. Indices are unsigned.
pub fn constant_index(function: &Function, index: Value, vector: Type) -> Option<u32> {
    let index = function.constants.lanes(index)?.get(0).bits()?;
    (index < vector.lanes().into()).then_some(index as u32)
}

/// A vector as inserts at constant indices into a root.
pub struct Chain {
    /// Latest first.
    inserts: SmallVec<[(u32, Value); 8]>,
    root: Value,
}

impl Chain {
    /// None if the chain is too long to follow.
    pub fn of(function: &Function, vector: Value) -> Option<Self> {
        let (mut chain, ty) =
            (Self { inserts: SmallVec::new(), root: vector }, function.type_of(vector));
        while let Some(insert) = function.defined_by(chain.root, Op::InsertElement)
            && let Some(index) = constant_index(function, function.operand(insert, 2), ty)
        {
            if chain.inserts.len() == MAX_INSERTS {
                return None;
            }
            chain.inserts.push((index, function.operand(insert, 1)));
            chain.root = function.operand(insert, 0);
        }
        Some(chain)
    }

    /// The scalar in a lane, if it is known and may be used elsewhere.
    pub fn lane(&self, function: &mut Function, index: u32) -> Option<Value> {
        if let Some(&(_, scalar)) = self.inserts.iter().find(|insert| insert.0 == index) {
            return (!is_pinned(function, scalar)).then_some(scalar);
        }
        let (element, constants) = (function.type_of(self.root).element(), &mut function.constants);
        match (self.root, constants.kind(self.root)) {
            (Value::Undef(_), _) => Some(Value::Undef(element)),
            (Value::Poison(_), _) => Some(Value::Poison(element)),
            (Value::Zero(_), _) => Some(constants.zero(element)),
            (_, Some(ConstantKind::Aggregate(members))) => Some(members[index as usize]),
            (_, Some(ConstantKind::Lanes(lanes))) => {
                let lane = lanes[index as usize];
                Some(constants.from_lanes(element, [lane]))
            }
            _ => None,
        }
    }
}

/// A constant, cast to another type of the same size. It is never less defined than the cast.
pub fn bitcast_constant(
    function: &mut Function,
    value: Value,
    to: Type,
    big_endian: bool,
) -> Option<Value> {
    match value {
        Value::Undef(_) => return Some(Value::Undef(to)),
        Value::Poison(_) => return Some(Value::Poison(to)),
        Value::Zero(_) => return Some(function.constants.zero(to)),
        _ => {}
    }
    let lanes = function.constants.lanes(value)?;
    let (from_bits, to_bits) =
        (function.type_of(value).lane_bits()?, to.lane_bits().filter(|&bits| bits <= 64)?);
    // The bits of the whole value are numbered from the least significant.
    let place = |index: u32, count: u32| if big_endian { count - 1 - index } else { index };
    let piece = |index: u32| {
        let start = place(index, to.lanes()) * to_bits;
        let (mut bits, mut defined, mut undef) = (0, false, false);
        for source in start / from_bits..=(start + to_bits - 1) / from_bits {
            match lanes.get(place(source, lanes.count() as u32) as usize) {
                Lane::Bits(part) => {
                    let at = source * from_bits;
                    bits |= if at >= start { part << (at - start) } else { part >> (start - at) };
                    defined = true;
                }
                Lane::Undef => undef = true,
                Lane::Poison => {}
            }
        }
        match (defined, undef) {
            (true, _) => Lane::Bits(bits),
            (false, true) => Lane::Undef,
            (false, false) => Lane::Poison,
        }
    };
    let pieces: SmallVec<[Lane; 32]> = (0..to.lanes()).map(piece).collect();
    Some(function.constants.from_lanes(to, pieces))
}
