//! Properties of both passes on generated kernels. Their meaning is checked by campaigns and by
//! the kernels in `corpus/simdcf/`.

mod scrambled;

use lanediff_simulator::text::parse;

use super::*;
use crate::check::promise::Contract;
use crate::generate::{GenerateOptions, Profile, generate_seeded};
use crate::ir::{IspcOptions, Target, verify};

const CASES: u64 = 1500;

/// Runs a pass, and holds its output to the verifier and to its promise.
fn run(pass: &dyn Pass, before: &Module, fired: &mut [u64]) -> Result<Module, Refusal> {
    let (mut after, target) = (before.clone(), &Target::GEN9);
    let remarks = &mut Vec::new();
    pass.run(
        &mut after,
        &mut PassContext { target, ispc: IspcOptions::default(), remarks, fired },
    )?;
    verify(&after).unwrap_or_else(|error| panic!("{error}\n{before}\n{after}"));
    if let Some(breach) = Contract::default().after(pass.name()).breach(before, &after, target) {
        panic!("{breach}\n{before}\n{after}");
    }
    Ok(after)
}

fn uncounted(pass: &dyn Pass, before: &Module) -> Result<Module, Refusal> {
    run(pass, before, &mut [0; Rule::NAMES.len()])
}

fn kernels(profile: Profile) -> impl Iterator<Item = Module> {
    (0..CASES).map(move |case| {
        let kernel = generate_seeded(profile, &GenerateOptions::default(), 7, case);
        verify(&kernel).unwrap_or_else(|error| panic!("{error}\n{kernel}"));
        kernel
    })
}

fn gotos(module: &Module) -> usize {
    module.functions.values().flat_map(Site::all).filter(|site| site.is_goto).count()
}

#[test]
fn every_rule_fires_and_the_promise_holds() {
    let passes: [(&dyn Pass, _); 2] =
        [(&EarlySimdCf, Profile::SimdCf), (&LateSimdCf, Profile::SimdCfLate)];
    for (pass, profile) in passes {
        let mut fired = vec![0; pass.rules().len()];
        for kernel in kernels(profile) {
            run(pass, &kernel, &mut fired).unwrap_or_else(|refusal| panic!("{refusal}\n{kernel}"));
        }

        for (rule, count) in pass.rules().iter().zip(fired) {
            assert!(count > 0, "`{rule}` of `{}` never fired", pass.name());
        }
    }
}

#[test]
fn the_late_pass_accepts_what_the_early_one_leaves() {
    for kernel in kernels(Profile::SimdCf) {
        let early = uncounted(&EarlySimdCf, &kernel).expect("no refusal");
        uncounted(&LateSimdCf, &early).unwrap_or_else(|refusal| panic!("{refusal}\n{early}"));
    }
}

#[test]
fn the_early_pass_keeps_every_goto_that_conforms() {
    for kernel in kernels(Profile::SimdCfLate) {
        let early = uncounted(&EarlySimdCf, &kernel).expect("no refusal");
        assert_eq!(gotos(&early), gotos(&kernel), "{kernel}\n{early}");
    }
}

macro_rules! corpus {
    ($name:literal) => {
        parse(include_str!(concat!("../../../../corpus/simdcf/", $name, ".ll"))).expect("valid IR")
    };
}

#[test]
fn only_the_gotos_that_cannot_conform_are_lowered() {
    for (kernel, kept) in [
        (corpus!("upper-channels-on-jump"), 1),
        (corpus!("two-mask-operands"), 1),
        (corpus!("slice-of-two-masks"), 1),
        (corpus!("struct-phi-of-joins"), 2),
        (corpus!("linearized"), 1),
        (corpus!("join-in-loop-head"), 2),
        (corpus!("all-on-in-callee"), 1),
        (corpus!("store-in-branching-join"), 0),
        (corpus!("jump-past-waiting"), 0),
        (corpus!("poison-in-off-channel"), 0),
    ] {
        let after = uncounted(&EarlySimdCf, &kernel).expect("no refusal");
        assert_eq!(gotos(&after), kept, "{after}");
    }
}

#[test]
fn linearized_code_goes_back_under_the_mask() {
    let after = uncounted(&EarlySimdCf, &corpus!("linearized")).expect("no refusal");
    let f = &after.functions["kernel"];
    let arm = Site::all(f)[0].fork(f).expect("a restored branch").fallen;
    let names: Vec<&str> = f.insts(arm).map(|inst| f.name_of(inst)).collect();
    assert_eq!(names, ["on", "sum", "masked", ""], "{after}");
}

#[test]
fn the_late_pass_says_what_does_not_conform() {
    for (kernel, reason) in [
        (corpus!("two-mask-operands"), "@kernel, block %then, %both: it uses an execution mask as"),
        (corpus!("all-on-in-callee"), "@callee, block %entry, %g: its execution mask is the const"),
        (corpus!("jump-past-waiting"), "the function can return while channels wait"),
    ] {
        let Refusal(message) = uncounted(&LateSimdCf, &kernel).expect_err("a refusal");
        assert!(message.contains(reason), "{message}");
    }
}
