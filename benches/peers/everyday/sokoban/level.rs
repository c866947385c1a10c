//! The rules of Sokoban, by pushes.

use std::collections::VecDeque;

use statesearch::{SearchSpace, Successors, Weighted};

pub const BOXES: usize = 5;
/// A row has 16 cells, so every byte names a cell.
pub const STRIDE: u8 = 16;
pub const STEPS: [i8; 4] = [1, -1, STRIDE as i8, -(STRIDE as i8)];
/// The distance of a cell from which no box can reach a goal.
const DEAD: u8 = u8::MAX;

pub type Cell = u8;
pub type Grid<T> = [T; 256];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// Sorted, so that boxes are not told apart.
    boxes: [Cell; BOXES],
    /// The first cell that the keeper can walk to.
    keeper: Cell,
}

/// A room with goals. It is `Sync`, so threads can share it.
pub struct Level {
    /// Walls surround the floor.
    is_floor: Grid<bool>,
    /// The pushes from each cell to the nearest goal, with no box in the way.
    distances: Grid<u8>,
}

pub fn beside(cell: Cell, step: i8) -> Cell {
    cell.wrapping_add_signed(step)
}

impl Level {
    pub fn new(is_floor: Grid<bool>, goals: [Cell; BOXES]) -> Self {
        let mut distances = [DEAD; 256];
        for goal in goals {
            distances[usize::from(goal)] = 0;
        }
        let mut queue = VecDeque::from(goals);
        while let Some(cell) = queue.pop_front() {
            for step in STEPS {
                let from = beside(cell, step);
                let keeper = beside(from, step);
                let has_room = is_floor[usize::from(from)] && is_floor[usize::from(keeper)];
                if has_room && distances[usize::from(from)] == DEAD {
                    distances[usize::from(from)] = distances[usize::from(cell)] + 1;
                    queue.push_back(from);
                }
            }
        }
        Self {
            is_floor,
            distances,
        }
    }

    /// The cells that the keeper can walk to, and the first of them.
    // One copy of the machine code serves all contestants, since it sets the
    // time.
    #[inline(never)]
    pub fn region(&self, boxes: &[Cell; BOXES], keeper: Cell) -> (Grid<bool>, Cell) {
        let mut is_free = self.is_floor;
        for &cell in boxes {
            is_free[usize::from(cell)] = false;
        }
        let mut is_reached = [false; 256];
        is_reached[usize::from(keeper)] = true;
        let mut first = keeper;
        let mut pending = [keeper; 256];
        let mut count = 1;
        while count > 0 {
            count -= 1;
            let cell = pending[count];
            first = first.min(cell);
            for next in STEPS.map(|step| beside(cell, step)) {
                if is_free[usize::from(next)] && !is_reached[usize::from(next)] {
                    is_reached[usize::from(next)] = true;
                    pending[count] = next;
                    count += 1;
                }
            }
        }
        (is_reached, first)
    }

    pub fn position(&self, mut boxes: [Cell; BOXES], keeper: Cell) -> Position {
        boxes.sort_unstable();
        let (_, keeper) = self.region(&boxes, keeper);
        Position { boxes, keeper }
    }

    pub fn for_each_push(&self, position: &Position, mut visit: impl FnMut(Position)) {
        let (is_reached, _) = self.region(&position.boxes, position.keeper);
        for (which, &cell) in position.boxes.iter().enumerate() {
            for step in STEPS {
                let ahead = beside(cell, step);
                let behind = beside(cell, -step);
                // Walls are dead cells too.
                let is_alive = self.distances[usize::from(ahead)] != DEAD;
                if is_reached[usize::from(behind)] && is_alive && !position.boxes.contains(&ahead) {
                    let mut boxes = position.boxes;
                    boxes[which] = ahead;
                    visit(self.position(boxes, cell));
                }
            }
        }
    }

    /// The pushes that would take each box to its nearest goal. One push lowers
    /// that by at most 1, so the estimate is consistent.
    pub fn estimate(&self, position: &Position) -> u32 {
        let distance = |&cell: &Cell| u32::from(self.distances[usize::from(cell)]);
        position.boxes.iter().map(distance).sum()
    }
}

impl SearchSpace for Level {
    type State = Position;
    type Action = ();

    fn successors(&self, position: &Position, out: &mut impl Successors<(), Position>) {
        self.for_each_push(position, |next| out.push((), next));
    }

    fn is_goal(&self, position: &Position) -> bool {
        self.estimate(position) == 0
    }
}

impl Weighted for Level {
    type Cost = u32;

    fn cost(&self, _: &Position, (): &(), _: &Position) -> u32 {
        1
    }
}
