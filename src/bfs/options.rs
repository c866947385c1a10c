//! `Bfs` and its options. `engine_methods!` adds `start`, and `questions` has what follows it.

use std::fmt;
use std::hash::BuildHasher;
use std::marker::PhantomData;

use super::both_ends::BothEnds;
use super::engine::Core;
use super::frontier::{BitTable, InMemory, Reached};
use crate::search::engine::{Base, EveryState, OnePerClass, TakesAnyGoal};
use crate::search::methods::engine_methods;
use crate::search::rules::Rules;
use crate::search::threads::OneThread;
#[cfg(feature = "rayon")]
use crate::search::threads::{Shareable, Threads};
use crate::space::{
    Predecessors, Ranked, Reversible, SearchSpace, Symmetric, Undirected, ViaReversible,
    ViaUndirected,
};
use crate::store::{Hashing, Thresholds};

/// [Breadth-first search](https://en.wikipedia.org/wiki/Breadth-first_search) (Moore, 1959): the path
/// with the fewest moves, and other questions that ignore costs. They are on [`Query`](crate::Query).
///
/// It expands each state nearer than the goal once, in O(V + E) time, and stores each state that it
/// generates. [`undirected`](Bfs::undirected), [`bit_table`](Bfs::bit_table) and `on_disk` need less
/// memory.
///
/// ```
/// use statesearch::Bfs;
/// use statesearch::spaces::Maze;
///
/// let maze: Maze = "1 7\nf0.F..1".parse()?;
/// let mut bfs = Bfs::new(&maze).dense();
///
/// let path = bfs.start(maze.start()).shortest_path()?.unwrap();
/// assert_eq!(path.moves(), 7);
/// assert_eq!(bfs.start(maze.start()).within(6).distance()?, None);
/// assert_eq!(bfs.start(maze.start()).within(2).layers()?, [1, 2, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// An engine keeps its buffers from one query to the next. Its options set the type parameters after
/// `S`, which are described in [`engines`](crate::engines).
#[doc(alias = "breadth-first search")]
#[must_use]
pub struct Bfs<
    S: SearchSpace,
    E = InMemory<<S as SearchSpace>::State>,
    X = OneThread,
    Y = EveryState,
> {
    base: Base<S>,
    pub(crate) core: Core<S, E, X>,
    classes: PhantomData<Y>,
}

engine_methods!(Bfs<S: SearchSpace, E, X, Y>, Core<S, E, X>);

impl<S: SearchSpace, E, X> TakesAnyGoal for Bfs<S, E, X, EveryState> {}

impl<S: SearchSpace> Bfs<S> {
    /// An engine that hashes states, in memory, on one thread. `space` may be a reference.
    #[inline]
    pub fn new(space: S) -> Self {
        let core = Core {
            rules: Rules::new(),
            engine: InMemory::default(),
            threads: OneThread,
        };
        Self {
            base: Base::new(space),
            core,
            classes: PhantomData,
        }
    }
}

impl<S: SearchSpace, E, X, Y> Bfs<S, E, X, Y> {
    /// Marks visited states in a bitset, by rank, in place of hashing them. Answers and paths stay
    /// the same. It is several times faster and smaller unless most ranks are never reached, since
    /// the memory limit counts one bit for every rank.
    pub fn dense(mut self) -> Self
    where
        S: Ranked,
    {
        self.core.rules.use_ranks();
        self
    }

    /// Frontier search: `layers`, `distance` and `into_states` hold only three layers, in memory or on
    /// disk. It pays when the space is deep. A few moves are spot-checked for their reverse; a
    /// [`Checker`](crate::Checker) tests them all.
    #[doc(alias = "frontier search")]
    pub fn undirected(mut self) -> Self
    where
        S: Undirected,
    {
        self.core.rules.use_predecessors::<ViaUndirected>();
        self
    }

