//! Memory as a log of guarded stores, which a load searches from the end.

use foldhash::HashMap;

use super::lane::{Lane, Lanes};
use super::term::{Plane, Term, Terms, Unknown};
use crate::exec::signed;
use crate::lower::Background;

/// Who can reach an object, which decides the log that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    /// An `alloca` whose function has not returned.
    Stack,
    /// One whose function has.
    Dead,
    /// A constant, which holds this where it is not initialized.
    Constant(Background),
    /// A global. It may hold anything at first, since earlier calls may have changed it.
    Global {
        /// Whether a pointer from outside may point to it.
        is_addressable: bool,
        /// Whether its initializer has undef in it.
        may_be_undef: bool,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub size: u64,
    pub storage: Storage,
    /// The stores to an `alloca`, or the initializer of a global.
    pub own_log: Vec<Entry>,
}

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    /// The address of the object that they are in, if that is known.
    pub object: Option<Term>,
    /// With `offset`, their address.
    pub base: Term,
    pub offset: u64,
    pub size: u64,
    /// Whether the address is a multiple of the size, short of undefined behaviour.
    pub is_aligned: bool,
}

impl Place {
    pub fn address(self, terms: &mut Terms) -> Term {
        terms.offset(self.base, self.offset)
    }

    /// How far it lies past another of the same base.
    pub fn distance(self, from: Self, terms: &Terms) -> i64 {
        signed(self.offset.wrapping_sub(from.offset), terms.width(self.base))
    }

    fn byte(self, index: u64) -> Self {
        Self { offset: self.offset.wrapping_add(index), size: 1, is_aligned: true, ..self }
    }
}

/// What happens to memory if `guard` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub guard: Term,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Store(Place, Lane),
    /// Anything is stored anywhere: the same on both sides, if their `epoch`s are.
    Scramble {
        epoch: Term,
        undef: bool,
        poison: bool,
    },
}

#[derive(Default)]
pub(super) struct Memory {
    /// By address.
    pub objects: HashMap<Term, Object>,
    /// What happens to the memory that outlives the call.
    pub shared: Vec<Entry>,
}

/// How a store bears on a load.
enum Overlap {
    None,
    /// If the condition holds, the load gives this lane; else they are apart.
    Whole(Term, Lane),
    /// The load must go byte by byte.
    Partial,
}

impl Memory {
    fn private(&self, place: Place) -> Option<&Object> {
        let object = &self.objects[&place.object?];
        (!matches!(object.storage, Storage::Global { .. })).then_some(object)
    }

    /// Takes over the objects that only the other side names, so that their places can be read.
    pub fn learn_objects(&mut self, other: &Self) {
        for (&address, object) in &other.objects {
            if matches!(object.storage, Storage::Global { .. }) {
                self.objects.entry(address).or_insert_with(|| object.clone());
            }
        }
    }

    /// The entries that a load from a place may search.
    pub fn log(&self, place: Place) -> &[Entry] {
        self.private(place).map_or(&self.shared, |object| &object.own_log)
    }

    pub fn is_shared(&self, place: Place) -> bool {
        self.private(place).is_none()
    }

    pub fn store(&mut self, guard: Term, place: Place, data: Lane) {
        let entry = Entry { guard, change: Change::Store(place, data) };
        match place.object.filter(|_| !self.is_shared(place)) {
            Some(object) => self.objects.get_mut(&object).expect("an object").own_log.push(entry),
            None => self.shared.push(entry),
        }
    }

    /// Whether any store so far may have left undef in shared memory, and whether poison.
    pub fn undefinedness(&self) -> (bool, bool) {
        let of_globals =
            |it: &Object| matches!(it.storage, Storage::Global { may_be_undef: true, .. });
        self.shared.iter().fold((self.objects.values().any(of_globals), false), |seen, entry| {
            let (undef, poison) = match entry.change {
                Change::Store(_, lane) => (!lane.undef.is_zero(), !lane.poison.is_zero()),
                Change::Scramble { undef, poison, .. } => (undef, poison),
            };
            (seen.0 || undef, seen.1 || poison)
        })
    }

