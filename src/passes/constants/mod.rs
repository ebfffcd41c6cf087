//! `constants`: loads into a register each constant that cannot be an operand where it stands.
//!
//! Two questions are kept apart. *What* must be loaded is a matter of the user ([`slot`],
//! [`message`]) and of the immediates that the hardware has ([`immediate`]). *How* is a pure search
//! from lanes to the shortest [`recipe`] ([`plan`], [`affine`], [`cover`]), which [`load`] then
//! emits where [`placement`] allows. Phi inputs come first, a web at a time ([`phi`]).

mod affine;
mod cover;
mod immediate;
mod load;
mod message;
mod phi;
mod placement;
mod plan;
mod recipe;
mod slot;
#[cfg(test)]
mod tests;

use super::pass::rules;
use super::{Pass, PassContext, Refusal};
use crate::ir::{CastOp, Function, Inst, Intrinsic, Module, Op, Value};
use load::Loader;
use slot::Surroundings;

rules! {
    /// Loads an operand that is too large or too varied for an immediate.
    NonSimpleOperand = "non-simple-operand",
    /// Loads an operand that takes no immediate at all.
    RegisterOperand = "register-operand",
    /// Loads a message's payload, predicate, surface or sampler.
    MessageOperand = "message-operand",
    /// Loads an input of inline assembly.
    AsmOperand = "asm-operand",
    /// Fills undefined lanes so that a constant is a splat and need not be loaded.
    FillSplat = "fill-splat",
    /// Turns a mix of undef and poison into undef.
    NoDefinedLane = "no-defined-lane",
    /// Loads a phi's input.
    PhiInput = "phi-input",
    /// Gives one load to another input of the same web of phis.
    PhiShared = "phi-shared",
    /// As above, for an input with the same bits and another type.
    PhiSharedCast = "phi-shared-cast",
    /// Gives a phi's load to a two-address instruction of its web.
    PhiTwoAddress = "phi-two-address",
    /// Places a load above a goto, or above a block that must stay as it is.
    AboveSimdBranch = "above-simd-branch",
    /// Drops a load whose operand is in a register already.
    CleanUp = "clean-up",
    /// Moves a scalar or a splat.
    Move = "move",
    /// Moves one lane and reads it with stride 0.
    Broadcast = "broadcast",
    /// Moves a V or UV immediate.
    PackedInt = "packed-int",
    /// Moves a VF immediate.
    PackedFloat = "packed-float",
    /// Multiplies packed integers by a splat.
    Scale = "scale",
    /// Adds a splat to packed integers.
    Adjust = "adjust",
    /// Loads bytes or words as dwords.
    Consolidate = "consolidate",
    /// Builds 64-bit integers from 32-bit ones.
    FromDwords = "i64-from-dwords",
    /// Writes a region of equal lanes.
    EqualLanes = "equal-lanes",
    /// Loads one period of a repeating vector, and reads it over and over.
    Replicate = "replicate",
    /// Loads a vector of an illegal size in legal pieces.
    Split = "split",
    /// Writes a separately loaded part into the whole.
    InsertPart = "insert-part",
    /// Sets a flag register.
    Predicate = "predicate",
    /// Truncates bytes to a predicate that no flag register matches.
    PredicateFromBytes = "predicate-from-bytes",
    /// Loads null pointers as integers.
    NullPointers = "null-pointers",
    /// Inserts a lane that is an address or a constant expression.
    SymbolicLane = "symbolic-lane",
    /// Turns a vector constant expression into an instruction.
    Expression = "expression",
    /// Builds a struct or an array member by member.
    Aggregate = "aggregate",
}

/// Constant loading, after Intel's `GenXConstants`. Afterwards each constant is legal where it
/// stands, on the target.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoadConstants;

impl Pass for LoadConstants {
    fn name(&self) -> &'static str {
        "constants"
    }

    fn rules(&self) -> &[&'static str] {
        Rule::NAMES
    }

    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal> {
        let simd_branches = module.functions.values().any(placement::has_simd_branch);
        for index in 0..module.functions.len() {
            if module.functions[index].is_declaration() {
                continue;
            }
            let function = &mut module.functions[index];
            clean_up_loads(function, simd_branches, context);
            let surroundings = Surroundings { module, target: context.target, simd_branches };
            let sites = surroundings.sites(&module.functions[index]);
            let function = &mut module.functions[index];
            let mut loader = Loader::new(function, &module.layout, simd_branches, context);
            phi::load_inputs(&mut loader);
            loader.legalize(sites);
        }
        Ok(())
    }
}

/// Drops each `constanti`, `constantf` and `constantpred` of something that is not a constant.
fn clean_up_loads(function: &mut Function, simd_branches: bool, context: &mut PassContext<'_>) {
    let is_load = |&inst: &Inst| function.op(inst) == Op::Intrinsic(Intrinsic::Constant);
    let loads: Vec<Inst> = function.all_insts().filter(is_load).collect();
    for load in loads {
        let source = function.operand(load, 0);
        // A copy of a mask or of a fixed register keeps what that held at the time.
        let is_snapshot = simd_branches && function.type_of(load).is_predicate()
            || may_be_fixed_register(function, source);
        let fuses = |user| function.op(user) == Op::Intrinsic(Intrinsic::WritePredefReg);
        if !source.is_constant()
            && source != load.into()
            && !is_snapshot
            && !function.users(load).any(fuses)
        {
            function.replace(load, source);
            context.fire(Rule::CleanUp);
        }
    }
}

/// Whether a value may be a view of a volatile global or of a predefined register.
fn may_be_fixed_register(function: &Function, mut value: Value) -> bool {
    const LONGEST_VIEW: usize = 8;
    for _ in 0..LONGEST_VIEW {
        let Some(inst) = value.as_inst() else { return false };
        match function.op(inst) {
            Op::Load { .. } | Op::Intrinsic(Intrinsic::VLoad | Intrinsic::ReadPredefReg) => break,
            Op::Cast(CastOp::BitCast) | Op::Intrinsic(Intrinsic::RdRegion) => {
                value = function.operand(inst, 0);
            }
            _ => return false,
        }
    }
    true
}
