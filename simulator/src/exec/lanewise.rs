//! The general path of lanewise operations. Lanes that are defined, and give a defined result,
//! go in batches; the rest go one at a time.

use super::cell::{Cell, Marks};
use super::lane::{self, Operation, Status, Uncertainty, ones};
use super::{Choices, Halt, Simulator};
use crate::ir::Flags;
use crate::lower::{Fault, LaneOp, Reg};

/// How many lanes are unpacked at a time.
const BATCH: usize = 16;
const BAD_DIVISION: &str = "division by zero, or signed division that overflows";

/// Whether the result would be poison if poison replaced the undef behind an operand.
fn spreads_undef(op: LaneOp, lanes: [Cell; 3]) -> bool {
    match op {
        LaneOp::Freeze => false,
        LaneOp::Select => lanes[0].stems_from_undef(),
        _ => lanes.iter().any(|lane| lane.stems_from_undef()),
    }
}

impl<'a> Simulator<'a> {
    pub(super) fn lanewise(
        &mut self,
        op: LaneOp,
        flags: Flags,
        dst: Reg,
        args: [Reg; 3],
    ) -> Result<(), Halt<'a>> {
        if op == LaneOp::Select && !self.registers.is_dirty(args[0]) {
            self.select_by_known(dst, args);
            return Ok(());
        }
        let operation = Operation {
            op,
            flags,
            from: args[usize::from(op == LaneOp::Select)].bits,
            to: dst.bits,
        };
        let args = &args[..op.arity()];
        self.registers.wipe(dst);
        for first in (0..dst.lanes as usize).step_by(BATCH) {
            let count = BATCH.min(dst.lanes as usize - first);
            let (mut values, mut unusual) = ([[0; BATCH]; 3], 0);
            for (values, &arg) in values.iter_mut().zip(args) {
                unusual |= self.registers.unpack(arg, first, &mut values[..count]);
            }
            let mut results = [0; BATCH];
            for lane in (0..count).filter(move |lane| unusual >> lane & 1 == 0) {
                let (bits, status) =
                    operation.evaluate([values[0][lane], values[1][lane], values[2][lane]]);
                results[lane] = bits;
                unusual |= u32::from(status != Status::Exact) << lane;
            }
            self.registers.pack(dst, first, &results[..count]);
            while unusual != 0 {
                let index = first + unusual.trailing_zeros() as usize;
                unusual &= unusual - 1;
                let mut lanes = [Cell::default(); 3];
                for (lane, &arg) in lanes.iter_mut().zip(args) {
                    *lane = self.operand(arg, index);
                }
                let mut result = if lanes.iter().all(|lane| lane.is_plain()) {
                    self.evaluate(operation, lanes)?
                } else {
                    self.evaluate_undefined(operation, lanes, index)?
                };
                if self.program.genx && result.marks.is_empty() && spreads_undef(op, lanes) {
                    result.marks = Marks::FROM_UNDEF;
                }
                self.registers.set_lane(dst, index, result);
            }
        }
        Ok(())
    }

    /// A lane about to be computed with. GenX's poison may stand for undef, so an execution can
    /// make no more of it than of undef.
    #[inline]
    pub(super) fn operand(&self, reg: Reg, index: usize) -> Cell {
        let lane = self.registers.lane(reg, index);
        if lane.is_poison() && self.program.genx && self.choices != Choices::Every {
            return self.poison_as_undef(reg, index, lane);
        }
        lane
    }

    fn poison_as_undef(&self, reg: Reg, index: usize, lane: Cell) -> Cell {
        let (size, index) = (reg.lane_bytes(), if reg.lanes == 1 { 0 } else { index });
        let marks = super::cell::get(self.registers.get(reg).marks, index * size, size);
        let poisoned = ((marks & super::cell::spread(Marks::POISON)) * 0xff) & ones(reg.bits);
        let junk = self.choices.undef(u64::from(reg.row) << 20 | index as u64);
        Cell {
            bits: lane.bits & !poisoned | junk & poisoned,
            unknown: lane.unknown | poisoned,
            marks: Marks::empty(),
        }
    }

    /// The result for the operands' values in this run.
    fn evaluate(&self, operation: Operation, lanes: [Cell; 3]) -> Result<Cell, Halt<'a>> {
        let (bits, status) = operation.evaluate([lanes[0].bits, lanes[1].bits, lanes[2].bits]);
        Ok(match status {
            Status::Loose(unknown) if self.choices == Choices::Every => {
                Cell { unknown, ..Cell::known(bits) }
            }
            Status::Exact | Status::Loose(_) => Cell::known(bits),
            Status::Nan => {
                Cell { bits, unknown: lane::nan_unknown_bits(operation.to), marks: Marks::NAN }
            }
            // What fast math merely might overflow is poison to a reference, not to an execution.
            Status::MaybePoison if self.choices != Choices::Every => Cell::known(bits),
            Status::Poison | Status::MaybePoison => Cell::POISON,
            Status::Undefined => return Err(Halt::Fault(Fault::Undefined, BAD_DIVISION)),
        })
    }

    fn evaluate_undefined(
        &mut self,
        operation: Operation,
        mut lanes: [Cell; 3],
        index: usize,
    ) -> Result<Cell, Halt<'a>> {
        let (op, every) = (operation.op, self.choices == Choices::Every);
        match op {
            LaneOp::Select => return Ok(self.choose(lanes)),
            LaneOp::Freeze => return Ok(self.freeze(lanes[0], operation.to, index)),
            LaneOp::Resize if operation.from == operation.to && !lanes[0].is_poison() => {
                return Ok(lanes[0]);
            }
            _ => {}
        }
        if lanes.iter().any(|lane| lane.is_poison()) {
            let signed = matches!(op, LaneOp::SDiv | LaneOp::SRem);
            let divisor = lanes[1];
            let least = if every { divisor.bits & !divisor.unknown } else { divisor.bits };
            let may_overflow =
                signed && every && divisor.bits | divisor.unknown == ones(operation.from);
            if (signed || matches!(op, LaneOp::UDiv | LaneOp::URem))
                && (divisor.is_poison() || least == 0 || may_overflow)
            {
                return Err(Halt::Fault(
                    Fault::Undefined,
                    "division by poison or zero, or of poison by -1",
                ));
            }
            return Ok(Cell::POISON);
        }

        // A NaN of unknown payload is still certainly a NaN, which is all that arithmetic asks.
        let is_made_nan = |lane: &Cell| {
            lane.marks == Marks::NAN && lane.unknown & !lane::nan_unknown_bits(operation.from) == 0
        };
        let keeps_payload =
            matches!(op, LaneOp::FNeg | LaneOp::FAbs | LaneOp::CopySign | LaneOp::FCheck);
        let reads_payload =
            keeps_payload || matches!(op, LaneOp::UnsignedToFloat | LaneOp::SignedToFloat);
        if lane::is_float(op) && !reads_payload {
            lanes.iter_mut().filter(|lane| is_made_nan(lane)).for_each(|lane| lane.unknown = 0);
        }
        let mut result = self.evaluate(operation, lanes)?;
        if result.is_poison() || lanes.iter().all(|lane| lane.unknown == 0) {
            return Ok(result);
        }
        if keeps_payload && is_made_nan(&lanes[0]) {
            return Ok(Cell { unknown: lanes[0].unknown, marks: Marks::NAN, ..result });
        }
        let from_nan = lanes.iter().any(|lane| lane.marks == Marks::NAN);
        let unknown = match lane::uncertainty(
            operation,
            [lanes[0].bits, lanes[1].bits, lanes[2].bits],
            [lanes[0].unknown, lanes[1].unknown, lanes[2].unknown],
        ) {
            Uncertainty::Bits(unknown) => unknown,
            Uncertainty::Poison if every => return Ok(Cell::POISON),
            Uncertainty::Undefined if every => return Err(Halt::Undetermined),
            Uncertainty::Poison => ones(operation.to),
            Uncertainty::Undefined => {
                self.steered = true;
                ones(operation.to)
            }
        };
        self.read_nan_payload |= from_nan;
        result.unknown |= unknown;
        result.marks = Marks::empty();
        Ok(result)
    }

    /// `select`, and one lane of a masked write.
    pub(super) fn choose(&self, [condition, if_true, if_false]: [Cell; 3]) -> Cell {
        let (taken, other) =
            if condition.bits & 1 != 0 { (if_true, if_false) } else { (if_false, if_true) };
        if condition.is_known() {
            taken
        } else if condition.is_poison()
            || taken.is_poison()
            || (other.is_poison() && self.choices == Choices::Every)
        {
            Cell::POISON
        } else {
            let differing = if other.is_poison() { 0 } else { taken.bits ^ other.bits };
            Cell {
                bits: taken.bits,
                unknown: taken.unknown | other.unknown | differing,
                marks: taken.marks & other.marks,
            }
        }
    }

    /// The bits stay unknown, since they are still a choice, but they are no longer undef.
    fn freeze(&mut self, lane: Cell, width: u32, index: usize) -> Cell {
        self.frozen = true;
        if !lane.is_poison() {
            return lane;
        }
        let bits = self.choices.undef((self.position << 20 | index) as u64) & ones(width);
        Cell { bits, unknown: ones(width), marks: Marks::empty() }
    }
}
