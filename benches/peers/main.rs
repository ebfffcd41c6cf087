//! Times lanediff beside LLVM's own tools, in CPU time.
//!
//!     cargo bench --bench peers -- [--scale 0.1] [--seed N] [WORK]…

mod ourselves;
mod reduction;
mod workloads;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::Value;

const LANEDIFF: &str = env!("CARGO_BIN_EXE_lanediff");
const PASSES: [&str; 5] = ["collapse", "constants", "simdcf", "memops", "simplify"];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Work {
    Loop,
    Campaigns,
    Pairs,
    Parse,
    Reduce,
    Subjects,
    Threads,
    Libfuzzer,
}

#[derive(Parser)]
struct Options {
    /// What to time; everything by default.
    works: Vec<Work>,
    /// Multiplies the size of each workload.
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Chooses the kernels.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A kernel for `reduce` to use instead of its own.
    #[arg(long = "kernel")]
    kernels: Vec<PathBuf>,
    /// What ends the names of LLVM's programs.
    #[arg(long, default_value = "-22", allow_hyphen_values = true)]
    llvm_suffix: String,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// The CPU seconds, user and system, that `work` costs this process and those it waits for.
fn cpu_seconds<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let (result, [own, children]) = own_and_childrens_seconds(work)?;
    Ok((result, own + children))
}

fn own_and_childrens_seconds<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, [f64; 2])> {
    let so_far = |who| -> Result<f64> {
        let usage = getrusage(who)?;
        Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
    };
    let [own, children] = [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN];
    let (start, result) = ([so_far(own)?, so_far(children)?], work()?);
    Ok((result, [so_far(own)? - start[0], so_far(children)? - start[1]]))
}

fn run(command: &mut Command) -> Result<Output> {
    command.output().with_context(|| format!("cannot run {command:?}"))
}

/// The standard output of a command that must succeed.
fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = run(command)?;
    let said = [output.stdout.as_slice(), &output.stderr].map(String::from_utf8_lossy).concat();
    ensure!(output.status.success(), "{command:?} failed:\n{said:.2000}");
    Ok(output.stdout)
}

fn report(work: &str, unit: &str, ours: f64, peer: &str, theirs: f64, note: &str) {
    let ratio = ours / theirs;
    println!("{work:<15} {ours:>10.1} {theirs:>9.1}  {unit:<17} {ratio:>6.2}x  {peer}{note}");
}

struct Bench {
    options: Options,
    folder: tempfile::TempDir,
}

impl Bench {
    fn scaled(&self, size: f64) -> u64 {
        (size * self.options.scale).ceil() as u64
    }

