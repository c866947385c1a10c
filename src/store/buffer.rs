//! The buffer in which successors wait between their generation and their lookup.

use std::borrow::Cow;
use std::mem::needs_drop;

use super::budget::{MemoryBudget, bytes};
use crate::error::Error;

/// A new buffer is as large as the blocks that allocators keep at hand.
const FIRST_BYTES: usize = 1024;
/// Successors that own no more than this need not fit the memory limit. Most are soon dropped.
const UNCOUNTED_HEAP: u64 = 64 << 10;
const MOST_SPARES: usize = 64;

/// A generated state. Its label is what the engine must know of the edge, such as the cost.
#[derive(Clone, Debug)]
pub struct Successor<T, L> {
    pub state: T,
    pub label: L,
}

/// A first-in, first-out queue that is emptied before it is filled again.
///
/// States that own no heap are copied out from the front. The others must be moved out, which a
/// `Vec` allows only at the back, so their order is reversed first.
#[derive(Debug)]
pub struct SuccessorBuffer<T, L> {
    items: Vec<Successor<T, L>>,
    /// How many have been copied out.
    cursor: usize,
    is_reversed: bool,
    /// Discarded states, whose heap `push_ref` can use again.
    spares: Vec<T>,
}

impl<T, L> Default for SuccessorBuffer<T, L> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            cursor: 0,
            is_reversed: false,
            spares: Vec::new(),
        }
    }
}

impl<T, L> SuccessorBuffer<T, L> {
    pub fn len(&self) -> usize {
        self.items.len() - self.cursor
    }

    pub fn is_empty(&self) -> bool {
        self.items.len() == self.cursor
    }

    pub fn bytes(&self) -> u64 {
        bytes(&self.items) + bytes(&self.spares)
    }

    /// All that wait. They are in order as long as none has been taken.
    pub fn waiting(&self) -> &[Successor<T, L>] {
        &self.items[self.cursor..]
    }

    pub fn waiting_mut(&mut self) -> &mut [Successor<T, L>] {
        &mut self.items[self.cursor..]
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.cursor = 0;
        self.is_reversed = false;
    }

    /// Keeps the first `len`. None may have been taken.
    pub fn truncate(&mut self, len: usize) {
        while needs_drop::<T>() && self.items.len() > len {
            if let Some(last) = self.items.pop() {
                self.recycle(last.state);
            }
        }
        self.items.truncate(len);
    }

    /// Drops `state`, or keeps it for its heap.
    #[inline]
    pub fn recycle(&mut self, state: T) {
        if needs_drop::<T>() && self.spares.len() < self.spares.capacity() {
            self.spares.push(state);
        }
    }

    /// Adds to a buffer that is empty, or from which none has been taken.
    #[inline]
    pub fn writer<'a>(&'a mut self, memory: &'a MemoryBudget) -> SuccessorWriter<'a, T, L> {
        if self.is_empty() {
            self.clear();
        }
        debug_assert!(self.cursor == 0 && !self.is_reversed);
        SuccessorWriter {
            old_len: self.items.len(),
            buffer: self,
            memory,
            heap: 0,
            error: None,
        }
    }
}

impl<T: Clone, L: Copy> SuccessorBuffer<T, L> {
    /// The one that `take_first` would give.
    #[inline]
    pub fn first(&mut self) -> Option<&Successor<T, L>> {
        if !needs_drop::<T>() {
            return self.items.get(self.cursor);
        }
        if !self.is_reversed {
            self.items.reverse();
            self.is_reversed = true;
        }
        self.items.last()
    }

    /// Takes the one that `first` has just given.
    #[inline]
    pub fn take_first(&mut self) -> Successor<T, L> {
        if needs_drop::<T>() {
            return self.items.pop().expect("`first` has given a successor");
        }
        self.cursor += 1;
        self.items[self.cursor - 1].clone()
    }

    /// Like `take_first`, for one that is not wanted.
    #[inline]
    pub fn discard_first(&mut self) {
        if needs_drop::<T>() {
            let first = self.take_first();
            self.recycle(first.state);
        } else {
            self.cursor += 1;
        }
    }

    /// Moves the first `count` to `other`, which is empty. After an error nothing has moved.
    #[inline]
    pub fn move_to(
        &mut self,
        other: &mut Self,
        count: usize,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        other.clear();
        memory.reserve(&mut other.items, count)?;
        for _ in 0..count {
            self.first();
            other.items.push(self.take_first());
        }
        Ok(())
    }
}

/// Adds successors within the memory limit. It adds all of them, or else none.
#[derive(Debug)]
pub struct SuccessorWriter<'a, T, L> {
    buffer: &'a mut SuccessorBuffer<T, L>,
    old_len: usize,
    memory: &'a MemoryBudget,
    /// What the new states own. It is charged only once they are stored, but must fit the limit.
    heap: u64,
    error: Option<Error>,
}

impl<T: Clone, L> SuccessorWriter<'_, T, L> {
    /// `heap` is what the state owns.
    #[inline]
    pub fn push(&mut self, state: Cow<'_, T>, label: L, heap: u64) {
        let items = &mut self.buffer.items;
        self.heap += heap;
        if items.len() == items.capacity() || heap > 0 && self.heap > UNCOUNTED_HEAP {
            if self.error.is_none() {
                self.error = make_room(items, self.heap, self.memory).err();
            }
            if self.error.is_some() {
                return;
            }
        }
        let state = match state {
            Cow::Borrowed(state) if needs_drop::<T>() => self.copy(state),
            state => state.into_owned(),
        };
        self.buffer.items.push(Successor { state, label });
    }

    fn copy(&mut self, state: &T) -> T {
        if let Some(mut spare) = self.buffer.spares.pop() {
            spare.clone_from(state);
            return spare;
        }
        // Only a space that lends its states has a use for spares, and it can do without them.
        _ = self
            .memory
            .reserve_exact(&mut self.buffer.spares, MOST_SPARES);
        state.clone()
    }

    /// Takes the new successors back if `generated` is an error, or if one did not fit.
    #[inline]
    pub fn finish(self, generated: Result<(), Error>) -> Result<(), Error> {
        let outcome = generated.and(self.error.map_or(Ok(()), Err));
        if outcome.is_err() {
            self.buffer.items.truncate(self.old_len);
        }
        outcome
    }
}

/// Makes room for one more item, and checks that `heap` bytes would fit too.
#[inline(never)]
fn make_room<I>(items: &mut Vec<I>, heap: u64, memory: &MemoryBudget) -> Result<(), Error> {
    let more = match items.capacity() {
        0 => FIRST_BYTES / size_of::<I>().clamp(1, FIRST_BYTES),
        _ => 1,
    };
    memory.reserve(items, more)?;
    if heap > UNCOUNTED_HEAP {
        memory.afford(heap)?;
    }
    Ok(())
}
