//! What is observed of two finished runs: the result, calls with effects, and memory that
//! outlives the call.

use lanediff_simulator::exec::{Event, PAGE_BYTES, Planes, Simulator, World};
use lanediff_simulator::lower::{Background, ExternalKind, GlobalObject, Reg, Window, Zone};

use super::lanes::in_words;
use super::refine::{Fit, Refinement};
use crate::ir::Type;

/// One thing that is observed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Output {
    /// A leaf of the returned value.
    Result(usize),
    /// A leaf of the arguments of the `n`th call with effects.
    Argument { call: usize, leaf: usize },
    /// Which the `n`th call with effects is, or that there is one.
    Call(usize),
    /// The page at an address.
    Memory(u64),
}

/// A run that returned.
#[derive(Clone, Copy)]
pub(super) struct Finished<'s, 'a> {
    pub simulator: &'s Simulator<'a>,
    pub returned: &'a [Reg],
}

/// The final content of one page.
pub(super) struct PageImage([[u8; PAGE_BYTES]; 3]);

impl PageImage {
    pub fn planes(&self) -> Planes<'_> {
        Planes { bits: &self.0[0], unknown: &self.0[1], marks: &self.0[2] }
    }
}

impl<'s, 'a> Finished<'s, 'a> {
    pub fn effects(self) -> impl Iterator<Item = &'s Event<'a>> + Clone {
        self.simulator.events().iter().filter(|event| event.call.kind != ExternalKind::Pure)
    }

    /// The global whose window holds an address.
    pub fn global(self, address: u64) -> Option<&'a GlobalObject<'a>> {
        self.simulator
            .program()
            .globals
            .iter()
            .find(|global| Window::of(global.address) == Window::of(address))
    }

    /// The content, register and type of a value that is observed.
    pub fn value(self, output: Output) -> Option<(Planes<'s>, Reg, Type)> {
        match output {
            Output::Result(leaf) => {
                let reg = self.returned[leaf];
                Some((
                    self.simulator.registers().get(reg),
                    reg,
                    self.simulator.program().results[leaf],
                ))
            }
            Output::Argument { call, leaf } => {
                let event = self.effects().nth(call)?;
                let (reg, ty) = event.call.arguments[leaf];
                Some((self.simulator.arguments_of(event).nth(leaf)?, reg, ty))
            }
            Output::Call(_) | Output::Memory(_) => None,
        }
    }

    /// A page as this run left it. `fallback` describes a global that the run never names.
    fn page(self, address: u64, world: &World, fallback: Option<&GlobalObject<'_>>) -> PageImage {
        let mut image = PageImage([[0; PAGE_BYTES]; 3]);
        let touched = self.simulator.memory().page(address);
        let present = touched.map_or(0, |page| page.present);
        if let Some(page) = touched {
            let planes = page.planes();
            for (plane, bytes) in
                image.0.iter_mut().zip([planes.bits, planes.unknown, planes.marks])
            {
                plane.copy_from_slice(bytes);
            }
        }
        match self
            .global(address)
            .or(fallback)
            .map_or(Background::Input, |global| world.background(global))
        {
            Background::Undef if touched.is_none() => image.0[1].fill(u8::MAX),
            Background::Input if present != u64::MAX => {
                if let Some(seed) = world.seeds.get(&(address / PAGE_BYTES as u64)) {
                    (0..PAGE_BYTES)
                        .filter(|at| present >> at & 1 == 0)
                        .for_each(|at| image.0[0][at] = seed.bytes[at]);
                }
            }
            _ => {}
        }
        image
    }
}

/// Two runs on one input.
#[derive(Clone, Copy)]
pub(super) struct Observation<'s, 'a> {
    pub before: Finished<'s, 'a>,
    pub after: Finished<'s, 'a>,
    pub refinement: Refinement,
}

impl Observation<'_, '_> {
    /// The first output that is wrong; else the worst fit, which is at no output in particular.
    pub fn compare(self, world: &mut World) -> (Fit, Option<Output>) {
        let mut worst = Fit::Allowed;
        let mut is_wrong = |fit: Fit| {
            worst = worst.max(fit);
            fit.fault().is_some()
        };
        let wrong = self
            .wrong_call(&mut is_wrong)
            .or_else(|| self.wrong_result(&mut is_wrong))
            .or_else(|| self.wrong_memory(world, &mut is_wrong));
        (worst, wrong)
    }

