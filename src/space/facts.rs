//! The traits by which a space states facts about itself.

use std::hash::Hash;

use super::code::Code;
use super::cost::Cost;
use super::successors::Successors;

/// An implicit directed graph: states, and the moves between them. This is all that a search needs.
///
/// ```
/// use statesearch::{Bfs, SearchSpace, Successors};
///
/// /// Reach a number by doubling and subtracting one.
/// struct Reach(u64);
///
/// impl SearchSpace for Reach {
///     type State = u64;
///     type Action = &'static str;
///
///     fn successors(&self, &n: &u64, out: &mut impl Successors<&'static str, u64>) {
///         out.push("double", n * 2);
///         out.push("less one", n.saturating_sub(1));
///     }
///
///     fn is_goal(&self, &n: &u64) -> bool {
///         n == self.0
///     }
/// }
///
/// let path = Bfs::new(Reach(7)).start(2).shortest_path()?.unwrap();
/// assert_eq!(path.actions(), ["double", "double", "less one"]);
/// # Ok::<(), statesearch::Error>(())
/// ```
#[doc(alias = "implicit graph")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a search space",
    note = "implement `SearchSpace`, or wrap a successor closure in `statesearch::from_fn`"
)]
pub trait SearchSpace {
    /// A vertex. States of up to 16 bytes that own no heap are searched fastest.
    type State: Clone + Eq + Hash;
    /// A move's label; `()` if moves need none.
    type Action;

    /// Spares a closure the calls that would find the actions of a path. No part of the API.
    #[doc(hidden)]
    const ACTION_OF_EVERY_MOVE: Option<fn() -> Self::Action> = None;

    /// Pushes each move from `state` to `out`: the same moves on every call, in any order.
    #[doc(alias("neighbors", "neighbours"))]
    fn successors(&self, state: &Self::State, out: &mut impl Successors<Self::Action, Self::State>);

    /// Whether a search may end in `state`.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Whether `is_goal` means anything. A space whose queries bring their own goals can say `false`:
    /// a query that forgets to is then an error, and not a long search that ends in `Ok(None)`.
    fn has_goal(&self) -> bool {
        true
    }

    /// The heap that `state` owns, for the memory limit and the statistics. Equal states must
    /// report the same.
    ///
    /// The default is 0. For a state that needs a drop, a search under a memory limit then estimates
    /// the heap from the bytes that `Hash` writes. That misses spare capacity and fields that are not
    /// hashed, and counts data behind an `Rc` once for each state. Report 1 to have next to none counted.
    fn heap_bytes(&self, state: &Self::State) -> usize {
        let _ = state;
        0
    }
}

/// States have a perfect hash, their rank. Unlocks [`dense`](crate::Bfs::dense) and
/// [`bit_table`](crate::Bfs::bit_table). The [`rank`](crate::rank) module has helpers.
#[doc(alias = "perfect hash")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not number its states",
    note = "implement `Ranked` for it, or call `ranked` on a closure space; `statesearch::rank` has helpers"
)]
pub trait Ranked: SearchSpace {
    /// Every rank is below this. Ranks may be left unused.
    fn rank_count(&self) -> u64;

    /// The number of `state`, which no other state shares. Searches are faster if a move tends to
    /// lead to a nearby rank.
    fn rank(&self, state: &Self::State) -> u64;

    /// The state with this rank. Called only with ranks that `rank` returned, unless
    /// [`every_rank_is_a_state`](Ranked::every_rank_is_a_state).
    fn unrank(&self, rank: u64) -> Self::State;

    /// Whether `unrank` takes every rank below `rank_count`. If so, a bit table that knows the
    /// predecessors finds its last layers by looking backwards from the unseen states, and does not
    /// call `successors` on the layers before them. The default is `false`.
    fn every_rank_is_a_state(&self) -> bool {
        false
    }
}

/// Every move can be undone by one move. Unlocks [`undirected`](crate::Bfs::undirected), and all
/// that [`Reversible`] does: implement one of the two, not both.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not state that its moves can be undone",
    note = "if every move can be undone, add `impl Undirected for {Self} {{}}`, or call `undirected` on a closure space"
)]
pub trait Undirected: SearchSpace {}

/// The predecessors of a state can be generated. Unlocks bidirectional search
/// ([`both_ends`](crate::Bfs::both_ends)), flow fields, goal tables and pattern databases. An
/// [`Undirected`] space has these already.
pub trait Reversible: SearchSpace {
    /// Pushes every state that has a move to `state`, and no other.
    fn predecessors(&self, state: &Self::State, out: &mut impl Successors<(), Self::State>);
}

