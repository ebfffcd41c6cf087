//! SIMD control flow: keep each goto and join that runs alike on SSA values and on the hardware's
//! masks, and turn the others into ordinary vector code.
//!
//! Both passes take the same three steps.
//! 1. *Arrange* the code as the hardware needs it (`aggregates`, `shape`, `motion`). These edits
//!    keep the SSA meaning, promise nothing, and give up quietly.
//! 2. *Decide* which sites conform (`resume`, `order`, `webs`). The promise rests on this alone.
//! 3. *Serve* the uses of the mask that the hardware cannot (`selects`, `copies`).
//!
//! The early pass lowers what does not conform, and copies the mask where it is data. The late
//! pass refuses both, and turns selects under the mask into masked writes.

mod aggregates;
mod bitcasts;
mod calls;
mod cfg;
mod copies;
mod effects;
mod epochs;
mod fault;
mod flows;
mod fork;
mod lower;
mod motion;
mod order;
mod phis;
mod resume;
mod selects;
mod shape;
mod site;
#[cfg(test)]
mod tests;
mod uses;
mod webs;
mod writes;

use self::calls::{Call, subroutine_calls};
use self::effects::Effects;
use self::fault::Fault;
use self::site::Site;
use self::uses::MaskUses;
use self::webs::{Masks, Rejection};
use super::pass::rules;
use super::{Pass, PassContext, Refusal, Remark};
use crate::ir::{Function, Inst, Intrinsic, Module, Op, Use};

// The early pass's own rules, then those of both, then the late pass's own.
rules! {
    BitcastChain = "bitcast-chain",
    SelectToPhi = "select-to-phi",
    SinkMaskedWrite = "sink-masked-write",
    Precompute = "precompute",
    FlagToPhi = "flag-to-phi",
    SplitSelect = "split-select",
    GetEm = "get-em",
    CopyPhi = "copy-phi",
    LowerGoto = "lower-goto",
    LowerJoin = "lower-join",
    LowerUnmask = "lower-unmask",
    DropMarker = "drop-marker",

    StructPhi = "struct-phi",
    MergeExtraction = "merge-extraction",
    HoistExtraction = "hoist-extraction",
    SplitBlock = "split-block",
    RestoreBranch = "restore-branch",
    UninvertBranch = "uninvert-branch",
    FallThrough = "fall-through",
    ThreadJump = "thread-jump",
    HoistJoin = "hoist-join",
    SinkBelowBranch = "sink-below-branch",
    HoistAboveBranch = "hoist-above-branch",
    HoistOutOfJoin = "hoist-out-of-join",
    OrderBlocks = "order-blocks",
    MaskToSelect = "mask-to-select",
    DropGetEm = "drop-get-em",

    MaskedWrite = "masked-write",
    MaskedCompare = "masked-compare",
    LoadOldValue = "load-old-value",
}

const FIRST_OF_LATE: usize = Rule::StructPhi as usize;
const END_OF_EARLY: usize = Rule::MaskedWrite as usize;

/// Counts rules for whichever pass is running.
struct Tally<'t, 'c> {
    context: &'t mut PassContext<'c>,
    first_rule: usize,
}

impl Tally<'_, '_> {
    fn is_early(&self) -> bool {
        self.first_rule == 0
    }

    fn fire(&mut self, rule: Rule) {
        self.context.fire(usize::from(rule) - self.first_rule);
    }
}

/// `simdcf`: makes SIMD control flow conform to the hardware, or lowers it.
pub struct EarlySimdCf;

impl Pass for EarlySimdCf {
    fn name(&self) -> &'static str {
        "simdcf"
    }

    fn rules(&self) -> &[&'static str] {
        &Rule::NAMES[..END_OF_EARLY]
    }

    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal> {
        let tally = &mut Tally { context, first_rule: 0 };
        let census = Census::of(module);
        let masks = match census.has_sites.then(|| arrange(module, census, tally)) {
            None => Vec::new(),
            Some(Ok(calls)) => lower_until_conformant(module, &calls, tally),
            Some(Err(_)) => {
                for f in definitions(module) {
                    Site::all(f).into_iter().for_each(|site| lower::lower_site(f, site, tally));
                }
                Vec::new()
            }
        };
        if census.mentions_masks {
            for (index, f) in module.functions.values_mut().enumerate() {
                let none = Masks::default();
                let masks = masks.get(index).unwrap_or(&none);
                lower::lower_unmasking(f, tally);
                let (uses, as_data) = serve_uses(f, masks, tally);
                copies::use_copies(f, &uses, as_data, tally);
            }
        }
        Ok(())
    }
}

