//! Through the library.

use std::sync::atomic::{AtomicBool, Ordering};

use lanediff::campaign::{Group, Summary, Totals, Triage};
use lanediff::check::{CheckOptions, Kind, Lanes};
use lanediff::fuzzing::Case;
use lanediff::generate::Profile;
use lanediff::ir::Module;
use lanediff::reduce::reduce_failure;
use lanediff::report::FindingReport;
use lanediff::subject::Runner;
use lanediff::{Campaign, Finding, Pass, Subject};

use crate::passes::{
    COMMUTE_ADD, COMMUTE_SUB, CommonAndRare, DROP_WRITE_MASK, ERASE_USED, FOLD_PHI, IDLE, NO_WRAP,
    PANIC, PingPong, Refuse, SKIP_INNER_READ, TWO_FAULTS, UNSIGNED,
};

crate::tests![
    wrong_arithmetic_is_reduced_to_one_operation,
    wrong_regions_are_reduced,
    wrong_control_flow_is_reduced,
    new_poison_is_found,
    invalid_output_is_found,
    a_panic_is_one_finding_with_its_place,
    rules_without_end_are_a_hang,
    two_faults_of_one_kind_are_told_apart,
    the_first_wrong_pass_of_a_list_is_named,
    a_right_pass_has_no_finding,
    an_untouched_kernel_is_compared_but_not_changed,
    a_refusal_is_inconclusive,
    threads_and_shards_change_no_result,
    a_common_fault_hides_no_rare_one_and_costs_little,
    the_input_is_made_plain,
    an_interrupted_reduction_keeps_its_best,
    a_fuzzers_shortest_inputs_find_a_fault,
];

fn campaign<'p>(passes: &[&'p dyn Pass], profile: Profile) -> Campaign<'p> {
    Campaign { profile, cases: Some(400), jobs: 1, ..Campaign::new(Subject::new(passes)) }
}

fn run(passes: &[&dyn Pass], profile: Profile) -> Summary {
    campaign(passes, profile).run().unwrap()
}

/// The finding of this kind, which must be the only one and no larger than `most`.
#[track_caller]
fn finds(pass: &dyn Pass, profile: Profile, kind: Kind, most: usize) -> Finding {
    let Summary { totals, groups, .. } = run(&[pass], profile);
    assert_eq!(groups.iter().map(|group| group.count).sum::<u64>(), totals.failed);
    let mut found: Vec<_> = groups.into_iter().map(|group| group.finding).collect();
    found.retain(|finding| finding.symptom.kind == kind);
    let [finding] = <[Finding; 1]>::try_from(found).expect("one finding of that kind");
    assert_eq!(finding.symptom.pass, pass.name());
    assert!(finding.instructions <= most, "{}", FindingReport(&finding));
    finding
}

fn wrong_arithmetic_is_reduced_to_one_operation() {
    assert!(finds(&COMMUTE_SUB, Profile::Llvm, Kind::WrongValue, 2).before.contains(" sub "));
    let finding = finds(&UNSIGNED, Profile::Mixed, Kind::WrongValue, 2);
    assert!(finding.before.contains("icmp slt") && finding.after.unwrap().contains("icmp ult"));
    assert!(finding.input.is_some());
}

fn wrong_regions_are_reduced() {
    finds(&SKIP_INNER_READ, Profile::Regions, Kind::WrongValue, 3);
    finds(&DROP_WRITE_MASK, Profile::Regions, Kind::WrongValue, 2);
}

fn wrong_control_flow_is_reduced() {
    finds(&FOLD_PHI, Profile::Llvm, Kind::WrongValue, 5);
}

fn new_poison_is_found() {
    finds(&NO_WRAP, Profile::Llvm, Kind::NewUndefined, 2);
}

fn invalid_output_is_found() {
    finds(&ERASE_USED, Profile::Llvm, Kind::InvalidIr, 2);
}

fn a_panic_is_one_finding_with_its_place() {
    let finding = finds(&PANIC, Profile::Llvm, Kind::Crash, 2);
    assert!(finding.symptom.place.unwrap().contains("passes.rs:"));
    assert!(finding.reason.ends_with("no rule for a select") && finding.after.is_none());
}

fn rules_without_end_are_a_hang() {
    assert!(finds(&PingPong, Profile::Llvm, Kind::Hang, 2).reason.contains("`commute`"));
}

fn two_faults_of_one_kind_are_told_apart() {
    let mut groups = run(&[&TWO_FAULTS], Profile::Llvm).groups;
    groups.retain(|group| group.finding.symptom.kind == Kind::WrongValue);
    let holds = |text| groups.iter().filter(|group| group.finding.before.contains(text)).count();
    assert_eq!((groups.len(), holds("sext"), holds("icmp slt")), (2, 1, 1));
}

fn the_first_wrong_pass_of_a_list_is_named() {
    // The second of the two wrong passes undoes the first: only a check between them tells.
    let groups = run(&[&COMMUTE_ADD, &IDLE, &COMMUTE_SUB, &COMMUTE_SUB], Profile::Llvm).groups;
    assert!(!groups.is_empty());
    for group in groups {
        assert_eq!(group.finding.symptom.pass, "commute-sub");
        assert_eq!(group.finding.options[..2], ["--pass", "commute-sub"]);
    }
}

