//! The stack of a depth-first search: the successors of each state on its path.

use std::mem::needs_drop;

use crate::error::{Error, ErrorKind, Source};
use crate::limits::Deadline;
use crate::space::{SearchSpace, Successors};
use crate::store::Appender;
use crate::store::budget::{MemoryBudget, bytes};
use crate::store::clearing::drop_in_steps;
use crate::store::fused::SPARE;
use crate::store::heap::heap_of;

/// The states lie level after level: the starts, the successors of one of those, and so on. One state
/// of each level is on the path. In the last level it is the *current* one.
#[derive(Debug)]
pub struct DfsStack<T> {
    states: Vec<T>,
    /// Every level but the last.
    levels: Vec<Level>,
    /// The position of the current state. It is the length of `states` once their last level is done.
    current: usize,
    /// How many levels have not moved on since `copy_path`.
    copied: usize,
    /// The successors for which `states` had no room while it was lent.
    overflow: Vec<T>,
}

#[derive(Clone, Copy, Debug)]
struct Level {
    /// The position of the state that is on the path, and the end of its level.
    chosen: usize,
    end: usize,
}

impl<T> Default for DfsStack<T> {
    fn default() -> Self {
        Self {
            states: Vec::new(),
            levels: Vec::new(),
            current: 0,
            copied: 0,
            overflow: Vec::new(),
        }
    }
}

impl<T: Clone> DfsStack<T> {
    pub fn bytes(&self) -> u64 {
        bytes(&self.states) + bytes(&self.levels) + bytes(&self.overflow)
    }

    /// Empties the stack. If `deadline` stops that, it is of no use until it has been cleared again.
    pub fn clear(&mut self, deadline: &Deadline<'_>) -> Result<(), Error> {
        drop_in_steps(&mut self.states, deadline)?;
        self.levels.clear();
        self.current = 0;
        self.copied = 0;
        self.overflow.clear();
        Ok(())
    }

    /// Makes `starts` the only level of an empty stack.
    pub fn seed<S: SearchSpace<State = T>>(
        &mut self,
        space: &S,
        starts: &[T],
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        memory.reserve(&mut self.states, starts.len())?;
        memory.charge(heap_of_all(space, starts, memory))?;
        self.states.extend_from_slice(starts);
        Ok(())
    }

    /// `None` if the last level is done.
    #[inline]
    pub fn current(&self) -> Option<&T> {
        self.states.get(self.current)
    }

    /// Moves on to the next state of the last level.
    #[inline]
    pub fn skip(&mut self) {
        self.current += 1;
    }

    /// Adds the successors of the current state as a level. After an error nothing has changed.
    #[inline(always)]
    pub fn descend<S: SearchSpace<State = T>>(
        &mut self,
        space: &S,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        memory.reserve(&mut self.levels, 1)?;
        memory.reserve(&mut self.states, SPARE)?;
        let level = Level {
            chosen: self.current,
            end: self.states.len(),
        };
        let mut rare = LevelSpill {
            overflow: &mut self.overflow,
            error: None,
        };
        let list = Appender::new(&mut self.states, usize::MAX);
        let earlier = list.items();
        let mut sink = LevelSink {
            space,
            memory,
            list,
            rare: &mut rare,
        };
        space.successors(&earlier[level.chosen], &mut sink);
        let has_stored_all = sink.list.has_room();
        drop(sink);
        let error = rare.error;
        if !has_stored_all || error.is_some() {
            self.complete_or_undo(error.map_or(Ok(()), Err), level.end, space, memory)?;
        }
        self.levels.push(level);
        self.current = level.end;
        Ok(())
    }

    /// Ends a level that begins at `first`, and whose expansion has failed or used up the room.
    #[cold]
    #[inline(never)]
    fn complete_or_undo<S: SearchSpace<State = T>>(
        &mut self,
        generated: Result<(), Error>,
        first: usize,
        space: &S,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let outcome =
            generated.and_then(|()| memory.reserve(&mut self.states, self.overflow.len()));
        if let Err(error) = &outcome {
            memory.note_lost_successors(error);
            memory.release(heap_of_all(space, &self.overflow, memory));
            self.overflow.clear();
            self.truncate(first, space, memory);
        } else {
            self.states.append(&mut self.overflow);
        }
        outcome
    }

    /// Drops the last level, and moves on in the one before. Says whether there was one before.
    #[inline(always)]
    pub fn ascend<S: SearchSpace<State = T>>(&mut self, space: &S, memory: &MemoryBudget) -> bool {
        let Some(level) = self.levels.pop() else {
            return false;
        };
        self.truncate(level.end, space, memory);
        self.current = level.chosen + 1;
        self.copied = self.copied.min(self.levels.len());
        true
    }

