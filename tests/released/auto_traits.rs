//! The auto traits, each under the weakest conditions that the release needs.
//!
//! No engine, query or table asks anything of the action, so none may hold one. A boxed closure,
//! a cell, an `Rc` or an `Error` in a field loses some of these traits too.

use std::hash::BuildHasher;
use std::panic::{RefUnwindSafe, UnwindSafe};

use statesearch::closures::*;
use statesearch::engines::*;
use statesearch::generic::{Backwards, Blind, Forwards, NoGoal};
use statesearch::rank::*;
use statesearch::spaces::*;
use statesearch::*;

use crate::{TableHasher, any};

/// `holds!([traits] value => conditions)` requires each trait of the value, given those conditions.
/// In a condition, `Same` is the trait in question.
macro_rules! holds {
    (all $($rest:tt)+) => {
        holds!([Send, Sync, Unpin, UnwindSafe, RefUnwindSafe] $($rest)+);
    };
    ([] $($rest:tt)+) => {};
    ([$auto:ident $(, $others:ident)*] $value:expr $(=> $($conditions:tt)+)?) => {
        const _: () = {
            use $auto as Same;
            fn require(_: impl Same) {}
            // `S` is any space, `W` one with any cost, and `U` and `V` have known costs.
            fn pin<S, W, U, V, T, A, C, H, G, P>()
            where
                S: SearchSpace,
                W: Weighted,
                U: Weighted<Cost = u32>,
                V: Weighted<Cost = f64>,
                $($($conditions)+)?
            {
                require($value);
            }
        };
        holds!([$($others),*] $value $(=> $($conditions)+)?);
    };
}

type Search<S, H, X = OneThread, Y = EveryState> =
    Bfs<S, InMemory<<S as SearchSpace>::State, H>, X, Y>;

holds!(all any::<Search<S, H>>() => S: Same, S::State: Same, H: Same);
holds!(all any::<Search<S, H, OneThread, OnePerClass>>() => S: Same, S::State: Same, H: Same);
holds!(all any::<Bfs<S, BothEnds<S::State, H>>>() => S: Same, S::State: Same, H: Same);
holds!([Send, Sync, Unpin] any::<Search<S, H, Threads>>() => S: Same, S::State: Same, H: Same);

// These engines hold no state between queries.
holds!(all any::<Bfs<S, BitTable>>() => S: Same);
holds!(all any::<Bfs<S, OnDisk>>() => S: Same);
holds!(all any::<Bfs<S, OnCluster>>() => S: Same);
holds!([Send, Sync, Unpin] any::<Bfs<S, BitTable, Threads>>() => S: Same);
holds!([Send, Sync, Unpin] any::<Bfs<S, OnDisk, Threads>>() => S: Same);

macro_rules! by_cost {
    ($($engine:ident),+) => {$(
        holds!([Send, Sync] any::<$engine<W, H>>() => W: Same, W::State: Same, H: Same);
        holds!(all any::<$engine<U, H>>() => U: Same, U::State: Same, H: Same);
        holds!(all any::<$engine<V, H>>() => V: Same, V::State: Same, H: Same);
        holds!([Send, Sync] any::<Query<$engine<W, H>, G, P>>()
            => W: Same, W::State: Same, H: Same, G: Same, P: Same);
        holds!([RefUnwindSafe] any::<Query<$engine<U, H>, G, P>>()
            => U: Same, U::State: Same, H: Same, G: Same, P: Same);
        holds!([Unpin] any::<Query<$engine<W, H>, G, P>>() => W::State: Same, G: Same, P: Same);
    )+};
}

by_cost!(Dijkstra, AStar, Beam);
holds!([Send, Sync] any::<IdaStar<W>>() => W: Same, W::State: Same);
holds!(all any::<IdaStar<W>>() => W: Same, W::State: Same, W::Cost: Same);

holds!([Send, Sync, RefUnwindSafe] any::<Query<Bfs<S, A, T, C>, G, P>>()
    => S: Same, S::State: Same, A: Same, T: Same, C: Same, G: Same, P: Same);
holds!([Unpin] any::<Query<Bfs<S, A, T, C>, G, P>>() => S::State: Same, G: Same, P: Same);
holds!([Send, Sync] any::<Query<IdaStar<W>, G, P>>() => W: Same, W::State: Same, G: Same, P: Same);
holds!([RefUnwindSafe] any::<Query<IdaStar<W>, G, P>>()
    => W: Same, W::State: Same, W::Cost: Same, G: Same, P: Same);
