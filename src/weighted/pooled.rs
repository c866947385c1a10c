//! A best-first search on a pool. Threads list and screen the moves of the next nodes, and work out
//! their estimates. One thread then gives those nodes their turns.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::ahead::{Bundle, Lister};
use super::best_first::{BestFirst, Hold, Pace, Stop, Team};
use super::course::Counts;
use super::heading::Heading;
use super::host::{Blind, Guess, Host, list_alone, plan_alone};
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::threads::Threads;
use crate::space::{Cost, Weighted};
use crate::stats::Stats;

/// A search with fewer nodes waiting stays on one thread.
const FEWEST_QUEUED: usize = 2048;
/// A round may be wasted, if the goal is near. So it holds one node for each so many dead ends,
/// which a search that dives straight at its goal does not have.
const DEAD_ENDS_A_NODE: u64 = 16;
const SMALLEST_ROUND: usize = 32;
/// Enough for 64 cores.
const LARGEST_ROUND: usize = 8192;
const LARGEST_BUNDLE: usize = 64;
const BUNDLES_A_THREAD: usize = 8;
/// A round lists no more once its moves take this much. Its other nodes are listed in their turn.
const ROUND_BYTES_A_THREAD: u64 = 4 << 20;
/// With fewer ties than this on average, a round takes higher priorities too.
const FEW_TIES: u64 = 64;

/// A heuristic that threads can share, or none.
pub trait SharedEstimate<T, C>: Sync {
    const IS_BLIND: bool = false;

    fn estimate(&self, state: &T) -> C;
}

impl<T, C: Cost> SharedEstimate<T, C> for Blind {
    const IS_BLIND: bool = true;

    #[inline(always)]
    fn estimate(&self, _: &T) -> C {
        C::no_cost()
    }
}

impl<T, C, F: Fn(&T) -> C + Sync> SharedEstimate<T, C> for Guess<F> {
    #[inline(always)]
    fn estimate(&self, state: &T) -> C {
        (self.0)(state)
    }
}

impl<S, H, G, P, E, D> Host<S, H, G, P, E, D> for Threads
where
    S: Weighted<State: Send + Sync> + Sync,
    H: BuildHasher + Send + Sync,
    G: Goal<S> + Sync,
    P: FnMut(&Stats) + Send,
    E: SharedEstimate<S::State, S::Cost>,
    D: Heading<S> + Sync,
{
    fn search(
        &self,
        search: &mut BestFirst<S, H>,
        heading: &D,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<u32>, Error> {
        let mut team = Pooled {
            heuristic: &*heuristic,
            threads: self,
            size: None,
        };
        let mut stop = search.search(heading, &mut team, job)?;
        if stop == Stop::Paused {
            team.size = Some(self.size());
            job.monitor.excuse_next_check();
            // The rest runs inside the pool, whose threads then stay awake between rounds.
            stop = self.install(|| search.search(heading, &mut team, job))?;
        }
        match stop {
            Stop::Goal(node) => Ok(Some(node)),
            _ => Ok(None),
        }
    }
}

struct Pooled<'a, E> {
    heuristic: &'a E,
    threads: &'a Threads,
    /// That of the pool, once the search runs inside it.
    size: Option<usize>,
}

impl<S, H, D, E> Team<S, H, D> for Pooled<'_, E>
where
    S: Weighted<State: Send + Sync> + Sync,
    H: BuildHasher + Sync,
    D: Heading<S> + Sync,
    E: SharedEstimate<S::State, S::Cost>,
{
    const IS_BLIND: bool = E::IS_BLIND;
    const FEWEST_COUNTED: usize = FEWEST_QUEUED / 2;

    #[inline(always)]
    fn estimate(&mut self, state: &S::State) -> S::Cost {
        self.heuristic.estimate(state)
    }

    #[inline(always)]
    fn plan(&self, counts: &Counts) -> Pace {
        let earned = (counts.dead_ends / DEAD_ENDS_A_NODE).min(LARGEST_ROUND as u64) as usize;
        if counts.queued < FEWEST_QUEUED || earned < SMALLEST_ROUND || self.threads.size() == 1 {
            return plan_alone::<S::Cost>(counts, E::IS_BLIND);
        }
        let Some(size) = self.size else {
            return Pace::Pause;
        };
        // Past the ties, the farther a node is held the likelier it gets cheaper before its turn.
        let only_ties = counts.turns >= FEW_TIES * counts.rises;
        let most = if only_ties {
            earned
        } else {
            earned.min(counts.queued / 16)
        };
        Pace::Hold(Hold {
            most,
            bundle_size: (most / (size * BUNDLES_A_THREAD)).clamp(1, LARGEST_BUNDLE),
            only_ties,
            is_shared: true,
        })
    }

    fn list(
        &mut self,
        bundles: &mut [Bundle<S>],
        round: Hold,
        lister: &Lister<'_, S, H, D>,
    ) -> u64 {
        let Some(size) = self.size.filter(|_| round.is_shared) else {
            return list_alone(bundles, lister);
        };
        let most_bytes = size as u64 * ROUND_BYTES_A_THREAD;
        let mut kept_bytes = bundles.iter().map(Bundle::bytes).sum();
        if kept_bytes > most_bytes {
            for bundle in &mut *bundles {
                kept_bytes -= bundle.shed(lister.budget.memory);
            }
        }
        let bytes = AtomicU64::new(kept_bytes);
        let heuristic = self.heuristic;
        let list = |bundle: &mut Bundle<S>| {
            if bytes.load(Relaxed) > most_bytes || lister.budget.deadline.has_passed() {
                return 0;
            }
            let before = bundle.bytes();
            let listed = bundle.list(lister);
            bundle.estimate(|state| heuristic.estimate(state), lister.budget.memory);
            if bundle.bytes() > before {
                bytes.fetch_add(bundle.bytes() - before, Relaxed);
            }
            listed
        };
        bundles.par_iter_mut().with_max_len(1).map(list).sum()
    }
}
