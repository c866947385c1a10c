//! What all engines share: a search is an engine, then a query, then a question.

use std::fmt;
use std::time::Duration;

use smallvec::SmallVec;

use crate::goal::{GoalFn, NoGoal, SpaceGoal, Targets};
use crate::store::Meter;
use crate::watch::Watch;
use crate::{Error, ErrorKind, Limits, SearchSpace, Stats};

/// The fields that every engine has.
#[derive(Debug)]
pub struct Base<S> {
    pub space: S,
    pub limits: Limits,
    pub stats: Stats,
    pub meter: Meter,
}

impl<S> Base<S> {
    pub fn new(space: S) -> Self {
        Self {
            space,
            limits: Limits::new(),
            stats: Stats::default(),
            meter: Meter::default(),
        }
    }
}

/// An engine, as a query sees it.
pub trait Searcher {
    type Space: SearchSpace;
    type Core;

    fn base(&self) -> &Base<Self::Space>;
    fn split(&mut self) -> (&mut Base<Self::Space>, &mut Self::Core);
}

type StateOf<E> = <<E as Searcher>::Space as SearchSpace>::State;

#[diagnostic::on_unimplemented(
    message = "a search under symmetry takes only the space's own goal",
    note = "it visits one state of each class, and would miss a goal that tells them apart"
)]
pub trait TakesAnyGoal {}

/// What a search must record. A stopped search carries on only if it is asked the same again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Layers,
    Distance,
    Path,
    AllPaths,
    Iterate,
    Table,
    GoalTable,
    Patterns,
    #[cfg(feature = "disk")]
    Load,
}

/// One call of a question, as an engine sees it.
#[derive(Debug)]
pub struct Job<'j, 'w, S: SearchSpace, G, P> {
    pub space: &'j S,
    pub starts: &'j [S::State],
    pub goal: &'j G,
    pub within: usize,
    pub question: Question,
    /// Whether to start over, rather than carry on.
    pub fresh: bool,
    pub watch: &'j mut Watch<'w, P>,
}

/// The query that built a table. A saved table is loaded only by the same query.
#[derive(Debug)]
#[cfg_attr(not(feature = "disk"), expect(dead_code))]
pub(crate) struct Origin<T> {
    pub starts: Vec<T>,
    pub within: usize,
    /// [`MOVES`], or the type of the costs.
    pub unit: &'static str,
}

pub(crate) const MOVES: &str = "moves";

impl<'j, 'w, S: SearchSpace, G, P> Job<'j, 'w, S, G, P> {
    pub(crate) fn origin(&self, unit: &'static str) -> Origin<S::State> {
        Origin {
            starts: self.starts.to_vec(),
            within: self.within,
            unit,
        }
    }

    pub fn without_goal(self) -> Job<'j, 'w, S, NoGoal, P> {
        let Self {
            space,
            starts,
            within,
            question,
            fresh,
            watch,
            ..
        } = self;
        Job {
            space,
            starts,
            goal: &NoGoal,
            within,
            question,
            fresh,
            watch,
        }
    }
}

enum Held<'e, E> {
    Borrowed(&'e mut E),
    Owned(Box<E>),
}

impl<E> Held<'_, E> {
    fn get(&self) -> &E {
        match self {
            Self::Borrowed(engine) => engine,
            Self::Owned(engine) => engine,
        }
    }

    fn get_mut(&mut self) -> &mut E {
        match self {
            Self::Borrowed(engine) => engine,
            Self::Owned(engine) => engine,
        }
    }
}

