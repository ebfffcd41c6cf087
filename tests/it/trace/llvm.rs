//! Logs that `opt` prints.

use super::{Answer, Desk, trace};
use crate::llvm_tools;

pub const PROGRAM: &str = r#"
target datalayout = "e-i64:64"
%pair = type { i32, i32 }
@table = internal global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
declare void @report(i32)
define internal i32 @square(i32 %x, i32 %unused) {
  %m = mul i32 %x, %x
  ret i32 %m
}
define i32 @f(%pair* %p, i32 %n) {
entry:
  %sum = alloca i32
  store i32 0, i32* %sum
  %count = and i32 %n, 15
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %count
  br i1 %more, label %body, label %out
body:
  %field = getelementptr %pair, %pair* %p, i32 0, i32 1
  %v = load i32, i32* %field
  %k = and i32 %i, 3
  %slot = getelementptr [4 x i32], [4 x i32]* @table, i32 0, i32 %k
  %t = load i32, i32* %slot
  %q = call i32 @square(i32 %t, i32 7)
  %old = load i32, i32* %sum
  %part = add i32 %q, %v
  %new = add i32 %old, %part
  store i32 %new, i32* %sum
  %next = add i32 %i, 1
  br label %head
out:
  %total = load i32, i32* %sum
  %r = xor i32 %total, %n
  call void @report(i32 %r)
  ret i32 %r
}
"#;

/// What `opt` prints on standard error.
pub fn log(version: u32, options: &str, module: &str) -> Option<String> {
    let options: Vec<_> = options.split(' ').chain(["-disable-output"]).collect();
    let output = llvm_tools::run(&format!("opt-{version}"), &options, module)?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stderr).unwrap())
}

/// The log as it would be if a pass had got an `xor` wrong, just before this banner.
pub fn spoiled(log: &str, banner: &str) -> String {
    let (sound, rest) = log.split_at(log.find(banner).unwrap_or_else(|| panic!("no {banner}")));
    format!("{sound}{}", rest.replace("= xor i32", "= or i32"))
}

#[test]
fn each_way_of_dumping_blames_the_guilty_pass_and_no_other() {
    let (after, legacy) = ("After InstCombinePass on f", "-enable-new-pm=0 -print-after-all");
    for (version, options, banner, pass) in [
        (22, "-print-after-all", after, "InstCombinePass"),
        (22, "-print-after-all -print-module-scope", after, "InstCombinePass"),
        (22, "-print-after-all -print-before-all", after, "InstCombinePass"),
        (22, "-print-changed", after, "InstCombinePass"),
        (22, "-print-changed=quiet -print-module-scope", after, "InstCombinePass"),
        (22, "-print-before-all -print-module-scope", "Before InstCombinePass on f", "PromotePass"),
        (14, "-print-after-all", after, "InstCombinePass"),
        (14, "-print-changed", after, "InstCombinePass"),
        (14, legacy, "(deadargelim)", "deadargelim"),
        (14, &format!("{legacy} -print-module-scope"), "(licm)", "licm"),
    ] {
        let Some(log) = log(version, &format!("-O1 {options}"), PROGRAM) else { continue };
        let desk = Desk::new().with("start.ll", PROGRAM).with("sound", &log);
        let desk = desk.with("spoiled", spoiled(&log, banner));
        // The legacy manager dumps no module before its first functions.
        let start = if options == legacy { "--start start.ll" } else { "" };
        let run = |log| desk.run(&format!("trace {log} --inputs 8 {start}"));
        let sound = run("sound");
        assert_eq!(sound.blame(), (0, None), "{version} {options}: {:?}", sound.changes());
        assert!(sound.changes().len() > 5, "{version} {options}");
        assert_eq!(run("spoiled").blame(), (1, Some(pass)), "{version} {options}");
    }
}

