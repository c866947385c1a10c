//! As the store grows, it changes its table and goes from fused to batched expansion. No answer may
//! show that.

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};
use std::hash::{Hash, Hasher, RandomState};

use statesearch::{Bfs, Limits, from_fn};

use crate::engines::{Question, Tag::*, runs};
use crate::graph::Graph;
use crate::reference::Truth;

/// The path of the textbook's search, in which each state keeps the first parent that lists it.
fn plain_path<T: Clone + Eq + Hash>(start: T, target: &T, moves: impl Fn(&T) -> Vec<T>) -> Vec<T> {
    let mut parents = HashMap::from([(start.clone(), None)]);
    let mut queue = VecDeque::from([start]);
    while !parents.contains_key(target) {
        let state = queue.pop_front().unwrap();
        for next in moves(&state) {
            parents.entry(next.clone()).or_insert_with(|| {
                queue.push_back(next);
                Some(state.clone())
            });
        }
    }
    let ancestors = std::iter::successors(Some(target.clone()), |state| parents[state].clone());
    let mut path: Vec<T> = ancestors.collect();
    path.reverse();
    path
}

fn takes_the_plain_path<T: Clone + Eq + Hash>(start: T, target: T, moves: impl Fn(&T) -> Vec<T>) {
    let expected = plain_path(start.clone(), &target, &moves);
    let mut bfs = Bfs::new(from_fn(&moves));
    let path = bfs
        .start(start.clone())
        .target(target.clone())
        .shortest_path();
    assert!(path.unwrap().unwrap().states() == expected);

    // With a hasher of the user's, and stopped all along the way.
    let mut bfs = bfs.hasher(RandomState::new());
    let mut query = bfs.start(start).target(target);
    let path = (0..).find_map(|stop| {
        query.set_limits(Limits::new().states(stop * 997));
        query.shortest_path().ok()
    });
    assert!(path.unwrap().unwrap().states() == expected);
}

#[test]
fn path_is_the_textbooks_whatever_table_holds_the_states() {
    let around = |&(x, y): &(i32, i32)| vec![(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
    takes_the_plain_path((0, 0), (-200, 190), around);

    let scramble = |&n: &u64| {
        [3, 5, 7]
            .map(|by| (((n >> 30) * by + 1) % 400_009) << 30)
            .to_vec()
    };
    takes_the_plain_path(0, 400_000 << 30, scramble);

    let wide = |&n: &u32| (1..300).map(|step| (n * 300 + step) % 200_003).collect();
    takes_the_plain_path(0, 200_001, wide);

    let spell = |word: &String| ["a", "b", "c"].map(|end| word.clone() + end).to_vec();
    takes_the_plain_path(String::new(), "cbacbacbacb".into(), spell);
}

#[test]
fn small_search_expands_nothing_after_its_goal() {
    // The first of a layer of 100 leads to the goal.
    let successors = |n| match n {
        0 => (1..=100).collect(),
        1..=100 => vec![n + 100],
        _ => Vec::new(),
    };
    let graph = Graph::by_rule(201, successors, |_| Vec::new())
        .goals([101])
        .leak();
    let in_memory = runs(graph, &[Bits, Codes, Costs, BothEnds, Threads, Batches]);
    for (engine, question) in in_memory.filter(|run| run.1 != Question::Layers) {
        let outcome = engine.on(graph).ask(question);
        Truth::new([], Some(2)).judge(graph, engine, &outcome.result.unwrap());
        assert_eq!(outcome.stats.expanded, 2);
    }
}

#[test]
fn patterned_keys_take_few_comparisons() {
    thread_local!(static COMPARISONS: Cell<u64> = const { Cell::new(0) });

    #[derive(Clone, Eq)]
    struct Key(u64);

    impl PartialEq for Key {
        fn eq(&self, other: &Self) -> bool {
            COMPARISONS.set(COMPARISONS.get() + 1);
            self.0 == other.0
        }
    }

    impl Hash for Key {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            hasher.write_u64(self.0);
        }
    }

    // The first keys are dense, which invites strides. The later ones defeat those.
    const COUNT: u64 = 60_000;
    for shift in [8, 12, 17, 24, 31, 40, 47] {
        let key = |n: u64| Key(if n < 5000 { n } else { n << shift });
        let mut listed = 0;
        let chain = from_fn(|_: &Key| {
            listed += 1;
            (listed < COUNT).then(|| key(listed))
        });
        let layers = Bfs::new(chain).start(key(0)).layers().unwrap();
        assert_eq!(layers.len() as u64, COUNT);
        let comparisons = COMPARISONS.take();
        assert!(
            comparisons < 8 * COUNT,
            "{comparisons} for a shift of {shift}"
        );
    }
}
