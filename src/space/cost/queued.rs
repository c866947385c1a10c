//! How costs wait in a queue: packed with a node for a heap, or sorted into buckets.

use std::cmp::Ordering;

/// Every cost that is too large for a bucket of its own shares this one.
pub const FAR_BUCKET: u64 = 1 << 62;

#[doc(hidden)]
pub trait Queued: Sized {
    /// A valid cost and a node. The greatest word has the least cost, and of those the latest node.
    type QueueWord: Copy + Ord + Send + Sync;

    const HAS_BUCKETS: bool = true;

    fn to_queue_word(self, node: u32) -> Self::QueueWord;
    fn from_queue_word(word: Self::QueueWord) -> (Self, u32);
    /// The narrowest buckets of which about `count` reach from this cost to `last`, if it has any.
    fn bucket_width(self, last: Self, count: usize) -> Option<Width>;
    /// A number that never falls as the cost rises.
    fn bucket(self, width: Width) -> u64;
}

/// The queue word of a cost that leaves no room for a node in one integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueuePair<T>(pub(super) T, pub(super) u32);

impl<T: Ord> Ord for QueuePair<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0).then(self.1.cmp(&other.1))
    }
}

impl<T: Ord> PartialOrd for QueuePair<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// A binary heap asks this, and the answer is hard to predict. So it takes no branch.
    #[inline]
    fn le(&self, other: &Self) -> bool {
        (self.0 > other.0) | (self.0 == other.0) & (self.1 <= other.1)
    }
}

/// The width of a bucket: integers are shifted, and floats multiplied.
#[derive(Clone, Copy, Debug, Default)]
pub struct Width {
    shift: u32,
    factor: f64,
    /// Whether all costs in a bucket are equal.
    pub(crate) is_exact: bool,
}

/// Valid costs are not negative, so their bits sort as they do.
macro_rules! words {
    ($word:ty, $bits:ty, $to_bits:expr, $from_bits:expr) => {
        type QueueWord = $word;

        #[inline]
        fn to_queue_word(self, node: u32) -> $word {
            let bits: $bits = $to_bits(self);
            <$word>::from(!bits) << 32 | <$word>::from(node)
        }

        #[inline]
        fn from_queue_word(word: $word) -> (Self, u32) {
            ($from_bits(!((word >> 32) as $bits)), word as u32)
        }
    };
}

/// For costs that leave no room for a node in one word.
macro_rules! pairs {
    () => {
        type QueueWord = QueuePair<Self>;

        #[inline]
        fn to_queue_word(self, node: u32) -> Self::QueueWord {
            QueuePair(self, node)
        }

        #[inline]
        fn from_queue_word(QueuePair(cost, node): Self::QueueWord) -> (Self, u32) {
            (cost, node)
        }
    };
}

macro_rules! integer_buckets {
    () => {
        fn bucket_width(self, last: Self, count: usize) -> Option<Width> {
            let wanted = (last - self) as u128 / count as u128;
            let shift = u128::BITS - wanted.leading_zeros();
            Some(Width {
                shift,
                factor: 0.0,
                is_exact: shift == 0,
            })
        }

        #[inline]
        fn bucket(self, width: Width) -> u64 {
            let bucket = u64::try_from(self >> width.shift);
            bucket.map_or(FAR_BUCKET, |bucket| bucket.min(FAR_BUCKET))
        }
    };
}

macro_rules! integers {
    ($word:ty, $bits:ty: $($integer:ty)*) => {$(
        impl Queued for $integer {
            words!($word, $bits, |cost| cost as $bits, |bits| bits as Self);
            integer_buckets!();
        }
    )*};
}

integers!(u64, u32: u8 u16 u32 i8 i16 i32);
integers!(u128, u64: u64 usize i64 isize);

impl Queued for u128 {
    pairs!();
    integer_buckets!();
}

impl Queued for i128 {
    pairs!();
    integer_buckets!();
}

macro_rules! float {
    ($word:ty, $bits:ty: $float:ty) => {
        impl Queued for $float {
            words!($word, $bits, Self::to_bits, Self::from_bits);

            fn bucket_width(self, last: Self, count: usize) -> Option<Width> {
                let factor = count as f64 / f64::from(last - self);
                factor.is_finite().then_some(Width {
                    shift: 0,
                    factor,
                    is_exact: false,
                })
            }

            #[inline]
            fn bucket(self, width: Width) -> u64 {
                // By way of `i64`, to which processors convert in one step.
                ((f64::from(self) * width.factor) as i64 as u64).min(FAR_BUCKET)
            }
        }
    };
}

float!(u64, u32: f32);
float!(u128, u64: f64);
