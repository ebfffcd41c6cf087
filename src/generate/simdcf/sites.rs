//! Gotos, joins, and the phis where their paths meet.

use smallvec::SmallVec;

use super::{DATA, EM, FIRST_RM, NOTE, Quirk, SAVED, Variables, Writer, mask_type};
use crate::ir::{BinaryOp, Block, CastOp, Intrinsic, Op, Position, Type, Value};

/// An edge, with the variables on it.
pub type Arrival = (Block, Variables);

/// A join that is still to be written.
pub struct Label {
    block: Block,
    arrivals: Vec<Arrival>,
    /// The values of the pool before this many dominate the join.
    pool_mark: usize,
}

impl Writer<'_, '_> {
    /// Opens a join for this many channels, and gives its index.
    pub(super) fn open(&mut self, width: u32) -> usize {
        let (block, pool_mark) = (self.g.function.create_block(), self.g.pool.results.len());
        self.labels.push(Label { block, arrivals: Vec::new(), pool_mark });
        let none_waiting = self.constant_mask(Type::I1.vector(width), 0);
        self.variables.push(none_waiting);
        self.labels.len() - 1
    }

    /// The type of a label's resume mask.
    pub(super) fn resume_type(&self, label: usize) -> Type {
        self.g.type_of(self.variables[FIRST_RM + label])
    }

    /// A mask variable, for a use at the current position.
    pub(super) fn read(&mut self, slot: usize) -> Value {
        let mut mask = self.variables[slot];
        if let Some(extract) = self.g.function.defined_by(mask, Op::ExtractValue)
            && self.shows(Quirk::Reextraction)
        {
            let copy = self.g.function.clone_inst(extract, Position::End(self.g.block));
            mask = self.optional(copy.into());
        }
        if slot == EM && self.shows(Quirk::Bitcasts) {
            let through = self.g.draw.pick(&[Type::I32, Type::I32, Type::I8.vector(4)]);
            let bits = self.bitcast(mask, through);
            mask = self.bitcast(bits, mask_type());
        }
        mask
    }

    fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        let cast = self.g.build().bitcast(value, ty);
        if cast == value { value } else { self.optional(cast) }
    }

    /// The two masks that a site is given.
    fn masks(&mut self, label: usize) -> [Value; 2] {
        let mut masks = [self.read(EM), self.read(FIRST_RM + label)];
        if self.shows(Quirk::WrongMask) {
            let side = usize::from(self.g.draw.percent(40));
            let ty = self.g.type_of(masks[side]);

            masks[side] = match self.g.draw.below(4) {
                0 => self.g.int(ty, side as i64 - 1),
                1 if side == 0 => self.variables[SAVED],
                1 | 2 => self.older_mask(ty, side).unwrap_or(masks[side]),
                _ => self.g.operand(ty),
            };
        }
        masks
    }

    /// The operand of the site that made a current mask, or another join's resume mask.
    fn older_mask(&mut self, ty: Type, side: usize) -> Option<Value> {
        let f = &self.g.function;
        if side == 1 {
            return self.variables[FIRST_RM..].iter().copied().find(|&rm| f.type_of(rm) == ty);
        }
        let site = f.operand(f.defined_by(self.variables[EM], Op::ExtractValue)?, 0).as_inst()?;
        matches!(f.op(site), Op::Intrinsic(_)).then(|| f.operand(site, 0))
    }

    pub(super) fn extract(&mut self, aggregate: Value, field: u32) -> Value {
        let member = self.g.build().extract_value(aggregate, field);
        self.optional(member)
    }

    /// Sends the channels that are false in `stay` to wait at a label. Gives the flag.
    pub(super) fn goto(&mut self, label: usize, mut stay: Value) -> Value {
        let [em, rm] = self.masks(label);
        let narrow = self.g.type_of(rm);
        if !stay.is_constant() && self.g.draw.percent(self.g.odds.undef) {
            // What the condition holds in channels that are off does not matter.
            let (enabled, undefined) = (self.slice(em, narrow.lanes()), self.g.undefined(narrow));
            stay = self.g.build().select(enabled, stay, undefined.value);
        }
        let ty = Type::structure(&[mask_type(), narrow, Type::I1]);
        let goto = self.g.build().intrinsic(Intrinsic::Goto, ty, &[em, rm, stay]);
        self.variables[EM] = self.extract(goto, 0);
        self.variables[FIRST_RM + label] = self.extract(goto, 1);
        if self.shows(Quirk::ResumeAsData) {
            self.g.output(self.variables[FIRST_RM + label]);
        }
        let flag = self.extract(goto, 2);
        self.stray_code(true);
        flag
    }

    /// Branches on a flag: to a label if it is true, else to `onward`, which may be a loop's head.
    pub(super) fn jump(&mut self, flag: Value, label: usize, onward: Block, ends_scope: bool) {
        if self.shows(Quirk::EagerUse) {
            self.action();
        }
        if self.shows(Quirk::FlagAsData) {
            self.g.keep(flag);
            self.note(flag);
        }
        if self.shows(Quirk::MaskAsData) {
            self.save_mask();
        }
        if ends_scope {
            self.leave_scope();
        }
        let (mut from, mut target) = (self.g.block, self.labels[label].block);
        let mut variables = Variables::from(&self.variables[..=FIRST_RM + label]);
        if self.shows(Quirk::EdgeBlock) {
            let edge = self.g.function.append_block();
            let mut builder = self.g.function.at(Position::End(edge));
            // As at the exit of a loop in LCSSA form.
            let slot = self.g.draw.pick(&[DATA[0], EM, FIRST_RM + label]);
            let ty = builder.function.type_of(variables[slot]);
            let phi = builder.phi(ty, &[(variables[slot], from)]);
            builder.br(target);
            variables[slot] = self.optional(phi.into());
            (from, target) = (edge, edge);
        }
        self.labels[label].arrivals.push((from, variables));
        if self.shows(Quirk::InvertedBranch) {
            let any_left = self.g.build().binary_int(BinaryOp::Xor, flag, -1);
            self.g.build().cond_br(any_left, onward, target);
        } else {
            self.g.build().cond_br(flag, target, onward);
        }
    }

    /// Skips to the nearest join if a flag is true, and goes on in a new block.
    pub(super) fn skip_if(&mut self, flag: Value) {
        let mut label = self.labels.len() - 1;
        if self.shows(Quirk::FarJump) {
            label = label.saturating_sub(1);
        }
        let onward = self.g.function.create_block();
        self.jump(flag, label, onward, false);
        self.g.enter(onward);
    }

    /// Outputs what will not dominate the innermost label.
    pub(super) fn leave_scope(&mut self) {
        let label = self.labels.last().expect("an open label");
        self.g.drain_pool(label.pool_mark);
    }

    /// Goes on at the innermost label, from the current block too unless that is finished.
    pub(super) fn arrive(&mut self) {
        let label = self.labels.last_mut().expect("an open label");
        let (block, mut arrivals) = (label.block, std::mem::take(&mut label.arrivals));
        if self.g.function.terminator(self.g.block).is_none() {
            self.leave_scope();
            if arrivals.is_empty() {
                return;
            }
            arrivals.push((self.g.block, self.variables.clone()));
            self.g.build().br(block);
        }
        self.g.enter(block);
        self.merge(&arrivals);
        if self.shows(Quirk::OddLayout) && arrivals[0].0 != self.g.function.entry() {
            self.g.function.place_block(block, Some(arrivals[0].0));
        }
        if self.shows(Quirk::EdgeBlock) {
            let next = self.g.function.create_block();
            self.g.build().br(next);
            self.g.enter(next);
        }
    }

    /// Closes the innermost label with its join. Gives the flag, for a join that `branches`.
    pub(super) fn join(&mut self, branches: bool) -> Value {
        self.arrive();
        let is_crowded = !branches || self.shows(Quirk::CrowdedJoin);
        self.stray_code(is_crowded);
        if is_crowded && self.shows(Quirk::EagerUse) {
            self.action();
        }
        let mut flag = Value::FALSE;
        if !self.shows(Quirk::MissingJoin) {
            let masks = self.masks(self.labels.len() - 1);
            let ty = Type::structure(&[mask_type(), Type::I1]);
            let join = self.g.build().intrinsic(Intrinsic::Join, ty, &masks);
            self.variables[EM] = self.extract(join, 0);
            flag = self.extract(join, 1);
        }
        self.labels.pop();
        self.variables.pop();
        self.stray_code(is_crowded);
        flag
    }

    /// Closes the innermost label, and mostly skips to the next if no channel is on.
    pub(super) fn close(&mut self) {
        let branches = self.labels.len() > 1 && !self.g.draw.percent(30);
        let flag = self.join(branches);
        if branches {
            self.skip_if(flag);
        }
    }

    /// Code that has nothing to do with the masks. Unless it may be `anything`, it has no side
    /// effects and needs no variable.
    fn stray_code(&mut self, anything: bool) {
        if !self.shows(Quirk::StrayCode) {
            return;
        }
        let input = if anything { self.variables[DATA[0]] } else { self.invariant };
        let op = self.g.draw.pick(&[BinaryOp::Add, BinaryOp::Xor, BinaryOp::URem]);
        let result = self.g.build().binary_int(op, input, 5);
        match self.g.draw.below(3) {
            0 if anything => self.g.output(result),
            // Used only on the way that falls through, if at all.
            1 if !self.labels.is_empty() && anything => self.g.keep(result),
            _ => {
                self.optional(result);
                let lane = self.g.build().extract_element(result, Value::i32(0));
                self.optional(lane);
                let is_wide = self.g.type_of(lane) == Type::I64;
                let op = if is_wide { CastOp::Trunc } else { CastOp::ZExt };
                let note = self.g.build().cast(op, lane, Type::I32);
                self.variables[NOTE] = self.optional(note);
            }
        }
    }

    /// Sets the variables, at the top of a block, from those on its edges.
    pub(super) fn merge(&mut self, arrivals: &[Arrival]) {
        self.variables.clone_from(&arrivals[0].1);
        for slot in 0..self.variables.len() {
            let mut inputs: SmallVec<(Value, Block), 4> =
                arrivals.iter().map(|(from, variables)| (variables[slot], *from)).collect();
            if inputs.iter().all(|input| input.0 == inputs[0].0) {
                continue;
            }
            let field =
                if slot == EM || slot >= FIRST_RM { self.unextract(&mut inputs) } else { None };
            if slot == EM && field.is_none() && self.shows(Quirk::Bitcasts) {
                for (mask, from) in &mut inputs {
                    *mask = self.as_bits(*mask, *from);
                }
            }
            let (ty, block) = (self.g.type_of(inputs[0].0), self.g.block);
            let top =
                self.g.function.first_inst(block).map_or(Position::End(block), Position::Before);
            let phi = self.g.function.at(top).phi(ty, &inputs);
            let merged = self.optional(phi.into());
            self.variables[slot] = match field {
                Some(field) => self.extract(merged, field),
                None if slot == EM => self.bitcast(merged, mask_type()),
                None => merged,
            };
        }
    }

    /// A mask as an `i32`, at the end of a finished block.
    pub(super) fn as_bits(&mut self, mask: Value, block: Block) -> Value {
        if self.g.function.constants.is_all_ones(mask) {
            return Value::i32(-1);
        }
        let end = self.g.function.terminator(block).expect("a finished block");
        let bits = self.g.function.before(end).bitcast(mask, Type::I32);
        self.optional(bits)
    }

    /// Perhaps replaces extractions of one field from structs of one type by those structs.
    fn unextract(&mut self, inputs: &mut [(Value, Block)]) -> Option<u32> {
        let f = &self.g.function;
        let parts = |value| f.defined_by(value, Op::ExtractValue).map(|it| f.operands(it));
        let kind = |value| parts(value).map(|parts| (f.type_of(parts[0]), parts[1]));
        let first = kind(inputs[0].0)?;
        let alike = inputs.iter().all(|input| kind(input.0) == Some(first));
        (alike && self.habits.shows(Quirk::StructPhi, &mut self.g.draw)).then_some(())?;
        for input in inputs {
            input.0 = parts(input.0)?[0];
        }
        f.constants.as_int(first.1).map(|field| field as u32)
    }
}
