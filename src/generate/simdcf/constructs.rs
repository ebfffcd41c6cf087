//! The statements that hold other statements.

use std::mem::take;

use smallvec::SmallVec;

use super::{DATA, EM, FIRST_RM, MAX_DEPTH, Quirk, Writer, mask_type};
use crate::ir::{Attribute, BinaryOp, Inst, IntPredicate, Name, Type, Value};

impl Writer<'_, '_> {
    pub(super) fn statement(&mut self) {
        self.g.draw.start_record();
        let has_room = self.g.depth < MAX_DEPTH && self.g.written() < self.end;
        match self.g.draw.below(10) {
            4 | 5 if !self.exits.is_empty() => self.leave_loop(),
            6 if has_room => self.g.step(),
            5.. if has_room => self.construct(),
            _ => self.action(),
        }
    }

    pub(super) fn construct(&mut self) {
        self.g.depth += 1;
        match self.g.draw.below(if self.labels.is_empty() { 10 } else { 13 }) {
            0..=4 => self.divergent_if(),
            5..=7 => self.repeat(true),
            8 => self.repeat(false),
            9 | 10 => self.call(),
            _ => self.uniform_if(),
        }
        self.g.depth -= 1;
    }

    fn body(&mut self) {
        if self.labels.is_empty() && self.g.depth < MAX_DEPTH {
            return self.construct();
        }
        for _ in 0..self.g.draw.pick(&[1, 1, 2, 2, 3]) {
            self.statement();
        }
    }

    /// The body of an arm, which is skipped if a flag is true.
    fn arm(&mut self, flag: Value) {
        if !self.shows(Quirk::Linearized) {
            self.skip_if(flag);
            return self.body();
        }
        let old = self.variables.clone();
        for _ in 0..self.g.draw.range(1..=2) {
            self.action();
        }
        for slot in DATA {
            if self.variables[slot] != old[slot] && !self.g.draw.percent(30) {
                self.variables[slot] = self.g.build().select(flag, old[slot], self.variables[slot]);
            }
        }
    }

    fn divergent_if(&mut self) {
        let is_narrow =
            self.width > 2 && self.width.is_power_of_two() && self.shows(Quirk::NarrowIf);
        let width = if is_narrow { self.width / 2 } else { self.width };
        let condition = self.condition(width);
        let end = self.open(width);
        let otherwise = self.g.draw.percent(35).then(|| self.open(width));
        let flag = self.goto(otherwise.unwrap_or(end), condition);
        self.arm(flag);
        if otherwise.is_some() {
            self.leave_scope();
            let flag = self.goto(end, Value::Zero(self.resume_type(end)));
            if !self.shows(Quirk::MissingBranch) {
                self.skip_if(flag);
            }
            let flag = self.join(true);
            self.arm(flag);
        }
        self.close();
    }

    /// `break` or `continue`, for the channels where a condition is false.
    fn leave_loop(&mut self) {
        let label = self.g.draw.pick(&self.exits);
        let none = Value::Zero(self.resume_type(label));
        let stay = if self.g.draw.percent(20) { none } else { self.condition(self.width) };
        let flag = self.goto(label, stay);
        self.skip_if(flag);
    }

