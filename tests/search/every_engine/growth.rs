//! Work and memory grow in step with the space, and limits hold, whatever its shape.

use std::collections::{HashMap, HashSet};
use std::error::Error as _;
use std::hash::RandomState;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use statesearch::{Beam, BeamOutcome, Bfs, Checker, Cluster, Dfs, Dijkstra};
use statesearch::{Error, ErrorKind, Limits, Stats};

use crate::engines::{Answer, Engine, Question, Tag::*, engines, heuristic, runs};
use crate::graph::{Call, Graph, Move, UNRANKED, ids};
use crate::models::{chain, counted, grid, star, switches, tree};
use crate::reference::Truth;

const MIB: u64 = 1 << 20;

/// Ten times the states may take this many times the calls and bytes, since a small table grows
/// fourfold at once. Quadratic growth takes 100.
const MOST_GROWTH: u64 = 40;

/// A shape of about `size` states, and one of ten times as many.
struct TwoSizes {
    size: u64,
    graphs: [(&'static Graph, Arc<AtomicU64>); 2],
}

impl TwoSizes {
    fn new(shape: fn(u64) -> Graph, size: u64) -> Self {
        let graphs = [size, 10 * size].map(|size| counted(shape(size)));
        Self { size, graphs }
    }

    /// The larger search may take `spare_bytes` more.
    fn assert_linear(&self, spare_bytes: u64, search: &dyn Fn(&'static Graph) -> Stats) {
        let [(few_calls, few_bytes), (calls, bytes)] =
            self.graphs.each_ref().map(|(graph, calls)| {
                let stats = search(graph);
                (calls.swap(0, Relaxed), stats.peak_bytes)
            });
        // A search may be lucky on the smaller shape.
        assert!(
            calls <= MOST_GROWTH * few_calls.max(self.size),
            "{few_calls} calls, and then {calls}"
        );
        assert!(
            bytes <= MOST_GROWTH * few_bytes.max(self.size) + spare_bytes,
            "{few_bytes} bytes, and then {bytes}"
        );
    }
}

fn grows_linearly(shape: fn(u64) -> Graph, size: u64, chosen: fn(&Engine) -> bool) {
    let sizes = TwoSizes::new(shape, size);
    // With the lowest thresholds, the two sizes use tables whose counts of calls differ widely.
    let runs = runs(sizes.graphs[0].0, &[Batches]);
    for (engine, question) in runs.filter(|(engine, _)| chosen(engine)) {
        // Threads may share only the larger shape.
        let for_threads = if engine.is(Threads) { 4 * MIB } else { 0 };
        sizes.assert_linear(for_threads, &|graph| {
            let outcome = engine.on(graph).ask(question);
            let answer = outcome.result.unwrap();
            assert!(!matches!(answer, Answer::Length(None) | Answer::Path(None)));
            outcome.stats
        });
    }
}

/// The cost of the path that a beam of this `width` finds.
fn beam_cost(graph: &'static Graph, width: usize) -> (u64, Stats) {
    let mut query = Beam::new(graph.small(), width).into_query(graph.states(&graph.starts));
    match query.some_path(heuristic(graph)).unwrap() {
        BeamOutcome::MaybeNotCheapest(_, cost) => (cost, query.stats()),
        BeamOutcome::Inconclusive => panic!("the beam has died out"),
    }
}

/// With a perfect heuristic.
fn guided_chain(length: u64) -> Graph {
    chain(length).estimate(move |n| length - 1 - n)
}

/// With a perfect heuristic.
fn guided_grid(size: u64) -> Graph {
    let side = size.isqrt();
    grid(side).estimate(move |n| 2 * (side - 1) - n / side - n % side)
}

/// The states before the hub are starts, and it leads to them all. A corridor as long follows it.
fn hub_and_corridor(size: u64) -> Graph {
    let hub = size / 2;
    let successors = move |n: u64| match n {
        _ if n < hub => vec![hub],
        _ if n == hub => (0..hub).chain([hub + 1]).collect(),
        _ => (n + 1..size).take(1).collect(),
    };
    let predecessors = move |n: u64| match n {
        _ if n < hub => vec![hub],
        _ if n == hub => (0..hub).collect(),
        _ => vec![n - 1],
    };
    let graph = Graph::by_rule(size, successors, predecessors);
    graph.starts(0..hub).goals([size - 1])
}

/// A tree with 5,000 moves from each state, below two layers that put threads to work.
fn widening_tree() -> Graph {
    const MANY: u64 = 150_000;
    let children = |n: u64| match n {
        0 => (1..=MANY).collect(),
        1..=MANY => vec![n + MANY],
        _ => (n * 5000..(n + 1) * 5000).collect(),
    };
    Graph::by_rule(UNRANKED, children, |_| Vec::new())
}

#[test]
fn chain_takes_linear_work_and_memory() {
    grows_linearly(guided_chain, 2000, |engine| !engine.is(Codes));
}

#[test]
fn chain_takes_linear_work_and_memory_on_disk_and_on_a_cluster() {
    grows_linearly(guided_chain, 10, |engine| engine.is(Codes));
}

#[test]
fn star_takes_linear_work_and_memory() {
    grows_linearly(star, 2000, |_| true);
}

#[test]
fn wide_tree_takes_linear_work_and_memory() {
    grows_linearly(|size| tree(5000, size), 6000, |_| true);
}

#[test]
fn grid_takes_linear_work_and_memory() {
    grows_linearly(guided_grid, 1600, |engine| !engine.is(Codes));
    grows_linearly(guided_grid, 64, |engine| engine.is(Codes));
}

#[test]
fn corridor_after_a_hub_takes_linear_work_and_memory() {
    grows_linearly(hub_and_corridor, 2000, |engine| {
        !engine.is(Codes) && !engine.is(Dives)
    });
}

#[test]
fn walk_back_expands_a_hub_once_however_wide_the_layer_before() {
    const HUB: u64 = 20_000;
    let neighbours = |n| match n {
        0 | HUB => (1..HUB).collect(),
        _ => vec![0, HUB],
    };
    static EXPANSIONS: AtomicU64 = AtomicU64::new(0);
    let count = |call, state| {
        EXPANSIONS.fetch_add(u64::from(call == Call::Expand && state == HUB), Relaxed);
    };
    let graph = Graph::by_neighbours(HUB + 1, neighbours).goals([HUB]);
    let graph = graph.spy(count).leak();
    let bfs = || Bfs::new(graph.small()).undirected();
    let start = || graph.states(&[0]);
    // The test of `Undirected` may expand it too.
    let assert_few = |most| {
        let expansions = EXPANSIONS.swap(0, Relaxed);
        assert!(expansions <= most, "{expansions} expansions");
    };

    let folder = tempfile::tempdir().unwrap();
    let mut disk = bfs()
        .on_disk(folder.path())
        .limits(Limits::new().memory(4 * MIB));
    let path = disk.starts(start()).shortest_path().unwrap().unwrap();
    assert_eq!(ids(path.states()), [0, 1, HUB]);
    assert_few(2);

    let mut cluster = bfs().on_cluster(Cluster::local().workers(2));
    assert_eq!(cluster.starts(start()).shortest_path().unwrap(), Some(path));
    assert_few(4);
}

#[test]
fn beam_and_depth_first_search_take_linear_work_and_memory_on_each_shape() {
    let wide_tree = |size| tree(5000, size);
    for shape in [guided_chain, star, wide_tree, guided_grid, hub_and_corridor] {
        let sizes = TwoSizes::new(shape, 6000);
        sizes.assert_linear(0, &|graph| beam_cost(graph, 30_000).1);
        sizes.assert_linear(0, &|graph| {
            let mut query = Dfs::new(graph.heap()).into_query(graph.states(&graph.starts));
            assert!(query.some_path().unwrap().is_some());
            query.stats()
        });
    }
}

#[test]
fn beam_holds_few_of_a_million_successors_and_still_keeps_the_best() {
    const WIDTH: usize = 200;
    const LAYER: u64 = 20_000;
    const GOAL: u64 = 4 * LAYER;
    // Each state has moves to a quarter of the next layer, at costs that all but never tie.
    let moves = |from: u64| {
        let mut rng = fastrand::Rng::with_seed(from);
        let first = (from / LAYER + 1) * LAYER;
        let (count, choice) = if first == GOAL { (1, 1) } else { (5000, LAYER) };
        let any_move = |_| Move {
            to: first + rng.u64(..choice),
            cost: rng.u64(..1 << 40),
        };
        (0..count).map(any_move).collect::<Vec<_>>()
    };
    let mut layer = vec![(0, 0)];
    let mut kept = HashSet::from([0]);
    while layer[0].1 != GOAL {
        let mut least = HashMap::new();
        for (so_far, from) in layer {
            for Move { to, cost } in moves(from) {
                let least = least.entry(to).or_insert(u64::MAX);
                *least = (so_far + cost).min(*least);
            }
        }
        layer = least.into_iter().map(|(to, cost)| (cost, to)).collect();
        layer.sort();
        layer.truncate(WIDTH);
        kept.extend(layer.iter().map(|&(_, state)| state));
    }

    let graph = Graph {
        moves: Box::new(moves),
        ..chain(GOAL + 1)
    };
    let graph =
        graph.spy(move |call, state| assert!(call != Call::Expand || kept.contains(&state)));
    let (cost, stats) = beam_cost(graph.leak(), WIDTH);
    assert_eq!((cost, stats.expanded), (layer[0].0, 1 + 3 * WIDTH as u64));
    assert!(stats.peak_bytes < 8 * MIB, "{stats}");
}

#[test]
fn checker_and_pattern_database_take_linear_work_on_a_star() {
    const SIZE: u64 = 40_000;
    let (graph, calls) = counted(star(SIZE));
    let hub = || graph.states(&[0]);
    let assert_linear = |most_each: u64| {
        let each = calls.swap(0, Relaxed) / SIZE;
        assert!(each < most_each, "{each} calls a state");
    };
    // Every checker compares its first 2,000 states in pairs, which is 50 calls a state here.
    Checker::new(graph.small(), hub())
        .undirected()
        .run()
        .unwrap();
    assert_linear(150);
    Checker::new(graph.one_way(), hub())
        .reversible()
        .run()
        .unwrap();
    assert_linear(150);
    Checker::new(graph.small(), hub())
        .symmetric()
        .run()
        .unwrap();
    assert_linear(150);
    let mut dijkstra = Dijkstra::new(graph.small());
    dijkstra.starts(hub()).pattern_database().unwrap();
    assert_linear(50);
}

#[test]
fn checker_names_the_one_move_that_a_hub_lacks() {
    let neighbours = |n| match n {
        0 => (1..100).collect(),
        99 => vec![0, 100],
        100 => vec![99, 0],
        _ => vec![0],
    };
    let graph = Graph::by_neighbours(101, neighbours).leak();
    let checker = Checker::new(graph.small(), graph.states(&[0])).undirected();
    let violations = checker.run().unwrap_err().to_string();
    assert!(violations.contains("the move to 0 cannot"), "{violations}");
}

fn breadth_first_on(threads: usize, graph: &'static Graph, limits: Limits) -> Outcome {
    let mut bfs = Bfs::new(graph.small()).threads(threads).limits(limits);
    graph.drowsy.store(true, Relaxed);
    let distance = bfs.starts(graph.states(&[0])).distance();
    let length = distance.map(|moves| moves.map(|moves| moves as u64));
    (length, bfs.stats())
}

fn cheapest_first_on(threads: usize, graph: &'static Graph, limits: Limits) -> Outcome {
    let mut dijkstra = Dijkstra::new(graph.small()).threads(threads).limits(limits);
    let cost = dijkstra.starts(graph.states(&[0])).cost();
    (cost, dijkstra.stats())
}

type Outcome = (Result<Option<u64>, Error>, Stats);

#[test]
fn threads_take_little_more_memory_than_one_on_a_wide_tree() {
    for graph in [tree(5000, 1 << 40).leak(), widening_tree().leak()] {
        for search in [breadth_first_on, cheapest_first_on] {
            let [alone, shared] = [1, 2].map(|threads| {
                let (result, stats) = search(threads, graph, Limits::new().states(1_000_000));
                assert_eq!(result.unwrap_err().kind(), ErrorKind::StateLimit);
                stats.peak_bytes
            });
            // The workers have buffers, and the list of states grows at other lengths.
            assert!(
                shared <= alone + 20 * MIB,
                "{alone} bytes, and then {shared}"
            );
        }
    }
}

#[test]
fn threads_finish_under_a_memory_limit_though_each_state_has_many_moves() {
    const SIZE: u64 = 50_000;
    let successors = |n: u64| (0..500).map(|nth| (n * 500 + nth) % SIZE).collect();
    let graph = Graph::by_rule(SIZE, successors, |_| Vec::new()).leak();
    for search in [breadth_first_on, cheapest_first_on] {
        let (result, stats) = search(2, graph, Limits::new().memory(16 * MIB));
        assert_eq!((result.unwrap(), stats.found), (None, SIZE));
    }
}

#[test]
fn failure_and_goal_in_one_layer_are_met_in_the_order_of_one_thread() {
    const FIRST: u64 = 1 << 15;
    const LATER: u64 = FIRST + 5000;
    let binary_tree = |failing, goal| {
        let children = |n: u64| (2 * n..4 * FIRST).take(2).collect();
        let parent = |n: u64| (n > 1).then_some(n / 2).into_iter().collect();
        let graph = Graph {
            failing: Some(failing),
            every_rank_is_a_state: false,
            ..Graph::by_rule(4 * FIRST, children, parent)
        };
        graph.starts([1]).goals([goal]).leak()
    };
    let goal_first = binary_tree(LATER, 2 * FIRST);
    let failure_first = binary_tree(FIRST, 2 * LATER);
    // A cluster has no order within a layer.
    let has_order = |engine: &&Engine| !engine.is(Codes) || engine.is(Files);
    for engine in engines(goal_first, &[BothEnds, Costs]).filter(has_order) {
        let ask = |graph| engine.on(graph).ask(Question::Length).result;
        assert_eq!(ask(goal_first).unwrap(), Answer::Length(Some(16)));
        assert_eq!(ask(failure_first).unwrap_err().kind(), ErrorKind::Failed);
    }
}

#[test]
fn every_engine_stops_near_the_state_limit_on_a_wide_tree() {
    const LIMIT: u64 = 100_000;
    const WIDTH: u64 = 9000;
    let graph = tree(WIDTH, WIDTH * WIDTH).leak();
    for engine in engines(graph, &[BothEnds, Files]) {
        let limits = Limits::new().states(LIMIT);
        let outcome = engine.on(graph).ask_under(Question::Length, limits);
        assert_eq!(outcome.result.unwrap_err().kind(), ErrorKind::StateLimit);
        let listed = graph.expansions.swap(0, Relaxed) * WIDTH;
        // Each thread or worker may list about as many as the limit before they are counted.
        let is_shared = engine.is(Threads) || engine.is(Codes);
        let allowed = if is_shared { 20 } else { 3 };
        assert!(listed <= allowed * LIMIT, "{listed} states were listed");
    }
}

#[test]
fn dives_stop_within_one_expansion_a_thread_of_the_state_limit() {
    const LIMIT: u64 = 600_000;
    let graph = widening_tree().leak();
    for engine in engines(graph, &[]).filter(|engine| engine.is(Dives)) {
        let limits = Limits::new().states(LIMIT);
        let outcome = engine.on(graph).ask_under(Question::Length, limits);
        assert_eq!(outcome.result.unwrap_err().kind(), ErrorKind::StateLimit);
        assert!(
            outcome.stats.found <= LIMIT + 16 * 5000,
            "{}",
            outcome.stats
        );
    }
}

#[test]
fn distance_on_an_undirected_chain_needs_no_memory_for_its_length() {
    const LENGTH: u64 = 200_000;
    let graph = chain(LENGTH).leak();
    for engine in engines(graph, &[Codes]).filter(|engine| engine.is(Undoes)) {
        let limits = Limits::new().memory(MIB);
        let outcome = engine.on(graph).ask_under(Question::Length, limits);
        assert_eq!(outcome.result.unwrap(), Answer::Length(Some(LENGTH - 1)));
    }
}

#[test]
fn both_ends_meet_a_failure_anywhere_on_the_path() {
    for length in 2..12 {
        for failing in 0..length - 1 {
            let graph = Graph {
                failing: Some(failing),
                ..chain(length)
            };
            let graph = graph.leak();
            for (engine, question) in runs(graph, &[]).filter(|(engine, _)| engine.is(BothEnds)) {
                let error = engine.on(graph).ask(question).result.unwrap_err();
                assert_eq!(error.kind(), ErrorKind::Failed);
            }
        }
    }
}

#[test]
fn both_ends_never_try_the_moves_of_the_target() {
    let graph = Graph {
        failing: Some(6),
        ..chain(7)
    };
    let graph = graph.leak();
    for (engine, question) in runs(graph, &[Undoes]).filter(|(engine, _)| engine.is(BothEnds)) {
        let answer = engine.on(graph).ask(question).result.unwrap();
        Truth::new([], Some(6)).judge(graph, engine, &answer);
    }
}

#[test]
fn searches_on_threads_inside_a_par_iter_take_turns() {
    let live = AtomicU64::new(0);
    let most_live = AtomicU64::new(0);
    let search = |_| {
        let graph = switches(12).leak();
        most_live.fetch_max(live.fetch_add(1, Relaxed) + 1, Relaxed);
        graph.drowsy.store(true, Relaxed);
        let mut bfs = Bfs::new(graph.small()).threads(2);
        let layers = bfs.starts(graph.states(&[0])).layers().unwrap();
        assert_eq!(layers.len(), 13);
        live.fetch_sub(1, Relaxed);
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build();
    let searches = (0..32).into_par_iter().with_max_len(1);
    pool.unwrap().install(|| searches.for_each(search));
    assert!(most_live.into_inner() <= 2);
}

#[test]
fn cluster_with_a_chosen_hasher_gives_the_same_path() {
    let graph = switches(10).leak();
    let cluster = || Cluster::local().workers(2);
    let plain = Bfs::new(graph.small()).on_cluster(cluster());
    let keyed = Bfs::new(graph.small()).hasher(RandomState::new());
    let [plain, keyed] = [plain, keyed.on_cluster(cluster())].map(|mut bfs| {
        let mut query = bfs.starts(graph.states(&[0]));
        query.shortest_path().unwrap().unwrap()
    });
    assert_eq!(plain, keyed);
}

#[test]
fn memory_error_gives_sizes_as_people_read_them() {
    let graph = tree(2, UNRANKED / 4).leak();
    for (limit, words) in [
        (10, "of 10 bytes:"),
        (1536, "of 1.5 KiB (1536 bytes):"),
        (MIB, "of 1 MiB (1048576 bytes):"),
    ] {
        let mut bfs = Bfs::new(graph.small()).limits(Limits::new().memory(limit));
        let error = bfs.starts(graph.states(&[0])).layers().unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn error_prints_its_source_once() {
    const CAUSE: &str = "the oracle is away";
    let graph = Graph {
        failing: Some(0),
        ..chain(3)
    };
    let graph = graph.leak();
    for engine in engines(graph, &[]) {
        let error = engine.on(graph).ask(Question::Length).result.unwrap_err();
        assert_eq!(format!("{error:#}").matches(CAUSE).count(), 1);
        assert_eq!(format!("{error:?}").matches(CAUSE).count(), 1);
        // On a cluster the message quotes it, as the peers' messages do.
        if !engine.is(Codes) {
            let report = format!("{error}: {}", error.source().unwrap());
            assert_eq!(report, format!("the space failed: {CAUSE}"));
        }
    }
}
