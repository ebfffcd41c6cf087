//! The hardware's one execution mask, and the channels that wait at each join.
//!
//! Every mask operand must equal the hardware's at the moment that it is used. While that holds
//! the SSA meaning and the hardware's are the same, so each goto and join can take its new state
//! from its SSA result.

use bumpalo::collections::CollectIn;
use cranelift_entity::SecondaryMap;

use super::super::{
    Channels, Fault, LaneMap, LaneOp, Lowered, Lowerer, NotModelled, Primitive, Reg,
};
use crate::ir::{Inst, Intrinsic, Op, Use, Value};
use crate::machine::{ExecutionMasks, MachineRules, MaskUse, ResumeMasks, Web};

const CHANNELS: u32 = 32;

pub(super) struct Masks<'a> {
    execution: ExecutionMasks<'a>,
    /// The channels that are on. It belongs to no routine, so that it survives calls.
    enabled: Reg,
    frame: Option<Frame<'a>>,
}

/// What concerns only the function being lowered.
struct Frame<'a> {
    /// Its index in the module.
    index: usize,
    resume: ResumeMasks<'a>,
    /// The channels that will resume at each web's join.
    waiting: SecondaryMap<Web, Reg>,
    /// Sorted.
    skipped_joins: Vec<(Inst, Web)>,
    /// The caller's mask, if this function does not run under it.
    saved: Option<Reg>,
}

