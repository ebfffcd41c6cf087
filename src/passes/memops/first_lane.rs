//! Scalar code for the first lane of a vector that has a shape.
//!
//! That lane may be inactive, and poison by a flag that the active lanes keep to. The copy therefore
//! drops every flag. Each scalar stands beside the vector instruction that it copies.

use smallvec::SmallVec;

use super::facts::{broadcast_lane, plain_op};
use super::rewriter::Rewriter;
use crate::ir::{CastOp, Inst, Op, Value};
use crate::passes::pinned::Pins;

/// Copies whose operands are still those of their originals.
type Unfinished = SmallVec<Inst, 8>;

impl Rewriter<'_, '_> {
    /// A scalar itself, or the first lane of a vector that has a shape.
    pub fn first_lane(&mut self, value: Value) -> Value {
        let mut unfinished = Unfinished::new();
        let scalar = self.begin_first_lane(value, &mut unfinished);
        while let Some(copy) = unfinished.pop() {
            for index in 0..self.function.operands(copy).len() {
                let operand =
                    self.begin_first_lane(self.function.operand(copy, index), &mut unfinished);
                self.function.set_operand(copy, index, operand);
            }
        }
        scalar
    }

    fn begin_first_lane(&mut self, value: Value, unfinished: &mut Unfinished) -> Value {
        let (function, pins) = (&mut *self.function, Pins(self.module));
        let ty = function.type_of(value);
        if !ty.is_vector() {
            return value;
        }
        let Value::Inst(inst) = value else {
            let first = function.constants.lanes(value).expect("a constant with a shape").get(0);
            return function.constants.from_lanes(ty.element(), [first]);
        };
        if let Some(known) = self.first_lanes[inst] {
            return known;
        }
        let scalar = match plain_op(function, inst) {
            // Only a phi's input from a block that never runs has no shape.
            _ if self.facts.of(function, value).shape.is_none() => Value::Undef(ty.element()),
            Op::InsertElement if !pins.holds(function, function.operand(inst, 1)) => {
                function.operand(inst, 1)
            }
            Op::InsertElement => {
                let (index, next) = (function.operand(inst, 2), function.after(inst));
                function.at(next).extract_element(value, index)
            }
            Op::ShuffleVector => {
                let source = function.operand(inst, 0);
                let lane = Value::i32(broadcast_lane(function, inst).expect("a broadcast") as i32);
                match function.defined_by(source, Op::InsertElement).map(|it| function.operands(it))
                {
                    Some(&[_, scalar, index]) if index == lane && !pins.holds(function, scalar) => {
                        scalar
                    }
                    _ => function.before(inst).extract_element(source, lane),
                }
            }
            op => {
                debug_assert!(matches!(
                    op,
                    Op::Binary(_)
                        | Op::Cast(CastOp::SExt | CastOp::ZExt | CastOp::Trunc)
                        | Op::Select
                        | Op::Phi
                ));
                let operands = SmallVec::<Value, 4>::from(function.operands(inst));
                let copy = function.before(inst).inst(op, ty.element(), &operands);
                unfinished.push(copy);
                copy.into()
            }
        };
        self.first_lanes[inst] = Some(scalar);
        scalar
    }
}