    /// Symmetry reduction: searches one state of each class. It pays when classes are large and the
    /// canonical form is cheap. Paths lead through real states from the real start. `layers`,
    /// `into_states` and `explore` describe classes.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::{Board, Pieces};
    ///
    /// let corner = Board::from_cells([(0, 0)]).unwrap();
    /// let layers = Bfs::new(Pieces::new(corner)).symmetric().start(corner).layers()?;
    /// assert_eq!(layers.iter().sum::<u64>(), 6); // of 25 cells
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// Only the space's own goal is allowed, since another might split a class:
    ///
    /// ```compile_fail,E0277
    /// # use statesearch::{Bfs, spaces::{Board, Pieces}};
    /// # let corner = Board::from_cells([(0, 0)]).unwrap();
    /// let far = Board::from_cells([(4, 4)]).unwrap();
    /// Bfs::new(Pieces::new(corner)).symmetric().start(corner).target(far).distance();
    /// ```
    /// ```compile_fail,E0277
    /// # use statesearch::{Bfs, spaces::{Board, Pieces}};
    /// # let corner = Board::from_cells([(0, 0)]).unwrap();
    /// Bfs::new(Pieces::new(corner)).symmetric().start(corner).goal(|b| b.has(4, 4)).distance();
    /// ```
    #[doc(alias = "symmetry reduction")]
    pub fn symmetric(mut self) -> Bfs<S, E, X, OnePerClass>
    where
        S: Symmetric,
    {
        self.core.rules.use_classes();
        self.with_parts(|engine, threads| (engine, threads))
    }

    /// Batches successors and uses threads even in a tiny search, so that tests reach that code.
    #[doc(hidden)]
    pub fn with_lowest_thresholds(mut self) -> Self {
        self.core.rules.thresholds = &Thresholds::LOWEST;
        self
    }

    pub(crate) fn with_engine<F>(self, convert: impl FnOnce(E) -> F) -> Bfs<S, F, X, Y> {
        self.with_parts(|engine, threads| (convert(engine), threads))
    }

    fn with_parts<F, W, Z>(self, convert: impl FnOnce(E, X) -> (F, W)) -> Bfs<S, F, W, Z> {
        let (engine, threads) = convert(self.core.engine, self.core.threads);
        Bfs {
            base: self.base,
            core: Core {
                rules: self.core.rules,
                engine,
                threads,
            },
            classes: PhantomData,
        }
    }
}

impl<S: SearchSpace, H, X, Y> Bfs<S, InMemory<S::State, H>, X, Y> {
    /// Replaces the fast default hasher for states and targets, where they come from an untrusted
    /// source.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    /// use std::hash::RandomState;
    ///
    /// let mut bfs = Bfs::new(from_fn(|&n: &u8| [n / 2])).hasher(RandomState::new());
    /// assert_eq!(bfs.start(200).target(0).distance()?, Some(8));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn hasher<K: BuildHasher>(self, hasher: K) -> Bfs<S, InMemory<S::State, K>, X, Y> {
        self.with_engine(|engine| InMemory::new(engine.reached, Hashing::chosen(hasher)))
    }

    /// Gives up the buffers, for the next engine's [`buffers`](Bfs::buffers).
    pub fn into_buffers(self) -> Buffers<S::State> {
        Buffers(self.core.engine.reached)
    }

    /// Reuses another engine's buffers, which pays when each engine lives for a few small queries.
    ///
    /// ```
    /// use statesearch::{Bfs, Buffers, from_fn};
    ///
    /// let mut buffers = Buffers::default();
    /// for stride in [1, 2, 3] {
    ///     let mut bfs = Bfs::new(from_fn(|&n: &u32| [n + stride])).buffers(buffers);
    ///     assert_eq!(bfs.start(0).target(6).distance()?, Some(6 / stride as usize));
    ///     buffers = bfs.into_buffers();
    /// }
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn buffers(mut self, buffers: Buffers<S::State>) -> Self {
        self.core.engine.reached = buffers.0;
        self
    }

    /// Holds three bits a rank and no queue, for spaces of billions of states in which most ranks
    /// are reached. It answers `layers`, `distance`, `distance_table` and `pattern_database`.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Pancakes;
    ///
    /// let pancakes = Pancakes::new(4)?;
    /// let layers = Bfs::new(&pancakes).undirected().bit_table().start(pancakes.sorted()).layers()?;
    /// assert_eq!(layers, [1, 3, 6, 11, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bit_table(self) -> Bfs<S, BitTable, X, Y>
    where
        S: Ranked,
    {
        self.with_engine(|_| BitTable::default())
    }
}

