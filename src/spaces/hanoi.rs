//! The Towers of Hanoi with four pegs.

use std::ops::Range;

use super::input::InputError;
use super::packed::packed_by_rank;
use crate::space::{Ranked, SearchSpace, Successors, Undirected};

/// The low bit of each disc's pair.
const EACH_DISC: u32 = 0x5555_5555;

/// Move all discs to the last of four pegs, one at a time, and never onto a smaller disc. The action
/// is the pegs `(from, to)`, each from 0 to 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hanoi {
    discs: u32,
}

/// Where each disc of [`Hanoi`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Towers(u32);

impl Towers {
    /// The peg of a disc. Disc 0 is the smallest.
    pub fn peg_of(&self, disc: u32) -> u8 {
        self.0.unbounded_shr(disc.saturating_mul(2)) as u8 & 3
    }

    /// These discs alone, as a state of a smaller puzzle.
    pub fn only(&self, discs: Range<u32>) -> Towers {
        let below_end = !u32::MAX.unbounded_shl(discs.end.saturating_mul(2));
        Towers((self.0 & below_end).unbounded_shr(discs.start.saturating_mul(2)))
    }
}

impl Hanoi {
    /// The puzzle with this many discs.
    ///
    /// # Errors
    /// Unless there are 1 to 16.
    pub fn new(discs: usize) -> Result<Self, InputError> {
        match discs {
            1..=16 => Ok(Self {
                discs: discs as u32,
            }),
            _ => Err(InputError::new(format!(
                "there can be 1 to 16 discs, not {discs}"
            ))),
        }
    }

    /// All discs on one peg, counted modulo 4.
    pub fn all_on(&self, peg: u8) -> Towers {
        Towers((EACH_DISC >> (32 - 2 * self.discs)) * u32::from(peg % 4))
    }

    /// The bit of a peg's smallest disc. An empty peg gives a bit above every disc's.
    #[inline]
    fn top(&self, towers: Towers, peg: u8) -> u32 {
        // A disc on this peg has two zeros here.
        let elsewhere = towers.0 ^ self.all_on(peg).0;
        let here = self.all_on(1).0 & !(elsewhere | elsewhere >> 1) | 1 << 31;
        // A number and its negation share only their lowest one.
        here & here.wrapping_neg()
    }
}

impl SearchSpace for Hanoi {
    type State = Towers;
    type Action = (u8, u8);

    #[inline(always)]
    fn successors(&self, &towers: &Towers, out: &mut impl Successors<(u8, u8), Towers>) {
        let tops = [0, 1, 2, 3].map(|peg| self.top(towers, peg));
        // Between two pegs only the smaller top can move.
        let mut between = |a: u8, b: u8| {
            let top_a = tops[usize::from(a)];
            let top_b = tops[usize::from(b)];
            if top_a != top_b {
                let pegs = if top_a < top_b { (a, b) } else { (b, a) };
                // This puts `a ^ b` at the disc's two bits, which turns either peg into the other.
                let change = top_a.min(top_b) * u32::from(a ^ b);
                out.push(pegs, Towers(towers.0 ^ change));
            }
        };
        for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            between(a, b);
        }
    }

    fn is_goal(&self, towers: &Towers) -> bool {
        *towers == self.all_on(3)
    }
}

impl Undirected for Hanoi {}

impl Ranked for Hanoi {
    fn rank_count(&self) -> u64 {
        1 << (2 * self.discs)
    }

    #[inline]
    fn rank(&self, towers: &Towers) -> u64 {
        towers.0.into()
    }

    #[inline]
    fn unrank(&self, rank: u64) -> Towers {
        Towers(rank as u32)
    }

    fn every_rank_is_a_state(&self) -> bool {
        true
    }
}

packed_by_rank!(Hanoi, u32, |hanoi| format!(
    "Hanoi with 4 pegs and {} discs",
    hanoi.discs
));
