//! Puzzles as text: each on one line, or as a grid.
//!
//! The answers have no labels, so a dropped line would shift all the later ones. Hence one rule:
//! `#` starts a comment, any other line that might be a puzzle is solved or refused, and a skipped
//! line that holds a digit gets a note.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::columns::{self, Columns};
use crate::common::{self, DELIMITERS, Line, WRAPPING, Word};

/// The tiles of a board, row by row: each of 0 to 8, or of 0 to 15, once.
pub type Puzzle = Vec<u8>;

/// This many digits or numbers are most of a board.
const MOST_OF_A_BOARD: usize = 7;

/// A way to read some words as a board.
struct Reading {
    /// Which of them are tiles. The others are an index, a length or the like.
    fields: Range<usize>,
    /// Where the first tile stands in its line.
    column: usize,
    puzzle: Puzzle,
}

/// A puzzle's line or first line, and the readings that give a board. There is at least one.
struct Entry<'t> {
    line: Line<'t>,
    readings: Vec<Reading>,
}

pub fn puzzles(text: &str) -> Result<Vec<Puzzle>, String> {
    let mut entries = Vec::new();
    let mut skipped = Vec::new();
    let mut columns: Option<Columns> = None;
    // A puzzle may be a comment by mistake, as in `#7 1 0 2 …`.
    for line in common::lines(text) {
        if line.is_comment() && might_be_puzzle(line) {
            skipped.push((line, "a comment"));
        }
    }
    let mut lines = common::lines(text).filter(|line| !line.is_comment() && line.has_digit());
    while let Some(line) = lines.next() {
        if let Some(header) = Columns::named_in(line) {
            columns = Some(header);
            skipped.push((line, "a header"));
            continue;
        }
        if entries.is_empty() && columns::are_numbered(line, lines.clone().next()) {
            skipped.push((line, "a header"));
            continue;
        }
        let readings = if let Some(columns) = &columns
            && (columns.fit(line) || might_be_puzzle(line))
        {
            vec![whole(&columns.tiles(line)?)?]
        } else if let Some(reading) = grid_of_digits(line, &mut lines) {
            vec![reading]
        } else if might_be_puzzle(line) {
            readings(text, line, &mut lines)?
        } else {
            skipped.push((line, "no puzzle"));
            continue;
        };
        entries.push(Entry { line, readings });
    }
    if entries.is_empty() {
        let cause = "there is no puzzle; write 9 or 16 numbers on a line, with spaces between";
        return Err(common::at_end(text, cause));
    }
    let puzzles = choose(entries)?;
    skipped.sort_by_key(|(line, _)| line.number);
    for (line, cause) in skipped {
        line.note_skipped(cause);
    }
    Ok(puzzles)
}

/// Whether the line has three numbers, seven different digits, or a number of seven digits.
fn might_be_puzzle(line: Line<'_>) -> bool {
    let words = words(line.whole());
    let numbers = words.iter().filter(|word| word.is_number()).count();
    let different: HashSet<_> = line.text.matches(char::is_numeric).collect();
    numbers >= 3 && !is_one_number(line)
        || different.len() >= MOST_OF_A_BOARD
        || words.iter().any(is_long)
}

/// Whether the word has seven digits in a row, or stands for them as `1.02E+08` does.
fn is_long(word: &Word<'_>) -> bool {
    let mut runs = word.text.split(|symbol: char| !symbol.is_numeric());
    runs.any(|run| run.chars().count() >= MOST_OF_A_BOARD)
        || word.is_number() && word.text.contains("E+")
}

/// Whether the line is a number with commas between its thousands.
fn is_one_number(line: Line<'_>) -> bool {
    let mut groups = line.whole().bare().split(|symbol| symbol == ',');
    groups.next().is_some_and(Word::is_digits) && groups.all(is_three_digits)
}

fn is_three_digits(word: Word<'_>) -> bool {
    word.text.len() == 3 && word.is_digits()
}

