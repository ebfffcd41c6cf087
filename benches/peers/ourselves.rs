//! What it costs to drive another compiler, a second thread, or libFuzzer.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use lanediff::subject::{ExternalOptions, IgcOptions};
use lanediff::{Campaign, Subject};

use super::{Bench, LANEDIFF, cpu_seconds, output_of, own_and_childrens_seconds, report, run};

impl Bench {
    /// The campaign runs in this process, so its children's time is the subject's own.
    pub(super) fn subjects(&self) -> Result<()> {
        let command = format!("opt{} -S -O2", self.options.llvm_suffix);
        let igc = IgcOptions { worker: LANEDIFF.into(), ..IgcOptions::new("GenXRegionCollapsing") };
        let subjects: [(&str, &dyn Fn() -> _); 2] = [
            ("fuzz --external", &|| Subject::external(&ExternalOptions::new(&command))),
            ("fuzz --igc", &|| Subject::igc(&igc)),
        ];
        let (seed, cases) = (self.options.seed, self.scaled(3000.0));
        for (work, start) in subjects {
            let (name, [ours, theirs]) = own_and_childrens_seconds(|| {
                let campaign =
                    Campaign { seed, cases: Some(cases), jobs: 1, ..Campaign::new(start()?) };
                campaign.run()?;
                Ok(campaign.subject.to_string())
            })?;
            let note = format!("; our share is {:.0}%", 100.0 * ours / (ours + theirs));
            report(work, "kernels/s", cases as f64 / ours, &name, cases as f64 / theirs, &note);
        }
        Ok(())
    }

    /// Cases a second of `fuzz --pass collapse`: by the clock, and of CPU time.
    fn seeded(&self, jobs: &str) -> Result<[f64; 2]> {
        let (cases, mut command) = (self.scaled(2e5), Command::new(LANEDIFF));
        command.args(["fuzz", "--pass", "collapse", "--jobs", jobs]).current_dir(&self.folder);
        command.args([format!("--cases={cases}"), format!("--seed={}", self.options.seed)]);
        let (start, (_, seconds)) = (Instant::now(), cpu_seconds(|| output_of(&mut command))?);
        Ok([start.elapsed().as_secs_f64(), seconds].map(|seconds| cases as f64 / seconds))
    }

    pub(super) fn threads(&self) -> Result<()> {
        let ([one, _], [two, _]) = (self.seeded("1")?, self.seeded("2")?);
        report("two threads", "kernels/s", two, "one thread, both by the clock", one, "");
        Ok(())
    }

    /// From an empty corpus.
    pub(super) fn libfuzzer(&self) -> Result<()> {
        let ([_, seeded], root) = (self.seeded("1")?, env!("CARGO_MANIFEST_DIR"));
        let variants: [(&str, &[&str]); 2] = [
            ("cargo fuzz", &[]),
            ("  with -s none", &["-s", "none", "--target-dir", "fuzz/target/none"]),
        ];
        for (work, options) in variants {
            let cargo_fuzz = |action| {
                let mut command = Command::new("cargo");
                command.args(["fuzz", action]).args(options).arg("collapse").current_dir(root);
                command
            };
            output_of(&mut cargo_fuzz("build"))?;
            let (corpus, time) =
                (tempfile::tempdir()?, format!("-max_total_time={}", self.scaled(30.0)));
            let (output, seconds) =
                cpu_seconds(|| run(cargo_fuzz("run").arg(corpus.path()).args(["--", &time])))?;
            let log = String::from_utf8_lossy(&output.stderr);
            let runs = log.rsplit_once("Done ").and_then(|(_, rest)| rest.split(' ').next());
            let runs: f64 =
                runs.with_context(|| format!("libFuzzer did not finish:\n{log}"))?.parse()?;
            report(work, "kernels/s", runs / seconds, "our seeded campaign", seeded, "");
        }
        Ok(())
    }
}
