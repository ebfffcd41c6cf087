//! Commands as subjects: real LLVM, and shell scripts with known faults.

use std::process::Command;
use std::time::Duration;

use lanediff::check::Kind;
use lanediff::generate::Profile;
use lanediff::ir::Module;
use lanediff::subject::{ExternalOptions, Runner, Standing, Trial};
use lanediff::{Campaign, Subject, text};

use crate::cli::Folder;
use crate::llvm_tools;

const FORGETS_SIGNS: &str = "sed 's/icmp slt/icmp ult/'";

fn external(command: &str) -> Subject<'static> {
    Subject::external(&ExternalOptions::new(command)).unwrap()
}

/// The trials of a campaign's first kernels, all at once or one by one.
pub fn trials(campaign: &Campaign<'_>, cases: u64, together: bool) -> Vec<(Module, Trial)> {
    let cases: Vec<_> =
        (0..cases).map(|it| (campaign.kernel(it), campaign.check_options(it))).collect();
    let jobs: Vec<_> = cases.iter().map(|(kernel, options)| (kernel, options)).collect();
    let mut runner = Runner::new(&campaign.subject);
    let trials = if together {
        runner.test_many(&jobs)
    } else {
        jobs.iter().map(|(kernel, options)| runner.test(kernel, options)).collect()
    };
    cases.into_iter().map(|(kernel, _)| kernel).zip(trials).collect()
}

pub fn kind(trial: &Trial) -> Option<Kind> {
    trial.difference().map(|(_, difference)| difference.kind)
}

pub fn assert_batching_changes_nothing(campaign: &Campaign<'_>, cases: u64) {
    let marks = |(_, trial): (Module, Trial)| {
        let fault = trial.fault.as_ref().map(|it| (it.place.clone(), it.after_text()));
        (trial.changed, trial.defined_inputs(), kind(&trial), fault)
    };
    let [together, alone] =
        [true, false].map(|it| trials(campaign, cases, it).into_iter().map(marks));
    for (case, (together, alone)) in together.zip(alone).enumerate() {
        assert_eq!(together, alone, "case {case} of {}", campaign.subject);
    }
}

#[test]
fn llvm_optimizes_without_a_finding() {
    let campaign =
        Campaign { cases: Some(200), jobs: 1, ..Campaign::new(external("opt-22 -S -O2")) };
    assert_eq!(campaign.profile, Profile::Llvm);
    let summary = campaign.run().unwrap();
    assert!(summary.groups.is_empty(), "{:#?}", summary.groups);
    assert!(
        summary.totals.compared >= 190 && summary.totals.changed >= 190,
        "{:?}",
        summary.totals
    );
}

#[test]
fn the_dialect_is_found_and_is_no_change() {
    let has_14 = llvm_tools::run("opt-14", &["-S"], "").is_some();
    for command in ["cat", "opt-22 -S", "opt-14 -S"].into_iter().take(2 + usize::from(has_14)) {
        let trials = trials(&Campaign::new(external(command)), 40, true);
        assert!(trials.iter().all(|(_, trial)| trial.outcome.agrees()), "{command}: {trials:?}");
        assert!(trials.iter().all(|(_, trial)| !trial.changed), "{command}");
    }
}

#[test]
fn results_do_not_depend_on_batching() {
    for command in ["opt-22 -S -O2", FORGETS_SIGNS, "sed 's/ = xor / = bogus /'"] {
        assert_batching_changes_nothing(&Campaign::new(external(command)), 24);
    }
}

#[test]
fn a_failure_is_narrowed_to_the_kernels_that_cause_it() {
    let on_ashr =
        |action| format!("m=$(cat); case $m in *' ashr '*) {action};; esac; printf '%s\\n' \"$m\"");
    let assertion = "echo 'opt: /build/lib/Fold.cpp:12: void f(): Assertion `ok'\\'' failed.' >&2";
    for (command, expected, place) in [
        (on_ashr("kill -SEGV $$"), Kind::Crash, Some("SIGSEGV")),
        (
            on_ashr(&format!("{assertion}; exit 134")),
            Kind::Crash,
            Some("Fold.cpp:12 Assertion `ok' failed."),
        ),
        (on_ashr("exit 0"), Kind::InvalidIr, Some("it printed nothing")),
        ("sed 's/ ashr / bogus /'".into(), Kind::InvalidIr, None),
        (
            "sed 's/ ashr / bogus /' | opt-22 -S".into(),
            Kind::InvalidIr,
            Some("expected instruction opcode"),
        ),
    ] {
        let mut failures = 0;
        for (kernel, trial) in trials(&Campaign::new(external(&command)), 30, true) {
            let is_guilty = kernel.to_string().contains(" ashr ");
            assert_eq!(kind(&trial), is_guilty.then_some(expected), "{command}\n{kernel}");
            let Some(fault) = trial.fault else { continue };
            failures += 1;
            match place {
                Some(_) => assert_eq!(fault.place.as_deref(), place),
                None => assert!(fault.after_text().unwrap().contains(" bogus ")),
            }
        }
        assert!((1..30).contains(&failures));
    }
}

#[test]
fn a_fault_that_needs_two_kernels_is_not_blamed_on_one() {
    let command = "m=$(cat); [ $(echo \"$m\" | grep -c 'define.*@kernel') -gt 1 ] && kill -SEGV $$; \
                   printf '%s\\n' \"$m\"";
    let trials = trials(&Campaign::new(external(command)), 8, true);
    assert!(trials.iter().all(|(_, trial)| trial.outcome.agrees()));
}

