//! A round of work on a pool. Hands expand stretches of the queue side by side and screen the
//! successors against the store, which then takes them in the order of one thread.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rayon::prelude::*;

use super::memory::BfsProblem;
use crate::error::{Error, Postponed};
use crate::search::monitor::Monitor;
use crate::store::shared::Lane;
use crate::store::{Batch, Budget, Demand, Hashing, Parents, Store};

const HANDS_A_THREAD: usize = 2;
pub const LONGEST_STRETCH: usize = 4096;

/// What a round may change of a search in memory.
pub struct Loan<'a, T> {
    pub store: &'a mut Store<T>,
    pub parents: Option<&'a mut Parents>,
    pub stuck: Option<&'a mut Vec<usize>>,
    pub todo: &'a mut Range<usize>,
    pub failure: &'a mut Postponed,
}

/// The hands, in the order of their stretches. Those that have one come first.
#[derive(Debug)]
pub struct Crew<T> {
    hands: Vec<Hand<T>>,
    busy: usize,
    /// How many states a hand can expand before its lane is full, as far as is known.
    stretch: usize,
}

/// Aligned so that hands share no cache line.
#[derive(Debug)]
#[repr(align(128))]
struct Hand<T> {
    lane: Lane<T>,
    /// Where its stretch ends.
    end: usize,
    batch: Batch<T>,
    /// The positions of the states that it has found to have no move, if those are kept.
    stuck: Option<Vec<usize>>,
    /// Why it cannot expand its next state.
    failure: Postponed,
}

impl<T> Default for Crew<T> {
    fn default() -> Self {
        Self {
            hands: Vec::new(),
            busy: 0,
            // A stretch that overfills its lane keeps the other hands waiting, so the first are short.
            stretch: 16,
        }
    }
}

impl<T> Crew<T> {
    pub fn is_busy(&self) -> bool {
        self.busy > 0
    }
}

impl<T: Clone + Eq + Hash + Send + Sync> Crew<T> {
    /// Says whether all successors of the states that it has taken are stored.
    pub fn round<H: BuildHasher + Sync>(
        &mut self,
        loan: Loan<'_, T>,
        problem: &(dyn BfsProblem<T, H> + Sync),
        hashing: &Hashing<H>,
        monitor: &mut Monitor<'_>,
    ) -> Result<bool, Error> {
        let budget = monitor.budget();
        let store = loan.store;
        store.allow_sharing(budget.memory);
        let width = usize::MAX;
        store.make_room(Demand { more: 0, width }, hashing, budget)?;
        self.deal(loan.todo, loan.stuck.is_some());

        let hands = &mut self.hands[..self.busy];
        let waiting = |hands: &[Hand<T>]| hands.iter().map(Hand::waiting).sum::<usize>();
        let before = waiting(hands);
        let work = |hand: &mut Hand<T>| hand.expand(store, problem, hashing, budget);
        let outcomes = hands.par_iter_mut().with_max_len(1).map(work);
        let outcome = outcomes.reduce(|| Ok(()), Result::and);
        monitor.stats.expanded += (before - waiting(hands)) as u64;
        outcome?;

        // The hands after one that has not finished must wait for it.
        let finished = hands.iter().take_while(|hand| hand.waiting() == 0).count();
        let mut stuck = loan.stuck;
        if let Some(stuck) = &mut stuck {
            let noted = hands.iter().flat_map(|hand| &hand.stuck).map(Vec::len);
            budget.memory.reserve(stuck, noted.sum())?;
        }
        let ready = hands.iter_mut().take(finished + 1);
        let mut lanes: Vec<_> = ready.map(|hand| &mut hand.lane).collect();
        let fitting = lanes.iter().filter_map(|lane| lane.fitting_length()).min();
        let heap_of = |state: &T| <dyn BfsProblem<T, H>>::heap(problem, state);
        store.add_lanes(&mut lanes, loan.parents, hashing, heap_of, budget)?;
        if let Some(stuck) = stuck {
            let ready = hands.iter_mut().take(finished + 1);
            for noted in ready.flat_map(|hand| &mut hand.stuck) {
                stuck.append(noted);
            }
        }
        if let Some(fitting) = fitting {
            let longest = LONGEST_STRETCH.min(4 * self.stretch);
            self.stretch = fitting.clamp(1, longest as u64) as usize;
        }
        if let Some(hand) = hands.get_mut(finished) {
            hand.lane.begin(hand.lane.next_parent());
            loan.failure.hold_unless_limit(hand.failure.raise())?;
        }
        self.hands.rotate_left(finished);
        self.busy -= finished;
        if loan.failure.is_held() {
            // As on one thread, `todo` begins with the state that has failed.
            loan.todo.start = self.hands[0].lane.next_parent();
            self.busy = 0;
        }
        Ok(!self.is_busy())
    }

    /// Gives the idle hands the next stretches of `todo`.
    fn deal(&mut self, todo: &mut Range<usize>, keeps_stuck: bool) {
        if self.hands.is_empty() {
            let threads = rayon::current_num_threads();
            let new_hand = || Hand::new(threads, keeps_stuck);
            self.hands.resize_with(threads * HANDS_A_THREAD, new_hand);
        }
        let length = todo.len().div_ceil(self.hands.len()).min(self.stretch);
        while let Some(hand) = self.hands.get_mut(self.busy)
            && todo.start < todo.end
        {
            hand.lane.begin(todo.start);
            todo.start = todo.end.min(todo.start + length);
            hand.end = todo.start;
            self.busy += 1;
        }
    }
}

impl<T: Clone + Eq + Hash + Send + Sync> Hand<T> {
    fn new(owners: usize, keeps_stuck: bool) -> Self {
        Self {
            lane: Lane::new(owners),
            end: 0,
            batch: Batch::default(),
            stuck: keeps_stuck.then(Vec::new),
            failure: Postponed::default(),
        }
    }

    fn waiting(&self) -> usize {
        self.end - self.lane.next_parent()
    }

    /// Goes on until its stretch is done, its lane is full or a state fails. Only memory is an
    /// error here: out of time, it just stops, so that the round still adds what it has.
    fn expand<H: BuildHasher>(
        &mut self,
        store: &Store<T>,
        problem: &dyn BfsProblem<T, H>,
        hashing: &Hashing<H>,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        while self.waiting() > 0 && !self.lane.is_full() && !self.failure.is_held() {
            let outcome = self.expand_batch(store, problem, hashing, budget);
            self.failure.hold_unless_limit(outcome)?;
            if budget.deadline.has_passed() {
                break;
            }
        }
        store.route(&mut self.lane, budget.memory)
    }

    fn expand_batch<H: BuildHasher>(
        &mut self,
        store: &Store<T>,
        problem: &dyn BfsProblem<T, H>,
        hashing: &Hashing<H>,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        let first = self.lane.next_parent();
        let states = &store.items()[first..self.end];
        let batch = &mut self.batch;
        let expanded = problem.expand_batch(states, batch, budget.memory)?;
        let next = batch.check_next();
        problem.rank_keys(batch, store.rank_count())?;
        store.hash_keys(batch, hashing);
        // If a limit has this batch done again, its states are noted twice, which does no harm.
        if let Some(stuck) = &mut self.stuck {
            budget.memory.reserve(stuck, expanded)?;
            batch.note_stuck(first..first + expanded, stuck);
        }
        let heap_of = |state: &T| problem.heap(state);
        store.sift(
            batch,
            expanded,
            states.len(),
            &mut self.lane,
            heap_of,
            budget.memory,
        )?;
        next
    }
}
