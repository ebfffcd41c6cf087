//! `proved` is only ever for all inputs.

mod mutate;
mod soundness;
mod undef;

use std::time::Duration;

use lanediff::check::{CheckOptions, FunctionOutcome, Verdict};
use lanediff::{Campaign, Subject};

use crate::refinement::{module, outcome};

fn attempt(signature: &str, before: &str, after: &str) -> FunctionOutcome {
    let options = CheckOptions { inputs: 8, prove: Some(Duration::MAX), ..CheckOptions::default() };
    outcome(&[before, after].map(|body| module("", signature, body)), &options)
}

fn is_proved(signature: &str, before: &str, after: &str) -> bool {
    attempt(signature, before, after).verdict == Verdict::Proved
}

#[test]
fn the_one_value_in_four_billion_is_found() {
    let rare = "%m = mul i32 %x, 1103515245; %c = icmp eq i32 %m, 19088743; ret i1 %c";
    let found = attempt("i1 (i32 %x)", rare, "ret i1 false");
    let Verdict::Differs(difference) = found.verdict else { panic!("{found:?}") };
    let input = serde_json::to_value(difference.input).unwrap();
    let x = input["arguments"][0].as_i64().unwrap() as i32;
    assert_eq!(x.wrapping_mul(1_103_515_245), 19_088_743);
}

#[test]
fn arithmetic_is_proved_by_the_solver() {
    let carries = "%a = and i16 %x, %y; %b = or i16 %x, %y; %s = add i16 %a, %b; ret i16 %s";
    assert!(is_proved("i16 (i16 %x, i16 %y)", carries, "%s = add i16 %x, %y; ret i16 %s"));
    assert!(!is_proved("i16 (i16 %x, i16 %y)", carries, "%s = add nsw i16 %x, %y; ret i16 %s"));
}

#[test]
fn pointers_may_alias() {
    let signature = "i32 (ptr %p, ptr %q)";
    let stores = "store i32 1, ptr %p; store i32 2, ptr %q; %v = load i32, ptr %p; ret i32 %v";
    assert!(!is_proved(signature, stores, "store i32 1, ptr %p; store i32 2, ptr %q; ret i32 1"));
    let signature = "i32 (ptr %p)";
    let next = "%q = getelementptr i32, ptr %p, i64 1; store i32 1, ptr %p; store i32 2, ptr %q;";
    let reloaded = format!("{next} %v = load i32, ptr %p; ret i32 %v");
    assert!(is_proved(signature, &reloaded, &format!("{next} ret i32 1")));
}

/// A loop of `trips` rounds, each of which computes `%next` from `%sum` and `%i`.
fn counted(trips: &str, step: &str) -> String {
    format!(
        "entry: br label %loop; loop:
         %i = phi i32 [0, %entry], [%j, %loop]; %sum = phi i32 [%x, %entry], [%next, %loop];
         {step}; %j = add i32 %i, 1; %more = icmp ult i32 %j, {trips};
         br i1 %more, label %loop, label %done; done: ret i32 %next"
    )
}

#[test]
fn a_loop_is_proved_by_unrolling_or_in_lock_step_and_never_by_its_first_rounds() {
    let signature = "i32 (i32 %x, i32 %n)";
    let [add, shift] = ["%next = add i32 %sum, %sum", "%next = shl i32 %sum, 1"];
    assert!(is_proved(signature, &counted("4", add), "%y = shl i32 %x, 4; ret i32 %y"));
    assert!(is_proved(signature, &counted("%n", add), &counted("%n", shift)));

    let late = "%late = icmp eq i32 %i, 2000000011; %twice = shl i32 %sum, 1;
                %next = select i1 %late, i32 7, i32 %twice";
    let found = attempt(signature, &counted("%n", add), &counted("%n", late));
    assert_eq!(found.verdict, Verdict::Agrees);
    assert!(found.unproved_because().is_some());
}

#[test]
fn a_proof_that_runs_out_of_time_says_so() {
    let sides = [["%x", "%y", "%z"], ["%y", "%z", "%x"]].map(|[a, b, c]| {
        let body = format!(
            "%m = udiv i64 %w, {a}; %n = udiv i64 %m, {b}; %o = udiv i64 %n, {c}; ret i64 %o"
        );
        module("", "i64 (i64 %w, i64 %x, i64 %y, i64 %z)", &body)
    });
    let prove = Some(Duration::from_millis(20));
    let found = outcome(&sides, &CheckOptions { prove, ..CheckOptions::default() });
    assert_eq!(found.verdict, Verdict::Agrees);
    assert_eq!(found.unproved_because().unwrap(), "it ran out of time");
}

#[test]
fn the_built_in_passes_are_proved_on_nearly_every_kernel() {
    for pass in ["collapse", "constants", "simdcf", "memops", "simplify"] {
        let campaign = Campaign {
            cases: Some(40),
            prove: Some(Duration::from_secs(1)),
            ..Campaign::new(Subject::built_in(pass).unwrap())
        };
        let summary = campaign.run().unwrap();
        let proofs = &summary.totals.proofs;
        assert!(summary.groups.is_empty(), "{pass}");
        assert!(proofs.loop_free.proved * 2 > proofs.loop_free.tried, "{pass}: {proofs:?}");
    }
}
