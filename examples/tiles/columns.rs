//! The header of a table that has a column for each cell of the board.

use std::collections::BTreeMap;

use crate::common::{Line, Word};

pub const EMPTY_CELL: &str = "this cell is empty; write 0 for the blank";

/// Where a header such as `id,t0,t1,…,t8,moves` puts the tiles.
pub struct Columns {
    count: usize,
    /// The column of each cell of the board, row by row.
    of_tiles: Vec<usize>,
}

impl Columns {
    /// `None` unless 9 or 16 names differ only in a number at their end, counted from 0 or from 1.
    pub fn named_in(line: Line<'_>) -> Option<Self> {
        let names = cells(line);
        let mut by_stem = BTreeMap::<&str, Vec<(usize, usize)>>::new();
        for (column, name) in names.iter().enumerate() {
            let stem = name.text.trim_end_matches(|c: char| c.is_ascii_digit());
            if let Ok(number) = name.text[stem.len()..].parse()
                && stem.contains(char::is_alphabetic)
            {
                by_stem.entry(stem).or_default().push((number, column));
            }
        }
        by_stem.retain(|_, series| matches!(series.len(), 9 | 16));
        let (_, mut series) = by_stem.pop_first()?;
        series.sort();
        let (numbers, of_tiles): (Vec<_>, Vec<_>) = series.into_iter().unzip();
        let counts_from = |first| numbers.iter().copied().eq(first..first + numbers.len());
        let is_header = by_stem.is_empty() && (counts_from(0) || counts_from(1));
        let count = names.len();
        is_header.then_some(Self { count, of_tiles })
    }

    /// Whether `line` has as many cells as the header.
    pub fn fit(&self, line: Line<'_>) -> bool {
        cells(line).len() == self.count
    }

    pub fn tiles<'t>(&self, line: Line<'t>) -> Result<Vec<Word<'t>>, String> {
        let cells = cells(line);
        if cells.len() != self.count {
            let (found, wanted) = (cells.len(), self.count);
            let cause = format!("this line has {found} cells, but the header has {wanted}");
            return Err(line.fault_at_end(cause));
        }
        let tiles: Vec<_> = self.of_tiles.iter().map(|&column| cells[column]).collect();
        match tiles.iter().find(|tile| tile.text.is_empty()) {
            Some(empty) => Err(empty.fault(EMPTY_CELL)),
            None => Ok(tiles),
        }
    }
}

/// Whether `line` is a header such as `id,0,1,2,…`, which only looks like the solved board. It is
/// one if it starts with a name, a quote or an empty cell, and `next` starts with a plain number.
pub fn are_numbered(line: Line<'_>, next: Option<Line<'_>>) -> bool {
    let Some(next) = next else { return false };
    let starts_with_number = |line: Line<'_>| {
        let first = line.fields()?.next()?;
        Some(first.text.trim().parse::<u64>().is_ok())
    };
    let names = cells(line);
    let numbers = names.iter().filter_map(|name| name.text.parse().ok());
    let numbers: Vec<usize> = numbers.collect();
    starts_with_number(line) == Some(false)
        && starts_with_number(next) == Some(true)
        && !line.text.contains(['[', '(', '{'])
        && names.len() == cells(next).len()
        && matches!(numbers.len(), 9 | 16)
        && numbers.iter().copied().eq(0..numbers.len())
}

fn cells(line: Line<'_>) -> Vec<Word<'_>> {
    // As many as a spreadsheet has, so that a huge line takes no more memory than that.
    const MOST: usize = 1 << 14;
    match line.fields() {
        Some(fields) => fields.map(Word::bare).take(MOST).collect(),
        None => line.whole().values().take(MOST).collect(),
    }
}
