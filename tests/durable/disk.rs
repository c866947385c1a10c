use std::fs;
use std::path::Path;

use statesearch::spaces::{Hanoi, Pancakes};
use statesearch::{Bfs, ErrorKind, Limits, Packed, SearchSpace, Successors};
use tempfile::tempdir;

use crate::child::{Child, Task, moments};
use crate::models::{Spread, Wheel, assert_error, coded_wheel, reference, wheel};

const SMALLEST_BUDGET: u64 = 1 << 20;

pub fn file_names(directory: &Path) -> Vec<String> {
    let names = fs::read_dir(directory)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

fn wide_layers_fit_the_budget<C: Spread>(size: u32) {
    let wheel = coded_wheel::<C>(size);
    let (sizes, moves) = reference(&wheel, 1);
    for (threads, budget) in [(1, SMALLEST_BUDGET), (3, 3 * SMALLEST_BUDGET)] {
        let directory = tempdir().unwrap();
        let bfs = |name| {
            Bfs::new(wheel)
                .threads(threads)
                .on_disk(directory.path().join(name))
        };
        let mut layers = bfs("layers").limits(Limits::new().memory(budget));
        assert_eq!(layers.start(1).layers().unwrap(), sizes);
        assert!(layers.stats().peak_bytes <= budget);
        let path = bfs("path")
            .limits(Limits::new().memory(budget))
            .start(1)
            .shortest_path()
            .unwrap();
        assert_eq!(path.map(|path| path.moves()), moves);
    }
}

#[test]
fn layers_far_wider_than_the_budget_work_with_codes_of_every_width() {
    wide_layers_fit_the_budget::<u32>(600_011);
    wide_layers_fit_the_budget::<u64>(200_003);
    wide_layers_fit_the_budget::<u128>(100_003);
    wide_layers_fit_the_budget::<[u8; 5]>(100_003);
    wide_layers_fit_the_budget::<[u8; 33]>(100_003);
    // These take hundreds of runs, merged in several passes.
    wide_layers_fit_the_budget::<[u8; 1000]>(50_021);
}

#[test]
fn a_budget_too_small_to_work_in_is_refused() {
    let directory = tempdir().unwrap();
    let mut bfs = Bfs::new(wheel(7))
        .on_disk(directory.path())
        .limits(Limits::new().memory(SMALLEST_BUDGET - 1));
    assert_error(bfs.start(0).layers(), ErrorKind::MemoryLimit, "1 MiB");
}

#[test]
fn a_small_search_takes_little_of_a_huge_budget() {
    let directory = tempdir().unwrap();
    let mut bfs = Bfs::new(wheel(1009))
        .on_disk(directory.path())
        .limits(Limits::new().memory(1 << 50));
    assert_eq!(bfs.start(1).layers().unwrap(), reference(&wheel(1009), 1).0);
    assert!(bfs.stats().peak_bytes < 16 << 20);
}

#[test]
fn wide_states_fit_the_budget_that_a_refusal_names() {
    #[derive(Clone, Copy)]
    struct Padded(Wheel);
    type Wide = (u32, [u8; 1000]);

    impl SearchSpace for Padded {
        type State = Wide;
        type Action = f64;

        fn successors(&self, (n, padding): &Wide, out: &mut impl Successors<f64, Wide>) {
            (0..5).for_each(|_| {
                self.0
                    .successors(n, &mut out.map(|cost, next| (cost, (next, *padding))))
            });
        }

        fn is_goal(&self, _: &Wide) -> bool {
            false
        }
    }

    impl Packed for Padded {
        type Code = u32;

        fn identity(&self) -> String {
            "padded".into()
        }

        fn pack(&self, state: &Wide) -> u32 {
            state.0
        }

        fn unpack(&self, code: u32) -> Wide {
            (code, [0; 1000])
        }
    }
    let directory = tempdir().unwrap();
    let mut query = Bfs::new(Padded(wheel(10_007)))
        .threads(4)
        .on_disk(directory.path())
        .into_query([(1, [0; 1000])]);
    query.set_limits(Limits::new().memory(SMALLEST_BUDGET));
    assert_error(query.layers(), ErrorKind::MemoryLimit, "5 MiB");
    query.set_limits(Limits::new().memory(5 << 20));
    assert_eq!(query.layers().unwrap(), reference(&wheel(10_007), 1).0);
}

#[test]
fn the_path_is_the_same_on_any_number_of_threads() {
    let path = |threads| {
        let directory = tempdir().unwrap();
        Bfs::new(wheel(100_003))
            .threads(threads)
            .on_disk(directory.path())
            .start(1)
            .shortest_path()
            .unwrap()
    };
    assert!([2, 3, 16].map(path).iter().all(|other| *other == path(1)));
}

#[test]
fn a_resumed_search_expands_no_finished_layer_again() {
    let (directory, (sizes, _)) = (tempdir().unwrap(), reference(&wheel(1009), 1));
    let mut bfs = Bfs::new(wheel(1009)).on_disk(directory.path());
    assert_eq!(bfs.start(1).within(5).layers().unwrap(), sizes[..6]);
    assert_eq!(bfs.start(1).layers().unwrap(), sizes);
    assert_eq!(bfs.stats().expanded, sizes[5..].iter().sum());
    assert_eq!(bfs.start(1).within(2).layers().unwrap(), sizes[..3]);
    assert_eq!((bfs.stats().expanded, bfs.stats().depth), (0, Some(2)));
}

#[test]
fn a_goal_found_earlier_is_out_of_reach_of_a_smaller_depth() {
    let (directory, moves) = (tempdir().unwrap(), reference(&wheel(1009), 1).1.unwrap());
    let mut bfs = Bfs::new(wheel(1009)).on_disk(directory.path());
    for (within, distance) in [
        (moves, Some(moves)),
        (moves - 1, None),
        (1, None),
        (moves, Some(moves)),
    ] {
        assert_eq!(bfs.start(1).within(within).distance().unwrap(), distance);
    }
}

#[test]
fn an_undirected_search_keeps_two_layers_and_leaves_other_files_alone() {
    let (directory, hanoi) = (tempdir().unwrap(), Hanoi::new(4).unwrap());
    let strangers = [
        "layer-01.statesearch",
        "layer-1",
        "notes.txt",
        "run-1 copy.statesearch",
    ];
    strangers
        .iter()
        .for_each(|name| fs::write(directory.path().join(name), "mine").unwrap());
    let own = || {
        file_names(directory.path())
            .into_iter()
            .filter(|name| !strangers.contains(&&**name))
            .collect::<Vec<_>>()
    };
    let mut bfs = Bfs::new(hanoi).undirected().on_disk(directory.path());
    bfs.start(hanoi.all_on(0)).within(5).layers().unwrap();
    assert_eq!(
        own(),
        ["layer-4", "layer-5", "lock", "manifest"].map(|stem| format!("{stem}.statesearch"))
    );
    bfs.start(hanoi.all_on(0)).layers().unwrap();
    assert_eq!(own(), ["lock.statesearch", "manifest.statesearch"]);
    assert!(
        strangers
            .iter()
            .all(|name| fs::read(directory.path().join(name)).unwrap() == b"mine")
    );
}

#[test]
fn another_search_s_directory_is_refused_by_name_and_left_whole() {
    let directory = tempdir().unwrap();
    let (path, mismatch) = (directory.path(), ErrorKind::Mismatch);
    let bfs = || Bfs::new(wheel(101)).on_disk(path);
    assert_eq!(
        bfs().start(1).target(100).within(2).distance().unwrap(),
        None
    );
    let before = file_names(path);
    assert_error(
        Bfs::new(wheel(103))
            .on_disk(path)
            .start(1)
            .target(100)
            .distance(),
        mismatch,
        "wheel of 101",
    );
    assert_error(
        Bfs::new(coded_wheel::<u64>(101))
            .on_disk(path)
            .start(1)
            .target(100)
            .distance(),
        mismatch,
        "4 bytes",
    );
    assert_error(bfs().start(2).target(100).distance(), mismatch, "starts");
    assert_error(bfs().start(1).target(99).distance(), mismatch, "targets");
    assert_error(bfs().start(1).distance(), mismatch, "targets");
    assert_error(
        bfs().start(1).target(100).shortest_path(),
        mismatch,
        "question",
    );
    assert_error(bfs().start(1).layers(), mismatch, "question");
    assert_eq!(file_names(path), before);
    assert_eq!(
        bfs().starts([1, 1]).target(100).distance().unwrap(),
        reference(&wheel(101), 1).1
    );
}

#[test]
fn options_that_change_the_files_belong_to_the_identity() {
    let (directory, pancakes) = (tempdir().unwrap(), Pancakes::new(4).unwrap());
    let bfs = || Bfs::new(pancakes).on_disk(directory.path());
    bfs().start(pancakes.sorted()).within(1).layers().unwrap();
    assert_error(
        bfs().undirected().start(pancakes.sorted()).layers(),
        ErrorKind::Mismatch,
        "undirected",
    );
}

#[test]
fn a_directory_in_use_is_refused() {
    let (directory, mut refusals) = (tempdir().unwrap(), 0);
    let bfs = || Bfs::new(wheel(7)).on_disk(directory.path());
    let intrude = |_: &statesearch::Stats| {
        assert_error(bfs().start(1).layers(), ErrorKind::InUse, "in use");
        refusals += 1;
    };
    let sizes = bfs().start(1).on_progress(intrude).layers().unwrap();
    assert_eq!(
        (refusals, &sizes),
        (sizes.len(), &reference(&wheel(7), 1).0)
    );
}

#[test]
fn a_killed_search_resumes_to_the_unbroken_result() {
    let tasks = [Task::Layers, Task::Path].map(|task| (task, task.right_answer()));
    let unbroken = || {
        assert_eq!(
            Child::start(Task::Layers, tempdir().unwrap().path(), &[], 0).answer(),
            tasks[0].1
        )
    };
    for (moment, (task, right)) in moments(unbroken).zip(tasks.iter().cycle()) {
        let directory = tempdir().unwrap();
        let doomed = Child::start(*task, directory.path(), &[], 0);
        std::thread::sleep(moment);
        drop(doomed);
        assert_eq!(
            Child::start(*task, directory.path(), &[], 0).answer(),
            *right,
            "killed after {moment:?}"
        );
    }
}
