//! Plain LLVM programs that both lanediff and LLVM's tools can run.

use std::fmt::Write;

use lanediff_simulator::ir::Type;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// The vector instructions in a kernel, and in one trip of the loop.
const SIZE: usize = 40;
/// The instructions of one trip: those, three phis, and three that count.
pub const LOOP_INSTRUCTIONS: u64 = SIZE as u64 + 6;

/// Straight-line code in the making.
struct Writer {
    rng: Xoshiro256PlusPlus,
    text: String,
    count: usize,
}

impl Writer {
    fn new(seed: u64) -> Self {
        Self { rng: Xoshiro256PlusPlus::seed_from_u64(seed), text: String::new(), count: 0 }
    }

    /// Adds an instruction, and returns its name.
    fn emit(&mut self, instruction: &str) -> String {
        self.count += 1;
        writeln!(self.text, "  %t{} = {instruction}", self.count).unwrap();
        format!("%t{}", self.count)
    }

    /// A vector constant whose lanes are random numbers, shaped by `shape`.
    fn constant(&mut self, ty: Type, shape: impl Fn(i32) -> i32) -> String {
        let (element, shift) = (ty.element(), 32 - ty.lane_bits().unwrap());
        let lane = |_| format!("{element} {}", shape(self.rng.random::<i32>() >> shift));
        format!("<{}>", (0..ty.lanes()).map(lane).collect::<Vec<_>>().join(", "))
    }

    /// Operation number `kind` of the mix, on `x` and perhaps `y`.
    fn operation(&mut self, kind: usize, ty: Type, x: &str, y: &str) -> String {
        let lanes = ty.lanes();
        let instruction = match kind % 8 {
            0 => format!("add {ty} {x}, {y}"),
            // An odd factor loses no bits, so lanes do not decay to zero.
            1 => format!("mul {ty} {x}, {}", self.constant(ty, |lane| lane | 1)),
            2 | 5 => format!("xor {ty} {x}, {y}"),
            3 => format!("shl {ty} {x}, {}", self.constant(ty, |lane| lane & 3)),
            4 => format!("add {ty} {x}, {}", self.constant(ty, |lane| lane | 1)),
            6 => {
                let less = self.emit(&format!("icmp slt {ty} {x}, {y}"));
                // Choosing `y` would make a minimum, and `lli` cannot interpret that intrinsic.
                let other = self.constant(ty, |lane| lane);
                format!("select <{lanes} x i1> {less}, {ty} {x}, {ty} {other}")
            }
            _ => {
                let indices = Type::I32.vector(lanes);
                let mask = self.constant(indices, |lane| lane & (2 * lanes as i32 - 1));
                format!("shufflevector {ty} {x}, {ty} {y}, {indices} {mask}")
            }
        };
        self.emit(&instruction)
    }

    /// Continues a chain of values with an operation on the last and a recent one.
    fn extend(&mut self, chain: &mut Vec<String>, kind: usize, ty: Type) {
        let (last, earlier) = chain.split_last().unwrap();
        let other = earlier[earlier.len().saturating_sub(5)..].choose(&mut self.rng).unwrap();
        chain.push(self.operation(kind, ty, last, other));
    }
}

/// `@main` goes round a loop on `<16 x i32>`, and returns seven bits of the result.
pub fn hot_loop(seed: u64, trips: u64) -> String {
    let (mut writer, ty) = (Writer::new(seed), Type::I32.vector(16));
    let mut chain = vec![String::from("%older"), String::from("%newer")];
    while writer.count < SIZE {
        let is_last = writer.count + 1 == SIZE;
        let kind = if is_last { 0 } else { chain.len() };
        writer.extend(&mut chain, kind, ty);
    }
    let [.., older, newer] = &chain[..] else { unreachable!("the chain starts with two") };
    let [first, second] = [(); 2].map(|()| writer.constant(ty, |lane| lane));
    format!(
        "define i32 @main() {{
start:
  br label %again
again:
  %trip = phi i32 [0, %start], [%trips, %again]
  %older = phi {ty} [{first}, %start], [{older}, %again]
  %newer = phi {ty} [{second}, %start], [{newer}, %again]
{}  %trips = add i32 %trip, 1
  %over = icmp eq i32 %trips, {trips}
  br i1 %over, label %end, label %again
end:
  %word = extractelement {ty} {newer}, i32 0
  %top = lshr i32 %word, 25
  ret i32 %top
}}
",
        writer.text
    )
}

/// Three views of one 32-byte register. A kernel takes one of each, and returns the first.
fn views() -> [Type; 3] {
    [Type::I32.vector(8), Type::I16.vector(16), Type::I8.vector(32)]
}

/// `@kernelN`, in which every value reaches the result.
pub fn kernel(seed: u64, number: u64) -> String {
    kernel_of_size(seed, number, SIZE)
}

/// As [`kernel`], with this many instructions.
pub fn kernel_of_size(seed: u64, number: u64, size: usize) -> String {
    let (mut writer, views) = (Writer::new(seed << 32 | number), views());
    let mut carried: Option<(String, Type)> = None;
    for (stage, &ty) in views.iter().enumerate().rev() {
        let start = match &carried {
            Some((value, from)) => writer.emit(&format!("bitcast {from} {value} to {ty}")),
            None => writer.constant(ty, |lane| lane),
        };
        let mut chain = vec![start, format!("%in{stage}")];
        writer.extend(&mut chain, 0, ty);
        while writer.count < size * (views.len() - stage) / views.len() {
            let kind = writer.rng.random_range(0..8);
            writer.extend(&mut chain, kind, ty);
        }
        carried = chain.pop().map(|value| (value, ty));
    }
    let params = views.iter().enumerate().map(|(index, ty)| format!("{ty} noundef %in{index}"));
    let (params, (result, ty)) = (params.collect::<Vec<_>>().join(", "), carried.unwrap());
    format!("define {ty} @kernel{number}({params}) {{\n{}  ret {ty} {result}\n}}\n", writer.text)
}

/// Kernels, and a `@main` that prints the lanes of each on one input.
pub fn batch(seed: u64, kernels: u64) -> String {
    let (mut main, result) = (Writer::new(seed), views()[0]);
    let mut text = (0..kernels).map(|number| kernel(seed, number)).collect::<String>();
    for number in 0..kernels {
        let arguments = views().map(|ty| format!("{ty} {}", main.constant(ty, |lane| lane)));
        let lanes = main.emit(&format!("call {result} @kernel{number}({})", arguments.join(", ")));
        main.emit(&format!("call i32 @print({result} {lanes})"));
    }
    let mut print = Writer::new(seed);
    let lanes = (0..result.lanes()).map(|lane| {
        format!(", i32 {}", print.emit(&format!("extractelement {result} %all, i32 {lane}")))
    });
    let call = format!("call i32 (ptr, ...) @printf(ptr @line{})", lanes.collect::<String>());
    let written = print.emit(&call);
    let line = "%x ".repeat(result.lanes() as usize);
    writeln!(text, "@line = constant [{} x i8] c\"{line}\\0A\\00\"", line.len() + 2).unwrap();
    writeln!(text, "declare i32 @printf(ptr, ...)").unwrap();
    writeln!(text, "define i32 @print({result} %all) {{\n{}  ret i32 {written}\n}}", print.text)
        .unwrap();
    writeln!(text, "define i32 @main() {{\n{}  ret i32 0\n}}", main.text).unwrap();
    text
}
