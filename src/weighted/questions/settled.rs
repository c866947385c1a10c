//! The states that Dijkstra's algorithm has settled: one at a time, or as a table.

use std::hash::BuildHasher;
use std::iter::FusedIterator;

use crate::error::{Error, Postponed};
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::search::threads::OneThread;
use crate::space::Weighted;
use crate::stats::Stats;
use crate::weighted::cost_table::CostTable;
use crate::weighted::dijkstra::{Dijkstra, searches_forwards};
use crate::weighted::direction::{Classing, Forwards};
use crate::weighted::engine::Core;
use crate::weighted::host::Blind;

/// Each call of the search takes time to set up, so the iterator settles one state ahead for each so many
/// that it has given.
const GIVEN_FOR_ONE_AHEAD: usize = 4;
const MOST_AHEAD: usize = 1024;

/// States in the order of their cost, on one thread.
impl<S, H, Y, G, P> Query<'_, Dijkstra<S, H, OneThread, Y>, G, P>
where
    S: Weighted,
    H: BuildHasher,
    Y: Classing<S>,
    P: FnMut(&Stats),
{
    /// Each reachable state with its least cost, cheapest first. It searches at most a quarter ahead of
    /// the caller, so the space may be infinite. It ignores goals and dominance, and ends after an
    /// error. The time limit covers all of its searching together.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let mut dijkstra = Dijkstra::new(from_weighted_fn(|&n: &i32| [(n - 1, 2), (n + 1, 3)]));
    /// let range: Vec<_> = dijkstra.start(0).within_cost(4).into_states().collect::<Result<_, _>>()?;
    /// assert_eq!(range, [(0, 0), (-1, 2), (1, 3), (-2, 4)]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[doc(alias = "dijkstra_reach")]
    pub fn into_states(self) -> impl FusedIterator<Item = Result<(S::State, S::Cost), Error>> {
        let mut query = self;
        // The nodes that are settled and not yet given, the next one last.
        let mut settled = Vec::new();
        let mut given = 0;
        let mut has_ended = false;
        // An error waits until the states before it have been given.
        let mut failure = Postponed::default();
        let next = move || {
            if settled.is_empty() && !has_ended {
                let wanted = (1 + given / GIVEN_FOR_ONE_AHEAD).min(MOST_AHEAD);
                let has_more = query.settle(wanted, &mut settled);
                has_ended = !matches!(has_more, Ok(true));
                failure = Postponed::from(has_more.err());
                settled.reverse();
            }
            let Some(node) = settled.pop() else {
                return failure.raise().err().map(Err);
            };
            given += 1;
            let nodes = query.engine().core.nodes();
            Some(Ok((nodes.state(node).clone(), nodes.g(node))))
        };
        std::iter::from_fn(next).fuse()
    }

    /// Lists the next `wanted` nodes in `settled`, and says whether there may be more.
    #[inline(never)]
    fn settle(&mut self, wanted: usize, settled: &mut Vec<u32>) -> Result<bool, Error> {
        self.ask(Question::Iterate, |core, job| {
            core.close_until(job, &mut |node, _| {
                settled.push(node);
                settled.len() == wanted
            })
        })
    }

    /// Shows `is_last` each state once, cheapest first, until it says `true`. The table holds the
    /// states that it was shown, so one search can serve many targets. It ignores goals and dominance.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let mut dijkstra = Dijkstra::new(from_weighted_fn(|&n: &i32| [(n - 1, 2), (n + 1, 3)]));
    /// let mut missing = vec![-7, 2, 5];
    /// let table = dijkstra.start(0).explore_until(|state| {
    ///     missing.retain(|target| target != state);
    ///     missing.is_empty()
    /// })?;
    /// assert_eq!([-7, 5, 6].map(|n| table.cost(&n)), [Some(14), Some(15), None]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn explore_until(
        &mut self,
        mut is_last: impl FnMut(&S::State) -> bool,
    ) -> Result<CostTable<S, H>, Error>
    where
        S: Clone,
        H: Clone,
    {
        self.ask(Question::SettledTable, |core, job| {
            core.close_until(job, &mut |_, state| is_last(state))?;
            Ok(CostTable::take_from(core, job.space, job.starts))
        })
    }
}

impl<S: Weighted, H: BuildHasher, Y: Classing<S>> Core<S, H, OneThread, Y> {
    /// Shows `is_last` each node as it is closed. Says whether that has ended the search.
    fn close_until<G, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        is_last: &mut dyn FnMut(u32, &S::State) -> bool,
    ) -> Result<bool, Error> {
        self.begin_table(job)?;
        let job = &mut job.without_goal();
        self.run(&Forwards::<Y>::new(), &mut Blind, job, |search, context| {
            search.close_until(is_last, context)
        })
    }
}

/// The table of a stopped [`Dijkstra`].
impl<S: Weighted + Clone, H: BuildHasher + Clone, X, Y, G, P: FnMut(&Stats)>
    Query<'_, Dijkstra<S, H, X, Y>, G, P>
{
    /// The states whose least cost was known when a limit stopped the search. `None` if it is not
    /// stopped, or is building a flow field, landmarks or a pattern database,
    /// or was dropping dominated states.
    ///
    /// ```
    /// use statesearch::{Dijkstra, Limits, from_weighted_fn};
    ///
    /// let line = from_weighted_fn(|&n: &u32| [(n + 1, 2)]);
    /// let mut dijkstra = Dijkstra::new(line).limits(Limits::new().states(100));
    /// let mut query = dijkstra.start(0);
    /// assert!(query.explore().is_err());
    /// assert_eq!(query.into_settled()?.unwrap().cost(&99), Some(198));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the limit came while the index was growing, this finishes that, outside the limits. The
    /// system may refuse the memory.
    pub fn into_settled(mut self) -> Result<Option<CostTable<S, H>>, Error> {
        let was_pruning = self.engine().core.setup.prunes_dominated
            && matches!(self.paused(), Some(Question::Path | Question::Distance));
        if was_pruning || !self.paused().is_some_and(searches_forwards) {
            return Ok(None);
        }
        let space = self.engine().space().clone();
        let starts = self.real_starts().to_vec();
        let mut table = CostTable::take_from(self.start_over(), &space, &starts);
        table.finish_index()?;
        Ok(Some(table))
    }
}
