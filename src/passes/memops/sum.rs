//! The addresses of an access as a base, plus multiples of opaque values, plus a constant per lane.
//!
//! At the width of a pointer, addition and multiplication always distribute. Under an extension they
//! do only if they cannot wrap, by their flags or by the ranges of their operands. The sum is right in
//! every lane that is not poison, and so in every active lane.

use smallvec::SmallVec;

use super::builtin::{Access, Form};
use super::facts::{Facts, broadcast_lane, plain_op, width_of};
use super::known::{Range, low_bits, wrap};
use super::origin::Origin;
use crate::ir::{BinaryOp, CastOp, ConstantKind, Flags, Function, Inst, Module, Op, Value};
use crate::passes::pinned::Pins;

/// Bounds on the expression that is taken apart. What lies beyond them is opaque.
const MAX_DEPTH: u32 = 24;
const MAX_NODES: u32 = 96;

/// How a value counts in the sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// It is as wide as a pointer, and wraps as one.
    Wrapping,
    Signed,
    Unsigned,
}

/// A scalar or a vector, or one lane of a vector standing for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Atom {
    pub value: Value,
    pub lane: Option<u32>,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub atom: Atom,
    pub factor: i64,
}

/// Where a part of the sum lies, without the base.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The terms alone.
    pub variable: Range,
    /// The terms and the constants.
    pub total: Range,
    /// Whether there may be constants.
    mixed: bool,
}

impl Bounds {
    const ZERO: Self = Self { variable: Range::ZERO, total: Range::ZERO, mixed: false };

    fn combine(self, other: Self, op: impl Fn(Range, Range) -> Option<Range>) -> Self {
        let or_any = |range: Option<Range>| range.unwrap_or(Range::full(64));
        let variable = or_any(op(self.variable, other.variable));
        Self {
            variable,
            total: or_any(op(self.total, other.total)),
            mixed: self.mixed || other.mixed,
        }
    }

    fn plus(self, other: Self) -> Self {
        self.combine(other, Range::plus)
    }

    fn times(self, factor: i64) -> Self {
        self.combine(self, |range, _| range.times(Range::of(factor)))
    }

    fn constant(total: Range) -> Self {
        Self { variable: Range::ZERO, total, mixed: total != Range::ZERO }
    }
}

#[derive(Clone, Debug)]
pub struct Sum {
    /// A scalar pointer, or an integer that nothing else in the sum could be the pointer beside.
    pub base: Option<Value>,
    pub terms: SmallVec<Term, 4>,
    /// One for each lane.
    pub constants: SmallVec<i64, 16>,
    pub bounds: Bounds,
    /// Whether some constant came from the variable offsets of a factored call.
    pub found_constants: bool,
}

impl Sum {
    pub fn has_constants(&self) -> bool {
        self.constants.iter().any(|&constant| constant != 0)
    }
}

/// Takes the addresses of one access apart.
pub struct Splitter<'a> {
    module: &'a Module,
    function: &'a Function,
    facts: &'a Facts,
    pointer_bits: u32,
    sum: Sum,
    nodes: u32,
    /// How many pointers were met, whether or not one became the base.
    pointers: u32,
    /// The integer to take as the base.
    integer_base: Option<Atom>,
}

impl<'a> Splitter<'a> {
    pub fn new(module: &'a Module, function: &'a Function, facts: &'a Facts, lanes: u32) -> Self {
        let sum = Sum {
            base: None,
            terms: SmallVec::new(),
            constants: std::iter::repeat_n(0, lanes as usize).collect(),
            bounds: Bounds::ZERO,
            found_constants: false,
        };
        let pointer_bits = module.layout.pointer_bits(0);
        Self {
            module,
            function,
            facts,
            pointer_bits,
            sum,
            nodes: 0,
            pointers: 0,
            integer_base: None,
        }
    }

