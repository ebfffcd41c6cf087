//! `simplify`: vector phis and extracts that need not be vectors.

mod lanes;
mod phi;

use smallvec::SmallVec;

use self::lanes::Chain;
use super::pass::rules;
use super::pinned::Pins;
use super::{Pass, PassContext, Refusal};
use crate::ir::{CastOp, Function, Inst, Module, Name, Op, Type, Value};

rules! {
    RetypePhi = "retype-phi",
    ScalarizePhi = "scalarize-phi",
    ExtractToSelect = "extract-to-select",
}

/// The `simplify` pass.
pub struct Simplify;

impl Pass for Simplify {
    fn name(&self) -> &'static str {
        "simplify"
    }

    fn rules(&self) -> &[&'static str] {
        Rule::NAMES
    }

    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal> {
        for index in 0..module.functions.len() {
            let function = &module.functions[index];
            let has_rule = |&inst: &Inst| match function.op(inst) {
                Op::Phi => function.type_of(inst).is_vector(),
                op => op == Op::ExtractElement,
            };
            let candidates: SmallVec<Inst, 32> = function.all_insts().filter(has_rule).collect();
            if !candidates.is_empty() {
                module.edit_function(index, |module, function| {
                    let rules =
                        candidates.into_iter().filter_map(|inst| simplify(module, function, inst));
                    rules.for_each(|rule| context.fire(rule));
                });
            }
        }
        Ok(())
    }
}

fn simplify(module: &Module, function: &mut Function, inst: Inst) -> Option<Rule> {
    // An earlier rewrite may have erased it.
    function.block_of(inst)?;
    if function.op(inst) == Op::ExtractElement {
        extract_to_select(Pins(module), function, inst).map(|()| Rule::ExtractToSelect)
    } else if phi::retype(module, function, inst).is_some() {
        Some(Rule::RetypePhi)
    } else {
        phi::scalarize(module, function, inst).map(|()| Rule::ScalarizePhi)
    }
}

/// A lane of a pair that was built from scalars, chosen by an extended `i1`, is a `select`.
fn extract_to_select(pins: Pins<'_>, function: &mut Function, extract: Inst) -> Option<()> {
    let &[pair, index] = function.operands(extract) else { return None };
    let condition = function.operand(function.defined_by(index, Op::Cast(CastOp::ZExt))?, 0);
    if function.type_of(pair).lanes() != 2
        || function.type_of(condition) != Type::I1
        || pins.holds(function, condition)
    {
        return None;
    }
    let chain = Chain::of(function, pair);
    let (if_false, if_true) = (chain.lane(function, pins, 0)?, chain.lane(function, pins, 1)?);
    let select = function.before(extract).select(condition, if_true, if_false);
    supersede(function, extract, select);
    Some(())
}

/// Gives an instruction's uses and name to another value, and erases what that leaves dead.
fn supersede(function: &mut Function, old: Inst, new: Value) {
    if function.name_of(new).is_empty() && !function.name_of(old).is_empty() {
        function.set_name(new, Name::from(function.name_of(old)));
    }
    function.replace_uses(old, new);
    function.erase_if_dead(old);
}
