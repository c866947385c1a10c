//! The number of paths from each visited state to a goal.

use std::borrow::Borrow;

use super::walk::Visit;
use crate::error::{Error, ErrorKind};
use crate::store::Vacancy;
use crate::store::registry::Registry;

/// How far a count has come.
#[derive(Debug)]
pub struct PathCounts<T> {
    pub counts: Registry<PathCount<T>>,
    /// The last state of the walk's path.
    latest: Option<u32>,
    pub total: u128,
}

#[derive(Debug)]
pub struct PathCount<T> {
    state: T,
    /// The paths from this state to a goal. While it is on the path, only those found so far.
    paths: u128,
    parent: Option<u32>,
    is_on_path: bool,
    /// Whether its paths are in the total, since it is a start.
    is_in_total: bool,
}

impl<T> Borrow<T> for PathCount<T> {
    #[inline]
    fn borrow(&self) -> &T {
        &self.state
    }
}

impl<T> Default for PathCounts<T> {
    fn default() -> Self {
        Self {
            counts: Registry::default(),
            latest: None,
            total: 0,
        }
    }
}

impl<T> PathCounts<T> {
    /// See [`Registry::clear`].
    pub fn clear(&mut self, rank_of: Option<&dyn Fn(&T) -> u64>) {
        match rank_of {
            Some(rank_of) => self.counts.clear(Some(&|count| rank_of(&count.state))),
            None => self.counts.clear(None),
        }
        self.latest = None;
        self.total = 0;
    }

    /// The walk has come to a known state again.
    pub fn revisit(&mut self, number: u32) -> Result<Visit, Error> {
        let known = number as usize;
        if self.counts.records()[known].is_on_path {
            return Err(self.cycle(known));
        }
        self.pass_up(known)?;
        Ok(Visit::Skip)
    }

    /// The walk has come to a new state.
    pub fn visit(&mut self, vacancy: Vacancy, state: T, is_goal: bool) -> Result<Visit, Error> {
        let count = PathCount {
            state,
            paths: is_goal.into(),
            parent: self.latest,
            is_on_path: !is_goal,
            is_in_total: false,
        };
        let new = self.counts.insert(vacancy, count);
        if is_goal {
            self.pass_up(new as usize)?;
            return Ok(Visit::Skip);
        }
        self.latest = Some(new);
        Ok(Visit::Enter)
    }

    /// The walk backtracks from the last state of its path.
    pub fn leave(&mut self) -> Result<(), Error> {
        let finished = self.latest.expect("a state is left after it is entered") as usize;
        let count = &mut self.counts.records_mut()[finished];
        count.is_on_path = false;
        self.latest = count.parent;
        self.pass_up(finished)
    }

    /// Adds the paths of a finished state to those of the state that has led to it.
    #[inline]
    fn pass_up(&mut self, finished: usize) -> Result<(), Error> {
        let counts = self.counts.records_mut();
        let paths = counts[finished].paths;
        let sum = match self.latest {
            Some(parent) => &mut counts[parent as usize].paths,
            // A start that is given twice counts once.
            None if counts[finished].is_in_total => return Ok(()),
            None => {
                counts[finished].is_in_total = true;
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
        let parent = |&at: &u32| self.counts.records()[at as usize].parent;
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
