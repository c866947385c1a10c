//! The state that comes nearest to what is wanted, by the user's measure.

use std::hash::BuildHasher;

use crate::bfs::engine::{Engine, Keep};
use crate::bfs::frontier::{InMemory, Located};
use crate::bfs::options::Bfs;
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::EveryState;
use crate::search::measuring::Measuring;
use crate::search::query::{Query, Question};
use crate::space::SearchSpace;
use crate::stats::Stats;

/// The nearest state, where a goal is out of reach.
impl<S, H, X, G, P> Query<'_, Bfs<S, InMemory<S::State, H>, X, EveryState>, G, P>
where
    S: SearchSpace,
    H: BuildHasher,
    P: FnMut(&Stats),
{
    /// A shortest path to a goal. If no goal can be reached, it leads to the state with the least
    /// `measure` instead, and of several such to one that needs the fewest moves. The query needs no
    /// goal. `None` means that there is no start.
    ///
    /// Without a goal in reach it visits every state, so give a large space a
    /// [`within`](Query::within).
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// // These moves reach no odd number.
    /// let mut bfs = Bfs::new(from_fn(|&n: &i32| [n - 2, n + 4]));
    /// let path = bfs.start(0).target(7).within(10).path_to_nearest(|n| n.abs_diff(7))?;
    /// assert_eq!(path.unwrap().states(), [0, 4, 8]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the search does not finish, or if a measure is NaN.
    #[expect(clippy::type_complexity)]
    pub fn path_to_nearest<M: PartialOrd>(
        &mut self,
        measure: impl FnMut(&S::State) -> M,
    ) -> Result<Option<Path<S::State, S::Action>>, Error>
    where
        InMemory<S::State, H>: Engine<S, X, G, P>,
    {
        self.ask(Question::Nearest, |core, job| {
            let mut path_states = core.search(Keep::TREE, job)?.path_states;
            let states = core.engine.reached.store().items();
            if path_states.is_empty() && !states.is_empty() {
                let position = job.resume(|measuring: &mut Measuring, job| {
                    measuring.finish(states, measure, job.monitor)
                })?;
                let depth = depth_at(position, core.engine.layers.sizes());
                path_states = core.engine.states_to(Located { position, depth })?;
            }
            core.engine.release(&core.rules, job);
            if path_states.is_empty() {
                return Ok(None);
            }
            core.rules
                .path(job.space, job.starts, path_states)
                .map(Some)
        })
    }
}

/// The depth of the state at `position`, given the sizes of the layers.
fn depth_at(position: usize, sizes: &[u64]) -> usize {
    let mut end = 0;
    let is_before = |&&size: &&u64| {
        end += size;
        end <= position as u64
    };
    sizes.iter().take_while(is_before).count()
}
