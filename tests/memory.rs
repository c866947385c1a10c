//! What the engines really allocate, as a counting allocator sees it.
//!
//! The allocator serves the whole process, so the checks run in turn, as one test.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hash::Hash;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use statesearch::spaces::Tiles;
use statesearch::{AStar, Beam, Bfs, Dfs, Dijkstra, Error, ErrorKind, IdaStar, Limits, UnitCost};
use statesearch::{Cluster, Packed, Ranked, SearchSpace, Successors, Undirected};

/// Error messages, a pool's bookkeeping and the like, which no limit counts.
const SLACK: usize = 8 << 10;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static CALLS: AtomicUsize = AtomicUsize::new(0);
/// How many more allocations above `SLACK` are granted.
static GRANTS: AtomicUsize = AtomicUsize::new(usize::MAX);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every block comes from the system's allocator and goes back to it, with the same layout.
// The default `realloc` holds the old and the new block at once, which is the worst case.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > SLACK
            && GRANTS
                .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
                .is_err()
        {
            return std::ptr::null_mut();
        }
        CALLS.fetch_add(1, Relaxed);
        PEAK.fetch_max(
            HELD.fetch_add(layout.size(), Relaxed) + layout.size(),
            Relaxed,
        );
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// A row of cubes. A move flips one of the low `bits` of a number, or goes to the next cube or the
/// last. Each state carries a copy of `cargo`, which owns `heap` bytes.
#[derive(Clone, Copy)]
struct Cubes<T> {
    size: u32,
    bits: u32,
    cargo: fn() -> T,
    heap: usize,
}

const WIDE: Cubes<()> = Cubes {
    size: 1 << 15,
    bits: 15,
    cargo: || (),
    heap: 0,
};
const WIDER: Cubes<()> = Cubes {
    size: 1 << 17,
    bits: 17,
    ..WIDE
};
const DEEP: Cubes<()> = Cubes { bits: 0, ..WIDE };
const SHORT: Cubes<()> = Cubes {
    size: 1 << 12,
    ..DEEP
};
const OWNING: Cubes<Vec<u8>> = Cubes {
    size: 1 << 12,
    bits: 2,
    cargo: || vec![0; 100],
    heap: 100,
};
const HEAVY: Cubes<Vec<u8>> = Cubes {
    size: 1 << 14,
    bits: 14,
    cargo: || vec![0; 8000],
    heap: 8000,
};
const HEAVY_CHAIN: Cubes<Vec<u8>> = Cubes { bits: 0, ..HEAVY };
const LARGE: Cubes<[u64; 64]> = Cubes {
    size: 1 << 11,
    bits: 11,
    cargo: || [0; 64],
    heap: 0,
};

impl<T: Clone + Eq + Hash> SearchSpace for Cubes<T> {
    type State = (u32, T);
    type Action = ();

    fn successors(&self, &(n, _): &(u32, T), out: &mut impl Successors<(), (u32, T)>) {
        let along = [n.wrapping_sub(1 << self.bits), n + (1 << self.bits)]
            .into_iter()
            .filter(|&m| m < self.size);
        along
            .chain((0..self.bits).map(|at| n ^ 1 << at))
            .for_each(|m| out.push((), (m, (self.cargo)())));
    }

    fn is_goal(&self, &(n, _): &(u32, T)) -> bool {
        n == self.size - 1
    }

    fn heap_bytes(&self, _: &(u32, T)) -> usize {
        self.heap
    }
}

impl<T: Clone + Eq + Hash> Undirected for Cubes<T> {}

impl<T: Clone + Eq + Hash> Ranked for Cubes<T> {
    fn rank_count(&self) -> u64 {
        self.size.into()
    }

    fn rank(&self, &(n, _): &(u32, T)) -> u64 {
        n.into()
    }

    fn unrank(&self, rank: u64) -> (u32, T) {
        (rank as u32, (self.cargo)())
    }
}

