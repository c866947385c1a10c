//! IDA* on a pool. Threads take the waiting states in the order of one thread, and each dives below
//! its own for a while. The first goal or failure in that order wins, so the path is that of one
//! thread. What is left of each dive goes back in its place for the next round.

use std::hash::Hash;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::deepening::{Deepening, Ending};
use super::dive::{Dive, Findings, Terrain};
use super::pruning::MoveRule;
use crate::error::{Error, Postponed};
use crate::limits::Deadline;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::MonitorWith;
use crate::search::threads::Threads;
use crate::space::{Cost, Weighted};
use crate::stats::Stats;

/// A search stays on one thread until it has expanded this many states.
const SMALL_SEARCH: u64 = 4096;
/// A round ends once a thread has found this many states, or a small share of all so far. Work on
/// later states is wasted if the goal turns up among earlier ones.
const LONGEST_ROUND: u64 = 1 << 14;
const ROUNDS_SO_FAR: u64 = 32;
/// Handing over a state copies the path to it, so deeper ones stay with their dive.
const DEEPEST_SHARED: usize = 1024;

impl<T: Clone + Eq + Hash + Send + Sync, C: Cost> Deepening<T, C> {
    pub fn search_on<S, G, P>(
        &mut self,
        threads: &Threads,
        job: &mut Job<'_, '_, S, G, P>,
        rule: impl MoveRule<S>,
        heuristic: impl Fn(&T) -> C + Sync,
    ) -> Result<(), Error>
    where
        S: Weighted<State = T, Cost = C> + Sync,
        G: Goal<S> + Sync,
        P: FnMut(&Stats) + Send,
    {
        let is_large = |stats: &Stats| stats.expanded >= SMALL_SEARCH && threads.size() > 1;
        let heuristic = &heuristic;
        let has_ended = self.search(
            job,
            &mut &*heuristic,
            |search, terrain, heuristic, monitor| {
                search.dive_alone(terrain, rule, heuristic, monitor)
            },
            is_large,
        )?;
        if !has_ended {
            threads.install(|| {
                self.search(
                    job,
                    &mut &*heuristic,
                    |search, terrain, heuristic, monitor| {
                        search.round(terrain, rule, *heuristic, monitor)
                    },
                    |_| false,
                )
            })?;
        }
        Ok(())
    }

    fn round<S: Weighted<State = T, Cost = C> + Sync, G: Goal<S> + Sync, P>(
        &mut self,
        terrain: &Terrain<'_, S, G>,
        rule: impl MoveRule<S>,
        heuristic: &(impl Fn(&T) -> C + Sync),
        monitor: &MonitorWith<'_, P>,
    ) -> Result<(), Error> {
        let next = self
            .unfinished
            .last()
            .and_then(|&dive| self.dives[dive].top());
        let count = rayon::current_num_threads();
        let most_expanded = monitor.expansions_left / count as u64;
        if most_expanded == 0 || next.is_none_or(|next| next.arrival.depth > DEEPEST_SHARED) {
            return self.dive_alone(terrain, rule, heuristic, monitor);
        }
        let mut divers = self.idle_divers(count, terrain)?;
        let length = (monitor.stats.found / ROUNDS_SO_FAR).min(LONGEST_ROUND);
        let round = SharedRound {
            dealer: Mutex::new(Dealer {
                dives: &mut self.dives,
                unfinished: &mut self.unfinished,
                next_ticket: 0,
            }),
            most_found: length.min(monitor.states_left() / divers.len() as u64),
            most_expanded,
            stride: monitor.stride().into(),
            is_over: AtomicBool::new(false),
            deadline: monitor.deadline,
        };
        let side_by_side = divers.par_iter_mut().with_max_len(1);
        side_by_side.for_each(|diver| diver.work(&round, terrain, rule, heuristic));
        self.merge(divers)
    }

    /// Takes `count` dives that have no work out of the list, adding some if need be.
    fn idle_divers<S: Weighted, G>(
        &mut self,
        count: usize,
        terrain: &Terrain<'_, S, G>,
    ) -> Result<Vec<Diver<T, C>>, Error> {
        let holds_goal = |at| matches!(self.ending, Some(Ending::Goal { dive, .. }) if dive == at);
        let is_idle = |&at: &usize| self.dives[at].is_finished() && !holds_goal(at);
        let mut idle: Vec<usize> = (0..self.dives.len()).filter(is_idle).collect();
        idle.retain(|at| !self.unfinished.contains(at));
        while idle.len() < count {
            terrain.memory.charge(size_of::<Dive<T, C>>() as u64 * 2)?;
            idle.push(self.dives.len());
            self.dives.push(Dive::default());
        }
        let diver = |&place: &usize| Diver {
            dive: std::mem::take(&mut self.dives[place]),
            place,
            ticket: 0,
            outcome: Ok(None),
        };
        Ok(idle[..count].iter().map(diver).collect())
    }

