//! Intel's compilers: their conventions on made-up logs, and the real thing through `ocloc`.

use super::{Desk, trace};

/// A kernel that copies from one surface to another, at some stage of its compilation.
#[derive(Clone, Copy)]
struct Stage {
    implicit: bool,
    /// The indices that the metadata gives the surfaces, and those that the code uses.
    bound: Option<([u8; 2], [u8; 2])>,
    work: &'static str,
}

const SOURCE: Stage = Stage { implicit: false, bound: None, work: "%b = sub <4 x i32> %a, %a" };
const WIDENED: Stage = Stage { implicit: true, ..SOURCE };
const BOUND: Stage = Stage { bound: Some(([1, 2], [1, 2])), ..WIDENED };

fn dump(pass: &str, Stage { implicit, bound, work }: Stage) -> String {
    let [extra, ty, kind] =
        if implicit { [", i64 %impl.arg.private.base", ", i64", ", i32 96"] } else { [""; 3] };
    let [from, to] =
        bound.map_or(["%from".into(), "%to".into()], |it| it.1.map(|it| it.to_string()));
    let indices = bound.map_or("null".into(), |([a, b], _)| format!("!{{i32 {a}, i32 {b}}}"));
    format!(
        r#"; *** IR Dump After*** ({pass}#1)
target triple = "genx64-unknown-unknown"
define dllexport spir_kernel void @k(i32 %from, i32 %to{extra}) {{
  %a = call <4 x i32> @llvm.genx.oword.ld.v4i32(i32 0, i32 {from}, i32 0)
  {work}
  call void @llvm.genx.oword.st.v4i32(i32 {to}, i32 0, <4 x i32> %b)
  ret void
}}
!genx.kernels = !{{!0}}
!genx.kernel.internal = !{{!1}}
!0 = !{{void (i32, i32{ty})* @k, !"k", !{{i32 2, i32 2{kind}}}}}
!1 = !{{void (i32, i32{ty})* @k, null, null, null, {indices}}}
"#
    )
}

fn compiled(bound: Stage, pass: &str, work: &'static str) -> String {
    let early = [("tti", SOURCE), ("cmimpparam", WIDENED), ("GenXBTIAssignment", bound)];
    let steps = early.into_iter().chain([(pass, Stage { work, ..bound })]);
    steps.map(|(pass, stage)| dump(pass, stage)).collect()
}

#[test]
fn a_kernel_is_followed_across_changes_of_its_interface() {
    let right = compiled(BOUND, "GenXLowering", "%b = xor <4 x i32> %a, %a");
    let steps = ["cmimpparam", "GenXBTIAssignment", "GenXLowering"];
    assert_eq!(trace(&right, "").changes(), steps.map(|pass| (pass, "agrees")));

    let renaming = dump("GenXFixInvalidFuncName", BOUND).replace("@k", "@k_");
    let late =
        dump("dce", Stage { work: "%b = or <4 x i32> %a, %a", ..BOUND }).replace("@k", "@k_");
    let renamed = compiled(BOUND, "tti", BOUND.work) + &renaming + &late;
    assert_eq!(trace(renamed, "--function k").blame(), (1, Some("dce")));

    let crossed = compiled(Stage { bound: Some(([1, 2], [2, 1])), ..BOUND }, "dce", BOUND.work);
    assert_eq!(trace(crossed, "").blame(), (1, Some("GenXBTIAssignment")));
}

