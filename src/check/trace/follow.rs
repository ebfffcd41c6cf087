//! From a sequence of dumps to steps: which pass each dump shows the work of.

use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::compare::Comparer;
use super::log::{Banner, Dump, DumpFile, Dumps, Extent, Moment, Unit};
use super::loops::KnownBlocks;
use super::snapshot::{Snapshot, Unreadable, names};
use super::{Place, Trace, known};
use crate::check::{CheckOptions, Checker};
use crate::ir::Name;

/// Follows a program through a compiler's dumps.
pub struct Follower<'c> {
    comparer: Comparer<'c>,
    reading: Reading,
    /// The series of the last file of a folder.
    series: Option<String>,
}

/// What is remembered of one compilation's text.
#[derive(Default)]
struct Reading {
    /// The first banner, and a hash of its dump.
    first: Option<(Banner, u64)>,
    source: Option<String>,
    /// The last dump of a module or of functions.
    last: String,
    last_is_readable: bool,
    /// Of each function that has been dumped alone since the last module was: a hash, and
    /// whether it could be read.
    functions: HashMap<Name, (u64, bool)>,
    blocks: KnownBlocks,
    /// The function that the passes are at.
    current: Option<Name>,
    /// The step whose dump *before* was the last.
    open: Option<usize>,
}

fn hash(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}

/// The line of a dump that names its source file.
fn source(dump: &Dump) -> Option<&str> {
    dump.text.lines().next().filter(|line| line.starts_with("source_filename"))
}

impl<'c> Follower<'c> {
    /// With `machine`, every machine rule binds from the start, where the input obeys it.
    pub fn new(checker: &'c mut Checker, options: &CheckOptions, machine: bool) -> Self {
        Self {
            comparer: Comparer::new(checker, options, machine),
            reading: Reading::default(),
            series: None,
        }
    }

    /// What has been found so far.
    pub fn trace(&self) -> &Trace {
        &self.comparer.trace
    }

    /// Takes the text of the module that the first pass was given, which most logs leave out.
    pub fn start_from(&mut self, module: String) {
        let banner = Banner::new("", Moment::Start);
        self.see_module(Dump { banner, line: 0, extent: Extent::Module, text: module });
    }

    /// Takes each dump of a log, which goes by this name.
    pub fn read(&mut self, dumps: Dumps<impl BufRead>, name: &str) -> io::Result<()> {
        let name = name.into();
        dumps.into_iter().try_for_each(|dump| dump.map(|dump| self.take(dump, &name)))
    }

    /// Takes the next file of a folder.
    pub fn read_file(&mut self, file: &DumpFile) -> io::Result<()> {
        if self.series.replace(file.series.clone()).is_some_and(|last| last != file.series) {
            self.restart();
        }
        let content = BufReader::new(File::open(&file.path)?);
        self.read(Dumps::under(file.banner(), content), &file.path.to_string_lossy())
    }

    /// The dumps that follow are of another compilation.
    fn restart(&mut self) {
        self.comparer.restart();
        self.reading = Reading::default();
    }

    fn take(&mut self, dump: Dump, file: &Arc<str>) {
        if dump.extent == Extent::MachineCode {
            return;
        }
        if self.starts_anew(&dump) {
            self.restart();
        }
        self.reading.first.get_or_insert_with(|| (dump.banner.clone(), hash(&dump.text)));
        self.reading.source = self.reading.source.take().or(source(&dump).map(str::to_owned));
        self.comparer.place = Place { file: file.clone(), line: dump.line };
        let Banner { pass, moment, .. } = dump.banner.clone();
        let scope = self.scope(&dump);
        let open = self.reading.open.take();
        match moment {
            Moment::Start => self.see(dump),
            Moment::Before => {
                self.see(dump);
                self.reading.open = Some(self.comparer.begin_step(Some(pass), None, &scope));
            }
            _ => {
                let step = self.comparer.begin_step(Some(pass), open, &scope);
                self.see_result(step, dump, &scope);
            }
        }
    }

    /// Ends the log.
    pub fn finish(self) -> Trace {
        self.comparer.finish()
    }

