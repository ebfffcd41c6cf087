//! What `constants` does to a kernel. The corpus runner and the campaigns check that it is right;
//! these check that it is thrifty, and that it finishes its job in one run.

use std::fs;

use lanediff::generate::{GenerateOptions, Profile, generate_seeded};
use lanediff::ir::{IspcOptions, Module, Op, Target, verify};
use lanediff::passes::{LoadConstants, Pass, PassContext};
use lanediff_simulator::text::parse;

/// Runs the pass, and gives how often each rule fired.
fn load(module: &mut Module, target: &'static Target) -> Vec<u64> {
    let mut fired = vec![0; LoadConstants.rules().len()];
    let (ispc, remarks) = (IspcOptions::default(), &mut Vec::new());
    LoadConstants
        .run(module, &mut PassContext { target, ispc, remarks, fired: &mut fired })
        .unwrap();
    verify(module).unwrap_or_else(|error| panic!("{error}\n{module}"));
    fired
}

fn size(module: &Module) -> usize {
    module.functions.values().map(lanediff::ir::Function::inst_count).sum()
}

#[test]
fn loads_are_no_longer_than_intels() {
    let mut samples = 0;
    for entry in fs::read_dir("corpus/samples/agree").unwrap() {
        let path = entry.unwrap().path().display().to_string();
        let is_ours = path.contains("igc_const_") || path.contains("phi_const_");
        let Some(stem) = path.strip_suffix(".before.ll").filter(|_| is_ours) else { continue };
        let [mut ours, theirs] = ["before", "after"]
            .map(|side| parse(&fs::read_to_string(format!("{stem}.{side}.ll")).unwrap()).unwrap());
        load(&mut ours, &Target::GEN9);
        assert!(size(&ours) <= size(&theirs), "{ours}\n{theirs}");
        samples += 1;
    }
    assert_eq!(samples, 7);
}

#[test]
fn every_rule_fires_on_every_kind_of_target_and_a_second_run_finds_nothing() {
    for name in ["Gen9", "XeLP", "XeHPC"] {
        let target = Target::named(name).unwrap();
        let options = GenerateOptions { target, ..GenerateOptions::default() };
        let mut unfired = LoadConstants.rules().to_vec();
        for case in 0..400 {
            let mut module = generate_seeded(Profile::Constants, &options, 1, case);
            for (rule, count) in LoadConstants.rules().iter().zip(load(&mut module, target)) {
                unfired.retain(|it| count == 0 || it != rule);
            }
            assert!(load(&mut module, target).iter().all(|&count| count == 0), "{module}");
        }
        assert!(unfired.is_empty(), "{name}: {unfired:?}");
    }
}

#[test]
fn only_phis_of_one_web_share_a_load() {
    for (second_input, loads) in [("%x", 1), ("%y", 2)] {
        let text = format!(
            "define i32 @f(i1 %c, i32 %x, i32 %y) {{
            entry:
              br i1 %c, label %other, label %merge
            other:
              br label %merge
            merge:
              %a = phi i32 [ 7, %entry ], [ %x, %other ]
              %b = phi i32 [ 7, %entry ], [ {second_input}, %other ]
              %r = add i32 %a, %b
              ret i32 %r
            }}"
        );
        let mut module = parse(&text).unwrap();
        load(&mut module, &Target::GEN9);
        let function = &module.functions[0];
        let is_load = |&inst: &_| matches!(function.op(inst), Op::Intrinsic(_));
        assert_eq!(function.all_insts().filter(is_load).count(), loads, "{module}");
    }
}

#[test]
fn what_no_register_holds_is_left_alone() {
    let before = parse(
        "declare void @take([1000000000 x {}], <3 x i3>, i128, <40000 x i8>, ptr)
        define void @f() {
          call void @take([1000000000 x {}] zeroinitializer, <3 x i3> <i3 1, i3 2, i3 3>, i128 5,
                          <40000 x i8> zeroinitializer, ptr @f)
          ret void
        }",
    )
    .unwrap();
    let mut after = before.clone();
    load(&mut after, &Target::GEN9);
    assert!(after.same_code(&before), "{after}");
}
