//! Why a goto or a join cannot use the hardware's masks.

use crate::ir::{Function, Inst};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the hardware has no goto or join of its width")]
    Width,
    #[error("it is not the last thing before a branch on its flag")]
    NotLast,
    #[error("its flag is used other than by its block's branch")]
    FlagAsData,
    #[error("it jumps to a block that does not start with a join")]
    JumpsToCode,
    #[error("its resume mask reaches no join")]
    NoJoin,
    #[error("its resume mask is made or used by something other than its gotos and one join")]
    ResumeAsData,
    #[error("a resume mask of its join is not the set of channels that wait there")]
    StaleResume,
    #[error("the function can return while channels wait at its join")]
    ReturnsEarly,
    #[error("no order of blocks has every jump go forward, and past no waiting channel")]
    NoOrder,
    #[error("its execution mask comes from ordinary data")]
    MaskFromData,
    #[error("its execution mask is the constant all ones where channels may be off")]
    NotAllOn,
    #[error("its execution mask is one that a later goto, join or call has replaced")]
    StaleMask,
    #[error("it uses an execution mask as data, or one that has been replaced")]
    MaskAsData,
    #[error("the module saves or replaces the execution mask")]
    Unmask,
    #[error("the module has a stack call")]
    StackCall,
}

impl Fault {
    /// The fault, and where to find the instruction that has it.
    pub fn describe(self, name: &str, f: &Function, inst: Inst) -> String {
        let block = f.block_of(inst).expect("a placed instruction");
        let what = match f.name_of(inst) {
            "" => format!("instruction {}", f.insts(block).take_while(|&i| i != inst).count() + 1),
            name => format!("%{name}"),
        };
        let place = match f.name_of(block) {
            "" => (f.blocks().take_while(|&other| other != block).count() + 1).to_string(),
            name => format!("%{name}"),
        };
        format!("@{name}, block {place}, {what}: {self}")
    }
}
