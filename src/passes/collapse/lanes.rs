//! Instructions that only move lanes or members, traced back to where those come from.

use smallvec::SmallVec;

use super::site::Site;
use crate::ir::{ConstantKind, Lane, Op, Type, Value};

/// How many inserts and shuffles a lane is followed through.
const LONGEST_TRACE: usize = 32;

impl Site<'_> {
    pub(super) fn simplify_lanes(&mut self) -> Option<Value> {
        match self.op() {
            Op::ExtractElement => self.simplify_extract(),
            Op::InsertElement => self.simplify_insert(),
            Op::ShuffleVector => self.simplify_shuffle(),
            Op::ExtractValue => self.simplify_extract_value(),
            _ => None,
        }
    }

    /// Whether a value is a constant with all lanes alike.
    pub(super) fn is_splat(&self, value: Value) -> bool {
        let constants = &self.function.constants;
        match constants.kind(value) {
            Some(ConstantKind::Aggregate(lanes)) => lanes.iter().all(|&lane| lane == lanes[0]),
            Some(_) => constants.lanes(value).is_some_and(|lanes| lanes.splat().is_some()),
            None => value.is_constant(),
        }
    }

    /// The constant of type `ty` whose lanes are these lanes of other constants.
    pub(super) fn gather_constant(
        &mut self,
        ty: Type,
        picks: impl Iterator<Item = (Value, usize)>,
    ) -> Option<Value> {
        let constants = &self.function.constants;
        if ty.lane_bits().is_some_and(|bits| bits <= 64) {
            let mut lanes = SmallVec::<Lane, 64>::new();
            for (from, lane) in picks {
                lanes.push(constants.lanes(from)?.get(lane));
            }
            return Some(self.function.constants.from_lanes(ty, lanes.iter().copied()));
        }
        let pointer = |(from, lane): (Value, usize)| match (from, constants.kind(from)) {
            (Value::Zero(_), _) => Some(Value::Zero(ty.element())),
            (Value::Undef(_), _) => Some(Value::Undef(ty.element())),
            (Value::Poison(_), _) => Some(Value::Poison(ty.element())),
            (_, Some(ConstantKind::Aggregate(lanes))) => Some(lanes[lane]),
            _ => (constants.type_of(from) == Some(ty.element())).then_some(from),
        };
        let lanes: Vec<Value> =
            picks.map(pointer).collect::<Option<_>>().filter(|_| ty.is_pointer())?;
        Some(if ty.is_vector() { self.function.constants.aggregate(ty, &lanes) } else { lanes[0] })
    }

    /// The value of a constant, defined lane index.
    fn lane_index(&self, index: Value) -> Option<u64> {
        self.function.constants.lanes(index)?.get(0).bits()
    }

    /// The vector and lane that a shuffle's lane is taken from; none if its mask is undef there.
    fn shuffled(&self, [a, b, mask]: [Value; 3], lane: usize) -> Option<(Value, usize)> {
        let index = self.function.constants.lanes(mask)?.get(lane).bits()? as usize;
        let size = self.function.type_of(a).lanes() as usize;
        Some(if index < size { (a, index) } else { (b, index - size) })
    }

    fn simplify_extract(&mut self) -> Option<Value> {
        let (mut vector, index, ty) = (self.operand(0), self.operand(1), self.ty());
        if let Some([_, element, at]) = self.operands_of(vector, Op::InsertElement)
            && at == index
        {
            return Some(element);
        }
        let lane = if self.is_splat(vector) { 0 } else { self.lane_index(index)? };
        if lane >= self.function.type_of(vector).lanes().into() {
            return Some(Value::Poison(ty));
        }
        let mut lane = lane as usize;
        for _ in 0..LONGEST_TRACE {
            if let Some([rest, element, at]) = self.operands_of(vector, Op::InsertElement) {
                if self.lane_index(at)? == lane as u64 {
                    return Some(element);
                }
                vector = rest;
            } else if let Some(shuffle) = self.operands_of(vector, Op::ShuffleVector) {
                (vector, lane) = self.shuffled(shuffle, lane)?;
            } else {
                break;
            }
        }
        self.gather_constant(ty, std::iter::once((vector, lane)))
    }

    fn simplify_insert(&mut self) -> Option<Value> {
        let ([vector, element, index], ty) = ([0, 1, 2].map(|i| self.operand(i)), self.ty());
        if self.is_arbitrary(element)
            || self.operands_of(element, Op::ExtractElement) == Some([vector, index])
        {
            return Some(vector);
        }
        let at = self.lane_index(index)?;
        if at >= ty.lanes().into() {
            return Some(Value::Poison(ty));
        }
        let pick = |lane: usize| if lane as u64 == at { (element, 0) } else { (vector, lane) };
        (vector.is_constant() && element.is_constant())
            .then(|| self.gather_constant(ty, (0..ty.lanes() as usize).map(pick)))?
    }

    fn simplify_shuffle(&mut self) -> Option<Value> {
        let (operands, ty) = ([0, 1, 2].map(|index| self.operand(index)), self.ty());
        let lanes = 0..ty.lanes() as usize;
        self.function.constants.lanes(operands[2])?;
        let sources = || lanes.clone().map(|lane| self.shuffled(operands, lane));
        if sources().flatten().all(|(from, _)| from.is_constant()) {
            // Older versions of LLVM make such a lane undef, newer ones poison.
            let picks: SmallVec<_, 32> =
                sources().map(|source| source.unwrap_or((Value::Undef(ty), 0))).collect();
            return self.gather_constant(ty, picks.into_iter());
        }
        let (first, _) = sources().next()??;
        let is_identity = sources().enumerate().all(|(lane, from)| from == Some((first, lane)));
        (is_identity && self.function.type_of(first) == ty).then_some(first)
    }

    fn simplify_extract_value(&mut self) -> Option<Value> {
        let f = &*self.function;
        let (&(mut aggregate), path) = f.operands(self.inst).split_first()?;
        for _ in 0..LONGEST_TRACE {
            let Some(insert) = f.defined_by(aggregate, Op::InsertValue) else { break };
            let [rest, member, at @ ..] = f.operands(insert) else { return None };
            if at.iter().zip(path).all(|(a, b)| a == b) {
                return (at == path).then_some(*member);
            }
            aggregate = *rest;
        }
        let ty = self.ty();
        for &index in path {
            match (aggregate, f.constants.kind(aggregate)) {
                (Value::Zero(_), _) => return Some(self.function.constants.zero(ty)),
                (Value::Undef(_), _) => return Some(Value::Undef(ty)),
                (Value::Poison(_), _) => return Some(Value::Poison(ty)),
                (_, Some(ConstantKind::Aggregate(members))) => {
                    aggregate = *members.get(self.lane_index(index)? as usize)?;
                }
                _ => return None,
            }
        }
        Some(aggregate)
    }
}