/// Starts and a goal, ready for a question. An engine's `start`, `starts` and `into_query` make one.
///
/// A question has three outcomes, which never blur. `Ok(Some(_))` is a best answer. `Ok(None)` is a
/// proof that there is none. `Err(_)` means that the search did not finish.
///
/// If a limit stops a question, asking it again carries on from there:
///
/// ```
/// use statesearch::{Bfs, Limits, from_fn};
///
/// let mut bfs = Bfs::new(from_fn(|&n: &u32| [n + 1])).limits(Limits::new().states(10));
/// let mut query = bfs.start(0).target(99);
/// assert!(query.distance().unwrap_err().is_limit());
///
/// query.set_limits(Limits::new().states(100));
/// assert_eq!(query.distance()?, Some(99));
/// assert_eq!(query.stats().expanded, 99);
/// # Ok::<(), statesearch::Error>(())
/// ```
#[must_use = "a query does nothing until it is asked a question"]
pub struct Query<'e, E: Searcher, G = SpaceGoal, P = fn(&Stats)> {
    engine: Held<'e, E>,
    pub(crate) starts: SmallVec<[StateOf<E>; 1]>,
    goal: G,
    has_own_goal: bool,
    progress: Option<P>,
    /// In place of the engine's.
    limits: Option<Limits>,
    pub(crate) most_moves: usize,
    /// The question that can be carried on.
    pub(crate) paused: Option<Question>,
}

impl<'e, E: Searcher> Query<'e, E> {
    pub(crate) fn borrowing(
        engine: &'e mut E,
        starts: impl IntoIterator<Item = StateOf<E>>,
    ) -> Self {
        Self::new(Held::Borrowed(engine), starts.into_iter().collect())
    }

    pub(crate) fn owning(engine: E, starts: impl IntoIterator<Item = StateOf<E>>) -> Self {
        Self::new(Held::Owned(Box::new(engine)), starts.into_iter().collect())
    }

    fn new(engine: Held<'e, E>, starts: SmallVec<[StateOf<E>; 1]>) -> Self {
        Self {
            engine,
            starts,
            goal: SpaceGoal,
            has_own_goal: false,
            progress: None,
            limits: None,
            most_moves: usize::MAX,
            paused: None,
        }
    }
}

impl<'e, E: Searcher, P> Query<'e, E, SpaceGoal, P> {
    /// Looks for a state that `is_goal` accepts, in place of the space's own goal.
    pub fn goal<F: Fn(&StateOf<E>) -> bool>(self, is_goal: F) -> Query<'e, E, GoalFn<F>, P>
    where
        E: TakesAnyGoal,
    {
        self.with_goal(GoalFn(is_goal))
    }

    /// Looks for `state`, in place of the space's own goal.
    pub fn target(self, state: StateOf<E>) -> Query<'e, E, Targets<StateOf<E>>, P>
    where
        E: TakesAnyGoal,
    {
        self.targets([state])
    }

    /// Looks for the nearest of `states`, in place of the space's own goal.
    pub fn targets(
        self,
        states: impl IntoIterator<Item = StateOf<E>>,
    ) -> Query<'e, E, Targets<StateOf<E>>, P>
    where
        E: TakesAnyGoal,
    {
        self.with_goal(Targets::new(states))
    }

    fn with_goal<G>(self, goal: G) -> Query<'e, E, G, P> {
        let Self {
            engine,
            starts,
            progress,
            limits,
            most_moves,
            ..
        } = self;
        Query {
            engine,
            starts,
            goal,
            has_own_goal: true,
            progress,
            limits,
            most_moves,
            paused: None,
        }
    }
}

