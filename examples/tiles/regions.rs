//! The regions into which some tiles divide a board.

/// A bit for each cell, row by row.
pub type Cells = u16;

pub struct Regions {
    side: usize,
    board: Cells,
    first_column: Cells,
    /// For each set of taken cells, a nibble for each free cell: the first cell of its region.
    firsts: Box<[u64; 1 << 16]>,
}

impl Regions {
    /// For `tile_count` tiles on a square board.
    pub fn new(side: usize, tile_count: usize) -> Self {
        let cell_count = side * side;
        let mut regions = Self {
            side,
            board: Cells::MAX >> (16 - cell_count),
            first_column: (0..side).map(|row| 1 << (row * side)).sum(),
            firsts: vec![0; 1 << 16].try_into().expect("the length is right"),
        };
        let sets = (0..=regions.board).filter(|taken| taken.count_ones() as usize == tile_count);
        for taken in sets {
            for cell in 0..cell_count as u8 {
                let first = regions.around(cell, taken).trailing_zeros();
                regions.firsts[usize::from(taken)] |= u64::from(first) << (4 * cell);
            }
        }
        regions
    }

    /// The first cell of the region around the free `cell`. A table is several times as fast as
    /// `around`, whose loop ends at a turn that the processor cannot predict.
    #[inline]
    pub fn first(&self, cell: u8, taken: Cells) -> u8 {
        (self.firsts[usize::from(taken)] >> (4 * cell) & 15) as u8
    }

    /// The cells that can be reached from `cell` without crossing those that are `taken`.
    #[inline]
    pub fn around(&self, cell: u8, taken: Cells) -> Cells {
        let mut region = 1 << cell;
        loop {
            let grown = region | self.beside(region) & !taken;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    #[inline]
    pub fn beside(&self, cells: Cells) -> Cells {
        let left = (cells & !self.first_column) >> 1;
        let right = cells << 1 & !self.first_column;
        (left | right | cells >> self.side | cells << self.side) & self.board
    }
}
