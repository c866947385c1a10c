//! Two frontiers, one from the starts and one from the targets, that alternate by whole layers. The
//! first state that both find therefore lies on a shortest path.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::engine::{Answer, Engine, Keep, KeepsPaths};
use super::frontier::{InMemory, MemoryFrontier, Reached, SpaceAndGoal};
use super::search::{End, Layers, find_layer};
use crate::error::Error;
use crate::path::room_for_path;
use crate::search::goal::{Goal, Targets};
use crate::search::job::Job;
use crate::search::rules::Rules;
use crate::search::threads::OneThread;
use crate::space::{SearchSpace, visit};
use crate::stats::Stats;
use crate::store::{Hashing, MemoryBudget, VisitedSet};

/// The search is bidirectional, after [`both_ends`](crate::Bfs::both_ends).
pub struct BothEnds<T, H = FxBuildHasher> {
    forwards: Side<T>,
    backwards: Side<T>,
    hashing: Hashing<H>,
    expands_forwards: bool,
}

struct Side<T> {
    reached: Reached<T>,
    layers: Layers,
}

impl<T: Clone + Eq + Hash> Side<T> {
    fn restart(&mut self, keep: Keep, memory: &MemoryBudget) {
        self.reached.restart(keep, memory);
        self.layers = Layers::default();
    }

    /// The position of `meeting`. It is in the last layer, so the scan from the back is short.
    fn position_of(&self, meeting: &T) -> Option<usize> {
        let states = self.reached.store().items();
        states.iter().rposition(|state| state == meeting)
    }
}

/// The goal of one side: any state that the other side has found.
struct OtherSide<'a, S: SearchSpace, H> {
    store: &'a VisitedSet<S::State>,
    hashing: &'a Hashing<H>,
    rules: &'a Rules<S>,
}

impl<S: SearchSpace, H: BuildHasher> Goal<S> for OtherSide<'_, S, H> {
    fn is_reached(&self, space: &S, state: &S::State) -> bool {
        self.first_among(space, std::slice::from_ref(state))
            .is_some()
    }

    fn first_among(&self, space: &S, states: &[S::State]) -> Option<usize> {
        self.store.first_known(states, |state| {
            let rank = self.rules.rank(space, state);
            rank.unwrap_or_else(|| self.store.key(state, self.hashing))
        })
    }
}

impl<T, H> KeepsPaths for BothEnds<T, H> {}

impl<S, H, P> Engine<S, OneThread, Targets<S::State>, P> for BothEnds<S::State, H>
where
    S: SearchSpace,
    H: BuildHasher,
    P: FnMut(&Stats),
{
    fn search(
        &mut self,
        rules: &Rules<S>,
        _: &OneThread,
        keep: Keep,
        job: &mut Job<'_, '_, S, Targets<S::State>, P>,
    ) -> Result<Answer<S::State>, Error> {
        if job.fresh {
            // `try_second_half` walks from the meeting to a target.
            let keep_backwards = Keep {
                parents: keep.parents || !rules.undirected,
                ..keep
            };
            self.forwards.restart(keep, job.monitor.memory);
            self.backwards.restart(keep_backwards, job.monitor.memory);
            self.expands_forwards = false;
        }
        let answer = loop {
            // The length of the path, should the next layer reach the other side.
            let layers = self.forwards.layers.count() + self.backwards.layers.count();
            let distance = layers.saturating_sub(1);
            if distance > job.within {
                break Answer::no_goal(Vec::new());
            }
            let end = self.expand_one_side(rules, job)?;
            // A path whose actions must be found has all its states expanded later anyway.
            let is_replayed = keep.parents && S::ACTION_OF_EVERY_MOVE.is_none();
            if end == Some(End::Goal) && !is_replayed {
                self.try_second_half(rules, job.space)?;
            }
            match end {
                Some(End::Goal) if keep.parents => {
                    break Answer::goal(distance, self.path_states()?);
                }
                Some(End::Goal) => break Answer::goal(distance, Vec::new()),
                Some(_) => break Answer::no_goal(Vec::new()),
                None => {}
            }
            job.monitor.stats.depth = self.forwards.layers.count().checked_sub(1);
            job.monitor.report();
            self.expands_forwards = self.is_forwards_next();
        };
        let rank_of = |state: &S::State| rules.rank(job.space, state);
        for side in [&mut self.forwards, &mut self.backwards] {
            side.reached.release(&rank_of, job.monitor.deadline);
        }
        Ok(answer)
    }
}

