//! What all engines and their queries have in common.

use std::fmt::Debug;

use statesearch::engines::*;
use statesearch::*;

use crate::any;

macro_rules! any_engine {
    ($module:ident, $engine:ty, $($parameters:tt)*) => {
        mod $module {
            use super::*;

            fn engine<'e, $($parameters)*>(starts: impl IntoIterator<Item = S::State>)
            where
                $engine: 'e,
            {
                let mut engine: $engine = any::<$engine>().limits(Limits::new());
                let () = engine.set_limits(Limits::new());
                let _: Query<$engine> = engine.start(any::<S::State>());
                let _: &mut S = engine.space_mut();
                let _: &S = any::<&$engine>().space();
                let _: Stats = any::<&$engine>().stats();
                let _: &dyn Debug = &engine;
                let _: Query<'e, $engine> = engine.into_query(starts);
            }

            fn starts<$($parameters)*>(
                engine: &mut $engine,
                starts: impl IntoIterator<Item = S::State>,
            ) -> Query<'_, $engine> {
                engine.starts(starts)
            }

            fn query<$($parameters)*, G, P: FnMut(&Stats), F: FnMut(&Stats)>(
                query: Query<$engine, G, P>,
                report: F,
            ) {
                let _: Stats = any::<&Query<$engine, G, P>>().stats();
                let query: Query<$engine, G, P> = query.limits(Limits::new());
                let mut query: Query<$engine, G, F> = query.on_progress::<F>(report);
                let () = query.set_limits(Limits::new());
                let _: Option<$engine> = query.into_engine();
            }

            implements!([$($parameters)*, G, P] Query<$engine, G, P>: Debug);
        }
    };
}

any_engine!(bfs, Bfs<S, E, X, Y>, S: SearchSpace, E, X, Y);
any_engine!(dijkstra, Dijkstra<S, H, X, Y>, S: Weighted, H, X, Y);
any_engine!(a_star, AStar<S, H, X, Y>, S: Weighted, H, X, Y);
any_engine!(beam, Beam<S, H>, S: Weighted, H);
any_engine!(ida_star, IdaStar<S, X, R>, S: Weighted, X, R);
any_engine!(dfs, Dfs<S, H>, S: SearchSpace, H);

macro_rules! any_goal {
    ($name:ident, $engine:ty, $($parameters:tt)*) => {
        fn $name<$($parameters)*, P, F: Fn(&S::State) -> bool>(
            is_goal: F,
            targets: impl IntoIterator<Item = S::State>,
        ) {
            let query = any::<Query<$engine, SpaceGoal, P>>;
            let _: Query<$engine, GoalFn<F>, P> = query().goal::<F>(is_goal);
            let _: Query<$engine, Targets<S::State>, P> = query().target(any::<S::State>());
            let _: Query<$engine, Targets<S::State>, P> = query().targets(targets);
        }
    };
}

any_goal!(goals_of_bfs, Bfs<S, E, X>, S: SearchSpace, E, X);
any_goal!(goals_of_dijkstra, Dijkstra<S, H, X>, S: Weighted, H, X);
any_goal!(goals_of_a_star, AStar<S, H, X>, S: Weighted, H, X);
any_goal!(goals_of_beam, Beam<S, H>, S: Weighted, H);
any_goal!(goals_of_ida_star, IdaStar<S, X>, S: Weighted, X);
any_goal!(goals_of_pruned_ida_star, IdaStar<S, X, PrunedMoves>, S: Weighted, X);
any_goal!(goals_of_dfs, Dfs<S, H>, S: SearchSpace, H);

implements!([] SpaceGoal: Copy + Debug);
implements!([F: Clone] GoalFn<F>: Clone);
implements!([F: Copy] GoalFn<F>: Copy);
implements!([F: Debug] GoalFn<F>: Debug);
implements!([T: Clone] Targets<T>: Clone);
implements!([T: Debug] Targets<T>: Debug);

fn display() -> impl FnMut(&Stats) + Send + 'static {
    progress_display()
}
