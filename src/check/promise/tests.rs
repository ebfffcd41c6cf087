//! Each promise, on code that breaks it and on the nearest code that does not.

use lanediff_simulator::machine::MachineRules;
use lanediff_simulator::text;

use super::Contract;
use crate::ir::{Module, Target};

/// Shorthands for what `.ll` spells at length.
const SHORTHANDS: [(&str, &str); 9] = [
    ("GOTO(", "call GOTO_T @llvm.genx.simdcf.goto.v32i1.v4i1("),
    ("JOIN(", "call JOIN_T @llvm.genx.simdcf.join.v32i1.v4i1("),
    ("LOW(", "call P @llvm.genx.rdpredregion.v4i1.v32i1("),
    ("GOTO_T", "{ EM, P, i1 }"),
    ("JOIN_T", "{ EM, i1 }"),
    ("ALL_ON", "splat (i1 true)"),
    ("EM", "<32 x i1>"),
    ("P", "<4 x i1>"),
    ("V", "<4 x i32>"),
];

fn module(body: &str) -> Module {
    let source = format!(
        "define V @f(V %a, V %b, P %p, i1 %c, ptr %q) {{\nentry:\n{body}\n}}
         declare V @g(V)
         declare V @__masked_load_i32(ptr, V)
         declare void @__pseudo_masked_store_i32(ptr, V, P)"
    );
    let source =
        SHORTHANDS.iter().fold(source, |source, (short, long)| source.replace(short, long));
    text::read("test", source.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

/// Checks that `body`, left unchanged, breaks the promise for this reason, or keeps it for "".
#[track_caller]
fn expect_on(target: &str, pass: &str, body: &str, reason: &str) {
    let module = module(body);
    let contract = Contract::default().after(pass);
    let breach = contract.breach(&module, &module, Target::named(target).unwrap());
    let found = breach.map_or_default(|breach| breach.to_string());
    assert!(found.contains(reason) && found.is_empty() == reason.is_empty(), "{found}\n{body}");
}

#[track_caller]
fn expect(pass: &str, body: &str, reason: &str) {
    expect_on("Gen9", pass, body, reason);
}

fn read(name: &str, source: &str, shape: &str) -> String {
    format!(
        "%{name} = call V @llvm.genx.rdregioni.v4i32.v4i32.i16(V {source}, {shape}, i32 undef)\n"
    )
}

const ROW: &str = "i32 0, i32 4, i32 1, i16 0";

#[test]
fn collapse_leaves_no_dead_or_nested_read() {
    let once = read("x", "%a", ROW);
    expect("collapse", &format!("{once} ret V %x"), "");
    expect("collapse", &format!("{once} ret V %a"), "nothing uses is left: %x = call");
    expect("collapse", &format!("ret V %a\nunreached:\n{once} ret V %a"), "");
    expect("collapse", &format!("{}ret V %x", read("x", "undef", ROW)), "read of undef");
    expect("collapse", &format!("{once}{}ret V %y", read("y", "%x", ROW)), "read of another");
    let grid = read("y", "%x", "i32 1, i32 2, i32 2, i16 0");
    expect("collapse", &format!("{once}{grid}ret V %y"), "");
}

#[test]
fn constants_are_legal_where_they_stand() {
    let packed = "<i32 0, i32 1, i32 2, i32 15>";
    let load = |it| format!("%r = call V @llvm.genx.constanti.v4i32(V {it})");
    let words = |op| format!("%w = {op} <2 x i16> undef, <i16 1, i16 2>\n%r = freeze V %a");
    let message =
        |surface| format!("%r = call V @llvm.genx.oword.ld.v4i32(i32 0, i32 {surface}, i32 0)");
    for (code, reason) in [
        ("%r = add V %a, <i32 7, i32 undef, i32 7, i32 7>".into(), ""),
        (format!("%r = add V %a, {packed}"), "only in a move"),
        (load(packed), ""),
        (load("<i32 0, i32 1, i32 2, i32 16>"), "none of V, UV and VF"),
        (load("%a"), "not constant"),
        (words("add"), ""),
        (words("and"), "only in a move"),
        ("%r = select i1 true, V %a, V %b".into(), "operand 0 must be in a register"),
        ("%n = xor P %p, ALL_ON\n%r = zext P %n to V".into(), ""),
        ("%n = and P %p, ALL_ON\n%r = zext P %n to V".into(), "operand 1 must be"),
        ("%r = call V @g(V zeroinitializer)".into(), "must be in a register"),
        ("%r = call V @g(V undef)".into(), ""),
        ("%r = call V asm \"\", \"=r,n,r\"(i32 1, V %a)".into(), ""),
        ("%r = call V asm \"\", \"=r,r,n\"(i32 1, V %a)".into(), "must be in a register"),
        (read("r", "zeroinitializer", ROW), "must be in a register"),
        ("%r = extractvalue { V } zeroinitializer, 0".into(), "must be in a register"),
        ("br label %next\nnext:\n%r = phi V [ zeroinitializer, %entry ]".into(), "must be"),
        (message(254), ""),
        (message(3), "operand 1 must be"),
    ] {
        expect("constants", &format!("{code}\nret V %r"), reason);
    }
}

#[test]
fn constants_are_legal_on_the_target() {
    let wide = "%w = select i1 %c, <32 x i32> undef, <32 x i32> zeroinitializer\nret V %a";
    expect_on("Gen9", "constants", wide, "within two registers");
    expect_on("XeHPC", "constants", wide, "");
    let floats = "%w = fadd <2 x float> undef, <float 1.0, float 2.0>\nret V %a";
    expect_on("Gen9", "constants", floats, "");
    expect_on("Xe2", "constants", floats, "no VF");

    let (before, after) = (module("ret V %a"), module("%w = sext V %a to <4 x i64>\nret V %a"));
    let breach = |before, target| {
        Contract::default().after("constants").breach(
            before,
            &after,
            Target::named(target).unwrap(),
        )
    };
    assert!(breach(&before, "XeLP").is_some());
    assert_eq!(breach(&before, "Gen9"), None);
    assert_eq!(breach(&after, "XeLP"), None);
}

const IF: &str = "
    %if = GOTO(EM ALL_ON, P zeroinitializer, P %p)
    %em = extractvalue GOTO_T %if, 0
    %rm = extractvalue GOTO_T %if, 1
    %none = extractvalue GOTO_T %if, 2
    br i1 %none, label %end, label %then
  then:
    %on = LOW(EM %em, i32 0)
    %t = select P %on, V %a, V %b
    br label %end
  end:
    %r = phi V [ %b, %entry ], [ %t, %then ]
    %endif = JOIN(EM %em, P %rm)
    ret V %r";

#[test]
fn gotos_and_joins_conform() {
    expect("simdcf", IF, "");
    for (old, new, reason) in [
        ("select P %on, V %a, V %b", "zext P %on to V", "execution mask is used as data"),
        ("select P %on", "select P %rm", "resume mask is used as data"),
        ("ret V %r", "%l = LOW(EM %em, i32 0)\n%s = select P %l, V %r, V %a\nret V %s", "outlives"),
        ("P %rm)", "P zeroinitializer)", "exactly one join"),
        ("ret V", "%again = JOIN(EM ALL_ON, P %rm)\nret V", "exactly one join"),
        ("br i1 %none", "%sum = add V %a, %b\nbr i1 %none", "not the last of its block"),
        ("select P %on", "select i1 %none", "other than to branch"),
        ("%endif =", "%sum = add V %a, %b\n%endif =", "does not start with a join"),
        ("EM ALL_ON", "EM zeroinitializer", "neither the hardware's nor all ones"),
        ("P zeroinitializer", "P %p", "neither a goto's nor all zeros"),
        ("%on =", "%s = call i32 @llvm.genx.simdcf.savemask.v32i1(EM %em)\n%on =", "an unmask"),
    ] {
        expect("simdcf", &IF.replace(old, new), reason);
    }
}

#[test]
fn masks_go_round_a_loop_only_through_phis() {
    let simd_loop = "
        br label %loop
      loop:
        %now = phi EM [ ALL_ON, %entry ], [ %em, %loop ]
        %left = phi P [ zeroinitializer, %entry ], [ %rm, %loop ]
        %while = GOTO(EM %now, P %left, P %p)
        %em = extractvalue GOTO_T %while, 0
        %rm = extractvalue GOTO_T %while, 1
        %none = extractvalue GOTO_T %while, 2
        br i1 %none, label %end, label %loop
      end:
        %done = JOIN(EM %em, P %rm)
        ret V %a";
    expect("simdcf", simd_loop, "");
    expect("simdcf", &simd_loop.replace("[ %em,", "[ %now,"), "an execution mask outlives");
    expect("simdcf", &simd_loop.replace("P %rm)", "P %left)"), "a resume mask outlives");
}

#[test]
fn the_late_pass_leaves_masked_writes_and_one_extraction() {
    expect("simdcf-late", IF, "a select on the execution mask");
    let write = "call V @llvm.genx.wrregioni.v4i32.v4i32.i16.v4i1(V %b, V %a, i32 0, i32 4, \
                 i32 1, i16 0, i32 undef, P %on)";
    let late = IF.replace("select P %on, V %a, V %b", write);
    expect("simdcf-late", &late, "");
    let twice =
        late.replace("%on = LOW(EM %em", "%copy = extractvalue GOTO_T %if, 0\n%on = LOW(EM %copy");
    expect("simdcf", &twice, "");
    expect("simdcf-late", &twice, "extracted more than once");
}

#[test]
fn memops_leaves_no_access_under_a_uniform_mask() {
    let load = |mask| format!("%r = call V @__masked_load_i32(ptr %q, V {mask})\nret V %r");
    expect("memops", &load("splat (i32 -1)"), "all-on");
    expect("memops", &load("<i32 -1, i32 0, i32 -1, i32 -1>"), "");
    expect("memops", &load("%b"), "");
    let store = "call void @__pseudo_masked_store_i32(ptr %q, V %a, P zeroinitializer)\nret V %a";
    expect("memops", store, "all-off");
}

#[test]
fn simplify_leaves_none_of_its_forms() {
    let choice = "
        %first = insertelement <2 x i1> undef, i1 %c, i32 0
        %both = insertelement <2 x i1> %first, i1 true, i32 1
        %index = zext i1 %c to i32
        %x = extractelement <2 x i1> %both, i32 %index
        %r = select i1 %x, V %a, V %b
        ret V %r";
    expect("simplify", choice, "left as an extractelement");
    expect("simplify", &choice.replace("true, i32 1", "true, i32 0"), "");
    expect("simplify", &choice.replace("zext", "sext"), "");
    let phi = |input, output| {
        format!(
            "%in = {input}\nbr label %next\nnext:\n%phi = phi V [ %in, %entry ]\n%out = {output}\nret V %a"
        )
    };
    let (cast, lane) = ("bitcast V %phi to i128", "extractelement V %phi, i32 1");
    let (from_cast, from_lane) = ("bitcast i128 1 to V", "insertelement V undef, i32 5, i32 1");
    expect("simplify", &phi(from_cast, cast), "between bitcasts");
    expect("simplify", &phi(from_lane, lane), "separate lanes");
    expect("simplify", &phi(from_cast, lane), "");
}

#[test]
fn a_rule_binds_from_its_pass_until_one_may_undo_it() {
    let after =
        |passes: &[&str]| passes.iter().fold(Contract::default(), |it, pass| it.after(pass));
    let binds = |passes: &[&str], rule| after(passes).rules().contains(rule);
    assert!(Contract::default().rules().is_empty());
    assert!(binds(&["collapse"], MachineRules::REGISTERS));
    assert!(!binds(&["collapse"], MachineRules::MASKS));
    assert!(binds(&["simdcf", "collapse", "constants"], MachineRules::MASKS));
    assert!(binds(&["constants", "memops"], MachineRules::IMMEDIATES));
    assert!(!binds(&["constants", "collapse"], MachineRules::IMMEDIATES));
    assert!(after(&["simdcf"]).promised.contains(MachineRules::MASKS));
    assert!(after(&["simdcf", "collapse"]).promised.is_empty());
}
