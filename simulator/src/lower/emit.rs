//! Emitting primitives: the vocabulary in which the other files state meanings.

use super::{
    Fault, Label, LaneMap, LaneOp, Literal, Lowered, Lowerer, NotModelled, Primitive, Reading, Reg,
};
use crate::ir::{ConstantLanes, Flags, Lane};

impl<'a> Lowerer<'a, '_> {
    #[inline]
    pub(super) fn emit(&mut self, primitive: Primitive<'a>) {
        self.code.push(primitive);
        self.origins.push(self.origin);
    }

    /// A label that is not placed yet.
    pub(super) fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    /// Puts a label at the next primitive.
    pub(super) fn place(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.code.len() as u32;
    }

    /// Text that lives as long as the program.
    pub(super) fn text(&self, text: std::fmt::Arguments<'_>) -> &'a str {
        bumpalo::format!(in self.arena, "{}", text).into_bump_str()
    }

    pub(super) fn not_modelled<T>(&self, what: std::fmt::Arguments<'_>) -> Lowered<'a, T> {
        Err(NotModelled(self.text(what)))
    }

    /// A new register.
    #[inline]
    pub(super) fn fresh(&mut self, lanes: u32, bits: u32) -> Reg {
        let reg = Reg { row: self.rows, lanes, bits };
        self.rows = self.rows.saturating_add(reg.rows());
        reg
    }

    /// A new register of the same shape.
    #[inline]
    pub(super) fn fresh_like(&mut self, shape: Reg) -> Reg {
        self.fresh(shape.lanes, shape.bits)
    }

    /// A constant register with the shape of `shape`.
    #[inline]
    pub(super) fn literal(&mut self, shape: Reg, content: Literal<'a>) -> Reg {
        let reg = self.fresh_like(shape);
        self.literals.push((reg, content));
        reg
    }

    /// A constant with the shape of `shape`, and the same lane throughout.
    pub(super) fn repeated(&mut self, shape: Reg, lane: Lane) -> Reg {
        self.literal(shape, Literal::Lanes(ConstantLanes::Repeated(lane, shape.lanes as usize)))
    }

    /// A constant with the shape of `shape`, and `bits`, truncated, in every lane.
    pub(super) fn number(&mut self, shape: Reg, bits: u64) -> Reg {
        self.repeated(shape, Lane::Bits(bits))
    }

    /// A half, float or double with the shape of `shape`, and 1.0 in every lane.
    pub(super) fn float_one(&mut self, shape: Reg) -> Reg {
        let bits = match shape.bits {
            16 => half::f16::ONE.to_bits().into(),
            32 => 1f32.to_bits().into(),
            _ => 1f64.to_bits(),
        };
        self.number(shape, bits)
    }

    /// A scalar constant.
    pub(super) fn scalar(&mut self, width: u32, bits: u64) -> Reg {
        self.number(Reg { row: 0, lanes: 1, bits: width }, bits)
    }

    /// A constant with the shape of `shape`, whose lane `i` is `lane(i)`.
    pub(super) fn table(&mut self, shape: Reg, lane: impl Fn(u64) -> u64) -> Reg {
        let count = shape.lanes as usize;
        let lanes = self.arena.alloc_slice_fill_with(count, |i| Lane::Bits(lane(i as u64)));
        self.literal(shape, Literal::Lanes(ConstantLanes::Listed(lanes)))
    }

    /// Any lanewise operation, giving lanes of `bits` bits.
    #[inline]
    pub(super) fn lanewise(&mut self, op: LaneOp, flags: Flags, bits: u32, args: &[Reg]) -> Reg {
        debug_assert_eq!(args.len(), op.arity());
        let args = [args[0], args[args.len() / 2], args[args.len() - 1]];
        let dst = self.fresh(args[0].lanes.max(args[1].lanes).max(args[2].lanes), bits);
        if bits.max(args[0].bits) > 64 {
            self.stop(Fault::NotModelled, "arithmetic on integers wider than 64 bits");
        } else {
            self.emit(Primitive::Lanewise { op, flags, dst, args });
        }
        dst
    }

    /// An operation whose result is as wide as its operands.
    pub(super) fn apply(&mut self, op: LaneOp, args: &[Reg]) -> Reg {
        self.lanewise(op, Flags::empty(), args[0].bits, args)
    }

    /// An operation with the same number on the right of every lane.
    pub(super) fn apply_number(&mut self, op: LaneOp, left: Reg, right: u64) -> Reg {
        let right = self.number(left, right);
        self.apply(op, &[left, right])
    }

    /// An operation that gives a predicate.
    pub(super) fn test(&mut self, op: LaneOp, left: Reg, right: Reg) -> Reg {
        self.lanewise(op, Flags::empty(), 1, &[left, right])
    }

    /// A test of every lane against one number.
    pub(super) fn test_number(&mut self, op: LaneOp, left: Reg, right: u64) -> Reg {
        let right = self.number(left, right);
        self.test(op, left, right)
    }

    pub(super) fn not(&mut self, value: Reg) -> Reg {
        self.apply_number(LaneOp::Xor, value, u64::MAX)
    }

    /// Truncates or zero-extends.
    pub(super) fn resize(&mut self, value: Reg, bits: u32) -> Reg {
        if value.bits == bits {
            value
        } else {
            self.lanewise(LaneOp::Resize, Flags::empty(), bits, &[value])
        }
    }

    /// Truncates or sign-extends.
    pub(super) fn resize_signed(&mut self, value: Reg, bits: u32) -> Reg {
        if value.bits < bits {
            self.lanewise(LaneOp::SExt, Flags::empty(), bits, &[value])
        } else {
            self.resize(value, bits)
        }
    }

    pub(super) fn select(&mut self, condition: Reg, if_true: Reg, if_false: Reg) -> Reg {
        if if_true.bits > 64 && condition.lanes == 1 {
            let row = self.select(condition, if_true.viewed_as(8), if_false.viewed_as(8)).row;
            return Reg { row, ..if_true };
        }
        self.lanewise(LaneOp::Select, Flags::empty(), if_true.bits, &[condition, if_true, if_false])
    }

    /// `value`, with poison in the lanes where `condition` is false.
    pub(super) fn poison_unless(&mut self, condition: Reg, value: Reg) -> Reg {
        let poison = self.repeated(value, Lane::Poison);
        self.select(condition, value, poison)
    }

    /// Whether this reading speaks for all that the documents allow, not for one execution.
    pub(super) fn allows_open_results(&self) -> bool {
        self.reading != Reading::Literal
    }

    /// `value`, but open in the lanes that `is_open` names: undef there, except to an execution.
    pub(super) fn open_where(&mut self, value: Reg, is_open: impl FnOnce(&mut Self) -> Reg) -> Reg {
        if !self.allows_open_results() {
            return value;
        }
        let (is_open, undef) = (is_open(self), self.repeated(value, Lane::Undef));
        self.select(is_open, undef, value)
    }

    pub(super) fn copy(&mut self, src: Reg) -> Reg {
        let dst = self.fresh_like(src);
        self.emit(Primitive::Copy { dst, src });
        dst
    }

    /// The map whose lane `i` is `lane(i)`.
    pub(super) fn listed(&self, lanes: u32, mut lane: impl FnMut(u32) -> u32) -> &'a [i32] {
        self.arena.alloc_slice_fill_with(lanes as usize, |i| lane(i as u32) as i32)
    }

    #[inline]
    pub(super) fn read(&mut self, src: Reg, lanes: u32, map: LaneMap<'a>) -> Reg {
        let dst = self.fresh(lanes, src.bits);
        self.emit(Primitive::Read { dst, src, map });
        dst
    }

    /// `lanes` consecutive lanes from `first`.
    pub(super) fn slice(&mut self, src: Reg, first: u32, lanes: u32) -> Reg {
        if lanes == src.lanes { src } else { self.read(src, lanes, LaneMap::Run(first)) }
    }

    /// A scalar in each of `lanes` lanes; a vector as it is.
    pub(super) fn broadcast(&mut self, src: Reg, lanes: u32) -> Reg {
        if src.lanes == lanes {
            return src;
        }
        self.read(src, lanes, LaneMap::Listed(self.listed(lanes, |_| 0)))
    }

    #[inline]
    pub(super) fn write(&mut self, old: Reg, new: Reg, map: LaneMap<'a>, mask: Option<Reg>) -> Reg {
        let (dst, mask) = (self.fresh_like(old), mask.map(|mask| &*self.arena.alloc(mask)));
        self.emit(Primitive::Write { dst, old, new, map, mask });
        dst
    }

    pub(super) fn repack(&mut self, src: Reg, lanes: u32, bits: u32) -> Reg {
        let dst = self.fresh(lanes, bits);
        self.emit(Primitive::Repack { dst, src });
        dst
    }

    /// Combines all lanes by an associative and commutative operation.
    pub(super) fn reduce(&mut self, op: LaneOp, flags: Flags, value: Reg) -> Reg {
        if value.bits == 1
            && (2..=64).contains(&value.lanes)
            && matches!(op, LaneOp::And | LaneOp::Or)
        {
            let packed = self.repack(value, 1, value.lanes);
            let (test, bits) =
                if op == LaneOp::Or { (LaneOp::Ne, 0) } else { (LaneOp::Eq, u64::MAX) };
            return self.test_number(test, packed, bits);
        }
        let half = value.lanes / 2;
        if half == 0 {
            return value;
        }
        let halves = [self.slice(value, 0, half), self.slice(value, half, half)];
        let pairs = self.lanewise(op, flags, value.bits, &halves);
        let total = self.reduce(op, flags, pairs);
        if value.lanes.is_multiple_of(2) {
            return total;
        }
        let last = self.slice(value, value.lanes - 1, 1);
        self.lanewise(op, flags, value.bits, &[total, last])
    }

    /// Whether any lane of a predicate is true.
    pub(super) fn any(&mut self, predicate: Reg) -> Reg {
        self.reduce(LaneOp::Or, Flags::empty(), predicate)
    }

    /// Whether every lane of a predicate is true.
    pub(super) fn all(&mut self, predicate: Reg) -> Reg {
        self.reduce(LaneOp::And, Flags::empty(), predicate)
    }

    pub(super) fn require(&mut self, condition: Reg, fault: Fault, reason: &'a str) {
        self.emit(Primitive::Require { condition, fault, reason });
    }

    pub(super) fn stop(&mut self, fault: Fault, reason: &'a str) {
        self.emit(Primitive::Stop { fault, reason });
    }

    /// Undefined behaviour here. The register, never written, stands for the result.
    pub(super) fn undefined(&mut self, shape: Reg, reason: &'a str) -> Reg {
        self.stop(Fault::Undefined, reason);
        self.fresh_like(shape)
    }
}
