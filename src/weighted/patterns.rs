//! Pattern databases.

use std::fmt;

use super::dijkstra::Dijkstra;
use super::direction::Backwards;
use super::host::{Blind, Host};
use crate::bfs::engine::{Engine, Keep};
use crate::bfs::{Bfs, BitTable, InMemory};
use crate::error::Error;
use crate::search::engine::EveryState;
use crate::search::goal::{NoGoal, SpaceGoal};
use crate::search::job::{MOVES, Origin};
use crate::search::query::{Query, Question};
use crate::space::{Arithmetic, Cost, Predecessors, Ranked, SearchSpace, Weighted, by_cost};
use crate::stats::Stats;
use crate::store::MemoryBudget;
use crate::store::hashing::checked_rank;

/// A pattern database ([Culberson and Schaeffer, 1998](https://doi.org/10.1111/0824-7935.00065)): a
/// heuristic that holds, in one byte a rank, the exact cost to the goal in a smaller, abstract space.
/// The `pattern_database` of a [`Bfs`] or [`Dijkstra`] query builds it, backwards from the query's
/// starts.
///
/// The maximum of several databases is admissible. So is their sum, if no real move is paid for in more
/// than one of them.
///
/// ```
/// use statesearch::spaces::Hanoi;
/// use statesearch::{AStar, Bfs, UnitCost};
///
/// // The five small discs and the three large ones, each moved as if the others were not there.
/// let (all, small, large) = (Hanoi::new(8)?, Hanoi::new(5)?, Hanoi::new(3)?);
/// let [of_small, of_large] = [small, large]
///     .map(|part| Bfs::new(part).dense().start(part.all_on(3)).pattern_database());
/// let (of_small, of_large) = (of_small?, of_large?);
///
/// let moves = AStar::new(UnitCost(all)).start(all.all_on(0)).cost(|towers| {
///     of_small.estimate(&towers.only(0..5)) + of_large.estimate(&towers.only(5..8))
/// })?;
/// assert_eq!(moves, Some(33));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "PDB")]
pub struct PatternDatabase<S: SearchSpace, C = u32> {
    pub(crate) space: S,
    #[cfg_attr(not(feature = "disk"), expect(dead_code))]
    pub(crate) origin: Origin<S::State>,
    /// For each rank, which of the `levels` it has.
    pub(crate) entries: Vec<u8>,
    pub(crate) levels: Box<[C; 256]>,
}

/// Spreads the levels evenly over `count` different costs, which `nth` gives in rising order.
fn levels<C>(count: usize, nth: impl Fn(usize) -> C) -> Box<[C; 256]> {
    Box::new(std::array::from_fn(|at| {
        nth((at as u64 * count as u64 / 256) as usize)
    }))
}

impl<S: Ranked, C: Cost> PatternDatabase<S, C> {
    fn build<'s>(
        space: S,
        origin: Origin<S::State>,
        levels: Box<[C; 256]>,
        costs: impl Iterator<Item = (&'s S::State, C)>,
        memory: &MemoryBudget,
    ) -> Result<Self, Error>
    where
        S::State: 's,
    {
        let rank_count = space.rank_count();
        let mut entries = Vec::new();
        let len = usize::try_from(rank_count).unwrap_or(usize::MAX);
        memory
            .renew(&mut entries, len)
            .map_err(|error| error.for_ranks(rank_count))?;
        entries.resize(len, u8::MAX);
        let mut last_cost = None;
        let mut entry = 0;
        for (state, cost) in costs {
            // Equal costs tend to come in runs.
            if last_cost != Some(cost) {
                last_cost = Some(cost);
                entry = (levels.partition_point(|&level| level <= cost) - 1) as u8;
            }
            entries[checked_rank(&space, state, rank_count)? as usize] = entry;
        }
        Ok(Self {
            space,
            origin,
            entries,
            levels,
        })
    }

    /// The abstraction.
    pub fn space(&self) -> &S {
        &self.space
    }

    /// The cost from the abstract `state` to a goal. Where more than 256 different costs occur, they
    /// are rounded down to 256. A state that the search did not reach gets the highest.
    #[inline]
    pub fn estimate(&self, state: &S::State) -> C {
        let rank = usize::try_from(self.space.rank(state)).unwrap_or(usize::MAX);
        let entry = self.entries.get(rank);
        entry.map_or(C::no_cost(), |&entry| self.levels[usize::from(entry)])
    }
}

