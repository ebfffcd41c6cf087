//! The prover against the concrete simulator, on generated kernels with random changes.
//!
//! `LANEDIFF_PROVER_CASES=100000 cargo test --release --test it soundness -- --nocapture` runs more.

use std::time::Duration;

use bumpalo::Bump;
use lanediff::Subject;
use lanediff::check::{CheckOptions, Checker};
use lanediff::generate::{GenerateOptions, Profile, generate_seeded};
use lanediff::ir::Module;
use lanediff::subject::Runner;
use lanediff_simulator::exec::{
    Cell, Choices, Demand, PAGE_BYTES, RunOptions, Simulator, Supplier, World,
};
use lanediff_simulator::lower::{
    ExternalKind, Primitive, Program, Reading, Reg, Rules, Setting, Symbols, lower,
};
use lanediff_simulator::symbolic::{Conclusion, Prover, Task};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::mutate::mutant;

const QUICK_CASES: u64 = 400;

/// Most questions take a hundredth of this, and one that is given up shows nothing either way.
const TIMEOUT: Duration = Duration::from_millis(50);

/// Runs each case, and counts those for which `test` says yes and no.
fn tally(
    test: impl Fn(u64, &mut Xoshiro256PlusPlus, &mut Prover) -> Option<bool> + Sync,
) -> [u64; 3] {
    let cases =
        std::env::var("LANEDIFF_PROVER_CASES").map_or(QUICK_CASES, |it| it.parse().unwrap());
    let run = |prover: &mut Prover, case| {
        test(case, &mut Xoshiro256PlusPlus::seed_from_u64(case), prover)
    };
    let answers: Vec<_> = (0..cases).into_par_iter().map_init(Prover::default, run).collect();
    let count = |answer| answers.iter().filter(|&&it| it == Some(answer)).count() as u64;
    [cases, count(true), count(false)]
}

fn kernel(case: u64, rng: &mut Xoshiro256PlusPlus) -> Module {
    let profile = Profile::ALL[case as usize % Profile::ALL.len()];
    let options = GenerateOptions { size: rng.random_range(2..16), ..GenerateOptions::default() };
    generate_seeded(profile, &options, 0, case)
}

fn lowered<'a>(
    arena: &'a Bump,
    module: &'a Module,
    genx: bool,
    symbols: &mut Symbols,
) -> Option<Program<'a>> {
    let setting = Setting { module, rules: Rules::default(), reading: Reading::Permissive, genx };
    lower(arena, setting, "kernel", symbols).ok()
}

/// A kernel and what the passes make of it, or itself, with changes on either side.
fn pair(case: u64, rng: &mut Xoshiro256PlusPlus) -> Option<[Module; 2]> {
    let mut before = kernel(case, rng);
    // The generator keeps its kernels defined, and this undoes that.
    if rng.random() {
        before = mutant(&before, rng)?;
    }
    let subject = Subject::built_in("all").unwrap();
    let optimized = Runner::new(&subject).optimize(before.clone(), &CheckOptions::default()).ok();
    let after = optimized.filter(|_| rng.random()).unwrap_or_else(|| before.clone());
    Some(if rng.random_ratio(1, 3) {
        [mutant(&before, rng)?, after]
    } else {
        [before, mutant(&after, rng)?]
    })
}

#[test]
fn what_is_proved_no_input_tells_apart() {
    let [cases, proved, refuted] = tally(|case, rng, prover| {
        let [before, after] = &pair(case, rng)?;
        let (arena, mut symbols) = (Bump::new(), Symbols::default());
        let genx = before.is_genx() || after.is_genx();
        let [old, new] = [before, after].map(|it| lowered(&arena, it, genx, &mut symbols));
        let task =
            Task { programs: [&old?, &new?], timeout: TIMEOUT, first_element_is_readable: false };
        // Unlike in a check, the prover gets the pairs that differ too.
        let is_proved = matches!(prover.prove(task, &mut |_| false), Conclusion::Proved { .. });
        let inputs = if is_proved { 64 } else { 4 };
        let options = CheckOptions {
            inputs,
            steps: 20_000,
            strict_fp: true,
            function: Some("kernel".into()),
            ..CheckOptions::default()
        };
        let outcome = Checker::default().check(before, after, &options);
        match outcome.difference() {
            Some(difference) if is_proved => panic!("case {case}: {difference}\n{before}\n{after}"),
            difference => (is_proved || difference.is_some()).then_some(is_proved),
        }
    });
    println!("of {cases} pairs, {proved} are proved and inputs tell {refuted} apart");
    assert!(proved * 10 > cases && refuted * 10 > cases);
}

