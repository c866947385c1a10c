//! Puzzles as text: each on one line, or as a grid.

use std::ops::Range;

use crate::common::{self, Line, Word};

/// The tiles of a board, row by row: each of 0 to 8, or of 0 to 15, once.
pub type Puzzle = Vec<u8>;

/// A way to read some words as a board.
struct Reading {
    /// Which of them are tiles. The others are an index, a length or the like.
    fields: Range<usize>,
    puzzle: Puzzle,
}

/// A puzzle's line or first line, and the readings that give a board. There is at least one.
struct Entry<'t> {
    line: Line<'t>,
    readings: Vec<Reading>,
}

pub fn puzzles(text: &str) -> Result<Vec<Puzzle>, String> {
    let mut entries = Vec::new();
    let mut lines = common::records(text);
    while let Some(line) = lines.next() {
        let words = words(line);
        let readings = match words.len() {
            _ if is_aside(line, &words) => continue,
            3 | 4 => vec![grid(text, words, &mut lines)?],
            _ => readings(line, &words)?,
        };
        entries.push(Entry { line, readings });
    }
    if entries.is_empty() {
        let cause = "there is no puzzle; write 9 or 16 numbers on a line, with spaces between";
        return Err(common::at_end(text, cause));
    }
    if let [first, second, ..] = &entries[..]
        && is_header(first, second)
    {
        entries.remove(0);
    }
    choose(entries)
}

/// Whether `first` names the columns of a table, as `id,0,1,2,…` does, and only looks like a board.
fn is_header(first: &Entry<'_>, second: &Entry<'_>) -> bool {
    let separators = |line: Line<'_>| line.text.matches([',', ';', '\t']).count();
    let numbers = |line| words(line).iter().filter(|word| word.is_number()).count();
    let Reading { fields, puzzle } = &first.readings[0];
    let has_index = fields.start > 0 && words(first.line)[0].is_number();
    puzzle.is_sorted()
        && !has_index
        && separators(first.line) == separators(second.line)
        && separators(first.line) >= puzzle.len()
        && numbers(first.line) < numbers(second.line)
}

/// A line with more than 20 words is no puzzle, so the rest need not be read.
fn words(line: Line<'_>) -> Vec<Word<'_>> {
    let words = line.words().map(Word::bare);
    let words: Vec<_> = words
        .filter(|word| !word.text.is_empty())
        .take(21)
        .collect();
    if words.len() > 3 {
        return words;
    }
    // The tiles of an 8-puzzle need nothing between them.
    let mut split = Vec::new();
    for word in words {
        if word.text.len() == 9 && is_digits(word.text) {
            split.extend(word.letters());
        } else {
            split.push(word);
        }
    }
    split
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the line is only a comment, a bracket, a size or one number, such as an index.
fn is_aside(line: Line<'_>, words: &[Word<'_>]) -> bool {
    // A `#` may also stand before a puzzle's index.
    let numbers = words.iter().filter(|word| word.is_number()).count();
    if line.text.trim_start().starts_with('#') && numbers < 6 {
        return true;
    }
    let texts: Vec<_> = words.iter().map(|word| word.text).collect();
    match texts[..] {
        [] | ["3x3" | "4x4"] | ["3", "3"] | ["4", "4"] => true,
        // Eight digits are a board from which a spreadsheet has dropped the first 0.
        [number] => is_digits(number) && number.len() < 8,
        [first, ref thousands @ ..] => {
            let is_group = |group: &&str| group.len() == 3 && is_digits(group);
            let is_one_number = line.text.trim() == texts.join(",");
            is_one_number && is_digits(first) && thousands.iter().all(is_group)
        }
    }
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
        let row = words(line);
        if row.len() != side {
            let cause = format!("this row must have {side} numbers, like the grid's first");
            return Err(match row.get(side) {
                Some(extra) => extra.fault(cause),
                None => line.fault_at_end(cause),
            });
        }
        tiles.extend(row);
    }
    reading(&tiles, 0..tiles.len())
}

/// A board may have an index before it, and a length after it. Tables of 15-puzzles, such as
/// Korf's, also give an estimate and a count of nodes.
fn readings(line: Line<'_>, words: &[Word<'_>]) -> Result<Vec<Reading>, String> {
    let (tiles, most_after) = match words.len() {
        9..=11 => (9, 1),
        16..=20 => (16, 3),
        1 if is_digits(words[0].text) && words[0].text.len() == 8 => {
            let cause = "a board has 9 digits, not 8; a spreadsheet may have dropped its first 0";
            return Err(words[0].fault(cause));
        }
        _ => return Err(wrong_count(line, "")),
    };
    let spare = words.len() - tiles;
    if spare == 0 {
        return Ok(vec![reading(words, 0..tiles)?]);
    }
    // The first tiles of a larger puzzle must not pass for a board.
    if spare > 1 && reading(words, 0..words.len()).is_ok() {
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

fn reading(words: &[Word<'_>], fields: Range<usize>) -> Result<Reading, String> {
    let last = fields.len() as u8 - 1;
    let mut puzzle = Vec::new();
    for word in &words[fields.clone()] {
        let tile = word.number("a tile", 0..=last)?;
        if puzzle.contains(&tile) {
            let cause = format!("a second {tile}; each of 0 to {last} must occur once");
            return Err(word.fault(cause));
        }
        puzzle.push(tile);
    }
    Ok(Reading { fields, puzzle })
}

fn wrong_count(line: Line<'_>, advice: &str) -> String {
    let words = words(line);
    let count = words.len().max(line.words().count());
    let cause = format!("a puzzle is 9 or 16 numbers, but this line has {count}{advice}");
    match words.get(16) {
        Some(extra) => extra.fault(cause),
        None => line.fault_at_end(cause),
    }
}

/// Where a line has two readings, takes the one that the other lines have, if they agree.
fn choose(entries: Vec<Entry<'_>>) -> Result<Vec<Puzzle>, String> {
    let mut layouts = Vec::new();
    for entry in &entries {
        if let [only] = &entry.readings[..]
            && !layouts.contains(&only.fields)
        {
            layouts.push(only.fields.clone());
        }
    }
    let choose = |Entry { line, mut readings }| {
        if readings.len() > 1 {
            readings.retain(|reading| layouts == [reading.fields.clone()]);
        }
        let advice = "; remove any index or answer, since it can be read in two ways";
        let reading = readings.pop().ok_or_else(|| wrong_count(line, advice))?;
        Ok(reading.puzzle)
    };
    entries.into_iter().map(choose).collect()
}
