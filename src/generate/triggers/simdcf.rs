//! SIMD control flow. The fault that 236064a76 fixed needs a copy that register coalescing makes,
//! which this IR does not have.

use super::{At, Trigger, assert_reached};
use crate::generate::Profile;
use crate::ir::{CastOp, Intrinsic, Op, Type};

const GOTO: Op = Op::Intrinsic(Intrinsic::Goto);
const JOIN: Op = Op::Intrinsic(Intrinsic::Join);

impl At<'_> {
    fn inputs(self) -> impl Iterator<Item = Self> {
        self.0.operands(self.1).iter().filter_map(move |it| Some(Self(self.0, it.as_inst()?)))
    }

    fn users(self) -> impl Iterator<Item = Self> {
        self.0.users(self.1).map(move |it| Self(self.0, it))
    }

    fn is_site(self) -> bool {
        [GOTO, JOIN].contains(&self.0.op(self.1))
    }

    /// Whether it extracts the execution mask from a goto or a join.
    fn is_mask(self) -> bool {
        self.is(Op::ExtractValue).is_some_and(|it| it.int(1) == Some(0))
            && self.inputs().any(Self::is_site)
    }

    /// Whether it is a mask that is used where the hardware's cannot be.
    fn is_data(self) -> bool {
        let needs_bits = [CastOp::ZExt, CastOp::SExt].map(Op::Cast);
        self.0.type_of(self.1) == Type::I1.vector(32)
            && self.users().any(|user| needs_bits.contains(&self.0.op(user.1)))
    }

    /// Whether it is a select on a goto's flag, as is left of a branch round straight code.
    fn is_linearized(self) -> Option<bool> {
        Some(
            self.is(Op::Select)?.input(0, Op::ExtractValue)?.input(0, GOTO)?.is_site()
                && self.0.type_of(self.operand(0)) == Type::I1,
        )
    }

    fn function_has(self, op: Op) -> bool {
        self.0.all_insts().any(|inst| self.0.op(inst) == op)
    }

    /// Another extraction of the same mask.
    fn twin(self) -> Option<Self> {
        let site = self.inputs().next().filter(|_| self.is_mask())?;
        site.users().find(|other| other.1 != self.1 && other.is_mask())
    }
}

const UNMASK: Op = Op::Intrinsic(Intrinsic::Unmask);

const EARLY: &[Trigger] = &[
    ("437dcc562: linearized code that uses the mask as data", |at| {
        let uses_bits = |it: At<'_>| it.inputs().any(|mask| mask.is_mask() && mask.is_data());
        Some(at.is_linearized()? && at.inputs().flat_map(At::inputs).any(uses_bits))
    }),
    ("2948176f6: a select after a join, on a phi of another block", |at| {
        let (phi, block) = (at.is(Op::Select)?.input(0, Op::Phi)?, at.0.block_of(at.1)?);
        let mut earlier = at.0.insts(block).take_while(|&it| it != at.1);
        Some(at.0.block_of(phi.1)? != block && earlier.any(|it| at.0.op(it) == JOIN))
    }),
    ("88e8bcc0c: a call with effects between a goto and its branch", |at| {
        let mut later = std::iter::successors(Some(at.is(GOTO)?.1), |&it| at.0.next_inst(it));
        let branches = at.0.op(at.0.terminator(at.0.block_of(at.1)?)?) == Op::CondBr;
        Some(branches && later.any(|it| at.0.op(it) == Op::Intrinsic(Intrinsic::Output1)))
    }),
    ("f1a309427: a phi of a mask and a constant, used as data", |at| {
        let has_constant = at.is(Op::Phi)?.0.incoming(at.1).any(|it| it.0.is_constant());
        Some(has_constant && at.inputs().any(At::is_mask) && at.is_data())
    }),
    ("bb78ef0aa: a mask that reaches a phi along its jump, and is used as data", |at| {
        let is_taken = |(value, from): (crate::ir::Value, _)| {
            value.as_inst().is_some_and(|it| At(at.0, it).is_mask())
                && at.0.successors(from).count() == 2
                && at.0.successors(from).next() == at.0.block_of(at.1)
        };
        Some(at.is(Op::Phi)?.is_data() && at.0.incoming(at.1).any(is_taken))
    }),
    ("5188e3a22: linearized code in a function with an unmask", |at| {
        Some(at.is_linearized()? && at.function_has(UNMASK))
    }),
    ("91718161e: a goto in a function with an unmask", |at| {
        Some(at.is(GOTO)?.function_has(UNMASK))
    }),
    ("f1de78ab7: a phi of whole results", |at| Some(at.is(Op::Phi)?.inputs().any(At::is_site))),
    ("ba7f4cd75: a select with masks as condition and as data", |at| {
        let [condition, data] = [0, 1].map(|it| at.is(Op::Select)?.input(it, Op::ExtractValue));
        Some(condition?.is_mask() && data?.is_mask())
    }),
];

const LATE: &[Trigger] = &[
    ("e4b793bb5: a mask extracted again in another block", |at| {
        Some(at.0.block_of(at.twin()?.1) != at.0.block_of(at.1))
    }),
    ("3c8e167b4: a mask extracted twice", |at| Some(at.twin().is_some())),
];

#[test]
fn known_triggers_are_reached() {
    assert_reached(Profile::SimdCf, EARLY);
    assert_reached(Profile::SimdCfLate, LATE);
}
