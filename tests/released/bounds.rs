//! The bounds that users copy from signatures, as the module `generic` tells them to.
//!
//! Each function has exactly the bounds of the released signature. A stronger bound here would hide
//! a break.

use std::fmt::Debug;
use std::hash::BuildHasher;
use std::iter::FusedIterator;

use statesearch::engines::*;
use statesearch::generic::*;
use statesearch::*;

use crate::{Answer, LeadOf, PathOf, Priced, any};

type Memory<S, H> = InMemory<<S as SearchSpace>::State, H>;
type Search<S, H, X, Y = EveryState> = Bfs<S, Memory<S, H>, X, Y>;
type StateOf<E> = <<E as Searcher>::Space as SearchSpace>::State;

fn yields<T>(_: impl FusedIterator<Item = Result<T, Error>>) {}

mod any_engine {
    use super::*;

    fn queries<'e, E: Searcher + 'e>(mut engine: E, starts: impl IntoIterator<Item = StateOf<E>>) {
        let _: Query<E> = engine.start(any::<StateOf<E>>());
        let _: Query<E> = engine.starts(starts);
        let _: Query<'e, E> = engine.into_query([]);
    }

    fn options<E: Searcher, G, P: FnMut(&Stats), F: FnMut(&Stats)>(
        query: Query<E, G, P>,
        report: F,
    ) {
        let mut query: Query<E, G, F> = query.limits(Limits::new()).on_progress(report);
        let () = query.set_limits(Limits::new());
        let _: Stats = query.stats();
        let _: Option<E> = query.into_engine();
    }

    fn goals<E: Searcher + TakesAnyGoal, P, F: Fn(&StateOf<E>) -> bool>(is_goal: F) {
        let query = any::<Query<E, SpaceGoal, P>>;
        let _: Query<E, GoalFn<F>, P> = query().goal(is_goal);
        let _: Query<E, Targets<StateOf<E>>, P> = query().target(any());
        let _: Query<E, Targets<StateOf<E>>, P> = query().targets([]);
    }

    macro_rules! threads {
        ($name:ident, $space:ident, $before:ty => $after:ty) => {
            fn $name<S: $space + Shareable, H, Y>() {
                let _: $after = any::<$before>().threads(0_usize);
                let _: $after = any::<$before>().parallel();
            }
        };
    }

    threads!(bfs, SearchSpace, Bfs<S, H, OneThread, Y> => Bfs<S, H, Threads, Y>);
    threads!(dijkstra, Weighted, Dijkstra<S, H, OneThread, Y> => Dijkstra<S, H, Threads, Y>);
    threads!(a_star, Weighted, AStar<S, H, OneThread, Y> => AStar<S, H, Threads, Y>);
    threads!(ida_star, Weighted, IdaStar<S, OneThread, Y> => IdaStar<S, Threads, Y>);
}

mod bfs {
    use super::*;

    fn distance<S: SearchSpace, E: Engine<S, X, G, P>, X, Y, G, P: FnMut(&Stats)>(
        query: &mut Query<Bfs<S, E, X, Y>, G, P>,
    ) -> Answer<usize> {
        query.distance()
    }

    fn shortest_path<
        S: SearchSpace,
        E: Engine<S, X, G, P> + KeepsPaths,
        X,
        Y,
        G,
        P: FnMut(&Stats),
    >(
        query: &mut Query<Bfs<S, E, X, Y>, G, P>,
    ) -> Answer<PathOf<S>> {
        query.shortest_path()
    }

    fn layers<S: SearchSpace, E: Engine<S, X, NoGoal, P>, X, Y, G, P: FnMut(&Stats)>(
        query: &mut Query<Bfs<S, E, X, Y>, G, P>,
    ) -> Result<Vec<u64>, Error> {
        query.layers()
    }

    fn explore<S: SearchSpace + Clone, H: BuildHasher + Clone, X, Y, G, P: FnMut(&Stats)>(
        query: &mut Query<Search<S, H, X, Y>, G, P>,
    ) where
        Memory<S, H>: Engine<S, X, NoGoal, P>,
    {
        let _: Result<Table<S, H>, Error> = query.explore();
        let _: Result<StateGraph<S, H>, Error> = query.explore_graph();
    }

