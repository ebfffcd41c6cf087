//! The passes on kernels that no front end would write: generated ones with edges, masks and
//! instructions moved at random, as long as they stay valid.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::check::CheckOptions;
use crate::generate::{GenerateOptions, Profile, generate_seeded};
use crate::ir::{Block, Function, Inst, Module, Op, Position, Value, verify};
use crate::subject::{Runner, Subject};

/// Sends one edge of a branch to another block.
fn redirect(f: &mut Function, branch: Inst, rng: &mut Xoshiro256PlusPlus) -> Option<()> {
    let (from, index) = (f.block_of(branch)?, rng.random_range(0..f.operands(branch).len()));
    let old = f.operand(branch, index).as_block()?;
    let new = *f.blocks().skip(1).collect::<Vec<Block>>().choose(rng)?;
    for phi in f.phis(new).collect::<Vec<_>>() {
        let inputs: Vec<Value> = f.incoming(phi).map(|(value, _)| value).collect();
        let input = f.incoming_from(phi, from).or_else(|| inputs.choose(rng).copied())?;
        f.add_incoming(phi, input, from);
    }
    f.remove_incoming(old, from);
    f.set_operand(branch, index, new.into());
    Some(())
}

/// Gives a predicate or struct operand another value of its type.
fn rewire(f: &mut Function, user: Inst, rng: &mut Xoshiro256PlusPlus) -> Option<()> {
    let index = rng.random_range(0..f.operands(user).len());
    let ty = f.type_of(f.operand(user, index));
    (ty.is_predicate() || ty.is_aggregate()).then_some(())?;
    let params = (0..f.params().len() as u32).map(Value::Arg);
    let mut values: Vec<Value> = f.all_insts().map(Value::Inst).chain(params).collect();
    values.retain(|&value| f.type_of(value) == ty);
    values.push(f.constants.zero(ty));
    values.extend(ty.is_predicate().then(|| f.constants.int(ty, -1)));
    f.set_operand(user, index, *values.choose(rng)?);
    Some(())
}

fn disturb(module: &mut Module, rng: &mut Xoshiro256PlusPlus) -> Option<()> {
    let index = rng.random_range(0..module.functions.len());
    let f = &mut module.functions[index];
    let insts: Vec<Inst> = f.all_insts().filter(|&inst| !f.operands(inst).is_empty()).collect();
    let at = rng.random_range(0..insts.len().max(1));
    let inst = *insts.get(at)?;
    match f.op(inst) {
        Op::Br | Op::CondBr if rng.random_bool(0.7) => redirect(f, inst, rng)?,
        // Other code may now call it.
        Op::Ret if rng.random_bool(0.3) => f.header.leading.clear(),
        op if op.is_terminator() || op == Op::Phi || rng.random_bool(0.7) => rewire(f, inst, rng)?,
        _ => {
            let near = *insts[at.saturating_sub(8)..insts.len().min(at + 8)].choose(rng)?;
            f.place(inst, Position::Before(near));
        }
    }
    verify(module).ok()
}

#[test]
fn scrambled_kernels_keep_their_meaning() {
    let subjects = ["simdcf,simdcf-late", "simdcf-late"].map(|it| Subject::built_in(it).unwrap());
    let mut runners = subjects.each_ref().map(Runner::new);
    let options = CheckOptions { inputs: 4, steps: 5000, ..CheckOptions::default() };
    let (cases, mut compared) = (400, 0);
    for case in 0..cases {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(case);
        let profile = [Profile::SimdCf, Profile::SimdCfLate][case as usize % 2];
        let mut kernel = generate_seeded(profile, &GenerateOptions::default(), 11, case);
        for _ in 0..rng.random_range(2..24) {
            let mut copy = kernel.clone();
            if disturb(&mut copy, &mut rng).is_some() {
                kernel = copy;
            }
        }
        for (index, runner) in runners.iter_mut().enumerate() {
            let trial = runner.test(&kernel, &options);
            if let Some((_, difference)) = trial.difference() {
                panic!("case {case}: {difference}\n{kernel}");
            }
            compared += u64::from(index == 0 && trial.outcome.agrees());
        }
    }
    assert!(compared * 2 > cases, "only {compared} of {cases} were compared");
}
