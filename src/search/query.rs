//! Starts and a goal, ready for a question. The questions lie with their engines, as in
//! `bfs/questions`, and each goes through `Query::ask`.

use std::fmt;
use std::iter::FusedIterator;
use std::time::Duration;

use smallvec::SmallVec;

use super::engine::{Base, TakesAnyGoal};
use super::goal::{GoalFn, SpaceGoal, Targets};
use super::job::{Job, SavedProgress};
use super::monitor::Monitor;
use super::repeat::RepeatCheck;
use crate::clock::Instant;
use crate::error::{Error, ErrorKind, Postponed};
use crate::limits::{Deadline, Limits};
use crate::space::SearchSpace;
use crate::stats::Stats;
use crate::store::{Budget, MemoryBudget};

/// Any engine. Its methods are those of the engines themselves, for generic code.
///
/// ```
/// use statesearch::engines::Targets;
/// use statesearch::generic::{FindsShortestPath, Searcher, TakesAnyGoal};
/// use statesearch::{Bfs, Error, Query, SearchSpace, from_fn};
///
/// fn moves_of_tour<E>(mut engine: E, stops: &[i32]) -> Result<usize, Error>
/// where
///     E: Searcher<Space: SearchSpace<State = i32>> + TakesAnyGoal,
///     for<'e> Query<'e, E, Targets<i32>>: FindsShortestPath,
/// {
///     let mut moves = 0;
///     for leg in stops.windows(2) {
///         moves += engine.start(leg[0]).target(leg[1]).shortest_path()?.unwrap().moves();
///     }
///     Ok(moves)
/// }
///
/// let line = from_fn(|&n: &i32| [n - 1, n + 1]).undirected();
/// assert_eq!(moves_of_tour(Bfs::new(&line), &[0, 5, 2])?, 8);
/// assert_eq!(moves_of_tour(Bfs::new(&line).both_ends(), &[0, 5, 2])?, 8);
/// # Ok::<(), Error>(())
/// ```
pub trait Searcher: Sized {
    /// The space that it searches.
    type Space: SearchSpace;
    /// All that is particular to this kind of engine.
    #[doc(hidden)]
    type Core;

    /// A query from one state.
    #[inline]
    fn start(&mut self, state: StateOf<Self>) -> Query<'_, Self> {
        Query::new(EngineRef::Borrowed(self), SmallVec::from_buf([state]))
    }

    /// A query from all of `states` at once.
    fn starts(&mut self, states: impl IntoIterator<Item = StateOf<Self>>) -> Query<'_, Self> {
        Query::new(EngineRef::Borrowed(self), states.into_iter().collect())
    }

    /// A query that owns its engine.
    fn into_query<'e>(self, starts: impl IntoIterator<Item = StateOf<Self>>) -> Query<'e, Self> {
        Query::new(
            EngineRef::Owned(Box::new(self)),
            starts.into_iter().collect(),
        )
    }

    #[doc(hidden)]
    fn base(&self) -> &Base<Self::Space>;
    #[doc(hidden)]
    fn split(&mut self) -> (&mut Base<Self::Space>, &mut Self::Core);
    /// Drops what the last query has set in the core.
    #[doc(hidden)]
    fn forget_query(&mut self) {}
}

type StateOf<E> = <<E as Searcher>::Space as SearchSpace>::State;

/// A stopped search resumes only if it is asked the same again. Engines never see this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Layers,
    Distance,
    Path,
    AllPaths,
    Nearest,
    Iterate,
    Table,
    GoalTable,
    Patterns,
    Maximum,
    Graph,
    /// With the identity of the properties.
    Verify(u64),
    SettledTable,
    /// With the bits of the factor.
    Suboptimal(u64),
    Greedy,
    /// It resumes after each of its items too.
    Anytime,
    Landmarks(usize),
    /// An iterator, as is `Iterate`.
    IteratePaths,
    #[cfg(feature = "disk")]
    Load,
}

impl Question {
    #[inline]
    fn is_iterator(self) -> bool {
        matches!(self, Self::Iterate | Self::IteratePaths | Self::Anytime)
    }

    #[inline]
    fn needs_goal(self) -> bool {
        matches!(
            self,
            Self::Distance
                | Self::Path
                | Self::AllPaths
                | Self::IteratePaths
                | Self::Suboptimal(_)
                | Self::Greedy
                | Self::Anytime
        )
    }
}

enum EngineRef<'e, E> {
    Borrowed(&'e mut E),
    Owned(Box<E>),
}

