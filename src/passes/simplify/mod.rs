//! `simplify`: vector phis and extracts that need not be vectors.

mod lanes;
mod phi;

use smallvec::SmallVec;

use self::lanes::Chain;
use super::pass::rules;
use super::pinned::is_pinned;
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
        let big_endian = module.layout.is_big_endian();
        for function in module.functions.values_mut().filter(|function| !function.is_declaration())
        {
            // In unreachable code an instruction may be its own operand.
            let order = function.reverse_postorder();
            let insts = order.iter().flat_map(|&block| function.insts(block));
            let has_rule = |&inst: &Inst| match function.op(inst) {
                Op::Phi => function.type_of(inst).is_vector(),
                op => op == Op::ExtractElement,
            };
            for inst in insts.filter(has_rule).collect::<SmallVec<[Inst; 32]>>() {
                let rule = if function.block_of(inst).is_none() {
                    None
                } else if function.op(inst) == Op::ExtractElement {
                    extract_to_select(function, inst).map(|()| Rule::ExtractToSelect)
                } else if phi::retype(function, inst, big_endian).is_some() {
                    Some(Rule::RetypePhi)
                } else {
                    phi::scalarize(function, inst).map(|()| Rule::ScalarizePhi)
                };
                if let Some(rule) = rule {
                    context.fire(rule);
                }
            }
        }
        Ok(())
    }
}

/// A lane of a pair that was built from scalars, chosen by an extended `i1`, is a `select`.
fn extract_to_select(function: &mut Function, extract: Inst) -> Option<()> {
    let &[pair, index] = function.operands(extract) else { return None };
    let condition = function.operand(function.defined_by(index, Op::Cast(CastOp::ZExt))?, 0);
    if function.type_of(pair).lanes() != 2
        || function.type_of(condition) != Type::I1
        || is_pinned(function, condition)
    {
        return None;
    }
    let chain = Chain::of(function, pair)?;
    let (if_false, if_true) = (chain.lane(function, 0)?, chain.lane(function, 1)?);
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
