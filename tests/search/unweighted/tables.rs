//! Tables of all that is reachable.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;

use statesearch::{Bfs, Dijkstra, Error, Limits, Path, Table, from_fn};

use crate::graph::{Graph, Move, Small, Space, State, ids};
use crate::models::{any_tangle, grid, rng, switches, tangle};
use crate::reference::{bellman_ford, bfs, depths, layers, replay};

/// The first state, the last state and the cost of a real path.
fn summary(
    graph: &Graph,
    path: Result<Option<Path<Small, Move>>, Error>,
) -> Option<(u64, u64, u64)> {
    let path = path.unwrap()?;
    Some((
        path.states()[0].id(),
        path.end().id(),
        replay(graph, &ids(path.states()), path.actions()),
    ))
}

/// Each state of the graph, with its entry in `values`.
fn entries(
    graph: &'static Graph,
    values: HashMap<u64, u64>,
) -> impl Iterator<Item = (Small, Option<u64>)> {
    (0..graph.size).map(move |id| (Small::new(id, graph), values.get(&id).copied()))
}

fn judge(graph: &'static Graph, table: &Table<Space<Small>>, depths: HashMap<u64, u64>) {
    let sizes = layers(&depths);
    assert_eq!(table.states().len(), depths.len());
    for (depth, &size) in sizes.iter().chain([&0, &0]).enumerate() {
        assert_eq!(
            ids(table.layer(depth))
                .iter()
                .map(|id| depths[id])
                .collect::<Vec<_>>(),
            [depth as u64].repeat(size as usize)
        );
    }
    assert_eq!(table.farthest(), table.layer(sizes.len().saturating_sub(1)));
    for (state, depth) in entries(graph, depths) {
        assert_eq!(table.distance(&state), depth.map(|depth| depth as usize));
        let path = table.path_to(&state).unwrap();
        let last_but_one = path
            .as_ref()
            .and_then(|path| path.states().iter().nth_back(1));
        assert_eq!(table.parent(&state), last_but_one);
        let path = summary(graph, Ok(path)).inspect(|path| assert!(graph.starts.contains(&path.0)));
        assert_eq!(
            path.map(|(_, end, cost)| (end, cost)),
            depth.map(|depth| (state.id(), depth))
        );
    }
}

#[test]
fn explore_gives_each_states_distance_and_path() {
    let mut rng = rng();
    for round in 0..60 {
        let graph = any_tangle(&mut rng, if round < 6 { 5000 } else { 40 });
        let graph = if round == 59 { graph.starts([]) } else { graph }.leak();
        let bfs = Bfs::new(graph.small()).threads(1 + round % 3);
        let bfs = if graph.undirected {
            bfs.undirected()
        } else {
            bfs
        };
        let mut bfs = if round % 2 == 0 { bfs.dense() } else { bfs };
        let mut depths = depths(graph, &graph.starts);
        graph.drowsy.store(round < 6, Relaxed);
        judge(
            graph,
            &bfs.starts(graph.states(&graph.starts)).explore().unwrap(),
            depths.clone(),
        );

        depths.retain(|_, depth| *depth <= 2);
        judge(
            graph,
            &bfs.starts(graph.states(&graph.starts))
                .within(2)
                .explore()
                .unwrap(),
            depths,
        );
    }
}

#[test]
fn explore_carries_on_after_each_allocation() {
    let graph = grid(20).leak();
    let mut query = Bfs::new(graph.small()).into_query(graph.states(&[0]));
    let table = (0..).find_map(|stops| {
        query.set_limits(Limits::new().memory(16 * stops));
        query
            .explore()
            .inspect_err(|error| assert!(error.is_limit()))
            .ok()
    });
    judge(graph, &table.unwrap(), depths(graph, &[0]));
    assert_eq!(query.stats().expanded, 400);
}

#[test]
fn table_can_be_shared_between_threads() {
    let graph = grid(9).leak();
    let table = Bfs::new(graph.small())
        .starts(graph.states(&[0]))
        .explore()
        .unwrap();
    std::thread::scope(|scope| {
        (0..2).for_each(|_| _ = scope.spawn(|| judge(graph, &table, depths(graph, &[0]))))
    });
}

#[test]
fn explore_under_symmetry_describes_classes_and_gives_real_paths() {
    let graph = Graph {
        canonical: |n| (1 << n.count_ones()) - 1,
        ..switches(5)
    }
    .leak();
    let table = Bfs::new(graph.small())
        .symmetric()
        .starts(graph.states(&[0b10000]))
        .explore()
        .unwrap();
    assert_eq!(table.states().len(), 6);
    for id in 0..32u64 {
        let (start, end, moves) = summary(graph, table.path_to(&Small::new(id, graph))).unwrap();
        assert_eq!(
            (start, end.count_ones(), moves),
            (0b10000, id.count_ones(), id.count_ones().abs_diff(1).into())
        );
    }
}

