//! Owned tables of everything that is reachable.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::InMemoryCore;
use super::layered::Layered;
use crate::bfs::engine::{Engine, Keep};
use crate::bfs::frontier::InMemory;
use crate::bfs::options::Bfs;
use crate::error::Error;
use crate::path::{Path, room_for_path};
use crate::search::engine::EveryState;
use crate::search::goal::{NoGoal, SpaceGoal};
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::search::replay::PathOf;
use crate::search::rules::Rules;
use crate::space::{Predecessors, SearchSpace};
use crate::stats::Stats;
use crate::store::{Budget, Parents};

/// Every state that can be reached from the starts, with a shortest path to each.
/// [`Query::explore`] builds one. Threads can share it if they can share its space.
pub struct Table<S: SearchSpace, H = FxBuildHasher> {
    pub(super) space: S,
    pub(super) rules: Rules<S>,
    layered: Layered<S::State, H>,
    pub(super) starts: Vec<S::State>,
    parents: Vec<u32>,
}

/// Every state from which a goal can be reached, with its best move.
/// [`Query::explore_backwards`] builds one.
pub struct GoalTable<S: SearchSpace, H = FxBuildHasher>(Table<S, H>);

/// Tables.
impl<S, H, X, Y, G, P> Query<'_, Bfs<S, InMemory<S::State, H>, X, Y>, G, P>
where
    S: SearchSpace,
    H: BuildHasher + Clone,
    P: FnMut(&Stats),
{
    /// Finds every reachable state, up to 2^32 - 2 of them. It ignores goals. The table holds a
    /// clone of the space, so give the engine a reference to a space that is not `Clone`.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Pancakes;
    ///
    /// let pancakes = Pancakes::new(5)?;
    /// let table = Bfs::new(&pancakes).start(pancakes.sorted()).explore()?;
    /// assert_eq!(table.states().len(), 120);
    ///
    /// let hardest = table.farthest()[0];
    /// assert_eq!(table.distance(&hardest), Some(5));
    /// assert_eq!(table.path_to(&hardest)?.unwrap().end(), &hardest);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explore(&mut self) -> Result<Table<S, H>, Error>
    where
        S: Clone,
        InMemory<S::State, H>: Engine<S, X, NoGoal, P>,
    {
        self.build_table(Question::Table, self.engine().core.rules)
    }

    fn build_table(&mut self, question: Question, rules: Rules<S>) -> Result<Table<S, H>, Error>
    where
        S: Clone,
        InMemory<S::State, H>: Engine<S, X, NoGoal, P>,
    {
        self.ask(question, |core, job| {
            find_all(core, rules, &mut job.without_goal())?;
            job.resume(|parents, job| take_table(&mut core.engine, rules, parents, job))
        })
    }
}

impl<S, H, X, P> Query<'_, Bfs<S, InMemory<S::State, H>, X, EveryState>, SpaceGoal, P>
where
    S: SearchSpace,
    H: BuildHasher + Clone,
    P: FnMut(&Stats),
{
    /// Takes the query's starts as goals, and finds every state that can reach one. The space must be
    /// [`Reversible`](crate::Reversible) or [`Undirected`](crate::Undirected).
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Pancakes;
    ///
    /// let pancakes = Pancakes::new(5)?;
    /// let table = Bfs::new(&pancakes).start(pancakes.sorted()).explore_backwards()?;
    ///
    /// let (flip, next) = table.best_move(&pancakes.stack(&[2, 1, 0, 3, 4])?)?.unwrap();
    /// assert_eq!((flip, next), (3, pancakes.sorted()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("retrograde analysis", "flow field"))]
    pub fn explore_backwards<Via>(&mut self) -> Result<GoalTable<S, H>, Error>
    where
        S: Predecessors<Via> + Clone,
        InMemory<S::State, H>: Engine<S, X, NoGoal, P>,
    {
        let rules = self.engine().core.rules.backwards::<Via>();
        self.build_table(Question::GoalTable, rules).map(GoalTable)
    }
}

/// Finds every state, and leaves the engine able to tell where each is.
pub(super) fn find_all<S: SearchSpace, H: BuildHasher + Clone, X, P>(
    core: &mut InMemoryCore<S, H, X>,
    rules: Rules<S>,
    job: &mut Job<'_, '_, S, NoGoal, P>,
) -> Result<(), Error>
where
    InMemory<S::State, H>: Engine<S, X, NoGoal, P>,
{
    core.engine.search(&rules, &core.threads, Keep::TREE, job)?;
    Layered::prepare(&mut core.engine, job.monitor.budget())
}

/// Takes the states out of the engine, after [`find_all`]. After a limit this can be called again,
/// with the `parents` that it has unpacked so far.
pub(super) fn take_table<S: SearchSpace + Clone, H: BuildHasher + Clone, G, P>(
    engine: &mut InMemory<S::State, H>,
    rules: Rules<S>,
    parents: &mut Vec<u32>,
    job: &Job<'_, '_, S, G, P>,
) -> Result<Table<S, H>, Error> {
    let (store, packed) = engine.reached.table_mut();
    unpack(packed, parents, store.len(), job.monitor.budget())?;
    Ok(Table {
        space: job.space.clone(),
        rules,
        layered: Layered::take(engine),
        starts: job.starts.to_vec(),
        parents: std::mem::take(parents),
    })
}