/// No puzzle has this many words, so the rest of a huge line need not be read.
fn words(part: Word<'_>) -> Vec<Word<'_>> {
    part.values().take(100).collect()
}

/// The ways to read the puzzle that starts on `line`. A grid takes its other rows from `lines`.
fn readings<'t>(
    text: &str,
    line: Line<'t>,
    lines: &mut impl Iterator<Item = Line<'t>>,
) -> Result<Vec<Reading>, String> {
    if let Some(tiles) = set_apart(line) {
        return Ok(vec![whole(&tiles)?]);
    }
    refuse_gap(line)?;
    let words = words(line.whole());
    let is_row = words
        .iter()
        .all(|word| word.is_number() || word.text.len() <= 2);
    match words[..] {
        [_, _, _] if words.iter().copied().all(is_three_digits) => {
            Ok(vec![whole(&digits(&words))?])
        }
        [_, _, _] | [_, _, _, _] if is_row => Ok(vec![grid(text, words, lines)?]),
        [word] if word.is_digits() && word.text.len() == 8 => {
            let cause = "a board has 9 digits, not 8; a spreadsheet may have dropped its first 0";
            Err(word.fault(cause))
        }
        _ => among_figures(line, &words),
    }
}

fn refuse_gap(line: Line<'_>) -> Result<(), String> {
    match line.gap() {
        Some(gap) => Err(gap.fault(columns::EMPTY_CELL)),
        None => Ok(()),
    }
}

fn digits<'t>(words: &[Word<'t>]) -> Vec<Word<'t>> {
    words.iter().flat_map(|word| word.letters()).collect()
}

/// The tiles, if they stand apart from the rest of the line: as one word, in quotes or brackets,
/// or in one cell of a table. The rest must not be most of another board.
fn set_apart(line: Line<'_>) -> Option<Vec<Word<'_>>> {
    let all = words(line.whole());
    let numbers = |words: &[Word<'_>]| words.iter().filter(|word| word.is_number()).count();
    let long: Vec<_> = all.iter().copied().filter(is_long).collect();
    if let [word] = long[..]
        && word.text.len() == 9
        && numbers(&all) <= MOST_OF_A_BOARD
    {
        return Some(digits(&long));
    }
    let wrapped = line.whole().split(|symbol| WRAPPING.contains(&symbol));
    let mut parts = line.fields().into_iter().flatten().chain(wrapped);
    parts.find_map(|part| {
        let tiles = words(part);
        let is_board = tiles.len() == 16 || tiles.len() == 9 && long.is_empty();
        let is_apart = tiles.len() < all.len() && numbers(&tiles) == tiles.len();
        let others = numbers(&all).saturating_sub(tiles.len());
        let has_gap = line.gap().is_some() && part.text.contains(DELIMITERS);
        (is_board && is_apart && others < MOST_OF_A_BOARD && !has_gap).then_some(tiles)
    })
}

/// The grid whose first row is `tiles`, and whose other rows are next in `lines`.
fn grid<'t>(
    text: &str,
    mut tiles: Vec<Word<'t>>,
    lines: &mut impl Iterator<Item = Line<'t>>,
) -> Result<Reading, String> {
    let side = tiles.len();
    for rows in 1..side {
        let cause = format!("the input ends after {rows} of the {side} rows of a grid");
        let line = lines.next().ok_or_else(|| common::at_end(text, cause))?;
        refuse_gap(line)?;
        let row = words(line.whole());
        if row.len() != side {
            let cause = format!("this row must have {side} numbers, like the grid's first");
            return Err(match row.get(side) {
                Some(extra) => extra.fault(cause),
                None => line.fault_at_end(cause),
            });
        }
        tiles.extend(row);
    }
    whole(&tiles)
}

/// The board that `first` and the next two lines make, if each is three digits, such as `102`.
fn grid_of_digits<'t>(
    first: Line<'t>,
    lines: &mut (impl Iterator<Item = Line<'t>> + Clone),
) -> Option<Reading> {
    let row = |line: Line<'t>| match words(line.whole())[..] {
        [word] if is_three_digits(word) => Some(word),
        _ => None,
    };
    let mut rest = lines.clone();
    let rows = [row(first)?, row(rest.next()?)?, row(rest.next()?)?];
    let reading = whole(&digits(&rows)).ok()?;
    *lines = rest;
    Some(reading)
}

