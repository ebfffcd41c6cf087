//! Applies the rules to a function until none is left to apply.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::site::Site;
use super::storage::Storage;
use super::worklist::{Stage, Worklist};
use super::{Rewrite, Rule};
use crate::ir::{CastOp, Function, Inst, Intrinsic, Module, Name, Op, Type, Value};
use crate::passes::PassContext;

/// No rule undoes another, so the rewriting ends. This bound also keeps it linear.
const REWRITES_PER_INSTRUCTION: usize = 32;

/// How many casts and writes can lie between a rule's instruction and the last one that it reads.
const PATTERN_DEPTH: u32 = 3;

pub fn collapse(function: &mut Function, module: &Module, is_genx: bool, pass: &mut PassContext) {
    let size = function.inst_count();
    function.reserve(size, size * 4);
    let mut worklist = Worklist::new(function);
    let mut storage = Storage::new(module);
    // Code that never runs may use its own result, so it is left alone.
    let mut reachable: SmallVec<bool, 32> =
        std::iter::repeat_n(false, function.block_bound()).collect();
    for block in function.reverse_postorder() {
        reachable[block.index()] = true;
        for inst in function.insts(block) {
            storage.notice(function.op(inst));
            worklist.push(inst);
        }
    }
    let rewrites_left = size * REWRITES_PER_INSTRUCTION;
    Driver { function, module, is_genx, storage, worklist, reachable, rewrites_left, pass }.run();
}

struct Driver<'a, 'p> {
    function: &'a mut Function,
    module: &'a Module,
    is_genx: bool,
    storage: Storage<'a>,
    worklist: Worklist,
    reachable: SmallVec<bool, 32>,
    rewrites_left: usize,
    pass: &'a mut PassContext<'p>,
}

impl Driver<'_, '_> {
    fn run(&mut self) {
        while let Some((stage, inst)) = self.worklist.pop() {
            if !self.function.block_of(inst).is_some_and(|block| self.reachable[block.index()]) {
                continue;
            }
            if self.function.is_used(inst) {
                if !self.rewrite(stage, inst) && stage == Stage::Simplify {
                    self.worklist.hand_on(self.function, inst);
                }
            } else if self.is_removable(inst) {
                self.pass.fire(Rule::DeadCode);
                self.erase(inst);
            }
        }
    }

    fn rewrite(&mut self, stage: Stage, inst: Inst) -> bool {
        let first_new = self.function.inst_bound();
        let (module, is_genx, storage) = (self.module, self.is_genx, &self.storage);
        let offer = Site { function: self.function, module, is_genx, storage, inst }.offer(stage);
        let built = (first_new..self.function.inst_bound()).map(Inst::new);
        let offer = offer.filter(|&(_, value)| {
            self.rewrites_left > 0 && storage.allows(self.function, inst, value, built.clone())
        });
        let Some((rule, value)) = offer else {
            built.rev().for_each(|unwanted| self.function.erase(unwanted));
            return false;
        };
        self.rewrites_left -= 1;
        self.pass.fire(rule);
        for new in built {
            self.worklist.push(new);
            if value == new.into() {
                self.pass_identity(inst, new);
            }
        }
        if let Value::Inst(replacement) = value {
            // Some rules depend on what a value is used for.
            self.worklist.push(replacement);
        }
        wake_users(self.function, &mut self.worklist, inst, PATTERN_DEPTH);
        self.function.replace_uses(inst, value);
        self.erase(inst);
        true
    }

    /// Gives a replacement the name and the source location of what it replaces.
    fn pass_identity(&mut self, old: Inst, new: Inst) {
        let name = self.function.name_of(old);
        if !name.is_empty() {
            self.function.set_name(new, Name::from(name));
        }
        let attached = self.function.annotations(old).map_or(&[][..], |notes| &notes.metadata);
        if let Some(location) = attached.iter().find(|(kind, _)| kind == "dbg").cloned() {
            self.function.annotations_mut(new).metadata.push(location);
        }
    }

    /// Erases an unused instruction, and all that only it needed.
    fn erase(&mut self, inst: Inst) {
        let mut operands = SmallVec::<Inst, 16>::new();
        let mut dead = Some(inst);
        while let Some(inst) = dead.take() {
            operands.extend(self.function.operands(inst).iter().filter_map(|it| it.as_inst()));
            self.function.erase(inst);
            while dead.is_none()
                && let Some(operand) = operands.pop()
            {
                if !self.function.is_used(operand) {
                    dead = self.is_removable(operand).then_some(operand);
                } else if matches!(self.function.op(operand), Op::Intrinsic(_))
                    && let Some(last) = self.function.single_use(operand)
                {
                    // Several rules wait for an access to be down to one use.
                    self.worklist.push(last.user);
                }
            }
        }
    }

    fn is_removable(&self, inst: Inst) -> bool {
        !self.function.has_side_effects(inst) || self.is_pure_intrinsic_call(inst)
    }

    fn is_pure_intrinsic_call(&self, inst: Inst) -> bool {
        // Debug markers are declared pure too, and return nothing.
        if self.function.type_of(inst) == Type::VOID {
            return false;
        }
        let name = self.function.callee_name(inst).filter(|name| name.starts_with("llvm."));
        name.and_then(|name| self.module.functions.get(name)).is_some_and(|callee| {
            let attribute = |name| self.module.attribute(&callee.header.trailing, name);
            attribute("readnone").is_some() || attribute("memory") == Some("none")
        })
    }
}

/// Queues each instruction whose rules look as far back as `changed`.
fn wake_users(function: &Function, worklist: &mut Worklist, changed: Inst, depth: u32) {
    for found in function.uses(changed) {
        worklist.push(found.user);
        let is_looked_through = match function.op(found.user) {
            Op::Cast(CastOp::BitCast | CastOp::SExt | CastOp::ZExt)
            | Op::Intrinsic(Intrinsic::RdRegion | Intrinsic::WrRegion) => true,
            Op::Binary(_) => function.operand(found.user, 1).is_constant(),
            _ => false,
        };
        if is_looked_through && depth > 0 && function.single_use(found.user).is_some() {
            wake_users(function, worklist, found.user, depth - 1);
        } else if is_looked_through && depth == PATTERN_DEPTH {
            wake_users(function, worklist, found.user, 0);
        }
    }
}

impl Site<'_> {
    /// The first offer that the rules of a stage make.
    fn offer(&mut self, stage: Stage) -> Rewrite {
        match (stage, self.op()) {
            (Stage::Simplify, Op::Intrinsic(Intrinsic::RdRegion)) => self.simplify_read(),
            (Stage::Simplify, Op::Intrinsic(Intrinsic::WrRegion)) => self.simplify_write(),
            (Stage::Simplify, _) => self.simplify().or_else(|| self.sink_add()),
            (Stage::Writes, _) => self.merge_writes(),
            (Stage::Reads, Op::Cast(_)) => self.trunc_as_region(),
            (Stage::Reads, Op::ExtractElement) => self.extract_as_region(),
            (Stage::Reads, _) => self.merge_reads(),
            (Stage::Reshape, Op::Cast(_)) => self.retype_read(),
            (Stage::Reshape, Op::Intrinsic(Intrinsic::RdRegion)) => self.split_replicating_read(),
            (Stage::Reshape, _) => self.retype_write(),
        }
        .filter(|&(_, value)| value != Value::Inst(self.inst))
    }
}
