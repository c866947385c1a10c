//! Each row of docs/from-pathfinding.md, against the function that it replaces.

use std::collections::HashMap;

use fastrand::Rng;
use pathfinding::prelude as peer;
use statesearch::{AStar, Bfs, Dfs, Dijkstra, Error, IdaStar, Path, UnitCost};
use statesearch::{from_fn, from_weighted_fn};

use crate::models::rng;

/// Closures of one type for all tests, so that each engine is compiled once.
type Rule<'a, R> = &'a dyn Fn(&usize) -> R;

/// A small random graph with a start and an end. It has no duplicate moves, and no free ones.
struct Case {
    moves: Vec<Vec<(usize, u32)>>,
    start: usize,
    end: usize,
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let size = rng.usize(1..9);
        let mut moves = vec![Vec::new(); size];
        for list in &mut moves {
            for to in 0..size {
                if rng.u8(..3) == 0 {
                    list.push((to, rng.u32(1..4)));
                }
            }
            rng.shuffle(list);
        }
        Self {
            moves,
            start: rng.usize(..size),
            end: rng.usize(..size),
        }
    }

    fn next(&self, from: usize) -> Vec<usize> {
        self.moves[from].iter().map(|&(to, _)| to).collect()
    }

    fn moves_into(&self, to: usize) -> Vec<(usize, u32)> {
        let moves = (0..self.moves.len()).map(|from| Some((from, self.price(from, to)?)));
        moves.flatten().collect()
    }

    fn price(&self, from: usize, to: usize) -> Option<u32> {
        let step = self.moves[from].iter().find(|step| step.0 == to);
        step.map(|&(_, cost)| cost)
    }

    /// The cost of `states`, which must be a real path from the start to the end.
    fn cost_of(&self, states: &[usize]) -> u32 {
        assert_eq!(states.first(), Some(&self.start));
        assert_eq!(states.last(), Some(&self.end));
        let steps = states.windows(2).map(|pair| self.price(pair[0], pair[1]));
        steps.map(Option::unwrap).sum()
    }

    /// How many states a real path has.
    fn length<A>(&self, path: Option<Path<usize, A>>) -> Option<usize> {
        let states = path?.into_parts().0;
        self.cost_of(&states);
        Some(states.len())
    }

    /// The cost of an answer, which must be that of its path.
    fn paid(&self, found: Option<(Path<usize, u32>, u32)>) -> Option<u32> {
        let (path, cost) = found?;
        assert_eq!(self.cost_of(path.states()), cost);
        Some(cost)
    }

    /// Adds the cost of each way from `path` to the end that repeats no state.
    fn all_costs(&self, path: &[usize], costs: &mut Vec<u32>) {
        let last = path[path.len() - 1];
        if last == self.end {
            return costs.push(self.cost_of(path));
        }
        for next in self.next(last).into_iter().filter(|to| !path.contains(to)) {
            self.all_costs(&[path, &[next]].concat(), costs);
        }
    }
}

fn for_each_case(check: fn(Case) -> Result<(), Error>) {
    let mut rng = rng();
    (0..300).for_each(|_| check(Case::random(&mut rng)).unwrap());
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut list = Vec::from_iter(items);
    list.sort();
    list
}

#[test]
fn each_call_in_the_tables_stands_in_this_file() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let tests = squeezed(include_str!("from_pathfinding.rs"));
    let page = include_str!("../../../docs/from-pathfinding.md");
    let rows = page.lines().filter(|line| line.starts_with("| `"));
    let rows: Vec<_> = rows.filter(|row| !row.contains("`pathfinding`")).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let cells: Vec<_> = row.split(" | ").collect();
        for function in cells[0].split('`').skip(1).step_by(2) {
            assert!(tests.contains(&format!("peer::{function}(")), "{function}");
        }
        if let Some(call) = cells[1].strip_prefix('`') {
            let call = squeezed(call.trim_end_matches('`'));
            assert!(tests.contains(&call), "{call}");
        }
    }
}

