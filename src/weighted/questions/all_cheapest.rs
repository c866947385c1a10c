//! All cheapest paths: how many there are, each in turn, and the states on them.

use std::hash::BuildHasher;
use std::iter::FusedIterator;

use super::tally::Tally;
use crate::error::Error;
use crate::path::{Path, push_on_path, room_for_path};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::search::replay::PathOf;
#[cfg(feature = "rayon")]
use crate::search::threads::Threads;
use crate::space::{Arithmetic, Weighted};
use crate::stats::Stats;
use crate::store::nodes::{NO_PARENT, Nodes};
use crate::weighted::a_star::{AStar, for_each_host};
use crate::weighted::dijkstra::Dijkstra;
use crate::weighted::host::{Blind, Guess, Host};
use crate::weighted::hosted::{Hosted, Purpose};
use crate::weighted::paths::{Hop, path_of_hops};
use crate::weighted::ties::Ties;

/// All cheapest paths with [`Dijkstra`].
impl<S: Weighted, H, X, G, P: FnMut(&Stats)> Query<'_, Dijkstra<S, H, X>, G, P>
where
    X: Host<S, H, G, P, Blind>,
{
    /// How many cheapest paths lead from the starts to the cheapest goals; 0 if there is none.
    ///
    /// A path ends at its first goal. Two equally cheap moves between the same states make two paths,
    /// and a move from a state to itself is left out. Sums of floats count as equal if their own
    /// roundings explain the difference.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let stairs = from_weighted_fn(|&n: &u32| [(n + 1, 1), (n + 2, 2), (n + 3, 4)]);
    /// let mut dijkstra = Dijkstra::new(stairs);
    /// let mut query = dijkstra.start(0).target(3);
    /// assert_eq!(query.count_cheapest_paths()?, 3);
    /// assert_eq!(query.states_on_cheapest_paths()?, [0, 1, 2, 3]);
    /// for path in query.cheapest_paths()? {
    ///     assert_eq!(path?.actions().iter().sum::<i32>(), 3);
    /// }
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Overflow`](crate::ErrorKind::Overflow) if the count does not fit.
    /// [`Cycle`](crate::ErrorKind::Cycle) if a cycle of moves that cost nothing lies on a cheapest
    /// path; that goes for the two questions below too.
    pub fn count_cheapest_paths(&mut self) -> Result<u128, Error> {
        self.ask(Question::AllPaths, |core, job| {
            core.count_cheapest(Blind, job)
        })
    }

    /// Each path that [`count_cheapest_paths`](Self::count_cheapest_paths) counts, however many there
    /// are. The search runs at once, and the paths are built as they are taken.
    #[expect(clippy::type_complexity)]
    pub fn cheapest_paths(
        &mut self,
    ) -> Result<impl FusedIterator<Item = Result<Path<S::State, S::Action>, Error>>, Error> {
        self.ask(Question::AllPaths, |core, job| core.tally(Blind, job))?;
        let engine = self.engine();
        Ok(engine.core.each_cheapest(engine.space()))
    }

    /// The states on any of those paths, each once and after all that come before it on a path. It
    /// takes no longer for there being many paths.
    pub fn states_on_cheapest_paths(&mut self) -> Result<Vec<S::State>, Error> {
        self.ask(Question::AllPaths, |core, job| {
            core.states_on_cheapest(Blind, job)
        })
    }
}

macro_rules! questions {
    ($($heuristic:tt)+) => {
        /// How many cheapest paths there are. See the same question on [`Dijkstra`].
        ///
        /// ```
        /// use statesearch::{AStar, from_weighted_fn};
        ///
        /// let streets = from_weighted_fn(|&(x, y): &(u32, u32)| [((x + 1, y), 1), ((x, y + 1), 1)]);
        /// let blocks = |&(x, y): &(u32, u32)| x.abs_diff(2) + y.abs_diff(2);
        /// let mut a_star = AStar::new(streets);
        /// let mut query = a_star.start((0, 0)).target((2, 2));
        /// assert_eq!(query.count_cheapest_paths(blocks)?, 6);
        /// assert_eq!(query.cheapest_paths(blocks)?.count(), 6);
        /// assert_eq!(query.states_on_cheapest_paths(blocks)?.len(), 9);
        /// # Ok::<(), statesearch::Error>(())
        /// ```
        pub fn count_cheapest_paths(&mut self, heuristic: impl $($heuristic)+) -> Result<u128, Error> {
            self.ask(Question::AllPaths, |core, job| core.count_cheapest(Guess(heuristic), job))
        }

        /// Each cheapest path. The search runs at once, and the paths are built as they are taken.
        pub fn cheapest_paths(
            &mut self,
            heuristic: impl $($heuristic)+,
        ) -> Result<impl FusedIterator<Item = Result<Path<S::State, S::Action>, Error>>, Error> {
            self.ask(Question::AllPaths, |core, job| core.tally(Guess(heuristic), job))?;
            let engine = self.engine();
            Ok(engine.core.each_cheapest(engine.space()))
        }

        /// The states on any cheapest path, each once and after all that come before it on a path.
        pub fn states_on_cheapest_paths(
            &mut self,
            heuristic: impl $($heuristic)+,
        ) -> Result<Vec<S::State>, Error> {
            self.ask(Question::AllPaths, |core, job| core.states_on_cheapest(Guess(heuristic), job))
        }
    };
}
for_each_host!("All cheapest paths", questions);