/// Mostly small numbers, which serve as offsets and trip counts too.
fn number(rng: &mut Xoshiro256PlusPlus) -> u64 {
    match rng.random_range(0..4) {
        0 => rng.random(),
        1 => rng.random_range(-4..4_i64) as u64,
        _ => rng.random_range(0..4) * 8,
    }
}

struct Random<'r>(&'r mut Xoshiro256PlusPlus);

impl Supplier for Random<'_> {
    fn supply(&mut self, _: &mut World, _: Demand) -> u64 {
        number(self.0)
    }
}

fn world(program: &Program<'_>, rng: &mut Xoshiro256PlusPlus) -> World {
    let mut world = World { sets_globals: true, ..World::default() };
    for (_, leaf) in program.arguments {
        for _ in 0..leaf.reg.lanes {
            let lane = if leaf.ty.is_pointer() {
                world.add_buffer(leaf.reg.bits, 0).unwrap_or(0)
            } else {
                number(rng) & u64::MAX >> 64u32.saturating_sub(leaf.reg.bits)
            };
            world.arguments.extend(&lane.to_le_bytes()[..leaf.reg.lane_bytes()]);
        }
    }
    world
}

/// Whether the terms give one of the values that the simulator allows, and are no less defined.
fn fits(simulated: Cell, predicted: Cell) -> bool {
    let wrong = (simulated.bits ^ predicted.bits) | predicted.unknown;
    simulated.is_poison()
        || (wrong & !simulated.unknown == 0 && !(predicted.is_poison() && simulated.is_known()))
}

#[test]
fn terms_come_to_what_the_simulator_computes() {
    let [cases, compared, _] = tally(|case, rng, prover| {
        let module = kernel(case, rng);
        let module = if rng.random() { mutant(&module, rng)? } else { module };
        let arena = Bump::new();
        let program = lowered(&arena, &module, module.is_genx(), &mut Symbols::default())?;
        // What an unknown function returns is not part of an input.
        let is_unknown = |it: &Primitive<'_>| matches!(it, Primitive::External(call) if call.kind != ExternalKind::Output);
        (!program.code.iter().any(is_unknown)).then_some(())?;
        let (mut world, mut simulator) = (world(&program, rng), Simulator::new(&arena, program));
        let options = RunOptions { choices: Choices::Every, steps: 2000, placement: 0 };
        let returned = simulator.run(&mut world, &mut Random(rng), options, None).end.ok()?;
        let prediction = prover.predict(&program, &world, TIMEOUT)?;
        assert!(prediction.is_defined, "case {case}: {world:x?}\n{module}");

        let lanes = |(planes, reg): (lanediff_simulator::exec::Planes<'_>, Reg)| {
            (0..reg.lanes as usize).map(|it| planes.cell(it, reg.lane_bytes())).collect::<Vec<_>>()
        };
        let results = returned.iter().map(|&reg| lanes((simulator.registers().get(reg), reg)));
        let calls = simulator.events().iter().map(|event| {
            let regs = event.call.arguments.iter().map(|argument| argument.0);
            simulator.arguments_of(event).zip(regs).flat_map(lanes).collect::<Vec<_>>()
        });
        let stored = prediction.stored.iter().map(|&(address, _)| {
            let offset = address % PAGE_BYTES as u64;
            simulator.memory().page(address - offset).unwrap().planes().cell(offset as usize, 1)
        });
        let simulated = results.chain(calls).flatten().chain(stored).collect::<Vec<_>>();
        let predicted = [prediction.returned.concat(), prediction.calls.concat()].concat();
        let predicted = [predicted, prediction.stored.iter().map(|it| it.1).collect()].concat();
        assert_eq!(simulated.len(), predicted.len(), "case {case}");
        for (lane, (&simulated, &predicted)) in simulated.iter().zip(&predicted).enumerate() {
            assert!(
                fits(simulated, predicted),
                "case {case}, lane {lane}: {simulated:x?}, but {predicted:x?}\n{world:x?}\n{module}"
            );
        }
        Some(true)
    });
    println!("of {cases} kernels, {compared} are defined and evaluate alike");
    assert!(compared * 2 > cases);
}