holds!([Unpin] any::<Query<IdaStar<W>, G, P>>() => W::State: Same, G: Same, P: Same);
holds!(all any::<GoalFn<G>>() => G: Same);
holds!([Send, Sync, Unpin, RefUnwindSafe] any::<Targets<T>>() => T: Same);
holds!([UnwindSafe] any::<Targets<T>>() => T: Same + RefUnwindSafe);

holds!(all any::<Table<S, H>>() => S: Same, S::State: Same, H: Same);
holds!(all any::<GoalTable<S, H>>() => S: Same, S::State: Same, H: Same);
holds!(all any::<DistanceTable<S>>() => S: Same, S::State: Same);
holds!(all any::<PatternDatabase<S, C>>() => S: Same, S::State: Same, C: Same);
holds!([Unpin] any::<PatternDatabase<S, C>>() => S: Same, S::State: Same);
holds!([Send, Sync] any::<CostTable<W, H>>() => W: Same, W::State: Same, H: Same);
holds!(all any::<CostTable<W, H>>() => W: Same, W::State: Same, W::Cost: Same, H: Same);

holds!(all any::<InMemory<T, H>>() => T: Same, H: Same);
holds!(all any::<BothEnds<T, H>>() => T: Same, H: Same);
holds!(all any::<Buffers<T>>() => T: Same);
holds!([Send, Sync] any::<CostBuffers<T, C>>() => T: Same, C: Cost);
holds!(all any::<(CostBuffers<T, u32>, CostBuffers<T, f64>)>() => T: Same);

// The iterators.
holds!([Send, Sync, RefUnwindSafe] any::<Query<Search<S, H>, G, P>>().into_states()
    => S: Same, S::State: Same, H: BuildHasher + Same, G: Same, P: FnMut(&Stats) + Same);
holds!([Unpin] any::<Query<Search<S, H>, G, P>>().into_states()
    => S::State: Same, H: BuildHasher, G: Same, P: FnMut(&Stats) + Same);

/// The iterator of all shortest paths. It holds neither the goal nor the progress callback.
macro_rules! paths {
    () => {
        any::<&mut Query<Search<S, H>, GoalFn<&dyn Fn(&S::State) -> bool>, &mut dyn FnMut(&Stats)>>(
        )
        .shortest_paths()
        .unwrap()
    };
}

holds!([Send] paths!() => S: Sync, S::State: Same, S::Action: Clone + Same, H: TableHasher + Same);
holds!([UnwindSafe] paths!()
    => S: RefUnwindSafe, S::State: Same, S::Action: Clone + Same, H: TableHasher + Same);
holds!([Sync, RefUnwindSafe] paths!()
    => S: Same, S::State: Same, S::Action: Clone + Same, H: TableHasher + Same);
holds!([Unpin] paths!() => S::Action: Clone + Same, H: TableHasher);

holds!([Send, Sync] any::<&CostTable<W, H>>().costs() => W::State: Sync, H: BuildHasher);
holds!([Unpin] any::<&CostTable<W, H>>().costs() => H: BuildHasher);
holds!([UnwindSafe, RefUnwindSafe] any::<&CostTable<W, H>>().costs()
    => W::State: RefUnwindSafe, W::Cost: RefUnwindSafe, H: BuildHasher);

holds!(all any::<&Permutations>().unrank(0));
holds!(all any::<&Maze>().keys(any()));
holds!(all any::<&Pancakes>().sizes(any()));
holds!(all any::<&Tiles>().tiles(any()));
holds!(all progress_display());

// A closure space asks nothing of its states.
holds!([Send, Unpin, UnwindSafe] any::<(FnSpace<T, G>, WeightedFnSpace<T, G>)>() => G: Same);
holds!(all any::<UnitCost<T>>() => T: Same);
holds!([Unpin] any::<Checker<S>>() => S: Same, S::State: Same);

holds!(all any::<Path<T, A>>() => T: Same, A: Same);
holds!(all any::<(Lead<T, A, C>, BeamOutcome<T, A, C>)>() => T: Same, A: Same, C: Same);
holds!(all any::<(Violation<T>, Violations<T>)>() => T: Same);
holds!([Send, Sync, Unpin] any::<(Error, Threads)>());
holds!(all any::<(Limits, Cancel, Stats, ErrorKind, Cluster, Checked, Contract)>());
holds!(all any::<(BitTable, OnDisk, OnCluster, OneThread, EveryState, OnePerClass)>());
holds!(all any::<(SpaceGoal, ViaReversible, ViaUndirected)>());
holds!(all any::<(MixedRadix<2>, Permutations, Subsets, Direction, InputError)>());
holds!(all any::<(Hanoi, Towers, Pancakes, Stack, Tiles, TileBoard)>());
holds!(all any::<(Maze, Cell, MazeGoal, Walker, Pieces, Board, Slide)>());

