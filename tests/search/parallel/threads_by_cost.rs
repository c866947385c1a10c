//! Searches by cost that are large enough for threads to share them.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use statesearch::engines::SpaceGoal;
use statesearch::generic::{FindsCheapestPath, Searcher};
use statesearch::{AStar, Cancel, ErrorKind, IdaStar, Limits, Query, Stats};

use crate::engines::{Answer, Engine, Question, Tag::*, engines, heuristic};
use crate::graph::{Call, Graph, Move, Small, Space};
use crate::models::{grid, rng, tangle};
use crate::reference::{Truth, bellman_ford};
use crate::threads::attended;

pub type Price = fn(&mut Rng) -> u64;

/// Mostly ties and free moves, some ties, and hardly any.
pub const PRICES: [Price; 3] = [
    |rng| rng.u64(..3),
    |rng| rng.u64(1..10),
    |rng| rng.u64(..100_000),
];

/// The least cost from each state to one of `goals`.
pub fn costs_to(graph: &Graph, goals: &[u64]) -> HashMap<u64, u64> {
    let turned = (0..graph.size).flat_map(|from| {
        let moves = (graph.moves)(from).into_iter();
        moves.map(move |step| (step.to, from, step.cost))
    });
    bellman_ford(&Graph::weighted(graph.size, turned), goals)
}

/// Each estimate is anything up to a third of the true cost: admissible, and not consistent.
fn roughly_guided(graph: Graph, rng: &mut Rng) -> Graph {
    let to_go = costs_to(&graph, &graph.goals);
    let estimates: Vec<_> = (0..graph.size)
        .map(|id| rng.u64(..=to_go.get(&id).map_or(0, |cost| cost / 3)))
        .collect();
    graph.estimate(move |id| estimates[id as usize])
}

/// For Dijkstra and A*: a tangle whose goal is dearer than nine in ten of its states.
fn wide(rng: &mut Rng, price: Price) -> Graph {
    let graph = tangle(rng, 20_000, 6, true, price).starts([0, 1, 2]);
    let costs = bellman_ford(&graph, &graph.starts);
    let mut by_cost: Vec<_> = costs.into_iter().map(|(id, cost)| (cost, id)).collect();
    by_cost.sort_unstable();
    let (_, goal) = by_cost[by_cost.len() * 9 / 10];
    roughly_guided(graph.goals([goal]), rng)
}

/// For IDA*: a small grid with tolls, which has many paths.
fn winding(rng: &mut Rng) -> Graph {
    let plain = grid(8);
    let mut edges = Vec::new();
    for from in 0..plain.size {
        for step in (plain.moves)(from) {
            edges.push((from, step.to, 1 + u64::from(rng.u8(..4) == 0)));
        }
    }
    roughly_guided(Graph::weighted(plain.size, edges).goals(plain.goals), rng)
}

/// A graph for the engines that store states, and one for those that dive.
fn both_kinds() -> [Graph; 2] {
    let mut rng = rng();
    [wide(&mut rng, PRICES[1]), winding(&mut rng)]
}

/// The engines by cost that suit `graph`.
fn suited(graph: &Graph) -> impl Iterator<Item = &'static Engine> {
    let is_small = graph.size < 100;
    engines(graph, &[]).filter(move |engine| engine.is(Costs) && engine.is(Dives) == is_small)
}

fn on_pools(graph: &Graph) -> impl Iterator<Item = &'static Engine> {
    suited(graph).filter(|engine| engine.is(Threads))
}

/// Every engine is right, those with threads use them, and the count of threads changes no path.
fn is_shared_out(graph: Graph) {
    let (graph, present) = attended(graph);
    let truth = Truth::of(graph);
    let mut paths = HashMap::new();
    for engine in suited(graph) {
        let mut solver = engine.on(graph);
        for _ in 0..2 {
            let path = solver.ask(Question::Path).result.unwrap();
            truth.judge(graph, engine, &path);
            let threads = present.swap(0, Relaxed).count_ones();
            assert_eq!(threads > 1, engine.is(Threads), "{threads} threads");

            // IDA* gives the path of one thread.
            let has_own_path = engine.is(Threads) && !engine.is(Dives);
            let family = (engine.is(Guided), engine.is(Floats), has_own_path);
            if let Some(first) = paths.get(&family) {
                assert_eq!(path, *first);
            }
            paths.insert(family, path);
        }
    }
}

#[test]
fn best_first_path_is_cheapest_and_the_same_on_any_number_of_threads() {
    let mut rng = rng();
    for price in PRICES {
        is_shared_out(wide(&mut rng, price));
    }
}

#[test]
fn ida_star_finds_the_path_of_one_thread() {
    let mut rng = rng();
    for _ in 0..4 {
        is_shared_out(winding(&mut rng));
    }
}

