//! A task: the depth-first search of some subtrees, under a threshold on f.

use std::borrow::Cow;
use std::hash::Hash;

use super::path_view::PathView;
use super::pruning::MoveRule;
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

/// Under symmetry a successor is compared with this many of its siblings, so that an expansion
/// takes linear time.
const SIBLINGS_COMPARED: usize = 32;

/// A state that is within the threshold, and is yet to be expanded.
#[derive(Clone, Debug)]
pub struct OpenState<T, C: Cost> {
    pub state: T,
    pub info: NodeInfo<C>,
}

/// What a task knows of a state on its stack.
#[derive(Clone, Copy, Debug)]
pub struct NodeInfo<C: Cost> {
    edge_cost: C,
    g: Sum<C>,
    h: C,
    pub depth: usize,
    /// The number of the move that led here. It means nothing at a start.
    last_move: u32,
}

/// What tasks have learnt, beyond their goal.
#[derive(Clone, Copy, Debug)]
pub struct Findings<C: Cost> {
    /// The least f that went over the threshold.
    pub next_threshold: Option<Sum<C>>,
    /// A g and an edge cost whose sum has overflowed.
    pub overflow: Option<(C, C)>,
    /// The successors examined and the states expanded.
    pub found: u64,
    pub expanded: u64,
}

impl<C: Cost> Default for Findings<C> {
    fn default() -> Self {
        Self {
            next_threshold: None,
            overflow: None,
            found: 0,
            expanded: 0,
        }
    }
}

/// Keeps the least f that has gone over the threshold.
#[inline(always)]
pub fn lower_to<C: Cost>(next_threshold: &mut Option<Sum<C>>, f: Sum<C>) {
    // After the first few this changes nothing, so the branch is predicted.
    if next_threshold.is_none_or(|next| f.value < next.value) {
        *next_threshold = Some(f);
    }
}

/// What stays the same during an iteration.
#[derive(Debug)]
pub struct Iteration<'a, S: Weighted, G> {
    pub space: &'a S,
    pub goal: &'a G,
    pub threshold: Sum<S::Cost>,
    pub within: Bound<S::Cost>,
    pub memory: &'a MemoryBudget,
    /// The limit on expansions, once it is used up.
    pub spent_limit: Option<u64>,
}

/// Neither stack ever shrinks: old entries are overwritten, which reuses the heap that they own.
#[derive(Debug)]
pub struct DfsTask<T, C: Cost> {
    path: Vec<T>,
    /// The cost of the move to each state of the path, if those are the space's actions.
    edge_costs: Vec<C>,
    on_path: OnPath,
    stack: Vec<OpenState<T, C>>,
    height: usize,
    heap: HeapAccount,
    pub findings: Findings<C>,
    /// The path to the first state with the least h.
    promising_path: Vec<T>,
    promising_edge_costs: Vec<C>,
    least_h: Option<C>,
    /// How many states at the front of `path` are still those of `promising_path`.
    in_common: usize,
}

/// The heap that a task's states own. The memory budget is told only of each new peak.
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

impl<T, C: Cost> Default for DfsTask<T, C> {
    fn default() -> Self {
        Self {
            path: Vec::new(),
            edge_costs: Vec::new(),
            on_path: OnPath::default(),
            stack: Vec::new(),
            height: 0,
            heap: HeapAccount::default(),
            findings: Findings::default(),
            promising_path: Vec::new(),
            promising_edge_costs: Vec::new(),
            least_h: None,
            in_common: 0,
        }
    }
}

