//! The command line: a file for each command. Printing and exit codes end here.

mod check;
mod completions;
mod fuzz;
mod generate;
mod io;
mod keeper;
mod known;
mod opt;
mod options;
mod progress;
mod reduce;
mod replay;
mod report;
mod run;
mod subject;
mod trace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::passes::Pass;
use crate::report::Overall;
use crate::subject::igc;

/// Differential testing and fuzzing for SIMD GPU optimizer passes
#[derive(Parser)]
#[command(
    name = "lanediff",
    version,
    after_help = "\
Examples:
  lanediff fuzz --pass collapse --time 60s
  lanediff check before.ll after.ll

Exit codes: 0 agrees, 1 differs, 2 bad usage or input, 3 inconclusive."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print one JSON object on standard output
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Fuzz(fuzz::Fuzz),
    Check(check::Check),
    Trace(trace::Trace),
    Reduce(reduce::Reduce),
    Replay(replay::Replay),
    Report(report::Report),
    Run(run::Run),
    Opt(opt::Opt),
    Gen(generate::Gen),
    Completions(completions::Completions),
    #[command(name = igc::WORKER_COMMAND, hide = true)]
    IgcWorker {
        passes: String,
    },
}

/// What every command is given.
struct Session<'p> {
    /// The passes that `--pass` can name.
    catalog: &'p [&'p dyn Pass],
    json: bool,
}

/// This program with its own command line, to be made a worker by a variable.
fn this_command() -> anyhow::Result<std::process::Command> {
    let program = anyhow::Context::context(std::env::current_exe(), "cannot find this program")?;
    let mut command = std::process::Command::new(program);
    command.args(std::env::args_os().skip(1));
    Ok(command)
}

/// Runs the command line of this process, with these passes behind `--pass`; `all` runs them in
/// this order. Call it first thing in `main`: `fuzz` starts the program again as its worker.
pub fn main(catalog: &[&dyn Pass]) -> ExitCode {
    let Cli { command, json } = Cli::parse();
    let session = Session { catalog, json };
    let result = match command {
        Command::Fuzz(command) => command.run(&session),
        Command::Check(command) => command.run(&session),
        Command::Trace(command) => command.run(&session),
        Command::Reduce(command) => command.run(&session),
        Command::Replay(command) => return command.run(&session),
        Command::Report(command) => command.run(&session),
        Command::Run(command) => command.run(&session),
        Command::Opt(command) => command.run(&session),
        Command::Gen(command) => command.run(&session),
        Command::Completions(command) => command.run(),
        Command::IgcWorker { passes } => igc::serve(&passes),
    };
    let overall = result.unwrap_or_else(|error| {
        io::complain(&error);
        Overall::Error
    });
    overall.exit_code().into()
}
