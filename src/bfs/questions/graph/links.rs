//! The moves between numbered states, in four bytes each.

use std::hash::{BuildHasher, Hash};

use crate::error::{Error, ErrorKind};
use crate::store::bitset::Bitset;
use crate::store::{Batch, Budget, Hashing, MemoryBudget, VisitedSet, prefetch};

/// What a loop will touch this many iterations from now is prefetched.
const AHEAD: usize = 16;
/// One step of a reversal handles this many states or links.
const STEP: usize = 1 << 14;

/// For each state, the numbers of the states to which it is linked.
#[derive(Debug, Default)]
pub struct Links {
    /// The links of state `n` are those from `bounds[n]` up to `bounds[n + 1]`.
    bounds: Vec<u32>,
    targets: Vec<u32>,
}

impl Links {
    #[inline]
    pub fn state_count(&self) -> usize {
        self.bounds.len().saturating_sub(1)
    }

    #[inline]
    pub fn link_count(&self) -> usize {
        self.targets.len()
    }

    /// There are none past the last state.
    #[inline]
    pub fn of(&self, state: usize) -> &[u32] {
        match self.bounds.get(state..) {
            Some(&[first, end, ..]) => &self.targets[first as usize..end as usize],
            _ => &[],
        }
    }

    /// Adds the next `expanded` states of `store`, whose successors are in `batch`. After a limit
    /// the same states can be passed again.
    pub fn extend<T: Clone + Eq + Hash>(
        &mut self,
        batch: &mut Batch<T>,
        expanded: usize,
        store: &VisitedSet<T>,
        hashing: &Hashing<impl BuildHasher>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        self.reserve(store.len(), batch.candidates().len(), memory)?;
        store.hash_keys(batch, hashing);
        let mut end = self.targets.len() as u32;
        if !store.locate(batch, &mut self.targets) {
            return Err(moves_changed());
        }

        let first = self.bounds.len();
        self.bounds.resize(first + expanded, 0);
        let ends = &mut self.bounds[first..];
        for (candidate, count) in batch.candidates().iter().zip(1..) {
            ends[candidate.parent as usize] = end + count;
        }
        // A state with no link ends where the one before it does.
        for own_end in ends {
            end = end.max(*own_end);
            *own_end = end;
        }
        Ok(())
    }

    fn reserve(
        &mut self,
        state_count: usize,
        more: usize,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        if self.bounds.is_empty() {
            memory.reserve_exact(&mut self.bounds, state_count + 1)?;
            self.bounds.push(0);
        }
        let len = self.targets.len();
        if u32::try_from(len + more).is_err() {
            let message = "a graph cannot hold more than 2^32 - 1 moves";
            return Err(Error::new(ErrorKind::Exhausted, message));
        }
        if self.targets.capacity() - len < more {
            // The spare room stays with the graph, so this grows by a quarter and does not double.
            let growth = more.max(len / 4).max(state_count.saturating_sub(len));
            memory.reserve_exact(&mut self.targets, growth)?;
        }
        Ok(())
    }

    /// Marks all that links lead to from a marked state, however far.
    pub fn spread(&self, marks: &Bitset, memory: &MemoryBudget) -> Result<(), Error> {
        // Links into a state mostly come from lower numbers. A sweep downwards meets those as it
        // goes, in the order of memory, and only what it has passed already needs the queue.
        let mut queue = Vec::new();
        for swept in (0..self.state_count()).rev() {
            if !marks.contains(swept as u64) {
                continue;
            }
            queue.clear();
            let mut taken = 0;
            let mut state = swept;
            loop {
                for &target in self.of(state) {
                    if marks.insert(target.into()) & (target as usize > swept) {
                        memory.push(&mut queue, target)?;
                    }
                }
                let Some(&next) = queue.get(taken) else { break };
                self.prefetch_for(&queue[taken..]);
                state = next as usize;
                taken += 1;
            }
        }
        memory.free(&mut queue);
        Ok(())
    }

    /// Starts loading the links of a state that is soon due, and the bounds of a later one.
    #[inline]
    fn prefetch_for(&self, waiting: &[u32]) {
        if let Some(&later) = waiting.get(2 * AHEAD) {
            prefetch(self.bounds.as_ptr(), later as usize);
            let first = self.bounds[waiting[AHEAD] as usize];
            prefetch(self.targets.as_ptr(), first as usize);
        }
    }
}

