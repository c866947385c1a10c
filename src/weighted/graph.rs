//! The nodes of a search by cost, with the means to list their moves and to look states up.

use std::hash::BuildHasher;
use std::mem::needs_drop;

use rustc_hash::FxBuildHasher;

use super::heading::Heading;
use super::paths::{cheapest_through, cheapest_through_classes};
use crate::error::Error;
use crate::path::{Path, room_for_path};
use crate::search::replay::PathOf;
use crate::search::rules::Rules;
use crate::space::{Arithmetic, Cost, Ranked, SearchSpace, Weighted};
use crate::store::fused::heap_of;
use crate::store::hashing::check_rank;
use crate::store::nodes::{Node, Nodes};
use crate::store::offers::{Offer, Offers};
use crate::store::{Hashing, MemoryBudget, Vacancy};

pub type OfferOf<S> = Offer<<S as SearchSpace>::State, <S as Weighted>::Cost>;
pub type OffersOf<S> = Offers<<S as SearchSpace>::State, <S as Weighted>::Cost>;

#[expect(missing_debug_implementations)]
pub struct Graph<S: Weighted, H> {
    pub rules: Rules<S>,
    pub hashing: Hashing<H>,
    pub nodes: Nodes<S::State, S::Cost>,
    /// Whether a move that is no cheaper than a known way may still matter, so that none is screened.
    pub wants_every_move: bool,
    /// Under symmetry the nodes are classes, and a path must begin at one of these.
    real_starts: Vec<S::State>,
}

impl<S: Weighted> Graph<S, FxBuildHasher> {
    #[inline]
    pub fn new() -> Self {
        Self {
            rules: Rules::new(),
            hashing: Hashing::default(),
            nodes: Nodes::default(),
            wants_every_move: false,
            real_starts: Vec::new(),
        }
    }
}

impl<S: Weighted, H> Graph<S, H> {
    pub fn with_hasher<K>(self, hasher: K) -> Graph<S, K> {
        Graph {
            rules: self.rules,
            hashing: Hashing::chosen(hasher),
            nodes: self.nodes,
            wants_every_move: false,
            real_starts: Vec::new(),
        }
    }

    pub fn use_ranks(&mut self)
    where
        S: Ranked,
    {
        self.rules.use_ranks();
    }

    /// Moves the nodes to a graph of their own.
    pub fn take(&mut self) -> Self
    where
        H: Clone,
    {
        Self {
            rules: self.rules,
            hashing: self.hashing.clone(),
            nodes: std::mem::take(&mut self.nodes),
            wants_every_move: false,
            real_starts: std::mem::take(&mut self.real_starts),
        }
    }

    /// Forgets the nodes. `space` is that of their search, if it is known to be unchanged.
    #[inline]
    pub fn clear(&mut self, space: Option<&S>) {
        match self.rules.ranks.zip(space) {
            Some((ranks, space)) => self
                .nodes
                .clear(Some(&|state| (ranks.of_state)(space, state))),
            None => self.nodes.clear(None),
        }
    }

    /// Readies the cleared nodes, and offers the starts at no cost.
    #[inline]
    pub fn offer_starts(
        &mut self,
        space: &S,
        starts: &[S::State],
        offers: &mut OffersOf<S>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        offers.reserve(starts.len(), memory)?;
        let keeps_steps = S::ACTION_OF_COST.is_some();
        self.nodes
            .begin(self.rules.rank_count(space), keeps_steps, memory)?;
        if self.rules.canonical.is_some() {
            self.real_starts = starts.to_vec();
        }
        for start in starts {
            offers.push(Offer {
                state: self.rules.kept_for(space, start).into_owned(),
                step: S::Cost::no_cost(),
            });
        }
        Ok(())
    }

    /// The path from a start to `node`.
    #[inline]
    pub fn path_to(&self, space: &S, node: u32) -> Result<PathOf<S>, Error> {
        let states = self.nodes.trail(node)?;
        if let Some(canonical) = self.rules.canonical {
            return cheapest_through_classes(space, &self.real_starts, states, canonical);
        }
        let Some((action_of, steps)) = S::ACTION_OF_COST.zip(self.nodes.steps_back(node)) else {
            return cheapest_through(space, states);
        };
        let mut actions = room_for_path(states.len())?;
        actions.extend(steps.map(action_of));
        actions.reverse();
        Ok(Path { states, actions })
    }
}

