//! What is under test: passes that run in order, each checked against the one before.
//!
//! [`Runner::test`] is the one path from a kernel to a verdict. Campaigns, `check`, the reducer
//! and the fuzz targets all take it.

mod panics;
mod runner;
mod symptom;
mod trial;
mod unchanged;

use std::fmt;

pub(crate) use panics::catch;
pub use runner::{Runner, Stop};
pub use symptom::Symptom;
pub(crate) use symptom::{Region, Role, Shape, shape, traits};
pub use trial::{Fault, Trial};

use crate::check::promise::Contract;
use crate::generate::Profile;
use crate::passes::{BUILT_IN, Pass};

/// The name that is blamed for a fault of the harness itself, rather than of a pass.
pub const HARNESS: &str = "lanediff";

/// A list of passes under test.
#[derive(Clone)]
pub struct Subject<'p> {
    passes: Vec<&'p dyn Pass>,
    machine: bool,
}

/// A name in a list of passes that no pass has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown pass `{name}`{}", choices(name, known))]
pub struct UnknownPass {
    name: String,
    known: Vec<String>,
}

fn choices(name: &str, known: &[String]) -> String {
    let scored = known.iter().map(|it| (strsim::jaro(name, it), it));
    let nearest = scored.filter(|(score, _)| *score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint =
        nearest.map_or(".".to_owned(), |(_, nearest)| format!("; did you mean `{nearest}`?"));
    format!("{hint} The passes are: {}", known.join(", "))
}

impl<'p> Subject<'p> {
    /// These passes, in this order.
    pub fn new(passes: &[&'p dyn Pass]) -> Self {
        Self { passes: passes.to_vec(), machine: false }
    }

    /// Built-in passes, as `--pass` lists them: `collapse`, `simplify,collapse` or `all`.
    pub fn built_in(list: &str) -> Result<Self, UnknownPass> {
        Self::named(list, BUILT_IN)
    }

    /// The passes of `catalog` that a comma-separated list names; `all` stands for the whole of it.
    pub fn named(list: &str, catalog: &[&'p dyn Pass]) -> Result<Self, UnknownPass> {
        let mut passes = Vec::new();
        for name in list.split(',').map(str::trim) {
            if let Some(pass) = catalog.iter().find(|pass| pass.name() == name) {
                passes.push(*pass);
            } else if name == "all" {
                passes.extend(catalog);
            } else {
                let known = catalog.iter().map(|pass| pass.name()).chain(["all"]);
                let known = known.map(str::to_owned).collect();
                return Err(UnknownPass { name: name.to_owned(), known });
            }
        }
        Ok(Self::new(&passes))
    }

    /// With `true`, every machine rule binds from the start, not only from the pass that promises
    /// it.
    pub fn on_machine(self, machine: bool) -> Self {
        Self { machine, ..self }
    }

    /// Whether every machine rule binds from the start.
    pub fn is_on_machine(&self) -> bool {
        self.machine
    }

    /// The passes, in order.
    pub fn passes(&self) -> &[&'p dyn Pass] {
        &self.passes
    }

    /// Some of the passes, by position.
    pub fn part(&self, steps: std::ops::Range<usize>) -> Self {
        Self::new(&self.passes[steps]).on_machine(self.machine)
    }

    /// The profile that suits every pass, or else `mixed`.
    pub fn profile(&self) -> Profile {
        let suited = |pass: &&dyn Pass| match pass.acts_as() {
            "collapse" => Profile::Regions,
            "constants" => Profile::Constants,
            "simdcf" => Profile::SimdCf,
            "simdcf-late" => Profile::SimdCfLate,
            "memops" => Profile::MemOps,
            "simplify" => Profile::Vectors,
            _ => Profile::Mixed,
        };
        let common = |first, next| match (first, next) {
            // The early pass makes what the late one needs.
            (Profile::SimdCf, Profile::SimdCfLate) => first,
            _ if first == next => first,
            _ => Profile::Mixed,
        };
        self.passes.iter().map(suited).reduce(common).unwrap_or(Profile::Mixed)
    }

    /// The pass and name of each rule, in the order in which they are counted.
    pub fn rules(&self) -> impl Iterator<Item = (&'p str, &'static str)> {
        self.passes.iter().flat_map(|&pass| pass.rules().iter().map(|&rule| (pass.name(), rule)))
    }

    /// What binds the output of each pass.
    fn contracts(&self) -> impl Iterator<Item = Contract> {
        let start = if self.machine { Contract::machine() } else { Contract::default() };
        self.passes.iter().scan(start, |contract, pass| {
            *contract = match pass.acts_as() {
                own if own == pass.name() => contract.after(own),
                model => contract.after_external(model),
            };
            Some(*contract)
        })
    }
}

/// The list that follows `--pass`.
impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.passes.iter().map(|pass| pass.name()).collect::<Vec<_>>().join(","))
    }
}
