//! An external sort that drops duplicates: sorted runs are spilled to files, and then merged.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::codes::{CodeWriter, block_len};
use super::directory::{Directory, Name};
use crate::bits::ones;
use crate::error::Error;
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

/// The run files of the layer being found, which are numbered as they are made.
pub struct Runs<'d> {
    directory: &'d Directory,
    memory: &'d MemoryBudget,
    count: AtomicUsize,
}

/// One thread's codes on their way to a run.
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
        let is_crowded = self.codes.len() >= self.room();
        if !self.codes.is_empty() {
            sort_distinct(&mut self.codes, &mut self.bitmap);
            let mut run = runs.create()?;
            run.write(&self.codes)?;
            run.finish(false)?;
        }
        self.codes.clear();
        if is_crowded {
            self.grow(runs.memory)
        } else {
            Ok(())
        }
    }

    /// Writes the codes that are in any of `sources` and none of `known`. The sorter must be empty.
    pub fn merge(
        &mut self,
        directory: &Directory,
        sources: &[Name],
        known: &[Name],
        out: &mut CodeWriter<C>,
        mut check: impl FnMut() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let open = |&name: &Name| directory.read::<C>(name);
        let mut sources: Vec<_> = sources.iter().map(open).collect::<Result<_, _>>()?;
        let mut known: Vec<_> = known.iter().map(open).collect::<Result<_, _>>()?;
        let mut codes = Vec::with_capacity(sources.len() * 2 * block_len::<C>());
        loop {
            check()?;
            // Every code up to the least of the last ones in view is in view.
            let mut horizon = None;
            for source in &mut sources {
                if let Some(&last) = source.peek()?.last()
                    && horizon.is_none_or(|least| last < least)
                {
                    horizon = Some(last);
                }
            }
            let Some(horizon) = horizon else {
                return Ok(());
            };
            codes.clear();
            for source in &mut sources {
                let view = source.peek()?;
                let count = view.partition_point(|&code| code <= horizon);
                codes.extend_from_slice(&view[..count]);
                source.skip(count);
            }
            if sources.len() > 1 {
                sort_distinct(&mut codes, &mut self.bitmap);
            }
            for file in &mut known {
                file.subtract_from(&mut codes)?;
            }
            out.write(&codes)?;
        }
    }
}

impl<'d> Runs<'d> {
    pub fn new(directory: &'d Directory, memory: &'d MemoryBudget) -> Self {
        Self {
            directory,
            memory,
            count: AtomicUsize::new(0),
        }
    }

    fn create<C: Code>(&self) -> Result<CodeWriter<C>, Error> {
        self.directory
            .create(Name::Run(self.count.fetch_add(1, Relaxed)))
    }

    /// Merges the oldest runs until at most `most` are left, and names those.
    pub fn reduce<C: Code>(
        self,
        most: usize,
        sorter: &mut Sorter<C>,
        mut check: impl FnMut() -> Result<(), Error>,
    ) -> Result<Vec<Name>, Error> {
        let mut first = 0;
        while let excess @ 1.. = (self.count.load(Relaxed) - first).saturating_sub(most) {
            // A merge leaves one run in place of its sources, so it takes one more than the excess.
            let count = most.min(excess + 1);
            let oldest: Vec<_> = (first..first + count).map(Name::Run).collect();
            let mut run = self.create()?;
            sorter.merge(self.directory, &oldest, &[], &mut run, &mut check)?;
            run.finish(false)?;
            first += count;
            for name in oldest {
                self.directory.remove(name)?;
            }
        }
        Ok((first..self.count.into_inner()).map(Name::Run).collect())
    }
}
