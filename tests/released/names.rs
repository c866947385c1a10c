//! Every public name, and the defaults of the type parameters.

#[expect(unused_imports)]
mod exported {
    use statesearch::closures::{
        Codes, Given, ListsMoves, Moves, Ranks, SyncFnSpace, Unstated, WeightedMoves,
        WeightedSyncFnSpace,
    };
    use statesearch::engines::{
        BitTable, BothEnds, EveryMove, EveryState, GoalFn, InMemory, OnCluster, OnDisk,
        OnePerClass, OneThread, Predecessors, PrunedMoves, SpaceGoal, Targets, Threads,
        ViaReversible, ViaUndirected,
    };
    use statesearch::generic::{
        AnyQuery, Backwards, Blind, Classing, CountsLayers, Engine, FindsCheapestPath,
        FindsDistance, FindsShortestPath, Forwards, Goal, Host, KeepsPaths, MoveRule, NoGoal,
        Searcher, Shareable, TakesAnyGoal,
    };
    use statesearch::rank::{MixedRadix, Permutations, Subsets};
    use statesearch::spaces::{
        Board, Cell, Direction, Hanoi, InputError, Maze, MazeGoal, Pancakes, Pieces, Slide, Stack,
        TileBoard, Tiles, Towers, Walker,
    };
    use statesearch::{
        AStar, Addition, Beam, BeamOutcome, Bfs, Buffers, ByAdd, ByField, Cancel, Checked, Checker,
        ClosureSpace, Cluster, Code, Contract, Cost, CostBuffers, CostTable, Custom, DeadEnds, Dfs,
        Dijkstra, DistanceTable, Error, ErrorKind, Eventually, Finding, FnSpace, GoalTable,
        IdaStar, Lead, Limits, Packed, Path, PatternDatabase, Properties, Pruned, Query, Ranked,
        Report, Reversible, SearchSpace, StateGraph, Stats, Successors, Symmetric, Table,
        Undirected, UnitCost, Verdict, Violation, Violations, Weighted, WeightedFnSpace, from_fn,
        from_sync_fn, from_weighted_fn, from_weighted_sync_fn, list_moves, progress_display,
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
    let _: StateGraph<S, FxBuildHasher> = any::<StateGraph<S>>();
    let _: PatternDatabase<S, u32> = any::<PatternDatabase<S>>();
}

fn defaults_of_searches_by_cost<S: Weighted>() {
    let _: Dijkstra<S, FxBuildHasher> = any::<Dijkstra<S>>();
    let _: AStar<S, FxBuildHasher> = any::<AStar<S>>();
    let _: Dijkstra<S, FxBuildHasher, OneThread, EveryState> = any::<Dijkstra<S>>();
    let _: AStar<S, FxBuildHasher, OneThread, EveryState> = any::<AStar<S>>();
    let _: IdaStar<S, OneThread, EveryMove> = any::<IdaStar<S>>();
    let _: generic::Forwards<EveryState> = any::<generic::Forwards>();
    let _: Custom<S::Cost, ByAdd> = any::<Custom<S::Cost>>();
    let _: Beam<S, FxBuildHasher> = any::<Beam<S>>();
    let _: CostTable<S, FxBuildHasher> = any::<CostTable<S>>();
}

fn defaults_of_queries<S: SearchSpace, G>() {
    let _: Query<Bfs<S>, SpaceGoal, fn(&Stats)> = any::<Query<Bfs<S>>>();
    let _: Query<Bfs<S>, G, fn(&Stats)> = any::<Query<Bfs<S>, G>>();
}

fn defaults_of_depth_first_search<S: SearchSpace>() {
    let _: Dfs<S, FxBuildHasher> = any::<Dfs<S>>();
}

fn defaults_of_closure_spaces<M>() {
    use closures::Unstated as No;
    let _: ClosureSpace<M, No, No, No, No, No, No> = any::<ClosureSpace<M>>();
}
