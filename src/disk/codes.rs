//! Files of sorted codes. Each frame is one delta-encoded block.

use super::compression::{compress, decompress};
use super::file::{Reader, Writer};
use crate::error::Error;
use crate::space::Code;

/// The codes in a full block.
pub const fn block_len<C>() -> usize {
    // A code counts as 8 bytes at least, so a block has at most 1024.
    let width = if size_of::<C>() < 8 {
        8
    } else {
        size_of::<C>()
    };
    8192_usize.div_ceil(width)
}

/// An upper bound on the memory that an open file takes, with its share of a merge.
pub const fn open_file_bytes<C>() -> u64 {
    (32 << 10) + 6 * (block_len::<C>() * size_of::<C>()) as u64
}

pub struct CodeWriter<C> {
    file: Writer,
    block: Vec<u8>,
    last: C,
    count: u64,
}

impl<C: Code> CodeWriter<C> {
    pub fn new(file: Writer) -> Self {
        Self {
            file,
            block: Vec::new(),
            last: C::LOWEST,
            count: 0,
        }
    }

    /// `codes` must be sorted, and lie above all that are written already.
    pub fn write(&mut self, mut codes: &[C]) -> Result<(), Error> {
        while !codes.is_empty() {
            let room = block_len::<C>() - (self.count % block_len::<C>() as u64) as usize;
            let (part, rest) = codes.split_at(room.min(codes.len()));
            compress(part, self.last, &mut self.block);
            self.last = part[part.len() - 1];
            self.count += part.len() as u64;
            codes = rest;
            if part.len() == room {
                self.file.frame(&self.block)?;
                self.block.clear();
            }
        }
        Ok(())
    }

    /// How many codes the file holds.
    pub fn finish(mut self, durable: bool) -> Result<u64, Error> {
        if !self.block.is_empty() {
            self.file.frame(&self.block)?;
        }
        self.file.finish(durable)?;
        Ok(self.count)
    }
}

pub struct CodeReader<C> {
    file: Reader,
    window: Vec<C>,
    /// The codes of `window` before this one are used up.
    next: usize,
    last: C,
}

impl<C: Code> CodeReader<C> {
    pub fn new(file: Reader) -> Self {
        Self {
            file,
            window: Vec::with_capacity(2 * block_len::<C>()),
            next: 0,
            last: C::LOWEST,
        }
    }

    /// The codes that come next: half a block or more, unless the file ends first.
    pub fn peek(&mut self) -> Result<&[C], Error> {
        if self.window.len() - self.next < block_len::<C>().div_ceil(2)
            && let Some(block) = self.file.frame()?
        {
            self.window.drain(..self.next);
            self.next = 0;
            self.last = decompress(block, self.last, &mut self.window)
                .ok_or_else(|| self.file.altered())?;
        }
        Ok(&self.window[self.next..])
    }

    pub fn skip(&mut self, count: usize) {
        self.next += count;
    }

    /// Makes `out` the next `most` codes, or all that are left. Returns whether there were any.
    pub fn read(&mut self, most: usize, out: &mut Vec<C>) -> Result<bool, Error> {
        out.clear();
        while let codes @ [_, ..] = self.peek()?
            && out.len() < most
        {
            let count = codes.len().min(most - out.len());
            out.extend_from_slice(&codes[..count]);
            self.skip(count);
        }
        Ok(!out.is_empty())
    }

    /// Removes from the sorted `codes` those that this file holds.
    pub fn subtract_from(&mut self, codes: &mut Vec<C>) -> Result<(), Error> {
        let mut at = 0;
        let mut kept = 0;
        while let known @ [_, ..] = self.peek()?
            && at < codes.len()
        {
            let mut passed = 0;
            // The comparisons are unpredictable, so none of them is a branch.
            while let (Some(&code), Some(&other)) = (codes.get(at), known.get(passed)) {
                codes[kept] = code;
                kept += usize::from(code < other);
                at += usize::from(code <= other);
                passed += usize::from(code >= other);
            }
            self.skip(passed);
        }
        codes.drain(kept..at);
        Ok(())
    }
}
