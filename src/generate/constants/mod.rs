//! Constants of every shape and size, in every kind of operand.

mod lanes;
mod operands;
mod phis;
mod sends;

use super::generator::Generator;
use super::profile::{Recipe, Step, step};
use super::{arithmetic, control};
use crate::ir::Type;

/// Steps that can stand anywhere in a GenX kernel.
pub const STEPS: &[Step] = &[
    step(24, operands::binary),
    step(3, operands::compare),
    step(5, operands::select),
    step(5, operands::predicate),
    step(5, operands::read),
    step(7, operands::write),
    step(3, operands::load),
    step(4, operands::output),
    step(2, operands::call),
    step(2, operands::aggregate),
    step(2, operands::addresses),
    step(2, sends::three_sources),
    step(3, sends::surface_message),
    step(1, sends::sample),
    step(1, sends::assembly),
    step(5, phis::web),
    step(2, phis::carried),
    step(1, phis::constant_branch),
];

/// The profile. Its SIMD branches start from a full mask, so they are not for other profiles.
pub const RECIPE: Recipe = Recipe {
    steps: &[STEPS, &[step(2, phis::simd_if)], arithmetic::STEPS, control::STEPS],
    ..Recipe::GENX
};

/// A vector type, now and then wider than two registers or than any instruction.
fn any_size(g: &mut Generator<'_>) -> Type {
    let element = g.element();
    let wide = g.draw.percent(4);
    element.vector(if wide { g.draw.pick(&[64, 33, 48, 40, 100, 128]) } else { g.lanes() })
}
