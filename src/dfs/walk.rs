//! The depth-first loop.

use super::stack::Stack;
use crate::error::Error;
use crate::search::monitor::Monitor;
use crate::space::SearchSpace;

/// The limits are looked at after this many steps.
const STEPS_A_CHECK: u32 = 128;

/// What a question does with each state that the walk comes to.
pub trait Guide<T> {
    /// After an error or a `Stop`, the walk comes to the same state again if it carries on.
    fn arrive(&mut self, state: &T, monitor: &mut Monitor<'_>) -> Result<Verdict, Error>;

    /// All below the latest state that was entered, and is not yet left, has been walked.
    #[inline]
    fn leave(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Enter,
    Skip,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The guide has stopped at the current state of the stack.
    Stopped,
    Exhausted,
}

#[derive(Debug)]
pub struct Walk<T> {
    pub stack: Stack<T>,
    owed: Owed,
}

/// What must be done before the guide sees another state.
#[derive(Clone, Copy, Debug)]
enum Owed {
    Starts,
    /// The guide has entered the current state, but a limit has kept its moves from being listed.
    Moves,
    Nothing,
}

impl<T> Default for Walk<T> {
    fn default() -> Self {
        Self {
            stack: Stack::default(),
            owed: Owed::Starts,
        }
    }
}

impl<T: Clone> Walk<T> {
    /// The stack must be cleared before the next `run`.
    pub fn end(&mut self) {
        self.owed = Owed::Starts;
    }

    pub fn is_under_way(&self) -> bool {
        !matches!(self.owed, Owed::Starts)
    }

    /// Tries the starts in their order, and each state's moves in theirs, as a recursion would.
    pub fn run<S: SearchSpace<State = T>>(
        &mut self,
        space: &S,
        starts: &[T],
        guide: &mut impl Guide<T>,
        monitor: &mut Monitor<'_>,
    ) -> Result<End, Error> {
        let memory = monitor.memory;
        self.catch_up(space, starts, monitor)?;
        loop {
            for _ in 0..STEPS_A_CHECK {
                let Some(state) = self.stack.current() else {
                    if !self.stack.ascend(space, memory) {
                        return Ok(End::Exhausted);
                    }
                    guide.leave()?;
                    continue;
                };
                match guide.arrive(state, monitor)? {
                    Verdict::Enter => {
                        let listed = self.stack.descend(space, memory);
                        listed.inspect_err(|_| self.owed = Owed::Moves)?;
                        monitor.stats.expanded += 1;
                    }
                    Verdict::Skip => self.stack.skip(),
                    Verdict::Stop => return Ok(End::Stopped),
                }
            }
            monitor.check()?;
        }
    }

    /// Looks at the limits, and does what is owed. In a new walk the first start is then current.
    #[inline(never)]
    pub fn catch_up<S: SearchSpace<State = T>>(
        &mut self,
        space: &S,
        starts: &[T],
        monitor: &mut Monitor<'_>,
    ) -> Result<(), Error> {
        monitor.check()?;
        let memory = monitor.memory;
        match self.owed {
            Owed::Starts => self.stack.seed(space, starts, memory)?,
            Owed::Moves => {
                self.stack.descend(space, memory)?;
                monitor.stats.expanded += 1;
            }
            Owed::Nothing => {}
        }
        self.owed = Owed::Nothing;
        Ok(())
    }
}
