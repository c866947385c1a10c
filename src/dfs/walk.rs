//! The depth-first loop.

use super::stack::DfsStack;
use crate::error::Error;
use crate::search::monitor::Monitor;
use crate::space::SearchSpace;

/// What a question does with each state that the walk comes to.
pub trait DfsVisitor<T> {
    /// After an error or a `Stop`, the walk comes to the same state again if it resumes.
    fn arrive(&mut self, state: &T, monitor: &mut Monitor<'_>) -> Result<Visit, Error>;

    /// All below the latest state that was entered, and is not yet left, has been walked.
    #[inline]
    fn leave(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

impl<T, F: FnMut(&T, &mut Monitor<'_>) -> Result<Visit, Error>> DfsVisitor<T> for F {
    #[inline(always)]
    fn arrive(&mut self, state: &T, monitor: &mut Monitor<'_>) -> Result<Visit, Error> {
        self(state, monitor)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Visit {
    Enter,
    Skip,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkEnd {
    /// The visitor has stopped at the current state of the stack.
    Stopped,
    Exhausted,
}

#[derive(Debug)]
pub struct Walk<T> {
    pub stack: DfsStack<T>,
    next_step: NextStep,
    /// The depth at which the path was last tested for a cycle.
    tested_depth: usize,
}

/// What must be done before the visitor sees another state.
#[derive(Clone, Copy, Debug)]
enum NextStep {
    Starts,
    /// The visitor has entered the current state, but a limit has stopped its expansion.
    Moves,
    Nothing,
}

impl<T> Default for Walk<T> {
    fn default() -> Self {
        Self {
            stack: DfsStack::default(),
            next_step: NextStep::Starts,
            tested_depth: 0,
        }
    }
}

impl<T: Clone + Eq> Walk<T> {
    /// The stack must be cleared before the next `run`.
    pub fn end(&mut self) {
        self.next_step = NextStep::Starts;
        self.tested_depth = 0;
    }

    pub fn is_under_way(&self) -> bool {
        !matches!(self.next_step, NextStep::Starts)
    }

    /// Tries the starts in their order, and each state's moves in theirs, as a recursion would. A
    /// visitor that `is_forgetful` would go round a cycle for ever, so its path is tested for one.
    // Inlined, so that what a visitor's closure borrows can stay in registers.
    #[inline(always)]
    pub fn run<S: SearchSpace<State = T>>(
        &mut self,
        space: &S,
        starts: &[T],
        visitor: &mut impl DfsVisitor<T>,
        is_forgetful: bool,
        monitor: &mut Monitor<'_>,
    ) -> Result<WalkEnd, Error> {
        let memory = monitor.memory;
        self.catch_up(space, starts, monitor)?;
        loop {
            // Only a path whose length has doubled is tested, so the work stays linear.
            if is_forgetful && self.stack.depth() > 2 * self.tested_depth {
                self.tested_depth = self.stack.depth();
                self.stack.check_for_cycle()?;
            }
            for _ in 0..monitor.check_interval() {
                let Some(state) = self.stack.current() else {
                    if !self.stack.ascend(space, memory) {
                        return Ok(WalkEnd::Exhausted);
                    }
                    visitor.leave()?;
                    continue;
                };
                match visitor.arrive(state, monitor)? {
                    Visit::Enter => {
                        monitor
                            .spend_expansion()
                            .inspect_err(|_| self.next_step = NextStep::Moves)?;
                        let generated = self.stack.descend(space, memory);
                        generated.inspect_err(|_| self.next_step = NextStep::Moves)?;
                        monitor.stats.expanded += 1;
                    }
                    Visit::Skip => self.stack.skip(),
                    Visit::Stop => return Ok(WalkEnd::Stopped),
                }
            }
            monitor.check()?;
        }
    }

    /// Looks at the limits, and takes the next step. In a new walk the first start is then current.
    #[inline(never)]
    pub fn catch_up<S: SearchSpace<State = T>>(
        &mut self,
        space: &S,
        starts: &[T],
        monitor: &mut Monitor<'_>,
    ) -> Result<(), Error> {
        monitor.check()?;
        let memory = monitor.memory;
        match self.next_step {
            NextStep::Starts => self.stack.seed(space, starts, memory)?,
            NextStep::Moves => {
                monitor.spend_expansion()?;
                self.stack.descend(space, memory)?;
                monitor.stats.expanded += 1;
            }
            NextStep::Nothing => {}
        }
        self.next_step = NextStep::Nothing;
        Ok(())
    }
}