impl<E> EngineRef<'_, E> {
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
/// A question has three outcomes. `Ok(Some(_))` is an answer, `Ok(None)` proves that there is none, and
/// `Err(_)` means that the search did not finish. The engine decides which questions there are:
///
/// | engine | its common questions |
/// |---|---|
/// | [`Bfs`](crate::Bfs) | [`shortest_path`](Self::shortest_path), [`distance`](Self::distance), [`layers`](Self::layers), `explore` |
/// | [`Dijkstra`](crate::Dijkstra) | `cheapest_path`, `cost`, `explore` |
/// | [`AStar`](crate::AStar), [`IdaStar`](crate::IdaStar) | `cheapest_path` and `cost`, which take a heuristic |
/// | [`Beam`](crate::Beam), [`Dfs`](crate::Dfs) | `some_path` |
///
/// If a limit stops a question, asking it again resumes the search. After the memory limit, the states
/// whose successors did not fit are expanded again. If the heuristic, score or measure has changed, the
/// search starts over. Only a few stored states are tested for that, so make a new query after a small
/// change.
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
    terms: Terms<'e, E>,
    goal: G,
    progress: Option<P>,
}

/// The part of a query whose type no option changes.
struct Terms<'e, E: Searcher> {
    engine: EngineRef<'e, E>,
    starts: SmallVec<[StateOf<E>; 1]>,
    session: Session,
}

/// The part of a query that is the same for all engines, so that its code is compiled once.
#[derive(Default)]
struct Session {
    has_own_goal: bool,
    /// In place of the engine's.
    limits: Option<Limits>,
    most_moves: usize,
    /// The question that can be resumed, and its progress.
    paused: Option<Question>,
    saved: SavedProgress,
    repeat: RepeatCheck,
    /// The monitor's check interval at the end of the last call with a time limit.
    check_interval: u32,
    /// The calls to `successors` that an iterator has made so far.
    expansions: u64,
    /// The time that the query had taken when that iterator began.
    elapsed_before: Duration,
    /// The latest question, if the space called `fail` in it.
    failed: Option<Question>,
}

impl Session {
    /// Says whether `question` starts over. If it does, what the last one left is forgotten.
    fn begin(&mut self, question: Question, stats: &mut Stats, memory: &mut MemoryBudget) -> bool {
        // Taken first, so that a panic in user code leaves nothing to resume.
        let fresh = self.paused.take() != Some(question);
        self.failed = None;
        if fresh {
            *stats = Stats::default();
            memory.restart();
            self.saved = SavedProgress::default();
            self.repeat = RepeatCheck::default();
            self.expansions = 0;
            self.elapsed_before = Duration::ZERO;
        } else if memory.has_lost_successors() {
            self.repeat.request();
        }
        fresh
    }

    /// Notes whether `question` can be resumed, and whether the space has failed.
    fn end(&mut self, question: Question, error: Option<&Error>) {
        if error.map_or(question.is_iterator(), Error::is_limit) {
            self.paused = Some(question);
        }
        if error.is_some_and(|error| error.kind() == ErrorKind::Failed) {
            self.failed = Some(question);
        }
    }
}

impl<'e, E: Searcher> Query<'e, E> {
    #[inline]
    fn new(mut engine: EngineRef<'e, E>, starts: SmallVec<[StateOf<E>; 1]>) -> Self {
        engine.get_mut().forget_query();
        let session = Session {
            most_moves: usize::MAX,
            ..Session::default()
        };
        let terms = Terms {
            engine,
            starts,
            session,
        };
        Self {
            terms,
            goal: SpaceGoal,
            progress: None,
        }
    }
}

/// Goals.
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
        self.with_goal(Targets::one(state))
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

    #[inline]
    fn with_goal<G>(mut self, goal: G) -> Query<'e, E, G, P> {
        self.terms.session.has_own_goal = true;
        self.terms.session.paused = None;
        Query {
            terms: self.terms,
            goal,
            progress: self.progress,
        }
    }
}

