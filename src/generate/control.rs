//! Structured control flow: branches, switches and loops that always end.

use smallvec::SmallVec;

use super::generator::Generator;
use super::pool::Val;
use super::profile::{Step, step};
use crate::ir::{BinaryOp, Block, Inst, IntPredicate, Op, Position, Type, Value};

pub const STEPS: &[Step] = &[step(3, branch), step(2, counted_loop)];

fn branch(g: &mut Generator<'_>) {
    if g.may_nest() {
        let ty = g.some_type();
        let merged = g.fork(ty, |g| {
            g.fill_nested();
            g.movable(ty)
        });
        g.keep_val(merged);
    }
}

fn counted_loop(g: &mut Generator<'_>) {
    if !g.may_nest() {
        return;
    }
    let ty = g.some_type();
    let first = g.operand(ty);
    let last = g.repeat(first, |g, carried| {
        g.keep(carried);
        g.fill_nested();
        g.advance(carried)
    });
    g.keep_observed(g.val(last, true));
}

/// The phi in which the arms of a fork meet.
struct Merge {
    phi: Inst,
    defined: bool,
}

impl Generator<'_> {
    /// An `if`, with or without `else`, or a `switch`. `arm` writes each way through it, and gives
    /// that way's input to the phi that is returned. The phi is not in the pool.
    pub fn fork(&mut self, ty: Type, mut arm: impl FnMut(&mut Self) -> Val) -> Val {
        let block = self.function.create_block();
        let phi = self.function.at(Position::End(block)).phi(ty, &[]);
        let mut merge = Merge { phi, defined: true };
        let ways = if self.draw.percent(15) { self.draw.range(3..=4) } else { 2 };
        // These ways have no block of their own, and so share one input.
        let direct = if self.draw.percent(40) { self.draw.range(1..=ways - 1) } else { 0 };
        if direct > 0 {
            self.arrive(&mut merge, direct, &mut arm);
        }
        let mut targets: SmallVec<Block, 4> = (0..ways)
            .map(|way| if way < direct { block } else { self.function.create_block() })
            .collect();
        targets.rotate_left(self.draw.below(ways) as usize);
        self.dispatch(&targets);
        for target in targets.into_iter().filter(|&target| target != block) {
            self.enter(target);
            self.arrive(&mut merge, 1, &mut arm);
            self.build().br(block);
        }
        self.enter(block);
        Val { value: phi.into(), ty, defined: merge.defined }
    }

    /// Writes `body` under a branch on `condition`.
    pub fn only_if(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let (inside, after) = (self.function.create_block(), self.function.create_block());
        self.build().cond_br(condition, inside, after);
        self.enter(inside);
        self.scope(body);
        self.build().br(after);
        self.enter(after);
    }

    fn arrive(&mut self, merge: &mut Merge, edges: u32, arm: &mut impl FnMut(&mut Self) -> Val) {
        self.scope(|g| {
            let input = arm(g);
            merge.defined &= input.defined;
            for _ in 0..edges {
                g.function.add_incoming(merge.phi, input.value, g.block);
            }
        });
    }

    fn dispatch(&mut self, targets: &[Block]) {
        if let &[if_true, if_false] = targets {
            let condition = self.predicate(Type::I1);
            self.build().cond_br(condition, if_true, if_false);
            return;
        }
        let selector = self.bounded(Type::I32, 4);
        let mut operands: SmallVec<Value, 8> = SmallVec::from([selector, targets[0].into()]);
        for (case, &target) in (0..).zip(&targets[1..]) {
            operands.extend([Value::i32(case), target.into()]);
        }
        self.build().inst(Op::Switch, Type::VOID, &operands);
    }

    /// A loop of at most four trips that carries one value. `body` gets its phi and gives its next
    /// value. Returns the value after the loop, which the caller must use.
    pub fn repeat(&mut self, first: Value, body: impl FnOnce(&mut Self, Value) -> Value) -> Value {
        let limit = if self.draw.percent(50) {
            self.bounded(Type::I32, 4)
        } else {
            Value::i32(self.draw.signed(1..=4))
        };
        let (entry, header, exit) =
            (self.block, self.function.create_block(), self.function.create_block());
        self.build().br(header);
        self.enter(header);
        let ty = self.type_of(first);
        let counter = self.build().phi(Type::I32, &[(Value::i32(0), entry)]);
        let carried = self.build().phi(ty, &[(first, entry)]);
        let tests_first = self.draw.percent(30);
        if tests_first {
            let inside = self.function.create_block();
            let more = self.build().icmp(IntPredicate::Ult, counter.into(), limit);
            self.build().cond_br(more, inside, exit);
            self.enter(inside);
        }
        let next = self.scope(|g| {
            let next = body(g, carried.into());
            g.function.add_incoming(carried, next, g.block);
            next
        });
        let count = self.build().binary_int(BinaryOp::Add, counter.into(), 1);
        self.function.add_incoming(counter, count, self.block);
        if tests_first {
            self.build().br(header);
        } else {
            let more = self.build().icmp(IntPredicate::Ult, count, limit);
            self.build().cond_br(more, header, exit);
        }
        self.enter(exit);
        if tests_first { carried.into() } else { next }
    }
}
