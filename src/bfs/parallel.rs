//! The in-memory engine on a pool. Each round, lanes expand stretches of the queue side by side and
//! screen the successors against the store, which then takes them in the order of one thread.

use std::hash::{BuildHasher, Hash};

use rayon::prelude::*;

use super::InMemory;
use super::engine::{Answer, Engine};
use super::rules::Rules;
use super::threads::Threads;
use super::walk::Step;
use crate::goal::Goal;
use crate::query::Job;
use crate::store::shared::Lane;
use crate::watch::Watch;
use crate::{Error, SearchSpace, Stats};

const LANES_A_THREAD: usize = 2;
const LANE_STATES: usize = 4096;
/// A layer is shared out if one thread would need longer than this for it.
const WORTH_SHARING_SECONDS: f64 = 200e-6;
/// Starting the pool must be worth it too.
const WORTH_STARTING_SECONDS: f64 = 5e-3;
const NARROW: usize = 16;

impl<S, H, G, P> Engine<S, Threads, G, P> for InMemory<S::State, H>
where
    S: SearchSpace<State: Send + Sync> + Sync,
    H: BuildHasher + Send + Sync,
    G: Goal<S> + Sync,
    P: FnMut(&Stats) + Send,
{
    fn search(
        &mut self,
        rules: &Rules<S>,
        threads: &Threads,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        self.begin(job);
        let (space, goal) = (job.space, job.goal);
        let mut pace = Pace::default();
        loop {
            match self.review(rules, job, |states| goal.first_among(space, states))? {
                Step::Expand if self.walk.lanes_in_use => break,
                Step::Expand
                    if pace.is_wide(self, job.watch)
                        && job.watch.elapsed().as_secs_f64() > WORTH_STARTING_SECONDS
                        && threads.size() > 1 =>
                {
                    break;
                }
                Step::Expand => self.expand(rules, job)?,
                end => return Ok(self.answer(end, rules, job)),
            }
        }
        // The rest runs inside the pool, whose threads then stay awake between rounds.
        threads.install(|| {
            let find_goal = |states: &[S::State]| match states.len() {
                _ if G::NEVER => None,
                ..1024 => goal.first_among(space, states),
                _ => states
                    .par_chunks(512)
                    .enumerate()
                    .find_map_first(|(chunk, states)| {
                        goal.first_among(space, states).map(|at| chunk * 512 + at)
                    }),
            };
            loop {
                match self.review(rules, job, find_goal)? {
                    Step::Expand if self.walk.lanes_in_use || pace.is_wide(self, job.watch) => {
                        self.round(rules, job)?
                    }
                    Step::Expand => self.expand(rules, job)?,
                    end => return Ok(self.answer(end, rules, job)),
                }
            }
        })
    }
}

/// Decides once a layer whether to share it out. Either way the result is the same.
#[derive(Default)]
struct Pace {
    layers: usize,
    wide: bool,
}

impl Pace {
    fn is_wide<T, H, P: FnMut(&Stats)>(
        &mut self,
        engine: &InMemory<T, H>,
        watch: &Watch<'_, P>,
    ) -> bool {
        let walk = &engine.walk;
        let width = walk.layer_end - walk.head;
        if width < NARROW || walk.gathered.is_some() {
            return false;
        }
        if self.layers != walk.sizes.len() {
            let seconds_a_state =
                watch.elapsed().as_secs_f64() / watch.stats.expanded.max(1) as f64;
            self.wide =
                width >= 2 * LANE_STATES || width as f64 * seconds_a_state > WORTH_SHARING_SECONDS;
            self.layers = walk.sizes.len();
        }
        self.wide
    }
}

impl<T: Clone + Eq + Hash + Send + Sync, H: BuildHasher + Sync> InMemory<T, H> {
    fn round<S: SearchSpace<State = T> + Sync, G, P>(
        &mut self,
        rules: &Rules<S>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        let (walk, hasher) = (&mut self.walk, &self.hasher);
        let (space, meter, alarm) = (job.space, job.watch.meter, job.watch.alarm);
        if walk.gathered.is_none() {
            if walk.lanes.is_empty() {
                let threads = rayon::current_num_threads();
                walk.lanes
                    .resize_with(threads * LANES_A_THREAD, || Lane::new(threads));
            }
            let share = (walk.layer_end - walk.head)
                .div_ceil(walk.lanes.len())
                .min(LANE_STATES);
            (walk.gathered, walk.lanes_in_use) = (Some(walk.head), true);
            for lane in &mut walk.lanes {
                lane.first_parent = walk.head;
                walk.head = walk.layer_end.min(walk.head + share);
                lane.todo = lane.first_parent..walk.head;
            }
        }

        let waiting =
            |lanes: &[Lane<T>]| lanes.iter().map(|lane| lane.todo.len() as u64).sum::<u64>();
        let (visited, rank_count, before) = (&walk.visited, walk.rank_count, waiting(&walk.lanes));
        let expand = |lane: &mut Lane<T>| {
            while !lane.todo.is_empty() {
                alarm.check()?;
                let queue = &visited.states[lane.todo.clone()];
                let expanded = (rules.expand)(space, queue, &mut lane.scratch, meter)?;
                rules.set_keys(space, &mut lane.scratch, rank_count, hasher)?;
                visited.sift(lane, meter)?;
                lane.todo.start += expanded;
            }
            visited.route(lane, meter)
        };
        let outcome = walk
            .lanes
            .par_iter_mut()
            .with_max_len(1)
            .map(expand)
            .reduce(|| Ok(()), Result::and);
        job.watch.stats.expanded += before - waiting(&walk.lanes);
        outcome?;

        walk.visited.add_lanes(
            &mut walk.lanes,
            hasher,
            |state| space.heap_bytes(state),
            meter,
        )?;
        (walk.gathered, walk.lanes_in_use) = (None, false);
        Ok(())
    }
}
