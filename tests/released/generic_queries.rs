//! The traits for code that takes a query of any engine.

use std::hash::Hash;

use statesearch::generic::*;
use statesearch::*;

use crate::{Answer, any};

fn any_query<Q: AnyQuery>(mut query: Q) {
    let () = query.set_limits(Limits::new());
    let _: Stats = any::<&Q>().stats();
}

fn distance<Q: FindsDistance>(query: Q) {
    let mut query: Q = query.within(0_usize);
    let _: Answer<usize> = query.distance();
    any_query(query);
}

fn shortest_path<Q: FindsShortestPath>(mut query: Q) {
    let _: Answer<Path<Q::State, Q::Action>> = query.shortest_path();
    distance(query);
}

fn layers<Q: CountsLayers>(mut query: Q) {
    let _: Result<Vec<u64>, Error> = query.layers();
    distance(query);
}

fn cheapest_path<Q: FindsCheapestPath, F: Fn(&Q::State) -> Q::Cost + Sync>(mut query: Q) {
    let _: Answer<Q::Cost> = query.cost(any::<F>());
    let _: Answer<(Path<Q::State, Q::Action>, Q::Cost)> = query.cheapest_path(any::<F>());
    any_query(query);
}

implements!([Q: AnyQuery] Q::State: Clone + Eq + Hash);
implements!([Q: FindsCheapestPath] Q::Cost: Cost);
satisfies!([E: Searcher<Space = S>, S: SearchSpace, G, P: FnMut(&Stats)]
    Query<E, G, P>: AnyQuery<State = S::State, Action = S::Action>);
implements!([S: SearchSpace, E: Engine<S, X, G, P>, X, Y, G, P: FnMut(&Stats)]
    Query<Bfs<S, E, X, Y>, G, P>: FindsDistance);
implements!([S: SearchSpace, E: Engine<S, X, G, P> + KeepsPaths, X, Y, G, P: FnMut(&Stats)]
    Query<Bfs<S, E, X, Y>, G, P>: FindsShortestPath);
implements!([S: SearchSpace, E: Engine<S, X, G, P> + Engine<S, X, NoGoal, P>, X, Y, G,
    P: FnMut(&Stats)] Query<Bfs<S, E, X, Y>, G, P>: CountsLayers);
satisfies!([S: Weighted, H, X: Host<S, H, G, P, Blind, Forwards<Y>>, Y, G, P: FnMut(&Stats)]
    Query<Dijkstra<S, H, X, Y>, G, P>: FindsCheapestPath<Cost = S::Cost>);