/// `simdcf-late`: turns selects under the execution mask into masked writes. It refuses SIMD
/// control flow that does not conform.
pub struct LateSimdCf;

impl Pass for LateSimdCf {
    fn name(&self) -> &'static str {
        "simdcf-late"
    }

    fn rules(&self) -> &[&'static str] {
        &Rule::NAMES[FIRST_OF_LATE..]
    }

    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal> {
        let tally = &mut Tally { context, first_rule: FIRST_OF_LATE };
        let census = Census::of(module);
        if !census.has_sites {
            return Ok(());
        }
        let calls = arrange(module, census, tally).map_err(refusal)?;
        let masks = webs::analyze(module, &calls).map_err(|rejections| {
            let Rejection { function, site, fault } = rejections[0];
            refusal_at(module, function, site.inst, fault)
        })?;
        for (index, masks) in masks.iter().enumerate() {
            let f = &mut module.functions[index];
            let (uses, as_data) = serve_uses(f, masks, tally);
            if let Some(found) = as_data.first() {
                return Err(refusal_at(module, index, found.user, Fault::MaskAsData));
            }
            writes::mask_writes(f, &uses, tally);
        }
        Ok(())
    }
}

fn refusal(reason: impl std::fmt::Display) -> Refusal {
    Refusal(format!("SIMD control flow does not conform (run `simdcf` first): {reason}"))
}

fn refusal_at(module: &Module, function: usize, inst: Inst, fault: Fault) -> Refusal {
    let (name, f) = module.functions.get_index(function).expect("a function of the module");
    refusal(fault.describe(name, f, inst))
}

/// What a module holds that concerns these passes.
#[derive(Clone, Copy, Default)]
struct Census {
    mentions_masks: bool,
    has_sites: bool,
    unmasks: bool,
}

impl Census {
    fn of(module: &Module) -> Self {
        use Intrinsic::{GetEm, Goto, Join, UnmaskBegin, UnmaskEnd};
        let mut census = Self::default();
        for f in module.functions.values() {
            for op in f.all_insts().map(|inst| f.op(inst)) {
                match op {
                    Op::Intrinsic(Goto | Join) => census.has_sites = true,
                    Op::Intrinsic(GetEm | UnmaskBegin | UnmaskEnd) => {}
                    _ if lower::is_unmasking(op) => census.unmasks = true,
                    _ => continue,
                }
                census.mentions_masks = true;
            }
        }
        census
    }
}

fn definitions(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    module.functions.values_mut().filter(|f| !f.is_declaration())
}

/// Puts every function in the shape that conformance needs, and returns the module's calls. Fails
/// if the module cannot use the hardware's masks at all.
fn arrange(module: &mut Module, census: Census, tally: &mut Tally) -> Result<Vec<Call>, Fault> {
    definitions(module).for_each(cfg::erase_unreachable);
    if census.unmasks {
        return Err(Fault::Unmask);
    }
    let calls = subroutine_calls(module).ok_or(Fault::StackCall)?;
    let effects = Effects::new(module);
    for f in definitions(module) {
        aggregates::normalize(f, tally);
        if tally.is_early() {
            bitcasts::resolve(f, tally);
        }
        let sites = Site::all(f);
        if !sites.is_empty() {
            shape::shape_blocks(f, &sites, &effects, tally);
            motion::clear_branches(f, &effects, tally);
        }
    }
    Ok(calls)
}

/// Lowers sites until the rest conform, and returns the masks of each function.
fn lower_until_conformant(module: &mut Module, calls: &[Call], tally: &mut Tally) -> Vec<Masks> {
    loop {
        let rejections = match webs::analyze(module, calls) {
            Ok(masks) => return masks,
            Err(rejections) => rejections,
        };
        let mut last_reported = None;
        for Rejection { function, site, fault } in rejections {
            if last_reported.replace(function) != Some(function) {
                let name = module.functions.get_index(function).expect("a function").0.clone();
                let message = format!("SIMD control flow was lowered: {fault}").into();
                tally.context.remarks.push(Remark { function: name, message });
            }
            lower::lower_site(&mut module.functions[function], site, tally);
        }
    }
}

/// Lays a conformant function out, and rewrites the uses of its masks that need no copy of them.
/// Returns those that do.
fn serve_uses<'a>(
    f: &mut Function,
    masks: &'a Masks,
    tally: &mut Tally,
) -> (MaskUses<'a>, Vec<Use>) {
    if order::apply_order(f, &masks.order) {
        tally.fire(Rule::OrderBlocks);
    }
    let uses = MaskUses::new(f, masks, tally);
    let as_data = uses.as_data(f);
    let as_data = selects::rewrite_logic(f, &uses, as_data, tally);
    (uses, as_data)
}
