//! Whether every run reaches a goal.

use std::fmt::{self, Debug, Display, Formatter};
use std::hash::BuildHasher;

use super::StateGraph;
use super::cycles::on_cycles;
use super::links::{Links, moves_changed};
use crate::bfs::options::Bfs;
use crate::bfs::questions::trace::{counted, write_moves, write_trace};
use crate::error::Error;
use crate::limits::Limits;
use crate::path::{Path, room_for_path};
use crate::space::{Ranked, SearchSpace, Successors};
use crate::store::MemoryBudget;
use crate::store::bitset::Bitset;

/// What [`StateGraph::eventually`] found, with states `T` and actions `A`. It prints its trace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub enum Eventually<T, A> {
    /// Every run reaches a goal.
    Holds,
    /// This run passes no goal, and ends in a state that has no move.
    Stops(Path<T, A>),
    /// A run can go round in a cycle for ever, and pass no goal.
    Lasso {
        /// A shortest way from a start into such a cycle.
        stem: Path<T, A>,
        /// A shortest cycle from the end of the stem back to it, of one move or more. Under
        /// symmetry it leads back to some state of the same class.
        cycle: Path<T, A>,
    },
}

impl<S: SearchSpace, H: BuildHasher> StateGraph<S, H> {
    /// Whether every run from a start reaches a state that `is_goal` accepts. If not, it gives the
    /// run that goes wrong in the fewest moves, by stopping or by entering a cycle. That takes
    /// linear time, inside the memory limit under which the graph was built.
    ///
    /// **No fairness is assumed.** A run may take any move each time, and pass over another for
    /// ever. To ask only whether a goal always stays within reach, use
    /// [`dead_ends`](StateGraph::dead_ends).
    ///
    /// ```
    /// use statesearch::{Bfs, Eventually, from_fn};
    ///
    /// let graph = Bfs::new(from_fn(|&n: &u8| [n * 2 % 12])).start(1).explore_graph()?;
    /// assert!(graph.eventually(|&n| n == 8)?.holds());
    ///
    /// let Eventually::Lasso { stem, cycle } = graph.eventually(|&n| n == 0)? else { panic!() };
    /// assert_eq!(stem.states(), [1, 2, 4]);
    /// assert_eq!(cycle.states(), [4, 8, 4]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// Under symmetry `is_goal` must give one answer for all states of a class. Each state is
    /// expanded again to test that.
    ///
    /// # Errors
    /// If the graph has no start, if `is_goal` tells the states of a class apart, if memory runs out,
    /// or if the space no longer generates a move of the trace.
    #[doc(alias = "liveness")]
    pub fn eventually(
        &self,
        is_goal: impl FnMut(&S::State) -> bool,
    ) -> Result<Eventually<S::State, S::Action>, Error> {
        let memory = self.memory()?;
        let goals = self.mark(is_goal, &memory)?;
        let links = &self.successors;
        let start_count = self.table.layer(0).len();
        let on_cycle = on_cycles(links, &self.predecessors, start_count, &goals, &memory)?;

        let avoiding = Avoiding {
            links,
            goals: &goals,
        };
        let is_stuck = |number: u32| links.of(number as usize).is_empty();
        let goes_wrong = |number: u32| on_cycle.contains(number.into()) || is_stuck(number);
        let mut starts = 0..start_count as u32;
        let Some(stem) = avoiding.shortest_way(&mut starts, &goes_wrong, &memory)? else {
            return Ok(Eventually::Holds);
        };
        let knot = stem[stem.len() - 1];
        let stem = self.path(&self.table.starts, &stem)?;
        if is_stuck(knot) {
            return Ok(Eventually::Stops(stem));
        }

        let mut onward = links.of(knot as usize).iter().copied();
        let way_back = avoiding.shortest_way(&mut onward, &|number| number == knot, &memory)?;
        let way_back = way_back.ok_or_else(moves_changed)?;
        let mut cycle = room_for_path(way_back.len() + 1)?;
        cycle.push(knot);
        cycle.extend(way_back);
        let cycle = self.path(std::slice::from_ref(stem.end()), &cycle)?;
        Ok(Eventually::Lasso { stem, cycle })
    }
}

/// A graph without its goals, as a space of numbers.
struct Avoiding<'g> {
    links: &'g Links,
    goals: &'g Bitset,
}

impl Avoiding<'_> {
    /// Inline, so that only programs that ask pay for compiling this search.
    #[inline]
    fn shortest_way(
        &self,
        starts: &mut dyn Iterator<Item = u32>,
        is_end: &dyn Fn(u32) -> bool,
        memory: &MemoryBudget,
    ) -> Result<Option<Vec<u32>>, Error> {
        let limits = Limits::new().memory(memory.room());
        let mut bfs = Bfs::new(self).dense().limits(limits);
        let starts = starts.filter(|&start| !self.goals.contains(start.into()));
        let path = bfs.starts(starts).goal(|&at| is_end(at)).shortest_path()?;
        Ok(path.map(|path| path.states))
    }
}

impl SearchSpace for Avoiding<'_> {
    type State = u32;
    type Action = ();

    const ACTION_OF_EVERY_MOVE: Option<fn()> = Some(|| ());

    #[inline]
    fn successors(&self, &number: &u32, out: &mut impl Successors<(), u32>) {
        for &next in self.links.of(number as usize) {
            if !self.goals.contains(next.into()) {
                out.push((), next);
            }
        }
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }
}

impl Ranked for Avoiding<'_> {
    fn rank_count(&self) -> u64 {
        self.links.state_count() as u64
    }

    #[inline]
    fn rank(&self, &number: &u32) -> u64 {
        number.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl<T, A> Eventually<T, A> {
    /// Whether every run reaches a goal.
    pub fn holds(&self) -> bool {
        matches!(self, Self::Holds)
    }
}

impl<T: Debug, A: Debug> Display for Eventually<T, A> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let moves = |path: &Path<T, A>| counted(path.moves(), "move");
        match self {
            Self::Holds => write!(f, "every run reaches a goal"),
            Self::Stops(run) => {
                write!(f, "a run stops short of a goal after {}", moves(run))?;
                write_trace(f, run)
            }
            Self::Lasso { stem, cycle } => {
                write!(f, "a run enters a cycle with no goal after {}", moves(stem))?;
                write_trace(f, stem)?;
                write!(f, "\nand then repeats {} for ever", moves(cycle))?;
                write_moves(f, cycle, stem.moves())
            }
        }
    }
}
