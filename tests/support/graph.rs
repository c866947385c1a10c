//! One space that has every trait. Its rules are values, so each engine is compiled only once.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use statesearch::{
    Cost, Packed, Ranked, Reversible, SearchSpace, Successors, Symmetric, Undirected, Weighted,
};

/// The size of a graph whose states are too far apart, or too many, to rank.
pub const UNRANKED: u64 = u64::MAX;

type Rule<R> = Box<dyn Fn(u64) -> R + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub to: u64,
    pub cost: u64,
}

/// What an engine asks of the user's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Expand,
    Hash,
    Eq,
    Clone,
    Rank,
    Unrank,
}

pub struct Graph {
    pub size: u64,
    pub moves: Rule<Vec<Move>>,
    pub predecessors: Rule<Vec<u64>>,
    pub starts: Vec<u64>,
    pub goals: Vec<u64>,
    pub undirected: bool,
    pub every_rank_is_a_state: bool,
    pub canonical: fn(u64) -> u64,
    pub estimate: Rule<u64>,
    pub hash: fn(u64) -> u64,
    /// The state whose expansion calls `fail`.
    pub failing: Option<u64>,
    /// Sees each call, and the state that it is about.
    pub spy: Box<dyn Fn(Call, u64) + Send + Sync>,
    pub expansions: AtomicU64,
    /// Makes the next expansion so slow that a threaded engine turns to its pool.
    pub drowsy: AtomicBool,
}

impl Graph {
    /// Moves that cost one each. It starts at 0, and has no goal.
    pub fn by_rule(
        size: u64,
        successors: impl Fn(u64) -> Vec<u64> + Send + Sync + 'static,
        predecessors: impl Fn(u64) -> Vec<u64> + Send + Sync + 'static,
    ) -> Self {
        Self {
            size,
            moves: Box::new(move |from| {
                successors(from)
                    .into_iter()
                    .map(|to| Move { to, cost: 1 })
                    .collect()
            }),
            predecessors: Box::new(predecessors),
            starts: vec![0],
            goals: Vec::new(),
            undirected: false,
            every_rank_is_a_state: true,
            canonical: |id| id,
            estimate: Box::new(|_| 0),
            hash: |id| id,
            failing: None,
            spy: Box::new(|_, _| {}),
            expansions: AtomicU64::new(0),
            drowsy: AtomicBool::new(false),
        }
    }

    /// A rule whose moves can all be undone, or so it claims.
    pub fn by_neighbours(
        size: u64,
        rule: impl Fn(u64) -> Vec<u64> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self {
            undirected: true,
            ..Self::by_rule(size, rule.clone(), rule)
        }
    }

    /// From `(from, to, cost)`.
    pub fn weighted(size: u64, edges: impl IntoIterator<Item = (u64, u64, u64)>) -> Self {
        let (mut out, mut into) = (
            vec![Vec::new(); size as usize],
            vec![Vec::new(); size as usize],
        );
        for (from, to, cost) in edges {
            out[from as usize].push(Move { to, cost });
            into[to as usize].push(from);
        }
        let is_undone = |(from, moves): (u64, &Vec<Move>)| {
            moves.iter().all(|m| into[from as usize].contains(&m.to))
        };
        Self {
            undirected: (0..).zip(&out).all(is_undone),
            moves: Box::new(move |from| out[from as usize].clone()),
            ..Self::by_rule(size, |_| Vec::new(), move |to| into[to as usize].clone())
        }
    }

    pub fn new(size: u64, edges: impl IntoIterator<Item = (u64, u64)>) -> Self {
        Self::weighted(size, edges.into_iter().map(|(from, to)| (from, to, 1)))
    }

    pub fn starts(self, starts: impl IntoIterator<Item = u64>) -> Self {
        Self {
            starts: starts.into_iter().collect(),
            ..self
        }
    }

    pub fn goals(self, goals: impl IntoIterator<Item = u64>) -> Self {
        Self {
            goals: goals.into_iter().collect(),
            ..self
        }
    }

    pub fn estimate(self, estimate: impl Fn(u64) -> u64 + Send + Sync + 'static) -> Self {
        Self {
            estimate: Box::new(estimate),
            ..self
        }
    }

    pub fn spy(self, spy: impl Fn(Call, u64) + Send + Sync + 'static) -> Self {
        Self {
            spy: Box::new(spy),
            ..self
        }
    }

    /// States refer to their graph, so it must outlive them all.
    pub fn leak(self) -> &'static Self {
        Box::leak(Box::new(self))
    }

    pub fn space<T, C>(&'static self) -> Space<T, C> {
        Space(self, PhantomData)
    }

    pub fn small(&'static self) -> Space<Small> {
        self.space()
    }

    pub fn heap(&'static self) -> Space<Heap> {
        self.space()
    }

    pub fn one_way(&'static self) -> OneWay<Small> {
        self.space()
    }

    pub fn states<T: State>(&'static self, ids: &[u64]) -> Vec<T> {
        ids.iter().map(|&id| T::new(id, self)).collect()
    }
}

