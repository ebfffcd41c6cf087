//! The geometry of a region, in elements, drawn so that it fits its vector.

use crate::generate::choices::Choices;
use crate::generate::odds::Odds;

/// Which elements a region touches, relative to its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub count: u32,
    pub width: u32,
    pub vstride: i32,
    pub stride: i32,
}

/// One of the divisors of `count`: a few tries at a proper one, then 1.
fn divisor(draw: &mut Choices<'_>, count: u32) -> u32 {
    let from = draw.range(1..=(count / 2).max(1));
    let proper = |width: &u32| count.is_multiple_of(*width);
    (from..count).take(8).find(proper).or_else(|| (1..from).rfind(proper)).unwrap_or(1)
}

impl Shape {
    /// A shape of `count` lanes within `length` elements. `pitch` is the row length of those
    /// elements if they are a matrix; shapes that follow its rows are then likelier.
    pub fn draw(
        draw: &mut Choices<'_>,
        odds: &Odds,
        length: u32,
        count: u32,
        pitch: Option<u32>,
    ) -> Self {
        let width = if draw.percent(odds.rows) { divisor(draw, count) } else { count };
        let (rows, last) = (count / width, length - 1);
        let odd = draw.percent(odds.odd_stride);

        // Ordinary rows keep to their share of the vector, so that they need not interleave.
        let share = if odd || draw.percent(15) { last } else { (length / rows).max(1) - 1 };
        let widest = share.checked_div(width - 1).unwrap_or(4);
        let stride = match draw.below(8) {
            7 => draw.range(0..=widest).max(1),
            tier => [1, 1, 1, 1, 2, 2, 4][tier as usize],
        };
        let mut stride = stride.min(widest) as i32;
        if odd {
            stride *= draw.pick(&[1, 0, -1]);
        }

        let row_span = stride.unsigned_abs() * (width - 1);
        let Some(widest) = (last - row_span).checked_div(rows - 1) else {
            // With one row the vertical stride means nothing, and front ends put anything there.
            let vstride = draw.pick(&[0, 0, stride * width as i32, 1]);
            return Self { count, width, vstride, stride };
        };
        let vstride = match (draw.below(6), pitch) {
            (0..=2, Some(pitch)) if pitch <= widest => pitch * draw.range(1..=widest / pitch),
            (0, _) => stride.unsigned_abs() * width,
            (1 | 2, _) => (row_span + 2).next_power_of_two(),
            (3, _) => length / rows,
            _ => draw.range(if odd { 0 } else { widest.min(row_span + 1) }..=widest),
        };
        let mut vstride = vstride.min(widest) as i32;
        if odd {
            vstride *= draw.pick(&[1, 0, -1]);
        }
        Self { count, width, vstride, stride }
    }

    pub fn rows(self) -> u32 {
        self.count / self.width
    }

    /// Its first row alone.
    pub fn row(self) -> Self {
        Self { count: self.width, ..self }
    }

    /// The element of a lane.
    pub fn element(self, lane: u32) -> i32 {
        (lane / self.width) as i32 * self.vstride + (lane % self.width) as i32 * self.stride
    }

    /// The lowest and the highest start that keep it within `length` elements.
    pub fn starts(self, length: u32) -> (i32, i32) {
        let down = (self.rows() as i32 - 1) * self.vstride;
        let across = (self.width as i32 - 1) * self.stride;
        (-down.min(0) - across.min(0), length as i32 - 1 - down.max(0) - across.max(0))
    }

    /// One of [`Self::starts`], often aligned.
    pub fn draw_start(self, draw: &mut Choices<'_>, length: u32) -> i32 {
        let (low, high) = self.starts(length);
        let any = draw.signed(low..=high);
        draw.pick(&[low, any, any, any & !1, any & !3, any & !7, high, any]).max(low)
    }

    /// Whether, from this start, each row lies in one aligned group of `parent` elements.
    pub fn keeps_parent_width(self, start: i32, parent: u32) -> bool {
        let (parent, across) = (parent as i32, (self.width as i32 - 1) * self.stride);
        let mut firsts = (0..self.rows() as i32).map(|row| start + row * self.vstride);
        firsts.all(|first| first / parent == (first + across) / parent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::regions::RECIPE;

    #[test]
    fn every_lane_is_in_range_from_every_start() {
        for case in 0..20_000 {
            let draw = &mut Choices::from_seed(1, case);
            let odds = Odds::draw(&RECIPE, draw);
            let (length, count) = (draw.range(1..=70), draw.range(1..=40));
            let pitch = Some(draw.range(1..=9));
            let shape = Shape::draw(draw, &odds, length, count, pitch);
            let (low, high) = shape.starts(length);
            assert!(low <= high && count.is_multiple_of(shape.width), "{shape:?} in {length}");
            for start in [low, high, shape.draw_start(draw, length)] {
                let inside = |lane| (0..length as i32).contains(&(start + shape.element(lane)));
                assert!((0..count).all(inside), "{shape:?} at {start} in {length}");
            }
        }
    }
}
