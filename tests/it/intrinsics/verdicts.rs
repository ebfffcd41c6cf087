//! What the check makes of rewrites of intrinsics.

use lanediff::check::{CheckOptions, Checker, Verdict};

use super::{execute, kernel};

/// The verdict in a word, and its reason. A difference must also replay from its input file.
#[track_caller]
fn verdict(signature: &str, before: &str, after: &str) -> String {
    let [before, after] = [before, after].map(|body| kernel(signature, body));
    let check = |input| {
        let options = CheckOptions { inputs: 200, input, ..CheckOptions::default() };
        Checker::default().check(&before, &after, &options).functions.pop().unwrap().verdict
    };
    match check(None) {
        Verdict::Differs(difference) => {
            let file = serde_json::to_string(&difference.input).unwrap();
            let replayed = check(serde_json::from_str(&file).unwrap());
            assert_eq!(replayed, Verdict::Differs(difference.clone()), "{file}");
            format!("differs: {}; {file}", difference.reason)
        }
        Verdict::Inconclusive(reason) => format!("inconclusive: {reason}"),
        _ => "agrees".into(),
    }
}

#[track_caller]
fn expect(signature: &str, before: &str, after: &str, parts: &[&str]) {
    let found = verdict(signature, before, after);
    assert!(found.starts_with(parts[0]) && parts.iter().all(|it| found.contains(it)), "{found}");
}

