//! A maze with keys and doors.

mod text;

use std::fmt;

use super::direction::Direction;
use super::input::InputError;
use super::packed::packed_by_rank;
use crate::space::{Ranked, SearchSpace, Successors};

const LONGEST_SIDE: usize = 4096;
/// A key bit that nobody ever holds. Walls need it, and so do doors that have no key.
const NO_SUCH_KEY: u64 = 1 << 63;

/// Walk to an exit, or collect every key. Stepping on a key takes it for good, and a door lets
/// through whoever holds its key. It may have up to 4096×4096 cells.
///
/// As text it is a line `rows columns`, then the grid: `.` floor, `#` wall, `0` the start, `1` an
/// exit, `a`–`z` keys and `A`–`Z` their doors. White space is ignored, and so is a title above.
///
/// ```
/// use statesearch::Bfs;
/// use statesearch::spaces::Maze;
///
/// let maze: Maze = "1 7\nf0.F..1".parse()?;
/// let path = Bfs::new(&maze).start(maze.start()).shortest_path()?.unwrap();
/// assert_eq!(path.moves(), 7);
/// assert_eq!(maze.position(path.end()), (0, 6));
/// assert!(maze.keys(path.end()).eq(['f']));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Maze {
    rows: usize,
    columns: usize,
    /// The cells' symbols, with a wall after each row and a row of walls above and below.
    grid: Vec<u8>,
    /// What entering a cell does, for each symbol.
    effects: Box<[Effect; 256]>,
    start: u32,
    all_keys: u32,
    goal: MazeGoal,
}

/// The key that entering a cell needs and the one that it gives, each as a bit of a `Walker` or 0.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Effect {
    needs: u64,
    gives: u64,
}

/// A cell of a [`Maze`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cell {
    /// Open floor.
    Floor,
    /// Nobody passes.
    Wall,
    /// Where the walk begins.
    Start,
    /// Where it may end.
    Exit,
    /// The key with this name, from `a` to `z`.
    Key(char),
    /// The door for the key with this name, from `a` to `z`.
    Door(char),
}

impl Cell {
    fn symbol(self) -> Option<u8> {
        match self {
            Self::Floor => Some(b'.'),
            Self::Wall => Some(b'#'),
            Self::Start => Some(b'0'),
            Self::Exit => Some(b'1'),
            Self::Key(name) => name.is_ascii_lowercase().then_some(name as u8),
            Self::Door(name) => name
                .is_ascii_lowercase()
                .then_some(name.to_ascii_uppercase() as u8),
        }
    }

    fn from_symbol(symbol: char) -> Option<Self> {
        match symbol {
            '.' => Some(Self::Floor),
            '#' => Some(Self::Wall),
            '0' => Some(Self::Start),
            '1' => Some(Self::Exit),
            'a'..='z' => Some(Self::Key(symbol)),
            'A'..='Z' => Some(Self::Door(symbol.to_ascii_lowercase())),
            _ => None,
        }
    }
}

/// What a walk through a [`Maze`] must achieve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MazeGoal {
    /// Stand on any exit.
    Exit,
    /// Hold every key that the maze has.
    AllKeys,
}

/// A position in a [`Maze`], and the keys held.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Walker(u64);

impl Walker {
    #[inline]
    fn new(cell: u32, keys: u32) -> Self {
        Self(u64::from(keys) << 32 | u64::from(cell))
    }

