//! Catches a successor closure that remembers, before a search expands some state a second time.
//!
//! Such a closure leaves out what it has generated before. That is allowed while each state is expanded
//! once, so the check cannot run sooner. It needs no record of the first expansions: a search that
//! has generated any successor has a start with one, and that start must still have it.

use crate::error::Error;

/// How far the check has come. It runs once for a question, and a limit can stop it between two calls.
#[derive(Clone, Copy, Debug, Default)]
pub struct RepeatCheck {
    is_due: bool,
    has_passed: bool,
    /// How many starts have shown no successor, and how many successors the next one has shown.
    without_successors: usize,
    successors: usize,
}

impl RepeatCheck {
    /// Makes the check due. The search must have generated at least one successor.
    #[inline]
    pub fn request(&mut self) {
        self.is_due = !self.has_passed;
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.is_due
    }

    /// Has `count` expand the first of the `starts` that has successors twice.
    pub fn run<T>(
        &mut self,
        starts: &mut dyn Iterator<Item = &T>,
        count: &mut dyn FnMut(&T) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        for start in starts.skip(self.without_successors) {
            if self.successors == 0 {
                self.successors = count(start)?;
            }
            if self.successors == 0 {
                self.without_successors += 1;
                continue;
            }
            if count(start)? != self.successors {
                break;
            }
            self.is_due = false;
            self.has_passed = true;
            return Ok(());
        }
        Err(moves_changed())
    }
}

#[cold]
pub fn moves_changed() -> Error {
    Error::contract(
        "the moves of a state have changed since they were first listed: this search expands some \
         states twice, so `successors` must list the same moves on every call",
    )
}