    /// The content of at most 8 bytes after `log`, wherever `guard` holds.
    pub fn load(&self, terms: &mut Terms, log: &[Entry], guard: Term, place: Place) -> Lane {
        let (mut later, mut certain) = (Vec::new(), None);
        for entry in log.iter().rev() {
            let (hit, lane) = match entry.change {
                Change::Scramble { epoch, undef, poison } => {
                    (Term::TRUE, arbitrary(terms, place, Some(epoch), undef, poison))
                }
                Change::Store(stored, data) => match self.overlap(terms, place, stored, data) {
                    Overlap::None => continue,
                    Overlap::Whole(hit, lane) => (hit, lane),
                    Overlap::Partial => {
                        let byte = |index| self.load(terms, log, guard, place.byte(index));
                        let bytes: Lanes = (0..place.size).map(byte).collect();
                        return terms.concat_lanes(&bytes);
                    }
                },
            };
            let ran =
                if terms.plainly_implies(guard, entry.guard) { Term::TRUE } else { entry.guard };
            match terms.and(ran, hit) {
                Term::TRUE => {
                    certain = Some(lane);
                    break;
                }
                condition if terms.and(guard, condition) == Term::FALSE => {}
                condition => later.push((condition, lane)),
            }
        }
        let first = certain.unwrap_or_else(|| self.initial(terms, place));
        later.iter().rev().fold(first, |old, &(hit, new)| terms.select_lane(hit, new, old))
    }

    fn overlap(&self, terms: &mut Terms, load: Place, store: Place, data: Lane) -> Overlap {
        if load.base == store.base {
            let (from, size, stored) =
                (load.distance(store, terms), load.size as i64, store.size as i64);
            return if from >= stored || from <= -size {
                Overlap::None
            } else if from >= 0 && from + size <= stored {
                Overlap::Whole(
                    Term::TRUE,
                    terms.extract_lane(data, from as u32 * 8, size as u32 * 8),
                )
            } else {
                Overlap::Partial
            };
        }
        let may_alias = match (load.object, store.object) {
            (Some(a), Some(b)) => a == b,
            (Some(one), None) | (None, Some(one)) => {
                matches!(self.objects[&one].storage, Storage::Global { is_addressable: true, .. })
            }
            (None, None) => true,
        };
        if !may_alias {
            return Overlap::None;
        }
        let width = terms.width(load.base).max(terms.width(store.base));
        let [here, there] = [load, store].map(|place| {
            let address = place.address(terms);
            terms.resize(address, width)
        });
        if load.size == store.size && load.is_aligned && store.is_aligned {
            Overlap::Whole(terms.eq(here, there), data)
        } else if load.size == 1 {
            let index = terms.sub(here, there);
            let bytes = terms.regroup(&[data], store.size as u32, 8);
            let low = terms.extract(index, 0, 3);
            Overlap::Whole(terms.within(index, store.size - 1), terms.pick_lane(low, &bytes))
        } else {
            Overlap::Partial
        }
    }

    fn initial(&self, terms: &mut Terms, place: Place) -> Lane {
        let width = place.size as u32 * 8;
        match place.object.map(|object| self.objects[&object].storage) {
            Some(Storage::Stack | Storage::Dead | Storage::Constant(Background::Undef)) => {
                Lane::undef(width)
            }
            Some(Storage::Constant(Background::Zero)) => terms.defined(Term::zero(width)),
            Some(Storage::Global { may_be_undef, .. }) => {
                arbitrary(terms, place, None, may_be_undef, false)
            }
            Some(Storage::Constant(Background::Input)) | None => {
                arbitrary(terms, place, None, false, false)
            }
        }
    }
}

/// Content of which nothing is known, in the planes that may have any.
fn arbitrary(
    terms: &mut Terms,
    place: Place,
    epoch: Option<Term>,
    undef: bool,
    poison: bool,
) -> Lane {
    let mut plane = |plane, is_used: bool| {
        if !is_used {
            return Term::zero(place.size as u32 * 8);
        }
        let byte = |index| {
            let address = place.byte(index).address(terms);
            let args = [address, epoch.unwrap_or(address)];
            terms.unknown(Unknown::Memory(plane), 8, &args[..=usize::from(epoch.is_some())])
        };
        let bytes: super::term::Args = (0..place.size).map(byte).collect();
        terms.concat(&bytes)
    };
    Lane {
        value: plane(Plane::Value, true),
        undef: plane(Plane::Undef, undef),
        poison: plane(Plane::Poison, poison),
    }
}
