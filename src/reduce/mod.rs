//! Shrinks a module while it keeps a property, such as failing in one way.
//!
//! Each kind of edit is a `Reduction`. They run in rounds, large deletions first, until a round
//! gains nothing. A candidate counts only if it weighs less than the best so far, which makes the
//! search end, and only if it verifies, so an edit need not foresee every rule of the IR.

mod blocks;
mod constants;
mod failure;
mod finding;
mod input;
mod instructions;
mod operands;
mod regions;
mod search;
mod signature;
mod symbols;
mod traced;
mod types;
mod weight;

use crate::ir::{Function, Module, Name};
pub use failure::reduce_failure;
pub(crate) use failure::{Job, Reducer};
pub use finding::Finding;
use search::{Judge, Plan, Search, sweep};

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

/// Every edit, for as long as one gains anything.
static THOROUGH: Plan = Plan {
    sweeps: &[
        sweep::<symbols::DropSymbol>(),
        sweep::<symbols::StripDecoration>(),
        sweep::<signature::ReturnAtMilestone>(),
        sweep::<instructions::EraseUnused>(),
        sweep::<instructions::ReplaceStartByArguments>(),
        sweep::<signature::ReturnEarly>(),
        sweep::<signature::ReturnNothing>(),
        sweep::<blocks::FoldBranch>(),
        sweep::<instructions::ReplaceByArgument>(),
        sweep::<instructions::ReplaceByAncestor>(),
        sweep::<instructions::ReplaceByConstant>(),
        sweep::<blocks::DropUnreachable>(),
        sweep::<blocks::MergeBlock>(),
        sweep::<blocks::BypassBlock>(),
        sweep::<operands::AddInstead>(),
        sweep::<operands::ConstantToArgument>(),
        sweep::<operands::TurnIntoAdd>(),
        sweep::<regions::SimplifyRegion>(),
        sweep::<symbols::DropSymbol>(),
        sweep::<signature::DropArgument>(),
        sweep::<instructions::DropFlag>(),
        sweep::<types::Retype>(),
        sweep::<constants::SimplifyConstant>(),
    ],
    budget: None,
};

/// Enough to see which few instructions a failure needs, and cheap enough for every failure.
static QUICK: Plan = Plan {
    sweeps: &[
        sweep::<instructions::EraseUnused>(),
        sweep::<signature::ReturnEarly>(),
        sweep::<symbols::DropSymbol>(),
        sweep::<instructions::ReplaceByArgument>(),
        sweep::<operands::ConstantToArgument>(),
    ],
    budget: Some(48),
};

/// Drops what is left unused.
static TIDY: Plan = Plan { sweeps: &[sweep::<signature::DropArgument>()], budget: None };

/// The smallest module found that `keeps` accepts; `module` itself must be valid and accepted.
///
/// `keeps` sees only valid modules that are smaller than the last it accepted, so each one that it
/// accepts is the best so far.
pub fn reduce(module: Module, keeps: impl FnMut(&Module) -> bool) -> Module {
    struct OneByOne<F>(F);

    impl<F: FnMut(&Module) -> bool> Judge for OneByOne<F> {
        fn batch_size(&self) -> usize {
            1
        }

        fn keeps(&mut self, candidates: &[(usize, &Module)]) -> Option<Vec<bool>> {
            Some(candidates.iter().map(|(_, module)| self.0(module)).collect())
        }
    }

    let mut search = Search::new(&THOROUGH, module);
    search::run(std::slice::from_mut(&mut search), &mut OneByOne(keeps));
    search.best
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

/// A few evenly spaced items of a long list, with their positions; none of a short one.
fn milestones<T>(items: &[T]) -> impl DoubleEndedIterator<Item = (usize, &T)> {
    const PARTS: usize = 8;
    let parts = if items.len() >= 2 * PARTS { PARTS } else { 0 };
    (1..parts).map(|part| part * items.len() / PARTS).map(|index| (index, &items[index]))
}
