//! Loads and stores, and when they are allowed.
//!
//! An access to a known object must lie within it. Of the caller's memory nothing is known but
//! that *before* may touch what it does, so *after* may touch that and no more.

use super::Executor;
use crate::exec::World;
use crate::ir::Value;
use crate::lower::{Fault, Reg};
use crate::symbolic::lane::{Lane, Lanes};
use crate::symbolic::memory::{Place, Storage};
use crate::symbolic::term::{Op, Provenance, Term, Unknown};
use crate::symbolic::{Attempt, Obstacle};

const BAD_ADDRESS: &str = "an address is undef or poison";
const OUT_OF_BOUNDS: &str = "an access is out of bounds";
/// Memory between two accesses that are this close is taken to be of the same buffer.
const NEARBY: u64 = 4096;
/// The longest `memcpy` or `memset`.
const MOST_BYTES: u64 = 4096;

/// An access by *before*.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    guard: Term,
    address: Term,
    place: Place,
    is_store: bool,
}

/// An access that is asked for.
#[derive(Clone, Copy)]
struct Request {
    guard: Term,
    address: Term,
    size: u64,
    align: u64,
    is_store: bool,
}

impl Executor<'_, '_> {
    pub(super) fn load(
        &mut self,
        dst: Reg,
        address: Reg,
        mask: Option<&Reg>,
        align: u64,
    ) -> Attempt<()> {
        let mut lanes = Vec::new();
        for (enabled, request) in self.requests(dst, address, mask, align, false)? {
            let mut lane = Lane::undef(dst.bits);
            if request.guard != Term::FALSE {
                let loaded = self.load_one(request)?;
                lane = self.terms.select_lane(enabled, loaded, lane);
            }
            lanes.push(if self.program.genx { lane } else { self.terms.spread_poison(lane) });
        }
        self.set(dst, &lanes)
    }

    pub(super) fn store(
        &mut self,
        src: Reg,
        address: Reg,
        mask: Option<&Reg>,
        align: u64,
    ) -> Attempt<()> {
        let (lanes, requests) =
            (self.all_lanes(src)?, self.requests(src, address, mask, align, true)?);
        lanes
            .into_iter()
            .zip(requests)
            .try_for_each(|(lane, (_, request))| self.store_one(request, lane))
    }

    pub(super) fn transfer(&mut self, to: Reg, source: Reg, len: Reg, fills: bool) -> Attempt<()> {
        let (guard, len) = (self.state.guard, self.scalar(len)?);
        let len =
            self.terms.as_constant(len.value).filter(|&it| len.is_clean() && it <= MOST_BYTES);
        let len = len.ok_or_else(|| {
            Obstacle::unsupported("a memcpy or memset of variable or great length")
        })?;
        if len == 0 {
            return Ok(());
        }
        let (to, source) = (self.scalar(to)?, self.scalar(source)?);
        let byte = |this: &mut Self, start, index, is_store| Request {
            guard,
            address: this.terms.offset(start, index),
            size: 1,
            align: 1,
            is_store,
        };
        let mut bytes: Lanes = std::iter::repeat_n(source, len as usize).collect();
        if !fills {
            let from = self.steer(guard, source, BAD_ADDRESS)?;
            for (index, slot) in (0..).zip(&mut bytes) {
                let request = byte(self, from, index, false);
                *slot = self.load_one(request)?;
            }
        } else if self.terms.width(source.value) != 8 {
            return Err(Obstacle::unsupported("a memset of more than a byte"));
        }
        let to = self.steer(guard, to, BAD_ADDRESS)?;
        (0..).zip(bytes).try_for_each(|(index, lane)| {
            let request = byte(self, to, index, true);
            self.store_one(request, lane)
        })
    }

    pub(super) fn dereferenceable(&mut self, address: Reg, size: u64) -> Attempt<()> {
        let (guard, lane) = (self.state.guard, self.scalar(address)?);
        let address = self.steer(guard, lane, BAD_ADDRESS)?;
        self.reach(Request { guard, address, size, align: 1, is_store: false }).map(drop)
    }

