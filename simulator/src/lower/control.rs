//! Functions, blocks and edges. A phi is a register that each incoming edge writes.

use std::hash::BuildHasher;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::value::Regs;
use super::{Fault, Label, Lowered, Lowerer, NotModelled, Origin, Primitive, Reg};
use crate::ir::{Block, Carried, Inst, Op, Value};
use crate::text::FunctionText;

/// What stands for the address of the block that is written so, such as `%exit`.
pub(super) fn block_address(spelling: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(spelling) >> 32
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn function_body(&mut self, routine: u32) -> Lowered<'a, ()> {
        let function = self.routines[routine as usize].function;
        let first_row = self.rows;
        (self.function, self.constants) = (function, &function.constants);
        (self.origin, self.has_shared_pointers) = (Origin { routine, inst: None }, None);
        self.results = self.arena.alloc_slice_fill_copy(function.inst_bound(), None);
        self.first_block_label = self.labels.len() as u32;
        self.labels.resize(self.labels.len() + function.block_bound(), 0);

        self.place(self.routines[routine as usize].entry);
        self.routines[routine as usize].params = self.parameters()?;
        self.enter_on_machine()?;
        for block in function.reverse_postorder() {
            self.block(block);
        }
        let routine = &mut self.routines[routine as usize];
        routine.rows = first_row..self.rows;
        (routine.bound_params, routine.results) = (self.params, std::mem::take(&mut self.results));
        Ok(())
    }

    /// Binds the parameters, and returns the registers that a caller fills.
    fn parameters(&mut self) -> Lowered<'a, &'a [Reg]> {
        let declared = self.function.params();
        let params = self.arena.alloc_slice_fill_copy(declared.len(), Regs::NONE);
        let mut passed = SmallVec::<Reg, 16>::new();
        for (regs, param) in params.iter_mut().zip(declared) {
            let given = self.fresh_value(param.ty)?;
            passed.extend_from_slice_copy(&given);
            let constrained = self.constrain(given, param.ty, &param.attributes);
            *regs = self.copy_if_by_value(constrained, &param.attributes)?;
        }
        self.params = params;
        Ok(self.arena.alloc_slice_copy(&passed))
    }

    fn block_label(&self, block: Block) -> Label {
        Label(self.first_block_label + block.index() as u32)
    }

    fn block(&mut self, block: Block) {
        let function = self.function;
        self.place(self.block_label(block));
        self.origin.inst = function.first_inst(block);
        let (enter, index) = (self.code.len(), self.blocks.len() as u32);
        self.blocks.push((self.origin.routine, block));
        self.emit(Primitive::Enter { block, index, steps: 0 });
        let mut steps = 0;
        for inst in function.insts(block) {
            steps += 1;
            self.origin.inst = Some(inst);
            let lowered = if self.machine.is_on() {
                self.on_machine(inst, |this| this.step(block, inst))
            } else {
                self.step(block, inst)
            };
            if let Err(NotModelled(what)) = lowered {
                self.stop(Fault::NotModelled, what);
            }
        }
        self.code[enter] = Primitive::Enter { block, index, steps };
    }

    #[inline]
    fn step(&mut self, block: Block, inst: Inst) -> Lowered<'a, ()> {
        if self.function.op(inst).is_terminator() {
            self.terminator(block, inst)
        } else {
            self.instruction(inst).map(|regs| self.results[inst.index()] = Some(regs))
        }
    }

    fn terminator(&mut self, block: Block, inst: Inst) -> Lowered<'a, ()> {
        let function = self.function;
        let operands = function.operands(inst);
        // An edge into phis gets a label of its own, whose code follows the terminator.
        let mut edges = SmallVec::<(Label, Block), 2>::new();
        let mut edge = |this: &mut Self, target: Value| {
            let target = target.as_block().expect("a verified branch");
            if function.phis(target).next().is_none() {
                return this.block_label(target);
            }
            edges.push((this.label(), target));
            edges[edges.len() - 1].0
        };
        match function.op(inst) {
            Op::Br => {
                return self.take_edge(block, operands[0].as_block().expect("a verified branch"));
            }
            Op::CondBr => {
                let condition = self.reg(operands[0])?;
                let (if_true, if_false) = (edge(self, operands[1]), edge(self, operands[2]));
                self.emit(Primitive::Branch { condition, if_true, if_false });
            }
            Op::Switch => {
                let value = self.reg(operands[0])?;
                let default = edge(self, operands[1]);
                let cases = self.arena.alloc_slice_fill_copy(operands.len() / 2 - 1, (0, default));
                for (case, pair) in cases.iter_mut().zip(operands[2..].as_chunks::<2>().0) {
                    let bits = self.constants.lanes(pair[0]).and_then(|lanes| lanes.get(0).bits());
                    *case = (
                        bits.ok_or(NotModelled("a switch on more than 64 bits"))?,
                        edge(self, pair[1]),
                    );
                }
                cases.sort_unstable_by_key(|case| case.0);
                self.emit(Primitive::Switch { value, cases, default });
            }
            Op::Carried(Carried::IndirectBr, _) => {
                let (value, default) = (self.reg(operands[0])?, self.label());
                let text = FunctionText::new(None, function);
                let arena = self.arena;
                let cases = arena.alloc_slice_fill_iter(
                    operands[1..]
                        .iter()
                        .map(|&to| (block_address(&text.value(to).to_string()), edge(self, to))),
                );
                cases.sort_unstable_by_key(|case| case.0);
                self.emit(Primitive::Switch { value, cases, default });
                self.place(default);
                self.stop(Fault::Undefined, "the address is not that of a listed block");
            }
            Op::Ret => {
                let value = operands.first().map_or(Ok(Regs::NONE), |&value| self.regs(value))?;
                let value = self.constrain(value, function.result, &function.header.leading);
                self.emit(Primitive::Return(self.arena.alloc_slice_copy(&value)));
            }
            Op::Carried(carried, _) => return Err(NotModelled(carried.name())),
            _ => self.stop(Fault::Undefined, "`unreachable` is reached"),
        }
        for (label, target) in edges {
            self.place(label);
            if let Err(NotModelled(what)) = self.take_edge(block, target) {
                self.stop(Fault::NotModelled, what);
            }
        }
        Ok(())
    }

    /// Writes all phis of `to` at once, and jumps there.
    fn take_edge(&mut self, from: Block, to: Block) -> Lowered<'a, ()> {
        let function = self.function;
        let mut copies = SmallVec::<(Reg, Reg), 8>::new();
        for phi in function.phis(to) {
            let input = self.regs(function.incoming_from(phi, from).expect("a verified phi"))?;
            let input = self.fast_math_result(input, function.type_of(phi), function.flags(phi));
            let own = self.regs(phi.into())?;
            copies.extend(own.iter().copied().zip(input.iter().copied()));
        }
        let mut written: SmallVec<u32, 8> = copies.iter().map(|(dst, _)| dst.row).collect();
        written.sort_unstable();
        for (_, src) in &mut copies {
            if written.binary_search(&src.row).is_ok() {
                *src = self.copy(*src);
            }
        }
        for (dst, src) in copies {
            self.emit(Primitive::Copy { dst, src });
        }
        self.emit(Primitive::Jump(self.block_label(to)));
        Ok(())
    }
}