fn a_right_pass_has_no_finding() {
    let Summary { totals, groups, .. } = run(&[&COMMUTE_ADD], Profile::Llvm);
    assert!(groups.is_empty(), "{}", FindingReport(&groups[0].finding));
    assert!(totals.compared >= 380 && totals.changed > 0 && totals.fired[0] >= totals.changed);
}

fn an_untouched_kernel_is_compared_but_not_changed() {
    let totals = run(&[&IDLE, &IDLE], Profile::Llvm).totals;
    assert!(totals.compared >= 380 && totals.changed == 0, "{totals:?}");
}

fn a_refusal_is_inconclusive() {
    let Summary { totals, groups, .. } = run(&[&COMMUTE_ADD, &Refuse], Profile::Llvm);
    assert_eq!((totals.inconclusive, totals.compared, groups.len()), (400, 0, 0));
    assert_eq!(totals.reasons.keys().collect::<Vec<_>>(), ["refuse refused the module: not today"]);
}

fn threads_and_shards_change_no_result() {
    let whole = campaign(&[&TWO_FAULTS], Profile::Llvm);
    let [one, three] = [1, 3].map(|jobs| Campaign { jobs, ..whole.clone() }.run().unwrap());
    let findings = |groups: &[Group]| serde_json::to_string(groups).unwrap();
    assert_eq!((&one.totals, findings(&one.groups)), (&three.totals, findings(&three.groups)));

    let shards = ["2/3", "0/3", "1/3"]
        .map(|shard| Campaign { shard: shard.parse().unwrap(), ..whole.clone() }.run().unwrap());
    let counts: [fn(&Totals) -> u64; 4] =
        [|it| it.cases, |it| it.failed, |it| it.instructions, |it| it.defined_inputs];
    for count in counts {
        assert_eq!(shards.iter().map(|it| count(&it.totals)).sum::<u64>(), count(&one.totals));
    }
    let mut merged = Triage::default();
    for shard in shards {
        let saved = serde_json::to_string(&shard.triage).unwrap();
        merged.merge(serde_json::from_str(&saved).unwrap());
    }
    assert_eq!(findings(&merged.groups()), findings(&one.groups));
}

/// Both faults give wrong values, and nothing tells them apart but the kernels.
fn a_common_fault_hides_no_rare_one_and_costs_little() {
    let pass = CommonAndRare::default();
    let Summary { totals, mut groups, .. } =
        Campaign { cases: Some(3000), ..campaign(&[&pass], Profile::Llvm) }.run().unwrap();
    groups.retain(|group| group.finding.symptom.kind == Kind::WrongValue);
    let count = |text| groups.iter().find(|it| it.finding.before.contains(text)).unwrap().count;
    let [common, rare] = [" xor ", " frem "].map(count);
    assert!(common > totals.cases / 3 && rare < common / 20, "{common} and {rare}");
    assert_eq!(groups.len(), 2);
    let seen = pass.instructions.into_inner();
    assert!(seen < 5 * totals.instructions, "{seen} for {}", totals.instructions);
}

fn failure(text: &str) -> (Subject<'static>, Module) {
    (Subject::new(&[&UNSIGNED]), lanediff::text::parse(text).unwrap())
}

const COMPARISON: &str = "
    define <4 x i1> @f(<4 x i32> %a, <4 x i32> %b) {
      %sum = add <4 x i32> %a, %b
      %less = icmp slt <4 x i32> %sum, %b
      %not = xor <4 x i1> %less, splat (i1 true)
      ret <4 x i1> %not
    }";

fn the_input_is_made_plain() {
    let (subject, kernel) = failure(COMPARISON);
    let finding = Finding::minimized(&subject, &kernel, &CheckOptions::default()).unwrap();
    assert!(finding.before.contains("icmp slt i8 %"), "{}", finding.before);
    let mut lanes: Vec<_> = finding.input.unwrap().arguments.iter().map(Lanes::to_string).collect();
    lanes.sort();
    assert_eq!(lanes, ["-1", "0"]);
}

fn an_interrupted_reduction_keeps_its_best() {
    let ((subject, kernel), options) = (failure(COMPARISON), CheckOptions::default());
    let trial = Runner::new(&subject).test(&kernel, &options);
    let (interrupt, mut bests) = (AtomicBool::new(false), Vec::new());
    let small = reduce_failure(&subject, kernel, &trial, &options, &interrupt, |best| {
        bests.push(best.to_string());
        interrupt.store(true, Ordering::Relaxed);
    });
    assert_eq!((bests, small.instruction_count()), (vec![small.to_string()], 3));
}

fn a_fuzzers_shortest_inputs_find_a_fault() {
    let subject = Subject::new(&[&COMMUTE_SUB]);
    let finding = (0..=u8::MAX).find_map(|byte| Case(&[byte]).finding(&subject)).unwrap();
    assert!(finding.instructions <= 5, "{}", FindingReport(&finding));
}
