//! Through the command line.

use std::fs;
use std::path::Path;
use std::process::Command;

use lanediff::Subject;
use lanediff::fuzzing::Case;
use serde_json::Value;
use tempfile::tempdir;

crate::tests![
    a_findings_folder_replays,
    a_run_overwrites_no_other,
    an_abort_is_a_finding,
    a_silent_hang_is_a_finding,
    a_hang_that_outlasts_the_run_is_not_passed_over,
    an_artifact_becomes_a_finding,
    reduce_shrinks_a_given_kernel,
    opt_reports_a_crash_and_a_refusal,
];

/// The exit code, the JSON and the standard error of a command, run in a folder.
fn lanediff(folder: &Path, line: &str) -> (i32, Value, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(crate::AS_COMMAND, "1").current_dir(folder);
    let output = command.args(shlex::split(line).unwrap()).arg("--json").output().unwrap();
    let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code().unwrap(), json, String::from_utf8(output.stderr).unwrap())
}

/// The report of a campaign that must fail.
fn fuzz(folder: &Path, options: &str) -> Value {
    let (code, report, errors) =
        lanediff(folder, &format!("fuzz --profile llvm --seed 1 --jobs 1 {options}"));
    assert_eq!(code, 1, "{errors}");
    assert!(!errors.contains("panicked"), "{errors}");
    report
}

fn a_findings_folder_replays() {
    let temp = tempdir().unwrap();
    let report = fuzz(temp.path(), "--pass commute-add,commute-sub,panic --cases 200");
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.iter().any(|it| it["pass"] == "panic"));
    assert!(findings.iter().any(|it| it["kind"] == "wrong-value"));
    let run = temp.path().join(report["dir"].as_str().unwrap());
    let folders = run.read_dir().unwrap().filter(|it| it.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), findings.len());

    for finding in findings {
        let folder = temp.path().join(finding["dir"].as_str().unwrap());
        assert!(folder.join("original.ll").exists() && folder.join("report.md").exists());
        let facts: Value =
            serde_json::from_slice(&fs::read(folder.join("finding.json")).unwrap()).unwrap();
        assert_eq!(facts["format"], 1);
        let mut replays =
            vec![facts["command"].as_str().unwrap().strip_prefix("lanediff ").unwrap()];
        if finding["kind"] != "crash" {
            replays.push("check before.ll after.ll --input input.json");
        }
        for replay in replays {
            let (code, verdict, _) = lanediff(&folder, replay);
            assert_eq!((code, &verdict["functions"][0]["kind"]), (1, &finding["kind"]), "{replay}");
        }
    }
}

fn a_run_overwrites_no_other() {
    let temp = tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| fuzz(temp.path(), "--pass panic --cases 20 --out o"));
    assert_ne!(first["dir"], second["dir"]);
    for report in [first, second] {
        let folder = temp.path().join(report["findings"][0]["dir"].as_str().unwrap());
        assert!(folder.starts_with(temp.path().join("o")) && folder.join("before.ll").exists());
    }
}

/// How many cases it takes for one to hold a `urem`, which is fatal to `abort` and `stall`.
fn cases_up_to_the_first_fatal(folder: &Path) -> usize {
    let is_fatal = |case: &usize| {
        let kernel = lanediff(folder, &format!("gen --profile llvm --seed 1 --case {case}")).1;
        kernel["module"].as_str().unwrap().contains(" urem ")
    };
    (0..1000).find(is_fatal).unwrap() + 1
}

fn an_abort_is_a_finding() {
    let temp = tempdir().unwrap();
    let cases = cases_up_to_the_first_fatal(temp.path()) + 10;
    let report = fuzz(temp.path(), &format!("--pass commute-add,abort --cases {cases}"));
    assert_eq!(report["cases"], cases, "the campaign goes on");
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&finding["pass"], &finding["kind"]), (&"abort".into(), &"crash".into()));
    assert_eq!(finding["instructions"], 2);
    assert!(finding["reason"].as_str().unwrap().contains("42"));
    assert_eq!(lanediff(temp.path(), "replay lanediff-out").0, 1);
    assert_eq!(lanediff(temp.path(), "replay lanediff-out --pass commute-add").0, 0);
}

