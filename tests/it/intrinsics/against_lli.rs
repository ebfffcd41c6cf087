//! Each intrinsic beside `lli`, which runs either the same code or its meaning in plain LLVM.

use std::fmt::Write;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{execute, source};
use crate::llvm_tools;

const INPUTS: usize = 60;

/// Code for us and code for `lli`. Both make `%r`, an integer of `bits` bits, from `%a`, `%b` and
/// `%c`, which have `from` bits.
struct Case {
    from: u32,
    bits: u32,
    sides: [String; 2],
}

fn same(bits: u32, code: &str) -> Case {
    Case { from: bits, bits, sides: [code.into(), code.into()] }
}

impl Case {
    fn definition(&self, side: usize, name: &str) -> String {
        let Self { from, bits, .. } = self;
        let resize = |to: &str, from: u32, value: &str, bits: u32| {
            let cast = [(from > bits, "trunc"), (from < bits, "zext"), (true, "bitcast")];
            format!("{to} = {} i{from} {value} to i{bits};", cast.iter().find(|it| it.0).unwrap().1)
        };
        let arguments = ["%a", "%b", "%c"].map(|it| resize(it, 64, &format!("{it}.in"), *from));
        format!(
            "define i64 @{name}(i64 %a.in, i64 %b.in, i64 %c.in) {{;{}{};{}ret i64 %out;}};",
            arguments.concat(),
            self.sides[side],
            resize("%out", *bits, "%r", 64)
        )
    }

    /// Numbers at and near the ends of ranges, among others.
    fn inputs(&self, rng: &mut Xoshiro256PlusPlus) -> Vec<[u64; 3]> {
        let mut lane = || match rng.random_range(0..4) {
            0 => rng.random_range(-4..=4i64) as u64,
            1 => (1u64 << (self.from - 1)).wrapping_add_signed(rng.random_range(-2..=2)),
            2 => rng.random::<u64>() >> rng.random_range(0..64),
            _ => rng.random(),
        };
        (0..INPUTS).map(|_| [lane(), lane(), lane()]).collect()
    }
}

