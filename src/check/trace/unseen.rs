//! The steps that have run, but whose work no dump has shown yet.
//!
//! Mostly that is the one step that the next dump is for. But a loop pass shows only its loop, a
//! dump may be unreadable or filtered out, and a dump *before* a pass shows the work of another.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::ir::Name;

/// Steps by their position in the trace.
#[derive(Default)]
pub(super) struct Unseen {
    /// Those that may have changed anything.
    wide: BTreeSet<usize>,
    /// Those that may have changed one function.
    narrow: HashMap<Name, BTreeSet<usize>>,
    /// For a function that was dumped alone, the first wide step that ran after that.
    since: HashMap<Name, usize>,
}

impl Unseen {
    /// Notes a step that ran on one function, or else on all.
    pub fn add(&mut self, step: usize, function: Option<&Name>) {
        let steps =
            function.map_or(&mut self.wide, |it| self.narrow.entry(it.clone()).or_default());
        steps.insert(step);
    }

    /// Takes back a step that has turned out to change nothing.
    pub fn remove(&mut self, step: usize, function: Option<&Name>) {
        self.wide.remove(&step);
        function.and_then(|it| self.narrow.get_mut(it)).map(|steps| steps.remove(&step));
    }

    /// Whether something other than a function may have changed.
    pub fn has_wide(&self) -> bool {
        !self.wide.is_empty()
    }

    /// Whether one of these steps ran on the whole module.
    pub fn any_is_wide(&self, steps: &[usize]) -> bool {
        steps.iter().any(|step| self.wide.contains(step))
    }

    /// The steps that may have changed one of these symbols, in order.
    pub fn suspects<'n>(&self, symbols: impl IntoIterator<Item = &'n Name>) -> Vec<usize> {
        let each = symbols.into_iter().flat_map(|name| {
            let wide = self.wide.range(self.since.get(name).copied().unwrap_or(0)..);
            wide.chain(self.narrow.get(name).into_iter().flatten())
        });
        Vec::from_iter(each.copied().collect::<BTreeSet<_>>())
    }

    /// Every step, in order.
    pub fn all(&self) -> Vec<usize> {
        let steps = self.narrow.values().flatten().chain(&self.wide);
        Vec::from_iter(steps.copied().collect::<BTreeSet<_>>())
    }

    /// A function has been dumped, after so many steps.
    pub fn saw_function(&mut self, name: &Name, steps: usize) {
        self.narrow.remove(name);
        self.since.insert(name.clone(), steps);
    }
}
