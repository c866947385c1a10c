//! The options of `Bfs`, and the questions that each of its engines answers.

use std::fmt::Debug;
use std::hash::BuildHasher;
use std::iter::FusedIterator;
use std::path::PathBuf;
use std::time::Duration;

use statesearch::engines::*;
use statesearch::*;

use crate::{Answer, PathOf, TableHasher, any};

type Memory<S, H> = InMemory<<S as SearchSpace>::State, H>;

fn new<S: SearchSpace>(space: S) -> Bfs<S> {
    Bfs::<S>::new(space)
}

fn dense<S: Ranked, E, X, Y>(bfs: Bfs<S, E, X, Y>) -> Bfs<S, E, X, Y> {
    bfs.dense()
}

fn undirected<S: Undirected, E, X, Y>(bfs: Bfs<S, E, X, Y>) -> Bfs<S, E, X, Y> {
    bfs.undirected()
}

fn symmetric<S: Symmetric, E, X, Y>(bfs: Bfs<S, E, X, Y>) -> Bfs<S, E, X, OnePerClass> {
    bfs.symmetric()
}

fn threads<S: SearchSpace + Sync, E, Y>() {
    let bfs = any::<Bfs<S, E, OneThread, Y>>;
    let _: Bfs<S, E, Threads, Y> = bfs().threads(0_usize);
    let _: Bfs<S, E, Threads, Y> = bfs().parallel();
}

fn hasher_and_buffers<S: SearchSpace, H, X, Y, K: BuildHasher>(hasher: K) {
    let bfs = any::<Bfs<S, Memory<S, H>, X, Y>>;
    let buffers: Buffers<S::State> = bfs().into_buffers();
    let _: Bfs<S, Memory<S, H>, X, Y> = bfs().buffers(buffers);
    let _: Bfs<S, Memory<S, K>, X, Y> = bfs().hasher::<K>(hasher);
}

fn bit_table<S: Ranked, H, X, Y>(bfs: Bfs<S, Memory<S, H>, X, Y>) -> Bfs<S, BitTable, X, Y> {
    bfs.bit_table()
}

fn reversible<S: Reversible, X, Y>(bfs: Bfs<S, BitTable, X, Y>) -> Bfs<S, BitTable, X, Y> {
    bfs.reversible()
}

fn both_ends<S: Predecessors<Via>, Via, H>(bfs: Bfs<S, Memory<S, H>>) {
    let _: Bfs<S, BothEnds<S::State, H>> = bfs.both_ends::<Via>();
}

fn way_back_is_inferred<U: Undirected, R: Reversible>(undirected: Bfs<U>, reversible: Bfs<R>) {
    let _: Bfs<U, BothEnds<U::State>> = undirected.both_ends();
    let _: Bfs<R, BothEnds<R::State>> = reversible.both_ends();
}

fn past_memory<S: Packed, H, X, Y>(directory: impl Into<PathBuf>, cluster: Cluster) {
    let _: Bfs<S, OnDisk, X, Y> = any::<Bfs<S, Memory<S, H>, X, Y>>().on_disk(directory);
    let bfs = any::<Bfs<S, Memory<S, H>, OneThread, Y>>();
    let _: Bfs<S, OnCluster, OneThread, Y> = bfs.on_cluster(cluster);
}

fn cluster(hosts: impl IntoIterator<Item = impl Into<String>>, directory: impl Into<PathBuf>) {
    let _: Cluster = Cluster::new(hosts, 0_usize).checkpoints(directory);
    let _: Cluster = Cluster::local().workers(0_usize).timeout(Duration::ZERO);
}

fn within<S: SearchSpace, E, X, Y, G, P: FnMut(&Stats)>(query: Query<Bfs<S, E, X, Y>, G, P>) {
    let _: Query<Bfs<S, E, X, Y>, G, P> = query.within(0_usize);
}

/// Pins the type of a question's answer, for each of these queries.
macro_rules! answers {
    ($question:ident: $answer:ty, $engine:ty, $($goal:ty),+) => {
        $(let _: $answer = any::<&mut Query<$engine, $goal, P>>().$question();)+
    };
}

