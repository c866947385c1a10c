//! Building, reading, saving and loading each kind of table.

use std::fmt::{Debug, Display};
use std::hash::BuildHasher;
use std::path::Path;

use statesearch::engines::*;
use statesearch::*;

use crate::{Answer, PathOf, TableHasher, any};

type Search<S, H, X, Y = EveryState> = Bfs<S, InMemory<<S as SearchSpace>::State, H>, X, Y>;

/// Pins the tables that a search in memory builds. The bounds are those that `$threads` adds.
macro_rules! built_in_memory {
    ($module:ident, $threads:ty, $($bounds:tt)*) => {
        mod $module {
            use super::*;

            fn table<S: SearchSpace + Clone, H: TableHasher, Y, G, P: FnMut(&Stats)>(
                query: &mut Query<Search<S, H, $threads, Y>, G, P>,
            ) -> Result<Table<S, H>, Error>
            where
                $($bounds)*
            {
                query.explore()
            }

            fn goal_table<S: Predecessors<Via> + Clone, Via, H: TableHasher, P: FnMut(&Stats)>(
                query: &mut Query<Search<S, H, $threads>, SpaceGoal, P>,
            ) -> Result<GoalTable<S, H>, Error>
            where
                $($bounds)*
            {
                query.explore_backwards::<Via>()
            }

            fn patterns<S, Via, H: BuildHasher, P: FnMut(&Stats)>(
                query: &mut Query<Search<S, H, $threads>, SpaceGoal, P>,
            ) -> Result<PatternDatabase<S>, Error>
            where
                S: Ranked + Predecessors<Via> + Clone,
                $($bounds)*
            {
                query.pattern_database::<Via>()
            }
        }
    };
}

built_in_memory!(one_thread, OneThread,);
built_in_memory!(threads, Threads, S: Sync, S::State: Send + Sync, H: Send + Sync, P: Send);

fn distance_table<S: Ranked + Undirected + Clone, G, P: FnMut(&Stats)>(
    query: &mut Query<Bfs<S, BitTable>, G, P>,
) -> Result<DistanceTable<S>, Error> {
    query.distance_table()
}

fn distance_table_with_threads<S: Ranked + Undirected + Clone + Sync, G, P: FnMut(&Stats)>(
    query: &mut Query<Bfs<S, BitTable, Threads>, G, P>,
) -> Result<DistanceTable<S>, Error> {
    query.distance_table()
}

fn cost_table<S: Weighted + Clone, H: TableHasher, F: Fn(&S::State) -> bool, P: FnMut(&Stats)>() {
    type Outcome<S, H> = Result<CostTable<S, H>, Error>;
    let _: Outcome<S, H> = any::<&mut Query<Dijkstra<S, H>, SpaceGoal, P>>().explore();
    let _: Outcome<S, H> = any::<&mut Query<Dijkstra<S, H>, GoalFn<F>, P>>().explore();
    let _: Outcome<S, H> = any::<&mut Query<Dijkstra<S, H>, Targets<S::State>, P>>().explore();
}

fn patterns_of_costs<S, Via, H: BuildHasher, P: FnMut(&Stats)>(
    query: &mut Query<Dijkstra<S, H>, SpaceGoal, P>,
) -> Result<PatternDatabase<S, S::Cost>, Error>
where
    S: Ranked + Weighted + Predecessors<Via> + Clone,
{
    query.pattern_database::<Via>()
}

fn read_table<S: SearchSpace, H: BuildHasher>(table: &Table<S, H>, state: &S::State) {
    let _: &[S::State] = table.states();
    let _: &[S::State] = table.layer(0_usize);
    let _: &[S::State] = table.farthest();
    let _: Vec<u64> = table.layers();
    let _: Option<usize> = table.distance(state);
    let _: Option<&S::State> = table.parent(state);
    let _: Answer<PathOf<S>> = table.path_to(state);
}

fn draw_table<S: SearchSpace, H: BuildHasher, L: Display, M: Display>(
    table: &Table<S, H>,
    marked: Option<&S::State>,
    state_label: impl FnMut(&S::State) -> L,
    action_label: impl FnMut(&S::Action) -> M,
) -> Result<String, Error> {
    table.to_dot::<L, M>(marked, state_label, action_label)
}

fn read_goal_table<S: SearchSpace, H: BuildHasher>(table: &GoalTable<S, H>, state: &S::State) {
    let _: &[S::State] = table.states();
    let _: &[S::State] = table.layer(0_usize);
    let _: &[S::State] = table.farthest();
    let _: Vec<u64> = table.layers();
    let _: Option<usize> = table.distance(state);
    let _: Answer<PathOf<S>> = table.path_from(state);
    let _: Answer<(S::Action, S::State)> = table.best_move(state);
}

fn read_distance_table<S: Ranked + Undirected>(table: &DistanceTable<S>, state: &S::State) {
    let _: Answer<usize> = table.distance(state);
    let _: Answer<PathOf<S>> = table.path_from(state);
}

fn read_cost_table<S: Weighted, H: BuildHasher>(table: &CostTable<S, H>, state: &S::State) {
    let _: &dyn ExactSizeIterator<Item = (&S::State, S::Cost)> = &table.costs();
    let _: Option<S::Cost> = table.cost(state);
    let _: Option<&S::State> = table.parent(state);
    let _: Answer<PathOf<S>> = table.path_to(state);
}

fn read_patterns<S: Ranked, C: Cost>(patterns: &PatternDatabase<S, C>, state: &S::State) {
    let _: &S = patterns.space();
    let _: C = patterns.estimate(state);
}

fn save<S: Ranked + Packed, C: Cost, File: AsRef<Path>>() {
    let _: Result<(), Error> = any::<&DistanceTable<S>>().save(any::<File>());
    let _: Result<(), Error> = any::<&PatternDatabase<S, C>>().save(any::<File>());
}

fn load<S: Ranked + Packed + Clone, H, X, G, P: FnMut(&Stats), File: AsRef<Path>>() {
    let query = any::<&mut Query<Bfs<S, BitTable, X>, G, P>>();
    let _: Result<DistanceTable<S>, Error> = query.load_distance_table(any::<File>());
    let query = any::<&mut Query<Bfs<S, BitTable, X>, SpaceGoal, P>>();
    let _: Result<PatternDatabase<S>, Error> = query.load_pattern_database(any::<File>());
    let query = any::<&mut Query<Search<S, H, X>, SpaceGoal, P>>();
    let _: Result<PatternDatabase<S>, Error> = query.load_pattern_database(any::<File>());
}

fn load_patterns_of_costs<S: Ranked + Packed + Weighted + Clone, H, X, P: FnMut(&Stats)>(
    query: &mut Query<Dijkstra<S, H, X>, SpaceGoal, P>,
    file: impl AsRef<Path>,
) -> Result<PatternDatabase<S, S::Cost>, Error> {
    query.load_pattern_database(file)
}

implements!([S: SearchSpace, H] Table<S, H>: Debug);
implements!([S: SearchSpace, H] GoalTable<S, H>: Debug);
implements!([S: SearchSpace] DistanceTable<S>: Debug);
implements!([S: Weighted, H] CostTable<S, H>: Debug);
implements!([S: SearchSpace, C] PatternDatabase<S, C>: Debug);
