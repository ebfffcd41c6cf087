//! Cutting a history down to the lanes that an output stems from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lanediff_simulator::exec::World;

use super::follow::{Byte, Flow, History, Maker};
use super::naming::Names;
use super::{Bearing, DrawnLane, DrawnValue, Lineage};
use crate::check::LaneRow;
use crate::check::observe::Output;
use crate::ir::Type;

/// What still fits a screen.
const MOST_LANES: usize = 20;
const MOST_RESULTS: usize = 10;

/// Those of these lanes that are drawn, in order: all, or as many as fit of those that matter
/// most and their neighbours.
fn chosen(bearings: &[Bearing]) -> Vec<usize> {
    let nearby = |lane: usize| bearings[lane.saturating_sub(1)..].iter().take(3).max().copied();
    let mut lanes: Vec<usize> = (0..bearings.len()).collect();
    if lanes.len() > MOST_LANES {
        lanes.retain(|&lane| nearby(lane) != Some(Bearing::Unused));
        lanes.sort_by_key(|&lane| Reverse((bearings[lane], nearby(lane))));
        lanes.truncate(MOST_LANES);
        lanes.sort_unstable();
    }
    lanes
}

/// The lanes that matter, by their first byte, and where those that are drawn so far stand.
struct Slice<'h, 'a> {
    names: Names<'h, 'a>,
    bearings: BTreeMap<Byte, Bearing>,
    drawn: BTreeMap<Byte, (usize, usize)>,
    /// The type as which constants are read.
    reader: Type,
}

impl History<'_> {
    /// The lineage of an output, whose lanes are `rows` and hold `value` on this side.
    pub fn lineage(
        &self,
        output: Output,
        rows: &[LaneRow],
        value: fn(&LaneRow) -> &String,
        world: &World,
    ) -> Option<Lineage> {
        let names = Names { history: self, world };
        let (title, reader, flows) = self.output(output, rows, &names)?;
        let bearing = |row: &LaneRow| if row.wrong { Bearing::Wrong } else { Bearing::Right };
        // Of a long output, the wrong lanes and their neighbours tell it all.
        let interest = |row: &LaneRow| if row.wrong { Bearing::Wrong } else { Bearing::Unused };
        let shown = chosen(&rows.iter().map(interest).collect::<Vec<_>>());
        let (bearings, drawn) = Default::default();
        let mut slice = Slice { names, bearings, drawn, reader };
        for &lane in &shown {
            slice.mark(flows.get(lane)?, bearing(&rows[lane]));
        }
        let (steps, omitted) = slice.steps();
        let mut values: Vec<_> = (0..).zip(steps).map(|(at, step)| slice.draw(at, step)).collect();
        let lanes = shown.iter().map(|&lane| DrawnLane {
            story: match &flows[lane] {
                Flow { computed: true, from, .. } if from.is_empty() => "not stored".into(),
                Flow { computed: true, from, .. } => {
                    format!("{}, and other bytes", slice.names.story(from, reader))
                }
                Flow { from, .. } => slice.names.story(from, reader),
            },
            place: rows[lane].place.clone(),
            after_gap: lane > 0 && !shown.contains(&(lane - 1)),
            value: value(&rows[lane]).clone(),
            bearing: bearing(&rows[lane]),
            mask: None,
            ..slice.lane(&flows[lane], if flows[lane].computed { &[] } else { &flows[lane].from })
        });
        let detail = match output {
            Output::Memory(_) => "dwords, at the end".into(),
            _ => reader.to_string(),
        };
        values.push(DrawnValue { title, detail, lanes: lanes.collect() });
        Some(Lineage { values, omitted })
    }

    /// The title, type and lanes of an output.
    fn output(
        &self,
        output: Output,
        rows: &[LaneRow],
        names: &Names<'_, '_>,
    ) -> Option<(String, Type, Vec<Flow>)> {
        match output {
            Output::Result(leaf) => {
                Some(("ret".into(), self.program.results[leaf], self.returned.get(leaf)?.clone()))
            }
            Output::Argument { call, leaf } => {
                let (position, leaves) = self.effects.get(call)?;
                let (ty, flows) = leaves.get(leaf)?.clone();
                Some((names.operation(*position), ty, flows))
            }
            Output::Memory(page) => {
                let (name, origin) = names.object(page);
                let dword = |row: &LaneRow| {
                    Some(self.stored(origin.wrapping_add_signed(row.place.parse().ok()?), 4))
                };
                Some((name, Type::I32, rows.iter().map(dword).collect::<Option<_>>()?))
            }
            Output::Call(_) => None,
        }
    }
}

