//! A generated kernel with an input, as a program for `lli` and as one for the simulator.

use std::collections::BTreeSet;
use std::fmt::Write;

use bumpalo::Bump;
use lanediff::check::{self, Input, Lanes};
use lanediff::generate::{GenerateOptions, Profile, generate_seeded};
use lanediff_simulator::exec::{Cell, Choices, Halt, RunOptions, Simulator, World, Zeros};
use lanediff_simulator::ir::{Module, Type};
use lanediff_simulator::lower::{self, Primitive, Reading, Rules, Setting, Symbols};
use lanediff_simulator::text;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A kernel with `@drive`, which calls it on one input and leaves all its results in globals.
pub struct Case {
    pub number: u64,
    text: String,
    module: Module,
}

/// Bits that favour the edges of integers and of floats.
fn lane(rng: &mut Xoshiro256PlusPlus, element: Type) -> u64 {
    let bits = element.lane_bits().expect("a number");
    let (top, any) = (1u64 << (bits - 1), rng.random::<u64>());
    let small = f64::from(rng.random_range(-64..64)) / 4.0;
    let lane = match (rng.random_range(0..8), element) {
        (0, _) => [0, 1, u64::MAX, top, top - 1][rng.random_range(0..5)],
        (1..=3, Type::HALF) => half::f16::from_f64(small).to_bits().into(),
        (1..=3, Type::FLOAT) => (small as f32).to_bits().into(),
        (1..=3, Type::DOUBLE) => small.to_bits(),
        (1..=3, _) => small as i64 as u64,
        (4, _) => any >> rng.random_range(0..64) | any & top,
        _ => any,
    };
    lane & (top | (top - 1))
}

/// Random lanes for `ty`, as an integer constant with its type.
fn constant(rng: &mut Xoshiro256PlusPlus, ty: Type) -> String {
    let element = Type::int(ty.lane_bits().expect("numbers"));
    let lanes: Vec<_> =
        (0..ty.lanes()).map(|_| format!("{element} {}", lane(rng, ty.element()))).collect();
    let lanes = lanes.join(", ");
    if ty.is_vector() { format!("{} <{lanes}>", ty.with_element(element)) } else { lanes }
}

impl Case {
    pub fn new(number: u64) -> Self {
        let kernel = generate_seeded(Profile::Llvm, &GenerateOptions::default(), 0, number);
        let mut text = kernel.display(text::Dialect::Opaque).to_string();
        let (kernel, rng) =
            (&kernel.functions["kernel"], &mut Xoshiro256PlusPlus::seed_from_u64(number));
        let (mut body, mut arguments) = (String::new(), Vec::new());
        // Arguments depend on a load, so that LLVM computes with them rather than folds them.
        text.push_str("@zero = global i8 0\n");
        body.push_str("  %zero = load i8, ptr @zero\n  %yes = icmp eq i8 %zero, 0\n");
        for (index, ty) in kernel.params().iter().map(|param| param.ty).enumerate() {
            if let Some(element) = ty.pointee() {
                let ty = element.vector(1024 / element.lane_bits().expect("a buffer of numbers"));
                writeln!(text, "@buffer{index} = global {ty} zeroinitializer").unwrap();
                writeln!(body, "  store {}, ptr @buffer{index}", constant(rng, ty)).unwrap();
                arguments.push(format!("ptr @buffer{index}"));
            } else {
                writeln!(body, "  %c{index} = bitcast {} to {ty}", constant(rng, ty)).unwrap();
                writeln!(
                    body,
                    "  %a{index} = select i1 %yes, {ty} %c{index}, {ty} zeroinitializer"
                )
                .unwrap();
                arguments.push(format!("{ty} %a{index}"));
            }
        }
        let result = kernel.result;
        writeln!(body, "  call {result} @kernel({})", arguments.join(", ")).unwrap();
        if result != Type::VOID {
            // Lanes that are not whole bytes would leave padding in memory.
            let padded =
                |bits: u32| result.with_element(Type::int(bits.next_power_of_two().max(8)));
            let stored = result.int_bits().map_or(result, padded);
            let cast = if stored == result { "bitcast" } else { "zext" };
            writeln!(text, "@result = global {stored} zeroinitializer").unwrap();
            writeln!(body, "  %r = {cast} {result} %1 to {stored}").unwrap();
            writeln!(body, "  store {stored} %r, ptr @result").unwrap();
        }
        writeln!(text, "define void @drive() {{\n{body}  ret void\n}}").unwrap();
        Self { number, module: text::read("case", text.as_bytes()).unwrap(), text }
    }

