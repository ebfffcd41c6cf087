//! The builds of IGC whose insides are known.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use memchr::memmem;

use super::pass::ADVICE;

pub(super) struct Release {
    pub version: &'static str,
    /// The library states no version, but it holds the folder in which it was built.
    build_folder: &'static str,
    /// Its `-mcpu` names.
    pub targets: &'static [&'static str],
}

const RELEASES: &[Release] = &[
    // Debian 12.
    Release {
        version: "1.0.12504",
        build_folder: "/intel-graphics-compiler-1.0.12504.",
        targets: &["Gen8", "Gen9", "Gen9LP", "Gen11", "XeLP", "XeHP", "XeHPG", "XeLPG", "XeHPC"],
    },
    // conda-forge.
    Release {
        version: "1.0.17537",
        build_folder: "/intel-graphics-compiler_1727803585233/",
        targets: &[
            "Gen8",
            "Gen9",
            "Gen9LP",
            "Gen11",
            "XeLP",
            "XeHP",
            "XeHPG",
            "XeLPG",
            "XeLPGPlus",
            "XeHPC",
            "XeHPCVG",
            "Xe2",
        ],
    },
];

/// Code and data come first. Debug information, which may be a gigabyte, follows.
const SEARCHED_BYTES: u64 = 64 << 20;
const WINDOW: usize = 64 << 10;
const OVERLAP: usize = 64;

impl Release {
    pub fn of(library: &Path) -> Result<&'static Self, String> {
        let name = library.display();
        let found =
            Self::search(library).map_err(|error| format!("cannot read {name}: {error}"))?;
        found.ok_or_else(|| format!("{name} is a version of IGC that is not known. {ADVICE}"))
    }

    fn search(library: &Path) -> std::io::Result<Option<&'static Self>> {
        let (file, mut window) = (File::open(library)?, vec![0; WINDOW + OVERLAP]);
        for start in (0..SEARCHED_BYTES).step_by(WINDOW) {
            let count = file.read_at(&mut window, start)?;
            let is_it =
                |it: &&Self| memmem::find(&window[..count], it.build_folder.as_bytes()).is_some();
            if let Some(release) = RELEASES.iter().find(is_it) {
                return Ok(Some(release));
            }
        }
        Ok(None)
    }
}
