//! What a verdict promises, one small pair at a time.

use lanediff::check::{CheckOptions, Checker, FunctionOutcome, Input, Kind, Verdict};
use lanediff::ir::Module;
use lanediff_simulator::text::read;

/// Makes a module GenX's.
const GENX: &str = "target triple = \"genx64-unknown-unknown\"\n";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Expect {
    Agrees,
    Differs(Kind),
    Inconclusive,
}
use Expect::{Agrees, Differs, Inconclusive};
use Kind::{Hang, NewUb, NewUndefined, WrongValue};

/// `signature` is `RESULT (PARAMETERS)`, and `;` ends a line of the body.
pub fn module(prelude: &str, signature: &str, body: &str) -> Module {
    let (result, params) = signature.split_once(" (").unwrap();
    let text =
        format!("{prelude}\ndefine {result} @f({params} {{\n{}\n}}\n", body.replace(';', "\n"));
    read("test.ll", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn outcome(sides: &[Module; 2], options: &CheckOptions) -> FunctionOutcome {
    Checker::default().check(&sides[0], &sides[1], options).functions.pop().unwrap()
}

/// Every difference must also replay from its input file.
#[track_caller]
fn check_in(
    prelude: &str,
    signature: &str,
    before: &str,
    after: &str,
    expected: Expect,
) -> FunctionOutcome {
    let sides = [before, after].map(|body| module(prelude, signature, body));
    let found = outcome(&sides, &CheckOptions { steps: 20_000, ..CheckOptions::default() });
    let verdict = match &found.verdict {
        Verdict::Proved | Verdict::Agrees => Agrees,
        Verdict::Inconclusive(_) => Inconclusive,
        Verdict::Differs(difference) => {
            let file = serde_json::to_string(&difference.input).unwrap();
            let input: Input = serde_json::from_str(&file).unwrap();
            let replayed =
                outcome(&sides, &CheckOptions { input: Some(input), ..CheckOptions::default() });
            assert_eq!(replayed.verdict, found.verdict, "{file}");
            Differs(difference.kind)
        }
    };
    assert_eq!(verdict, expected, "{found:#?}");
    found
}

#[track_caller]
fn check(signature: &str, before: &str, after: &str, expected: Expect) -> FunctionOutcome {
    check_in("", signature, before, after, expected)
}

const UNARY: &str = "i8 (i8 %x)";

#[test]
fn undef_may_become_anything_but_poison() {
    check(UNARY, "ret i8 undef", "ret i8 %x", Agrees);
    check(UNARY, "ret i8 %x", "ret i8 undef", Differs(NewUndefined));
    check(UNARY, "ret i8 poison", "ret i8 undef", Agrees);
    check(UNARY, "ret i8 undef", "ret i8 poison", Differs(NewUndefined));
    check_in(GENX, UNARY, "ret i8 undef", "ret i8 poison", Agrees);
    // Once poison has replaced an undef, folding may spread it. Known bits still bind a value.
    let widened =
        "%w = zext i8 undef to i16; %h = lshr i16 %w, 8; %r = trunc i16 %h to i8; ret i8 %r";
    check_in(GENX, UNARY, widened, "ret i8 poison", Agrees);
    check_in(GENX, UNARY, widened, "ret i8 1", Differs(WrongValue));
    check(UNARY, widened, "ret i8 poison", Differs(NewUndefined));
    check_in(GENX, UNARY, "ret i8 %x", "ret i8 poison", Differs(NewUndefined));
    check_in(
        GENX,
        UNARY,
        "%r = and i8 undef, 0; ret i8 %r",
        "%r = and i8 poison, 0; ret i8 %r",
        Agrees,
    );
}

#[test]
fn an_undef_that_happens_to_be_right_is_still_found() {
    check(UNARY, "ret i8 0", "ret i8 undef", Differs(NewUndefined));
    check(UNARY, "ret i8 %x", "%r = or i8 %x, undef; ret i8 %r", Differs(NewUndefined));
}

#[test]
fn known_bits_survive_masking() {
    check(UNARY, "%r = and i8 undef, 1; ret i8 %r", "ret i8 1", Agrees);
    check(UNARY, "%r = and i8 undef, 1; ret i8 %r", "ret i8 2", Differs(WrongValue));
    let half_undef = "%v = insertelement <2 x i8> undef, i8 %x, i32 0; %w = bitcast <2 x i8> %v to i16; %r = trunc i16 %w to i8; ret i8 %r";
    check(UNARY, half_undef, "ret i8 %x", Agrees);
    check(UNARY, half_undef, "ret i8 0", Differs(WrongValue));
}

#[test]
fn a_frozen_value_is_one_choice() {
    check(UNARY, "%f = freeze i8 undef; %r = add i8 %f, %x; ret i8 %r", "ret i8 %x", Agrees);
    check(UNARY, "ret i8 0", "%f = freeze i8 poison; %r = sub i8 %f, %f; ret i8 %r", Agrees);
    check(UNARY, "ret i8 0", "%f = freeze i8 poison; ret i8 %f", Differs(NewUndefined));
    check(UNARY, "%f = freeze i8 poison; ret i8 %f", "ret i8 poison", Differs(NewUndefined));
}

#[test]
fn branching_on_a_choice() {
    let branch = |condition: &str| {
        format!("{condition}; br i1 %c, label %a, label %b; a:; ret i8 %x; b:; ret i8 %x")
    };
    check(UNARY, "ret i8 %x", &branch("%c = xor i1 undef, true"), Differs(NewUb));
    check(UNARY, "ret i8 %x", &branch("%c = freeze i1 undef"), Agrees);
    // Only an approximation calls this condition undef.
    check(
        UNARY,
        "ret i8 %x",
        &branch("%u = and i8 undef, 1; %m = mul i8 %u, 3; %c = icmp eq i8 %m, 2"),
        Agrees,
    );
    check(UNARY, &branch("%c = freeze i1 undef"), "ret i8 0", Inconclusive);
}

#[test]
fn poison_fills_a_wider_lane_except_in_genx() {
    let narrowed = "%v = insertelement <2 x i8> poison, i8 %x, i32 0; %w = bitcast <2 x i8> %v to i16; %b = bitcast i16 %w to <2 x i8>; %r = extractelement <2 x i8> %b, i32 0; ret i8 %r";
    check(UNARY, "ret i8 %x", narrowed, Differs(NewUndefined));
    check_in(GENX, UNARY, "ret i8 %x", narrowed, Agrees);
}

#[test]
fn a_flag_may_be_dropped_but_not_added() {
    let flagged = [
        ("add", "nsw"),
        ("add", "nuw"),
        ("sub", "nsw"),
        ("sub", "nuw"),
        ("mul", "nsw"),
        ("mul", "nuw"),
        ("shl", "nsw"),
        ("shl", "nuw"),
        ("lshr", "exact"),
        ("ashr", "exact"),
        ("udiv", "exact"),
        ("sdiv", "exact"),
        ("or", "disjoint"),
    ];
    for (op, flag) in flagged {
        let [plain, strict] =
            ["", flag].map(|flag| format!("%r = {op} {flag} i8 %x, 3; ret i8 %r"));
        check(UNARY, &strict, &plain, Agrees);
        check(UNARY, &plain, &strict, Differs(NewUndefined));
    }
}

#[test]
fn undefined_behaviour_binds_only_after() {
    check(UNARY, "%r = udiv i8 %x, %x; ret i8 %r", "ret i8 1", Agrees);
    check(UNARY, "ret i8 1", "%r = udiv i8 %x, %x; ret i8 %r", Differs(NewUb));
    check(UNARY, "unreachable", "ret i8 1", Inconclusive);
    let saturated = "%r = call i8 @llvm.uadd.sat.i8(i8 %x, i8 1); ret i8 %r";
    let prelude = "declare i8 @llvm.uadd.sat.i8(i8, i8)";
    check_in(
        prelude,
        "noundef i8 (i8 %x)",
        saturated,
        "%r = add nuw i8 %x, 1; ret i8 %r",
        Differs(NewUb),
    );
}

#[test]
fn an_endless_loop_is_a_hang_after_and_no_verdict_before() {
    let endless = "br label %l; l:; br label %l";
    check(UNARY, "ret i8 %x", endless, Differs(Hang));
    check(UNARY, endless, "ret i8 %x", Inconclusive);
}

#[test]
fn the_search_reaches_constants_and_says_what_it_missed() {
    let guarded = |test: &str, value: u8| {
        format!(
            "{test}; br i1 %c, label %rare, label %usual; rare:; ret i32 {value}; usual:; ret i32 0"
        )
    };
    let magic = "%c = icmp eq i32 %x, 305419896";
    check("i32 (i32 %x)", &guarded(magic, 1), &guarded(magic, 2), Differs(WrongValue));
    let never = "%s = mul i32 %x, %x; %c = icmp eq i32 %s, 2";
    let notes = check("i32 (i32 %x)", &guarded(never, 1), &guarded(never, 2), Agrees).notes;
    assert_eq!(notes, ["never reached before: %rare", "never reached after: %rare"]);
}

const FLOATS: &str = "float (float %x, float %y)";

#[test]
fn any_nan_matches_one_that_arithmetic_made() {
    check(FLOATS, "%r = fmul float %x, 1.0; ret float %r", "ret float %x", Agrees);
    check(FLOATS, "ret float %x", "%r = fmul float %x, 1.0; ret float %r", Agrees);
    check(
        FLOATS,
        "%r = fsub float -0.0, %x; ret float %r",
        "%r = fneg float %x; ret float %r",
        Agrees,
    );
    check(
        FLOATS,
        "%r = fdiv float 0.0, 0.0; ret float %r",
        "ret float 0x7FF0000000000000",
        Differs(WrongValue),
    );
    check(FLOATS, "%r = fsub float %x, %x; ret float %r", "ret float 0.0", Differs(WrongValue));
}

#[test]
fn fast_math_widens_what_is_allowed_and_no_more() {
    check(FLOATS, "%r = fadd float %x, 0.0; ret float %r", "ret float %x", Differs(WrongValue));
    check(FLOATS, "%r = fadd nsz float %x, 0.0; ret float %r", "ret float %x", Agrees);
    check(FLOATS, "%r = fsub nnan float %x, %x; ret float %r", "ret float 0.0", Agrees);
    check(
        FLOATS,
        "%r = fdiv arcp float %x, 3.0; ret float %r",
        "%r = fmul float %x, 0x3FD5555560000000; ret float %r",
        Agrees,
    );
    let there_and_back =
        "%s = fadd reassoc nsz float %x, %y; %r = fsub reassoc nsz float %s, %y; ret float %r";
    check(FLOATS, there_and_back, "ret float %x", Agrees);
    check(FLOATS, there_and_back, "ret float %y", Differs(WrongValue));
}

#[test]
fn intels_float_liberties_are_allowed_named_and_bounded() {
    let declarations = "declare float @llvm.fma.f32(float, float, float)\ndeclare float @llvm.minnum.f32(float, float)";
    let genx = format!("{GENX}{declarations}");
    let fused = (
        "%m = fmul float %x, %y; %r = fadd float %m, %x; ret float %r",
        "@llvm.fma.f32(float %x, float %y, float %x)",
    );
    let minimum = (
        "%c = fcmp olt float %x, %y; %r = select i1 %c, float %x, float %y; ret float %r",
        "@llvm.minnum.f32(float %x, float %y)",
    );
    for (before, call) in [fused, minimum] {
        let after = format!("%r = call float {call}; ret float %r");
        assert!(check_in(&genx, FLOATS, before, &after, Agrees).notes[0].contains("liberties"));
        check_in(declarations, FLOATS, before, &after, Differs(WrongValue));
        check_in(&genx, FLOATS, before, "ret float %y", Differs(WrongValue));
        let sides = [before, &after].map(|body| module(&genx, FLOATS, body));
        let strict = outcome(&sides, &CheckOptions { strict_fp: true, ..CheckOptions::default() });
        assert!(matches!(strict.verdict, Verdict::Differs(_)));
    }
}

const POINTERS: &str = "i32 (ptr %p, ptr %q)";

#[test]
fn memory_that_outlives_the_call_is_observed() {
    check(POINTERS, "store i32 0, ptr %p; ret i32 0", "ret i32 0", Differs(WrongValue));
    check(POINTERS, "%v = load i32, ptr %p; store i32 %v, ptr %p; ret i32 0", "ret i32 0", Agrees);
    check(POINTERS, "%a = alloca i32; store i32 1, ptr %a; ret i32 0", "ret i32 0", Agrees);
    check_in(
        "@g = global i32 0",
        POINTERS,
        "store i32 0, ptr @g; ret i32 0",
        "ret i32 0",
        Differs(WrongValue),
    );
    let table = "@t = constant { [2 x i16], ptr } { [2 x i16] [i16 1, i16 2], ptr @u }\n@u = internal constant i32 7";
    let through = "%a = getelementptr i8, ptr @t, i64 8; %b = load ptr, ptr %a; %c = load i32, ptr %b; %d = load i32, ptr @t; %r = add i32 %c, %d; ret i32 %r";
    check_in(table, POINTERS, through, "ret i32 131080", Agrees);
}

#[test]
fn pointers_may_alias_unless_they_are_noalias() {
    let (before, after) = (
        "store i32 1, ptr %p; store i32 2, ptr %q; %r = load i32, ptr %p; ret i32 %r",
        "store i32 1, ptr %p; store i32 2, ptr %q; ret i32 1",
    );
    check(POINTERS, before, after, Differs(WrongValue));
    check("i32 (ptr noalias %p, ptr %q)", before, after, Agrees);
}

#[test]
fn a_buffer_may_end_where_the_accesses_do() {
    let (narrow, wide) = (
        "%r = load i32, ptr %p; ret i32 %r",
        "%w = load i64, ptr %p, align 4; %r = trunc i64 %w to i32; ret i32 %r",
    );
    check(POINTERS, wide, narrow, Agrees);
    check(POINTERS, narrow, wide, Differs(NewUb));
    check("i32 (ptr dereferenceable(8) %p)", narrow, wide, Agrees);
    check(POINTERS, narrow, "%r = load i32, ptr %p, align 64; ret i32 %r", Differs(NewUb));
}

#[test]
fn pointers_are_found_in_memory_and_in_integers() {
    let chase = |offset: u8| {
        format!(
            "%a = load ptr, ptr %p; %b = getelementptr i32, ptr %a, i64 {offset}; %r = load i32, ptr %b; ret i32 %r"
        )
    };
    check(POINTERS, &chase(1), &chase(2), Differs(WrongValue));
    let store = |value: u8| {
        format!(
            "%s = shl i64 %i, 2; %a = add i64 %base, %s; %p = inttoptr i64 %a to ptr; store i32 {value}, ptr %p; ret void"
        )
    };
    check("void (i64 %base, i64 %i)", &store(1), &store(2), Differs(WrongValue));
}

#[test]
fn where_the_stack_lies_is_never_a_difference() {
    let address = "%a = alloca i32; %r = ptrtoint ptr %a to i64; ret i64 %r";
    check("i64 ()", &format!("%dead = alloca i8; {address}"), address, Inconclusive);
    let escapes = "%a = alloca i32; call void @sink(ptr %a); ret void";
    check_in(
        "declare void @sink(ptr)",
        "void ()",
        &format!("%dead = alloca i8; {escapes}"),
        escapes,
        Agrees,
    );
}

#[test]
fn calls_without_a_body() {
    let prelude =
        "declare void @sink(i8)\ndeclare i8 @pure(i8) readnone\ndeclare i8 @other(i8) readnone";
    let sinks =
        |a: &str, b: &str| format!("call void @sink(i8 {a}); call void @sink(i8 {b}); ret i8 0");
    check_in(prelude, UNARY, &sinks("%x", "undef"), &sinks("%x", "1"), Agrees);
    check_in(prelude, UNARY, &sinks("%x", "1"), &sinks("1", "%x"), Differs(WrongValue));
    let twice =
        "%a = call i8 @pure(i8 %x); %b = call i8 @pure(i8 %x); %r = add i8 %a, %b; ret i8 %r";
    let scaled =
        |callee: &str, by: u8| format!("%a = call i8 {callee}; %r = mul i8 %a, {by}; ret i8 %r");
    check_in(prelude, UNARY, twice, &scaled("@pure(i8 %x)", 2), Agrees);
    check_in(prelude, UNARY, twice, &scaled("@pure(i8 %x)", 3), Differs(WrongValue));
    check_in(prelude, UNARY, twice, &scaled("@other(i8 %x)", 2), Inconclusive);
    check_in(prelude, UNARY, twice, &scaled("@pure(i8 0)", 2), Inconclusive);
}

#[test]
fn recursion_keeps_each_calls_values() {
    let sum = "define internal i8 @sum(i8 %n) {\n%z = icmp eq i8 %n, 0\nbr i1 %z, label %end, label %more\nend:\nret i8 0\nmore:\n%m = sub i8 %n, 1\n%s = call i8 @sum(i8 %m)\n%r = add i8 %s, %n\nret i8 %r\n}";
    let formula = "%w = zext i8 %x to i32; %n = add i32 %w, 1; %p = mul i32 %w, %n; %h = lshr i32 %p, 1; %r = trunc i32 %h to i8; ret i8 %r";
    check_in(sum, UNARY, "%r = call i8 @sum(i8 %x); ret i8 %r", formula, Agrees);
}

#[test]
fn what_is_not_modelled_is_never_agreement() {
    let variadic = "%r = va_arg ptr %p, i32; ret i32 %r";
    check(POINTERS, variadic, variadic, Inconclusive);
    check(POINTERS, "ret i32 0", variadic, Inconclusive);
}

const REGIONS: &str = "declare <4 x i16> @llvm.genx.rdregioni.direct(<8 x i16>, i32, i32, i32, i16, i32)
declare <4 x i16> @llvm.genx.rdregioni.rows(<8 x i16>, i32, i32, i32, <2 x i16>, i32)
declare <8 x i16> @llvm.genx.wrregioni.masked(<8 x i16>, <4 x i16>, i32, i32, i32, i16, i32, <4 x i1>)";

fn shuffle(lanes: &[u8]) -> String {
    let mask = lanes.iter().map(|lane| format!("i32 {lane}")).collect::<Vec<_>>().join(", ");
    let count = lanes.len();
    format!(
        "%r = shufflevector <8 x i16> %v, <8 x i16> %w, <{count} x i32> <{mask}>; ret <{count} x i16> %r"
    )
}

#[test]
fn a_read_region_takes_the_lanes_of_the_formula() {
    let signature = "<4 x i16> (<8 x i16> %v, <8 x i16> %w)";
    let read = |form: &str, rest: &str| {
        format!(
            "%i = add i16 2, 4; %r = call <4 x i16> @llvm.genx.rdregioni.{form}(<8 x i16> %v, {rest}); ret <4 x i16> %r"
        )
    };
    let defined = [
        (read("direct", "i32 0, i32 4, i32 2, i16 2, i32 undef"), [1, 3, 5, 7]),
        (read("direct", "i32 3, i32 2, i32 1, i16 4, i32 undef"), [2, 3, 5, 6]),
        (read("direct", "i32 0, i32 1, i32 0, i16 10, i32 undef"), [5, 5, 5, 5]),
        (read("direct", "i32 4, i32 2, i32 -1, i16 2, i32 undef"), [1, 0, 5, 4]),
        (read("direct", "i32 2, i32 2, i32 1, i16 %i, i32 0"), [3, 4, 5, 6]),
        (read("rows", "i32 99, i32 2, i32 2, <2 x i16> <i16 10, i16 0>, i32 0"), [5, 7, 0, 2]),
    ];
    for (region, lanes) in defined {
        check_in(REGIONS, signature, &shuffle(&lanes), &region, Agrees);
    }
    let undefined = [
        "i32 0, i32 4, i32 2, i16 4, i32 undef",
        "i32 0, i32 4, i32 1, i16 1, i32 undef",
        "i32 0, i32 0, i32 1, i16 0, i32 undef",
        "i32 0, i32 4, i32 2, i16 %i, i32 0",
        "i32 2, i32 2, i32 1, i16 %i, i32 4",
        "i32 0, i32 4, i32 1, i16 undef, i32 0",
    ];
    for region in undefined {
        check_in(
            REGIONS,
            signature,
            "ret <4 x i16> undef",
            &read("direct", region),
            Differs(NewUb),
        );
    }
}

#[test]
fn the_highest_enabled_lane_of_a_write_wins() {
    let signature = "<8 x i16> (<8 x i16> %v, <8 x i16> %w)";
    let write = |region: &str| {
        let new = "%n = shufflevector <8 x i16> %w, <8 x i16> undef, <4 x i32> <i32 0, i32 1, i32 2, i32 3>";
        format!(
            "{new}; %r = call <8 x i16> @llvm.genx.wrregioni.masked(<8 x i16> %v, <4 x i16> %n, {region}, i32 undef, <4 x i1> <i1 1, i1 1, i1 1, i1 0>); ret <8 x i16> %r"
        )
    };
    check_in(
        REGIONS,
        signature,
        &shuffle(&[0, 10, 2, 9, 4, 5, 6, 7]),
        &write("i32 0, i32 2, i32 2, i16 2"),
        Agrees,
    );
    // The lane that is out of range is masked off, which does not excuse it.
    check_in(
        REGIONS,
        signature,
        "ret <8 x i16> undef",
        &write("i32 0, i32 4, i32 1, i16 10"),
        Differs(NewUb),
    );
}

#[test]
fn a_write_of_more_lanes_than_its_vector_has_is_undefined() {
    let write = "%r = call <1 x i8> @llvm.genx.wrregioni.w(<1 x i8> undef, <2 x i8> %v, \
        i32 0, i32 1, i32 0, i16 0, i32 undef, i1 true); ret <1 x i8> %r";
    check("<1 x i8> (<2 x i8> %v)", "ret <1 x i8> undef", write, Differs(NewUb));
}
