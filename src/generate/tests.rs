//! Properties that every profile must have.

use cranelift_entity::SecondaryMap;
use lanediff_simulator::machine::MachineRules;
use lanediff_simulator::text::parse;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::*;
use crate::check::{CheckOptions, Checker};
use crate::ir::{Function, Inst, Param, verify};

fn seeded(profile: Profile, cases: u64) -> impl Iterator<Item = Module> {
    (0..cases).map(move |case| generate_seeded(profile, &GenerateOptions::default(), 1, case))
}

fn from_bytes(profile: Profile, bytes: &[u8]) -> Module {
    generate(profile, &GenerateOptions::default(), &mut Unstructured::new(bytes))
}

/// How many instructions lead to an effect or a result.
fn live_count(function: &Function) -> usize {
    let mut pending: Vec<Inst> =
        function.all_insts().filter(|&inst| function.has_side_effects(inst)).collect();
    let (mut live, mut count) = (SecondaryMap::<Inst, bool>::new(), 0);
    while let Some(inst) = pending.pop() {
        if !std::mem::replace(&mut live[inst], true) {
            count += 1;
            pending.extend(function.operands(inst).iter().filter_map(|operand| operand.as_inst()));
        }
    }
    count
}

fn total(modules: &[Module], count: fn(&Function) -> usize) -> usize {
    modules.iter().flat_map(Module::definitions).map(|(_, function)| count(function)).sum()
}

#[test]
fn kernels_have_forty_live_instructions_and_next_to_no_dead_ones() {
    for &profile in Profile::ALL {
        let modules: Vec<Module> = seeded(profile, 300).collect();
        let (live, all) = (total(&modules, live_count), total(&modules, Function::inst_count));
        assert!(live >= 40 * modules.len(), "{profile}: {live} live instructions");
        assert!(live * 100 >= all * 99, "{profile}: {live} of {all} are live");
    }
}

#[test]
fn size_scales_the_kernel() {
    for &profile in Profile::ALL {
        for size in [300, 3000] {
            let options = GenerateOptions { size, ..GenerateOptions::default() };
            let modules = [0, 1, 2].map(|case| generate_seeded(profile, &options, 1, case));
            let mean = total(&modules, Function::inst_count) / modules.len();
            assert!((size..size * 3 / 2).contains(&mean), "{profile}: {mean} for {size}");
        }
    }
}

#[test]
fn a_seed_and_a_case_name_one_kernel() {
    for &profile in Profile::ALL {
        let kernel = |seed, case| generate_seeded(profile, &GenerateOptions::default(), seed, case);
        assert!(kernel(3, 4).same_code(&kernel(3, 4)));
        assert!(
            [(3, 5), (4, 3), (2, 5)]
                .iter()
                .all(|&(seed, case)| !kernel(3, 4).same_code(&kernel(seed, case)))
        );
    }
}

#[test]
fn a_changed_byte_mostly_leaves_the_rest_of_the_kernel() {
    let opcodes = |bytes: &[u8]| {
        let kernel = &from_bytes(Profile::Regions, bytes).functions["kernel"];
        kernel.all_insts().map(|inst| kernel.op(inst)).collect::<Vec<_>>()
    };
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut kept, mut all, mut changed) = (0, 0, 0);
    for _ in 0..2000 {
        let mut bytes = [0; 384];
        rng.fill_bytes(&mut bytes);
        let before = opcodes(&bytes);
        bytes[rng.random_range(0..bytes.len())] = rng.random();
        let mut after = opcodes(&bytes);
        if before != after {
            changed += 1;
            all += before.len();
            let mut take =
                |op| after.iter().position(|&it| it == op).map(|at| after.swap_remove(at));
            kept += before.into_iter().filter_map(&mut take).count();
        }
    }
    assert!(changed > 100 && kept * 4 > all * 3, "{changed} changed, and kept {kept} of {all}");
}

#[test]
fn profiles_go_by_name() {
    assert!(Profile::ALL.iter().all(|profile| profile.name().parse() == Ok(*profile)));
    assert!("nope".parse::<Profile>().unwrap_err().to_string().contains("regions, constants"));
}

/// Seeded kernels, then those of bytes that a fuzzer is apt to try: none, few, and all alike.
fn assorted(profile: Profile, cases: u64) -> impl Iterator<Item = Module> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let fuzzed = (0..cases).map(move |case| {
        let mut bytes = vec![(case / 2 * 51) as u8; case as usize * 37 % 1500];
        if case % 2 == 1 {
            bytes.fill_with(|| [0, 0xff, rng.random()][rng.random_range(0..3)]);
        }
        from_bytes(profile, &bytes)
    });
    seeded(profile, cases).chain(fuzzed)
}

#[test]
fn kernels_are_valid_and_survive_printing() {
    for &profile in Profile::ALL {
        for module in assorted(profile, 100) {
            let text = module.to_string();
            verify(&module).unwrap_or_else(|error| panic!("{profile}: {error}\n{text}"));
            let parsed = parse(&text).unwrap_or_else(|error| panic!("{profile}: {error}\n{text}"));
            assert!(parsed.same_code(&module), "{profile}:\n{text}\nbecame\n{parsed}");
        }
    }
}

#[test]
fn kernels_are_defined_on_every_input_and_mean_the_same_on_registers() {
    let mut checker = Checker::default();
    let mut options = CheckOptions { inputs: 6, ..CheckOptions::default() };
    options.rules.machine = MachineRules::REGISTERS | MachineRules::FUSION;
    for &profile in Profile::ALL {
        for module in assorted(profile, 100) {
            options.seed += 1;
            let outcome = checker.check(&module, &module, &options);
            assert!(outcome.agrees(), "{profile}: {outcome:?}\n{module}");
            // The search also tries null for a pointer, unless it is told not to.
            let params = module.functions["kernel"].params();
            let may_be_null = |param: &Param| param.ty.is_pointer() && param.attributes.is_empty();
            if !params.is_empty() && !params.iter().any(may_be_null) {
                assert_eq!(outcome.functions[0].inputs, options.inputs, "{profile}:\n{module}");
            }
        }
    }
}