impl Packed for Cubes<()> {
    type Code = u32;

    fn identity(&self) -> String {
        format!("{} states in cubes of {} bits", self.size, self.bits)
    }

    fn pack(&self, &(n, ()): &(u32, ())) -> u32 {
        n
    }

    fn unpack(&self, n: u32) -> (u32, ()) {
        (n, ())
    }
}

/// A hub that is next to all other states, which are those of `HEAVY`.
#[derive(Clone, Copy)]
struct HeavyStar;

impl SearchSpace for HeavyStar {
    type State = (u32, Vec<u8>);
    type Action = ();

    fn successors(&self, &(n, _): &Self::State, out: &mut impl Successors<(), Self::State>) {
        let neighbours = if n == 0 { 1..HEAVY.size } else { 0..1 };
        for next in neighbours {
            out.push((), HEAVY.unrank(next.into()));
        }
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        HEAVY.is_goal(state)
    }

    fn heap_bytes(&self, _: &Self::State) -> usize {
        HEAVY.heap
    }
}

impl Undirected for HeavyStar {}

impl Ranked for HeavyStar {
    fn rank_count(&self) -> u64 {
        HEAVY.rank_count()
    }

    fn rank(&self, state: &Self::State) -> u64 {
        HEAVY.rank(state)
    }

    fn unrank(&self, rank: u64) -> Self::State {
        HEAVY.unrank(rank)
    }
}

/// A whole search under these limits, and the peak that it reports.
type Search = fn(Limits) -> (Result<(), Error>, u64);

macro_rules! searches {
    ($($engine:expr, $space:expr, $question:ident($($heuristic:expr)?);)*) => {[$((
        stringify!($engine, $question),
        |limits| {
            let mut query = $engine.limits(limits).into_query([$space.unrank(0)]);
            (query.$question($($heuristic)?).map(drop), query.stats().peak_bytes)
        },
    )),*]};
}

const SEARCHES: &[(&str, Search)] = &searches! {
    Bfs::new(WIDE), WIDE, shortest_path();
    Bfs::new(WIDE).dense(), WIDE, shortest_path();
    Bfs::new(WIDE).undirected(), WIDE, layers();
    Bfs::new(WIDE).parallel(), WIDE, explore();
    Bfs::new(WIDE).parallel().dense(), WIDE, layers();
    Bfs::new(WIDER).undirected().bit_table(), WIDER, distance_table();
    Bfs::new(WIDE), WIDE, count_shortest_paths();
    Bfs::new(WIDE), WIDE, explore_graph();
    Bfs::new(WIDE).parallel(), WIDE, explore_graph();
    Bfs::new(DEEP), DEEP, explore();
    Bfs::new(DEEP).dense(), DEEP, explore();
    Bfs::new(OWNING), OWNING, distance();
    Bfs::new(OWNING).undirected(), OWNING, distance();
    Bfs::new(LARGE), LARGE, distance();
    Bfs::new(LARGE).bit_table(), LARGE, distance();
    Dfs::new(WIDE), WIDE, some_path();
    Dijkstra::new(UnitCost(WIDE)), WIDE, explore();
    Dijkstra::new(UnitCost(WIDE)).dense(), WIDE, pattern_database();
    Dijkstra::new(UnitCost(OWNING)), OWNING, cost();
    Dijkstra::new(UnitCost(WIDE)), WIDE, count_cheapest_paths();
    AStar::new(UnitCost(WIDE)), WIDE, cheapest_path(|_| 0);
    Beam::new(UnitCost(WIDE), 1000), WIDE, some_path(|_| 0);
    IdaStar::new(UnitCost(SHORT)), SHORT, cost(|&(n, ())| SHORT.size - 1 - n);
};

