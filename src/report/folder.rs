//! The folder of a run: claimed by one process at a time, and resumed by the next.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::format::{ReadError, read_versioned};
use super::publish::{file_name, publish_text, sweep, withdraw};
use super::saved::FACTS;
use super::{CampaignReport, Record, SavedFinding};
use crate::campaign::Shard;

/// The file that makes a folder a run.
const RECORD: &str = "run.json";
const LOCK: &str = ".lock";

const PAGE: &str = "index.html";
const JSON: &str = "report.json";
const JUNIT: &str = "junit.xml";

/// The folders in `root`, or itself, that hold `file`. Hidden ones are not whole, and are skipped.
fn folders_with(file: &str, root: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let is_hidden = |it: &walkdir::DirEntry| it.file_name().as_encoded_bytes().starts_with(b".");
    let walk = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
    let mut folders = Vec::new();
    for entry in walk.filter_entry(|it| it.depth() == 0 || !is_hidden(it)) {
        match entry {
            Ok(entry) if entry.path().join(file).is_file() => folders.push(entry.into_path()),
            Ok(_) => {}
            // A run that is under way replaces its findings.
            Err(error) if error.depth() > 0 && !error.path().is_some_and(Path::exists) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                return Err(ReadError::new(&path, io::Error::from(error).kind()));
            }
        }
    }
    Ok(folders)
}

/// The folder of each finding in or below a folder.
pub(crate) fn finding_folders(root: &Path) -> Result<Vec<PathBuf>, ReadError> {
    folders_with(FACTS, root)
}

/// The record of each run in or below a folder.
pub(crate) fn read_runs(root: &Path) -> Result<Vec<Record>, ReadError> {
    folders_with(RECORD, root)?.iter().map(|run| read_versioned(&run.join(RECORD))).collect()
}

impl CampaignReport {
    /// Writes the folder of each finding that still fails, and returns their paths.
    fn write_findings(&self, folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
        let kept =
            self.entries.iter().filter_map(|it| Some((&it.saved, folder.join(it.folder()?))));
        let write =
            |(saved, path): (&SavedFinding, PathBuf)| saved.write(path.parent().unwrap_or(folder));
        kept.map(write).collect()
    }

    fn write_summaries(&self, folder: &Path) -> io::Result<()> {
        publish_text(&folder.join(JSON), &format!("{:#}\n", self.json(Some(Path::new("")))))?;
        publish_text(&folder.join(JUNIT), &self.junit())?;
        publish_text(&folder.join(PAGE), &self.html())
    }

    /// Writes the report in a folder that is new, or holds an earlier one. It removes nothing.
    pub(crate) fn write(&self, folder: &Path) -> io::Result<()> {
        let holds = |file| folder.join(file).exists();
        let is_report = read_versioned::<serde_json::Value>(&folder.join(JSON)).is_ok();
        if holds(RECORD) {
            return Err(io::Error::other("it is the folder of a run"));
        }
        if let Some(file) = [PAGE, JSON, JUNIT].into_iter().find(|&it| holds(it) && !is_report) {
            return Err(io::Error::other(format!("its {file} is not part of an earlier report")));
        }
        fs::create_dir_all(folder)?;
        self.write_findings(folder)?;
        self.write_summaries(folder)
    }

    /// Where the page of a report in this folder is.
    pub(crate) fn page(folder: &Path) -> PathBuf {
        folder.join(PAGE)
    }
}

/// What run folders are called: `SUBJECT-seedN`, then `-shardIofN`, then `.2` if that is taken.
pub(crate) struct RunName {
    subject: String,
    shard: Shard,
}

impl RunName {
    pub fn new(steps: &[&str], shard: Shard) -> Self {
        Self { subject: file_name(if let [only] = steps { only } else { "pipeline" }), shard }
    }

    fn with_seed(&self, seed: u64) -> String {
        let shard = self.shard.to_string().replace('/', "of");
        match self.shard {
            Shard::WHOLE => format!("{}-seed{seed}", self.subject),
            _ => format!("{}-seed{seed}-shard{shard}", self.subject),
        }
    }

    /// The seed and the shard of a folder of this subject.
    fn parse(&self, folder: &Path) -> Option<(u64, Shard)> {
        let rest =
            folder.file_stem()?.to_str()?.strip_prefix(&self.subject)?.strip_prefix("-seed")?;
        let (seed, shard) = rest.split_once("-shard").unwrap_or((rest, "0of1"));
        Some((seed.parse().ok()?, shard.replace("of", "/").parse().ok()?))
    }