fn compare(cases: &[Case]) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let inputs: Vec<_> = cases.iter().map(|case| case.inputs(&mut rng)).collect();
    let definitions =
        cases.iter().enumerate().map(|(n, case)| case.definition(1, &format!("f{n}")));
    let mut program = source(&definitions.collect::<String>());
    program += "@format = constant [6 x i8] c\"%lld\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n\
        define void @show(ptr %f, ptr %table) {\nentry:\nbr label %next\nnext:\n\
        %i = phi i64 [0, %entry], [%j, %next]\n%at = getelementptr [3 x i64], ptr %table, i64 %i\n\
        %all = load [3 x i64], ptr %at\n%a = extractvalue [3 x i64] %all, 0\n\
        %b = extractvalue [3 x i64] %all, 1\n%c = extractvalue [3 x i64] %all, 2\n\
        %r = call i64 %f(i64 %a, i64 %b, i64 %c)\ncall i32 (ptr, ...) @printf(ptr @format, i64 %r)\n";
    writeln!(
        program,
        "%j = add i64 %i, 1\n%end = icmp eq i64 %j, {INPUTS}\nbr i1 %end, label %done, label %next\ndone:\nret void\n}}"
    )
    .unwrap();
    let mut main = String::from("define i32 @main() {\n");
    for (n, inputs) in inputs.iter().enumerate() {
        let words: Vec<_> =
            inputs.as_flattened().iter().map(|&it| format!("i64 {}", it as i64)).collect();
        writeln!(program, "@t{n} = constant [{} x i64] [{}]", words.len(), words.join(", "))
            .unwrap();
        writeln!(main, "call void @show(ptr @f{n}, ptr @t{n})").unwrap();
    }
    let output =
        llvm_tools::run("lli-22", &["-O0"], &format!("{program}{main}ret i32 0\n}}")).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let mut expected = printed.lines();
    for (case, inputs) in cases.iter().zip(inputs) {
        let text = source(&case.definition(0, "f"));
        let module = lanediff_simulator::text::read("case.ll", text.as_bytes()).unwrap();
        for input in inputs {
            let ran = execute(&module, &format!(r#"{{"arguments": {input:?}}}"#)).unwrap();
            let found = ran.result.unwrap().to_string();
            assert_eq!(found, expected.next().unwrap(), "on {input:x?}:\n{text}");
        }
    }
}

#[test]
fn genx_integer_arithmetic_is_exact_arithmetic_cut_or_clamped() {
    // The name, how many operands it takes, the exact result, and whether 64 bits are allowed.
    let formulas = [
        ("trunc.sat", 1, "%e = add i128 %x, 0", true),
        ("add.sat", 2, "%e = add i128 %x, %y", true),
        ("add3.sat", 3, "%s = add i128 %x, %y;%e = add i128 %s, %z", false),
        ("mul.sat", 2, "%e = mul i128 %x, %y", false),
        ("avg", 2, "%s = add i128 %x, %y;%t = add i128 %s, 1;%e = ashr i128 %t, 1", false),
        ("avg.sat", 2, "%s = add i128 %x, %y;%t = add i128 %s, 1;%e = ashr i128 %t, 1", false),
    ];
    let mut cases = Vec::new();
    for (name, count, exact, takes_64) in formulas {
        let widths = [(8, 8), (16, 32), (32, 8), (32, 32), (32, 64), (64, 64), (64, 16)];
        for (from, bits) in widths.into_iter().filter(|widths| takes_64 || widths.0 < 64) {
            for signs in ["ss", "su", "us", "uu"] {
                let arguments = ["%a", "%b", "%c"].map(|it| format!("i{from} {it}"));
                let ours = format!(
                    "%r = call i{bits} @llvm.genx.{signs}{name}.i{bits}.i{from}({})",
                    arguments[..count].join(", ")
                );
                let cast = if signs.ends_with('s') { "sext" } else { "zext" };
                let size = 1i128 << (bits - u32::from(signs.starts_with('s')));
                let (least, most) = match name.strip_suffix(".sat") {
                    Some(_) => (if signs.starts_with('s') { -size } else { 0 }, size - 1),
                    None => (i128::MIN, i128::MAX),
                };
                let theirs = format!(
                    "%x = {cast} i{from} %a to i128;%y = {cast} i{from} %b to i128;\
                     %z = {cast} i{from} %c to i128;{exact};\
                     %low = call i128 @llvm.smax.i128(i128 %e, i128 {least});\
                     %high = call i128 @llvm.smin.i128(i128 %low, i128 {most});\
                     %r = trunc i128 %high to i{bits}"
                );
                cases.push(Case { from, bits, sides: [ours, theirs] });
            }
        }
    }
    compare(&cases);
}

#[test]
fn atomic_instructions() {
    let around = |middle: &str| {
        let code = format!(
            "%p = alloca i16, align 2;store atomic i16 %a, ptr %p seq_cst, align 2;{middle};\
             fence seq_cst;%new = load atomic i16, ptr %p seq_cst, align 2;\
             %mixed = mul i16 %old, 31;%r = add i16 %mixed, %new"
        );
        same(16, &code)
    };
    let operations =
        "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat";
    let mut cases: Vec<_> = operations
        .split(' ')
        .map(|op| {
            around(&format!("%old = atomicrmw volatile {op} ptr %p, i16 %b seq_cst, align 2"))
        })
        .collect();
    cases.push(around(
        "%odd = and i16 %b, 1;%near = xor i16 %a, %odd;\
         %both = cmpxchg ptr %p, i16 %near, i16 %c seq_cst seq_cst;\
         %was = extractvalue { i16, i1 } %both, 0;%swapped = extractvalue { i16, i1 } %both, 1;\
         %old = select i1 %swapped, i16 %was, i16 7",
    ));
    compare(&cases);
}

#[test]
fn llvm_arithmetic() {
    let shift = |name| {
        same(16, &format!("%n = and i16 %b, 15;%r = call i16 @llvm.{name}.i16(i16 %a, i16 %n)"))
    };
    // Which NaN it is does not matter.
    let floats = |code: &str| {
        let code = format!(
            "%x = bitcast i32 %a to float;%y = bitcast i32 %b to float;{code};\
             %nan = fcmp uno float %z, 0.0;%some = select i1 %nan, float 7.0, float %z;\
             %r = bitcast float %some to i32"
        );
        same(32, &code)
    };
    compare(&[
        shift("sshl.sat"),
        shift("ushl.sat"),
        floats("%z = call float @llvm.minimumnum.f32(float %x, float %y)"),
        floats("%z = call float @llvm.maximumnum.f32(float %x, float %y)"),
        floats("%n = srem i32 %b, 300;%z = call float @llvm.ldexp.f32.i32(float %x, i32 %n)"),
        floats("%z = call float @llvm.ldexp.f32.i32(float %x, i32 %b)"),
        same(
            32,
            "%i = sitofp i32 %a to double;%x = fmul double %i, 0.25;\
             %away = call i64 @llvm.lround.i64.f64(double %x);%even = call i64 @llvm.lrint.i64.f64(double %x);\
             %twice = add i64 %away, %away;%sum = add i64 %twice, %even;%r = trunc i64 %sum to i32",
        ),
    ]);
}

/// `lli` needs a run-time library for `bfloat`, so LLVM's constant folder is the judge.
#[test]
fn bfloat_arithmetic_is_what_llvm_folds_it_to() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut text = String::new();
    for n in 0..600 {
        let a: u16 = rng.random();
        let b = if rng.random() { rng.random() } else { a ^ rng.random_range(0..0x400) };
        // Doubles and integers at and just beside a tie.
        let tie = f64::from(f32::from_bits(u32::from(a & 0x7f7f) << 16 | 0x8000)).to_bits();
        let operation = match n % 6 {
            4 => format!(
                "fptrunc double 0x{:016X} to bfloat",
                tie.wrapping_add_signed(rng.random_range(-1..=1))
            ),
            5 => format!(
                "sitofp i32 {} to bfloat",
                (i32::from(a & 0x1ff) << 22) + rng.random_range(-1..=1)
            ),
            op => format!("{} bfloat 0xR{a:04X}, 0xR{b:04X}", ["fadd", "fsub", "fmul", "fdiv"][op]),
        };
        writeln!(text, "define bfloat @f{n}() {{\n%r = {operation}\nret bfloat %r\n}}").unwrap();
    }
    let folded = llvm_tools::run("opt-22", &["-S", "-passes=instsimplify"], &text).unwrap().stdout;
    assert!(!String::from_utf8_lossy(&folded).contains("%r"));
    let [before, after] = [text.as_bytes(), &folded]
        .map(|text| lanediff_simulator::text::read("bfloat.ll", text).unwrap());
    // Both ways round, so that a result left open does not pass.
    for (before, after) in [(&before, &after), (&after, &before)] {
        let options = lanediff::check::CheckOptions::default();
        let outcome = lanediff::check::Checker::default().check(before, after, &options);
        assert_eq!(outcome.functions.len(), 600);
        for function in outcome.functions {
            assert_eq!(function.verdict, lanediff::check::Verdict::Agrees, "{}", function.name);
        }
    }
}
