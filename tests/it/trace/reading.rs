//! Logs as users have them: decorated, cut short, mixed with other output, or not logs at all.

use lanediff::check::trace::Follower;
use lanediff::check::trace::log::Dumps;
use lanediff::check::{CheckOptions, Checker};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::llvm::{PROGRAM, log, spoiled};
use super::{Desk, trace};

const PASSES: &str = "-passes=no-op-module,function(sroa,instcombine<no-verify-fixpoint>),globalopt,\
    cgscc(inline),function(gvn) -print-after-all";

#[test]
fn decoration_changes_nothing() {
    let clean = spoiled(&log(22, PASSES, PROGRAM).unwrap(), "After InstCombinePass on f");
    let each_line = |decorate: fn(usize, &str) -> String| {
        clean.lines().enumerate().map(|(index, line)| decorate(index, line)).collect::<String>()
    };
    let chatter = "warning: 3 files\n  note: 100% done\ntarget all: built\n[2/9] Linking\n";
    let expected = trace(&clean, "");
    assert_eq!(expected.blame(), (1, Some("InstCombinePass")));
    for dirty in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.trim_end().to_owned(),
        each_line(|_, line| format!("\x1b[1;32m{line}\x1b[0m\n")),
        each_line(|at, line| format!("2031-01-05T19:17:{:02}.{at:07}Z {line}\r\n", at % 60)),
        each_line(|at, line| format!("{}\n", format!("[{:>4}.5] {line}", at * 7).trim_end())),
        each_line(|_, line| format!("12: {line}\n")),
        each_line(|_, line| format!("\x1b[2mbuild-1  |\x1b[0m {line}\n")),
        clean.replace("; *** IR", &format!("{chatter}; *** IR")) + chatter,
        clean.replace("; *** IR", "Compiling a.c...; *** IR"),
        format!("{clean}; ModuleID = 'output'\n{PROGRAM}"),
    ] {
        let answer = trace(&dirty, "");
        assert_eq!(answer.changes(), expected.changes(), "{dirty:.400}");
        assert_eq!(answer.json["difference"], expected.json["difference"]);
    }
}

#[test]
fn a_damaged_log_blames_nobody() {
    let options = CheckOptions { inputs: 4, ..CheckOptions::default() };
    let (mut rng, mut checker) = (Xoshiro256PlusPlus::seed_from_u64(1), Checker::default());
    for scope in ["", " -print-module-scope"] {
        let sound = log(22, &format!("{PASSES}{scope}"), PROGRAM).unwrap();
        for round in 0..100 {
            let (head, tail) = sound.split_at(rng.random_range(0..sound.len()));
            let damaged = match round % 2 {
                0 => head.to_owned(),
                _ => format!("{head}warning: disk almost full!\n{tail}"),
            };
            let mut follower = Follower::new(&mut checker, &options, false);
            follower.read(Dumps::new(damaged.as_bytes()), "log").unwrap();
            let guilt = follower.finish().guilt.map(|guilt| guilt.difference().to_string());
            assert_eq!(guilt, None, "damaged after: {}", &head[head.len().saturating_sub(200)..]);
        }
    }
}

fn function(body: &str) -> String {
    format!("define i32 @f(i32 %x) {{\n  {body}\n  ret i32 %y\n}}\n")
}

fn module(body: &str) -> String {
    format!("; ModuleID = 'm'\n{}", function(body))
}

fn dumps(bodies: &[(&str, &str)]) -> String {
    let dump =
        |(pass, body): &(&str, &str)| format!("*** IR Dump After {pass} ***\n{}", module(body));
    bodies.iter().map(dump).collect()
}

const DOUBLE: &str = "%y = add i32 %x, %x";
const SHIFT: &str = "%y = shl i32 %x, 1";
const WRONG: &str = "%y = shl i32 %x, 2";

