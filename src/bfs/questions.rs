//! The questions that every breadth-first engine shares.

use super::Bfs;
use super::engine::{Engine, KeepsPaths};
use crate::goal::NoGoal;
use crate::query::Question;
use crate::{Error, Path, Query, SearchSpace, Stats};

/// Breadth-first questions.
impl<S: SearchSpace, E, X, Y, G, P: FnMut(&Stats)> Query<'_, Bfs<S, E, X, Y>, G, P> {
    /// Looks no further than `depth` moves from a start. `Ok(None)` then proves only that no goal
    /// is that near.
    pub fn within(mut self, depth: usize) -> Self {
        (self.most_moves, self.paused) = (depth, None);
        self
    }

    /// A path with the fewest moves from a start to a goal. It is the same on every run if the
    /// space lists its moves in the same order.
    ///
    /// # Errors
    /// Like every question, if the search does not finish: see [`ErrorKind`](crate::ErrorKind).
    #[expect(clippy::type_complexity)]
    pub fn shortest_path(&mut self) -> Result<Option<Path<S::State, S::Action>>, Error>
    where
        E: Engine<S, X, G, P> + KeepsPaths,
    {
        self.ask(Question::Path, |core, mut job| {
            let answer = core.search(&mut job)?;
            answer
                .distance
                .map(|_| core.rules.path(job.space, job.starts, &answer.path))
                .transpose()
        })
    }

    /// The fewest moves from a start to a goal.
    pub fn distance(&mut self) -> Result<Option<usize>, Error>
    where
        E: Engine<S, X, G, P>,
    {
        self.ask(Question::Distance, |core, mut job| {
            Ok(core.search(&mut job)?.distance)
        })
    }

    /// How many states lie at each distance from the starts. It ignores goals.
    pub fn layers(&mut self) -> Result<Vec<u64>, Error>
    where
        E: Engine<S, X, NoGoal, P>,
    {
        self.ask(Question::Layers, |core, job| {
            Ok(core.search(&mut job.without_goal())?.sizes)
        })
    }
}
