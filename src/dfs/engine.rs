//! `Dfs` and its options.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::visited::{Keying, VisitedStates};
use super::walk::{Visit, WalkEnd};
use super::workspace::Workspace;
use crate::error::Error;
use crate::search::engine::{Base, TakesAnyGoal};
use crate::search::job::Job;
use crate::search::methods::engine_methods;
use crate::search::monitor::Monitor;
use crate::space::{Ranked, SearchSpace};
use crate::stats::Stats;
use crate::store::Hashing;

/// Depth-first search ([Tarjan, 1972](https://doi.org/10.1137/0201010)): some path, the count of all
/// paths, or the state with the best score. It takes O(V + E) time, and stores each visited state
/// unless it is [`forgetful`](Dfs::forgetful).
///
/// It tries successors in the order in which the space generates them. It never recurses, so a path may
/// be as long as memory allows. In an infinite space it may miss a goal and never return, so give it
/// [`Limits`](crate::Limits). The successors of the states on its path count as memory at once, but as
/// found only once they are visited.
///
/// ```
/// use statesearch::{Dfs, from_fn};
///
/// // Up ten stairs, one or two at a time.
/// let stairs = from_fn(|&n: &u32| [n + 2, n + 1].into_iter().filter(|&next| next <= 10));
/// let mut dfs = Dfs::new(stairs);
/// assert_eq!(dfs.start(0).target(5).some_path()?.unwrap().states(), [0, 2, 4, 5]);
/// assert_eq!(dfs.start(0).target(10).count_paths()?, 89);
/// # Ok::<(), statesearch::Error>(())
/// ```
#[doc(alias("depth-first search", "backtracking"))]
#[must_use]
pub struct Dfs<S: SearchSpace, H = FxBuildHasher> {
    base: Base<S>,
    pub(super) core: DfsCore<S, H>,
}

engine_methods!(Dfs<S: SearchSpace, H>, DfsCore<S, H>);

impl<S: SearchSpace, H> TakesAnyGoal for Dfs<S, H> {}

impl<S: SearchSpace> Dfs<S> {
    /// An engine that hashes states. `space` may be a reference.
    pub fn new(space: S) -> Self {
        let keying = Keying {
            ranks: None,
            hashing: Hashing::default(),
        };
        Self {
            base: Base::new(space),
            core: DfsCore::new(keying, false),
        }
    }
}

impl<S: SearchSpace, H> Dfs<S, H> {
    /// Finds stored states by rank, in place of hashing them. Answers stay the same. It is faster
    /// unless most ranks are never reached. The memory limit counts a bit a rank, or 4 bytes to count
    /// paths.
    pub fn dense(mut self) -> Self
    where
        S: Ranked,
    {
        self.core.keying.ranks = Some((S::rank_count, S::rank));
        self
    }

    /// Tree search: `some_path` and `maximise` store only the current path and its successors.
    ///
    /// It is several times as fast where few states have two paths to them, as in a series of choices.
    /// A state is searched, and counted as found, once for each path. Answers stay the same, but a
    /// cycle gives [`Cycle`](crate::ErrorKind::Cycle).
    ///
    /// ```
    /// use statesearch::{Dfs, from_fn};
    ///
    /// // Eight queens, one for each row.
    /// let queens = from_fn(|placed: &Vec<usize>| {
    ///     let attacks = |column: usize, (&other, rows): (&usize, usize)| {
    ///         other == column || other.abs_diff(column) == rows
    ///     };
    ///     let safe = (0..8).filter(|&column| !placed.iter().rev().zip(1..).any(|q| attacks(column, q)));
    ///     safe.map(|column| [&placed[..], &[column]].concat()).collect::<Vec<_>>()
    /// });
    /// let mut dfs = Dfs::new(queens).forgetful();
    /// let path = dfs.start(vec![]).goal(|placed| placed.len() == 8).some_path()?.unwrap();
    /// assert_eq!(path.end(), &[0, 4, 7, 5, 2, 6, 1, 3]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[doc(alias = "tree search")]
    pub fn forgetful(mut self) -> Self {
        self.core.is_forgetful = true;
        self
    }

    /// Replaces the fast default hasher for states and targets, where they come from an untrusted
    /// source.
    pub fn hasher<K: BuildHasher>(self, hasher: K) -> Dfs<S, K> {
        let keying = Keying {
            ranks: self.core.keying.ranks,
            hashing: Hashing::chosen(hasher),
        };
        Dfs {
            base: self.base,
            core: DfsCore::new(keying, self.core.is_forgetful),
        }
    }
}

#[expect(missing_debug_implementations)]
pub struct DfsCore<S: SearchSpace, H> {
    pub(super) keying: Keying<S, H>,
    pub(super) is_forgetful: bool,
    pub(super) work: Workspace<S::State>,
}

impl<S: SearchSpace, H> DfsCore<S, H> {
    fn new(keying: Keying<S, H>, is_forgetful: bool) -> Self {
        Self {
            keying,
            is_forgetful,
            work: Workspace::default(),
        }
    }

    /// Readies this to start `job` over, or to resume it.
    pub(super) fn ready<G, P>(&mut self, job: &mut Job<'_, '_, S, G, P>) -> Result<(), Error> {
        self.work.ready(job.fresh, job.monitor.budget())?;
        job.check_repeat()
    }

    /// Forgets an answered search.
    pub(super) fn release<G, P>(&mut self, job: &Job<'_, '_, S, G, P>) {
        let rank_of = |state: &S::State| self.keying.rank(job.space, state);
        self.work.release(&rank_of, job.monitor.deadline);
    }

    /// Runs the walk for a question whose `arrive` asks only whether a state is new.
    pub(super) fn walk<G, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        is_forgetful: bool,
        mut arrive: impl FnMut(
            &S::State,
            &mut VisitedStates<S, H>,
            &mut Monitor,
        ) -> Result<Visit, Error>,
    ) -> Result<WalkEnd, Error> {
        let Workspace { walk, seen, .. } = &mut self.work;
        let mut visited = VisitedStates {
            space: job.space,
            keying: &self.keying,
            seen,
            is_forgetful,
        };
        let visitor = &mut move |state: &S::State, monitor: &mut Monitor<'_>| {
            arrive(state, &mut visited, monitor)
        };
        walk.run(job.space, job.starts, visitor, is_forgetful, job.monitor)
    }
}