    fn explore_backwards<
        S: Predecessors<Via> + Clone,
        Via,
        H: BuildHasher + Clone,
        X,
        P: FnMut(&Stats),
    >(
        query: &mut Query<Search<S, H, X>, SpaceGoal, P>,
    ) -> Result<GoalTable<S, H>, Error>
    where
        Memory<S, H>: Engine<S, X, NoGoal, P>,
    {
        query.explore_backwards::<Via>()
    }

    fn all_paths<S: SearchSpace, H: BuildHasher + Clone, X, G: Goal<S>, P: FnMut(&Stats)>(
        query: &mut Query<Search<S, H, X>, G, P>,
    ) where
        Memory<S, H>: Engine<S, X, G, P> + Engine<S, X, NoGoal, P>,
    {
        let _: Result<u128, Error> = query.count_shortest_paths();
        let _: Result<Vec<S::State>, Error> = query.states_on_shortest_paths();
    }

    fn list_paths<
        S: SearchSpace<Action: Clone>,
        H: BuildHasher + Clone,
        X,
        G: Goal<S>,
        P: FnMut(&Stats),
    >(
        query: &mut Query<Search<S, H, X>, G, P>,
    ) where
        Memory<S, H>: Engine<S, X, G, P> + Engine<S, X, NoGoal, P>,
    {
        yields::<PathOf<S>>(query.shortest_paths().unwrap());
    }

    fn nearest<S: SearchSpace, H: BuildHasher, X, G, P: FnMut(&Stats), M: PartialOrd>(
        query: &mut Query<Search<S, H, X>, G, P>,
        measure: impl FnMut(&S::State) -> M,
    ) -> Answer<PathOf<S>>
    where
        Memory<S, H>: Engine<S, X, G, P>,
    {
        query.path_to_nearest::<M>(measure)
    }

    fn patterns<S: Ranked + Predecessors<Via> + Clone, Via, H: BuildHasher, X, P: FnMut(&Stats)>(
        query: &mut Query<Search<S, H, X>, SpaceGoal, P>,
    ) -> Result<PatternDatabase<S>, Error>
    where
        Memory<S, H>: Engine<S, X, NoGoal, P>,
    {
        query.pattern_database::<Via>()
    }

    fn distance_table<S: Ranked + Undirected + Clone, X, G, P: FnMut(&Stats)>(
        query: &mut Query<Bfs<S, BitTable, X>, G, P>,
    ) -> Result<DistanceTable<S>, Error>
    where
        BitTable: Engine<S, X, NoGoal, P>,
    {
        query.distance_table()
    }

    fn patterns_in_a_bit_table<S: Ranked + Predecessors<Via> + Clone, Via, X, P: FnMut(&Stats)>(
        query: &mut Query<Bfs<S, BitTable, X>, SpaceGoal, P>,
    ) -> Result<PatternDatabase<S>, Error>
    where
        BitTable: Engine<S, X, NoGoal, P>,
    {
        query.pattern_database::<Via>()
    }
}

mod dijkstra {
    use super::*;

    fn one_path<S: Weighted, H, X, Y, G, P: FnMut(&Stats)>(
        query: &mut Query<Dijkstra<S, H, X, Y>, G, P>,
    ) where
        X: Host<S, H, G, P, Blind, Forwards<Y>>,
    {
        let _: Answer<Priced<S>> = query.cheapest_path();
        let _: Answer<S::Cost> = query.cost();
    }

    fn explore<S: Weighted + Clone, H: Clone, X, Y, G, P: FnMut(&Stats)>(
        query: &mut Query<Dijkstra<S, H, X, Y>, G, P>,
    ) -> Result<CostTable<S, H>, Error>
    where
        X: Host<S, H, NoGoal, P, Blind, Forwards<Y>>,
    {
        query.explore()
    }

    fn many_paths<
        S: Weighted,
        H,
        X: Host<S, H, G, P, Blind>,
        G,
        P: FnMut(&Stats),
        M: PartialOrd,
    >(
        query: &mut Query<Dijkstra<S, H, X>, G, P>,
        measure: impl FnMut(&S::State) -> M,
    ) {
        let _: Result<u128, Error> = query.count_cheapest_paths();
        let _: Result<Vec<S::State>, Error> = query.states_on_cheapest_paths();
        yields::<PathOf<S>>(query.cheapest_paths().unwrap());
        let _: Answer<Priced<S>> = query.path_to_nearest::<M>(measure);
    }

