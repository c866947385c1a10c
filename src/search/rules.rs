//! The facts about a space that a search relies on, as function pointers. Each is chosen where its
//! trait bound is known, so that an option need not change the engine's type.

use std::borrow::Cow;
use std::fmt;

use super::monitor::MonitorWith;
use super::replay::{PathOf, replay, vanished, with_actions};
use crate::error::Error;
use crate::space::{Predecessors, Ranked, SearchSpace, Successors, Symmetric};
use crate::store::fused::Run;
use crate::store::hashing::scatter;
use crate::store::heap::heap_of;
use crate::store::{Batch, MemoryBudget, Thresholds, VisitedSet};

/// Fills a batch from the first few states, and returns how many those were.
pub type Expand<S, T = <S as SearchSpace>::State> =
    fn(&S, &[T], &mut Batch<T>, &MemoryBudget) -> Result<usize, Error>;

/// [`VisitedSet::expand_ranked`].
type ExpandRanked<S, T> = fn(
    &S,
    &mut VisitedSet<T>,
    &mut Run<'_, T>,
    &dyn Fn(&[T]) -> Option<usize>,
) -> Result<(), Error>;

/// [`Rules::path`].
type FindPath<S, T = <S as SearchSpace>::State> = fn(&S, &[T], Vec<T>) -> Result<PathOf<S>, Error>;

pub struct Rules<S: SearchSpace> {
    pub expand: Expand<S>,
    expand_backwards: Option<Expand<S>>,
    /// Whether `expand` generates just the space's successors, so that a fused loop can do that too.
    pub is_plain: bool,
    pub undirected: bool,
    #[expect(clippy::type_complexity)]
    pub canonical: Option<fn(&S, &S::State) -> S::State>,
    pub ranks: Option<RankRules<S, S::State>>,
    path: FindPath<S>,
    pub thresholds: &'static Thresholds,
}

/// The rules that only a dense search has.
#[derive(Debug)]
pub struct RankRules<S, T> {
    pub count: fn(&S) -> u64,
    pub of_state: fn(&S, &T) -> u64,
    pub of_batch: fn(&S, &mut Batch<T>, u64) -> Result<(), Error>,
    pub expand_fused: ExpandRanked<S, T>,
}

impl<S: SearchSpace> Rules<S> {
    pub fn new() -> Self {
        Self {
            expand: |space, states, batch, memory| {
                let heap_of = |state: &S::State| heap_of(space, state, memory);
                batch.fill_weighing(states, memory, heap_of, |state, out| {
                    space.successors(state, out)
                })
            },
            expand_backwards: None,
            is_plain: true,
            undirected: false,
            canonical: None,
            ranks: None,
            thresholds: &Thresholds::TUNED,
            path: |space, _, states| with_actions(space, states),
        }
    }

    pub fn use_ranks(&mut self)
    where
        S: Ranked,
    {
        self.ranks = Some(RankRules {
            count: S::rank_count,
            of_state: S::rank,
            of_batch: |space, batch, count| batch.rank_keys(space, count),
            expand_fused: |space, store, run, goal| store.expand_ranked(space, run, goal),
        });
    }

    pub fn use_predecessors<Via>(&mut self)
    where
        S: Predecessors<Via>,
    {
        self.undirected |= S::UNDIRECTED;
        self.expand_backwards = Some(|space, states, batch, memory| {
            let heap_of = |state: &S::State| heap_of(space, state, memory);
            batch.fill_weighing(states, memory, heap_of, |state, out| {
                space.list_predecessors(state, out)
            })
        });
    }

    pub fn use_classes(&mut self)
    where
        S: Symmetric,
    {
        self.canonical = Some(S::canonical);
        self.is_plain = false;
        self.path = path_through_classes;
        self.expand = |space, states, batch, memory| {
            let heap_of = |state: &S::State| heap_of(space, state, memory);
            batch.fill_weighing(states, memory, heap_of, |state, out| {
                space.successors(state, &mut out.map(|_, next| ((), space.canonical(&next))));
            })
        };
    }

    /// The rules of the same space with every move reversed, if they are known.
    pub fn reversed(&self) -> Option<Self> {
        if self.undirected {
            return Some(*self);
        }
        let expand = self.expand_backwards.filter(|_| self.canonical.is_none())?;
        Some(Self {
            expand,
            expand_backwards: Some(self.expand),
            is_plain: false,
            ..*self
        })
    }

    /// Like `reversed`, where the predecessors are known to exist and there is no symmetry.
    pub fn backwards<Via>(mut self) -> Self
    where
        S: Predecessors<Via>,
    {
        self.use_predecessors::<Via>();
        self.reversed().unwrap_or(self)
    }

