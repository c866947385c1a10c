//! The options and questions of Dijkstra, A*, IDA* and beam search.

use std::fmt::Debug;
use std::hash::BuildHasher;

use statesearch::engines::*;
use statesearch::*;

use crate::{Answer, LeadOf, Priced, any};

fn new<S: Weighted>() {
    let _: Dijkstra<S> = Dijkstra::<S>::new(any::<S>());
    let _: AStar<S> = AStar::<S>::new(any::<S>());
    let _: IdaStar<S> = IdaStar::<S>::new(any::<S>());
    let _: Beam<S> = Beam::<S>::new(any::<S>(), 1_usize);
}

macro_rules! options {
    ($module:ident, $engine:ident $(, $more:ident)*) => {
        mod $module {
            use super::*;

            fn dense<S: Weighted + Ranked, H $(, $more)*>(engine: $engine<S, H $(, $more)*>) -> $engine<S, H $(, $more)*> {
                engine.dense()
            }

            fn hasher_and_buffers<S: Weighted, H, K: BuildHasher $(, $more)*>(hasher: K) {
                let engine = any::<$engine<S, H $(, $more)*>>;
                let buffers: CostBuffers<S::State, S::Cost> = engine().into_buffers();
                let _: $engine<S, H $(, $more)*> = engine().buffers(buffers);
                let _: $engine<S, K $(, $more)*> = engine().hasher::<K>(hasher);
            }
        }
    };
}

options!(dijkstra, Dijkstra, X, Y);
options!(a_star, AStar, X, Y);
options!(beam, Beam);

fn symmetric<S: Weighted + Symmetric, H, X>() {
    let _: Dijkstra<S, H, X, OnePerClass> = any::<Dijkstra<S, H, X>>().symmetric();
    let _: AStar<S, H, X, OnePerClass> = any::<AStar<S, H, X>>().symmetric();
    let _: IdaStar<S, X, OnePerClass> = any::<IdaStar<S, X>>().symmetric();
}

fn pruned<S: Weighted + Pruned, X>(engine: IdaStar<S, X>) -> IdaStar<S, X, PrunedMoves> {
    engine.pruned()
}

fn within_cost<S: Weighted, H, X, Y, G, P: FnMut(&Stats)>(most: S::Cost) {
    let _: Query<Dijkstra<S, H, X, Y>, G, P> =
        any::<Query<Dijkstra<S, H, X, Y>, G, P>>().within_cost(most);
    let _: Query<AStar<S, H, X, Y>, G, P> =
        any::<Query<AStar<S, H, X, Y>, G, P>>().within_cost(most);
    let _: Query<IdaStar<S, X, Y>, G, P> = any::<Query<IdaStar<S, X, Y>, G, P>>().within_cost(most);
    let _: Query<Beam<S, H>, G, P> = any::<Query<Beam<S, H>, G, P>>().within_cost(most);
}

macro_rules! questions {
    ($name:ident, $goal:ty) => {
        fn $name<S, H, F, P, Heuristic>()
        where
            S: Weighted,
            H: BuildHasher,
            F: Fn(&S::State) -> bool,
            P: FnMut(&Stats),
            Heuristic: FnMut(&S::State) -> S::Cost,
        {
            let heuristic = any::<Heuristic>;

            let query = any::<&mut Query<Dijkstra<S, H>, $goal, P>>();
            let _: Answer<Priced<S>> = query.cheapest_path();
            let _: Answer<S::Cost> = query.cost();
            let _: Answer<LeadOf<S>> = (&*query).lead();

            let query = any::<&mut Query<AStar<S, H>, $goal, P>>();
            let _: Answer<Priced<S>> = query.cheapest_path(heuristic());
            let _: Answer<S::Cost> = query.cost(heuristic());
            let _: Answer<LeadOf<S>> = (&*query).lead();

            let query = any::<&mut Query<IdaStar<S>, $goal, P>>();
            let _: Answer<Priced<S>> = query.cheapest_path(heuristic());
            let _: Answer<S::Cost> = query.cost(heuristic());
            let _: Answer<LeadOf<S>> = (&*query).lead();

            let query = any::<&mut Query<Beam<S, H>, $goal, P>>();
            let _: Result<BeamOutcome<S::State, S::Action, S::Cost>, Error> =
                query.some_path(heuristic());
            let _: Answer<LeadOf<S>> = (&*query).lead();
        }
    };
}

questions!(to_the_goal_of_the_space, SpaceGoal);
questions!(to_a_goal_closure, GoalFn<F>);
questions!(to_targets, Targets<S::State>);

fn beam_outcome_has_two_variants<S, A, C>(outcome: BeamOutcome<S, A, C>) -> BeamOutcome<S, A, C> {
    match outcome {
        BeamOutcome::MaybeNotCheapest(path, cost) => {
            let path: Path<S, A> = path;
            BeamOutcome::MaybeNotCheapest(path, cost)
        }
        BeamOutcome::Inconclusive => BeamOutcome::Inconclusive,
    }
}

fn lead<S, A, C>(lead: Lead<S, A, C>) -> (C, Path<S, A>) {
    (lead.lower_bound, lead.path)
}

implements!([T, C: Cost] CostBuffers<T, C>: Debug + Default);
implements!([S: Clone, A: Clone, C: Clone] BeamOutcome<S, A, C>: Clone);
implements!([S: Debug, A: Debug, C: Debug] BeamOutcome<S, A, C>: Debug);
implements!([S: PartialEq, A: PartialEq, C: PartialEq] BeamOutcome<S, A, C>: PartialEq);
implements!([S: Clone, A: Clone, C: Clone] Lead<S, A, C>: Clone);
implements!([S: Debug, A: Debug, C: Debug] Lead<S, A, C>: Debug);
implements!([S: PartialEq, A: PartialEq, C: PartialEq] Lead<S, A, C>: PartialEq);
implements!([] EveryMove: Copy + Debug);
implements!([] PrunedMoves: Copy + Debug);
