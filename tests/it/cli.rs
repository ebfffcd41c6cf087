//! The command line, as a user meets it.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const ADD: &str = "define <2 x i32> @f(<2 x i32> %a, i32 %b) {
  %v = insertelement <2 x i32> <i32 1, i32 poison>, i32 %b, i32 1
  %r = add <2 x i32> %a, %v
  ret <2 x i32> %r
}
";

/// A folder with a few modules, in which commands run.
pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub errors: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

impl Folder {
    pub fn new() -> Self {
        let folder = tempdir().unwrap();
        for (name, text) in [
            ("add.ll", ADD.to_owned()),
            ("commuted.ll", ADD.replace("%a, %v", "%v, %a")),
            ("sub.ll", ADD.replace("add", "sub")),
            ("syntax.ll", ADD.replace("add", "plus")),
            ("invalid.ll", ADD.replace("%a, %v", "%a, %r")),
            ("trap.ll", "define void @f() {\n  unreachable\n}\n".to_owned()),
            ("loop.ll", "define void @f() {\n  br label %l\nl:\n  br label %l\n}\n".to_owned()),
            ("scalable.ll", ADD.replace("<2 x", "<vscale x 2 x")),
            ("spirv.ll", "\x03\x02\x23\x07".to_owned()),
            ("empty.ll", String::new()),
            ("nothing.json", "{}".to_owned()),
        ] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lanediff"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, line: &str, input: &str) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { code: output.status.code().unwrap(), out, errors }
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }
}

#[test]
fn check_gives_each_verdict_its_exit_code() {
    let folder = Folder::new();
    for (files, code, verdict, kind) in [
        ("add.ll commuted.ll", 0, "agrees", None),
        ("add.ll sub.ll", 1, "differs", Some("wrong-value")),
        ("add.ll syntax.ll", 1, "differs", Some("invalid-ir")),
        ("add.ll invalid.ll", 1, "differs", Some("invalid-ir")),
        ("trap.ll trap.ll", 3, "inconclusive", None),
        ("empty.ll empty.ll", 3, "inconclusive", None),
        ("add.ll --pass all", 0, "agrees", None),
        ("add.ll trap.ll --pass collapse", 3, "inconclusive", None),
        ("add.ll missing.ll trap.ll --pass collapse", 2, "error", None),
    ] {
        let ran = folder.run(&format!("check {files} --json"));
        let report = ran.json();
        let seen = (ran.code, report["verdict"].as_str(), report["functions"][0]["kind"].as_str());
        assert_eq!(seen, (code, Some(verdict), kind), "{files}");
        assert!(folder.run(&format!("check {files}")).out.contains(verdict) || code == 2);
    }
}

#[test]
fn bad_input_is_explained_and_exits_2() {
    let folder = Folder::new();
    for (line, explanation) in [
        ("check missing.ll add.ll", "cannot read missing.ll"),
        ("check add.ll missing.ll", "cannot read missing.ll"),
        ("check syntax.ll add.ll", "syntax.ll:3:"),
        ("check invalid.ll add.ll", "invalid.ll:3:"),
        ("check add.ll spirv.ll", "llvm-spirv -r"),
        ("check add.ll scalable.ll", "scalable vectors"),
        ("check add.ll", "give two files"),
        ("check - -", "only one file"),
        ("check add.ll add.ll --function g", "does not define @g"),
        ("check add.ll add.ll --input add.ll", "not an input file"),
        ("check add.ll add.ll --input nothing.json", "does not fit"),
        ("check add.ll add.ll --inputs 0", "--inputs"),
        ("opt add.ll --pass colapse", "did you mean `collapse`"),
        ("opt add.ll --target XeHCP", "a similar value exists"),
        ("opt add.ll --ispc --target=z80", "z80"),
        ("gen --profile region", "a similar value exists: 'regions'"),
        ("fuzz --shard 2/2", "less than N"),
        ("fuzz --time soon", "--time"),
        ("fuzz --out add.ll", "cannot write to add.ll"),
        ("reduce add.ll", "--pass"),
        ("run empty.ll", "no function"),
        ("run add.ll --arg 1,2", "2 arguments"),
        ("run add.ll --arg 1,2,3 --arg 4", "lanes"),
        ("run add.ll --arg 1,2 --arg four", "four"),
    ] {
        let ran = folder.run(line);
        assert!(ran.code == 2 && ran.errors.contains(explanation), "{line}: {ran:?}");
    }
}

#[test]
fn a_difference_replays_from_its_input() {
    let folder = Folder::new();
    let found = folder.run("check add.ll sub.ll --json").json();
    let input = found["functions"][0]["input"].to_string();
    assert_eq!(folder.feed("check add.ll sub.ll --input -", &input).code, 1);
    let result = |file| folder.feed(&format!("run {file} --input - --json"), &input).json();
    assert_ne!(result("add.ll")["result"], result("sub.ll")["result"]);
}

#[test]
fn run_prints_lanes_and_stops_at_its_limit() {
    let folder = Folder::new();
    let ran = folder.run("run add.ll --arg 10,20 --arg -25 --json");
    assert_eq!((ran.code, &ran.json()["result"]), (0, &json!([11, -5])));
    assert_eq!(folder.run("run loop.ll --steps 1000").code, 3);
}

