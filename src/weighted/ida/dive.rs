//! One depth-first search under a bound.

use std::borrow::Cow;
use std::hash::Hash;

use super::pruning::MoveRule;
use super::trail::Trail;
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::monitor::expansion_limit;
use crate::search::samples::spread;
use crate::space::{Cost, Sum, Weighted, add_cost, add_estimate, visit};
use crate::store::MemoryBudget;
use crate::store::budget::bytes;
use crate::store::heap::heap_of;
use crate::store::on_path::OnPath;
use crate::weighted::bound::Bound;

/// Under symmetry a successor is compared with this many of its siblings, so that a hub stays linear.
const SIBLINGS_COMPARED: usize = 32;

/// A state that is within the bound and waits its turn.
#[derive(Clone, Debug)]
pub struct Waiting<T, C: Cost> {
    pub state: T,
    pub arrival: Arrival<C>,
}

/// How a dive has come to a state.
#[derive(Clone, Copy, Debug)]
pub struct Arrival<C: Cost> {
    /// The cost of the last move, and of the whole path.
    step: C,
    cost: Sum<C>,
    estimate: C,
    pub depth: usize,
    /// The number of the move that led here. It means nothing at a start.
    last_move: u32,
}

/// What dives have learnt, beyond their goal.
#[derive(Clone, Copy, Debug)]
pub struct Findings<C: Cost> {
    /// The least cost plus estimate that went over the bound.
    pub next_bound: Option<Sum<C>>,
    /// A cost and a step whose sum has overflowed.
    pub overflow: Option<(C, C)>,
    /// The successors examined and the states expanded.
    pub found: u64,
    pub expanded: u64,
}

impl<C: Cost> Default for Findings<C> {
    fn default() -> Self {
        Self {
            next_bound: None,
            overflow: None,
            found: 0,
            expanded: 0,
        }
    }
}

/// Keeps the least of the priorities that have gone over the bound.
#[inline(always)]
pub fn lower_to<C: Cost>(next_bound: &mut Option<Sum<C>>, priority: Sum<C>) {
    // After the first few this changes nothing, so the branch is predicted.
    if next_bound.is_none_or(|next| priority.value < next.value) {
        *next_bound = Some(priority);
    }
}

/// What stays the same during a dive.
#[derive(Debug)]
pub struct Terrain<'a, S: Weighted, G> {
    pub space: &'a S,
    pub goal: &'a G,
    pub bound: Sum<S::Cost>,
    pub within: Bound<S::Cost>,
    pub memory: &'a MemoryBudget,
    /// The limit on expansions, once it is used up.
    pub spent_limit: Option<u64>,
}

/// Neither stack ever shrinks: old entries are overwritten, which reuses the heap that they own.
#[derive(Debug)]
pub struct Dive<T, C: Cost> {
    path: Vec<T>,
    /// The cost of the move to each state of the path, if those are the space's actions.
    steps: Vec<C>,
    on_path: OnPath,
    stack: Vec<Waiting<T, C>>,
    height: usize,
    heap: HeapAccount,
    pub findings: Findings<C>,
    /// The path to the first state with the least estimate.
    promising_path: Vec<T>,
    promising_steps: Vec<C>,
    least_estimate: Option<C>,
    /// How many states at the front of `path` are still those of `promising_path`.
    in_common: usize,
}

/// The heap that a dive's states own. The memory budget is told only of each new peak.
#[derive(Debug, Default)]
struct HeapAccount {
    held: u64,
    paid: u64,
}

impl HeapAccount {
    #[inline(always)]
    fn exchange(&mut self, old: u64, new: u64, memory: &MemoryBudget) -> Result<(), Error> {
        if new != old {
            let held = (self.held + new).saturating_sub(old);
            memory.charge(held.saturating_sub(self.paid))?;
            self.paid = self.paid.max(held);
            self.held = held;
        }
        Ok(())
    }
}

impl<T, C: Cost> Default for Dive<T, C> {
    fn default() -> Self {
        Self {
            path: Vec::new(),
            steps: Vec::new(),
            on_path: OnPath::default(),
            stack: Vec::new(),
            height: 0,
            heap: HeapAccount::default(),
            findings: Findings::default(),
            promising_path: Vec::new(),
            promising_steps: Vec::new(),
            least_estimate: None,
            in_common: 0,
        }
    }
}

