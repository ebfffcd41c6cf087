//! The `lanediff` command.

fn main() -> std::process::ExitCode {
    lanediff::cli::main(lanediff::passes::BUILT_IN)
}