impl<T: Clone + Eq + Hash, H> BothEnds<T, H> {
    pub(super) fn new(engine: InMemory<T, H>) -> Self {
        let side = |reached| Side {
            reached,
            layers: Layers::default(),
        };
        Self {
            forwards: side(engine.reached),
            backwards: side(Reached::default()),
            hashing: engine.hashing,
            expands_forwards: false,
        }
    }

    /// Finds one layer of one side, whose goal is any state of the other.
    fn expand_one_side<S: SearchSpace<State = T>, P: FnMut(&Stats)>(
        &mut self,
        rules: &Rules<S>,
        job: &mut Job<'_, '_, S, Targets<T>, P>,
    ) -> Result<Option<End>, Error>
    where
        H: BuildHasher,
    {
        let targets = Goal::<S>::listed(job.goal).unwrap_or_default();
        let (side, other, rules, starts) = if self.expands_forwards {
            (&mut self.forwards, &self.backwards, *rules, job.starts)
        } else {
            let reversed = rules.reversed().unwrap_or(*rules);
            (&mut self.backwards, &self.forwards, reversed, targets)
        };
        rules.check_repeat(job.space, starts, job.monitor)?;
        let goal = OtherSide {
            store: other.reached.store(),
            hashing: &self.hashing,
            rules: &rules,
        };
        let problem = SpaceAndGoal {
            rules: &rules,
            space: job.space,
            goal: &goal,
            memory: job.monitor.memory,
        };
        let mut frontier = MemoryFrontier::new(&mut side.reached, &problem, &self.hashing, starts);
        frontier.found_elsewhere = other.reached.found();
        find_layer(&mut frontier, &mut side.layers, 0, job.monitor)
    }

    /// The narrower side goes next, unless it has already had far more work. Otherwise an endless
    /// corridor on one side would keep the other from ever running out.
    fn is_forwards_next(&self) -> bool {
        let forwards = self.forwards.reached.found();
        let backwards = self.backwards.reached.found();
        if self.forwards.layers.last_size() <= self.backwards.layers.last_size() {
            forwards <= 4 * backwards
        } else {
            backwards > 4 * forwards
        }
    }

    /// Expands the states from the meeting up to a target, which the search from the
    /// starts has not expanded. One of them may `fail`, and then there is no such path.
    fn try_second_half<S: SearchSpace<State = T>>(
        &self,
        rules: &Rules<S>,
        space: &S,
    ) -> Result<(), Error> {
        let backwards = &self.backwards;
        let (meeting, moves) = if self.expands_forwards {
            (self.forwards.reached.goal(), backwards.layers.count() - 1)
        } else {
            (backwards.reached.goal(), backwards.layers.count())
        };
        if moves == 0 {
            return Ok(());
        }
        let try_moves = |state: &T| visit(space, state, |_, _| {});
        if rules.undirected {
            // The search from the targets has generated the very same moves of all the others.
            return try_moves(meeting);
        }
        let Some(position) = backwards.position_of(meeting) else {
            return Ok(());
        };
        let mut before_target = backwards.reached.ancestors(position, moves - 1);
        before_target.try_for_each(|state| try_moves(&state))
    }

    /// The states from a start to a target, once the side being expanded has met the other.
    fn path_states(&self) -> Result<Vec<T>, Error> {
        let (side, other) = if self.expands_forwards {
            (&self.forwards, &self.backwards)
        } else {
            (&self.backwards, &self.forwards)
        };
        let mut states = room_for_path(side.layers.count() + other.layers.count())?;
        states.extend(side.reached.goal_ancestors(side.layers.count()));
        states.reverse();
        if let Some(meeting) = other.position_of(side.reached.goal()) {
            let depth = other.layers.count() - 1;
            states.extend(other.reached.ancestors(meeting, depth).skip(1));
        }
        if !self.expands_forwards {
            states.reverse();
        }
        Ok(states)
    }
}

impl<T, H> fmt::Debug for BothEnds<T, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BothEnds").finish_non_exhaustive()
    }
}