#[test]
fn surfaces_are_observed_like_memory() {
    let signature = "void (i32 %in, i32 %out, i32 %k)";
    let copy = |from: &str, to: &str| {
        format!(
            "%v = call <8 x i32> @llvm.genx.oword.ld.v8i32(i32 0, i32 {from}, i32 %k);\
             call void @llvm.genx.oword.st.v8i32(i32 {to}, i32 0, <8 x i32> %v);ret void"
        )
    };
    let in_halves = "%next = add i32 %k, 1;\
        %a = call <4 x i32> @llvm.genx.oword.ld.v4i32(i32 0, i32 %in, i32 %k);\
        %b = call <4 x i32> @llvm.genx.oword.ld.v4i32(i32 0, i32 %in, i32 %next);\
        call void @llvm.genx.oword.st.v4i32(i32 %out, i32 1, <4 x i32> %b);\
        call void @llvm.genx.oword.st.v4i32(i32 %out, i32 0, <4 x i32> %a);ret void";
    let whole = copy("%in", "%out");
    expect(signature, &whole, in_halves, &["agrees"]);
    expect(
        signature,
        &whole,
        &copy("%out", "%out"),
        &["differs: what surface2 ", r#""surfaces":{"1""#],
    );
    expect(signature, &whole, &copy("%in", "7"), &["differs: what surface"]);
    expect(signature, &whole, "ret void", &["differs"]);
}

#[test]
fn a_read_may_not_pass_a_write_to_what_may_be_the_same_surface() {
    let read = "%v = call <4 x i32> @llvm.genx.oword.ld.v4i32(i32 0, i32 %a, i32 0)";
    let write = "call void @llvm.genx.oword.st.v4i32(i32 %b, i32 0, [i32 1 2 3 4])";
    let [before, after] =
        [(read, write), (write, read)].map(|(x, y)| format!("{x};{y};ret <4 x i32> %v"));
    expect("<4 x i32> (i32 %a, i32 %b)", &before, &after, &["differs: the returned value"]);
}

#[test]
fn which_lane_wins_a_collision_is_open() {
    let signature = "void (<2 x i32> %at, <2 x i32> %v)";
    let scatter = |at: &str, data: &str| {
        format!(
            "%ta = shufflevector <2 x i32> %at, <2 x i32> undef, [i32 {at}];\
             %tv = shufflevector <2 x i32> %v, <2 x i32> undef, [i32 {data}];\
             call void @llvm.genx.scatter.scaled([i1 1 1], i32 2, i16 0, i32 1, i32 0, <2 x i32> %ta, <2 x i32> %tv);\
             ret void"
        )
    };
    expect(signature, &scatter("0 1", "0 1"), &scatter("1 0", "1 0"), &["agrees"]);
    expect(signature, &scatter("0 1", "0 1"), &scatter("1 0", "0 1"), &["differs"]);
}

#[test]
fn an_older_message_may_become_an_lsc_message() {
    let signature = "<2 x i32> (i32 %s, <2 x i32> %at, <2 x i1> %on, <2 x i32> %old)";
    let gather = "%r = call <2 x i32> @llvm.genx.gather.scaled(<2 x i1> %on, i32 1, i16 0, i32 %s, \
        i32 6, <2 x i32> %at, <2 x i32> %old);ret <2 x i32> %r";
    let load = |size| {
        format!(
            "%r = call <2 x i32> @llvm.vc.internal.lsc.load.bti(<2 x i1> %on, i8 2, i8 {size}, i8 1, \
             [i8 0 0], i32 %s, <2 x i32> %at, i16 1, i32 6, <2 x i32> %old);ret <2 x i32> %r"
        )
    };
    expect(signature, gather, &load(6), &["agrees"]);
    expect(signature, gather, &load(5), &["differs"]);
}

#[test]
fn an_integer_that_a_message_takes_as_an_address_gets_a_buffer() {
    let load = "%p = inttoptr i64 %a to ptr;%r = load <4 x i32>, ptr %p, align 4;ret <4 x i32> %r";
    let block =
        |name| format!("%r = call <4 x i32> @llvm.genx.svm.{name}(i64 %a);ret <4 x i32> %r");
    expect("<4 x i32> (i64 %a)", &block("block.ld"), load, &["agrees"]);
    expect("<4 x i32> (i64 %a)", load, &block("block.ld.unaligned"), &["agrees"]);
    expect("<4 x i32> (i64 %a)", load, &block("block.ld"), &["differs: the access is misaligned"]);
}

#[test]
fn thread_ids_are_searched_but_not_derived() {
    let id = |name| format!("%r = call i32 @llvm.genx.{name}();ret i32 %r");
    expect(
        "i32 ()",
        &id("group.id.x"),
        &id("group.id.y"),
        &["differs", r#""thread":{"group_id_x""#],
    );
    expect("i32 ()", &id("group.id.x"), "ret i32 0", &["differs"]);
    expect("i32 ()", &id("get.hwid"), &id("sr0"), &["inconclusive", "`%hw_id`"]);
}

#[test]
fn offsets_of_pointers_into_shared_local_memory_lead_nowhere_known() {
    let message = "%at = ptrtoint ptr addrspace(3) %p to i32;\
        %r = call <4 x i32> @llvm.genx.oword.ld.unaligned(i32 0, i32 254, i32 %at);ret <4 x i32> %r";
    let load = "%r = load <4 x i32>, ptr addrspace(3) %p;ret <4 x i32> %r";
    expect("<4 x i32> (ptr addrspace(3) %p)", load, message, &["inconclusive", "oword.ld"]);
}

#[test]
fn what_is_approximate_or_in_another_form_is_an_unknown_call() {
    let root = |name| format!("%r = call float @llvm.{name}.f32(float %x);ret float %r");
    expect("float (float %x)", &root("sqrt"), &root("genx.ieee.sqrt"), &["agrees"]);
    expect("float (float %x)", &root("sqrt"), &root("genx.sqrt"), &["inconclusive"]);
    let mad = |name| format!("%r = call i8 @llvm.genx.{name}.i8.i8(i8 %x, i8 %x, i8 1);ret i8 %r");
    expect("i8 (i8 %x)", &mad("ssmad.sat"), &mad("ssmad.sat"), &["agrees"]);
    expect("i8 (i8 %x)", &mad("ssmad.sat"), &mad("ssmad"), &["inconclusive"]);
}

#[test]
fn a_bfloat_operation_may_go_by_way_of_floats() {
    let signature = "bfloat (bfloat %a, bfloat %b)";
    let direct = "%r = fmul bfloat %a, %b;ret bfloat %r";
    let widened = |last| {
        format!(
            "%x = fpext bfloat %a to float;%y = fpext bfloat %b to float;%z = fmul float %x, %y;{last};%r = bitcast i16 %h to bfloat;ret bfloat %r"
        )
    };
    let rounded = widened("%h = call i16 @llvm.vc.internal.cast.to.bf16.i16.f32(float %z)");
    let cut = widened("%i = bitcast float %z to i32;%s = lshr i32 %i, 16;%h = trunc i32 %s to i16");
    expect(signature, direct, &rounded, &["agrees"]);
    expect(signature, &rounded, direct, &["agrees"]);
    expect(signature, direct, &cut, &["differs"]);
}

#[test]
fn assumptions_in_bundles_bind() {
    let assumed = r#"call void @llvm.assume(i1 true) ["align"(ptr %p, i64 16), "nonnull"(ptr %p)]"#;
    let load = |first, align| format!("{first};%r = load i8, ptr %p, align {align};ret i8 %r");
    expect("i8 (ptr %p)", &load(assumed, 1), &load("", 16), &["agrees"]);
    expect("i8 (ptr %p)", &load(assumed, 1), &load("", 32), &["differs"]);
}

#[test]
fn pointers_share_no_buffer_where_metadata_says_that_they_do_not() {
    let signature = "i32 (ptr %p, ptr %q)";
    let body = |note, result| {
        format!(
            "store i32 1, ptr %p{note};store float 2.0, ptr %q{note};%r = load i32, ptr %p;ret i32 {result}"
        )
    };
    expect(signature, &body("", "%r"), &body("", "1"), &["differs"]);
    expect(signature, &body(", !tbaa !0", "%r"), &body(", !tbaa !0", "1"), &["agrees"]);
}

#[test]
fn a_bad_id_or_surface_in_an_input_is_named() {
    let module = kernel("void ()", "ret void");
    for (input, complaint) in [
        (r#"{"thread": {"group_x": 1}}"#, "no `group_x`, only group_id_x"),
        (r#"{"thread": {"local_id": [1, 2]}}"#, "`local_id` has 3 lanes, not 2"),
        (r#"{"surfaces": {"1": {"-1": "00"}}}"#, "surface1 must fit 32 bits"),
    ] {
        let error = execute(&module, input).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_fast_masked_load_reads_past_the_last_active_lane() {
    let signature = "i32 (ptr %p)";
    let before = kernel(signature, "%r = load i32, ptr %p;ret i32 %r");
    let after = kernel(
        signature,
        "%v = call <4 x i32> @__masked_load_i32(ptr %p, [i32 -1 0 0 0]);\
         %r = extractelement <4 x i32> %v, i32 0;ret i32 %r",
    );
    let differs = |before, ispc: &str| {
        let mut options = CheckOptions::default();
        options.rules.ispc = ispc.parse().unwrap();
        Checker::default().check(before, &after, &options).functions[0].verdict != Verdict::Agrees
    };
    assert!(differs(&before, "--target=sse4-i32x4 --opt=fast-masked-vload"));
    assert!(!differs(&after, "--target=sse4-i32x4 --opt=fast-masked-vload"));
    assert!(!differs(&before, "--target=sse4-i32x4"));
    assert!(!differs(&before, "--target=avx2-i32x4 --opt=fast-masked-vload"));
}

#[test]
fn a_value_keeps_its_use_through_a_variable_and_a_cast() {
    let body = "%slots = alloca { i64, i64 };%second = getelementptr { i64, i64 }, ptr %slots, i32 0, i32 1;\
        %index = ptrtoint ptr %surface to i64;store i64 %index, ptr %slots;store i64 %a, ptr %second;\
        %wide = load i64, ptr %slots;%s = trunc i64 %wide to i32;%address = load i64, ptr %second;\
        %v = call <4 x i32> @llvm.genx.svm.block.ld(i64 %address);\
        call void @llvm.genx.oword.st(i32 %s, i32 0, <4 x i32> %v);ret void";
    expect("void (ptr %surface, i64 %a)", body, "ret void", &["differs: what surface"]);
}

#[test]
fn a_switch_may_become_a_jump_table() {
    let around = |jump: &str| format!("%i = and i8 %x, 1;{jump};even:;ret i8 4;odd:;ret i8 7");
    let table = |labels: [&str; 2]| {
        let [a, b] = labels.map(|it| format!("ptr blockaddress(@f, %{it})"));
        around(&format!(
            "%to = call ptr (i8, ...) @llvm.genx.jump.table(i8 %i, {a}, {b});\
             indirectbr ptr %to, [ label %odd, label %even ]"
        ))
    };
    let switch = around("switch i8 %i, label %odd [ i8 0, label %even ]");
    expect("i8 (i8 %x)", &switch, &table(["even", "odd"]), &["agrees"]);
    expect("i8 (i8 %x)", &switch, &table(["odd", "even"]), &["differs"]);
}
