//! Stored data is refused once the goal or the rules have changed, and never otherwise.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use statesearch::generic::{CountsLayers, FindsDistance};
use statesearch::spaces::{Hanoi, Tiles};
use statesearch::{
    Bfs, Cluster, Dijkstra, Error, ErrorKind, Limits, Packed, Ranked, SearchSpace, Successors,
    Undirected, Weighted, from_fn, from_sync_fn,
};
use tempfile::tempdir;

use crate::cluster::{hosts, members};
use crate::disk::file_names;
use crate::models::{assert_error, hooked_wheel, reference, wheel};

const STALE: &str = "another goal or other rules";

#[derive(Clone, Copy)]
enum Place {
    Disk,
    Cluster,
}

const PLACES: [Place; 2] = [Place::Disk, Place::Cluster];

/// Its identity forgets all its parameters.
#[derive(Clone, Copy)]
struct Clock {
    hours: u32,
    step: u32,
    goal: u32,
}

const CLOCK: Clock = Clock {
    hours: 12,
    step: 1,
    goal: 5,
};

impl Clock {
    fn space(self) -> impl Packed<State = u32, Action = ()> + Sync {
        from_sync_fn(move |&hour: &u32| [(hour + self.step) % self.hours])
            .packed("clock", |&hour| hour, |code| code)
            .with_goal(move |&hour| hour == self.goal)
    }

    fn distance(self, place: Place, directory: &Path) -> Result<Option<usize>, Error> {
        let bfs = Bfs::new(self.space());
        match place {
            Place::Disk => bfs.on_disk(directory).start(0).distance(),
            Place::Cluster => bfs.on_cluster(workers(directory)).start(0).distance(),
        }
    }

    fn layers(self, place: Place, directory: &Path, within: usize) -> Result<Vec<u64>, Error> {
        let bfs = Bfs::new(self.space());
        match place {
            Place::Disk => bfs.on_disk(directory).start(0).within(within).layers(),
            Place::Cluster => bfs
                .on_cluster(workers(directory))
                .start(0)
                .within(within)
                .layers(),
        }
    }
}

fn workers(directory: &Path) -> Cluster {
    Cluster::local().workers(2).checkpoints(directory)
}

/// Every file under `path`, with its bytes.
fn contents(path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    if path.is_file() {
        return vec![(path.into(), fs::read(path).unwrap())];
    }
    let names = file_names(path).into_iter();
    names.flat_map(|name| contents(&path.join(name))).collect()
}

#[test]
fn a_goal_that_moved_into_a_finished_layer_is_refused_and_nothing_is_lost() {
    for place in PLACES {
        let directory = tempdir().unwrap();
        let distance = |goal| Clock { goal, ..CLOCK }.distance(place, directory.path());
        assert_eq!(distance(5).unwrap(), Some(5));
        let before = contents(directory.path());
        assert_error(distance(2), ErrorKind::Mismatch, "no goal at depth 2");
        assert_error(distance(0), ErrorKind::Mismatch, "no goal at depth 0");
        assert!(contents(directory.path()) == before);
        assert_eq!(distance(5).unwrap(), Some(5));
        assert_eq!(distance(7).unwrap(), Some(7));
    }
}

#[test]
fn a_space_that_grew_or_shrank_is_refused() {
    for place in PLACES {
        let directory = tempdir().unwrap();
        let layers = |hours| Clock { hours, ..CLOCK }.layers(place, directory.path(), usize::MAX);
        assert_eq!(layers(12).unwrap(), [1; 12]);
        assert_error(layers(24), ErrorKind::Mismatch, "layer 12 has the size 0");
        assert_error(layers(6), ErrorKind::Mismatch, "layer 6 has the size 1");
        assert_eq!(layers(12).unwrap(), [1; 12]);
    }
}

#[test]
fn other_states_in_layers_of_the_same_sizes_are_refused() {
    for place in PLACES {
        let directory = tempdir().unwrap();
        let layers = |step| Clock { step, ..CLOCK }.layers(place, directory.path(), 3);
        assert_eq!(layers(1).unwrap(), [1; 4]);
        assert_error(layers(2), ErrorKind::Mismatch, "other states");
        // This one too is at hour 3 after three steps.
        assert_error(layers(5), ErrorKind::Mismatch, "other states");
    }
}

#[test]
fn every_process_learns_of_stale_checkpoints() {
    let directory = tempdir().unwrap();
    let distances = |goal| {
        members(&hosts(2), |_, cluster| {
            let bfs = Bfs::new(Clock { goal, ..CLOCK }.space());
            bfs.on_cluster(cluster.checkpoints(directory.path()))
                .start(0)
                .distance()
        })
    };
    for distance in distances(5) {
        assert_eq!(distance.unwrap(), Some(5));
    }
    for distance in distances(2) {
        assert_error(distance, ErrorKind::Mismatch, STALE);
    }
}

