//! The frontier in memory, on a pool. It shares out only the layers that are worth it, and either
//! way the result is the same.

use std::hash::BuildHasher;

use rayon::prelude::*;

use super::crew::{Crew, LONGEST_STRETCH};
use super::memory::{InMemory, MemoryFrontier};
use crate::bfs::engine::{Answer, Engine, Keep};
use crate::bfs::search::{End, Frontier, Status, search};
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::MonitorWith;
use crate::search::rules::Rules;
use crate::search::threads::Threads;
use crate::space::SearchSpace;
use crate::stats::Stats;

/// A layer is shared out if one thread would need longer than this for it.
const WORTH_SHARING_SECONDS: f64 = 200e-6;
/// Starting the pool must be worth it too.
const WORTH_STARTING_SECONDS: f64 = 5e-3;
/// About what it costs to hand a state's successors from thread to thread.
const HAND_OVER_SECONDS: f64 = 25e-9;
/// A layer of fewer states is never shared out.
const NARROW: usize = 16;
/// Each thread tests this many states for the goal at a time.
const GOAL_CHUNK: usize = 512;

impl<S, H, G, P> Engine<S, Threads, G, P> for InMemory<S::State, H>
where
    S: SearchSpace<State: Send + Sync> + Sync,
    H: BuildHasher + Send + Sync,
    G: Goal<S> + Sync,
    P: FnMut(&Stats) + Send,
{
    fn search(
        &mut self,
        rules: &Rules<S>,
        threads: &Threads,
        keep: Keep,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        if job.fresh {
            self.restart(keep, job.monitor.memory);
            self.crew = Crew::default();
        }
        let mut frontier = SharedFrontier {
            alone: self.reached.frontier(rules, &self.hashing, job),
            crew: &mut self.crew,
            threads,
            venue: Venue::CallingThread,
            is_wide: None,
        };
        let layers = &mut self.layers;
        let mut end = search(&mut frontier, layers, job.within, job.monitor)?;
        if end == End::Paused && frontier.venue == Venue::Moving {
            // The rest runs inside the pool, whose threads then stay awake between rounds.
            frontier.venue = Venue::Pool;
            end = threads.install(|| search(&mut frontier, layers, job.within, job.monitor))?;
        }
        drop(frontier);
        if !keep.table {
            self.crew = Crew::default();
        }
        self.answer(end, rules, job)
    }
}

/// Where the loop is running.
#[derive(Clone, Copy, PartialEq)]
enum Venue {
    CallingThread,
    /// It has paused, to be entered again inside the pool.
    Moving,
    Pool,
}

struct SharedFrontier<'a, S: SearchSpace, H, F> {
    alone: MemoryFrontier<'a, S, H, F>,
    crew: &'a mut Crew<S::State>,
    threads: &'a Threads,
    venue: Venue,
    /// Whether this layer is worth sharing, once that is decided.
    is_wide: Option<bool>,
}

impl<S, H, F, P> Frontier<P> for SharedFrontier<'_, S, H, F>
where
    S: SearchSpace<State: Send + Sync> + Sync,
    H: BuildHasher + Sync,
    F: Fn(&[S::State]) -> Option<usize> + Sync,
{
    #[inline]
    fn found(&self) -> u64 {
        Frontier::<P>::found(&self.alone)
    }

    #[inline]
    fn status(&self) -> Status {
        match self.venue {
            Venue::Moving => Status::Paused,
            _ => Frontier::<P>::status(&self.alone),
        }
    }

    #[inline]
    fn advance(&mut self, monitor: &mut MonitorWith<'_, P>) -> Result<(), Error> {
        if !self.crew.is_busy() && !self.is_worth_sharing(monitor) {
            return self.alone.advance(monitor);
        }
        if self.venue == Venue::CallingThread {
            self.venue = Venue::Moving;
            monitor.excuse_next_check();
            return Ok(());
        }
        let MemoryFrontier {
            rules,
            hashing,
            space,
            has_goal,
            ref find_goal,
            ..
        } = self.alone;
        let find_goal = |states: &[S::State]| {
            if has_goal {
                first_side_by_side(states, find_goal)
            } else {
                None
            }
        };
        self.alone.reached.lend(
            |loan| self.crew.round(loan, rules, space, hashing, monitor),
            &find_goal,
        )
    }

    #[inline]
    fn close_layer(
        &mut self,
        depth: usize,
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<u64, Error> {
        self.is_wide = None;
        self.alone.close_layer(depth, monitor)
    }
}

impl<S: SearchSpace, H, F> SharedFrontier<'_, S, H, F> {
    #[inline]
    fn is_worth_sharing<P>(&mut self, monitor: &MonitorWith<'_, P>) -> bool {
        let width = self.alone.reached.ready_to_expand();
        if width < NARROW {
            return false;
        }
        let is_wide = *self.is_wide.get_or_insert_with(|| {
            let each = monitor.elapsed().as_secs_f64() / monitor.stats.expanded.max(1) as f64;
            let is_long =
                width >= 2 * LONGEST_STRETCH || width as f64 * each > WORTH_SHARING_SECONDS;
            let others = self.threads.size() - 1;
            is_long
                && others > 0
                && (self.venue == Venue::Pool || each * others as f64 > HAND_OVER_SECONDS)
        });
        let has_begun = self.venue == Venue::Pool;
        is_wide && (has_begun || monitor.elapsed().as_secs_f64() > WORTH_STARTING_SECONDS)
    }
}

fn first_side_by_side<T: Sync>(
    states: &[T],
    find_goal: &(impl Fn(&[T]) -> Option<usize> + Sync),
) -> Option<usize> {
    if states.len() < 2 * GOAL_CHUNK {
        return find_goal(states);
    }
    let chunks = states.par_chunks(GOAL_CHUNK).enumerate();
    chunks.find_map_first(|(chunk, states)| Some(chunk * GOAL_CHUNK + find_goal(states)?))
}
