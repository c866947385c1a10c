//! Ranks of sets of a fixed size.
//!
//! If the `j`th lowest item of a set is `i`, it adds `i` choose `j` to the rank.

use crate::bits::ones;

/// The bits of a mask that one table covers.
const HALF: usize = 13;
/// The ranks in those tables fit in this many bits.
const RANK_BITS: u32 = 24;
/// The share of a half with too many items. Even twice this is no rank, and does not wrap.
const TOO_MANY: u32 = 1 << 30;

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
        for i in 0..=n {
            for j in 0..=k.min(i) {
                let above = |j| binomials[(i - 1) * (k + 1) + j];
                binomials[i * (k + 1) + j] = if j == 0 { 1 } else { above(j - 1) + above(j) };
            }
        }
        let mut subsets = Self {
            items: n,
            chosen: k,
            binomials,
            halves: None,
        };
        if n <= 2 * HALF {
            let mut halves = Box::new([[TOO_MANY; 1 << HALF]; 2]);
            for mask in 0..1 << n.min(HALF) {
                halves[0][mask] = subsets.low_share(mask as u64);
            }
            for mask in 0..1 << n.saturating_sub(HALF) {
                halves[1][mask] = subsets.high_share((mask as u64) << HALF);
            }
            subsets.halves = Some(halves);
        }
        Some(subsets)
    }

    /// What the low half of a mask adds to its rank, with its count of items in the bits above.
    fn low_share(&self, mask: u64) -> u32 {
        let count = mask.count_ones();
        if count as usize > self.chosen {
            return TOO_MANY;
        }
        self.sum(mask, 0) as u32 | count << RANK_BITS
    }

    /// What the high half adds. The bits above subtract the count that the low half should have, so
    /// they cancel out only if the whole mask has `k` items.
    fn high_share(&self, mask: u64) -> u32 {
        let Some(below) = self.chosen.checked_sub(mask.count_ones() as usize) else {
            return TOO_MANY;
        };
        self.sum(mask, below) as u32 | (below as u32).wrapping_neg() << RANK_BITS
    }

    fn choose(&self, n: usize, k: usize) -> u64 {
        self.binomials[n * (self.chosen + 1) + k]
    }

    /// What the items of `mask` add to a rank, if `below` lower items are chosen too.
    fn sum(&self, mask: u64, below: usize) -> u64 {
        ones(mask)
            .zip(below + 1..)
            .map(|(item, nth)| self.choose(item as usize, nth))
            .sum()
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.choose(self.items, self.chosen)
    }

    /// The number of a mask. If it has more or fewer than `k` of the `n` items, that is not below `count()`.
    #[inline]
    pub fn rank(&self, mask: u64) -> u64 {
        let Some([low, high]) = self.halves.as_deref() else {
            return self.rank_by_items(mask);
        };
        low[mask as usize % low.len()]
            .wrapping_add(high[(mask >> HALF) as usize % high.len()])
            .into()
    }

    #[inline(never)]
    fn rank_by_items(&self, mask: u64) -> u64 {
        if mask.count_ones() as usize == self.chosen {
            self.sum(mask, 0)
        } else {
            u64::MAX
        }
    }

    /// The mask with this number.
    pub fn unrank(&self, mut rank: u64) -> u64 {
        let mut mask = 0;
        let mut left = self.chosen;
        // Whether an item is in the set cannot be predicted, so nothing branches on it.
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