    /// Puts the divers' dives back, in the order of their states.
    fn merge(&mut self, mut divers: Vec<Diver<T, C>>) -> Result<(), Error> {
        divers.sort_by_key(|diver| std::cmp::Reverse(diver.ticket));
        let mut limit = Ok(());
        for diver in divers {
            let dive = diver.place;
            self.dives[dive] = diver.dive;
            self.collect(dive);
            let ending = match diver.outcome {
                Ok(goal) => goal.map(|(depth, cost)| Ending::Goal { dive, depth, cost }),
                Err(error) if !error.is_limit() => {
                    Some(Ending::Failed(Postponed::from(Some(error))))
                }
                Err(error) => {
                    limit = Err(error);
                    None
                }
            };
            if !self.dives[dive].is_finished() {
                self.unfinished.push(dive);
            }
            if ending.is_some() {
                // All work that is listed so far comes after this ending.
                for later in self.unfinished.drain(..) {
                    self.dives[later].give_up();
                }
                self.ending = ending;
            }
        }
        limit
    }
}

/// What the threads of a round share.
struct SharedRound<'a, T, C: Cost> {
    dealer: Mutex<Dealer<'a, T, C>>,
    most_found: u64,
    /// Each thread's share of the expansions that are left, and its steps between two looks at the clock.
    most_expanded: u64,
    stride: u64,
    is_over: AtomicBool,
    deadline: &'a Deadline<'a>,
}

/// Hands out the waiting states, and numbers them.
struct Dealer<'a, T, C: Cost> {
    dives: &'a mut [Dive<T, C>],
    unfinished: &'a mut Vec<usize>,
    next_ticket: usize,
}

/// One thread's part in a round. Aligned so that divers share no cache line.
#[repr(align(128))]
struct Diver<T, C: Cost> {
    dive: Dive<T, C>,
    /// Where the dive belongs in the search's list.
    place: usize,
    /// That of the last state which it has taken.
    ticket: usize,
    outcome: Result<Option<(usize, C)>, Error>,
}

impl<T: Clone + Eq + Hash, C: Cost> Diver<T, C> {
    fn work<S: Weighted<State = T, Cost = C>, G: Goal<S>>(
        &mut self,
        round: &SharedRound<'_, T, C>,
        terrain: &Terrain<'_, S, G>,
        rule: impl MoveRule<S>,
        heuristic: impl Fn(&T) -> C,
    ) {
        self.outcome = self.dive_on(round, terrain, rule, heuristic);
        // A thread that has stopped would be idle until the next round, so that starts soon.
        round.is_over.store(true, Relaxed);
    }

    fn dive_on<S: Weighted<State = T, Cost = C>, G: Goal<S>>(
        &mut self,
        round: &SharedRound<'_, T, C>,
        terrain: &Terrain<'_, S, G>,
        rule: impl MoveRule<S>,
        heuristic: impl Fn(&T) -> C,
    ) -> Result<Option<(usize, C)>, Error> {
        loop {
            if self.dive.is_finished() && !self.take_next(round, terrain)? {
                return Ok(None);
            }
            let steps = round
                .stride
                .min(round.most_expanded - self.dive.findings.expanded);
            let goal = self
                .dive
                .run(steps, round.most_found, terrain, rule, &heuristic)?;
            let Findings {
                found, expanded, ..
            } = self.dive.findings;
            let has_had_enough = found >= round.most_found || expanded == round.most_expanded;
            if goal.is_some()
                || has_had_enough
                || round.is_over.load(Relaxed)
                || round.deadline.has_passed()
            {
                return Ok(goal);
            }
        }
    }

    /// Says whether a state was waiting.
    fn take_next<S: Weighted<State = T, Cost = C>, G>(
        &mut self,
        round: &SharedRound<'_, T, C>,
        terrain: &Terrain<'_, S, G>,
    ) -> Result<bool, Error> {
        let mut dealer = round.dealer.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(&next) = dealer.unfinished.last() else {
            return Ok(false);
        };
        let other = &mut dealer.dives[next];
        if other
            .top()
            .is_none_or(|next| next.arrival.depth > DEEPEST_SHARED)
        {
            return Ok(false);
        }
        self.dive.take_over(other, terrain)?;
        if other.is_finished() {
            dealer.unfinished.pop();
        }
        self.ticket = dealer.next_ticket;
        dealer.next_ticket += 1;
        Ok(true)
    }
}