    /// The number of ranks, if the search is dense.
    pub fn rank_count(&self, space: &S) -> Option<u64> {
        self.ranks.map(|ranks| (ranks.count)(space))
    }

    /// The rank of `state`, if the search is dense.
    pub fn rank(&self, space: &S, state: &S::State) -> Option<u64> {
        self.ranks.map(|ranks| (ranks.of_state)(space, state))
    }

    /// Gives each candidate its rank, if the search is dense.
    pub fn rank_keys(
        &self,
        space: &S,
        batch: &mut Batch<S::State>,
        count: u64,
    ) -> Result<(), Error> {
        match self.ranks {
            Some(ranks) => (ranks.of_batch)(space, batch, count),
            None => Ok(()),
        }
    }

    /// Runs the check for a closure that remembers, if it is due, in the direction of these rules.
    #[inline]
    pub fn check_repeat<P>(
        &self,
        space: &S,
        starts: &[S::State],
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<(), Error> {
        let memory = monitor.memory;
        monitor.check_repeat(starts, |start| {
            let mut batch = Batch::default();
            let outcome = (self.expand)(space, std::slice::from_ref(start), &mut batch, memory);
            memory.release(batch.bytes());
            outcome.map(|_| batch.states().len())
        })
    }

    /// The state that the search keeps for `state`.
    pub fn kept_for<'s>(&self, space: &S, state: &'s S::State) -> Cow<'s, S::State> {
        match self.canonical {
            Some(canonical) => Cow::Owned(canonical(space, state)),
            None => Cow::Borrowed(state),
        }
    }

    /// The real path through the kept states `states`, from whichever of `starts` the first stands for.
    pub fn path(
        &self,
        space: &S,
        starts: &[S::State],
        states: Vec<S::State>,
    ) -> Result<PathOf<S>, Error> {
        (self.path)(space, starts, states)
    }
}

fn path_through_classes<S: Symmetric>(
    space: &S,
    starts: &[S::State],
    mut states: Vec<S::State>,
) -> Result<PathOf<S>, Error> {
    let stands_for = |kept: &S::State, state: &S::State| space.canonical(state) == *kept;
    let start = starts.iter().find(|start| stands_for(&states[0], start));
    states[0] = start.ok_or_else(|| vanished(0))?.clone();
    replay(space, states, |_, _, to, wanted| {
        stands_for(wanted, to).then_some(())
    })
}

/// Tests one move out of a layer of a space that claims to be undirected. The move varies with the
/// depth, so a search that a false claim sends round in circles comes upon the cause. The test
/// is left out where the limit on expansions has no room for it.
pub fn spot_check<T: Clone + Eq, U>(
    depth: usize,
    layer: &[U],
    state_of: impl FnOnce(&U) -> T,
    batch: &mut Batch<T>,
    expansions_left: &mut u64,
    expand: impl Fn(&[T], &mut Batch<T>) -> Result<usize, Error>,
) -> Result<(), Error> {
    if layer.is_empty() || *expansions_left < 2 {
        return Ok(());
    }
    let expand = |states: &[T], batch: &mut Batch<T>| {
        *expansions_left -= 1;
        expand(states, batch)
    };
    let from = state_of(&layer[scatter(&(depth, 1), layer.len())]);
    // A state that fails will do so again, if the search gets that far.
    let has_way_back = has_way_back(from, depth, batch, expand);
    batch.drop_heavy_states();
    if let Ok(false) = has_way_back {
        return Err(Error::contract(format!(
            "the space claims to be `Undirected`, but a move from depth {depth} cannot be undone"
        )));
    }
    Ok(())
}

fn has_way_back<T: Clone + Eq>(
    from: T,
    depth: usize,
    batch: &mut Batch<T>,
    mut expand: impl FnMut(&[T], &mut Batch<T>) -> Result<usize, Error>,
) -> Result<bool, Error> {
    expand(std::slice::from_ref(&from), batch)?;
    let picked = scatter(&(depth, 2), batch.states().len());
    let Some(to) = batch.states().nth(picked).cloned() else {
        return Ok(true);
    };
    expand(&[to], batch)?;
    Ok(batch.states().any(|back| *back == from))
}

impl<S: SearchSpace> Copy for Rules<S> {}
impl<S: SearchSpace> Clone for Rules<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, T> Copy for RankRules<S, T> {}
impl<S, T> Clone for RankRules<S, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: SearchSpace> fmt::Debug for Rules<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules")
            .field("undirected", &self.undirected)
            .finish_non_exhaustive()
    }
}
