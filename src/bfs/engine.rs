//! What the questions of `Bfs` ask of whichever engine does the work.

use crate::error::Error;
use crate::search::job::Job;
use crate::search::rules::Rules;
use crate::space::SearchSpace;

#[derive(Debug)]
pub struct Core<S: SearchSpace, E, X> {
    pub rules: Rules<S>,
    pub engine: E,
    pub threads: X,
}

/// A place for the states of a [`Bfs`](crate::Bfs) that can search `S` on the threads `X`, with the
/// goal `G` and the progress callback `P`. What it needs of those stands as bounds on its impl.
#[diagnostic::on_unimplemented(
    message = "this engine cannot answer that question with this space, goal and threads",
    note = "`both_ends` needs `target` or `targets`, and has no `layers`",
    note = "`both_ends` takes no `threads`, and a cluster takes its own `workers`"
)]
pub trait Engine<S: SearchSpace, X, G, P> {
    #[doc(hidden)]
    fn search(
        &mut self,
        rules: &Rules<S>,
        threads: &X,
        keep: Keep,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error>;
}

impl<S: SearchSpace, E, X> Core<S, E, X> {
    pub fn search<G, P>(
        &mut self,
        keep: Keep,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error>
    where
        E: Engine<S, X, G, P>,
    {
        self.engine.search(&self.rules, &self.threads, keep, job)
    }
}

/// What a question needs an engine to record.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keep {
    /// The size of each layer.
    pub sizes: bool,
    /// The way to each state.
    pub parents: bool,
    /// Every state, which stays in the engine until the question takes it.
    pub table: bool,
    /// Each depth in a table in full, where a bit table would keep only its remainder.
    pub whole_depths: bool,
    /// The expanded states that have no move. The search pauses until the question takes them.
    pub stuck: bool,
}

impl Keep {
    pub const NOTHING: Self = Self {
        sizes: false,
        parents: false,
        table: false,
        whole_depths: false,
        stuck: false,
    };
    pub const SIZES: Self = Self {
        sizes: true,
        ..Self::NOTHING
    };
    pub const PARENTS: Self = Self {
        parents: true,
        ..Self::NOTHING
    };
    pub const TABLE: Self = Self {
        table: true,
        ..Self::SIZES
    };
    pub const TREE: Self = Self {
        parents: true,
        ..Self::TABLE
    };
    pub const DEPTHS: Self = Self {
        whole_depths: true,
        ..Self::TABLE
    };
}

#[derive(Debug)]
pub struct Answer<T> {
    /// The depth of the nearest goal.
    pub distance: Option<usize>,
    /// The states from a start to that goal, if parents were kept.
    pub path_states: Vec<T>,
    /// The sizes of the finished layers, if those were kept and no table was.
    pub sizes: Vec<u64>,
}

impl<T> Answer<T> {
    pub fn no_goal(sizes: Vec<u64>) -> Self {
        Self {
            distance: None,
            path_states: Vec::new(),
            sizes,
        }
    }

    pub fn goal(distance: usize, path_states: Vec<T>) -> Self {
        Self {
            distance: Some(distance),
            path_states,
            sizes: Vec::new(),
        }
    }
}

/// A place for the states of a [`Bfs`](crate::Bfs) that can give a path: any but the bit table.
#[diagnostic::on_unimplemented(
    message = "a bit table keeps no paths",
    note = "ask for `distance`, or build a `distance_table` and take paths from that"
)]
pub trait KeepsPaths {}