    fn wrong_result(self, is_wrong: &mut impl FnMut(Fit) -> bool) -> Option<Output> {
        (0..self.before.returned.len()).map(Output::Result).find(|&output| {
            let both = self.before.value(output).zip(self.after.value(output));
            let ((old, reg, ty), (new, ..)) = both.expect("a result");
            is_wrong(self.refinement.value(old, new, ty, in_words(reg).lane_bytes()))
        })
    }

    fn wrong_call(self, is_wrong: &mut impl FnMut(Fit) -> bool) -> Option<Output> {
        let (mut old, mut new) = (self.before.effects(), self.after.effects());
        let shape = |&(reg, _): &(Reg, Type)| (reg.lanes, reg.bits);
        let same_callee = |a: &Event<'_>, b: &Event<'_>| {
            a.call.name == b.call.name
                && a.call.arguments.iter().map(shape).eq(b.call.arguments.iter().map(shape))
        };
        for call in 0.. {
            let (old, new) = match (old.next(), new.next()) {
                (None, None) => break,
                (Some(old), Some(new)) if same_callee(old, new) => (old, new),
                _ => return is_wrong(Fit::WrongValue).then_some(Output::Call(call)),
            };
            let values =
                self.before.simulator.arguments_of(old).zip(self.after.simulator.arguments_of(new));
            for (leaf, ((was, is), &(reg, ty))) in values.zip(old.call.arguments).enumerate() {
                if is_wrong(self.refinement.value(was, is, ty, in_words(reg).lane_bytes())) {
                    return Some(Output::Argument { call, leaf });
                }
            }
        }
        None
    }

    fn wrong_memory(
        self,
        world: &mut World,
        is_wrong: &mut impl FnMut(Fit) -> bool,
    ) -> Option<Output> {
        let written = |side: Finished<'_, '_>, address| {
            side.simulator.memory().page(address).map_or(0, |page| page.written)
        };
        let only_new = self
            .after
            .simulator
            .memory()
            .pages()
            .iter()
            .filter(|page| written(self.before, page.address) == 0);
        for page in self.before.simulator.memory().pages().iter().chain(only_new) {
            if page.written == 0 || !self.outlives_call(page.address) {
                continue;
            }
            let address = page.address;
            // A byte that just one side stores must start as something else for that to show.
            let one_sided = written(self.before, address) ^ written(self.after, address);
            for at in
                (0..PAGE_BYTES).filter(|at| one_sided >> at & 1 != 0).take_while(|_| one_sided != 0)
            {
                let storer = if written(self.before, address) >> at & 1 != 0 {
                    self.before
                } else {
                    self.after
                };
                let stored = storer
                    .simulator
                    .memory()
                    .page(address)
                    .map_or(0, |page| page.planes().bits[at]);
                world.seed(address + at as u64, &[!stored]);
            }
            let [old, new] = self.pages(address, world);
            if is_wrong(self.refinement.value(old.planes(), new.planes(), Type::I8, 1)) {
                return Some(Output::Memory(address));
            }
        }
        None
    }

    /// The page at an address, before and after.
    pub fn pages(self, address: u64, world: &World) -> [PageImage; 2] {
        let global = self.before.global(address).or(self.after.global(address));
        [self.before, self.after].map(|side| side.page(address, world, global))
    }

    /// A pass may delete or reshape a global that only this module can see.
    fn outlives_call(self, address: u64) -> bool {
        match Window::of(address).map(|window| window.zone) {
            Some(Zone::Buffer) => true,
            Some(Zone::Symbol) => {
                let (old, new) = (self.before.global(address), self.after.global(address));
                let Some(global) = old.or(new) else { return false };
                let declared = [self.before, self.after]
                    .map(|side| side.simulator.program().module.globals.get(global.name));
                match declared {
                    [Some(was), Some(is)] => {
                        was.ty == is.ty && (global.open || (old.is_some() && new.is_some()))
                    }
                    [was, is] => was.is_none() && is.is_none(),
                }
            }
            _ => false,
        }
    }
}
