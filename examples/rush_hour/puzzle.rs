//! The rules of Rush Hour.

use statesearch::{SearchSpace, Successors, Undirected};

pub const SIDE: usize = 6;
/// The last two cells of the third row.
const EXIT: Cells = 0b11 << (3 * SIDE - 2);

/// A bit for each cell, row by row.
pub type Cells = u64;

/// For each vehicle, how far along its lane it stands. At most 18 fit on the board.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position([u8; 18]);

pub struct Vehicle {
    /// The cells that it covers at each stop.
    lane: Vec<Cells>,
    first_stop: u8,
}

impl Vehicle {
    /// The vehicle on these cells, if they are 2 or 3 in a line.
    pub fn on(cells: Cells) -> Option<Self> {
        let first = cells.trailing_zeros() as usize;
        let length = cells.count_ones() as usize;
        if !(2..=3).contains(&length) {
            return None;
        }
        let along = |start: usize, stride: usize| {
            let cell = |index: usize| 1 << (start + index * stride);
            let covered = |stop| (stop..stop + length).map(cell).sum::<Cells>();
            let lane: Vec<_> = (0..=SIDE - length).map(covered).collect();
            let first_stop = lane.iter().position(|&covered| covered == cells)? as u8;
            Some(Self { lane, first_stop })
        };
        let column = first % SIDE;
        along(first - column, 1).or_else(|| along(column, SIDE))
    }

    pub fn faces_exit(&self) -> bool {
        self.lane.iter().any(|covered| covered & EXIT == EXIT)
    }
}

pub struct RushHour {
    pub walls: Cells,
    /// The red car is first.
    pub vehicles: Vec<Vehicle>,
}

impl RushHour {
    pub fn start(&self) -> Position {
        let mut start = Position::default();
        for (stop, vehicle) in start.0.iter_mut().zip(&self.vehicles) {
            *stop = vehicle.first_stop;
        }
        start
    }

    fn covered(&self, position: &Position, vehicle: usize) -> Cells {
        self.vehicles[vehicle].lane[usize::from(position.0[vehicle])]
    }
}

impl SearchSpace for RushHour {
    type State = Position;
    type Action = ();

    fn successors(&self, position: &Position, out: &mut impl Successors<(), Position>) {
        let mut taken = self.walls;
        for vehicle in 0..self.vehicles.len() {
            taken |= self.covered(position, vehicle);
        }
        for (vehicle, Vehicle { lane, .. }) in self.vehicles.iter().enumerate() {
            let here = position.0[vehicle];
            let others = taken & !self.covered(position, vehicle);
            let is_free = |&stop: &u8| lane[usize::from(stop)] & others == 0;
            let back = (0..here).rev().take_while(is_free);
            let ahead = (here + 1..lane.len() as u8).take_while(is_free);
            for stop in back.chain(ahead) {
                let mut next = *position;
                next.0[vehicle] = stop;
                out.push((), next);
            }
        }
    }

    fn is_goal(&self, position: &Position) -> bool {
        self.covered(position, 0) & EXIT == EXIT
    }
}

impl Undirected for RushHour {}
