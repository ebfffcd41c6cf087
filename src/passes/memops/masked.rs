//! Masks that are known, and the masked loads and stores that they make needless.

use super::Rule;
use super::builtin::Access;
use super::known::low_bits;
use super::origin::Origin;
use super::rewriter::Rewriter;
use crate::ir::{Lane, Value};

/// What is known of a mask. A lane is on if its top bit is set.
#[derive(Clone, Copy)]
pub struct Activity {
    /// A bit for each lane that is surely on.
    pub on: u64,
    /// Whether no lane is surely off, and the rest are undef.
    pub all_on: bool,
    /// Whether no lane is surely on, and the rest are undef.
    pub all_off: bool,
}

impl Rewriter<'_, '_> {
    pub fn activity(&self, mask: Value) -> Activity {
        let ty = self.function.type_of(mask);
        let (every, width) = (low_bits(ty.lanes()) as u64, ty.int_bits().unwrap_or(1));
        let (on, off, open) = if let Some(lanes) = self.function.constants.lanes(mask) {
            let having = |negative| {
                let holds = |lane: Lane| lane.signed(width).is_some_and(|it| (it < 0) == negative);
                lanes.iter().rev().fold(0, |bits, lane| bits << 1 | u64::from(holds(lane)))
            };
            (having(true), having(false), false)
        } else {
            let range = self.facts.of(self.function, mask).all.range;
            let all_if = |condition| if condition { every } else { 0 };
            (all_if(range.max < 0), all_if(range.min >= 0), range.min < 0 && range.max >= 0)
        };
        Activity { on, all_on: !open && on != 0 && off == 0, all_off: !open && on == 0 && off != 0 }
    }

    pub fn remove_inactive(&mut self, access: &Access) {
        let reads = access.stored.is_none();
        self.fire(if reads { Rule::AllOffLoad } else { Rule::AllOffStore });
        self.retire(access.call, reads.then_some(Value::Undef(access.data)));
    }

    pub fn improve_masked(&mut self, access: &Access, activity: Activity) {
        let pointer = self.function.operand(access.call, 0);
        if activity.all_on {
            self.unmask(access, pointer);
        } else {
            self.warn_of_scatter(access, pointer);
        }
    }

    /// Replaces an access whose lanes are all on, and adjacent from `pointer`, by a load or a store.
    pub fn unmask(&mut self, access: &Access, pointer: Value) {
        let mut align = access.size() as u64;
        if self.options.force_aligned_memory {
            self.fire(Rule::ForcedAlignment);
            align = self.options.target.native_alignment.into();
        }
        let pointer = self.as_pointer(access, pointer, self.pointer_to(access.data));
        let (rule, new) = match access.stored {
            Some(stored) => {
                (Rule::AllOnStore, self.at(access).store(stored, pointer, align).into())
            }
            None => (Rule::AllOnLoad, self.at(access).load(access.data, pointer, align)),
        };
        self.fire(rule);
        self.retire(access.call, Some(new));
    }

    /// Xe has no masked block store, so it scatters to memory that other threads can see.
    pub fn warn_of_scatter(&mut self, access: &Access, pointer: Value) {
        if self.options.target.xe && access.stored.is_some() {
            let origin = Origin::of(self.module, self.function, pointer);
            if matches!(origin.root, Value::Arg(_))
                || origin.global(self.module, self.function).is_some()
            {
                self.warn(
                    Rule::ScatterWarning,
                    "a masked store to global memory needs a scatter on Xe",
                );
            }
        }
    }
}
