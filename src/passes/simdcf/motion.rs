//! Clearing the code from between a site and its branch, which are one instruction in hardware,
//! and from a block that is jumped to and holds nothing but a branching join.

use cranelift_entity::EntitySet;
use smallvec::SmallVec;

use super::cfg::{end_of, top_of};
use super::effects::{Effects, Mobility};
use super::fork::Fork;
use super::lower::compute_results;
use super::shape::detach_from_loads;
use super::site::{CHANNELS, EM, Site, Slice, extraction, is_label, reads_register};
use super::{Rule, Tally};
use crate::ir::{Block, DominatorTree, Function, Inst, Intrinsic, Op, Position, Type, Use, Value};

pub fn clear_branches(f: &mut Function, effects: &Effects, tally: &mut Tally) {
    let tree = DominatorTree::new(f);
    for &block in tree.order() {
        let Some(site) = Site::ending(f, block) else { continue };
        let fork = site.fork(f).expect("the site ends its block");
        Motion { f, tree: &tree, effects, tally, site, fork }.run();
    }
}

/// Whether a block is jumped to and branches on its join, so that no other code may be in it.
fn is_sealed(f: &Function, block: Block) -> bool {
    Site::ending(f, block).is_some_and(|site| !site.is_goto) && is_label(f, block)
}

struct Motion<'a, 't, 'c> {
    f: &'a mut Function,
    tree: &'a DominatorTree,
    effects: &'a Effects,
    tally: &'a mut Tally<'t, 'c>,
    site: Site,
    fork: Fork,
}

