//! Square maps, for the rows that walk on one.

use fastrand::Rng;

pub type Place = (i32, i32);

pub const STEPS: [Place; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

pub struct Map {
    side: i32,
    is_open: Vec<bool>,
}

impl Map {
    /// Walls lie at random, but every open place can reach every other by
    /// [`STEPS`].
    pub fn random(side: i32, wall_percent: u32, random: &mut Rng) -> Self {
        let cells = (side * side) as usize;
        let mut map = Self {
            side,
            is_open: vec![false; cells],
        };
        let mut is_decided = vec![false; cells];
        // The floor spreads from the middle. All that it misses stays wall.
        let mut pending = vec![(side / 2, side / 2)];
        while let Some((x, y)) = pending.pop() {
            for (dx, dy) in STEPS {
                let next = (x + dx, y + dy);
                let Some(cell) = map.cell(next).filter(|&cell| !is_decided[cell]) else {
                    continue;
                };
                is_decided[cell] = true;
                let is_middle = next.0.abs_diff(side / 2) + next.1.abs_diff(side / 2) <= 1;
                if is_middle || random.u32(..100) >= wall_percent {
                    map.is_open[cell] = true;
                    pending.push(next);
                }
            }
        }
        map
    }

    #[inline]
    fn cell(&self, (x, y): Place) -> Option<usize> {
        let inside = 0..self.side;
        (inside.contains(&x) && inside.contains(&y)).then(|| (y * self.side + x) as usize)
    }

    #[inline]
    pub fn is_open(&self, place: Place) -> bool {
        self.cell(place).is_some_and(|cell| self.is_open[cell])
    }

    pub fn open_place(&self, random: &mut Rng) -> Place {
        loop {
            let place = (random.i32(0..self.side), random.i32(0..self.side));
            if self.is_open(place) {
                return place;
            }
        }
    }

    /// Pairs of open places, at most `reach` apart on each axis.
    pub fn trips(&self, count: usize, reach: i32, random: &mut Rng) -> Vec<(Place, Place)> {
        let mut trips = Vec::new();
        while trips.len() < count {
            let from = self.open_place(random);
            let x = from.0 + random.i32(-reach..=reach);
            let y = from.1 + random.i32(-reach..=reach);
            if self.is_open((x, y)) {
                trips.push((from, (x, y)));
            }
        }
        trips
    }
}

/// A map without walls, whose places cost 1 to 9 to enter.
pub struct Terrain {
    side: i32,
    costs: Vec<u8>,
}

impl Terrain {
    pub fn random(side: i32, random: &mut Rng) -> Self {
        let costs = (0..side * side).map(|_| random.u8(1..=9)).collect();
        Self { side, costs }
    }

    pub fn far_corner(&self) -> Place {
        (self.side - 1, self.side - 1)
    }

    /// The places next to this one, each with its cost.
    #[inline]
    pub fn steps(&self, (x, y): Place) -> impl Iterator<Item = (Place, u32)> {
        let around = STEPS.into_iter().map(move |(dx, dy)| (x + dx, y + dy));
        around.filter_map(|next| Some((next, self.cost(next)?)))
    }

    /// `None` outside the map.
    #[inline]
    pub fn cost(&self, (x, y): Place) -> Option<u32> {
        let inside = 0..self.side;
        let is_inside = inside.contains(&x) && inside.contains(&y);
        is_inside.then(|| self.costs[(y * self.side + x) as usize].into())
    }
}
