//! Puzzles as text, one a line.

use statesearch::spaces::{TileBoard, Tiles};

use crate::common::{self, Line};

pub struct Puzzle {
    pub side: usize,
    /// `None` if its parity makes it unsolvable.
    pub board: Option<TileBoard>,
}

pub fn puzzles(text: &str) -> Result<Vec<Puzzle>, String> {
    let puzzles = common::records(text)
        .map(puzzle)
        .collect::<Result<Vec<_>, _>>()?;
    if puzzles.is_empty() {
        return Err(common::at_end(
            text,
            "there is no puzzle; write 9 or 16 numbers on a line, with spaces between",
        ));
    }
    Ok(puzzles)
}

fn puzzle(line: Line<'_>) -> Result<Puzzle, String> {
    let count = line.words().count();
    if count != 9 && count != 16 {
        let cause = format!("a puzzle is 9 or 16 numbers on one line, but this line has {count}");
        return Err(match line.words().nth(16) {
            Some(extra) => extra.fault(cause + "; remove any index or answer"),
            None => line.fault_at_end(cause),
        });
    }
    let mut tiles = Vec::new();
    for word in line.words() {
        let tile = word.number("a tile", 0..=count as u8 - 1)?;
        if tiles.contains(&tile) {
            return Err(word.fault(format!(
                "a second {tile}; each of 0 to {} must occur once",
                count - 1
            )));
        }
        tiles.push(tile);
    }
    let side = count.isqrt();
    let board = Tiles::new(side, side).and_then(|puzzle| puzzle.board(&tiles));
    Ok(Puzzle {
        side,
        board: board.map_err(|error| line.fault(1, error))?,
    })
}
