//! Two walks, one from the starts and one from the targets, that take turns by whole layers. The
//! first state that both find therefore lies on a shortest path.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::InMemory;
use super::engine::{Answer, Engine, KeepsPaths};
use super::rules::Rules;
use super::threads::OneThread;
use super::walk::{Step, Walk};
use crate::goal::{Goal, Targets};
use crate::query::{Job, Question};
use crate::{Error, SearchSpace, Stats};

const FORWARDS: usize = 0;
const BACKWARDS: usize = 1;

/// The search runs from both ends, after [`both_ends`](crate::Bfs::both_ends).
pub struct BothEnds<T, H = FxBuildHasher> {
    walks: [Walk<T>; 2],
    hasher: H,
    /// The walk that is finding a layer.
    turn: usize,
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
        job: &mut Job<'_, '_, S, Targets<S::State>, P>,
    ) -> Result<Answer<S::State>, Error> {
        let (space, meter) = (job.space, job.watch.meter);
        let sides = [*rules, rules.reversed().unwrap_or(*rules)];
        let origins = [job.starts, Goal::<S>::listed(job.goal).unwrap_or_default()];
        if job.fresh {
            self.walks.iter_mut().for_each(|walk| walk.restart(meter));
            self.turn = BACKWARDS;
        }
        let answer = loop {
            let [first, second] = &mut self.walks;
            let (walk, other) = if self.turn == FORWARDS {
                (first, second)
            } else {
                (second, first)
            };
            let other_depth = other.sizes.len().saturating_sub(1);
            match walk.review(job.within - other_depth, job.watch, |_| None)? {
                Step::Expand => {
                    let origins = (origins[self.turn], job.question);
                    walk.gather(&sides[self.turn], space, origins, &self.hasher, job.watch)?;
                    if !other.sizes.is_empty() {
                        other.visited.select(&mut walk.batch, true);
                        if let Some(&at) = walk.batch.kept.first() {
                            break self.meet(at as usize, job.question);
                        }
                    }
                    walk.store(space, &self.hasher, meter)?;
                }
                Step::Layer(depth) => {
                    if self.turn == FORWARDS {
                        job.watch.stats.depth = Some(depth);
                    }
                    job.watch.report();
                    walk.open_layer(&sides[self.turn], space, meter)?;
                    self.turn = self.next_turn();
                }
                Step::Goal(_) | Step::Exhausted => break Answer::no_goal(Vec::new()),
            }
        };
        self.walks
            .iter_mut()
            .for_each(|walk| walk.release(rules, space));
        Ok(answer)
    }
}

impl<T: Clone + Eq + Hash, H> BothEnds<T, H> {
    pub(super) fn new(engine: InMemory<T, H>) -> Self {
        Self {
            walks: [engine.walk, Walk::default()],
            hasher: engine.hasher,
            turn: BACKWARDS,
        }
    }

    /// The narrower side, unless it has already had far more work. Otherwise an endless corridor on
    /// one side would keep the other from ever running out.
    fn next_turn(&self) -> usize {
        let width = |side: usize| self.walks[side].sizes.last().copied().unwrap_or(0);
        let narrower = if width(FORWARDS) <= width(BACKWARDS) {
            FORWARDS
        } else {
            BACKWARDS
        };
        let found = |side: usize| self.walks[side].visited.found();
        if found(narrower) > 4 * found(1 - narrower) {
            1 - narrower
        } else {
            narrower
        }
    }

    /// The answer, given the candidate of this turn's batch that the other side has found too.
    fn meet(&self, candidate: usize, question: Question) -> Answer<T> {
        let (walk, other) = (&self.walks[self.turn], &self.walks[1 - self.turn]);
        let (depth, other_depth) = (walk.sizes.len(), other.sizes.len() - 1);
        let mut path = Vec::new();
        if question == Question::Path {
            let meeting = &walk.batch.candidates()[candidate];
            if let (Some(first_parent), 1..) = (walk.gathered, depth) {
                path.extend(walk.trail_back(first_parent + meeting.parent as usize, depth - 1));
                path.reverse();
            }
            let position = other
                .visited
                .states
                .iter()
                .rposition(|state| *state == meeting.state);
            path.extend(
                position
                    .into_iter()
                    .flat_map(|at| other.trail_back(at, other_depth)),
            );
            if self.turn == BACKWARDS {
                path.reverse();
            }
        }
        Answer::goal(depth + other_depth, path)
    }
}

impl<T, H> fmt::Debug for BothEnds<T, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BothEnds").finish_non_exhaustive()
    }
}
