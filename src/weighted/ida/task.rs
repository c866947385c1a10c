//! A task: the depth-first search of some subtrees, under a threshold on f.

use std::borrow::Cow;

use super::pruning::MoveRule;
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::monitor::expansion_limit;
use crate::search::samples::spread;
use crate::space::{Arithmetic, Cost, Sum, Weighted, add_cost, add_estimate, visit};
use crate::store::MemoryBudget;
use crate::store::budget::bytes;
use crate::store::heap::heap_of;
use crate::store::on_path::OnPath;
use crate::weighted::best_first::{Route, RouteOf};
use crate::weighted::bound::Bound;

/// Under symmetry a successor is compared with this many of its siblings, so that an expansion
/// takes linear time.
const SIBLINGS_COMPARED: usize = 32;
/// Handing over a state copies the path to it, so deeper ones stay with their task.
#[cfg(feature = "rayon")]
const DEEPEST_SHARED: usize = 1024;

/// What a task knows of a state on its stack.
#[derive(Clone, Copy)]
struct NodeInfo<C: Cost> {
    edge_cost: C,
    g: Sum<C>,
    h: C,
    depth: usize,
    /// The number of the move that led here. It means nothing at a start.
    last_move: u32,
}

/// What a task has learnt, beyond its goal.
pub struct Findings<C: Cost> {
    /// The least f that went over the threshold.
    pub next_threshold: Option<Sum<C>>,
    /// A g and an edge cost whose sum has overflowed.
    pub overflow: Option<(C, C)>,
    /// The successors examined and the states expanded.
    pub found: u64,
    pub expanded: u64,
}

impl<C: Cost> Findings<C> {
    pub const NONE: Self = Self {
        next_threshold: None,
        overflow: None,
        found: 0,
        expanded: 0,
    };

    /// Notes an f that has gone over the threshold.
    #[inline]
    pub fn note_cutoff(&mut self, f: Sum<C>) {
        // After the first few this changes nothing, so the branch is predicted.
        if self.next_threshold.is_none_or(|next| f.value < next.value) {
            self.next_threshold = Some(f);
        }
    }
}

/// What stays the same during an iteration.
pub struct Iteration<'a, S: Weighted, G> {
    pub space: &'a S,
    pub goal: &'a G,
    pub threshold: Sum<S::Cost>,
    pub within: Bound<S::Cost>,
    pub memory: &'a MemoryBudget,
    /// The limit on expansions, once it is used up.
    pub spent_limit: Option<u64>,
}

impl<S: Weighted, G> Iteration<'_, S, G> {
    #[inline]
    fn heap_of(&self, state: &S::State) -> u64 {
        heap_of(self.space, state, self.memory)
    }
}

/// The depth of a goal on its task's path, and its cost.
pub type GoalAt<C> = Option<(usize, C)>;

/// Neither the path nor the stack shrinks: old entries are overwritten, which reuses the heap that they own.
pub struct DfsTask<S: Weighted> {
    /// Both routes have costs only if those are the space's actions.
    pub path: RouteOf<S>,
    on_path: OnPath,
    stack: Stack<S>,
    pub findings: Findings<S::Cost>,
    /// The path to the first state with the least h.
    promising: RouteOf<S>,
    least_h: Option<S::Cost>,
    /// How many states at the front of `path` are still those of `promising`.
    in_common: usize,
}

impl<S: Weighted> Default for DfsTask<S> {
    fn default() -> Self {
        Self {
            path: Route::EMPTY,
            on_path: OnPath::default(),
            stack: Stack {
                entries: Vec::new(),
                height: 0,
                heap: HeapAccount::default(),
            },
            findings: Findings::NONE,
            promising: Route::EMPTY,
            least_h: None,
            in_common: 0,
        }
    }
}

impl<S: Weighted> DfsTask<S> {
    /// Readies this for a new search.
    pub fn restart(&mut self, memory: &MemoryBudget) {
        self.stack.entries.clear();
        self.stack.height = 0;
        self.stack.heap = HeapAccount::default();
        self.findings = Findings::NONE;
        self.least_h = None;
        self.in_common = 0;
        let mut held = bytes(&self.stack.entries) + self.on_path.bytes();
        for route in [&mut self.path, &mut self.promising] {
            route.truncate(0);
            held += bytes(&route.states) + bytes(&route.costs);
        }
        memory.inherit(self, held);
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        self.stack.height == 0
    }

    /// The least h so far, and the path to it.
    pub fn lead(&self) -> Option<(S::Cost, &RouteOf<S>)> {
        Some((self.least_h?, &self.promising))
    }

    /// The states on which a stopped search samples its heuristic.
    pub fn sampled(&self) -> impl Iterator<Item = &S::State> + Clone {
        let open = spread(&self.stack.entries).map(|(state, _)| state);
        spread(&self.path.states).chain(open)
    }