impl<'e, E: Searcher, G, P: FnMut(&Stats)> Query<'e, E, G, P> {
    /// Calls `report` after each layer, and about ten times a second inside a long one or in a
    /// search that has no layers.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let mut totals = Vec::new();
    /// let mut bfs = Bfs::new(from_fn(|&n: &u32| [2 * n, 2 * n + 1]));
    /// bfs.start(1).within(3).on_progress(|stats| totals.push(stats.found)).layers()?;
    /// assert_eq!(totals, [1, 3, 7, 15]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn on_progress<F: FnMut(&Stats)>(self, report: F) -> Query<'e, E, G, F> {
        let Self {
            engine,
            starts,
            goal,
            has_own_goal,
            limits,
            most_moves,
            paused,
            ..
        } = self;
        Query {
            engine,
            starts,
            goal,
            has_own_goal,
            progress: Some(report),
            limits,
            most_moves,
            paused,
        }
    }

    /// Sets limits for this query alone, in place of the engine's.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.set_limits(limits);
        self
    }

    /// Like [`limits`](Query::limits), so that a stopped question can carry on.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = Some(limits);
    }

    /// The engine that `into_query` gave to this query. `None` if the query only borrows its engine.
    pub fn into_engine(self) -> Option<E> {
        if let Held::Owned(engine) = self.engine {
            Some(*engine)
        } else {
            None
        }
    }

    /// What the query has done so far.
    pub fn stats(&self) -> Stats {
        self.engine().base().stats
    }

    pub(crate) fn engine(&self) -> &E {
        self.engine.get()
    }

    /// Runs `answer` with the engine's core, and keeps the statistics and the place to carry on.
    pub(crate) fn ask<R>(
        &mut self,
        question: Question,
        answer: impl FnOnce(&mut E::Core, Job<'_, '_, E::Space, G, P>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        // Taken first, so that a panic in user code leaves nothing to carry on.
        let fresh = self.paused.take() != Some(question);
        let (
            Base {
                space,
                limits,
                stats,
                meter,
            },
            core,
        ) = self.engine.get_mut().split();
        if fresh {
            *stats = Stats::default();
            meter.restart();
        }
        if !self.has_own_goal
            && matches!(
                question,
                Question::Distance | Question::Path | Question::AllPaths
            )
            && !space.has_goal()
        {
            let message = "this space has no goal of its own: give the query a `goal`, a `target` or `targets`";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        let limits = self.limits.as_ref().unwrap_or(limits);
        meter.limit = limits.memory;
        // An iterator asks many times over, and its time limit covers them all.
        let spent = if question == Question::Iterate {
            stats.elapsed
        } else {
            Duration::ZERO
        };
        let watch = &mut Watch::new(limits, spent, stats, meter, self.progress.as_mut());
        let (starts, goal, within) = (&self.starts[..], &self.goal, self.most_moves);
        let result = answer(
            core,
            Job {
                space,
                starts,
                goal,
                within,
                question,
                fresh,
                watch,
            },
        );
        watch.update();
        if result.as_ref().is_err_and(Error::is_limit) {
            self.paused = Some(question);
        }
        result
    }
}

impl<E: Searcher, G, P> fmt::Debug for Query<'_, E, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("stats", &self.engine.get().base().stats)
            .finish_non_exhaustive()
    }
}

/// Gives an engine with the fields `base` and `core` the words that all engines share.
macro_rules! engine_words {
    ($engine:ident<S: $bound:ident $(, $param:ident)*>, $core:ty) => {
        impl<S: $bound $(, $param)*> $crate::query::Searcher for $engine<S $(, $param)*> {
            type Space = S;
            type Core = $core;

            fn base(&self) -> &$crate::query::Base<S> {
                &self.base
            }

            fn split(&mut self) -> (&mut $crate::query::Base<S>, &mut $core) {
                (&mut self.base, &mut self.core)
            }
        }

        impl<S: $bound $(, $param)*> $engine<S $(, $param)*> {
            /// Sets the limits of every later query.
            pub fn limits(mut self, limits: $crate::Limits) -> Self {
                self.set_limits(limits);
                self
            }

            /// Replaces the limits of an engine that is already in place.
            pub fn set_limits(&mut self, limits: $crate::Limits) {
                self.base.limits = limits;
            }

            /// A query from one state.
            pub fn start(&mut self, state: S::State) -> $crate::Query<'_, Self> {
                self.starts([state])
            }

            /// A query from all of `states` at once.
            pub fn starts(&mut self, states: impl IntoIterator<Item = S::State>) -> $crate::Query<'_, Self> {
                $crate::Query::borrowing(self, states)
            }

            /// A query that owns its engine, so that it can be kept in a struct from frame to frame.
            pub fn into_query<'e>(self, starts: impl IntoIterator<Item = S::State>) -> $crate::Query<'e, Self> {
                $crate::Query::owning(self, starts)
            }

            /// What the latest query did, whether it finished or not.
            pub fn stats(&self) -> $crate::Stats {
                self.base.stats
            }

            /// The space.
            pub fn space(&self) -> &S {
                &self.base.space
            }

            /// The space, to change it between queries.
            pub fn space_mut(&mut self) -> &mut S {
                &mut self.base.space
            }
        }

        impl<S: $bound $(, $param)*> std::fmt::Debug for $engine<S $(, $param)*> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($engine))
                    .field("limits", &self.base.limits)
                    .field("stats", &self.base.stats)
                    .finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use engine_words;
