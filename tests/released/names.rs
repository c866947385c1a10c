//! Every public name, and the defaults of the type parameters.

#[expect(unused_imports)]
mod exported {
    use statesearch::engines::{
        BitTable, BothEnds, EveryState, GoalFn, InMemory, OnCluster, OnDisk, OnePerClass,
        OneThread, Predecessors, SpaceGoal, Targets, Threads, ViaReversible, ViaUndirected,
    };
    use statesearch::rank::{MixedRadix, Permutations, Subsets};
    use statesearch::spaces::{
        Board, Cell, Direction, Hanoi, InputError, Maze, MazeGoal, Pancakes, Pieces, Slide, Stack,
        TileBoard, Tiles, Towers, Walker,
    };
    use statesearch::{
        AStar, Beam, BeamOutcome, Bfs, Buffers, Cancel, Checked, Checker, Cluster, Code, Contract,
        Cost, CostBuffers, CostTable, Dijkstra, DistanceTable, Error, ErrorKind, FnSpace,
        GoalTable, IdaStar, Lead, Limits, Packed, Path, PatternDatabase, Query, Ranked, Reversible,
        SearchSpace, Stats, Successors, Symmetric, Table, Undirected, UnitCost, Violation,
        Violations, Weighted, WeightedFnSpace, from_fn, from_weighted_fn, list_moves,
        progress_display,
    };
}

use rustc_hash::FxBuildHasher;
use statesearch::engines::*;
use statesearch::*;

use crate::any;

fn defaults_of_breadth_first_search<S: SearchSpace, T, E, X>() {
    let _: Bfs<S, InMemory<S::State, FxBuildHasher>, OneThread, EveryState> = any::<Bfs<S>>();
    let _: Bfs<S, E, OneThread, EveryState> = any::<Bfs<S, E>>();
    let _: Bfs<S, E, X, EveryState> = any::<Bfs<S, E, X>>();
    let _: InMemory<T, FxBuildHasher> = any::<InMemory<T>>();
    let _: BothEnds<T, FxBuildHasher> = any::<BothEnds<T>>();
    let _: Table<S, FxBuildHasher> = any::<Table<S>>();
    let _: GoalTable<S, FxBuildHasher> = any::<GoalTable<S>>();
    let _: PatternDatabase<S, u32> = any::<PatternDatabase<S>>();
}

fn defaults_of_searches_by_cost<S: Weighted>() {
    let _: Dijkstra<S, FxBuildHasher> = any::<Dijkstra<S>>();
    let _: AStar<S, FxBuildHasher> = any::<AStar<S>>();
    let _: Beam<S, FxBuildHasher> = any::<Beam<S>>();
    let _: CostTable<S, FxBuildHasher> = any::<CostTable<S>>();
}

fn defaults_of_queries<S: SearchSpace, G>() {
    let _: Query<Bfs<S>, SpaceGoal, fn(&Stats)> = any::<Query<Bfs<S>>>();
    let _: Query<Bfs<S>, G, fn(&Stats)> = any::<Query<Bfs<S>, G>>();
}