    /// The sum of a gather or a scatter.
    pub fn split(mut self, access: &Access) -> Option<Sum> {
        let (function, layout) = (self.function, &self.module.layout);
        let scale = |value| function.constants.as_int(value).filter(|it| [1, 2, 4, 8].contains(it));
        let (bits, base, offsets, scale, delta) =
            match (access.form, function.arguments(access.call)) {
                _ if layout.index_bits(0) != self.pointer_bits => return None,
                (Form::Plain(bits), &[addresses, ..]) if bits == self.pointer_bits => {
                    return self.split_addresses(addresses);
                }
                (Form::Scaled(bits), &[base, by, offsets, ..]) => {
                    (bits, base, offsets, scale(by)?, None)
                }
                (Form::Factored(bits), &[base, offsets, by, delta, ..]) => {
                    (bits, base, offsets, scale(by)?, Some(delta))
                }
                _ => return None,
            };
        if bits > self.pointer_bits || ![32, 64].contains(&self.pointer_bits) {
            return None;
        }
        let reading = if bits == 64 { Reading::Wrapping } else { Reading::Signed };
        self.sum.base = Some(base);
        let mut bounds = self.add(self.whole(offsets, reading), scale, 0).times(scale);
        self.sum.found_constants = self.sum.has_constants();
        if let Some(value) = delta {
            bounds = bounds.plus(self.add(self.whole(value, reading), 1, 0));
        }
        (self.pointers == 0).then(|| self.finish(bounds))
    }

    fn split_addresses(mut self, value: Value) -> Option<Sum> {
        let bounds = self.add(self.whole(value, Reading::Wrapping), 1, 0);
        // With two pointers, or one that is scaled, nothing says which object is meant.
        if self.pointers > u32::from(self.sum.base.is_some()) {
            return None;
        }
        if self.sum.base.is_none() && self.integer_base.is_none() {
            let could_point =
                |term: &&Term| term.factor == 1 && term.atom.reading == Reading::Wrapping;
            let mut candidates = self.sum.terms.iter().filter(could_point);
            if let (Some(only), None) = (candidates.next(), candidates.next())
                && !self.function.type_of(only.atom.value).is_vector()
            {
                let lanes = self.sum.constants.len() as u32;
                let again = Self::new(self.module, self.function, self.facts, lanes);
                return Self { integer_base: Some(only.atom), ..again }.split_addresses(value);
            }
        }
        Some(self.finish(bounds))
    }

    /// An operand of the access. A gang of one is uniform, whatever it computes.
    fn whole(&self, value: Value, reading: Reading) -> Atom {
        Atom { value, lane: (self.sum.constants.len() == 1).then_some(0), reading }
    }

    fn finish(mut self, bounds: Bounds) -> Sum {
        self.sum.terms.retain(|term| wrap(term.factor, self.pointer_bits) != 0);
        Sum { bounds, ..self.sum }
    }

    /// Adds `factor` times an atom to the sum, and gives the bounds of the atom itself.
    fn add(&mut self, atom: Atom, factor: i64, depth: u32) -> Bounds {
        self.nodes += 1;
        let width = width_of(self.function.type_of(atom.value)).unwrap_or(64);
        if let Some(bounds) = self.add_literal(atom, factor, width) {
            return bounds;
        }
        let fact = self.facts.of(self.function, atom.value);
        let signed = if atom.lane == Some(0) { fact.first.range } else { fact.all.range };
        let unsigned = atom.reading == Reading::Unsigned && signed.min < 0;
        let range = if unsigned { Range { min: 0, max: low_bits(width) } } else { signed };
        let within = depth < MAX_DEPTH && self.nodes < MAX_NODES;
        let Some(mut bounds) = within.then(|| self.add_parts(atom, factor, depth + 1)).flatten()
        else {
            match self.sum.terms.iter_mut().find(|term| term.atom == atom) {
                Some(term) => term.factor = term.factor.wrapping_add(factor),
                None => self.sum.terms.push(Term { atom, factor }),
            }
            return Bounds { variable: range, total: range, mixed: false };
        };
        if atom.reading != Reading::Wrapping {
            if !bounds.mixed {
                bounds.variable = bounds.variable.meet(range);
            }
            bounds.total = bounds.total.meet(range);
        }
        bounds
    }

    fn add_literal(&mut self, atom: Atom, factor: i64, width: u32) -> Option<Bounds> {
        let lanes = self.function.constants.lanes(atom.value)?;
        let read = |index: usize| {
            let index = atom.lane.map_or(index.min(lanes.count() - 1), |lane| lane as usize);
            let value = lanes.get(index).signed(width)?;
            Some(if atom.reading == Reading::Unsigned { value & low_bits(width) } else { value })
        };
        let values: SmallVec<i64, 16> =
            (0..self.sum.constants.len()).map(read).collect::<Option<_>>()?;
        Some(self.add_constants(&values, factor))
    }

