//! The options of a weighted engine that say how it stores states: the hasher, ranks, symmetry and dominance.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::best_first::{Layout, Nodes, Route};
use super::paths::{Priced, cheapest_through, cheapest_through_classes, path_at_costs};
use crate::error::Error;
use crate::path::Path;
use crate::search::replay::PathOf;
use crate::space::{Arithmetic, Ranked, SearchSpace, Symmetric, Weighted};
use crate::store::Hashing;
use crate::store::registry::Keys;

pub type NodesOf<S> = Nodes<<S as SearchSpace>::State, <S as Weighted>::Cost>;

/// Facts are function pointers, set where their trait is known, so that code which uses none
/// compiles none.
#[expect(missing_debug_implementations)]
pub struct Setup<S: Weighted, H> {
    hashing: Hashing<H>,
    ranks: Option<RankFns<S, S::State>>,
    classes: Option<ClassFns<S, S::State, S::Action>>,
    pub prunes_dominated: bool,
}

type RankFns<S, T> = (fn(&S) -> u64, fn(&S, &T) -> u64);
/// The canonical form, and the real path from one of some starts through some classes.
type ClassFns<S, T, A> = (
    fn(&S, &T) -> T,
    fn(&S, &[T], Vec<T>) -> Result<Path<T, A>, Error>,
);

impl<S: Weighted> Default for Setup<S, FxBuildHasher> {
    fn default() -> Self {
        Self {
            hashing: Hashing::default(),
            ranks: None,
            classes: None,
            prunes_dominated: false,
        }
    }
}

impl<S: Weighted, H: Clone> Clone for Setup<S, H> {
    fn clone(&self) -> Self {
        let hashing = self.hashing.clone();
        Self { hashing, ..*self }
    }
}

impl<S: Weighted, H> Setup<S, H> {
    pub fn with_hasher<K>(self, hasher: K) -> Setup<S, K> {
        Setup {
            hashing: Hashing::chosen(hasher),
            ranks: self.ranks,
            classes: self.classes,
            prunes_dominated: self.prunes_dominated,
        }
    }

    pub fn use_ranks(&mut self)
    where
        S: Ranked,
    {
        self.ranks = Some((S::rank_count, S::rank));
    }

    pub fn use_classes(&mut self)
    where
        S: Symmetric,
    {
        self.classes = Some((S::canonical, |space, starts, classes| {
            cheapest_through_classes(space, starts, classes, S::canonical)
        }));
    }

    pub fn layout(&self, space: &S) -> Layout {
        let keys = match self.ranks {
            Some((count, _)) => Keys::Ranks(count(space)),
            None if self.hashing.is_default() => Keys::Own,
            None => Keys::Hashes,
        };
        let keeps_edge_costs = S::ACTION_OF_COST.is_some();
        Layout {
            keys,
            keeps_edge_costs,
            prunes_dominated: self.prunes_dominated,
        }
    }

    /// The layout of a search whose answers are paths along its parents.
    pub fn path_layout(&self, space: &S, has_heuristic: bool) -> Layout {
        let mut layout = self.layout(space);
        // With no heuristic a parent's g is final, so an integer edge cost is the rise in g.
        let zero = S::Cost::no_cost();
        if !has_heuristic && zero.exactly_minus(zero).is_some() {
            layout.keeps_edge_costs = false;
        }
        layout
    }

    /// The layout of a search whose answer is a [`Route`].
    pub fn route_layout(&self, space: &S) -> Layout {
        Layout {
            keeps_edge_costs: true,
            ..self.layout(space)
        }
    }

    pub fn without_ranks(self) -> Self {
        Self {
            ranks: None,
            ..self
        }
    }

    pub fn hashing(&self) -> &Hashing<H> {
        &self.hashing
    }

    /// The rank of `state` in a dense search, and otherwise 0.
    pub fn rank(&self, space: &S, state: &S::State) -> u64 {
        self.ranks.map_or(0, |(_, rank)| rank(space, state))
    }

    /// The states that a search keeps for `states`: under symmetry, their canonical forms.
    pub fn canonical_states<'s>(&self, space: &S, states: &'s [S::State]) -> Cow<'s, [S::State]> {
        match self.classes {
            Some((canonical, _)) => states.iter().map(|state| canonical(space, state)).collect(),
            None => Cow::Borrowed(states),
        }
    }

    /// The path to `node` from one of `starts`.
    pub fn path(
        &self,
        space: &S,
        starts: &[S::State],
        nodes: &NodesOf<S>,
        node: u32,
    ) -> Result<PathOf<S>, Error> {
        let states = nodes.states_to(node)?;
        if let Some((_, through_classes)) = self.classes {
            return through_classes(space, starts, states);
        }
        // As a constant, this spares a closure the code for any other way.
        if const { S::ACTION_OF_COST.is_some() }
            && let Some(action_of) = S::ACTION_OF_COST
        {
            let actions = nodes.actions_to(node, states.len() - 1, action_of)?;
            return Ok(Path { states, actions });
        }
        cheapest_through(space, states)
    }

    /// The same for a route, with its cost.
    pub fn path_along(
        &self,
        space: &S,
        starts: &[S::State],
        route: Route<S::State, S::Cost>,
    ) -> Result<Priced<S>, Error> {
        let cost = route.cost().value;
        let Route { states, costs } = route;
        let path = match self.classes {
            Some((_, through_classes)) => through_classes(space, starts, states)?,
            None => path_at_costs(space, states, costs.into_iter().skip(1))?,
        };
        Ok((path, cost))
    }
}

impl<S: Weighted, H: BuildHasher> Setup<S, H> {
    /// See [`Problem::key`](super::best_first::Problem::key).
    pub fn key(&self, space: &S, state: &S::State) -> u64 {
        match self.ranks {
            Some((_, rank)) => rank(space, state),
            None => self.hashing.key(state),
        }
    }
}