impl<T: Clone + Eq + Hash, C: Cost> Dive<T, C> {
    /// Readies this for a new search.
    pub fn restart(&mut self, memory: &MemoryBudget) {
        self.path.clear();
        self.steps.clear();
        self.stack.clear();
        self.height = 0;
        self.heap = HeapAccount::default();
        self.findings = Findings::default();
        self.promising_path.clear();
        self.promising_steps.clear();
        self.least_estimate = None;
        self.in_common = 0;
        let paths = bytes(&self.path) + bytes(&self.promising_path);
        let steps = bytes(&self.steps) + bytes(&self.promising_steps);
        memory.inherit(
            self,
            paths + steps + bytes(&self.stack) + self.on_path.bytes(),
        );
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        self.height == 0
    }

    /// The path to the state at `depth`.
    pub fn trail(&self, depth: usize) -> Trail<'_, T, C> {
        Trail::new(&self.path[..=depth], &self.steps)
    }

    /// The least estimate so far, and the path to it.
    pub fn lead(&self) -> Option<(C, Trail<'_, T, C>)> {
        let trail = Trail::new(&self.promising_path, &self.promising_steps);
        self.least_estimate.zip(Some(trail))
    }

    /// The states on which a stopped search samples its heuristic.
    pub fn sampled(&self) -> impl Iterator<Item = &T> + Clone {
        let waiting = spread(&self.stack).map(|waiting| &waiting.state);
        spread(&self.path).chain(waiting)
    }

    /// Puts the starts that are within the bound on the empty stack.
    pub fn offer_starts<S: Weighted<State = T, Cost = C>, G>(
        &mut self,
        starts: &[T],
        terrain: &Terrain<'_, S, G>,
        mut heuristic: impl FnMut(&T) -> C,
    ) -> Result<(), Error> {
        let mut stack = StackWriter::new(&mut self.stack, 0, &mut self.heap, None, terrain);
        for start in starts.iter().rev() {
            let arrival = Arrival {
                step: C::no_cost(),
                cost: Sum::zero(),
                estimate: heuristic(start),
                depth: 0,
                last_move: 0,
            };
            stack.offer(Cow::Borrowed(start), arrival)?;
        }
        self.height = stack.height;
        self.findings.next_bound = stack.next_bound;
        self.findings.found += starts.len() as u64;
        Ok(())
    }

    /// Goes on for some `steps`, or until it has found more than `most_found`. Gives the depth and
    /// the cost of a goal, to which `trail` then leads.
    #[inline(never)]
    pub fn run<S: Weighted<State = T, Cost = C>, G: Goal<S>>(
        &mut self,
        steps: u64,
        most_found: u64,
        terrain: &Terrain<'_, S, G>,
        rule: impl MoveRule<S>,
        mut heuristic: impl FnMut(&T) -> C,
    ) -> Result<Option<(usize, C)>, Error> {
        let Terrain { space, memory, .. } = *terrain;
        for _ in 0..steps {
            let Some(top) = self
                .height
                .checked_sub(1)
                .filter(|_| self.findings.found <= most_found)
            else {
                break;
            };
            let Waiting { ref state, arrival } = self.stack[top];
            let depth = arrival.depth;
            if !self.on_path.admits(&self.path[..depth], state, memory)? {
                self.height = top;
                continue;
            }
            put(&mut self.path, depth, state, &mut self.heap, terrain)?;
            put_step::<S>(&mut self.steps, depth, arrival.step, memory)?;
            self.in_common = self.in_common.min(depth);
            if terrain.goal.is_reached(space, state) {
                return Ok(Some((depth, arrival.cost.value)));
            }
            if self
                .least_estimate
                .is_none_or(|least| arrival.estimate < least)
            {
                self.note_lead(depth, arrival.estimate, terrain)?;
            }
            if let Some(most) = terrain.spent_limit {
                return Err(expansion_limit(most));
            }
            self.expand(top, arrival, terrain, rule, &mut heuristic)?;
        }
        Ok(None)
    }

    /// Replaces the state on `top` of the stack, which is on the path too, by its successors.
    #[inline(always)]
    fn expand<S: Weighted<State = T, Cost = C>, G, R: MoveRule<S>>(
        &mut self,
        top: usize,
        arrival: Arrival<C>,
        terrain: &Terrain<'_, S, G>,
        rule: R,
        mut heuristic: impl FnMut(&T) -> C,
    ) -> Result<(), Error> {
        let space = terrain.space;
        let Arrival { cost, depth, .. } = arrival;
        let last_move = (depth > 0).then_some(arrival.last_move);
        let state = &self.path[depth];
        let parent = self.path[..depth].last();
        let next_bound = self.findings.next_bound;
        let mut stack = StackWriter::new(&mut self.stack, top, &mut self.heap, next_bound, terrain);
        let mut found = 0;
        let mut refusal = None;
        visit(
            space,
            state,
            #[inline(always)]
            |action, next| {
                let Some(number) = rule.admit(space, last_move, &action) else {
                    return;
                };
                let real_step = R::CANONICAL.map(|_| space.cost(state, &action, &next));
                let next = rule.kept_for(space, next);
                let step = real_step.unwrap_or_else(|| space.cost(state, &action, &next));
                // The way straight back is by far the commonest repeat, and needs no estimate. A bad
                // cost goes on, to become an error.
                if parent == Some(&next) && step.is_valid_cost() {
                    return;
                }
                if R::CANONICAL.is_some() && stack.has_twin(top, &next, step) {
                    return;
                }
                found += 1;
                let offered = match add_cost(cost.value, step) {
                    Ok(Some(_)) => {
                        let onwards = Arrival {
                            step,
                            cost: cost.plus(step),
                            estimate: heuristic(&next),
                            depth: depth + 1,
                            last_move: number,
                        };
                        stack.offer(next, onwards)
                    }
                    Ok(None) => {
                        self.findings.overflow.get_or_insert((cost.value, step));
                        Ok(())
                    }
                    Err(error) => Err(error),
                };
                if let Err(error) = offered {
                    refusal.get_or_insert(error);
                }
            },
        )?;
        let StackWriter {
            height, next_bound, ..
        } = stack;
        if let Some(error) = refusal {
            terrain.memory.note_lost_successors(&error);
            // A successor may have taken its place.
            let state = state.clone();
            self.stack[top] = Waiting { state, arrival };
            return Err(error);
        }
        self.height = height;
        self.findings.next_bound = next_bound;
        self.findings.found += found;
        self.findings.expanded += 1;
        Ok(())
    }

    #[cold]
    fn note_lead<S: Weighted<State = T, Cost = C>, G>(
        &mut self,
        depth: usize,
        estimate: C,
        terrain: &Terrain<'_, S, G>,
    ) -> Result<(), Error> {
        let heap = |states: &[T]| {
            states
                .iter()
                .map(|state| heap_of(terrain.space, state, terrain.memory))
                .sum()
        };
        let new = &self.path[self.in_common..=depth];
        let missing = (depth + 1).saturating_sub(self.promising_path.len());
        terrain.memory.reserve(&mut self.promising_path, missing)?;
        if S::ACTION_OF_COST.is_some() {
            terrain.memory.reserve(&mut self.promising_steps, missing)?;
        }
        let old = &self.promising_path[self.in_common..];
        self.heap.exchange(heap(old), heap(new), terrain.memory)?;
        self.promising_path.truncate(self.in_common);
        self.promising_path.extend_from_slice(new);
        if S::ACTION_OF_COST.is_some() {
            self.promising_steps.truncate(self.in_common);
            self.promising_steps
                .extend_from_slice(&self.steps[self.in_common..=depth]);
        }
        self.least_estimate = Some(estimate);
        self.in_common = depth + 1;
        Ok(())
    }
}

