//! A finding's folder, which stands alone.

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::finding::code;
use super::format::{ReadError, VERSION, read_text, read_versioned};
use super::publish::{file_name, publish, write_through};
use super::{FORMAT, FindingReport};
use crate::reduce::Finding;

/// The file that makes a folder a finding.
pub(super) const FACTS: &str = "finding.json";

/// The fields of a [`Finding`] that are files of their own, and what each is called.
const MODULES: [(&str, &str); 3] =
    [("before", "before.ll"), ("after", "after.ll"), ("original", "original.ll")];
const INPUT: &str = "input.json";

/// Where a finding's kernel came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// All that was under test, of which the finding may need only a part.
    pub subject: String,
    /// Where the subject ran, if it names a program by a command or a path.
    pub directory: Option<PathBuf>,
    /// The kind of kernel.
    pub profile: Option<String>,
    /// The size that the generator aimed for.
    pub size: Option<usize>,
    /// The campaign's seed.
    pub seed: Option<u64>,
    /// The case's number.
    pub case: Option<u64>,
    /// What gave the kernel, if no seed did: a fuzzer, or a file.
    pub source: Option<String>,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.source, self.seed.zip(self.case)) {
            (None, Some((seed, case))) => write!(f, "case {case} of seed {seed}"),
            (source, _) => f.write_str(source.as_ref().unwrap_or(&self.subject)),
        }
    }
}

/// All that a finding's folder holds. It prints as its `report.md`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedFinding {
    /// The version that found it.
    pub lanediff: String,
    /// Where it came from.
    pub origin: Origin,
    /// What it is.
    #[serde(flatten)]
    pub finding: Finding,
}

/// Writes a finding's folder in `parent`, unless it is there already.
pub fn write_finding(parent: &Path, finding: &Finding, origin: &Origin) -> io::Result<PathBuf> {
    SavedFinding { lanediff: VERSION.into(), origin: origin.clone(), finding: finding.clone() }
        .write(parent)
}

impl SavedFinding {
    /// The name of its folder: the pass, the kind, and a hash of its kernels and options.
    pub fn name(&self) -> String {
        let Finding { symptom, before, original, options, .. } = &self.finding;
        let mut hash = FnvHasher::default();
        options.iter().chain([before, original]).for_each(|text| hash.write(text.as_bytes()));
        let (pass, digits) = (file_name(&symptom.pass), hash.finish() >> 24);
        format!("{}-{}-{digits:010x}", pass.trim_start_matches('-'), symptom.kind)
    }

    /// The name and the content of each file.
    pub(super) fn files(&self) -> Vec<(&'static str, String)> {
        let (mut facts, mut files) = (json!(self), vec![("report.md", self.to_string())]);
        let fields = facts.as_object_mut().expect("a struct");
        for (field, name) in MODULES {
            if let Some(Value::String(text)) = fields.remove(field) {
                files.push((name, text));
            }
        }
        let input = fields.remove("input").filter(|input| !input.is_null());
        files.extend(input.map(|input| (INPUT, format!("{input}\n"))));
        facts["format"] = FORMAT.into();
        facts["cause"] = self.finding.symptom.cause().into();
        facts["command"] = FindingReport(&self.finding).command().into();
        files.push((FACTS, format!("{facts:#}\n")));
        files
    }

    /// Writes its folder in `parent`, unless it is there already.
    pub fn write(&self, parent: &Path) -> io::Result<PathBuf> {
        let folder = parent.join(self.name());
        if !folder.exists() {
            publish(&folder, |draft| {
                fs::create_dir_all(draft)?;
                self.files()
                    .iter()
                    .try_for_each(|(name, text)| write_through(&draft.join(name), text))
            })?;
        }
        Ok(folder)
    }

    /// Reads a finding's folder. The kernel and the input are the files as they are now.
    pub fn read(folder: &Path) -> Result<Self, ReadError> {
        let mut facts: Map<String, Value> = read_versioned(&folder.join(FACTS))?;
        for (field, name) in MODULES {
            let path = folder.join(name);
            if field == "before" || path.exists() {
                facts.insert(field.into(), read_text(&path)?.into());
            }
        }
        facts.entry("original").or_insert_with(|| "".into());
        let mut saved: Self = serde_json::from_value(facts.into())
            .map_err(|error| ReadError::new(&folder.join(FACTS), error))?;
        let path = folder.join(INPUT);
        if path.exists() {
            let input = serde_json::from_str(&read_text(&path)?);
            saved.finding.input = Some(input.map_err(|error| ReadError::new(&path, error))?);
        }
        Ok(saved)
    }
}

impl fmt::Display for SavedFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { lanediff, origin, finding } = self;
        write!(f, "{}\nFound by lanediff {lanediff}", FindingReport(finding))?;
        write!(f, ", testing {} on {}", code(&origin.subject), code(&origin.to_string()))?;
        origin.profile.iter().try_for_each(|profile| write!(f, ", profile {}", code(profile)))?;
        writeln!(f, ".")
    }
}
