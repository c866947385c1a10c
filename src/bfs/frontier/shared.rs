//! The frontier in memory, on a pool. It shares out only the layers that are worth it, and either
//! way the result is the same.

use std::hash::{BuildHasher, Hash};

use rayon::prelude::*;

use super::memory::{BfsProblem, InMemory, MemoryFrontier, SpaceAndGoal};
use super::workers::{LONGEST_STRETCH, WorkerSet};
use crate::bfs::engine::{Answer, Engine, Keep};
use crate::bfs::search::{End, Frontier, Status, search};
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::Monitor;
use crate::search::rules::Rules;
use crate::search::threads::Threads;
use crate::space::SearchSpace;
use crate::stats::Stats;
use crate::store::batch::MOST_EXPANDED;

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
            self.workers = WorkerSet::default();
        }
        rules.check_repeat(job.space, job.starts, job.monitor)?;
        let problem = SpaceAndGoal::of(rules, job);
        let Job { starts, within, .. } = *job;
        let monitor = &mut *job.monitor;
        let executor = Executor::CallingThread;
        let mut end = self.run_shared(&problem, starts, within, threads, executor, monitor)?;
        if end.is_none() {
            // The rest runs inside the pool, whose threads then stay awake between rounds.
            end = threads.install(|| {
                self.run_shared(&problem, starts, within, threads, Executor::Pool, monitor)
            })?;
        }
        if !keep.table {
            self.workers = WorkerSet::default();
        }
        let end = end.expect("a search moves to the pool only once");
        self.answer(end, &problem, monitor.deadline)
    }
}

impl<T: Clone + Eq + Hash + Send + Sync, H: BuildHasher + Sync> InMemory<T, H> {
    /// Returns `None` if the search has paused to move to the pool.
    fn run_shared(
        &mut self,
        problem: &(dyn BfsProblem<T, H> + Sync),
        starts: &[T],
        within: usize,
        threads: &Threads,
        executor: Executor,
        monitor: &mut Monitor<'_>,
    ) -> Result<Option<End>, Error> {
        let mut frontier = SharedFrontier {
            alone: MemoryFrontier::new(&mut self.reached, problem, &self.hashing, starts),
            problem,
            workers: &mut self.workers,
            threads,
            executor,
            // A search moves to the pool in a layer that is worth sharing.
            is_wide: (executor == Executor::Pool).then_some(true),
        };
        let end = search(&mut frontier, &mut self.layers, within, monitor)?;
        Ok((frontier.executor != Executor::Moving).then_some(end))
    }
}

/// Where the loop is running.
#[derive(Clone, Copy, PartialEq)]
enum Executor {
    CallingThread,
    /// It has paused, to be entered again inside the pool.
    Moving,
    Pool,
}

struct SharedFrontier<'a, T, H> {
    alone: MemoryFrontier<'a, T, H>,
    problem: &'a (dyn BfsProblem<T, H> + Sync),
    workers: &'a mut WorkerSet<T>,
    threads: &'a Threads,
    executor: Executor,
    /// Whether this layer is worth sharing, once that is decided.
    is_wide: Option<bool>,
}

impl<T, H> Frontier for SharedFrontier<'_, T, H>
where
    T: Clone + Eq + Hash + Send + Sync,
    H: BuildHasher + Sync,
{
    fn found(&self) -> u64 {
        self.alone.found()
    }

    fn status(&self) -> Status {
        match self.executor {
            Executor::Moving => Status::Paused,
            _ => self.alone.status(),
        }
    }

    fn advance(
        &mut self,
        extra_layers: &mut usize,
        monitor: &mut Monitor<'_>,
    ) -> Result<(), Error> {
        if !self.workers.is_busy() && !self.is_worth_sharing(monitor) {
            let extra_layers = if *extra_layers > 0 && self.has_quick_runs(monitor) {
                extra_layers
            } else {
                &mut 0
            };
            return self.alone.advance(extra_layers, monitor);
        }
        if self.executor == Executor::CallingThread {
            self.executor = Executor::Moving;
            monitor.excuse_next_check();
            return Ok(());
        }
        let problem = self.problem;
        let hashing = self.alone.hashing;
        self.alone.reached.lend(
            |search| self.workers.round(search, problem, hashing, monitor),
            |states| first_goal_in_parallel(states, problem),
        )
    }

    fn close_layer(&mut self, depth: usize, monitor: &mut Monitor<'_>) -> Result<u64, Error> {
        self.is_wide = None;
        self.alone.close_layer(depth, monitor)
    }
}

impl<T: Clone + Eq + Hash, H> SharedFrontier<'_, T, H> {
    /// Whether a whole run is known to be so quick that none of its layers could be worth sharing.
    fn has_quick_runs(&self, monitor: &Monitor<'_>) -> bool {
        let least_seconds = self.alone.facts.thresholds.shared_layer_seconds;
        monitor.stats.expanded >= MOST_EXPANDED as u64
            && seconds_per_expansion(monitor) * (MOST_EXPANDED as f64) < least_seconds
    }

    fn is_worth_sharing(&mut self, monitor: &Monitor<'_>) -> bool {
        let width = self.alone.reached.ready_to_expand();
        let least = self.alone.facts.thresholds;
        if width < least.shared_width {
            return false;
        }
        let is_wide = *self.is_wide.get_or_insert_with(|| {
            let each = seconds_per_expansion(monitor);
            let is_long =
                width >= 2 * LONGEST_STRETCH || width as f64 * each >= least.shared_layer_seconds;
            let others = self.threads.size() - 1;
            is_long
                && others > 0
                && (self.executor == Executor::Pool
                    || each * others as f64 >= least.transfer_seconds)
        });
        let has_begun = self.executor == Executor::Pool;
        is_wide && (has_begun || monitor.elapsed().as_secs_f64() >= least.pool_start_seconds)
    }
}

fn seconds_per_expansion(monitor: &Monitor<'_>) -> f64 {
    monitor.elapsed().as_secs_f64() / monitor.stats.expanded.max(1) as f64
}

fn first_goal_in_parallel<T: Clone + Sync, H>(
    states: &[T],
    problem: &(dyn BfsProblem<T, H> + Sync),
) -> Option<usize> {
    if states.len() < 2 * GOAL_CHUNK || !problem.facts().has_goal {
        return problem.first_goal(states);
    }
    let chunks = states.par_chunks(GOAL_CHUNK).enumerate();
    chunks.find_map_first(|(chunk, states)| Some(chunk * GOAL_CHUNK + problem.first_goal(states)?))
}
