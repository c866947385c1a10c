//! A grid with eight directions, as a weighted space.

use std::f64::consts::SQRT_2;

use statesearch::{Ranked, SearchSpace, Successors, Weighted};

pub struct Map {
    pub width: u16,
    pub height: u16,
    /// Row by row.
    pub cells: Vec<Terrain>,
}

/// A route stays on land or stays on water.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Terrain {
    Land,
    Water,
    Blocked,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: u16,
    pub y: u16,
}

impl Point {
    /// The length of the route if nothing is in the way.
    pub fn octile_to(self, other: Self) -> f64 {
        let (across, down) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        f64::from(across.abs_diff(down)) + SQRT_2 * f64::from(across.min(down))
    }

    /// A step off the top or the left wraps round to a point that is outside every map.
    fn moved(self, across: i16, down: i16) -> Self {
        Self {
            x: self.x.wrapping_add_signed(across),
            y: self.y.wrapping_add_signed(down),
        }
    }
}

impl Map {
    pub fn terrain(&self, point: Point) -> Terrain {
        if point.x < self.width && point.y < self.height {
            self.cells[self.rank(&point) as usize]
        } else {
            Terrain::Blocked
        }
    }
}

impl SearchSpace for Map {
    type State = Point;
    /// The step's length.
    type Action = f64;

    fn successors(&self, point: &Point, out: &mut impl Successors<f64, Point>) {
        let terrain = self.terrain(*point);
        if terrain == Terrain::Blocked {
            return;
        }
        let mut step = |length, to| {
            let is_open = self.terrain(to) == terrain;
            if is_open {
                out.push(length, to);
            }
            is_open
        };
        let columns = [-1, 1].map(|across| (across, step(1.0, point.moved(across, 0))));
        let rows = [-1, 1].map(|down| (down, step(1.0, point.moved(0, down))));
        for (across, column_is_open) in columns {
            for (down, row_is_open) in rows {
                if column_is_open && row_is_open {
                    step(SQRT_2, point.moved(across, down));
                }
            }
        }
    }

    /// Each query brings its own target.
    fn is_goal(&self, _: &Point) -> bool {
        false
    }
}

impl Weighted for Map {
    type Cost = f64;

    fn cost(&self, _: &Point, &length: &f64, _: &Point) -> f64 {
        length
    }
}

impl Ranked for Map {
    fn rank_count(&self) -> u64 {
        self.cells.len() as u64
    }

    fn rank(&self, point: &Point) -> u64 {
        u64::from(point.y) * u64::from(self.width) + u64::from(point.x)
    }

    fn unrank(&self, rank: u64) -> Point {
        Point {
            x: (rank % u64::from(self.width)) as u16,
            y: (rank / u64::from(self.width)) as u16,
        }
    }
}
