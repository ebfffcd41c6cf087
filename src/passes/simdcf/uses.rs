//! Sorting the uses of execution masks into those that the hardware's mask can serve and those
//! that need it as data.

use foldhash::HashSet;

use super::site::{Slice, is_masking};
use super::webs::Masks;
use super::{Rule, Tally};
use crate::ir::{Function, Inst, Intrinsic, Op, Use, Value};

/// The masks of one function and the slices taken from them.
pub struct MaskUses<'a> {
    masks: &'a Masks,
    members: HashSet<Value>,
    /// Every mask and slice.
    pub values: Vec<Value>,
}

impl<'a> MaskUses<'a> {
    /// Drops each `get.em` that is unused, or whose operand is not the hardware's mask.
    pub fn new(f: &mut Function, masks: &'a Masks, tally: &mut Tally) -> Self {
        let members = masks.values.iter().copied().collect();
        let mut this = Self { masks, members, values: masks.values.clone() };
        let is_copy = |&inst: &Inst| f.op(inst) == Op::Intrinsic(Intrinsic::GetEm);
        let mut copies: Vec<Inst> = f.all_insts().filter(is_copy).collect();
        // A copy of a copy first, so that it is judged by the operand that it came with.
        copies.sort_by_key(|&copy| this.contains(f.operand(copy, 0)));
        for copy in copies {
            let mask = f.operand(copy, 0);
            let is_needed = f.is_used(copy) && this.is_current(f, mask, copy);
            if !is_needed && f.type_of(mask) == f.type_of(copy) && mask != copy.into() {
                f.replace(copy, mask);
                tally.fire(Rule::DropGetEm);
            }
        }
        for &mask in &masks.values {
            for Use { user, index } in f.uses(mask) {
                if index == 0 && Slice::of(f, user.into()).is_some() {
                    this.members.insert(user.into());
                    this.values.push(user.into());
                }
            }
        }
        this
    }

    /// Whether a value is a mask or a slice of one, and so has no register.
    pub fn contains(&self, value: Value) -> bool {
        self.members.contains(&value)
    }

    /// Whether a value is the hardware's mask, or a slice of it, at an instruction.
    pub fn is_current(&self, f: &Function, value: Value, at: Inst) -> bool {
        let mask = Slice::of(f, value).map_or(value, |slice| slice.source);
        self.contains(value) && self.masks.epochs.is_current(mask, at)
    }

    /// The uses that the hardware's mask cannot serve.
    pub fn as_data(&self, f: &Function) -> Vec<Use> {
        let passed_on: HashSet<Use> = self.masks.passed_on.iter().copied().collect();
        let mut found = Vec::new();
        for &value in &self.values {
            let is_slice = Slice::of(f, value).is_some();
            found.extend(f.uses(value).filter(|&it| {
                let is_served = match f.op(it.user) {
                    _ if passed_on.contains(&it) => true,
                    Op::ShuffleVector | Op::Intrinsic(Intrinsic::RdPredRegion) => {
                        it.index == 0 && self.contains(it.user.into())
                    }
                    Op::Intrinsic(Intrinsic::GetEm) if is_slice => false,
                    _ => is_masking(f, it) && self.is_current(f, value, it.user),
                };
                !is_served
            }));
        }
        found
    }
}
