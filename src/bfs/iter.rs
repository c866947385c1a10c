//! States one at a time, in breadth-first order.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::iter::FusedIterator;

use super::threads::OneThread;
use super::walk::Step;
use super::{Bfs, InMemory};
use crate::query::Question;
use crate::{Error, Query, SearchSpace, Stats};

type Sequential<S, H, Y> = Bfs<S, InMemory<<S as SearchSpace>::State, H>, OneThread, Y>;

/// Lazy iteration.
impl<S, H, Y, G, P> Query<'_, Sequential<S, H, Y>, G, P>
where
    S: SearchSpace,
    H: BuildHasher,
    P: FnMut(&Stats),
{
    /// Finds the next few states, and returns their depth.
    fn next_states(&mut self, out: &mut VecDeque<S::State>) -> Result<usize, Error> {
        let depth = self.ask(Question::Iterate, |core, mut job| {
            let engine = &mut core.engine;
            engine.begin(&job);
            // Calling the last new state a goal stops the walk before its depth changes.
            let mut take = |states: &[S::State]| {
                out.extend(states.iter().cloned());
                states.len().checked_sub(1)
            };
            while engine.review(&core.rules, &mut job, &mut take)? == Step::Expand {
                engine.expand(&core.rules, &mut job)?;
            }
            Ok(engine.walk.sizes.len())
        })?;
        self.paused = Some(Question::Iterate);
        Ok(depth)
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
    pub fn into_states(self) -> impl FusedIterator<Item = Result<(S::State, usize), Error>> {
        let (mut query, mut ready, mut depth, mut failed) = (self, VecDeque::new(), 0, false);
        let next = move || {
            if ready.is_empty() && !failed {
                match query.next_states(&mut ready) {
                    Ok(next_depth) => depth = next_depth,
                    Err(error) => {
                        failed = true;
                        return Some(Err(error));
                    }
                }
            }
            ready.pop_front().map(|state| Ok((state, depth)))
        };
        std::iter::from_fn(next).fuse()
    }
}