#[cold]
pub fn moves_changed() -> Error {
    Error::contract(
        "a state's moves have changed: a graph needs `successors` to list the same moves on \
         every call",
    )
}

/// Reverses links by a counting sort, in steps between which a limit can stop it.
#[derive(Debug, Default)]
pub struct Reversal {
    /// Each bound is first a count, then the end of its state's links, and at last their beginning.
    reversed: Links,
    /// How many links are counted, how many bounds summed, and how many states' links placed.
    counted: usize,
    summed: usize,
    placed: usize,
}

impl Reversal {
    /// After a limit this can be called again.
    pub fn complete(&mut self, links: &Links, budget: Budget<'_>) -> Result<(), Error> {
        let Links { bounds, targets } = &mut self.reversed;
        for (list, len) in [(bounds, links.bounds.len()), (targets, links.link_count())] {
            if list.len() < len {
                *list = budget.memory.zeroed(len as u64)?;
                budget.memory.prefer_huge_pages(list);
            }
        }
        while self.placed < links.state_count() {
            if self.counted < links.link_count() {
                self.count(links);
            } else if self.summed < links.state_count() {
                self.sum();
            } else {
                self.place(links);
            }
            budget.deadline.check()?;
        }
        Ok(())
    }

    /// The links, once they are complete.
    pub fn into_links(self) -> Links {
        self.reversed
    }

    fn count(&mut self, links: &Links) {
        let counts = &mut self.reversed.bounds[..];
        let end = links.link_count().min(self.counted + STEP);
        for &target in &links.targets[self.counted..end] {
            counts[target as usize] += 1;
        }
        self.counted = end;
    }

    fn sum(&mut self) {
        let end = self.reversed.state_count().min(self.summed + STEP);
        let mut sum = 0;
        for bound in &mut self.reversed.bounds[self.summed..=end] {
            sum += *bound;
            *bound = sum;
        }
        self.summed = end;
    }

    /// Goes from the last link to the first, so that each state's new links end up in rising order.
    fn place(&mut self, links: &Links) {
        let Links { bounds, targets } = &mut self.reversed;
        let left = links.state_count() - self.placed;
        // A step takes at least one state, and more as long as their links are few.
        let end = links.bounds[left];
        let first = links.bounds[..left - 1].partition_point(|&at| (end - at) as usize > STEP);
        let stretch = first.max(left.saturating_sub(STEP))..left;
        self.placed += stretch.len();
        for source in stretch.rev() {
            for at in (links.bounds[source] as usize..links.bounds[source + 1] as usize).rev() {
                if let Some(later) = at.checked_sub(2 * AHEAD) {
                    prefetch(bounds.as_ptr(), links.targets[later] as usize);
                    let end = bounds[links.targets[at - AHEAD] as usize];
                    prefetch(targets.as_ptr(), (end as usize).wrapping_sub(1));
                }
                let bound = &mut bounds[links.targets[at] as usize];
                *bound -= 1;
                targets[*bound as usize] = source as u32;
            }
        }
    }
}

#[test]
fn reversal_steps_are_short_however_many_links_a_state_has() {
    const STATES: u32 = 1024;
    let links = Links {
        bounds: (0..=STATES).map(|state| state * STATES).collect(),
        targets: (0..STATES).flat_map(|_| 0..STATES).collect(),
    };
    let handle = crate::Cancel::new();
    handle.cancel();
    let limits = crate::Limits::new().cancel(handle);
    let now = crate::clock::Instant::now();
    let budget = Budget {
        memory: &MemoryBudget::default(),
        deadline: &crate::limits::Deadline::new(&limits, now, std::time::Duration::ZERO),
    };
    let mut reversal = Reversal::default();
    let mut placed = 0;
    while reversal.complete(&links, budget).is_err() {
        assert!((reversal.placed - placed) * STATES as usize <= STEP);
        placed = reversal.placed;
    }
    // Each state is linked to all, so the links are their own reverse.
    let reversed = reversal.into_links();
    assert!(reversed.bounds == links.bounds && reversed.targets == links.targets);
}
