//! `lanediff completions`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, io};
use crate::report::Overall;

/// Print a script that completes these commands in a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  lanediff completions bash > ~/.local/share/bash-completion/completions/lanediff
  lanediff completions fish > ~/.config/fish/completions/lanediff.fish")]
pub(super) struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Overall> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "lanediff", &mut script);
        io::print(String::from_utf8(script)?)?;
        Ok(Overall::Agrees)
    }
}
