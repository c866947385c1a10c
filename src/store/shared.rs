//! Adding many threads' successors to one store, with no lock and no shared counter.
//!
//! Each key has one owner, and each owner goes through the lanes in order. The first copy of a state
//! thus wins, and the store ends up exactly as one thread would leave it.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::parents::Parents;
use super::visited::{Set, is_small, kept_heap};
use super::{Batch, Meter, Visited, mix, scale};
use crate::Error;
use crate::bits::retain;

/// Marks a ticket whose state was known already.
const DUPLICATE: u32 = 1 << 31;
const MOST_RECENT: usize = 8192;

/// One stretch of the queue, and what it led to. Aligned so that lanes share no cache line.
#[derive(Debug)]
#[repr(align(128))]
pub struct Lane<T> {
    pub first_parent: usize,
    pub todo: Range<usize>,
    pub scratch: Batch<T>,
    /// Some states that this lane has let through, each at a place that its key picks.
    recent: Vec<T>,
    /// The successors that passed the screen.
    pub survivors: Batch<T>,
    /// The same, by owner: a key and a position among the survivors.
    tickets: Vec<Vec<(u64, AtomicU32)>>,
    /// The parents of those that turn out new, counted from `first_parent`.
    parents: Parents,
}

impl<T> Lane<T> {
    pub fn new(owners: usize) -> Self {
        let (scratch, survivors, parents) = Default::default();
        let tickets = (0..owners).map(|_| Vec::new()).collect();
        Self {
            first_parent: 0,
            todo: 0..0,
            scratch,
            recent: Vec::new(),
            survivors,
            tickets,
            parents,
        }
    }
}

#[inline]
fn settle(ticket: &AtomicU32, is_new: bool) {
    ticket.store(
        ticket.load(Relaxed) | if is_new { 0 } else { DUPLICATE },
        Relaxed,
    );
}

impl<T: Clone + Eq + Hash + Send + Sync> Visited<T> {
    /// Moves those of a lane's scratch batch that may be new to its survivors.
    pub fn sift(&self, lane: &mut Lane<T>, meter: &Meter) -> Result<(), Error> {
        self.screen(&mut lane.scratch);
        // The store knows nothing of this round yet, and neighbours in the queue share many successors.
        if is_small::<T>() {
            let wanted = MOST_RECENT.min(4 * lane.todo.len());
            if lane.recent.len() < wanted {
                meter.renew(&mut lane.recent, wanted)?;
                lane.recent.resize(wanted, self.states[0].clone());
            }
            // Nothing may fail between a state's entry here and its place among the survivors.
            lane.survivors.reserve(lane.scratch.kept.len(), meter)?;
            let recent = &mut lane.recent[..];
            lane.scratch.narrow(|key, state| {
                std::mem::replace(&mut recent[scale(mix(key), recent.len())], state.clone())
                    != *state
            });
        }
        lane.survivors.absorb(
            &mut lane.scratch,
            (lane.todo.start - lane.first_parent) as u32,
            meter,
        )
    }

    /// Sorts a lane's survivors by owner.
    pub fn route(&self, lane: &mut Lane<T>, meter: &Meter) -> Result<(), Error> {
        lane.tickets.iter_mut().for_each(Vec::clear);
        if self.keeps_parents && is_small::<T>() {
            lane.parents.clear();
            lane.parents.reserve(
                lane.survivors
                    .kept
                    .len()
                    .max(lane.todo.end - lane.first_parent),
                meter,
            )?;
        }
        let owners = lane.tickets.len();
        let dense = match self.set {
            Set::Indexed(_) => return Ok(()),
            Set::Inline(_) => false,
            Set::Dense(_) => true,
        };
        for (at, &key) in (0..).zip(&lane.survivors.keys[..lane.survivors.kept.len()]) {
            // Ranks are dealt out by cache line, since a layer's ranks may lie close together.
            let spread = if dense { mix(key / 512) } else { key };
            meter.push(
                &mut lane.tickets[scale(spread, owners)],
                (key, AtomicU32::new(at)),
            )?;
        }
        Ok(())
    }

