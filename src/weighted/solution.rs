//! The items of an anytime search.

use std::iter::FusedIterator;

use super::best_first::Incumbent;
use super::setup::Setup;
use crate::error::Error;
use crate::path::Path;
use crate::search::job::Job;
use crate::search::query::{Query, Question, Searcher};
use crate::space::{SearchSpace, Weighted};
use crate::stats::Stats;

pub type SolutionOf<S> =
    Solution<<S as SearchSpace>::State, <S as SearchSpace>::Action, <S as Weighted>::Cost>;

/// The best path that an anytime search has found so far, and how far it can be from the cheapest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution<S, A, C> {
    /// A path from a start to a goal.
    pub path: Path<S, A>,
    /// The cost of `path`.
    pub cost: C,
    /// No path costs less, provided that the heuristic is admissible. It equals `cost` once `path` is
    /// proven to be the cheapest.
    pub lower_bound: C,
}

impl<T, A, C> Solution<T, A, C> {
    pub(super) fn of<S: Weighted<State = T, Action = A, Cost = C>, H, G, P>(
        incumbent: &mut Incumbent<T, C>,
        setup: &Setup<S, H>,
        job: &Job<'_, '_, S, G, P>,
    ) -> Result<Option<Self>, Error>
    where
        T: Clone,
        C: crate::space::Cost,
    {
        let Some((route, lower_bound)) = incumbent.take_improvement() else {
            return Ok(None);
        };
        let (path, cost) = setup.path_along(job.space, job.starts, route)?;
        Ok(Some(Self {
            path,
            cost,
            lower_bound,
        }))
    }
}

/// Asks `next` for solutions, until one is proven or there is an error.
pub(super) fn solutions<E: Searcher<Space: Weighted>, G, P: FnMut(&Stats)>(
    query: &mut Query<'_, E, G, P>,
    mut next: impl FnMut(
        &mut E::Core,
        &mut Job<'_, '_, E::Space, G, P>,
    ) -> Result<Option<SolutionOf<E::Space>>, Error>,
) -> impl FusedIterator<Item = Result<SolutionOf<E::Space>, Error>> {
    query.renew_limits();
    let mut has_ended = false;
    let next = move || {
        if has_ended {
            return None;
        }
        let solution = query.ask(Question::Anytime, &mut next);
        has_ended =
            !matches!(&solution, Ok(Some(solution)) if solution.lower_bound < solution.cost);
        solution.transpose()
    };
    std::iter::from_fn(next).fuse()
}