impl<T: Clone + Eq + Hash, C: Cost> DfsTask<T, C> {
    /// Readies this for a new search.
    pub fn restart(&mut self, memory: &MemoryBudget) {
        self.path.clear();
        self.edge_costs.clear();
        self.stack.clear();
        self.height = 0;
        self.heap = HeapAccount::default();
        self.findings = Findings::default();
        self.promising_path.clear();
        self.promising_edge_costs.clear();
        self.least_h = None;
        self.in_common = 0;
        let paths = bytes(&self.path) + bytes(&self.promising_path);
        let edge_costs = bytes(&self.edge_costs) + bytes(&self.promising_edge_costs);
        memory.inherit(
            self,
            paths + edge_costs + bytes(&self.stack) + self.on_path.bytes(),
        );
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        self.height == 0
    }

    /// The path to the state at `depth`.
    pub fn path_view(&self, depth: usize) -> PathView<'_, T, C> {
        PathView::new(&self.path[..=depth], &self.edge_costs)
    }

    /// The least h so far, and the path to it.
    pub fn lead(&self) -> Option<(C, PathView<'_, T, C>)> {
        let path_view = PathView::new(&self.promising_path, &self.promising_edge_costs);
        self.least_h.zip(Some(path_view))
    }

    /// The states on which a stopped search samples its heuristic.
    pub fn sampled(&self) -> impl Iterator<Item = &T> + Clone {
        let open = spread(&self.stack).map(|open| &open.state);
        spread(&self.path).chain(open)
    }

    /// Puts the starts that are within the threshold on the empty stack.
    pub fn push_starts<S: Weighted<State = T, Cost = C>, G>(
        &mut self,
        starts: &[T],
        iteration: &Iteration<'_, S, G>,
        mut heuristic: impl FnMut(&T) -> C,
    ) -> Result<(), Error> {
        let mut stack = StackWriter::new(&mut self.stack, 0, &mut self.heap, None, iteration);
        for start in starts.iter().rev() {
            let info = NodeInfo {
                edge_cost: C::no_cost(),
                g: Sum::zero(),
                h: heuristic(start),
                depth: 0,
                last_move: 0,
            };
            stack.push_unless_pruned(Cow::Borrowed(start), info)?;
        }
        self.height = stack.height;
        self.findings.next_threshold = stack.next_threshold;
        self.findings.found += starts.len() as u64;
        Ok(())
    }

    /// Runs for some `steps`, or until it has found more than `most_found`. Gives the depth and
    /// the cost of a goal, to which `path_view` then leads.
    #[inline(never)]
    pub fn run<S: Weighted<State = T, Cost = C>, G: Goal<S>>(
        &mut self,
        steps: u64,
        most_found: u64,
        iteration: &Iteration<'_, S, G>,
        rule: impl MoveRule<S>,
        mut heuristic: impl FnMut(&T) -> C,
    ) -> Result<Option<(usize, C)>, Error> {
        let Iteration { space, memory, .. } = *iteration;
        for _ in 0..steps {
            let Some(top) = self
                .height
                .checked_sub(1)
                .filter(|_| self.findings.found <= most_found)
            else {
                break;
            };
            let OpenState { ref state, info } = self.stack[top];
            let depth = info.depth;
            if !self.on_path.admits(&self.path[..depth], state, memory)? {
                self.height = top;
                continue;
            }
            put(&mut self.path, depth, state, &mut self.heap, iteration)?;
            put_edge_cost::<S>(&mut self.edge_costs, depth, info.edge_cost, memory)?;
            self.in_common = self.in_common.min(depth);
            if iteration.goal.is_reached(space, state) {
                return Ok(Some((depth, info.g.value)));
            }
            if self.least_h.is_none_or(|least| info.h < least) {
                self.note_lead(depth, info.h, iteration)?;
            }
            if let Some(most) = iteration.spent_limit {
                return Err(expansion_limit(most));
            }
            self.expand(top, info, iteration, rule, &mut heuristic)?;
        }
        Ok(None)
    }

    /// Replaces the state on `top` of the stack, which is on the path too, by its successors.
    #[inline(always)]
    fn expand<S: Weighted<State = T, Cost = C>, G, R: MoveRule<S>>(
        &mut self,
        top: usize,
        info: NodeInfo<C>,
        iteration: &Iteration<'_, S, G>,
        rule: R,
        mut heuristic: impl FnMut(&T) -> C,
    ) -> Result<(), Error> {
        let space = iteration.space;
        let NodeInfo { g, depth, .. } = info;
        let last_move = (depth > 0).then_some(info.last_move);
        let state = &self.path[depth];
        let parent = self.path[..depth].last();
        let next_threshold = self.findings.next_threshold;
        let mut stack = StackWriter::new(
            &mut self.stack,
            top,
            &mut self.heap,
            next_threshold,
            iteration,
        );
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
                let real_cost = R::CANONICAL.map(|_| space.cost(state, &action, &next));
                let next = rule.kept_for(space, next);
                let edge_cost = real_cost.unwrap_or_else(|| space.cost(state, &action, &next));
                // The parent is by far the commonest duplicate, and needs no h. An invalid cost
                // is let through, to become an error.
                if parent == Some(&next) && edge_cost.is_valid_cost() {
                    return;
                }
                if R::CANONICAL.is_some() && stack.has_duplicate(top, &next, edge_cost) {
                    return;
                }
                found += 1;
                let pushed = match add_cost(g.value, edge_cost) {
                    Ok(Some(_)) => {
                        let child = NodeInfo {
                            edge_cost,
                            g: g.plus(edge_cost),
                            h: heuristic(&next),
                            depth: depth + 1,
                            last_move: number,
                        };
                        stack.push_unless_pruned(next, child)
                    }
                    Ok(None) => {
                        self.findings.overflow.get_or_insert((g.value, edge_cost));
                        Ok(())
                    }
                    Err(error) => Err(error),
                };
                if let Err(error) = pushed {
                    refusal.get_or_insert(error);
                }
            },
        )?;
        let StackWriter {
            height,
            next_threshold,
            ..
        } = stack;
        if let Some(error) = refusal {
            iteration.memory.note_lost_successors(&error);
            // A successor may have taken its place.
            let state = state.clone();
            self.stack[top] = OpenState { state, info };
            return Err(error);
        }
        self.height = height;
        self.findings.next_threshold = next_threshold;
        self.findings.found += found;
        self.findings.expanded += 1;
        Ok(())
    }

    #[cold]
    fn note_lead<S: Weighted<State = T, Cost = C>, G>(
        &mut self,
        depth: usize,
        h: C,
        iteration: &Iteration<'_, S, G>,
    ) -> Result<(), Error> {
        let heap = |states: &[T]| {
            states
                .iter()
                .map(|state| heap_of(iteration.space, state, iteration.memory))
                .sum()
        };
        let new = &self.path[self.in_common..=depth];
        let missing = (depth + 1).saturating_sub(self.promising_path.len());
        iteration
            .memory
            .reserve(&mut self.promising_path, missing)?;
        if S::ACTION_OF_COST.is_some() {
            iteration
                .memory
                .reserve(&mut self.promising_edge_costs, missing)?;
        }
        let old = &self.promising_path[self.in_common..];
        self.heap.exchange(heap(old), heap(new), iteration.memory)?;
        self.promising_path.truncate(self.in_common);
        self.promising_path.extend_from_slice(new);
        if S::ACTION_OF_COST.is_some() {
            self.promising_edge_costs.truncate(self.in_common);
            self.promising_edge_costs
                .extend_from_slice(&self.edge_costs[self.in_common..=depth]);
        }
        self.least_h = Some(h);
        self.in_common = depth + 1;
        Ok(())
    }
}

