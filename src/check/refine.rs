//! Whether the bytes that *after* made are among those that *before* allows.

use lanediff_simulator::exec::{Marks, Planes, is_nan};
use lanediff_simulator::lower::{Window, Zone};

use super::Kind;
use super::lanes::float_width;
use crate::ir::Type;

/// How one output compares, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Allowed,
    /// Right in this execution, but by way of a choice: another might be wrong.
    ByLuck,
    /// Wrong in bits that *after* left to a choice.
    Undefined,
    WrongValue,
}

impl Fit {
    pub fn fault(self) -> Option<Kind> {
        match self {
            Self::Allowed | Self::ByLuck => None,
            Self::Undefined => Some(Kind::NewUndefined),
            Self::WrongValue => Some(Kind::WrongValue),
        }
    }
}

/// The terms of a comparison.
#[derive(Clone, Copy)]
pub(super) struct Refinement {
    /// Whether poison may replace undef.
    pub genx: bool,
    /// Whether *after*'s unknown bits may come from a NaN's payload, which is nobody's fault.
    pub nan_payloads: bool,
}

impl Refinement {
    /// Compares lanes of type `ty`, each `size` bytes long.
    pub fn value(self, before: Planes<'_>, after: Planes<'_>, ty: Type, size: usize) -> Fit {
        if plainly_allowed(before, after) {
            return Fit::Allowed;
        }
        (0..before.bits.len() / size)
            .map(|lane| self.lane(before, after, ty, size, lane))
            .max()
            .unwrap_or(Fit::Allowed)
    }

    pub fn lane(
        self,
        before: Planes<'_>,
        after: Planes<'_>,
        ty: Type,
        size: usize,
        lane: usize,
    ) -> Fit {
        let (old, new) = (before.cell(lane, size), after.cell(lane, size));
        if let Some(width) = float_width(ty).filter(|_| !old.is_poison() && !new.is_poison()) {
            // Any NaN matches a NaN that arithmetic made, on either side.
            if new.marks == Marks::NAN {
                return if is_nan(old.bits | old.unknown, width) {
                    Fit::Allowed
                } else {
                    Fit::WrongValue
                };
            }
            if old.marks == Marks::NAN {
                return match (is_nan(new.bits, width), new.unknown != 0) {
                    (true, false) => Fit::Allowed,
                    (true, true) => Fit::ByLuck,
                    (false, true) => Fit::Undefined,
                    (false, false) => Fit::WrongValue,
                };
            }
        }
        // Where the stack lies is not the program's to say.
        let on_stack = |bits| Window::of(bits).is_some_and(|window| window.zone == Zone::Stack);
        if ty.is_pointer() && new.is_known() && on_stack(old.bits) && on_stack(new.bits) {
            return Fit::Allowed;
        }
        (lane * size..(lane + 1) * size)
            .map(|at| self.byte(before, after, at))
            .max()
            .unwrap_or(Fit::Allowed)
    }

    pub fn byte(self, before: Planes<'_>, after: Planes<'_>, at: usize) -> Fit {
        let (old, new) = (before.cell(at, 1), after.cell(at, 1));
        if old.is_poison() {
            return Fit::Allowed;
        }
        if new.is_poison() {
            let replaces_undef = self.genx && old.stems_from_undef();
            return if replaces_undef { Fit::Allowed } else { Fit::Undefined };
        }
        let blameless = if self.nan_payloads || new.marks == Marks::NAN { new.unknown } else { 0 };
        let binding = !old.unknown & !blameless;
        match ((old.bits ^ new.bits) & binding, new.unknown & binding) {
            (0, 0) => Fit::Allowed,
            (0, _) => Fit::ByLuck,
            (wrong, open) if wrong & !open == 0 => Fit::Undefined,
            _ => Fit::WrongValue,
        }
    }
}

/// The common case, as one loop without branches.
fn plainly_allowed(before: Planes<'_>, after: Planes<'_>) -> bool {
    let old = before.bits.iter().zip(before.unknown).zip(before.marks);
    let new = after.bits.iter().zip(after.unknown).zip(after.marks);
    let suspect = old.zip(new).map(|(((old, free), old_marks), ((new, open), new_marks))| {
        let binds = if old_marks & Marks::POISON.bits() != 0 { 0 } else { u8::MAX };
        (((old ^ new) | open) & !free | (old_marks | new_marks) & !Marks::FROM_UNDEF.bits()) & binds
    });
    suspect.fold(0, |any, byte| any | byte) == 0
}
