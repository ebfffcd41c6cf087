//! One step of a subject.

use std::sync::Arc;

use super::outside::{Compiler, Pipeline};
use crate::check::promise::Contract;
use crate::check::trace::counterpart;
use crate::generate::Profile;
use crate::passes::Pass;

/// A pass, a command, or a whole compiler.
#[derive(Clone)]
pub struct Step<'p>(pub(super) Engine<'p>);

#[derive(Clone)]
pub(super) enum Engine<'p> {
    BuiltIn(&'p dyn Pass),
    Outside(Arc<dyn Compiler>),
    Pipeline(Arc<dyn Pipeline>),
}

impl Step<'_> {
    /// Its name in reports. A command's is `external`.
    pub fn name(&self) -> &str {
        match &self.0 {
            Engine::BuiltIn(pass) => pass.name(),
            Engine::Outside(compiler) => compiler.name(),
            Engine::Pipeline(pipeline) => pipeline.name(),
        }
    }

    /// The names of the rules that it counts.
    pub fn rules(&self) -> &[&'static str] {
        if let Engine::BuiltIn(pass) = &self.0 { pass.rules() } else { &[] }
    }

    /// The built-in pass whose profile and machine rules apply to it.
    pub fn acts_as(&self) -> Option<&str> {
        match &self.0 {
            Engine::BuiltIn(pass) => Some(pass.acts_as()),
            Engine::Outside(compiler) => compiler.acts_as().map(|it| counterpart(it).unwrap_or(it)),
            Engine::Pipeline(_) => None,
        }
    }

    pub(super) fn profile(&self) -> Profile {
        match (self.acts_as(), &self.0) {
            (Some("collapse"), _) => Profile::Regions,
            (Some("constants"), _) => Profile::Constants,
            (Some("post-legalization"), _) => Profile::Legalized,
            (Some("simdcf"), Engine::Outside(_)) => Profile::SimdCfSized,
            (Some("simdcf"), _) => Profile::SimdCf,
            (Some("simdcf-late"), _) => Profile::SimdCfLate,
            (Some("memops"), _) => Profile::MemOps,
            (Some("simplify"), _) => Profile::Vectors,
            (_, Engine::Pipeline(pipeline)) => pipeline.profile(),
            // Nothing says that it knows Intel's intrinsics.
            (None, Engine::Outside(compiler)) if compiler.command().is_some() => Profile::Llvm,
            _ => Profile::Mixed,
        }
    }

    /// What binds its output, if its input was under `contract`.
    pub(super) fn contract_after(&self, contract: Contract) -> Contract {
        match (self.acts_as(), &self.0) {
            (Some(own), Engine::BuiltIn(pass)) if own == pass.name() => contract.after(own),
            (Some(model), _) => contract.after_external(model),
            (None, _) => contract,
        }
    }
}
