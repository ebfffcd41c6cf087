//! After `simdcf` and `simdcf-late`, each goto and join left can use the hardware's masks: it
//! stands where a branch instruction can, its masks come only from their webs and are never
//! data, and none is live across an instruction that changes it.
//!
//! Whether a *constant* mask is the true one, and whether a branch passes waiting channels,
//! depend on the path taken. The `MASKS` rule checks those as the code runs.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use foldhash::HashSet;
use lanediff_simulator::machine::{ExecutionMasks, MaskUse, ResumeMasks, branch_of, join_at};
use smallvec::SmallVec;

use super::{Breach, Finding, each_in, require};
use crate::ir::{Block, DominatorTree, Function, Inst, Intrinsic, Module, Op, Target, Use, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The early pass, in a module where it must lower every goto and join.
    AllLowered,
    Early,
    Late,
}

pub(super) fn check_early(before: &Module, after: &Module, _: &Target) -> Result<(), Breach> {
    let Some(masks) = ExecutionMasks::find(after) else { return Ok(()) };
    let forces_lowering = |function: &Function| {
        use Intrinsic::{Remask, SaveMask, Unmask};
        let unmasks = |inst| matches!(function.op(inst), Op::Intrinsic(SaveMask | Unmask | Remask));
        before.attribute(&function.header.trailing, "CMStackCall").is_some()
            || function.reverse_postorder().iter().any(|&it| function.insts(it).any(unmasks))
    };
    let all_lowered = before.definitions().any(|(_, function)| forces_lowering(function));
    check(after, &masks, if all_lowered { Stage::AllLowered } else { Stage::Early })
}

pub(super) fn check_late(_: &Module, after: &Module, _: &Target) -> Result<(), Breach> {
    ExecutionMasks::find(after).map_or(Ok(()), |masks| check(after, &masks, Stage::Late))
}

fn check(module: &Module, execution: &ExecutionMasks<'_>, stage: Stage) -> Result<(), Breach> {
    for (index, (name, function)) in module.functions.iter().enumerate() {
        if !function.is_declaration() {
            let mut conformance = Conformance::new(function, index, execution, stage);
            each_in(name, function, |inst| conformance.check(inst))?;
        }
    }
    Ok(())
}

struct Conformance<'a> {
    function: &'a Function,
    index: usize,
    stage: Stage,
    execution: &'a ExecutionMasks<'a>,
    resume: ResumeMasks<'a>,
    tree: DominatorTree,
    /// The nearest instruction before each, in its block, that changes the execution mask.
    last_change: SecondaryMap<Inst, PackedOption<Inst>>,
    /// The masks known to be current at the end of a block; `true` marks a resume mask.
    current_at_end: HashSet<(Block, Value, bool)>,
}

impl<'a> Conformance<'a> {
    fn new(
        function: &'a Function,
        index: usize,
        execution: &'a ExecutionMasks<'a>,
        stage: Stage,
    ) -> Self {
        let mut last_change = SecondaryMap::with_capacity(function.inst_bound());
        for block in function.blocks() {
            let mut last = PackedOption::default();
            for inst in function.insts(block) {
                last_change[inst] = last;
                if matches!(function.op(inst), Op::Intrinsic(_) | Op::Call)
                    && execution.holds(index, inst.into())
                {
                    last = inst.into();
                }
            }
        }
        let (resume, tree) = (ResumeMasks::find(function), DominatorTree::new(function));
        let current_at_end = HashSet::default();
        Self { function, index, stage, execution, resume, tree, last_change, current_at_end }
    }

