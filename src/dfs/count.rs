//! The count of all paths, in a space with no cycles.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};

use super::engine::Dfs;
use super::visited::Keying;
use super::walk::{Guide, Verdict};
use crate::error::{Error, ErrorKind};
use crate::limits::Deadline;
use crate::search::goal::Goal;
use crate::search::monitor::MonitorWith;
use crate::search::query::{Query, Question};
use crate::space::SearchSpace;
use crate::stats::Stats;
use crate::store::Store;

/// All paths.
impl<S: SearchSpace, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)> Query<'_, Dfs<S, H>, G, P> {
    /// How many paths of any length lead from the starts to a goal. A path ends at its first goal, and
    /// two moves between the same states make two paths. Each state is expanded once, however many
    /// paths there are.
    ///
    /// ```
    /// use statesearch::{Dfs, from_fn};
    ///
    /// let streets = from_fn(|&(x, y): &(u8, u8)| {
    ///     [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x <= 20 && y <= 20)
    /// });
    /// assert_eq!(Dfs::new(streets).start((0, 0)).target((20, 20)).count_paths()?, 137_846_528_820);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::Cycle`] if the search comes upon a cycle, even one that leads to no goal.
    /// [`ErrorKind::Overflow`] if the count does not fit. Any other, if the search does not finish.
    pub fn count_paths(&mut self) -> Result<u128, Error> {
        self.ask(Question::AllPaths, |core, job| {
            core.ready(job)?;
            let mut counter = Counter {
                space: job.space,
                goal: job.goal,
                keying: &core.keying,
                counted: &mut core.counted,
            };
            core.walk
                .run(job.space, job.starts, &mut counter, job.monitor)?;
            let total = core.counted.total;
            core.release(job);
            Ok(total)
        })
    }
}

/// How far a count has come.
#[derive(Debug)]
pub struct Counted<T> {
    tallies: Store<T, Tally<T>>,
    /// The last state of the walk's path.
    latest: Option<u32>,
    total: u128,
}

#[derive(Debug)]
struct Tally<T> {
    state: T,
    /// The paths from this state to a goal. While it is on the path, only those found so far.
    paths: u128,
    parent: Option<u32>,
    is_on_path: bool,
    /// Whether its paths are in the total, since it is a start.
    is_in_total: bool,
}

impl<T> Borrow<T> for Tally<T> {
    #[inline(always)]
    fn borrow(&self) -> &T {
        &self.state
    }
}

impl<T> Default for Counted<T> {
    #[inline]
    fn default() -> Self {
        Self {
            tallies: Store::default(),
            latest: None,
            total: 0,
        }
    }
}

impl<T: Clone + Eq + Hash> Counted<T> {
    pub fn bytes(&self) -> u64 {
        self.tallies.bytes()
    }

    /// See [`Keying::clear`].
    pub fn clear<S: SearchSpace<State = T>, H>(
        &mut self,
        keying: &Keying<S, H>,
        space: Option<&S>,
    ) {
        keying.clear(&mut self.tallies, space);
        self.latest = None;
        self.total = 0;
    }

    /// See [`Store::finish_clearing`].
    pub fn finish_clearing(&mut self, deadline: &Deadline<'_>) -> Result<(), Error> {
        self.tallies.finish_clearing(deadline)
    }

    /// Adds the paths of a finished state to those of the state that has led to it.
    #[inline]
    fn pass_up(&mut self, finished: usize) -> Result<(), Error> {
        let tallies = self.tallies.items_mut();
        let paths = tallies[finished].paths;
        let sum = match self.latest {
            Some(parent) => &mut tallies[parent as usize].paths,
            // A start that is given twice counts once.
            None if tallies[finished].is_in_total => return Ok(()),
            None => {
                tallies[finished].is_in_total = true;
                &mut self.total
            }
        };
        let overflow = || Error::new(ErrorKind::Overflow, "the count of paths overflows u128");
        *sum = sum.checked_add(paths).ok_or_else(overflow)?;
        Ok(())
    }

    /// The error for a move from the end of the path back to its state `earlier`.
    #[cold]
    fn cycle(&self, earlier: usize) -> Error {
        let parent = |&at: &u32| self.tallies.items()[at as usize].parent;
        let depth = |at| std::iter::successors(at, parent).count() - 1;
        let first = depth(Some(earlier as u32));
        let length = depth(self.latest) + 1 - first;
        let message = format!(
            "paths cannot be counted in a space with a cycle: there is one of length {length}, \
             through a state at depth {first}"
        );
        Error::new(ErrorKind::Cycle, message)
    }
}

struct Counter<'a, S: SearchSpace, H, G> {
    space: &'a S,
    goal: &'a G,
    keying: &'a Keying<S, H>,
    counted: &'a mut Counted<S::State>,
}

impl<S: SearchSpace, H: BuildHasher, G: Goal<S>> Guide<S::State> for Counter<'_, S, H, G> {
    #[inline]
    fn arrive<P>(
        &mut self,
        state: &S::State,
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<Verdict, Error> {
        let counted = &mut *self.counted;
        let tallies = &mut counted.tallies;
        let key = self
            .keying
            .prepare(tallies, self.space, state, monitor.budget())?;
        let vacancy = match tallies.probe(key, state) {
            Ok(known) if tallies.items()[known].is_on_path => return Err(counted.cycle(known)),
            Ok(known) => return counted.pass_up(known).map(|()| Verdict::Skip),
            Err(vacancy) => vacancy,
        };
        monitor.admit(self.space.heap_bytes(state) as u64)?;
        let is_goal = self.goal.is_reached(self.space, state);
        let tally = Tally {
            state: state.clone(),
            paths: is_goal.into(),
            parent: counted.latest,
            is_on_path: !is_goal,
            is_in_total: false,
        };
        let new = tallies.push(vacancy, tally);
        if is_goal {
            return counted.pass_up(new).map(|()| Verdict::Skip);
        }
        counted.latest = Some(new as u32);
        Ok(Verdict::Enter)
    }

    #[inline]
    fn leave(&mut self) -> Result<(), Error> {
        let counted = &mut *self.counted;
        let finished = counted.latest.expect("a state is left after it is entered") as usize;
        let tally = &mut counted.tallies.items_mut()[finished];
        tally.is_on_path = false;
        counted.latest = tally.parent;
        counted.pass_up(finished)
    }
}
