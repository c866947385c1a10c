//! Small searches that reach the library's `unsafe` code. Miri sees here any state that is moved
//! while borrowed, dropped twice or leaked, and any table that is read before it is written.

use statesearch::spaces::Hanoi;
use statesearch::{Bfs, Dfs, Dijkstra, SearchSpace, Successors, UnitCost, from_fn};

/// The root has more children than a new list has room for, and each of those has two.
const CHILDREN: u32 = 150;
const LAYERS: [u64; 3] = [1, CHILDREN as u64, 2 * CHILDREN as u64];

/// A tree of states on the heap.
struct Tree {
    /// This state panics between its two children.
    cursed: Option<u32>,
}

impl SearchSpace for Tree {
    type State = Box<u32>;
    type Action = ();

    fn successors(&self, node: &Box<u32>, out: &mut impl Successors<(), Box<u32>>) {
        if **node == 0 {
            for child in 1..=CHILDREN {
                out.push((), Box::new(child));
            }
        } else if **node <= CHILDREN {
            out.push((), Box::new(**node + CHILDREN));
            // The state is read again after the list has grown.
            assert_ne!(Some(**node), self.cursed);
            out.push((), Box::new(**node + 2 * CHILDREN));
            out.push((), node.clone());
        }
    }

    fn is_goal(&self, _: &Box<u32>) -> bool {
        false
    }
}

#[test]
fn states_on_the_heap_outgrow_their_list() {
    let mut bfs = Bfs::new(Tree { cursed: None });
    assert_eq!(bfs.start(Box::new(0)).layers().unwrap(), LAYERS);
}

#[test]
#[cfg(panic = "unwind")]
fn a_panic_among_the_successors_leaves_the_engine_whole() {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    let mut bfs = Bfs::new(Tree { cursed: Some(3) });
    let doomed = AssertUnwindSafe(|| bfs.start(Box::new(0)).layers());
    assert!(catch_unwind(doomed).is_err());

    bfs.space_mut().cursed = None;
    assert_eq!(bfs.start(Box::new(0)).layers().unwrap(), LAYERS);
}

#[test]
fn a_state_of_no_size_is_found_once() {
    let mut bfs = Bfs::new(from_fn(|&(): &()| [()]));
    assert_eq!(bfs.start(()).layers().unwrap(), [1]);
}

#[test]
fn a_search_by_cost_outgrows_its_list() {
    let last = 3 * CHILDREN;
    let mut on_heap = Dijkstra::new(UnitCost(Tree { cursed: None }));
    let cost = on_heap.start(Box::new(0)).target(Box::new(last)).cost();
    assert_eq!(cost.unwrap(), Some(2));

    // States with nothing to drop are written to the list before they are known to be new.
    let tree = from_fn(|&node: &u32| [2 * node, 2 * node + 1, node / 2]);
    let mut plain = Dijkstra::new(UnitCost(tree));
    assert_eq!(plain.start(1).target(256).cost().unwrap(), Some(8));
}

#[test]
fn a_depth_first_search_outgrows_its_stack() {
    let last = 3 * CHILDREN;
    let mut dfs = Dfs::new(Tree { cursed: None });
    let path = dfs.start(Box::new(0)).target(Box::new(last)).some_path();
    assert_eq!(
        path.unwrap().unwrap().states(),
        [0, CHILDREN, last].map(Box::new)
    );
}

#[test]
fn tables_by_rank_start_empty() {
    let hanoi = Hanoi::new(2).unwrap();
    let start = hanoi.all_on(0);
    let bfs = || Bfs::new(hanoi);
    assert_eq!(bfs().dense().start(start).distance().unwrap(), Some(3));
    assert_eq!(bfs().bit_table().start(start).distance().unwrap(), Some(3));
    let mut dijkstra = Dijkstra::new(UnitCost(hanoi)).dense();
    assert_eq!(dijkstra.start(start).cost().unwrap(), Some(3));
}
