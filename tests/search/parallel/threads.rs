//! That threaded engines by moves do share their work out, and behave as one thread does meanwhile.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use statesearch::{Bfs, Limits};

use crate::engines::{Engine, Question, Tag::*, engines};
use crate::graph::{Call, Graph, ids};
use crate::models::{chain, switches};
use crate::reference::Truth;

fn on_pools(graph: &Graph) -> impl Iterator<Item = &'static Engine> {
    engines(graph, &[Costs]).filter(|engine| engine.is(Threads))
}

/// The graph, and a bit for each thread of a pool that has expanded a state. A thread that is still
/// alone dawdles, so that another gets its turn on a busy machine too.
pub fn attended(graph: Graph) -> (&'static Graph, Arc<AtomicU64>) {
    let present = Arc::new(AtomicU64::new(0));
    let register = present.clone();
    let graph = graph.spy(move |call, _| {
        if let (Call::Expand, Some(thread)) = (call, rayon::current_thread_index())
            && register.fetch_or(1 << thread, Relaxed).count_ones() < 2
        {
            std::thread::sleep(Duration::from_millis(1));
        }
    });
    (graph.leak(), present)
}

#[test]
fn wide_layers_are_shared_out() {
    let (graph, present) = attended(switches(15));
    let truth = Truth::of(graph);
    for engine in on_pools(graph) {
        truth.judge(
            graph,
            engine,
            &engine.on(graph).ask(Question::Layers).result.unwrap(),
        );
        assert!(present.swap(0, Relaxed).count_ones() > 1);
    }
}

#[test]
fn corridor_stays_on_the_calling_thread() {
    let (graph, present) = attended(chain(1000));
    on_pools(graph)
        .filter(|engine| !engine.is(Files))
        .for_each(|engine| _ = Truth::new([1; 1000], Some(999)).holds_on(graph, engine));
    assert_eq!(present.load(Relaxed), 0);
}

#[test]
fn panic_on_a_thread_of_the_pool_reaches_the_caller() {
    let armed = Arc::new(AtomicBool::new(false));
    let fuse = armed.clone();
    let graph = switches(15).spy(move |call, _| {
        if call == Call::Expand
            && rayon::current_thread_index().is_some()
            && fuse.swap(false, Relaxed)
        {
            std::panic::resume_unwind(Box::new("on a pool"));
        }
    });
    let graph = graph.leak();
    for engine in on_pools(graph) {
        let mut solver = engine.on(graph);
        armed.store(true, Relaxed);
        let payload = catch_unwind(AssertUnwindSafe(|| solver.ask(Question::Length)))
            .err()
            .unwrap();
        assert_eq!(payload.downcast_ref(), Some(&"on a pool"));
        Truth::new([], Some(15)).judge(
            graph,
            engine,
            &solver.ask(Question::Length).result.unwrap(),
        );
    }
}

#[test]
fn callers_own_pool_explores_in_the_order_of_one_thread() {
    let (graph, present) = attended(switches(10));
    let alone = Bfs::new(graph.small())
        .starts(graph.states(&[0]))
        .explore()
        .unwrap();
    let mut query = Bfs::new(graph.small())
        .parallel()
        .into_query(graph.states(&[0]));
    graph.drowsy.store(true, Relaxed);

    // It stops in one pool, and carries on in another of a different size.
    let pool = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    };
    query.set_limits(Limits::new().states(500));
    assert!(pool(3).install(|| query.explore()).unwrap_err().is_limit());
    query.set_limits(Limits::new());
    let shared = pool(2).install(|| query.explore()).unwrap();

    assert!(present.load(Relaxed).count_ones() > 1);
    assert_eq!(ids(shared.states()), ids(alone.states()));
    assert!(
        alone
            .states()
            .iter()
            .all(|state| shared.path_to(state).unwrap() == alone.path_to(state).unwrap())
    );
}
