//! Intel's passes rewrite intrinsics into one another and into plain code. Where we agree with the
//! result, their reading of an intrinsic is ours.

use std::process::Command;

use super::source;

/// `body` makes `%r`, of type `result`, from `%a`, `%b` and `%c`. The pass must leave `witness` in it.
#[track_caller]
fn assert_agrees(pass: &str, [ty, result]: [&str; 2], body: &str, witness: &str) {
    let text = source(&format!(
        "target datalayout = \"e-p:64:64-i64:64-n8:16:32:64\";\
         define {result} @f({ty} %a, {ty} %b, {ty} %c) {{;{};ret {result} %r;}}",
        body.replace("TY", ty)
    ));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();
    let lanediff = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lanediff"));
        command.args(arguments).arg(file.path()).args(["--igc", pass, "--target", "XeHPG"]);
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{text}{printed}");
        printed
    };
    let after = lanediff(&["opt"]);
    assert!(!text.contains(witness) && after.contains(witness), "{after}");
    lanediff(&["check", "--inputs", "200"]);
}

const DWORDS: &str = "<8 x i32>";
const QWORDS: &str = "<8 x i64>";

#[test]
fn emulated_64_bit_arithmetic() {
    let emulated =
        |result, body, witness| assert_agrees("GenXEmulate", [QWORDS, result], body, witness);
    emulated(QWORDS, "%r = add TY %a, %b", "genx.addc");
    emulated(QWORDS, "%r = sub TY %a, %b", "genx.subb");
    emulated(DWORDS, "%r = call <8 x i32> @llvm.genx.ustrunc.sat.v8i32.v8i64(TY %a)", "rdregioni");
}

#[test]
fn lowered_products() {
    let lowered = |types, body, witness| assert_agrees("GenXLowering", types, body, witness);
    lowered([QWORDS; 2], "%r = mul TY %a, %b", "genx.umulh");
    lowered(
        [DWORDS, QWORDS],
        "%r = call <8 x i64> @llvm.genx.ssmul.v8i64.v8i32(TY %a, TY %b)",
        "genx.smulh",
    );
    let halves = "%both = call { TY, TY } @llvm.genx.simad.v8i32.v8i32(TY %a, TY %b, TY %c);\
        %high = extractvalue { TY, TY } %both, 0;%low = extractvalue { TY, TY } %both, 1;\
        %r = sub TY %high, %low";
    lowered([DWORDS; 2], halves, "genx.smadw");
}

#[test]
fn matched_patterns() {
    let matched =
        |ty, body, witness| assert_agrees("GenXPatternMatch", [ty, DWORDS], body, witness);
    let mad = "%x = sext TY %a to <8 x i32>;%y = zext TY %b to <8 x i32>;%z = zext TY %c to <8 x i32>;\
        %m = mul <8 x i32> %x, %y;%r = add <8 x i32> %m, %z";
    matched("<8 x i16>", mad, "genx.sumad");
    matched(DWORDS, "%p = icmp ult TY %a, %b;%r = select <8 x i1> %p, TY %a, TY %b", "genx.umin");
    matched(DWORDS, "%s = add TY %a, %b;%r = add TY %s, %c", "genx.add3");
}

#[test]
fn a_gather_of_two_channels_split_in_halves() {
    let body = "%on = icmp sgt TY %a, zeroinitializer;%at = shl TY %b, SPLAT;\
        %r = call <64 x i32> @llvm.genx.gather4.scaled.v64i32.v32i1.v32i32(<32 x i1> %on, i32 5, i16 0, i32 1, i32 8, TY %at, <64 x i32> zeroinitializer)";
    let body = body.replace("SPLAT", &format!("<{}>", ["i32 2"; 32].join(", ")));
    assert_agrees(
        "GenXLowering",
        ["<32 x i32>", "<64 x i32>"],
        &body,
        "gather4.scaled.v32i32.v16i1",
    );
}