fn a_silent_hang_is_a_finding() {
    let temp = tempdir().unwrap();
    let cases = cases_up_to_the_first_fatal(temp.path());
    let report = fuzz(temp.path(), &format!("--pass stall --cases {cases} --timeout 1s"));
    let finding = &report["findings"][0];
    assert_eq!((&finding["pass"], &finding["kind"]), (&"stall".into(), &"hang".into()));
    assert_eq!((&finding["case"], &report["cases"]), (&(cases - 1).into(), &cases.into()));
}

fn a_hang_that_outlasts_the_run_is_not_passed_over() {
    let temp = tempdir().unwrap();
    let line = "fuzz --pass stall --profile llvm --seed 1 --jobs 1 --time 4s --timeout 1h";
    let (code, report, _) = lanediff(temp.path(), line);
    assert_eq!(code, 3);
    // On a machine that is slow enough, the time is up long before it can seem stuck.
    assert!(report["gaps"].as_array().unwrap().iter().all(|it| it.to_string().contains("stuck")));
}

fn an_artifact_becomes_a_finding() {
    let temp = tempdir().unwrap();
    let subject = Subject::new(&[&crate::passes::COMMUTE_SUB]);
    let fails = |byte: &u8| Case(&[*byte]).finding(&subject).is_some();
    fs::write(temp.path().join("crash-1"), [(0..=255).find(fails).unwrap()]).unwrap();
    let (code, report, errors) =
        lanediff(temp.path(), "fuzz --pass commute-sub --artifact crash-1");
    assert_eq!((code, &report["cases"]), (1, &1.into()), "{errors}");
    let folder = temp.path().join(report["findings"][0]["dir"].as_str().unwrap());
    assert!(fs::read_to_string(folder.join("report.md")).unwrap().contains("crash-1"));
    assert_eq!(lanediff(&folder, "replay .").0, 1);
}

const KERNEL: &str = "
define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b, i1 %c) {
  %sum = add <4 x i32> %a, %b
  %difference = sub <4 x i32> %sum, <i32 5, i32 60, i32 7, i32 8>
  %chosen = select i1 %c, <4 x i32> %difference, <4 x i32> %a
  ret <4 x i32> %chosen
}";

fn reduce_shrinks_a_given_kernel() {
    let temp = tempdir().unwrap();
    fs::write(temp.path().join("k.ll"), KERNEL).unwrap();
    let (code, report, _) = lanediff(temp.path(), "reduce k.ll --pass commute-sub -o small.ll");
    assert_eq!((code, &report["instructions"]), (0, &2.into()));
    assert!(fs::read_to_string(temp.path().join("small.ll")).unwrap().contains("sub i8"));
    let (code, report, _) = lanediff(temp.path(), "check small.ll --pass commute-add,commute-sub");
    assert_eq!((code, &report["first_bad_pass"]), (1, &"commute-sub".into()));

    let (code, _, errors) = lanediff(temp.path(), "reduce k.ll --pass commute-add");
    assert!(code == 2 && errors.contains("nothing to reduce"), "{errors}");
}

fn opt_reports_a_crash_and_a_refusal() {
    let temp = tempdir().unwrap();
    fs::write(temp.path().join("k.ll"), KERNEL).unwrap();
    let (code, _, errors) = lanediff(temp.path(), "opt k.ll --pass panic");
    assert!(code == 1 && errors.contains("no rule for a select"), "{errors}");
    let (code, _, errors) = lanediff(temp.path(), "opt k.ll --pass refuse");
    assert!(code == 3 && errors.contains("not today"), "{errors}");
}
