//! Logic on the execution mask, rewritten as selects under it, which need no copy of the mask.

use smallvec::SmallVec;

use super::site::reads_register;
use super::uses::MaskUses;
use super::{Rule, Tally};
use crate::ir::{BinaryOp, CastOp, Function, Inst, Op, Use, Value};

/// Rewrites what it can of the `pending` uses of masks as data, and returns those that are left.
pub fn rewrite_logic(
    f: &mut Function,
    masks: &MaskUses,
    pending: Vec<Use>,
    tally: &mut Tally,
) -> Vec<Use> {
    let mut rewriter = Rewriter { f, masks, tally, left: Vec::new() };
    for found in pending {
        // The user is gone if another of its operands was dealt with.
        if rewriter.f.block_of(found.user).is_some() {
            rewriter.left.push(found);
            rewriter.rewrite(found);
        }
    }
    let mut left = rewriter.left;
    left.retain(|found| f.block_of(found.user).is_some());
    left
}

struct Rewriter<'a, 't, 'c> {
    f: &'a mut Function,
    masks: &'a MaskUses<'a>,
    tally: &'a mut Tally<'t, 'c>,
    left: Vec<Use>,
}

impl Rewriter<'_, '_, '_> {
    fn rewrite(&mut self, Use { user, index }: Use) {
        let (mask, ty) = (self.f.operand(user, index), self.f.type_of(user));
        if !self.masks.is_current(self.f, mask, user) || reads_register(self.f, user) {
            return;
        }
        match self.f.op(user) {
            Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) if ty.lane_bits() <= Some(64) => {
                let on = self.f.constants.int(ty, if op == CastOp::ZExt { 1 } else { -1 });
                self.replace(user, mask, on, Value::Zero(ty), Rule::MaskToSelect);
            }
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) => {
                let other = self.f.operand(user, 1 - index);
                if self.tally.is_early() && !self.masks.contains(other) {
                    self.split_selects(user, op, mask, other);
                }
                if self.f.is_used(user) {
                    let (on, off) = self.arms(op, other);
                    self.replace(user, mask, on, off, Rule::MaskToSelect);
                } else {
                    self.f.erase(user);
                }
            }
            Op::Binary(BinaryOp::Xor) => self.rewrite_negation(user, mask, index),
            _ => {}
        }
    }

    /// What `mask op other` is in channels that are on, and in those that are off.
    fn arms(&mut self, op: BinaryOp, other: Value) -> (Value, Value) {
        let ty = self.f.type_of(other);
        match op {
            BinaryOp::And => (other, Value::Zero(ty)),
            _ => (self.f.constants.int(ty, -1), other),
        }
    }

    /// `~mask & x` and `~mask | x`.
    fn rewrite_negation(&mut self, not: Inst, mask: Value, index: usize) {
        let Some(Use { user, index: side }) = self.f.single_use(not) else { return };
        if let Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) = self.f.op(user)
            && self.f.constants.is_all_ones(self.f.operand(not, 1 - index))
            && self.masks.is_current(self.f, mask, user)
        {
            let (off, on) = self.arms(op, self.f.operand(user, 1 - side));
            self.replace(user, mask, on, off, Rule::MaskToSelect);
            self.f.erase(not);
        }
    }

    /// Turns each select on `mask op other` into one on `other` inside one on `mask`.
    fn split_selects(&mut self, logic: Inst, op: BinaryOp, mask: Value, other: Value) {
        for select in self.f.users(logic).collect::<SmallVec<Inst, 4>>() {
            if let (Op::Select, &[condition, yes, no]) =
                (self.f.op(select), self.f.operands(select))
                && condition == logic.into()
                && self.masks.is_current(self.f, mask, select)
            {
                let inner = self.select(select, other, yes, no);
                let (on, off) = if op == BinaryOp::And { (inner, no) } else { (yes, inner) };
                self.replace(select, mask, on, off, Rule::SplitSelect);
            }
        }
    }

    fn select(&mut self, before: Inst, condition: Value, yes: Value, no: Value) -> Value {
        let ty = self.f.type_of(yes);
        let user = self.f.before(before).inst(Op::Select, ty, &[condition, yes, no]);
        for (index, arm) in [(1, yes), (2, no)] {
            if self.masks.contains(arm) {
                self.left.push(Use { user, index });
            }
        }
        user.into()
    }

    fn replace(&mut self, inst: Inst, mask: Value, on: Value, off: Value, rule: Rule) {
        let select = self.select(inst, mask, on, off);
        self.f.replace(inst, select);
        self.tally.fire(rule);
    }
}
