//! Ranks of tuples of digits.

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
        Some(Self {
            radices,
            count: radices.into_iter().try_fold(1, u64::checked_mul)?,
        })
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The number of a tuple.
    #[inline]
    pub fn rank(&self, digits: [u64; N]) -> u64 {
        digits
            .iter()
            .zip(self.radices)
            .fold(0, |rank, (digit, radix)| rank * radix + digit)
    }

    /// The tuple with this number.
    #[inline]
    pub fn unrank(&self, mut rank: u64) -> [u64; N] {
        let mut digits = self.radices;
        for digit in digits.iter_mut().rev() {
            let radix = *digit;
            *digit = rank % radix;
            rank /= radix;
        }
        digits
    }
}