#[test]
fn threads_prove_that_there_is_no_goal() {
    is_shared_out(wide(&mut rng(), PRICES[1]).goals([]));
    is_shared_out(grid(5).goals([]));
}

#[test]
fn search_that_dives_at_its_goal_stays_on_the_calling_thread() {
    let graph = grid(2000).estimate(|n| 3998 - n / 2000 - n % 2000);
    let (graph, present) = attended(graph);
    for engine in engines(graph, &[]).filter(|engine| engine.is(Guided)) {
        let outcome = engine.on(graph).ask(Question::Length);
        assert_eq!(outcome.result.unwrap(), Answer::Length(Some(3998)));
        assert_eq!((outcome.stats.expanded, present.load(Relaxed)), (3998, 0));
    }
}

/// `limits(stops, needed)` gives each try's limits, where `needed` is what the search takes at once.
fn carries_on(graph: &'static Graph, limits: impl Fn(u64, &Stats) -> Limits) {
    for engine in on_pools(graph) {
        let at_once = engine.on(graph).ask(Question::Path);
        let mut allowance = |stops| Some(limits(stops, &at_once.stats));
        let staged = engine
            .on(graph)
            .ask_in_stages(Question::Path, &mut allowance);
        assert_eq!(staged.result.unwrap(), at_once.result.unwrap());
        assert!(staged.stops > 0);
        // How far dives run past the goal varies.
        assert!(staged.stats.found == at_once.stats.found || engine.is(Dives));
    }
}

#[test]
fn state_limit_changes_no_path() {
    for graph in both_kinds() {
        carries_on(graph.leak(), |stops, needed| {
            Limits::new().states(stops * needed.found / 500)
        });
    }
}

#[test]
fn memory_limit_changes_no_path() {
    for graph in both_kinds() {
        carries_on(graph.leak(), |stops, needed| {
            Limits::new().memory(stops * needed.peak_bytes / 200)
        });
    }
}

#[test]
fn time_limit_changes_no_path() {
    for graph in both_kinds() {
        carries_on(graph.leak(), |stops, _| {
            Limits::new().time(Duration::from_micros(stops * 50))
        });
    }
}

#[test]
fn cancellation_changes_no_path() {
    for graph in both_kinds() {
        let latest = Arc::new(Mutex::new(Cancel::new()));
        let handle = latest.clone();
        let calls = AtomicU64::new(0);
        let graph = graph.spy(move |call, _| {
            if call == Call::Expand && calls.fetch_add(1, Relaxed).is_multiple_of(300) {
                handle.lock().unwrap().cancel();
            }
        });
        carries_on(graph.leak(), |_, _| {
            let handle = Cancel::new();
            *latest.lock().unwrap() = handle.clone();
            Limits::new().cancel(handle)
        });
    }
}

#[test]
fn limits_hold_on_threads() {
    let [graph, _] = both_kinds().map(Graph::leak);
    for engine in on_pools(graph) {
        let mut solver = engine.on(graph);
        let needed = solver.ask(Question::Length).stats;
        let states = needed.found - 1;
        let few = solver.ask_under(Question::Length, Limits::new().states(states));
        assert_eq!(few.result.unwrap_err().kind(), ErrorKind::StateLimit);
        assert_eq!(few.stats.found, states);

        for tenths in 5..10 {
            let bytes = needed.peak_bytes * tenths / 10;
            let cramped = solver.ask_under(Question::Length, Limits::new().memory(bytes));
            assert!(cramped.stats.peak_bytes <= bytes);
            if let Err(error) = cramped.result {
                assert_eq!(error.kind(), ErrorKind::MemoryLimit);
            }
        }
    }
}

/// The graph, whose next expansion on a pool does `act` once the flag is set.
fn armed(graph: Graph, act: fn()) -> (&'static Graph, Arc<AtomicBool>) {
    let flag = Arc::new(AtomicBool::new(false));
    let fuse = flag.clone();
    let graph = graph.spy(move |call, _| {
        let is_on_pool = rayon::current_thread_index().is_some();
        if call == Call::Expand && is_on_pool && fuse.swap(false, Relaxed) {
            act();
        }
    });
    (graph.leak(), flag)
}

#[test]
fn panic_on_a_thread_of_the_pool_reaches_the_caller_and_spares_the_next_query() {
    for graph in both_kinds() {
        let (graph, flag) = armed(graph, || std::panic::resume_unwind(Box::new("on a pool")));
        let truth = Truth::of(graph);
        for engine in on_pools(graph) {
            let mut solver = engine.on(graph);
            flag.store(true, Relaxed);
            let payload = catch_unwind(AssertUnwindSafe(|| solver.ask(Question::Path))).err();
            assert_eq!(payload.unwrap().downcast_ref(), Some(&"on a pool"));
            truth.judge(graph, engine, &solver.ask(Question::Path).result.unwrap());
        }
    }
}

