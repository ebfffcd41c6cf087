//! Surfaces, and the addresses of messages.
//!
//! All surfaces lie end to end in one global that the input fills. Each is as long as a 32-bit
//! offset reaches, so no access is out of range, and executors need know nothing of them.

use smallvec::SmallVec;

use super::intrinsics::OTHER_FORM;
use super::{Fault, LaneOp as L, Literal, Lowered, Lowerer, NotModelled, Reg};
use crate::ir::{Name, Type, Value};

/// The name of the global that holds the surfaces.
pub static SURFACES: Name = Name::new_static("%surfaces");
/// The distance from one surface to the next in [`SURFACES`].
pub const SURFACE_BYTES: u64 = 1 << 32;

/// The binding-table indices with a meaning of their own, and their count.
const STACK: u64 = 253;
const SHARED_LOCAL_MEMORY: u64 = 254;
const STATELESS: u64 = 255;
const INDICES: u64 = 256;

/// What the addresses of a message count from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    /// They are pointers.
    Flat,
    /// They are 32-bit offsets from the address in this register.
    Surface(Reg),
}

impl<'a> Lowerer<'a, '_> {
    /// The lanes of a register, if they are all constant and defined.
    pub(super) fn known(&self, reg: Reg) -> Option<SmallVec<u64, 32>> {
        let index = self.literals.binary_search_by_key(&reg.row, |literal| literal.0.row).ok()?;
        let (own, Literal::Lanes(lanes)) = self.literals[index] else { return None };
        let mask = u64::MAX >> 64u32.checked_sub(reg.bits).filter(|_| own == reg)?;
        (0..reg.lanes as usize).map(|lane| Some(lanes.get(lane).bits()? & mask)).collect()
    }

    /// Adds an offset for each lane, or one for all. Constants stay constants.
    pub(super) fn address_sum(&mut self, addresses: Reg, offsets: Reg) -> Reg {
        match (self.known(addresses), self.known(offsets)) {
            (_, Some(offsets)) if offsets.iter().all(|&offset| offset == 0) => addresses,
            (Some(left), Some(right)) => self.table(addresses, |lane| {
                left[lane as usize].wrapping_add(right[lane as usize % right.len()])
            }),
            _ => self.apply(L::Add, &[addresses, offsets]),
        }
    }

    /// Scales indices. Constants stay constants.
    pub(super) fn address_product(&mut self, indices: Reg, scale: u32) -> Reg {
        match self.known(indices) {
            _ if scale == 1 => indices,
            Some(it) => self.table(indices, |lane| it[lane as usize].wrapping_mul(scale.into())),
            None => self.apply_number(L::Mul, indices, scale.into()),
        }
    }

    /// Addresses in a space, as pointers.
    pub(super) fn absolute(&mut self, space: Space, addresses: Reg) -> Reg {
        let Space::Surface(start) = space else { return addresses };
        let offsets = match self.known(addresses) {
            Some(known) => self.table(Reg { bits: 64, ..addresses }, |lane| known[lane as usize]),
            None => self.resize(addresses, 64),
        };
        self.address_sum(offsets, start)
    }

    fn start_of_surface(&mut self, index: u64) -> Lowered<'a, Reg> {
        let start = self.symbols.window(&SURFACES).start().ok_or(NotModelled("so many globals"))?;
        self.input_global(&SURFACES, start, INDICES * SURFACE_BYTES);
        Ok(self.scalar(64, start + index * SURFACE_BYTES))
    }

    /// Intel's compiler turns pointers into shared local memory into offsets, and then moves what
    /// they point to. In between, nothing says where such an offset leads.
    pub(super) fn shared_local_memory(&mut self) -> Lowered<'a, Space> {
        let (function, is_shared) = (self.function, |ty: Type| ty.address_space() == Some(3));
        let has_pointers = *self.has_shared_pointers.get_or_insert_with(|| {
            function.params().iter().any(|param| is_shared(param.ty))
                || function.constants.iter().any(|(_, constant)| is_shared(constant.ty))
                || function.all_insts().any(|inst| is_shared(function.type_of(inst)))
        });
        if has_pointers {
            return Err(OTHER_FORM);
        }
        self.start_of_surface(SHARED_LOCAL_MEMORY).map(Space::Surface)
    }

    /// The surface with a binding-table index.
    pub(super) fn surface(&mut self, index: Value) -> Lowered<'a, Space> {
        let index = self.reg(index)?;
        match self.known(index).as_deref() {
            _ if (index.lanes, index.bits) != (1, 32) => Err(OTHER_FORM),
            Some([STATELESS]) => Ok(Space::Flat),
            Some([SHARED_LOCAL_MEMORY]) => self.shared_local_memory(),
            Some(&[index]) if index < STACK => self.start_of_surface(index).map(Space::Surface),
            Some(_) => Err(OTHER_FORM),
            None => self.variable_surface(index).map(Space::Surface),
        }
    }

    fn variable_surface(&mut self, index: Reg) -> Lowered<'a, Reg> {
        self.surface_indices.push(index);
        let mut valid = self.test_number(L::Ult, index, STACK);
        let shared = self.test_number(L::Eq, index, SHARED_LOCAL_MEMORY);
        valid = self.apply(L::Or, &[valid, shared]);
        self.require(valid, Fault::Undefined, "the binding-table index names no surface");
        let wide = self.resize(index, 64);
        let offset = self.apply_number(L::Shl, wide, SURFACE_BYTES.ilog2().into());
        let first = self.start_of_surface(0)?;
        Ok(self.apply(L::Add, &[first, offset]))
    }
}
