//! Running Intel's offline compiler on one module, with a dump after every pass.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::PipelineOptions;
use super::kernel::Compiler;
use crate::check::trace::log::DumpFile;
use crate::ir::{Module, Target};
use crate::subject::outside::time_limit;
use crate::subject::process::{self, Ending, Finished, Limits};
use crate::subject::{SubjectError, TIMEOUT, fingerprint};
use crate::text::Dialect;

/// The `-device` of each target that has one.
const DEVICES: &[(&str, &str)] = &[
    ("Gen8", "bdw"),
    ("Gen9", "skl"),
    ("Gen9LP", "bxt"),
    ("Gen11", "icllp"),
    ("XeLP", "tgllp"),
    ("XeHP", "xe_hp_sdv"),
    ("XeHPG", "dg2"),
    ("XeLPG", "mtl"),
    ("XeHPC", "pvc"),
    ("Xe2", "bmg"),
    ("Xe3", "ptl"),
];

const LIBRARIES: [&str; 2] = ["libigc.so.1", "libigc.so.2"];
const SYSTEM_FOLDERS: &str = "/usr/local/lib:/usr/lib/x86_64-linux-gnu:/usr/lib64:/usr/lib";
/// Runs a program for so many seconds of processor time, which a busy machine does not shorten,
/// with 4 GiB of data and no core file.
const WITHIN_LIMITS: &str = r#"ulimit -St "$1"; ulimit -d 4194304; ulimit -c 0; shift; exec "$@""#;
/// How many times its processor time the compiler may take by the clock.
const PATIENCE: u32 = 20;
const MOST_OUTPUT_BYTES: usize = 256 << 20;

pub(super) struct Ocloc {
    pub options: PipelineOptions,
    program: PathBuf,
    /// It takes bitcode only.
    assembler: PathBuf,
}

/// Where the vector compiler dumps the module. Dumps are most of its time, since it writes them
/// a word at a time.
#[derive(Clone, Copy)]
pub(super) enum Dumped<'p> {
    AfterEach,
    Around(&'p str),
}

impl Dumped<'_> {
    fn options(self) -> String {
        match self {
            Self::AfterEach => "-vc-dump-ir-after-pass=*".into(),
            Self::Around(it) => format!("-vc-dump-ir-before-pass={it} -vc-dump-ir-after-pass={it}"),
        }
    }
}

/// How a compilation ended, and what it left.
pub(super) struct Compiled {
    pub finished: Finished,
    /// In order. The vector compiler makes all its files first, so a pass that did not end has an
    /// empty one.
    pub dumps: Vec<DumpFile>,
    _folder: TempDir,
}

fn unavailable(error: impl std::fmt::Display) -> SubjectError {
    SubjectError(format!("cannot run ocloc: {error}"))
}

impl Ocloc {
    pub fn find(options: &PipelineOptions) -> Result<Self, SubjectError> {
        let find = |name| {
            which::which(name).map_err(|_| {
                SubjectError(format!(
                    "--igc-pipeline needs `{name}` on the PATH (Debian 12: apt-get install \
                     libigc1 intel-opencl-icd llvm-14)"
                ))
            })
        };
        let mut options = options.clone();
        if let Some(folder) = &mut options.library {
            if library_in(folder).is_none() {
                return Err(SubjectError(format!("{} holds no libigc", folder.display())));
            }
            // The compiler runs in a folder of its own.
            *folder = std::path::absolute(&*folder).map_err(unavailable)?;
        }
        Ok(Self { options, program: find("ocloc")?, assembler: find("llvm-as-14")? })
    }

    fn library_path(&self) -> Vec<PathBuf> {
        let inherited = env::var_os("LD_LIBRARY_PATH").filter(|path| !path.is_empty());
        let inherited = inherited.iter().flat_map(env::split_paths);
        self.options.library.iter().cloned().chain(inherited).collect()
    }

    pub fn fingerprint(&self) -> String {
        let mut folders = self.library_path().into_iter().chain(env::split_paths(SYSTEM_FOLDERS));
        let library = folders.find_map(|folder| library_in(&folder));
        fingerprint::of_texts(
            [&self.program].into_iter().chain(&library).map(|it| fingerprint::of_file(it)),
        )
    }

    /// Compiles a module, or gives the reason why LLVM 14 does not take it.
    pub fn compile(
        &self,
        module: &Module,
        compiler: Compiler,
        target: &Target,
        dumped: Dumped<'_>,
    ) -> Result<Result<Compiled, String>, SubjectError> {
        let Some((_, device)) = DEVICES.iter().find(|(name, _)| *name == target.name) else {
            let names: Vec<_> = DEVICES.iter().map(|(name, _)| *name).collect();
            let (name, names) = (target.name, names.join(", "));
            return Err(SubjectError(format!("ocloc has no device for {name}; try {names}")));
        };
        let text = module.display(Dialect::Typed).to_string();
        let time = time_limit(self.options.timeout, TIMEOUT, text.len());
        let limits = Limits { time: time.saturating_mul(PATIENCE), output: MOST_OUTPUT_BYTES };
        let folder = tempfile::tempdir().map_err(unavailable)?;

        let mut assemble = Command::new(&self.assembler);
        assemble.args(["-o", "kernel.bc"]).current_dir(&folder);
        let assembled = process::run(assemble, text.into_bytes(), limits).map_err(unavailable)?;
        if !assembled.succeeded() {
            return Ok(Err(assembled.stderr.lines().next().unwrap_or_default().to_owned()));
        }

        let mut command = Command::new("sh");
        command.args(["-c", WITHIN_LIMITS, "sh", &time.as_secs_f64().ceil().to_string()]);
        command.arg(&self.program);
        command.args(["compile", "-q", "-file", "kernel.bc", "-llvm_input", "-device", device]);
        command.args(["-out_dir", "binary"]).current_dir(&folder);
        if self.options.library.is_some() {
            let path = env::join_paths(self.library_path());
            command.env("LD_LIBRARY_PATH", path.map_err(|it| SubjectError(it.to_string()))?);
        }
        let flags = &self.options.flags;
        match compiler {
            Compiler::Vector => command.args([
                "-options",
                &format!("-vc-codegen {flags}"),
                "-internal_options",
                &format!("-llvm-options='{} -vc-dump-ir-split'", dumped.options()),
            ]),
            Compiler::Scalar => command
                .args(["-options", flags])
                .env("IGC_ShaderDumpEnableAll", "1")
                .env("IGC_DumpToCustomDir", folder.path()),
        };
        let finished = process::run(command, Vec::new(), limits).map_err(unavailable)?;
        let dumps = DumpFile::list(folder.path()).map_err(unavailable)?;
        Ok(Ok(Compiled { finished, dumps, _folder: folder }))
    }
}

impl Finished {
    pub(super) fn succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// The line in which the compiler says why it does not take its input, if there is one.
    pub(super) fn diagnostic(&self) -> Option<String> {
        let stdout = String::from_utf8_lossy(&self.stdout);
        let mut lines = self.stderr.lines().chain(stdout.lines());
        lines.find(|line| line.to_lowercase().contains("error")).map(|line| line.trim().to_owned())
    }
}

fn library_in(folder: &Path) -> Option<PathBuf> {
    LIBRARIES.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}