    #[inline]
    fn truncate<S: SearchSpace<State = T>>(
        &mut self,
        len: usize,
        space: &S,
        memory: &MemoryBudget,
    ) {
        if needs_drop::<T>() {
            memory.release(heap_of_all(space, &self.states[len..], memory));
        }
        self.states.truncate(len);
    }

    /// The states of all levels.
    pub fn states(&self) -> &[T] {
        &self.states
    }

    /// The number of moves to the current state.
    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Looks for the middle state of the path in its second half. A walk that goes round a cycle
    /// comes to have it there, once the path is long enough (Brent, 1980).
    pub fn check_for_cycle(&self) -> Result<(), Error>
    where
        T: Eq,
    {
        let mut path = self.levels[self.depth() / 2..]
            .iter()
            .map(|level| &self.states[level.chosen]);
        let middle = path.next();
        let Some(between) = path.position(|state| Some(state) == middle) else {
            return Ok(());
        };
        let message = format!(
            "a `forgetful` search needs a space with no cycle, and this has one of length {}; \
             leave out `forgetful`",
            between + 1
        );
        Err(Error::new(ErrorKind::Cycle, message))
    }

    /// The path to the current state, from this `depth` on.
    pub fn path_from(&self, depth: usize) -> impl Iterator<Item = &T> + Clone {
        let ancestors = self.levels[depth..].iter().map(|level| level.chosen);
        ancestors.chain([self.current]).map(|at| &self.states[at])
    }

    /// Makes `copy`, which the last call has left, the path to the current state. It copies only what
    /// has changed, so a search that calls this at every step still does linear work.
    pub fn copy_path<S: SearchSpace<State = T>>(
        &mut self,
        copy: &mut Vec<T>,
        space: &S,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let changed = self.path_from(self.copied);
        let missing = (self.depth() + 1).saturating_sub(copy.len());
        memory.reserve(copy, missing)?;
        memory.charge(heap_of_all(space, changed.clone(), memory))?;
        memory.release(heap_of_all(space, &copy[self.copied..], memory));
        copy.truncate(self.copied);
        copy.extend(changed.cloned());
        self.copied = self.depth();
        Ok(())
    }
}

fn heap_of_all<'s, S: SearchSpace<State: 's>>(
    space: &S,
    states: impl IntoIterator<Item = &'s S::State>,
    memory: &MemoryBudget,
) -> u64 {
    states
        .into_iter()
        .map(|state| heap_of(space, state, memory))
        .sum()
}

/// The `out` that a space sees. Nothing rare touches its own fields, so they can stay in registers.
struct LevelSink<'a, 'r, S: SearchSpace> {
    space: &'a S,
    memory: &'a MemoryBudget,
    list: Appender<'a, S::State>,
    rare: &'a mut LevelSpill<'r, S::State>,
}

struct LevelSpill<'r, T> {
    overflow: &'r mut Vec<T>,
    error: Option<Error>,
}

impl<T> LevelSpill<'_, T> {
    /// This is inlined, since a state that went to a call would be built in memory on every push.
    #[inline(always)]
    fn spill(&mut self, state: T, heap: u64, memory: &MemoryBudget) {
        if self.make_room(heap, memory) {
            self.overflow.push(state);
        }
    }

    /// Says whether `overflow` can take a state that owns `heap` bytes.
    #[cold]
    #[inline(never)]
    fn make_room(&mut self, heap: u64, memory: &MemoryBudget) -> bool {
        if self.error.is_none() {
            let room = memory.reserve(self.overflow, 1);
            self.error = room.and_then(|()| memory.charge(heap)).err();
        }
        self.error.is_none()
    }
}

impl<A, S: SearchSpace> Successors<A, S::State> for LevelSink<'_, '_, S> {
    #[inline(always)]
    fn push(&mut self, _: A, state: S::State) {
        let heap = heap_of(self.space, &state, self.memory);
        if self.list.has_room() && self.memory.charge(heap).is_ok() {
            self.list.push(state);
        } else {
            // No later successor may overtake this one.
            self.list.close();
            self.rare.spill(state, heap, self.memory);
        }
    }

    #[inline(always)]
    fn push_ref(&mut self, action: A, state: &S::State) {
        self.push(action, state.clone());
    }

    fn fail(&mut self, error: impl Into<Source>) {
        let first = &mut self.rare.error;
        first.get_or_insert_with(|| Error::failed(error.into()));
    }
}
