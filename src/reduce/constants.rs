//! Making constants plainer. Region parameters and shuffle masks are constants too.

use std::ops::Range;

use super::instructions::holder;
use super::{Reduction, in_each_function};
use crate::ir::{Function, Inst, Lane, Module, Name, Type};

/// Moves some lanes of one operand toward zero.
pub(super) struct SimplifyConstant;

#[derive(Clone, Copy)]
enum Step {
    Zero,
    One,
    Halve,
}

pub(super) struct Site {
    user: Inst,
    operand: usize,
    lanes: Range<usize>,
    step: Step,
}

impl Step {
    fn apply(self, lane: Lane, ty: Type) -> Lane {
        match (self, ty.int_bits().and_then(|width| lane.signed(width))) {
            (Self::Zero, _) => Lane::Bits(0),
            _ if lane == Lane::Bits(0) => lane,
            (Self::One, Some(_)) => Lane::Bits(1),
            (Self::Halve, Some(int)) => Lane::Bits((int / 2) as u64),
            (_, None) => lane,
        }
    }
}

impl SimplifyConstant {
    /// Lanes are tried in ever smaller runs, but a constant is cut in no more parts than this.
    const MOST_PARTS: usize = 32;

    fn sites_in(function: &Function, user: Inst) -> Vec<Site> {
        let mut sites = Vec::new();
        for (operand, &value) in function.operands(user).iter().enumerate() {
            let lanes = function.constants.lanes(value).filter(|_| !value.is_undef_or_poison());
            let Some(lanes) = lanes else { continue };
            let count = lanes.count();
            let runs = std::iter::successors(Some(count), |&run| {
                (run > count.div_ceil(Self::MOST_PARTS)).then(|| run.div_ceil(2))
            });
            for run in runs {
                let steps: &[Step] = match run {
                    _ if run == count || run == 1 => &[Step::Zero, Step::One, Step::Halve],
                    _ => &[Step::Zero],
                };
                for start in (0..count).step_by(run) {
                    let part = start..count.min(start + run);
                    if part.clone().any(|lane| lanes.get(lane) != Lane::Bits(0)) {
                        let site = |&step| Site { user, operand, lanes: part.clone(), step };
                        sites.extend(steps.iter().map(site));
                    }
                }
            }
        }
        sites
    }
}

impl Reduction for SimplifyConstant {
    type Site = (Name, Site);

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, |f| f.all_insts().flat_map(|user| Self::sites_in(f, user)))
    }

    fn apply(module: &mut Module, (name, site): &Self::Site) -> Option<()> {
        let function = holder(module, name, site.user)?;
        let old = function.operand(site.user, site.operand);
        let ty = function.type_of(old);
        let mut lanes: Vec<Lane> = function.constants.lanes(old)?.iter().collect();
        lanes[site.lanes.clone()].iter_mut().for_each(|lane| *lane = site.step.apply(*lane, ty));
        let new = function.constants.from_lanes(ty, lanes);
        (new != old).then(|| function.set_operand(site.user, site.operand, new))
    }
}
