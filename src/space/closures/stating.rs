//! The calls by which a closure space states facts.

use std::hash::Hash;

use super::calls::{Given, Unstated};
use super::facts::{Codes, DominanceRule, Ranks, WeightedPredecessors, WithMoves};
use super::moves::PricesMoves;
use super::space::{ClosureSpace, ListsMoves};
use crate::space::adapters::ViaUndirected;
use crate::space::code::Code;

/// Struct update syntax that names the fields to keep. Rust's own `..self` cannot change a field's type.
macro_rules! closure_space {
    ($($field:ident: $value:expr,)+ ..$old:ident.{$($kept:ident),+}) => {
        ClosureSpace { $($field: $value,)+ $($kept: $old.$kept,)+ }
    };
}

impl<M: ListsMoves, R, K, P, G, H, D> ClosureSpace<M, Unstated, R, K, P, G, H, D> {
    /// States that every move can be undone by one move: see [`Undirected`](crate::Undirected).
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let line = from_fn(|&n: &i32| [n - 1, n + 1]).undirected();
    /// assert_eq!(Bfs::new(line).both_ends().start(-4).target(5).distance()?, Some(9));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn undirected(self) -> ClosureSpace<M, ViaUndirected, R, K, P, G, H, D> {
        closure_space! {
            back: ViaUndirected,
            ..self.{moves, ranks, canonical, codes, goal, heap, dominance}
        }
    }

    /// Gives the states that have a move to a state: see [`Reversible`](crate::Reversible). They
    /// come without costs, in a weighted space too.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let space = from_fn(|&n: &i32| [n + 2, n + 5]).reversible(|&n| [n - 2, n - 5]);
    /// assert_eq!(Bfs::new(space).both_ends().start(0).target(16).distance()?, Some(5));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn reversible<I, F>(self, predecessors: F) -> ClosureSpace<M, Given<F>, R, K, P, G, H, D>
    where
        I: IntoIterator<Item = M::State>,
        F: Fn(&M::State) -> I,
    {
        closure_space! {
            back: Given(predecessors),
            ..self.{moves, ranks, canonical, codes, goal, heap, dominance}
        }
    }

    /// Like [`reversible`](Self::reversible), with the cost of each move into the state. That makes
    /// flow fields and bidirectional Dijkstra and A\* faster: see
    /// [`weighted_predecessors`](crate::Weighted::weighted_predecessors).
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let space = from_weighted_fn(|&n: &i32| [(n + 1, 3)]).reversible_weighted(|&n| [(n - 1, 3)]);
    /// let field = Dijkstra::new(space).start(0).within_cost(9).explore_backwards()?;
    /// assert_eq!(field.cost(&-2), Some(6));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn reversible_weighted<I, F>(
        self,
        predecessors: F,
    ) -> ClosureSpace<WeightedPredecessors<M, F>, WithMoves, R, K, P, G, H, D>
    where
        M: PricesMoves,
        I: IntoIterator<Item = (M::State, M::Cost)>,
        F: Fn(&M::State) -> I,
    {
        closure_space! {
            moves: WeightedPredecessors(self.moves, predecessors),
            back: WithMoves,
            ..self.{ranks, canonical, codes, goal, heap, dominance}
        }
    }
}

impl<M: ListsMoves, B, K, P, G, H, D> ClosureSpace<M, B, Unstated, K, P, G, H, D> {
    /// Numbers the states, each below `count`: see [`Ranked`](crate::Ranked).
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let clock = from_weighted_fn(|&hour: &u8| [((hour + 1) % 12, 2), ((hour + 5) % 12, 3)])
    ///     .ranked(12, |&hour| hour.into(), |rank| rank as u8);
    /// assert_eq!(Dijkstra::new(clock).dense().start(0).target(11).cost()?, Some(8));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn ranked<F, U>(
        self,
        count: u64,
        rank: F,
        unrank: U,
    ) -> ClosureSpace<M, B, Ranks<F, U>, K, P, G, H, D>
    where
        F: Fn(&M::State) -> u64,
        U: Fn(u64) -> M::State,
    {
        closure_space! {
            ranks: Ranks { count, rank, unrank, are_all_used: false },
            ..self.{moves, back, canonical, codes, goal, heap, dominance}
        }
    }
}

impl<M: ListsMoves, B, R, P, G, H, D> ClosureSpace<M, B, R, Unstated, P, G, H, D> {
    /// Gives the state that stands for a state's class: see [`Symmetric`](crate::Symmetric). A search
    /// under symmetry takes only the space's own goal, which [`with_goal`](Self::with_goal) sets.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let line = from_fn(|&n: &i32| [n - 1, n + 1]).symmetric(|n| n.abs()).with_goal(|n| n.abs() == 3);
    /// let path = Bfs::new(line).symmetric().start(-1).shortest_path()?.unwrap();
    /// assert_eq!(path.states(), [-1, -2, -3]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn symmetric<F>(self, canonical: F) -> ClosureSpace<M, B, R, Given<F>, P, G, H, D>
    where
        F: Fn(&M::State) -> M::State,
    {
        closure_space! {
            canonical: Given(canonical),
            ..self.{moves, back, ranks, codes, goal, heap, dominance}
        }
    }
}