#[test]
fn a_customers_input_reaches_the_guilty_step_and_the_finding_replays() {
    let rare = "%m = mul <4 x i32> %a, <i32 7919, i32 7919, i32 7919, i32 7919>
  %c = icmp eq <4 x i32> %m, <i32 -1729441999, i32 -1729441999, i32 -1729441999, i32 -1729441999>
  %b = zext <4 x i1> %c to <4 x i32>";
    let lane = (-1_729_441_999_i32).wrapping_mul(inverse(7919)).to_le_bytes();
    let hex: String = lane.map(|byte| format!("{byte:02x}")).concat();
    // Each surface starts with the index that the other gets.
    let input = format!(r#"{{"arguments": [2, 1], "surfaces": {{"2": {{"0": "{hex}"}}}}}}"#);
    let desk =
        Desk::new().with("log", compiled(BOUND, "GenXLowering", rare)).with("in.json", input);
    assert_eq!(desk.run("trace log").blame(), (0, None));
    let answer = desk.run("trace log --input in.json --out found");
    assert_eq!(answer.blame(), (1, Some("GenXLowering")));
    let dir = answer.json["dir"].as_str().unwrap();
    let replay =
        desk.run(&format!("check {dir}/before.ll {dir}/after.ll --input {dir}/input.json"));
    assert_eq!(replay.json["functions"][0]["reason"], answer.json["difference"]["reason"]);
}

/// The number that an odd one multiplies to 1.
fn inverse(odd: i32) -> i32 {
    odd.wrapping_pow(u32::MAX >> 1)
}

#[test]
fn a_machine_rule_binds_from_the_pass_that_promises_it() {
    let joinless = "%g = call {<32 x i1>, <4 x i1>, i1} @llvm.genx.simdcf.goto.v32i1.v4i1(\
        <32 x i1> splat (i1 true), <4 x i1> zeroinitializer, <4 x i1> splat (i1 true))
  %b = sub <4 x i32> %a, %a";
    let promising = "GenXEarlySimdCFConformance";
    assert_eq!(trace(compiled(BOUND, "GenXLowering", joinless), "").blame(), (0, None));
    let answer = trace(compiled(BOUND, promising, joinless), "");
    assert_eq!(answer.blame(), (1, Some(promising)));
    assert_eq!(answer.json["difference"]["kind"], "illegal");
}

#[test]
fn a_region_that_is_marked_as_dead_is_not_undefined_behaviour() {
    let dead = "%b = sub <4 x i32> %a, %a
  %d = call i32 @llvm.genx.rdregioni.i32.v4i32.i16(<4 x i32> undef, i32 0, i32 1, i32 1, i16 undef, i32 0)";
    assert_eq!(trace(compiled(BOUND, "GenXDeadVectorRemoval", dead), "").blame(), (0, None));
}

#[test]
fn the_scalar_compilers_calls_are_said_once_to_be_unknown() {
    let module = |product: &str| {
        format!(
            "target triple = \"spir64\"\ndefine i32 @k(i32 %x) {{\n  {product}\n  ret i32 %y\n}}\n\
             declare i32 @llvm.genx.GenISA.imulH.i32(i32, i32) readnone\n"
        )
    };
    let call = "%y = call i32 @llvm.genx.GenISA.imulH.i32(i32 %x, i32 2)";
    let desk = Desk::new()
        .with("OCL_asm1f_0009_OPT_after_SROA.ll", module("%y = ashr i32 %x, 31"))
        .with("OCL_asm1f_0010_CG_after_Reduction.ll", module(call))
        .with("OCL_asm1f_codegen.ll", "");
    let answer = desk.run("trace .");
    assert_eq!(answer.changes(), [("Reduction", "inconclusive")]);
    assert_eq!(answer.json["notes"].to_string().matches("GenISA calls").count(), 1);
}

/// Debian's IGC loads a 64-bit constant whose lanes count up as if it had 32 bits.
const WIDE_CONSTANT: &str = "define <4 x i64> @f(<4 x i64> %a, i1 %c, { i16, <3 x float> } %s) {
  %r = add <4 x i64> %a, <i64 4294967296, i64 4294967297, i64 4294967298, i64 4294967299>
  %v = extractvalue { i16, <3 x float> } %s, 1
  %w = select i1 %c, <3 x float> %v, <3 x float> zeroinitializer
  call void @llvm.genx.output.1.v3f32(<3 x float> %w)
  ret <4 x i64> %r
}
";

#[test]
fn the_real_pipeline_is_checked_after_every_pass() {
    if !crate::igc::is_installed() {
        return;
    }
    let right = WIDE_CONSTANT.replace("429496729", "");
    let desk = Desk::new().with("wrong.ll", WIDE_CONSTANT).with("right.ll", &right);
    let subject = "--igc-pipeline=-no-optimize";
    assert_eq!(desk.run(&format!("check right.ll {subject} --inputs 8")).blame(), (0, None));
    let wrong = desk.run(&format!("check wrong.ll {subject} --inputs 8"));
    assert_eq!(wrong.blame(), (1, Some("GenXPostLegalization")));

    let desk = desk.with("input.json", wrong.json["functions"][0]["input"].to_string());
    let replay = desk.run(&format!("check wrong.ll {subject} --input input.json"));
    assert_eq!(replay.json["functions"][0]["reason"], wrong.json["functions"][0]["reason"]);
    let last = desk.run(&format!("opt right.ll {subject}"));
    assert!(last.says("llvm.genx.convert"), "{last:?}");
    assert_eq!(desk.run(&format!("check right.ll {subject} --target XeHPCVG")).code, 2);
}
