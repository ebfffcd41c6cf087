//! What each pass promises of its output, checked by code that shares nothing with the pass.
//!
//! A promise is a postcondition that holds on every input. It covers reachable code only, since
//! no pass need tidy what never runs.

mod blame;
mod collapse;
mod constants;
mod contract;
mod memops;
mod simdcf;
mod simplify;
#[cfg(test)]
mod tests;

pub use blame::not_yet_established;
pub use contract::Contract;

use lanediff_simulator::text::FunctionText;

use crate::ir::{Function, Inst, Module, Name, Target};

/// An instruction that breaks a promise.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}: {instruction}")]
pub struct Breach {
    /// The function that holds it.
    pub function: Name,
    /// Its text.
    pub instruction: String,
    /// What is wrong with it.
    pub reason: String,
}

/// A postcondition, of *before*, *after* and the target.
type Promise = fn(&Module, &Module, &Target) -> Result<(), Breach>;

/// What is wrong with one instruction, if anything.
type Finding = Result<(), String>;

fn require(holds: bool, otherwise: &str) -> Finding {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// Examines each instruction of a module.
fn each_instruction(
    module: &Module,
    mut examine: impl FnMut(&Function, Inst) -> Finding,
) -> Result<(), Breach> {
    module
        .definitions()
        .try_for_each(|(name, function)| each_in(name, function, |inst| examine(function, inst)))
}

/// Examines each instruction of a function, and reports the first finding in reachable code.
fn each_in(
    name: &Name,
    function: &Function,
    mut examine: impl FnMut(Inst) -> Finding,
) -> Result<(), Breach> {
    let mut reachable = None;
    for block in function.blocks() {
        for inst in function.insts(block) {
            let Err(reason) = examine(inst) else { continue };
            if reachable.get_or_insert_with(|| function.reverse_postorder()).contains(&block) {
                let instruction = FunctionText::new(None, function).inst(inst).to_string();
                return Err(Breach { function: name.clone(), instruction, reason });
            }
            break;
        }
    }
    Ok(())
}