#[test]
fn explore_backwards_gives_the_best_move_from_each_state() {
    let mut rng = rng();
    for round in 0..60 {
        let graph = any_tangle(&mut rng, 60).leak();
        let engine = Bfs::new(graph.one_way());
        let mut engine = if round % 2 == 0 {
            engine.dense()
        } else {
            engine
        };
        let table = engine
            .starts(graph.states(&graph.goals))
            .explore_backwards()
            .unwrap();
        let depths = bfs(&graph.goals, |&to| (graph.predecessors)(to));
        assert_eq!(
            (table.states().len(), table.farthest().len() as u64),
            (depths.len(), layers(&depths).pop().unwrap_or(0))
        );
        for (state, depth) in entries(graph, depths.clone()) {
            assert_eq!(table.distance(&state), depth.map(|depth| depth as usize));
            let path = summary(graph, table.path_from(&state))
                .inspect(|path| assert!(graph.goals.contains(&path.1)));
            assert_eq!(
                path.map(|(start, _, cost)| (start, cost)),
                depth.map(|depth| (state.id(), depth))
            );
            let best = table.best_move(&state).unwrap();
            let nearer = best.map(|(action, next)| {
                depths[&next.id()] + replay(graph, &[state.id(), next.id()], &[action])
            });
            assert_eq!(nearer, depth.filter(|&depth| depth > 0));
        }
    }
}

#[test]
fn distance_table_descends_to_a_start_by_a_shortest_path() {
    let mut rng = rng();
    for round in 0..40 {
        let size = rng.u64(1..if round < 2 { 20_000 } else { 200 });
        let graph = tangle(&mut rng, size, 2, true, |_| 1).leak();
        let within = if round % 4 == 3 { 3 } else { usize::MAX };
        let mut engine = Bfs::new(graph.small()).bit_table().threads(1 + round % 2);
        let table = engine
            .starts(graph.states(&graph.starts))
            .within(within)
            .distance_table()
            .unwrap();
        for (state, depth) in entries(graph, depths(graph, &graph.starts)) {
            let depth = depth.filter(|&depth| depth <= within as u64);
            assert_eq!(
                table.distance(&state).unwrap(),
                depth.map(|depth| depth as usize)
            );
            let path = summary(graph, table.path_from(&state))
                .inspect(|path| assert!(graph.starts.contains(&path.1)));
            assert_eq!(
                path.map(|(start, _, cost)| (start, cost)),
                depth.map(|depth| (state.id(), depth))
            );
        }
    }
}

#[test]
fn cost_table_agrees_with_bellman_ford() {
    let mut rng = rng();
    for round in 0..60 {
        let graph = tangle(
            &mut rng,
            if round < 2 { 5000 } else { 50 },
            2,
            false,
            |rng| rng.u64(..4) * rng.u64(..600),
        )
        .leak();
        let engine = Dijkstra::new(graph.small());
        let table = if round % 2 == 0 {
            engine.dense()
        } else {
            engine
        }
        .starts(graph.states(&graph.starts))
        .explore()
        .unwrap();
        let costs = bellman_ford(graph, &graph.starts);
        assert_eq!(
            (
                table.costs().len(),
                table.cost(&Small::new(graph.size, graph))
            ),
            (costs.len(), None)
        );
        for (state, cost) in entries(graph, costs) {
            assert_eq!(table.cost(&state), cost);
            let path = summary(graph, table.path_to(&state))
                .inspect(|path| assert!(graph.starts.contains(&path.0)));
            assert_eq!(
                path.map(|(_, end, cost)| (end, cost)),
                cost.map(|cost| (state.id(), cost))
            );
        }
    }
}

#[test]
fn dot_marks_starts_goals_and_one_path() {
    let graph = Graph::new(3, [(0, 1), (0, 2), (0, 2), (1, 2)])
        .goals([2])
        .leak();
    let table = Bfs::new(graph.small())
        .starts(graph.states(&[0]))
        .explore()
        .unwrap();
    let expected = r#"digraph {
  node [shape=box, fontname=monospace]
  0 [label="0", peripheries=2, color=red, penwidth=2]
  0 -> 1 [label="1"]
  0 -> 2 [label="2", color=red, penwidth=2]
  0 -> 2 [label="2"]
  1 [label="1"]
  1 -> 2 [label="2"]
  2 [label="2", style=filled, color=red, penwidth=2]
}
"#;
    assert_eq!(
        table.to_dot(None, State::id, |action| action.to).unwrap(),
        expected
    );
}

#[test]
fn dot_keeps_any_label_plain_text() {
    let table = Bfs::new(from_fn(|&n: &u8| [n])).start(0).explore().unwrap();
    let label = "\"] <b>&lt; \\N\r\n\0é\\";
    let dot = table.to_dot(None, |_| label, |()| label).unwrap();
    assert_eq!(
        dot.matches(r#"[label="\"] <b>&amp;lt; \\N\n é\\""#).count(),
        2,
        "{dot}"
    );
}

#[test]
fn dot_cuts_a_label_that_is_too_long_for_graphviz() {
    let table = Bfs::new(from_fn(|&n: &u8| [n])).start(0).explore().unwrap();
    let labels = |label: &str| {
        let dot = table.to_dot(None, |_| label, |()| label).unwrap();
        let labels = dot.split("label=").skip(1);
        let labels = labels.map(|rest| rest[..=rest.rfind('"').unwrap()].to_owned());
        labels.collect::<Vec<_>>()
    };
    for piece in ["x", "é\n", "&", "\\", "\"\n"] {
        for label in labels(&piece.repeat(20_000)) {
            assert!(label.len() < 16_384 && label.ends_with("…\""), "{piece}");
        }
    }
    let board = "#..#\n".repeat(2000);
    let whole = format!("\"{}\"", board.replace('\n', "\\n"));
    assert_eq!(labels(&board), [whole.as_str(); 2]);
}