    /// Whether a dump is the first of another compilation.
    fn starts_anew(&self, dump: &Dump) -> bool {
        let reading = &self.reading;
        let is_other = source(dump).zip(reading.source.as_deref()).is_some_and(|(a, b)| a != b);
        let repeats = reading.first.as_ref().is_some_and(|(first, text)| {
            let is_same_dump = || dump.text != reading.last && hash(&dump.text) == *text;
            dump.banner.moment == Moment::Start
                || (*first == dump.banner
                    && dump.extent >= Extent::Functions
                    && (known::opens_pipeline(&first.pass) || is_same_dump()))
        });
        is_other || repeats
    }

    /// The functions that a dump's pass ran on; none stands for the whole module.
    fn scope(&mut self, dump: &Dump) -> Vec<Option<Name>> {
        let Banner { pass, moment, unit } = &dump.banner;
        if dump.extent == Extent::Module || *unit == Unit::Module || known::is_interprocedural(pass)
        {
            self.reading.current = None;
            return vec![None];
        }
        if dump.extent == Extent::Functions {
            let scope: Vec<_> = definitions(&dump.text).into_keys().map(Some).collect();
            self.reading.current = if let [only] = &scope[..] { only.clone() } else { None };
            return scope;
        }
        // Some versions name a loop as they would a function.
        if let Unit::Function(name) = unit
            && (*moment == Moment::Filtered || self.comparer.defines(name))
        {
            self.reading.current = Some(name.into());
        }
        vec![self.reading.current.clone()]
    }

    /// Takes a banner that follows a step.
    fn see_result(&mut self, step: usize, dump: Dump, scope: &[Option<Name>]) {
        let reading = &mut self.reading;
        let changed = match (dump.banner.moment, dump.extent) {
            (Moment::Filtered, _) => return,
            (Moment::Unchanged, _) => false,
            (Moment::Deleted, _) => true,
            (_, Extent::Loop) => !reading.blocks.has_all(&dump.text, &reading.last),
            // A loop pass that meets no loop leaves its file empty.
            (_, Extent::Nothing) if dump.line == 0 => false,
            _ => return self.see(dump),
        };
        self.comparer.hear_of(step, changed, scope);
    }

    fn see(&mut self, dump: Dump) {
        match dump.extent {
            Extent::Module => self.see_module(dump),
            Extent::Functions => self.see_functions(dump.text),
            Extent::Loop => _ = self.reading.blocks.has_all(&dump.text, &self.reading.last),
            Extent::Nothing | Extent::MachineCode => {
                let reason = Unreadable::Garbled("there is no IR under its banner".into());
                self.comparer.cannot_read(reason, None, "");
            }
        }
    }

    fn see_module(&mut self, dump: Dump) {
        let reading = &mut self.reading;
        (reading.blocks, reading.functions) = Default::default();
        if dump.text == reading.last {
            return self.comparer.same_again(None, reading.last_is_readable);
        }
        let was_readable = reading.last_is_readable;
        let snapshot = Snapshot::read(&dump.text);
        reading.last_is_readable = snapshot.is_ok();
        match snapshot {
            Ok(snapshot) => self.comparer.module(snapshot),
            Err(why) => self.comparer.cannot_read(why.after(was_readable), None, &dump.text),
        }
        reading.last = dump.text;
    }

    fn see_functions(&mut self, dump: String) {
        let reading = &mut self.reading;
        reading.blocks = KnownBlocks::default();
        for (name, text) in definitions(&dump) {
            let (known, was_readable) = reading.functions.get(&name).copied().unwrap_or((0, true));
            if known == hash(text) {
                self.comparer.same_again(Some(&name), was_readable);
                continue;
            }
            let function = self.comparer.snapshot().read_function(&name, text);
            reading.functions.insert(name.clone(), (hash(text), function.is_ok()));
            match function {
                Ok(function) => self.comparer.function(&name, function),
                Err(why) => self.comparer.cannot_read(why.after(was_readable), Some(&name), text),
            }
        }
        reading.last = dump;
    }
}

/// The text of each function of a dump. A pass may come back to one, and its last state counts.
fn definitions(text: &str) -> IndexMap<Name, &str, FixedState> {
    let starts = text.match_indices("define ").map(|(at, _)| at);
    let starts = starts.filter(|&at| at == 0 || text.as_bytes()[at - 1] == b'\n');
    let bodies = starts.map(|at| {
        let rest = &text[at..];
        rest.find("\n}\n").map_or(rest, |end| &rest[..end + 3])
    });
    bodies.filter_map(|body| Some((names(body, '@').next()?.into(), body))).collect()
}