#[test]
fn ispc_is_read_as_a_log_and_as_a_folder() {
    let steps = [(210, "Dead Code", DOUBLE), (211, "Combine", SHIFT), (1000, "Peephole", WRONG)];
    let old = steps.map(|(number, pass, body)| {
        format!("\n\n*****LLVM IR after phase {number}: {pass}*****\n\n{}", module(body))
    });
    let new = steps.map(|(_, pass, body)| {
        format!("\n\n; *****LLVM IR after phase : {pass}*****\n\n\n{}", function(body))
    });
    let desk = steps.iter().fold(Desk::new(), |desk, (number, pass, body)| {
        desk.with(&format!("ir_{number}_{}.ll", pass.replace(' ', "")), module(body))
    });
    for answer in [trace(old.concat(), ""), trace(new.concat(), ""), desk.run("trace .")] {
        assert_eq!(answer.changes(), [("Combine", "agrees"), ("Peephole", "differs")]);
    }
    let mixed = desk.with("ir_211_Other.ll", module(SHIFT)).run("trace .");
    assert!(mixed.code == 2 && mixed.says("different runs"));
}

#[test]
fn invalid_output_is_blamed_but_unreadable_output_is_not() {
    for invalid in ["%y = add i32 %x, %y", "%y = add i32 %x, %gone", "%y = add i32 %x, <badref>"] {
        let answer = trace(dumps(&[("a", DOUBLE), ("b", invalid), ("c", invalid)]), "");
        assert_eq!(answer.blame(), (1, Some("b")), "{invalid}");
        assert_eq!(answer.json["difference"]["kind"], "invalid-ir");
    }
    let unknown = "%y = frobnicate i32 %x";
    assert_eq!(trace(dumps(&[("a", DOUBLE), ("b", unknown), ("c", SHIFT)]), "").blame(), (3, None));
    assert_eq!(trace(dumps(&[("a", DOUBLE), ("b", unknown), ("c", WRONG)]), "").blame(), (1, None));
}

#[test]
fn an_undefined_kernel_is_named_and_no_pass_is_blamed() {
    let log = dumps(&[("a", "%y = udiv i32 7, %x"), ("b", "%y = sdiv i32 7, %x")]);
    let desk = Desk::new().with("log", log).with("zero.json", r#"{"arguments": [0]}"#);
    let answer = desk.run("trace log --input zero.json");
    assert_eq!(answer.blame(), (3, None));
    assert!(answer.json["undefined"].as_str().unwrap().contains("`%y = udiv i32 7, %x`"));
    assert_eq!(desk.run("trace log").blame(), (1, Some("b")));
    assert_eq!(desk.with("none.json", "{}").run("trace log --input none.json").code, 2);
}

#[test]
fn compilations_in_one_log_are_kept_apart() {
    let first = dumps(&[("a", "%y = add i32 %x, undef"), ("b", DOUBLE)]);
    let other = dumps(&[("a", WRONG)]).replace("\ndefine", "\nsource_filename = \"2\"\ndefine");
    let first = first.replace("\ndefine", "\nsource_filename = \"1\"\ndefine");
    assert_eq!(trace(format!("{first}{first}{other}"), "").changes(), [("b", "agrees"); 2]);
}

#[test]
fn a_lost_function_or_an_unseen_step_is_not_agreement() {
    let renamed = dumps(&[("a", DOUBLE)]) + &dumps(&[("b", DOUBLE)]).replace("@f", "@g");
    let answer = trace(renamed, "");
    assert!(answer.code == 3 && answer.says("removes @f") && answer.says("adds @g"));
    assert_eq!(trace(dumps(&[("a", DOUBLE)]), "").code, 3);
    let desk = Desk::new().with("log", dumps(&[("a", WRONG)])).with("start.ll", module(DOUBLE));
    assert_eq!(desk.run("trace log --start start.ll").blame(), (1, Some("a")));
}

#[test]
fn what_is_not_a_log_is_explained() {
    for (content, explanation) in [
        (&b""[..], "holds no per-pass dumps"),
        (PROGRAM.as_bytes(), "-print-after-all"),
        (b"BC\xc0\xde\x35\x14", "llvm-dis"),
        (b"\xff\xfe*\0*\0", "iconv"),
    ] {
        let answer = trace(content, "");
        assert!(answer.code == 2 && answer.says(explanation), "{answer:?}");
    }
    assert!(Desk::new().run("trace missing").says("cannot read missing"));
}
