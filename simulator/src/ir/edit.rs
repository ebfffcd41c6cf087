//! Changing a function. Every edit keeps the layout and the use lists right.

use std::sync::Arc;

use smallvec::SmallVec;

use super::function::{BlockData, InstData};
use super::{Annotations, Attributes, Block, Flags, Function, Inst, Name, Op, Param, Type, Value};

/// Where an instruction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Just before an instruction.
    Before(Inst),
    /// At the end of a block.
    End(Block),
}

impl Function {
    /// Makes room for this many more instructions and operands.
    pub fn reserve(&mut self, insts: usize, operands: usize) {
        self.insts.reserve(insts);
        self.operands.reserve(operands);
        self.links.reserve(operands);
    }

    /// Appends a parameter.
    pub fn add_param(&mut self, ty: Type) -> Value {
        let (name, attributes) = (Name::default(), Attributes::new());
        self.params.push(Param { ty, name, attributes, uses: None.into() });
        Value::Arg(self.params.len() as u32 - 1)
    }

    /// A parameter, to change its type, name or attributes.
    pub fn param_mut(&mut self, index: usize) -> &mut Param {
        &mut self.params[index]
    }

    /// Removes an unused parameter, and renumbers those after it. Callers are not updated.
    pub fn remove_param(&mut self, index: usize) {
        debug_assert!(!self.is_used(Value::Arg(index as u32)));
        self.params.remove(index);
        for operand in &mut self.operands {
            if let Value::Arg(later) = operand
                && *later as usize > index
            {
                *later -= 1;
            }
        }
    }

    /// A new block that is not laid out yet.
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// A new block at the end of the function.
    pub fn append_block(&mut self) -> Block {
        let block = self.create_block();
        self.place_block(block, None);
        block
    }

    /// Lays a block out before another, or last; it moves if it was laid out already.
    pub fn place_block(&mut self, block: Block, before: Option<Block>) {
        debug_assert_ne!(Some(block), before);
        self.unlink_block(block);
        let slot = before.map_or(&mut self.last_block, |next| &mut self.blocks[next].prev);
        let prev = std::mem::replace(slot, block.into());
        *prev.expand().map_or(&mut self.first_block, |prev| &mut self.blocks[prev].next) =
            block.into();
        self.blocks[block].prev = prev;
        self.blocks[block].next = before.into();
    }

    fn unlink_block(&mut self, block: Block) {
        if !self.has_block(block) {
            return;
        }
        let (prev, next) = (self.blocks[block].prev.take(), self.blocks[block].next.take());
        *prev.map_or(&mut self.first_block, |prev| &mut self.blocks[prev].next) = next.into();
        *next.map_or(&mut self.last_block, |next| &mut self.blocks[next].prev) = prev.into();
    }

    /// Erases a block, its instructions and its inputs to phis. What it defined becomes undef.
    pub fn erase_block(&mut self, block: Block) {
        for successor in self.successors(block).collect::<SmallVec<Block, 2>>() {
            self.remove_incoming(successor, block);
        }
        while let Some(inst) = self.last_inst(block) {
            self.replace(inst, Value::Undef(self.type_of(inst)));
        }
        self.unlink_block(block);
    }

