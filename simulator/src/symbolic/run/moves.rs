//! Moving lanes. A map that is known only at run time is worked out for each value that it can have.

use super::Executor;
use crate::exec::signed;
use crate::lower::{Fault, IndirectMap, LaneMap, Reg};
use crate::symbolic::Attempt;
use crate::symbolic::lane::{Lane, Lanes};
use crate::symbolic::term::{Args, Cases, Term, Terms};

/// Where a group of lanes starts, in each case of some selectors.
struct Starts {
    selectors: Args,
    /// None where the start is out of range or misaligned.
    starts: Vec<Option<i64>>,
}

impl Starts {
    /// For a signed offset that counts `1 << shift` to a lane, and is valid within `range`. One
    /// that is not in a table is taken to be aligned.
    fn of(
        terms: &mut Terms,
        offset: Term,
        shift: u32,
        range: std::ops::RangeInclusive<i64>,
    ) -> Self {
        if let Some(Cases { selectors, values }) = terms.tabulate(offset) {
            let start = |&bits: &u64| {
                let offset = signed(bits, terms.width(offset));
                Some(offset >> shift)
                    .filter(|start| start << shift == offset && range.contains(start))
            };
            return Self { starts: values.iter().map(start).collect(), selectors };
        }
        let count = range.clone().count() as u64;
        let width = terms.width(offset).max(32);
        let wide = terms.sign_extend(offset, width);
        let kept = terms.extract(wide, shift, width - shift);
        let index = terms.offset(kept, range.start().wrapping_neg() as u64);
        let beyond = terms.number(index, count);
        let is_valid = terms.less(crate::lower::LaneOp::Ult, index, beyond);
        let selector = terms.select(is_valid, index, beyond);
        let starts = range.map(Some).chain([None]).take(terms.facts(selector).max as usize + 1);
        Self { selectors: Args::from(&[selector]), starts: starts.collect() }
    }

    /// The lane of each case, as one lane.
    fn pick(&self, terms: &mut Terms, mut arms: Lanes) -> Lane {
        for &selector in &self.selectors {
            let count = terms.facts(selector).max as usize + 1;
            arms = arms.chunks(count).map(|arms| terms.pick_lane(selector, arms)).collect();
        }
        arms[0]
    }

    fn is_valid(&self, terms: &mut Terms) -> Term {
        let truth = |start: &Option<i64>| if start.is_some() { Term::TRUE } else { Term::FALSE };
        let arms = self.starts.iter().map(|start| terms.defined(truth(start))).collect();
        self.pick(terms, arms).value
    }

    /// Each start, with a valid one in place of those that are not.
    fn or_any(&self) -> Option<Vec<i64>> {
        let spare = self.starts.iter().find_map(|&start| start)?;
        Some(self.starts.iter().map(|start| start.unwrap_or(spare)).collect())
    }
}

/// Lanes that move together: lane `first + i` is at `relative[i]` from the start.
struct Group<'m> {
    first: usize,
    relative: &'m [i32],
    cases: Starts,
    starts: Vec<i64>,
}

/// A map at run time.
struct Resolved<'m> {
    groups: Vec<Group<'m>>,
    /// When the whole result is poison.
    poison: Term,
}

