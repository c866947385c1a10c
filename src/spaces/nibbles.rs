//! Up to 16 small numbers in a `u64`, the first in the lowest four bits.

use super::input::InputError;

#[inline]
pub fn unpack(mut nibbles: u64, count: usize) -> impl ExactSizeIterator<Item = u8> {
    (0..count).map(move |_| {
        let lowest = nibbles as u8 & 15;
        nibbles >>= 4;
        lowest
    })
}

#[inline(always)]
pub fn pack(numbers: impl IntoIterator<Item = u8>) -> u64 {
    let mut nibbles = 0;
    for (at, number) in numbers.into_iter().enumerate() {
        nibbles |= u64::from(number) << (4 * at);
    }
    nibbles
}

/// The bits of the first `count` nibbles, for a count from 1 to 16.
#[inline]
pub fn first(count: usize) -> u64 {
    u64::MAX >> (64 - 4 * count)
}

/// All 16 nibbles in the opposite order: the bytes are reversed, and then the halves of each.
#[inline]
pub fn reversed(nibbles: u64) -> u64 {
    const EVEN: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    let bytes = nibbles.swap_bytes();
    (bytes & EVEN) << 4 | bytes >> 4 & EVEN
}

/// Packs `numbers`, which must be 0 to `count - 1` in some order.
pub fn permutation(numbers: &[u8], count: usize) -> Result<u64, InputError> {
    if numbers.len() != count {
        return Err(InputError::new(format!(
            "there are {} numbers, but {count} are needed",
            numbers.len()
        )));
    }
    match (0..count as u8).find(|number| !numbers.contains(number)) {
        Some(missing) => Err(InputError::new(format!(
            "{missing} is missing; each of 0 to {} must occur once",
            count - 1
        ))),
        None => Ok(pack(numbers.iter().copied())),
    }
}

/// The numbers of a permutation whose length is not known.
pub fn list(nibbles: u64) -> Vec<u8> {
    let largest = unpack(nibbles, 16).max().unwrap_or(0);
    unpack(nibbles, usize::from(largest) + 1).collect()
}
