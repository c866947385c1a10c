//! Expansion while probes stay in the cache: each successor is looked up and stored as it is pushed.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use super::bitset::BitWriter;
use super::budget::MemoryBudget;
use super::buffer::{SuccessorBuffer, SuccessorWriter};
use super::hashing::Hashing;
use super::heap::heap_of;
use super::index::{IndexWriter, Vacancy, is_at};
use super::parents::Parents;
use super::raw::Appender;
use super::strides::may_fit;
use super::visited::{TableKind, VisitedSet};
use crate::error::{Error, Source};
use crate::space::{Ranked, SearchSpace, Successors};

/// A run needs room for this many states, and ends before it has less. Few states have more moves
/// that are new, so few overflow.
pub const SPARE: usize = 16;

/// Stored states that are expanded in one go.
#[derive(Debug)]
pub struct Run<'a, T> {
    /// The rest of the layer to expand. It is left with the positions that were not expanded.
    pub todo: Range<usize>,
    /// No state from this position on is expanded.
    pub stop: usize,
    /// How many more layers the run may go on to. It counts them down.
    pub extra_layers: &'a mut usize,
    /// The run ends once the list is longer than this.
    pub longest_list: usize,
    /// Is left with the length of the list, less the successors of a state that has failed.
    pub testable: usize,
    pub tested: Tested,
    /// Whether the goal is tested after each expansion. A goal or a stuck state then ends the run.
    pub is_eager: bool,
    /// Gets the positions of the states that have no successor. It must have room for them.
    pub stuck: Option<&'a mut Vec<usize>>,
    pub parents: Option<&'a mut Parents>,
    /// Gets the successors of the last expanded state for which there was no room.
    pub overflow: &'a mut SuccessorBuffer<T, ()>,
    pub memory: &'a MemoryBudget,
}

/// How far a list has been tested for the goal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tested {
    pub count: usize,
    pub last_is_goal: bool,
}

impl Tested {
    /// Tests the new states of `list`, up to the first goal, and says whether there is one.
    #[inline(always)]
    pub fn catch_up<T>(&mut self, list: &[T], first_goal: impl Fn(&[T]) -> Option<usize>) -> bool {
        if !self.last_is_goal {
            let goal = first_goal(&list[self.count..]);
            self.count = goal.map_or(list.len(), |at| self.count + at + 1);
            self.last_is_goal = goal.is_some();
        }
        self.last_is_goal
    }
}

/// Where a table has a state.
pub enum Lookup<V> {
    Known,
    Vacant(V),
    /// Its rank is out of range.
    Nowhere,
}

/// A table, as a fused loop uses it.
pub trait Finder<T> {
    type Vacancy;

    fn find(&mut self, state: &T, list: &[T]) -> Lookup<Self::Vacancy>;
    fn fill(&mut self, vacancy: Self::Vacancy, position: usize);
}

struct ByKey<'a, K> {
    index: IndexWriter<'a>,
    key_of: K,
}

impl<T: Eq, K: Fn(&T) -> u64> Finder<T> for ByKey<'_, K> {
    type Vacancy = Vacancy;

    #[inline(always)]
    fn find(&mut self, state: &T, list: &[T]) -> Lookup<Vacancy> {
        let key = (self.key_of)(state);
        match self.index.probe(key, |at| is_at(list, at, state)) {
            Ok(_) => Lookup::Known,
            Err(vacancy) => Lookup::Vacant(vacancy),
        }
    }

    #[inline(always)]
    fn fill(&mut self, vacancy: Vacancy, position: usize) {
        self.index.fill(vacancy, position);
    }
}

struct ByBit<'a, S> {
    bits: BitWriter<'a>,
    space: &'a S,
    rank_count: u64,
}