/// A board may have an index before it, and a length after it. Tables of 15-puzzles, such as
/// Korf's, also give an estimate and a count of nodes.
fn among_figures(line: Line<'_>, words: &[Word<'_>]) -> Result<Vec<Reading>, String> {
    let (tiles, most_after) = match words.len() {
        9..=11 => (9, 1),
        16..=20 => (16, 3),
        _ => return Err(wrong_count(line, "; if it is no puzzle, start it with #")),
    };
    let spare = words.len() - tiles;
    if spare == 0 {
        return Ok(vec![whole(words)?]);
    }
    // The first tiles of a larger puzzle must not pass for a board.
    if spare > 1 && whole(words).is_ok() {
        return Err(wrong_count(line, ""));
    }
    let firsts = spare.saturating_sub(most_after)..=1;
    let readings = firsts.filter_map(|first| reading(words, first..first + tiles).ok());
    let readings: Vec<_> = readings.collect();
    if readings.is_empty() {
        let advice = ", and no board is left without an index or an answer";
        return Err(wrong_count(line, advice));
    }
    Ok(readings)
}

fn whole(words: &[Word<'_>]) -> Result<Reading, String> {
    reading(words, 0..words.len())
}

fn reading(words: &[Word<'_>], fields: Range<usize>) -> Result<Reading, String> {
    let last = fields.len() as u8 - 1;
    let mut puzzle = Vec::new();
    for mut word in words[fields.clone()].iter().copied() {
        // A data frame writes `1.0` if its column holds floats.
        word.text = word.text.strip_suffix(".0").unwrap_or(word.text);
        let tile = word.number("a tile", 0..=last)?;
        if puzzle.contains(&tile) {
            let cause = format!("a second {tile}; each of 0 to {last} must occur once");
            return Err(word.fault(cause));
        }
        puzzle.push(tile);
    }
    let column = words[fields.start].column;
    Ok(Reading {
        fields,
        column,
        puzzle,
    })
}

fn wrong_count(line: Line<'_>, advice: &str) -> String {
    let count = line.whole().values().count();
    let cause = format!("a puzzle is 9 or 16 numbers, but this line has {count}{advice}");
    match line.whole().values().nth(16) {
        Some(extra) => extra.fault(cause),
        None => line.fault_at_end(cause),
    }
}

/// Where a line has two readings, takes the one that the other lines have, if they agree.
fn choose(entries: Vec<Entry<'_>>) -> Result<Vec<Puzzle>, String> {
    let mut layouts = HashSet::new();
    for entry in &entries {
        if let [only] = &entry.readings[..] {
            layouts.insert(only.fields.clone());
        }
    }
    let mut puzzles = Vec::new();
    let mut first_rows = HashMap::new();
    for Entry { line, mut readings } in entries {
        if readings.len() > 1 {
            readings.retain(|reading| layouts.len() == 1 && layouts.contains(&reading.fields));
        }
        let advice = "; remove any index or answer, since it can be read in two ways";
        let reading = readings.pop().ok_or_else(|| wrong_count(line, advice))?;

        // In a table, an index must not stand in for a tile that is missing or mistyped.
        let fields: Vec<_> = line.fields().into_iter().flatten().collect();
        if fields.len() > reading.puzzle.len() {
            let cell = fields.partition_point(|field| field.column <= reading.column);
            let shape = (fields.len(), reading.puzzle.len());
            let (usual, other) = *first_rows.entry(shape).or_insert((cell, line.number));
            if cell != usual {
                let cause = format!(
                    "the tiles start in cell {cell} here, but in cell {usual} on line {other}; \
                     one of the two has a tile that is missing or wrong"
                );
                return Err(line.fault(reading.column, cause));
            }
        }
        puzzles.push(reading.puzzle);
    }
    Ok(puzzles)
}
