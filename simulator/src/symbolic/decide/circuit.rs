//! Gates, shared and simplified. Only those that an assertion depends on become clauses.

use std::ops::Not;
use std::time::Instant;

use foldhash::HashMap;

use super::sat::Sat;

/// The output of a gate, negated if it is odd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Bit(u32);

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(value: bool) -> Self {
        Self(value.into())
    }

    pub fn is_constant(self) -> bool {
        self.0 < 2
    }

    fn gate(self) -> usize {
        self.0 as usize / 2
    }

    fn is_negated(self) -> bool {
        self.0 & 1 != 0
    }

    fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    /// Its value, from that of each gate.
    pub fn value(self, gates: &[bool]) -> bool {
        gates[self.gate()] ^ self.is_negated()
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Gate {
    Input,
    And([Bit; 2]),
    Xor([Bit; 2]),
    Select([Bit; 3]),
    Majority([Bit; 3]),
}

impl Gate {
    fn inputs(&self) -> &[Bit] {
        match self {
            Self::Input => &[],
            Self::And(inputs) | Self::Xor(inputs) => inputs,
            Self::Select(inputs) | Self::Majority(inputs) => inputs,
        }
    }
}

pub(super) struct Circuit {
    /// The first is the constant, which no other gate has for an input.
    gates: Vec<Gate>,
    shared: HashMap<Gate, Bit>,
    /// For each gate, its variable in the solver; 0 if it has none yet.
    variables: Vec<i32>,
    variable_count: i32,
    asserted: Vec<Bit>,
    solver: Option<Sat>,
}

impl Circuit {
    pub fn new() -> Self {
        Self {
            gates: vec![Gate::Input],
            shared: HashMap::default(),
            variables: Vec::new(),
            variable_count: 0,
            asserted: Vec::new(),
            solver: None,
        }
    }

    pub fn len(&self) -> usize {
        self.gates.len()
    }

    pub fn input(&mut self) -> Bit {
        self.gates.push(Gate::Input);
        Bit(2 * (self.gates.len() as u32 - 1))
    }

    fn gate(&mut self, gate: Gate) -> Bit {
        *self.shared.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Bit(2 * (self.gates.len() as u32 - 1))
        })
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.min(b), a.max(b)) {
            (a, b) if a == Bit::FALSE || a == !b => Bit::FALSE,
            (a, b) if a == Bit::TRUE || a == b => b,
            (a, b) => self.gate(Gate::And([a, b])),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let negate = a.is_negated() != b.is_negated();
        let [a, b] = [a, b].map(|bit| bit.negated_if(bit.is_negated()));
        let plain = match (a.min(b), a.max(b)) {
            (a, b) if a == b => Bit::FALSE,
            (Bit::FALSE, b) => b,
            (a, b) => self.gate(Gate::Xor([a, b])),
        };
        plain.negated_if(negate)
    }

    pub fn select(&mut self, condition: Bit, if_true: Bit, if_false: Bit) -> Bit {
        match (if_true, if_false) {
            _ if condition.is_negated() => self.select(!condition, if_false, if_true),
            (a, b) if a == b || condition == Bit::FALSE => b,
            (Bit::FALSE, b) => self.and(!condition, b),
            (Bit::TRUE, b) => self.or(condition, b),
            (a, Bit::FALSE) => self.and(condition, a),
            (a, Bit::TRUE) => self.or(!condition, a),
            (a, b) if a == !b => self.xor(condition, b),
            (a, b) if a.is_negated() => !self.gate(Gate::Select([condition, !a, !b])),
            (a, b) => self.gate(Gate::Select([condition, a, b])),
        }
    }

    pub fn majority(&mut self, mut inputs: [Bit; 3]) -> Bit {
        inputs.sort_unstable();
        match inputs {
            [Bit::FALSE, b, c] => self.and(b, c),
            [Bit::TRUE, b, c] => self.or(b, c),
            [a, b, c] if a == b || b == c => b,
            [a, b, c] if a == !b => c,
            [a, b, c] if b == !c => a,
            [a, b, c] if a.is_negated() => !self.gate(Gate::Majority([!a, !b, !c])),
            _ => self.gate(Gate::Majority(inputs)),
        }
    }

    pub fn assert(&mut self, bit: Bit) {
        self.asserted.extend((bit != Bit::TRUE).then_some(bit));
    }

    /// Whether all that is asserted can hold, if that is found out in time.
    pub fn solve(&mut self, conflicts: Option<i32>, deadline: Option<Instant>) -> Option<bool> {
        let mut asserted = std::mem::take(&mut self.asserted);
        asserted.sort_unstable();
        if asserted.first() == Some(&Bit::FALSE) || asserted.windows(2).any(|it| it[0] == !it[1]) {
            return Some(false);
        }
        let mut solver = self.solver.take().unwrap_or_default();
        self.variables.resize(self.gates.len(), 0);
        let mut undefined = Vec::new();
        for bit in asserted {
            solver.add(&[self.literal(bit, &mut undefined)]);
        }
        while let Some(gate) = undefined.pop() {
            self.define(gate, &mut solver, &mut undefined);
        }
        self.solver.insert(solver).solve(conflicts, deadline)
    }

    /// A bit in the solver's terms. A gate that is new to it is added to `undefined`.
    fn literal(&mut self, bit: Bit, undefined: &mut Vec<usize>) -> i32 {
        let variable = &mut self.variables[bit.gate()];
        if *variable == 0 {
            self.variable_count += 1;
            *variable = self.variable_count;
            undefined.push(bit.gate());
        }
        if bit.is_negated() { -*variable } else { *variable }
    }

    fn define(&mut self, index: usize, solver: &mut Sat, undefined: &mut Vec<usize>) {
        let (gate, out, mut inputs) = (self.gates[index], self.variables[index], [0; 3]);
        for (literal, &bit) in inputs.iter_mut().zip(gate.inputs()) {
            *literal = self.literal(bit, undefined);
        }
        let [a, b, c] = inputs;
        let clauses: &[&[i32]] = match gate {
            Gate::Input => &[],
            Gate::And(_) => &[&[-out, a], &[-out, b], &[out, -a, -b]],
            Gate::Xor(_) => &[&[-out, a, b], &[-out, -a, -b], &[out, -a, b], &[out, a, -b]],
            Gate::Select(_) => &[&[-out, -a, b], &[-out, a, c], &[out, -a, -b], &[out, a, -c]],
            Gate::Majority(_) => &[
                &[-out, a, b],
                &[-out, a, c],
                &[-out, b, c],
                &[out, -a, -b],
                &[out, -a, -c],
                &[out, -b, -c],
            ],
        };
        for clause in clauses {
            solver.add(clause);
        }
    }

    /// The value of each gate in the solution just found. An input that plays no part is false.
    pub fn solution(&self) -> Vec<bool> {
        let solver = self.solver.as_ref().expect("a solver that has found a solution");
        let mut values = Vec::with_capacity(self.gates.len());
        for (gate, &variable) in self.gates.iter().zip(&self.variables) {
            let value = |bit: Bit| bit.value(&values);
            values.push(match *gate {
                Gate::Input => variable != 0 && solver.value(variable),
                Gate::And([a, b]) => value(a) && value(b),
                Gate::Xor([a, b]) => value(a) != value(b),
                Gate::Select([condition, a, b]) => value(if value(condition) { a } else { b }),
                Gate::Majority([a, b, c]) => {
                    if value(a) == value(b) {
                        value(a)
                    } else {
                        value(c)
                    }
                }
            });
        }
        values
    }
}
