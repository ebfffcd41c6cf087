//! Use lists: doubly linked through the operand slots, so that every edit takes constant time.

use std::iter::successors;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, entity_impl};

use super::{Function, Inst, Value};

/// An index into a function's operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot(u32);
entity_impl!(Slot, "slot");

/// The most recent use of a value.
pub(super) type UseList = PackedOption<Slot>;

#[derive(Clone, Copy, Debug)]
pub(super) struct UseLink {
    user: Inst,
    prev: PackedOption<Slot>,
    next: PackedOption<Slot>,
}

/// One place where a value is an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// The instruction that uses it.
    pub user: Inst,
    /// Which operand it is.
    pub index: usize,
}

impl Function {
    /// The uses of an instruction, parameter or block, latest first. Constants have none.
    #[inline]
    pub fn uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> + Clone {
        let first = match value.into() {
            Value::Inst(inst) => self.insts[inst].uses.expand(),
            Value::Arg(index) => self.params[index as usize].uses.expand(),
            Value::Block(block) => self.blocks[block].uses.expand(),
            _ => None,
        };
        successors(first, |slot| self.links[slot.index()].next.expand()).map(|slot| {
            let user = self.links[slot.index()].user;
            Use { user, index: slot.index() - self.insts[user].first_operand as usize }
        })
    }

    /// The user of each of [`Self::uses`].
    #[inline]
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = Inst> + Clone {
        self.uses(value).map(|found| found.user)
    }

    /// Whether anything uses a value.
    #[inline]
    pub fn is_used(&self, value: impl Into<Value>) -> bool {
        self.uses(value).next().is_some()
    }

    /// The use of a value that has exactly one.
    #[inline]
    pub fn single_use(&self, value: impl Into<Value>) -> Option<Use> {
        let mut uses = self.uses(value);
        uses.next().filter(|_| uses.next().is_none())
    }

    #[inline]
    fn use_list(&mut self, value: Value) -> Option<&mut UseList> {
        match value {
            Value::Inst(inst) => Some(&mut self.insts[inst].uses),
            Value::Arg(index) => Some(&mut self.params[index as usize].uses),
            Value::Block(block) => Some(&mut self.blocks[block].uses),
            _ => None,
        }
    }

    /// Gives an instruction that has no operands these, in fresh slots.
    #[inline]
    pub(super) fn attach_operands(&mut self, user: Inst, operands: &[Value]) {
        let first = self.operands.len();
        self.insts[user].first_operand = first as u32;
        self.insts[user].operand_count = operands.len() as u32;
        self.operands.extend_from_slice(operands);
        let unlinked = UseLink { user, prev: None.into(), next: None.into() };
        self.links.resize(self.operands.len(), unlinked);
        for slot in first..self.operands.len() {
            self.link(slot);
        }
    }

    /// Leaves an instruction without operands.
    #[inline]
    pub(super) fn detach_operands(&mut self, user: Inst) {
        for slot in self.insts[user].slots() {
            self.unlink(slot);
        }
        self.insts[user].operand_count = 0;
    }

    /// Changes one operand.
    pub fn set_operand(&mut self, inst: Inst, index: usize, value: Value) {
        let slot = self.insts[inst].slots().nth(index).expect("an operand of the instruction");
        self.unlink(slot);
        self.operands[slot] = value;
        self.link(slot);
    }

    #[inline]
    fn link(&mut self, slot: usize) {
        let Some(list) = self.use_list(self.operands[slot]) else { return };
        let this = Slot::new(slot).into();
        let next = std::mem::replace(list, this);
        self.links[slot].prev = None.into();
        self.links[slot].next = next;
        if let Some(next) = next.expand() {
            self.links[next.index()].prev = this;
        }
    }

    #[inline]
    fn unlink(&mut self, slot: usize) {
        let UseLink { prev, next, .. } = self.links[slot];
        let Some(list) = self.use_list(self.operands[slot]) else { return };
        match prev.expand() {
            Some(prev) => self.links[prev.index()].next = next,
            None => *list = next,
        }
        if let Some(next) = next.expand() {
            self.links[next.index()].prev = prev;
        }
    }
}
