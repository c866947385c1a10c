//! Delta encoding of sorted codes: each is stored relative to the one before.
//!
//! docs/disk-format.md is the specification. Every choice by the type of code is made at compile time.

use crate::space::Code;

/// The length of a common prefix is stored in one byte.
const LONGEST_PREFIX: usize = u8::MAX as usize;

/// Appends `codes` to `out`. They must be sorted, and none may be below `previous`.
#[inline]
pub fn compress<C: Code>(codes: &[C], mut previous: C, out: &mut Vec<u8>) {
    for mut code in codes.iter().copied() {
        match (code.bytes_if_array(), previous.bytes_if_array()) {
            (Some(code), Some(previous)) => write_suffix(code, previous, out),
            _ => write_gap(code, previous, out),
        }
        previous = code;
    }
}

/// Appends the codes in `input` to `out`, and returns the last. `None` if `input` is damaged.
#[inline]
pub fn decompress<C: Code>(mut input: &[u8], mut previous: C, out: &mut Vec<C>) -> Option<C> {
    while !input.is_empty() {
        let mut code = previous;
        match code.bytes_if_array() {
            Some(bytes) => read_suffix(bytes, &mut input)?,
            None => code = read_gap(previous, &mut input)?,
        }
        // This also refuses an integer that has wrapped around.
        if code < previous {
            return None;
        }
        out.push(code);
        previous = code;
    }
    Some(previous)
}

/// An array is stored as the length of the prefix that it shares, and then its other bytes.
#[inline]
fn write_suffix(code: &[u8], previous: &[u8], out: &mut Vec<u8>) {
    let pairs = code.iter().zip(previous).take(LONGEST_PREFIX);
    let common = pairs.take_while(|(a, b)| a == b).count();
    out.push(common as u8);
    out.extend_from_slice(&code[common..]);
}

/// Turns `code` from the previous array into the next.
#[inline]
fn read_suffix(code: &mut [u8], input: &mut &[u8]) -> Option<()> {
    let common = usize::from(*input.split_off_first()?);
    let suffix = code.get_mut(common..)?;
    suffix.copy_from_slice(input.split_off(..suffix.len())?);
    Some(())
}

/// An integer is stored as its difference, seven bits a byte, low bits first. The top bit of a byte
/// says that more follow.
#[inline]
fn write_gap<C: Code>(code: C, previous: C, out: &mut Vec<u8>) {
    let mut gap: C = narrow(widen(code) - widen(previous));
    while widen(gap) >= 0x80 {
        out.push(widen(gap) as u8 | 0x80);
        gap = narrow(widen(gap) >> 7);
    }
    out.push(widen(gap) as u8);
}

#[inline]
fn read_gap<C: Code>(previous: C, input: &mut &[u8]) -> Option<C> {
    let mut gap = C::LOWEST;
    let mut shift = 0;
    loop {
        let byte = *input.split_off_first()?;
        if shift >= 8 * size_of::<C>() as u32 {
            return None;
        }
        gap = narrow(widen(gap) | u128::from(byte & 0x7f) << shift);
        if byte < 0x80 {
            return Some(narrow(widen(gap).wrapping_add(widen(previous))));
        }
        shift += 7;
    }
}

#[inline]
fn widen<C: Code>(code: C) -> u128 {
    let mut words = code.to_words().map(u128::from);
    let low = words.next().unwrap_or(0);
    let high = words.next().unwrap_or(0);
    high << 64 | low
}

/// Narrowing after each operation lets the compiler do it in the width of the code.
#[inline]
fn narrow<C: Code>(number: u128) -> C {
    C::from_words(&[number as u64, (number >> 64) as u64])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read<C: Code>(bytes: &[u8]) -> Option<Vec<C>> {
        let mut codes = Vec::new();
        let last = decompress(bytes, C::LOWEST, &mut codes)?;
        assert_eq!(codes.last(), Some(&last));
        Some(codes)
    }

    #[track_caller]
    fn are_stored_as<C: Code>(codes: &[C], bytes: &[u8]) {
        let mut written = Vec::new();
        compress(codes, C::LOWEST, &mut written);
        assert_eq!(written, bytes);
        assert_eq!(read(bytes).as_deref(), Some(codes));
    }

    #[test]
    fn integers_are_stored_as_gaps_of_seven_bits_a_byte() {
        // The gaps are 0, 127, 128 and 300, which is 2 * 128 + 44.
        let bytes = [0, 0x7f, 0x80, 1, 0x80 + 44, 2];
        are_stored_as::<u16>(&[0, 127, 255, 555], &bytes);
        are_stored_as::<u32>(&[0, 127, 255, 555], &bytes);
        are_stored_as::<u64>(&[0, 127, 255, 555], &bytes);
        are_stored_as::<u128>(&[0, 127, 255, 555], &bytes);
    }

    #[test]
    fn largest_integers_keep_all_their_bits() {
        let ones = |full_bytes, last| [vec![0xff; full_bytes], vec![last]].concat();
        are_stored_as(&[u8::MAX], &ones(1, 0b1));
        are_stored_as(&[u16::MAX], &ones(2, 0b11));
        are_stored_as(&[u32::MAX], &ones(4, 0b1111));
        are_stored_as(&[u64::MAX], &ones(9, 0b1));
        are_stored_as(&[u128::MAX], &ones(18, 0b11));
    }

    #[test]
    fn arrays_are_stored_without_their_common_prefix() {
        let codes = [[0, 0, 0, 0], [0, 0, 7, 1], [0, 0, 7, 9], [2, 0, 7, 9]];
        are_stored_as::<[u8; 4]>(&codes, &[4, 2, 7, 1, 3, 9, 0, 2, 0, 7, 9]);
        are_stored_as::<[u8; 0]>(&[[]], &[0]);
    }

    #[test]
    fn common_prefix_stops_at_255_bytes() {
        let mut code = [0; 258];
        code[257] = 5;
        are_stored_as(&[code], &[255, 0, 0, 5]);
    }

    #[test]
    fn damaged_integers_are_refused() {
        assert_eq!(read::<u64>(&[1, 0x80]), None, "it ends inside a gap");
        assert_eq!(read::<u8>(&[0x80, 0x80, 0]), None, "the gap is too long");
        assert_eq!(read::<u32>(&[0x80, 0x80, 0x80, 0x80, 0x80, 0]), None);
        assert_eq!(read::<u8>(&[0xff, 1, 1]), None, "the sum overflows");
        assert_eq!(read::<u32>(&[0xff, 0xff, 0xff, 0xff, 0xf, 1]), None);
    }

    #[test]
    fn damaged_arrays_are_refused() {
        assert_eq!(read::<[u8; 2]>(&[0, 1]), None, "it ends inside a code");
        assert_eq!(read::<[u8; 2]>(&[3]), None, "the prefix is too long");
        assert_eq!(read::<[u8; 2]>(&[1, 5, 1, 4]), None, "the codes fall");
    }
}
