//! `lanediff fuzz`.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::keeper::Keeper;
use super::options::{KernelArgs, StrictnessArgs, SubjectArgs, duration};
use super::progress::Progress;
use super::{Session, io, known, replay, this_command};
use crate::campaign::supervisor::{Supervisor, serve};
use crate::campaign::{Campaign, CampaignError, Shard};
use crate::fuzzing::Artifact;
use crate::report::{CampaignReport, Overall, counted};

const DEFAULT_CASES: u64 = 100_000;

/// A case that runs out of time in so many proofs is still no hang.
const PROOFS_PER_PASS: u32 = 4;

/// Set, to the seed, in the worker that a campaign starts with its own command line.
const WORKER: &str = "LANEDIFF_WORKER";

/// Run generated kernels through passes, and minimize each failure
#[derive(Args)]
#[command(after_help = "\
Without --pass it tests the whole pipeline. Without --cases or --time it runs 100,000 cases.
Ctrl-C ends a campaign early, with its report. The same command resumes one that did not finish.

Examples:
  lanediff fuzz --pass collapse --cases 1000000
  lanediff fuzz --pass all --target XeHPC --time 8h --seed 7 --shard 0/4 --out nightly
  lanediff fuzz --igc GenXRegionCollapsing --time 8h --known findings --out findings")]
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

    /// Earlier findings, in or below this folder: replay them, and fail only on new ones
    #[arg(long, value_name = "DIR")]
    known: Vec<PathBuf>,

    /// Run these inputs of the pass's fuzz target, in place of seeded kernels
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "pass",
          conflicts_with_all = ["cases", "profile", "seed", "size", "target", "ispc", "inputs", "strict_fp"])]
    artifact: Vec<PathBuf>,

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
        if replay::is_worker() {
            limit_memory(&campaign);
            replay::serve(|saved, _| Ok(known::concerned(&campaign.subject, saved)))?;
            return Ok(Overall::Agrees);
        }
        for signal in [SIGINT, SIGTERM] {
            // The first finishes the report; a second does not wait for it.
            signal_hook::flag::register_conditional_default(signal, campaign.interrupt.clone())?;
            signal_hook::flag::register(signal, campaign.interrupt.clone())?;
        }
        let mut keeper = Keeper::open(&campaign, self.out.as_deref(), self.kernels.seed.is_some());
        campaign.seed = keeper.record.plan.seed;
        let ran = self.supervise(&campaign, &mut keeper)?;

        // Whatever went wrong, what was found is printed.
        let report = CampaignReport::of(&keeper.record);
        let saved = keeper.finish(&report);
        let folder = keeper.path().filter(|_| saved.is_ok());
        session.print(report.text(folder), || report.json(folder))?;
        ran?;
        saved.map(|()| report.overall())
    }

    /// Brings the keeper's record as far as it can. The outer error is from before the first case.
    fn supervise(
        &self,
        campaign: &Campaign<'_>,
        keeper: &mut Keeper,
    ) -> Result<Result<(), CampaignError>> {
        let Campaign { subject, profile, seed, kernels, artifacts, .. } = campaign;
        let (timeout, mut summary) = (self.subject.timeout(), keeper.record.summary.clone());
        let deadline = campaign.deadline(&summary);
        let earlier = known::read(&self.known, subject, |folder| keeper.owns(folder))?;
        io::note(match artifacts.len() as u64 {
            0 => format!(
                "fuzzing {subject} on {profile} kernels for {}, seed {seed}",
                kernels.target.name
            ),
            count => format!("running {subject} on {}", counted(count, "artifact")),
        });
        keeper.record.directory = replay::remember(&self.subject.programs());
        keeper.record.known = known::replay(earlier, timeout, || deadline.has_passed())?;
        keeper.begin()?;

        let mut worker = this_command()?;
        worker.env(WORKER, seed.to_string());
        let proofs = PROOFS_PER_PASS * subject.passes().len() as u32;
        let proving = campaign.prove.unwrap_or_default().saturating_mul(proofs);
        let patience = timeout.saturating_add(proving);
        let mut supervisor = Supervisor::new(campaign, worker, patience, deadline.clone());
        let mut progress = Progress::new(campaign);
        let ran = campaign.run_on(&mut supervisor, &deadline, &mut summary, |summary| {
            progress.show(summary, |group| !keeper.record.knows(group));
            keeper.keep(summary).map_err(|error| CampaignError::System(format!("{error:#}")))
        });
        keeper.record.finished = ran.is_ok() && !campaign.interrupt.load(Ordering::Relaxed);
        keeper.record.summary = summary;
        Ok(ran)
    }

    fn campaign<'p>(&self, session: &Session<'p>) -> Result<Campaign<'p>> {
        let subject = self.subject.or_all(session)?.on_machine(self.strictness.machine);
        subject.supports(self.kernels.generate_options().target)?;
        let artifacts = self.artifact.iter().map(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into();
            let bytes =
                std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok(Artifact { name, bytes })
        });
        let artifacts = artifacts.collect::<Result<Vec<_>>>()?;
        let (seed, cases) = match artifacts.len() as u64 {
            0 => (self.kernels.seed(), self.cases.or(self.time.is_none().then_some(DEFAULT_CASES))),
            count => (0, Some(count)),
        };
        Ok(Campaign {
            profile: self.kernels.profile.unwrap_or_else(|| subject.profile()),
            seed,
            cases,
            artifacts,
            time: self.time,
            shard: self.shard,
            jobs: self.jobs.map_or(0, usize::from),
            kernels: self.kernels.generate_options(),
            inputs: self.inputs,
            strict_fp: self.strictness.strict_fp,
            prove: self.strictness.prove.then(|| self.subject.timeout()),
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
