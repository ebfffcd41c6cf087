//! Reducing a failing kernel, beside `llvm-reduce`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use lanediff::check::CheckOptions;
use lanediff::ir::{IntPredicate, Module, Op};
use lanediff::reduce::reduce_failure;
use lanediff::subject::Runner;
use lanediff::{Pass, PassContext, Refusal, Subject, text};

use super::{Bench, LANEDIFF, cpu_seconds, output_of, report, workloads};

const FAULT: &str = "sed 's/icmp slt/icmp ult/'";
const SIZE: usize = 200;

/// [`FAULT`] as a pass.
struct Unsigned;

impl Pass for Unsigned {
    fn name(&self) -> &'static str {
        "unsigned"
    }

    fn run(&self, module: &mut Module, _: &mut PassContext<'_>) -> Result<(), Refusal> {
        for function in module.functions.values_mut() {
            for inst in function.all_insts().collect::<Vec<_>>() {
                if function.op(inst) == Op::ICmp(IntPredicate::Slt) {
                    function.set_op(inst, Op::ICmp(IntPredicate::Ult));
                }
            }
        }
        Ok(())
    }
}

/// Reduces one file into another.
type Reducer = fn(&Bench, &Path, &Path) -> Result<()>;

fn read(path: &Path) -> Result<Module> {
    Ok(text::read(&path.display().to_string(), &std::fs::read(path)?)?)
}

fn with_a_pass(_: &Bench, kernel: &Path, small: &Path) -> Result<()> {
    let (subject, options) = (Subject::new(&[&Unsigned]), CheckOptions::default());
    let (kernel, interrupt) = (read(kernel)?, AtomicBool::new(false));
    let trial = Runner::new(&subject).test(&kernel, &options);
    ensure!(trial.fault.is_some(), "the kernel does not fail");
    let reduced = reduce_failure(&subject, kernel, &trial, &options, &interrupt, |_| {});
    Ok(std::fs::write(small, reduced.to_string())?)
}

fn with_a_command(_: &Bench, kernel: &Path, small: &Path) -> Result<()> {
    let mut command = Command::new(LANEDIFF);
    output_of(command.arg("reduce").arg(kernel).args(["--external", FAULT, "-o"]).arg(small))?;
    Ok(())
}

/// Its test is `lanediff check`, which costs less than running `lli` on both sides would.
fn with_llvm_reduce(bench: &Bench, kernel: &Path, small: &Path) -> Result<()> {
    let test = r#""$1" check "$3" --external "$2" --inputs 24 > /dev/null 2>&1; test $? = 1"#;
    let script = bench.file("test.sh", test)?;
    let mut command = bench.llvm("llvm-reduce");
    command.args(["--test", "/bin/sh", "--test-arg"]).arg(script);
    command.args(["--test-arg", LANEDIFF, "--test-arg", FAULT]);
    output_of(command.arg(kernel).arg("-o").arg(small))?;
    Ok(())
}

impl Bench {
    pub(super) fn reduction(&self) -> Result<()> {
        let own = |number| {
            let text = workloads::kernel_of_size(self.options.seed, number, SIZE);
            self.file(&format!("kernel{number}.ll"), &text)
        };
        let kernels: Vec<PathBuf> = match &self.options.kernels[..] {
            [] => (0..self.scaled(3.0)).map(own).collect::<Result<_>>()?,
            given => given.to_vec(),
        };
        let measure = |reduce: Reducer| -> Result<(f64, Vec<usize>)> {
            let (small, mut seconds, mut sizes) = (self.file("small.ll", "")?, 0.0, Vec::new());
            for kernel in &kernels {
                seconds += cpu_seconds(|| reduce(self, kernel, &small))?.1;
                sizes.push(read(&small)?.instruction_count());
            }
            Ok((60.0 * kernels.len() as f64 / seconds, sizes))
        };
        let (theirs, their_sizes) = measure(with_llvm_reduce)?;
        let works: [(&str, Reducer); 2] =
            [("reduce, command", with_a_command), ("reduce, pass", with_a_pass)];
        for (work, reduce) in works {
            let (ours, sizes) = measure(reduce)?;
            let note = format!("; ours leave {sizes:?} instructions, and it {their_sizes:?}");
            report(work, "kernels/minute", ours, "llvm-reduce", theirs, &note);
        }
        Ok(())
    }
}
