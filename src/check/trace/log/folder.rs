//! The names of dumps that are kept a file to each.
//!
//! | Compiler | Name |
//! |---|---|
//! | IGC, scalar | `OCL_asm1f2e_0112_OPT_after_GenSimplification.ll` |
//! | IGC, vector | `074_after_GenXLowering_1.ll` |
//! | LLVM | `9-9362391256fe0ca4-function-02d7c1b375bc6a38-SROAPass-after.ll` |
//! | ISPC | `ir_211_ImproveMemoryOps.ll` |

use std::io;
use std::path::{Path, PathBuf};

use super::{Banner, Moment};

/// A file of a folder of dumps. They sort in the order in which they were made.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DumpFile {
    /// What the files of one compilation have in common.
    pub series: String,
    number: u64,
    /// LLVM gives one number to the dumps before and after a pass.
    is_after: bool,
    pass: String,
    /// Where it is.
    pub path: PathBuf,
}

impl DumpFile {
    /// The dumps in a folder, in order. Other files are ignored.
    pub fn list(folder: &Path) -> io::Result<Vec<Self>> {
        let paths = folder.read_dir()?.map(|entry| entry.map(|entry| entry.path()));
        let paths = paths.collect::<io::Result<Vec<_>>>()?;
        let mut files: Vec<Self> = paths.iter().filter_map(|path| Self::at(path)).collect();
        files.sort();
        let slot = |file: &Self| (file.series.clone(), file.number, file.is_after);
        if let Some([a, b]) = files.array_windows().find(|[a, b]| slot(a) == slot(b)) {
            let (a, b) = (a.path.display(), b.path.display());
            return Err(io::Error::other(format!("{a} and {b} come from different runs")));
        }
        Ok(files)
    }

    /// What a file's name says; none if it is not that of a numbered dump.
    fn at(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let stem = name.strip_suffix(".ll")?;
        let mut rest = stem;
        let (series, number) = loop {
            let series = &stem[..stem.len() - rest.len()];
            let word;
            (word, rest) = rest.split_once(['_', '-']).unwrap_or((rest, ""));
            match word.parse() {
                Ok(number) => break (series, number),
                Err(_) if rest.is_empty() => return None,
                Err(_) => {}
            }
        };
        let rest = format!("_{rest}");
        // LLVM puts the hash of the module after the number.
        let module = rest[1..].split('-').next().filter(|_| {
            ["-before", "-after", "-invalidated"].iter().any(|end| rest.ends_with(end))
        });
        let before = rest.split_once("_before_");
        let pass = before.or(rest.split_once("_after_")).map_or(&rest[1..], |(_, pass)| pass);
        // The vector compiler ends a name with how often the pass has run.
        let counted = pass.rsplit_once('_').filter(|(_, run)| run.parse::<u32>().is_ok());
        let pass = counted.filter(|_| series.is_empty()).map_or(pass, |(pass, _)| pass);
        // It also writes each hyphen as an underscore.
        let pass = if series.is_empty() { &pass.replace('_', "-") } else { pass };
        Some(Self {
            series: module.unwrap_or(series).to_owned(),
            number,
            is_after: before.is_none() && !rest.ends_with("-before"),
            pass: if pass.is_empty() { stem } else { pass }.to_owned(),
            path: path.to_owned(),
        })
    }

    /// What stands in for a banner, if the file has none.
    pub fn banner(&self) -> Banner {
        Banner::new(&self.pass, if self.is_after { Moment::After } else { Moment::Before })
    }
}
