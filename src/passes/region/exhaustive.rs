//! Every pair of nested direct regions up to a size, at every pair of element sizes.
//!
//! `LANEDIFF_LANES=32 cargo test --release --lib exhaustive::composition -- --nocapture` runs the
//! algebra on more lanes. Likewise for `exhaustive::collapse`, which costs far more for each pair.

use std::time::Duration;

use rayon::prelude::*;

use super::{Access, Region, Shape, Start};
use crate::check::{CheckOptions, Verdict};
use crate::ir::{Function, Position, Type, Value};
use crate::subject::Runner;
use crate::{Subject, text};

const SIZES: [u32; 4] = [1, 2, 4, 8];

/// Above this many lanes, strides are not negative: that would make 16 times as many pairs.
const MOST_LANES_REVERSED: u32 = 16;

fn most_lanes(usual: u32) -> u32 {
    std::env::var("LANEDIFF_LANES").map_or(usual, |text| text.parse().unwrap())
}

/// A shape, its first element, and the element of each lane.
type Direct = (Shape, i32, Vec<i32>);

/// Every region of a vector that is in range and no longer than it, each in one spelling.
fn regions(parent: u32, reversed: bool) -> Vec<Direct> {
    let last = parent as i32 - 1;
    let steps = |count: u32| {
        let most = last.checked_div(count as i32 - 1).unwrap_or(0);
        if reversed { -most..=most } else { 0..=most }
    };
    let mut all = Vec::new();
    for (width, rows) in (1..=parent).flat_map(|w| (1..=parent / w).map(move |rows| (w, rows))) {
        for (stride, vstride) in steps(width).flat_map(|s| steps(rows).map(move |v| (s, v))) {
            if rows > 1 && (width == 1 || vstride == stride * width as i32) {
                continue;
            }
            let shape = Shape { lanes: width * rows, vstride, width, stride };
            for first in 0..=last {
                let elements = lanes_of(shape, first).collect::<Vec<_>>();
                if elements.iter().all(|element| (0..=last).contains(element)) {
                    all.push((shape, first, elements));
                }
            }
        }
    }
    all
}

fn lanes_of(
    Shape { lanes, vstride, width, stride }: Shape,
    first: i32,
) -> impl Iterator<Item = i32> {
    let row =
        move |row| (0..width as i32).map(move |column| first + row * vstride + column * stride);
    (0..(lanes / width) as i32).flat_map(row)
}

/// Gives `visit` each outer region, both element sizes, and the regions of its value in the second.
/// The sum of what it returns comes back.
fn for_each_nest(most: u32, visit: impl Fn(&Direct, [u32; 2], &[Direct]) -> u64 + Sync) -> u64 {
    let by_lanes =
        (0..=most).map(|it| regions(it, most <= MOST_LANES_REVERSED)).collect::<Vec<_>>();
    let of_outer = |outer: &Direct| -> u64 {
        let sizes = SIZES.into_iter().flat_map(|from| SIZES.map(|to| [from, to]));
        let fitting = sizes.filter(|[from, to]| (outer.0.lanes * from).is_multiple_of(*to));
        let inners = |sizes @ [from, to]: [u32; 2]| {
            Some(visit(outer, sizes, by_lanes.get((outer.0.lanes * from / to) as usize)?))
        };
        fitting.filter_map(inners).sum()
    };
    by_lanes[most as usize].par_iter().map(of_outer).sum()
}

fn region((shape, first, _): &Direct, bytes: u32) -> Region {
    let mut region = Region::new(bytes, *shape, Start::Fixed((first * bytes as i32) as i16));
    region.drop_unused_fields();
    region
}