    /// A loop of at most four trips, which channels leave one by one if it is `divergent`.
    fn repeat(&mut self, divergent: bool) {
        let exit = divergent.then(|| self.open(self.width));
        let outer = std::mem::replace(&mut self.exits, exit.into_iter().collect());
        let (entry, header) = (self.g.block, self.g.function.create_block());
        self.g.build().br(header);
        self.g.enter(header);
        let as_bits = self.shows(Quirk::Bitcasts);
        let mut carried: SmallVec<(usize, Inst), 4> = SmallVec::new();
        for slot in [EM, DATA[0], DATA[1]].into_iter().chain(exit.map(|exit| FIRST_RM + exit)) {
            let mut first = self.variables[slot];
            if slot == EM && as_bits {
                first = self.as_bits(first, entry);
            }
            let ty = self.g.type_of(first);
            let phi = self.g.build().phi(ty, &[(first, entry)]);
            self.variables[slot] = phi.into();
            carried.push((slot, phi));
        }
        let counter = self.g.build().phi(Type::I32, &[(Value::i32(0), entry)]);
        self.variables[EM] = self.g.build().bitcast(self.variables[EM], mask_type());

        let continues = divergent && self.g.draw.percent(25);
        if continues {
            let label = self.open(self.width);
            self.exits.push(label);
        }
        self.body();
        if continues {
            self.close();
        }
        self.exits = outer;

        let count = self.g.build().binary_int(BinaryOp::Add, counter.into(), 1);
        let limit = Value::i32(self.g.draw.signed(2..=4));
        let more = self.g.build().icmp(IntPredicate::Ult, count, limit);
        let mut after = None;
        if let Some(exit) = exit {
            let (condition, none) =
                (self.condition(self.width), Value::Zero(self.resume_type(exit)));
            let stay = self.g.build().select(more, condition, none);
            let flag = self.goto(exit, stay);
            let back =
                if self.g.draw.percent(40) { header } else { self.g.function.create_block() };
            self.jump(flag, exit, back, true);
            if back != header {
                self.g.enter(back);
                self.g.build().br(header);
            }
        } else {
            let block = *after.insert(self.g.function.create_block());
            self.g.build().cond_br(more, header, block);
        }
        let latch = self.g.block;
        self.g.function.add_incoming(counter, count, latch);
        for (slot, phi) in carried {
            let mut next = self.variables[slot];
            if slot == EM && as_bits {
                next = self.as_bits(next, latch);
            }
            self.g.function.add_incoming(phi, next, latch);
        }
        match after {
            Some(block) => self.g.enter(block),
            None => self.close(),
        }
    }

    /// An ordinary branch, which all channels take alike.
    fn uniform_if(&mut self) {
        let condition = self.g.predicate(Type::I1);
        let [first, second, end] = [(); 3].map(|()| self.g.function.create_block());
        let has_else = self.g.draw.percent(50);
        self.g.build().cond_br(condition, first, if has_else { second } else { end });
        let (start, pool_mark) = (self.variables.clone(), self.g.pool.results.len());
        let mut arrivals = Vec::from_iter((!has_else).then(|| (self.g.block, start.clone())));
        for &block in &[first, second][..=usize::from(has_else)] {
            self.g.enter(block);
            self.variables.clone_from(&start);
            self.body();
            self.g.drain_pool(pool_mark);
            self.g.build().br(end);
            arrivals.push((self.g.block, take(&mut self.variables)));
        }
        self.g.enter(end);
        self.merge(&arrivals);
    }

    /// Calls a new function that takes the mask, and mostly gives it back.
    fn call(&mut self) {
        let params = [DATA[0], DATA[1], EM].map(|slot| self.g.type_of(self.variables[slot]));
        let (habits, end, shape) = (self.habits, self.end, self.g.draw.below(4));
        let result = match shape {
            0 | 1 => Type::structure(&[params[0], mask_type()]),
            2 => mask_type(),
            _ => params[0],
        };
        let name = self.g.define(&params, |g| {
            // The mask is no datum for other steps.
            g.pool.arguments.pop();
            let mut writer = Writer::new(g, habits, [Value::Arg(0), Value::Arg(1)], end);
            writer.variables[EM] = Value::Arg(2);
            if writer.g.draw.percent(30) {
                writer.action();
            } else {
                writer.body();
            }
            let variables = writer.finish(result != params[0]);
            let (data, mask) = (variables[DATA[0]], variables[EM]);
            if variables[DATA[1]] != Value::Arg(1) {
                g.output(variables[DATA[1]]);
            }
            Some(if result.is_aggregate() {
                let partial = g.build().insert_value(Value::Undef(result), data, 0);
                g.build().insert_value(partial, mask, 1)
            } else if result == mask_type() {
                g.output(data);
                mask
            } else {
                data
            })
        });
        if self.shows(Quirk::StackCall) {
            let attribute = Attribute::Text(Name::new_static("\"CMStackCall\""));
            self.g.module.functions[&name].header.trailing.push(attribute);
        }
        for _ in 0..self.g.draw.pick(&[1, 1, 2]) {
            let mask = if self.shows(Quirk::WrongMask) {
                self.g.operand(mask_type())
            } else {
                self.read(EM)
            };
            let arguments = [self.variables[DATA[0]], self.variables[DATA[1]], mask];
            let returned = self.g.call(&name, result, &arguments);
            if result.is_aggregate() {
                self.variables[DATA[0]] = self.extract(returned, 0);
                self.variables[EM] = self.extract(returned, 1);
            } else {
                self.variables[if result == mask_type() { EM } else { DATA[0] }] = returned;
            }
        }
    }
}
