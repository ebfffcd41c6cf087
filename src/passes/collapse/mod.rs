//! Region collapsing: merges nested region reads and writes, moves bitcasts out of their way, and
//! simplifies the code around them. `docs/passes/collapse.md` describes each rule.
//!
//! A rule looks at one instruction, and may build and offer a value to replace it. It argues from
//! SSA values alone: [`storage`] then vetoes whatever registers would not allow.

mod driver;
mod fold;
mod fold_float;
mod index;
mod lanes;
mod reads;
mod simplify;
mod site;
mod storage;
#[cfg(test)]
mod tests;
mod trivial;
mod worklist;
mod writes;

use super::pass::rules;
use super::{Pass, PassContext, Refusal};
use crate::ir::{Module, Value};

rules! {
    MergeReads = "merge-reads",
    MergeReadsBitcast = "merge-reads-bitcast",
    MergeReadsExtend = "merge-reads-extend",
    MergeReadsIndirect = "merge-reads-indirect",
    MergeReadsIndirectRows = "merge-reads-indirect-rows",
    TruncAsRegion = "trunc-as-region",
    ExtractAsRegion = "extract-as-region",
    RetypeRead = "retype-read",
    SplitRows = "split-rows",
    SplitColumns = "split-columns",
    MergeWrites = "merge-writes",
    MergeWritesBitcast = "merge-writes-bitcast",
    MergeWritesIndirect = "merge-writes-indirect",
    MergeWritesReloaded = "merge-writes-reloaded",
    MergeWritesUndef = "merge-writes-undef",
    MergeWritesSplat = "merge-writes-splat",
    DeadWrite = "dead-write",
    WriteScalar = "write-scalar",
    RetypeWrite = "retype-write",
    DirectOffsets = "direct-offsets",
    SinkAdd = "sink-add",
    WholeRead = "whole-read",
    WholeWrite = "whole-write",
    ReadOfSplat = "read-of-splat",
    ReadOfWrite = "read-of-write",
    EmptyWrite = "empty-write",
    WriteBack = "write-back",
    FoldRead = "fold-read",
    FoldWrite = "fold-write",
    FoldConstant = "fold-constant",
    SimplifyArithmetic = "simplify-arithmetic",
    SimplifyCompare = "simplify-compare",
    SimplifySelect = "simplify-select",
    SimplifyCast = "simplify-cast",
    SimplifyLanes = "simplify-lanes",
    SimplifyPhi = "simplify-phi",
    DeadCode = "dead-code",
}

/// A rule's offer: a value that refines the instruction that it looked at.
type Rewrite = Option<(Rule, Value)>;

/// The `collapse` pass.
#[derive(Clone, Copy, Debug)]
pub struct Collapse;

impl Pass for Collapse {
    fn name(&self) -> &'static str {
        "collapse"
    }

    fn rules(&self) -> &[&'static str] {
        Rule::NAMES
    }

    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal> {
        let is_genx = module.is_genx();
        for index in 0..module.functions.len() {
            if !module.functions[index].is_declaration() {
                module.edit_function(index, |module, function| {
                    driver::collapse(function, module, is_genx, context);
                });
            }
        }
        Ok(())
    }
}
