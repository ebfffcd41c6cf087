//! `lanediff fuzz`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::options::{KernelArgs, StrictnessArgs, SubjectArgs, duration};
use super::progress::Progress;
use super::{Session, io};
use crate::campaign::supervisor::{Supervisor, serve};
use crate::campaign::{Campaign, CampaignError, Shard};
use crate::report::{CampaignReport, Overall, RunFolder};

const DEFAULT_CASES: u64 = 100_000;
const DEFAULT_OUT: &str = "lanediff-out";

/// Set, to the seed, in the worker that a campaign starts with its own command line.
const WORKER: &str = "LANEDIFF_WORKER";

/// Run generated kernels through passes, and minimize each failure
#[derive(Args)]
#[command(after_help = "\
Without --pass it tests the whole pipeline. Without --cases or --time it runs 100,000 cases.
Ctrl-C ends a campaign early, with its report.

Examples:
  lanediff fuzz --pass collapse --cases 1000000
  lanediff fuzz --pass all --target XeHPC --time 8h --seed 7 --shard 0/4 --out nightly")]
pub(super) struct Fuzz {
    #[command(flatten)]
    subject: SubjectArgs,

    /// How many cases to run, over all shards
    #[arg(long, value_name = "N")]
    cases: Option<u64>,

    /// How long to run, such as 60s or 8h
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,

    /// The most inputs to try on a kernel
    #[arg(long, value_name = "N", default_value_t = Campaign::INPUTS,
          value_parser = value_parser!(u32).range(1..))]
    inputs: u32,

    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    jobs: Option<u16>,

    /// Run part I, from 0, of N; give each part the same --seed
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,

    /// Where to make the run's folder [default: lanediff-out, if there are findings]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    kernels: KernelArgs,

    #[command(flatten)]
    strictness: StrictnessArgs,
}

impl Fuzz {
    pub fn run(self, session: &Session<'_>) -> Result<Overall> {
        let mut campaign = self.campaign(session)?;
        if let Ok(seed) = std::env::var(WORKER) {
            campaign.seed = seed.parse().context(WORKER)?;
            limit_memory(&campaign);
            serve(&campaign)?;
            return Ok(Overall::Agrees);
        }
        let out = self.out.as_deref().unwrap_or(Path::new(DEFAULT_OUT));
        let unwritable =
            |error| CampaignError::System(format!("cannot write to {}: {error}", out.display()));
        let mut folder = RunFolder::new(out, &campaign);
        if self.out.is_some() {
            folder.claim().map_err(unwritable)?;
        }
        for signal in [SIGINT, SIGTERM] {
            // The first finishes the report; a second does not wait for it.
            signal_hook::flag::register_conditional_default(signal, campaign.interrupt.clone())?;
            signal_hook::flag::register(signal, campaign.interrupt.clone())?;
        }
        let Campaign { subject, profile, seed, kernels, .. } = &campaign;
        let target = kernels.target.name;
        io::note(format_args!("fuzzing {subject} on {profile} kernels for {target}, seed {seed}"));

        let mut worker = Command::new(std::env::current_exe().context("cannot find this program")?);
        worker.args(std::env::args_os().skip(1)).env(WORKER, seed.to_string());
        let (start, mut progress) = (Instant::now(), Progress::new(&campaign));
        let mut supervisor = Supervisor::new(&campaign, worker, self.subject.timeout());
        let summary = campaign.run_on(&mut supervisor, start, |summary| {
            progress.show(summary);
            folder.update(&summary.groups).map_err(unwritable)
        })?;
        drop(progress);

        let report =
            CampaignReport { campaign: &campaign, summary: &summary, folder: Some(&folder) };
        let saved = folder.finish(&report.json());
        session.print(&report, || report.json())?;
        saved.map_err(unwritable)?;
        Ok(report.overall())
    }

    fn campaign<'p>(&self, session: &Session<'p>) -> Result<Campaign<'p>> {
        let subject = self.subject.or_all(session)?.on_machine(self.strictness.machine);
        subject.supports(self.kernels.generate_options().target)?;
        Ok(Campaign {
            profile: self.kernels.profile.unwrap_or_else(|| subject.profile()),
            seed: self.kernels.seed(),
            cases: self.cases.or(self.time.is_none().then_some(DEFAULT_CASES)),
            time: self.time,
            shard: self.shard,
            jobs: self.jobs.map_or(0, usize::from),
            kernels: self.kernels.generate_options(),
            inputs: self.inputs,
            strict_fp: self.strictness.strict_fp,
            ..Campaign::new(subject)
        })
    }
}

/// Makes a pass that allocates without end abort its worker, before it starves the machine.
#[cfg(unix)]
fn limit_memory(campaign: &Campaign<'_>) {
    const SHARED_BYTES: u64 = 4 << 30;
    const THREAD_BYTES: u64 = 256 << 20;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let bytes = SHARED_BYTES + THREAD_BYTES * campaign.jobs.max(cores) as u64;
    // A lower limit that is in force stays, and a campaign can do without either.
    // A command would inherit the limit, and one built with a sanitizer cannot start under it.
    if !campaign.subject.names_command()
        && rlimit::Resource::DATA.get_soft().is_ok_and(|current| current > bytes)
    {
        _ = rlimit::Resource::DATA.set(bytes, bytes);
    }
    _ = rlimit::Resource::CORE.set(0, 0);
}

#[cfg(not(unix))]
fn limit_memory(_: &Campaign<'_>) {}
