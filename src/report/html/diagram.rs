//! The lane diagram: a value is a strip of cells, and a wire leads into each lane from its source.

use maud::{Html, html};

use crate::check::{Bearing, Diagram, DrawnLane, DrawnValue};
use crate::report::finding::told_lanes;

const CELL_WIDTH: usize = 42;
const CELL_HEIGHT: usize = 32;
/// From one cell to the next, and what lanes that are left out add to that.
const PITCH: usize = CELL_WIDTH + 3;
const GAP: usize = 14;
/// From one line of strips to the next.
const LINE_HEIGHT: usize = 74;
/// Strips share a line as long as it is no wider than this.
const LINE_WIDTH: usize = 1100;
const MARGIN: usize = 10;
/// Of the monospaced font of captions, at its widest.
const CHARACTER_WIDTH: usize = 7;
const CAPTION_CHARACTERS: usize = 34;
const CELL_CHARACTERS: usize = 6;
/// How many colours the style sheet has for inputs.
const HUES: usize = 6;

/// Both sides, and the table of the output's lanes.
pub(super) fn diagram(diagram: &Diagram) -> Html {
    let sides = [("Before", &diagram.before, "▲"), ("After", &diagram.after, "✗")];
    let lanes = || sides.iter().flat_map(|side| &side.1.values).flat_map(|value| &value.lanes);
    let mut inputs: Vec<&str> =
        lanes().filter_map(|it| Some(&*it.source.as_ref()?.input)).collect();
    inputs.sort_unstable();
    inputs.dedup();
    html! {
        .diagram {
            @for (name, lineage, mark) in sides {
                @let strips = strips(&lineage.values);
                // A side may shrink a little, to stand beside the other.
                figure.(name.to_lowercase()) style={ "flex-basis:" (width(&strips) * 7 / 8) "px" } {
                    figcaption {
                        (name)
                        @if lineage.omitted > 0 { small { (lineage.omitted) " earlier steps are not drawn" } }
                    }
                    (side((name, mark), &lineage.values, &strips, &inputs))
                }
            }
        }
        ul.legend {
            @if !inputs.is_empty() { li { b { "a" sub { "3" } } " element 3 of input a" } }
            @if lanes().any(|it| it.source.as_ref().is_some_and(|it| it.index.contains('.'))) {
                li { b { "a" sub { "3.1" } } " from its byte 1 on" }
            }
            li { b.wrong { "✗" } " a wrong lane" }
            li { b { "▲" } " what it should be" }
            li { span.line {} " where it came from" }
            @if lanes().any(|it| it.computed) { li { span.line.computed {} " computed, not copied" } }
            @if lanes().any(|it| it.mask.is_some()) { li { b.bit.on { "1" } b.bit { "0" } " the mask" } }
        }
        (table(diagram))
    }
}

fn table(diagram: &Diagram) -> Html {
    let (rows, more) = told_lanes(diagram);
    html! {
        table.lanes {
            thead { tr {
                th.number { "Lane" } th { "Before, from" } th.number { "Value" }
                th { "After, from" } th.number { "Value" } th {}
            } }
            @for (before, after) in rows {
                @let is_wrong = after.bearing == Bearing::Wrong;
                tr.wrong[is_wrong] {
                    td.number { (before.place) }
                    @for lane in [before, after] { td { (lane.story) } td.number { (lane.value) } }
                    td.verdict { @if is_wrong { "✗ wrong" } @else { "✓" } }
                }
            }
            @if more { tr { td {} td colspan="5" { "and more" } } }
        }
    }
}

/// Where a value is drawn.
#[derive(Clone, Default)]
struct Strip {
    /// The left edge of each cell.
    cells: Vec<usize>,
    top: usize,
}

fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() > most {
        text.chars().take(most - 1).chain(['…']).collect()
    } else {
        text.into()
    }
}

fn caption_width(value: &DrawnValue) -> usize {
    let characters = value.title.chars().count().max(value.detail.chars().count());
    characters.min(CAPTION_CHARACTERS) * CHARACTER_WIDTH + 2 * MARGIN
}

fn advance(lane: &DrawnLane) -> usize {
    PITCH + if lane.after_gap { GAP } else { 0 }
}

/// The values on each line, from the top. Each stands just above the highest that it feeds, so
/// few wires pass behind a strip.
fn lines(values: &[DrawnValue]) -> Vec<Vec<usize>> {
    let mut heights = vec![1; values.len()];
    if let Some(output) = heights.last_mut() {
        *output = 0;
    }
    for (index, value) in values.iter().enumerate().rev() {
        let parents = value.lanes.iter().flat_map(|lane| &lane.from);
        for &(parent, _) in parents.filter(|(parent, _)| *parent < index) {
            heights[parent] = heights[parent].max(heights[index] + 1);
        }
    }
    let mut lines = Vec::<Vec<usize>>::new();
    for height in (0..=values.len()).rev() {
        let mut used = LINE_WIDTH;
        for (index, value) in values.iter().enumerate().filter(|it| heights[it.0] == height) {
            let width = caption_width(value) + value.lanes.iter().map(advance).sum::<usize>();
            match lines.last_mut() {
                Some(line) if used + width <= LINE_WIDTH => line.push(index),
                _ => {
                    lines.push(vec![index]);
                    used = 0;
                }
            }
            used += width;
        }
    }
    lines
}

