//! A lane as three terms, and when one lane refines another.

use smallvec::SmallVec;

use super::term::{Args, Term, Terms};

/// Three terms of one width.
///
/// In *before* they err toward too little freedom: the lane can really be all that they allow.
/// In *after* they err toward too much: it can be nothing else. Where a bit is undef or poison,
/// `value` is thus one possible choice in *before*, and means nothing in *after*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Lane {
    pub value: Term,
    /// The bits that each use may choose anew.
    pub undef: Term,
    /// The bits that are poison.
    pub poison: Term,
}

pub(super) type Lanes = SmallVec<Lane, 8>;

impl Lane {
    pub const fn undef(width: u32) -> Self {
        Self { value: Term::zero(width), undef: Term::ones(width), poison: Term::zero(width) }
    }

    pub const fn poison(width: u32) -> Self {
        Self { value: Term::zero(width), undef: Term::zero(width), poison: Term::ones(width) }
    }

    pub fn is_clean(self) -> bool {
        self.undef.is_zero() && self.poison.is_zero()
    }

    /// Whether no bit of its value counts.
    fn is_void(self) -> bool {
        self.undef.is_ones() || self.poison.is_ones()
    }

    pub fn planes(self) -> [Term; 3] {
        [self.value, self.undef, self.poison]
    }
}

impl Terms {
    /// A lane that is defined throughout.
    pub fn defined(&self, value: Term) -> Lane {
        let none = Term::zero(self.width(value));
        Lane { value, undef: none, poison: none }
    }

    /// Whether any bit is undef or poison.
    pub fn is_undefined(&mut self, lane: Lane) -> Term {
        let (undef, poison) = (self.any(lane.undef), self.any(lane.poison));
        self.or(undef, poison)
    }

    /// A lane that is also poison throughout if `condition` holds.
    pub fn poisoned_if(&mut self, lane: Lane, condition: Term) -> Lane {
        let all = self.sign_extend(condition, self.width(lane.value));
        Lane { poison: self.or(lane.poison, all), ..lane }
    }

    /// Makes a lane that is poison in part poison throughout.
    pub fn spread_poison(&mut self, lane: Lane) -> Lane {
        let any = self.any(lane.poison);
        Lane { poison: self.sign_extend(any, self.width(lane.value)), ..lane }
    }

    /// The arm that `selector` names, or the last.
    pub fn pick_lane(&mut self, selector: Term, arms: &[Lane]) -> Lane {
        // Any value will do for an arm whose value does not count, so it borrows another's.
        let spare = arms.iter().find(|arm| !arm.is_void()).unwrap_or(&arms[0]).value;
        let values: Args =
            arms.iter().map(|arm| if arm.is_void() { spare } else { arm.value }).collect();
        let value = self.pick(selector, &values);
        if arms.iter().all(|arm| arm.is_clean()) {
            return self.defined(value);
        }
        let undef = self.pick(selector, &arms.iter().map(|arm| arm.undef).collect::<Args>());
        let poison = self.pick(selector, &arms.iter().map(|arm| arm.poison).collect::<Args>());
        Lane { value, undef, poison }
    }

    pub fn select_lane(&mut self, condition: Term, if_true: Lane, if_false: Lane) -> Lane {
        match condition {
            Term::TRUE => if_true,
            Term::FALSE => if_false,
            _ => self.pick_lane(condition, &[if_false, if_true]),
        }
    }

    pub fn extract_lane(&mut self, lane: Lane, low: u32, width: u32) -> Lane {
        let value = self.extract(lane.value, low, width);
        if lane.is_clean() {
            return self.defined(value);
        }
        let [undef, poison] = [lane.undef, lane.poison].map(|it| self.extract(it, low, width));
        Lane { value, undef, poison }
    }

    pub fn concat_lanes(&mut self, parts: &[Lane]) -> Lane {
        if let [only] = parts {
            return *only;
        }
        let value = self.concat(&parts.iter().map(|part| part.value).collect::<Args>());
        if parts.iter().all(|part| part.is_clean()) {
            return self.defined(value);
        }
        let undef = self.concat(&parts.iter().map(|part| part.undef).collect::<Args>());
        let poison = self.concat(&parts.iter().map(|part| part.poison).collect::<Args>());
        Lane { value, undef, poison }
    }

    /// The bits of lanes of one width, cut into `count` lanes of another. Missing bits are zeros.
    pub fn regroup(&mut self, lanes: &[Lane], count: u32, width: u32) -> Vec<Lane> {
        let old = self.width(lanes[0].value);
        let cut = |index: u32| {
            let (mut at, end, mut parts) = (index * width, (index + 1) * width, Lanes::new());
            while at < end {
                let taken = (old - at % old).min(end - at);
                parts.push(match lanes.get((at / old) as usize) {
                    Some(&lane) => self.extract_lane(lane, at % old, taken),
                    None => self.defined(Term::zero(taken)),
                });
                at += taken;
            }
            self.concat_lanes(&parts)
        };
        (0..count).map(cut).collect()
    }

    /// Whether `old` allows all that `new` may be. With `genx`, poison may replace undef.
    pub fn refines(&mut self, old: Lane, new: Lane, genx: bool) -> Term {
        if old == new {
            return Term::TRUE;
        }
        let free = self.or(old.undef, old.poison);
        let no_new_poison = self.is_subset(new.poison, if genx { free } else { old.poison });
        let no_new_undef = self.is_subset(new.undef, free);
        let same = if let Some(exempt) = self.as_flag(free) {
            let same = self.eq(old.value, new.value);
            self.or(exempt, same)
        } else {
            let differing = self.xor(old.value, new.value);
            self.is_subset(differing, free)
        };
        let as_defined = self.and(no_new_poison, no_new_undef);
        self.and(as_defined, same)
    }

    fn is_subset(&mut self, bits: Term, of: Term) -> Term {
        if let Some(exempt) = self.as_flag(of) {
            let any = self.any(bits);
            return self.implies(any, exempt);
        }
        let outside = self.not(of);
        let excess = self.and(bits, outside);
        self.eq(excess, Term::zero(self.width(bits)))
    }
}