    /// For each lane of `data`: whether it is enabled, and its access.
    fn requests(
        &mut self,
        data: Reg,
        address: Reg,
        mask: Option<&Reg>,
        align: u64,
        is_store: bool,
    ) -> Attempt<Vec<(Term, Request)>> {
        if data.bits > 64 || !data.is_dense() {
            return Err(Obstacle::unsupported("an integer of more than 64 bits"));
        }
        let (addresses, size) = (self.get(address)?, data.lane_bytes() as u64);
        let (mask, mut requests) = (mask.map(|&mask| self.get(mask)).transpose()?, Vec::new());
        for index in 0..data.lanes as usize {
            let (mut guard, mut enabled, mut past) =
                (self.state.guard, Term::TRUE, index as u64 * size);
            if let Some(mask) = mask {
                let what = "the mask of a memory access is undef or poison";
                enabled = self.steer(guard, self.lanes[mask.at(index)], what)?;
                (guard, past) = (self.terms.and(guard, enabled), 0);
            }
            let start = self.steer(guard, self.lanes[addresses.at(index)], BAD_ADDRESS)?;
            let (address, align) =
                (self.terms.offset(start, past), 1 << (align | past).trailing_zeros());
            requests.push((enabled, Request { guard, address, size, align, is_store }));
        }
        Ok(requests)
    }

    fn load_one(&mut self, request: Request) -> Attempt<Lane> {
        let mut loaded = None;
        for (when, guard, place) in self.reach(request)? {
            self.spend(self.behaviour.memory.log(place).len() / 4)?;
            let memory = &self.behaviour.memory;
            let lane = memory.load(self.terms, memory.log(place), guard, place);
            loaded = Some(loaded.map_or(lane, |other| self.terms.select_lane(when, lane, other)));
        }
        Ok(loaded.unwrap_or(Lane::undef(request.size as u32 * 8)))
    }

    fn store_one(&mut self, request: Request, lane: Lane) -> Attempt<()> {
        for (_, guard, place) in self.reach(request)? {
            let memory = &mut self.behaviour.memory;
            let holds_stack = self.terms.provenance(lane.value) == Provenance::Stack;
            self.stack_has_escaped |= holds_stack && memory.is_shared(place);
            memory.store(guard, place, lane);
        }
        Ok(())
    }

    /// Each place that an access may go to: when it does, that with its guard, and where.
    fn reach(&mut self, request: Request) -> Attempt<Vec<(Term, Term, Place)>> {
        let mut places = Vec::new();
        for (when, address, object) in self.targets(request.address)? {
            let guard = self.terms.and(request.guard, when);
            if guard != Term::FALSE {
                places.push((
                    when,
                    guard,
                    self.admit(Request { guard, address, ..request }, object)?,
                ));
            }
        }
        Ok(places)
    }

    fn admit(&mut self, request: Request, object: Option<Term>) -> Attempt<Place> {
        let Request { guard, mut address, size, align, is_store } = request;
        let (mut base, mut offset) = self.terms.split_constant(address);
        if Some(base) != object
            && let Some(twin) = self.twin(guard, address, object)?
        {
            (address, (base, offset)) = (twin, self.terms.split_constant(twin));
        }
        let place = Place { object, base, offset, size, is_aligned: align >= size };
        let skewed = self.terms.offset(base, offset & (align - 1));
        let is_aligned = self.is_multiple(skewed, align);
        self.require(guard, is_aligned, Fault::Undefined, "an access is misaligned")?;
        let touch = Touch { guard, address, place, is_store };
        if !self.is_after() && Some(base) != object {
            self.behaviour.touches.push(touch);
            self.behaviour.touched.insert(address);
        }
        let is_allowed = match object {
            Some(object) => self.is_within(touch, object)?,
            None if self.is_after() => self.is_covered(touch)?,
            None => {
                self.assume_in_reach(touch);
                Term::TRUE
            }
        };
        self.require(guard, is_allowed, Fault::Undefined, OUT_OF_BOUNDS).map(|()| place)
    }

    fn is_within(&mut self, touch: Touch, address: Term) -> Attempt<Term> {
        let object = &self.behaviour.memory.objects[&address];
        match (object.storage, object.size.checked_sub(touch.place.size)) {
            (Storage::Dead, _) => {
                Err(Obstacle::unsupported("an alloca whose function has returned"))
            }
            (Storage::Constant(_), _) if touch.is_store => Ok(Term::FALSE),
            (_, None) => Ok(Term::FALSE),
            (_, Some(last)) => {
                let offset = self.terms.sub(touch.address, address);
                Ok(self.terms.within(offset, last))
            }
        }
    }

    /// An address of *before* that is proved the same as this one of *after*. Using it instead
    /// makes what is loaded the same term on both sides.
    fn twin(&mut self, guard: Term, address: Term, object: Option<Term>) -> Attempt<Option<Term>> {
        let Some(before) = self.before.filter(|before| !before.touched.contains(&address)) else {
            return Ok(None);
        };
        self.spend(before.touches.len())?;
        let width = self.terms.width(address);
        let alike = before
            .touches
            .iter()
            .filter(|it| it.place.object == object && self.terms.width(it.address) == width);
        let candidates: Vec<Term> = alike.map(|touch| touch.address).collect();
        let Some(twin) = self.decider.likeliest_twin(self.terms, guard, address, &candidates)
        else {
            return Ok(None);
        };
        Ok(self.decider.are_equal(self.terms, guard, address, twin)?.then_some(twin))
    }