    /// Like [`Visited::add`], for routed lanes.
    pub fn add_lanes(
        &mut self,
        lanes: &mut [Lane<T>],
        hasher: &(impl BuildHasher + Sync),
        heap_bytes: impl Fn(&T) -> usize,
        meter: &Meter,
    ) -> Result<(), Error> {
        let owners = lanes.first().map_or(1, |lane| lane.tickets.len());
        let offered = lanes.iter().map(|lane| lane.survivors.kept.len()).sum();
        let heap = |lanes: &[Lane<T>]| {
            lanes
                .iter()
                .map(|l| kept_heap(&l.survivors, &heap_bytes))
                .sum()
        };
        self.reserve(offered, hasher, meter)?;
        let shared = &*lanes;
        match &mut self.set {
            Set::Inline(set) => {
                if !set.has_room(offered) {
                    set.renew((self.states.len(), offered), meter, |slots, empty, len| {
                        slots.par_extend(rayon::iter::repeat_n(empty, len));
                    })?;
                    let parts = set.parts(owners).into_par_iter();
                    let homeless: Vec<_> = parts
                        .flat_map_iter(|mut part| part.refill(&self.states, hasher))
                        .collect();
                    set.insert_all(&homeless, hasher);
                }
                let parts = set.parts(owners);
                let outside =
                    parts
                        .into_par_iter()
                        .enumerate()
                        .flat_map_iter(|(owner, mut part)| {
                            let mut outside = Vec::new();
                            for lane in shared {
                                let candidates = lane.survivors.candidates();
                                for tickets in lane.tickets[owner].chunks(256) {
                                    tickets.iter().for_each(|&(key, _)| part.prefetch(key));
                                    tickets
                                        .iter()
                                        .for_each(|&(key, _)| part.prefetch_overflow(key));
                                    for (key, ticket) in tickets {
                                        let state =
                                            &candidates[ticket.load(Relaxed) as usize].state;
                                        match part.try_insert(*key, state) {
                                            Some(is_new) => settle(ticket, is_new),
                                            None => outside.push((*key, state, ticket)),
                                        }
                                    }
                                }
                            }
                            outside
                        });
                let outside: Vec<_> = outside.collect();
                if let Some(mut table) = set.whole() {
                    outside
                        .iter()
                        .for_each(|&(key, state, ticket)| settle(ticket, table.insert(key, state)));
                }
            }
            Set::Dense(bits) => {
                meter.take(heap(shared))?;
                (0..owners).into_par_iter().for_each(|owner| {
                    let tickets = shared.iter().flat_map(|lane| &lane.tickets[owner]);
                    tickets.for_each(|(rank, ticket)| settle(ticket, bits.insert(*rank)));
                });
            }
            // An index needs each state's final position, so it is filled below, on one thread.
            Set::Indexed(_) => meter.take(heap(shared))?,
        }
        if is_small::<T>() {
            self.append_side_by_side(lanes);
            return Ok(());
        }
        meter.give_back(heap(lanes));
        lanes.par_iter_mut().for_each(Lane::drop_duplicates);
        for lane in lanes {
            if let Set::Indexed(_) = self.set {
                self.claim(&mut lane.survivors);
            }
            // This is part of what was just given back, so it fits.
            meter.take(kept_heap(&lane.survivors, &heap_bytes))?;
            self.append(&mut lane.survivors, lane.first_parent);
        }
        Ok(())
    }

    /// Like [`Visited::append`] for each lane in turn, which would be most of what is left to one thread.
    /// Only for small states, which own no heap and are in the set already.
    fn append_side_by_side(&mut self, lanes: &mut [Lane<T>]) {
        lanes.par_iter_mut().for_each(|lane| {
            lane.drop_duplicates();
            if self.keeps_parents {
                lane.parents.extend(lane.survivors.kept_parents());
            }
        });
        let added = lanes.iter().map(|lane| lane.survivors.kept.len()).sum();
        // A thread takes its positions in rising order, so it only ever moves on to later lanes.
        let state_at = |(rest, first): &mut (&[Lane<T>], usize), position: usize| loop {
            let survivors = &rest[0].survivors;
            match survivors.kept.get(position - *first) {
                Some(&at) => break survivors.candidates()[at as usize].state.clone(),
                None => (*rest, *first) = (&rest[1..], *first + survivors.kept.len()),
            }
        };
        self.states.par_extend(
            (0..added)
                .into_par_iter()
                .with_min_len(2048)
                .map_init(|| (&*lanes, 0), state_at),
        );
        if let Set::Inline(set) = &mut self.set {
            set.count_in(added);
        }
        for lane in lanes {
            self.parents.append(&lane.parents, lane.first_parent);
            lane.survivors.clear();
        }
    }
}

impl<T> Lane<T> {
    fn drop_duplicates(&mut self) {
        let kept = &mut self.survivors.kept;
        for tickets in &mut self.tickets {
            for (_, ticket) in tickets.drain(..) {
                let ticket = ticket.into_inner();
                kept[(ticket & !DUPLICATE) as usize] = ticket;
            }
        }
        retain(kept, |ticket| ticket & DUPLICATE == 0);
    }
}
