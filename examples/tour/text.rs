//! Reads an instance, and writes times.

use crate::common::{self, Line, Word};
use crate::model::{MOST_NODES, Tour};

/// Times are kept as whole millionths, so that a sum which just meets a deadline is not rounded past it.
const TICKS_A_UNIT: u64 = 1_000_000;
const LATEST: f64 = 1e9;

/// The number of nodes, a row of travel times for each, and a window for each.
pub fn tour(text: &str) -> Result<Tour, String> {
    let mut lines = common::lines(text).filter(|line| !line.text.trim_start().starts_with('#'));
    let mut next_line = |what: &str| {
        lines
            .next()
            .ok_or_else(|| common::at_end(text, format!("{what} is missing")))
    };
    let first = words(
        next_line("the number of nodes")?,
        1,
        "the number of nodes, alone",
    )?;
    let nodes = first[0].number("the number of nodes", 1..=MOST_NODES)?;

    let mut is_rounded = false;
    let mut travel = Vec::new();
    for node in 0..nodes {
        let line = next_line(&format!("the row of travel times from node {node}"))?;
        let row = words(line, nodes, &format!("{nodes} travel times"))?;
        travel.push(
            row.into_iter()
                .map(|word| ticks(word, &mut is_rounded))
                .collect::<Result<_, _>>()?,
        );
    }
    let mut windows = Vec::new();
    for node in 0..nodes {
        let line = next_line(&format!("the time window of node {node}"))?;
        let window = words(line, 2, "the earliest and the latest arrival")?;
        let (earliest, latest) = (
            ticks(window[0], &mut is_rounded)?,
            ticks(window[1], &mut is_rounded)?,
        );
        if earliest > latest {
            return Err(
                window[1].fault(format!("the window of node {node} closes before it opens"))
            );
        }
        windows.push((earliest, latest));
    }
    if let Some(line) = lines.next() {
        return Err(line.fault(
            1,
            format!("nothing may follow the {nodes} windows; begin a comment with #"),
        ));
    }
    if is_rounded {
        common::note("times are rounded to six decimal places");
    }
    Ok(Tour::new(travel, windows))
}

/// The words of a line that must have `count` of them.
fn words<'t>(line: Line<'t>, count: usize, what: &str) -> Result<Vec<Word<'t>>, String> {
    let words = line
        .words()
        .map(Word::bare)
        .filter(|word| !word.text.is_empty());
    let words: Vec<_> = words.collect();
    let cause = format!(
        "this line must hold {what}, but has {} values; decimals take a point, and comments a #",
        words.len()
    );
    match words.get(count) {
        Some(extra) => Err(extra.fault(cause)),
        None if words.len() < count => Err(line.fault_at_end(cause)),
        None => Ok(words),
    }
}

fn ticks(word: Word<'_>, is_rounded: &mut bool) -> Result<u64, String> {
    let Some(time) = word
        .text
        .parse()
        .ok()
        .filter(|time| (0.0..=LATEST).contains(time))
    else {
        return Err(word.fault(format!(
            "a time must be a number from 0 to {LATEST}, not \"{:.20}\"",
            word.text
        )));
    };
    let ticks = (time * TICKS_A_UNIT as f64).round();
    *is_rounded |= ticks / TICKS_A_UNIT as f64 != time;
    Ok(ticks as u64)
}

/// With as many decimal places as it needs.
pub fn time(ticks: u64) -> String {
    let text = format!("{}.{:06}", ticks / TICKS_A_UNIT, ticks % TICKS_A_UNIT);
    text.trim_end_matches('0').trim_end_matches('.').into()
}
