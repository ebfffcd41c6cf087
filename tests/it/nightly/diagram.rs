//! What a lane diagram says.

use lanediff::check::{Bearing, CheckOptions, Checker, Diagram, DrawnLane};
use lanediff::generate::Profile;
use lanediff::{Campaign, Subject, text};

fn diagram(before: &str, after: &str, inputs: u32) -> Option<Diagram> {
    let [before, after] = [before, after].map(|it| text::read("kernel", it.as_bytes()).ok());
    let options = CheckOptions { diagram: true, inputs, ..CheckOptions::default() };
    Checker::default().check(&before?, &after?, &options).difference()?.diagram.clone()
}

/// Each lane of the output: its source before and after, and a `!` if it is wrong.
fn stories(before: &str, from: &str, to: &str) -> Vec<String> {
    let diagram = diagram(before, &before.replace(from, to), 100).unwrap();
    let tell = |(before, after): (&DrawnLane, &DrawnLane)| {
        let mark = if after.bearing == Bearing::Wrong { "!" } else { "" };
        format!("{} / {}{mark}", before.story, after.story)
    };
    diagram.outputs().map(tell).collect()
}

pub const MASKED_WRITE: &str = "
define <4 x i16> @f(<4 x i16> %0, <8 x i16> %1) {
  %r = call <2 x i16> @llvm.genx.rdregioni.v2i16.v8i16.i16(<8 x i16> %1, i32 0, i32 2, i32 3, i16 2, i32 undef)
  %w = call <4 x i16> @llvm.genx.wrregioni.v4i16.v2i16.i16.v2i1(<4 x i16> %0, <2 x i16> %r, i32 0, i32 2, i32 2, i16 0, i32 undef, <2 x i1> <i1 false, i1 true>)
  ret <4 x i16> %w
}
declare <2 x i16> @llvm.genx.rdregioni.v2i16.v8i16.i16(<8 x i16>, i32, i32, i32, i16, i32)
declare <4 x i16> @llvm.genx.wrregioni.v4i16.v2i16.i16.v2i1(<4 x i16>, <2 x i16>, i32, i32, i32, i16, i32, <2 x i1>)";

#[test]
fn lanes_are_followed_through_regions_and_masks() {
    let strides = stories(MASKED_WRITE, "i32 3,", "i32 1,");
    assert_eq!(strides, ["a[0] / a[0]", "a[1] / a[1]", "b[4] / b[2]!", "a[3] / a[3]"]);

    let masks = diagram(MASKED_WRITE, &MASKED_WRITE.replace("i1 false", "i1 true"), 100).unwrap();
    let write = masks.before.values.iter().find(|it| it.title == "%w = wrregion").unwrap();
    assert_eq!(write.detail, "<4 x i16> +0<0;2,2>");
    let bits: Vec<_> = write.lanes.iter().map(|lane| lane.mask).collect();
    assert_eq!(bits, [Some(false), None, Some(true), None]);
}

#[test]
fn lanes_are_followed_through_bitcasts_calls_and_memory() {
    let kernel = "
define internal i16 @half(<2 x i32> %v) {
  %h = bitcast <2 x i32> %v to <4 x i16>
  %e = extractelement <4 x i16> %h, i32 3
  ret i16 %e
}
define void @f(<2 x i32> %x, ptr %p) {
  %e = call i16 @half(<2 x i32> %x)
  %q = getelementptr i16, ptr %p, i32 4
  %m = load i16, ptr %q
  %s = sub i16 %e, %m
  %z = zext i16 %s to i32
  store i32 %z, ptr %p
  ret void
}";
    let expected = "zext(sub(x[1.2], buf0[+8])) / zext(sub(x[0.2], buf0[+8]))!";
    assert_eq!(stories(kernel, "%h, i32 3", "%h, i32 1"), [expected]);
}

/// The simulator's own values are the judge: a lane that is said to be a copy of another of its
/// type holds what that one does.
#[test]
fn a_copy_holds_what_its_source_does() {
    let faults = [("i1 true", "i1 false"), ("i16 0, i32", "i16 4, i32"), (" add ", " sub ")];
    let mut copies = 0;
    for (&profile, case) in Profile::ALL.iter().flat_map(|it| (0..25).map(move |case| (it, case))) {
        let kernel =
            Campaign { profile, ..Campaign::new(Subject::new(&[])) }.kernel(case).to_string();
        let wrong = faults.iter().map(|(from, to)| kernel.replacen(from, to, 1));
        for Diagram { before, after } in wrong.filter_map(|wrong| diagram(&kernel, &wrong, 4)) {
            // Both outputs are shown in the type of the first, which another path may not have.
            if before.values.last().map(|it| &it.detail) != after.values.last().map(|it| &it.detail)
            {
                continue;
            }
            for values in [before.values, after.values] {
                let element = |index: usize| values[index].detail.split([' ', '>']).nth(2);
                let lanes = (0..values.len())
                    .flat_map(|it| values[it].lanes.iter().map(move |lane| (it, lane)));
                for (value, lane) in lanes.filter(|(_, lane)| !lane.computed) {
                    let &[(parent, index)] = &lane.from[..] else { continue };
                    let source = &values[parent].lanes[index];
                    assert!(parent < value && source.bearing >= lane.bearing);
                    let is_vector = values[value].detail.starts_with('<');
                    let is_number = [lane, source].iter().all(|it| it.value.parse::<f64>().is_ok());
                    if is_vector
                        && is_number
                        && element(value) == element(parent)
                        && lane.story == source.story
                    {
                        assert_eq!(
                            lane.value, source.value,
                            "{profile} {case}: {}",
                            values[value].title
                        );
                        copies += 1;
                    }
                }
            }
        }
    }
    assert!(copies > 1000, "{copies}");
}