#[test]
fn composition_follows_every_lane() {
    let most = most_lanes(6);
    let composed = for_each_nest(most, |outer, [from, to], inners| {
        let mut function = Function::new(Type::VOID, &[]);
        let end = Position::End(function.append_block());
        let unused = Value::Undef(Type::I8);
        let access = Access {
            parent: unused,
            parent_bytes: most * from,
            value: unused,
            region: region(outer, from),
        };
        let [from, size] = [from, to].map(|it| it as i32);
        let bytes = outer.2.iter().flat_map(|it| it * from..(it + 1) * from).collect::<Vec<_>>();
        // The parent's element that each element of the value is, if it is one.
        let element = |bytes: &[i32]| {
            let first = bytes[0] / size;
            bytes.iter().copied().eq(first * size..(first + 1) * size).then_some(first)
        };
        let elements = bytes.chunks(to as usize).map(element).collect::<Vec<_>>();
        let is_composed = |inner: &&Direct| {
            let found = access.compose(&region(inner, to), to, &mut function.at(end));
            found.is_some_and(|found| {
                let Start::Fixed(offset) = found.start else { panic!("{found:?}") };
                let expected = inner.2.iter().map(|&lane| elements[lane as usize]);
                let is_right = found.element_bytes == to
                    && i32::from(offset) % size == 0
                    && lanes_of(found.shape, i32::from(offset) / size).map(Some).eq(expected);
                assert!(is_right, "{access:?} and {inner:?} at {to} bytes give {found:?}");
                true
            })
        };
        inners.iter().filter(is_composed).count() as u64
    });
    let pairs = for_each_nest(most, |_, _, inners| inners.len() as u64);
    println!("{pairs} pairs of up to {most} lanes, of which {composed} compose");
    assert!(composed * 10 > pairs);
}

/// A read of a read and a write within a write, with the bitcasts between them.
fn nests(parent: u32, outer: &Direct, [from, to]: [u32; 2], inner: &Direct) -> String {
    let vector = |lanes, bytes| Type::int(bytes * 8).vector(lanes);
    let [whole, part] = [parent, outer.0.lanes].map(|lanes| vector(lanes, from));
    let [view, piece] = [outer.0.lanes * from / to, inner.0.lanes].map(|lanes| vector(lanes, to));
    let [outer, inner] = [(outer, from), (inner, to)].map(|((shape, first, _), bytes)| {
        let (Shape { vstride, width, stride, .. }, offset) = (shape, first * bytes as i32);
        format!("i32 {vstride}, i32 {width}, i32 {stride}, i16 {offset}, i32 undef")
    });
    let viewed = format!(
        "%part = call {part} @llvm.genx.rdregioni.outer({whole} %whole, {outer})
         %view = bitcast {part} %part to {view}"
    );
    format!(
        "define {piece} @read({whole} %whole) {{
           {viewed}
           %piece = call {piece} @llvm.genx.rdregioni.inner({view} %view, {inner})
           ret {piece} %piece
         }}
         define {whole} @write({whole} %whole, {piece} %piece) {{
           {viewed}
           %new = call {view} @llvm.genx.wrregioni.inner({view} %view, {piece} %piece, {inner}, i1 true)
           %back = bitcast {view} %new to {part}
           %all = call {whole} @llvm.genx.wrregioni.outer({whole} %whole, {part} %back, {outer}, i1 true)
           ret {whole} %all
         }}"
    )
}

#[test]
fn collapse_is_proved_on_every_pair() {
    let (most, subject) = (most_lanes(3), Subject::built_in("collapse").unwrap());
    let options = CheckOptions { inputs: 1, prove: Some(Duration::MAX), ..CheckOptions::default() };
    let changed = for_each_nest(most, |outer, sizes, inners| {
        let mut runner = Runner::new(&subject);
        let is_changed = |inner: &&Direct| {
            let text = nests(most, outer, sizes, inner);
            let trial = runner.test(&text::read("nests", text.as_bytes()).unwrap(), &options);
            let verdicts = trial.outcome.functions.iter().map(|it| &it.verdict).collect::<Vec<_>>();
            assert_eq!(verdicts, [&Verdict::Proved; 2], "{text}");
            trial.changed
        };
        inners.iter().filter(is_changed).count() as u64
    });
    let pairs = for_each_nest(most, |_, _, inners| inners.len() as u64);
    println!("{pairs} pairs of up to {most} lanes, of which {changed} change");
    assert!(changed * 2 > pairs);
}
