//! Pattern databases.

use statesearch::spaces::{Hanoi, Towers};
use statesearch::{AStar, Bfs, Checker, Dijkstra, ErrorKind, Limits, Ranked, UnitCost};

use crate::corners::{Corners, Position};
use crate::graph::{Graph, Small, State};
use crate::models::{chain, rng, switches, tangle};
use crate::reference::{Truth, bellman_ford, bfs};

#[test]
fn database_of_moves_is_exact() {
    let mut rng = rng();
    for _ in 0..50 {
        let graph = tangle(&mut rng, 60, 2, false, |_| 1).goals([0, 1]).leak();
        let database = Bfs::new(graph.one_way())
            .starts(graph.states(&graph.goals))
            .pattern_database()
            .unwrap();
        let depths = bfs(&graph.goals, |&to| (graph.predecessors)(to));
        for id in 0..graph.size {
            let expected = depths.get(&id).or(depths.values().max()).unwrap();
            assert_eq!(
                u64::from(database.estimate(&Small::new(id, graph))),
                *expected
            );
        }
    }
}

#[test]
fn database_on_a_bit_table_is_exact_on_any_threads() {
    let mut rng = rng();
    // The largest have layers that threads share, and end by looking backwards.
    for size in [[60; 30].as_slice(), &[30_000; 2]].concat() {
        let graph = tangle(&mut rng, size, 3, false, |_| 1).leak();
        let depths = bfs(&[0, 1], |&to| (graph.predecessors)(to));
        let deepest = *depths.values().max().unwrap();
        for (threads, within) in [(1, deepest), (3, deepest), (1, deepest / 2)] {
            let mut bfs = Bfs::new(graph.one_way()).bit_table().threads(threads);
            let mut query = bfs.starts(graph.states(&[0, 1])).within(within as usize);
            let database = query.pattern_database().unwrap();
            for id in 0..size {
                let expected = depths.get(&id).map_or(within, |&depth| depth.min(within));
                let estimate = database.estimate(&Small::new(id, graph));
                assert_eq!(u64::from(estimate), expected);
            }
        }
    }
}

#[test]
fn deep_database_on_a_bit_table_is_rounded_as_in_memory() {
    for layers in [0, 1, 255, 256, 257, 1000, 65_537] {
        // The last states lie beyond the search.
        let graph = chain(layers + 3).leak();
        let starts = &[0][..usize::from(layers > 0)];
        let within = layers.saturating_sub(1) as usize;
        let mut in_memory = Bfs::new(graph.one_way());
        let mut query = in_memory.starts(graph.states(starts)).within(within);
        let expected = query.pattern_database().unwrap();
        let mut bit_table = Bfs::new(graph.one_way()).bit_table().threads(1);
        let mut query = bit_table.starts(graph.states(starts)).within(within);
        let database = query.pattern_database().unwrap();
        for id in 0..graph.size {
            let state = Small::new(id, graph);
            let estimate = database.estimate(&state);
            assert_eq!(estimate, expected.estimate(&state), "{id} of {layers}");
            assert!(id >= layers || id - u64::from(estimate) <= layers / 256);
        }
    }
}

#[test]
fn database_on_a_bit_table_takes_under_a_byte_and_a_half_a_rank() {
    let graph = switches(17).leak();
    let buffers = 64 << 10;
    let limits = Limits::new().memory(graph.size * 11 / 8 + buffers);
    let mut bfs = Bfs::new(graph.one_way()).bit_table().threads(1);
    let mut query = bfs.starts(graph.states(&[0])).limits(limits);
    let database = query.pattern_database().unwrap();
    let estimate = |id| database.estimate(&Small::new(id, graph));
    assert!((0..graph.size).all(|id| estimate(id) == id.count_ones()));
}

#[test]
fn database_on_a_bit_table_carries_on_after_each_limit() {
    let graph = chain(100_000).leak();
    let mut bfs = Bfs::new(graph.one_way()).bit_table().threads(1);
    let mut query = bfs.starts(graph.states(&[0])).within(511);
    // There is no room for the first byte of each depth, and then none for the second.
    for (limits, kind, found) in [
        (Limits::new().memory(100_000), ErrorKind::MemoryLimit, 0),
        (Limits::new().states(9), ErrorKind::StateLimit, 10),
        (Limits::new().memory(200_000), ErrorKind::MemoryLimit, 257),
    ] {
        query.set_limits(limits);
        assert_eq!(query.pattern_database().unwrap_err().kind(), kind);
        assert_eq!(query.stats().found, found);
    }
    query.set_limits(Limits::new());
    let database = query.pattern_database().unwrap();
    let estimate = |id| u64::from(database.estimate(&Small::new(id, graph)));
    assert!((0..512).all(|id| estimate(id) == id / 2 * 2));
}

