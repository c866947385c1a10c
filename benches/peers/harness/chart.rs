//! A bar chart of speed ratios, as SVG.

use std::path::Path;

use super::Row;
use super::score::Scores;

const PEER: &str = "pathfinding";
const WIDTH: f64 = 720.0;
const LABEL_WIDTH: f64 = 250.0;
const LONGEST_BAR: f64 = 410.0;
const LINE: f64 = 26.0;

/// How many times as fast as the peer a contestant of a row is.
pub struct Bar {
    label: &'static str,
    row: &'static str,
    ours: &'static str,
}

impl Bar {
    pub const fn new(label: &'static str, row: &'static str, ours: &'static str) -> Self {
        Self { label, row, ours }
    }

    pub(super) fn shows(&self, row: &Row) -> bool {
        row.name() == self.row
    }

    fn ratio(&self, scores: &Scores) -> f64 {
        let seconds = |name| {
            let seconds = scores.seconds(self.row, name);
            seconds.unwrap_or_else(|| panic!("the chart needs {name} on {}", self.row))
        };
        seconds(PEER) / seconds(self.ours)
    }
}

pub(super) fn write(bars: &[Bar], scores: &Scores) {
    let greatest = bars.iter().map(|bar| bar.ratio(scores)).fold(1.0, f64::max);
    let scale = LONGEST_BAR / greatest;
    let height = LINE * (bars.len() + 2) as f64;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="14">
<rect width="100%" height="100%" fill="white"/>
<text x="10" y="22" font-weight="bold">Times as fast as the {PEER} crate, on one thread. The dashed line is 1×.</text>
"#
    );
    for (number, bar) in bars.iter().enumerate() {
        let ratio = bar.ratio(scores);
        let length = ratio * scale;
        let top = LINE * (number as f64 + 1.5);
        svg += &format!(
            r#"<g transform="translate({LABEL_WIDTH} {top})">
<text x="-8" y="14" text-anchor="end">{}</text>
<rect width="{length:.1}" height="18" fill="steelblue"/>
<text x="{:.1}" y="14">{ratio:.1}×</text>
</g>
"#,
            bar.label,
            length.max(scale) + 6.0,
        );
    }
    let level = LABEL_WIDTH + scale;
    svg += &format!(
        r#"<path d="M{level:.1} 34V{}" stroke="black" stroke-dasharray="3"/>
</svg>
"#,
        height - 14.0
    );
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    std::fs::write(root.join("docs/pictures/speed.svg"), svg).unwrap();
}
