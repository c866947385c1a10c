//! Ranks of orderings.
//!
//! Each item is a digit of the rank: the number of smaller items that are still unused.

use crate::bits::ones;

/// Nibble `n` holds `n`.
const ASCENDING: u64 = 0xFEDC_BA98_7654_3210;

/// For each `n`, a one in every nibble above nibble `n`.
static ONE_ABOVE: [u64; 16] = {
    let mut ones = [0; 16];
    let mut n = 0;
    while n < 16 {
        ones[n] = 0x1111_1111_1111_1110 << (4 * n);
        n += 1;
    }
    ones
};

/// Orderings of the items `0..n`, in dictionary order.
///
/// ```
/// use statesearch::rank::Permutations;
///
/// let orders = Permutations::new(3).unwrap();
/// assert_eq!(orders.count(), 6);
/// assert_eq!(orders.rank([1, 2, 0]), 3);
/// assert!(orders.unrank(3).eq([1, 2, 0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permutations {
    items: u8,
    taken: u8,
    count: u64,
    /// 2^128 / `count`, rounded down.
    reciprocal: u128,
    /// What a step in each of the first digits adds to a rank; 0 past the last digit that matters.
    weights: [u64; 16],
}

impl Permutations {
    /// All orderings of `n` items. `None` if `n` is above 20, where ranks no longer fit.
    pub fn new(n: usize) -> Option<Self> {
        Self::partial(n, n)
    }

    /// Sequences of `k` different items out of `n`, such as the places of a few chosen tiles. `None`
    /// if `k` is above `n`, `n` is above 64, or there are more than 2^62.
    pub fn partial(n: usize, k: usize) -> Option<Self> {
        if k > n || n > 64 {
            return None;
        }
        let mut radices = (n - k + 1..=n).map(|radix| radix as u64);
        let count = radices.try_fold(1, u64::checked_mul)?;
        // `unrank` needs two spare bits for its rounding.
        if count > 1 << 62 {
            return None;
        }
        // The last of all `n` items has no choice, so its digit has no weight.
        let weight = |at: usize| {
            if at < k.min(n.max(1) - 1) {
                (n - k + 1..n - at).map(|radix| radix as u64).product()
            } else {
                0
            }
        };
        let weights = std::array::from_fn(weight);
        Some(Self {
            weights,
            items: n as u8,
            taken: k as u8,
            count,
            reciprocal: u128::MAX / u128::from(count),
        })
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The number of a sequence. Items after the first `k` are ignored.
    #[inline(always)]
    pub fn rank(&self, sequence: impl IntoIterator<Item = u8>) -> u64 {
        if self.items > 16 {
            let others = (self.items - self.taken..self.items).rev();
            let radices = others.map(|below| u64::from(below) + 1);
            return Self::rank_of_many(radices.zip(sequence));
        }
        let mut sequence = sequence.into_iter();
        let mut rank = 0;
        // Nibble `n` counts the unused items below `n`, so a digit is a shift and not a popcount.
        let mut unused_below = ASCENDING;
        // Taking two digits an iteration halves the tests for the end. A spare digit has the weight 0.
        for weights in self.weights.as_chunks::<2>().0 {
            if weights[0] == 0 {
                break;
            }
            for weight in weights {
                let shift = usize::from(sequence.next().unwrap_or(0)) * 4 % 64;
                rank += weight * (unused_below >> shift & 15);
                unused_below = unused_below.wrapping_sub(ONE_ABOVE[shift / 4]);
            }
        }
        rank
    }

    #[inline(never)]
    fn rank_of_many(steps: impl Iterator<Item = (u64, u8)>) -> u64 {
        let mut unused = u64::MAX;
        steps.fold(0, |rank, (radix, item)| {
            unused &= !(1 << item);
            let unused_below = unused & ((1 << item) - 1);
            rank * radix + u64::from(unused_below.count_ones())
        })
    }

    /// The sequence with this number.
    #[inline]
    pub fn unrank(&self, rank: u64) -> impl ExactSizeIterator<Item = u8> + use<> {
        // `rank / count` as a binary fraction, just rounded up: each multiplication by a radix then
        // carries out a digit, with no division.
        let mut fraction =
            ((u128::from(rank).wrapping_mul(self.reciprocal) >> 64) as u64).wrapping_add(2);
        // The unused items are a sorted list of nibbles if they fit, and a set of bits otherwise.
        let small = self.items <= 16;
        let mut nibbles = ASCENDING;
        let mut unused = u64::MAX;
        (self.items - self.taken..self.items)
            .rev()
            .map(move |below| {
                let product = u128::from(fraction) * u128::from(below + 1);
                let digit = (product >> 64) as u32;
                fraction = product as u64;
                if small {
                    let item = nibbles >> (digit * 4) & 15;
                    let lower = (1 << (digit * 4)) - 1;
                    // The nibbles above the item move down over it.
                    nibbles = nibbles & lower | nibbles >> 4 & !lower;
                    return item as u8;
                }
                let item = ones(unused).nth(digit as usize).unwrap_or(0);
                unused &= !(1 << item);
                item as u8
            })
    }
}
