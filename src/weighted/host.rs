//! Who does the work of a best-first search: the calling thread, or a pool.

use std::hash::BuildHasher;

use super::ahead::{Bundle, Lister};
use super::best_first::{BestFirst, Hold, Pace, Stop, Team};
use super::course::Counts;
use super::heading::{Forwards, Heading};
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::threads::OneThread;
use crate::space::{Cost, Weighted};
use crate::stats::Stats;

/// One thread holds this many tied nodes, so that their cache misses overlap.
const TIES_AT_ONCE: usize = 64;
/// A heuristic dives best one node at a time, so one more is held only for each so many ties.
const TIES_FOR_ONE_MORE: u64 = 1024;
/// With fewer nodes waiting, the search fits the cache or has too few ties to gain.
const FEWEST_QUEUED: usize = 1 << 14;

/// A heuristic, or none.
pub trait Estimate<T, C> {
    const IS_BLIND: bool = false;

    fn estimate(&mut self, state: &T) -> C;

    /// See [`Team::stops_at`].
    #[inline(always)]
    fn stops_at(&mut self, _node: u32, _state: &T) -> bool {
        false
    }
}

/// Stands for the heuristic in the bounds of a search that has none.
#[derive(Debug)]
#[non_exhaustive]
pub struct Blind;

impl<T, C: Cost> Estimate<T, C> for Blind {
    const IS_BLIND: bool = true;

    #[inline(always)]
    fn estimate(&mut self, _: &T) -> C {
        C::no_cost()
    }
}

#[derive(Debug)]
pub struct Guess<F>(pub F);

impl<T, C, F: FnMut(&T) -> C> Estimate<T, C> for Guess<F> {
    #[inline(always)]
    fn estimate(&mut self, state: &T) -> C {
        (self.0)(state)
    }
}

/// No heuristic, but a closure that is shown each node in its turn, and can stop the search there.
#[derive(Debug)]
pub struct Onlooker<F>(pub F);

impl<T, C: Cost, F: FnMut(u32, &T) -> bool> Estimate<T, C> for Onlooker<F> {
    const IS_BLIND: bool = true;

    #[inline(always)]
    fn estimate(&mut self, _: &T) -> C {
        C::no_cost()
    }

    #[inline(always)]
    fn stops_at(&mut self, node: u32, state: &T) -> bool {
        (self.0)(node, state)
    }
}

/// Threads that can search by cost with the hasher `H`, the goal `G`, the progress callback `P`, the
/// heuristic `E` and the heading `D`. What they need of those stands as bounds on their impl.
#[diagnostic::on_unimplemented(
    message = "threads cannot share all that this search uses",
    note = "the space, its states, the hasher and the goal must be `Sync`, and the progress callback `Send`"
)]
pub trait Host<S: Weighted, H, G, P, E, D = Forwards> {
    /// The node of the cheapest goal.
    #[doc(hidden)]
    fn search(
        &self,
        search: &mut BestFirst<S, H>,
        heading: &D,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<u32>, Error>;
}

impl<S, H, G, P, E, D> Host<S, H, G, P, E, D> for OneThread
where
    S: Weighted,
    H: BuildHasher,
    G: Goal<S>,
    P: FnMut(&Stats),
    E: Estimate<S::State, S::Cost>,
    D: Heading<S>,
{
    #[inline]
    fn search(
        &self,
        search: &mut BestFirst<S, H>,
        heading: &D,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<u32>, Error> {
        match search.search(heading, &mut Alone(heuristic), job)? {
            Stop::Goal(node) => Ok(Some(node)),
            _ => Ok(None),
        }
    }
}

struct Alone<'a, E>(&'a mut E);

impl<S: Weighted, H: BuildHasher, D: Heading<S>, E: Estimate<S::State, S::Cost>> Team<S, H, D>
    for Alone<'_, E>
{
    const IS_BLIND: bool = E::IS_BLIND;
    const FEWEST_COUNTED: usize = FEWEST_QUEUED / 2;

    #[inline(always)]
    fn estimate(&mut self, state: &S::State) -> S::Cost {
        self.0.estimate(state)
    }

    #[inline(always)]
    fn stops_at(&mut self, node: u32, state: &S::State) -> bool {
        self.0.stops_at(node, state)
    }

    #[inline(always)]
    fn plan(&self, counts: &Counts) -> Pace {
        plan_alone::<S::Cost>(counts, E::IS_BLIND)
    }

    fn list(&mut self, bundles: &mut [Bundle<S>], _: Hold, lister: &Lister<'_, S, H, D>) -> u64 {
        list_alone(bundles, lister)
    }
}

#[inline(always)]
pub(super) fn plan_alone<C: Cost>(counts: &Counts, is_blind: bool) -> Pace {
    // Rounding can make one of A*'s ties cheaper while it is held, and it would be listed twice.
    let ties_are_final = is_blind || !C::IS_ROUNDED;
    if !ties_are_final || counts.queued < FEWEST_QUEUED || counts.ties < TIES_FOR_ONE_MORE {
        return Pace::Single;
    }
    let most = (1 + counts.ties / TIES_FOR_ONE_MORE).min(TIES_AT_ONCE as u64) as usize;
    Pace::Hold(Hold {
        most,
        bundle_size: most,
        only_ties: true,
        is_shared: false,
    })
}

pub(super) fn list_alone<S: Weighted, H: BuildHasher, D: Heading<S>>(
    bundles: &mut [Bundle<S>],
    lister: &Lister<'_, S, H, D>,
) -> u64 {
    bundles.iter_mut().map(|bundle| bundle.list(lister)).sum()
}