    /// Whether a folder is that of another shard of this seed's campaign.
    pub fn is_sibling(&self, folder: &Path, seed: u64) -> bool {
        self.parse(folder).is_some_and(|(its_seed, its)| {
            its_seed == seed && its != self.shard && its.count() == self.shard.count()
        })
    }
}

/// A run's folder, which this process holds until it ends.
pub(crate) struct RunFolder {
    path: PathBuf,
    _lock: File,
}

/// What [`RunFolder::resume`] found.
pub(crate) enum Resumable {
    Nothing,
    Run(RunFolder, Box<Record>),
    /// An unfinished run of the same command, on another build of the subject or of lanediff.
    Outdated(PathBuf),
}

impl RunFolder {
    /// None if another process holds it.
    fn lock(path: PathBuf) -> io::Result<Option<Self>> {
        let lock = File::options().create(true).append(true).open(path.join(LOCK))?;
        Ok(match lock.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            // Some clusters' file systems have no locks, and runs there must go on without.
            Ok(()) | Err(TryLockError::Error(_)) => Some(Self { path, _lock: lock }),
        })
    }

    /// A folder in `out` for a new run, under a name that no other has taken.
    pub fn create(out: &Path, name: &RunName, seed: u64) -> io::Result<Self> {
        let first = out.join(name.with_seed(seed));
        let later = (2u64..).map(|number| first.with_extension(number.to_string()));
        // One with hidden files alone is of a run that was killed before it wrote anything.
        let is_vacant = |path: &Path| {
            let names = fs::read_dir(path).map(|it| it.flatten().map(|it| it.file_name()));
            names.map(|mut names| names.all(|name| name.as_encoded_bytes().starts_with(b".")))
        };
        for path in [first.clone()].into_iter().chain(later) {
            fs::create_dir_all(&path)?;
            if is_vacant(&path)?
                && let Some(folder) = Self::lock(path)?
                && is_vacant(&folder.path)?
            {
                return sweep(&folder.path).map(|()| folder);
            }
        }
        unreachable!("there is no end to the names")
    }

    /// An unfinished run in `out` with the plan of `new`, or with any seed unless `is_seeded`.
    pub fn resume(out: &Path, name: &RunName, new: &Record, is_seeded: bool) -> Resumable {
        let paths = fs::read_dir(out).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut found = Resumable::Nothing;
        for path in paths.collect::<BTreeSet<_>>() {
            let Some((seed, shard)) = name.parse(&path) else { continue };
            let mut plan = new.plan.clone();
            plan.seed = if is_seeded { plan.seed } else { seed };
            if (seed, shard) != (plan.seed, new.shard) || !path.join(RECORD).exists() {
                continue;
            }
            let Ok(Some(folder)) = Self::lock(path) else { continue };
            let Ok(old) = read_versioned::<Record>(&folder.path.join(RECORD)) else { continue };
            if old.finished || old.plan != plan {
                continue;
            }
            if (&old.fingerprint, &old.build) == (&new.fingerprint, &new.build) {
                return Resumable::Run(folder, Box::new(old));
            }
            found = Resumable::Outdated(folder.path);
        }
        found
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Saves a run that is under way. The record comes first, for the rest follows from it.
    pub fn checkpoint(&self, record: &Record) -> io::Result<()> {
        self.write_record(record)?;
        self.update_findings(&CampaignReport::of(record))
    }

    /// Saves a run that has ended. The record comes last, for it says that all is there.
    pub fn finish(&self, record: &Record, report: &CampaignReport) -> io::Result<()> {
        self.update_findings(report)?;
        report.write_summaries(&self.path)?;
        self.write_record(record)
    }

    /// Removes the folder, and the one around it if that is left empty.
    pub fn discard(self) -> io::Result<()> {
        withdraw(&self.path)?;
        _ = self.path.parent().map(fs::remove_dir);
        Ok(())
    }

    fn write_record(&self, record: &Record) -> io::Result<()> {
        publish_text(&self.path.join(RECORD), &serde_json::to_string(record)?)
    }

    /// Writes the findings that are new, and then removes those that they have replaced.
    fn update_findings(&self, report: &CampaignReport) -> io::Result<()> {
        let current = report.write_findings(&self.path)?;
        let present = finding_folders(&self.path).map_err(io::Error::other)?;
        present.iter().filter(|&it| !current.contains(it)).try_for_each(|it| withdraw(it))?;
        let known = self.path.join(super::campaign::KNOWN);
        [&self.path, &known].into_iter().filter(|it| it.exists()).try_for_each(|it| sweep(it))
    }
}