impl Motion<'_, '_, '_> {
    fn run(mut self) {
        let sealed = is_sealed(self.f, self.fork.block);
        if sealed && top_of(self.f, self.fork.block) != self.site.inst {
            detach_from_loads(self.f, self.site);
        }
        for inst in self.strays(sealed).into_iter().rev() {
            self.sink(inst);
        }
        let strays = self.strays(sealed);
        let cleared = strays.is_empty()
            || if sealed { self.hoist_to_dominator(&strays) } else { self.hoist_above(&strays) };
        if cleared && self.tally.is_early() {
            self.resolve_flag();
        }
    }

    /// The instructions that are in the way, in order.
    fn strays(&self, sealed: bool) -> SmallVec<Inst, 16> {
        let f = &*self.f;
        let head = f.insts(self.fork.block).take_while(|&inst| sealed && inst != self.site.inst);
        head.filter(|&inst| f.op(inst) != Op::Phi).chain(self.site.tail(f)).collect()
    }

    /// Moves an instruction to the fall-through block if a jump can do without it.
    fn sink(&mut self, inst: Inst) {
        let f = &*self.f;
        let is_local = |user| f.op(user) != Op::Phi && f.block_of(user) == Some(self.fork.block);
        if self.effects.of(f, inst) == Mobility::Pinned || f.users(inst).any(is_local) {
            return;
        }
        let uses: SmallVec<Use, 4> = f.uses(inst).collect();
        let below = Position::Before(top_of(f, self.fork.fallen));
        let early = self.tally.is_early();
        if let (Op::Select, &[flag, taken, fallen]) = (f.op(inst), f.operands(inst))
            && early
            && f.type_of(flag) == Type::I1
            && self.site.produces(f, flag)
        {
            self.fork.rewrite(self.f, &uses, taken, fallen);
            self.f.erase(inst);
            self.tally.fire(Rule::SelectToPhi);
        } else if uses.iter().all(|&found| self.is_below(found)) {
            self.f.place(inst, below);
            self.tally.fire(Rule::SinkBelowBranch);
        } else if let Some(unwritten) = self.value_when_all_off(inst).filter(|_| early) {
            self.f.place(inst, below);
            self.fork.rewrite(self.f, &uses, unwritten, inst.into());
            self.tally.fire(Rule::SinkMaskedWrite);
        }
    }

    /// Whether a use is reached only by falling through.
    fn is_below(&self, Use { user, index }: Use) -> bool {
        let block = match self.f.op(user) {
            Op::Phi => self.f.operand(user, index + 1).as_block(),
            _ => self.f.block_of(user),
        };
        block.is_some_and(|block| self.tree.dominates(self.fork.fallen, block))
    }

    /// The old value of a write under channels that are all off when the site jumps. Those above
    /// its width are not.
    fn value_when_all_off(&self, inst: Inst) -> Option<Value> {
        let ((Op::Select, &[mask, _, old])
        | (Op::Intrinsic(Intrinsic::WrRegion), &[old, .., mask])) =
            (self.f.op(inst), self.f.operands(inst))
        else {
            return None;
        };
        let slice = Slice::of(self.f, mask).unwrap_or(Slice { source: mask, end: CHANNELS });
        let is_own = Site::producing(self.f, slice.source) == Some((self.site, EM));
        (is_own && slice.end <= self.site.width).then_some(old)
    }

    /// Moves code from after the site to before it. What needs a result of the site gets it from
    /// ordinary vector code.
    fn hoist_above(&mut self, strays: &[Inst]) -> bool {
        let (f, site) = (&mut *self.f, self.site);
        let mut needs = SmallVec::<(Use, usize), 4>::new();
        for &user in strays {
            for (index, &operand) in f.operands(user).iter().enumerate() {
                let result = operand.as_inst().and_then(|inst| extraction(f, inst));
                if let Some((_, field)) = result.filter(|it| it.0 == site.inst.into()) {
                    needs.push((Use { user, index }, field));
                }
            }
        }
        if reads_register(f, site.inst) && strays.iter().any(|&inst| f.has_side_effects(inst)) {
            return false;
        }
        if !needs.is_empty() {
            if !self.tally.is_early() {
                return false;
            }
            let results = compute_results(f, site, |field| needs.iter().any(|it| it.1 == field));
            for (Use { user, index }, field) in needs {
                f.set_operand(user, index, results[field]);
            }
            self.tally.fire(Rule::Precompute);
        }
        for &inst in strays {
            f.place(inst, Position::Before(site.inst));
            self.tally.fire(Rule::HoistAboveBranch);
        }
        true
    }

    /// Moves code to the end of the nearest dominator that may hold any.
    fn hoist_to_dominator(&mut self, strays: &[Inst]) -> bool {
        let (f, tree) = (&mut *self.f, self.tree);
        let mut above = std::iter::successors(tree.parent(self.fork.block), |&b| tree.parent(b));
        let Some(home) = above.find(|&block| !is_sealed(f, block)) else { return false };
        let stop = Site::ending(f, home).map_or_else(|| end_of(f, home), |site| site.inst);
        let after_stop: SmallVec<Inst, 4> =
            std::iter::successors(Some(stop), |&inst| f.next_inst(inst)).collect();
        let mut inevitable = None;
        for &inst in strays {
            let is_available = |operand: &Value| {
                operand.as_inst().is_none_or(|def| {
                    f.block_of(def).is_some_and(|block| tree.dominates(block, home))
                        && !after_stop.contains(&def)
                })
            };
            let is_safe = match self.effects.of(f, inst) {
                Mobility::Pinned => false,
                Mobility::MayTrap => {
                    *inevitable.get_or_insert_with(|| always_reaches(f, home, self.fork.block))
                }
                Mobility::Free => true,
            };
            if !is_safe || !f.operands(inst).iter().all(is_available) {
                return false;
            }
            f.place(inst, Position::Before(stop));
            self.tally.fire(Rule::HoistOutOfJoin);
        }
        true
    }

    /// The flag has no register: other users than the branch learn it from the way taken.
    fn resolve_flag(&mut self) {
        let (f, branch) = (&*self.f, end_of(self.f, self.fork.block));
        let uses: SmallVec<Use, 4> =
            f.uses(f.operand(branch, 0)).filter(|found| found.user != branch).collect();
        if !uses.is_empty() {
            self.fork.rewrite(self.f, &uses, Value::TRUE, Value::FALSE);
            self.tally.fire(Rule::FlagToPhi);
        }
    }
}

/// Whether control that leaves `from` gets to `to` before it returns or is back at `from`.
fn always_reaches(f: &Function, from: Block, to: Block) -> bool {
    let mut seen = EntitySet::new();
    let mut pending: Vec<Block> = f.successors(from).collect();
    while let Some(block) = pending.pop() {
        if block != to && seen.insert(block) {
            if block == from || f.successors(block).next().is_none() {
                return false;
            }
            pending.extend(f.successors(block));
        }
    }
    true
}
