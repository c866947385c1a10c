//! Paths in the order of their cost, by Yen's algorithm with Lawler's partition.
//!
//! The paths not yet given fall into families. A family begins with some hops of a given path, and
//! then takes any hop but a few banned ones. One search finds its cheapest member. When that is
//! given, the rest of the family splits by the hop at which each first leaves it.
//!
//! No path is cheaper than the last one given. So a family is searched only if no candidate ties
//! with that, and the families that share the most, whose searches are the shortest, go first.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::iter::FusedIterator;
use std::ops::Range;

use crate::error::{Error, ErrorKind, Postponed};
use crate::path::{Path, room_for_path};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::query::{Query, Question, Searcher};
#[cfg(feature = "rayon")]
use crate::search::threads::Threads;
use crate::space::{Arithmetic, Cost, Weighted, by_cost};
use crate::stats::Stats;
use crate::store::fused::heap_of;
use crate::store::offers::Offer;
use crate::weighted::a_star::{AStar, for_each_host};
use crate::weighted::dijkstra::Dijkstra;
use crate::weighted::host::{Blind, Guess, Host};
use crate::weighted::hosted::{Hosted, Purpose};
use crate::weighted::paths::{Hop, HopOf, Priced, path_of_hops};

/// Paths in order of cost with [`Dijkstra`].
impl<S: Weighted, H: BuildHasher, X, G, P: FnMut(&Stats)> Query<'_, Dijkstra<S, H, X>, G, P> {
    /// Every path from a start to a goal that repeats no state, with its cost, cheapest first. A path
    /// ends at its first goal, and two moves between the same states make two paths.
    ///
    /// It takes up to one search for each move of each path that it has given. Some of those find
    /// nothing, so give an infinite space a [`within_cost`](Self::within_cost). The limits
    /// on time and on states cover all searches together, and the list ends after an error.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let roads = from_weighted_fn(|&town: &char| match town {
    ///     'A' => vec![('B', 2), ('C', 5)],
    ///     'B' => vec![('C', 2)],
    ///     _ => vec![],
    /// });
    /// let mut dijkstra = Dijkstra::new(roads);
    /// let paths = dijkstra.start('A').target('C').paths_by_cost();
    /// let paths: Vec<_> = paths.collect::<Result<_, _>>()?;
    /// assert_eq!((paths[0].0.states(), paths[0].1), (&['A', 'B', 'C'][..], 4));
    /// assert_eq!((paths[1].0.states(), paths[1].1), (&['A', 'C'][..], 5));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[expect(clippy::type_complexity)]
    pub fn paths_by_cost(
        self,
    ) -> impl FusedIterator<Item = Result<(Path<S::State, S::Action>, S::Cost), Error>>
    where
        X: Host<S, H, G, P, Blind>,
    {
        paths_by_cost(self, Blind)
    }
}

macro_rules! questions {
    ($($heuristic:tt)+) => {
        /// Every path that repeats no state, cheapest first. See the same question on [`Dijkstra`].
        ///
        /// ```
        /// use statesearch::{AStar, from_weighted_fn};
        ///
        /// let mut a_star = AStar::new(from_weighted_fn(|&n: &u32| [(n + 1, 1), (n + 2, 3)]));
        /// let paths = a_star.start(0).target(3).within_cost(9).paths_by_cost(|n| n.abs_diff(3));
        /// let costs: Vec<_> = paths.map(|found| Ok(found?.1)).collect::<Result<_, statesearch::Error>>()?;
        /// assert_eq!(costs, [3, 4, 4]);
        /// # Ok::<(), statesearch::Error>(())
        /// ```
        pub fn paths_by_cost(
            self,
            heuristic: impl $($heuristic)+,
        ) -> impl FusedIterator<Item = Result<(Path<S::State, S::Action>, S::Cost), Error>> {
            paths_by_cost(self, Guess(heuristic))
        }
    };
}
for_each_host!("Paths in order of cost", questions);

fn paths_by_cost<S, H, X, B, G, P, E>(
    mut query: Query<'_, B, G, P>,
    mut heuristic: E,
) -> impl FusedIterator<Item = Result<Priced<S>, Error>>
where
    S: Weighted,
    H: BuildHasher,
    X: Host<S, H, G, P, E>,
    B: Searcher<Space = S, Core = Hosted<S, H, X>>,
    P: FnMut(&Stats),
{
    let mut ranking = Some(Ranking::<S>::new());
    let next = move || {
        let so_far = ranking.as_mut()?;
        let path = query.ask(Question::IteratePaths, |core, job| {
            so_far.next_path(core, &mut heuristic, job)
        });
        path.inspect_err(|_| ranking = None).transpose()
    };
    std::iter::from_fn(next).fuse()
}

/// The cheapest path of a family.
struct Candidate<T, C> {
    cost: C,
    /// Breaks ties in favour of the earlier, so that the order is the same on every run.
    number: u64,
    /// The family begins with the first `shared` hops of the path that was given at this place.
    relative: usize,
    shared: usize,
    banned: Vec<Hop<T, C>>,
    /// The hops after the shared ones.
    own: Vec<Hop<T, C>>,
}

/// The families that leave a given path, and are not yet searched.
struct Splits<T, C> {
    /// The place at which the path was given.
    relative: usize,
    /// How many hops each family shares with it.
    shared: Range<usize>,
    /// The bans of the path's own family, which only the first of these inherits.
    banned: Vec<Hop<T, C>>,
}

