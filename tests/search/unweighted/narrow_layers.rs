//! One run of expansions may finish many narrow layers. Answers, depths and limits must stay exact.

use statesearch::{Bfs, ErrorKind, Limits, from_fn, from_sync_fn};

const LENGTH: u32 = 3000;

/// The layer at each depth from 1 on is the row of `width` states with that number.
fn corridor(width: u32) -> impl Fn(&(u32, u32)) -> Vec<(u32, u32)> {
    move |&(row, _)| {
        let next_row = (0..width).map(|column| (row + 1, column));
        next_row.filter(|_| row < LENGTH).collect()
    }
}

#[test]
fn a_search_expands_nothing_past_within() {
    for width in [1, 2, 3, 50] {
        for within in [1, 2, 43, 127, 128, 129, 2000] {
            let mut bfs = Bfs::new(from_fn(corridor(width)));
            let mut query = bfs.start((0, 0)).target((within + 1, 0));
            query = query.within(within as usize);
            assert_eq!(query.distance().unwrap(), None);
            let stats = query.stats();
            assert_eq!(stats.found, u64::from(1 + within * width));
            assert_eq!(stats.expanded, u64::from(1 + (within - 1) * width));
            assert_eq!(stats.depth, Some(within as usize));
        }
    }
}

#[test]
fn a_stopped_search_knows_its_depth_and_resumes_to_the_same_path() {
    for width in [1, 2, 3, 50] {
        let mut bfs = Bfs::new(from_fn(corridor(width)));
        let mut query = bfs.start((0, 0)).target((LENGTH, 0));
        query.set_limits(Limits::new().expansions(301));
        let path = loop {
            match query.shortest_path() {
                Ok(path) => break path.unwrap(),
                Err(error) => assert_eq!(error.kind(), ErrorKind::ExpansionLimit),
            }
            let expanded_rows = (query.stats().expanded - 1) / u64::from(width);
            assert_eq!(query.stats().depth, Some(expanded_rows as usize + 1));
        };
        let expected = (0..=LENGTH).map(|row| (row, 0));
        assert!(path.states().iter().copied().eq(expected));
    }
}

#[test]
fn threads_find_the_same_path_within_the_same_depth() {
    for width in [1, 3, 50] {
        let mut bfs = Bfs::new(from_sync_fn(corridor(width))).threads(2);
        let mut query = bfs.start((0, 0)).target((2000, 0)).within(2000);
        let path = query.shortest_path().unwrap().unwrap();
        assert!(path.states().iter().map(|state| state.0).eq(0..=2000));
        assert_eq!(query.within(1999).distance().unwrap(), None);
    }
}

#[test]
fn progress_is_reported_for_every_layer() {
    let mut depths = Vec::new();
    let mut bfs = Bfs::new(from_fn(corridor(2)));
    let query = bfs.start((0, 0)).target((500, 0));
    let distance = query
        .on_progress(|stats| depths.extend(stats.depth))
        .distance();
    assert_eq!(distance.unwrap(), Some(500));
    depths.dedup();
    assert!(depths.into_iter().eq(0..500));
}

#[test]
fn a_memory_limit_in_the_midst_of_a_run_leaves_the_counts_in_step() {
    let space = from_fn(|(row, _): &(u32, Vec<u8>)| [(row + 1, vec![0; 100_000])]);
    let mut bfs = Bfs::new(space.with_heap_bytes(|(_, bytes)| bytes.len()));
    let mut query = bfs.start((0, Vec::new())).goal(|_| false);
    query.set_limits(Limits::new().memory(1_050_000));
    assert_eq!(query.distance().unwrap_err().kind(), ErrorKind::MemoryLimit);
    let stats = query.stats();
    assert!(stats.found > 5);
    assert_eq!(stats.depth, Some(stats.found as usize - 1));
}