/// Each needs far more than 16 MiB for the heap of its states.
const HEAVY_SEARCHES: &[(&str, Search)] = &searches! {
    Bfs::new(HEAVY), HEAVY, distance();
    Bfs::new(HEAVY).parallel(), HEAVY, distance();
    Bfs::new(HeavyStar), HEAVY, distance();
    Bfs::new(HeavyStar).undirected(), HEAVY, distance();
    Bfs::new(HeavyStar).bit_table(), HEAVY, distance();
    Dfs::new(HEAVY), HEAVY, some_path();
    Dfs::new(HeavyStar), HEAVY, some_path();
    Dijkstra::new(UnitCost(HEAVY)), HEAVY, cost();
    Dijkstra::new(UnitCost(HeavyStar)), HEAVY, cost();
    Beam::new(UnitCost(HEAVY), 10_000), HEAVY, some_path(|_| 0);
    Beam::new(UnitCost(HeavyStar), 10_000), HEAVY, some_path(|_| 0);
    IdaStar::new(UnitCost(HEAVY_CHAIN)), HEAVY, cost(|&(n, _)| HEAVY.size - 1 - n);
    IdaStar::new(UnitCost(HeavyStar)), HEAVY, cost(|&(n, _)| u32::from(n < HEAVY.size - 1));
};

/// Each ends in a long path, which no limit counts.
const LONG_PATHS: &[(&str, Search)] = &searches! {
    Bfs::new(SHORT), SHORT, shortest_path();
    Bfs::new(SHORT).dense(), SHORT, shortest_path();
    Dfs::new(SHORT), SHORT, some_path();
    Dijkstra::new(UnitCost(SHORT)), SHORT, cheapest_path();
    Dijkstra::new(UnitCost(SHORT)), SHORT, states_on_cheapest_paths();
    Beam::new(UnitCost(SHORT), 10), SHORT, some_path(|_| 0);
    IdaStar::new(UnitCost(SHORT)), SHORT, cheapest_path(|&(n, ())| SHORT.size - 1 - n);
};

fn with_real_peak<R>(work: impl FnOnce() -> R) -> (R, u64) {
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    (
        work(),
        (PEAK.load(Relaxed) - before).saturating_sub(SLACK) as u64,
    )
}

fn limit_holds_at_the_real_peak(search: Search) {
    let ((result, needed), real) = with_real_peak(|| search(Limits::new()));
    assert!(
        result.is_ok() && real <= needed,
        "it held {real} bytes, and reported {needed}"
    );
    for limit in (1..8).map(|eighths| needed * eighths / 8) {
        let ((result, reported), real) = with_real_peak(|| search(Limits::new().memory(limit)));
        assert!(
            real <= reported && reported <= limit,
            "it held {real} bytes of {limit}, and reported {reported}"
        );
        assert!(result.err().map_or(limit > needed / 8, |error| error.kind()
            == ErrorKind::MemoryLimit));
    }
}

fn refused_allocation_is_an_error(search: Search) {
    for grants in 0.. {
        GRANTS.store(grants, Relaxed);
        let (result, _) = search(Limits::new());
        GRANTS.store(usize::MAX, Relaxed);
        match result {
            Ok(()) => return assert!(grants > 0),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Exhausted),
        }
    }
}

/// It has no goal, as the path would hold most of the states, and no limit counts that.
fn depth_first_through_owning_states(limits: Limits) -> (Result<(), Error>, u64) {
    let mut dfs = Dfs::new(OWNING).limits(limits);
    let path = dfs.start(OWNING.unrank(0)).targets([]).some_path();
    (path.map(drop), dfs.stats().peak_bytes)
}

fn limit_holds_for_the_heap_of_states(search: Search) {
    const LIMIT: u64 = 16 << 20;
    /// The successors in hand.
    const UNCOUNTED: u64 = 1 << 20;
    let ((result, _), real) = with_real_peak(|| search(Limits::new().memory(LIMIT)));
    assert!(real <= LIMIT + UNCOUNTED, "it held {real} bytes");
    if let Err(error) = result {
        assert_eq!(error.kind(), ErrorKind::MemoryLimit);
    }
}