    /// Whether *before* shows that an access of *after* to the caller's memory is allowed.
    fn is_covered(&mut self, wanted: Touch) -> Attempt<Term> {
        let before = self.before.expect("the run of before");
        self.spend(before.touches.len())?;
        let (terms, Place { base, size, .. }) = (&mut *self.terms, wanted.place);
        let width = terms.width(base);
        let mut touches: Vec<&Touch> = before.touches.iter().collect();
        touches.retain(|it| {
            it.place.object.is_none()
                && it.is_store >= wanted.is_store
                && terms.width(it.address) == width
        });
        let mut covered = Term::FALSE;
        for touch in touches.iter().filter(|it| it.place.base == base && it.place.size >= size) {
            if wanted.place.distance(touch.place, terms) as u64 <= touch.place.size - size {
                if terms.plainly_implies(wanted.guard, touch.guard) {
                    return Ok(Term::TRUE);
                }
                covered = terms.or(covered, touch.guard);
            }
        }
        let claim = terms.implies(wanted.guard, covered);
        if covered != Term::FALSE && self.decider.seems_to_hold(terms, claim) {
            return Ok(covered);
        }
        let (mut has_lower, mut has_higher) = (Term::FALSE, Term::FALSE);
        for touch in touches {
            if !self.decider.are_sometimes_near(terms, wanted.address, touch.address, NEARBY) {
                continue;
            }
            let past = terms.sub(wanted.address, touch.address);
            let slack = terms.number(past, touch.place.size.wrapping_sub(size));
            let short = terms.sub(slack, past);
            let mut note = |found: &mut Term, distance, most| {
                let is_near = terms.within(distance, most);
                let counts = terms.and(touch.guard, is_near);
                *found = terms.or(*found, counts);
            };
            note(&mut has_lower, past, NEARBY);
            note(&mut has_higher, short, NEARBY);
            if let Some(most) = touch.place.size.checked_sub(size) {
                note(&mut covered, past, most);
            }
        }
        let (is_between, is_plain) =
            (terms.and(has_lower, has_higher), terms.unknown(Unknown::PlainBuffers, 1, &[]));
        self.decider.assume_of_buffers(is_plain);
        let is_in_buffer = terms.and(is_between, is_plain);
        Ok(terms.or(covered, is_in_buffer))
    }

    /// An access that is computed from one pointer argument lies in that pointer's buffer.
    fn assume_in_reach(&mut self, touch: Touch) {
        let terms = &mut *self.terms;
        let mut pointers = terms.summands(touch.address);
        pointers.retain(|it| {
            matches!(terms.op(it.0), Op::Unknown(Unknown::Argument { pointer: true, .. }))
        });
        if let [(pointer, 1)] = pointers[..] {
            let offset = terms.sub(touch.address, pointer);
            let from_start = terms.offset(offset, World::BUFFER_REACH);
            let is_near = terms.within(from_start, 2 * World::BUFFER_REACH);
            self.decider.assume_of_buffers(terms.implies(touch.guard, is_near));
        }
    }

    /// A pointer with a readable element is not poison, so it keeps the promises of its attributes.
    pub(super) fn assume_pointers_are_defined(&mut self) -> Attempt<()> {
        if !self.plan.first_element_is_readable || self.is_after() {
            return Ok(());
        }
        let entry = &self.program.routines[0];
        for (position, param) in (0..).zip(entry.function.params()) {
            for &reg in
                entry.registers(Value::Arg(position)).iter().filter(|_| param.ty.is_pointer())
            {
                for lane in self.all_lanes(reg)? {
                    let undefined = self.terms.is_undefined(lane);
                    self.decider.assume_of_buffers(self.terms.not(undefined));
                }
            }
        }
        Ok(())
    }

    /// Lets *after* read the element that a pointer argument points to.
    pub(super) fn grant_first_element(&mut self, pointer: Term) {
        const LARGEST_ELEMENT: u64 = 8;
        let guard = self.terms.unknown(Unknown::PlainBuffers, 1, &[]);
        let place = Place {
            object: None,
            base: pointer,
            offset: 0,
            size: LARGEST_ELEMENT,
            is_aligned: false,
        };
        self.behaviour.touches.push(Touch { guard, address: pointer, place, is_store: false });
        self.behaviour.touched.insert(pointer);
        self.decider.assume_of_buffers(guard);
    }
}
