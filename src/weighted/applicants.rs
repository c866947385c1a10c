//! The successors of a beam's last layer, from which it picks the next.
//!
//! States with thousands of moves would pile up far more of them than the beam is wide. So a crowd
//! is cut down, in short steps, to those that still have a chance.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::mem::{needs_drop, take};

use crate::error::Error;
use crate::space::{Cost, SearchSpace, by_cost};
use crate::store::MemoryBudget;
use crate::store::fused::heap_of;
use crate::store::hashing::scatter;
use crate::store::nodes::Node;
use crate::store::offers::Offer;

/// A crowd has at least this many applicants, and this many for each place in the beam.
const SMALLEST_CROWD: usize = 1 << 16;
const CROWD_A_PLACE: usize = 16;
const MARKS_A_PLACE: usize = 8;
/// One step shortlists or drops this many.
const STEP: usize = 64;

pub struct Applicants<T, C> {
    /// Best first. A state may be there many times.
    heap: BinaryHeap<Applicant<T, C>>,
    /// How many make a crowd.
    crowd: usize,
    width: usize,
    chore: Option<Chore<T, C>>,
    /// Those that return to the heap once the others are dropped.
    shortlist: Vec<Applicant<T, C>>,
}

enum Chore<T, C> {
    /// Each shortlisted state sets the mark that its hash picks. Equal states share a mark, so once
    /// there is a mark for each place, the shortlist can fill the beam.
    Shortlist {
        marks: Vec<bool>,
        marked: usize,
    },
    Drop(Vec<Applicant<T, C>>),
}

impl<T, C: Cost> Applicants<T, C> {
    /// For a beam of this `width`.
    pub fn new(width: usize) -> Self {
        Self {
            heap: BinaryHeap::new(),
            crowd: width.saturating_mul(CROWD_A_PLACE).max(SMALLEST_CROWD),
            width,
            chore: None,
            shortlist: Vec::new(),
        }
    }

    /// Whether [`tend`](Self::tend) must be called before anything else.
    #[inline]
    pub fn need_tending(&self) -> bool {
        self.chore.is_some() || self.heap.len() >= self.crowd
    }

    #[inline]
    pub fn best(&self) -> Option<&Applicant<T, C>> {
        self.heap.peek()
    }

    #[inline]
    pub fn take_best(&mut self) -> Option<Applicant<T, C>> {
        self.heap.pop()
    }

    /// Makes room to `push` one.
    #[inline]
    pub fn reserve(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        memory.reserve_heap(&mut self.heap, 1)
    }

    /// The memory budget must have counted what its state owns.
    #[inline]
    pub fn push(&mut self, applicant: Applicant<T, C>) {
        self.heap.push(applicant);
    }

    /// Leaves all that wait for `tend` to drop.
    pub fn dismiss(&mut self) {
        self.chore = Some(Chore::Drop(take(&mut self.heap).into_vec()));
    }
}

impl<T: Hash, C: Cost> Applicants<T, C> {
    /// Does one step of cutting down a crowd, or of dropping the dismissed.
    pub fn tend<S: SearchSpace<State = T>>(
        &mut self,
        space: &S,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        match &mut self.chore {
            None => {
                let mut marks = Vec::new();
                memory.renew(&mut marks, self.width * MARKS_A_PLACE)?;
                marks.resize(self.width * MARKS_A_PLACE, false);
                self.chore = Some(Chore::Shortlist { marks, marked: 0 });
            }
            Some(Chore::Shortlist { marks, marked }) => {
                memory.reserve(&mut self.shortlist, STEP)?;
                for _ in 0..STEP {
                    if *marked < self.width
                        && let Some(best) = self.heap.pop()
                    {
                        let mark = scatter(&best.offer.state, marks.len());
                        *marked += usize::from(!marks[mark]);
                        marks[mark] = true;
                        self.shortlist.push(best);
                    } else {
                        memory.free(marks);
                        self.dismiss();
                        break;
                    }
                }
            }
            Some(Chore::Drop(dismissed)) if needs_drop::<T>() && !dismissed.is_empty() => {
                let last = dismissed.drain(dismissed.len().saturating_sub(STEP)..);
                let heaps = last.map(|applicant| heap_of(space, &applicant.offer.state));
                memory.release(heaps.sum());
            }
            Some(Chore::Drop(buffer)) => {
                // If few could be ruled out, the next attempt waits, so the work stays linear.
                self.crowd = self.crowd.max(2 * self.shortlist.len());
                // The buffer was the heap's, so the shortlist fits.
                buffer.clear();
                buffer.append(&mut self.shortlist);
                self.heap = take(buffer).into();
                self.chore = None;
            }
        }
        Ok(())
    }
}

/// A successor that may be let into the next layer. The best is the greatest.
pub struct Applicant<T, C> {
    pub priority: C,
    pub estimate: C,
    pub cost: C,
    pub parent: u32,
    pub offer: Offer<T, C>,
}

impl<T, C> Applicant<T, C> {
    /// With the cost of its last move.
    pub fn into_node(self) -> (Node<T, C>, C) {
        let Self {
            cost,
            parent,
            offer,
            ..
        } = self;
        (
            Node {
                state: offer.state,
                cost,
                parent,
            },
            offer.step,
        )
    }
}

impl<T, C: Cost> Ord for Applicant<T, C> {
    fn cmp(&self, other: &Self) -> Ordering {
        // A huge estimate can swallow the difference between two ways to one state.
        by_cost(&other.priority, &self.priority)
            .then_with(|| by_cost(&other.estimate, &self.estimate))
            .then_with(|| by_cost(&other.cost, &self.cost))
    }
}

impl<T, C: Cost> PartialOrd for Applicant<T, C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T, C: Cost> Eq for Applicant<T, C> {}

impl<T, C: Cost> PartialEq for Applicant<T, C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}
