//! The depth of every rank, in as few bytes as the deepest layer needs.

use crate::error::Error;
use crate::store::MemoryBudget;

#[derive(Debug)]
pub struct Depths {
    /// The low byte of each rank's depth, or the largest byte for a rank that has none.
    low: Vec<u8>,
    /// The higher bytes. Only a search of more than 256 layers has any.
    higher: Vec<Vec<u8>>,
}

fn filled(byte: u8, rank_count: u64, memory: &MemoryBudget) -> Result<Vec<u8>, Error> {
    let len = usize::try_from(rank_count).unwrap_or(usize::MAX);
    let mut bytes = Vec::new();
    let renewed = memory.renew(&mut bytes, len);
    renewed.map_err(|error| error.for_ranks(rank_count))?;
    bytes.resize(len, byte);
    Ok(bytes)
}

impl Depths {
    pub fn new(rank_count: u64, memory: &MemoryBudget) -> Result<Self, Error> {
        Ok(Self {
            low: filled(u8::MAX, rank_count, memory)?,
            higher: Vec::new(),
        })
    }

    pub fn make_room_for(&mut self, depth: usize, memory: &MemoryBudget) -> Result<(), Error> {
        while depth >> (8 * self.higher.len()) > usize::from(u8::MAX) {
            self.higher.push(filled(0, self.low.len() as u64, memory)?);
        }
        Ok(())
    }

    #[inline]
    pub fn set(&mut self, rank: u64, mut depth: usize) {
        self.low[rank as usize] = depth as u8;
        for bytes in &mut self.higher {
            depth >>= 8;
            bytes[rank as usize] = depth as u8;
        }
    }

    /// One byte a rank: `shrink(depth)` for those that were `set`, which `ranks` lists, and the
    /// largest byte for the others.
    pub fn into_bytes(
        mut self,
        ranks: impl Iterator<Item = u64>,
        shrink: impl Fn(usize) -> u8,
    ) -> Vec<u8> {
        let shallow: [u8; 256] = std::array::from_fn(&shrink);
        // `for_each` makes nested loops of a `flat_map`, where `for` would not.
        ranks.for_each(|rank| {
            let at = rank as usize;
            let higher = self.higher.iter().rev();
            let high = higher.fold(0, |high, bytes| high << 8 | usize::from(bytes[at]));
            let low = usize::from(self.low[at]);
            self.low[at] = match high {
                0 => shallow[low],
                _ => shrink(high << 8 | low),
            };
        });
        self.low
    }
}
