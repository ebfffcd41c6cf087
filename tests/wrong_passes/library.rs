//! Through the library.

use lanediff::campaign::{Summary, Totals};
use lanediff::check::Kind;
use lanediff::fuzzing::Case;
use lanediff::generate::Profile;
use lanediff::report::FindingReport;
use lanediff::{Campaign, Finding, Pass, Subject};

use crate::passes::{
    COMMUTE_ADD, COMMUTE_SUB, DROP_WRITE_MASK, ERASE_USED, FOLD_PHI, IDLE, NO_WRAP, PANIC,
    PingPong, Refuse, SKIP_INNER_READ, TWO_FAULTS, UNSIGNED,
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
    let findings = |summary: &Summary| -> Vec<_> {
        summary.groups.iter().map(|it| (it.case, it.count, it.finding.before.clone())).collect()
    };
    assert_eq!((&one.totals, findings(&one)), (&three.totals, findings(&three)));

    let shards = ["0/3", "1/3", "2/3"].map(|shard| {
        Campaign { shard: shard.parse().unwrap(), ..whole.clone() }.run().unwrap().totals
    });
    let counts: [fn(&Totals) -> u64; 4] =
        [|it| it.cases, |it| it.failed, |it| it.instructions, |it| it.defined_inputs];
    for count in counts {
        assert_eq!(shards.iter().map(count).sum::<u64>(), count(&one.totals));
    }
}

fn a_fuzzers_shortest_inputs_find_a_fault() {
    let subject = Subject::new(&[&COMMUTE_SUB]);
    let finding = (0..=u8::MAX).find_map(|byte| Case(&[byte]).finding(&subject)).unwrap();
    assert!(finding.instructions <= 5, "{}", FindingReport(&finding));
}
