//! Fixed-width codes, and their compact form in files.

use std::fmt::Debug;
use std::hash::Hash;

/// The code of a [`Packed`](crate::Packed) state: `u8` to `u128`, or `[u8; N]`. This trait is
/// sealed, and the items of its hidden supertrait are no part of the API.
pub trait Code: Copy + Ord + Hash + Debug + Send + Sync + 'static + Encode {}

#[doc(hidden)]
pub trait Encode: Copy {
    const KIND: &str;
    const LOWEST: Self;
    /// The number of 64-bit words in `to_words`.
    const WORDS: usize = size_of::<Self>().div_ceil(8);

    /// Little-endian, padded with zeros.
    fn to_words(self) -> impl Iterator<Item = u64>;
    fn from_words(words: &[u64]) -> Self;

    /// The code as a number, if its type is an integer of up to 64 bits.
    fn as_number(self) -> Option<u64>;

    /// Appends how this code differs from `previous`, which is not greater.
    fn write_after(self, previous: Self, out: &mut Vec<u8>);
    /// Takes what `write_after` wrote off the front of `input`.
    fn read_after(previous: Self, input: &mut &[u8]) -> Option<Self>;

    #[inline]
    fn write_all(codes: &[Self], mut previous: Self, out: &mut Vec<u8>) {
        codes
            .iter()
            .for_each(|&code| code.write_after(std::mem::replace(&mut previous, code), out));
    }

    /// Appends the codes in `input` to `out`, and returns the last.
    #[inline]
    fn read_all(mut input: &[u8], mut previous: Self, out: &mut Vec<Self>) -> Option<Self> {
        while !input.is_empty() {
            previous = Self::read_after(previous, &mut input)?;
            out.push(previous);
        }
        Some(previous)
    }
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
                let words = words[..Self::WORDS].iter().rev();
                words.fold(0u128, |high, &low| high << 64 | u128::from(low)) as Self
            }

            #[inline]
            fn as_number(self) -> Option<u64> {
                (Self::WORDS == 1).then_some(self as u64)
            }

            // The difference, seven bits a byte, low bits first.
            #[inline]
            fn write_after(self, previous: Self, out: &mut Vec<u8>) {
                let mut gap = self - previous;
                while gap >= 0x80 {
                    out.push(gap as u8 | 0x80);
                    gap >>= 7;
                }
                out.push(gap as u8);
            }

            #[inline]
            fn read_after(previous: Self, input: &mut &[u8]) -> Option<Self> {
                let (mut gap, mut shift): (Self, u32) = (0, 0);
                loop {
                    let byte = *input.split_off_first()?;
                    gap |= Self::from(byte & 0x7f).checked_shl(shift)?;
                    if byte < 0x80 {
                        return previous.checked_add(gap);
                    }
                    shift += 7;
                }
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128);

impl<const N: usize> Code for [u8; N] {}

impl<const N: usize> Encode for [u8; N] {
    const KIND: &str = "array";
    const LOWEST: Self = [0; N];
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

    // The length of the common prefix, up to 255, then the other bytes.
    fn write_after(self, previous: Self, out: &mut Vec<u8>) {
        let common = self
            .iter()
            .zip(previous)
            .take(255)
            .take_while(|(a, b)| *a == b)
            .count();
        out.push(common as u8);
        out.extend_from_slice(&self[common..]);
    }

    fn read_after(previous: Self, input: &mut &[u8]) -> Option<Self> {
        let mut code = previous;
        let rest = code.get_mut(usize::from(*input.split_off_first()?)..)?;
        rest.copy_from_slice(input.split_off(..rest.len())?);
        (code >= previous).then_some(code)
    }
}