/// Limits, progress and statistics.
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
        Query {
            terms: self.terms,
            goal: self.goal,
            progress: Some(report),
        }
    }

    /// Sets limits for this query alone, in place of the engine's.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.set_limits(limits);
        self
    }

    /// Like [`limits`](Query::limits), so that a stopped question can resume.
    pub fn set_limits(&mut self, limits: Limits) {
        self.terms.session.limits = Some(limits);
    }

    /// The engine that `into_query` gave to this query. `None` if the query only borrows its engine.
    pub fn into_engine(self) -> Option<E> {
        match self.terms.engine {
            EngineRef::Owned(engine) => Some(*engine),
            EngineRef::Borrowed(_) => None,
        }
    }

    /// What the query has done so far.
    pub fn stats(&self) -> Stats {
        self.engine().base().stats
    }

    pub(crate) fn engine(&self) -> &E {
        self.terms.engine.get()
    }

    pub(crate) fn set_most_moves(&mut self, most_moves: usize) {
        self.terms.session.most_moves = most_moves;
        self.terms.session.paused = None;
    }

    /// The engine's core, for a change after which no question can resume.
    pub(crate) fn start_over(&mut self) -> &mut E::Core {
        self.terms.session.paused = None;
        self.terms.engine.get_mut().split().1
    }

    /// Gives an iterator that resumes its limits anew.
    pub(crate) fn renew_limits(&mut self) {
        self.terms.session.expansions = 0;
        self.terms.session.elapsed_before = self.stats().elapsed;
    }

    pub(crate) fn real_starts(&self) -> &[StateOf<E>] {
        &self.terms.starts
    }

    /// The question that a limit has stopped.
    pub(crate) fn paused(&self) -> Option<Question> {
        self.terms.session.paused
    }

    /// The latest question, if the space called `fail` in it.
    pub(crate) fn failed(&self) -> Option<Question> {
        self.terms.session.failed
    }

    /// An `item` for each state that is found, by its position in that order. `find_more` is told how
    /// many have been given, finds at least one more if it can, and says whether there may be others.
    pub(crate) fn into_found<I>(
        mut self,
        find_more: impl Fn(&mut Self, u64) -> Result<bool, Error>,
        item: impl Fn(&Self, u64) -> I,
    ) -> impl FusedIterator<Item = Result<I, Error>> {
        let mut given = 0;
        let mut found = 0;
        let mut has_ended = false;
        // An error waits until the states before it have been given.
        let mut failure = Postponed::default();
        let next = move || {
            if given == found && !has_ended {
                let has_more = find_more(&mut self, given);
                has_ended = !matches!(has_more, Ok(true));
                failure = Postponed::from(has_more.err());
                found = self.stats().found;
            }
            if given == found {
                return failure.raise().err().map(Err);
            }
            given += 1;
            Some(Ok(item(&self, given - 1)))
        };
        std::iter::from_fn(next).fuse()
    }

    /// Runs `answer` with the engine's core, and keeps the statistics and the place to resume.
    #[inline]
    pub(crate) fn ask<R>(
        &mut self,
        question: Question,
        answer: impl FnOnce(&mut E::Core, &mut Job<'_, '_, E::Space, G, P>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let Terms {
            engine,
            starts,
            session,
        } = &mut self.terms;
        let (base, core) = engine.get_mut().split();
        let fresh = session.begin(question, &mut base.stats, &mut base.memory);
        if question.needs_goal() && !session.has_own_goal && !base.space.has_goal() {
            return Err(no_goal());
        }

        let limits = session.limits.as_ref().unwrap_or(&base.limits);
        limits.check_target()?;
        base.memory.set_limit(limits.memory);
        base.memory.set_time_limit(limits.time);
        // An iterator asks many times over, and its time limit covers them all.
        let spent = if question.is_iterator() {
            base.stats.elapsed.saturating_sub(session.elapsed_before)
        } else {
            Duration::ZERO
        };
        let began = Instant::now();
        let budget = Budget {
            memory: &base.memory,
            deadline: &Deadline::new(limits, began, spent),
        };
        let progress = self.progress.as_mut();
        let mut monitor = Monitor::new(budget, limits, began, &mut base.stats, progress);
        monitor.expansions_left = monitor.expansions_left.saturating_sub(session.expansions);
        monitor.repeat = session.repeat;
        monitor.resume_check_interval(session.check_interval);
        let mut job = Job {
            space: &base.space,
            starts,
            goal: &self.goal,
            within: session.most_moves,
            fresh,
            monitor: &mut monitor,
            saved: &mut session.saved,
        };
        let result = answer(core, &mut job);
        monitor.update();
        session.repeat = monitor.repeat;
        if limits.time.is_some() {
            session.check_interval = monitor.check_interval();
        }
        if question.is_iterator() {
            session.expansions = monitor.most_expansions - monitor.expansions_left;
        }
        session.end(question, result.as_ref().err());
        result
    }
}

#[cold]
fn no_goal() -> Error {
    let message =
        "this space has no goal of its own: give the query a `goal`, a `target` or `targets`";
    Error::new(ErrorKind::InvalidInput, message)
}

impl<E: Searcher, G, P> fmt::Debug for Query<'_, E, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("stats", &self.terms.engine.get().base().stats)
            .finish_non_exhaustive()
    }
}
