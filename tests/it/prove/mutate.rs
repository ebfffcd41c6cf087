//! Small random changes to a module, of the sort that a wrong pass makes.

use lanediff::ir::{
    BinaryOp, CastOp, Flags, FloatPredicate, Function, Inst, IntPredicate, Lane, Module, Op, Value,
    verify,
};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};

/// A valid module with one change, if one is soon found.
pub fn mutant(module: &Module, rng: &mut Xoshiro256PlusPlus) -> Option<Module> {
    (0..50).find_map(|_| {
        let mut mutant = module.clone();
        let function =
            mutant.functions.values_mut().filter(|it| !it.is_declaration()).choose(rng)?;
        let inst = function.all_insts().choose(rng)?;
        match rng.random_range(0..10) {
            0 | 1 => change_operation(function, inst, rng),
            2 => change_flags(function, inst, rng),
            3 => bypass(function, inst, rng),
            _ => change_operand(function, inst, rng),
        }?;
        verify(&mutant).is_ok().then_some(mutant)
    })
}

fn change_operation(
    function: &mut Function,
    inst: Inst,
    rng: &mut Xoshiro256PlusPlus,
) -> Option<()> {
    let old = function.op(inst);
    let new = match old {
        Op::Binary(_) => Op::Binary(*BinaryOp::ALL.choose(rng)?),
        Op::Cast(_) => Op::Cast(*CastOp::ALL.choose(rng)?),
        Op::ICmp(_) => Op::ICmp(*IntPredicate::ALL.choose(rng)?),
        Op::FCmp(_) => Op::FCmp(*FloatPredicate::ALL.choose(rng)?),
        _ => return None,
    };
    function.set_op(inst, new);
    function.set_flags(inst, Flags::empty());
    (new != old).then_some(())
}

fn change_flags(function: &mut Function, inst: Inst, rng: &mut Xoshiro256PlusPlus) -> Option<()> {
    use BinaryOp as B;
    let allowed = match function.op(inst) {
        Op::Binary(B::Add | B::Sub | B::Mul | B::Shl) | Op::Cast(CastOp::Trunc) => {
            Flags::NUW | Flags::NSW
        }
        Op::Binary(B::UDiv | B::SDiv | B::LShr | B::AShr) => Flags::EXACT,
        Op::Binary(B::Or) => Flags::DISJOINT,
        Op::Binary(op) if op.is_float() => Flags::FAST,
        Op::FNeg | Op::FCmp(_) => Flags::FAST,
        Op::Cast(CastOp::ZExt) => Flags::NNEG,
        Op::ICmp(_) => Flags::SAMESIGN,
        Op::GetElementPtr { .. } => Flags::INBOUNDS | Flags::NUW,
        _ => return None,
    };
    let flag = allowed.iter().filter(|&it| it != Flags::FAST).choose(rng)?;
    function.set_flags(inst, function.flags(inst) ^ flag);
    Some(())
}

/// Removes an instruction, whose users get one of its operands.
fn bypass(function: &mut Function, inst: Inst, rng: &mut Xoshiro256PlusPlus) -> Option<()> {
    let ty = function.type_of(inst);
    if matches!(function.op(inst), Op::Store { .. }) {
        function.erase(inst);
        return Some(());
    }
    let is_fit = |&it: &Value| it.as_block().is_none() && it != inst.into();
    let operands = function.operands(inst).iter().copied().filter(is_fit);
    let operand = operands.filter(|&it| function.type_of(it) == ty).choose(rng)?;
    function.replace(inst, operand);
    Some(())
}

fn change_operand(function: &mut Function, inst: Inst, rng: &mut Xoshiro256PlusPlus) -> Option<()> {
    let mut operands = function.operands(inst).to_vec();
    let changeable = match function.op(inst) {
        Op::Call => function.arguments(inst).len(),
        _ => operands.len(),
    };
    let [index, other] = [(0..changeable).choose(rng)?, (0..changeable).choose(rng)?];
    let old = operands[index];
    old.as_block().is_none().then_some(())?;
    let ty = function.type_of(old);
    match rng.random_range(0..10) {
        0 => operands[index] = Value::Undef(ty),
        1 => operands[index] = Value::Poison(ty),
        2 | 3 => operands.swap(index, other),
        _ if old.is_constant() => operands[index] = with_another_lane(function, old, rng)?,
        _ => {
            let arguments = (0..function.params().len() as u32).map(Value::Arg);
            let earlier = function.all_insts().take_while(|&it| it != inst).map(Value::Inst);
            let values = arguments.chain(earlier);
            operands[index] = values.filter(|&it| function.type_of(it) == ty).choose(rng)?;
        }
    }
    (operands != function.operands(inst)).then(|| function.set_operands(inst, &operands))
}

fn with_another_lane(
    function: &mut Function,
    constant: Value,
    rng: &mut Xoshiro256PlusPlus,
) -> Option<Value> {
    let ty = function.type_of(constant);
    let width = ty.lane_bits().filter(|&bits| bits <= 64)?;
    let mut lanes = function.constants.lanes(constant)?.iter().collect::<Vec<_>>();
    let lane = lanes.iter_mut().choose(rng)?;
    let (old, all) = (lane.bits().unwrap_or(0), u64::MAX >> (64 - width));
    *lane = match rng.random_range(0..8) {
        0 => Lane::Undef,
        1 => Lane::Poison,
        2 => Lane::Bits(0),
        3 => Lane::Bits(old.wrapping_add(1) & all),
        4 => Lane::Bits(old.wrapping_sub(1) & all),
        _ => Lane::Bits(old ^ 1 << rng.random_range(0..width)),
    };
    Some(function.constants.from_lanes(ty, lanes))
}
