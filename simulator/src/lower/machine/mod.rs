//! Machine mode: what the hardware would do, added around each instruction's SSA meaning.
//!
//! The hardware's own state is held in ordinary registers, and each rule is a primitive that
//! stops with [`Fault::Illegal`]. A rule that has nothing to govern in a function costs nothing.

mod masks;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::{Fault, LaneOp, Lowered, Lowerer, Primitive, Reg};
use crate::ir::{Inst, Intrinsic, Op, Use, Value};
use crate::machine::{
    Immediate, MachineRules, Origin, RegionAccess, RegionFault, breaks_fusion, is_constant_load,
    reads_fixed_register,
};
use masks::Masks;

/// What machine mode knows while a program is lowered.
#[derive(Default)]
pub(super) struct Machine<'a> {
    /// The rules that have something to govern in the function being lowered.
    in_force: MachineRules,
    /// The immediates of the instruction being lowered, as the hardware decodes them.
    decoded: SmallVec<(Value, Reg), 2>,
    masks: Option<Box<Masks<'a>>>,
}

impl Machine<'_> {
    /// Whether instructions need their hooks called.
    #[inline]
    pub fn is_on(&self) -> bool {
        !self.in_force.is_empty()
    }

    /// The register of a constant that is an immediate of the instruction being lowered.
    #[inline]
    pub fn immediate(&self, constant: Value) -> Option<Reg> {
        self.decoded.iter().find(|entry| entry.0 == constant).map(|entry| entry.1)
    }
}

impl<'a> Lowerer<'a, '_> {
    /// Runs on entry to each function, once its parameters are bound.
    pub(super) fn enter_on_machine(&mut self) -> Lowered<'a, ()> {
        let (module, function) = (self.module, self.function);
        let mut rules = self.rules.machine - MachineRules::INACTIVE_READS;
        let fixed = MachineRules::REGISTERS | MachineRules::FUSION;
        let is_fixed = |inst| {
            function.op(inst) == Op::Intrinsic(Intrinsic::WritePredefReg)
                || reads_fixed_register(module, function, inst)
        };
        if rules.intersects(fixed) && !function.all_insts().any(is_fixed) {
            rules -= fixed;
        }
        if self.machine.masks.is_some() {
            self.enter_with_masks()?;
        } else {
            rules -= MachineRules::MASKS;
        }
        self.machine.in_force = rules;
        Ok(())
    }

    /// Lowers an instruction by `meaning`, with the hardware's rules around it.
    pub(super) fn on_machine(
        &mut self,
        inst: Inst,
        meaning: impl FnOnce(&mut Self) -> Lowered<'a, ()>,
    ) -> Lowered<'a, ()> {
        let rules = self.machine.in_force;
        if rules.contains(MachineRules::FUSION) && breaks_fusion(self.function, inst) {
            self.stop(Fault::Illegal, "a predefined register is parted from its region");
        }
        let reads_fixed =
            rules.contains(MachineRules::REGISTERS) && self.read_fixed_registers(inst)?;
        if rules.contains(MachineRules::REGIONS) {
            self.require_addressable(inst)?;
        }
        if rules.contains(MachineRules::MASKS) {
            self.require_real_masks(inst)?;
        }
        if rules.intersects(MachineRules::IMMEDIATES | MachineRules::OPERANDS) {
            self.decode_immediates(inst);
        }
        let lowered = meaning(self);
        self.machine.decoded.clear();
        lowered?;
        if reads_fixed && let Some(result) = self.results[inst.index()] {
            // A cast may share its operand's register, which the next user will read anew.
            let ty = self.function.type_of(inst);
            let own = self.each_leaf(ty, |this, leaf, _| this.copy(result[leaf]))?;
            self.results[inst.index()] = Some(own);
        }
        if rules.contains(MachineRules::MASKS) { self.update_masks(inst) } else { Ok(()) }
    }

    /// Reads again each fixed register that an instruction uses, and says whether there is one. A
    /// phi's copy is made on its edge, so those reads fall to the terminator.
    fn read_fixed_registers(&mut self, inst: Inst) -> Lowered<'a, bool> {
        let function = self.function;
        let Some(block) = function.block_of(inst).filter(|_| function.op(inst) != Op::Phi) else {
            return Ok(false);
        };
        let operands = function.operands(inst).iter().copied();
        let phis = operands.clone().filter_map(Value::as_block).flat_map(|to| function.phis(to));
        let copied = phis.filter_map(|phi| function.incoming_from(phi, block));
        let mut found = false;
        for read in operands.chain(copied).filter_map(Value::as_inst) {
            if reads_fixed_register(self.module, function, read) {
                let (stale, now) = (self.regs(read.into())?, self.instruction(read)?);
                for (&dst, &src) in stale.iter().zip(now.iter()) {
                    self.emit(Primitive::Copy { dst, src });
                }
                found = true;
            }
        }
        Ok(found)
    }

    fn require_addressable(&mut self, inst: Inst) -> Lowered<'a, ()> {
        let Some(access) = RegionAccess::of(self.function, inst, &self.module.layout) else {
            return Ok(());
        };
        match (access.legal_offsets(self.rules.target), access.origin) {
            (Err(fault), _) => self.illegal(fault),
            (Ok(_), Origin::Direct(_)) => {}
            (Ok(legal), Origin::Indirect(offsets) | Origin::PerRow(offsets)) => {
                let offsets = self.reg(offsets)?;
                let within = u64::from(self.rules.target.grf_bytes - 1);
                let within = self.apply_number(LaneOp::And, offsets, within);
                let within = self.resize(within, 64);
                let legal = self.number(within, legal);
                let verdicts = self.apply(LaneOp::LShr, &[legal, within]);
                let verdicts = self.resize(verdicts, 1);
                let reason = self.text(format_args!("{}", RegionFault::Boundary));
                self.require(verdicts, Fault::Illegal, reason);
            }
        }
        Ok(())
    }

    fn decode_immediates(&mut self, user: Inst) {
        let function = self.function;
        for (index, &value) in function.operands(user).iter().enumerate() {
            let at = Use { user, index };
            let is_load = is_constant_load(function, at);
            let rule = if is_load { MachineRules::IMMEDIATES } else { MachineRules::OPERANDS };
            if !value.is_constant() || !self.machine.in_force.contains(rule) {
                continue;
            }
            let Some(form) = Immediate::of(function, at, &self.module.layout, self.rules.target)
            else {
                continue;
            };
            let Ok(shape) = self.shape(function.type_of(value)) else { continue };
            let decoded = match form {
                Ok(Immediate::Packed(packed)) => self.table(shape, |it| packed.lane(it as usize)),
                Ok(Immediate::Predicate(flags)) => {
                    self.table(shape, |it| u64::from(flags >> it & 1))
                }
                Ok(Immediate::Splat) => continue,
                Err(fault) => return self.illegal(fault),
            };
            self.machine.decoded.push((value, decoded));
        }
    }

    fn illegal(&mut self, fault: impl std::fmt::Display) {
        self.stop(Fault::Illegal, self.text(format_args!("{fault}")));
    }
}