    fn paths_by_cost<
        S: Weighted,
        H: BuildHasher,
        X: Host<S, H, G, P, Blind>,
        G,
        P: FnMut(&Stats),
    >(
        query: Query<Dijkstra<S, H, X>, G, P>,
    ) {
        yields::<Priced<S>>(query.paths_by_cost());
    }

    fn patterns<S, Via, H, X, P: FnMut(&Stats)>(
        query: &mut Query<Dijkstra<S, H, X>, SpaceGoal, P>,
    ) -> Result<PatternDatabase<S, S::Cost>, Error>
    where
        S: Ranked + Weighted + Predecessors<Via> + Clone,
        X: for<'m> Host<S, H, NoGoal, P, Blind, Backwards<'m, S::State, S::Cost, Via>>,
    {
        query.pattern_database::<Via>()
    }

    fn into_states<S: Weighted, H: BuildHasher, Y: Classing<S>, G, P: FnMut(&Stats)>(
        query: Query<Dijkstra<S, H, OneThread, Y>, G, P>,
    ) {
        yields::<(S::State, S::Cost)>(query.into_states());
    }

    fn explore_until<
        S: Weighted + Clone,
        H: BuildHasher + Clone,
        Y: Classing<S>,
        G,
        P: FnMut(&Stats),
    >(
        query: &mut Query<Dijkstra<S, H, OneThread, Y>, G, P>,
        is_last: impl FnMut(&S::State) -> bool,
    ) -> Result<CostTable<S, H>, Error> {
        query.explore_until(is_last)
    }

    fn into_settled<S: Weighted + Clone, H: BuildHasher + Clone, X, Y, G, P: FnMut(&Stats)>(
        query: Query<Dijkstra<S, H, X, Y>, G, P>,
    ) -> Answer<CostTable<S, H>> {
        query.into_settled()
    }
}

/// Pins the questions that take a heuristic, and what implements `Host`, under these bounds.
macro_rules! informed {
    ($module:ident, $threads:ty, $($bounds:tt)+) => {
        mod $module {
            use super::*;

            fn a_star<S: Weighted, H, Y: Classing<S>, G, P, F>(
                query: &mut Query<AStar<S, H, $threads, Y>, G, P>,
            ) where
                H: BuildHasher,
                $($bounds)+
            {
                let _: Answer<Priced<S>> = query.cheapest_path(any::<F>());
                let _: Answer<S::Cost> = query.cost(any::<F>());
                finds_cheapest_path::<S>(any::<Query<AStar<S, H, $threads, Y>, G, P>>());
            }

            fn many_paths<S: Weighted, H, G, P, F, M: PartialOrd>(
                mut query: Query<AStar<S, H, $threads>, G, P>,
                measure: impl FnMut(&S::State) -> M,
            ) where
                H: BuildHasher,
                $($bounds)+
            {
                let _: Result<u128, Error> = query.count_cheapest_paths(any::<F>());
                let _: Result<Vec<S::State>, Error> = query.states_on_cheapest_paths(any::<F>());
                yields::<PathOf<S>>(query.cheapest_paths(any::<F>()).unwrap());
                let _: Answer<Priced<S>> = query.path_to_nearest::<M>(measure, any::<F>());
                yields::<Priced<S>>(query.paths_by_cost(any::<F>()));
            }

            fn ida_star<S: Weighted, H, R: MoveRule<S>, G, P, F>(
                query: &mut Query<IdaStar<S, $threads, R>, G, P>,
            ) where
                $($bounds)+
            {
                let _: Answer<Priced<S>> = query.cheapest_path(any::<F>());
                let _: Answer<S::Cost> = query.cost(any::<F>());
                finds_cheapest_path::<S>(any::<Query<IdaStar<S, $threads, R>, G, P>>());
            }

            fn hosts_forwards<S: Weighted, H, Y: Classing<S>, G, P, F>()
            where
                H: BuildHasher,
                $($bounds)+
            {
                hosts::<$threads, S, H, G, P, Forwards<Y>>();
            }

            fn hosts_backwards<S: Weighted + Predecessors<Via>, Via, H, G, P, F>()
            where
                H: BuildHasher,
                $($bounds)+
            {
                hosts::<$threads, S, H, G, P, Backwards<S::State, S::Cost, Via>>();
            }
        }
    };
}

