//! How a search on disk divides its memory.

use super::codes::{block_len, open_file_bytes};
use crate::error::{Error, ErrorKind, Size};
use crate::space::Packed;
use crate::store::MemoryBudget;
use crate::store::batch::Candidate;

const DEFAULT_BUDGET: u64 = 256 << 20;
/// A merge reads at most this many runs, and at most this many threads write one each.
const MOST_FILES: u64 = 128;

/// A quarter at most goes to open files, an eighth or more to the buffered states and their
/// successors, and the rest to sorting.
pub struct Plan {
    /// How many threads can work at once.
    pub sorters: usize,
    pub bytes_per_sorter: u64,
    /// How many runs one merge can read.
    pub fan_in: usize,
    /// How many codes of a layer are read at a time.
    pub buffered_codes: usize,
}

impl Plan {
    /// Also takes the share of the open files from `memory`.
    pub fn new<S: Packed>(threads: usize, memory: &MemoryBudget) -> Result<Self, Error> {
        let budget = memory.limit().unwrap_or(DEFAULT_BUDGET);
        let per_file = open_file_bytes::<S::Code>();
        let per_batch = 2048 * size_of::<Candidate<S::State>>() as u64;
        let per_thread = (2 * per_batch + 4 * per_file).next_multiple_of(1 << 20);
        if budget < per_thread {
            let budget = Size(budget);
            let needed = per_thread >> 20;
            let message = format!(
                "the memory limit of {budget:#} is below the {needed} MiB that this search needs on disk"
            );
            return Err(Error::new(ErrorKind::MemoryLimit, message));
        }
        let sorters = (threads as u64).min(budget / per_thread).min(MOST_FILES);
        let fan_in = (budget / 4 / per_file).clamp(2, MOST_FILES);
        let for_files = (fan_in.max(sorters) + 2) * per_file;
        memory.release_all();
        memory.charge(for_files)?;
        let blocks_per_thread = (budget / sorters / per_thread).min(8);
        let for_sorting = (budget - for_files).saturating_sub(budget / 8 + sorters * per_batch);
        Ok(Self {
            sorters: sorters as usize,
            bytes_per_sorter: for_sorting / sorters,
            fan_in: fan_in as usize,
            buffered_codes: (sorters * blocks_per_thread) as usize * block_len::<S::Code>(),
        })
    }
}