/// Handing work from one dive to another.
#[cfg(feature = "rayon")]
impl<T: Clone + Eq + Hash, C: Cost> Dive<T, C> {
    /// The state whose turn is next.
    pub fn top(&self) -> Option<&Waiting<T, C>> {
        self.stack[..self.height].last()
    }

    pub fn give_up(&mut self) {
        self.height = 0;
    }

    /// Takes the next waiting state of `other`, with the path to it. This dive must be finished.
    pub fn take_over<S: Weighted<State = T, Cost = C>, G>(
        &mut self,
        other: &mut Self,
        terrain: &Terrain<'_, S, G>,
    ) -> Result<(), Error> {
        let waiting = &other.stack[other.height - 1];
        self.in_common = 0;
        for (depth, state) in other.path[..waiting.arrival.depth].iter().enumerate() {
            self.on_path
                .admits(&self.path[..depth], state, terrain.memory)?;
            put(&mut self.path, depth, state, &mut self.heap, terrain)?;
            if let Some(&step) = other.steps.get(depth) {
                put_step::<S>(&mut self.steps, depth, step, terrain.memory)?;
            }
        }
        let mut stack = StackWriter::new(&mut self.stack, 0, &mut self.heap, None, terrain);
        stack.offer(Cow::Borrowed(&waiting.state), waiting.arrival)?;
        self.height = stack.height;
        other.height -= 1;
        Ok(())
    }
}

