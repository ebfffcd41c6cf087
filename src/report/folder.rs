//! Run folders and the findings in them. Each file or folder appears whole or not at all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Value, json};

use super::{FORMAT, FindingReport};
use crate::campaign::{Campaign, Group, Shard};
use crate::reduce::Finding;

/// A name that is safe in a path, whatever a pass calls itself.
fn file_name(text: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || "-_".contains(c) { c } else { '+' };
    text.chars().take(100).map(safe).collect()
}

/// Has `write` make a file or a folder under a hidden name, and then gives it its own.
pub(crate) fn publish(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().display();
    let draft = path.with_file_name(format!(".{name}.{}.partial", std::process::id()));
    write(&draft)?;
    fs::rename(draft, path)
}

/// Writes a finding's folder in `parent`, named after the pass, the kind and `tag`, unless it is
/// there already. `origin` says where its kernel came from.
pub fn write_finding(
    parent: &Path,
    tag: &str,
    finding: &Finding,
    origin: &Value,
) -> io::Result<PathBuf> {
    let (symptom, report) = (&finding.symptom, FindingReport(finding));
    let folder = parent.join(file_name(&format!("{}-{}-{tag}", symptom.pass, symptom.kind)));
    let facts = json!({
        "format": FORMAT,
        "lanediff": env!("CARGO_PKG_VERSION"),
        "origin": origin,
        "symptom": symptom,
        "reason": finding.reason,
        "function": finding.function,
        "instructions": finding.instructions,
        "options": finding.options,
        "command": report.command(),
    });
    let input = finding.input.as_ref().map(serde_json::to_string).transpose()?;
    let files = [
        ("before.ll", Some(finding.before.clone())),
        ("after.ll", finding.after.clone()),
        ("original.ll", Some(finding.original.clone())),
        ("input.json", input.map(|input| input + "\n")),
        ("report.md", Some(report.to_string())),
        ("finding.json", Some(format!("{facts:#}\n"))),
    ];
    if !folder.exists() {
        publish(&folder, |draft| {
            fs::create_dir_all(draft)?;
            let mut present = files.iter().filter_map(|(name, text)| Some((name, text.as_ref()?)));
            present.try_for_each(|(name, text)| fs::write(draft.join(name), text))
        })?;
    }
    Ok(folder)
}

/// The folder of one run: a folder for each finding, and `run.json` at the end.
pub struct RunFolder {
    wanted: PathBuf,
    /// None until there is something to write.
    claimed: Option<PathBuf>,
    origin: Value,
    /// By case.
    findings: BTreeMap<u64, PathBuf>,
}

impl RunFolder {
    /// A folder in `out` for this campaign. Nothing is written yet.
    pub fn new(out: &Path, campaign: &Campaign<'_>) -> Self {
        let Campaign { subject, profile, seed, shard, kernels, .. } = campaign;
        let passes = match subject.passes() {
            [only] => only.name(),
            _ => "pipeline",
        };
        let part = match *shard {
            Shard::WHOLE => String::new(),
            _ => format!("-shard{}", shard.to_string().replace('/', "of")),
        };
        let origin = json!({
            "subject": subject.to_string(),
            "profile": profile.name(),
            "seed": seed,
            "size": kernels.size,
        });
        let wanted = out.join(file_name(&format!("{passes}-seed{seed}{part}")));
        Self { wanted, claimed: None, origin, findings: BTreeMap::new() }
    }

    /// Makes the folder if need be, under a name that no other run has taken.
    pub fn claim(&mut self) -> io::Result<PathBuf> {
        let mut attempt = 1;
        loop {
            if let Some(path) = &self.claimed {
                return Ok(path.clone());
            }
            self.wanted.parent().map_or(Ok(()), fs::create_dir_all)?;
            let path = match attempt {
                1 => self.wanted.clone(),
                _ => self.wanted.with_extension(attempt.to_string()),
            };
            match fs::create_dir(&path) {
                Ok(()) => self.claimed = Some(path),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                Err(error) => return Err(error),
            }
        }
    }

    /// Where the folder is, once it has been made.
    pub fn path(&self) -> Option<&Path> {
        self.claimed.as_deref()
    }

    /// Where a group's finding is, once it has been written.
    pub fn path_of(&self, group: &Group) -> Option<&Path> {
        self.findings.get(&group.case).map(PathBuf::as_path)
    }

    /// Writes the findings that are new, and then removes those that they have replaced.
    pub fn update(&mut self, groups: &[Group]) -> io::Result<()> {
        for Group { finding, case, .. } in groups {
            if !self.findings.contains_key(case) {
                let (run, tag) = (self.claim()?, format!("case{case}"));
                self.origin["case"] = json!(case);
                self.findings.insert(*case, write_finding(&run, &tag, finding, &self.origin)?);
            }
        }
        let replaced = |case: &u64, _: &mut PathBuf| groups.iter().all(|it| it.case != *case);
        self.findings.extract_if(.., replaced).try_for_each(|(_, path)| fs::remove_dir_all(path))
    }

    /// Writes `run.json`, if the folder has been made.
    pub fn finish(&self, summary: &Value) -> io::Result<()> {
        let write = |draft: &Path| fs::write(draft, format!("{summary:#}\n"));
        self.path().map_or(Ok(()), |run| publish(&run.join("run.json"), write))
    }
}