impl<S: SearchSpace, X, Y> Bfs<S, BitTable, X, Y> {
    /// Lets the bit table search bottom-up, from the unseen states, as [`undirected`](Bfs::undirected)
    /// does. It pays when the last layers are the widest, and needs [`Ranked::every_rank_is_a_state`].
    #[doc(alias = "bottom-up BFS")]
    pub fn reversible(mut self) -> Self
    where
        S: Reversible,
    {
        self.core.rules.use_predecessors::<ViaReversible>();
        self
    }
}

impl<S: SearchSpace, H> Bfs<S, InMemory<S::State, H>> {
    /// [Bidirectional search](https://en.wikipedia.org/wiki/Bidirectional_search) (Pohl, 1971), from
    /// the starts and from the query's targets, in an [`Undirected`] or [`Reversible`] space. It
    /// answers `distance` and `shortest_path` exactly. Where layers keep widening, it visits about the
    /// square root of the states.
    ///
    /// A [`fail`](crate::Successors::fail) on the path that it finds is always an error. Off that path
    /// it expands other states than a forward search, and so meets other failures.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Pancakes;
    ///
    /// let pancakes = Pancakes::new(6)?;
    /// let stack = pancakes.stack(&[3, 5, 1, 4, 0, 2])?;
    /// let mut bfs = Bfs::new(&pancakes).both_ends();
    /// assert_eq!(bfs.start(stack).target(pancakes.sorted()).distance()?, Some(7));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("bidirectional", "meet in the middle"))]
    pub fn both_ends<Via>(mut self) -> Bfs<S, BothEnds<S::State, H>>
    where
        S: Predecessors<Via>,
    {
        self.core.rules.use_predecessors::<Via>();
        self.with_engine(BothEnds::new)
    }
}

#[cfg(feature = "rayon")]
impl<S: SearchSpace, E, Y> Bfs<S, E, OneThread, Y> {
    /// Searches on `count` threads of the engine's own; 0 means one for each core. Answers and
    /// paths are exactly those of one thread. It pays where a layer takes more than about a
    /// millisecond; quicker layers run on one thread. Needs the feature `rayon`.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Pancakes;
    ///
    /// let pancakes = Pancakes::new(8)?;
    /// let layers = Bfs::new(&pancakes).threads(2).start(pancakes.sorted()).layers()?;
    /// assert_eq!(layers.iter().sum::<u64>(), 40_320);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn threads(self, count: usize) -> Bfs<S, E, Threads, Y>
    where
        S: Shareable,
    {
        self.with_parts(|engine, _| (engine, Threads::own(count)))
    }

    /// Like [`threads`](Bfs::threads), on the rayon pool from which a question is asked: the
    /// global one, or the caller's own inside `ThreadPool::install`. Inside a `par_iter`, a worker
    /// may take up other jobs of that pool in the middle of a search, whose time runs on meanwhile.
    ///
    /// ```
    /// # use statesearch::{Bfs, spaces::Pancakes};
    /// let pancakes = Pancakes::new(8)?;
    /// let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build()?;
    /// let layers = pool.install(|| Bfs::new(&pancakes).parallel().start(pancakes.sorted()).layers())?;
    /// assert_eq!(layers.len(), 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parallel(self) -> Bfs<S, E, Threads, Y>
    where
        S: Shareable,
    {
        self.with_parts(|engine, _| (engine, Threads::callers()))
    }
}

/// The allocations of a [`Bfs`], on their way to the next: see [`Bfs::buffers`].
pub struct Buffers<T>(Reached<T>);

impl<T> Default for Buffers<T> {
    fn default() -> Self {
        Self(Reached::default())
    }
}

impl<T> fmt::Debug for Buffers<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffers").finish_non_exhaustive()
    }
}
