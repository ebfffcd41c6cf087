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