    /// Moves `first` and all after it to a new block, laid out next, and branches there.
    pub fn split_block(&mut self, first: Inst) -> Block {
        let head = self.block_of(first).expect("an instruction in a block");
        let tail = self.create_block();
        self.place_block(tail, self.next_block(head));
        let mut moving = Some(first);
        while let Some(inst) = moving {
            moving = self.next_inst(inst);
            self.place(inst, Position::End(tail));
        }
        for successor in self.successors(tail).collect::<SmallVec<Block, 2>>() {
            self.retarget_incoming(successor, head, tail);
        }
        self.at(Position::End(head)).br(tail);
        tail
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn retarget_incoming(&mut self, block: Block, old: Block, new: Block) {
        let in_phi = |user| self.op(user) == Op::Phi && self.block_of(user) == Some(block);
        let inputs: SmallVec<_, 8> = self.uses(old).filter(|found| in_phi(found.user)).collect();
        for input in inputs {
            self.set_operand(input.user, input.index, new.into());
        }
    }

    /// Drops from each phi of `block` its input on one edge from `from`.
    pub fn remove_incoming(&mut self, block: Block, from: Block) {
        for phi in self.phis(block).collect::<SmallVec<Inst, 8>>() {
            let mut operands = self.operands(phi).to_vec();
            if let Some(index) = operands.iter().position(|&operand| operand == from.into()) {
                operands.drain(index - 1..=index);
                self.set_operands(phi, &operands);
            }
        }
    }

    /// Adds an input to a phi.
    pub fn add_incoming(&mut self, phi: Inst, value: Value, from: Block) {
        let mut operands = SmallVec::<Value, 8>::from(self.operands(phi));
        operands.extend([value, from.into()]);
        self.set_operands(phi, &operands);
    }

    /// A new instruction that is in no block yet. [`Self::at`] builds and places in one step.
    #[inline]
    pub fn create_inst(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let inst = self.insts.push(InstData {
            op,
            flags: Flags::empty(),
            ty,
            first_operand: 0,
            operand_count: 0,
            uses: None.into(),
            block: None.into(),
            prev: None.into(),
            next: None.into(),
        });
        self.attach_operands(inst, operands);
        inst
    }

    /// A copy of an instruction, with its flags and annotations but no name.
    pub fn clone_inst(&mut self, inst: Inst, at: Position) -> Inst {
        let operands = SmallVec::<Value, 8>::from(self.operands(inst));
        let copy = self.create_inst(self.op(inst), self.type_of(inst), &operands);
        self.set_flags(copy, self.flags(inst));
        if let Some(annotations) = self.annotations[inst].clone() {
            self.annotations[copy] = Some(annotations);
        }
        self.place(copy, at);
        copy
    }

    /// The position just after an instruction.
    pub fn after(&self, inst: Inst) -> Position {
        let end = || Position::End(self.block_of(inst).expect("an instruction in a block"));
        self.next_inst(inst).map_or_else(end, Position::Before)
    }

    /// Puts an instruction in a block; it moves if it was in one already.
    #[inline]
    pub fn place(&mut self, inst: Inst, at: Position) {
        if at == Position::Before(inst) {
            return;
        }
        self.unlink_inst(inst);
        let (block, next) = match at {
            Position::Before(next) => (self.block_of(next).expect("a placed position"), Some(next)),
            Position::End(block) => (block, None),
        };
        let holder = &mut self.blocks[block];
        let slot = next.map_or(&mut holder.last, |next| &mut self.insts[next].prev);
        let prev = std::mem::replace(slot, inst.into());
        *prev.expand().map_or(&mut holder.first, |prev| &mut self.insts[prev].next) = inst.into();
        let data = &mut self.insts[inst];
        (data.block, data.prev, data.next) = (block.into(), prev, next.into());
        self.live_insts += 1;
    }

    #[inline]
    fn unlink_inst(&mut self, inst: Inst) {
        let data = &mut self.insts[inst];
        let Some(block) = data.block.take() else { return };
        let (prev, next) = (data.prev.take(), data.next.take());
        let holder = &mut self.blocks[block];
        *prev.map_or(&mut holder.first, |prev| &mut self.insts[prev].next) = next.into();
        *next.map_or(&mut holder.last, |next| &mut self.insts[next].prev) = prev.into();
        self.live_insts -= 1;
    }

    /// Takes an instruction out of its block and drops its operands. Any use that is left of it
    /// is an error that the verifier reports.
    #[inline]
    pub fn erase(&mut self, inst: Inst) {
        self.detach_operands(inst);
        self.unlink_inst(inst);
    }

    /// Erases an instruction if it is unused and has no side effects, then its operands likewise.
    /// Returns how many went.
    pub fn erase_if_dead(&mut self, inst: Inst) -> usize {
        let before = self.inst_count();
        let mut pending: SmallVec<Inst, 16> = SmallVec::from([inst]);
        while let Some(inst) = pending.pop() {
            if !self.is_used(inst) && !self.has_side_effects(inst) {
                pending.extend(self.operands(inst).iter().filter_map(|operand| operand.as_inst()));
                self.erase(inst);
            }
        }
        before - self.inst_count()
    }

    /// Points every use of an instruction, parameter or block at another value.
    pub fn replace_uses(&mut self, old: impl Into<Value>, new: Value) {
        let old = old.into();
        while old != new
            && let Some(found) = { self.uses(old).next() }
        {
            self.set_operand(found.user, found.index, new);
        }
    }

    /// Replaces the uses of an instruction, and erases it.
    pub fn replace(&mut self, inst: Inst, new: Value) {
        debug_assert_ne!(Value::Inst(inst), new);
        self.replace_uses(inst, new);
        self.erase(inst);
    }

    /// Changes all of an instruction's operands.
    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        self.detach_operands(inst);
        self.attach_operands(inst, operands);
    }

    /// Changes what an instruction does.
    pub fn set_op(&mut self, inst: Inst, op: Op) {
        self.insts[inst].op = op;
    }

    /// Changes the type of an instruction's result.
    pub fn set_type(&mut self, inst: Inst, ty: Type) {
        self.insts[inst].ty = ty;
    }

    /// Changes an instruction's flags.
    #[inline]
    pub fn set_flags(&mut self, inst: Inst, flags: Flags) {
        self.insts[inst].flags = flags;
    }

    /// Names an instruction, parameter or block. The printer makes clashing names distinct.
    pub fn set_name(&mut self, value: impl Into<Value>, name: impl Into<Name>) {
        match value.into() {
            Value::Inst(inst) => self.inst_names[inst] = name.into(),
            Value::Block(block) => self.block_names[block] = name.into(),
            Value::Arg(index) => self.params[index as usize].name = name.into(),
            _ => {}
        }
    }

    /// What decorates an instruction, to change it.
    pub fn annotations_mut(&mut self, inst: Inst) -> &mut Annotations {
        Arc::make_mut(self.annotations[inst].get_or_insert_default())
    }
}
