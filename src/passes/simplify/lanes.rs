//! The lanes of a vector as scalars that already exist.

use smallvec::SmallVec;

use crate::ir::{ConstantKind, Function, Op, Type, Value};
use crate::passes::pinned::Pins;

/// A constant that is a valid index into a vector of this type. Indices are unsigned.
pub fn constant_index(function: &Function, index: Value, vector: Type) -> Option<u32> {
    let index = function.constants.lanes(index)?.get(0).bits()?;
    (index < vector.lanes().into()).then_some(index as u32)
}

/// A vector as inserts at constant indices into a root.
pub struct Chain {
    /// Latest first.
    inserts: SmallVec<(u32, Value), 8>,
    root: Value,
}

impl Chain {
    pub fn of(function: &Function, vector: Value) -> Self {
        let (mut chain, ty) =
            (Self { inserts: SmallVec::new(), root: vector }, function.type_of(vector));
        let mut unwritten = u64::MAX >> 64_u32.saturating_sub(ty.lanes());
        // In unreachable code an insert may be its own operand.
        while (unwritten != 0 || ty.lanes() > 64)
            && chain.inserts.len() < function.inst_count()
            && let Some(insert) = function.defined_by(chain.root, Op::InsertElement)
            && let Some(index) = constant_index(function, function.operand(insert, 2), ty)
        {
            unwritten &= !(1 << (index % 64));
            chain.inserts.push((index, function.operand(insert, 1)));
            chain.root = function.operand(insert, 0);
        }
        chain
    }

    /// The scalar in a lane, if it is known and may be used elsewhere.
    pub fn lane(&self, function: &mut Function, pins: Pins<'_>, index: u32) -> Option<Value> {
        if let Some(&(_, scalar)) = self.inserts.iter().find(|insert| insert.0 == index) {
            return (!pins.holds(function, scalar)).then_some(scalar);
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