impl<'a> Lowerer<'a, '_> {
    /// Runs once, before any function is lowered.
    pub(in super::super) fn start_machine(&mut self) {
        if self.rules.machine.contains(MachineRules::MASKS)
            && let Some(execution) = ExecutionMasks::find(self.module)
        {
            let enabled = self.fresh(CHANNELS, 1);
            self.machine.masks = Some(Box::new(Masks { execution, enabled, frame: None }));
        }
    }

    fn masks(&self) -> (&Masks<'a>, &Frame<'a>) {
        let masks = self.machine.masks.as_ref().expect("a module with masks");
        (masks, masks.frame.as_ref().expect("a function that has been entered"))
    }

    /// A function runs under the mask that it is passed, or else with every channel on.
    pub(super) fn enter_with_masks(&mut self) -> Lowered<'a, ()> {
        let name = self.routines[self.origin.routine as usize].name;
        let index = self.module.functions.get_index_of(name).expect("a function of the module");
        let Some(Masks { execution, enabled, .. }) = self.machine.masks.as_deref() else {
            return Ok(());
        };
        let enabled = *enabled;
        let param = execution.param(index).and_then(|it| Some((it, execution.leaf(index, it)?)));
        let is_entry = self.origin.routine == 0;
        let saved = (param.is_none() && !is_entry).then(|| self.copy(enabled));
        if param.is_none() || is_entry {
            let all_on = self.number(enabled, 1);
            self.emit(Primitive::Copy { dst: enabled, src: all_on });
        }
        if let Some((param, leaf)) = param.filter(|_| is_entry) {
            let given = self.regs(param)?.get(leaf as usize).copied();
            self.set_enabled(enabled, given.ok_or(NotModelled("this execution mask"))?)?;
        }

        let resume = ResumeMasks::find(self.function);
        let mut waiting = SecondaryMap::new();
        for web in resume.webs() {
            let nobody = self.number(self.shape(resume.type_of(web))?, 0);
            waiting[web] = self.copy(nobody);
        }
        let at_joins = resume.webs().filter_map(|web| Some((resume.join(web)?, waiting[web])));
        let at_joins = at_joins.collect_in::<bumpalo::collections::Vec<_>>(self.arena);
        self.routines[self.origin.routine as usize].channels =
            Some(Channels { enabled, waiting: at_joins.into_bump_slice() });
        let mut skipped_joins = resume.skipped_joins();
        skipped_joins.sort_unstable();
        if let Some(masks) = &mut self.machine.masks {
            masks.frame = Some(Frame { index, resume, waiting, skipped_joins, saved });
        }
        Ok(())
    }

    fn set_enabled(&mut self, enabled: Reg, mask: Reg) -> Lowered<'a, ()> {
        if mask.lanes > CHANNELS || mask.bits != 1 {
            return Err(NotModelled("an execution mask of more than 32 channels"));
        }
        let src = match mask.lanes {
            CHANNELS => mask,
            _ => self.write(enabled, mask, LaneMap::Run(0), None),
        };
        self.emit(Primitive::Copy { dst: enabled, src });
        Ok(())
    }

    /// Runs before each instruction.
    pub(super) fn require_real_masks(&mut self, user: Inst) -> Lowered<'a, ()> {
        let function = self.function;
        let op = function.op(user);
        let is_control = matches!(op, Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join));
        for (index, &value) in function.operands(user).iter().enumerate() {
            let (at, (masks, frame)) = (Use { user, index }, self.masks());
            let execution = masks.execution.use_at(frame.index, at);
            if frame.resume.use_at(at) == Some(MaskUse::Data) {
                self.stop(Fault::Illegal, "a resume mask is used as data, but has no register");
            } else if execution == Some(MaskUse::Data) {
                self.stop(
                    Fault::Illegal,
                    "the execution mask is used as data, but has no register",
                );
            } else if execution == Some(MaskUse::Current) || is_control && index == 0 {
                self.require_enabled(value)?;
            }
        }
        match op {
            _ if is_control => self.require_waiting(user)?,
            Op::CondBr => self.require_no_join_skipped(user)?,
            Op::Ret => {
                if let (&Masks { enabled, .. }, &Frame { saved: Some(src), .. }) = self.masks() {
                    self.emit(Primitive::Copy { dst: enabled, src });
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A mask inside an aggregate is left to be checked where it is taken out and used.
    fn require_enabled(&mut self, mask: Value) -> Lowered<'a, ()> {
        if !self.type_of(mask).is_vector() {
            return Ok(());
        }
        let (claimed, (masks, frame)) = (self.reg(mask)?, self.masks());
        let is_slice = masks.execution.whole(frame.index, mask).is_some_and(|whole| whole != mask);
        let channel = |lane| {
            if is_slice { masks.execution.channel(frame.index, mask, lane) } else { Some(lane) }
        };
        let channels = self.listed(claimed.lanes, |lane| channel(lane).unwrap_or(CHANNELS));
        if channels.iter().any(|&channel| channel as u32 >= CHANNELS) {
            return Err(NotModelled("a mask beyond the 32 channels"));
        }
        let enabled = masks.enabled;
        let real = match claimed.lanes {
            CHANNELS if !is_slice => enabled,
            lanes => self.read(enabled, lanes, LaneMap::Listed(channels)),
        };
        self.require_same(claimed, real, "the mask is not the execution mask as it is by now");
        Ok(())
    }

    fn require_waiting(&mut self, call: Inst) -> Lowered<'a, ()> {
        let frame = self.masks().1;
        let Some(web) = frame.resume.web(call).filter(|&it| frame.resume.join(it).is_some()) else {
            self.stop(Fault::Illegal, "the resume mask does not lead to exactly one join");
            return Ok(());
        };
        let waiting = frame.waiting[web];
        let claimed = self.reg(self.function.operand(call, 1))?;
        let reason = "the resume mask is not the set of channels that wait at its join";
        self.require_same(claimed, waiting, reason);
        Ok(())
    }

    fn require_same(&mut self, claimed: Reg, real: Reg, reason: &'a str) {
        // A predicate takes a byte for each lane, so up to eight compare at once.
        let bits = 8 << claimed.lanes.trailing_zeros().min(3);
        let lanes = self.test(LaneOp::Eq, claimed.viewed_as(bits), real.viewed_as(bits));
        self.require(lanes, Fault::Illegal, reason);
    }

    fn require_no_join_skipped(&mut self, branch: Inst) -> Lowered<'a, ()> {
        let mut next = self.masks().1.skipped_joins.partition_point(|entry| entry.0 < branch);
        while let Some(&(_, web)) =
            self.masks().1.skipped_joins.get(next).filter(|it| it.0 == branch)
        {
            let any_waiting = self.any(self.masks().1.waiting[web]);
            let taken = self.reg(self.function.operand(branch, 0))?;
            let strands = self.apply(LaneOp::And, &[taken, any_waiting]);
            let allowed = self.not(strands);
            self.require(
                allowed,
                Fault::Illegal,
                "the branch goes past a join where channels wait",
            );
            next += 1;
        }
        Ok(())
    }

    /// Runs after each instruction.
    pub(super) fn update_masks(&mut self, inst: Inst) -> Lowered<'a, ()> {
        use Intrinsic::{Goto, Join, Remask, Unmask};
        let Op::Intrinsic(kind @ (Goto | Join | Unmask | Remask)) = self.function.op(inst) else {
            return Ok(());
        };
        let (result, (masks, frame)) = (self.regs(inst.into())?, self.masks());
        let (enabled, waiting) =
            (masks.enabled, frame.resume.web(inst).map(|it| frame.waiting[it]));
        self.set_enabled(enabled, result[0])?;
        if let Some(dst) = waiting {
            let src = if kind == Goto { result[1] } else { self.number(dst, 0) };
            self.emit(Primitive::Copy { dst, src });
        }
        Ok(())
    }
}
