//! Globals and `alloca`s. Where each lies is unknown, so no proof can lean on it.

use super::{Executor, Name};
use crate::ir::{self, Align};
use crate::lower::{Background, GlobalObject, Program, Reg, Window};
use crate::symbolic::lane::Lane;
use crate::symbolic::memory::{Change, Entry, Object, Place, Storage};
use crate::symbolic::term::{Provenance, Term, Unknown};
use crate::symbolic::{Attempt, Obstacle};

/// The most objects that one address may point into.
const MOST_TARGETS: usize = 16;

fn global<'p, 'a>(program: &'p Program<'a>, name: &ir::Name) -> Option<&'p GlobalObject<'a>> {
    program.globals.iter().find(|global| global.name == name)
}

fn alignment(program: &Program<'_>, name: &ir::Name) -> Option<u64> {
    let (module, global) = (program.module, program.module.globals.get(name)?);
    global.align.map(Align::bytes).or_else(|| module.layout.align_of(global.ty))
}

impl Executor<'_, '_> {
    /// Checks that both sides mean the same by each global. Returns those that lowering made up,
    /// such as predefined registers, each with its address in the concrete executor.
    pub(super) fn place_globals(&mut self) -> Attempt<Vec<(u64, Term)>> {
        let mut made_up = Vec::new();
        for own in self.program.globals {
            self.spend(self.other.globals.len())?;
            let kind = |it: &GlobalObject<'_>| (it.size, it.writable, it.background);
            if global(self.other, own.name).is_some_and(|other| kind(other) != kind(own)) {
                return Err(Obstacle::Unsupported(format!("a change to @{}", own.name)));
            }
            if !self.program.module.globals.contains_key(own.name) {
                made_up.push((own.address, self.symbol(own.name, own.address, 64)?));
            }
        }
        Ok(made_up)
    }

    /// A constant. One that is in the window of a made-up global counts from that global's
    /// address. If it only happens to be there, the proof covers its value, and more.
    pub(super) fn number_or_address(
        &mut self,
        made_up: &[(u64, Term)],
        width: u32,
        bits: u64,
    ) -> Term {
        match made_up.iter().find(|it| width == 64 && Window::of(it.0) == Window::of(bits)) {
            Some(&(origin, address)) => self.terms.offset(address, bits.wrapping_sub(origin)),
            None => self.terms.constant(width, bits),
        }
    }

    /// The address of a global or a function.
    pub(super) fn symbol(&mut self, name: &ir::Name, concrete: u64, width: u32) -> Attempt<Term> {
        let (own, other) = (alignment(self.program, name), alignment(self.other, name));
        let (was, is) = if self.is_after() { (other, own) } else { (own, other) };
        if was.zip(is).is_some_and(|(was, is)| was > is) {
            return Err(Obstacle::Unsupported(format!("a change to @{name}")));
        }
        let module = self.program.module;
        let is_made_up = !module.globals.contains_key(name) && !module.functions.contains_key(name);
        let align =
            if is_made_up { concrete.trailing_zeros() } else { is.or(was).unwrap_or(1).ilog2() };
        let object = Window::of(concrete).expect("a symbol's address").index;
        let unknown =
            Unknown::Address { object, align: align.min(width - 1) as u8, on_stack: false };
        let address = self.terms.unknown(unknown, width, &[]);
        if let Some(global) = global(self.program, name) {
            let may_be_undef = global.background == Background::Undef;
            let storage = if global.writable {
                Storage::Global { is_addressable: !is_made_up, may_be_undef }
            } else {
                Storage::Constant(global.background)
            };
            let object = Object { size: global.size, storage, own_log: Vec::new() };
            self.behaviour.memory.objects.entry(address).or_insert(object);
        }
        Ok(address)
    }

    pub(super) fn initialize(&mut self, concrete: u64, src: Reg) -> Attempt<()> {
        let in_window = |it: &&GlobalObject<'_>| Window::of(it.address) == Window::of(concrete);
        let global = self.program.globals.iter().find(in_window).expect("an initialized global");
        let literal = self.program.symbol_literals.iter().find(|it| it.1 == global.name);
        let address =
            self.symbol(global.name, global.address, literal.map_or(64, |it| it.0.bits))?;
        let lanes = self.all_lanes(if src.is_dense() { src } else { src.viewed_as(8) })?;
        let object = self.behaviour.memory.objects.get_mut(&address).expect("a global");
        let (size, mut offset) = (self.terms.width(lanes[0].value) / 8, concrete - global.address);
        for lane in lanes {
            if let Storage::Global { may_be_undef, .. } = &mut object.storage {
                *may_be_undef |= !lane.undef.is_zero();
                if !lane.poison.is_zero() {
                    return Err(Obstacle::unsupported("poison in the initializer of a variable"));
                }
            }
            let is_aligned = offset % u64::from(size) == 0
                && self.terms.facts(address).zeros.trailing_ones() >= size.ilog2();
            let place = Place {
                object: Some(address),
                base: address,
                offset,
                size: size.into(),
                is_aligned,
            };
            object.own_log.push(Entry { guard: Term::TRUE, change: Change::Store(place, lane) });
            offset += u64::from(size);
        }
        Ok(())
    }

