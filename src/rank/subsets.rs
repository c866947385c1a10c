use crate::bits::ones;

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
        let mut subsets = Self {
            items: n,
            chosen: k,
            binomials,
            halves: None,
        };
        if n <= 2 * HALF {
            // Ranks fit in 24 bits. The bits above cancel out only if a mask has `k` items.
            let share = |mask: u64, high: bool| {
                let others = (k as u32).wrapping_sub(mask.count_ones());
                match (others as usize <= k, high) {
                    (true, true) => {
                        subsets.sum(mask, others as usize) as u32 | others.wrapping_neg() << 24
                    }
                    (true, false) => subsets.sum(mask, 0) as u32 | mask.count_ones() << 24,
                    (false, _) => 1 << 30,
                }
            };
            let mut halves = Box::new([[1 << 30; 1 << HALF]; 2]);
            (0..1 << n.min(HALF)).for_each(|mask| halves[0][mask] = share(mask as u64, false));
            (0..1 << n.saturating_sub(HALF))
                .for_each(|mask| halves[1][mask] = share((mask as u64) << HALF, true));
            subsets.halves = Some(halves);
        }
        Some(subsets)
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
