//! Prints the scores as a Markdown table.

use super::Row;
use super::score::{Found, Score};

/// Each column's title and width.
const COLUMNS: [(&str, usize); 9] = [
    ("work", 56),
    ("contestant", 23),
    ("heap", 4),
    ("ms", 9),
    ("ns a state", 10),
    ("peak MB", 7),
    ("bytes a state", 13),
    ("faults", 7),
    ("times as fast", 13),
];
/// The first columns hold text, and the others numbers.
const TEXT_COLUMNS: usize = 3;

pub fn print_head() {
    print_line(COLUMNS.map(|(title, _)| title.into()));
    print_line(std::array::from_fn(|column| {
        let (_, width) = COLUMNS[column];
        let end = if column < TEXT_COLUMNS { "-" } else { ":" };
        "-".repeat(width - 1) + end
    }));
}

/// The first score is the one that the others are compared with.
pub fn print_row(row: &Row, scores: &[(&str, Score)]) {
    let Some((_, peer)) = scores.first() else {
        return;
    };
    let per_state = |total: f64| match peer.found {
        Found::States(states) => format!("{:.1}", total / states as f64),
        _ => String::new(),
    };
    let heap = if row.is_warm() { "warm" } else { "cold" };
    for (at, (name, score)) in scores.iter().enumerate() {
        let work = match (at, score.found) {
            (0, Found::States(count)) => format!("{} ({count} states)", row.name()),
            (0, Found::Expansions(count)) => format!("{} ({count} expansions)", row.name()),
            (0, _) => row.name().into(),
            (_, Found::Classes(count)) => format!("({count} classes)"),
            (_, Found::Expansions(count)) => format!("({count} expansions)"),
            _ => String::new(),
        };
        print_line([
            work,
            name.to_string(),
            heap.into(),
            format!("{:.2}", score.seconds * 1e3),
            per_state(score.seconds * 1e9),
            format!("{:.1}", score.bytes / 1e6),
            per_state(score.bytes),
            score.faults.to_string(),
            format!("{:.2}", peer.seconds / score.seconds),
        ]);
    }
}

fn print_line(cells: [String; COLUMNS.len()]) {
    for (column, cell) in cells.iter().enumerate() {
        let (_, width) = COLUMNS[column];
        if column < TEXT_COLUMNS {
            print!("| {cell:<width$} ");
        } else {
            print!("| {cell:>width$} ");
        }
    }
    println!("|");
}
