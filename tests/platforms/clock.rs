//! What depends on a clock, which bare WebAssembly lacks.

use std::time::Duration;

use statesearch::{Bfs, Cancel, ErrorKind, Limits, from_fn};

#[test]
fn a_limit_on_states_spreads_a_search_over_calls() {
    let mut bfs = Bfs::new(from_fn(|&n: &u32| [n + 1]));
    let mut query = bfs.start(0).target(99).limits(Limits::new().states(10));
    assert_eq!(query.distance().unwrap_err().kind(), ErrorKind::StateLimit);

    query.set_limits(Limits::new().states(100));
    assert_eq!(query.distance().unwrap(), Some(99));
    assert_eq!(query.stats().expanded, 99);
}

#[test]
fn a_report_of_progress_can_cancel_the_search() {
    let handle = Cancel::new();
    let limits = Limits::new().cancel(handle.clone());
    let mut bfs = Bfs::new(from_fn(|&n: &u32| [n + 1])).limits(limits);
    let mut query = bfs.start(0).on_progress(|stats| {
        if stats.depth == Some(5) {
            handle.cancel();
        }
    });
    assert_eq!(query.layers().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_time_limit_holds_or_is_refused() {
    let limits = Limits::new().time(Duration::from_millis(1));
    let mut bfs = Bfs::new(from_fn(|&n: &u64| [n + 1])).limits(limits);
    let error = bfs.start(0).layers().unwrap_err();
    if cfg!(target_family = "wasm") {
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains("`Limits::states`"));
        assert_eq!(bfs.stats().expanded, 0);
    } else {
        assert_eq!(error.kind(), ErrorKind::TimeLimit);
    }
}
