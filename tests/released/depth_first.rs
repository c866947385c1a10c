//! The options and questions of `Dfs`.

use std::hash::BuildHasher;
use std::iter::FusedIterator;

use statesearch::engines::*;
use statesearch::generic::Goal;
use statesearch::*;

use crate::{Answer, PathOf, any};

fn options<S: SearchSpace, H, K: BuildHasher>(space: S, hasher: K) {
    let _: Dfs<S> = Dfs::<S>::new(space);
    let _: Dfs<S, H> = any::<Dfs<S, H>>().forgetful();
    let _: Dfs<S, K> = any::<Dfs<S, H>>().hasher::<K>(hasher);
}

fn dense<S: Ranked, H>(dfs: Dfs<S, H>) -> Dfs<S, H> {
    dfs.dense()
}

fn paths<S: SearchSpace, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)>(
    query: &mut Query<Dfs<S, H>, G, P>,
) {
    let _: Answer<PathOf<S>> = query.some_path();
    let _: Result<u128, Error> = query.count_paths();
}

fn maximise<S: SearchSpace, H: BuildHasher, P: FnMut(&Stats), V: PartialOrd>(
    query: &mut Query<Dfs<S, H>, SpaceGoal, P>,
    score: impl FnMut(&S::State) -> V,
    upper_bound: impl FnMut(&S::State) -> V,
) {
    let _: Answer<(PathOf<S>, V)> = query.maximise::<V>(score, upper_bound);
    let _: Answer<PathOf<S>> = any::<&Query<Dfs<S, H>, SpaceGoal, P>>().best_so_far();
}

fn into_states<S: SearchSpace, H: BuildHasher, P: FnMut(&Stats)>(
    query: Query<Dfs<S, H>, SpaceGoal, P>,
) -> impl FusedIterator<Item = Result<S::State, Error>> {
    query.into_states()
}
