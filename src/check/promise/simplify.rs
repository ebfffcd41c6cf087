//! After `simplify`, no boolean picks between two inserted lanes by `extractelement`. One phi's
//! rewrite can expose another, so of phis it is promised only that a function which has one to
//! rewrite does not come back unchanged.

use std::iter::successors;

use lanediff_simulator::machine::reads_fixed_register;

use super::{Breach, each_in, require};
use crate::ir::{CastOp, Function, Inst, Module, Op, Target, Value};

const BITCAST: Op = Op::Cast(CastOp::BitCast);

pub(super) fn check(before: &Module, after: &Module, _: &Target) -> Result<(), Breach> {
    after.definitions().try_for_each(|(name, function)| {
        let forms = Forms { module: after, function };
        let unchanged = || before.functions.get(name).is_some_and(|old| old.same_code(function));
        each_in(name, function, |inst| match function.op(inst) {
            Op::ExtractElement if function.is_used(inst) => require(
                !forms.is_select(inst),
                "a choice between two inserted lanes is left as an extractelement",
            ),
            Op::Phi if function.is_used(inst) && function.type_of(inst).is_vector() => {
                let left = |form: bool| form && unchanged();
                require(!left(forms.is_between_bitcasts(inst)), "a phi is left between bitcasts")?;
                require(!left(forms.is_of_lanes(inst)), "a phi of separate lanes is left whole")
            }
            _ => Ok(()),
        })
    })
}

struct Forms<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Forms<'_> {
    fn is_select(&self, extract: Inst) -> bool {
        let function = self.function;
        let (vector, index) = (function.operand(extract, 0), function.operand(extract, 1));
        let is_boolean = function.defined_by(index, Op::Cast(CastOp::ZExt)).is_some_and(|zext| {
            let boolean = function.operand(zext, 0);
            function.type_of(boolean).is_predicate() && self.can_move(boolean)
        });
        let mut inserted = [false; 2];
        is_boolean
            && function.type_of(vector).lanes() == 2
            && self.chain(vector).map_while(|link| self.inserted_lane(link)).any(|lane| {
                inserted[lane] = true;
                inserted == [true; 2]
            })
    }

    fn is_between_bitcasts(&self, phi: Inst) -> bool {
        let function = self.function;
        let Some(ty) = function.users(phi).next().map(|user| function.type_of(user)) else {
            return false;
        };
        let is_cast_input = |value| {
            let source = function.defined_by(value, BITCAST).map(|cast| function.operand(cast, 0));
            source.is_some_and(|source| function.type_of(source) == ty && self.can_move(source))
        };
        ty != function.type_of(phi)
            && function
                .users(phi)
                .all(|it| function.op(it) == BITCAST && function.type_of(it) == ty)
            && function.incoming(phi).all(|(value, _)| is_cast_input(value))
    }

    fn is_of_lanes(&self, phi: Inst) -> bool {
        let function = self.function;
        let extracts_lane = |user| {
            function.op(user) == Op::ExtractElement
                && self.lane(phi.into(), function.operand(user, 1)).is_some()
        };
        let is_built = |value| {
            let root = self.chain(value).find(|&link| self.inserted_lane(link).is_none());
            matches!(root, Some(Value::Undef(_) | Value::Poison(_)))
        };
        function.users(phi).all(extracts_lane) && function.incoming(phi).all(|(it, _)| is_built(it))
    }

    /// A vector, then each that it was made from by `insertelement`.
    fn chain(&self, vector: Value) -> impl Iterator<Item = Value> {
        let older = |&link: &Value| {
            Some(self.function.operand(self.function.defined_by(link, Op::InsertElement)?, 0))
        };
        // Unreachable code may insert into itself.
        successors(Some(vector), older).take(self.function.inst_count())
    }

    fn inserted_lane(&self, link: Value) -> Option<usize> {
        let insert = self.function.defined_by(link, Op::InsertElement)?;
        let lane = self.lane(link, self.function.operand(insert, 2))?;
        self.can_move(self.function.operand(insert, 1)).then_some(lane)
    }

    fn lane(&self, vector: Value, index: Value) -> Option<usize> {
        let lane = self.function.constants.lanes(index)?.get(0).bits()?;
        (lane < self.function.type_of(vector).lanes().into()).then_some(lane as usize)
    }

    /// Whether a value may be given a later user.
    fn can_move(&self, value: Value) -> bool {
        !value.as_inst().is_some_and(|it| reads_fixed_register(self.module, self.function, it))
    }
}
