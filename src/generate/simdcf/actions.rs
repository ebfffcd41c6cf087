//! Straight code under the mask.

use super::{CHANNELS, DATA, EM, NOTE, Quirk, SAVED, Writer, mask_type};
use crate::ir::{BinaryOp, CastOp, IntPredicate, Intrinsic, Lane, Type, Value};

impl Writer<'_, '_> {
    /// Adds a few instructions to the current block.
    pub(super) fn action(&mut self) {
        if self.shows(Quirk::Unmask) {
            self.unmasked();
        } else if self.shows(Quirk::MaskAsData) {
            self.use_as_data();
        } else if self.shows(Quirk::MaskLogic) {
            self.logic();
        } else if self.width >= 8 && self.width.is_power_of_two() && self.g.draw.percent(8) {
            self.scatter();
        } else {
            let marker = self.shows(Quirk::Markers);
            let saved =
                marker.then(|| self.g.build().intrinsic(Intrinsic::UnmaskBegin, Type::I32, &[]));
            if let Some(saved) = saved {
                self.g.build().intrinsic(Intrinsic::UnmaskEnd, Type::VOID, &[saved]);
            }
            let enabled = self.enabled();
            self.assign(enabled);
        }
    }

    /// The low channels of a mask.
    pub(super) fn slice(&mut self, mask: Value, lanes: u32) -> Value {
        self.slice_from(mask, 0, lanes)
    }

    fn slice_from(&mut self, mask: Value, first: u32, lanes: u32) -> Value {
        if lanes == CHANNELS {
            mask
        } else if matches!(lanes, 4 | 8 | 16)
            && first.is_multiple_of(lanes)
            && self.g.draw.percent(30)
        {
            let arguments = [mask, Value::i32(first as i32)];
            self.g.build().intrinsic(Intrinsic::RdPredRegion, Type::I1.vector(lanes), &arguments)
        } else {
            self.g.build().shuffle(mask, Value::Undef(mask_type()), first..first + lanes)
        }
    }

    /// A lane of the execution mask for each lane of data: mostly the low channels.
    fn enabled(&mut self) -> Value {
        let (mut mask, width) = (self.read(EM), self.width);
        if self.shows(Quirk::MaskCopy) {
            mask = self.g.build().intrinsic(Intrinsic::GetEm, mask_type(), &[mask]);
        }
        match self.g.draw.below(16) {
            14 if width <= 16 && width.is_power_of_two() => self.slice_from(mask, 16, width),
            15 if width >= 8 && width.is_power_of_two() => {
                let picks = (0..width).map(|lane| lane % (width / 2));
                self.g.build().shuffle(mask, Value::Undef(mask_type()), picks)
            }
            _ => self.slice(mask, width),
        }
    }

    /// A condition on the data, which differs from lane to lane and from trip to trip.
    pub(super) fn condition(&mut self, lanes: u32) -> Value {
        let data = self.variables[DATA[0]];
        if lanes != self.width || self.g.draw.percent(20) {
            return self.g.predicate(Type::I1.vector(lanes));
        }
        let predicate = self.g.draw.pick(IntPredicate::ALL);
        let bound = if self.g.draw.percent(50) {
            self.g.operand_besides(data)
        } else {
            Value::Zero(self.g.type_of(data))
        };
        self.g.build().icmp(predicate, data, bound)
    }

    /// Changes a variable in the lanes that are on.
    fn assign(&mut self, enabled: Value) {
        let slot = self.g.draw.pick(&[DATA[0], DATA[0], DATA[1]]);
        let mut old = self.variables[slot];
        let new = self.g.advance(old);
        if self.g.draw.percent(8) {
            self.g.output(old);
            old = self.g.constant(self.g.type_of(old));
        }
        self.variables[slot] = if self.g.draw.percent(20) {
            let [pitch, width, stride] = [0, self.width as i32, 1].map(Value::i32);
            let (offset, parent_width) = (Value::i16(0), Value::Undef(Type::I32));
            let operands = [old, new, pitch, width, stride, offset, parent_width, enabled];
            let ty = self.g.type_of(old);
            self.g.build().intrinsic(Intrinsic::WrRegion, ty, &operands)
        } else {
            self.g.build().select(enabled, new, old)
        };
    }