fn refused_path_of_any_other_question_is_an_error() {
    const END: (u32, ()) = (SHORT.size - 1, ());
    refused_allocation_is_an_error(|_| {
        let table = Bfs::new(SHORT).bit_table().start((0, ())).distance_table();
        (table.and_then(|table| table.path_from(&END)).map(drop), 0)
    });
    refused_allocation_is_an_error(|_| {
        let table = Bfs::new(SHORT).start((0, ())).explore();
        (table.and_then(|table| table.path_to(&END)).map(drop), 0)
    });
    refused_allocation_is_an_error(|_| {
        let mut query = Bfs::new(SHORT).into_query([(0, ())]);
        let first = query
            .shortest_paths()
            .and_then(|mut all| all.next().unwrap());
        (first.map(drop), 0)
    });
    refused_allocation_is_an_error(|_| {
        let mut bfs = Bfs::new(SHORT).both_ends();
        (bfs.start((0, ())).target(END).shortest_path().map(drop), 0)
    });
}

/// A listing of a directory allocates for each file in it.
fn deep_search_does_not_list_its_files_for_each_layer() {
    let on_disk = |chain: Cubes<()>, folder: &Path| {
        let mut bfs = Bfs::new(chain).undirected().on_disk(folder);
        bfs.start((0, ())).shortest_path().unwrap();
    };
    let on_cluster = |chain: Cubes<()>, folder: &Path| {
        let cluster = Cluster::local().workers(1).checkpoints(folder);
        let mut bfs = Bfs::new(chain).undirected().on_cluster(cluster);
        bfs.start((0, ())).shortest_path().unwrap();
    };
    for search in [on_disk, on_cluster] {
        let [few, many] = [30, 300].map(|size| {
            let folder = tempfile::tempdir().unwrap();
            let before = CALLS.load(Relaxed);
            search(Cubes { size, ..DEEP }, folder.path());
            CALLS.load(Relaxed) - before
        });
        assert!(many < 15 * few, "{few} allocations, and then {many}");
    }
}

fn ida_star_allocates_nothing_for_each_node() {
    let tiles = Tiles::new(3, 3).unwrap();
    let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3]).unwrap().unwrap();
    let (mut ida_star, before) = (IdaStar::new(UnitCost(&tiles)), CALLS.load(Relaxed));
    assert_eq!(
        ida_star
            .start(board)
            .cost(|board| tiles.manhattan(board))
            .unwrap(),
        Some(31)
    );
    let calls = CALLS.load(Relaxed) - before;
    assert!(
        ida_star.stats().expanded > 5000 && calls < 16,
        "{calls} allocations for {}",
        ida_star.stats()
    );
}

fn engine_reuses_its_buffers() {
    let mut bfs = Bfs::new(WIDE);
    let calls = [(); 2].map(|()| {
        let before = CALLS.load(Relaxed);
        assert_eq!(bfs.start((0, ())).distance().unwrap(), Some(15));
        CALLS.load(Relaxed) - before
    });
    assert!(calls[0] > 10 && calls[1] < 3, "{calls:?}");
}

#[test]
fn allocations_are_counted_limited_and_may_be_refused() {
    ida_star_allocates_nothing_for_each_node();
    engine_reuses_its_buffers();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    pool.broadcast(|_| ());
    for &(name, search) in SEARCHES {
        println!("{name}");
        pool.install(|| {
            limit_holds_at_the_real_peak(search);
            refused_allocation_is_an_error(search);
        });
    }
    limit_holds_at_the_real_peak(depth_first_through_owning_states);
    for &(name, search) in LONG_PATHS {
        println!("{name}");
        refused_allocation_is_an_error(search);
    }
    refused_path_of_any_other_question_is_an_error();
    deep_search_does_not_list_its_files_for_each_layer();
    for &(name, search) in HEAVY_SEARCHES {
        println!("{name}");
        pool.install(|| limit_holds_for_the_heap_of_states(search));
    }
}
