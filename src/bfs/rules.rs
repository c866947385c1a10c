//! The facts about a space that a search relies on, as function pointers. Each is chosen where its
//! trait bound is known and called once a batch, so options neither change types nor cost time.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::path::{PathOf, replay, vanished};
use crate::space::Predecessors;
use crate::store::{Batch, Meter, hash_key, scale};
use crate::{Error, ErrorKind, Ranked, SearchSpace, Successors, Symmetric};

/// Fills a batch from the first few states, and returns how many those were.
pub type Expand<S, T = <S as SearchSpace>::State> =
    fn(&S, &[T], &mut Batch<T>, &Meter) -> Result<usize, Error>;

pub struct Rules<S: SearchSpace> {
    pub expand: Expand<S>,
    pub expand_backwards: Option<Expand<S>>,
    pub undirected: bool,
    #[expect(clippy::type_complexity)]
    pub canonical: Option<fn(&S, &S::State) -> S::State>,
    pub ranks: Option<Ranks<S, S::State>>,
}

#[derive(Debug)]
pub struct Ranks<S, T> {
    pub count: fn(&S) -> u64,
    pub of_state: fn(&S, &T) -> u64,
    pub of_batch: fn(&S, &mut Batch<T>, u64) -> Result<(), Error>,
}

impl<S: SearchSpace> Rules<S> {
    pub fn new() -> Self {
        Self {
            expand: |space, states, batch, meter| {
                batch.fill(states, meter, |state, out| space.successors(state, out))
            },
            expand_backwards: None,
            undirected: false,
            canonical: None,
            ranks: None,
        }
    }

    pub fn use_ranks(&mut self)
    where
        S: Ranked,
    {
        self.ranks = Some(Ranks {
            count: S::rank_count,
            of_state: S::rank,
            of_batch: |space, batch, count| batch.rank_keys(space, count),
        });
    }

    pub fn use_predecessors<Via>(&mut self)
    where
        S: Predecessors<Via>,
    {
        self.undirected |= S::UNDIRECTED;
        self.expand_backwards = Some(|space, states, batch, meter| {
            batch.fill(states, meter, |state, out| {
                space.list_predecessors(state, out)
            })
        });
    }

    pub fn use_classes(&mut self)
    where
        S: Symmetric,
    {
        self.canonical = Some(S::canonical);
        self.expand = |space, states, batch, meter| {
            batch.fill(states, meter, |state, out| {
                space.successors(state, &mut out.map(|_, next| ((), space.canonical(&next))));
            })
        };
    }

    /// The rules of the same space with every move turned round, if they are known.
    pub fn reversed(&self) -> Option<Self> {
        if self.undirected {
            return Some(*self);
        }
        let expand = self.expand_backwards.filter(|_| self.canonical.is_none())?;
        Some(Self {
            expand,
            expand_backwards: Some(self.expand),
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

    /// Gives each candidate its rank or its hash.
    #[inline]
    pub fn set_keys(
        &self,
        space: &S,
        batch: &mut Batch<S::State>,
        rank_count: u64,
        hasher: &impl BuildHasher,
    ) -> Result<(), Error> {
        match self.ranks {
            Some(ranks) => (ranks.of_batch)(space, batch, rank_count)?,
            None => batch.hash_keys(hasher),
        }
        Ok(())
    }

    /// The state that the search keeps for `state`.
    pub fn kept_for<'s>(&self, space: &S, state: &'s S::State) -> Cow<'s, S::State> {
        self.canonical.map_or(Cow::Borrowed(state), |canonical| {
            Cow::Owned(canonical(space, state))
        })
    }

    /// The real path through the kept states `trail`, from whichever of `origins` the first stands for.
    pub fn path(
        &self,
        space: &S,
        origins: &[S::State],
        trail: &[S::State],
    ) -> Result<PathOf<S>, Error> {
        let matches = |state: &S::State, step: usize| *self.kept_for(space, state) == trail[step];
        let origin = match self.canonical {
            None => trail.first(),
            Some(_) => origins.iter().find(|origin| matches(origin, 0)),
        };
        let origin = origin.ok_or_else(|| vanished(0))?.clone();
        replay(space, origin, trail.len() - 1, |step, _, _, to| {
            matches(to, step + 1).then_some(())
        })
    }

    /// Tests one move out of a layer, if the space claims to be undirected. The move varies with the
    /// depth, so a search that a false claim sends round in circles comes upon the cause.
    #[inline]
    pub fn spot_check<U>(
        &self,
        space: &S,
        depth: usize,
        layer: &[U],
        state_of: impl FnOnce(&U) -> S::State,
        batch: &mut Batch<S::State>,
        meter: &Meter,
    ) -> Result<(), Error> {
        if !self.undirected || layer.is_empty() {
            return Ok(());
        }
        let pick = |len, salt| scale(hash_key(&FxBuildHasher, &(depth, salt)), len);
        let from = [state_of(&layer[pick(layer.len(), 1)])];
        let mut is_undone = || {
            (self.expand)(space, &from, batch, meter)?;
            let Some(to) = batch.states().nth(pick(batch.states().len(), 2)).cloned() else {
                return Ok(true);
            };
            (self.expand)(space, &[to], batch, meter)?;
            Ok::<_, Error>(batch.states().any(|back| *back == from[0]))
        };
        // A state that fails will do so again, if the search gets that far.
        if is_undone().unwrap_or(true) {
            return Ok(());
        }
        let message = format!(
            "the space claims to be `Undirected`, but a move from depth {depth} cannot be undone"
        );
        Err(Error::new(ErrorKind::BrokenContract, message))
    }
}

impl<S: SearchSpace> Copy for Rules<S> {}
impl<S: SearchSpace> Clone for Rules<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, T> Copy for Ranks<S, T> {}
impl<S, T> Clone for Ranks<S, T> {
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
