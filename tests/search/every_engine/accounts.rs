//! What `peak_bytes` counts, and what it stops counting.

use std::sync::Once;
use std::time::Duration;

use statesearch::{Bfs, Dijkstra, Limits, Ranked, SearchSpace, Successors, Undirected, UnitCost};

const HEAP: u64 = 1 << 20;

/// A square grid whose states each claim to own far more heap than all else takes.
struct Heavy {
    side: u16,
    /// A pause in the first expansion makes threads worth starting.
    pause: Once,
}

fn heavy(side: u16) -> Heavy {
    Heavy {
        side,
        pause: Once::new(),
    }
}

type Place = Box<(u16, u16)>;

impl SearchSpace for Heavy {
    type State = Place;
    type Action = ();

    fn successors(&self, place: &Place, out: &mut impl Successors<(), Place>) {
        self.pause
            .call_once(|| std::thread::sleep(Duration::from_millis(50)));
        let (x, y) = **place;
        let around = [
            (x + 1, y),
            (x, y + 1),
            (x.wrapping_sub(1), y),
            (x, y.wrapping_sub(1)),
        ];
        around
            .into_iter()
            .filter(|&(x, y)| x.max(y) < self.side)
            .for_each(|next| out.push((), Box::new(next)));
    }

    fn is_goal(&self, _: &Place) -> bool {
        false
    }

    fn heap_bytes(&self, _: &Place) -> usize {
        HEAP as usize
    }
}

impl Undirected for Heavy {}

impl Ranked for Heavy {
    fn rank_count(&self) -> u64 {
        1 << 16
    }

    fn rank(&self, place: &Place) -> u64 {
        u64::from(place.0 << 8 | place.1)
    }

    fn unrank(&self, rank: u64) -> Place {
        Box::new((rank as u16 >> 8, rank as u16 & 255))
    }
}

#[test]
fn heap_of_each_stored_state_counts_once() {
    for (threads, is_dense) in [(1, false), (1, true), (2, false), (2, true)] {
        let bfs = Bfs::new(heavy(100)).threads(threads);
        let mut bfs = if is_dense { bfs.dense() } else { bfs };
        assert_eq!(bfs.start(Place::default()).shortest_path().unwrap(), None);
        assert!(
            (10_000..10_300).contains(&(bfs.stats().peak_bytes / HEAP)),
            "{}",
            bfs.stats()
        );
    }
}

#[test]
fn heap_of_forgotten_states_stops_counting() {
    let mut bfs = Bfs::new(heavy(200)).undirected();
    assert_eq!(bfs.start(Place::default()).layers().unwrap().len(), 399);
    assert!(
        bfs.stats().peak_bytes / HEAP < 200 * 200 / 4,
        "{}",
        bfs.stats()
    );
}

#[test]
fn each_query_has_a_peak_of_its_own() {
    let mut bfs = Bfs::new(heavy(50));
    bfs.start(Place::default()).layers().unwrap();
    bfs.start(Place::default()).within(1).layers().unwrap();
    assert_eq!(bfs.stats().peak_bytes / HEAP, 3);
}

#[test]
fn buffers_left_by_a_large_query_do_not_escape_a_small_limit() {
    let mut bfs = Bfs::new(statesearch::from_fn(|&n: &u32| [n + 1]));
    bfs.start(0).within(100_000).layers().unwrap();
    assert!(
        bfs.start(0)
            .within(100_000)
            .limits(Limits::new().memory(100_000))
            .layers()
            .unwrap_err()
            .is_limit()
    );
}

#[test]
fn a_table_by_rank_that_the_next_engine_cannot_use_stops_counting() {
    let hanoi = statesearch::spaces::Hanoi::new(10).unwrap();
    let mut dense = Dijkstra::new(UnitCost(hanoi)).dense();
    assert_eq!(dense.start(hanoi.all_on(3)).cost().unwrap(), Some(0));
    let (table_bytes, buffers) = (dense.stats().peak_bytes, dense.into_buffers());
    let larger = statesearch::spaces::Hanoi::new(11).unwrap();
    let mut next = Dijkstra::new(UnitCost(larger)).dense().buffers(buffers);
    assert_eq!(next.start(larger.all_on(3)).cost().unwrap(), Some(0));
    assert_eq!((table_bytes >> 20, next.stats().peak_bytes >> 20), (4, 16));
}

#[test]
fn a_stop_amid_the_successors_of_a_hub_loses_none() {
    /// Its states are boxes that claim 100 bytes each.
    struct Star;

    impl SearchSpace for Star {
        type State = Box<u32>;
        type Action = ();

        fn successors(&self, state: &Box<u32>, out: &mut impl Successors<(), Box<u32>>) {
            for leaf in (1..=5000).filter(|_| **state == 0) {
                out.push((), Box::new(leaf));
            }
        }

        fn is_goal(&self, state: &Box<u32>) -> bool {
            **state == 5000
        }

        fn heap_bytes(&self, _: &Box<u32>) -> usize {
            100
        }
    }

    for bytes in (0..40_000).step_by(250) {
        let mut query = Bfs::new(Star)
            .into_query([Box::new(0)])
            .limits(Limits::new().memory(bytes));
        assert!(query.distance().unwrap_err().is_limit());
        query.set_limits(Limits::new());
        assert_eq!(query.distance().unwrap(), Some(1));
        assert_eq!(query.stats().found, 5001);
    }
}

#[test]
fn tables_are_kept_tight_near_the_memory_limit() {
    for count in [300, 5000, 17_000, 70_000] {
        // A binary tree, whose numbers are scattered so that no strides fit them.
        let children = |&n: &u32| {
            let first = 2 * n.reverse_bits() + 1;
            (first..count.min(first + 2)).map(u32::reverse_bits)
        };
        let limits = Limits::new().memory(8192 + 18 * u64::from(count));
        let mut bfs = Bfs::new(statesearch::from_fn(children)).limits(limits);
        assert_eq!(
            bfs.start(0).layers().unwrap().iter().sum::<u64>(),
            count.into()
        );
    }
}