#[test]
fn a_search_larger_than_the_sample_resumes_at_every_depth() {
    fn deepens<Q: CountsLayers>(query: impl Fn() -> Q, sizes: &[u64]) {
        for depth in 0..sizes.len() {
            assert_eq!(query().within(depth).layers().unwrap(), sizes[..=depth]);
        }
    }
    let hanoi = Hanoi::new(7).unwrap();
    let start = [hanoi.all_on(0)];
    let (sizes, _) = reference(&hanoi, start[0]);
    let directory = tempdir().unwrap();
    let path = |name| directory.path().join(name);
    let bfs = || Bfs::new(hanoi);
    deepens(|| bfs().on_disk(path("a")).into_query(start), &sizes);
    deepens(
        || bfs().undirected().on_disk(path("b")).into_query(start),
        &sizes,
    );
    deepens(
        || {
            bfs()
                .undirected()
                .on_cluster(workers(&path("c")))
                .into_query(start)
        },
        &sizes,
    );
}

#[test]
fn the_check_is_bounded_and_runs_once_for_a_query() {
    static EXPANDED: AtomicU32 = AtomicU32::new(0);
    fn stops_twice(mut query: impl FindsDistance) {
        query.set_limits(Limits::new().states(20_000));
        for expected in [1..4096, 0..1] {
            EXPANDED.store(0, SeqCst);
            assert_error(query.distance(), ErrorKind::StateLimit, "20000");
            assert!(expected.contains(&EXPANDED.load(SeqCst)), "{EXPANDED:?}");
        }
    }
    let counted = hooked_wheel(100_003, |_| {
        EXPANDED.fetch_add(1, SeqCst);
        Ok(())
    });
    let bfs = || Bfs::new(counted).limits(Limits::new().states(30_000));
    let directory = tempdir().unwrap();
    let unreachable = u32::MAX;
    let mut disk = bfs().on_disk(directory.path());
    disk.start(1).target(unreachable).distance().unwrap_err();
    stops_twice(disk.start(1).target(unreachable));
    let mut cluster = bfs().on_cluster(Cluster::local().workers(1).checkpoints(directory.path()));
    cluster.start(1).target(unreachable).distance().unwrap_err();
    stops_twice(cluster.start(1).target(unreachable));
}

/// Its identity forgets all but the number of ranks.
#[derive(Clone, Copy)]
struct Ring {
    size: u32,
    /// The move between this state and the next is missing.
    gap: Option<u32>,
    chord: Option<(u32, u32)>,
    cost: f32,
}

fn ring(size: u32) -> Ring {
    Ring {
        size,
        gap: None,
        chord: None,
        cost: 0.1,
    }
}

impl SearchSpace for Ring {
    type State = u32;
    type Action = ();

    fn successors(&self, &n: &u32, out: &mut impl Successors<(), u32>) {
        let before = (n + self.size - 1) % self.size;
        if self.gap != Some(n) {
            out.push((), (n + 1) % self.size);
        }
        if self.gap != Some(before) {
            out.push((), before);
        }
        match self.chord {
            Some((from, to)) | Some((to, from)) if from == n => out.push((), to),
            _ => {}
        }
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }
}

impl Undirected for Ring {}

impl Weighted for Ring {
    type Cost = f32;

    fn cost(&self, _: &u32, _: &(), _: &u32) -> f32 {
        self.cost
    }
}

impl Ranked for Ring {
    fn rank_count(&self) -> u64 {
        self.size.into()
    }