/// States fall into classes of equivalent states. Unlocks symmetry reduction:
/// [`symmetric`](crate::Bfs::symmetric).
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no canonical form",
    note = "implement `Symmetric` for it, or call `symmetric` on a closure space"
)]
pub trait Symmetric: SearchSpace {
    /// The state that stands for the class of `state`. All states of a class must agree on being a
    /// goal, and have moves to the same classes, at the same costs.
    fn canonical(&self, state: &Self::State) -> Self::State;
}

/// Moves have costs. Unlocks [`Dijkstra`](crate::Dijkstra), [`AStar`](crate::AStar),
/// [`IdaStar`](crate::IdaStar) and [`Beam`](crate::Beam).
#[diagnostic::on_unimplemented(
    message = "the moves of `{Self}` have no costs",
    note = "implement `Weighted`, wrap the space in `UnitCost` to pay one a move, or use `from_weighted_fn`"
)]
pub trait Weighted: SearchSpace {
    /// Any primitive integer or float, or another type inside a [`Custom`](crate::Custom).
    type Cost: Cost;

    /// Spares a closure the calls that would find the actions of a path. No part of the API.
    #[doc(hidden)]
    const ACTION_OF_COST: Option<fn(Self::Cost) -> Self::Action> = None;

    /// The edge cost of the move just pushed: zero or more, and finite. A cost that `successors` has
    /// computed can be kept in the action.
    fn cost(&self, from: &Self::State, action: &Self::Action, to: &Self::State) -> Self::Cost;

    /// Pushes each move into `state`, with its cost as the action, and returns `true`. A backward
    /// search then need not expand each predecessor to find the cost. The space must also be
    /// [`Reversible`] or [`Undirected`]. The default pushes nothing, and returns `false`.
    fn weighted_predecessors(
        &self,
        state: &Self::State,
        out: &mut impl Successors<Self::Cost, Self::State>,
    ) -> bool {
        let _ = (state, out);
        false
    }
}

/// Some states make others useless. Unlocks `dominance` on [`Dijkstra`](crate::Dijkstra::dominance),
/// [`AStar`](crate::AStar::dominance) and [`Beam`](crate::Beam::dominance).
///
/// A search drops the state `b` if it has reached some `a` of the same key that dominates `b`, at no
/// greater cost. You promise that then, for each path from `b` to the query's goal, `a` has one with no
/// more moves and no greater total cost, counting the cost so far.
/// [`Checker::dominance`](crate::Checker::dominance) tests that.
///
/// ```
/// use statesearch::{Dijkstra, Dominance, SearchSpace, Successors, Weighted};
///
/// /// Drive ten legs on 13 litres. A leg takes 3 minutes and 1 litre, or 2 minutes and 2 litres.
/// struct Trip;
///
/// impl SearchSpace for Trip {
///     /// The legs driven, and the fuel left.
///     type State = (u8, u8);
///     /// The minutes.
///     type Action = u32;
///
///     fn successors(&self, &(legs, fuel): &(u8, u8), out: &mut impl Successors<u32, (u8, u8)>) {
///         for (minutes, litres) in [(3, 1), (2, 2)].into_iter().filter(|&(_, litres)| litres <= fuel) {
///             out.push(minutes, (legs + 1, fuel - litres));
///         }
///     }
///
///     fn is_goal(&self, &(legs, _): &(u8, u8)) -> bool {
///         legs == 10
///     }
/// }
///
/// impl Weighted for Trip {
///     type Cost = u32;
///     fn cost(&self, _: &(u8, u8), &minutes: &u32, _: &(u8, u8)) -> u32 { minutes }
/// }
///
/// // At the same place, more fuel is never worse.
/// impl Dominance for Trip {
///     type Key = u8;
///     fn key(&self, &(legs, _): &(u8, u8)) -> u8 { legs }
///     fn dominates(&self, a: &(u8, u8), b: &(u8, u8)) -> bool { a.1 >= b.1 }
/// }
///
/// assert_eq!(Dijkstra::new(Trip).dominance().start((0, 13)).cost()?, Some(27));
/// # Ok::<(), statesearch::Error>(())
/// ```
#[doc(
    alias = "Pareto",
    alias = "resource constraints",
    alias = "label setting"
)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which states dominate which",
    note = "implement `Dominance` for it, or call `dominance` on a closure space"
)]
pub trait Dominance: SearchSpace {
    /// What two states must share to be compared, such as a place and the stops that are left.
    type Key: Eq + Hash;

