//! Helpers that make [`Ranked`](crate::Ranked) a few lines.
//!
//! Each numbers a family of objects from 0 to `count() - 1`, with no gaps. An argument outside the
//! family gives a meaningless result or a panic.

use crate::store::bitset::ones;

/// Nibble `n` holds `n`.
const ASCENDING: u64 = 0xFEDC_BA98_7654_3210;

/// For each `n`, a one in every nibble above nibble `n`.
static ONE_ABOVE: [u64; 16] = {
    let (mut ones, mut n) = ([0; 16], 0);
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
        let factors = n.checked_sub(k).filter(|_| n <= 64)? as u64 + 1..=n as u64;
        let count = factors.into_iter().try_fold(1, u64::checked_mul).filter(|&count| count <= 1 << 62)?;
        let weight = |at: usize| {
            if at < k.min(n.max(1) - 1) { (n - k + 1..n - at).map(|radix| radix as u64).product() } else { 0 }
        };
        let weights = std::array::from_fn(weight);
        Some(Self { weights, items: n as u8, taken: k as u8, count, reciprocal: u128::MAX / u128::from(count) })
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The number of a sequence. Items after the first `k` are ignored.
    #[inline(always)]
    pub fn rank(&self, sequence: impl IntoIterator<Item = u8>) -> u64 {
        if self.items > 16 {
            return Self::rank_of_many(
                (self.items - self.taken..self.items).rev().map(|below| u64::from(below) + 1).zip(sequence),
            );
        }
        // Nibble `n` counts the unused items below `n`, so a digit is a shift and not a popcount.
        let (mut sequence, mut rank, mut unused_below) = (sequence.into_iter(), 0, ASCENDING);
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
            rank * radix + u64::from((unused & ((1 << item) - 1)).count_ones())
        })
    }

    /// The sequence with this number.
    #[inline]
    pub fn unrank(&self, rank: u64) -> impl ExactSizeIterator<Item = u8> + use<> {
        // `rank / count` as a binary fraction, just rounded up: each multiplication by a radix then
        // carries out a digit, with no division.
        let mut fraction = ((u128::from(rank).wrapping_mul(self.reciprocal) >> 64) as u64).wrapping_add(2);
        let (small, mut nibbles, mut unused) = (self.items <= 16, ASCENDING, u64::MAX);
        (self.items - self.taken..self.items).rev().map(move |below| {
            let product = u128::from(fraction) * u128::from(below + 1);
            let digit = (product >> 64) as u32;
            fraction = product as u64;
            if small {
                let (item, lower) = (nibbles >> (digit * 4) & 15, (1 << (digit * 4)) - 1);
                nibbles = nibbles & lower | nibbles >> 4 & !lower;
                return item as u8;
            }
            let item = ones(unused).nth(digit as usize).unwrap_or(0);
            unused &= !(1 << item);
            item as u8
        })
    }
}

const HALF: usize = 13;

/// Sets of `k` items out of `0..n`, as bit masks, in the order of the masks.
///
/// ```
/// use statesearch::rank::Subsets;
///
/// let pairs = Subsets::new(4, 2).unwrap();
/// assert_eq!(pairs.count(), 6);
/// assert_eq!(pairs.rank(0b0110), 2);
/// assert_eq!(pairs.unrank(2), 0b0110);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subsets {
    items: usize,
    chosen: usize,
    /// Row `i`, column `j` is `i` choose `j`.
    binomials: Vec<u64>,
    /// For up to 26 items, what the low and the high half of a mask add to its rank.
    halves: Option<Box<[[u32; 1 << HALF]; 2]>>,
}

