//! The names of dumps that are kept a file to each.
//!
//! | Compiler | Name |
//! |---|---|
//! | IGC, scalar | `OCL_asm1f2e_0112_OPT_after_GenSimplification.ll` |
//! | IGC, vector | `074_after_GenXLowering_1.ll` |
//! | LLVM | `9-9362391256fe0ca4-function-02d7c1b375bc6a38-SROAPass-after.ll` |
//! | ISPC | `ir_211_ImproveMemoryOps.ll` |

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
}

impl DumpFile {
    /// What a file's name says; none if it is not that of a numbered dump.
    pub fn named(name: &str) -> Option<Self> {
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
        Some(Self {
            series: module.unwrap_or(series).to_owned(),
            number,
            is_after: before.is_none() && !rest.ends_with("-before"),
            pass: if pass.is_empty() { stem } else { pass }.to_owned(),
        })
    }

    /// Whether both claim one place, as when two runs have written to one folder.
    pub fn clashes_with(&self, other: &Self) -> bool {
        (&self.series, self.number, self.is_after) == (&other.series, other.number, other.is_after)
    }

    /// What stands in for a banner, if the file has none.
    pub fn banner(&self) -> Banner {
        Banner::new(&self.pass, if self.is_after { Moment::After } else { Moment::Before })
    }
}
