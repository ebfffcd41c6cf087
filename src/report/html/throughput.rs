//! The chart of cases a second, over time.

use std::time::Duration;

use maud::{Html, html};

use crate::campaign::Summary;
use crate::report::{duration, grouped};

const SPANS: usize = 60;
const WIDTH: f64 = 1020.0;
const HEIGHT: f64 = 130.0;

/// The least number of the form 1, 2, 4 or 6 and zeros that is not below `rate`.
fn round_up(rate: f64) -> f64 {
    let power = 10f64.powf(rate.max(2.0).log10().floor());
    [1.0, 2.0, 4.0, 6.0, 10.0]
        .into_iter()
        .map(|it| it * power)
        .find(|&it| it >= rate.max(2.0))
        .unwrap_or(rate)
}

/// The sum over these runs, each counted from its own start.
pub(super) fn throughput(runs: &[&Summary]) -> Html {
    let longest = runs.iter().map(|run| run.elapsed).max().unwrap_or_default();
    let span = longest.max(Duration::from_millis(1)).as_secs_f64() / SPANS as f64;
    let cases = |step: usize| runs.iter().map(|run| run.cases_at(step as f64 * span)).sum::<f64>();
    let rates: Vec<f64> = (0..SPANS).map(|step| (cases(step + 1) - cases(step)) / span).collect();
    let top = round_up(rates.iter().copied().fold(0.0, f64::max));
    let pitch = WIDTH / SPANS as f64;
    html! {
        svg.chart viewBox={ "-70 -12 " (WIDTH + 100.0) " " (HEIGHT + 36.0) } role="img"
            aria-label="Cases a second, over time" {
            @for share in [0.0, 0.5, 1.0] {
                @let y = HEIGHT * (1.0 - share);
                line x1="0" x2=(WIDTH) y1=(y) y2=(y) {}
                text x="-8" y=(y + 4.0) text-anchor="end" { (grouped((top * share) as u64)) }
            }
            @for (step, rate) in rates.iter().enumerate() {
                @let height = (HEIGHT * rate.max(0.0) / top).round();
                rect x=(step as f64 * pitch) y=(HEIGHT - height) width=(pitch - 2.0) height=(height) rx="1.5" {
                    title { (grouped(*rate as u64)) " cases a second" }
                }
            }
            @for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
                text x=(WIDTH * share) y=(HEIGHT + 18.0) text-anchor="middle" { (duration(longest.mul_f64(share))) }
            }
        }
    }
}