impl<M: ListsMoves, B, R, K, G, H, D> ClosureSpace<M, B, R, K, Unstated, G, H, D> {
    /// Gives states a code for files and other machines: see [`Packed`](crate::Packed). The
    /// `identity` must name all that the closures depend on.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let clock = from_fn(|&hour: &u8| [(hour + 1) % 12]).packed("12 hours", |&hour| hour, |code| code);
    /// let directory = tempfile::tempdir()?;
    /// # #[cfg(feature = "disk")]
    /// assert_eq!(Bfs::new(clock).on_disk(directory.path()).start(9).target(2).distance()?, Some(5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn packed<C, F, U>(
        self,
        identity: impl Into<String>,
        pack: F,
        unpack: U,
    ) -> ClosureSpace<M, B, R, K, Codes<F, U>, G, H, D>
    where
        C: Code,
        F: Fn(&M::State) -> C,
        U: Fn(C) -> M::State,
    {
        closure_space! {
            codes: Codes { identity: identity.into(), pack, unpack },
            ..self.{moves, back, ranks, canonical, goal, heap, dominance}
        }
    }
}

impl<M: ListsMoves, B, R, K, P, H, D> ClosureSpace<M, B, R, K, P, Unstated, H, D> {
    /// Gives the space a goal of its own. Searches under symmetry, on disk and on a cluster take
    /// this one, though they take no goal closure from a query.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let space = from_fn(|&n: &u32| [n + 1, n * 3]).with_goal(|n| n % 10 == 0);
    /// assert_eq!(Bfs::new(space).start(1).distance()?, Some(3));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn with_goal<F>(self, is_goal: F) -> ClosureSpace<M, B, R, K, P, Given<F>, H, D>
    where
        F: Fn(&M::State) -> bool,
    {
        closure_space! {
            goal: Given(is_goal),
            ..self.{moves, back, ranks, canonical, codes, heap, dominance}
        }
    }
}

impl<M: ListsMoves, B, R, K, P, G, D> ClosureSpace<M, B, R, K, P, G, Unstated, D> {
    /// Reports the heap that a state owns, so that the memory limit counts it: see
    /// [`heap_bytes`](crate::SearchSpace::heap_bytes).
    ///
    /// ```
    /// use statesearch::{Bfs, ErrorKind, Limits, from_fn};
    ///
    /// let words = from_fn(|word: &String| ["a", "b"].map(|letter| word.clone() + letter))
    ///     .with_heap_bytes(|word| word.len());
    /// let mut bfs = Bfs::new(words).limits(Limits::new().memory(1 << 20));
    /// let error = bfs.start("a".repeat(1000)).layers().unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::MemoryLimit);
    /// assert!(bfs.stats().found < 1049);
    /// ```
    pub fn with_heap_bytes<F>(self, heap_bytes: F) -> ClosureSpace<M, B, R, K, P, G, Given<F>, D>
    where
        F: Fn(&M::State) -> usize,
    {
        closure_space! {
            heap: Given(heap_bytes),
            ..self.{moves, back, ranks, canonical, codes, goal, dominance}
        }
    }
}

impl<M, B, F, U, K, P, G, H, D> ClosureSpace<M, B, Ranks<F, U>, K, P, G, H, D> {
    /// States that `unrank` takes every rank below the count: see
    /// [`every_rank_is_a_state`](crate::Ranked::every_rank_is_a_state).
    ///
    /// ```
    /// use statesearch::{Ranked, from_fn};
    ///
    /// let clock = from_fn(|&hour: &u64| [(hour + 1) % 12]).ranked(12, |&hour| hour, |rank| rank);
    /// assert!(clock.using_every_rank().every_rank_is_a_state());
    /// ```
    pub fn using_every_rank(mut self) -> Self {
        self.ranks.are_all_used = true;
        self
    }
}

impl<M: ListsMoves, B, R, K, P, G, H> ClosureSpace<M, B, R, K, P, G, H> {
    /// Gives a state's `key`, and whether one state of a key `dominates` another: see
    /// [`Dominance`](crate::Dominance).
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// // A state is a stop and the clock. A bus leaves on the hour and takes 10 minutes; walking takes 45.
    /// let space = from_weighted_fn(|&(stop, now): &(u32, u32)| {
    ///     [now.next_multiple_of(60) + 10, now + 45].map(|then| ((stop + 1, then), then - now))
    /// });
    /// let space = space.dominance(|&(stop, _)| stop, |a, b| a.1 <= b.1);
    /// let minutes = Dijkstra::new(space).dominance().start((0, 0)).goal(|&(stop, _)| stop == 3).cost()?;
    /// assert_eq!(minutes, Some(70));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn dominance<Y, F, U>(
        self,
        key: F,
        dominates: U,
    ) -> ClosureSpace<M, B, R, K, P, G, H, DominanceRule<F, U>>
    where
        Y: Eq + Hash,
        F: Fn(&M::State) -> Y,
        U: Fn(&M::State, &M::State) -> bool,
    {
        closure_space! {
            dominance: DominanceRule { key, dominates },
            ..self.{moves, back, ranks, canonical, codes, goal, heap}
        }
    }
}