#[test]
fn a_kernel_that_affects_its_module_gets_its_own() {
    // As Intel's pass does, it treats every function differently once it sees a stack call.
    let command =
        "m=$(cat); case $m in *CMStackCall*) echo \"$m\" | sed s/add/sub/;; *) echo \"$m\";; esac";
    let plain = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}";
    let stack_call = "define void @f() \"CMStackCall\" {\n  ret void\n}";
    let kernels = [plain, stack_call, plain].map(|it| text::parse(it).unwrap());
    let (subject, options) = (external(command), lanediff::check::CheckOptions::default());
    let trials = Runner::new(&subject).screen_many(&kernels.each_ref().map(|it| (it, &options)));
    assert!(trials.iter().all(|trial| trial.outcome.agrees()));
}

#[test]
fn a_hang_is_a_finding_and_leaves_no_process() {
    let folder = tempfile::tempdir().unwrap();
    let held = folder.path().join("held");
    // Whatever holds the lock is still running.
    let command = format!("exec 9> {}; flock 9; sleep 600 & sleep 600", held.display());
    let timeout = Some(Duration::from_millis(300));
    let subject = Subject::external(&ExternalOptions { timeout, ..ExternalOptions::new(command) });
    let (_, trial) = trials(&Campaign::new(subject.unwrap()), 1, true).remove(0);
    assert_eq!(kind(&trial), Some(Kind::Hang));
    assert!(
        Command::new("flock").args(["-w", "120"]).arg(held).arg("true").status().unwrap().success()
    );
}

#[test]
fn endless_output_is_cut_off() {
    let timeout = Some(Duration::from_mins(10));
    let subject = Subject::external(&ExternalOptions { timeout, ..ExternalOptions::new("yes") });
    let (_, trial) = trials(&Campaign::new(subject.unwrap()), 1, true).remove(0);
    assert!(trial.difference().unwrap().1.reason.contains("after printing"));
}

#[test]
fn a_command_that_cannot_work_is_a_usage_error() {
    let folder = Folder::new();
    for (subject, expected) in [
        ("--external no-such-compiler", "cannot start `no-such-compiler`"),
        ("--external 'no-such-compiler | cat'", "not found"),
        ("--external 'opt-22 -S --no-such-option'", "no-such-option"),
        ("--external 'opt-22 -f'", "needs -S"),
        ("--external ''", "empty"),
        ("--external cat --as colapse", "did you mean `collapse`"),
        ("--external cat --baseline no-such-compiler", "the baseline"),
        ("--external cat --pass collapse", "cannot be used with"),
    ] {
        for command in ["check add.ll", "fuzz --cases 1"] {
            let ran = folder.run(&format!("{command} {subject}"));
            assert!(ran.code == 2 && ran.errors.contains(expected), "{subject}: {ran:?}");
        }
    }
}

#[test]
fn only_what_the_baseline_gets_right_fails() {
    let both = format!("{FORGETS_SIGNS} | sed 's/ ashr / lshr /'");
    let worse = external(&both).with_baseline(external(FORGETS_SIGNS));
    let summary = Campaign { cases: Some(150), jobs: 1, ..Campaign::new(worse) }.run().unwrap();
    assert!(summary.totals.inherited > 0 && !summary.groups.is_empty());
    for group in &summary.groups {
        let before = &group.finding.before;
        assert!(before.contains(" ashr ") && !before.contains("icmp slt"), "{before}");
    }

    let better = external(FORGETS_SIGNS).with_baseline(external(&both));
    let trials = trials(&Campaign::new(better), 150, true);
    let fixed = trials.iter().filter(|(_, trial)| trial.baseline == Some(Standing::Fixed));
    assert!(fixed.clone().count() > 0);
    assert!(fixed.into_iter().all(|(kernel, _)| kernel.to_string().contains(" ashr ")));
}

#[test]
fn every_command_takes_a_command() {
    let folder = Folder::new();
    let subject = "--external 'sed s/add/sub/'";
    assert!(folder.run(&format!("opt add.ll {subject}")).out.contains("sub"));
    assert_eq!(folder.run(&format!("check add.ll {subject}")).code, 1);
    assert_eq!(folder.run(&format!("check add.ll {subject} --baseline 'sed s/add/mul/'")).code, 3);
    assert_eq!(folder.run(&format!("reduce add.ll {subject} --json")).json()["instructions"], 2);
    assert_eq!(folder.run("fuzz --external cat --cases 20").code, 3);
}

#[test]
fn the_fingerprint_follows_the_programs_that_a_command_names() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("pass.sh");
    std::fs::write(&script, "cat").unwrap();
    let subject = external(&format!("sh {}", script.display()));
    let first = subject.fingerprint();
    assert_eq!(first, subject.fingerprint());
    std::fs::write(&script, "cat -").unwrap();
    assert_ne!(first, subject.fingerprint());
}

#[test]
fn an_empty_module_may_come_back_empty() {
    let (subject, empty) = (external("cat"), text::parse("").unwrap());
    let trial = Runner::new(&subject).test(&empty, &lanediff::check::CheckOptions::default());
    assert_eq!(kind(&trial), None);
}
