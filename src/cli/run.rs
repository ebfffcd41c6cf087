//! `lanediff run`.

use std::fmt::Write;
use std::io::{BufWriter, stderr, stdout};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use lanediff_simulator::machine::MachineRules;
use serde_json::{Value, json};

use super::check::read_kernel;
use super::options::{TargetArgs, function_name};
use super::{Session, io};
use crate::check::promise::not_yet_established;
use crate::check::{
    Argument, CheckOptions, Execution, Input, RunError, Stored, Tracer, entry_points, run,
};
use crate::ir::{Module, Name, Target};
use crate::report::{Overall, RunTrace};

/// Run one function in the simulator, and print what it returns, outputs and stores
#[derive(Args)]
#[command(after_help = "\
An argument is a number, which fills every lane, or lanes such as 1,2,3,4. A pointer is `buf0`,
`buf1+16` and so on, to zeros. It exits 1 on undefined behaviour, and 3 if it cannot finish.

Examples:
  lanediff run kernel.ll --arg 1,2,3,4 --arg -7
  lanediff run after.ll --input input.json --machine --trace")]
pub(super) struct Run {
    /// The module; `-` is standard input
    #[arg(value_name = "KERNEL.ll")]
    file: PathBuf,

    /// The function to run [default: the only entry point]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    function: Option<Name>,

    /// The next argument
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    arguments: Vec<Argument>,

    /// Take arguments and memory from a file, such as a finding's input.json
    #[arg(long, value_name = "FILE", conflicts_with = "arguments")]
    input: Option<PathBuf>,

    /// Give up after this many instructions [default: never]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,

    /// Show each instruction, with the masks and the bytes of each register that it touches
    #[arg(long)]
    trace: bool,

    /// Run it as the hardware would
    #[arg(long)]
    machine: bool,

    #[command(flatten)]
    target: TargetArgs,
}

impl Run {
    pub fn run(self, session: &Session<'_>) -> Result<Overall> {
        let mut options = CheckOptions { function: self.function, ..self.target.check_options() };
        let module = read_kernel(&self.file, None, &options)?;
        if self.machine {
            options.rules.machine = machine_rules(&module, options.rules.target);
        }
        let function = options.function.map_or_else(|| only_entry_point(&module), Ok)?;
        let input = match &self.input {
            Some(path) => io::read_input(path)?,
            None => Input::from_arguments(self.arguments),
        };
        let execute = |tracer: Option<Tracer<'_>>| {
            run(&module, &function, &input, options.rules, self.steps, tracer)
        };
        let ran = if self.trace {
            // With `--json`, standard output holds one object and nothing else.
            let out: Box<dyn std::io::Write> =
                if session.json { Box::new(stderr()) } else { Box::new(stdout()) };
            let mut trace = RunTrace::new(&module, options.rules.target, BufWriter::new(out));
            let ran =
                execute(Some(&mut |program, at, registers| trace.observe(program, at, registers)));
            io::written(trace.finish())?;
            ran
        } else {
            execute(None)
        };
        let (overall, reason) = match ran {
            Ok(execution) => {
                session.print(as_text(&execution), || as_json(&execution))?;
                return Ok(Overall::Agrees);
            }
            Err(RunError::Input(error)) => return Err(error.into()),
            Err(RunError::Fault(reason)) => (Overall::Differs, reason),
            Err(RunError::Inconclusive(reason)) => (Overall::Inconclusive, reason),
        };
        io::note(format_args!("@{function} did not return: {reason}"));
        session.print("", || json!({ "result": null, "reason": reason }))?;
        Ok(overall)
    }
}

/// Every rule, but for those that would stop any kernel from early in compilation.
fn machine_rules(module: &Module, target: &Target) -> MachineRules {
    let early = not_yet_established(module, target) - MachineRules::IMMEDIATES;
    if early.contains(MachineRules::REGIONS) {
        io::note("note: the kernel is not legalized, so region limits are not checked");
    }
    MachineRules::all() - early
}

fn only_entry_point(module: &Module) -> Result<Name> {
    let names: Vec<&str> = entry_points(module).map(Name::as_str).collect();
    match names[..] {
        [] => bail!("the module defines no function"),
        [only] => Ok(only.into()),
        _ => bail!("choose a function with --function: @{}", names.join(", @")),
    }
}

/// A line for each call with effects and each stretch of memory stored to, and then the result.
fn as_text(Execution { result, calls, memory, .. }: &Execution) -> String {
    let mut text = String::new();
    for (callee, arguments) in calls {
        let arguments: Vec<String> = arguments.iter().map(ToString::to_string).collect();
        _ = writeln!(text, "call {callee}({})", arguments.join(", "));
    }
    for Stored { object, offset, bytes } in memory {
        _ = writeln!(text, "{object}{offset:+} holds {bytes}");
    }
    _ = writeln!(text, "{}", result.as_ref().map_or("void".into(), ToString::to_string));
    text
}

fn as_json(Execution { result, calls, memory, steps }: &Execution) -> Value {
    let call = |(callee, arguments): &(_, _)| json!({ "callee": callee, "arguments": arguments });
    let calls: Value = calls.iter().map(call).collect();
    json!({ "result": result, "calls": calls, "memory": memory, "steps": steps })
}
