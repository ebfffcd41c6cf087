//! What the pass does, and what it leaves. That it keeps the meaning is for the corpus runner and
//! the campaigns to show.

use std::collections::BTreeSet;
use std::path::Path;

use lanediff_simulator::text::parse;

use super::{Collapse, Rule};
use crate::generate::{GenerateOptions, Profile, generate_seeded};
use crate::ir::{
    Function, Intrinsic, IspcOptions, Module, Op, Position, Target, Type, Value, verify,
};
use crate::passes::region::{Region, Shape};
use crate::passes::{Pass, PassContext};

/// Runs the pass, and returns each rule's count.
fn collapse(module: &mut Module) -> Vec<u64> {
    let mut fired = vec![0; Rule::NAMES.len()];
    let (target, ispc, remarks) = (&Target::GEN9, IspcOptions::default(), &mut Vec::new());
    Collapse.run(module, &mut PassContext { target, ispc, remarks, fired: &mut fired }).unwrap();
    verify(module).unwrap_or_else(|error| panic!("{error}\n{module}"));
    fired
}

fn names(fired: &[u64]) -> BTreeSet<&'static str> {
    Rule::NAMES.iter().zip(fired).filter(|(_, count)| **count > 0).map(|(name, _)| *name).collect()
}

fn region_count(function: &Function) -> usize {
    let is_region = |op| matches!(op, Op::Intrinsic(Intrinsic::RdRegion | Intrinsic::WrRegion));
    function.all_insts().filter(|&inst| is_region(function.op(inst))).count()
}

/// Each function of the corpus follows a line `; expect: N left, RULE, …`, which gives the region
/// accesses that remain and all the rules that fire.
#[test]
fn each_corpus_function_fires_its_rules_and_no_others() {
    let mut faults = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/collapse").read_dir().unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let module = parse(&text).unwrap();
        let expectations = text.lines().filter_map(|line| line.strip_prefix("; expect: "));
        assert_eq!(expectations.clone().count(), module.definitions().count());
        for ((name, _), expected) in module.definitions().zip(expectations) {
            let mut alone = module.clone();
            for (_, other) in alone.functions.iter_mut().filter(|(other, _)| *other != name) {
                let params: Vec<Type> = other.params().iter().map(|param| param.ty).collect();
                *other = Function::new(other.result, &params);
            }
            let mut found: BTreeSet<&str> = names(&collapse(&mut alone));
            let left = format!("{} left", region_count(&alone.functions[name]));
            found.insert(&left);
            if found != expected.split(", ").collect() {
                faults.push(format!("@{name}: expected {expected}, found {found:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn generated_kernels_fire_every_rule_and_seldom_gain_from_a_second_run() {
    let mut unfired: BTreeSet<_> = Rule::NAMES.iter().copied().collect();
    // The worklist does not follow a change to every fact that is derived from it, such as known
    // bits far downstream, so a rare kernel has something left.
    let mut unfinished = Vec::new();
    for case in 0..4000 {
        let mut module = generate_seeded(Profile::Regions, &GenerateOptions::default(), 1, case);
        unfired = &unfired - &names(&collapse(&mut module));
        unfinished.extend(names(&collapse(&mut module)).first().map(|&rule| (case, rule)));
    }
    assert!(unfired.is_empty(), "never fired: {unfired:?}");
    assert!(unfinished.len() < 5, "{unfinished:?}");
}

#[test]
fn a_long_chain_takes_one_rewrite_for_each_link() {
    const LINKS: u32 = 20_000;
    let ty = Type::I8.vector(LINKS + 1);
    let mut function = Function::new(Type::I8.vector(1), &[ty]);
    let end = Position::End(function.append_block());
    let builder = &mut function.at(end);
    let last = (1..=LINKS).rev().fold(Value::Arg(0), |parent, lanes| {
        Region::direct(1, 1, Shape::line(lanes, 1)).unwrap().read(builder, parent)
    });
    builder.ret(Some(last));
    let mut module = Module::default();
    module.functions.insert("chain".into(), function);
    assert_eq!(collapse(&mut module).iter().sum::<u64>(), u64::from(LINKS - 1));
    assert_eq!(region_count(&module.functions[0]), 1);
}