fn strips(values: &[DrawnValue]) -> Vec<Strip> {
    let lines = lines(values);
    let left = lines.iter().map(|line| caption_width(&values[line[0]])).max().unwrap_or(0);
    let mut strips = vec![Strip::default(); values.len()];
    for (number, line) in lines.iter().enumerate() {
        let mut right = left - caption_width(&values[line[0]]);
        for &index in line {
            right += caption_width(&values[index]);
            let cells = values[index].lanes.iter().map(|lane| {
                right += advance(lane);
                right - PITCH
            });
            strips[index] = Strip { cells: cells.collect(), top: MARGIN + number * LINE_HEIGHT };
        }
    }
    strips
}

fn width(strips: &[Strip]) -> usize {
    strips.iter().flat_map(|it| &it.cells).max().unwrap_or(&0) + PITCH + MARGIN
}

fn side(
    (name, mark): (&str, &str),
    values: &[DrawnValue],
    strips: &[Strip],
    inputs: &[&str],
) -> Html {
    let (width, height) = (width(strips), strips.last().map_or(0, |it| it.top + CELL_HEIGHT + 24));
    html! {
        svg width=(width) viewBox={ "0 0 " (width) " " (height) } role="img"
            style={ "min-width:" (width * 2 / 3) "px" }
            aria-label={ (name) ": where each lane of the output comes from" } {
            // The wires of wrong lanes come last, and so lie on top.
            @for bearing in [Bearing::Right, Bearing::Wrong] { (wires(values, strips, bearing)) }
            @for (index, (value, strip)) in values.iter().zip(strips).enumerate() {
                (caption(value, strip))
                @for (lane, left) in value.lanes.iter().zip(&strip.cells) {
                    g transform={ "translate(" (left) " " (strip.top) ")" } {
                        @let mark = if lane.bearing == Bearing::Wrong { mark } else { "✓" };
                        (cell(lane, (index + 1 == values.len()).then_some(mark), inputs))
                    }
                }
            }
        }
    }
}

fn wires(values: &[DrawnValue], strips: &[Strip], bearing: Bearing) -> Html {
    let wire = |&(value, lane): &(usize, usize), x: usize, y: usize| {
        let (parent, x) = (strips.get(value)?, x + CELL_WIDTH / 2);
        let (from_x, from_y) = (parent.cells.get(lane)? + CELL_WIDTH / 2, parent.top + CELL_HEIGHT);
        let middle = from_y.midpoint(y);
        Some(format!("M{from_x} {from_y}C{from_x} {middle} {x} {middle} {x} {y}"))
    };
    html! {
        @for (value, strip) in values.iter().zip(strips) {
            @for (lane, &left) in value.lanes.iter().zip(&strip.cells).filter(|it| it.0.bearing == bearing) {
                @for path in lane.from.iter().filter_map(|from| wire(from, left, strip.top)) {
                    path.wire.astray[bearing == Bearing::Wrong].computed[lane.computed] d=(path) {}
                }
            }
        }
    }
}

fn caption(value: &DrawnValue, strip: &Strip) -> Html {
    let first = value.lanes.first().zip(strip.cells.first());
    let right = first.map_or(0, |(lane, left)| left + PITCH - advance(lane) - MARGIN);
    html! {
        text.caption x=(right) y=(strip.top + 13) { (shortened(&value.title, CAPTION_CHARACTERS)) }
        text.caption.detail x=(right) y=(strip.top + 28) { (shortened(&value.detail, CAPTION_CHARACTERS)) }
    }
}

/// A lane, with a mark below it if it is one of the output.
fn cell(lane: &DrawnLane, mark: Option<&str>, inputs: &[&str]) -> Html {
    let input =
        lane.source.as_ref().and_then(|it| inputs.iter().position(|name| **name == it.input));
    let fill = match input {
        Some(input) => format!("hue{}", input % HUES),
        None if ["undef", "poison"].contains(&lane.value.as_str()) => "open".into(),
        None => "plain".into(),
    };
    let (is_wrong, middle) = (lane.bearing == Bearing::Wrong, CELL_WIDTH / 2);
    html! {
        @if lane.after_gap { text.gap x="-8" y="20" { "⋯" } }
        g.cell.(fill).unused[lane.bearing == Bearing::Unused].astray[is_wrong].wrong[is_wrong && mark.is_some()] {
            title { "[" (lane.place) "] " (lane.story) " = " (lane.value) }
            rect width=(CELL_WIDTH) height=(CELL_HEIGHT) rx="4" {}
            text.place x="3" y="10" { (lane.place) }
            text.content x=(middle) y="24" {
                @match &lane.source {
                    Some(it) if it.input.trim_start_matches('@').chars().count() <= 2 => { (it.input.trim_start_matches('@')) tspan dy="3" { (it.index) } }
                    Some(it) => { tspan { "[" (it.index) "]" } }
                    None => { tspan { (shortened(&lane.value, CELL_CHARACTERS)) } }
                }
            }
            @if let Some(on) = lane.mask {
                g.bit.on[on] {
                    circle cx=(CELL_WIDTH - 7) cy="1" r="6.5" {}
                    text x=(CELL_WIDTH - 7) y="4.5" { (u8::from(on)) }
                }
            }
            @if let Some(mark) = mark {
                text.mark x=(middle) y=(CELL_HEIGHT + 17) { (mark) }
            }
        }
    }
}
