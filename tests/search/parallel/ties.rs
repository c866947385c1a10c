//! The order in which a search by cost takes its states, which decides the path that wins a tie.
//!
//! Small states are stored as they are pushed, and the others afterwards. No answer may show that.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use statesearch::{Dijkstra, ErrorKind, Limits, from_weighted_fn};

use crate::engines::{Answer, Engine, Question, Tag::*, engines};
use crate::graph::{Call, Graph};
use crate::models::{rng, tangle};
use crate::reference::Truth;
use crate::threads_by_cost::PRICES;

fn storing(graph: &Graph) -> impl Iterator<Item = &'static Engine> {
    engines(graph, &[Dives]).filter(|engine| engine.is(Costs))
}

/// The graph, and a function that takes the list of the states that have been expanded.
fn logged(graph: Graph) -> (&'static Graph, impl Fn() -> Vec<u64>) {
    let log = Arc::new(Mutex::new(Vec::new()));
    let writer = log.clone();
    let graph = graph.spy(move |call, id| {
        if call == Call::Expand {
            writer.lock().unwrap().push(id);
        }
    });
    let take = move || {
        let mut order = std::mem::take(&mut *log.lock().unwrap());
        // The starts are left out, since the check for a closure that remembers expands one.
        order.retain(|&id| id >= 3);
        // Moves that find no memory are listed again.
        order.dedup();
        order
    };
    (graph.leak(), take)
}

#[test]
fn order_depends_on_no_store_no_limit_and_no_earlier_search() {
    let limits: [fn(u64) -> Limits; 4] = [
        |_| Limits::new(),
        |stops| Limits::new().states(stops * 3),
        |stops| Limits::new().memory(stops * 200),
        |stops| Limits::new().time(Duration::from_nanos(stops * 500)),
    ];
    let mut rng = rng();
    for (size, degree) in [(3000, 3), (600, 40)] {
        for price in PRICES {
            let graph = tangle(&mut rng, size, degree, false, price).starts(0..3);
            let (graph, take_order) = logged(graph.goals([]).estimate(|id| id % 4));
            let mut orders = HashMap::new();
            for engine in storing(graph).filter(|engine| !engine.is(Threads)) {
                let mut solver = engine.on(graph);
                // The first search is that of a new engine, and the second inherits its buffers.
                for limits in limits[..1].iter().chain(&limits) {
                    let mut allowance = |stops| Some(limits(stops));
                    let outcome = solver.ask_in_stages(Question::Length, &mut allowance);
                    assert_eq!(outcome.result.unwrap(), Answer::Length(None));
                    let order = take_order();
                    let family = (engine.is(Guided), engine.is(Floats));
                    assert!(*orders.entry(family).or_insert(order.clone()) == order);
                }
            }
        }
    }
}

#[test]
fn state_limit_is_exact_though_states_have_many_moves() {
    let mut rng = rng();
    for degree in [3, 17, 40, 700] {
        let graph = tangle(&mut rng, 900, degree, false, PRICES[1]).starts(0..3);
        let graph = graph.goals([899]).estimate(|id| u64::from(id < 450)).leak();
        let truth = Truth::of(graph);
        for engine in storing(graph) {
            let mut solver = engine.on(graph);
            let free = solver.ask(Question::Path);
            let path = free.result.unwrap();
            truth.judge(graph, engine, &path);

            let needed = free.stats.found;
            let below = solver.ask_under(Question::Path, Limits::new().states(needed - 1));
            assert_eq!(below.result.unwrap_err().kind(), ErrorKind::StateLimit);
            assert_eq!(below.stats.found, needed - 1);
            for states in [needed, needed + 1] {
                let enough = solver.ask_under(Question::Path, Limits::new().states(states));
                assert_eq!(enough.result.unwrap(), path);
            }
        }
    }
}

#[test]
fn first_of_equally_cheap_ways_stays() {
    // The way through 2 is listed last, but its state is the nearer one and has its turn first.
    let edges = [(0, 1, 2), (0, 2, 1), (1, 3, 1), (2, 3, 2)];
    let graph = Graph::weighted(4, edges).goals([3]).leak();
    for engine in storing(graph) {
        let Ok(Answer::Path(Some((states, _)))) = engine.on(graph).ask(Question::Path).result
        else {
            panic!("no path");
        };
        assert_eq!(states, [0, 2, 3]);
    }
}

#[test]
fn lead_of_dijkstra_ends_at_the_latest_state() {
    let ray = from_weighted_fn(|&n: &u64| [(n + 1, 2)]);
    let mut query = Dijkstra::new(ray).into_query([0]).target(1000);
    for states in 1..20 {
        query.set_limits(Limits::new().states(states));
        query.cost().unwrap_err();
        let lead = query.lead().unwrap().unwrap();
        assert_eq!(*lead.path.end(), states - 1);
        assert_eq!(lead.lower_bound, 2 * (states - 1));
    }
}