#[test]
fn database_of_costs_is_exact_up_to_256_of_them_and_admissible_beyond() {
    let mut rng = rng();
    for size in [[40; 30].as_slice(), &[256, 2000]].concat() {
        let graph = tangle(&mut rng, size, 4, true, |rng| {
            rng.u64(..3) * rng.u64(..1000)
        })
        .leak();
        let turned = (0..size).flat_map(|from| {
            (graph.moves)(from)
                .into_iter()
                .map(move |m| (m.to, from, m.cost))
        });
        let database = Dijkstra::new(graph.small())
            .dense()
            .starts(graph.states(&[0, 1, 2]))
            .pattern_database()
            .unwrap();
        let (mut estimated, mut real) = (0, 0);
        for (id, cost) in bellman_ford(&Graph::weighted(size, turned), &[0, 1, 2]) {
            let estimate = database.estimate(&Small::new(id, graph));
            assert!(estimate == cost || size > 256 && estimate < cost);
            (estimated, real) = (estimated + estimate, real + cost);
        }
        assert!(estimated * 10 >= real * 9);
    }
}

#[test]
fn maximum_and_sum_are_admissible_and_the_sum_saves_more() {
    let (all, half) = (Hanoi::new(6).unwrap(), Hanoi::new(3).unwrap());
    let database = Bfs::new(half)
        .start(half.all_on(3))
        .pattern_database()
        .unwrap();
    let parts = |towers: &Towers| [0..3, 3..6].map(|discs| database.estimate(&towers.only(discs)));
    let combinations: [fn([u32; 2]) -> u32; 3] = [|_| 0, |[a, b]| a.max(b), |[a, b]| a + b];
    let expanded = combinations.map(|combine| {
        let heuristic = |towers: &Towers| combine(parts(towers));
        assert!(
            Checker::new(UnitCost(all), [all.all_on(0)])
                .admissible(heuristic)
                .run()
                .unwrap()
                .complete
        );
        let mut a_star = AStar::new(UnitCost(all));
        // The Frame-Stewart number for six discs.
        assert_eq!(
            a_star.start(all.all_on(0)).cost(heuristic).unwrap(),
            Some(17)
        );
        a_star.stats().expanded
    });
    assert!(
        expanded[0] > expanded[1] && expanded[1] > expanded[2],
        "{expanded:?}"
    );
}

#[test]
fn stopped_database_has_no_lead_and_carries_on() {
    let graph = Graph::weighted(4, [(3, 2, 1), (2, 1, 2), (1, 0, 4)])
        .starts([3])
        .goals([0])
        .leak();
    let mut query = Dijkstra::new(graph.one_way())
        .limits(Limits::new().states(3))
        .into_query(graph.states(&[0]));
    assert!(query.pattern_database().unwrap_err().is_limit());
    assert_eq!(query.lead().unwrap(), None);
    query.set_limits(Limits::new());
    let estimate = query
        .pattern_database()
        .unwrap()
        .estimate(&Small::new(3, graph));
    assert_eq!(
        Some(crate::graph::Price::units(estimate)),
        Truth::of(graph).cost
    );
}

#[test]
#[ignore = "takes a minute"]
fn the_database_of_all_corners_has_the_published_layers() {
    let path = "/../../shared/cases/layers/cube3-corners-htm.txt";
    let path = format!("{}{path}", env!("CARGO_MANIFEST_DIR"));
    let Ok(published) = std::fs::read_to_string(&path) else {
        return eprintln!("skipped: the public cases in {path} are absent");
    };
    let corners = Corners::new();
    let bfs = Bfs::new(&corners).bit_table().threads(0);
    let mut bfs = bfs.limits(Limits::new().memory(130_000_000));
    let database = bfs.start(Position::default()).pattern_database().unwrap();
    let mut layers = [0u64; 12];
    for rank in 0..corners.rank_count() {
        layers[database.estimate(&corners.unrank(rank)) as usize] += 1;
    }
    assert!(published.lines().eq(layers.map(|size| size.to_string())));
}