    /// Makes the starts that are within the threshold the only open states.
    pub fn push_starts<G>(
        &mut self,
        starts: &[S::State],
        iteration: &Iteration<'_, S, G>,
        mut heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<(), Error> {
        self.stack.height = 0;
        for start in starts.iter().rev() {
            let info = NodeInfo {
                edge_cost: S::Cost::no_cost(),
                g: Sum::zero(),
                h: heuristic(start),
                depth: 0,
                last_move: 0,
            };
            self.stack.push_unless_pruned(
                Cow::Borrowed(start),
                info,
                &mut self.findings,
                iteration,
            )?;
        }
        self.findings.found += starts.len() as u64;
        Ok(())
    }

    /// Runs for some `steps`, or until it has found more than `most_found`.
    #[inline(never)]
    pub fn run<G: Goal<S>>(
        &mut self,
        steps: u64,
        most_found: u64,
        iteration: &Iteration<'_, S, G>,
        rule: impl MoveRule<S>,
        mut heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<GoalAt<S::Cost>, Error> {
        let Iteration { space, memory, .. } = *iteration;
        for _ in 0..steps {
            if self.is_finished() || self.findings.found > most_found {
                break;
            }
            let top = self.stack.height - 1;
            let (ref state, info) = self.stack.entries[top];
            let depth = info.depth;
            if !self
                .on_path
                .admits(&self.path.states[..depth], state, memory)?
            {
                self.stack.height = top;
                continue;
            }
            let heap = &mut self.stack.heap;
            put(
                &mut self.path,
                depth,
                state,
                info.edge_cost,
                heap,
                iteration,
            )?;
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
    #[inline]
    fn expand<G, R: MoveRule<S>>(
        &mut self,
        top: usize,
        info: NodeInfo<S::Cost>,
        iteration: &Iteration<'_, S, G>,
        rule: R,
        mut heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<(), Error> {
        let space = iteration.space;
        let NodeInfo { g, depth, .. } = info;
        let last_move = (depth > 0).then_some(info.last_move);
        let state = &self.path.states[depth];
        let parent = self.path.states[..depth].last();
        let mut found = 0;
        let mut refusal = None;
        self.stack.height = top;
        visit(
            space,
            state,
            #[inline(always)]
            |action, next| {
                let Some(number) = rule.admit(space, last_move, &action) else {
                    return;
                };
                let edge_cost = space.cost(state, &action, &next);
                let next = match R::CANONICAL {
                    Some(canonical) => Cow::Owned(canonical(space, &next)),
                    None => next,
                };
                // The parent is by far the commonest duplicate, and needs no h. An invalid cost
                // is let through, to become an error.
                if parent == Some(&next) && edge_cost.is_valid_cost() {
                    return;
                }
                if R::CANONICAL.is_some() && self.stack.has_duplicate(top, &next, edge_cost) {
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
                        self.stack
                            .push_unless_pruned(next, child, &mut self.findings, iteration)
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
        if let Some(error) = refusal {
            iteration.memory.note_lost_successors(&error);
            // The state is open again, and a successor may have taken its place.
            self.stack.entries[top] = (state.clone(), info);
            self.stack.height = top + 1;
            return Err(error);
        }
        self.findings.found += found;
        self.findings.expanded += 1;
        Ok(())
    }

    #[cold]
    fn note_lead<G>(
        &mut self,
        depth: usize,
        h: S::Cost,
        iteration: &Iteration<'_, S, G>,
    ) -> Result<(), Error> {
        let (path, promising, memory) = (&self.path, &mut self.promising, iteration.memory);
        let missing = (depth + 1).saturating_sub(promising.states.len());
        memory.reserve(&mut promising.states, missing)?;
        let mut costs = &[][..];
        if S::ACTION_OF_COST.is_some() {
            memory.reserve(&mut promising.costs, missing)?;
            costs = &path.costs[self.in_common..=depth];
        }
        let heap = |states: &[_]| states.iter().map(|state| iteration.heap_of(state)).sum();
        let old = &promising.states[self.in_common..];
        let new = &path.states[self.in_common..=depth];
        self.stack.heap.exchange(heap(old), heap(new), memory)?;
        promising.truncate(self.in_common);
        promising.states.extend_from_slice(new);
        promising.costs.extend_from_slice(costs);
        self.least_h = Some(h);
        self.in_common = depth + 1;
        Ok(())
    }
}

/// Handing work from one task to another.
#[cfg(feature = "rayon")]
impl<S: Weighted> DfsTask<S> {
    /// Whether it has an open state that another task may take over.
    pub fn can_share(&self) -> bool {
        let next = self.stack.entries[..self.stack.height].last();
        next.is_some_and(|(_, info)| info.depth <= DEEPEST_SHARED)
    }

    pub fn give_up(&mut self) {
        self.stack.height = 0;
    }

    /// Takes the next open state of `other`, with the path to it. This task must be finished.
    pub fn take_over<G>(
        &mut self,
        other: &mut Self,
        iteration: &Iteration<'_, S, G>,
    ) -> Result<(), Error> {
        let (ref open, info) = other.stack.entries[other.stack.height - 1];
        let (path, heap) = (&mut self.path, &mut self.stack.heap);
        self.in_common = 0;
        for (depth, state) in other.path.states[..info.depth].iter().enumerate() {
            self.on_path
                .admits(&path.states[..depth], state, iteration.memory)?;
            let edge_cost = other.path.costs.get(depth).copied();
            let edge_cost = edge_cost.unwrap_or(S::Cost::no_cost());
            put(path, depth, state, edge_cost, heap, iteration)?;
        }
        self.stack
            .push_unless_pruned(Cow::Borrowed(open), info, &mut self.findings, iteration)?;
        other.stack.height -= 1;
        Ok(())
    }
}

/// Makes `state` the one at `depth` of a path that is at least that long.
#[inline]
fn put<S: Weighted, G>(
    path: &mut RouteOf<S>,
    depth: usize,
    state: &S::State,
    edge_cost: S::Cost,
    heap: &mut HeapAccount,
    iteration: &Iteration<'_, S, G>,
) -> Result<(), Error> {
    let memory = iteration.memory;
    if let Some(slot) = path.states.get_mut(depth) {
        heap.exchange(iteration.heap_of(slot), iteration.heap_of(state), memory)?;
        slot.clone_from(state);
    } else {
        memory.reserve(&mut path.states, 1)?;
        heap.exchange(0, iteration.heap_of(state), memory)?;
        path.states.push(state.clone());
    }
    if S::ACTION_OF_COST.is_some() {
        path.costs.truncate(depth);
        memory.push(&mut path.costs, edge_cost)?;
    }
    Ok(())
}

/// The heap that a task's states own. The memory budget is told only of each new peak.
#[derive(Default)]
struct HeapAccount {
    held: u64,
    charged: u64,
}

impl HeapAccount {
    #[inline]
    fn exchange(&mut self, old: u64, new: u64, memory: &MemoryBudget) -> Result<(), Error> {
        if new != old {
            let held = (self.held + new).saturating_sub(old);
            memory.charge(held.saturating_sub(self.charged))?;
            self.charged = self.charged.max(held);
            self.held = held;
        }
        Ok(())
    }
}

/// The states that are within the threshold, and are yet to be expanded: the first `height` entries.
struct Stack<S: Weighted> {
    entries: Vec<(S::State, NodeInfo<S::Cost>)>,
    height: usize,
    heap: HeapAccount,
}

impl<S: Weighted> Stack<S> {
    /// Whether a move that costs no more has put `state` on the stack since its height was `first`.
    #[inline]
    fn has_duplicate(&self, first: usize, state: &S::State, edge_cost: S::Cost) -> bool {
        let siblings = &self.entries[first..self.height];
        let mut compared = siblings.iter().take(SIBLINGS_COMPARED);
        compared.any(|(sibling, info)| sibling == state && info.edge_cost <= edge_cost)
    }

    /// Forcing this and its caller in `expand` inline saves a closure space 7 to 13% of its instructions.
    #[inline(always)]
    fn push_unless_pruned<G>(
        &mut self,
        state: Cow<'_, S::State>,
        info: NodeInfo<S::Cost>,
        findings: &mut Findings<S::Cost>,
        iteration: &Iteration<'_, S, G>,
    ) -> Result<(), Error> {
        let Iteration { within, memory, .. } = iteration;
        let f = add_estimate(info.g.value, info.h)?;
        if within.excludes_g(info.g) || within.excludes_f(f, info.h) {
            return Ok(());
        }
        // An f that is over the threshold only through rounding would cost an iteration of its own.
        let f = info.g.plus(info.h);
        if f.exceeds(iteration.threshold) {
            findings.note_cutoff(f);
            return Ok(());
        }
        let heap = iteration.heap_of(&state);
        if let Some((slot, slot_info)) = self.entries.get_mut(self.height) {
            self.heap.exchange(iteration.heap_of(slot), heap, memory)?;
            match state {
                Cow::Owned(state) => *slot = state,
                Cow::Borrowed(state) => slot.clone_from(state),
            }
            *slot_info = info;
        } else {
            memory.reserve(&mut self.entries, 1)?;
            self.heap.exchange(0, heap, memory)?;
            self.entries.push((state.into_owned(), info));
        }
        self.height += 1;
        Ok(())
    }
}