fn in_memory<S, H, Y, G, F, P>()
where
    S: SearchSpace,
    H: BuildHasher,
    F: Fn(&S::State) -> bool,
    P: FnMut(&Stats),
{
    type Engine<S, H, Y> = Bfs<S, Memory<S, H>, OneThread, Y>;
    answers!(shortest_path: Answer<PathOf<S>>, Engine<S, H, Y>,
        SpaceGoal, GoalFn<F>, Targets<S::State>);
    answers!(distance: Answer<usize>, Engine<S, H, Y>, SpaceGoal, GoalFn<F>, Targets<S::State>);
    answers!(layers: Result<Vec<u64>, Error>, Engine<S, H, Y>, G);
}

fn in_memory_with_threads<S, H, Y, G, F, P>()
where
    S: SearchSpace<State: Send + Sync> + Sync,
    H: BuildHasher + Send + Sync,
    F: Fn(&S::State) -> bool + Sync,
    P: FnMut(&Stats) + Send,
{
    type Engine<S, H, Y> = Bfs<S, Memory<S, H>, Threads, Y>;
    answers!(shortest_path: Answer<PathOf<S>>, Engine<S, H, Y>,
        SpaceGoal, GoalFn<F>, Targets<S::State>);
    answers!(distance: Answer<usize>, Engine<S, H, Y>, SpaceGoal, GoalFn<F>, Targets<S::State>);
    answers!(layers: Result<Vec<u64>, Error>, Engine<S, H, Y>, G);
}

fn from_both_ends<S: SearchSpace, H: BuildHasher, Y, P: FnMut(&Stats)>() {
    type Engine<S, H, Y> = Bfs<S, BothEnds<<S as SearchSpace>::State, H>, OneThread, Y>;
    answers!(shortest_path: Answer<PathOf<S>>, Engine<S, H, Y>, Targets<S::State>);
    answers!(distance: Answer<usize>, Engine<S, H, Y>, Targets<S::State>);
}

fn in_a_bit_table<S: Ranked, Y, G, F: Fn(&S::State) -> bool, P: FnMut(&Stats)>() {
    type Engine<S, Y> = Bfs<S, BitTable, OneThread, Y>;
    answers!(distance: Answer<usize>, Engine<S, Y>, SpaceGoal, GoalFn<F>, Targets<S::State>);
    answers!(layers: Result<Vec<u64>, Error>, Engine<S, Y>, G);
}

/// Neither the states nor the progress callback pass between these threads.
fn in_a_bit_table_with_threads<S, Y, G, F, P>()
where
    S: Ranked + Sync,
    F: Fn(&S::State) -> bool + Sync,
    P: FnMut(&Stats),
{
    answers!(distance: Answer<usize>, Bfs<S, BitTable, Threads, Y>, SpaceGoal, GoalFn<F>);
    answers!(layers: Result<Vec<u64>, Error>, Bfs<S, BitTable, Threads, Y>, G);
}

fn targets_in_a_bit_table_with_threads<S: Ranked<State: Sync> + Sync, Y, P: FnMut(&Stats)>() {
    answers!(distance: Answer<usize>, Bfs<S, BitTable, Threads, Y>, Targets<S::State>);
}

fn on_disk<S: Packed, Y, G, P: FnMut(&Stats)>() {
    type Engine<S, Y> = Bfs<S, OnDisk, OneThread, Y>;
    answers!(shortest_path: Answer<PathOf<S>>, Engine<S, Y>, SpaceGoal, Targets<S::State>);
    answers!(distance: Answer<usize>, Engine<S, Y>, SpaceGoal, Targets<S::State>);
    answers!(layers: Result<Vec<u64>, Error>, Engine<S, Y>, G);
}

/// Neither the states nor the progress callback pass between these threads.
fn on_disk_with_threads<S: Packed + Sync, Y, G, P: FnMut(&Stats)>() {
    type Engine<S, Y> = Bfs<S, OnDisk, Threads, Y>;
    answers!(shortest_path: Answer<PathOf<S>>, Engine<S, Y>, SpaceGoal);
    answers!(distance: Answer<usize>, Engine<S, Y>, SpaceGoal);
    answers!(layers: Result<Vec<u64>, Error>, Engine<S, Y>, G);
}

