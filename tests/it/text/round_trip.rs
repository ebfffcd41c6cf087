//! What is printed reads back the same, here and in LLVM.

use lanediff::generate::{GenerateOptions, Profile, generate_seeded};
use lanediff_simulator::ir::{ConstantKind, Function, Intrinsic, Module, Position, Type, Value};
use lanediff_simulator::text::{Dialect, FunctionText};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{OPAQUE, TYPED, read};
use crate::llvm_tools::{self, assert_assembles};

#[track_caller]
fn assert_round_trips(module: &Module) {
    let printed = module.to_string();
    let again = read(&printed).unwrap();
    assert!(again.same_code(module), "{printed}");
    assert_eq!(again.to_string(), printed);
    for dialect in [Dialect::Typed, Dialect::Opaque] {
        read(&module.display(dialect).to_string()).unwrap();
    }
}

#[test]
fn every_construct_round_trips() {
    assert_round_trips(&read(OPAQUE).unwrap());
    assert_round_trips(&read(TYPED).unwrap());
}

#[test]
fn llvm_sees_the_same_module_in_what_we_print() {
    for (opt, source) in [("opt-22", OPAQUE), ("opt-14", TYPED)] {
        let normalized = |text: &str| {
            let output = llvm_tools::run(opt, &["-S"], text)?;
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            String::from_utf8(output.stdout).ok()
        };
        assert_eq!(normalized(&read(source).unwrap().to_string()), normalized(source));
    }
}

#[test]
fn llvm_14_accepts_the_typed_dialect_of_an_opaque_module() {
    assert_assembles(14, &read(OPAQUE).unwrap().display(Dialect::Typed).to_string());
}

#[test]
fn generated_kernels_round_trip_and_assemble() {
    for &profile in Profile::ALL {
        for case in 0..40 {
            let module = generate_seeded(profile, &GenerateOptions::default(), 1, case);
            assert_round_trips(&module);
            if case < 2 {
                assert_assembles(14, &module.display(Dialect::Typed).to_string());
                assert_assembles(22, &module.display(Dialect::Opaque).to_string());
            }
        }
    }
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    let windows = format!("\u{feff}{}", OPAQUE.replace('\n', "\r\n").replace("  %", "\t%"));
    assert_eq!(read(windows.trim_end()).unwrap().to_string(), read(OPAQUE).unwrap().to_string());
}

#[test]
fn every_bit_of_a_float_survives() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for ty in [Type::HALF, Type::FLOAT, Type::DOUBLE] {
        let mut function = Function::new(ty, &[]);
        let block = function.append_block();
        let width = ty.lane_bits().unwrap();
        for _ in 0..2000 {
            // Sparse and dense patterns reach zeros, denormals, infinities and both kinds of NaN.
            let [a, b, c]: [u64; 3] = rng.random();
            let bits = [a, a & b & c, a | b | c, a << (width - 12)][rng.random_range(0..4)];
            let constant = function.constants.splat(ty, bits);
            function.at(Position::End(block)).select(Value::TRUE, constant, constant);
        }
        function.at(Position::End(block)).ret(Some(Value::Undef(ty)));
        assert_round_trips(&module_of(function));
    }
}

#[test]
fn wide_integers_are_little_endian_and_signed() {
    let module = read("@g = global i72 -258").unwrap();
    let bytes = [0xfe, 0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff];
    let initializer = module.globals["g"].initializer.unwrap();
    assert_eq!(module.constants.kind(initializer), Some(&ConstantKind::Bytes(bytes.into())));
    assert_eq!(module.to_string(), "@g = global i72 -258\n");
}

fn module_of(function: Function) -> Module {
    let mut module = Module::default();
    module.functions.insert("f".into(), function);
    module
}

#[test]
fn the_printer_renumbers_and_tells_names_apart() {
    let mut module = read(
        "@0 = global i8 0
         @1 = global i8 1
         define ptr @f(i32 %x, i32 %x.1) {
           %5 = add i32 %x, 1
           %7 = add i32 %x, 2
           %y = add i32 %7, 3
           ret ptr @1
         }",
    )
    .unwrap();
    module.globals.shift_remove("0");
    let function = &mut module.functions["f"];
    let insts: Vec<_> = function.all_insts().collect();
    function.erase(insts[0]);
    function.set_name(insts[2], "x");
    let expected = "@0 = global i8 1

define ptr @f(i32 %x, i32 %x.1) {
  %1 = add i32 %x, 2
  %x.2 = add i32 %1, 3
  ret ptr @0
}
";
    assert_eq!(module.to_string(), expected);
}

#[test]
fn an_intrinsic_is_declared_once_under_its_mangled_name() {
    let mut function = Function::new(Type::VOID, &[Type::FLOAT.vector(8)]);
    let block = function.append_block();
    let (one, zero) = (Value::i32(1), Value::i32(0));
    let arguments = [Value::Arg(0), zero, one, zero, Value::i16(4), Value::Undef(Type::I32)];
    let mut builder = function.at(Position::End(block));
    let read = builder.intrinsic(Intrinsic::RdRegion, Type::FLOAT, &arguments);
    builder.intrinsic(Intrinsic::RdRegion, Type::FLOAT, &arguments);
    builder.ret(None);
    assert_eq!(
        FunctionText::new(None, &function).inst(read.as_inst().unwrap()).to_string(),
        "%2 = call float @llvm.genx.rdregionf.f32.v8f32.i16\
         (<8 x float> %0, i32 0, i32 1, i32 0, i16 4, i32 undef)"
    );
    assert_eq!(module_of(function).to_string().matches("declare").count(), 1);
}

#[test]
fn debug_information_outlives_its_value() {
    let mut module = read(
        "define void @f() {
           %x = add i8 1, 2
           call void @llvm.dbg.value(metadata i8 %x, metadata !{}, metadata !DIExpression())
           ret void
         }",
    )
    .unwrap();
    let function = &mut module.functions["f"];
    let add = function.all_insts().next().unwrap();
    assert_eq!(function.erase_if_dead(add), 1);
    assert!(module.to_string().contains("(metadata i8 undef, "));
}