impl Slice<'_, '_> {
    /// The first byte of each lane that a lane was made from.
    fn parents(&self, flow: &Flow) -> Vec<Byte> {
        let history = self.names.history;
        let first = |&byte: &Byte| Some(Byte { at: history.lane(byte)?.0, ..byte });
        let mut parents: Vec<Byte> = flow.from.iter().filter_map(first).collect();
        parents.sort_unstable();
        parents.dedup();
        parents
    }

    /// Gives every ancestor of a lane at least this bearing.
    fn mark(&mut self, flow: &Flow, bearing: Bearing) {
        let mut waiting = self.parents(flow);
        while let Some(lane) = waiting.pop() {
            let known = self.bearings.entry(lane).or_default();
            if *known < bearing {
                *known = bearing;
                waiting
                    .extend(self.parents(&self.names.history.steps[lane.step].lanes[&lane.at].1));
            }
        }
    }

    /// The steps to draw, in order, and how many results are left out.
    fn steps(&self) -> (Vec<usize>, usize) {
        let all = &self.names.history.steps;
        let mut steps: Vec<usize> = self.bearings.keys().map(|lane| lane.step).collect();
        steps.dedup();
        // A splat, and undef above all, is told well enough by the lanes that it fills.
        steps.retain(|&step| {
            let mut cells =
                all[step].lanes.values().map(|(cell, _)| cell.is_known().then_some(cell));
            let first = cells.next();
            !matches!(all[step].maker, Maker::Constant) || cells.any(|it| Some(it) != first)
        });
        let is_result = |step: &usize| matches!(all[*step].maker, Maker::Instruction(_));
        let (results, mut inputs): (Vec<_>, Vec<_>) = steps.into_iter().partition(is_result);
        let omitted = results.len().saturating_sub(MOST_RESULTS);
        inputs.truncate(MOST_RESULTS);
        inputs.extend(&results[omitted..]);
        (inputs, omitted)
    }

    /// Draws a step as the value at `position`.
    fn draw(&mut self, position: usize, step: usize) -> DrawnValue {
        let own = &self.names.history.steps[step];
        let size = own.shape.lane_bytes() as u64;
        let all: Vec<_> = own.lanes.iter().map(|(&at, lane)| (Byte { step, at }, lane)).collect();
        let bearing = |first: &Byte| self.bearings.get(first).copied().unwrap_or_default();
        let bearings: Vec<_> = all.iter().map(|(first, _)| bearing(first)).collect();
        let mut next = if matches!(own.maker, Maker::Memory(_)) { all[0].0.at } else { 0 };
        let mut lanes = Vec::new();
        for lane in chosen(&bearings) {
            let (first, (cell, flow)) = all[lane];
            let bytes: Vec<_> = (first.at..first.at + size).map(|at| Byte { step, at }).collect();
            self.drawn.insert(first, (position, lanes.len()));
            lanes.push(DrawnLane {
                place: self.names.place(first),
                after_gap: std::mem::replace(&mut next, first.at + size) < first.at,
                value: self.names.value(step, *cell, self.reader),
                bearing: bearings[lane],
                ..self.lane(flow, &bytes)
            });
        }
        let (title, detail) = self.names.heading(step);
        DrawnValue { title, detail, lanes }
    }

    /// What can be told of a lane that consists of `bytes`.
    fn lane(&self, flow: &Flow, bytes: &[Byte]) -> DrawnLane {
        DrawnLane {
            source: self.names.source(bytes),
            story: self.names.story(bytes, self.reader),
            from: self.parents(flow).iter().filter_map(|it| self.drawn.get(it)).copied().collect(),
            computed: flow.computed,
            mask: flow.mask,
            ..DrawnLane::default()
        }
    }
}
