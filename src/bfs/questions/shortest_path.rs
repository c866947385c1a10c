//! `shortest_path`, `distance` and `layers`: the questions that go straight to an engine.

use crate::bfs::engine::{Engine, Keep, KeepsPaths};
use crate::bfs::options::Bfs;
use crate::error::Error;
use crate::path::Path;
use crate::search::goal::NoGoal;
use crate::search::query::{Query, Question};
use crate::space::SearchSpace;
use crate::stats::Stats;

/// Breadth-first questions.
impl<S: SearchSpace, E, X, Y, G, P: FnMut(&Stats)> Query<'_, Bfs<S, E, X, Y>, G, P> {
    /// Looks no further than `depth` moves from a start. `Ok(None)` then proves only that no goal
    /// is that near.
    pub fn within(mut self, depth: usize) -> Self {
        self.set_most_moves(depth);
        self
    }

    /// A path with the fewest moves from a start to a goal. It is the same on every run if the
    /// space generates its successors in the same order.
    ///
    /// # Errors
    /// Like every question, if the search does not finish: see [`ErrorKind`](crate::ErrorKind).
    #[expect(clippy::type_complexity)]
    pub fn shortest_path(&mut self) -> Result<Option<Path<S::State, S::Action>>, Error>
    where
        E: Engine<S, X, G, P> + KeepsPaths,
    {
        self.ask(Question::Path, |core, job| {
            // `ask` has put the query's starts, goal and limits in `job`. `core` passes it on to
            // its engine, which by default is `InMemory::search` in `frontier/memory/mod.rs`.
            let answer = core.search(Keep::PARENTS, job)?;
            if answer.distance.is_none() {
                return Ok(None);
            }
            // The search has kept only states. Unless all moves have the same action, the states
            // of the path are expanded again to find the actions.
            core.rules
                .path(job.space, job.starts, answer.path_states)
                .map(Some)
        })
    }

    /// The fewest moves from a start to a goal.
    pub fn distance(&mut self) -> Result<Option<usize>, Error>
    where
        E: Engine<S, X, G, P>,
    {
        self.ask(Question::Distance, |core, job| {
            Ok(core.search(Keep::NOTHING, job)?.distance)
        })
    }

    /// How many states lie at each distance from the starts. It ignores goals.
    pub fn layers(&mut self) -> Result<Vec<u64>, Error>
    where
        E: Engine<S, X, NoGoal, P>,
    {
        self.ask(Question::Layers, |core, job| {
            Ok(core.search(Keep::SIZES, &mut job.without_goal())?.sizes)
        })
    }
}
