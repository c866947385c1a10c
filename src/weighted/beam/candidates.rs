//! The successors of a beam's last layer, from which it picks the next.
//!
//! States with thousands of moves would pile up far more of them than the beam is wide. So they
//! are pruned, in short steps, to those that still have a chance.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::mem::{needs_drop, take};

use crate::error::Error;
use crate::space::{Cost, Sum, by_cost};
use crate::store::MemoryBudget;
use crate::store::buffer::Successor;
use crate::store::hashing::scatter;
use crate::weighted::best_first::Problem;

/// Pruning waits for this many candidates, and this many for each place in the beam.
const FEWEST_PRUNED: usize = 1 << 16;
const PRUNED_A_PLACE: usize = 16;
const MARKS_A_PLACE: usize = 8;
/// One step shortlists or drops this many.
const STEP: usize = 64;

pub struct Candidates<T, C: Cost> {
    /// Best first. A state may be there many times.
    heap: BinaryHeap<BeamCandidate<T, C>>,
    /// How many there must be to prune.
    prune_at: usize,
    width: usize,
    phase: Option<Phase<T, C>>,
    /// Those that return to the heap once the others are dropped.
    shortlist: Vec<BeamCandidate<T, C>>,
    least_discarded: Option<C>,
}

enum Phase<T, C: Cost> {
    /// Each shortlisted state sets the mark that its hash picks. Equal states share a mark, so once
    /// there is a mark for each place, the shortlist can fill the beam.
    Shortlist {
        marks: Vec<bool>,
        marked: usize,
    },
    Drop(Vec<BeamCandidate<T, C>>),
}

impl<T, C: Cost> Candidates<T, C> {
    /// For a beam of this `width`.
    pub fn new(width: usize) -> Self {
        Self {
            heap: BinaryHeap::new(),
            prune_at: width.saturating_mul(PRUNED_A_PLACE).max(FEWEST_PRUNED),
            width,
            phase: None,
            shortlist: Vec::new(),
            least_discarded: None,
        }
    }

    /// Whether [`prune`](Self::prune) must be called before anything else.
    #[inline]
    pub fn need_pruning(&self) -> bool {
        self.phase.is_some() || self.heap.len() >= self.prune_at
    }

    #[inline]
    pub fn best(&self) -> Option<&BeamCandidate<T, C>> {
        self.heap.peek()
    }

    #[inline]
    pub fn take_best(&mut self) -> Option<BeamCandidate<T, C>> {
        self.heap.pop()
    }

    /// Makes room to `push` one.
    #[inline]
    pub fn reserve(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        memory.reserve_heap(&mut self.heap, 1)
    }

    /// The memory budget must have counted what its state owns.
    #[inline]
    pub fn push(&mut self, candidate: BeamCandidate<T, C>) {
        self.heap.push(candidate);
    }

    /// The least f of those that wait, or have been discarded or pruned. Between two layers of an
    /// exhaustive pass, every path that may beat the cutoff leads through one of them.
    pub fn least_f(&self) -> Option<C> {
        let best = self.best().map(|best| best.f);
        best.into_iter().chain(self.least_discarded).min_by(by_cost)
    }

    /// Leaves all that wait for `prune` to drop.
    pub fn discard_all(&mut self) {
        self.least_discarded = self.least_f();
        self.phase = Some(Phase::Drop(take(&mut self.heap).into_vec()));
    }
}

impl<T: Hash, C: Cost> Candidates<T, C> {
    /// Does one step of pruning, or of dropping the discarded.
    pub fn prune(
        &mut self,
        problem: &dyn Problem<T, C>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        match &mut self.phase {
            None => {
                let mut marks = Vec::new();
                memory.renew(&mut marks, self.width * MARKS_A_PLACE)?;
                marks.resize(self.width * MARKS_A_PLACE, false);
                self.phase = Some(Phase::Shortlist { marks, marked: 0 });
            }
            Some(Phase::Shortlist { marks, marked }) => {
                memory.reserve(&mut self.shortlist, STEP)?;
                for _ in 0..STEP {
                    if *marked < self.width
                        && let Some(best) = self.heap.pop()
                    {
                        let mark = scatter(&best.edge.state, marks.len());
                        *marked += usize::from(!marks[mark]);
                        marks[mark] = true;
                        self.shortlist.push(best);
                    } else {
                        memory.free(marks);
                        self.discard_all();
                        break;
                    }
                }
            }
            Some(Phase::Drop(discarded)) if needs_drop::<T>() && !discarded.is_empty() => {
                let last = discarded.drain(discarded.len().saturating_sub(STEP)..);
                let heaps = last.map(|candidate| problem.heap_of(&candidate.edge.state));
                memory.release(heaps.sum());
            }
            Some(Phase::Drop(buffer)) => {
                // If few could be ruled out, the next attempt waits, so the work stays linear.
                self.prune_at = self.prune_at.max(2 * self.shortlist.len());
                // The buffer was the heap's, so the shortlist fits.
                buffer.clear();
                buffer.append(&mut self.shortlist);
                self.heap = take(buffer).into();
                self.phase = None;
            }
        }
        Ok(())
    }
}

/// A successor that may be let into the next layer. The best is the greatest.
pub struct BeamCandidate<T, C: Cost> {
    pub f: C,
    pub h: C,
    pub g: Sum<C>,
    pub parent: u32,
    pub edge: Successor<T, C>,
}

impl<T, C: Cost> Ord for BeamCandidate<T, C> {
    fn cmp(&self, other: &Self) -> Ordering {
        // A huge h can swallow the difference between two paths to one state.
        by_cost(&other.f, &self.f)
            .then_with(|| by_cost(&other.h, &self.h))
            .then_with(|| by_cost(&other.g.value, &self.g.value))
    }
}

impl<T, C: Cost> PartialOrd for BeamCandidate<T, C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T, C: Cost> Eq for BeamCandidate<T, C> {}

impl<T, C: Cost> PartialEq for BeamCandidate<T, C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}
