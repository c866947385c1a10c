//! Just enough SVG for the examples' pictures.

use std::path::Path;

use super::Failure;

pub const PAPER: &str = "#fbfaf7";
pub const FAINT: &str = "#e2e0da";
pub const INK: &str = "#39414d";

/// One of a series of colours in which neighbours differ clearly.
pub fn colour(index: usize) -> String {
    format!("hsl({},68%,42%)", (215 + 137 * index) % 360)
}

pub struct Svg(String);

impl Svg {
    /// The picture brings its own paper, so it reads the same on a light page and a dark one.
    pub fn new(width: usize, height: usize) -> Self {
        Self(format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='13' stroke-linejoin='round'>\n\
             <rect width='{width}' height='{height}' rx='8' fill='{PAPER}'/>\n"
        ))
    }

    /// Fills the outline that the path `data` describes.
    pub fn shape(&mut self, data: &str, fill: &str) {
        self.0 += &format!("<path d='{data}' fill='{fill}'/>\n");
    }

    pub fn rect(&mut self, (x, y): (usize, usize), (width, height): (usize, usize), fill: &str) {
        self.shape(&format!("M{x} {y}h{width}v{height}h-{width}z"), fill);
    }

    pub fn disc(&mut self, (x, y): (usize, usize), radius: usize, fill: &str) {
        self.0 += &format!("<circle cx='{x}' cy='{y}' r='{radius}' fill='{fill}'/>\n");
    }

    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = (usize, usize)>,
        width: usize,
        stroke: &str,
    ) {
        let points = points
            .into_iter()
            .map(|(x, y)| format!("{x},{y} "))
            .collect::<String>();
        self.0 += &format!(
            "<polyline points='{points}' fill='none' stroke='{stroke}' stroke-width='{width}'/>\n"
        );
    }

    /// Writes `text` with its `anchor`, which is `start`, `middle` or `end`, at this point.
    pub fn text(&mut self, (x, y): (usize, usize), anchor: &str, fill: &str, text: &str) {
        let (text, baseline) = (
            text.replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;"),
            y + 4,
        );
        self.0 += &format!(
            "<text x='{x}' y='{baseline}' text-anchor='{anchor}' fill='{fill}'>{text}</text>\n"
        );
    }

    pub fn save(self, file: &Path) -> Result<(), Failure> {
        std::fs::write(file, self.0 + "</svg>\n")
            .map_err(|error| Failure::Other(format!("cannot write {}: {error}", file.display())))
    }
}