    /// The key of `state`. A new state is compared with each undominated one of its key.
    fn key(&self, state: &Self::State) -> Self::Key;

    /// Whether `a` is no worse than `b`, leaving aside their costs so far. They have the same key.
    fn dominates(&self, a: &Self::State, b: &Self::State) -> bool;
}

/// Some moves need never follow others. Unlocks [`pruned`](crate::IdaStar::pruned), with which IDA\*
/// skips a move that undoes the last, and tries moves that commute in one order only.
///
/// From any state to any other, the rule must allow one of the cheapest paths. Where moves can be
/// free, that must be one with the fewest free moves. [`Checker::pruned`](crate::Checker::pruned)
/// tests this.
///
/// ```
/// use statesearch::{Checker, IdaStar, Pruned, SearchSpace, Successors, UnitCost};
///
/// /// Turn all of eight lamps on.
/// struct Lamps;
///
/// impl SearchSpace for Lamps {
///     type State = u8;
///     type Action = u32;
///
///     fn successors(&self, &lit: &u8, out: &mut impl Successors<u32, u8>) {
///         for lamp in 0..8 {
///             out.push(lamp, lit ^ 1 << lamp);
///         }
///     }
///
///     fn is_goal(&self, &lit: &u8) -> bool {
///         lit == u8::MAX
///     }
/// }
///
/// // The order does not matter, so go from left to right.
/// impl Pruned for Lamps {
///     fn move_number(&self, &lamp: &u32) -> u32 {
///         lamp
///     }
///
///     fn may_follow(&self, last: u32, next: u32) -> bool {
///         last < next
///     }
/// }
///
/// Checker::new(UnitCost(Lamps), [0]).most_states(50).pruned().run()?;
/// let mut engine = IdaStar::new(UnitCost(Lamps)).pruned();
/// assert_eq!(engine.start(0).cost(|_| 0)?, Some(8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which move may follow which",
    note = "implement `Pruned` for it"
)]
pub trait Pruned: SearchSpace {
    /// What the rule knows of a move. Moves that it treats alike, such as the turns of one face of
    /// a cube, can share a number.
    fn move_number(&self, action: &Self::Action) -> u32;

    /// Whether a move with the number `next` is worth trying straight after one with the number
    /// `last`. Any move may be the first of a path.
    fn may_follow(&self, last: u32, next: u32) -> bool;
}

/// States have a fixed-width code that means the same on every machine. Unlocks the disk and
/// cluster engines, and saved tables.
///
/// ```
/// # use statesearch::*;
/// # struct Clock { hours: u32 }
/// # impl SearchSpace for Clock {
/// #     type State = u32;
/// #     type Action = ();
/// #     fn successors(&self, &n: &u32, out: &mut impl Successors<(), u32>) { out.push((), (n + 1) % self.hours) }
/// #     fn is_goal(&self, _: &u32) -> bool { false }
/// # }
/// impl Packed for Clock {
///     type Code = u32;
///     fn identity(&self) -> String { format!("clock of {} hours", self.hours) }
///     fn pack(&self, &hour: &u32) -> u32 { hour }
///     fn unpack(&self, code: u32) -> u32 { code }
/// }
/// Checker::new(Clock { hours: 12 }, [0]).packed().run().unwrap();
/// ```
#[diagnostic::on_unimplemented(
    message = "the states of `{Self}` have no fixed-width code",
    note = "implement `Packed` for it, or call `packed` on a closure space; a `Ranked` space can use its rank"
)]
pub trait Packed: SearchSpace {
    /// An unsigned integer, or `[u8; N]` of any width. Codes that lie close together, such as
    /// ranks, make the smallest files.
    type Code: Code;

    /// The space's name and every parameter that affects its moves, goals, costs, codes or ranks.
    /// Files and peers with another identity are refused, so change it when the rules change.
    /// Stored data is also spot-checked, but only on a few thousand states.
    fn identity(&self) -> String;

    /// The code of `state`, which no other state shares.
    fn pack(&self, state: &Self::State) -> Self::Code;

    /// The state with this code. Called only with codes that `pack` returned.
    fn unpack(&self, code: Self::Code) -> Self::State;
}
