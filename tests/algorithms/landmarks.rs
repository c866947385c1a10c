//! Landmarks.

use statesearch::{AStar, Dijkstra, ErrorKind, Limits, PrimitiveCost, from_weighted_fn};

use crate::graph::{Cell, Graph, Units, maze, resumed, rng};

fn landmarks_are_exact<C: Units + PrimitiveCost>() {
    let mut rng = rng();
    for round in 0..200 {
        let graph = Graph::<C>::random(&mut rng);
        let count = [0, 1, 3, 16, usize::MAX][rng.usize(..5)];
        let engine = Dijkstra::new(&graph);
        let mut engine = if rng.bool() { engine.dense() } else { engine };
        let mut query = engine.starts(0..graph.size);
        let landmarks = resumed(round, |limits| {
            query.set_limits(limits);
            query.landmarks(count)
        });
        assert_eq!(query.stats().found, graph.size as u64);
        for from in 0..graph.size {
            let table = Dijkstra::new(&graph).start(from).explore().unwrap();
            for (to, least) in graph.least_costs(&[(from, 0)]).into_iter().enumerate() {
                let answer = landmarks.cheapest_path(&from, &to).unwrap();
                assert_eq!(graph.cost_of(answer, from, to), least);
                assert!(
                    table
                        .cost(&to)
                        .is_none_or(|cost| landmarks.estimate(&from, &to) <= cost)
                );
            }
        }
    }
}

#[test]
fn paths_are_the_cheapest_and_estimates_are_admissible() {
    landmarks_are_exact::<u32>();
    landmarks_are_exact::<f32>();
}

#[test]
fn islands_and_unseen_states_need_no_search() {
    let graph = Graph::<u32>::new(&[(0, 1, 2), (1, 0, 2), (2, 3, 5), (4, 0, 1)]);
    let landmarks = Dijkstra::new(&graph).starts([0, 2]).landmarks(1).unwrap();
    assert_eq!(landmarks.estimate(&0, &3), u32::MAX);
    assert_eq!(landmarks.cheapest_path(&0, &3).unwrap(), None);
    assert_eq!(
        (landmarks.estimate(&4, &1), landmarks.estimate(&1, &4)),
        (0, 0)
    );
    assert_eq!(landmarks.cheapest_path(&0, &4).unwrap(), None);
    assert_eq!(
        landmarks.cheapest_path(&4, &0).unwrap_err().kind(),
        ErrorKind::InvalidInput
    );
    // One landmark serves each island.
    assert_eq!(
        (landmarks.estimate(&0, &1), landmarks.estimate(&2, &3)),
        (2, 5)
    );
}

#[test]
fn distances_that_overflow_hide_no_move() {
    let line = from_weighted_fn(|&n: &u8| [(n.saturating_sub(1), 100u8), (n.min(8) + 1, 100)]);
    let landmarks = Dijkstra::new(line).start(0).landmarks(2).unwrap();
    assert_eq!(landmarks.cheapest_path(&7, &5).unwrap().unwrap().1, 200);
    assert_eq!(
        landmarks.cheapest_path(&7, &4).unwrap_err().kind(),
        ErrorKind::Overflow
    );
    assert_eq!(landmarks.cheapest_path(&8, &9).unwrap().unwrap().1, 100);
}

#[test]
fn estimates_spare_most_expansions_in_a_maze_and_threads_share_them() {
    let space = from_weighted_fn(maze(100, &mut rng()));
    let landmarks = Dijkstra::new(&space).start((0, 0)).landmarks(16).unwrap();
    let table = Dijkstra::new(&space).start((0, 50)).explore().unwrap();
    let (mut plain, mut guided) = (0, 0);
    let mut engine = AStar::new(&space);
    for (to, least) in table.costs().step_by(101) {
        let manhattan = |&(x, y): &Cell| x.abs_diff(to.0) + y.abs_diff(to.1);
        engine.start((0, 50)).target(*to).cost(manhattan).unwrap();
        plain += engine.stats().expanded;
        let cost = engine
            .start((0, 50))
            .target(*to)
            .cost(|at| landmarks.estimate(at, to));
        assert_eq!(cost.unwrap(), Some(least));
        guided += engine.stats().expanded;
    }
    assert!(guided * 3 < plain, "{guided} against {plain}");

    let expected: Vec<_> = table.costs().step_by(53).collect();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                for &(to, least) in &expected {
                    assert_eq!(
                        landmarks.cheapest_path(&(0, 50), to).unwrap().unwrap().1,
                        least
                    );
                }
            });
        }
    });
}

#[test]
fn preparation_obeys_the_limits_and_takes_no_bound() {
    let space = from_weighted_fn(maze(100, &mut rng()));
    let mut engine = Dijkstra::new(&space);
    engine.start((0, 0)).landmarks(1).unwrap();
    let with_one = engine.stats().peak_bytes;
    engine.set_limits(Limits::new().memory(with_one + 100_000));
    assert_eq!(
        engine.start((0, 0)).landmarks(64).unwrap_err().kind(),
        ErrorKind::MemoryLimit
    );
    let bounded = engine.start((0, 0)).within_cost(9).landmarks(1);
    assert_eq!(bounded.unwrap_err().kind(), ErrorKind::InvalidInput);
}
