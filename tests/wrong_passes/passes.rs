//! Passes with a known fault each, written against the public trait.

use std::sync::atomic::{AtomicU64, Ordering};

use lanediff::ir::{
    BinaryOp, CastOp, DominatorTree, Flags, Function, Inst, IntPredicate, Intrinsic, Module, Op,
    Type, Value,
};
use lanediff::{Pass, PassContext, Refusal};

/// Makes an edit to one instruction, and says whether it did.
type Edit = fn(&mut Function, Inst) -> bool;

/// A pass that offers each instruction to each of its edits, which are its rules.
pub struct Wrong {
    pub name: &'static str,
    edits: &'static [Edit],
}

impl Pass for Wrong {
    fn name(&self) -> &str {
        self.name
    }

    fn rules(&self) -> &[&'static str] {
        &["first", "second"][..self.edits.len()]
    }

    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal> {
        for function in module.functions.values_mut() {
            for inst in function.all_insts().collect::<Vec<_>>() {
                for (rule, edit) in self.edits.iter().enumerate() {
                    if function.block_of(inst).is_some() && edit(function, inst) {
                        context.fire(rule);
                    }
                }
            }
        }
        Ok(())
    }
}

fn is(function: &Function, inst: Inst, op: BinaryOp) -> bool {
    function.op(inst) == Op::Binary(op)
}

fn turn(function: &mut Function, inst: Inst, from: Op, to: Op) -> bool {
    (function.op(inst) == from).then(|| function.set_op(inst, to)).is_some()
}

fn commute(function: &mut Function, inst: Inst, op: BinaryOp) -> bool {
    let swapped: Vec<Value> = function.operands(inst).iter().rev().copied().collect();
    is(function, inst, op).then(|| function.set_operands(inst, &swapped)).is_some()
}

fn zero_extend(function: &mut Function, inst: Inst) -> bool {
    turn(function, inst, Op::Cast(CastOp::SExt), Op::Cast(CastOp::ZExt))
}

fn compare_unsigned(function: &mut Function, inst: Inst) -> bool {
    turn(function, inst, Op::ICmp(IntPredicate::Slt), Op::ICmp(IntPredicate::Ult))
}

/// The only right one.
pub const COMMUTE_ADD: Wrong =
    Wrong { name: "commute-add", edits: &[|f, inst| commute(f, inst, BinaryOp::Add)] };

pub const IDLE: Wrong = Wrong { name: "idle", edits: &[] };

pub const COMMUTE_SUB: Wrong =
    Wrong { name: "commute-sub", edits: &[|f, inst| commute(f, inst, BinaryOp::Sub)] };

pub const UNSIGNED: Wrong = Wrong { name: "unsigned", edits: &[compare_unsigned] };

pub const TWO_FAULTS: Wrong = Wrong { name: "two-faults", edits: &[zero_extend, compare_unsigned] };

pub const NO_WRAP: Wrong = Wrong {
    name: "no-wrap",
    edits: &[|f, inst| is(f, inst, BinaryOp::Mul).then(|| f.set_flags(inst, Flags::NUW)).is_some()],
};

/// Reads a region of a region straight from the outer source, without combining the two.
pub const SKIP_INNER_READ: Wrong = Wrong {
    name: "skip-inner-read",
    edits: &[|f, inst| {
        let outer = f.intrinsic_call(inst.into(), Intrinsic::RdRegion);
        let inner = outer.and_then(|it| f.intrinsic_call(f.operand(it, 0), Intrinsic::RdRegion));
        inner.map(|inner| f.set_operand(inst, 0, f.operand(inner, 0))).is_some()
    }],
};

pub const DROP_WRITE_MASK: Wrong = Wrong {
    name: "drop-write-mask",
    edits: &[|f, inst| {
        let write = f.intrinsic_call(inst.into(), Intrinsic::WrRegion);
        write.map(|write| f.set_operand(write, 7, Value::TRUE)).is_some()
    }],
};

/// Takes a phi for a constant input of it, which needs control flow to show. It spares those of
/// loops, where the result would be a hang, and slow to find.
pub const FOLD_PHI: Wrong = Wrong {
    name: "fold-phi",
    edits: &[|f, inst| {
        let Some(block) = f.block_of(inst).filter(|_| f.op(inst) == Op::Phi) else { return false };
        let tree = DominatorTree::new(f);
        let in_loop = f.predecessors(block).any(|from| tree.dominates(block, from));
        let inputs = f.incoming(inst).filter(|_| !in_loop).map(|(value, _)| value);
        let constant = { inputs }.find(|value| value.is_constant() && !value.is_undef_or_poison());
        constant.map(|constant| f.replace(inst, constant)).is_some()
    }],
};

pub const ERASE_USED: Wrong = Wrong {
    name: "erase-used",
    edits: &[|f, inst| is(f, inst, BinaryOp::Xor).then(|| f.erase(inst)).is_some()],
};

pub const PANIC: Wrong = Wrong {
    name: "panic",
    edits: &[|f, inst| {
        assert!(f.op(inst) != Op::Select, "no rule for a select");
        false
    }],
};

pub const ABORT: Wrong = Wrong {
    name: "abort",
    edits: &[|f, inst| is(f, inst, BinaryOp::URem) && std::process::exit(42)],
};

/// Never returns, and fires no rule meanwhile.
pub const STALL: Wrong = Wrong {
    name: "stall",
    edits: &[|f, inst| {
        while is(f, inst, BinaryOp::URem) {
            std::thread::park();
        }
        false
    }],
};

/// Commutes an addition for as long as there is one.
pub struct PingPong;

impl Pass for PingPong {
    fn name(&self) -> &'static str {
        "ping-pong"
    }

    fn rules(&self) -> &[&'static str] {
        &["commute"]
    }

    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal> {
        let adds = |f: &Function| f.all_insts().any(|inst| is(f, inst, BinaryOp::Add));
        if module.functions.values().any(adds) {
            loop {
                context.fire(0_usize);
            }
        }
        Ok(())
    }
}

/// Has no rules, like a pass from outside, and counts the instructions that it is given.
#[derive(Default)]
pub struct CommonAndRare {
    pub instructions: AtomicU64,
}

impl Pass for CommonAndRare {
    fn name(&self) -> &'static str {
        "common-and-rare"
    }

    fn run(&self, module: &mut Module, _: &mut PassContext<'_>) -> Result<(), Refusal> {
        self.instructions.fetch_add(module.instruction_count() as u64, Ordering::Relaxed);
        for f in module.functions.values_mut() {
            for inst in f.all_insts().collect::<Vec<_>>() {
                turn(f, inst, Op::Binary(BinaryOp::Xor), Op::Binary(BinaryOp::And));
                if f.type_of(inst) == Type::HALF {
                    commute(f, inst, BinaryOp::FRem);
                }
            }
        }
        Ok(())
    }
}

pub struct Refuse;

impl Pass for Refuse {
    fn name(&self) -> &'static str {
        "refuse"
    }

    fn run(&self, _: &mut Module, _: &mut PassContext<'_>) -> Result<(), Refusal> {
        Err(Refusal("not today".into()))
    }
}

/// Those that the command line is tested with.
pub const CATALOG: &[&dyn Pass] = &[&COMMUTE_ADD, &COMMUTE_SUB, &PANIC, &ABORT, &STALL, &Refuse];
