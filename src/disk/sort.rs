//! An external sort that drops duplicates: sorted runs are spilled to files, and then merged.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::codes::{CodeReader, block_len};
use super::directory::{Directory, Name};
use crate::bits::ones;
use crate::error::Error;
use crate::search::monitor::Monitor;
use crate::space::Code;
use crate::store::MemoryBudget;

/// Sorts `codes` and drops duplicates. Numbers that lie close together need no comparisons: they go
/// through `bitmap`, if its capacity spans them.
fn sort_distinct<C: Code>(codes: &mut Vec<C>, bitmap: &mut Vec<u64>) {
    let numbers = codes.iter().filter_map(|code| code.as_number());
    let (least, most) = numbers.fold((u64::MAX, 0), |(least, most), number| {
        (least.min(number), most.max(number))
    });
    // Reading a sparse bitmap would cost more than sorting, so a code may bring 4 words at most.
    match most.checked_sub(least).map(|span| span / 64 + 1) {
        Some(words) if words <= bitmap.capacity().min(codes.len().saturating_mul(4)) as u64 => {
            bitmap.clear();
            bitmap.resize(words as usize, 0);
            for offset in codes
                .drain(..)
                .filter_map(|code| Some(code.as_number()? - least))
            {
                bitmap[(offset / 64) as usize] |= 1 << (offset % 64);
            }
            for (at, &word) in (0u64..).zip(&*bitmap) {
                for bit in ones(word) {
                    let number = least + 64 * at + u64::from(bit);
                    codes.push(C::from_words(&[number]));
                }
            }
        }
        _ => {
            codes.sort_unstable();
            codes.dedup();
        }
    }
}

/// One thread's buffer of codes for its next run.
pub struct Sorter<C> {
    codes: Vec<C>,
    bitmap: Vec<u64>,
    bytes: u64,
    most_bytes: u64,
}

impl<C: Code> Sorter<C> {
    pub fn new(most_bytes: u64) -> Self {
        Self {
            codes: Vec::new(),
            bitmap: Vec::new(),
            bytes: 0,
            most_bytes,
        }
    }

    /// A sorter grows while it is empty, so that a small search never takes a large budget.
    fn grow(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        let wanted = self.bytes.saturating_mul(8).max(1 << 20);
        self.bytes = wanted.min(self.most_bytes);
        let bytes = usize::try_from(self.bytes).unwrap_or(usize::MAX);
        let for_bitmap = if C::LOWEST.as_number().is_some() {
            bytes / 4
        } else {
            0
        };
        memory.renew(&mut self.bitmap, for_bitmap / 8)?;
        let codes = (bytes - for_bitmap) / size_of::<C>().max(1);
        memory.renew(&mut self.codes, codes.max(1))
    }

    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    pub fn room(&self) -> usize {
        self.codes.capacity() - self.codes.len()
    }

    #[inline]
    pub fn extend(
        &mut self,
        mut codes: impl ExactSizeIterator<Item = C>,
        runs: &Runs<'_>,
    ) -> Result<(), Error> {
        while codes.len() > self.room() {
            self.codes.extend(codes.by_ref().take(self.room()));
            self.spill(runs)?;
        }
        self.codes.extend(codes);
        Ok(())
    }

    pub fn spill(&mut self, runs: &Runs<'_>) -> Result<(), Error> {
        let is_half_full = self.codes.len() >= self.room();
        if !self.codes.is_empty() {
            sort_distinct(&mut self.codes, &mut self.bitmap);
            runs.directory
                .write(runs.next_name(), |run| run.write(&self.codes))?;
        }
        self.codes.clear();
        if is_half_full {
            self.grow(runs.memory)?;
        }
        Ok(())
    }

    /// Writes the codes that are in any of `sources` and none of `known`, and returns their count. It
    /// removes the sources that are runs. The sorter must be empty.
    pub fn merge(
        &mut self,
        directory: &Directory,
        sources: &[Name],
        known: &[Name],
        into: Name,
        monitor: &mut Monitor<'_>,
    ) -> Result<u64, Error> {
        let open = |&name: &Name| directory.read::<C>(name);
        let count = directory.write(into, |out| {
            let mut sources: Vec<_> = sources.iter().map(open).collect::<Result<_, _>>()?;
            let mut known: Vec<_> = known.iter().map(open).collect::<Result<_, _>>()?;
            let mut codes = Vec::with_capacity(sources.len() * 2 * block_len::<C>());
            monitor.check()?;
            while read_least(&mut sources, &mut codes)? {
                if sources.len() > 1 {
                    sort_distinct(&mut codes, &mut self.bitmap);
                }
                for file in &mut known {
                    file.subtract_from(&mut codes)?;
                }
                out.write(&codes)?;
                monitor.check()?;
            }
            Ok(())
        })?;
        for &run in sources.iter().filter(|name| name.is_run()) {
            directory.remove(run)?;
        }
        Ok(count)
    }
}

/// Makes `codes` the next codes of all `sources`, up to a common bound. Returns whether there were any.
fn read_least<C: Code>(sources: &mut [CodeReader<C>], codes: &mut Vec<C>) -> Result<bool, Error> {
    // Every code up to the least of the last buffered ones is buffered.
    let mut bound = None;
    for source in &mut *sources {
        let last = source.peek()?.last().copied();
        bound = last.into_iter().chain(bound).min();
    }
    let Some(bound) = bound else {
        return Ok(false);
    };
    codes.clear();
    for source in sources {
        let buffered = source.peek()?;
        let count = buffered.partition_point(|&code| code <= bound);
        codes.extend_from_slice(&buffered[..count]);
        source.skip(count);
    }
    Ok(true)
}

/// The run files of the layer being found, which are numbered as they are made.
pub struct Runs<'d> {
    directory: &'d Directory,
    memory: &'d MemoryBudget,
    count: AtomicUsize,
}

impl<'d> Runs<'d> {
    pub fn new(directory: &'d Directory, memory: &'d MemoryBudget) -> Self {
        Self {
            directory,
            memory,
            count: AtomicUsize::new(0),
        }
    }

    fn next_name(&self) -> Name {
        Name::Run(self.count.fetch_add(1, Relaxed))
    }

    /// Merges the oldest runs until at most `most` are left, and names those. The next run is number 0.
    pub fn reduce<C: Code>(
        &self,
        most: usize,
        sorter: &mut Sorter<C>,
        monitor: &mut Monitor<'_>,
    ) -> Result<Vec<Name>, Error> {
        let mut first = 0;
        while let excess @ 1.. = (self.count.load(Relaxed) - first).saturating_sub(most) {
            // A merge leaves one run in place of its sources, so it takes one more than the excess.
            let count = most.min(excess + 1);
            let oldest: Vec<_> = (first..first + count).map(Name::Run).collect();
            sorter.merge(self.directory, &oldest, &[], self.next_name(), monitor)?;
            first += count;
        }
        let end = self.count.swap(0, Relaxed);
        Ok((first..end).map(Name::Run).collect())
    }
}
