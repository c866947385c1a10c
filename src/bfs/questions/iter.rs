//! States one at a time, in breadth-first order.

use std::hash::BuildHasher;
use std::iter::FusedIterator;

use crate::bfs::engine::Keep;
use crate::bfs::frontier::{InMemory, MemoryFrontier, SpaceAndGoal};
use crate::bfs::options::Bfs;
use crate::bfs::search::{End, Frontier, Status, search};
use crate::error::Error;
use crate::search::monitor::Monitor;
use crate::search::query::{Query, Question};
use crate::search::threads::OneThread;
use crate::space::SearchSpace;
use crate::stats::Stats;

type Sequential<S, H, Y> = Bfs<S, InMemory<<S as SearchSpace>::State, H>, OneThread, Y>;

/// Lazy iteration.
impl<S, H, Y, G, P> Query<'_, Sequential<S, H, Y>, G, P>
where
    S: SearchSpace,
    H: BuildHasher,
    P: FnMut(&Stats),
{
    /// Searches on until more than `given` states are found, and says whether there may be others.
    #[inline(never)]
    fn find_more(&mut self, given: u64) -> Result<bool, Error> {
        self.ask(Question::Iterate, |core, job| {
            let engine = &mut core.engine;
            if job.fresh {
                engine.restart(Keep::NOTHING, job.monitor.memory);
            }
            let job = &mut job.without_goal();
            let problem = SpaceAndGoal::of(&core.rules, job);
            let InMemory {
                reached,
                hashing,
                layers,
                ..
            } = engine;
            let frontier = MemoryFrontier::new(reached, &problem, hashing, job.starts);
            let frontier = &mut PausedAfter { frontier, given };
            Ok(search(frontier, layers, job.within, job.monitor)? == End::Paused)
        })
    }

    /// Each reachable state with its depth, nearest first. It searches at most one batch ahead of
    /// the caller, so the space may be infinite. It ignores goals, and ends after an error. The time
    /// limit covers all of its searching together.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let mut bfs = Bfs::new(from_fn(|&n: &u64| [n * 2, n * 3]));
    /// let nearest: Vec<_> = bfs.start(1).into_states().take(4).collect::<Result<_, _>>()?;
    /// assert_eq!(nearest, [(1, 0), (2, 1), (3, 1), (4, 2)]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[doc(alias = "bfs_reach")]
    pub fn into_states(self) -> impl FusedIterator<Item = Result<(S::State, usize), Error>> {
        self.into_found(Self::find_more, |query, nth| {
            let engine = &query.engine().core.engine;
            let store = engine.reached.store();
            let state = &store.items()[(nth - store.forgotten()) as usize];
            (state.clone(), engine.layers.count())
        })
    }
}

/// Pauses as soon as there are new states, which therefore all have one depth.
struct PausedAfter<F> {
    frontier: F,
    given: u64,
}

impl<F: Frontier> Frontier for PausedAfter<F> {
    #[inline]
    fn found(&self) -> u64 {
        self.frontier.found()
    }

    #[inline]
    fn status(&self) -> Status {
        if self.frontier.found() > self.given {
            Status::Paused
        } else {
            self.frontier.status()
        }
    }

    #[inline]
    fn advance(&mut self, _: &mut usize, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        // No extra layers, since the new states must all have one depth.
        self.frontier.advance(&mut 0, monitor)
    }

    #[inline]
    fn close_layer(&mut self, depth: usize, monitor: &mut Monitor<'_>) -> Result<u64, Error> {
        self.frontier.close_layer(depth, monitor)
    }
}