    /// Adds one value to each lane, or the only one to all.
    fn add_constants(&mut self, values: &[i64], factor: i64) -> Bounds {
        for (constant, value) in self.sum.constants.iter_mut().zip(values.iter().cycle()) {
            *constant = constant.wrapping_add(value.wrapping_mul(factor));
        }
        let range = values.iter().map(|&value| Range::of(value)).reduce(Range::join);
        Bounds::constant(range.unwrap_or(Range::ZERO))
    }

    /// As [`Self::add`], through the atom's definition. It adds nothing if it gives nothing.
    fn add_parts(&mut self, atom: Atom, factor: i64, depth: u32) -> Option<Bounds> {
        let function = self.function;
        if self.integer_base == Some(atom) && factor == 1 && self.sum.base.is_none() {
            self.sum.base = Some(atom.value);
            return Some(Bounds::ZERO);
        }
        if let Some(ConstantKind::Aggregate(members)) = function.constants.kind(atom.value) {
            return self.add_members(atom, members, factor, depth);
        }
        let (op, operands) = function.expression(atom.value)?;
        if operands.iter().any(|&operand| Pins(self.module).holds(function, operand)) {
            return None;
        }
        let part = |value, lane| Atom { value, lane, reading: atom.reading };
        let next = match (op, atom.value.as_inst()) {
            (Op::Cast(CastOp::PtrToInt), _) => return self.add_pointer(atom, operands[0], factor),
            (Op::Binary(op), inst) => return self.add_binary(atom, op, inst, factor, depth),
            (Op::Cast(op @ (CastOp::SExt | CastOp::ZExt)), _) => {
                let signed = op == CastOp::SExt;
                let source = self.facts.of(function, operands[0]).all.range;
                if signed && atom.reading == Reading::Unsigned && source.min < 0 {
                    return None;
                }
                let reading = if signed { Reading::Signed } else { Reading::Unsigned };
                Atom { value: operands[0], lane: atom.lane, reading }
            }
            (Op::ShuffleVector, Some(shuffle)) => {
                width_of(function.type_of(operands[0]))?;
                part(operands[0], Some(broadcast_lane(function, shuffle)?))
            }
            (Op::InsertElement, Some(_)) => {
                let index = insert_index(function, operands)?;
                match atom.lane {
                    Some(lane) if u64::from(lane) != index => part(operands[0], atom.lane),
                    None if !self.facts.of(function, atom.value).is_uniform() => return None,
                    _ => part(operands[1], None),
                }
            }
            (Op::ExtractValue, Some(_)) => {
                let member = inserted_member(function, operands)?;
                (!Pins(self.module).holds(function, member)).then(|| part(member, atom.lane))?
            }
            _ => return None,
        };
        Some(self.add(next, factor, depth))
    }

    fn add_binary(
        &mut self,
        atom: Atom,
        mut op: BinaryOp,
        inst: Option<Inst>,
        factor: i64,
        depth: u32,
    ) -> Option<Bounds> {
        let function = self.function;
        let width = width_of(function.type_of(atom.value))?;
        let &[mut left, mut right] = function.expression(atom.value)?.1 else { return None };
        let known = |value| {
            let fact = self.facts.of(function, value);
            if atom.lane == Some(0) { fact.first } else { fact.all }
        };
        let mut flags = inst.map_or(Flags::empty(), |inst| function.flags(inst));
        let (a, b) = (known(left), known(right));
        let flagged = inst.is_some_and(|inst| plain_op(function, inst) != Op::Binary(op));
        if op == BinaryOp::Or && (flagged || a.shares_no_bit_with(b)) {
            (op, flags) = (BinaryOp::Add, Flags::NSW | Flags::NUW);
        }
        let exact = Range::exact(op, a.range, b.range, width);
        let reading = match atom.reading {
            // Then the range of an offset is known on a 32-bit machine too.
            Reading::Wrapping
                if width < 64 && op != BinaryOp::Add && flags.contains(Flags::NSW) =>
            {
                Reading::Signed
            }
            Reading::Signed if !flags.contains(Flags::NSW) && exact.is_none() => return None,
            Reading::Unsigned if !flags.contains(Flags::NUW) => {
                exact.filter(|range| range.min >= 0).map(|_| Reading::Signed)?
            }
            reading => reading,
        };
        let mut add = |value, by: i64| {
            self.add(Atom { value, lane: atom.lane, reading }, factor.wrapping_mul(by), depth)
                .times(by)
        };
        let splat = |value| match atom.lane {
            Some(lane) => function.constants.lanes(value)?.get(lane as usize).signed(width),
            None => function.constants.as_splat_int(value),
        };
        match op {
            BinaryOp::Add => Some(add(left, 1).plus(add(right, 1))),
            BinaryOp::Sub => Some(add(left, 1).plus(add(right, -1))),
            BinaryOp::Shl => {
                let by = splat(right).filter(|by| (0..i64::from(width)).contains(by))?;
                Some(add(left, 1 << by))
            }
            BinaryOp::Mul => {
                if splat(right).is_none() {
                    (left, right) = (right, left);
                }
                let by = splat(right)?;
                Some(add(
                    left,
                    if reading == Reading::Unsigned { by & low_bits(width) } else { by },
                ))
            }
            _ => None,
        }
    }