impl<S: Ranked> Finder<S::State> for ByBit<'_, S> {
    type Vacancy = u64;

    #[inline(always)]
    fn find(&mut self, state: &S::State, _: &[S::State]) -> Lookup<u64> {
        let rank = self.space.rank(state);
        if self.bits.contains(rank) {
            Lookup::Known
        } else if rank < self.rank_count {
            Lookup::Vacant(rank)
        } else {
            Lookup::Nowhere
        }
    }

    #[inline(always)]
    fn fill(&mut self, rank: u64, _: usize) {
        self.bits.insert(rank);
    }
}

impl<T: Clone + Eq + Hash> VisitedSet<T> {
    /// Adds the new successors of a run to a hashed store.
    #[inline]
    pub fn expand_hashed<S: SearchSpace<State = T>>(
        &mut self,
        space: &S,
        hashing: &Hashing<impl BuildHasher>,
        run: &mut Run<'_, T>,
        first_goal: impl Fn(&[T]) -> Option<usize> + Copy,
    ) -> Result<(), Error> {
        debug_assert_eq!(self.kind, TableKind::Index);
        let room = self.room();
        let strides = self.index.strides().copied();
        let index = self.index.writer();
        // Each kind of key gets a loop of its own, so that no successor pays for the choice.
        match strides {
            Some(strides) if may_fit::<T>() => {
                let key_of = |state: &T| strides.key(state);
                let finder = ByKey { index, key_of };
                expand::<true, S>(space, &mut self.list, room, finder, run, first_goal)
            }
            _ => {
                let key_of = |state: &T| hashing.key(state);
                let finder = ByKey { index, key_of };
                expand::<true, S>(space, &mut self.list, room, finder, run, first_goal)
            }
        }
    }

    /// As [`expand_hashed`](VisitedSet::expand_hashed), for a dense store.
    #[inline]
    pub fn expand_ranked<S: Ranked<State = T>>(
        &mut self,
        space: &S,
        run: &mut Run<'_, T>,
        first_goal: impl Fn(&[T]) -> Option<usize> + Copy,
    ) -> Result<(), Error> {
        debug_assert_eq!(self.kind, TableKind::Bits);
        let room = self.room();
        let finder = ByBit {
            bits: self.bits.writer(),
            space,
            rank_count: self.rank_count,
        };
        if run.is_eager || run.stuck.is_some() {
            expand::<true, S>(space, &mut self.list, room, finder, run, first_goal)
        } else {
            expand::<false, S>(space, &mut self.list, room, finder, run, first_goal)
        }
    }
}

/// The textbook's inner loop. Each successor goes to [`Sink::insert`], which stores it if it is new.
/// Without `MAY_STOP`, the run must be neither eager nor keep stuck states.
#[inline(always)]
fn expand<const MAY_STOP: bool, S: SearchSpace>(
    space: &S,
    list: &mut Vec<S::State>,
    room: usize,
    finder: impl Finder<S::State>,
    run: &mut Run<'_, S::State>,
    first_goal: impl Fn(&[S::State]) -> Option<usize> + Copy,
) -> Result<(), Error> {
    let longest_list = run.longest_list.min(list.len() + room - SPARE);
    let mut rare = Rare {
        overflow: run.overflow.writer(run.memory),
        memory: run.memory,
        failure: None,
    };
    let mut sink = Sink {
        space,
        list: Appender::new(list, room),
        finder,
        longest_list,
        is_stuck: false,
        rare: &mut rare,
    };
    let mut parents = run.parents.as_deref_mut().map(Parents::writer);
    // These are copies, so that they can stay in registers.
    let is_eager = run.is_eager;
    let mut tested = run.tested;
    let mut next = run.todo.start;
    let mut before = sink.list.len();
    'run: loop {
        for state in &sink.list.items()[next..run.todo.end.min(run.stop)] {
            before = sink.list.len();
            sink.is_stuck = true;
            space.successors(state, &mut sink);
            if let Some(parents) = &mut parents {
                parents.record(next, before..sink.list.len());
            }
            next += 1;
            if sink.list.len() > sink.longest_list {
                break 'run;
            }
            if !MAY_STOP {
                continue;
            }
            if sink.is_stuck
                && let Some(stuck) = &mut run.stuck
            {
                stuck.push(next - 1);
                if is_eager {
                    break 'run;
                }
            }
            if is_eager && tested.catch_up(sink.list.items(), first_goal) {
                break 'run;
            }
        }
        // Setting up a run costs as much as a narrow layer, so the run takes the next layer if all of it fits.
        let end = sink.list.len();
        let has_next = *run.extra_layers > 0 && next < end && end <= run.stop;
        if !has_next || !is_eager && tested.catch_up(sink.list.items(), first_goal) {
            break;
        }
        debug_assert_eq!(next, run.todo.end);
        *run.extra_layers -= 1;
        run.todo.end = end;
    }

    run.testable = sink.list.len();
    drop(sink);
    run.tested = tested;
    run.todo.start = next;

    let generated = rare.failure.map_or(Ok(()), Err);
    if let Err(error) = rare.overflow.finish(generated) {
        // Some successors are lost. Generating them all again adds nothing twice.
        run.todo.start -= 1;
        run.testable = before;
        return Err(error);
    }
    Ok(())
}

