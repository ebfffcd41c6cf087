//! `lanediff gen`.

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use serde_json::json;

use super::Session;
use super::options::KernelArgs;
use crate::campaign::Campaign;
use crate::report::Overall;
use crate::subject::Subject;
use crate::text::Dialect;

/// Print generated kernels, as one module
#[derive(Args)]
#[command(after_help = "\
Examples:
  lanediff gen --profile regions --seed 1
  lanediff gen --profile llvm --count 100 | opt -S -O2")]
pub(super) struct Gen {
    #[command(flatten)]
    kernels: KernelArgs,

    /// The number of the first kernel, as `fuzz` numbers its cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    case: u64,

    /// How many kernels to print
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    count: u64,

    /// How to print pointers: as-written, typed or opaque
    #[arg(long, default_value = "as-written")]
    dialect: Dialect,
}

impl Gen {
    pub fn run(self, session: &Session<'_>) -> Result<Overall> {
        let mut campaign = Campaign::new(Subject::new(&[]));
        campaign.profile = self.kernels.profile.unwrap_or(campaign.profile);
        campaign.kernels = self.kernels.generate_options();
        campaign.seed = self.kernels.seed();
        let Self { case, count, .. } = self;
        let module = match count {
            1 => campaign.kernel(case),
            _ => campaign.batch(case..case.checked_add(count).context("too many cases")?)?,
        };
        let Campaign { profile, seed, .. } = campaign;
        let text = module.display(self.dialect).to_string();
        let headed = format_args!("; profile {profile}, seed {seed}, case {case}\n{text}");
        session.print(headed, || json!({ "seed": seed, "module": text }))?;
        Ok(Overall::Agrees)
    }
}