impl<S: Weighted, H, X> Hosted<S, H, X> {
    fn count_cheapest<G, P: FnMut(&Stats), E>(
        &mut self,
        heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<u128, Error>
    where
        X: Host<S, H, G, P, E>,
    {
        let count = self.tally(heuristic, job)?.total(self.ties().goals());
        self.release(job);
        count
    }

    fn states_on_cheapest<G, P: FnMut(&Stats), E>(
        &mut self,
        heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Vec<S::State>, Error>
    where
        X: Host<S, H, G, P, E>,
    {
        let tally = self.tally(heuristic, job)?;
        let nodes = &self.search.tree.graph.nodes;
        let mut states = room_for_path(tally.nodes().len())?;
        states.extend(tally.nodes().map(|node| nodes.get(node).state.clone()));
        self.release(job);
        Ok(states)
    }

    /// Searches until every cheapest goal has had its turn, and then counts backwards from those.
    fn tally<G, P: FnMut(&Stats), E>(
        &mut self,
        mut heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Tally, Error>
    where
        X: Host<S, H, G, P, E>,
    {
        self.begin(Purpose::EveryWay, job)?;
        let mut tally = match job.notes.take::<Option<Tally>>() {
            Some(tally) => tally,
            None => {
                self.find_goals(&mut heuristic, job)?;
                Tally::default()
            }
        };
        match tally.complete(self.ties(), &self.search.tree.graph.nodes, job.monitor) {
            Ok(()) => Ok(tally),
            Err(error) => {
                job.notes.keep(Some(tally));
                Err(error)
            }
        }
    }

    fn find_goals<G, P, E>(
        &mut self,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error>
    where
        X: Host<S, H, G, P, E>,
    {
        loop {
            let ties = self.search.tree.ties.as_mut().expect(KEEPS_TIES);
            ties.make_room_for_goal(job.monitor.memory)?;
            let goal = self.find_forwards(heuristic, job)?;
            let tree = &mut self.search.tree;
            let ties = tree.ties.as_mut().expect(KEEPS_TIES);
            let Some(goal) = goal else {
                ties.keep_cheapest_goals(&tree.graph.nodes);
                return Ok(());
            };
            ties.note_goal(goal, tree.course.lower_bound);
        }
    }

    fn ties(&self) -> &Ties<S::Cost> {
        self.search.tree.ties.as_ref().expect(KEEPS_TIES)
    }

    /// The search must be tallied, which shows that its cheapest ways have no cycle.
    fn each_cheapest(&self, space: &S) -> impl FusedIterator<Item = Result<PathOf<S>, Error>> {
        let mut lister = PathLister {
            ties: self.ties(),
            nodes: &self.search.tree.graph.nodes,
            goals: self.ties().goals().iter(),
            choices: Vec::new(),
        };
        let mut has_failed = false;
        let next = move || {
            if has_failed {
                return None;
            }
            let path = lister.next_path(space);
            has_failed = path.is_err();
            path.transpose()
        };
        std::iter::from_fn(next).fuse()
    }
}

const KEEPS_TIES: &str = "the search was begun for every way";

/// Goes through the paths as an odometer does, and changes those choices first that are nearest to
/// the start.
struct PathLister<'a, S: Weighted> {
    ties: &'a Ties<S::Cost>,
    nodes: &'a Nodes<S::State, S::Cost>,
    goals: std::slice::Iter<'a, u32>,
    /// The nodes of the last path, goal first, each with the way into it. The start has none.
    choices: Vec<(u32, Option<u32>)>,
}

impl<S: Weighted> PathLister<'_, S> {
    fn next_path(&mut self, space: &S) -> Result<Option<PathOf<S>>, Error> {
        if !self.change_a_choice() {
            let Some(&goal) = self.goals.next() else {
                return Ok(None);
            };
            self.choose_first_way(goal)?;
        }
        while let Some(&(_, Some(way))) = self.choices.last() {
            self.choose_first_way(self.ties.way(way).from)?;
        }
        let mut hops = room_for_path(self.choices.len())?;
        hops.extend(self.choices.iter().rev().map(|&(node, way)| Hop {
            state: self.nodes.get(node).state.clone(),
            step: way.map_or(S::Cost::no_cost(), |way| self.ties.way(way).step),
            twins: way.map_or(0, |way| self.ties.twins(way)),
        }));
        path_of_hops(space, &hops).map(Some)
    }

    fn choose_first_way(&mut self, node: u32) -> Result<(), Error> {
        let way = self.ties.next_way(self.nodes, node, None);
        push_on_path(&mut self.choices, (node, way))
    }

    /// Says whether the current goal has another path.
    fn change_a_choice(&mut self) -> bool {
        while let Some((node, way)) = self.choices.pop() {
            if way.is_none() {
                continue;
            }
            let next = self.ties.next_way(self.nodes, node, way);
            // Free moves can lead from one start to another. Beginning there is then its last choice.
            if next.is_some() || self.nodes.get(node).parent == NO_PARENT {
                self.choices.push((node, next));
                return true;
            }
        }
        false
    }
}
