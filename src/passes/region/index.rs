//! Arithmetic on the `i16` offsets of indirect regions.
//!
//! It wraps, as the offsets do. A sum is therefore right whenever its true value fits an `i16`,
//! whatever its parts do on the way.

use super::Start;
use crate::ir::{BinaryOp, Builder, Function, Intrinsic, Op, Value};

impl Start {
    /// The variable part, if any, and the constant that is added to it.
    pub(super) fn split(self, function: &Function) -> (Option<Value>, i16) {
        let offset = match self {
            Self::Fixed(offset) => return (None, offset),
            Self::Variable(offset) | Self::PerRow(offset) => offset,
        };
        let peeled = offset.as_inst().and_then(|inst| {
            let sign = match function.op(inst) {
                Op::Binary(BinaryOp::Add) | Op::Intrinsic(Intrinsic::AddAddr) => 1,
                Op::Binary(BinaryOp::Sub) => -1,
                _ => return None,
            };
            let &[base, addend] = function.operands(inst) else { return None };
            let addend = function.constants.as_splat_int(addend)? * sign;
            (function.type_of(base) == function.type_of(offset)).then_some((base, addend as i16))
        });
        let (base, addend) = peeled.unwrap_or((offset, 0));
        (Some(base), addend)
    }
}

/// An offset under construction. Its constant is added last, where the hardware adds it for free.
#[derive(Clone, Copy, Default)]
pub(super) struct OffsetSum {
    variable: Option<Value>,
    constant: i16,
}

impl OffsetSum {
    /// Adds a constant.
    pub fn add_constant(&mut self, addend: i32) {
        self.constant = self.constant.wrapping_add(addend as i16);
    }

    /// Adds `scale` times a scalar start.
    pub fn add_start(&mut self, builder: &mut Builder<'_>, start: Start, scale: i32) {
        let (variable, constant) = start.split(builder.function);
        self.add_constant(scale.wrapping_mul(constant.into()));
        if let Some(variable) = variable {
            self.add_scaled(builder, variable, scale);
        }
    }

    /// Adds `scale` times the quotient of a non-negative offset and a positive constant.
    pub fn add_quotient(&mut self, builder: &mut Builder<'_>, offset: Value, by: u32, scale: i32) {
        if by > i16::MAX as u32 {
            return;
        }
        let quotient = if by.is_power_of_two() {
            builder.binary_int(BinaryOp::LShr, offset, by.trailing_zeros().into())
        } else {
            builder.binary_int(BinaryOp::UDiv, offset, by.into())
        };
        self.add_scaled(builder, quotient, scale);
    }

    fn add_scaled(&mut self, builder: &mut Builder<'_>, value: Value, scale: i32) {
        let term = match scale as u16 {
            0 => return,
            1 => value,
            scale if scale.is_power_of_two() => {
                builder.binary_int(BinaryOp::Shl, value, scale.trailing_zeros().into())
            }
            scale => builder.binary_int(BinaryOp::Mul, value, scale.into()),
        };
        self.variable =
            Some(self.variable.map_or(term, |sum| builder.binary(BinaryOp::Add, sum, term)));
    }

    /// The sum, as one of `existing` if it is equal to that.
    pub fn finish(self, builder: &mut Builder<'_>, existing: [Start; 2]) -> Start {
        let Some(variable) = self.variable else { return Start::Fixed(self.constant) };
        let is_sum =
            |start: &Start| start.split(builder.function) == (self.variable, self.constant);
        existing.into_iter().find(is_sum).unwrap_or_else(|| {
            Start::Variable(match self.constant {
                0 => variable,
                constant => builder.binary_int(BinaryOp::Add, variable, constant.into()),
            })
        })
    }
}