impl<'a> Executor<'_, 'a> {
    pub(super) fn read(&mut self, dst: Reg, src: Reg, map: LaneMap<'a>) -> Attempt<()> {
        let source = self.get(src)?;
        let resolved = match map {
            LaneMap::Run(first) => {
                self.bind(dst, source.slice(first, dst.lanes));
                return Ok(());
            }
            LaneMap::Listed(lanes) => return self.shuffle(dst, [src, src], lanes),
            LaneMap::Indirect(map) => self.indirect(map, src)?,
            LaneMap::Indexed(&index) => self.indexed(index, src)?,
        };
        let mut lanes = vec![Lane::poison(dst.bits); dst.lanes as usize];
        for Group { first, relative, cases, starts } in &resolved.groups {
            for (lane, &relative) in lanes[*first..].iter_mut().zip(*relative) {
                self.spend(starts.len())?;
                let arm =
                    |start: &i64| self.lanes[source.at((start + i64::from(relative)) as usize)];
                let picked = cases.pick(self.terms, starts.iter().map(arm).collect());
                *lane = self.terms.poisoned_if(picked, resolved.poison);
            }
        }
        self.set(dst, &lanes)
    }

    pub(super) fn shuffle(&mut self, dst: Reg, [a, b]: [Reg; 2], map: &[i32]) -> Attempt<()> {
        let left = self.get(a)?;
        let right = if a == b { left } else { self.get(b)? };
        let lane = |&index: &i32| match (index as usize).checked_sub(a.lanes as usize) {
            None => self.lanes[left.at(index as usize)],
            Some(index) => self.lanes[right.at(index)],
        };
        self.set(dst, &map.iter().map(lane).collect::<Vec<_>>())
    }

    pub(super) fn write(
        &mut self,
        dst: Reg,
        old: Reg,
        new: Reg,
        map: LaneMap<'a>,
        mask: Option<&Reg>,
    ) -> Attempt<()> {
        let (mut lanes, new) = (self.all_lanes(old)?, self.all_lanes(new)?);
        let mask = mask.map(|&mask| self.get(mask)).transpose()?;
        let put = |this: &mut Self, index: usize, slot: &mut Lane| {
            *slot = match mask {
                Some(mask) => this.choose(this.lanes[mask.at(index)], new[index], *slot),
                None => new[index],
            };
        };
        let resolved = match map {
            LaneMap::Run(first) => {
                (0..new.len())
                    .for_each(|index| put(self, index, &mut lanes[first as usize + index]));
                return self.set(dst, &lanes);
            }
            LaneMap::Listed(map) => {
                (0..new.len()).for_each(|index| put(self, index, &mut lanes[map[index] as usize]));
                return self.set(dst, &lanes);
            }
            LaneMap::Indirect(map) => self.indirect(map, old)?,
            LaneMap::Indexed(&index) => self.indexed(index, old)?,
        };
        for Group { first, relative, cases, starts } in &resolved.groups {
            self.spend(starts.len() * relative.len())?;
            // For each lane that any case writes, what it holds in each.
            let mut written = std::collections::BTreeMap::<usize, Lanes>::new();
            for (case, start) in starts.iter().enumerate() {
                for (index, &relative) in relative.iter().enumerate() {
                    let at = (start + i64::from(relative)) as usize;
                    if !written.contains_key(&at) {
                        self.spend(starts.len())?;
                    }
                    let arms = written
                        .entry(at)
                        .or_insert_with(|| std::iter::repeat_n(lanes[at], starts.len()).collect());
                    put(self, first + index, &mut arms[case]);
                }
            }
            for (at, arms) in written {
                lanes[at] = cases.pick(self.terms, arms);
            }
        }
        for lane in &mut lanes {
            *lane = self.terms.poisoned_if(*lane, resolved.poison);
        }
        self.set(dst, &lanes)
    }

    fn indirect(&mut self, map: &IndirectMap<'a>, vector: Reg) -> Attempt<Resolved<'a>> {
        const WHAT: &str = "a region is out of range, misaligned, or leaves its parent";
        let (guard, offsets) = (self.state.guard, self.get(map.offsets)?);
        let (shift, width) = (vector.lane_bytes().ilog2(), map.width as usize);
        let size = if map.offsets.lanes == 1 { map.lanes.len() } else { width };
        let mut groups = Vec::new();
        for (index, relative) in map.lanes.chunks(size).enumerate() {
            self.spend(vector.lanes as usize)?;
            let offset = self.steer(
                guard,
                self.lanes[offsets.at(index)],
                "a region's offset is undef or poison",
            )?;
            let extremes =
                relative.iter().fold((0, 0), |(low, high), &it| (it.min(low), it.max(high)));
            let range =
                i64::from(-extremes.0)..=i64::from(vector.lanes) - 1 - i64::from(extremes.1);
            let mut cases = Starts::of(self.terms, offset, shift, range);
            let parent =
                |start: i64, lane: i32| (start + i64::from(lane)) / i64::from(map.parent_width);
            for start in cases.starts.iter_mut().filter(|_| map.parent_width != 0) {
                let stays = |&start: &i64| {
                    relative
                        .chunks(width)
                        .all(|row| parent(start, row[0]) == parent(start, row[width - 1]))
                };
                *start = start.filter(stays);
            }
            let (is_valid, is_aligned) =
                (cases.is_valid(self.terms), self.is_multiple(offset, 1 << shift));
            self.require(guard, is_valid, Fault::Undefined, WHAT)?;
            self.require(guard, is_aligned, Fault::Undefined, WHAT)?;
            groups.extend(cases.or_any().map(|starts| Group {
                first: index * size,
                relative,
                cases,
                starts,
            }));
        }
        Ok(Resolved { groups, poison: Term::FALSE })
    }

    /// Whether a term is a multiple of a power of two.
    pub(super) fn is_multiple(&mut self, term: Term, of: u64) -> Term {
        match of.ilog2().min(self.terms.width(term)) {
            0 => Term::TRUE,
            bits => {
                let low = self.terms.extract(term, 0, bits);
                self.terms.eq(low, Term::zero(bits))
            }
        }
    }

    fn indexed(&mut self, index: Reg, vector: Reg) -> Attempt<Resolved<'a>> {
        let (index, is_after) = (self.scalar(index)?, self.is_after());
        self.spend(vector.lanes as usize)?;
        let terms = &mut *self.terms;
        // An index has no sign. At 64 bits, one that seems to is out of range either way.
        let unsigned = terms.resize(index.value, (terms.width(index.value) + 1).min(64));
        let cases = Starts::of(terms, unsigned, 0, 0..=i64::from(vector.lanes) - 1);
        let is_valid = cases.is_valid(terms);
        let is_invalid = terms.not(is_valid);
        let is_undefined =
            if is_after { terms.is_undefined(index) } else { terms.any(index.poison) };
        let group = cases.or_any().map(|starts| Group { first: 0, relative: &[0], cases, starts });
        Ok(Resolved { groups: Vec::from_iter(group), poison: terms.or(is_invalid, is_undefined) })
    }

    pub(super) fn repack(&mut self, dst: Reg, src: Reg) -> Attempt<()> {
        if dst.bits > 64 {
            return Err(crate::symbolic::Obstacle::unsupported("an integer of more than 64 bits"));
        }
        let source = self.all_lanes(src)?;
        let mut lanes = self.terms.regroup(&source, dst.lanes, dst.bits);
        for lane in lanes.iter_mut().filter(|_| !self.program.genx) {
            *lane = self.terms.spread_poison(*lane);
        }
        self.set(dst, &lanes)
    }
}
