//! Shards, resuming, and `--known`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use lanediff::report::SavedFinding;
use serde_json::{Value, json};

use super::{BOTH, Desk, KERNELS, Ran, SUB_AS_ADD, XOR_AS_OR};

fn write_script(desk: &Desk, name: &str, text: &str) {
    fs::write(desk.path(name), format!("#!/bin/sh\n{text}\n")).unwrap();
    fs::set_permissions(desk.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// The folders in a folder that are not hidden.
fn folders(desk: &Desk, parent: &str) -> Vec<String> {
    let entries = desk.path(parent).read_dir().unwrap().map(Result::unwrap);
    let names = entries.filter(|it| it.path().is_dir()).map(|it| it.file_name());
    names.map(|name| name.into_string().unwrap()).filter(|name| !name.starts_with('.')).collect()
}

#[test]
fn threads_and_shards_find_the_same() {
    let (desk, fuzz) = (Desk::new(), format!("fuzz {BOTH} {KERNELS} --cases 60"));
    let one = desk.run(&format!("{fuzz} -j 1"), 1).outcome();
    assert_eq!(desk.run(&format!("{fuzz} -j 2"), 1).outcome(), one);

    let shard =
        |index| Ran::of(&mut desk.command(&format!("{fuzz} --shard {index}/3 --out shards")));
    for index in [0, 2, 2] {
        shard(index);
    }
    let partial = desk.run("report shards --out report", 1);
    assert_eq!(
        (&partial.json["missing_shards"], &partial.json["cases"]),
        (&json!(["1/3"]), &json!(40))
    );
    shard(1);
    let merged = desk.run("report shards --out report", 1);
    assert_eq!(merged.outcome(), one);
    assert!(desk.path(merged.finding()).join("before.ll").exists());
}

#[test]
fn a_report_is_not_clean_without_a_shard_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.run("fuzz --pass collapse --seed 1 --cases 20 --shard 0/2 --out runs", 0);
    assert_eq!(desk.run("report runs --out report", 3).json["missing_shards"], json!(["1/2"]));
    assert!(fs::read_to_string(desk.path("report/junit.xml")).unwrap().contains("errors=\"1\""));

    let run = "runs/collapse-seed1-shard0of2";
    fs::write(desk.path("index.html"), "mine").unwrap();
    desk.run("report runs --out .", 2);
    assert_eq!(fs::read_to_string(desk.path("index.html")).unwrap(), "mine");
    desk.run(&format!("report runs --out {run}"), 2);
    assert!(desk.run("report report --out other", 2).errors.contains("no run in report"));
    desk.edit(format!("{run}/run.json"), |it| it.replacen("\"format\":1", "\"format\":2", 1));
    assert!(desk.run("report runs --out other", 2).errors.contains("format 2"));
}

/// Starts a campaign whose compiler never returns from a late case, and kills it once it has
/// saved some cases. So it cannot end first, however the machine is loaded.
fn kill_midway(desk: &Desk, line: &str) {
    fs::write(desk.path("block"), "").unwrap();
    let mut child = desk.command(line).spawn().unwrap();
    while !desk.path("blocked").exists() {
        assert!(child.try_wait().unwrap().is_none(), "{:?}", child.wait_with_output());
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    for file in ["block", "blocked"] {
        fs::remove_file(desk.path(file)).unwrap();
    }
}

const BLOCKING: &str = "
if [ -e block ] && grep -qs '\"cases\":[1-9][0-9]*,\"compared' out/*/run.json; then touch blocked; sleep 1000; fi
exec sed 's/= xor/= or/; s/= sub/= add/'";

#[test]
fn a_killed_run_resumes_unless_its_subject_has_changed() {
    let desk = Desk::new();
    write_script(&desk, "cc", BLOCKING);
    let fuzz = "fuzz --external ./cc --profile llvm --size 10 --cases 50 -j 1";
    kill_midway(&desk, &format!("{fuzz} --out out"));
    let unfinished = Ran::of(&mut desk.command("report out --out report"));
    assert!(unfinished.json["gaps"][0].as_str().unwrap().contains("did not finish"));

    let resumed = Ran::of(&mut desk.command(&format!("{fuzz} --out out")));
    assert!(resumed.errors.contains("resuming"), "{}", resumed.errors);
    let seed = &unfinished.json["seed"];
    let unbroken = desk.run(&format!("{fuzz} --seed {seed} --out other"), resumed.code);
    assert_eq!(resumed.outcome(), unbroken.outcome());
    assert_eq!(folders(&desk, "out").len(), 1);

    fs::remove_dir_all(desk.path("out")).unwrap();
    kill_midway(&desk, &format!("{fuzz} --seed 1 --out out"));
    write_script(&desk, "cc", "exec sed 's/= xor/= or/'");
    let again = desk.run(&format!("{fuzz} --seed 1 --out out"), 1);
    assert!(again.errors.contains("not resuming"), "{}", again.errors);
    assert_eq!(folders(&desk, "out").len(), 2);
}

#[test]
fn a_full_disk_loses_nothing() {
    let (desk, fuzz) =
        (Desk::new(), format!("fuzz {XOR_AS_OR} {KERNELS} --cases 50 -j 1 --out out"));
    // No file may grow past 4 KiB, which the record of a run with findings does.
    let limited = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" --json {fuzz}");
    let full = Ran::of(desk.program("sh").args(["-c", &limited, env!("CARGO_BIN_EXE_lanediff")]));
    assert!(full.code == 2 && full.errors.contains("cannot write to out"), "{full:?}");
    assert!(!full.list("findings").is_empty(), "they are still printed");
    let run = "out/external-seed1";
    for finding in folders(&desk, run) {
        SavedFinding::read(&desk.path(run).join(finding)).unwrap();
    }
    let resumed = desk.run(&fuzz, 1);
    assert_eq!(resumed.json["dir"], run);
    assert_eq!(resumed.outcome(), desk.run(&fuzz, 1).outcome());
}

#[test]
fn only_new_findings_fail_a_run() {
    let desk = Desk::new();
    let night = |subject: &str, known: &str, out: &str, code| {
        desk.run(&format!("fuzz {subject} {KERNELS} --cases 50 -j 1 {known} --out {out}"), code)
    };
    let causes = |ran: &Ran, key| {
        let mut causes: Vec<_> = ran.list(key).iter().map(|it| it["cause"].to_string()).collect();
        causes.sort();
        causes
    };
    let first = night(XOR_AS_OR, "", "1", 1);
    let same = night(XOR_AS_OR, "--known 1", "2", 0);
    assert_eq!(causes(&same, "known_findings"), causes(&first, "findings"));
    let count = |it: &Value| it["count"].as_u64().unwrap();
    assert_eq!(first.json["failed"], same.list("known_findings").iter().map(count).sum::<u64>());

    let worse = night(BOTH, "--known 2", "3", 1);
    assert_eq!(causes(&worse, "known_findings"), causes(&first, "findings"));
    for new in worse.list("findings") {
        let kernel = desk.path(new["dir"].as_str().unwrap()).join("before.ll");
        assert!(fs::read_to_string(kernel).unwrap().contains("= sub"));
    }
    let better = night(SUB_AS_ADD, "--known 3", "4", 0);
    assert_eq!(causes(&better, "fixed_findings"), causes(&first, "findings"));
    night(BOTH, "--known 4", "5", 1);
    assert!(night(BOTH, "--known nowhere", "6", 2).errors.contains("nowhere"));
}

/// Stands in for `sbatch`: runs a job, or each of an array, at once.
const SBATCH: &str = r#"
tasks=0
while :; do case $1 in
  --array=*) tasks=$(seq $(echo "${1#*=}" | tr - ' ')); shift ;;
  --*) shift ;;
  *) break ;;
esac; done
for task in $tasks; do SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=1 "$@" >&2; done
echo '7;cluster'"#;

#[test]
fn the_slurm_script_runs_each_shard_and_merges_them() {
    let desk = Desk::new();
    write_script(&desk, "sbatch", SBATCH);
    let mut script = desk.program(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slurm.sh"));
    script.env("PATH", format!("{}:{}", desk.path("").display(), env!("PATH")));
    script.env("LANEDIFF", env!("CARGO_BIN_EXE_lanediff"));
    let ran = Ran::of(script.args(["3", "to night", "--pass", "collapse", "--cases", "31"]));
    assert_eq!(ran.code, 0, "{}", ran.errors);
    let report = fs::read(desk.path("to night/report/report.json")).unwrap();
    let report: Value = serde_json::from_slice(&report).unwrap();
    assert_eq!((&report["cases"], &report["verdict"]), (&json!(31), &json!("agrees")));
}