struct Ranking<S: Weighted> {
    given: Vec<Vec<HopOf<S>>>,
    candidates: BinaryHeap<Candidate<S::State, S::Cost>>,
    unsearched: Vec<Splits<S::State, S::Cost>>,
    last_cost: S::Cost,
    /// How many candidates there have been.
    numbered: u64,
    /// What all of the above takes.
    bytes: u64,
    /// A path whose cost overflows is dearer than all others, so its error comes after them.
    overflow: Postponed,
}

impl<S: Weighted> Ranking<S> {
    fn new() -> Self {
        Self {
            given: Vec::new(),
            candidates: BinaryHeap::new(),
            unsearched: Vec::new(),
            last_cost: S::Cost::no_cost(),
            numbered: 0,
            bytes: 0,
            overflow: Postponed::default(),
        }
    }

    fn next_path<H: BuildHasher, X: Host<S, H, G, P, E>, G, P, E>(
        &mut self,
        core: &mut Hosted<S, H, X>,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<Priced<S>>, Error> {
        core.begin(Purpose::OneWay, job)?;
        if self.given.is_empty() {
            self.search_family(0, 0, Vec::new(), core, heuristic, job)?;
        }
        while !self.has_tie()
            && let Some(splits) = self.unsearched.last_mut()
        {
            let Some(shared) = splits.shared.next_back() else {
                self.unsearched.pop();
                continue;
            };
            let relative = splits.relative;
            let mut banned = Vec::new();
            if splits.shared.is_empty() {
                banned = std::mem::take(&mut splits.banned);
            }
            banned.push(self.given[relative][shared].clone());
            self.search_family(relative, shared, banned, core, heuristic, job)?;
        }

        let Some(best) = self.candidates.pop() else {
            return self.overflow.raise().map(|()| None);
        };
        let shared = self.shared_hops(best.relative, best.shared);
        let bytes = bytes_of(job.space, shared);
        job.monitor.memory.charge(bytes)?;
        let mut hops = room_for_path(shared.len() + best.own.len())?;
        hops.extend_from_slice(shared);
        hops.extend(best.own);
        let path = path_of_hops(job.space, &hops)?;
        self.bytes += bytes;
        self.unsearched.push(Splits {
            relative: self.given.len(),
            shared: best.shared..hops.len(),
            banned: best.banned,
        });
        self.given.push(hops);
        self.last_cost = best.cost;
        Ok(Some((path, best.cost)))
    }

    /// Whether a candidate is as cheap as the last given path.
    fn has_tie(&self) -> bool {
        let best = self.candidates.peek();
        best.is_some_and(|best| best.cost <= self.last_cost)
    }

    fn shared_hops(&self, relative: usize, shared: usize) -> &[HopOf<S>] {
        self.given.get(relative).map_or(&[], |hops| &hops[..shared])
    }

    /// Adds the candidate of the family that leaves the given path `relative` after `shared` hops.
    fn search_family<H: BuildHasher, X: Host<S, H, G, P, E>, G, P, E>(
        &mut self,
        relative: usize,
        shared: usize,
        banned: Vec<HopOf<S>>,
        core: &mut Hosted<S, H, X>,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        let memory = job.monitor.memory;
        // The memory budget starts again from the last search's buffers, and the paths that are kept.
        core.search.clear(Some(job.space));
        memory.release_all();
        core.search.tree.inherit(memory);
        memory.charge(self.bytes)?;

        let root = self.shared_hops(relative, shared);
        let exits = core.branch_off(root, &banned, job)?;
        let goal = match core.find_forwards(heuristic, job) {
            Err(error) if error.kind() == ErrorKind::Overflow => {
                self.overflow = Postponed::from(Some(error));
                None
            }
            outcome => outcome?,
        };
        let Some(goal) = goal else {
            return Ok(());
        };

        let tree = &core.search.tree;
        let mut own = tree.hops_to(job.space, goal, shared)?;
        take_cheapest_exit(&mut own[0], &exits, &banned);
        // The heap's spare room is as much again.
        let entry = 2 * size_of::<Candidate<S::State, S::Cost>>() as u64;
        let bytes = entry + bytes_of(job.space, &own) + bytes_of(job.space, &banned);
        memory.charge(bytes)?;
        self.bytes += bytes;
        self.numbered += 1;
        self.candidates.push(Candidate {
            cost: tree.graph.nodes.get(goal).cost,
            number: self.numbered,
            relative,
            shared,
            banned,
            own,
        });
        Ok(())
    }
}

fn bytes_of<S: Weighted>(space: &S, hops: &[HopOf<S>]) -> u64 {
    let heap: u64 = hops.iter().map(|hop| heap_of(space, &hop.state)).sum();
    heap + size_of_val(hops) as u64
}

/// Makes `hop` the cheapest of the `exits` to its state, since a cheaper move may be banned.
fn take_cheapest_exit<T: Eq, C: Cost>(
    hop: &mut Hop<T, C>,
    exits: &[Offer<T, C>],
    banned: &[Hop<T, C>],
) {
    let parallel = exits.iter().filter(|exit| exit.state == hop.state);
    if let Some(step) = parallel.map(|exit| exit.step).min_by(by_cost) {
        hop.step = step;
    }
    let is_twin = |other: &&Hop<T, C>| other.state == hop.state && other.step == hop.step;
    hop.twins = banned.iter().filter(is_twin).count();
}

/// The cheapest is the greatest.
impl<T, C: Cost> Ord for Candidate<T, C> {
    fn cmp(&self, other: &Self) -> Ordering {
        by_cost(&other.cost, &self.cost).then(other.number.cmp(&self.number))
    }
}

impl<T, C: Cost> PartialOrd for Candidate<T, C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T, C: Cost> Eq for Candidate<T, C> {}

impl<T, C: Cost> PartialEq for Candidate<T, C> {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}