// Searches by cost with threads, symmetry or pruning.
holds!([Send, Sync] any::<(Dijkstra<W, H, T, A>, AStar<W, H, T, A>)>()
    => W: Same, W::State: Same, H: Same, T: Same, A: Same);
holds!(all any::<(Dijkstra<U, H, T, A>, AStar<U, H, T, A>)>()
    => U: Same, U::State: Same, H: Same, T: Same, A: Same);
holds!([Send, Sync] any::<IdaStar<W, T, A>>() => W: Same, W::State: Same, T: Same, A: Same);
holds!(all any::<IdaStar<W, T, A>>() => W: Same, W::State: Same, W::Cost: Same, T: Same, A: Same);
holds!(all any::<(EveryMove, PrunedMoves, Blind, NoGoal, Forwards<T>)>());
holds!([Send, Sync] any::<Backwards<T, C, ViaReversible>>() => T: Send + Sync, C: Send + Sync);

// Their iterators.
holds!([Send, Sync] any::<Query<Dijkstra<W, H>, G, P>>().into_states()
    => W: Same, W::State: Same, H: BuildHasher + Same, G: Same, P: FnMut(&Stats) + Same);
holds!([Send, Sync] any::<Query<Dijkstra<W, H>>>().paths_by_cost()
    => W: Same, W::State: Same, H: BuildHasher + Same);
holds!([Send, Sync] any::<Query<AStar<W, H>>>().paths_by_cost(any::<G>())
    => W: Same, W::State: Same, H: BuildHasher + Same, G: FnMut(&W::State) -> W::Cost + Same);
holds!([Send, Sync] any::<&mut Query<Dijkstra<W, H>>>().cheapest_paths().unwrap()
    => W: Sync, W::State: Send + Sync, H: BuildHasher + Sync);
holds!([Send, Sync] any::<&mut Query<AStar<W, H>>>().cheapest_paths(any::<G>()).unwrap()
    => W: Sync, W::State: Send + Sync, H: BuildHasher + Sync, G: FnMut(&W::State) -> W::Cost);

// Depth-first search.
holds!(all any::<Dfs<S, H>>() => S: Same, S::State: Same, H: Same);
holds!([Send, Sync, RefUnwindSafe] any::<Query<Dfs<S, H>, G, P>>()
    => S: Same, S::State: Same, H: Same, G: Same, P: Same);
holds!([Unpin] any::<Query<Dfs<S, H>, G, P>>() => S::State: Same, G: Same, P: Same);
holds!([Send, Sync] any::<Query<Dfs<S, H>, SpaceGoal, P>>().into_states()
    => S: Same, S::State: Same, H: BuildHasher + Same, P: FnMut(&Stats) + Same);

// Verification.
holds!(all any::<StateGraph<S, H>>() => S: Same, S::State: Same, H: Same);
holds!(all any::<&StateGraph<S, H>>().successors(0) => H: BuildHasher);
holds!(all any::<&StateGraph<S, H>>().predecessors(0) => H: BuildHasher);
holds!(all any::<(DeadEnds<T, A>, Eventually<T, A>, Finding<T, A>)>() => T: Same, A: Same);
holds!([Send, Sync, Unpin] any::<Report<T, A>>() => T: Same, A: Same);
holds!([Send, Sync, Unpin] any::<Properties<T>>());
holds!(all any::<Verdict>());

// Closure spaces and custom costs.
holds!(all any::<(SyncFnSpace<T, G>, WeightedSyncFnSpace<T, G>)>() => G: Same);
holds!(all any::<(Moves<T, G>, WeightedMoves<T, G>, Given<G>)>() => G: Same);
holds!(all any::<(Ranks<G, P>, Codes<G, P>)>() => G: Same, P: Same);
holds!(all any::<ClosureSpace<T, A, C, H, G, P, S>>()
    => T: Same, A: Same, C: Same, H: Same, G: Same, P: Same, S: Same);
holds!(all any::<Custom<T, A>>() => T: Same);
holds!(all any::<(Unstated, ByAdd, ByField)>());