    fn file(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text)?;
        Ok(path)
    }

    fn llvm(&self, tool: &str) -> Command {
        Command::new(format!("{tool}{}", self.options.llvm_suffix))
    }

    fn instcombine(&self, module: &Path) -> Command {
        let mut command = self.llvm("opt");
        command.arg("-passes=instcombine<no-verify-fixpoint>").arg(module);
        command
    }

    fn interpreter(&self, program: &Path) -> Command {
        let mut command = self.llvm("lli");
        command.arg("-force-interpreter").arg(program);
        command
    }

    /// Each side gets enough trips to hide its start-up, after both have agreed on a result.
    fn hot_loop(&self) -> Result<()> {
        let program = |trips| self.file("loop.ll", &workloads::hot_loop(self.options.seed, trips));
        let simulate = |path: &Path| -> Result<Value> {
            let output = output_of(Command::new(LANEDIFF).args(["run", "--json"]).arg(path))?;
            Ok(serde_json::from_slice::<Value>(&output)?["result"].take())
        };
        let (few, many) = (self.scaled(1e5), self.scaled(1e7));
        let path = program(few)?;
        let (output, theirs) = cpu_seconds(|| run(&mut self.interpreter(&path)))?;
        let result = simulate(&path)?;
        ensure!(result == serde_json::json!(output.status.code()), "{result}, but lli: {output:?}");
        let path = program(many)?;
        let (_, ours) = cpu_seconds(|| simulate(&path))?;
        let rate = |trips, seconds| (trips * workloads::LOOP_INSTRUCTIONS) as f64 / seconds / 1e6;
        let peer = "lli -force-interpreter";
        report("hot loop", "M instructions/s", rate(many, ours), peer, rate(few, theirs), "");
        Ok(())
    }

    /// The peer optimizes a batch of kernels and interprets each, before and after, on one input.
    /// Writing its kernels is not counted, whereas a campaign generates its own and tries four.
    fn campaigns(&self) -> Result<()> {
        let kernels = self.scaled(2000.0);
        let before = self.file("batch.ll", &workloads::batch(self.options.seed, kernels))?;
        let after = before.with_extension("bc");
        let ((), seconds) = cpu_seconds(|| {
            output_of(self.instcombine(&before).arg("-o").arg(&after))?;
            let lanes = output_of(&mut self.interpreter(&before))?;
            ensure!(lanes.split(|&byte| byte == b'\n').count() as u64 == kernels + 1);
            ensure!(lanes == output_of(&mut self.interpreter(&after))?, "opt changed a result");
            Ok(())
        })?;
        let theirs = kernels as f64 / seconds;
        let (cases, seed) = (self.scaled(1e5).to_string(), self.options.seed.to_string());
        for pass in PASSES {
            let mut command = Command::new(LANEDIFF);
            command.args(["fuzz", "--json", "--jobs", "1", "--inputs", "4", "--pass", pass]);
            command
                .args(["--cases", &cases, "--seed", &seed, "--out"])
                .arg(self.folder.path().join(pass));
            let (output, seconds) = cpu_seconds(|| run(&mut command))?;
            let summary: Value = serde_json::from_slice(&output.stdout)
                .with_context(|| format!("{command:?}: {output:?}"))?;
            let figure = |key: &str| summary[key].as_f64().with_context(|| format!("no `{key}`"));
            let note = format!(
                "; ours have {:.1} instructions and {:.2} defined inputs{}",
                figure("mean_instructions")?,
                figure("defined_inputs")? / figure("cases")?,
                if output.status.success() { "" } else { ", AND THE CAMPAIGN FAILED" },
            );
            let ours = figure("cases")? / seconds;
            report(&format!("fuzz {pass}"), "kernels/s", ours, "opt + lli", theirs, &note);
        }
        Ok(())
    }

    /// Both read two modules as text, and run each kernel of each on one input.
    fn pairs(&self) -> Result<()> {
        let (seed, count) = (self.options.seed, self.scaled(5000.0));
        let sides = |name: &str, text: &str| -> Result<[PathBuf; 2]> {
            let before = self.file(&format!("{name}.ll"), text)?;
            let after = before.with_extension("after.ll");
            output_of(self.instcombine(&before).args(["-S", "-o"]).arg(&after))?;
            Ok([before, after])
        };
        let kernels: String = (0..count).map(|number| workloads::kernel(seed, number)).collect();
        let (plain, driven) =
            (sides("plain", &kernels)?, sides("driven", &workloads::batch(seed, count))?);
        let mut check = Command::new(LANEDIFF);
        let (_, ours) =
            cpu_seconds(|| output_of(check.args(["check", "--inputs", "1"]).args(plain)))?;
        let interpret = |side: &PathBuf| output_of(&mut self.interpreter(side)).map(drop);
        let ((), theirs) = cpu_seconds(|| driven.iter().try_for_each(interpret))?;
        let [ours, theirs] = [ours, theirs].map(|seconds| count as f64 / seconds);
        report("check", "pairs/s", ours, "lli -force-interpreter", theirs, "");
        Ok(())
    }

    /// Ours reads the file, parses it, verifies it and frees it, in this process.
    fn parse(&self) -> Result<()> {
        let mut text = String::new();
        for number in 0.. {
            text += &workloads::kernel(self.options.seed, number);
            if text.len() as u64 >= self.scaled(5e7) {
                break;
            }
        }
        let path = self.file("large.ll", &text)?;
        let ((), ours) = cpu_seconds(|| {
            lanediff_simulator::text::read("large.ll", &std::fs::read(&path)?)?;
            Ok(())
        })?;
        let rate = |seconds| text.len() as f64 / seconds / 1e6;
        for (peer, flags) in
            [("llvm-as", None), ("llvm-as -disable-output", Some("-disable-output"))]
        {
            let (_, theirs) =
                cpu_seconds(|| output_of(self.llvm("llvm-as").args(flags).arg(&path)))?;
            report("parse, verify", "MB/s", rate(ours), peer, rate(theirs), "");
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let bench = Bench { options: Options::parse(), folder: tempfile::tempdir()? };
    if cfg!(debug_assertions) {
        println!("This is not a release build, so lanediff's figures are too low.");
    }
    println!(
        "{:<15} {:>10} {:>9}  {:<17} {:>7}  peer",
        "work", "lanediff", "peer", "unit", "ratio"
    );
    let asked = &bench.options.works;
    for work in if asked.is_empty() { Work::value_variants() } else { asked } {
        match work {
            Work::Loop => bench.hot_loop()?,
            Work::Campaigns => bench.campaigns()?,
            Work::Pairs => bench.pairs()?,
            Work::Parse => bench.parse()?,
            Work::Subjects => bench.subjects()?,
            Work::Threads => bench.threads()?,
            Work::Libfuzzer => bench.libfuzzer()?,
            Work::Reduce => bench.reduction()?,
        }
    }
    Ok(())
}