#[test]
fn searches_for_the_fewest_moves_agree() {
    for_each_case(|case| {
        let Case { start, end, .. } = case;
        let successors: Rule<_> = &|&from| case.next(from);
        let predecessors: Rule<Vec<_>> = &|&to| case.moves_into(to).iter().map(|m| m.0).collect();
        let success: Rule<_> = &|&state| state == end;
        let length = |path: Option<Vec<usize>>| path.map(|path| path.len());
        let space = &from_fn(successors);

        let path = Bfs::new(space).start(start).goal(success).shortest_path()?;
        let expected = peer::bfs(&start, successors, success);
        assert_eq!(case.length(path), length(expected));

        let states: Result<Vec<_>, _> = Bfs::new(space).start(start).into_states().collect();
        let states = states?.into_iter().map(|(state, _depth)| state);
        assert!(states.eq(peer::bfs_reach(start, successors)));

        let path = Bfs::new(space)
            .starts(successors(&start))
            .target(start)
            .shortest_path()?;
        let expected = peer::bfs_loop(&start, successors);
        assert_eq!(path.map(|path| 1 + path.states().len()), length(expected));

        let no_estimate = |_: &usize| 0;
        let found = IdaStar::new(UnitCost(space))
            .start(start)
            .goal(success)
            .cheapest_path(no_estimate)?;
        let expected = peer::iddfs(start, successors, success);
        assert_eq!(case.length(found.map(|(path, _)| path)), length(expected));

        let space = from_fn(successors);
        let path = Bfs::new(space.reversible(predecessors))
            .both_ends()
            .start(start)
            .target(end)
            .shortest_path()?;
        let expected = peer::bfs_bidirectional(&start, &end, successors, predecessors);
        assert_eq!(case.length(path), length(expected));
        Ok(())
    });
}

#[test]
fn depth_first_searches_agree() {
    for_each_case(|case| {
        let Case { start, end, .. } = case;
        let successors: Rule<_> = &|&from| case.next(from);
        let success: Rule<_> = &|&state| state == end;
        let space = &from_fn(successors);

        let path = Dfs::new(space).start(start).goal(success).some_path()?;
        let path = path.map(|path| path.into_parts().0);
        assert_eq!(path, peer::dfs(start, successors, success));

        let states: Result<Vec<_>, _> = Dfs::new(space).start(start).into_states().collect();
        assert_eq!(states?, Vec::from_iter(peer::dfs_reach(start, successors)));

        let upwards: Rule<_> = &|&from| {
            case.next(from)
                .into_iter()
                .filter(|&to| to > from)
                .collect::<Vec<_>>()
        };
        let space = &from_fn(upwards);
        let count = Dfs::new(space).start(start).goal(success).count_paths()?;
        assert_eq!(count, peer::count_paths(start, upwards, success) as u128);
        Ok(())
    });
}

#[test]
fn table_of_a_sequence_gives_its_cycle() {
    for_each_case(|case| {
        let start = case.start;
        let successor = |from: usize| case.next(from).first().copied().unwrap_or(0);
        let successors: Rule<_> = &|&from| vec![successor(from)];
        let space = &from_fn(successors);

        let table = Bfs::new(space).start(start).explore()?;
        let first = successor(*table.states().last().unwrap());
        let index = table.distance(&first).unwrap();
        let size = table.states().len() - index;
        assert_eq!((size, first, index), peer::floyd(start, successor));
        assert_eq!((size, first, index), peer::brent(start, successor));
        assert_eq!(size, peer::floyd_partial(start, successor).0);
        assert_eq!(size, peer::brent_partial(start, successor).0);
        Ok(())
    });
}

#[test]
fn searches_for_one_cheapest_path_agree() {
    for_each_case(|case| {
        let Case { start, end, .. } = case;
        let successors: Rule<_> = &|&from| case.moves[from].clone();
        let predecessors: Rule<_> = &|&to| case.moves_into(to);
        let success: Rule<_> = &|&state| state == end;
        let heuristic: Rule<_> = &|&state| u32::from(state != end);
        let cost = |found: Option<(Vec<usize>, u32)>| found.map(|(_, cost)| cost);
        let space = &from_weighted_fn(successors);

        let least = case.paid(
            Dijkstra::new(space)
                .start(start)
                .goal(success)
                .cheapest_path()?,
        );
        assert_eq!(least, cost(peer::dijkstra(&start, successors, success)));
        let expected = peer::bellman_ford(&start, successors, success);
        assert_eq!(least, cost(expected.unwrap()));

        let least = case.paid({
            let space = from_weighted_fn(successors);
            Dijkstra::new(space.reversible_weighted(predecessors))
                .both_ends()
                .start(start)
                .target(end)
                .cheapest_path()?
        });
        let expected = peer::dijkstra_bidirectional(&start, &end, successors, predecessors);
        assert_eq!(least, cost(expected));

        let least = case.paid(
            AStar::new(space)
                .start(start)
                .goal(success)
                .cheapest_path(heuristic)?,
        );
        assert_eq!(
            least,
            cost(peer::astar(&start, successors, heuristic, success))
        );
        assert_eq!(
            least,
            cost(peer::fringe(&start, successors, heuristic, success))
        );

        let least = case.paid(
            IdaStar::new(space)
                .start(start)
                .goal(success)
                .cheapest_path(heuristic)?,
        );
        assert_eq!(
            least,
            cost(peer::idastar(&start, successors, heuristic, success))
        );
        Ok(())
    });
}