    /// A message that only the channels that are on send.
    fn scatter(&mut self) {
        let (mask, words) = (self.read(EM), Type::I32.vector(self.width));
        let enabled = self.slice(mask, self.width);
        let offsets = self.g.lanewise(words, |lane, _| Lane::Bits((4 * lane).into()));
        let data = self.g.variable(words);
        // A place of its own, so that no later message hides what it writes.
        let place = 128 * self.g.function.inst_count() as i32;
        let [size, surface, base] = [2, 1, place].map(Value::i32);
        let name = match self.width {
            8 => "llvm.genx.scatter.scaled.v8i1.v8i32.v8i32",
            16 => "llvm.genx.scatter.scaled.v16i1.v16i32.v16i32",
            _ => "llvm.genx.scatter.scaled.v32i1.v32i32.v32i32",
        };
        self.g.call(
            name,
            Type::VOID,
            &[enabled, size, Value::i16(0), surface, base, offsets, data],
        );
    }

    /// What instruction combining makes of selects under the mask.
    fn logic(&mut self) {
        let (enabled, data) = (self.enabled(), self.variables[DATA[0]]);
        let op = self.g.draw.pick(&[BinaryOp::And, BinaryOp::Or]);
        let way = self.g.draw.below(4);
        if way == 0 {
            let (cast, ty) =
                (self.g.draw.pick(&[CastOp::ZExt, CastOp::SExt]), self.g.type_of(data));
            let number = self.g.build().cast(cast, enabled, ty);
            self.variables[DATA[0]] = self.g.build().binary(BinaryOp::Add, data, number);
            return;
        }
        let other = self.condition(self.width);
        let combined = match way {
            1 => {
                let old = self.g.operand(Type::I1.vector(self.width));
                self.g.build().select(enabled, other, old)
            }
            2 => self.g.build().binary(op, enabled, other),
            _ => {
                let disabled = self.g.build().binary_int(BinaryOp::Xor, enabled, -1);
                self.g.build().binary(op, other, disabled)
            }
        };
        self.assign(combined);
    }

    /// Adds a scalar to the note.
    pub(super) fn note(&mut self, value: Value) {
        let number = self.g.build().cast(CastOp::ZExt, value, Type::I32);
        let doubled = self.g.build().binary_int(BinaryOp::Shl, self.variables[NOTE], 1);
        self.optional(doubled);
        let sum = self.g.build().binary(BinaryOp::Xor, doubled, number);
        self.variables[NOTE] = self.optional(sum);
    }

    /// Keeps the execution mask, to be used when it is so no longer.
    pub(super) fn save_mask(&mut self) {
        self.variables[SAVED] = self.variables[EM];
    }

    fn use_as_data(&mut self) {
        let mask = if self.g.draw.percent(40) { self.variables[SAVED] } else { self.read(EM) };
        match self.g.draw.below(7) {
            0 => {
                let bits = self.g.build().bitcast(mask, Type::I32);
                self.note(bits);
            }
            1 => {
                let low = self.slice(mask, self.width);
                let test = self.g.draw.pick(&[Intrinsic::Any, Intrinsic::All]);
                let answer = self.g.build().intrinsic(test, Type::I1, &[low]);
                self.note(answer);
            }
            2 => {
                let (current, other) = (self.read(EM), self.g.operand(mask_type()));
                let both = self.g.build().select(current, mask, other);
                self.g.keep(both);
            }
            3 => {
                self.g.keep(mask);
                self.save_mask();
            }
            way => {
                let first = if way == 4 { self.g.draw.below(CHANNELS - self.width + 1) } else { 0 };
                let lanes = self.slice_from(mask, first, self.width);
                self.assign(lanes);
            }
        }
    }

    /// An assignment for all channels, between `unmask` and `remask`.
    fn unmasked(&mut self) {
        let mask = self.read(EM);
        let saved = self.g.build().intrinsic(Intrinsic::SaveMask, Type::I32, &[mask]);
        let all =
            self.g.build().intrinsic(Intrinsic::Unmask, mask_type(), &[saved, Value::i32(-1)]);
        let enabled = self.slice(all, self.width);
        self.assign(enabled);
        self.variables[EM] =
            self.g.build().intrinsic(Intrinsic::Remask, mask_type(), &[all, saved]);
    }
}