    #[inline]
    fn cell(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    fn keys(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

impl Maze {
    /// The maze whose cells `cell_at(row, column)` gives.
    ///
    /// ```
    /// use statesearch::spaces::{Cell, Maze, MazeGoal};
    ///
    /// let row = [Cell::Key('a'), Cell::Start, Cell::Door('a'), Cell::Exit];
    /// let maze = Maze::new(1, 4, MazeGoal::Exit, |_, column| row[column])?;
    /// assert_eq!(maze.to_string(), "1 4\na0A1");
    /// # Ok::<(), statesearch::spaces::InputError>(())
    /// ```
    ///
    /// # Errors
    /// Unless each side is from 1 to 4096, there is one start, and all names are from `a` to `z`.
    pub fn new(
        rows: usize,
        columns: usize,
        goal: MazeGoal,
        mut cell_at: impl FnMut(usize, usize) -> Cell,
    ) -> Result<Self, InputError> {
        check_size(rows, columns).map_err(InputError::new)?;
        let mut grid = vec![b'#'; (rows + 2) * (columns + 1)];
        let mut present = [false; 256];
        let mut start = None;
        for row in 0..rows {
            for column in 0..columns {
                let at = (row + 1) * (columns + 1) + column;
                let cell = cell_at(row, column);
                let fault = |fault| InputError::new(format!("the cell ({row}, {column}) {fault}"));
                grid[at] = cell
                    .symbol()
                    .ok_or_else(|| fault("has a name that is not from a to z"))?;
                present[usize::from(grid[at])] = true;
                if cell == Cell::Start {
                    if start.is_some() {
                        return Err(fault("is a second start"));
                    }
                    start = Some(at as u32);
                }
            }
        }
        let start = start.ok_or_else(|| InputError::new("the maze has no start"))?;

        let mut effects = Box::new([Effect::default(); 256]);
        let mut all_keys = 0;
        effects[usize::from(b'#')].needs = NO_SUCH_KEY;
        for name in b'a'..=b'z' {
            let key = usize::from(name);
            let door = usize::from(name.to_ascii_uppercase());
            effects[door].needs = NO_SUCH_KEY;
            // A key that matters to no door and no goal would only double the states.
            if present[key] && (present[door] || goal == MazeGoal::AllKeys) {
                // Keys take the lowest bits in turn, so adding one gives the next free bit.
                let bit = Walker::new(0, all_keys + 1).0;
                effects[door].needs = bit;
                effects[key].gives = bit;
                all_keys = 2 * all_keys + 1;
            }
        }
        Ok(Self {
            rows,
            columns,
            grid,
            effects,
            start,
            all_keys,
            goal,
        })
    }

    /// The start, with no keys.
    pub fn start(&self) -> Walker {
        Walker::new(self.start, 0)
    }

    /// The number of rows and of columns.
    pub fn size(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    /// The cell at this row and column, counted from 0. All outside the maze is wall.
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        let symbol = (row < self.rows && column < self.columns)
            .then(|| self.grid[(row + 1) * self.stride() + column]);
        symbol
            .and_then(|symbol| Cell::from_symbol(symbol.into()))
            .unwrap_or(Cell::Wall)
    }

    /// The row and column of `walker`, counted from 0.
    pub fn position(&self, walker: &Walker) -> (usize, usize) {
        let cell = walker.cell() as usize;
        (cell / self.stride() - 1, cell % self.stride())
    }

    /// The keys that `walker` holds, of those that open a door or that the goal asks for.
    pub fn keys(&self, walker: &Walker) -> impl Iterator<Item = char> + use<'_> {
        let keys = walker.0;
        ('a'..='z').filter(move |&key| self.effects[key as usize].gives & keys != 0)
    }

    #[inline]
    fn stride(&self) -> usize {
        self.columns + 1
    }
}

fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    match (rows, columns) {
        (1..=LONGEST_SIDE, 1..=LONGEST_SIDE) => Ok(()),
        _ => Err(format!(
            "a maze has 1 to {LONGEST_SIDE} rows and 1 to {LONGEST_SIDE} columns"
        )),
    }
}

impl SearchSpace for Maze {
    type State = Walker;
    type Action = Direction;

    #[inline(always)]
    fn successors(&self, &Walker(walker): &Walker, out: &mut impl Successors<Direction, Walker>) {
        let grid = &self.grid[..];
        let effects = &*self.effects;
        let step = |moved: u64| {
            let Effect { needs, gives } = effects[usize::from(grid[Walker(moved).cell() as usize])];
            (needs & !walker == 0).then_some(Walker(moved | gives))
        };
        // The cell is the low half of the word. Thanks to the walls, no step reaches the keys.
        // The pushes are written out, so that an engine's work on each is inlined.
        let stride = self.stride() as u64;
        if let Some(next) = step(walker - stride) {
            out.push(Direction::Up, next);
        }
        if let Some(next) = step(walker + stride) {
            out.push(Direction::Down, next);
        }
        if let Some(next) = step(walker - 1) {
            out.push(Direction::Left, next);
        }
        if let Some(next) = step(walker + 1) {
            out.push(Direction::Right, next);
        }
    }

    #[inline]
    fn is_goal(&self, walker: &Walker) -> bool {
        match self.goal {
            MazeGoal::Exit => self.grid[walker.cell() as usize] == b'1',
            MazeGoal::AllKeys => walker.keys() == self.all_keys,
        }
    }
}

// The keys are the high digit, so that a step leads to a nearby rank.
impl Ranked for Maze {
    fn rank_count(&self) -> u64 {
        (u64::from(self.all_keys) + 1) * self.grid.len() as u64
    }

    #[inline]
    fn rank(&self, walker: &Walker) -> u64 {
        u64::from(walker.keys()) * self.grid.len() as u64 + u64::from(walker.cell())
    }

    #[inline]
    fn unrank(&self, rank: u64) -> Walker {
        let cells = self.grid.len() as u64;
        Walker::new((rank % cells) as u32, (rank / cells) as u32)
    }
}

packed_by_rank!(Maze, u64, |maze| {
    // FNV-1a, since stored files need a digest that no release of anything will change.
    let step =
        |digest: u64, &symbol: &u8| (digest ^ u64::from(symbol)).wrapping_mul(0x100_0000_01b3);
    let digest = maze.grid.iter().fold(0xcbf2_9ce4_8422_2325, step);
    let goal = match maze.goal {
        MazeGoal::Exit => "an exit",
        MazeGoal::AllKeys => "all keys",
    };
    let (rows, columns) = maze.size();
    format!("maze {rows}x{columns} {digest:016x} to {goal}")
});

impl fmt::Debug for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Maze")
            .field("size", &self.size())
            .field("goal", &self.goal)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Walker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cell, keys) = (self.cell(), self.keys());
        write!(f, "Walker {{ cell: {cell}, keys: {keys:#b} }}")
    }
}
