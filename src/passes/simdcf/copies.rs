//! Ordinary values that hold what an execution mask held, for users that need it as data.

use foldhash::{HashMap, HashMapExt};

use super::cfg::top_of;
use super::fork::{Fork, Merge};
use super::site::{CHANNELS, EM, Site, Slice, is_all_on, is_label, mask_type};
use super::uses::MaskUses;
use super::{Rule, Tally, phis};
use crate::ir::{Function, Inst, Intrinsic, Lane, Op, Position, Use, Value};

/// Gives each of the `pending` uses of a mask a copy of it.
pub fn use_copies(f: &mut Function, masks: &MaskUses, pending: Vec<Use>, tally: &mut Tally) {
    let mut copier = Copier { f, tally, pending, copies: HashMap::new(), made: Vec::new() };
    let mut merges: Vec<Merge> = Vec::new();
    while let Some(found) = copier.pending.pop() {
        let mask = copier.f.operand(found.user, found.index);
        if !masks.contains(mask) {
            continue;
        }
        let known = copier.copies.get(&mask).copied();
        let copy = known.unwrap_or_else(|| copier.copy(mask, &mut merges));
        copier.copies.insert(mask, copy);
        match copy {
            MaskCopy::Value(value) => copier.f.set_operand(found.user, found.index, value),
            MaskCopy::Merged(index) => {
                let merge = &mut merges[index];
                let earlier = merge.phis.len();
                merge.rewrite(copier.f, found);
                // What reaches them over a join's jump may be another mask.
                copier.pending.push(found);
                for &phi in &merge.phis[earlier..] {
                    copier.copy_inputs(phi);
                }
            }
        }
    }
    let made = copier.made;
    phis::fold(f, merges.into_iter().flat_map(|merge| merge.phis).collect());
    let slices = masks.values.iter().filter(|&&value| Slice::of(f, value).is_some());
    for inst in slices.filter_map(|slice| slice.as_inst()).chain(made).collect::<Vec<_>>() {
        if !f.is_used(inst) {
            f.erase(inst);
        }
    }
}

#[derive(Clone, Copy)]
enum MaskCopy {
    /// One value serves wherever the mask could.
    Value(Value),
    /// It depends on which way a site went: an index into the merges.
    Merged(usize),
}

struct Copier<'a, 't, 'c> {
    f: &'a mut Function,
    tally: &'a mut Tally<'t, 'c>,
    pending: Vec<Use>,
    copies: HashMap<Value, MaskCopy>,
    /// Instructions that may turn out unused.
    made: Vec<Inst>,
}

impl Copier<'_, '_, '_> {
    /// Makes a copy where the mask is defined, which is the one place where it surely is current.
    fn copy(&mut self, mask: Value, merges: &mut Vec<Merge>) -> MaskCopy {
        let f = &*self.f;
        let Some(inst) = mask.as_inst() else {
            return MaskCopy::Value(self.get_em(mask, Position::Before(top_of(f, f.entry()))));
        };
        let block = f.block_of(inst).expect("a placed mask");
        if let Some((site, _)) = Site::producing(f, mask)
            && let Some(fork) = site.fork(f)
        {
            merges.push(self.copy_both_ways(mask, site, fork));
            return MaskCopy::Merged(merges.len() - 1);
        }
        let is_phi = f.op(inst) == Op::Phi;
        MaskCopy::Value(if Slice::of(f, mask).is_some() {
            let user = self.f.clone_inst(inst, Position::Before(inst));
            // The second operand of a shuffle gives no lanes, but may be a mask too.
            self.pending.extend([0, 1].map(|index| Use { user, index }));
            user.into()
        } else if is_phi && is_label(f, block) {
            // Nothing may stand before the join, so the copies are made on the way here.
            let twin = self.f.clone_inst(inst, Position::Before(inst));
            self.copy_inputs(twin);
            self.tally.fire(Rule::CopyPhi);
            twin.into()
        } else {
            let at = if is_phi { Position::Before(top_of(f, block)) } else { f.after(inst) };
            self.get_em(mask, at)
        })
    }

    fn copy_inputs(&mut self, user: Inst) {
        let inputs = (0..self.f.operands(user).len()).step_by(2);
        self.pending.extend(inputs.map(|index| Use { user, index }));
    }

    fn get_em(&mut self, mask: Value, at: Position) -> Value {
        let copy = self.f.at(at).inst(Op::Intrinsic(Intrinsic::GetEm), mask_type(), &[mask]);
        self.made.push(copy);
        self.tally.fire(Rule::GetEm);
        copy.into()
    }

    /// No code runs on a site's jump. There its own channels are off, and the rest are unchanged.
    fn copy_both_ways(&mut self, mask: Value, site: Site, fork: Fork) -> Merge {
        let (before, none) = (self.f.operand(site.inst, EM), Value::Zero(mask_type()));
        let taken = if site.width == CHANNELS {
            none
        } else if site.is_goto {
            let lanes = (0..CHANNELS).map(|lane| Lane::Bits((lane >= site.width).into()));
            let upper = self.f.constants.from_lanes(mask_type(), lanes);
            if is_all_on(self.f, before) {
                upper
            } else {
                let kept = self.f.before(site.inst).select(before, upper, none);
                self.made.extend(kept.as_inst());
                kept
            }
        } else {
            // A join that jumps has switched nothing on.
            before
        };
        let fallen = self.get_em(mask, Position::Before(top_of(self.f, fork.fallen)));
        Merge::new(fork, taken, fallen)
    }
}