fn finds_cheapest_path<S: Weighted>(
    _: impl FindsCheapestPath<State = S::State, Action = S::Action, Cost = S::Cost>,
) {
}

fn hosts<X: Host<S, H, G, P, Blind, D>, S: Weighted, H, G, P, D>() {}

informed!(one_thread, OneThread, G: Goal<S>, P: FnMut(&Stats), F: FnMut(&S::State) -> S::Cost);
informed!(threads, Threads, S: Sync, S::State: Send + Sync, H: Send + Sync, G: Goal<S> + Sync,
    P: FnMut(&Stats) + Send, F: Fn(&S::State) -> S::Cost + Sync);

fn beam<S: Weighted, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)>(
    query: &mut Query<Beam<S, H>, G, P>,
    heuristic: impl FnMut(&S::State) -> S::Cost,
) -> Result<BeamOutcome<S::State, S::Action, S::Cost>, Error> {
    query.some_path(heuristic)
}

fn lead<S: Weighted, H, X, Y, R: MoveRule<S>, G, P: FnMut(&Stats)>() {
    let _: Answer<LeadOf<S>> = any::<&Query<Dijkstra<S, H, X, Y>, G, P>>().lead();
    let _: Answer<LeadOf<S>> = any::<&Query<AStar<S, H, X, Y>, G, P>>().lead();
    let _: Answer<LeadOf<S>> = any::<&Query<IdaStar<S, X, R>, G, P>>().lead();
}

// What satisfies each bound.
satisfies!([S: SearchSpace, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)]
    Memory<S, H>: Engine<S, OneThread, G, P>);
satisfies!([S: SearchSpace, H: BuildHasher, P: FnMut(&Stats)]
    BothEnds<S::State, H>: Engine<S, OneThread, Targets<S::State>, P>);
satisfies!([S: SearchSpace<State: Send + Sync> + Sync, H: BuildHasher + Send + Sync,
    G: Goal<S> + Sync, P: FnMut(&Stats) + Send] Memory<S, H>: Engine<S, Threads, G, P>);
satisfies!([S: Ranked, G: Goal<S>, P: FnMut(&Stats)] BitTable: Engine<S, OneThread, G, P>);
satisfies!([T, H] InMemory<T, H>: KeepsPaths);
satisfies!([T, H] BothEnds<T, H>: KeepsPaths);
satisfies!([] OnDisk: KeepsPaths);
satisfies!([] OnCluster: KeepsPaths);
satisfies!([S: Sync] S: Shareable);
satisfies!([S: SearchSpace] SpaceGoal: Goal<S>);
satisfies!([S: SearchSpace] NoGoal: Goal<S> + Debug);
satisfies!([S: SearchSpace] Targets<S::State>: Goal<S>);
satisfies!([S: SearchSpace, F: Fn(&S::State) -> bool] GoalFn<F>: Goal<S>);
satisfies!([S: SearchSpace] EveryState: Classing<S>);
satisfies!([S: Symmetric] OnePerClass: Classing<S> + MoveRule<S>);
satisfies!([S: SearchSpace] EveryMove: MoveRule<S>);
satisfies!([S: Pruned] PrunedMoves: MoveRule<S>);
satisfies!([S: SearchSpace, R: MoveRule<S>] R: Copy + Send + Sync);
satisfies!([Y: Debug] Forwards<Y>: Debug);
satisfies!([] Blind: Debug);
satisfies!([S: SearchSpace, E, X, Y] Bfs<S, E, X, Y>: Searcher<Space = S>);
satisfies!([S: SearchSpace, H] Dfs<S, H>: Searcher<Space = S> + TakesAnyGoal);
satisfies!([S: Weighted, H, X, Y] Dijkstra<S, H, X, Y>: Searcher<Space = S>);
satisfies!([S: Weighted, H, X, Y] AStar<S, H, X, Y>: Searcher<Space = S>);
satisfies!([S: Weighted, X, R] IdaStar<S, X, R>: Searcher<Space = S>);
satisfies!([S: Weighted, H] Beam<S, H>: Searcher<Space = S> + TakesAnyGoal);