/// The `out` that a space sees. Nothing rare touches its own fields, so they can stay in registers.
struct Sink<'a, 'r, S: SearchSpace, F> {
    space: &'a S,
    list: Appender<'a, S::State>,
    finder: F,
    /// The run ends once the list is longer than this.
    longest_list: usize,
    /// Whether the state that is being expanded has shown no move so far.
    is_stuck: bool,
    rare: &'a mut Rare<'r, S::State>,
}

/// What a sink needs only once it has no room, or the space fails.
struct Rare<'r, T> {
    overflow: SuccessorWriter<'r, T, ()>,
    memory: &'r MemoryBudget,
    failure: Option<Error>,
}

impl<T: Clone> Rare<'_, T> {
    #[inline]
    fn pays(&self, heap: u64) -> bool {
        self.memory.charge(heap).is_ok()
    }

    #[cold]
    #[inline(never)]
    fn overflow(&mut self, state: T, heap: u64) {
        self.overflow.push(Cow::Owned(state), (), heap);
    }

    #[cold]
    fn fail(&mut self, source: Source) {
        self.failure.get_or_insert_with(|| Error::failed(source));
    }
}

impl<S: SearchSpace, F: Finder<S::State>> Sink<'_, '_, S, F> {
    #[inline(always)]
    fn insert(&mut self, state: Cow<'_, S::State>) {
        self.is_stuck = false;
        let vacancy = match self.finder.find(&state, self.list.items()) {
            Lookup::Known => return,
            Lookup::Vacant(vacancy) => Some(vacancy),
            Lookup::Nowhere => None,
        };
        let state = state.into_owned();
        let heap = heap_of(self.space, &state, self.rare.memory);
        match vacancy {
            Some(vacancy) if self.list.has_room() && (heap == 0 || self.rare.pays(heap)) => {
                self.finder.fill(vacancy, self.list.len());
                self.list.push(state);
            }
            _ => {
                // No later successor may overtake this one.
                self.list.close();
                self.end_run();
                self.rare.overflow(state, heap);
            }
        }
    }

    /// Has the run end after this expansion, at no cost to the loop: the list is never empty.
    #[inline]
    fn end_run(&mut self) {
        self.longest_list = 0;
    }
}

impl<A, S: SearchSpace, F: Finder<S::State>> Successors<A, S::State> for Sink<'_, '_, S, F> {
    #[inline(always)]
    fn push(&mut self, _: A, state: S::State) {
        self.insert(Cow::Owned(state));
    }

    #[inline(always)]
    fn push_ref(&mut self, _: A, state: &S::State) {
        self.insert(Cow::Borrowed(state));
    }

    fn fail(&mut self, error: impl Into<Source>) {
        self.end_run();
        self.rare.fail(error.into());
    }
}
