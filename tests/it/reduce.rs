//! The reducer against properties of the text, which need no pass.

use lanediff::generate::{GenerateOptions, Profile, generate_seeded};
use lanediff::ir::{Module, verify};
use lanediff::reduce::reduce;
use lanediff::text::parse;

/// The smallest form of a module that still holds all these words.
fn reduced(text: &str, words: &[&str]) -> String {
    let holds = |module: &Module| words.iter().all(|word| module.to_string().contains(word));
    reduce(parse(text).unwrap(), holds).to_string()
}

#[test]
fn control_flow_calls_and_decoration_go() {
    let text = "
        @g = global i32 0
        define internal i32 @callee(i32 noundef %x, i32 %unused) #0 {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %next = add nuw nsw i32 %i, 1000
          %product = mul nsw i32 %next, %x
          store i32 %product, ptr @g, !tag !0
          %more = icmp ult i32 %next, %x
          br i1 %more, label %loop, label %exit
        exit:
          ret i32 %i
        }
        define i32 @caller(i32 %x) {
          %r = call i32 @callee(i32 %x, i32 7)
          ret i32 %r
        }
        attributes #0 = { nounwind }
        !0 = !{}";
    let small = reduced(text, &["mul"]);
    assert_eq!(parse(&small).unwrap().instruction_count(), 2, "{small}");
    for gone in ["@g", "@caller", "nsw", "noundef", "nounwind", "!", "%unused", "label"] {
        assert!(!small.contains(gone), "{gone} in {small}");
    }
}

#[test]
fn vectors_narrow_with_their_intrinsics_and_masks() {
    let text = "
        declare <8 x i16> @llvm.smax.v8i16(<8 x i16>, <8 x i16>)
        define <8 x i16> @f(<8 x i16> %a, <8 x i16> %b) {
          %s = shufflevector <8 x i16> %a, <8 x i16> %b,
            <8 x i32> <i32 15, i32 1, i32 9, i32 3, i32 4, i32 5, i32 6, i32 7>
          %m = call <8 x i16> @llvm.smax.v8i16(<8 x i16> %s, <8 x i16> splat (i16 300))
          ret <8 x i16> %m
        }";
    let small = reduced(text, &["shufflevector", "call <"]);
    assert!(small.contains("@llvm.smax.v1i8(") && !small.contains("<8 x"), "{small}");
    assert!(!small.contains("300"), "{small}");
}

#[test]
fn regions_lose_their_rows_masks_and_variable_offsets() {
    let text = "
        declare <12 x float> @llvm.genx.wrregionf.v12f32.v4f32.i16.v4i1(
          <12 x float>, <4 x float>, i32, i32, i32, i16, i32, <4 x i1>)
        define <12 x float> @f(<4 x float> %new, i16 %at, <4 x i1> %mask) {
          %w = call <12 x float> @llvm.genx.wrregionf.v12f32.v4f32.i16.v4i1(
            <12 x float> undef, <4 x float> %new, i32 6, i32 2, i32 2, i16 %at, i32 6, <4 x i1> %mask)
          ret <12 x float> %w
        }";
    let small = reduced(text, &["wrregion"]);
    assert!(small.contains("call <1 x i8> @llvm.genx.wrregioni."), "{small}");
    assert!(small.contains("i16 0, i32 undef, i1 true)") && !small.contains("> undef"), "{small}");
}

#[test]
fn both_sides_of_a_bitcast_shrink_together() {
    let text = "
        define <7 x i32> @f(<14 x i16> %a) {
          %cast = bitcast <14 x i16> %a to <7 x i32>
          ret <7 x i32> %cast
        }";
    assert!(reduced(text, &["bitcast", "i16"]).contains("bitcast <2 x i16> %a to i32"));
}

/// Bisection comes before the edits that try each instruction.
#[test]
fn candidates_grow_far_slower_than_the_kernel() {
    let [short, long] = [40, 4000].map(|size| {
        let line = |n: usize| {
            let op = if n == size * 2 / 3 { "mul" } else { "xor" };
            format!("%v{} = {op} i32 %v{n}, %v{}\n", n + 1, n.saturating_sub(2))
        };
        let body: String = (0..size).map(line).collect();
        let text = format!("define i32 @f(i32 %v0) {{\n{body}ret i32 %v{size}\n}}");
        let mut asked = 0;
        let small = reduce(parse(&text).unwrap(), |candidate| {
            asked += 1;
            let mut functions = candidate.functions.values();
            functions.any(|f| f.all_insts().any(|inst| f.op(inst).keyword() == "mul"))
        });
        assert_eq!(small.instruction_count(), 2);
        asked
    });
    assert!(long < 4 * short, "{short} candidates, and then {long}");
}

/// Accepting only every few candidates walks every reduction through odd states.
#[test]
fn every_candidate_is_valid_and_the_search_ends() {
    for (&profile, case) in Profile::ALL.iter().flat_map(|it| (0..4).map(move |case| (it, case))) {
        let kernel = generate_seeded(profile, &GenerateOptions::default(), 3, case);
        let (size, mut asked) = (kernel.instruction_count(), 0_u64);
        let small = reduce(kernel, |candidate| {
            assert!(verify(candidate).is_ok());
            asked += 1;
            candidate.instruction_count() >= size / 2 && asked.is_multiple_of(case + 3)
        });
        assert!(small.instruction_count() < size, "{profile} {case}");
        verify(&parse(&small.to_string()).unwrap()).unwrap();
    }
}