    /// The name and the type of each global.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, Type)> {
        self.module.globals.iter().map(|(name, global)| (name.as_str(), global.ty))
    }

    /// Whether it computes with a vector of integers that are neither predicates nor whole words.
    pub fn has_odd_lanes(&self) -> bool {
        let is_odd = |ty: Type| {
            ty.is_vector() && !matches!(ty.int_bits(), None | Some(1 | 8 | 16 | 32 | 64))
        };
        self.module.functions.values().any(|f| f.all_insts().any(|inst| is_odd(f.type_of(inst))))
    }

    /// The case with `@observe`, which drives it and returns every output's lanes as integers.
    fn observed(&self) -> Module {
        let as_ints = |ty: Type| ty.with_element(Type::int(8 * lane_bytes(ty) as u32));
        let all = Type::structure(&self.outputs().map(|(_, ty)| as_ints(ty)).collect::<Vec<_>>());
        let mut text = format!("{}define {all} @observe() {{\n  call void @drive()\n", self.text);
        let mut so_far = String::from("zeroinitializer");
        for (index, (name, ty)) in self.outputs().enumerate() {
            let ty = as_ints(ty);
            writeln!(text, "  %v{index} = load {ty}, ptr @{name}, align 1").unwrap();
            writeln!(text, "  %s{index} = insertvalue {all} {so_far}, {ty} %v{index}, {index}")
                .unwrap();
            so_far = format!("%s{index}");
        }
        writeln!(text, "  ret {all} {so_far}\n}}").unwrap();
        text::read("case", text.as_bytes()).unwrap()
    }

    /// Every lane of the outputs, or why the simulator has no opinion.
    pub fn simulate(&self) -> Result<Vec<Simulated<'_>>, String> {
        let (module, arena, rules) = (&self.observed(), Bump::new(), Rules::default());
        let setting = Setting { module, rules, reading: Reading::Permissive, genx: false };
        let program = lower::lower(&arena, setting, "observe", &mut Symbols::default());
        let program = program.map_err(|error| error.to_string())?;
        for primitive in program.code {
            if let Primitive::External(call) = primitive {
                return Err(format!(
                    "{} is not modelled",
                    call.name.split('.').take(3).collect::<Vec<_>>().join(".")
                ));
            }
        }
        let mut simulator = Simulator::new(&arena, program);
        let options = RunOptions { choices: Choices::Every, steps: 1 << 24, placement: 0 };
        let results = match simulator.run(&mut World::default(), &mut Zeros, options, None).end {
            Err(Halt::Undetermined) => return Err("its course depends on undef".into()),
            end => end.unwrap_or_else(|halt| panic!("case {}: {halt:?}", self.number)),
        };
        let run = check::run(module, "observe", &Input::default(), rules, None, None).unwrap();
        let Some(Lanes::Many(printed)) = run.result else { panic!("`@observe` returns a struct") };
        let mut printed = printed.iter().map(ToString::to_string);
        let lanes = self.outputs().zip(results).flat_map(|((output, ty), &reg)| {
            (0..ty.lanes() as usize).map(move |index| (output, ty, reg, index))
        });
        let lanes = lanes.map(|(output, ty, reg, index)| {
            let (cell, printed) = (simulator.registers().lane(reg, index), printed.next().unwrap());
            Simulated { output, ty, index, cell, printed }
        });
        Ok(lanes.collect())
    }
}

/// One lane of an output.
#[derive(Debug)]
pub struct Simulated<'a> {
    pub output: &'a str,
    pub ty: Type,
    pub index: usize,
    /// All that the lane may be, as the check sees it.
    pub cell: Cell,
    /// What `run` prints for it.
    pub printed: String,
}

pub fn lane_bytes(ty: Type) -> usize {
    ty.lane_bits().expect("an output of numbers") as usize / 8
}

/// One program that runs each case and writes the bytes of its outputs.
pub fn program(cases: &[Case]) -> String {
    let (mut text, mut main) = (String::new(), String::new());
    let mut declarations = BTreeSet::from([String::from("declare i64 @write(i32, ptr, i64)")]);
    for case in cases {
        let own = format!("@case{}.", case.number);
        let renamed = case.text.replace('@', &own).replace(&format!("{own}llvm."), "@llvm.");
        for line in renamed.lines() {
            if line.starts_with("declare") {
                declarations.insert(line.into());
            } else {
                writeln!(text, "{line}").unwrap();
            }
        }
        writeln!(main, "  call void {own}drive()").unwrap();
        for (name, ty) in case.outputs() {
            let bytes = lane_bytes(ty) * ty.lanes() as usize;
            writeln!(main, "  call i64 @write(i32 1, ptr {own}{name}, i64 {bytes})").unwrap();
        }
    }
    let declarations = Vec::from_iter(declarations).join("\n");
    format!("{text}{declarations}\ndefine i32 @main() {{\n{main}  ret i32 0\n}}\n")
}