/// Handing work from one task to another.
#[cfg(feature = "rayon")]
impl<T: Clone + Eq + Hash, C: Cost> DfsTask<T, C> {
    /// The state that is expanded next.
    pub fn top(&self) -> Option<&OpenState<T, C>> {
        self.stack[..self.height].last()
    }

    pub fn give_up(&mut self) {
        self.height = 0;
    }

    /// Takes the next open state of `other`, with the path to it. This task must be finished.
    pub fn take_over<S: Weighted<State = T, Cost = C>, G>(
        &mut self,
        other: &mut Self,
        iteration: &Iteration<'_, S, G>,
    ) -> Result<(), Error> {
        let open = &other.stack[other.height - 1];
        self.in_common = 0;
        for (depth, state) in other.path[..open.info.depth].iter().enumerate() {
            self.on_path
                .admits(&self.path[..depth], state, iteration.memory)?;
            put(&mut self.path, depth, state, &mut self.heap, iteration)?;
            if let Some(&edge_cost) = other.edge_costs.get(depth) {
                put_edge_cost::<S>(&mut self.edge_costs, depth, edge_cost, iteration.memory)?;
            }
        }
        let mut stack = StackWriter::new(&mut self.stack, 0, &mut self.heap, None, iteration);
        stack.push_unless_pruned(Cow::Borrowed(&open.state), open.info)?;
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
    iteration: &Iteration<'_, S, G>,
) -> Result<(), Error> {
    let Iteration { space, memory, .. } = *iteration;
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
fn put_edge_cost<S: Weighted>(
    edge_costs: &mut Vec<S::Cost>,
    depth: usize,
    edge_cost: S::Cost,
    memory: &MemoryBudget,
) -> Result<(), Error> {
    if S::ACTION_OF_COST.is_none() {
        return Ok(());
    }
    edge_costs.truncate(depth);
    memory.push(edge_costs, edge_cost)
}

/// The stack while one state's successors go on it. The task takes its copies back if all went well.
struct StackWriter<'a, S: Weighted> {
    stack: &'a mut Vec<OpenState<S::State, S::Cost>>,
    height: usize,
    heap: &'a mut HeapAccount,
    next_threshold: Option<Sum<S::Cost>>,
    space: &'a S,
    threshold: Sum<S::Cost>,
    within: &'a Bound<S::Cost>,
    memory: &'a MemoryBudget,
}

impl<'a, S: Weighted> StackWriter<'a, S> {
    #[inline(always)]
    fn new<G>(
        stack: &'a mut Vec<OpenState<S::State, S::Cost>>,
        height: usize,
        heap: &'a mut HeapAccount,
        next_threshold: Option<Sum<S::Cost>>,
        iteration: &'a Iteration<'a, S, G>,
    ) -> Self {
        let Iteration {
            space,
            threshold,
            memory,
            ..
        } = *iteration;
        Self {
            stack,
            height,
            heap,
            next_threshold,
            space,
            threshold,
            within: &iteration.within,
            memory,
        }
    }

    /// Whether a move that is no dearer has put `state` on the stack since its height was `first`.
    #[inline]
    fn has_duplicate(&self, first: usize, state: &S::State, edge_cost: S::Cost) -> bool {
        let mut siblings = self.stack[first..self.height]
            .iter()
            .take(SIBLINGS_COMPARED);
        siblings.any(|sibling| sibling.state == *state && sibling.info.edge_cost <= edge_cost)
    }

    #[inline(always)]
    fn push_unless_pruned(
        &mut self,
        state: Cow<'_, S::State>,
        info: NodeInfo<S::Cost>,
    ) -> Result<(), Error> {
        let f = add_estimate(info.g.value, info.h)?;
        if self.within.excludes(info.g) || self.within.rules_out(f, info.h) {
            return Ok(());
        }
        // An f that is over the threshold only through rounding would cost an iteration of its own.
        let f = info.g.plus(info.h);
        if f.exceeds(self.threshold) {
            lower_to(&mut self.next_threshold, f);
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
            slot.info = info;
        } else {
            self.memory.reserve(self.stack, 1)?;
            self.heap.exchange(0, heap, self.memory)?;
            let state = state.into_owned();
            self.stack.push(OpenState { state, info });
        }
        self.height += 1;
        Ok(())
    }
}
