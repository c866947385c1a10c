//! The sum of disjoint pattern databases, for a board and for its mirror image.

use std::fs;
use std::path::{Path, PathBuf};

use statesearch::{Bfs, PatternDatabase, progress_display};

use crate::common::{Failure, Options};
use crate::pattern::{Pattern, Places};

const GROUPS_3X3: &[&[u8]] = &[&[1, 2, 4, 5], &[3, 6, 7, 8]];
/// The split matters: others of the same sizes generate up to three times the nodes.
const GROUPS_4X4: &[&[u8]] = &[&[1, 4, 5, 8, 9, 12], &[2, 3, 6, 7, 10, 11], &[13, 14, 15]];

pub struct Heuristic {
    parts: Vec<PatternDatabase<Pattern>>,
    /// Each cell's image in the main diagonal. The goal is its own image, so a board and its image
    /// need the same number of moves, and the same databases give a second estimate.
    mirror: [u8; 16],
}

impl Heuristic {
    pub fn new(
        side: usize,
        cache: Option<&Path>,
        threads: usize,
        options: &Options,
    ) -> Result<Self, Failure> {
        if let Some(dir) = cache {
            fs::create_dir_all(dir).map_err(|error| {
                Failure::Other(format!("cannot make {}: {error}", dir.display()))
            })?;
        }
        let groups = if side == 3 { GROUPS_3X3 } else { GROUPS_4X4 };
        let mut parts = Vec::new();
        for (index, tiles) in groups.iter().enumerate() {
            let file = cache.map(|dir| dir.join(format!("tiles-{side}x{side}-{index}.patterns")));
            let pattern = Pattern::new(side, tiles);
            parts.push(database(&pattern, file, threads, options)?);
        }
        Ok(Self {
            parts,
            mirror: std::array::from_fn(|cell| (cell % side * side + cell / side) as u8),
        })
    }

    /// Never more than the moves needed by the board with these tiles, row by row.
    #[inline]
    pub fn estimate(&self, tiles: impl Iterator<Item = u8>) -> u32 {
        let mut cell_of = [0; 16];
        let mut mirrored = [0; 16];
        for (cell, tile) in tiles.enumerate() {
            cell_of[usize::from(tile)] = cell as u8;
            mirrored[usize::from(self.mirror[usize::from(tile)])] = self.mirror[cell];
        }
        // Look-ups miss the cache. With all else done first, they wait for memory side by side.
        let mut views = [[Places::default(); 2]; GROUPS_4X4.len()];
        for (view, database) in views.iter_mut().zip(&self.parts) {
            let pattern = database.space();
            *view = [pattern.places(&cell_of), pattern.places(&mirrored)];
        }
        let mut sum = 0;
        let mut mirrored_sum = 0;
        for ([places, mirrored], database) in views.iter().zip(&self.parts) {
            sum += database.estimate(places);
            mirrored_sum += database.estimate(mirrored);
        }
        sum.max(mirrored_sum)
    }
}

/// Loads the pattern's database from `file` if it is there. Otherwise builds it, and saves it there.
fn database(
    pattern: &Pattern,
    file: Option<PathBuf>,
    threads: usize,
    options: &Options,
) -> Result<PatternDatabase<Pattern>, Failure> {
    let mut bfs = Bfs::new(pattern.clone())
        .bit_table()
        .threads(threads)
        .limits(options.limits());
    if let Some(file) = file.as_ref().filter(|file| file.exists()) {
        let database = bfs.start(pattern.home()).load_pattern_database(file)?;
        options.report(format_args!("database loaded: {}", file.display()));
        return Ok(database);
    }
    let database = bfs
        .start(pattern.home())
        .on_progress(progress_display())
        .pattern_database();
    options.report(format_args!("database built: {}", bfs.stats()));
    let database = database?;
    if let Some(file) = file {
        database.save(file)?;
    }
    Ok(database)
}
