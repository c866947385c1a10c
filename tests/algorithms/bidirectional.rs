//! Bidirectional Dijkstra and A*.

use fastrand::Rng;
use statesearch::{AStar, Dijkstra, ErrorKind, Path, PrimitiveCost, from_weighted_fn};

use crate::graph::{Cell, Graph, Pair, Units, draw_bound, line_that_remembers, maze, resumed, rng};

/// Several starts with costs, several targets, and at times a bound near the answer.
struct Task<C> {
    graph: Graph<C>,
    starts: Vec<(usize, u32)>,
    targets: Vec<usize>,
    bound: Option<u32>,
    least: Option<u32>,
}

impl<C: Units> Task<C> {
    fn random(rng: &mut Rng) -> Self {
        let graph = Graph::<C>::random(rng);
        let starts: Vec<_> = (0..rng.usize(1..4))
            .map(|_| (graph.any_state(rng), rng.u32(..3)))
            .collect();
        let targets: Vec<_> = (0..rng.usize(..4)).map(|_| graph.any_state(rng)).collect();
        let costs = graph.least_costs(&starts);
        let least = targets.iter().filter_map(|&target| costs[target]).min();
        let (bound, least) = draw_bound(least, 3, rng);
        Self {
            graph,
            starts,
            targets,
            bound,
            least,
        }
    }

    fn starts(&self) -> impl Iterator<Item = (usize, C)> {
        self.starts
            .iter()
            .map(|&(start, cost)| (start, C::of(cost)))
    }

    fn judge(&self, answer: Option<(Path<usize, C>, C)>) {
        assert_eq!(answer.as_ref().map(|(_, cost)| cost.units()), self.least);
        if let Some((path, cost)) = answer {
            let (from, to) = (path.states()[0], *path.end());
            let moves = self.graph.walk(&path, from, to);
            assert!(
                self.starts.contains(&(from, cost.units() - moves)) && self.targets.contains(&to)
            );
        }
    }
}

fn dijkstra_is_exact<C: Units>() {
    let mut rng = rng();
    for round in 0..2000 {
        let task = Task::<C>::random(&mut rng);
        let engine = Dijkstra::new(&task.graph)
            .with_lowest_thresholds()
            .both_ends();
        let mut engine = if rng.bool() { engine.dense() } else { engine };
        let mut query = engine
            .starts_at_costs(task.starts())
            .targets(task.targets.clone());
        if let Some(bound) = task.bound {
            query = query.within_cost(C::of(bound));
        }
        task.judge(resumed(round, |limits| {
            query.set_limits(limits);
            query.cheapest_path()
        }));
    }
}

#[test]
fn bidirectional_dijkstra_agrees_with_bellman_ford() {
    dijkstra_is_exact::<u32>();
    dijkstra_is_exact::<f32>();
    dijkstra_is_exact::<Pair>();
}

fn a_star_is_exact<C: Units + PrimitiveCost>() {
    let mut rng = rng();
    for round in 0..1500 {
        let task = Task::<C>::random(&mut rng);
        // The true costs with a cap are consistent in both arguments.
        let cap = rng.u32(..2000);
        let costs: Vec<_> = (0..task.graph.size)
            .map(|from| task.graph.least_costs(&[(from, 0)]))
            .collect();
        let h = |&from: &usize, &to: &usize| C::of(costs[from][to].unwrap_or(cap).min(cap));
        let mut engine = AStar::new(&task.graph).both_ends();
        let mut query = engine
            .starts_at_costs(task.starts())
            .targets(task.targets.clone());
        if let Some(bound) = task.bound {
            query = query.within_cost(C::of(bound));
        }
        task.judge(resumed(round, |limits| {
            query.set_limits(limits);
            query.cheapest_path(h)
        }));
    }
}

#[test]
fn bidirectional_a_star_agrees_with_bellman_ford() {
    a_star_is_exact::<u32>();
    a_star_is_exact::<f32>();
}

#[test]
fn first_meeting_is_not_taken_for_the_answer() {
    let graph = Graph::<u32>::new(&[(0, 1, 6), (1, 2, 6), (0, 2, 10)]);
    let mut engine = Dijkstra::new(&graph).both_ends();
    assert_eq!(engine.start(0).target(2).cost().unwrap(), Some(10));
    assert_eq!(engine.start(1).target(1).cost().unwrap(), Some(0));
    assert_eq!(engine.start(2).target(0).cost().unwrap(), None);
}

#[test]
fn move_that_shows_an_inconsistent_heuristic_is_an_error() {
    let graph = Graph::<u32>::new(&[(0, 1, 1), (1, 2, 1), (2, 3, 9), (3, 4, 1)]);
    let h = |&from: &usize, &to: &usize| if (from, to) == (0, 4) { 12 } else { 0 };
    let error = AStar::new(&graph)
        .both_ends()
        .start(0)
        .target(4)
        .cost(h)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrokenContract);
    assert!(error.to_string().contains("not consistent"));
}

#[test]
fn sums_near_the_largest_cost_are_exact_or_an_overflow() {
    for (moves, expected) in [(5, Ok(Some(250))), (6, Err(ErrorKind::Overflow))] {
        let line = from_weighted_fn(|&n: &i32| [(n - 1, 50u8), (n + 1, 50)]).undirected();
        let blind = Dijkstra::new(&line)
            .both_ends()
            .start(0)
            .target(moves)
            .cost();
        assert_eq!(blind.map_err(|error| error.kind()), expected);
        let h = |from: &i32, to: &i32| (from.abs_diff(*to) * 20).min(255) as u8;
        let guided = AStar::new(&line).both_ends().start(0).target(moves).cost(h);
        assert_eq!(guided.map_err(|error| error.kind()), expected);
    }
}

#[test]
fn float_bound_that_dijkstra_has_met_is_met_from_both_ends() {
    let mut rng = rng();
    let moves = maze(60, &mut rng);
    let toll = |a: Cell, b: Cell| [0.1f32, 0.7, 1.3][(a.0 + a.1 + b.0 + b.1) as usize % 3];
    let space = from_weighted_fn(|&from: &Cell| {
        moves(&from)
            .into_iter()
            .map(move |(to, _)| (to, toll(from, to)))
    })
    .undirected();
    let table = Dijkstra::new(&space).start((0, 0)).explore().unwrap();
    let mut engine = Dijkstra::new(&space).both_ends();
    for (&target, cost) in table.costs().step_by(23) {
        assert!(
            engine
                .start((0, 0))
                .target(target)
                .within_cost(cost)
                .cost()
                .unwrap()
                .is_some()
        );
    }
}

#[test]
fn closure_that_remembers_is_right_or_refused() {
    let space = from_weighted_fn(line_that_remembers()).reversible(|&n| [n - 1, n + 1]);
    let cost = Dijkstra::new(space).both_ends().start(0).target(9).cost();
    assert!(matches!(
        cost.map_err(|error| error.kind()),
        Ok(Some(9)) | Err(ErrorKind::BrokenContract)
    ));
}