/// A form in which a graph's states reach an engine.
pub trait State: Clone + Eq + Hash {
    fn new(id: u64, graph: &'static Graph) -> Self;
    fn id(&self) -> u64;
}

/// A state that reports to its graph's spy.
pub struct Watched<I>(I, &'static Graph);
/// Small enough to be kept in the hash table itself.
pub type Small = Watched<u64>;
pub type Heap = Watched<Box<u64>>;

impl<I: From<u64> + Borrow<u64>> State for Watched<I> {
    fn new(id: u64, graph: &'static Graph) -> Self {
        Self(id.into(), graph)
    }

    fn id(&self) -> u64 {
        *self.0.borrow()
    }
}

impl<I: From<u64> + Borrow<u64>> Clone for Watched<I> {
    fn clone(&self) -> Self {
        (self.1.spy)(Call::Clone, self.id());
        Self::new(self.id(), self.1)
    }
}

impl<I: From<u64> + Borrow<u64>> Eq for Watched<I> {}
impl<I: From<u64> + Borrow<u64>> PartialEq for Watched<I> {
    fn eq(&self, other: &Self) -> bool {
        (self.1.spy)(Call::Eq, self.id());
        self.id() == other.id()
    }
}

impl<I: From<u64> + Borrow<u64>> Hash for Watched<I> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.1.spy)(Call::Hash, self.id());
        hasher.write_u64((self.1.hash)(self.id()));
    }
}

impl<I: fmt::Debug> fmt::Debug for Watched<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The id is in the last word. With no words, the only state is 0.
impl<const N: usize> State for [u64; N] {
    fn new(id: u64, _: &'static Graph) -> Self {
        std::array::from_fn(|at| if at + 1 == N { id } else { 0 })
    }

    fn id(&self) -> u64 {
        self.last().copied().unwrap_or(0)
    }
}

pub fn ids<T: State>(states: &[T]) -> Vec<u64> {
    states.iter().map(T::id).collect()
}

/// A form in which a graph's costs reach an engine.
pub trait Price: Cost {
    fn of(units: u64) -> Self;
    fn units(self) -> u64;
}

impl Price for u64 {
    fn of(units: u64) -> u64 {
        units
    }

    fn units(self) -> u64 {
        self
    }
}

/// Eighths, whose sums are exact.
impl Price for f64 {
    fn of(units: u64) -> f64 {
        units as f64 / 8.0
    }

    fn units(self) -> u64 {
        (self * 8.0) as u64
    }
}

#[derive(Clone)]
pub struct Space<T, C = u64>(pub &'static Graph, PhantomData<fn() -> (T, C)>);

impl<T: State, C> SearchSpace for Space<T, C> {
    type State = T;
    type Action = Move;

    fn successors(&self, state: &T, out: &mut impl Successors<Move, T>) {
        let (graph, from) = (self.0, state.id());
        graph.expansions.fetch_add(1, Relaxed);
        if graph.drowsy.swap(false, Relaxed) {
            std::thread::sleep(Duration::from_millis(6));
        }
        (graph.spy)(Call::Expand, from);
        if graph.failing == Some(from) {
            return out.fail(std::io::Error::other("the oracle is away"));
        }
        for action in (graph.moves)(from) {
            match T::new(action.to, graph) {
                next if action.to % 2 == 0 => out.push(action, next),
                next => out.push_ref(action, &next),
            }
        }
    }

    fn is_goal(&self, state: &T) -> bool {
        self.0.goals.contains(&state.id())
    }

    fn heap_bytes(&self, _: &T) -> usize {
        if std::mem::needs_drop::<T>() {
            size_of::<u64>()
        } else {
            0
        }
    }
}

impl<T: State, C> Ranked for Space<T, C> {
    fn rank_count(&self) -> u64 {
        self.0.size
    }

    fn rank(&self, state: &T) -> u64 {
        (self.0.spy)(Call::Rank, state.id());
        state.id()
    }

    fn unrank(&self, rank: u64) -> T {
        (self.0.spy)(Call::Unrank, rank);
        T::new(rank, self.0)
    }

    fn every_rank_is_a_state(&self) -> bool {
        self.0.every_rank_is_a_state
    }
}

/// Only graphs that say so are given to the engines that rely on it.
impl<T: State> Undirected for Space<T> {}

impl<T: State, C> Symmetric for Space<T, C> {
    fn canonical(&self, state: &T) -> T {
        T::new((self.0.canonical)(state.id()), self.0)
    }
}

impl<T: State, C: Price> Weighted for Space<T, C> {
    type Cost = C;

    fn cost(&self, _: &T, action: &Move, _: &T) -> C {
        C::of(action.cost)
    }
}

impl<T: State, C> Packed for Space<T, C> {
    type Code = u64;

    fn identity(&self) -> String {
        format!("the graph at {:p}", self.0)
    }

    fn pack(&self, state: &T) -> u64 {
        state.id()
    }

    fn unpack(&self, code: u64) -> T {
        T::new(code, self.0)
    }
}

/// A type may not be both `Undirected` and `Reversible`, so the one with float costs is the latter.
pub type OneWay<T> = Space<T, f64>;

impl<T: State> Reversible for OneWay<T> {
    fn predecessors(&self, state: &T, out: &mut impl Successors<(), T>) {
        (self.0.predecessors)(state.id())
            .into_iter()
            .for_each(|from| out.push((), T::new(from, self.0)));
    }
}
