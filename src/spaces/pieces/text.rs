//! Boards as text.

use std::fmt;
use std::str::FromStr;

use super::{Board, Pieces, SIDE, Slide};
use crate::spaces::input::{InputError, at_end, lines, unexpected};

impl FromStr for Board {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut rows = lines(text).skip_while(|title| !title.text.contains(['*', '.']));
        let mut board = 0;
        let mut cell = 0;
        for count in 0..SIDE {
            let Some(row) = rows.next() else {
                let cause =
                    format!("the input ends after {count} rows of * and ., but a board has 5");
                return Err(at_end(text, cause));
            };
            row.read_row(SIDE, "a board's rows have 5", |character| {
                let advice = "a board uses * for a piece and . for an empty cell";
                match character {
                    '*' => board |= 1 << cell,
                    '.' => {}
                    other => return Err(unexpected(other, advice)),
                }
                cell += 1;
                Ok(())
            })?;
        }
        match rows.next() {
            Some(extra) => Err(extra.error_at_start("there is more after the board's 5 rows")),
            None => Ok(Self(board)),
        }
    }
}

impl FromStr for Pieces {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        text.parse().map(Self::new)
    }
}

impl Board {
    fn rows(self) -> [String; SIDE] {
        std::array::from_fn(|row| {
            (0..SIDE)
                .map(|column| if self.has(row, column) { '*' } else { '.' })
                .collect()
        })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("\n"))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({})", self.rows().join("/"))
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.start, f)
    }
}

impl fmt::Debug for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pieces").field(&self.start).finish()
    }
}

/// Counts rows and columns from 1, as people do.
impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (row, column) = (self.from.0 + 1, self.from.1 + 1);
        write!(f, "row {row}, column {column} goes {}", self.direction)
    }
}