/// Fills `parents` up with those of `len` states, in short steps.
fn unpack(
    packed: &Parents,
    parents: &mut Vec<u32>,
    len: usize,
    budget: Budget<'_>,
) -> Result<(), Error> {
    const STEP_STATES: usize = 1 << 15;
    budget.memory.reserve_exact(parents, len - parents.len())?;
    while len - parents.len() > STEP_STATES {
        packed.unpack(parents, STEP_STATES);
        budget.deadline.check()?;
    }
    packed.unpack(parents, len - parents.len());
    Ok(())
}

impl<S: SearchSpace, H: BuildHasher> Table<S, H> {
    /// All states, nearest first.
    pub fn states(&self) -> &[S::State] {
        self.layered.states()
    }

    /// The states at this distance. There are none past the last layer.
    pub fn layer(&self, distance: usize) -> &[S::State] {
        &self.states()[self.layered.layer(distance)]
    }

    /// How many states lie at each distance.
    pub fn layers(&self) -> Vec<u64> {
        (0..self.layered.layer_count())
            .map(|distance| self.layered.layer(distance).len() as u64)
            .collect()
    }

    /// The states of the last layer.
    pub fn farthest(&self) -> &[S::State] {
        self.layer(self.layered.layer_count().saturating_sub(1))
    }

    /// The fewest moves from a start to `state`, if it is in the table.
    pub fn distance(&self, state: &S::State) -> Option<usize> {
        self.position(state)
            .map(|position| self.layered.depth_at(position))
    }

    /// The state before `state` on the path that [`path_to`](Table::path_to) gives, in constant time.
    /// `None` for a start, and for a state that is not in the table. Under symmetry it is the
    /// canonical state of that class.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let table = Bfs::new(from_fn(|&n: &u8| [n / 2])).start(20).explore()?;
    /// assert_eq!((table.parent(&5), table.parent(&20)), (Some(&10), None));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn parent(&self, state: &S::State) -> Option<&S::State> {
        let position = self.position(state)?;
        let is_start = self.layered.layer(0).contains(&position);
        (!is_start).then(|| &self.states()[self.parents[position] as usize])
    }

    /// A shortest path from a start to `state`, if it is in the table. Under symmetry it ends in
    /// some state of the same class.
    ///
    /// # Errors
    /// If the space fails, or no longer generates a move of the path.
    #[expect(clippy::type_complexity)]
    pub fn path_to(&self, state: &S::State) -> Result<Option<Path<S::State, S::Action>>, Error> {
        let Some(position) = self.position(state) else {
            return Ok(None);
        };
        let mut states = self.states_back_from(position, usize::MAX)?;
        states.reverse();
        self.rules.path(&self.space, &self.starts, states).map(Some)
    }

    pub(super) fn position(&self, state: &S::State) -> Option<usize> {
        self.layered
            .position(&self.rules.kept_for(&self.space, state))
    }

    /// The states of the first `most` of [`ancestors`](Table::ancestors).
    fn states_back_from(&self, position: usize, most: usize) -> Result<Vec<S::State>, Error> {
        let len = most.min(self.layered.depth_at(position) + 1);
        let mut states = room_for_path(len)?;
        let ancestors = self.ancestors(position).take(len);
        states.extend(ancestors.map(|at| self.states()[at].clone()));
        Ok(states)
    }

    /// `position`, its parent, and so on to a start.
    pub(super) fn ancestors(&self, position: usize) -> impl Iterator<Item = usize> {
        let ancestors =
            std::iter::successors(Some(position), |&at| Some(self.parents[at] as usize));
        ancestors.take(self.layered.depth_at(position) + 1)
    }
}

#[expect(clippy::type_complexity)]
impl<S: SearchSpace, H: BuildHasher> GoalTable<S, H> {
    /// All states, nearest to a goal first.
    pub fn states(&self) -> &[S::State] {
        self.0.states()
    }

    /// The states at this distance from a goal.
    pub fn layer(&self, distance: usize) -> &[S::State] {
        self.0.layer(distance)
    }

    /// How many states lie at each distance from a goal.
    pub fn layers(&self) -> Vec<u64> {
        self.0.layers()
    }

    /// The states that need the most moves.
    pub fn farthest(&self) -> &[S::State] {
        self.0.farthest()
    }

    /// The fewest moves from `state` to a goal, if it is in the table.
    pub fn distance(&self, state: &S::State) -> Option<usize> {
        self.0.distance(state)
    }

    /// A shortest path from `state` to a goal, if it is in the table.
    ///
    /// # Errors
    /// If the space fails, or its successors disagree with its predecessors.
    pub fn path_from(&self, state: &S::State) -> Result<Option<Path<S::State, S::Action>>, Error> {
        self.first_moves(state, usize::MAX)
    }

    /// The first move of [`path_from`](GoalTable::path_from), and where it leads. `None` for a goal, and for a
    /// state that is not in the table.
    pub fn best_move(&self, state: &S::State) -> Result<Option<(S::Action, S::State)>, Error> {
        Ok(self.first_moves(state, 2)?.and_then(Path::into_last_move))
    }

    fn first_moves(
        &self,
        state: &S::State,
        most_states: usize,
    ) -> Result<Option<PathOf<S>>, Error> {
        let Some(position) = self.0.position(state) else {
            return Ok(None);
        };
        let states = self.0.states_back_from(position, most_states)?;
        self.0.rules.path(&self.0.space, &[], states).map(Some)
    }
}

impl<S: SearchSpace, H> fmt::Debug for Table<S, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("states", &self.parents.len())
            .finish_non_exhaustive()
    }
}

impl<S: SearchSpace, H> fmt::Debug for GoalTable<S, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GoalTable").field(&self.0).finish()
    }
}
