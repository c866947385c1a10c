//! How long borrows last. A new `Drop` impl or a cell in the wrong place would lengthen them.

use statesearch::engines::*;
use statesearch::*;

use crate::any;

macro_rules! borrows_end_at_the_last_use {
    ($name:ident, $new:expr) => {
        fn $name() {
            let mut calls = 0;
            let mut reports = 0;
            let mut goals = vec![1];
            let space = from_weighted_fn(|&n: &u32| {
                calls += 1;
                [(n, 1)]
            });
            let mut engine = $new(space);
            {
                let query = engine.start(0).goal(|n| goals.contains(n));
                let query = query.on_progress(|_| reports += 1);
                query.stats();

                // The query is still in scope.
                engine.stats();
                goals.push(reports);
            }

            // The engine is still in scope.
            goals.push(calls);
        }
    };
}

borrows_end_at_the_last_use!(bfs, Bfs::new);
borrows_end_at_the_last_use!(dfs, Dfs::new);
borrows_end_at_the_last_use!(dijkstra, Dijkstra::new);
borrows_end_at_the_last_use!(a_star, AStar::new);
borrows_end_at_the_last_use!(ida_star, IdaStar::new);
borrows_end_at_the_last_use!(beam, |space| Beam::new(space, 1));

fn space_can_move_while_its_tables_are_in_scope(space: spaces::Hanoi) -> Result<(), Error> {
    let space = Box::new(UnitCost(space));
    let _table = Bfs::new(&*space).starts([]).explore()?;
    let _goals = Bfs::new(&*space).starts([]).explore_backwards()?;
    let _patterns = Bfs::new(&*space).starts([]).pattern_database()?;
    let _distances = Bfs::new(&*space).bit_table().starts([]).distance_table()?;
    let _graph = Bfs::new(&*space).starts([]).explore_graph()?;
    let _costs = Dijkstra::new(&*space).starts([]).explore()?;
    drop(space);
    Ok(())
}

fn iterator_of_an_owning_query_borrows_nothing<S: SearchSpace + 'static>(
    bfs: Bfs<S>,
) -> Box<dyn Iterator<Item = Result<(S::State, usize), Error>>> {
    Box::new(bfs.into_query([]).into_states())
}

fn lifetime_of_a_query_can_shorten<'short, 'long: 'short, S: SearchSpace>(
    query: Query<'long, Bfs<S>, GoalFn<&'long u8>, &'long u8>,
) -> Query<'short, Bfs<S>, GoalFn<&'short u8>, &'short u8> {
    query
}

fn lifetimes_in_values_can_shorten<'short, 'long: 'short>(_: &'short u8, _: &'long u8) {
    let _: Path<&'short u8, &'short u8> = any::<Path<&'long u8, &'long u8>>();
    let _: Buffers<&'short u8> = any::<Buffers<&'long u8>>();
    let _: CostBuffers<&'short u8, u32> = any::<CostBuffers<&'long u8, u32>>();
}