#[test]
fn tables_and_ranges_agree() {
    for_each_case(|case| {
        let Case { start, end, .. } = case;
        let successors: Rule<_> = &|&from| case.moves[from].clone();
        let stop: Rule<_> = &|&state| state == end;
        let space = from_weighted_fn(successors);
        let costs = |parents: &HashMap<usize, (usize, u32)>| {
            let others = parents.iter().map(|(&state, &(_, cost))| (state, cost));
            sorted(others.chain([(start, 0)]))
        };

        let table = Dijkstra::new(&space).start(start).explore()?;
        let parents = peer::dijkstra_all(&start, successors);
        let all = sorted(table.costs().map(|(&state, cost)| (state, cost)));
        assert_eq!(all, costs(&parents));
        assert_eq!(
            all,
            costs(&peer::bellman_ford_all(&start, successors).unwrap())
        );
        for (state, &(_, cost)) in &parents {
            let parent = table.parent(state).unwrap();
            let step = case.price(*parent, *state).unwrap();
            assert_eq!(table.cost(parent), Some(cost - step));
        }

        let path = table.path_to(&end)?;
        assert_eq!(path.is_some(), end == start || parents.contains_key(&end));
        if let Some(path) = path {
            let expected = peer::build_path(&end, &parents);
            assert_eq!(case.cost_of(path.states()), case.cost_of(&expected));
        }

        let partial = Dijkstra::new(&space).start(start).explore_until(stop)?;
        let (parents, reached) = peer::dijkstra_partial(&start, successors, stop);
        assert_eq!(partial.cost(&end).is_some(), reached.is_some());
        // The peer's map also has states that were only seen, at a cost that may not be their least.
        let radius = partial.cost(&end).unwrap_or(u32::MAX);
        for (state, cost) in costs(&parents) {
            if cost < radius || state == end {
                assert_eq!(partial.cost(&state), Some(cost));
            }
        }

        let space = &space;
        let states: Result<Vec<_>, _> = Dijkstra::new(space).start(start).into_states().collect();
        let states = states?;
        assert!(states.is_sorted_by_key(|&(_, cost)| cost));
        let expected = peer::dijkstra_reach(&start, successors);
        assert_eq!(
            sorted(states),
            sorted(expected.map(|item| (item.node, item.total_cost)))
        );
        Ok(())
    });
}

#[test]
fn lists_of_paths_agree() {
    for_each_case(|case| {
        let Case { start, end, .. } = case;
        let successors: Rule<_> = &|&from| case.moves[from].clone();
        let success: Rule<_> = &|&state| state == end;
        let heuristic: Rule<_> = &|&state| u32::from(state != end);
        let space = &from_weighted_fn(successors);

        let paths: Result<Vec<_>, _> = AStar::new(space)
            .start(start)
            .goal(success)
            .cheapest_paths(heuristic)?
            .collect();
        let paths = sorted(paths?.into_iter().map(|path| path.into_parts().0));
        let bag = peer::astar_bag(&start, successors, heuristic, success);
        assert_eq!(paths, sorted(bag.into_iter().flat_map(|(paths, _)| paths)));
        let bag = peer::astar_bag_collect(&start, successors, heuristic, success);
        assert_eq!(paths, sorted(bag.into_iter().flat_map(|(paths, _)| paths)));

        let k = 6;
        let paths: Result<Vec<_>, _> = Dijkstra::new(space)
            .start(start)
            .goal(success)
            .paths_by_cost()
            .take(k)
            .collect();
        let costs = Vec::from_iter(
            paths?
                .into_iter()
                .filter_map(|found| case.paid(Some(found))),
        );
        let mut expected = Vec::new();
        case.all_costs(&[start], &mut expected);
        expected.sort();
        expected.truncate(k);
        assert_eq!(costs, expected);
        // The peer may miss paths, so each of its paths is only no cheaper than ours.
        let theirs = peer::yen(&start, successors, success, k);
        assert_eq!(theirs.first().map(|found| &found.1), costs.first());
        assert!(
            theirs
                .iter()
                .enumerate()
                .all(|(at, found)| found.1 >= costs[at])
        );
        Ok(())
    });
}

#[test]
fn duplicate_moves_make_different_paths() -> Result<(), Error> {
    let twice: Rule<_> = &|&from| vec![(1, 1u32); if from == 0 { 2 } else { 0 }];
    let success: Rule<_> = &|&state| state == 1;
    let space = &from_weighted_fn(twice);
    let mut dijkstra = Dijkstra::new(space);
    assert_eq!(dijkstra.start(0).goal(success).count_cheapest_paths()?, 2);
    assert_eq!(dijkstra.start(0).goal(success).paths_by_cost().count(), 2);
    Ok(())
}