/// Makes `state` the one at `depth` of a path that is at least that long.
#[inline(always)]
fn put<S: Weighted, G>(
    path: &mut Vec<S::State>,
    depth: usize,
    state: &S::State,
    heap: &mut HeapAccount,
    terrain: &Terrain<'_, S, G>,
) -> Result<(), Error> {
    let Terrain { space, memory, .. } = *terrain;
    if let Some(slot) = path.get_mut(depth) {
        heap.exchange(
            heap_of(space, slot, memory),
            heap_of(space, state, memory),
            memory,
        )?;
        slot.clone_from(state);
    } else {
        memory.reserve(path, 1)?;
        heap.exchange(0, heap_of(space, state, memory), memory)?;
        path.push(state.clone());
    }
    Ok(())
}

/// Like `put`, for the cost of the move to that state. Only a closure's are kept.
#[inline(always)]
fn put_step<S: Weighted>(
    steps: &mut Vec<S::Cost>,
    depth: usize,
    step: S::Cost,
    memory: &MemoryBudget,
) -> Result<(), Error> {
    if S::ACTION_OF_COST.is_none() {
        return Ok(());
    }
    steps.truncate(depth);
    memory.push(steps, step)
}

/// The stack while one state's successors go on it. The dive takes its copies back if all went well.
struct StackWriter<'a, S: Weighted> {
    stack: &'a mut Vec<Waiting<S::State, S::Cost>>,
    height: usize,
    heap: &'a mut HeapAccount,
    next_bound: Option<Sum<S::Cost>>,
    space: &'a S,
    bound: Sum<S::Cost>,
    within: &'a Bound<S::Cost>,
    memory: &'a MemoryBudget,
}

impl<'a, S: Weighted> StackWriter<'a, S> {
    #[inline(always)]
    fn new<G>(
        stack: &'a mut Vec<Waiting<S::State, S::Cost>>,
        height: usize,
        heap: &'a mut HeapAccount,
        next_bound: Option<Sum<S::Cost>>,
        terrain: &'a Terrain<'a, S, G>,
    ) -> Self {
        let Terrain {
            space,
            bound,
            memory,
            ..
        } = *terrain;
        Self {
            stack,
            height,
            heap,
            next_bound,
            space,
            bound,
            within: &terrain.within,
            memory,
        }
    }

    /// Whether a move that is no dearer has put `state` on the stack since its height was `first`.
    #[inline]
    fn has_twin(&self, first: usize, state: &S::State, step: S::Cost) -> bool {
        let mut siblings = self.stack[first..self.height]
            .iter()
            .take(SIBLINGS_COMPARED);
        siblings.any(|sibling| sibling.state == *state && sibling.arrival.step <= step)
    }

    #[inline(always)]
    fn offer(&mut self, state: Cow<'_, S::State>, arrival: Arrival<S::Cost>) -> Result<(), Error> {
        let f = add_estimate(arrival.cost.value, arrival.estimate)?;
        if self.within.excludes(arrival.cost) || self.within.rules_out(f, arrival.estimate) {
            return Ok(());
        }
        // An f that is over the threshold only through rounding would cost an iteration of its own.
        let f = arrival.cost.plus(arrival.estimate);
        if f.exceeds(self.bound) {
            lower_to(&mut self.next_bound, f);
            return Ok(());
        }
        let heap = heap_of(self.space, &state, self.memory);
        if let Some(slot) = self.stack.get_mut(self.height) {
            self.heap.exchange(
                heap_of(self.space, &slot.state, self.memory),
                heap,
                self.memory,
            )?;
            match state {
                Cow::Owned(state) => slot.state = state,
                Cow::Borrowed(state) => slot.state.clone_from(state),
            }
            slot.arrival = arrival;
        } else {
            self.memory.reserve(self.stack, 1)?;
            self.heap.exchange(0, heap, self.memory)?;
            let state = state.into_owned();
            self.stack.push(Waiting { state, arrival });
        }
        self.height += 1;
        Ok(())
    }
}
