//! Fixed-width codes, which stand for states in files and messages.

use std::fmt::Debug;
use std::hash::Hash;

/// The code of a [`Packed`](crate::Packed) state: `u8` to `u128`, or `[u8; N]`. This trait is
/// sealed, and the items of its hidden supertrait are no part of the API.
pub trait Code: Copy + Ord + Hash + Debug + Send + Sync + 'static + Encode {}

/// Users' generic code sees these items too, so each has a name that their own traits will not have.
#[doc(hidden)]
pub trait Encode: Copy {
    /// What files call this type of code.
    const KIND: &str;
    const LOWEST: Self;
    /// The number of 64-bit words in `to_words`.
    const WORDS: usize = size_of::<Self>().div_ceil(8);

    /// Little-endian, padded with zeros.
    fn to_words(self) -> impl Iterator<Item = u64>;
    fn from_words(words: &[u64]) -> Self;

    /// The code as a number, if its type is an integer of up to 64 bits.
    fn as_number(self) -> Option<u64>;

    /// The bytes of the code, if its type is an array.
    fn bytes_if_array(&mut self) -> Option<&mut [u8]>;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Code for $integer {}

        impl Encode for $integer {
            const KIND: &str = "integer";
            const LOWEST: Self = 0;

            #[inline]
            fn to_words(self) -> impl Iterator<Item = u64> {
                (0..Self::WORDS).map(move |word| (u128::from(self) >> (64 * word)) as u64)
            }

            #[inline]
            fn from_words(words: &[u64]) -> Self {
                let mut number = 0;
                for &word in words[..Self::WORDS].iter().rev() {
                    number = number << 64 | u128::from(word);
                }
                number as Self
            }

            #[inline]
            fn as_number(self) -> Option<u64> {
                (Self::WORDS == 1).then_some(self as u64)
            }

            #[inline]
            fn bytes_if_array(&mut self) -> Option<&mut [u8]> {
                None
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128);

impl<const N: usize> Code for [u8; N] {}

impl<const N: usize> Encode for [u8; N] {
    const KIND: &str = "array";
    const LOWEST: Self = [0; N];
    // An empty array still takes a word, so that a list of words says how many codes it holds.
    const WORDS: usize = if N == 0 { 1 } else { N.div_ceil(8) };

    #[inline]
    fn to_words(self) -> impl Iterator<Item = u64> {
        let byte = move |at: usize| self.get(at).copied().unwrap_or(0);
        (0..Self::WORDS).map(move |w| u64::from_le_bytes(std::array::from_fn(|i| byte(8 * w + i))))
    }

    #[inline]
    fn from_words(words: &[u64]) -> Self {
        std::array::from_fn(|at| words[at / 8].to_le_bytes()[at % 8])
    }

    fn as_number(self) -> Option<u64> {
        None
    }

    #[inline]
    fn bytes_if_array(&mut self) -> Option<&mut [u8]> {
        Some(self)
    }
}