impl<S: Weighted, H: BuildHasher> Graph<S, H> {
    /// Adds the moves from `node` to `offers`, less most of those that lead to a known state at no
    /// less a cost. After an error it has added none.
    #[inline(always)]
    pub fn list_screened<D: Heading<S>>(
        &self,
        space: &S,
        heading: &D,
        node: u32,
        offers: &mut OffersOf<S>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        if self.wants_every_move {
            return self.list_unscreened(space, heading, node, offers, memory);
        }
        let store = self.nodes.store();
        let source = self.nodes.get(node);
        // Each kind of key gets a loop of its own, so that no successor pays for the choice.
        match (self.rules.ranks, store.strides()) {
            (None, Some(&strides)) => list(
                space,
                heading,
                source,
                offers,
                memory,
                #[inline(always)]
                |state, cost| is_useful(store.glance(strides.key(state), state), cost),
            ),
            (None, None) => list(
                space,
                heading,
                source,
                offers,
                memory,
                #[inline(always)]
                |state, cost| is_useful(store.glance(self.hashing.key(state), state), cost),
            ),
            (Some(ranks), _) => list(
                space,
                heading,
                source,
                offers,
                memory,
                #[inline(always)]
                |state, cost| is_useful(store.glance_by_rank((ranks.of_state)(space, state)), cost),
            ),
        }
    }

    /// Like `list_screened`, but it looks nothing up, so that `screen` can come later. It drops only
    /// the way straight back, which is a third of all moves in many puzzles.
    #[inline(never)]
    pub fn list_unscreened(
        &self,
        space: &S,
        heading: &impl Heading<S>,
        node: u32,
        offers: &mut OffersOf<S>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let source = self.nodes.get(node);
        let parent = self.nodes.list().get(source.parent as usize);
        let parent = parent.unwrap_or(source);
        // The parent's heap would be one more cache miss.
        let keeps_all = self.wants_every_move || needs_drop::<S::State>();
        list(
            space,
            heading,
            source,
            offers,
            memory,
            #[inline(always)]
            |state, cost| keeps_all || is_useful((parent, parent.state == *state), cost),
        )
    }

    /// Whether an offer from a node of this `cost` may be new or cheaper. The store is hashed.
    #[inline(always)]
    pub fn screen(&self, key: u64, offer: &Offer<S::State, S::Cost>, cost: S::Cost) -> bool {
        let glance = self.nodes.store().glance_twice(key, &offer.state);
        self.wants_every_move | is_useful(glance, total(cost, offer.step))
    }

    /// As [`Nodes::probe`]. There must be room.
    #[inline(always)]
    pub fn probe(&mut self, space: &S, state: &S::State) -> Result<Result<u32, Vacancy>, Error> {
        let store = self.nodes.store();
        let key = match self.rules.rank(space, state) {
            Some(rank) => check_rank(rank, store.rank_count())?,
            None => store.key(state, &self.hashing),
        };
        Ok(self.nodes.probe(key, state))
    }

    pub fn node_of(&self, space: &S, state: &S::State) -> Option<u32> {
        let store = self.nodes.store();
        let rank = self.rules.rank(space, state);
        let key = rank.unwrap_or_else(|| store.key(state, &self.hashing));
        let node = store.position(key, state)? as u32;
        // A state from outside the space may have any rank.
        (self.nodes.get(node).state == *state).then_some(node)
    }

    /// Whether looking states up waits on memory, so that it pays to list first and screen later.
    pub fn is_past_cache(&self) -> bool {
        !self.nodes.store().prefers_fused(usize::MAX)
    }

    /// Starts loading the slots that storing these offers will touch.
    pub fn prefetch(&self, offers: &OffersOf<S>) {
        let store = self.nodes.store();
        for offer in offers.waiting().iter().filter(|_| self.is_past_cache()) {
            store.prefetch_slot(store.key(&offer.state, &self.hashing));
        }
    }
}

/// Adds the moves from `source` that `screen(state, total)` calls useful.
#[inline(always)]
fn list<S: Weighted>(
    space: &S,
    heading: &impl Heading<S>,
    source: &Node<S::State, S::Cost>,
    offers: &mut OffersOf<S>,
    memory: &MemoryBudget,
    screen: impl Fn(&S::State, Option<S::Cost>) -> bool,
) -> Result<(), Error> {
    let cost = source.cost;
    offers.fill(
        memory,
        #[inline(always)]
        |writer| {
            heading.each_move(
                space,
                &source.state,
                #[inline(always)]
                |step, next| {
                    let is_useful = screen(&next, total(cost, step));
                    writer.push(next, step, is_useful, |state| heap_of(space, state));
                },
            )
        },
    )
}

/// `None` for a bad cost or an overflow, which are dealt with in their turn.
#[inline(always)]
fn total<C: Cost>(cost: C, step: C) -> Option<C> {
    cost.plus(step).filter(|_| step >= C::no_cost())
}

#[inline(always)]
fn is_useful<T, C: Cost>((node, is_it): (&Node<T, C>, bool), total: Option<C>) -> bool {
    // Without `||`, as the compiler would give that a branch that cannot be predicted.
    total.is_none() | !is_it | (total.unwrap_or(node.cost) < node.cost)
}
