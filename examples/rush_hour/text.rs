//! Boards as text: one in an argument, or one on each line of a file.

use std::collections::BTreeMap;

use crate::common::{self, Line, Word};
use crate::puzzle::{Cells, RushHour, SIDE, Vehicle};

/// A word with this many cells is meant as a board, since no title has such a word.
const LONG: usize = 20;

/// The one board that is all of `text`. `red` is the red car's letter, if the user has named it.
pub fn puzzle(text: &str, red: Option<char>) -> Result<RushHour, String> {
    let lines: Vec<_> = common::lines(text).collect();
    let Some(&last) = lines.last() else {
        return Err(common::at_end(
            text,
            "there are 0 cells, but a board has 36",
        ));
    };
    let words: Vec<_> = lines.into_iter().flat_map(words).collect();
    board(&marks(&words, last)?, red)
}

/// The boards of a file. Any line that might be a board is read or refused.
pub fn puzzles(text: &str, red: Option<char>) -> Result<Vec<RushHour>, String> {
    let mut puzzles = Vec::new();
    let mut skipped = Vec::new();
    let mut lines = common::lines(text).filter(|line| !line.is_comment());
    while let Some(mut line) = lines.next() {
        let mut cells = board_words(line);
        if is_row(line) && lines.clone().next().is_some_and(is_row) {
            cells = words(line);
            for row in lines.by_ref().take(SIDE - 1) {
                cells.extend(words(row));
                line = row;
            }
        }
        if cells.is_empty() {
            skipped.push(line);
        } else {
            puzzles.push(board(&marks(&cells, line)?, red)?);
        }
    }
    if puzzles.is_empty() {
        let cause = "there is no board; write its 36 cells on one line";
        return Err(common::at_end(text, cause));
    }
    // A spreadsheet's `#N/A` before a board makes a comment by accident.
    for line in common::lines(text) {
        if line.is_comment() && !board_words(line).is_empty() {
            line.note_skipped("a comment");
        }
    }
    for line in skipped {
        if line.text.contains(char::is_alphanumeric) {
            line.note_skipped("no board");
        }
    }
    Ok(puzzles)
}

/// A board has 36 words at most, so the rest of a huge line need not be read.
fn words(line: Line<'_>) -> Vec<Word<'_>> {
    line.whole().values().take(100).collect()
}

fn is_cell(symbol: char) -> bool {
    symbol == '.' || symbol.is_ascii_alphabetic()
}

/// Whether the line is one row of a board, with or without anything between its cells.
fn is_row(line: Line<'_>) -> bool {
    let row: String = words(line).iter().map(|word| word.text).collect();
    row.len() == SIDE && row.chars().all(is_cell)
}

/// The words that are meant as a board, without the labels and figures around them.
fn board_words(line: Line<'_>) -> Vec<Word<'_>> {
    let mut words = words(line);
    words.retain(|word| !word.is_number());
    let size = |word: &Word<'_>| word.text.matches(is_cell).count();
    let count_of = |cells| words.iter().filter(|word| size(word) == cells).count();
    let is_in_pieces = count_of(SIDE) >= 4 || count_of(1) >= LONG;
    if !is_in_pieces {
        words.retain(|word| size(word) >= LONG);
    }
    words
}

/// The 36 cells, row by row. `last` is the line on which they end.
fn marks<'t>(words: &[Word<'t>], last: Line<'t>) -> Result<Vec<Word<'t>>, String> {
    let letters = || words.iter().flat_map(|word| word.letters());
    if let Some(mark) = letters().find(|mark| !is_cell(symbol(mark))) {
        let advice = "a board uses o or . if empty, x for walls, and letters";
        return Err(mark.fault(format!("unexpected {:?}; {advice}", symbol(&mark))));
    }
    let count = letters().count();
    if count == SIDE * SIDE {
        return Ok(letters().collect());
    }
    let cause = format!("there are {count} cells, but a board has 36");
    Err(match letters().nth(SIDE * SIDE) {
        Some(extra) => extra.fault(cause),
        None => last.fault_at_end(cause),
    })
}

fn symbol(mark: &Word<'_>) -> char {
    mark.text.chars().next().expect("a mark is one character")
}

fn board(marks: &[Word<'_>], red: Option<char>) -> Result<RushHour, String> {
    // Where `x` is a car and dots are the empty cells, `o` is a vehicle like any other letter.
    let has_dots = marks.iter().any(|mark| mark.text == ".");
    let has_vehicle_o = red == Some('o') || red == Some('x') && has_dots;
    let mut walls = 0;
    let mut covered = BTreeMap::<char, Cells>::new();
    for (index, mark) in marks.iter().enumerate() {
        match symbol(mark) {
            '.' => {}
            'o' if !has_vehicle_o => {}
            'x' if red != Some('x') => walls |= 1 << index,
            name => *covered.entry(name).or_default() |= 1 << index,
        }
    }

    let first_mark = |name| &marks[covered[&name].trailing_zeros() as usize];
    let mut vehicles = BTreeMap::new();
    for (&name, &cells) in &covered {
        let misshapen = || first_mark(name).fault(format!("{name} is not 2 or 3 cells in a line"));
        vehicles.insert(name, Vehicle::on(cells).ok_or_else(misshapen)?);
    }

    let is_a_red = vehicles.get(&'A').is_some_and(Vehicle::faces_exit);
    let is_x_red = !is_a_red && vehicles.contains_key(&'X');
    let red = red.unwrap_or(if is_x_red { 'X' } else { 'A' });
    match vehicles.remove(&red) {
        Some(car) if car.faces_exit() => Ok(RushHour {
            walls,
            vehicles: [car].into_iter().chain(vehicles.into_values()).collect(),
        }),
        Some(_) => Err(first_mark(red).fault(format!(
            "the red car {red} must lie along the third row; --red names another"
        ))),
        None => Err(marks[2 * SIDE].fault(format!(
            "there is no red car; put {red}{red} in the third row, or name it with --red \
             (x is a wall, unless you say --red x)"
        ))),
    }
}