impl Subsets {
    /// `None` if `k` is above `n`, or `n` is above 64.
    pub fn new(n: usize, k: usize) -> Option<Self> {
        if k > n || n > 64 {
            return None;
        }
        let mut binomials = vec![0; (n + 1) * (k + 1)];
        for (i, j) in (0..=n).flat_map(|i| (0..=k.min(i)).map(move |j| (i, j))) {
            let above = |j| binomials[(i - 1) * (k + 1) + j];
            binomials[i * (k + 1) + j] = if j == 0 { 1 } else { above(j - 1) + above(j) };
        }
        let mut subsets = Self { items: n, chosen: k, binomials, halves: None };
        if n <= 2 * HALF {
            // Ranks fit in 24 bits. The bits above cancel out only if a mask has `k` items.
            let share = |mask: u64, high: bool| {
                let others = (k as u32).wrapping_sub(mask.count_ones());
                match (others as usize <= k, high) {
                    (true, true) => subsets.sum(mask, others as usize) as u32 | others.wrapping_neg() << 24,
                    (true, false) => subsets.sum(mask, 0) as u32 | mask.count_ones() << 24,
                    (false, _) => 1 << 30,
                }
            };
            let mut halves = Box::new([[1 << 30; 1 << HALF]; 2]);
            (0..1 << n.min(HALF)).for_each(|mask| halves[0][mask] = share(mask as u64, false));
            (0..1 << n.saturating_sub(HALF)).for_each(|mask| halves[1][mask] = share((mask as u64) << HALF, true));
            subsets.halves = Some(halves);
        }
        Some(subsets)
    }

    fn choose(&self, n: usize, k: usize) -> u64 {
        self.binomials[n * (self.chosen + 1) + k]
    }

    /// What the items of `mask` add to a rank, if `below` lower items are chosen too.
    fn sum(&self, mask: u64, below: usize) -> u64 {
        ones(mask).zip(below + 1..).map(|(item, nth)| self.choose(item as usize, nth)).sum()
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.choose(self.items, self.chosen)
    }

    /// The number of a mask. If it does not have `k` bits set, that is not below `count()`.
    #[inline]
    pub fn rank(&self, mask: u64) -> u64 {
        let Some([low, high]) = self.halves.as_deref() else { return self.rank_by_items(mask) };
        low[mask as usize % low.len()].wrapping_add(high[(mask >> HALF) as usize % high.len()]).into()
    }

    #[inline(never)]
    fn rank_by_items(&self, mask: u64) -> u64 {
        if mask.count_ones() as usize == self.chosen { self.sum(mask, 0) } else { u64::MAX }
    }

    /// The mask with this number.
    pub fn unrank(&self, mut rank: u64) -> u64 {
        let (mut mask, mut left) = (0, self.chosen);
        for item in (0..self.items).rev() {
            let without = self.choose(item, left);
            let is_in = rank >= without;
            mask |= u64::from(is_in) << item;
            rank -= if is_in { without } else { 0 };
            left -= usize::from(is_in);
        }
        mask
    }
}

/// Tuples of digits, each below its own radix, in dictionary order. It also combines other ranks.
///
/// ```
/// use statesearch::rank::MixedRadix;
///
/// let clock = MixedRadix::new([24, 60]).unwrap();
/// assert_eq!(clock.count(), 1440);
/// assert_eq!(clock.rank([2, 5]), 125);
/// assert_eq!(clock.unrank(125), [2, 5]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MixedRadix<const N: usize> {
    radices: [u64; N],
    count: u64,
}

impl<const N: usize> MixedRadix<N> {
    /// `None` if the product of the radices does not fit in a `u64`.
    pub fn new(radices: [u64; N]) -> Option<Self> {
        Some(Self { radices, count: radices.into_iter().try_fold(1, u64::checked_mul)? })
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The number of a tuple.
    #[inline]
    pub fn rank(&self, digits: [u64; N]) -> u64 {
        digits.iter().zip(self.radices).fold(0, |rank, (digit, radix)| rank * radix + digit)
    }

    /// The tuple with this number.
    #[inline]
    pub fn unrank(&self, mut rank: u64) -> [u64; N] {
        let mut digits = self.radices;
        for digit in digits.iter_mut().rev() {
            (rank, *digit) = (rank / *digit, rank % *digit);
        }
        digits
    }
}