    fn check(&mut self, user: Inst) -> Finding {
        let function = self.function;
        if matches!(function.op(user), Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join)) {
            let allowed = self.stage != Stage::AllLowered;
            require(allowed, "a goto or join is left beside an unmask or a stack call")?;
            self.check_place(user)?;
            self.check_source(function.operand(user, 0), false)?;
            self.check_source(function.operand(user, 1), true)?;
        }
        let callee = self.execution.callee(function, user);
        if let Some(Value::Arg(index)) = callee.and_then(|callee| self.execution.param(callee)) {
            self.check_source(function.operand(user, index as usize), false)?;
        }
        for (index, &value) in function.operands(user).iter().enumerate() {
            let at = Use { user, index };
            if function.op(user) == Op::Phi {
                self.check_phi_input(at, value)?;
            } else if matches!(value, Value::Inst(_) | Value::Arg(_)) {
                self.check_use(at, value)?;
            }
        }
        Ok(())
    }

    /// Checks that a goto or join stands where it can be one instruction with its branch.
    fn check_place(&self, call: Inst) -> Finding {
        let function = self.function;
        let is_goto = function.op(call) == Op::Intrinsic(Intrinsic::Goto);
        let join = self.resume.web(call).and_then(|web| self.resume.join(web));
        require(join.is_some(), "the resume mask does not lead to exactly one join")?;

        let block = function.block_of(call).expect("an instruction in a block");
        let branch = branch_of(function, block).filter(|branch| branch.0 == call);
        let mut extractions = 0;
        for user in function.users(call).filter(|&user| function.is_used(user)) {
            let ty = function.type_of(user);
            let is_outcome = !ty.is_vector() && function.op(user) == Op::ExtractValue;
            let only_branches = function.users(user).all(|it| Some(it) == branch.map(|it| it.1));
            require(!is_outcome || only_branches, "its outcome is used other than to branch")?;
            extractions +=
                u32::from(ty.is_vector() && self.execution.holds(self.index, user.into()));
        }
        let is_merged = self.stage != Stage::Late || extractions < 2;
        require(is_merged, "its execution mask is extracted more than once")?;

        if is_goto || branch.is_some() {
            let is_extraction = |&it: &Inst| {
                function.op(it) == Op::ExtractValue && function.operand(it, 0) == call.into()
            };
            let mut rest = std::iter::successors(Some(call), |&it| function.next_inst(it)).skip(1);
            let next = rest.find(|it| !is_extraction(it)).map(|it| function.op(it));
            require(matches!(next, Some(Op::Br | Op::CondBr)), "it is not the last of its block")?;
        }
        let lands_on_join = branch.is_none_or(|(.., target)| join_at(function, target).is_some());
        require(lands_on_join, "the block that it jumps to does not start with a join")
    }

    /// Checks that what flows into a web is of the web, or the constant that the web starts as.
    fn check_source(&self, value: Value, is_resume: bool) -> Finding {
        let function = self.function;
        let load = function.intrinsic_call(value, Intrinsic::Constant);
        let constant = load.map_or(value, |load| function.operand(load, 0));
        if is_resume {
            let in_web = value.as_inst().is_some_and(|inst| self.resume.web(inst).is_some());
            let is_start = function.constants.is_zero(constant);
            require(in_web || is_start, "a resume mask is neither a goto's nor all zeros")
        } else {
            let in_web = self.execution.holds(self.index, value);
            let is_start = function.constants.is_all_ones(constant)
                || value.is_constant() && function.type_of(value).is_aggregate();
            require(in_web || is_start, "an execution mask is neither the hardware's nor all ones")
        }
    }

    fn check_phi_input(&mut self, at: Use, value: Value) -> Finding {
        let function = self.function;
        if value.as_block().is_some() || !function.is_used(at.user) {
            return Ok(());
        }
        let from = function.operand(at.user, at.index + 1).as_block();
        let from = from.filter(|&from| self.tree.rank(from).is_some());
        let Some(end) = from.and_then(|from| function.terminator(from)) else { return Ok(()) };
        if self.resume.web(at.user).is_some() {
            self.check_source(value, true)?;
            self.check_current(value, end, true)?;
        }
        if self.execution.holds(self.index, at.user.into()) {
            self.check_source(value, false)?;
            self.check_current(value, end, false)?;
        }
        let is_data = self.execution.use_at(self.index, at) == Some(MaskUse::Data);
        require(!is_data, "a slice of the execution mask passes through a phi")
    }

    fn check_use(&mut self, at: Use, value: Value) -> Finding {
        let function = self.function;
        match self.execution.use_at(self.index, at) {
            Some(MaskUse::Data) => return Err("the execution mask is used as data".into()),
            Some(MaskUse::Current) => {
                let ty = function.type_of(at.user);
                let fits_region = matches!(ty.lane_bits(), Some(8 | 16 | 32 | 64));
                let is_write = function.op(at.user) == Op::Select && fits_region;
                let is_left = self.stage == Stage::Late && is_write;
                require(!is_left, "a select on the execution mask is left")?;
                self.check_current(value, at.user, false)?;
            }
            Some(MaskUse::Carried) | None => {}
        }
        match self.resume.use_at(at) {
            Some(MaskUse::Data) => Err("a resume mask is used as data".into()),
            Some(MaskUse::Current) => self.check_current(value, at.user, true),
            Some(MaskUse::Carried) | None => Ok(()),
        }
    }

    /// The goto, join, call, phi, parameter or constant that a mask is copied or sliced from.
    fn origin(&self, mask: Value, is_resume: bool) -> Value {
        let function = self.function;
        if is_resume {
            return function
                .defined_by(mask, Op::ExtractValue)
                .map_or(mask, |it| function.operand(it, 0));
        }
        let whole = self.execution.whole(self.index, mask).unwrap_or(mask);
        let source = |value: &Value| self.execution.source(self.index, value.as_inst()?);
        let copies = std::iter::successors(Some(whole), source);
        copies.take(function.inst_count()).last().unwrap_or(whole)
    }

    /// Checks that nothing changes a mask on any path from its origin to an instruction.
    fn check_current(&mut self, mask: Value, at: Inst, is_resume: bool) -> Finding {
        let (function, origin) = (self.function, self.origin(mask, is_resume));
        let is_reachable = |at| function.block_of(at).and_then(|it| self.tree.rank(it)).is_some();
        if origin.is_constant()
            || function.intrinsic_call(origin, Intrinsic::Constant).is_some()
            || !is_reachable(at)
        {
            return Ok(());
        }
        let web = origin.as_inst().and_then(|origin| self.resume.web(origin));
        let phi_block = function.defined_by(origin, Op::Phi).and_then(|it| function.block_of(it));
        let mut pending: SmallVec<Inst, 8> = SmallVec::from([at]);
        while let Some(at) = pending.pop() {
            let earlier = |&inst: &Inst| self.last_change[inst].expand();
            let mut changes = std::iter::successors(earlier(&at), earlier);
            match changes.find(|&change| !is_resume || self.resume.web(change) == web) {
                Some(change) if origin == change.into() => {}
                Some(_) if is_resume => return Err("a resume mask outlives a change to it".into()),
                Some(_) => return Err("an execution mask outlives a later goto or join".into()),
                None if function.block_of(at) == phi_block => {}
                None => {
                    let from =
                        function.block_of(at).into_iter().flat_map(|it| function.predecessors(it));
                    let new = from.filter(|&from| {
                        self.tree.rank(from).is_some()
                            && self.current_at_end.insert((from, origin, is_resume))
                    });
                    pending.extend(new.filter_map(|from| function.terminator(from)));
                }
            }
        }
        Ok(())
    }
}