    fn rank(&self, &n: &u32) -> u64 {
        n.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl Packed for Ring {
    type Code = u32;

    fn identity(&self) -> String {
        "ring".into()
    }

    fn pack(&self, &n: &u32) -> u32 {
        n
    }

    fn unpack(&self, code: u32) -> u32 {
        code
    }
}

/// Saves each kind of table of `old`, and loads it for `new`.
fn reload(old: Ring, new: Ring) -> [Result<(), Error>; 4] {
    let directory = tempdir().unwrap();
    let [distances, moves, costs] = ["a", "b", "c"].map(|name| directory.path().join(name));
    let bits = |ring| Bfs::new(ring).bit_table().into_query([0]);
    let dijkstra = |ring| Dijkstra::new(ring).into_query([0]);
    bits(old)
        .distance_table()
        .unwrap()
        .save(&distances)
        .unwrap();
    bits(old).pattern_database().unwrap().save(&moves).unwrap();
    dijkstra(old)
        .pattern_database()
        .unwrap()
        .save(&costs)
        .unwrap();
    [
        bits(new).load_distance_table(&distances).map(drop),
        bits(new).load_pattern_database(&moves).map(drop),
        Bfs::new(new)
            .start(0)
            .load_pattern_database(&moves)
            .map(drop),
        dijkstra(new).load_pattern_database(&costs).map(drop),
    ]
}

#[test]
fn every_kind_of_table_is_refused_once_a_move_is_removed_or_added() {
    let whole = ring(20);
    let broken = Ring {
        gap: Some(2),
        ..whole
    };
    let mut edits = vec![(whole, broken), (broken, whole)];
    for chord in [(3, 8), (1, 10)] {
        let chord = Some(chord);
        edits.push((whole, Ring { chord, ..whole }));
        edits.push((Ring { chord, ..whole }, whole));
    }
    for (old, new) in edits {
        for loaded in reload(old, new) {
            assert_error(loaded, ErrorKind::Mismatch, STALE);
        }
    }
}

#[test]
fn a_database_is_refused_once_its_costs_rise_or_fall() {
    for cost in [0.05, 0.2] {
        let [.., costs] = reload(ring(20), Ring { cost, ..ring(20) });
        assert_error(costs, ErrorKind::Mismatch, "no longer has the cost");
    }
}

#[test]
fn a_database_is_checked_where_no_move_from_its_goal_leads() {
    let countdown = |step: u32| {
        from_fn(move |&n: &u32| n.checked_sub(step))
            .reversible(move |&n: &u32| Some(n + step).filter(|&n| n < 20))
            .ranked(20, |&n| n.into(), |rank| rank as u32)
            .packed("countdown", |&n| n, |code| code)
    };
    let (old, new) = (countdown(1), countdown(2));
    let directory = tempdir().unwrap();
    let file = directory.path().join("table");
    let database = Bfs::new(&old).start(0).pattern_database().unwrap();
    database.save(&file).unwrap();
    let load = |space| Bfs::new(space).start(0).load_pattern_database(&file);
    load(&old).unwrap();
    assert_error(load(&new), ErrorKind::Mismatch, STALE);
}

#[test]
fn a_lookup_that_ends_at_no_start_is_an_error() {
    let directory = tempdir().unwrap();
    let file = directory.path().join("table");
    let query = |gap| {
        Bfs::new(Ring {
            gap,
            ..ring(20_000)
        })
        .bit_table()
        .into_query([0])
    };
    query(None).distance_table().unwrap().save(&file).unwrap();
    // The gap lies beyond the sample, and before a state with the residue of a start.
    let table = query(Some(5999)).load_distance_table(&file).unwrap();
    assert_eq!(table.distance(&5999).unwrap(), Some(5999));
    assert_error(
        table.distance(&6005),
        ErrorKind::BrokenContract,
        "have changed",
    );
}

#[test]
fn tables_of_unchanged_rules_load_whether_or_not_their_costs_are_rounded() {
    for size in [1, 2, 20, 508, 510, 512, 514, 20_000] {
        for cost in [0.0, 0.1] {
            let ring = Ring { cost, ..ring(size) };
            for loaded in reload(ring, ring) {
                loaded.unwrap();
            }
        }
    }
}

#[test]
fn tables_of_part_of_a_space_load() {
    let directory = tempdir().unwrap();
    let file = directory.path().join("table");
    // Half of all ranks are never reached.
    let tiles = Tiles::new(2, 3).unwrap();
    let board = tiles.board(&[3, 1, 2, 4, 0, 5]).unwrap().unwrap();
    let mut bfs = Bfs::new(&tiles).bit_table();
    for starts in [&[board][..], &[board, tiles.solved(), board]] {
        for within in [0, 1, 7, usize::MAX] {
            let mut query = bfs.starts(starts.to_vec()).within(within);
            query.distance_table().unwrap().save(&file).unwrap();
            query.load_distance_table(&file).unwrap();
            query.pattern_database().unwrap().save(&file).unwrap();
            query.load_pattern_database(&file).unwrap();
        }
    }
    let mut dijkstra = Dijkstra::new(wheel(1009));
    for most in [0.0, 3.0, 1e9] {
        let mut query = dijkstra.start(7).within_cost(most);
        query.pattern_database().unwrap().save(&file).unwrap();
        query.load_pattern_database(&file).unwrap();
    }
}

#[test]
fn loading_does_not_follow_moves_far_past_the_database() {
    let counter = from_fn(|&n: &u8| [n.checked_add(1).unwrap()])
        .reversible(|&n: &u8| n.checked_sub(1))
        .ranked(10, |&n| n.into(), |rank| rank as u8)
        .packed("counter", |&n| n, |code| code);
    let directory = tempdir().unwrap();
    let file = directory.path().join("table");
    let mut query = Bfs::new(&counter).into_query([9]);
    query.pattern_database().unwrap().save(&file).unwrap();
    assert_eq!(query.load_pattern_database(&file).unwrap().estimate(&2), 7);
}
