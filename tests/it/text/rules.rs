//! Each rule of the verifier, on a body that breaks it.

use lanediff::text::Cause;
use lanediff_simulator::ir::{self, Function, Inst, Op, Type, Value};

use super::read;

fn kernel(body: &str) -> String {
    format!(
        "declare void @g(i32)
         declare void @any(i32, ...)
         %hidden = type opaque
         define void @f(i32 %n, float %x, <8 x i32> %v, <8 x i1> %m, <32 x i1> %em, i32* %p, i1 %c) {{
         entry:
           {}
           ret void
         }}",
        body.replace("@.", "@llvm.genx.")
    )
}

#[track_caller]
fn assert_each_refused(cases: &[(&str, &str)]) {
    for (body, message) in cases {
        let error = read(&kernel(body)).expect_err(body);
        assert!(error.cause() == Cause::InvalidIr && error.message().contains(message), "{error}");
    }
}

#[test]
fn operations_are_typed() {
    assert_each_refused(&[
        ("add float %x, %x", "`add` does not take `float`"),
        ("fadd i32 %n, %n", "`fadd` does not take `i32`"),
        ("fneg i32 %n", "does not take"),
        ("icmp eq float %x, %x", "does not take"),
        ("add i8 %n, 1", "has type `i32`, but is used as `i8`"),
        ("xor nsw i32 %n, 1", "cannot be marked nsw"),
        ("select fast i1 %c, i32 1, i32 2", "cannot be marked fast"),
        ("select i1 %c, i32 1, i8 2", "the second choice"),
        ("select <32 x i1> %em, <8 x i32> %v, <8 x i32> %v", "must be `<8 x i1>`"),
        ("trunc i32 %n to i32", "cannot `trunc`"),
        ("sext <8 x i32> %v to <4 x i64>", "cannot `sext`"),
        ("sitofp i32 %n to <1 x float>", "cannot `sitofp`"),
        ("fpext half 1.0 to bfloat", "cannot `fpext`"),
        ("bitcast <8 x i32> %v to <3 x i64>", "cannot `bitcast`"),
        ("bitcast i32* %p to i64", "cannot `bitcast`"),
        ("bitcast i32* %p to i32 addrspace(1)*", "cannot `bitcast`"),
        ("addrspacecast i32* %p to i8*", "cannot `addrspacecast`"),
        ("extractelement i32 %n, i32 0", "expected a vector"),
        ("extractelement <8 x i32> %v, float %x", "the index"),
        ("insertelement <8 x i32> %v, i8 1, i32 0", "the new element"),
        ("shufflevector <8 x i32> %v, <8 x i32> %v, <8 x i32> %v", "must be a constant"),
        ("shufflevector <8 x i32> %v, <8 x i32> %v, <1 x i32> <i32 16>", "names lane 16"),
        ("shufflevector <8 x i32> %v, <4 x i32> undef, <1 x i32> undef", "the second vector"),
        ("extractvalue { i8 } undef, 1", "no such member"),
        ("insertvalue { i8 } undef, i32 %n, 0", "the new member"),
        ("load i8, i32* %p", "does not point to `i8`"),
        ("store i32 %n, i32 %n", "expected a pointer"),
        ("alloca %hidden", "has no size"),
        ("alloca i8, float %x", "the count"),
        ("getelementptr i8, i32* %p, i32 1", "does not point to"),
        ("getelementptr { i8 }, { i8 }* null, i32 0, i32 %n", "names no member"),
        ("atomicrmw add i32* %p, i8 1 seq_cst", "does not point to"),
        ("call void @g(i8 1)", "is `void (i32)`, not `void (i8)`"),
        ("call i32 @g(i32 1)", "is `void (i32)`"),
        ("call void (...) @any()", "is `void (i32, ...)`"),
        ("call void @missing()", "neither defined nor declared"),
        ("call void %p()", "does not point to"),
    ]);
}

#[test]
fn control_flow_is_well_formed() {
    assert_each_refused(&[
        ("ret i32 1", "the returned value must be `void`"),
        ("br i32 %n, label %b, label %b \n b:", "the condition"),
        ("br label %entry", "entry block"),
        ("br label %nowhere", "never defined"),
        ("add i32 1, 1 \n b:", "does not end in a terminator"),
        ("switch i32 %n, label %b [i32 1, label %b i32 1, label %b] \n b:", "the same value"),
        ("switch i32 %n, label %b [i32 %n, label %b] \n b:", "must be a constant"),
        ("%a = add i32 %a, 1", "`%a` does not dominate"),
        ("%a = add i32 %b, 1 \n %b = add i32 1, 1", "`%b` does not dominate"),
        ("%n = add i32 1, 1", "defined twice"),
        ("%2 = add i32 1, 1 \n %1 = add i32 1, 1", "out of order"),
        (
            "br i1 %c, label %l, label %j \n l: %a = add i32 1, 1 br label %j \n j: add i32 %a, 1",
            "`%a` does not dominate",
        ),
        (
            "br i1 %c, label %l, label %j \n l: %a = add i32 1, 1 br label %j
             j: phi i32 [%a, %l], [%a, %entry]",
            "`%a` does not dominate `%entry`",
        ),
        ("br i1 %c, label %j, label %j \n j: phi i32 [1, %entry]", "from `%entry`: 2, not 1"),
        ("br label %j \n j: phi i32 [1, %entry], [1, %j]", "from `%j`: 0, not 1"),
        ("br i1 %c, label %j, label %j \n j: phi i8 [1, %entry], [2, %entry]", "different inputs"),
        ("br label %j \n j: add i8 1, 1 \n phi i8 [1, %entry]", "before all else"),
    ]);
}

