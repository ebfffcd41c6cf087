//! Both sides of one function, on one input.

use lanediff_simulator::exec::{
    Choices, Doubt, Fill, Halt, Run, RunOptions, Simulator, Supplier, World,
};
use lanediff_simulator::lower::{Fault, Primitive};
use smallvec::SmallVec;

use super::observe::{Finished, Observation, Output};
use super::refine::{Fit, Refinement};
use super::{Kind, caveats};

/// The executions of *after* that are tried when the first shows that a choice matters.
pub(super) const FILLS: [Fill; 6] =
    [Fill::Zeros, Fill::Ones, Fill::Noise(1), Fill::Noise(2), Fill::Noise(3), Fill::Noise(4)];

/// What is wrong with *after* on one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw<'a> {
    Output(Kind, Output),
    /// It stopped, at this position in its code.
    Stopped(Kind, usize, &'a str),
}

impl Flaw<'_> {
    pub fn kind(self) -> Kind {
        let (Self::Output(kind, _) | Self::Stopped(kind, ..)) = self;
        kind
    }
}

/// What one input shows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Showing<'a> {
    Same,
    /// *Before* did not return, and stopped at this position.
    Skipped(Halt<'a>, usize),
    /// *After* reached something that is not modelled, at this position.
    NotModelled(&'a str, usize),
    /// The sides differ, but the pass changed calls whose meaning is unknown: this one, for one.
    UnknownCall(&'a str),
    /// The sides differ, but *after* seems to derive this id of the thread from something else.
    RederivedId(&'a str),
    Differs(Flaw<'a>),
}

/// Two programs with one interface.
pub(super) struct Duel<'a> {
    pub before: Simulator<'a>,
    pub after: Simulator<'a>,
    /// The most steps that *before* may take.
    pub steps: u64,
    /// Whether a buffer always has a readable first element, as ISPC demands.
    pub first_element_is_readable: bool,
    /// The steps that *before* has taken, over all inputs.
    pub spent: u64,
    /// The last run of each side.
    pub last: Option<[Run<'a>; 2]>,
}

impl<'a> Duel<'a> {
    /// Runs both sides. If they differ, `world` is left as an input that shows it.
    pub fn play(&mut self, world: &mut World, supplier: &mut dyn Supplier) -> Showing<'a> {
        let old = self.run_before(world, supplier, 0);
        if let Err(halt) = old.end {
            return Showing::Skipped(halt, old.position);
        }
        if self.first_element_is_readable {
            self.need_first_elements(world);
        }
        let needed: SmallVec<_, 8> = world.buffers.iter().map(|it| it.needed.clone()).collect();
        let showing = self.judge(old, world, supplier);
        let overreaches = world
            .buffers
            .iter()
            .zip(&needed)
            .any(|(it, was)| it.needed.start < was.start || it.needed.end > was.end);
        if !overreaches || !matches!(showing, Showing::Same) {
            return showing;
        }
        // *After* goes where *before* does not, and the caller's buffers may end there.
        for (buffer, needed) in world.buffers.iter_mut().zip(needed) {
            buffer.extent = needed;
        }
        let old = self.run_before(world, supplier, 0);
        if old.end.is_ok() { self.judge(old, world, supplier) } else { showing }
    }

    /// Keeps an element readable wherever a pointer that was passed in points.
    fn need_first_elements(&self, world: &mut World) {
        const LARGEST_ELEMENT: u64 = 8;
        let mut pointers: SmallVec<u64, 16> = world.buffers.iter().map(|it| it.address).collect();
        for (_, leaf) in self.before.program().arguments {
            let lanes = if leaf.ty.is_pointer() { leaf.reg.lanes as usize } else { 0 };
            pointers
                .extend((0..lanes).map(|lane| self.before.registers().lane(leaf.reg, lane).bits));
        }
        for pointer in pointers {
            world.need(pointer..pointer.saturating_add(LARGEST_ELEMENT));
        }
    }

    fn run_before(
        &mut self,
        world: &mut World,
        supplier: &mut dyn Supplier,
        placement: u64,
    ) -> Run<'a> {
        let options = RunOptions { choices: Choices::Every, steps: self.steps, placement };
        let run = self.before.run(world, supplier, options, None);
        self.spent += run.steps;
        run
    }

    /// The last runs, if both returned.
    pub fn observation(&self) -> Option<Observation<'_, 'a>> {
        let [old, new] = self.last?;
        Some(Observation {
            before: Finished { simulator: &self.before, returned: old.end.ok()? },
            after: Finished { simulator: &self.after, returned: new.end.ok()? },
            refinement: Refinement {
                genx: self.before.program().genx,
                nan_payloads: new.read_nan_payload,
            },
        })
    }

    fn judge(
        &mut self,
        old: Run<'a>,
        world: &mut World,
        supplier: &mut dyn Supplier,
    ) -> Showing<'a> {
        let Some(flaw) = self.find_flaw(old, world, supplier) else { return Showing::Same };
        let [_, new] = self.last.expect("a flaw comes from a run");
        if let Err(Halt::Fault(Fault::NotModelled, what)) = new.end {
            return Showing::NotModelled(what, new.position);
        }
        if let Some(name) = caveats::changed_unknown_call(&self.before, &self.after, flaw) {
            return Showing::UnknownCall(name);
        }
        if let Some(id) = caveats::rederived_id(self.before.program(), self.after.program()) {
            return Showing::RederivedId(id);
        }
        if (new.read_nan_payload && new.steered)
            || self.depends_on_stack_addresses(old, world, supplier)
        {
            return Showing::Skipped(Halt::Undetermined, old.position);
        }
        Showing::Differs(flaw)
    }

    /// Looks for an execution of *after* that `old` does not allow.
    fn find_flaw(
        &mut self,
        old: Run<'a>,
        world: &mut World,
        supplier: &mut dyn Supplier,
    ) -> Option<Flaw<'a>> {
        // No pass makes code this much slower, so one that has not ended by then never will.
        let steps = old.steps.saturating_mul(1000).saturating_add(self.steps.min(1_000_000));
        let mut first_doubt = None::<Doubt<'a>>;
        for (round, fill) in FILLS.into_iter().enumerate() {
            let new = self.after.run(
                world,
                supplier,
                RunOptions { choices: Choices::One(fill), steps, placement: 0 },
                None,
            );
            self.last = Some([old, new]);
            let stopped = |kind, reason| Some(Flaw::Stopped(kind, new.position, reason));
            match new.end {
                Err(Halt::Fault(Fault::Illegal, reason)) => return stopped(Kind::Illegal, reason),
                Err(Halt::Fault(_, reason)) => return stopped(Kind::NewUb, reason),
                Err(_) => {
                    return stopped(
                        Kind::Hang,
                        "it runs a thousand times as long as before, without ending",
                    );
                }
                Ok(_) => {}
            }
            if let Some(doubt) =
                new.doubt.filter(|doubt| doubt.contradicts(*first_doubt.get_or_insert(*doubt)))
            {
                return Some(Flaw::Stopped(Kind::NewUb, doubt.position, doubt.reason));
            }
            let (fit, output) = self.observation().expect("both returned").compare(world);
            if let Some((kind, output)) = fit.fault().zip(output) {
                return Some(Flaw::Output(kind, output));
            }
            if round == 0 && fit == Fit::Allowed && !new.steered {
                break;
            }
        }
        None
    }

    /// Whether *before* itself does something else when its stack lies elsewhere.
    fn depends_on_stack_addresses(
        &mut self,
        old: Run<'a>,
        world: &mut World,
        supplier: &mut dyn Supplier,
    ) -> bool {
        if !self
            .before
            .program()
            .code
            .iter()
            .any(|primitive| matches!(primitive, Primitive::Allocate { .. }))
        {
            return false;
        }
        let arena = bumpalo::Bump::new();
        let mut twin = Simulator::new(&arena, *self.before.program());
        let before = Finished { simulator: &self.before, returned: old.end.expect("it returned") };
        (1..=8).any(|placement| {
            let moved = twin.run(
                world,
                supplier,
                RunOptions { choices: Choices::Every, steps: self.steps, placement },
                None,
            );
            !moved.end.is_ok_and(|returned| {
                caveats::same_outputs(before, Finished { simulator: &twin, returned }, world)
            })
        })
    }
}
