//! Shrinks a module while it keeps a property, such as failing in one way.
//!
//! Each kind of edit is a [`Reduction`]. They run in rounds, large deletions first, until a round
//! gains nothing. A candidate counts only if it weighs less than the best so far, which makes the
//! search end, and only if it verifies, so an edit need not foresee every rule of the IR.

mod blocks;
mod constants;
mod failure;
mod finding;
mod instructions;
mod lanes;
mod signature;
mod symbols;
mod weight;

use crate::ir::{Function, Module, Name, verify};
pub use failure::reduce_failure;
pub use finding::Finding;
use weight::Weight;

/// One kind of edit.
trait Reduction {
    /// Where it applies. Handles survive cloning, so a site outlives the edits made after it was
    /// listed, though it may go stale.
    type Site;

    /// Whether to try many sites at once before fewer.
    const IN_BULK: bool = false;

    /// Where it might apply, the most promising first.
    fn sites(module: &Module) -> Vec<Self::Site>;

    /// Makes the edit, or returns `None` if it does not apply there, or no longer.
    fn apply(module: &mut Module, site: &Self::Site) -> Option<()>;
}

/// The smallest module found that `keeps` accepts; `module` itself must be valid and accepted.
///
/// `keeps` sees only valid modules that are smaller than the last it accepted, so each one that it
/// accepts is the best so far.
pub fn reduce(module: Module, keeps: impl FnMut(&Module) -> bool) -> Module {
    let (weight, genx) = (Weight::of(&module), module.is_genx());
    let mut search = Search { best: module, weight, genx, keeps };
    loop {
        let start = search.weight;
        search.round();
        if search.weight == start {
            return search.best;
        }
    }
}

struct Search<F> {
    best: Module,
    weight: Weight,
    /// GenX modules have their own rules for poison and floats, which must not change midway.
    genx: bool,
    keeps: F,
}

impl<F: FnMut(&Module) -> bool> Search<F> {
    fn round(&mut self) {
        self.sweep::<symbols::StripDecoration>();
        self.sweep::<symbols::DropSymbol>();
        self.sweep::<signature::ReturnEarly>();
        self.sweep::<signature::ReturnNothing>();
        self.sweep::<blocks::FoldBranch>();
        self.sweep::<instructions::EraseUnused>();
        self.sweep::<instructions::ReplaceByArgument>();
        self.sweep::<instructions::ReplaceByAncestor>();
        self.sweep::<instructions::ReplaceByConstant>();
        self.sweep::<blocks::DropUnreachable>();
        self.sweep::<blocks::MergeBlock>();
        self.sweep::<blocks::BypassBlock>();
        self.sweep::<symbols::DropSymbol>();
        self.sweep::<signature::DropArgument>();
        self.sweep::<instructions::DropFlag>();
        self.sweep::<lanes::NarrowVectors>();
        self.sweep::<constants::SimplifyConstant>();
    }

    fn sweep<R: Reduction>(&mut self) {
        let mut sites = R::sites(&self.best);
        let mut size = if R::IN_BULK { sites.len() } else { 1 };
        while size > 1 {
            for chunk in sites.chunks(size) {
                self.attempt::<R>(chunk);
            }
            sites = R::sites(&self.best);
            size = (size / 2).min(sites.len());
        }
        for site in sites.chunks(1) {
            // An edit such as halving a constant may apply again.
            while self.attempt::<R>(site) {}
        }
    }

    fn attempt<R: Reduction>(&mut self, sites: &[R::Site]) -> bool {
        let mut candidate = self.best.clone();
        if sites.iter().filter_map(|site| R::apply(&mut candidate, site)).count() == 0 {
            return false;
        }
        let weight = Weight::of(&candidate);
        let better = weight < self.weight
            && candidate.is_genx() == self.genx
            && verify(&candidate).is_ok()
            && (self.keeps)(&candidate);
        if better {
            (self.best, self.weight) = (candidate, weight);
        }
        better
    }
}

/// The sites that `find` lists in each definition, each with that function's name.
fn in_each_function<'m, S, I: IntoIterator<Item = S>>(
    module: &'m Module,
    find: impl Fn(&'m Function) -> I,
) -> Vec<(Name, S)> {
    let named = |(name, function): (&'m Name, _)| {
        find(function).into_iter().map(move |site| (name.clone(), site))
    };
    module.definitions().flat_map(named).collect()
}

#[cfg(test)]
mod tests;
