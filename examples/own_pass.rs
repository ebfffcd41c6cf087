//! A pass of one's own, with the whole command line around it. The pass has a fault; to find it:
//!
//!     cargo run --release --example own_pass -- fuzz --profile llvm

use std::process::ExitCode;

use lanediff::ir::{BinaryOp, Flags, Function, Inst, Module, Op};
use lanediff::{Pass, PassContext, Refusal};

/// Turns a multiplication or a division by a power of two into a shift.
struct Shifts;

/// Each rule's name, and the operations that it turns from and to.
const RULES: [(&str, BinaryOp, BinaryOp); 3] = [
    ("multiply", BinaryOp::Mul, BinaryOp::Shl),
    ("divide-unsigned", BinaryOp::UDiv, BinaryOp::LShr),
    // The fault: a division rounds toward zero, and a shift rounds down.
    ("divide-signed", BinaryOp::SDiv, BinaryOp::AShr),
];

/// Rewrites one instruction, and says by which rule.
fn rewrite(function: &mut Function, inst: Inst) -> Option<usize> {
    let rule = RULES.iter().position(|&(_, from, _)| function.op(inst) == Op::Binary(from))?;
    let factor = function.constants.as_splat_int(function.operand(inst, 1))?;
    let power = u64::try_from(factor).ok().filter(|factor| factor.is_power_of_two())?.ilog2();
    let amount = function.constants.int(function.type_of(inst), power.into());
    function.set_op(inst, Op::Binary(RULES[rule].2));
    function.set_operand(inst, 1, amount);
    function.set_flags(inst, Flags::empty());
    Some(rule)
}

impl Pass for Shifts {
    fn name(&self) -> &'static str {
        "shifts"
    }

    fn rules(&self) -> &[&'static str] {
        &[RULES[0].0, RULES[1].0, RULES[2].0]
    }

    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal> {
        for function in module.functions.values_mut() {
            for inst in function.all_insts().collect::<Vec<_>>() {
                if let Some(rule) = rewrite(function, inst) {
                    context.fire(rule);
                }
            }
        }
        Ok(())
    }
}

fn main() -> ExitCode {
    lanediff::cli::main(&[&Shifts])
}