fn targets_on_disk_with_threads<S: Packed<State: Sync> + Sync, Y, P: FnMut(&Stats)>() {
    type Engine<S, Y> = Bfs<S, OnDisk, Threads, Y>;
    answers!(shortest_path: Answer<PathOf<S>>, Engine<S, Y>, Targets<S::State>);
    answers!(distance: Answer<usize>, Engine<S, Y>, Targets<S::State>);
}

fn on_a_cluster<S: Packed<State: Sync> + Sync, Y, G, P: FnMut(&Stats)>() {
    type Engine<S, Y> = Bfs<S, OnCluster, OneThread, Y>;
    answers!(shortest_path: Answer<PathOf<S>>, Engine<S, Y>, SpaceGoal, Targets<S::State>);
    answers!(distance: Answer<usize>, Engine<S, Y>, SpaceGoal, Targets<S::State>);
    answers!(layers: Result<Vec<u64>, Error>, Engine<S, Y>, G);
}

fn into_states<S: SearchSpace, H: BuildHasher, Y, G, P: FnMut(&Stats)>(
    query: Query<Bfs<S, Memory<S, H>, OneThread, Y>, G, P>,
) -> impl FusedIterator<Item = Result<(S::State, usize), Error>> {
    query.into_states()
}

fn count_paths<S: SearchSpace, H: TableHasher, F: Fn(&S::State) -> bool, P: FnMut(&Stats)>() {
    type Engine<S, H> = Bfs<S, Memory<S, H>>;
    answers!(count_shortest_paths: Result<u128, Error>, Engine<S, H>,
        SpaceGoal, GoalFn<F>, Targets<S::State>);
}

fn count_paths_with_threads<S, H, F, P>()
where
    S: SearchSpace<State: Send + Sync> + Sync,
    H: TableHasher + Send + Sync,
    F: Fn(&S::State) -> bool + Sync,
    P: FnMut(&Stats) + Send,
{
    type Engine<S, H> = Bfs<S, Memory<S, H>, Threads>;
    answers!(count_shortest_paths: Result<u128, Error>, Engine<S, H>,
        SpaceGoal, GoalFn<F>, Targets<S::State>);
}

/// Pins the iterator of all shortest paths, for each of these goals.
macro_rules! lists_paths {
    ($threads:ty, $($goal:ty),+) => {$(
        let query = any::<&mut Query<Bfs<S, Memory<S, H>, $threads>, $goal, P>>();
        let paths: Result<_, Error> = query.shortest_paths();
        let _: &dyn FusedIterator<Item = Result<PathOf<S>, Error>> = &paths.unwrap();
    )+};
}

fn list_paths<S, H, F, P>()
where
    S: SearchSpace<Action: Clone>,
    H: TableHasher,
    F: Fn(&S::State) -> bool,
    P: FnMut(&Stats),
{
    lists_paths!(OneThread, SpaceGoal, GoalFn<F>, Targets<S::State>);
}

fn list_paths_with_threads<S, H, F, P>()
where
    S: SearchSpace<State: Send + Sync, Action: Clone> + Sync,
    H: TableHasher + Send + Sync,
    F: Fn(&S::State) -> bool + Sync,
    P: FnMut(&Stats) + Send,
{
    lists_paths!(Threads, SpaceGoal, GoalFn<F>, Targets<S::State>);
}

implements!([T] Buffers<T>: Debug + Default);
implements!([T] InMemory<T>: Default);
implements!([T, H] InMemory<T, H>: Debug);
implements!([T, H] BothEnds<T, H>: Debug);
implements!([] BitTable: Debug + Default);
implements!([] OnDisk: Debug);
implements!([] OnCluster: Debug);
implements!([] Cluster: Clone + Debug);
implements!([] Threads: Debug);
implements!([] OneThread: Copy + Debug);
implements!([] EveryState: Copy + Debug);
implements!([] OnePerClass: Copy + Debug);
implements!([] ViaReversible: Copy + Debug);
implements!([] ViaUndirected: Copy + Debug);

/// The hasher of a default value is inferred, since only one has that trait.
fn default_hasher_is_inferred() {
    let _ = InMemory::<u8, _>::default();
}
