//! What `Bfs` asks of whichever engine does the work.

use super::rules::Rules;
use crate::query::Job;
use crate::{Error, SearchSpace};

#[derive(Debug)]
pub struct Core<S: SearchSpace, E, X> {
    pub rules: Rules<S>,
    pub engine: E,
    pub threads: X,
}

/// An engine that can run on the threads `X`, with the goal `G` and the progress callback `P`. What
/// it needs of the user stands as bounds on its impl.
#[diagnostic::on_unimplemented(
    message = "this engine cannot answer that question with this space, goal and threads",
    note = "`both_ends` needs `target` or `targets`, and has no `layers`",
    note = "`both_ends` takes no `threads`, and a cluster takes its own `workers`"
)]
pub trait Engine<S: SearchSpace, X, G, P> {
    fn search(
        &mut self,
        rules: &Rules<S>,
        threads: &X,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error>;
}

impl<S: SearchSpace, E, X> Core<S, E, X> {
    pub fn search<G, P>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error>
    where
        E: Engine<S, X, G, P>,
    {
        self.engine.search(&self.rules, &self.threads, job)
    }
}

/// Each field is filled in only for the questions that need it.
#[derive(Debug)]
pub struct Answer<T> {
    pub sizes: Vec<u64>,
    pub distance: Option<usize>,
    pub path: Vec<T>,
}

impl<T> Answer<T> {
    pub fn no_goal(sizes: Vec<u64>) -> Self {
        Self {
            sizes,
            distance: None,
            path: Vec::new(),
        }
    }

    pub fn goal(distance: usize, path: Vec<T>) -> Self {
        Self {
            sizes: Vec::new(),
            distance: Some(distance),
            path,
        }
    }
}

#[diagnostic::on_unimplemented(
    message = "a bit table keeps no paths",
    note = "ask for `distance`, or build a `distance_table` and take paths from that"
)]
pub trait KeepsPaths {}

/// The search tells all states apart. This is the default.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EveryState;

/// The search keeps one state of each class, after [`symmetric`](crate::Bfs::symmetric).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OnePerClass;