    /// *Before* may put an `alloca` wherever *after* puts one of the same size and alignment.
    pub(super) fn allocate(&mut self, dst: Reg, count: Reg, size: u64, align: u64) -> Attempt<()> {
        let count = self.scalar(count)?;
        let count = self.terms.as_constant(count.value).filter(|_| count.is_clean());
        let size = count.map(|count| count.saturating_mul(size));
        let Some(size) = size.filter(|&it| it <= Window::capacity(dst.bits) && align <= 1 << 20)
        else {
            return Err(Obstacle::unsupported("an alloca of variable or vast size"));
        };
        let name = Name::Stack(size, align, self.occurrence(Name::Stack(size, align, 0)));
        let (object, align) = (self.names.number(name), align.ilog2().min(dst.bits - 1) as u8);
        let address =
            self.terms.unknown(Unknown::Address { object, align, on_stack: true }, dst.bits, &[]);
        let object = Object { size, storage: Storage::Stack, own_log: Vec::new() };
        self.behaviour.memory.objects.insert(address, object);
        self.stack.push(address);
        self.set(dst, &[self.terms.defined(address)])
    }

    /// The objects that an address is computed from, each with when it is, and the address then.
    /// As in LLVM, it cannot reach any other.
    pub(super) fn targets(&mut self, address: Term) -> Attempt<Vec<(Term, Term, Option<Term>)>> {
        let (mut pending, mut targets) = (vec![(Term::TRUE, address)], Vec::new());
        while let Some((when, address)) = pending.pop() {
            let terms = &mut *self.terms;
            let mut roots = terms.summands(address);
            roots.retain(|root| terms.provenance(root.0) != Provenance::None);
            match roots[..] {
                [(root, 1)] if self.behaviour.memory.objects.contains_key(&root) => {
                    targets.push((when, address, Some(root)));
                }
                [(root, 1)] if let Some((selector, arms)) = terms.as_pick(root) => {
                    let rest = terms.sub(address, root);
                    for (index, &arm) in arms.iter().enumerate() {
                        let named = terms.names_arm(selector, index, arms.len());
                        pending.push((terms.and(when, named), terms.add(rest, arm)));
                    }
                    pending.retain(|entry| entry.0 != Term::FALSE);
                }
                _ if roots.iter().any(|root| terms.provenance(root.0) == Provenance::Stack) => {
                    return Err(Obstacle::unsupported(
                        "such arithmetic on the address of an alloca",
                    ));
                }
                _ => targets.push((when, address, None)),
            }
            if targets.len() + pending.len() > MOST_TARGETS {
                return Err(Obstacle::unsupported("a pointer into so many objects"));
            }
            self.spend(1)?;
        }
        Ok(targets)
    }

    pub(super) fn in_bounds(&mut self, dst: Reg, base: Reg, moved: Reg) -> Attempt<()> {
        let (bases, mut lanes) = (self.get(base)?, self.all_lanes(moved)?);
        for (index, lane) in lanes.iter_mut().enumerate() {
            let (from, to) = (self.lanes[bases.at(index)].value, lane.value);
            let mut inside = self.terms.eq(from, to);
            for (when, from, object) in self.targets(from)? {
                let terms = &mut *self.terms;
                let holds = if let Some(address) = object {
                    let Object { size, storage, .. } = self.behaviour.memory.objects[&address];
                    if storage == Storage::Dead {
                        return Err(Obstacle::unsupported("an alloca whose function has returned"));
                    }
                    let step = terms.sub(to, self.lanes[bases.at(index)].value);
                    let start = terms.sub(from, address);
                    let end = terms.add(start, step);
                    let (starts_inside, ends_inside) =
                        (terms.within(start, size), terms.within(end, size));
                    terms.and(starts_inside, ends_inside)
                } else {
                    terms.unknown(Unknown::SameObject, 1, &[from, to])
                };
                let holds = terms.and(when, holds);
                inside = terms.or(inside, holds);
            }
            let mut poison = self.terms.not(inside);
            if self.is_after() {
                let is_open = self.terms.any(lane.undef);
                poison = self.terms.or(poison, is_open);
            }
            let whole: Lane = self.terms.spread_poison(*lane);
            *lane = self.terms.poisoned_if(whole, poison);
        }
        self.set(dst, &lanes)
    }
}
