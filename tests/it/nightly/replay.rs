//! `lanediff replay`.

use std::fs;

use super::{Desk, KERNELS, Ran, SUB_AS_ADD, XOR_AS_OR};

/// A desk with a finding in `finding`, moved away from its run.
fn with_finding() -> Desk {
    let desk = Desk::new();
    let found = desk.run(&format!("fuzz {XOR_AS_OR} {KERNELS} --cases 60 -j 1 --out out"), 1);
    let wrong = found.list("findings").iter().find(|it| it["kind"] == "wrong-value").unwrap();
    fs::rename(desk.path(wrong["dir"].as_str().unwrap()), desk.path("finding")).unwrap();
    fs::remove_dir_all(desk.path("out")).unwrap();
    desk
}

#[test]
fn exit_codes_serve_git_bisect() {
    let desk = with_finding();
    for (subject, outcome, code, bisect) in [
        ("", "fails", 1, 1),
        ("--external cat", "passes", 0, 0),
        (SUB_AS_ADD, "passes", 0, 0),
        ("--pass collapse", "passes", 0, 0),
        ("--external \"sed 's/= xor/= eor/'\"", "fails-otherwise", 1, 125),
        ("--external ./not-built", "error", 2, 125),
    ] {
        let ran = desk.run(&format!("replay finding {subject}"), code);
        assert_eq!(ran.json["findings"][0]["outcome"], outcome, "{subject}");
        desk.run(&format!("replay --bisect finding {subject}"), bisect);
    }
    desk.run("replay --bisect nowhere", 255);
    desk.run("replay finding/before.ll", 2);

    // As an editor on another system saves them.
    for file in ["finding.json", "input.json", "before.ll"] {
        desk.edit(format!("finding/{file}"), |it| format!("\u{feff}{}", it.replace('\n', "\r\n")));
    }
    desk.run("replay finding", 1);
    desk.edit("finding/finding.json", |it| it.replace("\"format\": 1", "\"format\": 2"));
    assert!(desk.run("replay finding", 2).errors.contains("format 2"));
}

#[test]
fn the_command_in_the_report_reproduces_it() {
    let desk = with_finding();
    let report = fs::read_to_string(desk.path("finding/report.md")).unwrap();
    let line = report.lines().find_map(|line| line.strip_prefix("lanediff ")).unwrap();
    let ran = Ran::of(desk.command(line).current_dir(desk.path("finding")));
    assert_eq!(ran.json["functions"][0]["kind"], "wrong-value", "{}", ran.errors);
}

#[test]
fn a_command_that_the_user_never_typed_is_not_run() {
    let desk = with_finding();
    desk.edit("finding/finding.json", |it| it.replace("\"sed ", "\"touch ran; sed "));
    assert!(desk.run("replay finding", 2).errors.contains("touch ran"));
    desk.run("replay finding --external cat", 0);
    desk.run(&format!("fuzz {SUB_AS_ADD} {KERNELS} --cases 0 --known finding"), 3);
    assert!(!desk.path("ran").exists());
}