fn read_region(result: &str, region: &str) -> String {
    format!("call {result} @.rdregioni(<8 x i32> %v, {region})")
}

fn write_region(new: &str, mask: &str) -> String {
    let region = "i32 0, i32 4, i32 1, i16 0, i32 undef";
    format!("call <8 x i32> @.wrregioni(<8 x i32> %v, {new} undef, {region}, {mask})")
}

#[test]
fn intrinsics_have_their_shapes() {
    let four = |region| read_region("<4 x i32>", region);
    assert_each_refused(&[
        (&four("i32 0, i32 4, i32 1, i16 0"), "expected 6 operands, found 5"),
        (&four("i32 0, i32 4, i32 %n, i16 0, i32 undef"), "the stride must be a constant"),
        (&four("i32 0, i32 undef, i32 1, i16 0, i32 undef"), "the width must be a constant"),
        (&four("i32 0, i32 4, i32 1, i16 0, i32 %n"), "the parent width"),
        (&four("i32 0, i32 4, i32 1, i32 0, i32 undef"), "the offset must be `i16`"),
        (&four("i32 0, i32 2, i32 1, <4 x i16> undef, i32 0"), "or `<2 x i16>`"),
        (&read_region("<4 x i16>", "i32 0, i32 4, i32 1, i16 0, i32 0"), "cannot be `<4 x i16>`"),
        ("call i1 @.rdregioni(<8 x i1> %m, i32 0, i32 1, i32 0, i16 0, i32 0)", "made of `i1`"),
        (&write_region("<4 x i32>", "<8 x i1> %m"), "or `<4 x i1>`"),
        (&write_region("<4 x float>", "i1 true"), "cannot be `<4 x float>`"),
        ("call <4 x i1> @.rdpredregion(<8 x i1> %m, i32 %n)", "the first lane"),
        ("call <4 x i1> @.wrpredregion(<8 x i1> %m, <4 x i1> undef, i32 0)", "the result"),
        ("call i8 @.vload(i32* %p)", "does not point to"),
        ("call i8 @\"llvm.genx.vload.a::b\"(i32* %p)", "does not point to"),
        ("call i8 @.constanti(i32 1)", "the result"),
        ("call i1 @.any(float %x)", "expected a predicate"),
        ("call i32 @.simdcf.savemask(<8 x i1> %m)", "do not fit"),
        ("call { <8 x i1>, i1 } @.simdcf.join(<8 x i1> %m, <8 x i1> %m)", "the execution mask"),
        ("call i1 @.simdcf.goto(<32 x i1> %em, <8 x i1> %m, <8 x i1> %m)", "the result"),
        ("call i1 @.simdcf.goto(<32 x i1> %em, <8 x i1> %m, i1 %c)", "the condition"),
    ]);
}

#[test]
fn what_is_wrong_only_when_it_runs_is_valid() {
    for body in [
        &read_region("<4 x i32>", "i32 0, i32 4, i32 1, i16 3000, i32 undef"),
        &read_region("<4 x i32>", "i32 0, i32 4, i32 -1, i16 1, i32 undef"),
        &read_region("<4 x i32>", "i32 0, i32 0, i32 1, i16 0, i32 undef"),
        &write_region("<16 x i32>", "i1 %c"),
        "extractelement <8 x i32> %v, i32 99",
        "ret void \n dead: %a = add i32 %a, 1",
    ] {
        read(&kernel(body)).unwrap();
    }
}

#[test]
fn mistakes_that_only_an_edit_can_make_are_found() {
    type Edit = fn(&mut Function, &[Inst]);
    let edits: [(Edit, &str); 7] = [
        (|f, insts| f.erase(insts[0]), "an operand has been erased"),
        (|f, insts| f.erase(insts[2]), "does not end in a terminator"),
        (|f, insts| f.set_type(insts[1], Type::I8), "the result must be `i32`"),
        (|f, insts| f.set_operands(insts[1], &[]), "expected 2 operands"),
        (|f, insts| f.set_operand(insts[1], 1, Value::TRUE), "must be `i32`, not `i1`"),
        (|f, insts| f.erase_block(f.block_of(insts[3]).unwrap()), "block that has been erased"),
        (|f, insts| _ = f.before(insts[1]).inst(Op::Ret, Type::VOID, &[]), "must come last"),
    ];
    for (edit, message) in edits {
        let mut module =
            read(&kernel("%a = add i32 %n, 1 mul i32 %a, 2 br label %b \n b:")).unwrap();
        let insts: Vec<_> = module.functions["f"].all_insts().collect();
        edit(&mut module.functions["f"], &insts);
        let error = ir::verify(&module).unwrap_err();
        assert!(error.to_string().contains(message), "{error}\n{module}");
    }
}