    fn add_pointer(&mut self, atom: Atom, pointer: Value, factor: i64) -> Option<Bounds> {
        let (module, function) = (self.module, self.function);
        let ty = function.type_of(pointer);
        let pointer = if ty.is_vector() { broadcast_scalar(function, pointer)? } else { pointer };
        if atom.reading != Reading::Wrapping {
            return None;
        }
        self.pointers += 1;
        if factor != 1 || self.sum.base.is_some() {
            return None;
        }
        if ty.address_space() != Some(0) {
            self.sum.base = (!ty.is_vector()).then_some(atom.value);
            return self.sum.base.map(|_| Bounds::ZERO);
        }
        // A root says more of its memory than a pointer into it does.
        let origin = Origin::of(module, function, pointer);
        let (base, offset) = origin.offset().map_or((pointer, 0), |offset| (origin.root, offset));
        self.sum.base = Some(base);
        Some(self.add_constants(&[offset], 1))
    }

    /// A constant vector whose lanes are one address plus literals.
    fn add_members(
        &mut self,
        atom: Atom,
        members: &[Value],
        factor: i64,
        depth: u32,
    ) -> Option<Bounds> {
        if let Some(lane) = atom.lane {
            return Some(self.add(
                Atom { value: members[lane as usize], lane: None, ..atom },
                factor,
                depth,
            ));
        }
        let mut base = None;
        let mut offsets = SmallVec::<i64, 16>::new();
        for &value in members {
            let mut lane = Self::new(self.module, self.function, self.facts, 1);
            lane.add(Atom { value, ..atom }, 1, depth);
            if lane.pointers != 1
                || !lane.sum.terms.is_empty()
                || base.is_some_and(|it| it != lane.sum.base)
            {
                return None;
            }
            base = Some(lane.sum.base);
            offsets.push(lane.sum.constants[0]);
        }
        self.pointers += 1;
        if factor != 1 || self.sum.base.is_some() {
            return None;
        }
        self.sum.base = base?;
        Some(self.add_constants(&offsets, 1))
    }
}

fn insert_index(function: &Function, operands: &[Value]) -> Option<u64> {
    function.constants.lanes(operands[2])?.get(0).bits()
}

/// The scalar in every lane of a vector.
fn broadcast_scalar(function: &Function, vector: Value) -> Option<Value> {
    if let Some(ConstantKind::Aggregate(members)) = function.constants.kind(vector) {
        return members.iter().all(|member| *member == members[0]).then(|| members[0]);
    }
    let shuffle = function.defined_by(vector, Op::ShuffleVector)?;
    let insert = function.defined_by(function.operand(shuffle, 0), Op::InsertElement)?;
    let index = insert_index(function, function.operands(insert))?;
    (u64::from(broadcast_lane(function, shuffle)?) == index).then(|| function.operand(insert, 1))
}

/// What an `extractvalue` with these operands gets from a chain of `insertvalue`s.
fn inserted_member(function: &Function, operands: &[Value]) -> Option<Value> {
    let (mut aggregate, path) = (operands[0], &operands[1..]);
    for _ in 0..MAX_NODES {
        let insert = function.defined_by(aggregate, Op::InsertValue)?;
        let &[inner, member, ref written @ ..] = function.operands(insert) else { return None };
        if written.iter().zip(path).all(|(a, b)| a == b) {
            return (written == path).then_some(member);
        }
        aggregate = inner;
    }
    None
}
