//! Mazes as text.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Cell, LONGEST_SIDE, Maze, MazeGoal, check_size};
use crate::spaces::input::{InputError, Line, at_end, lines, unexpected};

/// The two sizes, if they are all that `line` holds.
fn sizes(line: &Line<'_>) -> Option<(usize, usize)> {
    let words = line
        .text
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty());
    // A number too long to parse is still a size, so that the error says that it is too large.
    let size = |word: &str| {
        word.bytes()
            .all(|b| b.is_ascii_digit())
            .then(|| word.parse().unwrap_or(usize::MAX))
    };
    let mut sizes = words.map(size);
    let rows = sizes.next()??;
    let columns = sizes.next()??;
    sizes.next().is_none().then_some((rows, columns))
}

impl FromStr for Maze {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut rest = lines(text);
        let Some((line, (rows, columns))) =
            rest.by_ref().find_map(|line| Some((line, sizes(&line)?)))
        else {
            let cause = "no line gives the size; a maze starts with `rows columns`, such as `5 7`";
            return Err(lines(text)
                .next()
                .map_or_else(|| at_end(text, cause), |first| first.error_at_start(cause)));
        };
        check_size(rows, columns).map_err(|cause| line.error_at_start(cause))?;
        let cells = read_grid(rest.by_ref().take(rows), columns, MazeGoal::Exit)?;
        if cells.len() < rows * columns {
            let found = cells.len() / columns;
            let cause = format!("the input ends after {found} rows, but the size line says {rows}");
            return Err(at_end(text, cause));
        }
        if let Some(extra) = rest.next() {
            let cause = format!("there is more after the {rows} rows that the size line gives");
            return Err(extra.error_at_start(cause));
        }
        build(&cells, columns, MazeGoal::Exit, line)
    }
}

impl Maze {
    /// Reads a maze whose goal is [`MazeGoal::AllKeys`]: a grid with `@` as its start, no exit, no
    /// size line and no title. `Display` writes such a maze in the same form.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Maze;
    ///
    /// let maze = Maze::parse_all_keys("bA@.a")?;
    /// assert_eq!(Bfs::new(&maze).start(maze.start()).distance()?, Some(6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// With the line and column of the first fault.
    pub fn parse_all_keys(text: &str) -> Result<Self, InputError> {
        let first = lines(text)
            .next()
            .ok_or_else(|| at_end(text, "the input is empty"))?;
        let columns = first.cells().count();
        check_size(1, columns).map_err(|cause| first.error_at_start(cause))?;
        if let Some(extra) = lines(text).nth(LONGEST_SIDE) {
            check_size(LONGEST_SIDE + 1, columns).map_err(|cause| extra.error_at_start(cause))?;
        }
        let cells = read_grid(lines(text), columns, MazeGoal::AllKeys)?;
        build(&cells, columns, MazeGoal::AllKeys, first)
    }
}

fn start_symbol(goal: MazeGoal) -> char {
    if goal == MazeGoal::Exit { '0' } else { '@' }
}

/// The cells' symbols, row by row, with `0` for the start.
fn read_grid<'t>(
    rows: impl Iterator<Item = Line<'t>>,
    columns: usize,
    goal: MazeGoal,
) -> Result<Vec<u8>, InputError> {
    let why = match goal {
        MazeGoal::Exit => format!("the size line says {columns}"),
        MazeGoal::AllKeys => format!("the first row has {columns}"),
    };
    let advice = match goal {
        MazeGoal::Exit => "a maze uses . # 0 1 a-z A-Z",
        MazeGoal::AllKeys => "an all-keys maze has no size line, and uses . # @ a-z A-Z",
    };
    let mut cells = Vec::new();
    let mut has_start = false;
    for row in rows {
        row.read_row(columns, &why, |symbol| {
            let is_start = symbol == start_symbol(goal);
            let is_allowed = Cell::from_symbol(symbol).is_some()
                && (goal == MazeGoal::Exit || !symbol.is_ascii_digit());
            if is_start && has_start {
                return Err(format!("a second start; a maze has one {symbol}"));
            }
            has_start |= is_start;
            if !is_start && !is_allowed {
                return Err(unexpected(symbol, advice));
            }
            cells.push(if is_start { b'0' } else { symbol as u8 });
            Ok(())
        })?;
    }
    Ok(cells)
}

fn build(
    cells: &[u8],
    columns: usize,
    goal: MazeGoal,
    first: Line<'_>,
) -> Result<Maze, InputError> {
    if !cells.contains(&b'0') {
        let symbol = start_symbol(goal);
        let cause = format!("this maze has no start; mark one cell with {symbol}");
        return Err(first.error_at_start(cause));
    }
    let cell_at = |row, column| {
        Cell::from_symbol(char::from(cells[row * columns + column])).unwrap_or(Cell::Wall)
    };
    Maze::new(cells.len() / columns, columns, goal, cell_at)
}

impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.goal == MazeGoal::Exit {
            writeln!(f, "{} {}", self.rows, self.columns)?;
        }
        // The grid begins and ends with a row of walls that is no part of the maze.
        let rows = self.grid.chunks(self.stride()).skip(1).take(self.rows);
        for (row, symbols) in rows.enumerate() {
            if row > 0 {
                f.write_char('\n')?;
            }
            for &symbol in &symbols[..self.columns] {
                f.write_char(match symbol {
                    b'0' => start_symbol(self.goal),
                    b'1' if self.goal == MazeGoal::AllKeys => '.',
                    _ => symbol.into(),
                })?;
            }
        }
        Ok(())
    }
}
