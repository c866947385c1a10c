//! The layers as a histogram.

use crate::common::{FAINT, INK, Svg, colour};

const PLOT: (usize, usize) = (520, 180);
const TOP: usize = 48;

pub fn histogram(title: &str, layers: &[u64]) -> Svg {
    let widest = layers.iter().copied().max().unwrap_or(1);
    let (step, left, floor) = (
        (PLOT.0 / layers.len()).max(2),
        24 + 8 * grouped(widest).len(),
        TOP + PLOT.1,
    );
    let width = step * layers.len();
    let height_of = |count: u64| (count as f64 / widest as f64 * PLOT.1 as f64).ceil() as usize;
    let mut svg = Svg::new(left + width + 20, floor + 48);
    svg.text(
        (left, TOP / 2),
        "start",
        INK,
        &format!("{title}: {} states", grouped(layers.iter().sum())),
    );

    let gap = tick(widest, 5);
    for line in 0..=widest / gap {
        let count = line * gap;
        let y = floor - height_of(count);
        svg.line([(left, y), (left + width, y)], 1, FAINT);
        svg.text((left - 8, y), "end", INK, &grouped(count));
    }
    for (depth, &count) in layers.iter().enumerate() {
        let (x, bar) = (left + depth * step, step - step.div_ceil(8));
        svg.rect(
            (x, floor - height_of(count)),
            (bar, height_of(count)),
            &colour(0),
        );
        if (depth as u64).is_multiple_of(tick(layers.len() as u64, 16)) {
            svg.text((x + bar / 2, floor + 12), "middle", INK, &depth.to_string());
        }
    }
    svg.text(
        (left + width / 2, floor + 32),
        "middle",
        INK,
        "moves from the start",
    );
    svg
}

/// The least of 1, 2, 5, 10, 20, … that covers `span` in at most `most` steps.
fn tick(span: u64, most: u64) -> u64 {
    let mut round = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    round.find(|tick| tick * most >= span).unwrap_or(span)
}

/// With commas between the thousands.
fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