/// Pattern databases that count moves.
impl<S, H, X, P> Query<'_, Bfs<S, InMemory<S::State, H>, X, EveryState>, SpaceGoal, P>
where
    S: Ranked + Clone,
    P: FnMut(&Stats),
{
    /// Takes the query's starts as goals, and finds every state's fewest moves to one. The space
    /// must be [`Reversible`](crate::Reversible) or [`Undirected`](crate::Undirected).
    pub fn pattern_database<Via>(&mut self) -> Result<PatternDatabase<S>, Error>
    where
        S: Predecessors<Via>,
        InMemory<S::State, H>: Engine<S, X, NoGoal, P>,
    {
        self.ask(Question::Patterns, |core, job| {
            let rules = core.rules.backwards::<Via>();
            let job = &mut job.without_goal();
            core.engine
                .search(&rules, &core.threads, Keep::TABLE, job)?;
            let states = core.engine.reached.store().items();
            let sizes = core.engine.layers.sizes();
            let depths = (0..)
                .zip(sizes)
                .flat_map(|(depth, &size)| std::iter::repeat_n(depth, size as usize));
            let levels = levels(sizes.len(), |depth| depth as u32);
            let (space, costs) = (job.space.clone(), states.iter().zip(depths));
            PatternDatabase::build(space, job.origin(MOVES), levels, costs, job.monitor.memory)
        })
    }
}

/// Pattern databases that count moves, on a bit table.
impl<S, X, P> Query<'_, Bfs<S, BitTable, X, EveryState>, SpaceGoal, P>
where
    S: Ranked + Clone,
    P: FnMut(&Stats),
{
    /// Builds the same database as the other engines, and keeps no list of states. Beside the
    /// database's byte it needs three bits a rank, a second byte from 256 layers on, and a third from
    /// 65,536. It is the faster and smaller way unless most ranks are never reached.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Hanoi;
    ///
    /// let hanoi = Hanoi::new(8)?;
    /// let database = Bfs::new(hanoi).bit_table().start(hanoi.all_on(3)).pattern_database()?;
    /// assert_eq!(database.estimate(&hanoi.all_on(0)), 33);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pattern_database<Via>(&mut self) -> Result<PatternDatabase<S>, Error>
    where
        S: Predecessors<Via>,
        BitTable: Engine<S, X, NoGoal, P>,
    {
        self.ask(Question::Patterns, |core, job| {
            let rules = core.rules.backwards::<Via>();
            let job = &mut job.without_goal();
            core.engine
                .search(&rules, &core.threads, Keep::DEPTHS, job)?;
            let layers = core.engine.layer_count().max(1);
            // A depth gets the last level that is not above it.
            let entry = |depth: usize| ((256 * depth as u64 + 255) / layers as u64) as u8;
            Ok(PatternDatabase {
                space: job.space.clone(),
                origin: job.origin(MOVES),
                entries: core.engine.take_depths(entry),
                levels: levels(layers, |depth| u32::try_from(depth).unwrap_or(u32::MAX)),
            })
        })
    }
}

/// Pattern databases that add up costs.
impl<S, H, X, P> Query<'_, Dijkstra<S, H, X>, SpaceGoal, P>
where
    S: Ranked + Weighted + Clone,
    P: FnMut(&Stats),
{
    /// Takes the query's starts as goals, and finds every state's least cost to one. The space must
    /// be [`Reversible`](crate::Reversible) or [`Undirected`](crate::Undirected). A move may cost
    /// nothing, or more one way than the other.
    pub fn pattern_database<Via>(&mut self) -> Result<PatternDatabase<S, S::Cost>, Error>
    where
        S: Predecessors<Via>,
        X: for<'m> Host<S, H, NoGoal, P, Blind, Backwards<'m, S::State, S::Cost, Via>>,
    {
        self.ask(Question::Patterns, |core, job| {
            let memory = job.monitor.memory;
            core.begin(core.bound, &mut Blind, job)?;
            let backwards = Backwards::new(memory);
            core.find_goal(&backwards, &mut Blind, &mut job.without_goal())?;
            let nodes = core.nodes().all();
            let mut distinct = Vec::new();
            memory.renew(&mut distinct, nodes.len())?;
            distinct.extend(nodes.iter().map(|node| node.g));
            distinct.sort_unstable_by(by_cost);
            distinct.dedup();
            let nth = |at: usize| distinct.get(at).copied().unwrap_or(S::Cost::no_cost());
            let levels = levels(distinct.len(), nth);
            memory.free(&mut distinct);
            let costs = nodes.iter().map(|node| (&node.state, node.g));
            PatternDatabase::build(job.space.clone(), core.origin(job), levels, costs, memory)
        })
    }
}

impl<S: SearchSpace, C> fmt::Debug for PatternDatabase<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDatabase")
            .field("ranks", &self.entries.len())
            .finish_non_exhaustive()
    }
}