#[test]
fn a_folder_of_dumps_is_read_in_the_order_of_their_numbers() {
    let desk = Desk::new();
    let options = "-O1 -print-after-all -print-before-all";
    log(22, &format!("{options} -ir-dump-directory={}", desk.0.path().display()), PROGRAM);
    let as_log = trace(log(22, options, PROGRAM).unwrap(), "");
    assert_eq!(desk.run("trace . --inputs 20").changes(), as_log.changes());
}

fn suspects(answer: &Answer) -> Vec<&str> {
    let steps = answer.json["difference"]["passes"].as_array().unwrap().iter();
    let steps = steps.map(|step| &answer.json["passes"][step.as_u64().unwrap() as usize]);
    steps.map(|step| step["name"].as_str().unwrap()).collect()
}

#[test]
fn no_pass_is_singled_out_if_the_log_hides_another() {
    let passes = "-passes=no-op-module,function(sroa,loop(loop-rotate),instsimplify)";
    let loops = log(22, &format!("{passes} -print-after-all"), PROGRAM).unwrap();
    let answer = trace(spoiled(&loops, "After InstSimplifyPass on f"), "");
    assert_eq!(answer.blame(), (1, None));
    assert_eq!(suspects(&answer), ["LoopRotatePass", "InstSimplifyPass"]);

    let cut = &loops[..loops.find("; *** IR Dump After InstSimplifyPass on f").unwrap()];
    assert_eq!(trace(cut, "").changes().last(), Some(&("LoopRotatePass", "inconclusive")));

    let options = "-O1 -print-before=instcombine -print-after=instcombine -print-module-scope";
    let some = log(22, options, PROGRAM).unwrap();
    let second = some.match_indices("Before InstCombinePass on f").nth(1).unwrap().0;
    let answer = trace(format!("{}{}", &some[..second], spoiled(&some[second..], "Before")), "");
    assert_eq!((answer.blame(), suspects(&answer)), ((1, None), vec!["(not dumped)"]));
}

#[test]
fn what_a_function_dump_leaves_out_is_never_held_against_a_pass() {
    for (gap, module) in [
        (
            "`!range`",
            "define i1 @f(ptr %p) {\n %v = load i8, ptr %p, !range !0\n %c = icmp ult i8 %v, 2\n \
             ret i1 %c\n}\n!0 = !{i8 0, i8 2}",
        ),
        ("`@k`", "@k = constant i32 7\ndefine i32 @f() {\n %v = load i32, ptr @k\n ret i32 %v\n}"),
        (
            "the attributes",
            "declare i32 @pure() memory(none) nounwind willreturn\n\
             define i32 @f() {\n %a = call i32 @pure()\n %b = call i32 @pure()\n ret i32 %a\n}",
        ),
        (
            "the data layout",
            "target datalayout = \"e-i64:64\"\ndefine i64 @f(ptr %p) {\n \
             %q = getelementptr {i32, i64}, ptr %p, i64 0, i32 1\n %v = load i64, ptr %q, align 1\n \
             ret i64 %v\n}",
        ),
    ] {
        let options = "-passes=function(no-op-function,instcombine) -print-after-all";
        let alone = log(22, options, module).unwrap();
        let answer = trace(&alone, "");
        assert!(answer.blame() == (3, None) && answer.says(gap), "{gap}: {answer:?}");
        let whole = log(22, &format!("{options} -print-module-scope"), module).unwrap();
        assert_eq!(trace(whole, "").changes(), [("InstCombinePass", "agrees")], "{gap}");
    }
}

#[test]
fn function_limits_the_trace_to_what_it_reaches() {
    let module = format!("{PROGRAM}define i32 @g(i32 %x) {{\n %y = add i32 %x, 0\n ret i32 %y\n}}");
    let log = log(22, "-O1 -print-changed", &module).unwrap();
    let log = spoiled(&log, "After InstCombinePass on f");
    assert_eq!(trace(&log, "--function g").changes(), [("EarlyCSEPass", "agrees")]);
    assert_eq!(trace(&log, "--function f").blame(), (1, Some("InstCombinePass")));
    let missing = trace(&log, "--function h");
    assert!(missing.code == 2 && missing.says("defines @h"));
}