#[test]
fn progress_is_reported_from_the_pool() {
    type Report = Box<dyn FnMut(&Stats) + Send>;

    fn reports<E>((graph, flag): &(&'static Graph, Arc<AtomicBool>), engine: E)
    where
        E: Searcher<Space = Space<Small>> + 'static,
        Query<'static, E, SpaceGoal, Report>: FindsCheapestPath<State = Small, Cost = u64>,
    {
        flag.store(true, Relaxed);
        let (sender, receiver) = std::sync::mpsc::channel();
        let report: Report = Box::new(move |stats| sender.send(stats.found).unwrap());
        let query = engine.into_query(graph.states(&graph.starts));
        let mut query = query.on_progress(report);
        assert_eq!(query.cost(heuristic(graph)).unwrap(), Truth::of(graph).cost);
        let found: Vec<_> = receiver.try_iter().collect();
        assert!(!flag.load(Relaxed) && found.is_sorted());
        assert!((2048..=query.stats().found).contains(found.last().unwrap()));
    }

    // The pause is longer than the time between two reports.
    let pause = || std::thread::sleep(Duration::from_millis(110));
    let [wide, winding] = both_kinds().map(|graph| armed(graph, pause));
    reports(&wide, AStar::new(wide.0.small()).threads(2));
    reports(&winding, IdaStar::new(winding.0.small()).threads(2));
}

/// The answer, or `None` for the space's own failure.
fn unless_failed(engine: &Engine, graph: &'static Graph) -> Option<Answer> {
    let result = engine.on(graph).ask(Question::Path).result;
    let result = result.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Failed));
    result.ok()
}

#[test]
fn failure_counts_only_if_its_state_has_its_turn_before_the_goal() {
    let blind = || wide(&mut rng(), PRICES[2]).estimate(|_| 0);
    let sound = blind();
    let truth = Truth::of(&sound);
    let costs = bellman_ford(&sound, &sound.starts);
    let best = truth.cost.unwrap();
    let by_cost = || costs.iter().map(|(&id, &cost)| (cost, id));
    let (_, before) = by_cost().filter(|&(cost, _)| cost < best).max().unwrap();
    let (_, after) = by_cost().filter(|&(cost, _)| cost > best).min().unwrap();
    for failing in [before, sound.goals[0], after] {
        let mut graph = blind();
        graph.failing = Some(failing);
        let graph = graph.leak();
        for engine in on_pools(graph) {
            let answer = unless_failed(engine, graph);
            assert_eq!(answer.is_none(), failing == before);
            answer.inspect(|answer| truth.judge(graph, engine, answer));
        }
    }
}

#[test]
fn failure_in_the_last_dive_counts_as_on_one_thread() {
    // These cells are as far as the goal, so only the last dive expands them: some before it comes
    // to the goal, and some after.
    let as_far_as_the_goal = [4 * 9 + 8, 5 * 9 + 7, 7 * 9 + 5, 8 * 9 + 4];
    let mut failures = 0;
    for failing in as_far_as_the_goal {
        let mut graph = grid(9).goals([6 * 9 + 6]);
        graph.failing = Some(failing);
        let graph = graph.leak();
        let mut answers = suited(graph).map(|engine| unless_failed(engine, graph));
        let alone = answers.next().unwrap();
        assert!(answers.all(|answer| answer == alone));
        failures += usize::from(alone.is_none());
    }
    assert!((1..as_far_as_the_goal.len()).contains(&failures));
}

#[test]
fn overflow_matters_only_if_no_goal_is_found() {
    // Every state but the starts gains a move that overflows, to a state that has no other way in.
    let with_side_roads = |graph: Graph| {
        let Graph { size, moves, .. } = graph;
        let side_road = Move {
            to: size,
            cost: u64::MAX,
        };
        let moves = move |from| {
            let mut moves = moves(from);
            moves.extend((from > 2).then_some(side_road));
            moves
        };
        Graph {
            size: size + 1,
            moves: Box::new(moves),
            ..graph
        }
    };
    let plain = || wide(&mut rng(), PRICES[1]).estimate(|_| 0);
    let truth = Truth::of(&plain());
    let solvable = with_side_roads(plain()).leak();
    let hopeless = with_side_roads(plain().goals([])).leak();
    for engine in suited(solvable).filter(|engine| !engine.is(Floats)) {
        let path = engine.on(solvable).ask(Question::Path).result;
        truth.judge(solvable, engine, &path.unwrap());
        let none = engine.on(hopeless).ask(Question::Length).result;
        assert_eq!(none.unwrap_err().kind(), ErrorKind::Overflow);
    }
}
