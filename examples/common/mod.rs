//! What the examples share: options, input, errors, exit statuses and drawing.
#![allow(dead_code, unused_imports, reason = "each example uses a part")]

mod control_group;
mod exit;
mod grid;
mod input;
mod options;
mod svg;

pub use exit::{Failure, finish, note};
pub use grid::read_grid;
pub use input::{DELIMITERS, Line, WRAPPING, Word, at_end, lines, read, records};
pub use options::{Options, Store};
pub use svg::{FAINT, INK, PAPER, Svg, colour};

/// The answer as online judges want it: -1 stands for none.
pub fn or_minus_one(answer: Option<impl ToString>) -> String {
    answer.map_or("-1".into(), |answer| answer.to_string())
}