#[test]
fn a_trace_shows_the_bytes_and_the_masks() {
    let trace = |kernel: &str, options: &str| {
        let path = format!("{}/corpus/machine/{kernel}.ll", env!("CARGO_MANIFEST_DIR"));
        let line = format!("run - --trace {options}");
        Folder::new().feed(&line, &std::fs::read_to_string(path).unwrap())
    };
    let lanes = "--arg 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15 --arg 12";
    let rows = trace("row_straddles_registers.after", lanes).out;
    assert!(rows.contains("+0    ........ ........ ........ 00000003 00000004 ........"), "{rows}");
    assert!(rows.contains("+32   00000008 ........"), "{rows}");
    let stopped = trace("row_straddles_registers.after", &format!("{lanes} --machine"));
    assert!(stopped.code == 1 && stopped.out.ends_with("stops here\n"), "{stopped:?}");

    let call = trace("mask_through_call.after", "--machine --json --arg 1,0,1,0,1,1,1,1 --arg 9");
    assert_eq!(call.json()["result"], json!([9, 0, 9, 0, 9, 9, 9, 9]));
    for line in ["EM 10101111 11111111", "; 01010000 wait at %endif", "@f, on return:"] {
        assert!(call.errors.contains(line), "{line} in {}", call.errors);
    }
}

#[test]
fn generated_kernels_pipe_through_opt_and_check() {
    let folder = Folder::new();
    for profile in lanediff::generate::Profile::ALL {
        let line = format!("gen --profile {profile} --seed 5 --count 12");
        let kernels = folder.run(&line);
        assert!(kernels.out.contains("@kernel.11("), "{kernels:?}");
        assert_eq!(kernels.out, folder.run(&line).out);
        let optimized = folder.feed("opt - --pass collapse", &kernels.out);
        std::fs::write(folder.0.path().join("kernels.ll"), &kernels.out).unwrap();
        let checked = folder.feed("check kernels.ll - --inputs 4", &optimized.out);
        assert_eq!(checked.code, 0, "{profile}: {checked:?}");
    }
}

#[test]
fn a_clean_campaign_reports_its_rules_and_leaves_no_files() {
    let folder = Folder::new();
    let ran = folder.run("fuzz --pass collapse --cases 300 --seed 1 --json");
    let report = ran.json();
    assert_eq!((ran.code, &report["cases"], &report["findings"]), (0, &json!(300), &json!([])));
    assert!(report["compared"].as_u64() >= Some(285) && report["changed"].as_u64() >= Some(150));
    assert!(!folder.0.path().join("lanediff-out").exists());

    let ran = folder.run("fuzz --pass collapse --cases 1 --seed 1");
    assert!(ran.out.contains("rules fired") && ran.out.contains("never"), "{ran:?}");
    assert_eq!(ran.errors.lines().count(), 1, "no progress line but on a terminal: {ran:?}");
}

#[test]
fn a_campaign_that_shows_nothing_exits_3() {
    assert_eq!(Folder::new().run("fuzz --pass collapse --cases 0").code, 3);
}

#[cfg(unix)]
#[test]
fn an_interrupted_campaign_finishes_its_report() {
    use std::io::{BufRead, BufReader};
    let folder = Folder::new();
    let mut child = folder.command("fuzz --pass collapse --time 1h -j 1 --json").spawn().unwrap();
    // The first line comes once it listens.
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
    let kill = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let report: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(report["interrupted"], true);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::new();
    let mut child = folder.command("gen --profile llvm --count 200").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn each_commands_help_has_an_example() {
    let folder = Folder::new();
    for command in "fuzz check trace reduce replay report run opt gen completions".split(' ') {
        let help = folder.run(&format!("{command} --help")).out;
        let (_, examples) = help.split_once("Example").unwrap();
        assert!(examples.contains(&format!("lanediff {command} ")), "{help}");
    }
}

#[test]
fn completions_know_the_commands_and_the_targets() {
    let script = Folder::new().run("completions bash").out;
    assert!(script.contains("replay") && script.contains("XeHPC"), "{script}");
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_files_verdict() {
    let (folder, wrong) = (Folder::new(), ADD.replace("add", "sub"));
    let verdict =
        |text: &str| folder.feed("check add.ll - --json", text).json()["functions"].take();
    let with_debug_info = wrong.replace("%a, %v", "%a, %v, !dbg !0")
        + "!0 = !DILocation(line: 1, scope: !1)\n!1 = distinct !DISubprogram(name: \"f\")\n";
    for saved in [
        format!("\u{feff}{}", wrong.replace('\n', "\r\n")),
        wrong.replace("  ", "\t").trim_end().to_owned(),
        format!("; RUN: opt %s | FileCheck %s\n; CHECK: größer {{{{.*}}}}\n{wrong}"),
        wrong.replace("%r", "%\"結果\""),
        with_debug_info,
    ] {
        assert_eq!(verdict(&saved), verdict(&wrong), "{saved}");
    }
}

#[test]
fn a_function_on_one_side_only_is_reported() {
    let ran = Folder::new().feed("check add.ll -", &ADD.replace("@f", "@g"));
    assert!(ran.code == 3 && ran.out.contains("@f") && ran.out.contains("@g"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused() {
    let pipeline = format!("yes ';' | '{}' opt -", env!("CARGO_BIN_EXE_lanediff"));
    let output = Command::new("sh").args(["-c", &pipeline]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("limit of 256 MiB"));
}
