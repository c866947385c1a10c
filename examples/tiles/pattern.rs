//! An abstraction of the sliding puzzle that sees only a few of its tiles.

use std::sync::Arc;

use statesearch::rank::Permutations;
use statesearch::{Packed, Ranked, SearchSpace, Successors, Undirected};

use crate::regions::{Cells, Regions};

/// Only the moves of the chosen tiles count, so patterns with no tile in common can be added up.
///
/// The other tiles move for free, which lets the blank roam the region that the chosen ones leave
/// it. Knowing that region, and not just letting tiles slide anywhere, saves most of the nodes.
#[derive(Clone)]
pub struct Pattern {
    side: u8,
    /// At most 7.
    tiles: &'static [u8],
    placings: Permutations,
    regions: Arc<Regions>,
}

/// The cell of each chosen tile, and then the first cell of the blank's region: a byte each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Places(u64);

impl Places {
    fn cell(self, slot: usize) -> u8 {
        (self.0 >> (8 * slot)) as u8
    }

    fn with(self, slot: usize, cell: u8) -> Self {
        Self(self.0 ^ u64::from(self.cell(slot) ^ cell) << (8 * slot))
    }
}

impl Pattern {
    pub fn new(side: usize, tiles: &'static [u8]) -> Self {
        let placings = Permutations::partial(side * side, tiles.len() + 1)
            .expect("the tiles fit on the board");
        Self {
            side: side as u8,
            tiles,
            placings,
            regions: Arc::new(Regions::new(side, tiles.len())),
        }
    }

    /// What the pattern sees of a board on which `cell_of` has each tile's cell.
    #[inline(always)]
    pub fn places(&self, cell_of: &[u8; 16]) -> Places {
        let mut cells = 0;
        let mut taken = 0;
        for &tile in self.tiles.iter().rev() {
            let cell = cell_of[usize::from(tile)];
            cells = cells << 8 | u64::from(cell);
            taken |= 1 << cell;
        }
        self.with_blank(Places(cells), cell_of[0], taken)
    }

    pub fn home(&self) -> Places {
        self.places(&std::array::from_fn(|tile| tile as u8))
    }

    #[inline]
    fn with_blank(&self, places: Places, blank: u8, taken: Cells) -> Places {
        places.with(self.tiles.len(), self.regions.first(blank, taken))
    }
}

impl SearchSpace for Pattern {
    type State = Places;
    type Action = ();

    fn successors(&self, places: &Places, out: &mut impl Successors<(), Places>) {
        let taken = (0..self.tiles.len()).fold(0, |taken, slot| taken | 1 << places.cell(slot));
        let region = self.regions.around(places.cell(self.tiles.len()), taken);
        for slot in 0..self.tiles.len() {
            let from = places.cell(slot);
            let mut targets = self.regions.beside(1 << from) & region;
            while targets != 0 {
                let to = targets.trailing_zeros() as u8;
                out.push(
                    (),
                    self.with_blank(places.with(slot, to), from, taken ^ 1 << from ^ 1 << to),
                );
                targets ^= 1 << to;
            }
        }
    }

    fn is_goal(&self, places: &Places) -> bool {
        *places == self.home()
    }
}

impl Undirected for Pattern {}

impl Ranked for Pattern {
    fn rank_count(&self) -> u64 {
        self.placings.count()
    }

    #[inline]
    fn rank(&self, places: &Places) -> u64 {
        self.placings.rank((0..8).map(|slot| places.cell(slot)))
    }

    fn unrank(&self, rank: u64) -> Places {
        self.placings
            .unrank(rank)
            .enumerate()
            .fold(Places(0), |places, (slot, cell)| places.with(slot, cell))
    }
}

impl Packed for Pattern {
    type Code = u64;

    fn identity(&self) -> String {
        format!(
            "tiles {:?} and the blank's region on {1}x{1}",
            self.tiles, self.side
        )
    }

    fn pack(&self, places: &Places) -> u64 {
        places.0
    }

    fn unpack(&self, code: u64) -> Places {
        Places(code)
    }
}
