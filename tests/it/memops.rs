//! What `memops` and `simplify` do to a kernel. The corpus runner and the campaigns check that it
//! is right; these check that it is done.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use lanediff::generate::{GenerateOptions, Profile, generate_seeded};
use lanediff::ir::{IspcOptions, Module, Target, verify};
use lanediff::passes::{MemOps, Pass, PassContext, Remark, Simplify};
use lanediff_simulator::text::{Dialect, parse};

/// Runs a pass, and gives the rules that fired and its remarks.
fn run(pass: &dyn Pass, module: &mut Module, ispc: &str) -> (BTreeSet<&'static str>, Vec<Remark>) {
    let (mut fired, mut remarks) = (vec![0; pass.rules().len()], Vec::new());
    let ispc: IspcOptions = ispc.parse().unwrap();
    let before = module.clone();
    let mut context =
        PassContext { target: &Target::GEN9, ispc, remarks: &mut remarks, fired: &mut fired };
    pass.run(module, &mut context).unwrap();
    verify(module).unwrap_or_else(|error| panic!("{error}\n{before}\n{module}"));
    let rules = pass.rules().iter().zip(fired).filter(|&(_, count)| count > 0);
    (rules.map(|(rule, _)| *rule).collect(), remarks)
}

#[test]
fn corpus_kernels_fire_the_rules_in_their_headers() {
    for pass in [&MemOps as &dyn Pass, &Simplify] {
        let mut kernels = 0;
        for entry in fs::read_dir(Path::new("corpus").join(pass.name())).unwrap() {
            let path = entry.unwrap().path();
            let text = fs::read_to_string(&path).unwrap();
            let mut module =
                parse(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            if let Some(rules) = text.lines().find_map(|line| line.strip_prefix("; fires:")) {
                let (fired, _) = run(pass, &mut module, "");
                assert_eq!(fired, rules.split_whitespace().collect(), "{}", path.display());
                kernels += 1;
            }
        }
        assert!(kernels > 0);
    }
}

/// A module's text without its globals, whose strings may hold anything.
fn functions(module: &Module) -> String {
    module.to_string().lines().filter(|line| !line.starts_with('@')).collect()
}

#[test]
fn every_rule_fires_with_typed_and_with_opaque_pointers() {
    for (pass, profile) in [(&MemOps as &dyn Pass, Profile::MemOps), (&Simplify, Profile::Vectors)]
    {
        let mut unfired: BTreeSet<_> = pass.rules().iter().copied().collect();
        for case in 0..3000 {
            let mut typed = generate_seeded(profile, &GenerateOptions::default(), 1, case);
            let text = (case % 8 == 0).then(|| typed.display(Dialect::Opaque).to_string());
            let (fired, _) = run(pass, &mut typed, "");
            unfired.retain(|rule| !fired.contains(rule));
            if let Some(text) = text {
                let mut opaque = parse(&text).unwrap();
                assert_eq!(run(pass, &mut opaque, "").0, fired, "{text}");
                assert!(!functions(&opaque).contains('*'), "{opaque}");
                assert!(!functions(&typed).contains(" ptr "), "{typed}");
            }
        }
        assert!(unfired.is_empty(), "{unfired:?}");
    }
}

const MASKED_STORE: &str = "
    declare void @__masked_store_i16(ptr, <8 x i16>, <8 x i1>)
    define void @f(ptr %p, <8 x i16> %v, <8 x i1> %m) {
      call void @__masked_store_i16(ptr %p, <8 x i16> %v, <8 x i1> MASK)
      ret void
    }";

#[test]
fn forced_alignment_claims_the_targets() {
    for (options, align) in [
        ("--target=avx512skx-x8", "align 2"),
        ("--target=avx512skx-x8 --opt=force-aligned-memory", "align 64"),
    ] {
        let mut module = parse(&MASKED_STORE.replace("MASK", "splat (i1 true)")).unwrap();
        run(&MemOps, &mut module, options);
        assert!(module.to_string().contains(&format!("store <8 x i16> %v, ptr %p, {align}")));
    }
}

#[test]
fn only_xe_warns_of_a_masked_store() {
    let mut module = parse(&MASKED_STORE.replace("MASK", "%m")).unwrap();
    assert_eq!(run(&MemOps, &mut module, "--target=avx512skx-x8").1, []);
    let (_, remarks) = run(&MemOps, &mut module, "--target=xelp-x8");
    assert_eq!(remarks.iter().map(|remark| remark.function.as_str()).collect::<Vec<_>>(), ["f"]);
}

#[test]
fn a_call_that_misuses_a_builtins_name_is_left_alone() {
    let text = MASKED_STORE.replace("MASK", "zeroinitializer").replace("_i16", "_i32");
    let mut module = parse(&text).unwrap();
    assert!(run(&MemOps, &mut module, "").0.is_empty());
    assert!(module.same_code(&parse(&text).unwrap()));
}
